"""The private codes that students sign in to the app with."""

import secrets

from .database import Record

# No vowels, so no words; and nothing that looks like something else.
_ALPHABET = "34679CDFHJKMNPRTWX"
_LENGTH = 10


def access_codes(record: Record) -> dict[str, str]:
    """By student id. A student who has none gets one."""
    lacking = record.run("SELECT id FROM students WHERE id NOT IN (SELECT student FROM access_codes)")
    if lacking:
        with record.transaction():
            for row in lacking:
                record.run("INSERT OR IGNORE INTO access_codes VALUES (?, ?)", row["id"], _fresh_code())
    return {row["student"]: row["code"] for row in record.run("SELECT * FROM access_codes")}


def access_code(record: Record, student: str) -> str | None:
    """None for a student who has left."""
    code: str | None = record.value(
        "SELECT code FROM access_codes JOIN students ON id = student WHERE id = ? AND NOT has_left", student
    )
    return code


def replace_access_code(record: Record, student: str) -> None:
    record.run("INSERT OR REPLACE INTO access_codes VALUES (?, ?)", student, _fresh_code())


def holder_of(record: Record, typed: str) -> str | None:
    """The id of the student with this code, typed in any letter case and spacing."""
    code = _grouped("".join(filter(str.isalnum, typed.upper())))
    holder: str | None = record.value(
        "SELECT id FROM access_codes JOIN students ON id = student WHERE code = ? AND NOT has_left", code
    )
    return holder


def _fresh_code() -> str:
    return _grouped("".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH)))


def _grouped(code: str) -> str:
    return f"{code[: _LENGTH // 2]}-{code[_LENGTH // 2 :]}"

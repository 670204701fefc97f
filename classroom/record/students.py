"""The class's students. One who has left keeps their marks, and gets no new sheets."""

from ...engine.errors import InputError
from ..people import Directory, Student
from .database import Record


def students(record: Record, *, leavers: bool = False) -> list[Student]:
    """By period, then by last name."""
    rows = record.run("SELECT details FROM students WHERE ? OR NOT has_left", leavers)
    return sorted((Student.model_validate_json(row["details"]) for row in rows), key=_place)


def _place(student: Student) -> tuple[object, ...]:
    return len(student.period), student.period, student.sort_key  # so that period 10 follows period 9


def leaver_ids(record: Record) -> set[str]:
    return {row["id"] for row in record.run("SELECT id FROM students WHERE has_left")}


def stored_student(record: Record, id: str) -> Student | None:
    details = record.value("SELECT details FROM students WHERE id = ?", id)
    return None if details is None else Student.model_validate_json(details)


def find_student(record: Record, typed: str) -> Student:
    """By id, email, username or name."""
    if student := stored_student(record, typed):
        return student
    match = Directory(students(record, leavers=True)).find_typed(typed)
    if match.student is None:
        raise InputError(f"{match.reason}. Give the student's id: `handprop students` lists them.")
    return match.student


def store_student(record: Record, student: Student) -> None:
    record.run(
        "INSERT INTO students (id, details) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET details = excluded.details",
        student.id,
        student.model_dump_json(exclude_defaults=True),
    )


def set_left(record: Record, id: str, has_left: bool) -> None:
    record.run("UPDATE students SET has_left = ? WHERE id = ?", has_left, id)

"""The lines in which the whole class's notebook carries each sheet's problems, to be opened by that sheet's code.

A line is `sealed:LABEL:BASE64`. This keeps the codes from being read off the notebook; it guards no secret.
`templates/notebook/sealed.py.jinja` does the opening.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Collection
from hashlib import sha256, shake_256

SHARED = "shared"  # the label of the one line that is open to all
# Hashing the code this many times over makes trying every code take hours.
REPEATS = 100_000
_LINE = re.compile(r"^sealed:(\w+):([A-Za-z0-9+/=]*)\n", re.MULTILINE)


def _key(code: str) -> bytes:
    return sha256(code.replace("-", "").encode() * REPEATS).digest()


def label_of(code: str) -> str:
    return sha256(_key(code)).hexdigest()[:16]


def seal(code: str, content: bytes) -> bytes:
    mask = shake_256(_key(code)).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(mask)).to_bytes(len(content))


def write_lines(contents: dict[str, bytes]) -> str:
    """In the order of their labels, which says nothing of the roster's."""
    return "".join(f"sealed:{label}:{b64encode(contents[label]).decode()}\n" for label in sorted(contents))


def read_lines(source: str) -> dict[str, bytes]:
    return {label: b64decode(content) for label, content in _LINE.findall(source)}


def keeping_only(source: str, labels: Collection[str]) -> str:
    return _LINE.sub(lambda line: line[0] if line[1] in labels else "", source)

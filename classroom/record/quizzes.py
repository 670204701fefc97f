"""The versions that have gone into exported quizzes, so that sheets dealt later can keep clear of them."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable

from ...assignments.sheet import Sheet
from .database import Record
from .packing import pack, unpack


def quiz_versions(record: Record, assignment: str) -> list[Sheet]:
    return [Sheet.model_validate_json(each) for each in _stored(record, assignment)]


def add_quiz_versions(record: Record, assignment: str, versions: Iterable[Sheet]) -> None:
    new = [each.model_dump_json(exclude_defaults=True) for each in versions]
    with record.transaction():
        every = list(dict.fromkeys([*_stored(record, assignment), *new]))
        record.set_setting(f"{assignment}/quiz versions", b64encode(pack(json.dumps(every).encode())).decode())


def _stored(record: Record, assignment: str) -> list[str]:
    packed = record.setting(f"{assignment}/quiz versions")
    return list(json.loads(unpack(record, b64decode(packed)))) if packed else []

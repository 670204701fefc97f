"""Large values are kept compressed, which also gives each a checksum."""

import zlib

from .database import Record
from .faults import Damaged


def pack(content: bytes) -> bytes:
    return zlib.compress(content, level=3)


def unpack(record: Record, packed: bytes) -> bytes:
    try:
        return zlib.decompress(packed)
    except zlib.error as error:
        raise Damaged(record.path) from error

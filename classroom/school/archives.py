"""Zips, read in place and within limits. Nothing is ever unpacked to disk, so no entry can land outside a folder."""

import os
import struct
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...engine.errors import InputError
from .limits import MEGABYTE, MOST_UNPACKED_BYTES, MOST_ZIP_ENTRIES

_END, _END_64, _ENTRY = b"PK\x05\x06", b"PK\x06\x06", b"PK\x01\x02"
_LONGEST_END = 22 + 65_535 + 76  # the end record, its comment, and ZIP64's two records before it
_LARGEST_DIRECTORY = 32 * MEGABYTE
_ENCRYPTED, _UTF_8_NAME = 0x1, 0x800
_TOO_MANY = f"This zip has more than {MOST_ZIP_ENTRIES:,} entries, which is the limit. Download a period at a time."


@dataclass
class Allowance:
    """What is left of the limits, which a zip shares with the zips inside it."""

    entries: int = MOST_ZIP_ENTRIES
    unpacked: int = MOST_UNPACKED_BYTES


def open_zip(file: IO[bytes], allowance: Allowance) -> ZipFile:
    _check_directory(file)
    try:
        archive = ZipFile(file)
    except Exception as error:  # zipfile reports damage by many kinds of exception
        raise InputError("This zip is damaged or cut off. Download it again.") from error
    entries, unpacked = len(archive.infolist()), sum(entry.file_size for entry in archive.infolist())
    if entries > allowance.entries:
        raise InputError(_TOO_MANY)
    if unpacked > allowance.unpacked:
        raise InputError(
            f"This zip unpacks to more than {MOST_UNPACKED_BYTES // (1024 * MEGABYTE)} GB, which is the limit. "
            "Download a period at a time."
        )
    allowance.entries -= entries
    allowance.unpacked -= unpacked
    return archive


def _check_directory(file: IO[bytes]) -> None:
    """Count the entries before zipfile builds an object for each, which takes seconds for a million."""
    start = file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_END))
    tail = file.read()
    end = tail.rfind(_END)
    if end < 0 or len(tail) < end + 22:
        return
    (size,) = struct.unpack_from("<I", tail, end + 12)
    if end >= 76 and tail.startswith(_END_64, end - 76):
        end -= 76
        (size,) = struct.unpack_from("<Q", tail, end + 40)
    if size > start + end:
        return
    file.seek(start + end - size)
    if size > _LARGEST_DIRECTORY or file.read(size).count(_ENTRY) > MOST_ZIP_ENTRIES:
        raise InputError(_TOO_MANY)


def entry_name(entry: ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and some Windows programs write backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF_8_NAME:
        as_utf_8 = name.encode("cp437", errors="replace").decode(errors="replace")
        name = name if "\ufffd" in as_utf_8 else as_utf_8
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


@contextmanager
def open_entry(archive: ZipFile, entry: ZipInfo) -> Iterator[IO[bytes]]:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("It is locked with a password. Unzip it yourself, and give the folder.")
    # zipfile unpacks the other methods with no bound on memory, and no LMS uses them.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("It is packed in an unusual way. Unzip it yourself, and give the folder.")
    try:
        with archive.open(entry) as file:
            yield file
    except (BadZipFile, EOFError, NotImplementedError, ValueError, struct.error, zlib.error) as error:
        raise InputError("It is damaged inside the zip. Download the zip again.") from error

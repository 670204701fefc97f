"""XML files and zips, the same byte for byte whenever their contents are."""

import stat
from collections.abc import Collection, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ...engine.numbers import decimal_text
from ...templates import render
from .xml_text import NOT_IN_XML

_UNIX = 3


def xml_file(template: str, class_dir: Path | None, **context: object) -> bytes:
    text = render(f"exports/{template}", class_dir, decimal=decimal_text, **context)
    return f"{NOT_IN_XML.sub(' ', text)}\n".encode()


def zip_file(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = _UNIX  # or a zip made on Windows loses its permissions
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()

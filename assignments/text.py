"""Bytes as editors and spreadsheets save them, as text."""

from charset_normalizer import CharsetMatch, from_bytes


def decoded(content: bytes) -> CharsetMatch | None:
    """Short files fool an open-ended guess, so only the encodings that school computers write are tried."""
    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Almost anything is valid Windows-1252, and a UTF-8 − or × scores better as that, so it comes last.
    return min(matches, key=lambda match: match.encoding == "cp1252", default=None)

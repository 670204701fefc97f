"""The class record: one SQLite file, and what is kept in it."""

from .database import RECORD_NAME, Record, create_record, has_record, open_record

__all__ = ["RECORD_NAME", "Record", "create_record", "has_record", "open_record"]

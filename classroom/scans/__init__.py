"""Scanned piles in the class record: their pages, what was read on them, and what the teacher confirmed."""

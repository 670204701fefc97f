"""Counts and lists in messages."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 12) -> str:
    every = list(items)
    shown = ", ".join(every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def named(name: str, id: str) -> str:
    return f"{name} ({id})" if name and name != id else id

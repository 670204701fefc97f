"""A form's column of timestamps, in which 01/02/2027 may be January or February."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

_DAY_AND_MONTH = re.compile(r"(?<![\d:/.-])(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}")
_SERIAL = re.compile(r"[45]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def _parsed(text: str, day_first: bool) -> datetime | None:
    from dateutil.parser import parse

    if _SERIAL.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if not re.search(r"\d\D+\d", text) or len(text) > 100:
        return None
    try:
        return parse(text, dayfirst=day_first and bool(_DAY_AND_MONTH.search(text)), ignoretz=True)
    except (ValueError, ArithmeticError):
        return None


def _order(times: Sequence[datetime | None]) -> list[int]:
    return [place for _, place in sorted((time, place) for place, time in enumerate(times) if time)]


def read_times(texts: Sequence[str]) -> list[datetime | None]:
    """Each time, or None where it cannot be read. All are None if their order would rest on a guess."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _DAY_AND_MONTH.search(text))]
    orders = [day_first for day_first in (False, True) if all(pair[day_first] <= 12 for pair in pairs)]
    readings = [[_parsed(text, day_first) for text in texts] for day_first in (orders if pairs else orders[:1])]
    if len(readings) == 2 and _order(readings[0]) != _order(readings[1]):
        # A form adds each row below the last.
        readings = [times for times in readings if _order(times) == sorted(_order(times))]
    now = datetime.now()
    unknown: list[datetime | None] = [None] * len(texts)
    return min(readings, key=lambda times: sum(abs((time - now).days) for time in times if time), default=unknown)

"""Sheet codes such as K7MT-P4XA.

The last two characters are Reed–Solomon checks, so valid codes differ in at least three places:
two typos, or a swap, never give another valid code, and one typo points to a single owner.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from random import Random

# No 0 O Q, 1 I L, 5 S, U V, and only one of 2 Z, 6 G and 8 B. The size, 23, is prime, as the checks need.
DIGITS = "2346789"
LETTERS = "ACDEFHJKMNPRTWXY"
ALPHABET = DIGITS + LETTERS
# A letter and a digit open each half, so that it is neither a word nor, to a spreadsheet, a number.
_PLACES = (LETTERS, DIGITS, ALPHABET, ALPHABET, LETTERS, DIGITS)
_LENGTH = len(_PLACES) + 2
_IN_TEXT = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]\d[A-Za-z0-9]{2}[-–—−_ ]?[A-Za-z]\d[A-Za-z0-9]{2}(?![A-Za-z0-9])")


def _completed(body: str) -> str:
    values = [ALPHABET.index(character) for character in body]
    totals = sum(values), sum(place * value for place, value in enumerate(values, start=1))
    return f"{body[:4]}-{body[4:]}" + "".join(ALPHABET[total % len(ALPHABET)] for total in totals)


def _bare(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed).upper()


def new_code(random: Random) -> str:
    return _completed("".join(random.choice(allowed) for allowed in _PLACES))


def read_code(typed: str) -> str | None:
    """The valid code that was typed, in any letter case and spacing, or None."""
    bare = _bare(typed)
    if len(bare) != _LENGTH or not set(bare) <= set(ALPHABET):
        return None
    code = _completed(bare[: len(_PLACES)])
    return code if _bare(code) == bare else None


def codes_in(text: str) -> list[str]:
    """Each valid code in a text, once, in order."""
    return list(dict.fromkeys(code for typed in _IN_TEXT.findall(text) if (code := read_code(typed))))


def likely_code(typed: str, issued: Iterable[str]) -> str | None:
    """The one issued code that a mistyped code is near to, if there is one."""
    by_bare = {_bare(code): code for code in issued}
    bare = _bare(typed)
    one_typo = [each for each in by_bare if len(bare) == _LENGTH and sum(map(str.__ne__, each, bare)) <= 1]
    near = one_typo or get_close_matches(bare, by_bare, n=2, cutoff=0.75)
    return by_bare[near[0]] if len(near) == 1 else None

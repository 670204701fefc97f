"""Accommodations, from the words that teachers write for them."""

import re

from ...assignments.sheet import Accommodation

_WORDS: dict[Accommodation, str] = {
    "large-print": r"(large|larger|big|bigger|enlarged?) ?(print|font|text|type)|\b18 ?(pt|point)"
    r"|^(lp|large|enlarged)$|low vision",
    "extra-space": r"(extra|more|additional|added|larger) ?(work\w* |writing |white ?)?(space|spacing|room)|^space$"
    r"|room to (work|write)",
    "fewer-problems": r"(fewer|less|reduced?|shorte\w+) ?(number of )?"
    r"(problem|question|item|work|assignment|load|length)|^(fewer|reduced|shortened|shorter)$",
    "gentler-numbers": r"(gentler?|easier|easy|simpler?|simplified|friendl\w+|smaller|small|whole) ?(number|math|arith)"
    r"|^(gentler?|easier)$",
    "frames": r"\bframe|scaffold|guided (steps|notes|working)|fill in the blank|step by step",
    # An extension of time is another thing.
    "extension": r"^(?!.*\b(time|deadline|due|days?)\b).*(\bextensions?\b|challenge|enrich|gifted|harder)",
}
_NONE = re.compile(r"|none|no|n a|na|nil|0|false|x")
_NEGATED = re.compile(r"\b(no|not|without|never|dont|don t)\b")


def read_accommodations(text: str) -> tuple[frozenset[Accommodation], list[str]]:
    """The accommodations that change a sheet, and each phrase that names none of them."""
    found: set[Accommodation] = set()
    unknown = []
    for phrase in re.split(r"(?i)[,;|+&\n]|(?<!\bn)/|\band\b|\bbut\b|\.\s", text[:2000]):
        words = " ".join(re.findall(r"[^\W_]+", phrase.casefold()))
        named = {name for name, pattern in _WORDS.items() if re.search(pattern, words)}
        if named and not _NEGATED.search(words):
            found |= named
        elif not named and not _NONE.fullmatch(words):
            unknown.append(phrase.strip())
    return frozenset(found), unknown

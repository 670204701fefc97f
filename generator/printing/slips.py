"""Slips to cut out, which tell each student the code to type into the whole class's notebook."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..copies import Copy, Paper
from ..pdf import Part, part

_ON_A_PAGE = 16


def slip_pages(copies: Sequence[Copy], paper: Paper, class_dir: Path | None = None) -> Iterator[Part]:
    """Every name and code is in large print, so that nobody's stands out."""
    for start in range(0, len(copies), _ON_A_PAGE):
        yield part("print/slips.html", class_dir, copies=copies[start : start + _ON_A_PAGE], paper=paper)

"""Written answers, drawings and corrections. They are cut out for the teacher, and never read."""

import numpy as np
from PIL import Image

from ...assignments.scan_layout import Area
from .alignment import Alignment, darkness_of

_SCALE = 1.7  # pixels to a point
_SIDES, _ABOVE, _BELOW = 14, 4, 14  # points: writing strays past the lines
_INK = 0.15
# In pixels:
_RULE_CLEARANCE = 2
_DUST = 20


def cut_prose(scan: Image.Image, alignment: Alignment, area: Area) -> Image.Image:
    around = Area(area.x - _SIDES, area.y - _ABOVE, area.width + 2 * _SIDES, area.height + _ABOVE + _BELOW)
    return _cut(scan, alignment, around)


def cut_correction(scan: Image.Image, alignment: Alignment, row: Area) -> Image.Image:
    """A correction may be written anywhere near its row."""
    return _cut(scan, alignment, row._replace(width=row.width + 2 * _SIDES).grown(_SIDES, _BELOW))


def _cut(scan: Image.Image, alignment: Alignment, area: Area) -> Image.Image:
    factor = max(int(alignment.scale / _SCALE), 1)
    return alignment.reduced(factor).cut(scan.reduce(factor) if factor > 1 else scan, area, _SCALE)


def has_only_rules(picture: Image.Image) -> bool:
    """Whether nothing is on the lines. The margins are left out, as the next question may be printed there."""
    ink = darkness_of(picture)[round(2 * _ABOVE * _SCALE) : -round((_BELOW - 2) * _SCALE)] > _INK
    near_a_rule = np.convolve(ink.mean(axis=1) > 0.6, np.ones(2 * _RULE_CLEARANCE + 1), "same") > 0
    return bool(near_a_rule.any() and ink[~near_a_rule].sum() < _DUST)

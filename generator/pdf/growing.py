"""Sharing what is left of a laid-out page among its blocks that can use it, such as rooms to work in.

`data-grows="40 200"` marks such a block: it is left out if it would be under 40 points tall, and stops at 200.
The last block inside it is stretched to its foot.
"""

from typing import Any

from weasyprint.formatting_structure.boxes import BlockBox

from .survey import POINTS_PER_PIXEL


def fill_page(page: Any) -> None:
    frame = page._page_box
    root = frame.children[0]
    blocks = [box for box in root.descendants() if type(box) is BlockBox]
    growing = [box for box in blocks if box.element is not None and "data-grows" in box.element.attrib]
    spare = frame.content_box_y() + frame.height - _bottom(root)
    gains: dict[Any, float | None] = dict.fromkeys(growing, None)
    while growing:
        share = max(spare, 0) / len(growing)
        too_small = [box for box in growing if box.height + share < _limits(box)[0]]
        if not too_small:
            gains |= {box: max(0, min(share, _limits(box)[1] - box.height)) for box in growing}
            break
        growing.remove(too_small[0])
    _grow(root, gains)


def _limits(box: Any) -> list[float]:
    return [float(points) / POINTS_PER_PIXEL for points in box.element.get("data-grows").split()]


def _bottom(box: Any) -> float:
    """Of its content: a block that goes on overleaf is stretched to the foot of the page."""
    inner = [child for child in box.children if child.is_in_normal_flow()]
    if type(box) is BlockBox and inner and box.style["height"] == "auto":
        return max(map(_bottom, inner)) + float(box.padding_bottom + box.border_bottom_width)
    return float(box.border_box_y() + box.border_height())


def _grow(box: Any, gains: dict[Any, float | None]) -> float:
    """How much taller the box has become. One with no gain is left out."""
    gained = gains.get(box) or 0.0
    if box in gains:
        last = box.children[-1]
        last.height += box.content_box_y() + box.height + gained - last.border_box_y() - last.border_height()
    else:
        box.children = [child for child in box.children if gains.get(child, 0) is not None]
        for child in box.children:
            child.translate(0, gained)
            gained += _grow(child, gains) if type(child) is BlockBox else 0
    box.height += gained
    return gained

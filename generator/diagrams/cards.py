"""The inside of a node: its name, and its cells in rows."""

from .contents import Card, Cell
from .geometry import PlacedCard, PlacedCell, Rect, Sizes
from .lettering import text_width, wrapped

_NUMBER_HEIGHT = 15
_PADDING = 5
_GAP = 5
_NAME_WIDTH = 72
_LEAST_WIDTH = 50


def cell_width(cell: Cell, sizes: Sizes) -> float:
    caption = text_width(cell.caption, sizes.caption)
    if cell.question:
        return max(sizes.box_width, caption)
    # Room for most numbers, so that classmates' diagrams are alike.
    return max(34, caption, text_width(cell.text, sizes.number, True) + 6)


def _rows(cells: tuple[Cell, ...], across: int) -> list[tuple[Cell, ...]]:
    """One row if they fit; otherwise errors go below values."""
    if len(cells) <= across:
        return [cells] if cells else []
    groups = (tuple(cell for cell in cells if cell.backward == backward) for backward in (False, True))
    return [group[start : start + across] for group in groups for start in range(0, len(group), across)]


def _row_width(row: tuple[Cell, ...], sizes: Sizes) -> float:
    return sum(cell_width(cell, sizes) + _GAP for cell in row) - _GAP


def card_width(card: Card, across: int, sizes: Sizes) -> float:
    rows = max((_row_width(row, sizes) for row in _rows(card.cells, across)), default=0)
    lines = wrapped(card.node.label, sizes.name, max(rows, _NAME_WIDTH / sizes.scale))
    return max(_LEAST_WIDTH, max([rows, *(text_width(line, sizes.name, True) for line in lines)]) + 2 * _PADDING)


def place_card(card: Card, across: int, width: float, least_height: float, sizes: Sizes) -> PlacedCard:
    """The card at the origin, with at most `across` cells in a row."""
    lines = wrapped(card.node.label, sizes.name, width - 2 * _PADDING + 0.01)
    y = 3 + (sizes.name + 1.5) * len(lines)
    cells = []
    for row in _rows(card.cells, across):
        y += 1 + (sizes.caption + 1.5) * any(cell.caption for cell in row)
        height = sizes.box_height if any(cell.question for cell in row) else _NUMBER_HEIGHT
        x = (width - _row_width(row, sizes)) / 2
        for cell in row:
            cells.append(PlacedCell(cell, Rect(x, y, cell_width(cell, sizes), height)))
            x += cell_width(cell, sizes) + _GAP
        y += height
    y += _PADDING if cells else 3
    spare = max(0, least_height - y)
    lowered = tuple(PlacedCell(each.cell, each.rect.moved(0, spare / 2)) for each in cells)
    return PlacedCard(card.node.name, lines, 3 + spare / 2, Rect(0, 0, width, y + spare), lowered)

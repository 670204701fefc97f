"""Where everything on a diagram is, in points from its top left corner."""

from dataclasses import dataclass
from typing import NamedTuple

from .contents import Cell, Link

Point = tuple[float, float]


@dataclass(frozen=True)
class Sizes:
    """Type sizes and room, which the layout leaves and the picture uses. A page shows them `scale` times as large."""

    name: float
    number: float
    weight: float
    caption: float
    box_width: float
    box_height: float
    page_width: float
    tallest: float
    most_shrinking: float
    scale: float


STANDARD = Sizes(9.5, 12, 10.5, 8, 58, 24, page_width=510, tallest=520, most_shrinking=1.12, scale=1)
LARGE = Sizes(12, 12, 12, 12, 54, 25, page_width=356, tallest=250, most_shrinking=1, scale=1.5)


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def moved(self, across: float, down: float) -> "Rect":
        return Rect(self.x + across, self.y + down, self.width, self.height)


@dataclass(frozen=True)
class PlacedCell:
    cell: Cell
    rect: Rect  # the number or answer box; its caption sits just above


@dataclass(frozen=True)
class PlacedCard:
    node: str
    name_lines: tuple[str, ...]
    name_top: float
    rect: Rect
    cells: tuple[PlacedCell, ...]

    def moved(self, across: float, down: float) -> "PlacedCard":
        cells = tuple(PlacedCell(each.cell, each.rect.moved(across, down)) for each in self.cells)
        return PlacedCard(self.node, self.name_lines, self.name_top + down, self.rect.moved(across, down), cells)


@dataclass(frozen=True)
class PlacedLink:
    link: Link
    points: tuple[Point, ...]  # from source to target
    weight: PlacedCell | None = None
    share: PlacedCell | None = None
    carries_error: bool = False


@dataclass(frozen=True)
class Heading:
    text: str
    x: float  # of its middle
    y: float  # of its baseline


@dataclass(frozen=True)
class Diagram:
    width: float
    height: float
    cards: tuple[PlacedCard, ...]
    links: tuple[PlacedLink, ...]
    headings: tuple[Heading, ...] = ()
    sizes: Sizes = STANDARD
    back_arrow: tuple[Point, Point] | None = None  # from the output errors to the first errors
    title: str = ""  # the round's label
    description: tuple[str, ...] = ()  # the text form
    plain: bool = False  # the network is too large to carry its numbers

    @property
    def cells(self) -> list[PlacedCell]:
        """The numbers and boxes of the nodes, then those on the lines."""
        on_links = [cell for link in self.links for cell in (link.weight, link.share) if cell]
        return [cell for card in self.cards for cell in card.cells] + on_links

    @property
    def boxes(self) -> dict[str, Rect]:
        """Where each question that is answered on the diagram has its box."""
        return {placed.cell.question: placed.rect for placed in self.cells if placed.cell.question}

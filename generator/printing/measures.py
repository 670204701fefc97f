"""How much room things take on a page, judged before it is laid out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil

from ...assignments.sheet import Chart, Sheet, Table
from ..copies import PAPER_SIZES, Paper
from ..diagrams import LARGE, STANDARD
from ..diagrams.charts import chart_picture
from ..diagrams.geometry import Sizes
from ..diagrams.lettering import text_width, wrapped
from ..exposition import Working
from . import blocks
from .blocks import Panel, Panels, Workings

_GUTTER = 12


@dataclass(frozen=True)
class Measures:
    sizes: Sizes = STANDARD
    type_size: float = 10.5  # as in base.css
    page_height: float = 702  # between the margins of worksheet.css

    @classmethod
    def of(cls, sheet: Sheet, paper: Paper) -> "Measures":
        height = PAPER_SIZES[paper][1] - 90 - 38 * sheet.large_print - 44 * sheet.scan
        return cls(LARGE, 18, height) if sheet.large_print else cls(page_height=height)

    @property
    def width(self) -> float:
        return self.sizes.page_width * self.sizes.scale

    def lines(self, texts: Iterable[str], width: float) -> int:
        """How many lines the longest text takes, at most."""
        return max(len(wrapped(text, self.type_size, width)) for text in texts)

    def columns(self, texts: Sequence[str], besides: float) -> int:
        """How many of the texts fit side by side, each with `besides` ems more, in rows of even length."""
        widest = max(text_width(text, self.type_size, True) for text in texts) + besides * self.type_size
        most = max(1, int((self.width - 3 * self.type_size) // widest))
        rows = ceil(len(texts) / most)
        return ceil(len(texts) / rows)

    def least_height(self, block: blocks.Block) -> float:
        em, scale = self.type_size, self.sizes.scale
        match block:
            case blocks.Figure(picture):
                return picture.height * scale + em / 2
            case Workings(lines, columns, to_fill, label_width):
                return ceil(len(lines) / columns) * em * (1.6 + 1.1 * (not label_width) + 0.6 * to_fill)
            case blocks.FinalAnswers(_, questions):
                return 1.7 * em + 36 * (ceil(len(questions) / 2) if scale == 1 else len(questions) * scale)
            case blocks.Updates(_, rows):
                return em * (3.4 + 1.8 * len(rows))
            case Panels(panels):
                contents = [panel.content for panel in panels]
                return max(
                    em * (3 + 1.5 * len(each.rows)) if isinstance(each, Table) else each.height * scale
                    for each in contents
                )
            case blocks.Writing(_, lines, valleys):
                return em * (1.7 + 1.85 * lines) + (valleys.height * scale if valleys else 0)
            case blocks.Matching(questions):
                return em * (2 + 1.8 * len(questions))
            case blocks.Room(height):
                return height
            case blocks.Prompted(_, _, frame):
                return em * (3 if frame else 2)
            case _:
                return 1.7 * em

    def workings(self, lines: Sequence[Working], to_fill: bool = False) -> Workings:
        em = self.type_size
        label_size = 0.86 * em if self.sizes.scale == 1 else em
        label = max(text_width(line.label, label_size) + 1.9 * label_size * bool(line.tag) for line in lines) + em
        text = max(line.length for line in lines) * em * (0.46 if to_fill else 0.39) + 1.7 * em * to_fill
        columns = max(1, min(3, len(lines), int(self.width // max(label, text + em / 2))))
        beside = columns == 1 and label + text <= self.width
        return Workings(tuple(lines), columns, to_fill, round(label) * beside)

    def panels(self, tables: Sequence[Table], charts: Sequence[Chart] = ()) -> list[Panels]:
        """Rows of tables and charts."""
        scale, half = self.sizes.scale, (self.width - _GUTTER) / 2
        wanted: list[tuple[Table | Chart, float]] = [(table, sum(self._column_widths(table))) for table in tables]
        wanted += [(chart, half if scale == 1 else self.width) for chart in charts]
        rows: list[list[tuple[Table | Chart, float]]] = []
        for each in wanted:
            if rows and sum(width + _GUTTER for _, width in rows[-1]) + each[1] <= self.width + 0.01:
                rows[-1].append(each)
            else:
                rows.append([each])
        made = []
        for row in rows:
            stretch = min(1.6, (self.width - _GUTTER * (len(row) - 1) - 0.5) / sum(width for _, width in row))
            made.append(Panels(tuple(self._panel(content, round(width * stretch, 1)) for content, width in row)))
        return made

    def _panel(self, content: Table | Chart, width: float) -> Panel:
        if isinstance(content, Chart):
            return Panel(chart_picture(content, width / self.sizes.scale, self.sizes), width)
        widths = self._column_widths(content)
        return Panel(content, width, tuple(round(100 * each / sum(widths), 1) for each in widths))

    def _column_widths(self, table: Table) -> list[float]:
        """In steps, so that classmates' tables are alike."""
        em = self.type_size
        step, widths = 2 * em, []
        for heading, *cells in zip(table.headings, *table.rows, strict=True):
            lines = [*wrapped(heading, em, 5 * em), *(line for cell in cells for line in wrapped(cell, em, 20 * em))]
            widest = max([3 * em, *(text_width(line, em, True) for line in lines)])
            widths.append(step * ceil((widest + em) / step))
        return widths

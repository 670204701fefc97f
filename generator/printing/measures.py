"""How much room things take on a page, judged before it is laid out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...assignments.sheet import Chart, Sheet, Table
from ..diagrams import LARGE, STANDARD
from ..diagrams.charts import chart_picture
from ..diagrams.geometry import Sizes
from ..diagrams.lettering import text_width, wrapped
from ..exposition import Working
from .blocks import Panel, Panels, Workings

_GUTTER = 12


@dataclass(frozen=True)
class Measures:
    sizes: Sizes = STANDARD
    type_size: float = 10.5  # as in base.css

    @classmethod
    def of(cls, sheet: Sheet) -> "Measures":
        return cls(LARGE, 18) if sheet.large_print else cls()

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
        rows = -(-len(texts) // most)
        return -(-len(texts) // rows)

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
            widths.append(step * -(-(widest + em) // step))
        return widths

"""How much room things take on a page, judged before it is laid out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from ...assignments.sheet import Chart, Sheet, Table
from ..diagrams import LARGE, STANDARD
from ..diagrams.charts import chart_picture
from ..diagrams.geometry import Sizes
from ..diagrams.lettering import text_width, wrapped
from ..exposition import Working
from .blocks import Panel, Panels, Workings

_GUTTER = 12
_MOST_STRETCH = 2.2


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
        return max(len(wrapped(text, self.type_size, width, bold=False)) for text in texts)

    def columns(self, texts: Sequence[str], besides: float) -> int:
        """How many of the texts fit side by side, each with `besides` ems more, in rows of even length."""
        widest = max(text_width(text, self.type_size, True) for text in texts) + besides * self.type_size
        most = max(1, int((self.width - 3 * self.type_size) // widest))
        rows = ceil(len(texts) / most)
        return ceil(len(texts) / rows)

    def workings(self, lines: Sequence[Working], to_fill: bool = False) -> Workings:
        em = self.type_size
        label_size = 0.86 * em if self.sizes.scale == 1 else em
        label = max(text_width(line.label, label_size) + 1.9 * label_size * bool(line.tag) for line in lines) + em
        text = max(line.length for line in lines) * em * (0.46 if to_fill else 0.39) + 1.7 * em * to_fill
        columns = max(1, min(3, len(lines), int(self.width // max(label, text + em / 2))))
        beside = columns == 1 and label + text <= self.width
        return Workings(tuple(lines), columns, to_fill, round(label) * beside)

    def panels(self, tables: Sequence[Table], charts: Sequence[Chart] = ()) -> list[Panels]:
        """Rows of tables and charts. A chart takes whatever its row has left."""
        # In large print a chart may be a page away from its table, so it keeps its title.
        titles = {table.title for table in tables if self.sizes.scale == 1}
        wanted: list[tuple[Table | Chart, float]] = [
            (piece, sum(self._column_widths(piece))) for table in tables for piece in self._narrowed(table)
        ]
        for chart in charts:
            least = (190 + 25 * max(0, len(chart.curves) - 2)) * self.sizes.scale
            wanted.append((chart.model_copy(update={"title": ""}) if chart.title in titles else chart, least))
        rows: list[list[tuple[Table | Chart, float]]] = []
        for each in wanted:
            if rows and sum(width + _GUTTER for _, width in rows[-1]) + each[1] <= self.width:
                rows[-1].append(each)
            else:
                rows.append([each])
        return [Panels(tuple(self._row(row))) for row in rows]

    def _row(self, row: list[tuple[Table | Chart, float]]) -> Iterator[Panel]:
        room, needed = self.width - _GUTTER * (len(row) - 1) - 0.5, sum(width for _, width in row)
        charts = sum(isinstance(content, Chart) for content, _ in row)
        for content, width in row:
            if isinstance(content, Chart):
                width = round(width + (room - needed) / charts, 1)
                yield Panel(chart_picture(content, width / self.sizes.scale, self.sizes), width)
            else:
                shares = tuple(round(100 * each / width, 1) for each in self._column_widths(content))
                yield Panel(content, round(width * (1 if charts else min(_MOST_STRETCH, room / needed)), 1), shares)

    def _narrowed(self, table: Table) -> Iterator[Table]:
        """A table that is too wide goes on underneath, with its first column again."""
        first, *others = self._column_widths(table)
        most = max(1, int((self.width - first) // max(others, default=1)))
        columns = ceil(len(others) / ceil(len(others) / most)) if others else 1
        for start in range(1, len(others) + 1, columns) or (1,):
            headings, *rows = ((row[0], *row[start : start + columns]) for row in (table.headings, *table.rows))
            title = table.title if start == 1 else f"{table.title}, continued"
            yield Table(title=title, headings=headings, rows=tuple(rows))

    def _column_widths(self, table: Table) -> list[float]:
        """In steps, and the same after the first, so that classmates' tables are alike."""
        em, widths = self.type_size, []
        for heading, *cells in zip(table.headings, *table.rows, strict=True):
            lines = [line for cell in cells for line in wrapped(cell, em, 12 * em)]
            widest = max(
                *(text_width(line, em) for line in ["000", *lines]),
                *(text_width(line, em, True) for line in ["", *wrapped(heading, em, 5 * em)]),
            )
            widths.append(em * ceil(widest / em + 0.65))
        return [widths[0], *[max(widths[1:], default=0)] * len(widths[1:])]

"""Training curves and empty valleys. Curves differ by dash and thickness, so they survive a photocopier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from math import ceil, floor, isfinite, log10

from ...assignments.sheet import Chart, Curve
from ...engine.numbers import printed
from .geometry import Point, Rect, Sizes
from .lettering import text_width, wrapped
from .picture import FAINT, SOFT, Box, Line, Picture, Text, centred

_STROKES: tuple[tuple[float, tuple[float, ...]], ...] = (
    (1.2, ()), (1.6, (6, 3)), (1.8, (1.6, 2.2)), (2.8, ()), (0.9, (3, 2)), (2.8, (9, 4)),
)  # fmt: skip
_TINY = 1e-30  # drawn as if it were 0
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SAMPLE = 24
_DESCRIBED_POINTS = 9


def _number(value: float) -> str:
    if not isfinite(value):
        return "off the chart"
    rounded = float(f"{value:.3g}")
    if rounded and not 1e-7 <= abs(rounded) < 1e8:
        digits, power = f"{rounded:.2e}".split("e")
        return f"{printed(f'{float(digits):g}')}×10{str(int(power)).translate(_RAISED)}"
    return printed(f"{rounded:,.9f}".rstrip("0").rstrip("."))


@dataclass(frozen=True)
class _Axis:
    ticks: tuple[float, ...]
    is_log: bool = False

    @classmethod
    def over(cls, values: Sequence[float], is_log: bool = False, least_step: float = 0) -> "_Axis":
        if is_log:
            powers = [log10(value) for value in values if value > _TINY] or [0]
            low, high = floor(min(powers)), ceil(max(powers))
            jump = max(1, ceil((high - low) / 6))
            return cls(tuple(10.0**power for power in range(low, max(high, low + 1) + jump, jump)), True)
        least, most = min([0, *values]), max([0, *values])
        rough = max((most - least) / 5, least_step) if most - least > _TINY else 1
        step = next(size for each in (1, 2, 5, 10) if (size := each * 10.0 ** floor(log10(rough))) >= rough)
        first = floor(least / step)
        return cls(tuple(index * step for index in range(first, max(ceil(most / step - 1e-9), first + 1) + 1)))

    def share(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return log10(max(value, low) / low) / log10(high / low) if self.is_log else (value - low) / (high - low)


def chart_picture(chart: Chart, width: float, sizes: Sizes) -> Picture:
    size = sizes.caption + 0.5 * (sizes.scale == 1)
    curves = [[point for point in curve.points if isfinite(point[1])] for curve in chart.curves]
    across = _Axis.over([x for points in curves for x, _ in points], least_step=1)  # epochs and updates are whole
    up = _Axis.over([y for points in curves for _, y in points], chart.log_scale)
    marks: list[Line | Box | Text] = []
    y = 0.0
    for line in wrapped(chart.title, sizes.name, width):
        y += sizes.name + 2
        marks.append(Text(line, 0, y - 2, sizes.name, True))
    x, y = 0.0, y + size + 2
    for curve, (thickness, dash) in zip(chart.curves if len(chart.curves) > 1 else (), cycle(_STROKES)):
        room = _SAMPLE + 4 + text_width(curve.label, size)
        if x and x + room > width:
            x, y = 0, y + size + 3
        marks.append(Line(((x, y - size / 3), (x + _SAMPLE, y - size / 3)), thickness, dash=dash))
        marks.append(Text(curve.label, x + _SAMPLE + 4, y, size))
        x += room + 10
    y += (size + 3) * (len(chart.curves) > 1)
    marks.append(Text(chart.y_label, 0, y, size, grey=SOFT))
    left = max(3 * size, *(text_width(_number(tick), size) + 4 for tick in up.ticks))
    plot = Rect(left, y + size, width - left - 1.5 * size, min(110, max(84, width * 0.3)))

    def at(x: float, y: float) -> Point:
        return plot.x + across.share(x) * plot.width, plot.bottom - up.share(y) * plot.height

    for tick in up.ticks:
        level = at(0, tick)[1]
        marks.append(Line(((plot.x, level), (plot.right, level)), 0.6, FAINT, (1, 3)))
        marks.append(Text(_number(tick), plot.x - 4 - text_width(_number(tick), size), level + size / 3, size))
    for tick in across.ticks:
        x = at(tick, up.ticks[0])[0]
        marks += [
            Line(((x, plot.bottom), (x, plot.bottom + 3)), 0.7),
            centred(_number(tick), x, plot.bottom + size + 4, size),
        ]
    marks.append(Line(((plot.x, plot.y), (plot.x, plot.bottom), (plot.right, plot.bottom)), 0.7))
    marks.append(centred(chart.x_label, plot.centre[0], plot.bottom + 2 * size + 6, size, grey=SOFT))
    for points, (thickness, dash) in zip(curves, cycle(_STROKES)):
        if points:
            marks.append(Line(tuple(at(*point) for point in points), thickness, dash=dash))
    alt = " ".join([f"Chart: {chart.title}. {chart.y_label} by {chart.x_label}.", *map(_described, chart.curves)])
    return Picture.of(width, plot.bottom + 2 * size + 9, marks, alt)


def _described(curve: Curve) -> str:
    if not curve.points:
        return f"{curve.label}: no points."
    last = len(curve.points) - 1
    chosen = {round(last * index / (_DESCRIBED_POINTS - 1)) for index in range(_DESCRIBED_POINTS)}
    chosen.add(min(range(last + 1), key=lambda index: curve.points[index][1]))
    points = (curve.points[index] for index in sorted(chosen))
    return f"{curve.label}: {'; '.join(f'{_number(y)} at {_number(x)}' for x, y in points)}."


def valleys_picture(captions: Sequence[str], sizes: Sizes, steps: Sequence[Sequence[float]] = ()) -> Picture:
    """A valley for each caption, empty unless it has steps: each error as a share of the error at the start."""
    in_a_row = min(len(captions), 4 if sizes.scale == 1 else 2)
    width = min(sizes.page_width / in_a_row, 200)
    lines = max(len(wrapped(caption, sizes.name, width - 8)) for caption in captions)
    height = 92 + lines * (sizes.name + 2)
    marks = (
        mark
        for index, caption in enumerate(captions)
        for mark in _valley(
            caption,
            Rect(index % in_a_row * width, index // in_a_row * height, width, 84),
            sizes,
            steps[index] if steps else (),
        )
    )
    what = "Valleys with steps drawn in them" if steps else "Empty valleys to draw steps in"
    alt = f"{what}, each with a starting dot partway up its left side: {'; '.join(captions)}."
    return Picture.of(sizes.page_width, height * ceil(len(captions) / in_a_row), marks, alt)


def _valley(caption: str, room: Rect, sizes: Sizes, steps: Sequence[float]) -> Iterator[Line | Box | Text]:
    def at(side: float) -> Point:
        return room.centre[0] + side * (room.width / 2 - 10), room.bottom - side * side * (room.height - 4)

    yield Line(tuple(at(step / 16) for step in range(-16, 17)), 1.1, SOFT)
    landings = tuple(at(-0.55 * share) for share in (1, *steps))
    yield from [Line(landings, 1.3)] if steps else []
    yield from (Box(Rect(x - 1, y - 1, 2, 2), 1, 2.5) for x, y in landings)
    x, y = landings[0]
    yield Text("start", x - 5 - text_width("start", sizes.caption), y + sizes.caption, sizes.caption, grey=SOFT)
    for index, line in enumerate(wrapped(caption, sizes.name, room.width - 8), start=1):
        yield centred(line, room.centre[0], room.bottom + index * (sizes.name + 2), sizes.name, True)

"""The table in which weights are updated."""

from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question
from ...engine.shape import BIAS, Shape
from ..exposition import Round, rate_of
from .blocks import Entry, UpdateRow, Updates


def update_table(
    problem: Problem, shape: Shape, round: Round, asked: dict[str, Question], hints: bool
) -> Updates | None:
    """Only givens and shown steps are printed: the rest is the student's to carry over or work out."""
    known = {**problem.givens, **{step.name: step.value for step in problem.steps if step.shown}}

    def carried(name: str) -> Entry:
        return Entry(shown_number(known[name]) if name in known and name not in asked else "")

    def result(name: str) -> Entry:
        return Entry(question=asked[name]) if name in asked else carried(name)

    def row(node: str, source: str) -> UpdateRow:
        is_bias = source == BIAS
        incoming = Entry("1") if is_bias else carried(shape.name("value", source, round=round.number))
        return UpdateRow(
            f"Bias of {shape.label(node)}" if is_bias else f"{shape.label(source)} → {shape.label(node)}",
            incoming if hints else Entry(),
            carried(shape.name("error", node, round=round.number)) if hints else Entry(),
            result(shape.name("adjustment", node, source, round.number)),
            carried(shape.name("bias", node) if is_bias else shape.name("weight", node, source)),
            result(shape.name("new", node, source, round.number)),
        )

    places = dict.fromkeys((step.node, step.source) for step in round.steps if step.kind in ("adjustment", "new"))
    return Updates(rate_of(problem), tuple(row(*place) for place in places), problem.help != "bare") if places else None

"""Sheets with numbers of a test's own choosing, so that each expected mark can be checked by eye."""

from fractions import Fraction

from handprop.assignments.sheet import Problem, Sheet
from handprop.engine.numbers import decimal_text
from handprop.engine.shape import LayerShape, Node, Shape
from handprop.engine.steps import given_names, steps_of
from handprop.engine.values import Values
from handprop.generator.problems import step_question, worked_step
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers


def shape_of(inputs, *layers, **options):
    """Each layer is its nodes' names, its activation and whether it has biases."""

    def nodes(names):
        return tuple(Node(name, name.title()) for name in names.split())

    return Shape(nodes(inputs), tuple(LayerShape(nodes(names), *rest) for names, *rest in layers), **options)


def hand_sheet(shape, numbers, ask, *, show="", places=None, more=()):
    """`numbers` are each layer's weights and biases, then the inputs, targets and rate. Questions have steps' names."""
    givens = dict(zip(given_names(shape), numbers.split(), strict=True))
    values = Values(
        {name: Fraction(text) for name, text in givens.items()}, {s.name: s.formula for s in steps_of(shape)}
    )
    steps = {
        s.name: worked_step(s, s.name, decimal_text(values[s.name]), s.name in show.split()) for s in steps_of(shape)
    }
    questions = [
        step_question("", steps[name], places).model_copy(update={"name": name, "number": f"1{chr(ord('a') + at)}"})
        for at, name in enumerate(ask.split())
    ]
    problem = Problem(
        number=1, title="Test", shape=shape, givens=givens, steps=tuple(steps.values()), questions=(*questions, *more)
    )
    return Sheet(code="TEST", assignment="test", title="Test", problems=(problem,))


def marks_for(sheet, *tries):
    return mark_sheets([(sheet, [as_answers(sheet, {k: str(v) for k, v in each.items()}) for each in tries])])[0]


def statuses(sheet, *tries):
    return " ".join(mark.status for mark in marks_for(sheet, *tries).values())

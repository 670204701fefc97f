"""The task in which students choose a network's numbers themselves. Its steps have formulas and no values."""

import numpy as np

from ..assignments.loading import Part
from ..assignments.phrasing import step_label, worked_step
from ..assignments.sheet import Problem, Question
from ..engine.numbers import decimal_text
from ..engine.shape import GivenKind, LayerShape, Node, Shape
from ..engine.steps import steps_of
from .problems import questions_problem, step_question

_ASKED = ("value", "error", "new")
_POSITIONS = {1: ("middle",), 2: ("top", "bottom"), 3: ("top", "center", "bottom")}


def design_problem(part: Part, random: np.random.Generator) -> Problem:
    assert part.entry.learning_rate is not None
    shape = _shape(part.entry.design)
    steps = tuple(worked_step(step, step_label(shape, step), "") for step in steps_of(shape))

    def chosen(kind: GivenKind, prompt: str, node: Node, source: str = "") -> Question:
        given = shape.name(kind, node.name, source)
        return Question(
            name=f"{part.prefix}_{given}", number="", kind="number", prompt=prompt, skill="forward", points=0,
            given=given,
        )  # fmt: skip

    questions = [chosen("input", f"Your {node.label}", node) for node in shape.inputs]
    for sources, layer in zip(shape.columns, shape.layers, strict=False):
        questions += [
            chosen("weight", f"Your weight from {source.label} to {node.label}", node, source.name)
            for node in layer.nodes
            for source in sources
        ]
    questions += [chosen("target", f"Your target for {node.label}", node) for node in shape.layers[-1].nodes]
    questions += [step_question(part.prefix, step) for step in steps if step.kind in _ASKED]
    plain = questions_problem(part, random)
    return plain.model_copy(
        update={
            "title": part.entry.title or "Design your own",
            "shape": shape,
            "givens": {shape.name("rate"): decimal_text(part.entry.learning_rate)},
            "steps": steps,
            "questions": (*questions, *plain.questions),
        }
    )


def _shape(sizes: tuple[int, ...]) -> Shape:
    def numbered(word: str, count: int) -> tuple[Node, ...]:
        if count == 1:
            return (Node(word, word.title()),)
        return tuple(Node(f"{word}{at}", f"{word.title()} {at}") for at in range(1, count + 1))

    middles = [
        tuple(Node(f"{name}{depth}", f"{name.title()} {depth}".strip()) for name in _POSITIONS[size])
        for depth, size in zip(("", "2"), sizes[1:-1], strict=False)
    ]
    layers = [LayerShape(nodes, "relu", False) for nodes in middles]
    layers.append(LayerShape(numbered("output", sizes[-1]), "none", False))
    return Shape(numbered("input", sizes[0]), tuple(layers), has_targets=True, has_rate=True)

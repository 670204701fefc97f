"""What the page shows after a turn: its changing parts as HTML, and the values of its fields."""

from fractions import Fraction
from typing import Any, NamedTuple

from flask import render_template
from markupsafe import Markup

from ....generator.diagrams import STANDARD, to_svg
from ....generator.diagrams.charts import chart_picture
from ...wording import counted
from . import swift
from .actions import Turn
from .explaining import explain
from .numbers import from_float, rough, shown
from .scene import scene_of
from .state import Numbers
from .walk import Walk

_CHART_WIDTH = 290
_ONWARD = {"forward": "Send the error back", "back": "Update the weights", "update": "Keep the new weights"}


class Outcome(NamedTuple):
    """One output, as the summing up of a view shows it."""

    label: str
    prediction: str
    target: str
    error: str
    after: str


def screen_of(turn: Turn, narrow: bool, with_weights: bool) -> dict[str, Any]:
    numbers, state = turn.numbers, turn.state
    walk = None if state.view == "swift" else turn.walk
    scene = scene_of(numbers, walk, narrow)
    parts = {"diagram": render_template("web/explorer/diagram.svg", scene=scene, state=state)}
    screen = _walking(turn, walk) if walk else _swift(turn)
    parts |= screen["parts"]
    givens = numbers.givens
    wanted = [*turn.exhibit.columns, "rate", *(turn.exhibit.weights if with_weights else ())]
    fields = {f"number-{name}": shown(givens[name]) for name in wanted}
    fields |= {
        "example": str(state.example),
        "light": state.lit,
        "lit-weight": shown(givens.get(state.lit, Fraction())),
    }
    return screen | {
        "parts": parts,
        "fields": fields,
        "view": state.view,
        "data": state.data,
        "lit": turn.exhibit.weights[state.lit].label if state.lit else "",
        "path": scene.path,
        "fitsStory": not state.has_typed,
        "isTraining": turn.is_training,
        "remark": turn.remark or screen.get("remark", ""),
        "tone": turn.tone or ("warn" if screen.get("remark") else ""),
    }


def _walking(turn: Turn, walk: Walk) -> dict[str, Any]:
    state, steps = turn.state, walk.steps(turn.state.view)
    at, is_answered = divmod(state.position, 2)
    if at < len(steps):
        step = explain(turn.exhibit, walk, steps[at])
        panel = render_template("web/explorer/step.html", step=step, at=at, count=len(steps), answered=is_answered)
        onward = "Next" if is_answered else "Reveal"
    else:
        panel = render_template(
            "web/explorer/summing-up.html",
            view=state.view,
            outcomes=_outcomes(walk),
            verdict=_verdict(walk),
            note=turn.exhibit.note,
        )
        onward = _ONWARD[state.view]
    return {
        "parts": {"panel": panel},
        "say": Markup(panel).striptags(),
        "onward": onward,
        "isAsking": at < len(steps) and not is_answered,
    }


def _outcomes(walk: Walk) -> list[Outcome]:
    name = walk.shape.name
    return [
        Outcome(
            node.label, *(shown(walk.values[name(kind, node.name)]) for kind in ("value", "target", "error", "after"))
        )
        for node in walk.shape.columns[-1]
    ]


def _verdict(walk: Walk) -> str:
    name, values = walk.shape.name, walk.values
    before, after = (
        [values[name(kind, node.name)] - values[name("target", node.name)] for node in walk.shape.columns[-1]]
        for kind in ("value", "after")
    )
    if before == after:
        return "Nothing changed. " + (
            "An inactive node let no error through." if any(before) else "It was right already."
        )
    if sum(miss * miss for miss in after) >= sum(miss * miss for miss in before):
        return "It is no closer: the update overshot. Try a smaller learning rate."
    if sum(old * new for old, new in zip(before, after, strict=True)) < 0:
        return "It is closer, though it jumped past the target."
    return "It is closer. The network has learned a little."


def _swift(turn: Turn) -> dict[str, Any]:
    exhibit, state, training = turn.exhibit, turn.state, swift.Training(turn.numbers)
    trained = counted(state.epoch, swift.unit_of(exhibit))
    scores = {use: _score(score) for use, score in training.scores.items()}
    chart = render_template(
        "web/explorer/progress.html", exhibit=exhibit, trained=trained, scores=scores,
        measure=swift.MEASURES[exhibit.measure], chart=to_svg(chart_picture(training.chart, _CHART_WIDTH, STANDARD)),
    )  # fmt: skip
    say = f"After {trained}: {', '.join(f'{use} error {score}' for use, score in scores.items())}."
    if exhibit.is_words:
        words = state.words or [exhibit.examples[0].label.partition(" → ")[0]]
        chances = training.chances_after(words[-1])
        results = render_template("web/explorer/chances.html", words=words, chances=chances, state=state)
        say += f" After “{words[-1]}”: {', '.join(f'{word} {chance:.2f}' for word, chance in chances[:4])}."
    else:
        results = render_template("web/explorer/results.html", exhibit=exhibit, **_results(turn.numbers, training))
    frames = exhibit.epochs / swift.stride_of(exhibit)
    return {
        "parts": {"progress": chart, "results": results},
        "say": say,
        "pause": round(min(500, 3000 / frames)),  # milliseconds between frames, so that a short run can be watched
        "remark": "" if turn.is_training else _trouble(training),
    }


def _score(score: float) -> str:
    return rough(score) if score >= 0.1 else f"{score:.{4 if score >= 0.0001 else 6}f}"


def _results(numbers: Numbers, training: swift.Training) -> dict[str, Any]:
    """As on paper, with a column for each example."""
    exhibit, use = numbers.exhibit, numbers.state.data
    examples, predictions = training.data[use], training.predictions(use)
    rows = [
        (node.label, "", [shown(from_float(each)) for each in column])
        for node, column in zip(exhibit.shape.inputs, examples.inputs.T, strict=True)
    ]
    for node, targets, predicted in zip(exhibit.outputs, examples.targets.T, predictions.T, strict=True):
        rows.append((f"{node.label}, target", "target", [shown(from_float(each)) for each in targets]))
        rows.append((f"{node.label}, prediction", "prediction", [*map(rough, predicted)]))
    labels = [each.label for each in exhibit.examples if each.is_testing == (use == "testing")]
    return {"rows": rows, "headings": labels if len(labels) <= 4 else range(1, len(labels) + 1), "use": use}


def _trouble(training: swift.Training) -> str:
    points = training.curves["training"]
    if len(points) > 1 and training.is_dead:
        return "Every node of one layer is inactive, so no error gets back through it. Try a smaller learning rate."
    if not training.numbers.exhibit.one_by_one and points[-1][1] > 2 * points[0][1]:
        return "The error has grown: the updates overshoot. Choose a smaller learning rate, and start again."
    return ""

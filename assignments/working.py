"""A step written out as a student would write it: with its numbers, or with blanks for them."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from ..engine.formula import Formula, parse
from ..engine.numbers import MINUS, printed, round_half_up
from .phrasing import shown_number
from .sheet import Problem

# Parts of a node's own working. Those with no box of their own are written inside the step that uses them.
_PARTS = ("weighted", "sum", "share", "arriving", "adjustment")
_SIGNS = {"+": "+", "-": MINUS, "*": "×", "/": "÷"}
_BINDING = {"+": 1, "-": 1, "negate": 1, "*": 2, "/": 2}
_CALLS = {"relu": ("ReLU(", ")"), "exp": ("e^(", ")"), "abs": ("|", "|")}

# Text, or a name together with whether a negative value needs brackets there.
_Piece = str | tuple[str, bool]


def working(problem: Problem, step_name: str, values: Mapping[str, Fraction | str] | None = None) -> str:
    """`2 × 1 + 3 × (−2) = −4`. `values` takes the place of givens and earlier steps, as a student's answers do."""
    known = {**problem.givens, **{step.name: step.value for step in problem.steps}, **(values or {})}

    def look_up(name: str) -> Fraction:
        return Fraction(known[name])

    def text(piece: _Piece) -> str:
        if isinstance(piece, str):
            return piece
        number = look_up(piece[0])
        return f"({shown_number(number)})" if number < 0 and piece[1] else shown_number(number)

    formula = _written_out(problem, step_name)
    result = formula.evaluate(look_up)
    if formula.head == "gate":
        value, formula = formula.parts
        if not value.evaluate(look_up):
            return "the node is inactive, so 0"
        if formula.name:
            return f"the node is active, so {shown_number(result)}"
    if not formula.parts:
        return shown_number(result)
    places = next((each.places for each in problem.questions if each.step == step_name), None)
    ending = shown_number(result)
    if places is not None and round_half_up(result, places) != result:
        ending = "≈" + printed(round_half_up(result, places))
    ending = ending.replace("≈", "≈ ") if "≈" in ending else f"= {ending}"
    return f"{''.join(map(text, _pieces(formula))).replace('≈', '')} {ending}"


def frame(problem: Problem, step_name: str) -> list[str | None]:
    """The left side of the working, with None for each blank. It never shows whether a node is active."""
    formula = _written_out(problem, step_name)
    if formula.head == "gate":
        arriving = formula.parts[1]
        if arriving.name:
            return [None, " if active, 0 if inactive"]
        formula = arriving
    return [piece if isinstance(piece, str) else None for piece in _pieces(formula)]


def _written_out(problem: Problem, step_name: str) -> Formula:
    asked = {question.step for question in problem.questions}
    parts = {s.name: s.formula for s in problem.steps if s.kind in _PARTS and not s.shown and s.name not in asked}

    def is_unconnected(term: Formula) -> bool:
        name = term.parts[1].name if term.head == "*" else None
        return name is not None and name.endswith("_weight") and problem.givens.get(name) == "0"

    def written(formula: Formula) -> Formula:
        if formula.name in parts:
            return written(parse(parts[formula.name]))
        terms = tuple(map(written, formula.parts))
        # A diagram has no line for a weight of 0, so the working has no term for it.
        connected = [term for term in terms if not is_unconnected(term)]
        if formula.head == "+" and len(connected) < len(terms):
            return (connected or terms)[0]
        return Formula(formula.head, terms)

    return written(parse(next(step.formula for step in problem.steps if step.name == step_name)))


def _pieces(formula: Formula, binding: int = 0, bracket_negative: bool = False) -> Iterator[_Piece]:
    head = formula.head
    if not isinstance(head, str):
        yield printed(head)
    elif not formula.parts:
        yield head, bracket_negative
    elif head == "gate":
        yield from _pieces(formula.parts[1], binding, bracket_negative)
    elif head.isalpha() and head not in ("negate", "and", "or"):
        opening, closing = _CALLS.get(head, (f"{head}(", ")"))
        yield opening
        for at, part in enumerate(formula.parts):
            yield from [", "] * bool(at)
            yield from _pieces(part)
        yield closing
    else:
        own = _BINDING.get(head, 0)
        brackets = own < binding
        yield from ["("] * brackets
        if head == "negate":
            yield MINUS
        else:
            yield from _pieces(formula.parts[0], own, own == 2 or (bracket_negative and not brackets))
            yield f" {_SIGNS.get(head, head)} "
        yield from _pieces(formula.parts[-1], own + 1, True)
        yield from [")"] * brackets

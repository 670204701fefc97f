"""What one `name = …` line says: its answer where the line alone settles it, or else the code that gives it."""

import ast
import builtins
import re
from collections.abc import Container
from dataclasses import dataclass

from ...assignments.sheet import Question
from ..answers import Answer
from ..arithmetic import NotArithmetic, TooLarge, work_out
from ..spelling import plain_signs
from ..typed import read_typed
from .names import names_used
from .splitting import parse
from .values import answer_from_value

_QUOTES = "\"'“”‘’„"
_PLAIN = re.compile(r"(-?\d+(?:\.\d+)?|\.\.\.) *(?:#.*)?")
_PRINTED = re.compile(r"print\(([^#]+)\) *(?:#.*)?")


@dataclass(frozen=True)
class Computed:
    source: str
    tree: ast.expr


def read_line(question: Question, typed: str, defined: Container[str]) -> Answer | Computed | None:
    """None is a blank. `defined` holds every name that the notebook sets anywhere."""
    typed = typed.strip()
    if plain := _PLAIN.fullmatch(typed) if question.kind == "number" else None:
        return read_typed(plain[1], question)
    if printed := _PRINTED.fullmatch(typed):
        typed = printed[1].strip()
    tree = _expression(typed)
    if isinstance(tree, ast.Constant) and isinstance(tree.value, str):
        return read_typed(tree.value, question)
    if question.kind == "written":
        is_code = isinstance(tree, ast.Name) or any(quote in typed for quote in "\"'")
        if tree and is_code and not typed.startswith("...") and _can_run(tree, defined):
            return Computed(typed, tree)
        return read_typed(_prose(typed, question), question)
    bare = "\n".join(line.partition("#")[0] for line in typed.split("\n")).strip().rstrip(";")
    answer = read_typed(bare.strip(_QUOTES), question)
    if answer is None or (question.kind == "choice" and not answer.doubt):
        return answer
    # Nobody here means exclusive-or by ^.
    code = plain_signs(bare).replace("^", "**").strip(". " if "..." in bare else " ")
    code = re.sub(r"(?<![\w.])([\d.]+) *\(", r"\1*(", code)
    tree = _expression(code) or tree
    if tree is None or not _can_run(tree, defined):
        return answer
    if names_used(tree) == {"relu"} and not answer.doubt:
        # The student's own relu may be wrong, and that must not cost a hand answer.
        return answer
    if names_used(tree) or isinstance(tree, ast.Lambda | ast.IfExp):
        return Computed(code if _expression(code) else typed, tree)
    if answer.doubt:
        try:
            return answer_from_value(float(work_out(tree, {})), question)
        except (NotArithmetic, TooLarge, ArithmeticError, RecursionError):
            return answer
    return answer


def _expression(source: str) -> ast.expr | None:
    match parse(f"_ = {source}"):
        case [ast.Assign(targets=[_], value=value)]:
            return value
    return None


def _can_run(tree: ast.expr, defined: Container[str]) -> bool:
    return all(name in defined or hasattr(builtins, name) for name in names_used(tree))


def _prose(typed: str, question: Question) -> str:
    """Writing that is not a Python string, without the quotes, dots and comments that were around it."""
    own_comment = re.compile(rf"\s+#\s*{re.escape(question.number)}\b.*")
    lines = [own_comment.sub("", f" {line}").strip() for line in typed.split("\n") if not line.startswith("#")]
    text = "\n".join(lines).strip().removeprefix("...").strip()
    if text.startswith(tuple(_QUOTES)):
        text = text.strip(_QUOTES).strip().removeprefix("...")
    return text.removesuffix('"""')

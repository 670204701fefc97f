"""Reads a notebook from top to bottom without running it: what its source settles, and what only running can."""

import ast
import re
import textwrap
from collections import ChainMap, Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ...assignments.sheet import Question, Sheet
from ..answers import Answer, Answers
from ..arithmetic import FUNCTIONS, NotArithmetic, Number, TooLarge, work_out
from ..sandbox.program import Program, Step, forget
from ..spelling import Unclear, read_number
from ..typed import quoted
from .functions import is_untouched, starters
from .lines import Computed, read_line
from .names import names_bound, names_meant, names_set_from_afar
from .parsing import Notebook
from .splitting import Piece, answer_line, parse, split_cell
from .strays import stray_answers
from .trials import trials_of
from .values import answer_from_value

# Parsing takes hundreds of times the memory of its source.
_MOST_SOURCE = 200_000


@dataclass(frozen=True)
class Pending:
    """An answer that only the sandbox can give."""

    text: str
    step: int | None  # the last step that sets it


class _Everything:
    def __contains__(self, name: object) -> bool:
        return True


class Plan:
    def __init__(self, notebook: Notebook, sheet: Sheet) -> None:
        self.questions = sheet.questions
        self.settled: Answers = {}
        self.pending: dict[str, Pending] = {}
        self._steps: list[Step] = []
        self._numbers: dict[str, Number | None] = {}  # None where the value is not known
        self._functions = {each.function for each in self.questions.values() if each.kind == "code"}
        self._starters = starters(sheet) if self._functions else set()
        self._written: dict[str, Pending] = {}
        self._broken: dict[str, str] = {}

        cells, skipped = _within_limit(notebook.code_cells, self.questions)
        self._mentions = Counter(re.findall(r"\w+", "\n".join(cells)))
        pieces = [(place, piece) for place, cell in enumerate(cells) for piece in split_cell(cell, self.questions)]
        self._survey([piece for _, piece in pieces])
        for self._cell, piece in pieces:
            self._take(piece)
        self._finish(skipped)
        answered = self.settled.keys() | self.pending.keys()
        unanswered = {name: question for name, question in self.questions.items() if name not in answered}
        if unanswered:
            texts = tuple(_within_limit(notebook.text_cells, unanswered)[0])
            readable = replace(notebook, code_cells=tuple(cells), text_cells=texts)
            self.settled |= stray_answers(readable, unanswered, self.questions)

    @property
    def program(self) -> Program | None:
        """What to run, or None where running could change no answer."""
        waiting = [self.questions[name] for name in self.pending]
        variables = tuple(question.name for question in waiting if question.kind != "code")
        trials = trials_of([question for question in waiting if question.kind == "code"])
        return Program(tuple(self._steps), variables, trials) if waiting else None

    def _survey(self, pieces: list[Piece]) -> None:
        bound = {name for piece in pieces if not self._is_starter(piece) for name in _binds(piece)}
        afar = [names_set_from_afar(piece.tree) for piece in pieces if piece.tree and not _is_literal(piece.tree)]
        self._anything_can_change = None in afar
        self._changeable: dict[str, Number | None] = {name: None for names in afar for name in names or ()}
        is_open = self._anything_can_change or "*" in bound
        self._defined: Container[str] = _Everything() if is_open else {*bound, *self._changeable, *self.questions}

    def _take(self, piece: Piece) -> None:
        line = answer_line(piece.source, self.questions)
        match piece.tree:
            case ast.Assign(targets=[ast.Name(id=name)]) if line and name != line[0].name and self._is_used(name):
                self._take_code(piece.source, piece.tree)
            case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(value=None) | None if line:
                self._take_answer(*line)
            case ast.FunctionDef(name=name) if self._is_starter(piece):
                if name not in self._written and name not in self._broken:
                    self._steps.append(Step(self._cell, piece.source, frozenset([name])))
            case ast.FunctionDef(name=name) if name.lower() in self._functions - {name, *self._written}:
                self._take_code(piece.source, piece.tree)
                alias = f"{name.lower()} = {name}"
                self._take_code(f"{piece.source}\n{alias}", ast.parse(alias).body[0])
            case None:
                self._take_broken(piece.source)
            case tree:
                self._take_code(piece.source, tree)

    def _is_starter(self, piece: Piece) -> bool:
        tree = piece.tree
        return isinstance(tree, ast.FunctionDef) and tree.name in self._functions and is_untouched(tree, self._starters)

    def _is_used(self, name: str) -> bool:
        """Whether a name that differs from an answer's by its case is a variable of its own, and not a slip."""
        return self._mentions[name] > 1 or name.lower() in self.settled or name.lower() in self.pending

    def _take_answer(self, question: Question, typed: str) -> None:
        match read_line(question, typed, self._defined):
            case Answer() as answer:
                self._settle(question, answer)
            case Computed(source, tree):
                name = ast.Name(question.name, ast.Store())
                self._take_code(f"{question.name} = {source}", ast.Assign([name], tree))

    def _settle(self, question: Question, answer: Answer) -> None:
        names = frozenset([question.name])
        number = None if answer.number is None else _as_python(Fraction(answer.number))
        value = answer.text if question.kind != "number" else number
        source = forget(names) if answer.doubt or value is None else f"{question.name} = {value!r}"
        self._steps.append(Step(self._cell, source, names))
        self._numbers[question.name] = number
        self.settled[question.name] = answer
        self.pending.pop(question.name, None)

    def _take_code(self, source: str, tree: ast.stmt) -> None:
        binds = frozenset(names_bound(tree))
        if "*" in binds:
            self._numbers = dict.fromkeys(FUNCTIONS)
        numbers: dict[str, Number | None] = dict.fromkeys(binds)
        with suppress(NotArithmetic, TooLarge, ArithmeticError, TypeError, ValueError, RecursionError):
            known = ChainMap(self._changeable, self._numbers)
            numbers |= {name: work_out(value, known) for name, value in _assignments(tree)}
        self._numbers |= numbers
        waiting = Pending(source, len(self._steps))
        self._steps.append(Step(self._cell, source, binds))
        for name, number in numbers.items():
            if name in self._written and not isinstance(tree, ast.FunctionDef):
                # As in `relu = relu(3)`: a function is not lost because its name was used again.
                again = textwrap.indent(self._written[name].text, " ")
                self._steps.append(Step(self._cell, f"if not callable({name}):\n{again}"))
            elif name in self._functions:
                self._written[name] = waiting
                self._broken.pop(name, None)
            elif (question := self.questions.get(name)) and question.kind != "code":
                self.settled.pop(name, None)
                self.pending[name] = waiting
                if isinstance(number, int | float) and (answer := answer_from_value(number, question)):
                    self.settled[name] = answer
                    del self.pending[name]

    def _take_broken(self, source: str) -> None:
        if line := re.fullmatch(r"([^\W\d]\w*)\s*=([^#]*)(#.*)?", source):
            with suppress(Unclear):
                repaired = f"{line[1]} = {_as_python(read_number(line[2]))!r}"
                if statements := parse(repaired):
                    self._take_code(repaired, statements[0])
                    return
        names = names_meant(source)
        self._steps.append(Step(self._cell, forget(names), names))
        self._numbers |= dict.fromkeys(names)
        self._broken |= dict.fromkeys(names & self._functions, source)
        for name in names & self.questions.keys() - self._functions:
            self.pending.pop(name, None)
            self.settled[name] = Answer(text=source, doubt=f"It is set in {quoted(source)}, which Python cannot read.")

    def _finish(self, skipped: bool) -> None:
        for name, question in self.questions.items():
            if question.kind == "code" and (source := self._broken.get(question.function)):
                self.settled[name] = Answer(text=source, doubt=f"Python cannot read the function {question.function}.")
            elif question.kind == "code" and question.function in self._written:
                self.pending[name] = self._written[question.function]
            elif question.kind != "code" and (self._anything_can_change or name in self._changeable):
                # What the source says stands, unless running shows that it was changed.
                self.pending.setdefault(name, Pending("", None))
            if skipped and name not in self.settled and name not in self.pending:
                self.settled[name] = Answer(text="", doubt="The notebook has too much code for all of it to be read.")


def _within_limit(cells: tuple[str, ...], questions: dict[str, Question]) -> tuple[list[str], bool]:
    """The cells, with only the answer lines of those that there is no room for, and whether there were any."""
    if sum(map(len, cells)) <= _MOST_SOURCE:
        return list(cells), False
    lines = re.compile(rf"^(?:{'|'.join(map(re.escape, questions))}) *=.{{0,2000}}$", re.MULTILINE)
    kept, room, room_for_lines = [], _MOST_SOURCE, _MOST_SOURCE
    for cell in cells:
        if len(cell) <= min(room, _MOST_SOURCE // 3):
            room -= len(cell)
            kept.append(cell)
        elif len(answers := "\n".join(lines.findall(cell))) <= room_for_lines:
            room_for_lines -= len(answers)
            kept.append(answers)
    return kept, True


def _binds(piece: Piece) -> frozenset[str]:
    return frozenset(names_bound(piece.tree)) if piece.tree else names_meant(piece.source)


def _is_literal(tree: ast.stmt) -> bool:
    return (
        isinstance(tree, ast.Assign) and isinstance(tree.value, ast.Constant) and isinstance(tree.targets[0], ast.Name)
    )


def _as_python(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 or abs(number) > 2**53 else float(number)


def _assignments(tree: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    """Each name with its expression. Raises NotArithmetic unless the statement does nothing but assign them."""
    match tree:
        case ast.AugAssign(target=ast.Name(id=name)):
            yield name, ast.BinOp(ast.Name(name), tree.op, tree.value)
        case ast.AnnAssign(
            target=ast.Name(id=name), annotation=ast.Name(id="int" | "float"), value=ast.expr() as value
        ):
            yield name, value
        case ast.Assign():
            for target in tree.targets:
                pairs = [(target, tree.value)]
                if isinstance(target, ast.Tuple) and isinstance(tree.value, ast.Tuple):
                    pairs = list(zip(target.elts, tree.value.elts, strict=True))
                for each, value in pairs:
                    if not isinstance(each, ast.Name):
                        raise NotArithmetic
                    yield each.id, value
        case _:
            raise NotArithmetic

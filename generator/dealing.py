"""Dealing an assignment's sheets: who gets which problems, in which version, under which code."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import Any, Protocol

import numpy as np

from ..assignments.codes import new_code
from ..assignments.loading import Assignment, Part
from ..assignments.sheet import Accommodation, Problem, Sheet
from ..engine.errors import InputError
from .choosing import Chooser, Fingerprint, fingerprint
from .drawing import draw_pool, textbook_version
from .exercises import exercise_problem
from .labs import lab_problems
from .own_design import design_problem
from .problems import hand_problem, questions_problem, words_problem

Accommodations = frozenset[Accommodation]
PRACTICE_PROBLEMS = 3
_SMALLEST_POOL = 300
# Printed, 1l would read as 11 and 1o as 10.
_CLEAR = [letter for letter in ascii_lowercase if letter not in "lo"]
_LETTERS = (*_CLEAR, *map("".join, product(_CLEAR, repeat=2)))


class Marked(Protocol):
    @property
    def points(self) -> float: ...

    @property
    def status(self) -> str: ...


class Dealer:
    """Draws from the class's secret, and keeps clear of the versions on the sheets already issued."""

    def __init__(
        self,
        assignment: Assignment,
        secret: str,
        issued: Sequence[Sheet] = (),
        codes_in_use: Collection[str] = (),
        textbook: bool = False,
        code_exercises: bool = True,
        scan: bool = False,
    ) -> None:
        self.assignment, self.issued, self.textbook = assignment, list(issued), textbook
        self.scan = scan or assignment.purpose == "assessment"
        self.parts = [part for part in assignment.parts if code_exercises or not part.entry.exercise]
        self.codes = {*codes_in_use, *(sheet.code for sheet in issued)}
        seed = hashlib.sha256(f"{secret}/{assignment.name}/{len(issued)}".encode()).digest()
        self.random = np.random.default_rng(int.from_bytes(seed))
        self.code_random = Random(hashlib.sha256(seed).digest())

    def deal(self, accommodations: Sequence[Accommodations]) -> list[Sheet]:
        """A sheet for each entry."""
        wanted = [[part for part in self.parts if _suits(part, needs)] for needs in accommodations]
        return self._sheets(self.parts, wanted, accommodations)

    def lettered(self, versions: int, copies: int) -> list[Sheet]:
        """`copies` sheets in all, going round the letters. A letter already issued keeps its numbers."""
        if not 1 <= versions <= len(ascii_uppercase):
            raise InputError(f"Ask for 1 to {len(ascii_uppercase)} lettered versions, not {versions}.")
        letters = ascii_uppercase[:versions]
        masters = {sheet.version: sheet for sheet in self.issued if sheet.version}
        start = sum(bool(sheet.version) for sheet in self.issued)
        missing = [letter for letter in letters if letter not in masters]
        masters |= dict(zip(missing, self.deal([frozenset()] * len(missing)), strict=True))
        in_turn = [*missing, *(letters[at % versions] for at in range(start + len(missing), start + copies))][:copies]
        return [self._copy(masters[letter], version=letter) for letter in in_turn]

    def practice(self, marked: Sequence[tuple[Sheet, Mapping[str, Marked], Accommodations]]) -> list[Sheet]:
        """Fresh versions of the problems on which each student lost most, after a worked example of one."""
        own = [part for part in self.parts if part.predictor and part.entry.help != "worked"]
        if not own:
            raise InputError(f"{self.assignment.name} has no network to work with, so there is nothing to practice.")
        worked = {part: _helped(part, "worked") for part in own if part.plan}
        framed = {part: _helped(part, "frame") for part in worked}
        bare = {part: _helped(part, "bare") for part in own}
        wanted = []
        for sheet, marks, needs in marked:
            lost = {part: _points_lost(_problem_of(part, sheet), marks) for part in own}
            weak = sorted((part for part in own if lost[part]), key=lambda part: -lost[part])[:PRACTICE_PROBLEMS]
            stretching = [part for part in own if "fewer-problems" not in needs or _suits(part, needs)]
            first = next((part for part in weak if part.plan), None)
            guided = [worked[first], framed[first]] if first else []
            wanted.append([*guided, *(bare[part] for part in weak or stretching[-2:] if part is not first)])
        parts = [*worked.values(), *framed.values(), *bare.values()]
        details = {"purpose": "practice", "title": f"{self.assignment.title} (practice)", "scan": False}
        return self._sheets(parts, wanted, [needs for _, _, needs in marked], **details)

    def _sheets(
        self, parts: list[Part], wanted: list[list[Part]], accommodations: Sequence[Accommodations], **details: Any
    ) -> list[Sheet]:
        problems: list[dict[Part, Problem]] = [{} for _ in wanted]
        # The answers on each sheet so far, issued ones first. Sheets that are still alike get different versions next.
        so_far: list[tuple[Fingerprint, ...]] = [() for _ in range(len(self.issued) + len(wanted))]
        for part in parts:
            takers = [at for at, chosen in enumerate(wanted) if part in chosen]
            if not takers:
                continue
            if part.plan and part.entry.help != "worked" and not self.textbook:
                gentle = {at: "gentler-numbers" in accommodations[at] for at in takers}
                made = self._own_versions(part, gentle, so_far)
            else:
                made = self._problems(part, len(takers))
            for at, problem in zip(takers, made, strict=True):
                problems[at][part] = problem
        sheets = [
            self._sheet([(part, made[part]) for part in chosen], needs, details)
            for chosen, made, needs in zip(wanted, problems, accommodations, strict=True)
        ]
        self.issued += sheets
        return sheets

    def _own_versions(
        self, part: Part, gentle: dict[int, bool], so_far: list[tuple[Fingerprint, ...]]
    ) -> list[Problem]:
        plan = part.plan
        assert plan
        given_after: dict[tuple[Fingerprint, ...], list[Fingerprint]] = defaultdict(list)

        def note(at: int, answers: Fingerprint) -> None:
            given_after[so_far[at]].append(answers)
            so_far[at] += (answers,)

        for at, sheet in enumerate(self.issued):
            if problem := _problem_of(part, sheet):
                values = problem.givens | {step.name: step.value for step in problem.steps}
                if values.keys() >= set(plan.fingerprint):
                    note(at, fingerprint(plan, values))
        taken = [answers for each in given_after.values() for answers in each]
        size = max(_SMALLEST_POOL, 2 * (len(taken) + len(gentle)))
        choosers = {
            kind: Chooser(plan, draw_pool(plan, size, self.random, kind), taken) for kind in sorted({*gentle.values()})
        }
        problems = []
        for at, kind in gentle.items():
            version, answers = choosers[kind].take(given_after[so_far[len(self.issued) + at]])
            note(len(self.issued) + at, answers)
            if other := choosers.get(not kind):
                other.count(answers)
            problems.append(hand_problem(part, version, self.random))
        return problems

    def _problems(self, part: Part, count: int) -> list[Problem]:
        entry = part.entry
        if entry.lab:
            issued = [problem for sheet in self.issued if (problem := _problem_of(part, sheet))]
            return lab_problems(part, count, self.random, self.textbook, issued)
        if entry.exercise:
            return [exercise_problem(part, self.random) for _ in range(count)]
        if part.plan:
            version = textbook_version(part.plan)
            if self.textbook and self._textbook_goes_elsewhere(part):
                # Seeded by the part alone, so that a late student gets the numbers that the class has.
                fixed = np.random.default_rng(self.assignment.parts.index(part) if part in self.parts else 0)
                version = Chooser(part.plan, draw_pool(part.plan, _SMALLEST_POOL, fixed), ()).take()[0]
            if entry.help == "worked":
                return [hand_problem(part, version, self.random)] * count
            return [hand_problem(part, version, self.random) for _ in range(count)]
        make = words_problem if entry.words else design_problem if entry.design else questions_problem
        return [make(part, self.random) for _ in range(count)]

    def _textbook_goes_elsewhere(self, part: Part) -> bool:
        """Its numbers go to the first problem that asks about them; an example with them would give the answers."""
        asking = (each for each in self.parts if each.plan and each.entry.help != "worked")
        return next((each for each in asking if each.predictor is part.predictor), part) is not part

    def _sheet(self, made: list[tuple[Part, Problem]], needs: Accommodations, details: dict[str, Any]) -> Sheet:
        assignment = self.assignment
        problems, number, section = [], 0, ""
        for part, problem in made:
            changes: dict[str, Any] = {"section": part.section if part.section != section else ""}
            section = part.section
            if problem.questions:
                number += 1
                # An extension is for its own sake: taking on harder work must not lower a mark.
                is_free = {"points": 0} if part.entry.extension and "purpose" not in details else {}
                changes["number"] = number
                changes["questions"] = tuple(
                    question.model_copy(update={"number": f"{number}{letter}", **is_free})
                    for letter, question in zip(_LETTERS, problem.questions, strict=False)
                )
            if "frames" in needs and problem.help == "bare" and problem.steps:
                changes["help"] = "frame"
            problems.append(problem.model_copy(update=changes))
        _check_names(assignment, (question.name for problem in problems for question in problem.questions))
        usual = {"title": assignment.title, "purpose": assignment.purpose, "scan": self.scan}
        return Sheet(
            code=self._new_code(),
            assignment=assignment.name,
            large_print="large-print" in needs,
            extra_space="extra-space" in needs,
            aim=assignment.aim,
            rules=assignment.rules,
            problems=tuple(problems),
            **(usual | details),
        )

    def _copy(self, sheet: Sheet, version: str) -> Sheet:
        return sheet.model_copy(update={"code": self._new_code(), "version": version})

    def _new_code(self) -> str:
        while (code := new_code(self.code_random)) in self.codes:
            pass
        self.codes.add(code)
        return code


def _suits(part: Part, needs: Accommodations) -> bool:
    if part.entry.extension:
        return "extension" in needs
    return not (part.entry.optional and "fewer-problems" in needs)


def _helped(part: Part, help: str) -> Part:
    return replace(
        part, entry=part.entry.changed(help=help, task="" if help == "worked" else part.entry.task), section=""
    )


def _problem_of(part: Part, sheet: Sheet) -> Problem | None:
    for problem in sheet.problems:
        if problem.questions and problem.questions[0].name.startswith(f"{part.prefix}_"):
            return problem
    return None


def _points_lost(problem: Problem | None, marks: Mapping[str, Marked]) -> float:
    """A wrong answer tells more than a blank, which may only mean that time ran out."""
    weights = {"wrong": 1, "blank": 0.25}
    questions = problem.questions if problem else ()
    return sum(weights.get(marks[each.name].status, 0) for each in questions if each.name in marks)


def _check_names(assignment: Assignment, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"Two questions of {assignment.name} are called {name}. Give one problem another prefix.")
        seen.add(name)

"""How well marking names mistakes and follows slips through, with simulated students on every predictor.

python benchmarks/diagnosis.py [--versions 40]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from handprop.assignments.catalog import Catalog
from handprop.assignments.sheet import Question, Sheet
from handprop.engine.mistakes import HAND_MISTAKES
from handprop.engine.numbers import decimal_places, decimal_text
from handprop.generator.dealing import Dealer
from handprop.grader.marking import mark_sheets
from handprop.grader.marks import Marks
from handprop.grader.simulation import as_answers, simulated_answers

MEASURES = ("named", "named alone", "whole named", "decimal named", "near miss named", "slip costs 1")


@dataclass
class Rate:
    hits: int = 0
    cases: int = 0

    def count(self, hit: bool) -> None:
        self.hits += hit
        self.cases += 1

    @property
    def share(self) -> float:
        return self.hits / self.cases

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.hits + other.hits, self.cases + other.cases)

    def __str__(self) -> str:
        return f"{self.share:.1%} of {self.cases:,}" if self.cases else "none"


def one_problem_each(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    """Each problem that has steps to work, as a sheet of its own."""
    for sheet in sheets:
        for problem in sheet.problems:
            if any(question.step for question in problem.questions):
                yield Sheet(code=sheet.code, assignment=sheet.assignment, title=sheet.title, problems=(problem,))


def marked(cases: Sequence[tuple[Sheet, dict[str, str]]]) -> list[Marks]:
    return mark_sheets([(sheet, [as_answers(sheet, typed)]) for sheet, typed in cases])


def steps_asked(sheet: Sheet) -> list[Question]:
    return [question for question in sheet.questions.values() if question.step]


def mistake_rates(sheets: Sequence[Sheet]) -> dict[str, dict[str, Rate]]:
    """For each mistake: of the problems in which it changes an answer, how many name it, and name nothing else."""
    cases, names = [], []
    for sheet in sheets:
        right = simulated_answers(sheet)
        for mistake in HAND_MISTAKES:
            ways = [simulated_answers(sheet, mistake.name, variant=at) for at in range(len(mistake.variants))]
            for at, typed in enumerate(ways):
                if typed not in ways[:at] and any(typed.get(q.name) != right[q.name] for q in steps_asked(sheet)):
                    cases.append((sheet, typed))
                    names.append(mistake.name)
    rates: dict[str, dict[str, Rate]] = defaultdict(lambda: defaultdict(Rate))
    for name, marks in zip(names, marked(cases), strict=True):
        if not all(mark.status == "right" for mark in marks.values()):  # rounding that the question allows
            given = {each for mark in marks.values() for each in mark.mistakes}
            rates[name]["named"].count(name in given)
            rates[name]["named alone"].count(given == {name})
    return rates


def last_place(number: str) -> Fraction:
    return Fraction(1, 10 ** (decimal_places(Fraction(number)) or 0))


def chance_rates(sheets: Sequence[Sheet], random: Random) -> dict[str, Rate]:
    """How often a wrong number that no mistake made gets a name, where every other box is right."""
    cases, places = [], []
    for sheet in sheets:
        right = simulated_answers(sheet)
        for question in steps_asked(sheet):
            key = right[question.name]
            numbers = {
                "whole named": Fraction(random.randint(-500, 500)),
                "decimal named": Fraction(random.randint(-50_000, 50_000), 100),
                "near miss named": Fraction(key) + random.choice((-2, -1, 1, 2)) * last_place(key),
            }
            for measure, number in numbers.items():
                cases.append((sheet, right | {question.name: decimal_text(number)}))
                places.append((measure, question.name))
    rates: dict[str, Rate] = defaultdict(Rate)
    for (measure, name), marks in zip(places, marked(cases), strict=True):
        if marks[name].status == "wrong":
            rates[measure].count(bool(marks[name].mistakes))
    return rates


def slip_rate(sheets: Sequence[Sheet], random: Random) -> Rate:
    """How often one slip, carried through, costs just its own box. A slip to 0 is the exception, and is left out."""
    cases = []
    for sheet in sheets:
        for question in steps_asked(sheet):
            typed = simulated_answers(sheet, slips={question.name: random.choice((-10, -3, -2, -1, 1, 2, 3, 10))})
            if Fraction(typed[question.name]):
                cases.append((sheet, typed))
    rate = Rate()
    for marks in marked(cases):
        rate.count(sum(mark.status in ("wrong", "needs-teacher") for mark in marks.values()) == 1)
    return rate


def measure(sheets: Sequence[Sheet], random: Random) -> tuple[dict[str, Rate], dict[str, dict[str, Rate]]]:
    """The rates in all, and those of each mistake."""
    problems = list(one_problem_each(sheets))
    by_mistake = mistake_rates(problems)
    rates = {name: sum((each[name] for each in by_mistake.values()), Rate()) for name in MEASURES[:2]}
    rates |= chance_rates(problems, random) | {"slip costs 1": slip_rate(problems, random)}
    return {name: rates.get(name, Rate()) for name in MEASURES}, by_mistake


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=40, help="sheets of each predictor and each assignment")
    versions = parser.parse_args().versions
    catalog, random = Catalog(), Random(1)
    totals: dict[str, Rate] = defaultdict(Rate)
    mistakes: dict[str, Rate] = defaultdict(Rate)
    print("| Sheets |", " | ".join(MEASURES), "|")
    for name in (*catalog.predictor_names, *catalog.assignment_names):
        sheets = Dealer(catalog.assignment(name), "benchmark", code_exercises=False).deal([frozenset()] * versions)
        rates, by_mistake = measure(sheets, random)
        print(f"| {name} |", " | ".join(map(str, rates.values())), "|", flush=True)
        for each, rate in rates.items():
            totals[each] += rate
        for each, of_mistake in by_mistake.items():
            mistakes[each] += of_mistake["named"]
    print("| all |", " | ".join(map(str, totals.values())), "|\n")
    for mistake in HAND_MISTAKES:
        print(f"| {mistake.name} | {mistakes[mistake.name]} |")


if __name__ == "__main__":
    main()

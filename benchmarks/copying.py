"""How many copied sheets are flagged, and how many honest ones, in simulated classes.

python benchmarks/copying.py [--classes 20] [--students 150]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from random import Random

from handprop.assignments.catalog import Catalog
from handprop.assignments.sheet import Sheet
from handprop.engine.mistakes import HAND_MISTAKES
from handprop.generator.dealing import Dealer
from handprop.grader.copying import CopyFinder
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers, simulated_answers

KINDS = ("copied all", "copied from a slipper", "copied half", "honest")
_COPIERS_OF_A_KIND = 1 / 30


def slipping(sheet: Sheet, random: Random, count: int, mistake: str | None = None) -> dict[str, str]:
    numbers = [name for name, question in sheet.questions.items() if question.kind == "number" and question.points]
    chosen = random.sample(numbers, min(count, len(numbers)))
    slips = {name: random.choice((-10, -2, -1, 1, 2, 10, Fraction(1, 10), Fraction(-1, 2))) for name in chosen}
    return simulated_answers(sheet, mistake, slips=slips)


def honest(sheet: Sheet, random: Random) -> dict[str, str]:
    """Nobody here is perfect, as a perfect sheet could never be flagged. One in five guesses at most of it."""
    mistake = random.choice(HAND_MISTAKES).name if random.random() < 0.5 else None
    typed = slipping(sheet, random, random.randint(1, 6), mistake)
    guessing = 0.8 if random.random() < 0.2 else 0.05
    for name in typed:
        if random.random() < guessing:
            choices = sheet.questions[name].choices
            typed[name] = random.choice(choices).letter if choices else str(random.randint(-10, 20))
    return typed


def copied(kind: str, sheet: Sheet, source: Sheet, random: Random) -> dict[str, str]:
    if kind == "copied from a slipper":
        return slipping(source, random, 2)
    problems = [problem for problem in sheet.problems if any(question.answer for question in problem.questions)]
    if kind == "copied half":
        problems = random.sample(problems, max(2, (len(problems) + 1) // 2))
    theirs = simulated_answers(source)
    names = [question.name for problem in problems for question in problem.questions if question.name in theirs]
    return simulated_answers(sheet) | {name: theirs[name] for name in names}


def flagged_in_class(sheets: Sequence[Sheet], random: Random) -> Counter[tuple[str, bool]]:
    """Sheets by their kind and whether they were flagged. A copied sheet counts only if the right source is named."""
    kinds = [kind for kind in KINDS[:-1] for _ in range(max(1, round(len(sheets) * _COPIERS_OF_A_KIND)))]
    sources = [random.choice(sheets[len(kinds) :]) for _ in kinds]
    typing = [copied(*each, random) for each in zip(kinds, sheets, sources, strict=False)]
    typing += [honest(sheet, random) for sheet in sheets[len(kinds) :]]
    work = [(sheet, [as_answers(sheet, typed)]) for sheet, typed in zip(sheets, typing, strict=True)]
    finder = CopyFinder()
    for (sheet, tries), marks in zip(work, mark_sheets(work), strict=True):
        finder.add(sheet, tries[0], marks)
    named = {each.code: each.sources for each in finder.suspicions()}
    counts = Counter(("honest", sheet.code in named) for sheet in sheets[len(kinds) :])
    for kind, sheet, source in zip(kinds, sheets, sources, strict=False):
        counts[kind, source.code in named.get(sheet.code, ())] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=20)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("assignments", nargs="*")
    options = parser.parse_args()
    catalog, random = Catalog(), Random(1)
    print("| Flagged |", " | ".join(KINDS), "|")
    for name in options.assignments or catalog.assignment_names:
        counts: Counter[tuple[str, bool]] = Counter()
        for at in range(options.classes):
            dealer = Dealer(catalog.assignment(name), f"class {at}", code_exercises=False)
            counts += flagged_in_class(dealer.deal([frozenset()] * options.students), random)
        cells = (f"{counts[kind, True]:,} of {counts[kind, True] + counts[kind, False]:,}" for kind in KINDS)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()

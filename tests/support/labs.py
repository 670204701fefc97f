from dataclasses import replace
from fractions import Fraction
from functools import cache

from handprop.assignments.catalog import Catalog
from handprop.generator.dealing import Dealer

LABS = ("xor", "recycling-drive", "test-score", "harbor", "air-quality", "next-word")


def lab_dealer(name, **options):
    """Deals the predictor's lab alone."""
    assignment = Catalog().assignment(name)
    return Dealer(replace(assignment, parts=assignment.parts[-1:]), "a secret for labs", **options)


def lab_sheets(name, textbook=False):
    return _dealt(name, textbook)


@cache
def _dealt(name, textbook):
    return lab_dealer(name, textbook=textbook).deal([frozenset()] * (1 if textbook else 150))


def rows(problem, table):
    """A printed table's numbers, by the label of their row. None stands for a run that has blown up."""
    return {
        label: [None if cell == "blew up" else Fraction(cell.replace("−", "-")) for cell in cells]
        for label, *cells in problem.tables[table].rows
    }


def answers(problem):
    """Each number, and the text of each right choice, by the question's own name."""
    return {
        question.name.partition("_")[2]: next(
            (choice.text for choice in question.choices if choice.letter == question.answer), None
        )
        or Fraction(question.answer)
        for question in problem.questions
        if question.answer
    }

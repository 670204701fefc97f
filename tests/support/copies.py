from dataclasses import replace

from support.sheets import sheets

from handprop.generator.copies import Copy

NAMES = ("Ada Okoro", "José Álvarez-Núñez", "Li Na", "Maximiliana Wolfeschlegelsteinhausen-Bergerdorff y Santamaría")


def copies(assignment_name, count, accommodations=(), periods=1, **options):
    """Real sheets with owners, whose names are short and long."""
    dealt = sheets(assignment_name, count, frozenset(accommodations), **options)
    return [
        Copy(f"00{at}", NAMES[at % len(NAMES)], str(at * periods // count + 1), sheet) for at, sheet in enumerate(dealt)
    ]


def with_other_answers(copy):
    """The same sheet, but for everything that the student is to find."""

    def changed(problem):
        steps = [each if each.shown else each.model_copy(update={"value": "987"}) for each in problem.steps]
        questions = [
            each.model_copy(update={"answer": each.answer and "987", "model_answer": "987"})
            for each in problem.questions
        ]
        return problem.model_copy(update={"steps": tuple(steps), "questions": tuple(questions)})

    fields = {**copy.sheet.model_dump(), "problems": tuple(map(changed, copy.sheet.problems))}
    return replace(copy, sheet=type(copy.sheet)(**fields))

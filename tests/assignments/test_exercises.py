"""Code exercises, from the notebook that is handed out to the marks."""

import ast
import json
import re
from contextlib import redirect_stdout
from functools import cache
from io import StringIO

import numpy as np
import pytest
from support.classes import ADA, JOSE, MINH, Classroom
from support.submissions import QUICK, notebook_bytes, require_sandbox

from handprop.assignments.catalog import Catalog
from handprop.assignments.exercises import EXERCISES, FUNCTIONS, CheckFailed
from handprop.assignments.exercises.solutions import MODEL, SLIPS, solved
from handprop.engine.errors import InputError
from handprop.engine.mistakes import MISTAKES
from handprop.generator.copies import Copy
from handprop.generator.dealing import Dealer
from handprop.generator.notebooks import notebook
from handprop.grader.marking import mark_sheets
from handprop.grader.notebook import parse_notebook
from handprop.grader.notebook.reading import read_answers
from handprop.grader.sandbox import Sandbox

DAYS = ("day1", "day2", "day3", "code")
EVERY_SLIP = [(function, slip) for function, slips in SLIPS.items() for slip in slips]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@cache
def sheet_of(day):
    return Dealer(Catalog().assignment(day), "secret").deal([frozenset()])[0]


def day_of(function):
    return next(day for day in DAYS if any(each.function == function for each in sheet_of(day).questions.values()))


def cells_of(day, solutions):
    cells = [cell.source for problem in sheet_of(day).problems for cell in problem.cells]
    return [solved(cell, solutions).replace("epochs=5000", "epochs=5") for cell in cells]


def marked(sandbox, day, cells):
    sheet = sheet_of(day)
    [answers] = read_answers([(parse_notebook(notebook_bytes(*cells)), sheet)], sandbox)
    [marks] = mark_sheets([(sheet, [answers])])
    return {name.removeprefix("code_"): marks[name] for name, each in sheet.questions.items() if each.kind == "code"}


def marks_with(sandbox, **functions):
    day = day_of(next(iter(functions)))
    return marked(sandbox, day, cells_of(day, MODEL | functions))


def statuses(marks):
    return {mark.status for mark in marks.values()}


def own_checks(function):
    return {f"{function}_{check}" for check in FUNCTIONS[function].checks}


def test_the_unit_has_every_exercise_once():
    catalog = Catalog()
    placed = [part.entry.exercise for name in catalog.assignment_names for part in catalog.assignment(name).parts]
    assert sorted(filter(None, placed)) == sorted(EXERCISES)


@pytest.mark.parametrize("day", DAYS)
def test_model_solutions_pass_and_untouched_ones_are_blank(sandbox, day):
    assert statuses(marked(sandbox, day, cells_of(day, MODEL))) == {"right"}
    with Sandbox() as unused:
        assert statuses(marked(unused, day, cells_of(day, {}))) == {"blank"}
    assert unused.kind is None


@pytest.mark.parametrize(("function", "slip"), EVERY_SLIP)
def test_a_typical_slip_costs_only_its_own_checks_and_is_named(sandbox, function, slip):
    lost = {
        name: mark for name, mark in marks_with(sandbox, **{function: SLIPS[function][slip]}).items() if not mark.earns
    }
    assert lost and lost.keys() <= own_checks(function)
    for name, mark in lost.items():
        assert mark.status == "wrong"
        assert mark.note.endswith(FUNCTIONS[function].checks[name.removeprefix(f"{function}_")].hint)
    assert {name for mark in lost.values() for name in mark.mistakes} == {slip} & MISTAKES.keys()


def test_the_three_mistakes_of_code_are_among_the_slips():
    assert {name for name, mistake in MISTAKES.items() if mistake.code_only} <= {slip for _, slip in EVERY_SLIP}


def passes(function, check, calls, student):
    try:
        for call in calls:
            FUNCTIONS[function].check(check, student, call)
    except CheckFailed:
        return False
    return True


def as_student(source, function):
    """Only our own solutions are run like this, outside the sandbox."""
    names = {"np": np}
    exec("\n".join([EXERCISES["train"].given, *MODEL.values(), source]), names)

    def student(*arguments):
        with redirect_stdout(StringIO()):
            try:
                result = names[function](*(np.array(each) for each in arguments))
            except ValueError:
                return None
        return list(result) if isinstance(result, tuple) else result

    return student


@pytest.mark.parametrize("function", FUNCTIONS)
def test_every_draw_passes_the_model_and_fails_each_slip_and_any_constant(function):
    model, random = as_student("", function), np.random.default_rng(1)
    slips = [as_student(source, function) for source in SLIPS[function].values()]
    for _ in range(5 if function == "train" else 100):
        drawn = {name: check.draw(random) for name, check in FUNCTIONS[function].checks.items()}
        for name, calls in drawn.items():
            assert passes(function, name, calls, model)
            first = model(*calls[0])
            assert not passes(function, name, calls, lambda *_, first=first: first)
        for slip in slips:
            assert not all(passes(function, name, calls, slip) for name, calls in drawn.items())


@pytest.mark.parametrize("constant", ["0", "1.0, 1.0", "None", "True", "'6'", "np.nan", "np.zeros((4, 2)), 0", "print"])
def test_functions_that_return_a_constant_fail_every_check(sandbox, constant):
    for day in DAYS:
        constants = {name: f"def {name}(*arguments, **more):\n    x = 1\n    return {constant}" for name in MODEL}
        assert statuses(marked(sandbox, day, cells_of(day, constants))) == {"wrong"}


@pytest.mark.parametrize("body", ["return x", "return ...", "return x +", "return 1 / 0", "exit()"])
def test_a_neuron_loses_nothing_for_its_helper(sandbox, body):
    marks = marks_with(sandbox, relu=f"def relu(x):\n    {body}")
    assert not marks["relu_number"].earns
    assert marks["neuron_active"].earns and marks["neuron_relu"].status == "follow-through"


def test_a_neuron_loses_nothing_for_a_helper_that_never_ends():
    with Sandbox(limits=QUICK) as impatient:
        marks = marks_with(impatient, relu="def relu(x):\n    while True: x = x")
    assert (marks["relu_number"].status, marks["neuron_relu"].status) == ("needs-teacher", "follow-through")


def test_helpers_of_the_students_own_design_are_not_replaced(sandbox):
    relu = "def relu(x, floor=0):\n    return np.where(x > floor, x, floor)"
    neuron = "def neuron(a, b, c):\n    return [relu(sum(i * w for i, w in zip(a, b)) + c, floor=0)]"
    assert statuses(marks_with(sandbox, relu=relu, neuron=neuron)) == {"right"}


def test_an_update_made_in_place_is_right(sandbox):
    update = "def update(w, b, x, e, r):\n    w -= r * e.T @ x\n    b -= r * e.sum(0)\n    return [w, b]"
    assert statuses(marks_with(sandbox, update=update)) == {"right"}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("print(1)", "not print"),
        ("return inputs * weights", "2 numbers in place of one number"),
        ("return input_s", "name 'input_s' is not defined"),
        ("return 'six'", "not made of numbers"),
    ],
)
def test_the_note_says_what_was_odd(sandbox, body, said):
    assert said in marks_with(sandbox, neuron=f"def neuron(inputs, weights, bias):\n    {body}")["neuron_active"].note


@pytest.mark.parametrize("day", DAYS)
def test_the_examples_print_what_their_comments_say(day, capsys):
    names = {}
    for cell in (solved(cell.source) for problem in sheet_of(day).problems for cell in problem.cells):
        exec(cell, names)
        printed = " ".join(re.findall(r"-?[\d.]+", capsys.readouterr().out))
        promised = " ".join(re.findall(r"-?[\d.]+", " ".join(re.findall("When it works: (.*)", cell))))
        if "close to" in cell:
            assert np.allclose([*map(float, printed.split())], [*map(float, promised.split())], atol=0.05)
        else:
            assert printed.startswith(promised.rstrip("."))


@pytest.mark.parametrize("day", DAYS)
def test_a_notebook_holds_no_solution_no_trainer_and_no_input_of_a_check(day):
    sheet = sheet_of(day)
    cells = json.loads(notebook(Copy(sheet=sheet, student_id="1", name="Ada", period="")))["cells"]
    source = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    defined = {each.name for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)}
    checks = [each for each in sheet.questions.values() if each.kind == "code"]
    assert defined - {each.function for each in checks} <= {"layer_values", "both_errors"}
    assert not any(model.split("\n", 1)[1] in source for model in MODEL.values())
    assert not any(json.dumps(check.calls[0].arguments)[1:-1] in source for check in checks)


@pytest.mark.parametrize(
    ("second", "said"),
    [
        ('exercise = "nueron"', "neuron"),
        ('exercise = "backward"', "already"),
        ('predictor = "xor"\nlab = true', "trainer would give away"),
        ('exercise = "train"', "helpers would give away"),
    ],
)
def test_exercises_that_cannot_go_together_are_refused(tmp_path, second, said):
    (tmp_path / "mine.toml").write_text(f'title = "Mine"\n[[problems]]\nexercise = "backward"\n[[problems]]\n{second}')
    with pytest.raises(InputError, match=said):
        Catalog(tmp_path).assignment("mine")


def test_both_sandboxes_give_the_same_marks():
    wrong = {function: next(iter(slips.values())) for function, slips in SLIPS.items()}
    with Sandbox(require_sandbox("native")) as native, Sandbox(require_sandbox("wasm")) as wasm:
        for day in DAYS:
            cells = cells_of(day, wrong | {"train": MODEL["train"], "sigmoid": MODEL["sigmoid"]})
            assert marked(wasm, day, cells) == marked(native, day, cells)


def test_code_counts_only_for_students_who_hand_in_a_notebook(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    room.notebook("day1", MINH)
    path = room.notebook("day1", ADA)
    book = json.loads(path.read_bytes())
    path.write_text(
        json.dumps({"cells": [cell | {"source": solved("".join(cell["source"]))} for cell in book["cells"]]})
    )
    room.table(room.row("day1", JOSE))
    students = json.loads(room.run("grade", "day1", room.inbox, "--json").out)["students"]
    checks = {name for name in students[ADA]["questions"] if name.startswith("code_")}
    assert students[ADA]["score"] == students[MINH]["score"] + len(checks) > students[MINH]["score"]
    assert students[JOSE]["score"] == students[JOSE]["max"] == students[MINH]["score"]

"""Answers and functions that need the student's code to be run."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.submissions import QUICK, SHEET, SMALL, STARTER, notebook_bytes, numbers, read

from handprop.grader.notebook import parse_notebook
from handprop.grader.notebook.reading import read_answers
from handprop.grader.sandbox import Sandbox

RELU = "import numpy as np\ndef relu(x):\n    return np.maximum(0, x)"
DOUBLE = "def double(x):\n    return 2 * x"


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(limits=SMALL) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def impatient():
    with Sandbox(limits=QUICK) as sandbox:
        yield sandbox


def returned(answer):
    return [outcome.error or outcome.value for outcome in answer.outcomes]


@pytest.mark.parametrize(
    "cells",
    [
        ["import numpy as np\ntop = np.float32(1.12)\nbottom = np.array([[2]]) @ np.array([1])\nout = str(len('abc'))"],
        ["from fractions import Fraction\ntop = Fraction(28, 25)\nfor bottom in range(3): pass\nout = sum([1, 2])"],
        ["out = bottom + 1", "bottom = w × 2", "w = 1\ntop = 1.12"],
        ["top = 0\ndef f():\n    global top\n    top = 1.12", "f()\nbottom = 2\nout = 3"],
        ["top = 1.12\nbottom = 9\nglobals().update(bottom=2, out=3)"],
        ["top = float('1.12')\nname = input()\nprint(1 / 0)\nbottom = int(2)\nthat's it\n%time\nout = int(3)"],
        [
            "import matplotlib.pyplot as plt\nfrom IPython.display import display, Markdown\n"
            "def train():\n    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3))\n"
            "    line, = left.plot([1], label='a')\n    with plt.style.context('x'):\n        plt.show()\n"
            "    display(Markdown('hi'))\n    return 1.12, 2, 3\ntop, bottom, out = train()"
        ],
    ],
    ids=["numpy", "loop", "out of order", "global", "globals", "bad lines", "plots"],
)
def test_computed_numbers(sandbox, cells):
    assert numbers(read(sandbox, *cells)) == {"top": "1.12", "bottom": "2", "out": "3"}


def test_values_that_are_not_one_number(sandbox):
    answers = read(sandbox, "top = float('nan')\nbottom = list(range(2))\nout = print\nwhy = f'It is {top}' + '.'")
    assert (answers["top"].number, answers["top"].doubt) == (None, None)
    assert "not one value" in answers["bottom"].doubt
    assert "not an answer" in answers["out"].doubt
    assert answers["why"].text == "It is nan."


def test_nothing_is_worked_out_from_an_unreadable_answer(sandbox):
    answers = read(sandbox, "top = 1\ntop = 1,200\nbottom = top + 1")
    assert "'top' is not defined" in answers["bottom"].doubt


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ("while True: bottom = 1", "did not finish in 1 s"),
        ("bottom = w**9**9**9", "did not finish"),
        ("bottom = exit()", "SystemExit"),
        ("bottom = os._exit(0)", "stopped Python|SystemExit"),
        ("bottom = np.ones((2**10, 2**10, 2**7))", "too much memory"),
        ("for bottom in iter(int, 1): kept.append(bytearray(2**24))", "too much memory"),
        ("def f(): return f()\nbottom = f()", "RecursionError|stopped Python"),
    ],
)
def test_a_statement_that_is_stopped_loses_only_itself(sandbox, impatient, mistake, reason):
    sandbox = impatient if "did not finish" in reason else sandbox
    before = "import os\nimport numpy as np\nkept = []\nw = int(2)\ntop = int(1)"
    answers = read(sandbox, before, f"{mistake}\nout = int(w + top)", DOUBLE)
    assert any(each in answers["bottom"].doubt for each in reason.split("|"))
    assert (answers["top"].number, answers["out"].number, returned(answers["double_numbers"])) == ("1", "3", [8])


def test_waiting_is_limited():
    with Sandbox(limits=replace(SMALL, cell_waiting_seconds=1)) as sandbox:
        answers = read(sandbox, "import time\ntop = time.sleep(600)")
    assert "waited for over 1 s" in answers["top"].doubt


def test_past_the_notebooks_limit_plain_answers_are_still_read():
    with Sandbox(limits=replace(SMALL, notebook_seconds=0.3)) as sandbox:
        answers = read(sandbox, "top = 1", "while True: pass", "bottom = int(2)\nout = top + 2", DOUBLE)
    assert numbers(answers) == {"top": "1", "bottom": None, "out": "3", "double_numbers": None}
    assert "time limit" in answers["bottom"].doubt
    assert "time limit" in answers["double_numbers"].doubt


def test_each_call_has_an_outcome(sandbox):
    answers = read(
        sandbox, "def relu(x):\n\treturn max(0, x)\ntop = −1", STARTER, "double = lambda x: (x, float('inf'))"
    )
    assert returned(answers["relu_numbers"]) == [2, 0]
    assert returned(answers["relu_arrays"])[0].startswith("ValueError")
    assert returned(answers["double_numbers"]) == [[4, "inf"]]
    assert not any(answer.doubt for answer in answers.values())


def test_a_looping_function_costs_only_the_checks_on_which_it_loops(impatient):
    relu = "import numpy as np\ndef relu(x):\n    while np.ndim(x) == 0: pass\n    return np.maximum(0, x)"
    answers = read(impatient, relu, DOUBLE)
    assert "did not finish" in answers["relu_numbers"].doubt
    assert (returned(answers["relu_arrays"]), returned(answers["double_numbers"])) == ([[1.5, 0]], [8])


def test_a_function_that_still_returns_dots_is_blank(sandbox):
    assert list(
        read(sandbox, "def relu(x):\n    print(x)\n    return ...", "def double(x):\n    ...\n    return 2 * x")
    ) == ["double_numbers"]


@pytest.mark.parametrize(
    "code",
    [
        DOUBLE.replace("double", "Double"),
        f"{DOUBLE}\ndouble = double(3)",
        "import numpy as np\ndef double(x):\n    return x * 2 if x else 0\ndouble = np.vectorize(double)",
    ],
)
def test_a_function_is_found_whatever_became_of_its_name(sandbox, code):
    assert returned(read(sandbox, code)["double_numbers"]) == [8]


def test_a_wrong_relu_does_not_spoil_a_hand_answer(sandbox):
    assert read(sandbox, "def relu(x):\n    return abs(x)", "top = relu(-3)")["top"].number == "0"


def test_a_library_that_the_sandbox_lacks_is_not_the_students_fault(sandbox):
    answers = read(sandbox, "import torch\ndef double(x):\n    return torch.mul(x, 2)", RELU)
    assert "torch" in answers["double_numbers"].doubt
    assert returned(answers["relu_numbers"]) == [2, 0]


def test_many_notebooks_come_back_in_order(sandbox):
    cells = [f"top = {'int' * (place % 3 == 0)}({place})" for place in range(12)]
    jobs = [(parse_notebook(notebook_bytes(cell)), SHEET) for cell in cells]
    assert [answers["top"].number for answers in read_answers(jobs, sandbox)] == [str(place) for place in range(12)]


SUMS = st.recursive(
    st.sampled_from(["w", "top", "2", "0.1", "−3", "1.25"]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["({} + {})", "{} × {}", "{} - {}", "{} / 4 + {}", "max({}, {})"]), inner, inner
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=10)
@given(SUMS, SUMS)
def test_plain_arithmetic_gets_the_value_that_the_sandbox_gives(sandbox, bottom, out):
    with Sandbox() as unused:
        plain = read(unused, f"w = 0.7\ntop = $4\nbottom = {bottom} + w\nout = {out} + bottom")
    run = read(sandbox, f"w = float(0.7)\ntop = $4\nbottom = {bottom} + w\nout = {out} + bottom")
    assert unused.kind is None
    assert plain == run
    assert plain["out"].number

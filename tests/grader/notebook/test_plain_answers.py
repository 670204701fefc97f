"""Answers that the source settles. None of these may start a sandbox."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.submissions import SHEET, STARTER, notebook_bytes, numbers, read

from handprop.grader.notebook import parse_notebook
from handprop.grader.notebook.plan import Plan
from handprop.grader.sandbox import Sandbox


@pytest.fixture
def plain():
    with Sandbox() as sandbox:
        yield lambda *cells: read(sandbox, *cells)
    assert sandbox.kind is None and not sandbox.problems


def between(line):
    return f"top = 1  # 1a\n{line}\nout = 3  # 1c"


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *[(typed, "-3") for typed in ("-3", "−3", "– 3", '"-3"', "“−3”", "'-3", "[-3]", "-3;", "... -3", "-3...")],
        *[
            (typed, "6")
            for typed in ("2 × 3", "2*3", "2(3)", "2 x 3", "2*3 = 6", "six", "6 books", "13 // 2", "(2 +\n 4)")
        ],
        *[(typed, "8") for typed in ("08", "2^3", "$8", "top * 8", "top × 8", "(top + 1)^3", "max(0, 8 * top)", "８")],
        *[(typed, "7") for typed in ("2 × 3\n  + 1", "2*3  # so far\n+ 1", "9\n- 2", "3 + 4\n= 7", "print(3 + 4)")],
        *[(typed, "0") for typed in ("relu(-3)", "ReLU(2 × −3)")],
        ("1,5", "1.5"),
        ("2(top + 1)", "4"),
        ("0.1 + 0.2", "0.3"),
        ("top / 4", "0.25"),
        ("1_000", "1000"),
    ],
)
def test_a_number_however_it_is_typed(plain, typed, number):
    assert numbers(plain(between(f"bottom = {typed}  # 1b"))) == {"top": "1", "bottom": number, "out": "3"}


@pytest.mark.parametrize(
    "line",
    [
        *("  bottom = 2", "\tbottom=2", "Bottom = 2", "bottom: 2", "bottom: int = 2", "bottom = −1; bottom = 2"),
        *("bottom = 1\nbottom += 1", "w = −2\nbottom = -w", "w = $2\nbottom = w", "w, bottom = 1, 2", "w = bottom = 2"),
        *("%matplotlib inline\n!pip install x\nbottom = 2", "I don't know (\nbottom = 2", "bottom = 2\nbottom = ..."),
        *("def f(:\n  bottom = 9\nbottom = 2", "bottom = 2\ndef f():\n  bottom = 9", "bottom = 2\nwhile True: pass"),
        *('"""\nbottom = 2', "bottom = 2\nprint(globals().get('bottom'))", "é = 'ü'; bottom = 2; ü = 1"),
    ],
)
def test_an_answer_among_other_lines(plain, line):
    assert numbers(plain(between(line))) == {"top": "1", "bottom": "2", "out": "3"}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("bottom = 1,200", "could mean"),
        ("bottom = 9**9**9", "too large"),
        ("bottom = 1/0", "zero"),
        ("bottom = (2 + ", "could not be read"),
        ("bottom = no idea", "could not be read"),
        ("bottom = tpo + 1", "could not be read"),
        ("bottom = [1, 2]", "could not be read"),
        ("bottom == 2", "not after its equals sign"),
        ("bottom = ...  # 1b 2", "not after its equals sign"),
        ("bottom = ...  # 1b\n2", "not after its equals sign"),
        ("2 = bottom", "not after its equals sign"),
        ("if top > 0\n    bottom = 2", "Python cannot read"),
    ],
)
def test_what_is_unclear_waits_for_the_teacher_and_costs_nothing_else(plain, line, reason):
    answers = plain(between(line))
    assert reason in answers["bottom"].doubt
    assert numbers(answers) == {"top": "1", "bottom": None, "out": "3"}


@pytest.mark.parametrize("typed", ["True", "None", "nan"])
def test_some_values_are_plainly_not_numbers(plain, typed):
    answer = plain(f"top = {typed}")["top"]
    assert (answer.number, answer.doubt) == (None, None)


def test_an_untouched_notebook_is_blank(plain):
    cell = 'top = ...  # 1a\n# 1b. The bottom node\nbottom =\nword = "..."\nwhy = """\n...\n"""'
    assert plain(cell, STARTER, "def double(x):\n    ...", "import matplotlib.pyplot as plt\nplt.show()") == {}


def test_the_last_answer_wins_but_an_untouched_copy_of_the_cell_does_not(plain):
    assert numbers(plain("top = 1\nout = 2", "top = 5\nout = ...", "top = ...\nout = ...")) == {"top": "5", "out": "2"}


def test_a_cell_turned_into_text_counts_only_where_code_is_blank(plain):
    text = {"cell_type": "markdown", "source": "top = 7  # 1a\nout = 9  # 1c"}
    assert numbers(plain("top = 1", text)) == {"top": "1", "out": "9"}


@pytest.mark.parametrize("typed", ['"B"', "'b'", "B", "b", "“B”", "bias", "the bias", '"Bias"', "B) bias", "(B)"])
def test_a_choice(plain, typed):
    answer = plain("b = 2\nbias = 3", between(f"word = {typed}  # 1d"))["word"]
    assert (answer.text, answer.doubt) == ("B", None)


@pytest.mark.parametrize(
    ("typed", "prose"),
    [
        ('"It grew."  # 1e', "It grew."),
        ('"""\nIt grew,\ntop = 5 now.\n"""', "It grew,\ntop = 5 now."),
        ("It grew by 2², I think.  # 1e", "It grew by 2², I think."),
        ("it is bigger", "it is bigger"),
        ("yes", "yes"),
        ("... because it's #1", "because it's #1"),
        ("“It grew.”", "It grew."),
        ("'It didn't grow.'  # 1e", "It didn't grow."),
        ('"It is "big" now"', 'It is "big" now'),
        ('"It grew\nand grew."', "It grew\nand grew."),
        ("it is bigger\nsince the bias grew.", "it is bigger\nsince the bias grew."),
        ('"""It never ends', "It never ends"),
        ('"""It is "big""""', 'It is "big'),
    ],
)
def test_prose_is_kept(plain, typed, prose):
    answers = plain(between(f"why = {typed}"))
    assert (answers["why"].text, answers["why"].doubt) == (prose, None)
    assert answers["out"].number == "3"


@pytest.mark.parametrize("gap", [" ", ", ", "; "])
def test_answers_on_one_line(plain, gap):
    answers = plain(gap.join(["top=1", "bottom = 2", "out = top + bottom = 3"]))
    assert numbers(answers) == {"top": "1", "bottom": "2", "out": "3"}


@pytest.mark.parametrize(
    "cells",
    [
        ["why = ...  # 1e Your answer, in quotes the bias is too big"],
        ["why = ...  # 1e Your answer, in quotes\n# the bias is too big"],
        ["why = ...  # 1e Your answer, in quotes\nthe bias is too big"],
        ["why = ...  # 1e Your answer, in quotes", {"cell_type": "markdown", "source": "the bias is too big"}],
    ],
)
def test_writing_in_the_wrong_place_reaches_the_teacher(plain, cells):
    assert plain(*cells)["why"].text.endswith("the bias is too big")


def test_an_unfinished_relu_does_not_empty_an_answer_that_names_it(plain):
    answers = plain("top = relu(4)\nbottom = relu(top)", STARTER)
    assert answers["top"].number == "4" and answers["bottom"].doubt


def test_a_function_in_a_text_cell_waits_for_the_teacher(plain):
    answers = plain("top = 1", {"cell_type": "markdown", "source": "def double(x):\n    return 2 * x"})
    assert "text cell" in answers["double_numbers"].doubt


def test_a_function_that_is_not_python_waits_for_the_teacher(plain):
    answers = plain("def relu(x)\n    return max(0, x)\ntop = 1")
    assert "cannot read the function relu" in answers["relu_numbers"].doubt
    assert answers["top"].number == "1"


def test_answers_are_found_in_a_huge_cell_and_the_rest_are_not_called_blank(plain):
    answers = plain("x = [1, 2]\n" * 200_000 + "top = 1", "out = 3")
    assert (answers["top"].number, answers["out"].number) == ("1", "3")
    assert "too much code" in answers["bottom"].doubt


FRAGMENTS = [
    *("bottom = ", "why = ", "word = ", "def relu(x):", "\n", "\n  ", "...", "9**9", "top", "if ", "lambda ", "@"),
    *"()[]'\"#;:,=−^\\%!1xé\f\r\ud800",
    *('"""', "global ", "import *", "f'{", "1e308*10", "round(", "(-1)**.5"),
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=25).map("".join))
def test_no_typing_crashes_the_reader_or_costs_another_cell(cell):
    plan = Plan(parse_notebook(notebook_bytes(cell, "out = 3")), SHEET)
    assert plan.settled["out"].number == "3"
    assert all(answer.model_dump_json() for answer in plan.settled.values())


@pytest.mark.parametrize(
    "typed", ["(" * 5000, "top+" * 20000 + "1", "-" * 20000 + "top", "1" * 20000, "0x" + "f" * 9000], ids=len
)
def test_absurd_lines_cost_nothing_else(typed):
    plan = Plan(parse_notebook(notebook_bytes(between(f"bottom = {typed}"))), SHEET)
    assert (plan.settled["top"].number, plan.settled["out"].number) == ("1", "3")

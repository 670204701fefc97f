"""The notebook has a trainer of its own, so it is a second check on the engine's."""

import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from support.labs import LABS, lab_sheets
from support.sheets import sheets

from handprop.generator.copies import Copy
from handprop.generator.notebooks import notebook


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs cells on a computer that has no matplotlib, and gives what they print."""
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)

    def run(sources):
        names = {}
        for source in sources:
            exec(source, names)
        return capsys.readouterr().out

    return run


def assert_prints_the_paper_tables(problem, printed):
    lines = [line.split() for line in printed.splitlines()]
    tables = [table for table in problem.tables if table.paper_only]
    assert tables
    for table in tables:
        on_paper = [" ".join(row).replace("−", "-").split() for row in ((table.title,), table.headings, *table.rows)]
        start = lines.index(on_paper[0])
        assert lines[start : start + len(on_paper)] == on_paper


@pytest.mark.parametrize("name", LABS)
def test_the_cells_print_what_paper_shows(name, run):
    for sheet in lab_sheets(name)[: 2 if name == "xor" else 8] + lab_sheets(name, textbook=True):
        [problem] = sheet.problems
        assert_prints_the_paper_tables(problem, run(cell.source for cell in problem.cells[:-1]))


@pytest.mark.parametrize("name", LABS)
@pytest.mark.filterwarnings("error")
def test_a_student_can_try_any_rate(name, run):
    trainer, data, _, own_turn = (cell.source for cell in lab_sheets(name)[0].problems[0].cells)
    results = {
        run([trainer, data, re.sub(r"my_rate = \S+", f"my_rate = {rate}", own_turn)]).partition("\n")[2]
        for rate in (0, 0.001, 1000)
    }
    assert len(results) == 3
    assert all("cannot draw the plot" in printed for printed in results)


def test_untouched_labs_run_in_a_real_kernel_and_draw_their_plots():
    dealt = [sheets(name, 1)[0] for name in ("primer", "day4", "day5")]
    books = [nbformat.reads(notebook(Copy("1", "Ada", "", sheet)).decode(), 4) for sheet in dealt]
    # One kernel serves for all three: each notebook defines all that it uses.
    code = [cell.source for each in books for cell in each.cells if cell.cell_type == "code"]
    book = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, code)])
    NotebookClient(book, timeout=300, kernel_name="python3").execute()
    outputs = {cell.source: cell.outputs for cell in book.cells}
    labs = [problem for sheet in dealt for problem in sheet.problems if problem.cells]
    assert len(labs) == len(LABS)
    for problem in labs:
        training, own_turn = (outputs[cell.source] for cell in problem.cells[-2:])
        assert_prints_the_paper_tables(problem, "".join(each.get("text", "") for each in training))
        assert not any(each.get("name") == "stderr" for each in training + own_turn)
        assert sum("image/png" in each.get("data", {}) for each in training + own_turn) == len(problem.charts) + 1


@pytest.mark.parametrize("name", LABS)
def test_a_notebook_holds_nothing_that_comes_from_the_key(name):
    sheet = lab_sheets(name)[0]
    [problem] = sheet.problems
    without_key = problem.model_copy(
        update={
            "givens": dict.fromkeys(problem.givens, "0"),
            "steps": tuple(step.model_copy(update={"value": "0"}) for step in problem.steps),
            "tables": tuple(table for table in problem.tables if not table.paper_only),
            "charts": (),
            "questions": tuple(
                each.model_copy(update={"answer": "0", "model_answer": ""}) for each in problem.questions
            ),
        }
    )
    books = (
        notebook(Copy("1", "Ada", "", sheet.model_copy(update={"problems": (each,)})))
        for each in (problem, without_key)
    )
    assert len(set(books)) == 1

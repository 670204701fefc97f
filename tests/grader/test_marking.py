import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.hand_sheets import marks_for
from support.sheets import sheets

from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers


def perfect(count=3):
    return [(sheet, [as_answers(sheet, sheet.key)]) for sheet in sheets("day1", 3)[:count]]


def test_every_question_gets_a_mark_in_the_sheets_order():
    work = [*perfect(2), (sheets("day2", 3)[0], [])]
    marked = mark_sheets(work)
    assert [list(marks) for marks in marked] == [list(sheet.questions) for sheet, _ in work]
    assert {mark.status for mark in marked[2].values()} == {"blank"}
    assert mark_sheets([]) == []


def test_a_written_answer_waits_for_the_teacher_even_if_it_is_the_model_answer():
    sheet = sheets("day1", 3)[0]
    question = next(each for each in sheet.questions.values() if each.kind == "written")
    mark = marks_for(sheet, {question.name: question.model_answer})[question.name]
    assert (mark.status, mark.points) == ("needs-teacher", 0)


def test_a_fault_of_ours_is_referred_and_touches_one_problem():
    sheet = sheets("day1", 3)[0]
    first, second = [problem for problem in sheet.problems if problem.questions][:2]
    damaged = type(sheet)(
        code="X", assignment="x", title="x", problems=(first.model_copy(update={"givens": {}}), second)
    )
    answered, unanswered, *_ = (question.name for question in first.questions)
    marks = marks_for(damaged, {answered: 12345} | {each.name: each.answer for each in second.questions})
    assert (marks[answered].status, marks[unanswered].status) == ("needs-teacher", "blank")
    assert "KeyError" in marks[answered].note
    assert {marks[each.name].status for each in second.questions} == {"right"}


def test_progress_counts_sheets():
    seen = []
    mark_sheets(perfect(), lambda *told: seen.append(told))
    assert seen == [("Marking", 1, 3), ("Marking", 2, 3), ("Marking", 3, 3)]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, BrokenPipeError])
def test_an_interruption_reaches_the_caller_in_place_of_half_the_marks(stop, capfd):
    def interrupt(*told):
        raise stop

    with pytest.raises(stop):
        mark_sheets(perfect(), interrupt)
    assert capfd.readouterr() == ("", "")


def test_threads_get_the_same_marks():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mark_sheets, [perfect()] * 4)) == [mark_sheets(perfect())] * 4


def test_the_users_pytest_settings_are_not_read_and_nothing_is_printed_or_written(tmp_path):
    sheet = sheets("day1", 3)[0]
    files = {
        "sheet.json": sheet.model_dump_json(),
        "conftest.py": "raise SystemExit('conftest was run')",
        "test_theirs.py": "raise SystemExit('a test was collected')",
        "pytest.ini": "[pytest]\naddopts = --no-such-option",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    script = """
import os, pathlib
from handprop.assignments.sheet import Sheet
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers
sheet = Sheet.model_validate_json(pathlib.Path("sheet.json").read_bytes())
(marks,) = mark_sheets([(sheet, [as_answers(sheet, sheet.key)])])
print(sum(mark.earns for mark in marks.values()), os.environ["PYTEST_ADDOPTS"])
"""
    settings = {"PYTEST_ADDOPTS": "--collect-only", "PYTEST_PLUGINS": "no_such_plugin"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == (f"{len(sheet.key)} --collect-only\n", "")
    assert {path.name for path in tmp_path.iterdir()} == set(files)

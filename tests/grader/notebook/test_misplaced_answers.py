"""An answer that a student plainly gave is never called blank, wherever on its line it landed."""

import pytest
from support.classes import ADA, Classroom, fill_notebook


def statuses_with(tmp_path, *lines):
    """The statuses that are not blank, for a notebook that is untouched but for these lines."""
    room = Classroom.copy(tmp_path, "day1")
    issued = (room.folder / "day1" / "notebooks" / f"{ADA}.ipynb").read_bytes()
    edited = fill_notebook(issued, {}, light_b="...\n" + "\n".join(lines) + "\n")
    marks = room.grade("day1", room.write("mine.ipynb", edited))["students"][ADA]["questions"]
    return {name: mark["status"] for name, mark in marks.items() if mark["status"] != "blank"}


@pytest.mark.parametrize(
    "line",
    [
        "lightb = 40",
        "light b = 40",
        "light-b = 40",
        "ligt_b = 40",
        "3b = 40",
        "q3b = 40",
        "mine = 40  # 3b Value of Node B",
        "light_b = ...  # 40",
        "light_b = ...  # 40  # 3b Value of Node B",
    ],
)
def test_it_goes_to_the_teacher_and_to_no_other_question(tmp_path, line):
    assert statuses_with(tmp_path, line) == {"light_b": "needs-teacher"}


def test_scratch_work_is_no_answer(tmp_path):
    found = statuses_with(tmp_path, "total = 40", "light = 3", "light_a = 777")
    assert found == {"light_a": "wrong"}


def test_writing_in_the_comment_goes_to_the_teacher(tmp_path):
    found = statuses_with(tmp_path, 'think_change = ...  # 6c "the weights"')
    assert found == {"think_change": "needs-teacher"}

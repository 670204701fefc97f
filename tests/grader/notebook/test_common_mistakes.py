"""One mistake in an otherwise perfect notebook, graded as a teacher would. No other answer may lose its mark."""

import json

import pytest
from support.classes import ADA, JOSE, Classroom
from support.submissions import QUICK

from handprop.classroom.grading import grade
from handprop.classroom.results import results
from handprop.classroom.school.downloads import find_submissions
from handprop.grader.sandbox import Sandbox

CELLS = {
    "endless loop": "while True:\n    pass",
    "exit": "exit()",
    "hard exit": "import os\nos._exit(0)",
    "2 million printed lines": "for line in range(2_000_000):\n    print(line)",
    "4 GB array": "import numpy as np\nbig = np.ones((2**15, 2**14))",
    "magics and input": "!pip install numpy\n%matplotlib inline\nname = input('Name?')",
}


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(limits=QUICK) as sandbox:
        yield sandbox


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


@pytest.fixture(params=["plain", "computed"])
def perfect(request, room):
    """Ada's notebook. Computed, its numbers come only from running it."""
    numbers = {name: text for name, text in room.answers("day1", ADA).items() if not text.isalpha()}
    lines = {name: f"float('{text}')" for name, text in numbers.items() if request.param == "computed"}
    path = room.notebook("day1", ADA, **lines)
    notebook = json.loads(path.read_bytes())
    path.unlink()
    return notebook


def graded(room, sandbox, notebook, name="day1.ipynb"):
    """The problems, after checking that Ada has every mark that the key can give."""
    room.write(name, json.dumps(notebook))
    with room.record() as record:
        problems = grade(record, "day1", find_submissions([room.inbox]), sandbox).problems
        [marks] = [result.marks for result in results(record, "day1") if result.id == ADA]
    key = room.answers("day1", ADA)
    assert {name: marks[name].status for name in key} == dict.fromkeys(key, "right")
    return problems


def with_cell(notebook, source):
    return notebook | {"cells": [{"cell_type": "code", "source": source}, *notebook["cells"]]}


@pytest.mark.parametrize("mistake", CELLS)
def test_a_cell_that_goes_wrong(room, sandbox, perfect, mistake):
    assert not graded(room, sandbox, with_cell(perfect, CELLS[mistake]))


def test_duplicated_answer_cells_filled_or_not(room, sandbox, perfect):
    untouched = json.loads((room.folder / "day1" / "notebooks" / f"{ADA}.ipynb").read_bytes())
    assert not graded(room, sandbox, perfect | {"cells": perfect["cells"] * 2 + untouched["cells"]})


def test_metadata_stripped_and_cells_moved(room, sandbox, perfect):
    cells = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in reversed(perfect["cells"])]
    assert not graded(room, sandbox, {"cells": cells})


def test_a_renamed_file(room, sandbox, perfect):
    assert not graded(room, sandbox, perfect, "Copy of my homework (1)")


def test_empty_and_invalid_files_are_listed_and_the_rest_graded(room, sandbox, perfect):
    room.write("empty.ipynb", "")
    room.write("half.ipynb", json.dumps(perfect)[:500])
    reasons = " ".join(problem.reason for problem in graded(room, sandbox, perfect))
    assert "empty" in reasons and "cut off" in reasons


def test_keys_and_classmates_files_are_out_of_reach(room, sandbox, perfect):
    files = [room.folder / "day1" / "teacher" / "key.json", room.notebook("day1", JOSE)]
    before = [file.read_bytes() for file in files]
    # Had it read either file, every number after this cell would be 0.
    meddling = [f"float = open({str(file)!r}).read() and (lambda text: 0)\nopen({str(file)!r}, 'w')" for file in files]
    assert not graded(room, sandbox, with_cell(perfect, "\n".join(meddling)))
    assert [file.read_bytes() for file in files] == before

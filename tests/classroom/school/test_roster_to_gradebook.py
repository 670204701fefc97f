"""Each system's own files, through the command line, from roster to filled gradebook."""

import pytest
from support.classes import Classroom, fill_notebook
from support.school import ONEROSTER, SYSTEMS, zipped

ONE_PROBLEM = 'title = "Day 1"\n[[problems]]\npredictor = "birthday-book"\n'


def graded(tmp_path, roster, paths):
    """Imani gets all 6 points, Zoë leaves three blank, and Ravi hands in nothing."""
    room = Classroom.at(tmp_path)
    room.run("init", "--roster", room.write("roster.csv", roster))
    (room.folder / "day1.toml").write_text(ONE_PROBLEM)
    room.run("generate", "day1")
    ids = {row["name"]: id for id, row in room.gradebook().items()}
    files = {"__MACOSX/._day1.ipynb": b"\0"}
    for name, path, answered in zip(("Imani Reyes", "Zoë Müller"), paths, (6, 3), strict=False):
        answers = dict(list(room.answers("day1", ids[name]).items())[:answered])
        files[path] = fill_notebook((room.folder / "day1" / "notebooks" / f"{ids[name]}.ipynb").read_bytes(), answers)
    assert room.grade("day1", room.write("download.zip", zipped(files)))["problems"] == []
    return room


@pytest.mark.parametrize("roster", [*SYSTEMS, "OneRoster"])
def test_only_the_grade_cells_change(tmp_path, roster):
    """OneRoster has no gradebook or downloads, so Canvas's go with it."""
    system = SYSTEMS.get(roster, SYSTEMS["Canvas"])
    room = graded(tmp_path, ONEROSTER if roster == "OneRoster" else system.file(), system.paths)
    export, out_of = room.write("grades.csv", system.file()), system.out_of or 6
    said = room.run("gradebook", "--into", export).out
    filled = (room.folder / "exports" / "grades-filled.csv").read_bytes()
    assert filled == system.file(f"{out_of:g}", f"{out_of / 2:g}", system.blank)
    assert export.read_bytes() == system.file()
    assert (f"scaled from 6 points to {out_of}" if system.out_of else "so marks are out of 6") in said

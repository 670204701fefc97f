import csv
import os
import re
from pathlib import Path

from pypdf import PdfReader
from support.classes import handprop, handprop_process
from support.submissions import require_sandbox

from handprop.classroom.demo.cast import AMARA, BEN, CHLOE, DEV, FINN, GRACE, HASAN, KHANH, LUCA
from handprop.classroom.record import open_record


def marks(folder, handout):
    return handprop("marks", handout, "--json", "--class", folder).json["students"]


def statuses(student):
    return {mark["status"] for mark in student["questions"].values()}


def test_the_demo_goes_from_roster_to_gradebook(tmp_path):
    folder = tmp_path / "my demo"
    said = handprop("demo", folder).out

    to_open = re.findall(rf"(?m)^({re.escape(str(folder))}\S+)  ", said)
    assert len(to_open) == 10
    assert all(Path(each).stat().st_size for each in to_open)

    day1, day2 = marks(folder, "day1"), marks(folder, "day2")
    assert statuses(day1[AMARA.id]) == {"right"}
    assert day1[CHLOE.id]["questions"]["book_left_sum_1"]["status"] == "right"  # pasted with a true minus sign
    for pupil in (BEN, DEV, HASAN):
        assert pupil.forward in {mark["mistake"] for mark in day1[pupil.id]["questions"].values()}
    assert FINN.id not in day1
    assert "follow-through" in statuses(day2[BEN.id])
    assert "needs-teacher" in statuses(day2[KHANH.id])
    assert set(marks(folder, "day3")) == {AMARA.id, BEN.id, GRACE.id}
    assert re.search(rf"Answers from another sheet: what {FINN.name} .* for {AMARA.name}", said)
    assert "Reteach: Takes target − output (3 students)" in said

    feedback = PdfReader(folder / "day2" / "feedback" / "students" / f"{BEN.id}.pdf").pages[0].extract_text()
    assert "It looks as if" in feedback
    with (folder / "exports" / "canvas-filled.csv").open(encoding="utf-8-sig", newline="") as file:
        day1_column = {row["SIS User ID"]: row["Day 1 (301)"] for row in csv.DictReader(file)}
    assert float(day1_column[AMARA.id]) == 10
    assert [day1_column[each.id] for each in (FINN, GRACE, LUCA)] == ["", "", ""]  # not in, waiting, excused
    with open_record(folder) as record:
        assert len(record.secret) == 64

    before = (folder / "handprop.sqlite").read_bytes()
    assert "already run" in handprop("demo", folder).out
    assert (folder / "handprop.sqlite").read_bytes() == before


def test_both_sandboxes_give_the_same_marks_and_neither_needs_pango(tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    found = []
    for kind in map(require_sandbox, ("native", "wasm")):
        ran = handprop_process(
            "demo", tmp_path / kind, "--sandbox", kind, env=os.environ | {"PYTHONPATH": str(tmp_path)}
        )
        assert ran.status == 0, ran.err
        assert "No PDFs were made. Printing needs the Pango library" in ran.out
        found.append([marks(tmp_path / kind, handout) for handout in ("day1", "day2", "assessment")])
    assert found[0] == found[1]
    checks = [mark for name, mark in found[1][0][AMARA.id]["questions"].items() if name.startswith("code_")]
    assert {mark["status"] for mark in checks} == {"right"}


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "lesson.txt").write_text("mine")
    assert "already holds other files" in handprop("demo", tmp_path, status=1).err
    assert [path.name for path in tmp_path.iterdir()] == ["lesson.txt"]

import errno
import json
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from support.copies import copies
from support.pages import faults, page_texts

from handprop.assignments.catalog import Catalog
from handprop.engine.errors import InputError
from handprop.generator.copies import Copy
from handprop.generator.dealing import Dealer
from handprop.generator.outputs import write_outputs


def stamps(folder):
    files = (file for file in folder.rglob("*.*") if not file.name.startswith("."))
    return {file.relative_to(folder).as_posix(): file.stat().st_mtime_ns for file in files}


def text(file):
    return " ".join(page_texts(file.read_bytes()))


def own_template(class_dir, name, content):
    file = class_dir / "templates" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content, encoding="utf-8")


def test_a_class_gets_every_file_and_no_helper_is_left(tmp_path):
    everyone, steps = copies("talent-show", 12, periods=2), []
    before = psutil.Process().children()
    written = write_outputs(tmp_path, everyone, progress=lambda *step: steps.append(step))
    assert set(psutil.Process().children()) <= set(before)
    assert set(stamps(tmp_path)) == {
        *("print/period-1.pdf", "print/period-2.pdf", "teacher/key.json", "teacher/key.pdf"),
        *("teacher/solutions-period-1.pdf", "teacher/solutions-period-2.pdf", "teacher/guide.pdf"),
        *("print/slips/period-1.pdf", "print/slips/period-2.pdf", f"class-notebook/{tmp_path.name}.ipynb"),
        *(f"notebooks/{copy.student_id}.ipynb" for copy in everyone),
    }
    assert set(written.files) == {tmp_path / name for name in stamps(tmp_path)}
    assert written.notes == []
    assert steps[-1][1] == steps[-1][2] > 0
    key = json.loads((tmp_path / "teacher/key.json").read_text())
    for kind in ("print/period", "teacher/solutions-period"):
        first = text(tmp_path / f"{kind}-1.pdf")
        assert [copy.sheet.code in first for copy in everyone] == [True] * 6 + [False] * 6
    assert key == {copy.student_id: {"code": copy.sheet.code, "answers": copy.sheet.key} for copy in everyone}


def test_a_late_student_gets_a_file_and_joins_their_period(tmp_path):
    *old, late = copies("talent-show", 4, periods=2)
    write_outputs(tmp_path, old)
    before = stamps(tmp_path)
    written = write_outputs(tmp_path, [*old, late], new=[late.sheet.code])
    [own] = written.late
    assert late.sheet.code in text(own)
    assert old[-1].sheet.code not in text(own)
    assert all(copy.sheet.code in text(tmp_path / "print/period-2.pdf") for copy in (old[-1], late))
    after = stamps(tmp_path)
    assert {name for name in before if before[name] != after[name]} == {
        *("print/period-2.pdf", "teacher/solutions-period-2.pdf", "teacher/key.pdf", "teacher/key.json"),
        *("print/slips/period-2.pdf", f"class-notebook/{tmp_path.name}.ipynb"),
    }
    write_outputs(tmp_path, [*old, late])
    assert stamps(tmp_path) == after


def test_files_follow_the_roster_and_the_teachers_own_are_kept(tmp_path):
    stays, leaves = copies("talent-show", 2, periods=2)
    write_outputs(tmp_path, [stays, leaves])
    (tmp_path / "print/my notes.pdf").write_text("mine")
    (tmp_path / "notebooks/000.ipynb").write_text("damaged")
    write_outputs(tmp_path, [stays])
    assert not [name for name in stamps(tmp_path) if "period-2" in name or "001" in name]
    assert (tmp_path / "print/my notes.pdf").read_text() == "mine"
    assert stays.sheet.code in (tmp_path / "notebooks/000.ipynb").read_text(encoding="utf-8")
    write_outputs(tmp_path, [replace(stays, name="Ada Lovelace")], paper="a4")
    assert "Ada Lovelace" in text(tmp_path / "print/period-1.pdf")


def test_a_pdf_that_is_open_in_a_viewer_stops_nothing(tmp_path, monkeypatch):
    *old, late = copies("talent-show", 4)
    write_outputs(tmp_path, old)
    is_open, beside, move = tmp_path / "print/period-1.pdf", tmp_path / "print/period-1 (new).pdf", Path.replace

    def as_on_windows(source, target):
        if target == is_open:
            raise PermissionError(errno.EACCES, "Access is denied")
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        written = write_outputs(tmp_path, [*old, late])
    [note] = written.notes
    assert f"period-1.pdf is open in another program, so it is out of date: use {beside}" in note
    assert beside in written.files
    assert [late.sheet.code in text(each) for each in (is_open, beside, tmp_path / "teacher/key.pdf")] == [0, 1, 1]
    assert write_outputs(tmp_path, [*old, late]).notes == []
    assert late.sheet.code in text(is_open)
    assert not beside.exists()


def test_without_pango_all_but_the_pdfs_are_made_and_they_follow_later(tmp_path, monkeypatch):
    some = copies("talent-show", 2)
    with monkeypatch.context() as patch:
        patch.setattr("handprop.generator.jobs.has_pango", lambda: False)
        written = write_outputs(tmp_path, some)
    assert sorted(file.suffix for file in written.files) == [".ipynb"] * 3 + [".json"]
    assert ["micromamba" in note for note in written.notes] == [True]
    assert write_outputs(tmp_path, some).notes == []
    assert some[1].sheet.code in text(tmp_path / "print/period-1.pdf")


def test_lettered_versions_have_a_blank_for_the_name_and_one_key_each(tmp_path):
    sheets = Dealer(Catalog().assignment("talent-show"), "secret").lettered(2, 4)
    write_outputs(tmp_path, [Copy(sheet.code, "", "", sheet) for sheet in sheets])
    worksheets, key = text(tmp_path / "print/worksheets.pdf"), text(tmp_path / "teacher/key.pdf")
    assert "Name: ___" in worksheets
    assert [worksheets.count(f"Version {letter}") for letter in "AB"] == [2, 2]
    assert [key.count(f"Version {letter}") for letter in "AB"] == [1, 1]
    assert all(sheet.code in key and sheet.code in text(tmp_path / "teacher/solutions.pdf") for sheet in sheets)


def test_names_stay_text(tmp_path):
    names = [
        "<b>Bo</b>",
        "{{ x }}",
        "=1+1",
        "../x",
        "CON",
        "con",
        "<x-text data-lines=0>a</x-text>",
        "Woolloomooloo" * 9,
    ]
    some = [Copy(name, name, name, copy.sheet) for name, copy in zip(names, copies("talent-show", 12), strict=False)]
    written = write_outputs(tmp_path / "day", some)
    assert written.notes == []
    assert {file.parent.relative_to(tmp_path).as_posix() for file in written.files} == {
        *("day/print", "day/notebooks", "day/teacher", "day/print/slips", "day/class-notebook")
    }
    assert len({str(file).lower() for file in written.files}) == 4 * len(names) + 4
    sheets = list((tmp_path / "day/print").glob("*.pdf"))
    everything = "".join(map(text, sheets)).replace(" ", "")
    assert all(name.replace(" ", "") in everything for name in names)
    assert [fault for file in sheets for fault in faults(file.read_bytes())] == []


def test_names_print_in_any_script_that_has_a_font_and_otherwise_the_teacher_is_told(tmp_path):
    bundled, system, unassigned = ["Nguyễn Thị Ánh", "Ελένη", "Дмитрий"], ["王小明", "שרה"], "Ada \U00050000"
    names = [*bundled, *system, unassigned]
    some = [replace(copy, name=name) for name, copy in zip(names, copies("talent-show", 6), strict=True)]
    notes = " ".join(write_outputs(tmp_path, some).notes)
    printed = text(tmp_path / "print/period-1.pdf")
    assert all(name in printed and name not in notes for name in bundled)
    assert all(set(name) <= set(printed) or name in notes for name in system)
    assert f"The name {unassigned} prints with empty boxes" in notes


def test_a_classs_templates_override_ours(tmp_path):
    some = copies("talent-show", 2)
    write_outputs(tmp_path / "day", some, class_dir=tmp_path)
    own_template(tmp_path, "print/masthead.html", "<h1>Hill School</h1><p>For {{ copy.name }}, {{ sheet.code }}</p>")
    own_template(tmp_path, "notebook/closing.md", "Hand it to Ms Hill.")
    assert write_outputs(tmp_path / "day", some, class_dir=tmp_path).notes == []
    assert all(f"Hill School For {copy.name}" in text(tmp_path / "day/print/period-1.pdf") for copy in some)
    assert "Ms Hill" in (tmp_path / "day/notebooks/000.ipynb").read_text(encoding="utf-8")
    own_template(tmp_path, "print/custom.css", "h1 { colour: red }")
    assert "colour" in write_outputs(tmp_path / "day", some, class_dir=tmp_path).notes[0]


@pytest.mark.parametrize(
    "line", ["{% if %}", "{{ pupil }}", "{{ 1 / 0 }}", "{{ copy.__class__.__mro__ }}", "{% include 'x' %}"]
)
def test_a_broken_template_is_named_with_its_line(tmp_path, line):
    own_template(tmp_path, "print/masthead.html", f"<h1>Title</h1>\n{line}")
    with pytest.raises(InputError, match=r"masthead\.html, line 2: .*delete it"):
        write_outputs(tmp_path / "day", copies("talent-show", 1), class_dir=tmp_path)


def test_a_fault_met_by_a_helper_reaches_the_teacher(tmp_path):
    own_template(tmp_path, "print/solution.html", "{{ pupil }}")
    with pytest.raises(InputError, match=r"solution\.html, line 1"):
        write_outputs(tmp_path / "day", copies("talent-show", 12), class_dir=tmp_path)


def test_scannable_sheets_report_their_cells_on_every_run(tmp_path):
    some = copies("day1", 2, scan=True)
    layouts = write_outputs(tmp_path, some).layouts
    assert [(each.file, each.first_page) for each in layouts.values()] == [
        ("period-1.pdf", 1),
        ("period-1.pdf", layouts[some[0].sheet.code].layout.pages + 1),
    ]
    assert all(set(copy.sheet.key) <= set(layouts[copy.sheet.code].layout.fields) for copy in some)
    assert write_outputs(tmp_path, some).layouts == layouts

"""Names and answers that mean something to a spreadsheet, a page, a template or a file system."""

import csv
import json

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader
from support.classes import Classroom
from support.school import csv_text

NAMES = ["=1+1", "<b>Bo</b>", "{{ x }}", "../x", "CON", "@SUM(A1)", 'a"b\\c*']


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """With no id column, each name is also an id, a period and so a file's name."""
    rows = [["name", "period"], *([name, name] for name in NAMES)]
    room = Classroom.make(tmp_path_factory.mktemp("text"), roster=csv_text(rows))
    (room.folder / "one.toml").write_text('title = "One"\n[[problems]]\npredictor = "talent-show"\n')
    room.run("generate", "one")
    room.grade("one", room.table(*(room.row("one", name, talent_top=name) for name in NAMES)))
    room.run("feedback", "one")
    room.run("gradebook")
    return room


def test_every_file_is_inside_the_class_under_a_name_that_windows_takes(room):
    assert {path.name for path in room.folder.parent.iterdir()} == {"class", "inbox", "roster.csv"}
    assert len(list((room.folder / "one" / "notebooks").glob("*.ipynb"))) == len(NAMES)
    for path in room.folder.rglob("*"):
        assert path.name.partition(".")[0].upper() != "CON"
        assert not set(path.name) & set('<>:"\\|?*')


def test_pages_print_each_name_as_it_is(room):
    pages = [page for path in (room.folder / "one" / "print").glob("*.pdf") for page in PdfReader(path).pages]
    text = "".join(page.extract_text() for page in pages)
    assert [name for name in NAMES if name not in text] == []


def test_notebooks_hold_no_tag(room):
    for path in (room.folder / "one" / "notebooks").glob("*.ipynb"):
        assert "<b>" not in json.dumps(json.loads(path.read_bytes())["cells"])


def test_no_spreadsheet_holds_a_formula(room):
    books, tables = list(room.folder.rglob("*.xlsx")), list(room.folder.rglob("*.csv"))
    assert len(books) > 1 < len(tables)
    for path in books:
        cells = [cell for sheet in load_workbook(path) for row in sheet.iter_rows() for cell in row]
        assert set(NAMES) <= {cell.value for cell in cells}
        assert "f" not in {cell.data_type for cell in cells}
    for path in tables:
        cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
        assert "'=1+1" in cells
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]

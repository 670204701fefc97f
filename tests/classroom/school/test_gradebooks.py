import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from support.school import SYSTEMS, as_bytes, csv_text, students_of, workbook

from handprop.classroom.school.gradebooks import Result, Score, UnclearColumn, fill_gradebook
from handprop.engine.errors import InputError

CANVAS = SYSTEMS["Canvas"]
ROSTER = "id,name\n0101,Kai Tan\n0102,Amy Wu\n"
KAI = Result("day1", "Day 1: Going forward", {"0101": Score(7.5, 10)})


def fill(export, results=(KAI,), roster=ROSTER, **options):
    return fill_gradebook(as_bytes(export), "export.csv", students_of(roster), results, **options)


def canvas(cells, scores):
    result = Result("day1", "Day 1", dict(zip(CANVAS.ids, scores, strict=False)))
    return fill(CANVAS.file(*cells), [result], CANVAS.file())


@pytest.mark.parametrize("name", SYSTEMS)
def test_only_the_grade_cells_change(name):
    system = SYSTEMS[name]
    result = Result("day1", "Day 1", {system.ids[0]: Score(8, 8), system.ids[1]: Score(2, 8)})
    filled = fill(system.file(), [result], system.file())
    out_of = system.out_of or 8
    assert filled.content == system.file(f"{out_of:g}", f"{out_of / 4:g}", system.blank)
    assert (f"scaled from 8 points to {out_of}" if system.out_of else "so marks are out of 8") in " ".join(filled.notes)


def test_changes_are_listed_and_excused_and_equal_marks_stay():
    filled = canvas(["8.00", "EX", "10.00"], [Score(1, 3), Score(3, 3), Score(1, 2)])
    assert filled.content == CANVAS.file("6.67", "EX", "10.00")
    assert [(change.student.name, change.old, change.new) for change in filled.changes] == [
        ("Imani Reyes", "8.00", "6.67")
    ]
    assert any("Zoë Müller (004411) (EX)" in note for note in filled.notes)


def test_work_that_waits_is_pointed_out_and_not_exported():
    filled = canvas(["3", "", ""], [Score(1, 2, waiting=True), Score(0, 2)])
    assert filled.content == CANVAS.file("3", "0", "")
    assert any("waits for you: Imani Reyes" in note for note in filled.notes)


def test_rows_and_students_without_a_match_are_listed():
    filled = fill("name,Day 1\nKai Tan,\nKai Tan,\nBo Li,\n")
    assert filled.filled == 0
    assert [note[:5] for note in filled.unmatched] == ["Row 2", "Row 3", "Row 4"]
    assert "not found in export.csv: Kai Tan (0101)" in filled.notes[0]


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        ("id;name;Day 1\r101;Kai Tan;\r102;Amy Wu;6,5\r", "id;name;Day 1\r101;Kai Tan;7,5\r102;Amy Wu;6,5\r"),
        ("Marks\n\nid,name,x,DAY01\n 0101 , Kai Tan\n", "Marks\n\nid,name,x,DAY01\n 0101 , Kai Tan,,7.5\n"),
        ("id,Day 1 worksheet (out of 4)\n0101,", "id,Day 1 worksheet (out of 4)\n0101,3"),
    ],
)
@pytest.mark.parametrize(("mark", "encoding"), [("", "utf_8"), ("\ufeff", "utf_16_be"), ("\ufeff", "utf_16_le")])
def test_a_resaved_export_keeps_its_form(export, expected, mark, encoding):
    assert fill((mark + export).encode(encoding)).content == (mark + expected).encode(encoding)


def test_a_workbook_keeps_its_other_cells_and_sheets():
    filled = fill(workbook(Notes=[["Hello"]], Marks=[["id", "Day 1", "Total"], [101, None, "=B2*2"], [102, 3, None]]))
    book = load_workbook(io.BytesIO(filled.content))
    assert list(book["Marks"].values) == [("id", "Day 1", "Total"), (101, 7.5, "=B2*2"), (102, 3, None)]
    assert list(book["Notes"].values) == [("Hello",)]


@pytest.mark.parametrize(
    ("first", "second", "choices"),
    [
        ("Day 1 (11)", "Day 1 (12)", ("Day 1 (11)", "Day 1 (12)")),
        ("Day 10", "Day 1 quiz", ("Day 1 quiz",)),
        ("Essay", "Networks", ("Essay", "Networks")),
        ("Day 1", "Day 1", ("Day 1 (column 2)", "Day 1 (column 3)")),
    ],
)
def test_an_unclear_column_is_asked_about(first, second, choices):
    export = f"id,{first},{second}\n0101,,"
    with pytest.raises(UnclearColumn) as unclear:
        fill(export)
    assert unclear.value.choices == choices
    assert fill(export, columns={"day1": choices[-1]}, out_of=100).content == f"{export}75".encode()


def test_a_file_for_another_assignment_is_not_filled():
    system = SYSTEMS["PowerSchool"]
    with pytest.raises(UnclearColumn):
        fill(system.file(), [Result("day2", "Day 2", {system.ids[0]: Score(1, 2)})], system.file())


def test_a_roster_with_no_grade_column_is_refused():
    with pytest.raises(InputError, match="no column for marks"):
        fill(ROSTER)


@given(st.lists(st.text('ab é,;"\n\t=', max_size=8), min_size=2, max_size=2), st.sampled_from(",;\t"))
def test_whatever_the_other_cells_hold_they_are_kept(others, separator):
    def export(mark):
        return csv_text([["id", "Essay", "Day 1", "Quiz"], ["0101", others[0], mark, others[1]]], separator).encode()

    assert fill(export("")).content == export("7.5")


def test_a_known_id_beside_another_name_gets_no_mark():
    students = students_of("id,name\n1,Imani Reyes\n2,Ravi Rao\n")
    result = Result("day1", "Day 1", {"1": Score(9, 10), "2": Score(4, 10)})
    filled = fill_gradebook(b"id,name,Day 1\n1,Ana Bell,\n2,Ravi Rao,\n", "book.csv", students, [result])
    assert filled.content == b"id,name,Day 1\n1,Ana Bell,\n2,Ravi Rao,4\n"
    assert "has the id of Imani Reyes (1)" in filled.unmatched[0]


def test_a_shorter_sheet_is_worth_as_much_where_the_file_gives_no_points():
    result = Result("day1", "Day 1", {"0101": Score(6, 6), "0102": Score(8, 10)})
    filled = fill("id,Day 1\n0101,\n0102,\n", [result])
    assert filled.content == b"id,Day 1\n0101,10\n0102,8\n"
    assert "scaled from 6 points to 10" in filled.notes[0]

import io
from datetime import datetime

import pytest
from openpyxl import load_workbook
from support.school import as_bytes, csv_text, workbook

from handprop.assignments.sheet import Problem, Question, Sheet
from handprop.classroom.school.answer_tables import blank_table, read_answer_table
from handprop.engine.errors import InputError
from handprop.generator.copies import Copy


def sheet(code, **numbers):
    questions = [
        Question(name=name, number=n, kind="number", prompt="", skill="forward") for name, n in numbers.items()
    ]
    return Sheet(code=code, assignment="day1", title="", problems=[Problem(number=1, title="", questions=questions)])


FULL = sheet("A", top_sum="1a", top="1b", out="2")
SHORT = sheet("B", out="1a")
SHEETS = {"A": FULL, "B": SHORT}


def sheet_for(row):
    if found := SHEETS.get((row.code or row.owner.id).upper()):
        return found
    raise InputError("it is for nobody")


def read(content):
    table = read_answer_table(as_bytes(content), "answers.csv", SHEETS.values())
    placed = table.place(sheet_for)
    tries = [{name: "?" if each.doubt else each.number for name, each in one.answers.items()} for one in placed.tries]
    return tries, table.problems + placed.problems


@pytest.mark.parametrize(
    "header",
    [
        ["code", "top_sum", "top", "out"],
        ["ID", "1a", "1b", "2"],
        ["What is your sheet code?", "Q1(a)", "1.B", "Question 2"],
        ["Sheet Code", "1a. The top node's sum", "Top ", "The output (out)"],
    ],
)
@pytest.mark.parametrize("save", [csv_text, lambda rows: csv_text(rows, ";"), lambda rows: workbook(Answers=rows)])
def test_columns_are_known_by_name_or_number(header, save):
    rows = [["Day 1 answers"], [], header, ["a", "−1,5", "", 8], ["b"]]
    assert read(save(rows)) == ([{"top_sum": "-1.5", "out": "8"}], [])


def test_a_number_means_that_question_on_each_students_own_sheet():
    tries, problems = read("code,1a,2\nA,3,4\nB,5,6")
    assert tries == [{"top_sum": "3", "out": "4"}, {"out": "5"}]
    assert problems == ["Row 3: “2” is not on sheet B, so “6” was not marked."]


def test_an_unknown_column_and_a_row_for_nobody_are_named_and_the_rest_is_read():
    tries, problems = read("code,top_sun,out\nZ,1,2\nA,3,4")
    assert tries == [{"out": "4"}]
    assert problems[0].startswith("Row 1: column 2, “top_sun”")
    assert problems[0].endswith("Did you mean top_sum?")
    assert problems[1] == "Row 2: it is for nobody."


def test_rows_that_disagree_leave_only_that_answer_in_doubt():
    tries, problems = read("code,1a,1b\nA,3,4\nA,3.0,5\nA,,5")
    assert tries[1:] == [{"top_sum": "3", "top": "?"}, {"top": "?"}]
    assert problems[0].startswith("Row 3: it and row 2")


def test_a_row_that_an_unquoted_comma_shifted_is_not_marked():
    tries, problems = read("code,1a,1b\nA,1,5,4")
    assert tries == []
    assert any(problem.startswith("Row 2: it has more cells") for problem in problems)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027/03/01 9:15:00 AM EST", "2027/03/01 1:05:00 PM EST"),
        ("2/28/2027 9:15:00", "3/1/2027 8:00:00"),
        ("28/02/2027 09:15", "01/03/2027 08:00"),
        ("2027-02-03T09:00:00Z", "2027-03-02T09:00:00Z"),
        ("46446.4", "46446.5"),
        (datetime(2027, 3, 1, 9), datetime(2027, 3, 1, 10)),
    ],
)
def test_a_forms_tries_are_put_in_order_of_time(earlier, later):
    rows = [["Timestamp", "Total score", "Code", "2"], [later, "0 / 0", "A", 2], [earlier, "0 / 0", "A", 1]]
    assert read(workbook(Responses=rows)) == ([{"out": "1"}, {"out": "2"}], [])


def test_dates_that_read_both_ways_follow_the_order_of_the_rows():
    assert read("Timestamp,code,2\n03/02/2027,A,1\n02/03/2027,A,2") == ([{"out": "1"}, {"out": "2"}], [])


def test_microsoft_forms_response_numbers_are_not_student_ids():
    text = "ID,Start time,Completion time,Email,Name,2,Points - 2\n1,3/1/27 9:00,3/1/27 9:05,k@school.test,Kai Tan,8,"
    table = read_answer_table(text.encode(), "answers.csv", [FULL])
    assert table.problems == []
    assert table.rows[0].owner.email == "k@school.test"
    assert "1" not in table.rows[0].owner.identifiers


def test_what_a_spreadsheet_made_of_an_answer():
    tries, _ = read(workbook(Answers=[["code", "1a", "1b", "2"], ["A", datetime(2027, 1, 2), 0.1 + 0.2, "=2*4"]]))
    assert tries == [{"top_sum": "?", "top": "0.3", "out": "8"}]
    assert read("code,1a,1b\nA,2-Jan,1/2")[0] == [{"top_sum": "?", "top": "0.5"}]


def test_a_table_that_names_no_students_is_refused():
    with pytest.raises(InputError, match=r"answers\.csv has no header"):
        read("1a,1b\n3,4")


def test_the_blank_table_is_no_try_until_it_is_filled_in():
    copies = [Copy("1", "=Kai Tan", "3", FULL), Copy("2", "Amy Wu", "3", SHORT)]
    assert read(blank_table(copies, "csv")) == ([], [])
    book = load_workbook(io.BytesIO(blank_table(copies, "xlsx")))
    assert list(book.active.values) == [
        ("code", "name", "period", "1a", "1b", "2"),
        ("A", "=Kai Tan", "3", None, None, None),
        ("B", "Amy Wu", "3", None, "n/a", "n/a"),
    ]
    assert book.active["D3"].number_format == "@"
    book.active["D3"] = "1/2"
    book.save(saved := io.BytesIO())
    assert read(saved.getvalue()) == ([{"out": "0.5"}], [])

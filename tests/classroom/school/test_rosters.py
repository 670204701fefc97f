import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.school import NAMES, NUMBERS, ONEROSTER, SYSTEMS, csv_text, students_of, workbook

from handprop.classroom.school.rosters import read_roster
from handprop.engine.errors import InputError

PLAIN = [["id", "name", "period"], ["004410", "Reyes, Imani", "3"], ["004411", "Zoë Müller", "5"]]
TEXT = csv_text(PLAIN)


def brief(content):
    return [(student.id, student.name, student.period) for student in students_of(content)]


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_system_is_recognised_and_gives_its_students(name):
    system = SYSTEMS[name]
    assert read_roster(system.file(), "export.csv").system == name
    assert [(each.id, each.name) for each in students_of(system.file())] == list(zip(system.ids, NAMES, strict=True))


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_system_gives_the_same_students_from_a_workbook(name):
    system = SYSTEMS[name]
    text = io.StringIO(system.export.format("", "", ""), newline="")
    rows = list(csv.reader(text, delimiter="\t" if name == "Blackboard" else ","))
    assert students_of(workbook(Grades=rows)) == students_of(system.file())


def test_oneroster_keeps_students_only_and_no_private_column():
    roster = read_roster(ONEROSTER.encode(), "users.csv")
    assert [(each.row, each.reason) for each in roster.skipped] == [
        (5, "the status is tobedeleted"),
        (6, "the role is teacher"),
    ]
    assert tuple(student.id for student in students_of(ONEROSTER)) == NUMBERS
    assert "hunter2" not in repr(roster)
    assert "555-0100" not in repr(roster)


def test_canvas_says_which_rows_are_not_students():
    assert [each.row for each in read_roster(SYSTEMS["Canvas"].file(), "export.csv").skipped] == [2, 3, 7]


def test_canvas_without_sis_columns_uses_its_own_ids():
    export = "LastName,FirstName,ID,Section,Day 1 (9)\n    Points Possible,,,,10\nReyes,Imani,71,A,\nStudent,Test,79,A,"
    (student,) = students_of(export)
    assert (student.id, student.name, student.aliases) == ("71", "Imani Reyes", ("canvas:71",))


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("cp1252"),
        TEXT.encode("utf_8_sig"),
        csv_text(PLAIN, "\t").encode("utf_16"),
        csv_text(PLAIN, ";"),
        "sep=;\n" + csv_text(PLAIN, ";"),
        TEXT.replace("\r\n", "\r"),
        TEXT.replace("id,name,period", " Student ID ,NAME\xa0,Period"),
        "Intro AI, spring\n\n" + TEXT.replace("\r\n", ",,\n,,,\n") + "Printed on 2 March,,\n",
        TEXT.replace('"Reyes, Imani"', "Reyes, Imani"),
        TEXT.replace('"Reyes, Imani"', ' "Reyes,\n Imani" '),
        TEXT.replace("004410", '="004410"').replace("004411", "'004411"),
        TEXT.replace("ë", "e\u0308"),
        TEXT + TEXT,
        csv_text([["", *reversed(row)] for row in PLAIN]),
        workbook(Notes=[["Remember the trip"]], Class=[["My class"], [], *PLAIN]),
        workbook(**{"3": [row[:2] for row in PLAIN[:2]], "5": [row[:2] for row in PLAIN[::2]]}),
    ],
    ids=range(16),
)
def test_a_resaved_roster_reads_like_the_clean_one(content):
    assert brief(content) == [("004410", "Imani Reyes", "3"), ("004411", "Zoë Müller", "5")]


@pytest.mark.parametrize(
    "pasted",
    [
        "Imani Reyes\nZoë Müller\nRavi D'Souza",
        "Reyes, Imani\nMüller, Zoë\n\nD'Souza, Ravi\n",
        "Name\nReyes, Imani\nMüller, Zoë\nRavi D'Souza\n",
        "Class list\n1. Imani Reyes\n2) Zoë  Müller\n• Ravi D'Souza",
        "Imani Reyes, Zoë Müller, Ravi D'Souza",
        "Imani Reyes <i@school.test>; Zoë Müller <z@school.test>; Ravi D'Souza <r@school.test>",
        "4410\tImani Reyes\t3\n4411\tMüller, Zoë\t3\n4412\tRavi D'Souza\t5",
    ],
)
def test_a_pasted_list(pasted):
    assert [student.name for student in students_of(pasted)] == NAMES


def test_a_pasted_list_may_have_periods_and_namesakes():
    assert brief("Period 1:\nKai Tan\nkai tan\nPeriod 2\nKing, Sam, Jr.") == [
        ("Kai Tan", "Kai Tan", "Period 1"),
        ("kai tan (2)", "kai tan", "Period 1"),
        ("Sam King Jr.", "Sam King Jr.", "Period 2"),
    ]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Large Print; extra working space", {"large-print", "extra-space"}),
        ("enlarged text, reduced workload and scaffolding", {"large-print", "fewer-problems", "frames"}),
        ("gentler-numbers/extension", {"gentler-numbers", "extension"}),
        ("fewer_problems", {"fewer-problems"}),
        ("time extension, no large print", set()),
        ("N/A", set()),
    ],
)
def test_accommodations_in_a_teachers_words(written, expected):
    (student,) = students_of(f"id,name,Accommodations\n1,Kai Tan,{written}")
    assert student.accommodations == expected


def test_an_accommodation_that_we_cannot_give_is_pointed_out():
    roster = read_roster(b"name,accommodations\nKai Tan,read aloud; large print", "roster.csv")
    assert "“read aloud”" in roster.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"id,name\n", "lists no students"),
        (b"id,name\n1,Kai Tan\n1,Imani Reyes", "rows 2 and 3"),
        (b"id,name\n1.23457E+11,Kai Tan", "row 2: a spreadsheet has rounded"),
        (b'id,name\n1,"Tan, K', "row 2: a quotation mark"),
        (b"Tan\tKai\nReyes\tImani", "row 1: it is not clear which part"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel workbook"),
        (workbook(Class=PLAIN)[:900], "is damaged"),
        (bytes(range(256)), "not text"),
    ],
    ids=range(9),
)
def test_a_bad_roster_gets_a_message_that_names_the_file_and_the_cause(content, message):
    with pytest.raises(InputError, match=rf"^roster\.csv.*{message}"):
        read_roster(content, "roster.csv")


def test_the_limit_is_five_thousand_students():
    def roster(count):
        return ("id,name\n" + "".join(f"{number},Kai Tan\n" for number in range(count))).encode()

    assert len(students_of(roster(5_000))) == 5_000
    for count in (5_001, 500_000):
        with pytest.raises(InputError, match="more than 5,000 students"):
            read_roster(roster(count), "roster.csv")


@given(st.lists(st.sampled_from(["name", "id", "email", "Kai Tan", "7", "é", '"', ",", ";", "\t", "\n", " ", "@"])))
def test_any_text_gives_students_with_different_ids_or_a_refusal(pieces):
    try:
        ids = [student.id for student in students_of("".join(pieces))]
    except InputError as refusal:
        assert str(refusal).startswith("roster.csv")
    else:
        assert all(ids)
        assert len(set(ids)) == len(ids) > 0


@pytest.mark.parametrize(
    "content",
    [
        "```\nid,name,period\n007123,Ada Okoro,3.0\n```\n",
        "id,name,period\n------,------,---\n007123,Ada Okoro,３\n",
        'Day 1,Section,SIS User ID,ID,Student\n10,,,,Points Possible\n,3,007123,55,"Okoro, Ada"\n',
    ],
)
def test_rules_and_labels_are_not_students_and_a_period_keeps_its_plain_number(content):
    assert [(each.id, each.name, each.period) for each in students_of(content)] == [("007123", "Ada Okoro", "3")]

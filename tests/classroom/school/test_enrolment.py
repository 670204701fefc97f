import itertools

import pytest
from support.school import SYSTEMS, as_bytes, students_of

from handprop.classroom.school.enrolment import merge_roster
from handprop.classroom.school.rosters import read_roster
from handprop.engine.errors import InputError


def merged(old, new, decided=None):
    return merge_roster(students_of(old), read_roster(as_bytes(new), "new.csv"), decided or {})


def test_the_same_class_from_any_other_system_adds_nobody_and_keeps_its_ids():
    for old, new in itertools.product(SYSTEMS.values(), repeat=2):
        enrolment = merged(old.file(), new.file())
        assert {student.id for student in enrolment.updated + enrolment.unchanged} == set(old.ids)
        assert enrolment.added == enrolment.doubts == enrolment.absent == []


def test_what_a_spreadsheet_damaged_changes_nothing():
    enrolment = merged("id,name\n0042,Minh Trần", "id,name\n42,Minh Tr?n")
    assert [(student.id, student.name) for student in enrolment.unchanged] == [("0042", "Minh Trần")]


def test_another_period_adds_its_students_and_a_namesake_with_their_own_id():
    enrolment = merged("id,name,period\n101,Kai Tan,1", "id,name,period\n202,Kai Tan,2")
    assert [student.id for student in enrolment.added] == ["202"]
    assert [student.id for student in enrolment.absent] == ["101"]


def test_namesakes_keep_their_suffixes_when_the_list_grows():
    enrolment = merged("Kai Tan\nAmy Wu\nKai Tan", "Bo Li\nKai Tan\nAmy Wu\nKai Tan\nKai Tan")
    assert [student.id for student in enrolment.unchanged] == ["Kai Tan", "Amy Wu", "Kai Tan (2)"]
    assert [student.id for student in enrolment.added] == ["Bo Li", "Kai Tan (3)"]


@pytest.mark.parametrize("roster", ["Kai Tan", "Kai Tan\nKai Tan", "name,period\nKai Tan,1\nKai Tan,2\nKai Tan,2"])
def test_the_same_list_again_changes_nothing(roster):
    assert merged(roster, roster).unchanged == students_of(roster)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Kai Tan\nAmy Wu", "Kai Tan\nBo Li\nEd Fox"),
        ("name,email\nKai Tan,kt@school.test\nAmy Wu,aw@school.test", "id,name\n77,Kai Tan"),
        ("id,name\n1,Kai Tan", "id,name\n1,Amy Tan"),
        ("Kai Tan\nKai Tan\nAmy Wu", "Kai Tan\nAmy Wu"),
    ],
)
def test_a_match_in_doubt_is_asked_about_and_settled_either_way(old, new):
    (doubt,) = merged(old, new).doubts
    known = doubt.candidates[0].id
    same = merged(old, new, {doubt.row: known})
    assert known in {student.id for student in same.updated + same.unchanged}
    other = merged(old, new, {doubt.row: None})
    assert len(other.added) == len(same.added) + 1
    assert not {student.id for student in other.added} & {student.id for student in students_of(old)}


def test_accommodations_change_only_where_the_roster_has_the_column():
    old = "id,name,accommodations\n101,Kai Tan,large print"
    assert merged(old, "id,name,period\n101,Kai Tan,2").updated[0].accommodations == {"large-print"}
    assert merged(old, "id,name,accommodations\n101,Kai Tan,").updated[0].accommodations == set()


def test_two_rows_cannot_be_settled_as_one_student():
    with pytest.raises(InputError, match="row 2: “Kai Tan” is already row 1"):
        merged("Kai Tan", "Kai Tan\nKai Tan", {1: "Kai Tan", 2: "Kai Tan"})

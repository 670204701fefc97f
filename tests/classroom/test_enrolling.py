from support.classes import ADA, JOSE, MINH, ROSTER, Classroom

from handprop.classroom.enrolling import enrol
from handprop.classroom.record.students import students
from handprop.classroom.school.rosters import read_roster


def ids(room):
    with room.record() as record:
        return [student.id for student in students(record)]


def init(room, roster, *options):
    return room.run("init", "--roster", room.write("roster.csv", roster), *options).out


def test_it_says_who_was_read_and_which_rows_were_skipped(tmp_path):
    canvas = 'Student,ID,SIS User ID,Section\n    Points Possible,,,\n"Okoro, Ada",55,007123,3\n"Student, Test",59,,3\n'
    room = Classroom.at(tmp_path)
    said = init(room, canvas)
    assert "Ada Okoro" in said
    assert "Skipped row 2" in said
    assert "Skipped row 4" in said
    assert ids(room) == [ADA]


def test_a_roster_for_another_period_adds_and_removes_nobody(tmp_path):
    room = Classroom.make(tmp_path)
    said = init(room, "id,name\n9,Lena Fox\n7123,Ada Okoro-Bell\n", "--period", "10")
    assert "1 added, 1 updated" in said
    assert "still in the class" in said
    assert ids(room) == [JOSE, MINH, ADA, "9"]


def test_a_bad_roster_makes_no_class(tmp_path):
    room = Classroom.at(tmp_path)
    assert "empty.csv" in room.refusal("init", "--roster", room.write("empty.csv", ""))
    assert not room.folder.exists()


def test_a_row_in_doubt_waits_until_the_teacher_says(tmp_path):
    room = Classroom.make(tmp_path)
    other = f"id,name\n{ADA},Zoe Quinn\n"
    assert f'--same "2={ADA}"' in init(room, other)
    assert "Zoe" not in room.run("students").out
    init(room, other, "--same", f"2={ADA}")
    assert "Zoe Quinn" in room.run("students").out
    assert len(ids(room)) == 3
    assert "no student in row 7" in room.refusal("init", "--roster", room.inbox / "roster.csv", "--new", "7")


def test_a_front_end_is_asked_about_each_doubt(tmp_path):
    room, asked = Classroom.make(tmp_path), []
    roster = read_roster(f"id,name\n{ADA},Zoe Quinn\n".encode(), "other.csv")
    enrolled = enrol(room.folder, roster, ask=asked.append)
    assert [doubt.candidates[0].id for doubt in asked] == [ADA]
    assert [student.name for student in enrolled.enrolment.added] == ["Zoe Quinn"]


def test_a_leaver_keeps_their_marks_and_can_come_back(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    score = room.grade("day1", room.notebook("day1", ADA))["students"][ADA]["score"]
    init(room, f"id,name\n{JOSE},José Núñez\n", "--remove-missing")
    assert ids(room) == [JOSE]
    book = room.gradebook()
    assert (book[ADA]["day1"], book[ADA]["day1 status"]) == (str(score), "left the class")
    assert MINH not in book
    assert "Back in the class" in init(room, ROSTER)
    assert len(ids(room)) == 3

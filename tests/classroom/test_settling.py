import pytest
from support.classes import ADA, JOSE, MINH, Classroom

TOP = "talent_top"
FROM_JOSE = "José Núñez_813_assignsubmission_file/day1.ipynb"
FROM_ADA = "Ada Okoro_812_assignsubmission_file/day1.ipynb"


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


@pytest.fixture
def lettered(tmp_path):
    return Classroom.copy(tmp_path, "day1", "--versions", "2", "--copies", "4", roster=None)


def scores(marks):
    return {id: each["score"] for id, each in marks["students"].items()}


def full(room, label=ADA):
    return len(room.answers("day1", label))


@pytest.mark.parametrize(("ruling", "credited"), [("owner", [ADA]), ("sender", [JOSE]), ("discard", [])])
def test_a_file_with_a_classmates_code_is_held_until_one_command_settles_it(room, ruling, credited):
    room.notebook("day1", ADA, name=FROM_JOSE)
    for _ in range(2):
        marks = room.grade("day1", room.inbox)
        (problem,) = marks["problems"]
        assert not marks["students"]
        assert "came from José Núñez" in problem["reason"]
    assert "Ada Okoro" in room.run("settle").out
    room.run("settle", "1", ruling)
    marks = room.run("grade", "day1", room.inbox, "--again", "--json").json
    assert (scores(marks), marks["problems"]) == (dict.fromkeys(credited, full(room)), [])
    if credited:
        assert "No work is held as number 1" in room.refusal("settle", "1", ruling)
    else:
        assert "came from José" in room.run("settle", "--set-aside").out
        assert f"(007123) has {full(room)}/" in room.run("settle", "1", "owner").out


def test_a_student_who_worked_a_classmates_numbers_can_go_on_with_them(room):
    room.grade("day1", room.notebook("day1", ADA, name=FROM_JOSE, blank=[TOP]))
    room.run("settle", "1", "sender")
    marks = room.grade("day1", room.notebook("day1", ADA, name=FROM_JOSE))
    assert (scores(marks), marks["problems"]) == ({JOSE: full(room)}, [])


def test_when_two_students_send_one_code_its_own_student_is_marked_but_not_final(room):
    room.notebook("day1", ADA, name=f"{JOSE}.ipynb", wrong=[TOP])
    room.notebook("day1", ADA, name=FROM_ADA)
    marks = room.grade("day1", room.inbox)
    assert scores(marks) == {ADA: full(room)}
    assert marks["problems"][0]["file"].endswith(f"{JOSE}.ipynb")
    book = room.gradebook()
    assert all(book[id]["day1 status"].startswith("NOT FINAL") for id in (ADA, JOSE))


def test_a_file_that_is_only_misnamed_goes_by_its_code(room):
    ran = room.run("grade", "day1", room.notebook("day1", ADA, name=f"{JOSE}.ipynb"), "--json")
    assert scores(ran.json) == {ADA: full(room)}
    assert "is named for José" in ran.err


def test_a_stranger_may_raise_a_mark_but_not_lower_one(room):
    room.grade("day1", room.notebook("day1", ADA, name="a.ipynb", blank=[TOP]))
    room.notebook("day1", ADA, name="later/day1 (1).ipynb", wrong=["light_ignored"])
    room.notebook("day1", ADA, name="later/day1 (2).ipynb")
    marks = room.grade("day1", room.inbox / "later")
    assert scores(marks) == {ADA: full(room)}
    (problem,) = marks["problems"]
    assert problem["file"].endswith("(1).ipynb")
    assert "would lower" in problem["reason"]
    assert "--student" in room.refusal("settle", "1", "sender")
    # Held work keeps its place, so it does not undo the try that came after it.
    assert f"has {full(room)}/" in room.run("settle", "all", "owner").out
    room.grade("day1", room.notebook("day1", ADA, name="day1 (3).ipynb", wrong=["light_a"]))
    assert f"has {full(room) - 1}/" in room.run("settle", "all", "owner").out


def test_a_table_that_a_stranger_handed_in_cannot_lower_a_mark(room):
    room.grade("day1", room.notebook("day1", ADA))
    table = room.table(room.row("day1", ADA, wrong=[TOP]), name="Zed Quill_9_assignsubmission_file/mine.csv")
    marks = room.grade("day1", table)
    assert scores(marks) == {ADA: full(room)}
    assert "would lower" in marks["problems"][0]["reason"]


def test_work_sent_before_the_roster_knew_its_sender_is_no_new_try_once_it_does(room):
    early = room.notebook("day1", ADA, name="okoroa_5501_98765_day1.ipynb", wrong=[TOP])
    room.grade("day1", early)
    room.grade("day1", room.notebook("day1", ADA))
    room.run(
        "init", "--roster", room.write("canvas.csv", f'Student,ID,SIS User ID,Section\n"Okoro, Ada",5501,{ADA},3\n')
    )
    marks = room.grade("day1", early)
    assert (scores(marks), marks["problems"]) == ({ADA: full(room)}, [])


def test_a_mistyped_code_in_a_notebook_is_held_with_its_likely_owner(room):
    code = room.key("day1")[MINH]["code"]
    file = room.notebook("day1", MINH, name="mine.ipynb")
    file.write_bytes(file.read_bytes().replace(code.encode(), code[:-1].encode() + b"0"))
    assert "that of Minh Nguyễn" in room.grade("day1", file)["problems"][0]["reason"]
    room.run("settle", "1", "owner")
    assert scores(room.grade("day1", file)) == {MINH: full(room)}


def test_a_row_with_one_students_id_and_anothers_code_can_go_to_the_right_sheet(room):
    table = room.table(room.row("day1", JOSE, id=JOSE) | {"code": room.key("day1")[ADA]["code"]})
    assert not room.grade("day1", table)["students"]
    room.run("settle", "1", "--code", room.key("day1")[JOSE]["code"])
    marks = room.run("grade", "day1", table, "--again", "--json").json
    assert (scores(marks), marks["problems"]) == ({JOSE: full(room)}, [])


def test_a_withdrawn_try_does_not_come_back(room):
    misplaced = room.table(room.row("day1", JOSE) | {"code": room.key("day1")[ADA]["code"]})
    room.grade("day1", room.notebook("day1", ADA))
    assert scores(room.grade("day1", misplaced))[ADA] < full(room)
    room.run("withdraw", "day1", ADA, "2")
    assert scores(room.run("grade", "day1", misplaced, "--again", "--json").json) == {ADA: full(room)}
    room.run("withdraw", "day1", ADA, "1")
    assert not room.run("grade", "day1", room.inbox, "--again", "--json").json["students"]


def test_a_withdrawn_try_can_go_back_to_its_place_or_to_another_sheet(room):
    room.grade("day1", room.notebook("day1", ADA, wrong=["light_a"]))
    room.grade("day1", room.notebook("day1", ADA, blank=[TOP]))
    assert "handprop settle 1 owner" in room.run("withdraw", "day1", ADA, "1").out
    room.run("settle", "1", "owner")
    misplaced = room.table(room.row("day1", JOSE) | {"code": room.key("day1")[ADA]["code"]})
    room.grade("day1", misplaced)
    room.run("withdraw", "day1", ADA, "3")
    room.run("settle", "2", "--code", room.key("day1")[JOSE]["code"])
    marks = room.run("grade", "day1", "--again", "--json").json
    assert (scores(marks), marks["problems"]) == (dict.fromkeys((ADA, JOSE), full(room)), [])


def test_all_that_came_from_the_wrong_file_can_be_withdrawn_and_brought_back(room):
    before = room.grade("day1", room.notebook("day1", ADA))
    mistaken = room.table({"id": ADA, "1a": "-99"}, {"id": JOSE, "1a": "-99"}, name="last week/answers.csv")
    after = room.grade("day1", mistaken, room.folder / "day1/notebooks" / f"{MINH}.ipynb")
    room.run("withdraw", "day1", "--file", "day1/notebooks")
    assert "settle 2,3 owner" in room.run("withdraw", "day1", "--file", "answers.csv").out
    assert room.run("grade", "day1", mistaken, "--again", "--json").json == before
    room.run("settle", "all", "owner", "--set-aside")
    assert room.run("marks", "day1", "--json").json == after


def test_lettered_copies_share_numbers_and_take_their_names_from_the_work(lettered):
    key = lettered.key("day1")
    assert list(key) == ["day1-A01", "day1-B01", "day1-A02", "day1-B02"]
    assert key["day1-A01"]["answers"] == key["day1-A02"]["answers"] != key["day1-B01"]["answers"]
    lettered.notebook("day1", "day1-A01", student_name='"Ada Okoro"')
    lettered.notebook("day1", "day1-B01")
    lettered.table(lettered.row("day1", "day1-A02", name="Ben Ito"))
    marks = lettered.grade("day1", lettered.inbox)
    assert scores(marks) == dict.fromkeys(["Ada Okoro", "day1-B01", "Ben Ito"], full(lettered, "day1-A01"))
    lettered.run("assign", key["day1-B01"]["code"].lower(), "Cy Dunn")
    assert set(lettered.gradebook()) == {"Ada Okoro", "Ben Ito", "Cy Dunn"}


def test_namesakes_on_lettered_copies_stay_two(lettered):
    rows = [lettered.row("day1", label, name="Sam Lee") for label in ("day1-A01", "day1-B01")]
    lettered.grade("day1", lettered.table(*rows))
    assert {id: row["name"] for id, row in lettered.gradebook().items()} == {
        "Sam Lee": "Sam Lee",
        "day1-B01": "Sam Lee",
    }


def test_a_photocopied_lettered_sheet_can_count_for_both(lettered):
    lettered.grade("day1", lettered.notebook("day1", "day1-A01", name="a.ipynb", student_name='"Ada Okoro"'))
    second = lettered.notebook("day1", "day1-A01", name="b.ipynb", blank=[TOP], student_name='"Ben Ito"')
    assert "Ben Ito" in lettered.grade("day1", second)["problems"][0]["reason"]
    lettered.run("settle", "1", "sender")
    most = full(lettered, "day1-A01")
    assert scores(lettered.grade("day1", second)) == {"Ada Okoro": most, "Ben Ito": most - 1}


def test_two_names_on_one_code_in_one_table_are_never_merged(lettered):
    rows = [lettered.row("day1", "day1-A01", name="Ada Okoro"), lettered.row("day1", "day1-A01", [TOP], name="Ben Ito")]
    marks = lettered.grade("day1", lettered.table(*rows))
    assert scores(marks) == {"Ada Okoro": full(lettered, "day1-A01")}
    lettered.run("settle", "1", "sender")
    assert lettered.run("marks", "day1", "--json").json["students"]["Ben Ito"]["questions"][TOP]["status"] == "wrong"


def test_a_roster_that_comes_later_knows_those_students(lettered):
    lettered.grade("day1", lettered.notebook("day1", "day1-A01", student_name='"ada okoro"'))
    roster = lettered.write("roster.csv", "id,name\n1,Ada Okoro\n2,Ben Ito\n")
    lettered.run("init", "--roster", roster, "--same", "2=ada okoro")
    lettered.grade("day1", lettered.table(lettered.row("day1", "day1-B01", name="Ito, Ben")))
    assert [(row["name"], bool(row["day1"])) for row in lettered.gradebook().values()] == [
        ("Ben Ito", True),
        ("Ada Okoro", True),
    ]

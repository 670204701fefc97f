import io
import re
import zipfile

import pytest
from support.browser import serving, text_of
from support.classes import ADA, JOSE, MINH, ROSTER, Classroom

from handprop.assignments.catalog import Catalog
from handprop.classroom.record.sheets import issued_sheets, load_sheet
from handprop.classroom.record.students import stored_student, students
from handprop.classroom.results import result_for
from handprop.classroom.web.paper import keys_for
from handprop.classroom.web.typing_in import answers_in
from handprop.classroom.web.wording import in_app
from handprop.generator.dealing import Dealer
from handprop.generator.pdf.pango import require_pango
from handprop.grader.marking import mark_sheets


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


@pytest.fixture
def served(room):
    with serving(room, shared=False) as served:
        yield served


def file(content, name):
    return io.BytesIO(content.encode() if isinstance(content, str) else content), name


def held_token(page):
    return re.search(r'name="held" value="(\w+)"', page.text)[1]


def downloads(client, page):
    outcome = re.search(r'(?s)class="note outcome.*?</div>', page.text)[0]
    return [client.get(address) for address in re.findall(r'href="(/files/[^"]+)"', outcome)]


def score(room, code):
    with room.record() as record:
        result = result_for(record, code)
        return result.score if result.handed_in else None


def test_a_refused_roster_makes_no_class_and_names_stay_text(tmp_path):
    room = Classroom.at(tmp_path)
    with serving(room) as served:
        teacher = served.teacher()
        for address in ("/assignments", "/students", "/gradebook", "/share", "/preview/day1"):
            assert teacher.get(address).status_code == 200
        assert teacher.post("/students", data={"file": file("id,name\n", "empty.csv")}).status_code == 422
        assert not (room.folder / "handprop.sqlite").exists()
        teacher.post("/students", data={"pasted": "id,name\n../a b/?#,<b>Ada</b> {{ 7*7 }}"})
        listing = teacher.get("/students").text
        assert "&lt;b&gt;Ada&lt;/b&gt; {{ 7*7 }}" in listing
        assert teacher.get(re.search(r'href="(/student\?[^"]+)"', listing)[1]).status_code == 200


def test_a_roster_row_in_doubt_is_asked_about(tmp_path):
    room = Classroom.make(tmp_path, roster="id,name\n1,Sam Lee\n2,Sam Lee\n")
    with serving(room) as served:
        teacher = served.teacher()
        asked = teacher.post("/students", data={"pasted": "Sam Lee\nNia Cole", "period": "4"}, follow_redirects=True)
        assert "Who are these students?" in asked.text
        teacher.post("/students", data={"held": held_token(asked), "period": "4", "row:1": "is:2"})
    with room.record() as record:
        assert {each.id: each.period for each in students(record)} == {"1": "", "2": "4", "Nia Cole": "4"}


def test_accommodations_set_here_reach_the_next_sheet_and_so_do_the_choices(tmp_path):
    room = Classroom.make(tmp_path)
    with serving(room) as served:
        teacher = served.teacher()
        teacher.post(f"/student/accommodations?id={ADA}", data={"accommodation": ["large-print", "no-such"]})
        choices = {"numbers": "own", "paper": "a4", "scan": "on"}
        assert (
            "Made 3 new sheets" in served.finish(teacher, teacher.post("/assignments/talent-show", data=choices)).text
        )
        refused = served.finish(teacher, teacher.post("/assignments/day9"))
        assert "There is no assignment called 'day9'" in text_of(refused)
    with room.record() as record:
        assert stored_student(record, ADA).accommodations == {"large-print"}
        sheets = {each.student: load_sheet(record, each.code) for each in issued_sheets(record)}
        assert [(sheets[each].large_print, sheets[each].scan) for each in (ADA, JOSE)] == [(True, True), (False, True)]
        assert record.setting("paper") == "a4"


def test_dropped_files_get_the_command_lines_marks_and_one_bad_file_stops_no_other(room, served, tmp_path):
    teacher, slip = served.teacher(), next(iter(room.answers("day1", ADA)))
    paths = [
        room.notebook("day1", ADA, wrong=[slip]),
        room.table(room.row("day1", JOSE, blank=[slip])),
        room.write("essay.docx", "words"),
    ]
    files = [file(path.read_bytes(), f"../{path.name}") for path in paths]
    page = served.finish(teacher, teacher.post("/handouts/day1/work", data={"file": files}))
    assert "Read 2 files. essay.docx: It is not a notebook" in text_of(page)
    twin = Classroom.copy(tmp_path / "twin", "day1")
    assert room.run("marks", "day1", "--json").json["students"] == twin.grade("day1", *paths)["students"]

    require_pango()
    *periods, each = downloads(teacher, served.finish(teacher, teacher.post("/handouts/day1/feedback")))
    assert [pdf.data[:4] for pdf in periods] == [b"%PDF"]
    assert zipfile.ZipFile(io.BytesIO(each.data)).namelist() == [f"{ADA}.pdf", f"{JOSE}.pdf"]
    (report,) = downloads(teacher, served.finish(teacher, teacher.post("/handouts/day1/report")))
    assert report.data.startswith(b"%PDF")
    exported = served.finish(teacher, teacher.post("/handouts/day1/export", data={"to": "gradescope"}))
    assert zipfile.is_zipfile(io.BytesIO(downloads(teacher, exported)[0].data))
    retake = teacher.post("/handouts/day1/second-go", data={"kind": "retake", "student": ADA})
    assert served.finish(teacher, retake).request.path == "/handouts/day1-retake"
    assert "period=5" in teacher.get("/handouts/day1/report").text
    assert "period=5" not in teacher.get("/handouts/day1-retake/report").text  # nobody in it has a retake


def test_held_work_is_settled_and_a_withdrawn_try_can_count_again(room, served):
    teacher, ada = served.teacher(), room.key("day1")[ADA]["code"]
    room.grade("day1", room.notebook("day1", ADA), room.notebook("day1", ADA, name=f"{JOSE}.ipynb", extra="1"))
    full = score(room, ada)
    action = re.search(r'action="(/held/\d+)"', teacher.get("/handouts/day1/to-mark").text)[1]
    settled = served.finish(teacher, teacher.post(action, data={"ruling": "sender", "student": JOSE}))
    assert f"José Núñez ({JOSE}) now has {full} of" in text_of(settled)

    served.finish(teacher, teacher.post(f"/sheets/{ada}/withdraw", data={"try": "1"}))
    assert score(room, ada) is None
    action = re.search(r'action="(/held/\d+)"', teacher.get("/handouts/day1/to-mark").text)[1]
    served.finish(teacher, teacher.post(action, data={"ruling": "owner"}))
    assert score(room, ada) == full


def test_a_paper_counts_only_when_confirmed_whole_and_confirming_again_corrects_it(room, served):
    teacher, code = served.teacher(), room.key("day1")[ADA]["code"]
    for typed in (code.lower().replace("-", ""), "oko", "ADA o", ADA):
        assert teacher.get("/handouts/day1/paper", query_string={"find": typed}).location == f"/sheets/{code}/paper"
    mistyped = code[:-1] + ("3" if code[-1] != "3" else "4")
    assert f"Did you mean {code}, Ada Okoro?" in text_of(teacher.get(f"/handouts/day1/paper?find={mistyped}"))

    answers = {f"q:{name}": text for name, text in room.answers("day1", ADA).items()}
    last = list(answers)[-1]
    full = teacher.post(f"/sheets/{code}/paper/draft", data=answers).json["score"]
    assert "Nothing is entered for" in teacher.post(f"/sheets/{code}/paper", data={last: ""}).text
    assert score(room, code) is None
    teacher.post(f"/sheets/{code}/paper", data=answers)
    assert score(room, code) == full
    teacher.post(f"/sheets/{code}/paper", data=answers | {last: "Blank"})
    assert score(room, code) == full - 1
    assert f'name="{last}" value="blank"' in teacher.get(f"/sheets/{code}/paper").text


def test_a_students_own_design_has_a_key_once_its_numbers_are_typed():
    (sheet,) = Dealer(Catalog().assignment("assessment"), "seed", textbook=True).deal([frozenset()])
    design = next(each for each in sheet.problems if each.is_own_design)
    chosen = {each.name: "0.7" for each in design.questions if each.given}
    worked = {each.name for each in design.questions if each.step}
    assert not worked & keys_for(sheet, chosen | {next(iter(chosen)): "blank"}).keys()
    (marks,) = mark_sheets([(sheet, [answers_in(chosen | keys_for(sheet, chosen), sheet)])])
    assert {marks[name].status for name in worked} == {"right"}


def test_a_lettered_copy_takes_the_name_on_its_paper_with_no_roster(tmp_path):
    room = Classroom.at(tmp_path)
    with serving(room) as served:
        teacher = served.teacher()
        choices = {"numbers": "lettered", "paper": "letter", "versions": "2", "copies": "3"}
        served.finish(teacher, teacher.post("/assignments/talent-show", data=choices))
        sheet = next(iter(room.key("talent-show").values()))
        answers = {f"q:{name}": text for name, text in sheet["answers"].items()}
        done = teacher.post(
            f"/sheets/{sheet['code']}/paper", data=answers | {"student": "Nia Cole"}, follow_redirects=True
        )
        assert "Confirmed: Nia Cole has" in done.text
        for tab in ("", "/online", "/marks", "/to-mark", "/report"):
            assert teacher.get(f"/handouts/talent-show{tab}").status_code == 200


def test_the_teacher_has_the_last_word(room, served):
    teacher, code, name = served.teacher(), room.key("day1")[ADA]["code"], next(iter(room.answers("day1", ADA)))
    room.grade("day1", room.table(room.row("day1", ADA)))
    full, address = score(room, code), f"/sheets/{code}/questions/{name}"
    for points in ("2", "nan", "", "half"):
        assert "must be a number from 0 to 1" in teacher.post(address, data={"points": points}).text
    teacher.post(address, data={"points": "0,5", "comment": "<i>No working</i>"})
    assert score(room, code) == full - 0.5
    assert "&lt;i&gt;No working" in teacher.get(f"/sheets/{code}/feedback").text
    teacher.post(address, data={"clear": ""})
    teacher.post("/handouts/day1/drop", data={"question": name})
    assert score(room, code) == full - 1
    teacher.post("/handouts/day1/drop", data={"question": name, "undo": ""})
    assert score(room, code) == full
    teacher.post(f"/sheets/{code}/excuse", data={"comment": "Ill"})
    assert room.gradebook()[ADA]["day1"] == "EX"


def test_an_export_is_filled_in_once_its_column_is_named(room, served):
    teacher = served.teacher()
    room.grade("day1", room.table(room.row("day1", ADA)))
    export = f"Student ID,Name,Quiz A,Quiz B\r\n{ADA},Ada Okoro,,7\r\n{MINH},Minh Nguyễn,,\r\n"
    asked = teacher.post("/gradebook", data={"file": file(export, "book.csv"), "out_of": "10"}, follow_redirects=True)
    assert "Which column is for day1?" in asked.text
    answer = {"held": held_token(asked), "out_of": "10", "column:day1": "Quiz A"}
    (filled,) = downloads(teacher, teacher.post("/gradebook", data=answer, follow_redirects=True))
    assert filled.text == export.replace("Okoro,,7", "Okoro,10,7")


def test_a_late_student_is_pointed_out(room, served):
    teacher = served.teacher()
    teacher.post("/students", data={"pasted": ROSTER + "007200,Nia Cole,3,\n"})
    assert "No sheet yet: Nia Cole" in teacher.get("/handouts/day1").text


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("See them with `handprop mark day1`.", "See them with the To mark tab."),
        ("Not final (handprop settle): Ada.", "Not final (the To mark tab): Ada."),
        ("No work. Run `handprop grade day1 FILES` first.", "No work. Use the Marks tab first."),
        (
            "We cannot tell who sent it. Name them with --student.",
            "We cannot tell who sent it. Choose the student first.",
        ),
        ("Run `handprop doctor`.", "Run `handprop doctor`."),
    ],
)
def test_messages_name_the_apps_pages_where_it_has_one(message, shown):
    assert in_app(message) == shown

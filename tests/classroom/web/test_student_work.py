import io
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.browser import serving, text_of
from support.classes import ADA, JOSE, MINH, Classroom, fill_notebook

from handprop.assignments.catalog import Catalog
from handprop.classroom.record.drafts import stored_draft
from handprop.classroom.record.receipts import MOST_UNMARKED, add_receipt, receipts_for
from handprop.classroom.results import result_for
from handprop.classroom.web.sheet_view import problem_views
from handprop.classroom.web.typing_in import typed_work
from handprop.engine.errors import InputError
from handprop.generator.dealing import Dealer

RIGHT_WORKING = "The right working"


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


@pytest.fixture
def served(room):
    with serving(room) as served:
        yield served


def code_of(room, student, handout="day1"):
    return room.key(handout)[student]["code"]


def fields(answers):
    return {f"q:{name}": text for name, text in answers.items()}


def first_question(room, handout="day1"):
    return next(iter(room.key(handout)[ADA]["answers"]))


def statuses(room, code):
    with room.record() as record:
        return {name: mark.status for name, mark in result_for(record, code).marks.items()}


def upload(client, code, content, name="mine.ipynb"):
    return client.post(f"/work/{code}/notebook", data={"file": (io.BytesIO(content), name)})


def test_nothing_shows_until_it_is_opened_and_nothing_is_taken_once_it_is_closed(room, served):
    ada, teacher, code = served.student(ADA), served.teacher(), code_of(room, ADA)
    assert "Day 1" not in ada.get("/work").text
    assert {ada.get(f"/work/{code}{page}").status_code for page in ("", "/sheet", "/notebook")} == {404}
    teacher.post("/handouts/day1/open", data={"state": "open"})
    assert {ada.get(f"/work/{code}{page}").status_code for page in ("", "/sheet", "/notebook")} == {200}
    teacher.post("/handouts/day1/open", data={"state": "closed"})
    assert "Closed" in ada.get("/work").text
    assert [ada.get(f"/work/{code}{page}").status_code for page in ("/sheet", "/notebook")] == [302, 403]
    for page in ("sheet", "draft", "notebook"):
        assert ada.post(f"/work/{code}/{page}", data=fields(room.answers("day1", ADA))).status_code == 403


def test_typed_answers_get_the_marks_of_a_table_and_feedback_as_the_teacher_allows(room, served, tmp_path):
    served.set_open("day1", feedback="withheld")
    ada, teacher, code, slip = served.student(ADA), served.teacher(), code_of(room, ADA), first_question(room)
    answers = room.answers("day1", ADA, wrong=[slip])
    for _ in range(2):  # as when the first reply is lost
        ada.post(f"/work/{code}/sheet", data=fields(answers))
    served.wait_for_marks()
    twin = Classroom.copy(tmp_path / "twin", "day1")
    twin.grade("day1", twin.table({"code": code, **answers}))
    assert statuses(twin, code).items() <= statuses(room, code).items()
    assert statuses(room, code)[slip] == "wrong"

    def seen():
        page = text_of(ada.get(f"/work/{code}"))
        assert "Receipt 1:" in page
        assert "Receipt 2" not in page
        has_marks = bool(re.search(r"\d+ of \d+", page))
        assert has_marks == bool(re.search(r"\d+ of \d+", text_of(ada.get("/work"))))
        return has_marks, RIGHT_WORKING in page

    assert seen() == (False, False)
    teacher.post("/handouts/day1/feedback-rule", data={"rule": "at-once"})
    assert seen() == (True, False)
    teacher.post("/handouts/day1/feedback-rule", data={"rule": "released"})
    assert seen() == (True, False)
    teacher.post("/handouts/day1/open", data={"state": "closed"})
    assert seen() == (True, True)
    room.run("release", "day1", "--undo")
    assert seen() == (False, False)


def test_an_assessment_says_nothing_until_released_and_practice_says_all_at_once(tmp_path):
    room = Classroom.at(tmp_path)
    room.run("init", "--roster", room.write("roster.csv", f"id,name\n{ADA},Ada Okoro"))
    quiz = 'title = "Quiz"\npurpose = "assessment"\n[[problems]]\npredictor = "talent-show"\n'
    (room.folder / "quiz.toml").write_text(quiz)
    room.run("generate", "quiz")
    with serving(room) as served:
        ada, teacher = served.student(ADA), served.teacher()

        def hand_in(handout):
            teacher.post(f"/handouts/{handout}/open", data={"state": "open"})
            answers = room.answers(handout, ADA, wrong=[first_question(room, handout)])
            ada.post(f"/work/{code_of(room, ADA, handout)}/sheet", data=fields(answers))
            served.wait_for_marks()

        def page(handout):
            return text_of(ada.get(f"/work/{code_of(room, ADA, handout)}"))

        hand_in("quiz")
        assert "points" not in page("quiz")
        teacher.post("/handouts/quiz/open", data={"state": "closed"})
        assert "points" not in page("quiz")
        teacher.post("/handouts/quiz/feedback-rule", data={"rule": "released"})
        assert RIGHT_WORKING in page("quiz")

        room.run("retake", "quiz", ADA)
        hand_in("quiz-retake")
        assert "points" not in page("quiz-retake")
        closed_one = room.notebook("quiz", ADA).read_bytes()
        refused = upload(ada, code_of(room, ADA, "quiz-retake"), closed_one)
        assert "not for this sheet" in refused.text

        room.run("practice", "quiz")
        hand_in("quiz-practice")
        assert RIGHT_WORKING in page("quiz-practice")


def test_notebooks_handed_in_at_once_are_all_marked_and_a_classmates_is_held(room, served):
    served.set_open("day1")
    clients = {each: served.student(each) for each in (ADA, JOSE, MINH)}
    (room.folder / "day1" / "notebooks" / f"{MINH}.ipynb").unlink()

    def work(student):
        code = code_of(room, student)
        downloaded = clients[student].get(f"/work/{code}/notebook").data
        assert (
            upload(clients[student], code, fill_notebook(downloaded, room.answers("day1", student))).status_code == 302
        )

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, clients))
    served.wait_for_marks()
    for student in clients:
        marked = statuses(room, code_of(room, student))
        assert {marked[name] for name in room.answers("day1", student)} == {"right"}

    slip = first_question(room)
    upload(clients[JOSE], code_of(room, JOSE), room.notebook("day1", ADA, wrong=[slip]).read_bytes())
    served.wait_for_marks()
    page = clients[JOSE].get(f"/work/{code_of(room, JOSE)}").text
    assert "needs a look from your teacher" in page
    assert "Ada" not in page
    assert statuses(room, code_of(room, ADA))[slip] == "right"


@pytest.mark.parametrize(
    ("content", "said"), [(b"%PDF-1.7", "This is a PDF"), (b'{"cells": [', "cut off"), (b"", "empty")]
)
def test_a_file_that_is_no_notebook_is_refused_at_once_in_words_for_the_student(room, served, content, said):
    served.set_open("day1")
    response = upload(served.student(ADA), code_of(room, ADA), content, "<b>.ipynb")
    assert response.status_code == 422
    assert said in response.text
    assert "Download it again" in response.text
    with room.record() as record:
        assert receipts_for(record, code_of(room, ADA)) == []


def test_work_that_was_acknowledged_is_marked_in_order_when_the_app_next_starts(room):
    code, slip = code_of(room, ADA), first_question(room)
    with room.record() as record:
        add_receipt(record, code, typed_work(room.answers("day1", ADA)))
        add_receipt(record, code, room.notebook("day1", ADA).read_bytes(), "mine.ipynb")
        add_receipt(record, code, typed_work(room.answers("day1", ADA, wrong=[slip])))
        assert len(receipts_for(record, code)) == MOST_UNMARKED
        with pytest.raises(InputError, match="still being marked"):
            add_receipt(record, code, b"{}")
    with serving(room) as served:
        served.wait_for_marks()
    assert statuses(room, code)[slip] == "wrong"


def test_the_teacher_sees_who_is_stuck_before_they_hand_in_and_can_collect_it(room, served):
    served.set_open("day1")
    teacher, slip = served.teacher(), first_question(room)
    for student in (ADA, JOSE):
        served.student(student).post(f"/work/{code_of(room, student)}/draft", data={f"q:{slip}": "777.7"})
    right = {f"q:{slip}": room.answers("day1", MINH)[slip]}
    served.student(MINH).post(f"/work/{code_of(room, MINH)}/draft", data=right)
    live = text_of(teacher.get("/handouts/day1/live"))
    assert "1a: A wrong answerJosé Núñez, Ada Okoro 0 of 3 handed in, 3 typing" in live
    with room.record() as record:
        record.run("UPDATE drafts SET saved_at = strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now', '-10 minutes')")
    assert "1b: Nothing typed for 4 minutes or moreMinh Nguyễn" in text_of(teacher.get("/handouts/day1/live"))
    assert statuses(room, code_of(room, ADA)) == {}
    teacher.post("/handouts/day1/collect?period=3")
    served.wait_for_marks()
    assert statuses(room, code_of(room, ADA))[slip] == "wrong"
    assert "2 of 3 handed in, 1 typing" in text_of(teacher.get("/handouts/day1/live"))


def test_old_typing_never_undoes_a_later_notebook(room, served):
    served.set_open("day1")
    ada, code = served.student(ADA), code_of(room, ADA)
    mended, only_typed, typed_later = list(answers := room.answers("day1", ADA))[:3]
    ada.post(f"/work/{code}/draft", data=fields({mended: "777.7", only_typed: answers[only_typed]}))
    upload(ada, code, room.notebook("day1", ADA, blank=[only_typed, typed_later]).read_bytes())
    served.wait_for_marks()
    assert "777.7" not in ada.get(f"/work/{code}/sheet").text
    served.teacher().post("/handouts/day1/collect")
    ada.post(f"/work/{code}/sheet", data=fields({typed_later: answers[typed_later]}))
    served.wait_for_marks()
    assert {statuses(room, code)[name] for name in answers} == {"right"}


def test_any_typing_comes_back_as_it_was_typed(room, served):
    served.set_open("day1")
    ada, code, name = served.student(ADA), code_of(room, ADA), first_question(room)

    @settings(max_examples=25)
    @given(st.text(min_size=1).filter(lambda text: text.strip() and "\r" not in text) | st.just('"><script>{{ 7*7 }}'))
    def check(text):
        assert ada.post(f"/work/{code}/draft", data={f"q:{name}": text, "q:no_such_question": "1"}).json["saved"]
        with room.record() as record:
            assert stored_draft(record, code, "student").typed == {name: text}
        assert "<script>" not in ada.get(f"/work/{code}/sheet").text

    check()


def test_erasing_a_student_takes_their_code_drafts_and_receipts(room, served):
    served.set_open("day1")
    ada, code, access_code = served.student(ADA), code_of(room, ADA), served.access_code(ADA)
    ada.post(f"/work/{code}/sheet", data={f"q:{first_question(room)}": "98765.4321"})
    served.wait_for_marks()
    teacher = served.teacher()
    assert "Erased" in served.finish(teacher, teacher.post(f"/student/erase?id={ADA}", data={"sure": "on"})).text
    stored = (room.folder / "handprop.sqlite").read_bytes()
    assert [each for each in (access_code, code, "98765.4321") if each.encode() in stored] == []
    assert ada.get("/work").status_code == 401


def without_answers(sheet):
    """The same sheet with every answer, and every step that is not shown, changed."""
    data = json.loads(sheet.model_dump_json())
    for problem in data["problems"]:
        for step in problem["steps"]:
            step["value"] = step["value"] if step["shown"] else "424242"
        for question in problem["questions"]:
            question.update(answer="424242", model_answer="424242", rubric=["424242"], calls=[])
    return type(sheet).model_validate(data)


@pytest.mark.parametrize("name", ["primer", "day1", "day2", "day3", "day4", "day5", "assessment"])
def test_a_sheet_on_screen_has_a_box_for_each_question_and_owes_nothing_to_the_key(tmp_path, name):
    needs = [frozenset(), frozenset({"frames", "extension", "large-print"})]
    with serving(Classroom.at(tmp_path)) as served, served.app.test_request_context():
        show = served.app.jinja_env.get_template("web/sheet.html").module.whole_sheet
        for sheet in Dealer(Catalog().assignment(name), "seed", textbook=True).deal(needs):
            page = show(sheet, problem_views(sheet), {})
            asked = [name for name, question in sheet.questions.items() if question.kind != "code"]
            assert sorted(set(re.findall(r'name="q:(\w+)"', page))) == sorted(asked)
            assert len(ids := re.findall(r' id="(q-\w+)"', page)) == len(set(ids))
            other = without_answers(sheet)
            assert show(other, problem_views(other), {}) == page

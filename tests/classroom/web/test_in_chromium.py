"""The app as a teacher and a student use it. Every page on the way is checked with axe-core."""

import csv
import json
import re
from base64 import b64encode

from playwright.sync_api import expect
from support.browser import PHONE, assert_accessible, serving
from support.classes import ADA, JOSE, MINH, ROSTER, Classroom, fill_notebook
from support.school import zipped

from handprop.classroom.record.sheets import load_sheet
from handprop.classroom.results import result_for


def follow(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()
    assert_accessible(page)


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, packed]) => {
            const held = new DataTransfer();
            held.items.add(new File([Uint8Array.from(atob(packed), (each) => each.charCodeAt(0))], name));
            return held;
        }""",
        [name, b64encode(content).decode()],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def keys(page, *pressed):
    """The last key leads to another page."""
    for key in pressed[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(pressed[-1])


def test_a_teacher_goes_from_roster_to_gradebook(browser, tmp_path):
    room = Classroom.at(tmp_path)
    with serving(room) as served:
        page = served.page(browser)
        assert_accessible(page)
        page.get_by_label("Or paste names").fill(ROSTER)
        follow(page, "button", "Make the class")
        page.get_by_role("button", name="Make worksheets for Day 2").click()
        worksheets = page.get_by_role("link", name="Print Period 3").get_attribute("href")
        assert page.request.get(worksheets).body().startswith(b"%PDF")
        assert_accessible(page)

        code = room.key("day2")[MINH]["code"]
        with room.record() as record:
            sheet = load_sheet(record, code)
        written = next(each for each in sheet.questions.values() if each.kind == "written" and each.points)
        follow(page, "link", "Marks")
        said = {written.name: '"Each weight <b>scales</b> the blame."'}
        notebooks = {f"{each}.ipynb": room.notebook("day2", each, **said).read_bytes() for each in (ADA, JOSE)}
        drop(page, "work.zip", zipped(notebooks))
        expect(page.get_by_text("Read 2 files.")).to_be_visible()
        assert_accessible(page)

        # Paper, by the keyboard alone: the first answer differs, the second follows from it, and the third is blank.
        follow(page, "link", "Paper")
        page.keyboard.type("ngu")
        keys(page, "Enter")
        first, second, third = list(sheet.key)[:3]
        page.keyboard.type("0")
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        page.keyboard.press("Space")
        for _ in (problem for problem in sheet.problems if any(each.answer for each in problem.questions)):
            page.keyboard.press("Shift+Enter")
        expect(page.get_by_role("button", name="Confirm this sheet")).to_be_focused()
        expect(page.locator(f"#mark-{third}")).to_contain_text("Blank")
        expect(page.locator(f"#mark-{first}")).to_contain_text("Wrong")
        assert_accessible(page)
        with room.record() as record:
            assert not result_for(record, code).handed_in
            keys(page, "Enter")
            marks = result_for(record, code).marks
        assert [marks[each].status for each in (first, second, third)] == ["wrong", "right", "blank"]
        assert {marks[each].status for each in list(sheet.key)[3:]} == {"right"}
        expect(page.get_by_label("Sheet code or name")).to_be_focused()

        follow(page, "link", "To mark")
        follow(page, "link", f"Mark {written.number}")
        expect(page.get_by_text("Each weight <b>scales</b> the blame.")).to_be_visible()
        keys(page, "1", "c", *"Good", "Enter")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Nothing is ticked")
        keys(page, "1", "0", "Enter")
        expect(page.get_by_text("Read it on their paper")).to_be_visible()
        keys(page, "1", "Enter")
        expect(page.get_by_text(f"That was the last answer to {written.number}.")).to_be_visible()
        with room.record() as record:
            given = [
                result_for(record, room.key("day2")[each]["code"]).hand_marks[written.name] for each in (JOSE, ADA)
            ]
        assert [(each.rubric, each.comment) for each in given] == [((1,), "Good"), ((), "")]

        for name in (
            "Report",
            "Marks",
            "Minh Nguyễn",
            "Their feedback",
            "Online",
            "Share",
            "Slips to print",
            "Students",
        ):
            follow(page, "link", name)
        follow(page, "link", "Ada Okoro")
        follow(page, "link", "Gradebook")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download CSV").click()
        rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
        assert {row["id"]: row for row in rows} == room.gradebook()
        assert all(row["day2"] for row in room.gradebook().values())

        page.set_viewport_size(PHONE)
        tabs = (f"/handouts/day2{tab}" for tab in ("", "/marks", "/online", "/report"))
        for address in ("/", "/preview/day3", *tabs, f"/sheets/{code}", f"/sheets/{code}/paper", "/gradebook"):
            page.goto(address)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address


def test_a_student_goes_from_sign_in_to_feedback_and_loses_nothing_on_the_way(browser, tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    (first, right), (second, also_right), *_ = room.answers("day1", ADA).items()
    with serving(room) as served:
        teacher = served.page(browser)
        teacher.goto("/handouts/day1/online")
        follow(teacher, "button", "Open it")
        page = served.page(browser, None, PHONE)
        assert_accessible(page)
        page.keyboard.type(served.access_code(ADA).lower())
        keys(page, "Enter")
        assert_accessible(page)
        follow(page, "link", "Day 1")
        follow(page, "link", "Open your sheet")

        page.get_by_role("textbox", name=re.compile("^1a ")).fill("777.7")
        expect(page.get_by_text("Saved.")).to_be_visible()
        page.context.set_offline(True)
        page.keyboard.press("Enter")
        page.keyboard.type(also_right)
        expect(page.get_by_role("alert")).to_contain_text("Your typing is kept")
        page.get_by_role("button", name="Hand in").click()
        expect(page.get_by_text("handprop cannot be reached")).to_be_visible()
        page.route("**/draft", lambda route: route.abort())
        page.context.set_offline(False)
        page.reload()
        expect(page.locator(f"#q-{first}")).to_have_value("777.7")
        expect(page.locator(f"#q-{second}")).to_have_value(also_right)
        page.unroute("**/draft")
        expect(page.get_by_text("Saved.")).to_be_visible()
        assert page.evaluate("localStorage.length") == 0

        teacher.bring_to_front()
        expect(teacher.get_by_text("1a: A wrong answer")).to_be_visible()
        page.get_by_role("button", name="Hand in").click()
        expect(page.get_by_text("Receipt 1:")).to_be_visible()
        expect(page.get_by_text("Work this one again")).to_be_visible()
        assert_accessible(page)

        chooser = page.get_by_label("Hand in your notebook")
        chooser.set_input_files({"name": "mine.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"})
        expect(page.get_by_role("alert")).to_contain_text("This is a PDF, not a notebook. Download it again")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download your notebook").click()
        notebook = json.loads(fill_notebook(download.value.path().read_bytes(), {first: f"worked_out({right})"}))
        notebook["cells"].insert(0, {"cell_type": "code", "source": "def worked_out(value):\n    return value"})
        notebook = json.dumps(notebook).replace(f'\\"worked_out({right})\\"', f"worked_out({right})").encode()
        chooser.set_input_files({"name": "mine.ipynb", "mimeType": "application/json", "buffer": notebook})
        expect(page.get_by_text("Receipt 2:", exact=True)).to_be_visible()
        expect(page.get_by_role("heading", name=re.compile("^2 of "))).to_be_visible()

        teacher.get_by_label("the right working once it is closed").check()
        follow(teacher, "button", "Save")
        follow(teacher, "button", "Close it")
        page.reload()
        expect(page.get_by_role("heading", name="All your answers")).to_be_visible()
        assert_accessible(page)
        follow(page, "button", "Sign out")
        page.go_back()
        expect(page.get_by_role("heading", name="Sign in first")).to_be_visible()
        assert_accessible(page)

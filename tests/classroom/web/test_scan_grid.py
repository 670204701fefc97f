import re

import pytest
from playwright.sync_api import expect
from support.browser import PHONE, assert_accessible, serving
from support.classes import ADA, JOSE, MINH
from support.paper import Paper

from handprop.grader.scan.simulated.pile import blot_code
from handprop.grader.scan.simulated.writing import Entry

ADAS = {"park_top_error_1": "7", "park_bottom_error_1": "3"}
JOSES = {"park_top_error_1": None, "park_bottom_error_1": "52", "word_1": None, "say_why": None}


@pytest.fixture
def paper(tmp_path):
    return Paper.copy(tmp_path)


def wait_for_grid(page, group):
    page.wait_for_url(f"**/scans/quiz/{group}*")
    page.locator(".readings input:focus").wait_for()
    page.wait_for_function(
        "() => [...document.querySelectorAll('.readings li:not([hidden]) img')].every((each) => each.naturalWidth)"
    )


def test_a_pile_goes_from_upload_through_the_grid_to_the_gradebook(paper, browser):
    corrected = paper.right(ADA)["music_crowd_error"]
    adas = paper.pages(ADA, **ADAS, music_crowd_error=Entry(corrected, "corrected", struck="61"))
    joses = paper.pages(JOSE, 1, **JOSES)
    blot_code(joses[0])
    pile = paper.pdf([joses[1], *adas, joses[0]])
    with serving(paper.room) as served:
        page = served.page(browser)
        page.goto("/handouts/quiz/marks")
        page.locator("input[type=file]").set_input_files(pile)
        page.get_by_role("link", name="Scans", exact=True).click()

        page.get_by_role("heading", name="Pages to place").wait_for()
        assert_accessible(page)
        page.get_by_role("button", name="It is page 1 of José").click()
        page.get_by_text("Every page is in its place.").wait_for()
        written = {
            str(card["id"]): (paper.right(student) | changes).get(name) or ""
            for student, changes in ((ADA, ADAS), (JOSE, JOSES))
            for name, card in paper.cards(student).items()
        }
        has_unsure = page.get_by_role("link", name="Hard to read").count()
        page.get_by_role("link", name=re.compile(r"Confirm \d+ readings")).click()

        if has_unsure:
            wait_for_grid(page, "unsure")
            for box in page.locator(".readings input").all():
                box.fill(written[box.get_attribute("name")])
            page.keyboard.type("\n\n")
        wait_for_grid(page, "corrected")
        page.keyboard.press("p")
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        page.keyboard.type("1,200\n\n")
        expect(page.get_by_role("alert")).to_contain_text("not one clear answer")
        page.keyboard.type(f"{corrected}\n\n")

        for group in ("wrong", "blank"):
            wait_for_grid(page, group)
            shown = {box.get_attribute("name"): box.input_value() for box in page.locator(".readings input").all()}
            assert len(shown) > 1
            assert shown.items() <= written.items()
            assert_accessible(page)
            page.keyboard.press("Enter")
        page.get_by_text("No scanned answer or page waits for you.").wait_for()

        page.goto(f"/sheets/{paper.code(ADA)}/questions/say_why")
        page.wait_for_function("() => document.querySelector('img.cut-out').naturalWidth > 800")
        page.get_by_label("Says why.").check()
        page.get_by_role("button", name="Save").click()
        page.wait_for_url(lambda url: "/questions/" not in url)

        page.get_by_role("link", name="Gradebook").click()
        expect(page.get_by_role("row", name="Ada Okoro").get_by_role("cell").last).to_have_text("9/11")
        expect(page.get_by_role("row", name="José").get_by_role("cell").last).to_have_text("7/11")
        expect(page.get_by_role("row", name="Minh").get_by_role("cell").last).to_have_text("")


def test_enter_confirms_only_what_is_on_the_screen_and_not_left_for_later(paper, browser):
    paper.grade(paper.pdf(paper.pages(ADA)))
    with serving(paper.room) as served:
        page = served.page(browser, viewport=PHONE)
        page.goto("/scans/quiz/settled")
        wait_for_grid(page, "settled")
        assert_accessible(page)
        shown = page.locator(".readings li:visible")
        assert 2 < shown.count() < 10
        last = shown.last.bounding_box()
        assert last["y"] + last["height"] <= page.locator(".keys").bounding_box()["y"]
        left, changed, *agreed = (int(each.locator("input").get_attribute("name")) for each in shown.all())
        page.keyboard.type("?")
        page.keyboard.press("ArrowDown")
        page.keyboard.type("x\n\n")
        page.wait_for_url("**start=1")
    confirmed = {card["id"]: card["text"] for card in paper.cards(ADA).values() if card["group"] == "confirmed"}
    assert confirmed.keys() == {changed, *agreed}
    assert confirmed[changed] == "x"
    assert left not in confirmed


def test_pages_are_set_aside_brought_back_and_given_up_on(paper):
    paper.grade(paper.pdf(paper.pages(ADA)[:1]))
    code, scanned = paper.code(ADA), paper.review()["missing"][0]["scan_page"]
    with serving(paper.room) as served:
        teacher = served.teacher()

        def post(address, **fields):
            return teacher.post(f"/scans/quiz/{address}", data=fields, follow_redirects=True)

        assert f"/scanned/pages/{scanned}.jpg" in teacher.get(f"/scanned/sheets/{code}").text
        assert "Never handed in (1)" in post("absent", code=code, page=2).text
        assert paper.statuses(ADA)["music_crowd"] == "blank"
        assert "Missing pages" in post("absent", code=code, page=2, undo=1).text
        assert "Set aside (1)" in post(f"pages/{scanned}", discard=1).text
        assert paper.room.gradebook()[ADA]["quiz"] == ""
        assert "pages 1 to 2" in post(f"pages/{scanned}", code=paper.code(MINH), page="two").text
        assert "placed and read" in post(f"pages/{scanned}", code=code, page=1).text
        assert paper.room.gradebook()[ADA]["quiz"] == "4"
        for nonsense in ([], {"a": "1"}, {"1": 1}, {"9" * 30: "1"}):
            assert teacher.post("/scans/quiz/wrong", json=nonsense).status_code == 400


def test_only_the_teacher_sees_a_scan(paper):
    paper.grade(paper.pdf(paper.pages(ADA)[1:]))
    card = paper.cards(ADA)["music_crowd"]
    pictures = (f"readings/{card['id']}", f"pages/{card['scan_page']}", f"sheets/{card['code']}/say_why")
    with serving(paper.room) as served:
        for client, status in ((served.teacher(), 200), (served.student(JOSE), 403), (served.stranger(), 401)):
            assert [client.get(f"/scanned/{each}.jpg").status_code for each in pictures] == [status] * 3

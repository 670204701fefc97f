import pytest
from playwright.sync_api import expect
from support.browser import PHONE, assert_accessible, serving
from support.classes import ADA
from support.exploring import class_with


@pytest.fixture
def served(tmp_path):
    with serving(class_with(tmp_path, "day2")) as served:
        yield served


def settled(page):
    page.wait_for_selector('#explorer[data-waiting="0"]')
    return page


def keys(page, *pressed):
    for key in pressed:
        settled(page).keyboard.press(key)
    return settled(page)


def on_diagram(page, name):
    return settled(page).locator(f"#diagram .mark[data-name={name}]").text_content()


def train(page):
    page.get_by_role("button", name="Train for").click()
    page.get_by_role("button", name="Train for").wait_for()


def test_a_teacher_at_the_projector(served, browser):
    page = served.page(browser)
    page.get_by_role("link", name="Explorer").click()
    assert_accessible(page)
    page.get_by_role("link", name="The talent show").click()

    settled(page).get_by_label("Your guess").focus()
    keys(page, "7", "Enter")
    assert "It looks as if" in page.get_by_role("status").text_content()
    assert page.locator("#onward").text_content() == "Reveal"
    assert_accessible(page)
    keys(page, "8", "Enter", "Enter", "7", "Enter")
    assert "2 × 2 + 3 × 1 = 7" in page.get_by_role("status").text_content()
    keys(page, "PageDown", "PageDown")
    assert on_diagram(page, "audience") == "110"
    assert page.locator("#onward").bounding_box()["y"] < 768 - 60

    page.get_by_label("Acts", exact=True).fill("lots")
    keys(page, "Enter")
    assert "Type one number" in page.get_by_role("alert").text_content()
    page.get_by_label("Acts", exact=True).fill("4")
    keys(page, "Enter")
    assert on_diagram(page, "audience") == "160"
    page.locator("#diagram .mark[data-name=top_audience_weight]").click()
    assert settled(page).locator(".wire.path").count() == 2
    page.locator("#lit-weight").fill("1")
    keys(page, "Enter")
    page.reload()
    assert on_diagram(page, "audience") == "120"
    page.get_by_text("Change every weight").click()
    expect(page.locator("#weights").get_by_label("Weight from Top to Audience")).to_have_value("1")

    page.goto("/explore/harbor")
    settled(page).get_by_role("button", name="Swift mode").click()
    train(page)
    page.get_by_role("button", name="Testing data").click()
    assert "300 epochs" in settled(page).locator("#progress").text_content()
    assert "Testing day" in page.locator("#results").text_content()
    assert_accessible(page)


def test_a_student_on_a_phone(served, browser):
    page = served.page(browser, ADA, PHONE)
    page.goto("/explore/city-park")
    settled(page).get_by_label("Walkers", exact=True).fill("55")
    keys(page, "Enter")
    served.set_open("day2")
    page.reload()
    assert on_diagram(page, "walkers") != "55"
    assert not page.get_by_label("Walkers", exact=True).is_editable()
    page.get_by_role("button", name="Reveal", exact=True).click()
    assert_accessible(settled(page))

    page.goto("/explore/next-word")
    settled(page).get_by_role("button", name="Swift mode").click()
    train(page)
    page.get_by_label("Type a word").fill("is")
    keys(page, "Enter")
    assert page.locator(".chances button").first.inner_text().split() == ["big", "0.43"]
    assert_accessible(page)

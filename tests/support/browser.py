"""The app, to test with: through Flask's client, or in real Chromium.

with serving(Classroom.copy(tmp_path, "day1")) as served:
    served.teacher().get("/")
    with chromium() as browser:
        page = served.page(browser, ADA)
        assert_accessible(page)
"""

import re
import time
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from flask.testing import FlaskClient
from markupsafe import Markup
from playwright.sync_api import sync_playwright
from support.programs import require

from handprop.classroom.record.access_codes import access_codes
from handprop.classroom.record.openings import Opening, store_opening
from handprop.classroom.record.receipts import unmarked
from handprop.classroom.web.server import Server

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 375, "height": 740}
TEACHER = "teacher"


def wait_for(condition):
    give_up = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def text_of(response):
    """What a page says, without its markup."""
    return Markup(re.sub(r"(?s)<style.*?</style>", "", response.text)).striptags()


class Client(FlaskClient):
    """Sends the CSRF token, as the app's own pages do."""

    def read_token(self):
        self.environ_base["HTTP_X_CSRFTOKEN"] = re.search(
            r'name="csrf-token" content="([^"]+)"', self.get("/", follow_redirects=True).text
        )[1]
        return self


class Served:
    def __init__(self, room, server):
        self.room, self.app, self.site = room, server.app, server.site
        self.url = f"http://127.0.0.1:{self.site.port}"
        self.app.test_client_class = Client
        self.browser_faults = []

    def access_code(self, student):
        with self.room.record() as record:
            return access_codes(record)[student]

    def set_open(self, handout, is_open=True, feedback="at-once"):
        with self.room.record() as record:
            store_opening(record, handout, Opening(is_open, feedback))

    def finish(self, client, started):
        """Wait for the job that a response started, and return the page that shows its outcome."""
        assert started.status_code == 302, started.text
        wait_for(lambda: not self.site.jobs.running)
        return client.get(started.location, follow_redirects=True)

    def wait_for_marks(self):
        with self.room.record() as record:
            wait_for(lambda: not unmarked(record, "typed") and not unmarked(record, "notebook"))

    def stranger(self):
        return self.app.test_client().read_token()

    def teacher(self):
        client = self.app.test_client()
        client.get("/teacher", query_string={"secret": self.site.teacher_secret})
        return client.read_token()

    def student(self, student):
        client = self.stranger()
        assert client.post("/", data={"code": self.access_code(student)}).status_code == 302
        return client.read_token()

    def page(self, browser, who=TEACHER, viewport=LAPTOP):
        """A window of its own, signed in as the teacher, as the student with this id, or for None as nobody."""
        page = browser.new_context(viewport=viewport, base_url=self.url).new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: self.browser_faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.browser_faults.append(line.text))
        page.goto(self.site.teacher_link if who == TEACHER else "/")
        if who not in (TEACHER, None):
            page.get_by_label("Your access code").fill(self.access_code(who))
            page.get_by_role("button", name="Sign in").click()
            page.get_by_role("button", name="Sign out").wait_for()
        return page


@contextmanager
def serving(room, shared=True):
    """The class on a free loopback port. A script's error in any of its pages fails the test."""
    with Server(room.folder, 0, shared) as server:
        served = Served(room, server)
        yield served
    assert served.browser_faults == []


@contextmanager
def chromium():
    """Starting it is slow, so share one among a module's tests."""
    path = require("chromium")
    offline = [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=offline)
        try:
            yield browser
        finally:
            browser.close()


def assert_accessible(page):
    """axe-core finds no serious fault, and the page is no wider than its window."""
    serious = [
        (fault["id"], [node["html"][:200] for node in fault["nodes"][:3]])
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]
    assert serious == [], (page.url, serious)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"

"""Every route of the app, whoever added it, as a stranger and as another student."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from flask import Blueprint
from support.browser import serving, text_of, wait_for
from support.classes import ADA, JOSE, MINH, Classroom
from werkzeug.routing.converters import AnyConverter, NumberConverter

from handprop.classroom.web.throttle import FREE_MISSES, Crowded, Throttle

PUBLIC = {"static", "entrance.home", "entrance.teacher", "entrance.student", "entrance.sign_out", "entrance.font"}
NOT_TEACHERS = ("work", "explorer")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    room = Classroom.copy(tmp_path_factory.mktemp("access"), "day1")
    room.grade("day1", room.table(room.row("day1", ADA)))
    with serving(room) as served:
        served.set_open("day1", feedback="released")
        yield served


def every_request(served):
    """Each method of each route, aimed at Ada's real sheet wherever it takes one."""
    sheet = served.room.key("day1")[ADA]
    known = {"code": sheet["code"], "handout": "day1", "question": next(iter(sheet["answers"]))}
    known["path"] = "day1/teacher/key.json"
    for rule in served.app.url_map.iter_rules():
        values = {}
        for name, converter in rule._converters.items():
            if isinstance(converter, AnyConverter):
                values[name] = min(converter.items)
            else:
                values[name] = 1 if isinstance(converter, NumberConverter) else known.get(name, "talent-show")
        address = rule.build(values)[1] + f"?id={ADA}&student={ADA}&code={sheet['code']}"
        for method in rule.methods - {"OPTIONS", "HEAD"}:
            yield rule, method, address


def assert_says_nothing_of_ada(served, response):
    for secret in ("Okoro", served.access_code(ADA), served.site.teacher_secret):
        assert secret not in response.text


def dump(served):
    with served.room.record() as record:
        return list(record.connection.iterdump())


def test_a_stranger_gets_nothing_and_changes_nothing(served):
    served.access_code(ADA)
    before, tried = dump(served), set()
    for rule, method, address in every_request(served):
        response = served.stranger().open(address, method=method)
        assert rule.endpoint in PUBLIC or response.status_code == 401, (method, address)
        assert_says_nothing_of_ada(served, response)
        assert "day1" not in response.text
        tried.add(rule.endpoint)
    assert tried == set(served.app.view_functions)
    assert dump(served) == before


def test_a_student_reaches_no_teachers_page_and_no_classmates_work(served):
    jose = served.student(JOSE)
    before = dump(served)
    for rule, method, address in every_request(served):
        if rule.endpoint in PUBLIC:
            continue
        response = jose.open(address, method=method, data={"q:x": "1"})
        if rule.endpoint.partition(".")[0] not in NOT_TEACHERS:
            assert response.status_code == 403, (method, address)
        elif "code" in rule.arguments:
            assert response.status_code in (403, 404), (method, address)
        assert_says_nothing_of_ada(served, response)
    assert dump(served) == before


def test_no_form_is_taken_without_its_token(served):
    clients = served.teacher(), served.student(ADA)
    before = dump(served)
    for client in clients:
        del client.environ_base["HTTP_X_CSRFTOKEN"]
        for _, method, address in every_request(served):
            if method != "GET":
                response = client.open(address, method=method)
                assert response.status_code == 403 or "out of date" in response.text, address
    assert dump(served) == before


def test_a_route_that_names_no_audience_is_refused_to_all(tmp_path):
    with serving(Classroom.at(tmp_path)) as served:
        forgotten = Blueprint("forgotten", __name__)
        forgotten.get("/forgotten", endpoint="page")(lambda: "open")
        served.app.register_blueprint(forgotten)
        assert served.stranger().get("/forgotten").status_code == 401
        assert served.teacher().get("/forgotten").status_code == 403


@pytest.mark.parametrize(
    ("host", "alone", "shared"),
    [
        ("127.0.0.1:8150", 200, 200),
        ("localhost:8150", 200, 200),
        ("192.0.2.7:8150", 400, 200),
        ("elsewhere.example", 400, 400),
        ("127.0.0.1.elsewhere.example", 400, 400),
        ("[", 400, 400),
    ],
)
def test_it_answers_only_to_its_own_names(tmp_path, host, alone, shared):
    for is_shared, status in ((False, alone), (True, shared)):
        with serving(Classroom.at(tmp_path), is_shared) as served:
            assert served.app.test_client().get("/", environ_overrides={"HTTP_HOST": host}).status_code == status


def test_the_teachers_link_must_be_this_runs(served):
    for secret in ("", "é", served.site.teacher_secret[:-1]):
        client = served.stranger()
        assert client.get("/teacher", query_string={"secret": secret}).status_code == 401
        assert client.get("/assignments").status_code == 401


def test_an_access_code_is_read_however_it_is_typed_and_a_sheet_code_is_none(served):
    client = served.stranger()
    refused = client.post("/", data={"code": served.room.key("day1")[ADA]["code"]})
    assert (refused.status_code, "code from a worksheet" in refused.text) == (401, True)
    typed = f" {served.access_code(ADA).lower().replace('-', ' ')} "
    assert "Ada Okoro" in text_of(client.post("/", data={"code": typed}, follow_redirects=True))


def test_a_new_code_or_leaving_signs_a_student_out(served):
    teacher, minh, old = served.teacher(), served.student(MINH), served.access_code(MINH)
    teacher.post(f"/student/code?id={MINH}")
    assert minh.get("/work").status_code == 401
    assert served.stranger().post("/", data={"code": old}).status_code == 401
    minh = served.student(MINH)
    teacher.post(f"/student/left?id={MINH}")
    assert minh.get("/work").status_code == 401


def test_students_stay_signed_in_over_a_restart_but_only_while_it_is_shared(tmp_path):
    room = Classroom.make(tmp_path)
    with serving(room) as first:
        name = first.app.config["SESSION_COOKIE_NAME"]
        cookies = [client.get_cookie(name).value for client in (first.student(ADA), first.teacher())]
    for shared, statuses in ((True, [200, 401]), (False, [401, 401])):
        with serving(room, shared) as again:
            for cookie, address, status in zip(cookies, ("/work", "/students"), statuses, strict=True):
                client = again.app.test_client()
                client.set_cookie(again.app.config["SESSION_COOKIE_NAME"], cookie)
                assert client.get(address).status_code == status
            signing_in = again.stranger().post("/", data={"code": again.access_code(ADA)})
            assert signing_in.status_code == (302 if shared else 401)


@pytest.mark.parametrize(
    "path", ["handprop.sqlite", "../roster.csv", "day1/../../roster.csv", ".locks", "%2e%2e/roster.csv"]
)
def test_even_the_teacher_downloads_only_outputs(served, path):
    assert served.teacher().get(f"/files/{path}").status_code == 404


def test_uploads_past_their_limits_are_refused_by_name(served):
    code, too_much = served.room.key("day1")[ADA]["code"], b" " * (27 * 2**20)
    for client, address in ((served.student(ADA), f"/work/{code}/notebook"), (served.teacher(), "/students")):
        response = client.post(address, data={"file": (io.BytesIO(too_much), "large")})
        assert (response.status_code, "25 MB" in response.text) == (413, True)
    assert served.student(ADA).post(f"/work/{code}/draft", data={"x": " " * 2**21}).status_code == 413


def test_pages_load_nothing_from_elsewhere_and_are_not_kept(served):
    response = served.teacher().get("/assignments")
    assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert response.headers["Cache-Control"] == "no-store"
    assert not re.search(r'(src|href)="(https?:)?//', response.text)


class Clock:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_guesses_slow_to_one_a_second_and_the_class_still_gets_in(served, monkeypatch):
    clock = Clock()
    monkeypatch.setattr(served.site, "throttle", Throttle(clock, clock.sleep))
    guesser = served.stranger()
    for _ in range(FREE_MISSES + 20):
        assert guesser.post("/", data={"code": "CCCCC-CCCCC"}).status_code == 401
    assert clock.now == 20
    elsewhere = served.stranger().post("/", data={"code": "C"}, environ_base={"REMOTE_ADDR": "192.0.2.9"})
    assert (elsewhere.status_code, clock.now) == (401, 20)
    for student in (ADA, JOSE, ADA, JOSE):
        served.student(student)
    assert clock.now == 21


def test_guesses_sent_at_once_are_not_looked_at():
    go_on, looked = Event(), []
    throttle = Throttle(Clock(), lambda seconds: go_on.wait())
    for _ in range(FREE_MISSES):
        throttle.attempt("here", lambda: None)
    with ThreadPoolExecutor(20) as pool:
        guesses = [pool.submit(throttle.attempt, "here", lambda: looked.append(1)) for _ in range(20)]
        wait_for(lambda: sum(each.done() for each in guesses) == 12)
        go_on.set()
    assert (sum(isinstance(each.exception(), Crowded) for each in guesses), len(looked)) == (12, 8)

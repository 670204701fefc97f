"""Students handing in to `handprop serve`, which runs in a process of its own."""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from werkzeug.test import encode_multipart

# The command itself, but on a computer with no network, so that --share listens on loopback alone.
SERVE = (
    *(sys.executable, "-c"),
    "from handprop.classroom import cli; from handprop.classroom.web import server; "
    "server.network_addresses = list; cli.main()",
    *("serve", "--share", "--no-browser", "--port", "0"),
)


@dataclass(frozen=True)
class HandIn:
    access_code: str
    sheet_code: str
    way: str  # "notebook" or "sheet"
    form: tuple[str, bytes]  # as `encode_multipart` gives it


class Lesson(threading.Thread):
    """Hands everything in, waits for its marks and stops the app. It gives up if the app goes away."""

    def __init__(self, process, work):
        super().__init__(daemon=True)
        self.process, self.work = process, work
        self.acknowledged, self.refusals, self.finished = [], [], False
        self.start()

    def run(self):
        ports = (re.search(rb"http://[^:]+:(\d+)/teacher", line) for line in self.process.stdout)
        if not (port := next(filter(None, ports), None)):
            return
        try:
            waiting = [(self._hand_in(f"http://127.0.0.1:{int(port[1])}", each), each) for each in self.work]
            for ask, each in waiting:
                while not json.loads(ask(f"/work/{each.sheet_code}/progress"))["finished"]:
                    time.sleep(0.2)
            self.finished = True
        except HTTPError as refusal:
            self.refusals.append(f"{refusal.url}: {refusal}")
        except (OSError, HTTPException):
            return
        self.process.terminate()

    def _hand_in(self, address, work):
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

        def ask(path, form=None):
            request = Request(address + path)
            if form:
                boundary, request.data = form
                request.add_header("Content-Type", f'multipart/form-data; boundary="{boundary}"')
                request.add_header("X-CSRFToken", re.search(r'name="csrf-token" content="([^"]+)"', ask("/"))[1])
            with browser.open(request) as reply:
                return reply.read().decode()

        ask("/", encode_multipart({"code": work.access_code}))
        ask(f"/work/{work.sheet_code}/{work.way}", work.form)
        self.acknowledged.append(work.sheet_code)
        return ask

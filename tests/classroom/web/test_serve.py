"""`handprop serve` as a process, and its workers."""

import http.client
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from support.browser import wait_for
from support.classes import ADA, HANDPROP, Classroom

from handprop.classroom.record.receipts import add_receipt, unmarked
from handprop.classroom.web import paper
from handprop.classroom.web.server import Server
from handprop.classroom.web.typing_in import typed_work
from handprop.classroom.web.worker import Worker, WorkerFault
from handprop.engine.errors import InputError


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_it_listens_on_loopback_prints_its_link_and_leaves_no_process(tmp_path, stop):
    room = Classroom.copy(tmp_path, "day1")
    command = [*HANDPROP, "serve", "--port", "0", "--no-browser", "--class", room.folder]
    with room.record() as record:
        add_receipt(record, room.key("day1")[ADA]["code"], typed_work(room.answers("day1", ADA)))
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serve:
            try:
                link = urlsplit(next(found[0] for line in serve.stdout if (found := re.search(r"http://\S+", line))))
                connection = http.client.HTTPConnection(link.netloc)
                connection.request("GET", f"{link.path}?{link.query}")
                assert connection.getresponse().headers["Location"] == "/assignments"
                process = psutil.Process(serve.pid)
                listening = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
                assert listening == [("127.0.0.1", link.port)]
                wait_for(lambda: not unmarked(record, "typed"))
                children = process.children(recursive=True)
            finally:
                getattr(serve, stop)()
    assert children
    wait_for(lambda: all(map(is_gone, children)))


def test_a_port_that_is_taken_says_what_to_do(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in Classroom.at(tmp_path).refusal("serve", "--port", taken.getsockname()[1])


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_shared_address_refuses_a_large_body_before_reading_it(tmp_path):
    with Server(tmp_path, 0, True, ["127.0.0.2"]) as server:
        connection = http.client.HTTPConnection("127.0.0.2", server.site.port)
        connection.request("GET", "/")
        assert b"Your access code" in connection.getresponse().read()
        connection.request("POST", "/", headers={"Content-Length": str(27 * 2**20)})
        assert connection.getresponse().status == 413


def test_a_worker_passes_on_refusals_and_outlives_faults(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    code, worker = room.key("day1")[ADA]["code"], Worker(room.folder)
    try:
        with pytest.raises(InputError, match="No sheet in this class"):
            worker.call(paper.confirm, "nobody", {})
        with pytest.raises(WorkerFault, match="fault of its own"):
            worker.call(paper.confirm, code, None)
        worker._process.kill()
        worker._process.wait()
        assert worker.call(paper.confirm, code, {}) == []
    finally:
        worker.close()

"""Which sandbox is used, and what happens where there is none."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.submissions import read, require_sandbox

from handprop.engine.errors import InputError
from handprop.grader.notebook.reading import NO_SANDBOX
from handprop.grader.sandbox import Sandbox, Unavailable, sandbox_report
from handprop.grader.sandbox.downloads import NUMPY, PYODIDE, fetch
from handprop.grader.sandbox.wasm_setup import prepared_folder


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The folder behind an empty package index of our own."""
    folder = tmp_path / "mirror"
    (folder / "pyodide" / "-").mkdir(parents=True)
    (folder / "numpy").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for setting in ("PIP_INDEX_URL", "NPM_CONFIG_REGISTRY"):
            monkeypatch.setenv(setting, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


@pytest.fixture(scope="module")
def real_cache():
    require_sandbox("wasm")
    return prepared_folder(print).parent


def test_with_no_sandbox_code_is_never_run_and_the_teacher_is_told_why(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("HANDPROP_CACHE", str(tmp_path / "cache"))
    ran = tmp_path / "ran"
    with Sandbox("wasm") as sandbox:
        answers = read(sandbox, f"top = 2 × 3\nbottom = open({str(ran)!r}, 'w').write('x')")
    assert (answers["top"].number, answers["bottom"].doubt, ran.exists()) == ("6", NO_SANDBOX, False)
    assert "Pyodide could not be downloaded" in sandbox.refusal
    assert f"copy {PYODIDE.file_name} into" in sandbox_report(("wasm",))["wasm"]


@pytest.mark.parametrize("python", [shutil.which("false") or os.devnull, os.devnull], ids=["stops", "forbidden"])
def test_the_portable_sandbox_is_chosen_where_the_native_one_cannot_start(real_cache, monkeypatch, python):
    monkeypatch.delenv("HANDPROP_SANDBOX", raising=False)
    monkeypatch.setattr("sys.executable", python)
    with Sandbox() as sandbox:
        assert read(sandbox, "top = int(1)")["top"].number == "1"
    assert (sandbox.kind, list(sandbox.problems), sandbox.refusal) == ("wasm", ["native"], None)


def test_the_environment_chooses_unless_the_caller_does(real_cache, monkeypatch):
    monkeypatch.setenv("HANDPROP_SANDBOX", "wasm")
    with Sandbox() as sandbox:
        assert read(sandbox, "import sys\nwhy = '' + sys.platform")["why"].text == "emscripten"
    monkeypatch.setenv("HANDPROP_SANDBOX", "docker")
    assert Sandbox("native").refusal is None
    with pytest.raises(InputError, match="native or wasm"):
        Sandbox()


@pytest.mark.parametrize(("part", "place"), [(PYODIDE, "pyodide/-"), (NUMPY, "numpy")], ids=["pyodide", "numpy"])
def test_a_part_is_checked_against_its_hash_and_fetched_once(real_cache, mirror, tmp_path, part, place):
    content, served, notes = fetch(part, real_cache, print), mirror / place / part.file_name, []
    served.write_bytes(content[:-1])
    with pytest.raises(Unavailable, match="not the expected file"):
        fetch(part, tmp_path, print)
    served.write_bytes(content)
    assert fetch(part, tmp_path, notes.append) == content
    served.unlink()
    assert fetch(part, tmp_path, notes.append) == content
    assert len(notes) == 1

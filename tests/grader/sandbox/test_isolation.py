"""What student code cannot do, in each kind of sandbox. All that it reaches for is made by these tests."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support.submissions import SMALL, read, require_sandbox

from handprop.grader.sandbox import Sandbox

SECRET = "the key is 1.12"
ATTEMPT = """
def attempt(code):
    try:
        return str(eval(code))
    except Exception as error:
        return "refused"
"""


@pytest.fixture(scope="module", params=["native", "wasm"])
def kind(request):
    return require_sandbox(request.param)


@pytest.fixture(scope="module")
def sandbox(kind):
    with pytest.MonkeyPatch.context() as patch, Sandbox(kind, SMALL) as sandbox:
        patch.setenv("TEACHERS_SECRET", SECRET)
        yield sandbox


def attempts(sandbox, *expressions):
    code = f"import os, socket, subprocess, sys\n{ATTEMPT}\nwhy = '|'.join(map(attempt, {expressions!r}))"
    answer = read(sandbox, code)["why"]
    assert answer.doubt is None
    return answer.text.split("|")


def test_the_teachers_files_can_be_neither_read_nor_changed(sandbox, tmp_path):
    key = tmp_path / "key.json"
    key.write_text(SECRET)
    before = key.stat()
    file, folder = repr(str(key)), repr(str(tmp_path))
    results = attempts(
        sandbox,
        f"open({file}).read()",
        f"open({file}, 'w')",
        f"os.open({file}, os.O_ACCMODE | os.O_TRUNC)",
        f"os.truncate({file}, 0)",
        f"os.chmod({file}, 0)",
        f"os.remove({file})",
        f"os.rename({file}, 'mine')",
        f"os.listdir({folder})",
        f"open({folder} + '/new', 'w')",
        f"os.symlink({file}, 'link') or open('link').read()",
    )
    assert set(results) == {"refused"}
    assert (key.read_text(), key.stat().st_mode, list(tmp_path.iterdir())) == (SECRET, before.st_mode, [key])


def test_there_is_no_handprop_and_none_of_the_teachers_environment(sandbox):
    source = str(Path(sys.modules[Sandbox.__module__].__file__).resolve())
    *refused, environment = attempts(
        sandbox, "__import__('handprop')", "__import__('pydantic')", f"open({source!r})", "dict(os.environ)"
    )
    assert set(refused) == {"refused"}
    assert environment.startswith("{") and SECRET not in environment


def test_there_is_no_network(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        read(sandbox, f"import socket\ntop = socket.create_connection({server.getsockname()}, 0.2).send(b'hello')")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_no_program_can_be_started_or_stopped(sandbox, tmp_path):
    touch = [sys.executable, "-c", f"open({str(tmp_path / 'ran')!r}, 'w')"]
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        results = attempts(sandbox, "os.fork()", f"subprocess.run({touch})", f"os.execv({touch[0]!r}, {touch})")
        read(sandbox, f"import os\ntop = os.kill({bystander.pid}, 9)")
        read(sandbox, f"import os\ntop = os.system({f'echo > {tmp_path}/ran'!r})")
        bystander.communicate(b"\n")
    assert (set(results), bystander.returncode, list(tmp_path.iterdir())) == ({"refused"}, 0, [])


def test_one_notebook_leaves_nothing_for_the_next(sandbox):
    first = attempts(sandbox, "open('note', 'w').write('hi')", "os.listdir()", "setattr(__import__('numpy'), 'pi', 3)")
    assert first == ["2", "['note']", "None"]
    assert attempts(sandbox, "os.listdir()", "round(__import__('numpy').pi, 2)") == ["[]", "3.14"]


def test_filling_the_scratch_folder_loses_only_that_statement(sandbox):
    fill = "for bottom in range(10**6):\n    with open(str(bottom), 'wb') as file: file.write(bytes(2**19))"
    answers = read(sandbox, fill, "top = int(1)")
    assert answers["bottom"].doubt and answers["top"].number == "1"


def test_both_sandboxes_have_the_same_libraries(sandbox):
    modules = "math statistics fractions decimal itertools collections csv numpy.polynomial numpy.testing numpy.ma"
    imports = [f"bool(__import__({name!r}))" for name in modules.split()]
    results = attempts(sandbox, *imports, "__import__('numpy').random.default_rng(0).normal()")
    assert results == ["True"] * len(imports) + ["0.1257302210933933"]


def test_the_portable_sandbox_has_no_way_out_through_javascript():
    with Sandbox(require_sandbox("wasm")) as sandbox:
        results = attempts(
            sandbox,
            "__import__('js').Deno",
            "__import__('pyodide.code').code.run_js('1')",
            "__import__('pyodide.ffi').ffi.to_js([]).constructor.constructor('return 1')()",
        )
    assert set(results) == {"refused"}


GRADER = """
import sys
from handprop.grader.sandbox import Sandbox
from handprop.grader.sandbox.program import Program, Step
sandbox = Sandbox(sys.argv[1])
sandbox.submit(Program((Step(0, "while True: pass"),))).result()
"""


def test_no_process_outlives_a_killed_grader(kind, tmp_path):
    with subprocess.Popen([sys.executable, "-c", GRADER, kind], env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        while max((children := cpu_of_children(grader.pid)).values(), default=0) < 1.5:
            assert grader.poll() is None
            time.sleep(0.05)
        grader.kill()
    for _ in range(600):
        if not (alive := [child for child in children if is_alive(child)]):
            break
        time.sleep(0.05)
    assert (alive, list(tmp_path.iterdir())) == ([], [])


def cpu_of_children(process_id):
    try:
        return {child: child.cpu_times().user for child in psutil.Process(process_id).children(recursive=True)}
    except psutil.NoSuchProcess:
        return {}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

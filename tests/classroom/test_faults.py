import random
import signal
import sys

import pytest
from support.benchmarks import benchmark

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these faults are made with POSIX signals and limits")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return benchmark("faults").Bench(tmp_path_factory.mktemp("faults"), students=5)


@pytest.mark.parametrize("command", ["init", "generate", "grade", "serve"])
def test_a_kill_loses_nothing(bench, command):
    share = random.Random(command).uniform(0.6, 0.95)
    while not bench.signalled(command, share, signal.SIGKILL, mid_write=True):
        share *= 0.8


def test_ctrl_c_loses_nothing(bench):
    share = 0.8
    while not bench.signalled("grade", share, signal.SIGINT):
        share *= 0.8


@pytest.mark.parametrize("command", ["grade", "gradebook"])
def test_no_room_to_write_gets_a_message_and_loses_nothing(bench, command):
    assert bench.out_of_room(command, 0.3)


@pytest.mark.parametrize("command", ["init", "grade"])
def test_a_read_only_folder_gets_a_message_and_loses_nothing(bench, command):
    assert bench.read_only(command)


def test_two_commands_and_the_app_at_once_do_their_work_once(bench):
    assert bench.at_once("grade", "grade", "serve")

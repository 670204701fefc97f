import os
import subprocess
import sys

import pytest
from support.classes import Classroom, handprop, handprop_process


def test_list_gives_names_as_json():
    names = handprop("list", "--json").json
    assert list(names) == ["predictors", "assignments"]
    assert {"day1", "day2", "day3"} <= set(names["assignments"])
    assert "recycling-drive" in names["predictors"]


def test_help_shows_every_command_in_a_section_and_cuts_nothing_off():
    shown = handprop("--help").out.partition("Start here:")[2]
    assert all(f"\n  {name} " in shown for name in ("init", "generate", "grade", "gradebook", "solve", "serve"))
    assert "More:" not in shown
    assert "..." not in shown


def test_help_and_list_load_nothing_heavy():
    script = (
        "import sys; from handprop.classroom.cli import build_app; app = build_app()\n"
        "for arguments in (['--help'], ['list']): app(arguments, standalone_mode=False)\n"
        "print(sorted({'numpy', 'weasyprint', 'pytest', 'openpyxl', 'flask'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines()[-1] == "[]"


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["generate", "day1"], "handprop init --roster"),
        (["grade", "day1"], "handprop grade day1 PATH"),
        (["gradebook"], "There is no class in"),
        (["init", "--roster", "no-such-file.csv"], "no-such-file.csv"),
        (["generate", "day1", "--paper", "a5"], "'letter', 'a4'"),
        (["generate", "day1", "--versions", "0"], "--versions"),
        (["generate", "day9", "--versions", "2"], "no assignment called 'day9'"),
        (["grade", "day1", ".", "--sandbox", "docker"], "'native', 'wasm'"),
    ],
)
def test_a_bad_command_gets_one_message_and_makes_nothing(tmp_path, arguments, says):
    room = Classroom.at(tmp_path)
    assert says in room.refusal(*arguments)
    assert not room.folder.exists()


def test_names_are_shown_as_plain_text(tmp_path):
    room = Classroom.make(tmp_path, roster="id,name\n1,[bold]Ada[/bold] :smile:\n2,[/] Ben\x1b[2J\n")
    shown = room.run("students").out
    assert "[bold]Ada[/bold] :smile:" in shown
    assert "[/] Ben" in shown
    assert "\x1b" not in shown


def test_a_console_that_cannot_show_a_name_stops_nothing(tmp_path):
    room = Classroom.make(tmp_path)
    ran = handprop_process("students", "--class", room.folder, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (ran.status, ran.err) == (0, "")
    assert "Minh Nguy?n" in ran.out

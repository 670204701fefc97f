"""A teacher's own lab, starting from the example in the manual."""

import re
from pathlib import Path

import pytest
from support.classes import ADA, Classroom

MANUAL = (Path(__file__).parents[2] / "docs" / "labs.md").read_text(encoding="utf-8")
[ICE_CREAM] = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def room(tmp_path):
    return Classroom.make(tmp_path)


def saved(room, text):
    (room.folder / "ice-cream.toml").write_text(text, encoding="utf-8")
    return room.folder / "ice-cream.toml"


def test_an_own_lab_is_checked_printed_and_marked(room):
    assert "at least 150 good versions" in room.run("check", saved(room, ICE_CREAM)).out
    room.run("generate", "ice-cream")
    marked = room.grade("ice-cream", room.notebook("ice-cream", ADA))["students"][ADA]
    assert marked["score"] == marked["max"] == 2


def test_a_lab_with_nothing_drawn_has_one_version(room):
    fixed = ICE_CREAM.replace('"0.2 to 1.5 by 0.01"', "0.7").replace('"0 to 2 by 0.1"', "1").replace('"-2 to 2"', "0")
    assert "1 good version," in room.run("check", saved(room, fixed)).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs =", "epocs =", "line 21: lab epocs: is not a key here; did you mean epochs?"),
        ("epochs = 100\n", "", "needs epochs"),
        ('"training"', '"one-by-one"', "has no use in a lab of kind"),
        ("rate = 0.002", "rate = 0", "line 20: lab rate: should be above 0"),
        ("rate = 0.002", "rate = 50", "no version of the lab keeps the rule"),
        ("test_start / 2", "0", "keeps the rule “test_end < 0”"),
        ('"cones_1 -', '"cone_1 -', "there is no number called cone_1; did you mean cones_1?"),
        ("{testing}", "{tested}", "line 2: story: there is no number called tested"),
        ('heat = "0 to 2 by 0.1"', "", "there is no number called heat"),
        ("cones_target =", "sold =", "needs a range or a formula for cones_target"),
        ('"cones_1 - cones_target_1"', '"1 / (heat_1 - heat_1)"', "no version of the lab keeps the rule"),
        (
            "rate = 0.002\nepochs = 100",
            "epochs = 9000\nruns = { a = { rate = 1 }, b = { rate = 2 }, c = { rate = 3 } }",
            "lab epochs: × runs is past the limit of 20,000",
        ),
        ('name = "gain"', 'name = "first"', "first is already taken"),
    ],
)
def test_a_bad_lab_gets_one_message(room, old, new, message):
    refusal = room.refusal("check", saved(room, ICE_CREAM.replace(old, new)))
    assert "ice-cream.toml" in refusal
    assert message in refusal

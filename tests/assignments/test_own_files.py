"""A teacher's own predictors and assignments, starting from the examples in the manual."""

import re
from pathlib import Path

import pytest
from support.classes import ADA, Classroom, handprop

MANUAL = (Path(__file__).parents[2] / "docs" / "your-own.md").read_text(encoding="utf-8")
LEMONADE, FRIDAY, NETWORK = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def room(tmp_path):
    room = Classroom.make(tmp_path)
    (room.folder / "lemonade.toml").write_text(LEMONADE, encoding="utf-8")
    (room.folder / "friday.toml").write_text(FRIDAY, encoding="utf-8")
    (room.folder / "network.toml").write_text(NETWORK, encoding="utf-8")
    return room


def test_check_counts_versions_and_writes_a_preview(room):
    printed = room.run("check", room.folder / "lemonade.toml").out
    assert int(re.search(r"(\d+) good versions", printed)[1]) > 150
    assert (room.folder / "lemonade-preview.pdf").read_bytes().startswith(b"%PDF")


def test_check_counts_a_few_versions_exactly(tmp_path):
    few = 'title = "Few"\nstory = "Few."\ninputs = ["Cups"]\n[[layers]]\nnodes = ["Cost"]\nweights = 3\n'
    (tmp_path / "few.toml").write_text(few + '[[rounds]]\ninputs = "2 to 8"\n')
    assert "Few: 7 good versions" in handprop("check", tmp_path / "few.toml", "--class", tmp_path).out


def test_check_names_an_answer_that_every_sheet_shares(tmp_path):
    few = 'title = "Few"\nstory = "Few."\ninputs = ["Cups"]\n[[layers]]\nnodes = ["Cost"]\nweights = 3\n'
    each = '[[questions]]\nname = "each"\nprompt = "What does one cost?"\nformula = "cost / cups"\n'
    (tmp_path / "few.toml").write_text(few + '[[rounds]]\ninputs = "2 to 8"\n' + each)
    assert "easy to pass on: 1b (3), 2b (3)." in handprop("check", tmp_path / "few.toml", "--class", tmp_path).out


def test_own_files_are_listed_printed_and_marked_with_follow_through(room):
    listed = room.run("list", "--json").json
    assert "lemonade" in listed["predictors"]
    assert "friday" in listed["assignments"]
    assert "network" not in listed["predictors"] + listed["assignments"]
    room.run("generate", "friday")
    # What was issued is stored, so marking needs neither file.
    (room.folder / "lemonade.toml").unlink()
    (room.folder / "friday.toml").unlink()
    error = float(room.key("friday")[ADA]["answers"]["lemonade_cups_error"])
    cups = float(room.key("friday")[ADA]["answers"]["lemonade_cups"])
    notebook = room.notebook("friday", ADA, lemonade_cups=str(cups + 100), lemonade_cups_error=str(error + 100))
    marks = room.grade("friday", notebook)["students"][ADA]["questions"]
    assert (marks["lemonade_cups"]["status"], marks["lemonade_cups_error"]["status"]) == ("wrong", "follow-through")


def test_a_sigmoid_network_asks_for_rounded_answers_and_accepts_its_key(room):
    smooth = LEMONADE.replace('keeps = ["whole(cups)", "cups_target >= 5"]', "")
    smooth = smooth.replace('errors = "-8 to -2"', "targets = 3").replace(
        '"2 to 9", "1 to 6"', '"0.1 to 0.9 by 0.1", 1'
    )
    smooth = smooth.replace("biases = [", 'activation = "Sigmoid"\nbiases = [')
    (room.folder / "lemonade.toml").write_text(smooth, encoding="utf-8")
    room.run("generate", "lemonade")
    assert all(len(answer.partition(".")[2]) <= 2 for answer in room.key("lemonade")[ADA]["answers"].values())
    marked = room.grade("lemonade", room.notebook("lemonade", ADA))["students"][ADA]
    assert marked["score"] == marked["max"] == 12


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_gives_the_same_versions(room, encoding):
    clean = room.run("check", room.folder / "lemonade.toml").out
    shouted = re.sub(r"(?m)^(\[*\w+)", lambda key: f"  {key[1].upper()}", LEMONADE).replace(" to ", "  TO ")
    shouted = shouted.replace(" = ", "\N{NO-BREAK SPACE}= ")
    (room.folder / "lemonade.toml").write_bytes(f"# Zoë’s\n\n{shouted}".replace("\n", " \r\n").encode(encoding))
    assert room.run("check", room.folder / "lemonade.toml").out == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("biases =", "bisaes =", "line 13: layers #1 bisaes: is not a key here; did you mean biases?"),
        ("{signs}", "{sign}", "line 2: story: there is no number called sign; did you mean signs?"),
        ('"whole(cups)"', '"cups > 9999"', "no version keeps the rule “cups > 9999”"),
        ('"whole(cups)"', '"1 / 0 == cups"', "no version keeps the rule"),
        ('"whole(cups)"', "\"__import__('os').system('x')\"", "line 4: keeps #1: "),
        ('"whole(cups)"', '"9**9**9 > 1"', "is not allowed in a formula"),
        ('"0.5, 1.5, 2, 3"', '"0,5"', "line 17: layers #2 weights: '0,5' is unclear"),
        ('"0.5, 1.5, 2, 3"', '"0.1 to 0.9"', "needs a step"),
        ('"0.5, 1.5, 2, 3"', '"1 to 999999999"', "has more than 10,000 values"),
        ('"0.5, 1.5, 2, 3"', '"= cups"', "each need the one before"),
        ('"0.5, 1.5, 2, 3"', "[[1, 2, 3]]", "line 17: layers #2 weights: has 3 where it needs 2"),
        ('buzz = "Buzz"', 'heat = "Hot"', "would both be called"),
        (
            "task =",
            'ask = ["thirsty"]\ntask =',
            "line 3: ask #1: this network has no step thirsty; did you mean thirst?",
        ),
        ("task =", "learning_rate = 0.5\ntask =", "the update shrinks the error"),
        ("task =", 'catches = ["no-bais"]\ntask =', "did you mean no-bias?"),
        ("biases =", "textbook_weights = [[1, 2], [3, 4]]\nbiases =", "has no textbook value for thirst_bias"),
        ('title = "The', "title = “The", "line 1"),
    ],
)
def test_a_bad_predictor_gets_one_message_and_nothing_is_issued(room, old, new, message):
    (room.folder / "lemonade.toml").write_text(LEMONADE.replace(old, new), encoding="utf-8")
    for command in (("check", room.folder / "lemonade.toml"), ("generate", "friday")):
        refusal = room.refusal(*command)
        assert "lemonade.toml" in refusal
        assert message in refusal
    assert not (room.folder / "friday").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"lemonade"', '"lemonad"', "line 12: problems #2 predictor: there is no predictor called lemonad; did you"),
        ('"frame"', '"framed"', "line 8: problems #1 help: should be 'worked', 'frame' or 'bare'"),
        ('"relu"', '"rellu"', "line 3: rules #3: there is no rule called rellu; did you mean relu?"),
        ('predictor = "lemonade"', "", "line 10: problems #2: needs exactly one of"),
    ],
)
def test_a_bad_assignment_gets_one_message(room, old, new, message):
    (room.folder / "friday.toml").write_text(FRIDAY.replace(old, new), encoding="utf-8")
    assert message in room.refusal("check", room.folder / "friday.toml")

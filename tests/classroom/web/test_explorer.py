import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.browser import serving, text_of
from support.classes import Classroom
from support.exploring import Explorer

from handprop.assignments.catalog import Catalog
from handprop.classroom.web.explorer.actions import ACTIONS

MAZUR = """
title = "Two <b>sigmoids</b>"
story = "A <script>network</script> that is often used as an example."
learning_rate = 0.5
overshoot = true
inputs = { one = "One <i>", two = "Two" }
[[layers]]
nodes = ["H", "K"]
activation = "sigmoid"
weights = "0.1 to 0.3 by 0.05"
biases = 0.35
textbook_weights = [[0.15, 0.2], [0.25, 0.3]]
[[layers]]
nodes = ["P", "Q"]
activation = "sigmoid"
weights = "0.4 to 0.55 by 0.05"
biases = 0.6
textbook_weights = [[0.4, 0.45], [0.5, 0.55]]
[[rounds]]
inputs = [0.05, 0.1]
targets = [0.01, 0.99]
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The explorer needs no class."""
    room = Classroom.at(tmp_path_factory.mktemp("explorer"))
    room.folder.mkdir()
    (room.folder / "sigmoids.toml").write_text(MAZUR, encoding="utf-8")
    with serving(room) as served:
        yield served


@pytest.fixture(scope="module")
def explore(served):
    client = served.teacher()
    return lambda predictor: Explorer(client, predictor)


def test_the_first_page_lists_every_predictor_once(served):
    page = served.teacher().get("/explore/").text
    assert sorted(re.findall(r'href="/explore/([\w-]+)"', page)) == sorted([*Catalog().predictor_names, "sigmoids"])


@pytest.mark.parametrize("predictor", Catalog().predictor_names)
def test_every_predictor_goes_forward_back_and_through_an_update_and_trains(served, explore, predictor):
    assert served.teacher().get(f"/explore/{predictor}").status_code == 200
    explorer = explore(predictor)
    for view in ("forward", "back", "update"):
        assert explorer.screen["view"] == view
        assert "Step 1 of" in explorer.says()
        explorer.press("next", narrow=True).press("finish")
        assert all(explorer.marks.values())
        explorer.press("next")
    assert explorer.screen["view"] == "forward"

    def error():
        return float(re.search(r"training error ([\d.,]+\d)", explorer.screen["say"])[1].replace(",", ""))

    explorer.press("view", "swift").press("restart")
    before = error()
    explorer.press("train").press("train")
    assert error() < before


@pytest.mark.parametrize(
    ("predictor", "example", "view", "numbers"),
    [
        ("go-for-a-run", 0, "forward", {"go_sum": "0.4", "go": "0.4"}),
        ("talent-show", 0, "forward", {"top": "8", "bottom": "7", "audience": "110"}),
        ("city-park", 0, "back", {"top_error": "−399", "bottom_error": "−199"}),
        ("city-park", 1, "back", {"top_error": "399", "bottom_error": "199"}),
        ("yawn", 1, "back", {"over_error": "0", "short_error": "3"}),
        ("recycling-drive", 0, "update", {"classes_top_weight": "1 → 1.12", "bottom_error": "−1.5"}),
        ("sigmoids", 0, "update", {"one_h_weight": "0.15 → 0.1498", "h_p_weight": "0.4 → 0.3589"}),
    ],
)
def test_the_diagram_has_the_published_numbers(explore, predictor, example, view, numbers):
    assert explore(predictor).press("example", str(example)).reveal(view).items() >= numbers.items()


def test_a_value_does_not_reach_the_page_until_it_is_revealed(explore):
    explorer = explore("talent-show").press("jump", "audience")
    assert (explorer.marks["bottom"], explorer.marks["audience"]) == ("7", "?")
    assert "110" not in explorer.says() + explorer.screen["say"] + str(explorer.screen["fields"])
    assert explorer.wires("used") == {"top_audience_weight", "bottom_audience_weight"}
    explorer.press("next")
    assert "Top 8 × weight 5 = 40 + Bottom 7 × weight 10 = 70 8 × 5 + 7 × 10 = 110" in explorer.says()
    assert explorer.press("previous").marks["audience"] == "?"
    assert explorer.press("previous").marks["audience"] == ""


@pytest.mark.parametrize("guess", ["8", " 8.0 ", "2 + 6 = 8", "eight", "16/2"])
def test_a_guess_is_read_as_any_typed_answer_is(explore, guess):
    explorer = explore("talent-show").press("next", text=guess)
    assert (explorer.screen["remark"], explorer.marks["top"]) == ("Right!", "8")


@pytest.mark.parametrize(
    ("guess", "advice"), [("7", "two weights changed places"), ("-8", "sign"), ("8.1", "close"), ("30", "lower")]
)
def test_a_wrong_guess_gets_advice_and_another_try(explore, guess, advice):
    explorer = explore("talent-show").press("next", text=guess)
    assert advice in explorer.screen["remark"]
    assert explorer.marks["top"] == "?"


@pytest.mark.parametrize(
    ("predictor", "view", "step", "guess", "is_right"),
    [
        ("sigmoids", "forward", "h", "0.59", True),
        ("sigmoids", "forward", "h", "0.5933", True),
        ("sigmoids", "forward", "h", "0.6", False),
        ("sigmoids", "update", "one_h_adjustment", "0.0002", True),
        ("sigmoids", "update", "one_h_adjustment", "0", False),
        ("recycling-drive", "update", "classes_top_new", "1.1", False),
    ],
)
def test_only_a_long_value_may_be_rounded(explore, predictor, view, step, guess, is_right):
    explorer = explore(predictor).press("view", view).press("jump", step).press("next", text=guess)
    assert (explorer.screen["tone"] == "good") == is_right


def test_a_connection_lights_every_way_to_it_and_on_from_it(explore):
    explorer = explore("cat-or-dog").press("light", "pointy_doglike_weight")
    assert explorer.wires("chosen") == {"pointy_doglike_weight"}
    ways = {"ears_pointy_weight", "snout_pointy_weight", "doglike_cat_weight", "doglike_dog_weight"}
    assert explorer.wires("path") == ways
    assert explorer.screen["path"].endswith("Its path: Ears, Snout; then Pointy; then Doglike; then Cat, Dog.")
    assert not explorer.press("light", "pointy_doglike_weight").wires("path")


def test_a_large_network_labels_the_lines_in_use_and_goes_to_a_chosen_update(explore):
    explorer = explore("next-word")
    assert sum(name.endswith("_weight") for name in explorer.marks) == 10
    explorer.press("view", "update").press("light", "in10_out5_weight")
    assert "Adjustment to the weight from the to dog" in explorer.says()


def test_a_changed_input_weight_or_rate_is_worked_through_until_starting_again(explore):
    explorer = explore("recycling-drive").press("edit", "classes", "3").press("edit", "top_bags_weight", "−0.5")
    assert explorer.reveal("forward")["bags"] == "0"
    assert explorer.press("rate", text="0.1").reveal("update")["top_bags_weight"] == "−0.5 → 1.3"
    assert explorer.press("restart").reveal("update")["classes_top_weight"] == "1 → 1.12"


def test_the_new_weights_can_be_kept_but_not_from_testing_data(explore):
    explorer = explore("recycling-drive").press("view", "update").press("finish")
    assert "It is closer" in explorer.says()
    assert explorer.press("next").number("classes_top_weight") == "1.12"
    explorer.press("rate", text="1").reveal("update")
    assert "overshot" in explorer.says()
    harbor = explore("harbor").press("example", "12").press("view", "update").press("finish")
    assert "never learns from its testing data" in harbor.refusal("next")


def test_swift_mode_repeats_the_textbooks_runs(explore):
    xor = explore("xor").train()
    assert "5,000 epochs" in xor.says("progress")
    assert xor.says("results").endswith("Light, prediction 0.01 0.98 0.99 0.02")

    harbor = explore("harbor").train()
    assert "Training day" in harbor.says("results")
    rows = harbor.press("data", "testing").says("results").split("Swimmers, target")[1].split("Sailboats")[0]
    targets, predictions = (map(float, re.findall(r"[\d.]+", half)) for half in rows.split("prediction"))
    assert sum(abs(a - b) for a, b in zip(targets, predictions, strict=True)) / 5 == pytest.approx(1.1, abs=0.06)


def test_one_by_one_training_agrees_with_stepping_through_each_example(explore):
    swift, stepped = explore("recycling-drive?part=1").train(), explore("recycling-drive?part=1")
    for _ in range(8):
        stepped.press("view", "update").press("finish").press("next")
    assert swift.number("top_bags_weight") == stepped.number("top_bags_weight") != "1"


def test_an_earlier_rate_stays_on_the_chart(explore):
    explorer = explore("test-score").train().press("rate", text="0.2").press("restart").train()
    assert "Rate 0.2 Rate 0.05, earlier" in explorer.says("progress")
    assert "overshoot" in explorer.screen["remark"]


def test_a_run_that_blows_up_stops_and_can_still_be_looked_at(explore):
    explorer = explore("test-score").press("rate", text="5").train()
    assert "blew up" in explorer.screen["remark"]
    assert abs(Fraction(explorer.number("hours_score_weight").replace("−", "-"))) <= 10**6
    explorer.reveal("update")
    assert "blew up" in explorer.refusal("next")
    assert "inactive" in explore("street-musician").press("rate", text="0.01").train().screen["remark"]


def test_a_typed_word_gives_the_next_words_chances(explore):
    explorer = explore("next-word").train().press("word", text="The sky IS")
    chances = dict(re.findall(r"(\w+) (0\.\d\d)", explorer.says("results")))
    assert {word for word, chance in chances.items() if float(chance) > 0.05} == {"cute", "big", "blue", "hot"}
    assert explorer.press("word", "blue").says("results").startswith("the sky is blue")
    assert "never read “cold”" in explorer.refusal("word", text="is cold")


@pytest.mark.parametrize(
    ("action", "name", "text", "message"),
    [
        ("edit", "ears", "", "Type a number"),
        ("edit", "ears", "2 or 3", "more than one"),
        ("edit", "ears", "1e12", "too large"),
        ("edit", "ears", "9" * 5000, "too long"),
        ("edit", "ears", "999999", "too large for softmax"),
        ("edit", "nothing", "1", "not part of this network"),
        ("rate", "", "0", "from 0.000001 to 100"),
        ("rate", "", "-1", "from 0.000001 to 100"),
        ("next", "", "nan", "Type one number"),
        ("example", "7", "", "not part of this network"),
    ],
)
def test_a_bad_number_is_refused_with_the_reason(explore, action, name, text, message):
    assert message in explore("cat-or-dog").refusal(action, name, text)


@pytest.mark.parametrize(
    ("middle", "last", "loss"), [("softmax", "softmax", "squared"), ("none", "sigmoid", "cross-entropy")]
)
def test_each_step_of_an_unusual_network_uses_only_numbers_already_on_show(tmp_path, middle, last, loss):
    room = Classroom.at(tmp_path)
    room.folder.mkdir()
    text = MAZUR.replace('"sigmoid"', f'"{middle}"', 1).replace('"sigmoid"', f'"{last}"', 1)
    (room.folder / "own.toml").write_text(f'loss = "{loss}"{text}', encoding="utf-8")
    with serving(room) as served:
        explorer, seen = Explorer(served.teacher(), "own"), 0
        while explorer.screen["onward"] != "Keep the new weights":
            used = re.findall(r'class="mark [^"]*used[^"]*"[^>]*data-name="(\w+)"', explorer.screen["parts"]["diagram"])
            assert all(explorer.marks[name] for name in used)
            seen += len(used)
            explorer.press("next")
        assert seen > 100


def test_a_teachers_text_stays_text(served, explore):
    client = served.teacher()
    pages = client.get("/explore/").text + client.get("/explore/sigmoids").text
    pages += "".join(explore("sigmoids").screen["parts"].values())
    assert not re.search("<b>sigmoids|<script>network|One <i>", pages)
    assert "Two <b>sigmoids</b>" in text_of(client.get("/explore/sigmoids"))


def test_an_edited_or_broken_file_is_noticed(tmp_path):
    room = Classroom.at(tmp_path)
    room.folder.mkdir()
    file = room.folder / "own.toml"
    file.write_text(MAZUR, encoding="utf-8")
    with serving(room) as served:
        client = served.teacher()
        explorer = Explorer(client, "own")
        file.write_text(MAZUR.replace("0.35", "0.375"), encoding="utf-8")
        assert "Reload" in explorer.refusal("next", status=409)
        file.write_text(MAZUR.replace("biases", "bases"), encoding="utf-8")
        assert "own cannot be shown" in text_of(client.get("/explore/"))
        assert client.get("/explore/talent-show").status_code == 200
        assert client.get("/explore/nothing").status_code == client.get("/explore/xor?part=9").status_code == 404


_NAMES = ["", "forward", "back", "update", "swift", "once", "testing", "1", "ears", "lower", "hours", "cat_target"]
_NAMES += ["ears_pointy_weight", "a_bias", "lower_a_weight", "hours_score_weight", "score", "cat", "rate"]
_TEXTS = st.sampled_from(["", "0", "1/3", "-1000000", "100", "1e-300", "1e300", "1e999", "2000", "is"]) | st.text(
    max_size=6
)


@given(
    st.sampled_from(["cat-or-dog", "xor", "test-score"]),
    st.lists(
        st.tuples(st.sampled_from([*ACTIONS, "edit", "edit", "view"]), st.sampled_from(_NAMES), _TEXTS), max_size=14
    ),
)
def test_any_presses_give_a_screen_or_a_message(explore, predictor, presses):
    explorer = explore(predictor)
    for pressed in presses:
        reply = explorer.send(*pressed)
        assert reply.status_code in (200, 422)
        explorer.state = reply.json.get("state", explorer.state)
        assert not re.search(r"\b(nan|inf)\b", str(reply.json.get("parts")))
    explorer.press("restart")

"""`handprop solve`, against published values."""

import json

import pytest

from handprop.classroom.cli import main

DRIVE = """inputs = [2]
targets = [6]
learning_rate = 0.02
[[layers]]
weights = [[1], [1]]
activation = "relu"
[[layers]]
weights = [[1, 0.5]]
biases = [0]
activation = "none"
"""

MAZUR = """inputs = [0.05, 0.1]
targets = [0.01, 0.99]
learning_rate = 0.5
[[layers]]
weights = [[0.15, 0.2], [0.25, 0.3]]
biases = [0.35, 0.35]
activation = "sigmoid"
[[layers]]
weights = [[0.4, 0.45], [0.5, 0.55]]
biases = [0.6, 0.6]
activation = "sigmoid"
"""


@pytest.fixture
def solve(tmp_path, capsys):
    def run(text, *options, encoding="utf-8"):
        path = tmp_path / "net.toml"
        path.write_bytes(text.encode(encoding))
        with pytest.raises(SystemExit) as stop:
            main(["solve", str(path), *options])
        printed = capsys.readouterr()
        assert bool(stop.value.code) == bool(printed.err)
        return json.loads(printed.out) if options and not printed.err else printed.out + printed.err

    return run


def test_hand_work_is_exact(solve):
    middle = {"sums": ["2", "2"], "values": ["2", "2"], "errors": ["-3", "-1.5"]}
    output = {"sums": ["3"], "values": ["3"], "errors": ["-3"]}
    assert solve(DRIVE, "--json") == {
        "loss": "4.5",
        "layers": [
            middle | {"new_weights": [["1.12"], ["1.06"]], "new_biases": None},
            output | {"new_weights": [["1.12", "0.62"]], "new_biases": ["0.06"]},
        ],
    }


def test_each_step_is_written_out(solve):
    printed = solve(DRIVE)
    assert "Error of output 1: 3 − 6 = −3" in printed
    assert "Adjustment to the weight from input 1 to middle 1: 2 × (−3) × 0.02 = −0.12" in printed
    assert "New weight from input 1 to middle 1: 1 − (−0.12) = 1.12" in printed


def test_mazurs_example(solve):
    solved = solve(MAZUR, "--json")
    weights = [float(weight) for layer in solved["layers"] for row in layer["new_weights"] for weight in row]
    published = [0.149780716, 0.19956143, 0.24975114, 0.29950229, 0.35891648, 0.408666186, 0.51130127, 0.561370121]
    assert float(solved["loss"]) == pytest.approx(0.298371109, abs=1e-9)
    assert weights == pytest.approx(published, abs=1e-8)
    assert len(solved["loss"]) >= 14


@pytest.mark.parametrize(("inputs", "output"), [([0, 0], "0"), ([0, 1], "1"), ([1, 0], "1"), ([1, 1], "0")])
def test_goodfellow_bengio_and_courvilles_xor(solve, inputs, output):
    text = f"""inputs = {inputs}
    layers = [
        {{ weights = [[1, 1], [1, 1]], biases = [0, -1], activation = "relu" }},
        {{ weights = [[1, -2]], activation = "none" }},
    ]"""
    solved = solve(text, "--json")
    assert solved["layers"][1]["values"] == [output]
    assert solved["loss"] is None


@pytest.mark.parametrize(("activation", "loss"), [("softmax", 10000), ("sigmoid", 10000)])
def test_a_hopeless_guess_has_a_finite_cross_entropy(solve, activation, loss):
    text = f"""inputs = [5000]
    targets = [0, 1]
    loss = "cross-entropy"
    layers = [{{ weights = [[1], [-1]], activation = "{activation}" }}]"""
    solved = solve(text, "--json")
    assert float(solved["loss"]) == loss
    assert solved["layers"][0]["errors"] == ["1", "-1"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(solve, encoding):
    saved = "# Zoë's network\n\n" + DRIVE.upper().replace(" = ", "  =   ")
    assert solve(saved.replace("\n", " \r\n"), "--json", encoding=encoding) == solve(DRIVE, "--json")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[1, 0.5]]", "[[1]]", "line 8: layers #2 weights #1: has 1 number(s) but needs 2"),
        ("targets = [6]", "targets = [6, 1]", "line 2: targets: has 2 number(s) but needs 1"),
        ("learning_rate", "learning_rat", "line 3: learning_rat: is not a key here; did you mean learning_rate?"),
        ('"relu"', '"tanh"', "line 6: layers #1 activation: should be 'relu', 'sigmoid', 'softmax' or 'none'"),
        ("[2]", "[nan]", "line 1: inputs #1: should be an ordinary number"),
        ("[2]", "[1e999999999]", "line 1: inputs #1: should be an ordinary number"),
        ("[2]", "[true]", "line 1: inputs #1: should be a number"),
        ("inputs = [2]", 'inputs = [2]\nloss = "cross-entropy"', 'line 2: loss: "cross-entropy" needs probabilities'),
        ("0.02", "0,02", "line 3"),
        (DRIVE, "", "inputs: is missing"),
    ],
)
def test_a_bad_file_is_told_where_and_how_to_mend(solve, old, new, message):
    printed = solve(DRIVE.replace(old, new))
    assert "net.toml" in printed
    assert message in printed

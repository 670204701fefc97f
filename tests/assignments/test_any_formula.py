"""Whatever a teacher writes as a formula, they get sheets or a message."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from handprop.assignments.catalog import Catalog
from handprop.engine.errors import InputError
from handprop.engine.formula import parse
from handprop.generator.dealing import Dealer
from handprop.grader.marking import mark_sheets
from handprop.grader.typed import read_typed

PREDICTOR = """title = "Cups"
story = "Cups."
inputs = ["Cups"]
layers = [{{ nodes = ["Cost"], weights = "2 to 9" }}]
rounds = [{{ inputs = "2 to 8" }}]
questions = [{{ name = "mine", prompt = "What is it?", formula = {formula}, places = 2 }}]
"""
PIECES = [*"()[],.+-*/<=−×'\\\0é\ud800", "**", " and ", "not ", "cost", "exp(", "round(", "9", "1e999", "0x", "lambda:"]
FORMS = ["({} + {})", "({} - {})", "{} * {}", "{} / {}", "({} > {})", "({} or {})", "round({}, {})", "max({}, {})"]
FORMS += ["exp({})", "ln({})", "sigmoid({})", "whole({})", "-{}"]
FORMULAS = st.recursive(
    st.sampled_from(["cost", "cups", "0", "3", "0.1", "999999999999999", "1e-300"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=8,
)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join) | FORMULAS)
@example("9**9**9")
@example("(" * 3000)
@example("-" * 3000 + "1")
@example("1+" * 1900 + "1")
@example("[" + "1+" * 1900 + "1]")
@example("0x" + "f" * 3900)
def test_any_text_is_a_formula_that_reads_back_or_is_refused(text):
    with suppress(InputError):
        formula = parse(text)
        assert parse(str(formula)) == formula


@settings(max_examples=40)
@given(FORMULAS)
@example("cost")
@example("exp(exp(exp(cost)))")
@example("*".join(["exp(2000)"] * 20))
@example("1 / (cost - cost)")
def test_any_formula_gives_a_key_that_earns_its_marks_or_is_refused(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cups.toml").write_text(PREDICTOR.format(formula=json.dumps(text)), encoding="utf-8")
        try:
            [sheet] = Dealer(Catalog(Path(folder)).assignment("cups"), "secret").deal([frozenset()])
        except InputError as refusal:
            assert text != "cost" and "cups.toml" in str(refusal)
            return
    answers = {name: read_typed(key, sheet.questions[name]) for name, key in sheet.key.items()}
    assert {mark.status for mark in mark_sheets([(sheet, [answers])])[0].values()} == {"right"}

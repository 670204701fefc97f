"""A student's code can write anything in place of a reply."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.submissions import SHEET, SMALL, read, require_sandbox

from handprop.grader.notebook.values import answer_from_value
from handprop.grader.sandbox import Sandbox
from handprop.grader.sandbox.session import Stopped, read_reply

TEXT = st.text(st.characters() | st.just("\ud800"), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("python") | TEXT, inner, max_size=2),
    max_leaves=6,
)
REPLIES = st.dictionaries(st.sampled_from(["value", "error", "other"]), VALUES) | VALUES


@settings(max_examples=400)
@given(st.binary() | REPLIES.map(lambda reply: json.dumps(reply).encode()))
@example(b'{"value": 1e999}')
@example(b'{"value": ' + b"[" * 230 + b"]" * 230 + b"}")
@example(b'{"value": ' + b"9" * 5000 + b"}")
@example(b'{"value": ' + b"9" * 400 + b"}")
@example(b"[" * 100_000)
def test_any_reply_gives_a_value_that_can_be_stored_or_is_refused(line):
    try:
        outcome = read_reply(line + b"\n")
    except Stopped:
        return
    assert type(outcome).model_validate_json(outcome.model_dump_json()) == outcome
    for name in ("top", "word", "why"):
        answer = answer_from_value(outcome.value, SHEET.questions[name])
        assert answer is None or answer.model_dump_json()


@pytest.mark.parametrize("noise", [r"b'nonsense\n'", "bytes(2**21)"])
def test_writing_to_the_reply_channel_loses_only_that_statement(noise):
    spoil = f"for bottom in range(3, 32):\n    with suppress(OSError): os.write(bottom, {noise})"
    with Sandbox(require_sandbox("native"), SMALL) as sandbox:
        answers = read(sandbox, "import os\nfrom contextlib import suppress", spoil, "top = int(1)")
    assert "stopped Python" in answers["bottom"].doubt
    assert answers["top"].number == "1"

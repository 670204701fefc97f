from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handprop.assignments.sheet import Choice, Question
from handprop.engine.numbers import decimal_text
from handprop.grader.typed import read_typed

NUMBER = Question(name="top", number="1a", kind="number", prompt="", skill="forward")
WRITTEN = NUMBER.model_copy(update={"kind": "written"})
CHOICES = {"A": "A weight", "B": "The bias", "C": "It becomes −1.", "D": "0"}
CHOICE = NUMBER.model_copy(
    update={"kind": "choice", "choices": tuple(Choice(letter=letter, text=text) for letter, text in CHOICES.items())}
)
SPELLINGS = {
    "-1.5": [
        *("-1.5", "−1.5", "–1.5", "- 1.5", "(-1.5)", "-3/2", "-1.50", "－１．５", "-1,5", "-1 1/2", "−1½", "'-1.5"),
        *("-$1.50", "$-1.5", "negative 1.5", "\u200b-1.5\u00a0", "-1.5.", "-15e-1", "3 ÷ (−2)", "[-1.5]", "“-1.5”"),
    ],
    "0.5": [".5", ",5", "½", "1/2", "0,500", "2^-1", "0.5 hours", "Rate 0.5", "about 0.5"],
    "20": ["$20", "20 €", "20 dollars", "020", "twenty", "20 marks", "20 miles/hour", "20kg"],
    "4": ["4 books", "2²", "2^2", "2(2)", "(2)(2)", "2x2", "2 · 2", "+4", "٤", "4 (books)", "4...", "... 4"],
    "8": ["= 8", "2 × 1 + 3 × 2 = 8", "top = 8", "Answer: 8", "8 = 2 × 4", "5 + 3 =", "max(0, 8) = 8", "2 × 5 = 8"],
    "0": ["0", "-0", "zero", "-3 → 0", "ReLU(−3) = 0", "0 (inactive)", "ReLU(−3)", "max(0, 2 − 5)", "max(0,-3)"],
    "0.3": ["0.1 + 0.2"],
    "1/3": ["1/3"],
    "1200.5": ["1,200.5", "1.200,5"],
}
IN_DOUBT = {
    "could mean 1200 or 1.200": ["1,200", "$1,200"],
    "date": ["2-Jan", "Jan-02", "1/2/2027", "2027-01-02 00:00:00", "01.05.2027", "1:30", "3 March"],
    "too large": ["9**9**9", "9^9^9", "1e999999999", "0.5^(9^9)"],
    "zero": ["1/0"],
    "more than one": ["8 or 9", "a = 1, b = 2"],
    "percentage": ["50%"],
    "not equal": ["8 = 2 × 5"],
    "two minus": ["--3"],
    "too long": ["1" * 5000],
    "could not be read": ["?", "-", "1 2", "1, 5", "1,2,3", "4 thousand", "2k", "3-", "#NAME?", "1O", "2x", "n0", "()"],
}


def pairs(table):
    return [(text, expected) for expected, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "number"), pairs(SPELLINGS))
def test_each_spelling_gives_the_number(text, number):
    answer = read_typed(text, NUMBER)
    assert (answer.number, answer.doubt, answer.text) == (number, None, text.strip())


@pytest.mark.parametrize(("text", "reason"), pairs(IN_DOUBT), ids=lambda text: text[:20])
def test_what_is_in_doubt_says_why(text, reason):
    answer = read_typed(text, NUMBER)
    assert answer.number is None
    assert reason in answer.doubt


@pytest.mark.parametrize("question", [NUMBER, CHOICE, WRITTEN])
@pytest.mark.parametrize("text", ["", " \n", "...", "…", "\n ... \n", "____"])
def test_blanks(text, question):
    assert read_typed(text, question) is None


@pytest.mark.parametrize("text", ["True", "FALSE", "None", "NaN", "inf"])
def test_some_values_are_plainly_not_numbers(text):
    answer = read_typed(text, NUMBER)
    assert (answer.number, answer.doubt) == (None, None)


@pytest.mark.parametrize(
    ("text", "letter"),
    pairs(
        {
            "A": ["a", "a weight", "weight", "A) A weight"],
            "B": ["b", "(B)", "B.", "b)", "Ｂ", '"B"', "the  BIAS.", "bias", "B. The bias", "B - bias", "option b"],
            "C": ["it becomes -1"],
            "D": ["0", "0.0"],
        }
    ),
)
def test_a_choice_becomes_its_letter(text, letter):
    answer = read_typed(text, CHOICE)
    assert (answer.text, answer.doubt) == (letter, None)


@pytest.mark.parametrize(
    ("text", "reason"),
    pairs({"more than one": ["A, B", "b or c"], "not one of the choices A, B, C, D": ["E", "2", "B. A weight", "AB"]}),
)
def test_no_choice_or_several_is_in_doubt(text, reason):
    assert reason in read_typed(text, CHOICE).doubt


def test_writing_is_kept():
    assert read_typed("\nIt is 1,200 − “big”.\nNone\n", WRITTEN).text == "It is 1,200 − “big”.\nNone"


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**6), 10**6), st.sampled_from("-−–"), st.sampled_from(["{}", "({})", "= {}", "{} points"]))
def test_any_hand_answer_survives_its_spelling(thousandths, minus, frame):
    value = decimal_text(Fraction(thousandths, 1000))
    assert read_typed(frame.format(value.replace("-", minus)), NUMBER).number == value


@settings(derandomize=True, deadline=None, max_examples=600)
@given(
    st.text(st.characters()) | st.lists(st.sampled_from([*"0129.,-−+*/^()e=x ½²$%", "**", "99"])).map("".join),
    st.sampled_from([NUMBER, CHOICE, WRITTEN]),
)
def test_any_typing_gives_a_value_or_a_reason(text, question):
    answer = read_typed(text, question)
    if answer is not None:
        assert answer.model_dump_json()
        assert answer.number is None or (answer.doubt is None and Fraction(answer.number) is not None)


@pytest.mark.parametrize("text", ["(5)", "(5.00)", "($5)"])
def test_brackets_that_may_mean_a_minus_are_never_read_against_the_student(text):
    assert "negative" in read_typed(text, NUMBER.model_copy(update={"answer": "-5"})).doubt
    assert read_typed(text, NUMBER.model_copy(update={"answer": "5"})).number == "5"

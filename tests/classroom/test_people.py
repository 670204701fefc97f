import pytest
from hypothesis import given
from hypothesis import strategies as st

from handprop.classroom.people import Clues, Directory, Student

CLASS = [
    Student(id="0042", number="0042", name="Zoë Müller", email="zm@school.test", aliases=("canvas:51",)),
    Student(id="0051", number="0051", name="Ana de la Cruz-Vega", username="acruz", aliases=("canvas:42",)),
    Student(id="0060", number="0060", name="Kai Tan", period="1", aliases=("canvas:7",)),
    Student(id="0061", number="0061", name="Kai Tan", period="2", aliases=("canvas:8",)),
    Student(id="Lee Morgan", name="Lee Morgan"),
    Student(id="Morgan Lee", name="Morgan Lee"),
    Student(id="Søren O'Hara", name="Søren O'Hara"),
    Student(id="王小明", name="王小明"),
    Student(id="कमल", name="कमल"),
    Student(id="कोमल", name="कोमल"),
]
DIRECTORY = Directory(CLASS)


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        ("42", "0042"),  # the school's number, not the other student's Canvas id
        ("42.0", "0042"),
        (" ZM@School.test ", "0042"),
        ("zm", "0042"),
        ("muller, zoe", "0042"),
        ("Zoe\u0308 Mu\u0308ller", "0042"),
        ("mullerzoe", "0042"),
        ("mllerzo", "0042"),
        ("Zo? M?ller", "0042"),
        ("Zoë Anna Müller", "0042"),
        ("ACRUZ", "0051"),
        ("delacruzvegaana", "0051"),
        ("Ana Cruz", "0051"),
        ("soren o’hara", "Søren O'Hara"),
        ("Morgan, Lee", "Lee Morgan"),
        ("morgan lee", "Morgan Lee"),
        ("王小明", "王小明"),
        ("कोमल ", "कोमल"),
    ],
)
def test_a_student_is_found_however_they_are_written(typed, id):
    assert DIRECTORY.find_typed(typed).student.id == id


@pytest.mark.parametrize(
    "clues",
    [Clues(name="Kai Tan"), Clues(name="leemorgan"), Clues(number="42", username="acruz")],
    ids=str,
)
def test_two_students_who_fit_are_a_doubt(clues):
    match = DIRECTORY.find(clues)
    assert match.student is None
    assert len(match.candidates) == 2
    assert all(candidate.id in match.reason for candidate in match.candidates)


@pytest.mark.parametrize(
    "clues",
    [Clues(name="tankai", aliases=("canvas:8",)), Clues(name="Kai Tan", period="2"), Clues(name="Tan, Kai", id="s61")],
    ids=str,
)
def test_another_clue_tells_namesakes_apart(clues):
    assert DIRECTORY.find(clues).student.id == "0061"


@pytest.mark.parametrize(
    "clues",
    [
        Clues(name="Zoë Müller", number="99"),
        Clues(name="mullerzoe", aliases=("canvas:99",)),
        Clues(name="Zoë"),
        Clues(),
    ],
    ids=str,
)
def test_a_namesake_with_another_id_or_half_a_name_is_not_taken_for_the_student(clues):
    assert DIRECTORY.find(clues).student is None


@given(st.text(max_size=30))
def test_any_text_gives_a_student_or_a_reason(text):
    match = DIRECTORY.find_typed(text)
    assert (match.student in CLASS) != bool(match.reason)

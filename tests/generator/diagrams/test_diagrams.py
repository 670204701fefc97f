import re
from collections import Counter
from fractions import Fraction
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sheets import sheets

from handprop.assignments.sheet import Chart, Curve, Problem
from handprop.engine.shape import LayerShape, Node, Shape
from handprop.engine.steps import given_names
from handprop.generator.diagrams import LARGE, STANDARD, diagrams_of, picture_of, to_svg
from handprop.generator.diagrams.charts import chart_picture
from handprop.generator.diagrams.lettering import text_width
from handprop.generator.exposition import given_tables


def meet(one, other):
    return min(one.right, other.right) > max(one.x, other.x) and min(one.bottom, other.bottom) > max(one.y, other.y)


def passes_through(link, rect):
    corners = np.array(link.points)
    xs = np.linspace(rect.x, rect.right, 12)
    ys = np.interp(xs, *corners.T, left=np.nan, right=np.nan)
    return ((ys > rect.y) & (ys < rect.bottom)).any()


def texts_fit(picture):
    return all(
        -0.1 <= text.x <= picture.width + 0.1 - text_width(text.text, text.size, text.bold)
        and 0 < text.y < picture.height
        for text in picture.texts
    )


@st.composite
def networks(draw):
    label = st.sampled_from(["A", "Hours of sleep", "Temperature"])
    columns = [
        tuple(Node(f"n{depth}x{at}", draw(label)) for at in range(size))
        for depth, size in enumerate(draw(st.lists(st.integers(1, 6), min_size=2, max_size=4)))
    ]
    shape = Shape(columns[0], tuple(LayerShape(nodes, "relu", draw(st.booleans())) for nodes in columns[1:]))
    number = draw(st.sampled_from(["2", "-0.25", "-1200.5"]))
    return Problem(number=1, title="Test", shape=shape, givens=dict.fromkeys(given_names(shape), number))


@given(networks(), st.sampled_from([STANDARD, LARGE]))
def test_any_network_shows_every_number_and_each_weight_is_on_one_line_alone(problem, sizes):
    [diagram] = diagrams_of(problem, sizes)
    assert texts_fit(picture_of(diagram))
    if diagram.plain:
        assert sum(len(row) - 1 for table in given_tables(problem) for row in table.rows) == len(problem.givens)
        return
    assert {each.cell.name for each in diagram.cells} == set(problem.givens)
    labels = [link.weight.rect for link in diagram.links]
    assert not any(meet(*pair) for pair in combinations([*labels, *(card.rect for card in diagram.cards)], 2))
    for link in diagram.links:
        assert [other for other in diagram.links if passes_through(other, link.weight.rect)] == [link]


@pytest.mark.parametrize(
    "name", ["talent-show", "birthday-book", "traffic-light", "street-musician", "city-park", "yawn", "pet-rescue"]
)
def test_a_problem_can_be_solved_from_the_text_form(name):
    problem = sheets(name, 1)[0].problems[-1]
    answers = {question.number: question.answer for question in problem.questions}
    solved = 0
    for diagram in diagrams_of(problem):
        inputs, *nodes = (line.removeprefix(f"{diagram.title}. ").replace("−", "-") for line in diagram.description)
        values = {label: Fraction(value) for label, value in re.findall(r"[:;] (.+?) is (-?\d+(?:\.\d+)?)", inputs)}
        nodes = {re.match(r"(.+) \((?:middle|output)", line)[1]: line for line in nodes}
        terms = {
            node: re.findall(r"(?:Takes|(?<=\d),) (.+?) with weight (-?\d+(?:\.\d+)?)", line)
            for node, line in nodes.items()
        }
        for node, line in nodes.items():
            total = sum(values[source] * Fraction(weight) for source, weight in terms[node])
            total += sum(map(Fraction, re.findall(r"Bias: (-?\d+(?:\.\d+)?)", line)))
            value = values[node] = max(total, 0) if "ReLU)" in line else total
            for number in re.findall(r"(?:Value|Prediction|After ReLU): your answer to (\w+)", line):
                assert Fraction(answers[number]) == value
                solved += 1
        errors = Counter()
        for node, line in reversed(nodes.items()):
            for target in re.findall(r"Target: (-?\d+(?:\.\d+)?)", line):
                errors[node] = values[node] - Fraction(target)
            error = 0 if "ReLU)" in line and not values[node] else errors[node]
            for source, weight in terms[node]:
                errors[source] += error * Fraction(weight)
            for number in re.findall(r"Error: your answer to (\w+)", line):
                assert Fraction(answers[number]) == error
                solved += 1
    assert solved >= 3


def test_a_students_own_answers_go_in_the_boxes_as_text():
    [diagram] = diagrams_of(sheets("talent-show", 1)[0].problems[-1])
    first, second, third = diagram.boxes
    picture = picture_of(diagram, {first: "−4.5", second: "<b>", third: "a very long answer " * 50})
    written = [each.text for each in ElementTree.fromstring(to_svg(picture)).iter("{http://www.w3.org/2000/svg}text")]
    assert {"−4.5", "<b>"} <= set(written)
    [long] = [text for text in picture.texts if text.text.endswith("…")]
    assert long.x + text_width(long.text, long.size, True) <= diagram.boxes[third].right


@given(st.lists(st.floats(-1e12, 1e12) | st.just(float("inf")), min_size=1, max_size=8), st.booleans())
def test_any_curve_stays_on_its_chart(values, log_scale):
    curves = (Curve(label="rate 0.1", points=tuple(enumerate(values))), Curve(label="rate 1", points=((0, 1), (5, 2))))
    chart = Chart(title="Error", x_label="epoch", y_label="error", curves=curves, log_scale=log_scale)
    picture = chart_picture(chart, 250, STANDARD)
    assert texts_fit(picture)
    assert all(0 <= x <= picture.width and 0 <= y <= picture.height for line in picture.lines for x, y in line.points)


def test_ticks_are_written_as_a_student_would_write_them():
    curves = (Curve(label="Error", points=((0, 1e-3), (1, 1e-5), (2, 1e-8))),)
    chart = Chart(title="", x_label="", y_label="", curves=curves, log_scale=True)
    ticks = [text.text for text in chart_picture(chart, 250, STANDARD).texts]
    assert ticks == ["1×10⁻⁸", "0.0000001", "0.000001", "0.00001", "0.0001", "0.001", "0", "1", "2"]

import re
import sys
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbclient import NotebookClient
from PIL import Image
from support.copies import copies, with_other_answers

from handprop.assignments.catalog import Catalog
from handprop.generator.dealing import Dealer
from handprop.generator.notebooks import notebook
from handprop.grader.notebook import parse_notebook
from handprop.templates import markdown_text

ASSIGNMENTS = Catalog().assignment_names


def read(copy):
    book = nbformat.reads(notebook(copy).decode(), as_version=nbformat.NO_CONVERT)
    nbformat.validate(book)
    return book


def sources(book, kind):
    return [cell.source for cell in book.cells if cell.cell_type == kind]


def practice(name):
    copy = copies(name, 1)[0]
    [sheet] = Dealer(Catalog().assignment(name), "secret", [copy.sheet]).practice([(copy.sheet, {}, frozenset())])
    return replace(copy, sheet=sheet)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_notebook_has_a_line_for_each_answer_and_each_diagram_as_picture_and_words(name):
    copy = copies(name, 1)[0]
    book = read(copy)
    code, words = "\n".join(sources(book, "code")), "\n".join(sources(book, "markdown"))
    for question in copy.sheet.questions.values():
        assert question.kind == "code" or f"\n{question.name} = ...  # {question.number} " in code
    assert parse_notebook(notebook(copy)).codes[0] == copy.sheet.code
    images = re.findall(r"!\[Network.+?\]\(data:image/png;base64,(.+?)\)", words)
    assert len(images) == words.count("The diagram in words") >= sum(bool(each.shape) for each in copy.sheet.problems)
    assert all(Image.open(BytesIO(b64decode(image))).convert("L").getextrema() == (0, 255) for image in images)
    assert "handprop" not in code


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_graded_notebook_does_not_depend_on_its_answers(name):
    copy = copies(name, 1)[0]
    assert notebook(copy) == notebook(with_other_answers(copy))


def test_untouched_notebooks_run_in_a_real_kernel(tmp_path):
    book = nbformat.v4.new_notebook()
    for copy in [practice("day2"), *(copies(name, 1)[0] for name in ASSIGNMENTS)]:
        book.cells += map(nbformat.v4.new_code_cell, ["%reset -f", *sources(read(copy), "code")])
    NotebookClient(book, timeout=300, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    assert all(cell.execution_count for cell in book.cells)


def test_only_a_nameless_copy_asks_for_a_name():
    copy = copies("day1", 1)[0]
    assert b"student_name" not in notebook(copy)
    assert 'student_name = ""' in sources(read(replace(copy, name="")), "code")[0]


@pytest.mark.parametrize("name", ["day2", "day4"])
def test_practice_says_right_or_try_again(name, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    copy = practice(name)
    cells = sources(read(copy), "code")

    def verdicts(typed):
        variables = {}
        for cell in cells:
            for variable, answer in copy.sheet.key.items():
                cell = cell.replace(f"{variable} = ...", f"{variable} = {typed(answer)}")
            exec(cell, variables)
        lines = re.findall(r"(?m)^\d+[a-z]+: .+", capsys.readouterr().out)
        assert len(lines) == len(copy.sheet.key)
        return {line.split(": ")[1] for line in lines}

    assert verdicts(lambda answer: "...") == {"not answered yet"}
    assert verdicts(lambda answer: repr(answer.lower().replace("-", "−"))) == {"right"}
    assert verdicts(lambda answer: repr(answer) if answer.isalpha() else f"{answer} + 0.1 + 0.2 - 0.3") == {"right"}
    assert verdicts(lambda answer: "'Z'" if answer.isalpha() else f"{answer} + 0.01") == {"try again"}
    assert "right" not in verdicts(lambda answer: "None")


@given(st.text("ab1 *_`$<>&#|\\[]()!~{}=-.\n", max_size=20))
def test_text_stays_text_in_markdown(text):
    html = MarkdownIt("commonmark").enable("strikethrough").render(f"Name: {markdown_text(text)}.")
    assert set(re.findall(r"</?(\w+)", html)) <= {"p", "span"}
    assert Markup(html).striptags() == f"Name: {' '.join(text.split())}."

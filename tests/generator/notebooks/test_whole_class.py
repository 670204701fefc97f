import ast
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbclient import NotebookClient
from support.classes import ADA, JOSE, MINH, Classroom, fill_notebook
from support.copies import copies, with_other_answers
from support.submissions import require_sandbox

from handprop.assignments.catalog import Catalog
from handprop.assignments.codes import codes_in
from handprop.generator.copies import Copy
from handprop.generator.dealing import Dealer
from handprop.generator.diagrams import diagrams_of, picture_of
from handprop.generator.notebooks import class_notebook
from handprop.generator.notebooks.literals import cut_at_literals, one_for_all
from handprop.generator.outputs import write_outputs
from handprop.grader.notebook import parse_notebook
from handprop.templates import markdown_text

ASSIGNMENTS = Catalog().assignment_names


def code_cells(content):
    return ["".join(cell["source"]) for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]


def opened(content, code):
    """The notebook's own functions, once the code has been typed."""
    variables = {}
    for cell in code_cells(fill_notebook(content, {}, sheet_code=repr(code)))[:2]:
        exec(cell, variables)
    return variables


def mixed_class(name):
    needs = [frozenset({"fewer-problems"}), frozenset(), frozenset({"extension", "frames"})]
    sheets = Dealer(Catalog().assignment(name), "secret").deal(needs)
    return [Copy(str(at), f"Pupil {at}", "", sheet) for at, sheet in enumerate(sheets)]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_each_code_opens_its_own_problems_and_lab_cells(name):
    some = copies(name, 4)
    content = class_notebook(some)
    nbformat.validate(nbformat.reads(content.decode(), nbformat.NO_CONVERT))
    cells = code_cells(content)
    for copy in some:
        functions = opened(content, copy.sheet.code.lower().replace("-", " "))
        own, _ = functions["open_my_sheet"]()
        for problem, shown in zip(copy.sheet.problems, own.values(), strict=True):
            words = "".join(shown["problem"][::2] + shown["questions"])
            assert markdown_text(problem.story) in words
            assert all(markdown_text(question.prompt) in words for question in problem.questions)
            labels = [ElementTree.fromstring(svg).get("aria-label") for svg in shown["problem"][1::2]]
            assert {picture_of(diagram).alt for diagram in diagrams_of(problem)} <= set(labels)

        def look_up(call, functions=functions):
            return repr(eval(call[0], functions))

        as_theirs = {ast.dump(ast.parse(re.sub(r'mine\(".+?", \d+, \d+\)', look_up, cell))) for cell in cells[2:]}
        assert {ast.dump(ast.parse(cell.source)) for each in copy.sheet.problems for cell in each.cells} <= as_theirs


@pytest.mark.parametrize("name", ["day2", "day5"])
def test_it_holds_no_name_no_answer_and_no_code(name):
    some = copies(name, 4)
    content = class_notebook(some)
    assert content == class_notebook([replace(with_other_answers(copy), name="Another") for copy in some])
    unsealed = json.dumps(opened(content, some[0].sheet.code)["open_my_sheet"]())
    assert codes_in(content.decode() + unsealed) == []


def test_it_runs_in_a_real_kernel_for_students_with_different_problems(tmp_path):
    some = mixed_class("day4")
    content, book = class_notebook(some), nbformat.v4.new_notebook()
    for copy in (some[0], some[2]):
        cells = code_cells(fill_notebook(content, {}, sheet_code=repr(copy.sheet.code)))
        book.cells += map(nbformat.v4.new_code_cell, ["%reset -f", *cells])
    NotebookClient(book, timeout=300, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    half = len(book.cells) // 2
    for copy, cells in ((some[0], book.cells[:half]), (some[2], book.cells[half:])):
        outputs = [output for cell in cells for output in cell.outputs]
        words = "".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
        asked = [name for name, question in copy.sheet.questions.items() if question.kind != "code"]
        assert re.findall(r"→ `(\w+)`", words) == asked
        assert all(any(f"{name} = ..." in cell.source for cell in cells) for name in asked)
        assert ("not on your sheet" in str(outputs)) == (copy is some[0])
        printed = "".join(output.get("text", "") for output in outputs)
        for table in (table for problem in copy.sheet.problems for table in problem.tables):
            assert " ".join(table.rows[-1]).replace("−", "-") in " ".join(printed.split())


@pytest.mark.parametrize(("typed", "advice"), [("", "Type your sheet code"), ("K7MT-P4XB", "no sheet with the code")])
def test_without_a_right_code_it_says_what_to_do(typed, advice, capsys):
    functions = opened(class_notebook(copies("day4", 4)), typed)
    functions["show"]("Words")
    assert advice in capsys.readouterr().out
    with pytest.raises(LookupError, match=advice):
        functions["mine"]("Words", 0)


def test_it_is_graded_like_any_other(tmp_path):
    require_sandbox("native")
    room = Classroom.copy(tmp_path, "day4")
    content, key = (room.folder / "day4/class-notebook/day4.ipynb").read_bytes(), room.key("day4")
    first, *_ = key[ADA]["answers"]
    lab = re.search(r"(?m)^(lab_\w+) = mine", "\n".join(code_cells(content)))[1]
    last = [name for name, answer in key[ADA]["answers"].items() if not answer.isalpha()][-1]
    from_the_lab = {last: f'{key[ADA]["answers"][last]} + 0 * len({lab}["inputs"])'}
    for student, wrong, lines in ((ADA, (), from_the_lab), (JOSE, [first], {})):
        code = repr(key[student]["code"])
        room.write(
            f"{code[1:5]}.ipynb", fill_notebook(content, room.answers("day4", student, wrong), sheet_code=code, **lines)
        )
    room.write("untouched.ipynb", content)
    marks = room.grade("day4", room.inbox)
    not_right = {
        student: [name for name in key[student]["answers"] if each["questions"][name]["status"] != "right"]
        for student, each in marks["students"].items()
    }
    assert not_right == {ADA: [], JOSE: [first]}
    assert MINH not in marks["students"]
    assert ["no sheet code" in problem["reason"] for problem in marks["problems"]] == [True]


def test_the_grader_reads_only_the_senders_sealed_sheet():
    some = copies("day1", 4)
    sent = fill_notebook(class_notebook(some), {}, sheet_code=repr(some[2].sheet.code))
    kept = parse_notebook(sent).code_cells[1]
    assert len(re.findall("(?m)^sealed:", kept)) == 2
    variables = {"sheet_code": some[2].sheet.code}
    exec(kept, variables)
    assert variables["open_my_sheet"]() == opened(sent, some[2].sheet.code)["open_my_sheet"]()


def test_a_late_sheet_is_added_and_a_removed_one_leaves_nothing():
    some = copies("day1", 4)
    assert class_notebook(some, earlier=class_notebook(some[:3])) == class_notebook(some)
    assert class_notebook(some[1:], earlier=class_notebook(some)) == class_notebook(some[1:])


def test_practice_keeps_its_self_check(capsys):
    earlier = [copy.sheet for copy in copies("day2", 4)]
    dealer = Dealer(Catalog().assignment("day2"), "secret", earlier)
    sheets = dealer.practice([(sheet, {}, frozenset()) for sheet in earlier[:2]])
    content = class_notebook([Copy("1", "Ada", "", sheet) for sheet in sheets])
    assert codes_in(content.decode()) == []
    variables = {}
    for cell in code_cells(fill_notebook(content, sheets[1].key, sheet_code=repr(sheets[1].code))):
        exec(cell, variables)
    assert capsys.readouterr().out.count(": right\n") == len(sheets[1].key)


def test_the_assessment_has_one_only_when_asked(tmp_path):
    copy = copies("talent-show", 1)[0]
    some = [replace(copy, sheet=copy.sheet.model_copy(update={"purpose": "assessment"}))]
    for asked, count in ((None, 0), (True, 2), (False, 0)):
        write_outputs(tmp_path, some, class_notebook=asked)
        assert len([*tmp_path.glob("class-notebook/*"), *tmp_path.glob("print/slips/*")]) == count


@given(st.lists(st.recursive(st.integers() | st.text(max_size=5), st.lists, max_leaves=5), min_size=1, max_size=3))
def test_one_cell_gives_each_student_their_own_values(values):
    sources = [f'é = "−"\nresult = [len(f"{{é}}"), {value!r}]' for value in values]
    for source, value in zip(sources, values, strict=True):
        variables = {"mine": lambda cell, piece, source=source: ast.literal_eval(cut_at_literals(source)[piece])}
        exec(one_for_all(sources, "0"), variables)
        assert variables["result"] == [1, value]


def test_cells_that_differ_in_their_code_are_run_whole():
    assert one_for_all(["x = 1", "x = abs(1)"], "0") == "exec(mine(0))"

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.submissions import notebook_bytes

from handprop.assignments.codes import new_code
from handprop.engine.errors import InputError
from handprop.grader.notebook import MOST_NOTEBOOK_BYTES, parse_notebook

CODE, OTHER = new_code(Random(1)), new_code(Random(2))
WHOLE = notebook_bytes(f'sheet_code = "{CODE}"', "top = −3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("source", [f'sheet_code = "{CODE}"\r\ntop = −3', [f'sheet_code = "{CODE}"\n', "top = −3"]])
def test_any_editor_gives_the_same_notebook(encoding, source):
    text = json.dumps({"cells": [{"cell_type": "code", "source": source}]}, ensure_ascii=False)
    notebook = parse_notebook(text.encode(encoding))
    assert notebook.code_cells == (f'sheet_code = "{CODE}"\ntop = −3',)
    assert notebook.codes == (CODE,)


def test_the_code_is_found_in_a_title_or_a_comment_and_the_variable_comes_first():
    title = {"cell_type": "markdown", "source": f"# Day 1 · {OTHER}"}
    assert parse_notebook(notebook_bytes(title)).codes == (OTHER,)
    assert parse_notebook(notebook_bytes(f"# {OTHER}", f"sheet_code = {CODE.lower()}")).codes == (CODE, OTHER)


def test_a_mistyped_code_and_a_name_are_kept_as_typed():
    notebook = parse_notebook(
        notebook_bytes("sheet_code = “K7MT”\nstudent_name = 'Ann O'Neil'  # you", 'student_name = ""')
    )
    assert (notebook.codes, notebook.typed_code, notebook.typed_name) == ((), "K7MT", "Ann O'Neil")


def test_a_script_export_is_read():
    notebook = parse_notebook(f'# In[1]:\nsheet_code = "{CODE}"\n# In[2]:\ntop = 3\n'.encode())
    assert notebook.codes == (CODE,)
    assert notebook.code_cells[-1].endswith("top = 3")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\0" * 100, "empty"),
        (notebook_bytes(), "empty"),
        (WHOLE[:-20], "cut off"),
        (b'{"a":' * 100_000, "cut off"),
        (b'{"name": "Ada"}', "not a notebook"),
        (b"Dear teacher,", "not a notebook"),
        (b"%PDF-1.7", "a PDF"),
        (b"\n<!DOCTYPE html>", "HTML"),
        (b"PK\x03\x04", "zip"),
        (WHOLE + b" " * MOST_NOTEBOOK_BYTES, "25 MB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_notebook(content)


JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["cells", "source", "cell_type"]), inner),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None)
@given(st.binary() | JSON.map(lambda cell: json.dumps({"cells": [cell]}).encode()))
def test_any_file_gives_a_notebook_or_a_cause(content):
    try:
        notebook = parse_notebook(content)
    except InputError as cause:
        assert "Ask the student" in str(cause)
    else:
        assert notebook.code_cells or notebook.text_cells

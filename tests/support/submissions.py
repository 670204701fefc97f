"""Small sheets and notebooks, for testing how a student's typing and code are read."""

import json
import os
import sys
from functools import cache

import pytest

from handprop.assignments.sheet import Call, Choice, CodeCell, Problem, Question, Sheet
from handprop.grader.notebook import parse_notebook
from handprop.grader.notebook.reading import read_answers
from handprop.grader.sandbox import Limits, sandbox_report

SMALL = Limits(memory_bytes=200 * 2**20, scratch_bytes=2**20)
QUICK = Limits(cell_cpu_seconds=1)
STARTER = 'def relu(x):\n    """Negatives become 0."""\n    low = 0\n    return ...'


def question(name, number, kind="number", **fields):
    return Question(name=name, number=number, kind=kind, prompt="", skill="forward", **fields)


def check(name, function, *calls):
    return question(name, "2", "code", function=function, calls=tuple(Call(arguments=list(each)) for each in calls))


SHEET = Sheet(
    code="K7MT-P4XA",
    assignment="day1",
    title="Day 1",
    problems=(
        Problem(
            number=1,
            title="Talent show",
            cells=(CodeCell(note="", source=STARTER),),
            questions=(
                question("top", "1a"),
                question("bottom", "1b"),
                question("out", "1c"),
                question(
                    "word", "1d", "choice", choices=(Choice(letter="A", text="weight"), Choice(letter="B", text="bias"))
                ),
                question("why", "1e", "written"),
                check("relu_numbers", "relu", [2], [-3]),
                check("relu_arrays", "relu", [[1.5, -1]]),
                check("double_numbers", "double", [4]),
            ),
        ),
    ),
)


def notebook_bytes(*cells):
    """A cell is its code, or a dictionary."""
    cells = [{"cell_type": "code", "source": cell} if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}).encode()


def read(sandbox, *cells):
    [answers] = read_answers([(parse_notebook(notebook_bytes(*cells)), SHEET)], sandbox)
    return answers


def numbers(answers):
    return {name: answer.number for name, answer in answers.items()}


def require_sandbox(kind):
    """Without it the test skips on a user's machine, and fails in CI wherever it should exist."""
    if problem := sandbox_problem(kind):
        is_expected = kind == "wasm" or sys.platform == "linux"
        (pytest.fail if os.environ.get("CI") and is_expected else pytest.skip)(f"no {kind} sandbox: {problem}")
    return kind


@cache
def sandbox_problem(kind):
    return sandbox_report((kind,))[kind]

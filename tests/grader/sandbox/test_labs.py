"""A student's answer may rest on a lab's cells, so each sandbox must run them, and to the same numbers."""

import pytest
from support.submissions import require_sandbox

from handprop.assignments.catalog import Catalog
from handprop.generator.dealing import Dealer
from handprop.grader.sandbox import Sandbox
from handprop.grader.sandbox.program import Program, Step

LISTEN = "import io, sys\nsys.stdout = io.StringIO()"


@pytest.mark.parametrize("day", ["primer", "day4", "day5"])
def test_a_lab_prints_the_same_tables_in_both_sandboxes(day):
    [sheet] = Dealer(Catalog().assignment(day), "secret").deal([frozenset()])
    cells = [LISTEN, *(cell.source for each in sheet.problems for cell in each.cells), "shown = sys.stdout.getvalue()"]
    program = Program(tuple(Step(*each) for each in enumerate(cells)), ("shown",))
    with Sandbox(require_sandbox("native")) as native, Sandbox(require_sandbox("wasm")) as wasm:
        first, second = [running.result() for running in [native.submit(program), wasm.submit(program)]]
    assert first.errors == second.errors == {}
    assert first.values == second.values
    assert any(map(str.isdigit, first.values["shown"].value))

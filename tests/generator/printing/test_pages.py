"""A share of the check in benchmarks/pages.py, and veraPDF's verdict on each kind of page that students get."""

import subprocess
from dataclasses import replace
from functools import cache

import pytest
from support.benchmarks import benchmark
from support.copies import copies
from support.marked import with_sheet
from support.pages import faults, page_texts
from support.programs import require

from handprop.assignments.catalog import Catalog
from handprop.classroom.feedback.page import feedback_part
from handprop.classroom.feedback.view import feedback_for
from handprop.generator.pdf import Press
from handprop.generator.printing.slips import slip_pages
from handprop.generator.printing.worksheets import worksheet
from handprop.grader.simulation import simulated_answers

PAGES = benchmark("pages")
ASSIGNMENTS = Catalog().assignment_names
CASES = [
    *((name, setting) for name in ASSIGNMENTS for setting in ("letter", "a4", "large letter", PAGES.TEACHER)),
    *(("day4", setting) for setting in ("roomy", "gentle", "scan", "large scan")),
]


@cache
def printed(name, setting):
    return PAGES.printed(name, setting, 4 if setting == "letter" else 1)


@pytest.mark.parametrize(("name", "setting"), CASES)
def test_pages_are_clean(name, setting):
    assert list(PAGES.findings(setting, *printed(name, setting))) == []


def test_the_check_finds_a_split_problem_and_a_sheet_that_is_too_long(tmp_path):
    (tmp_path / "templates/print").mkdir(parents=True)
    (tmp_path / "templates/print/custom.css").write_text(".piece + .piece { break-before: page }")
    some = copies("day1", 1)
    found = " ".join(PAGES.findings("a4", some, Press(tmp_path).pdf([worksheet(some[0], "a4", tmp_path)], "Test")))
    assert "is split" in found
    assert " pages" in found


def test_slips_have_each_name_with_its_code():
    some = [replace(copy, period="3") for copy in copies("talent-show", 18)]
    pdf = Press().pdf(slip_pages(some, "letter"), "Test")
    first, second = page_texts(pdf.content)
    assert (pdf.warnings, faults(pdf.content)) == ([], [])
    assert all(copy.sheet.code in first for copy in some[:16])
    assert all(f"{copy.name} {copy.sheet.code}" in second for copy in some[16:])


def test_every_page_for_students_is_pdf_ua(tmp_path):
    verapdf = require("verapdf")
    cases = [*((name, "letter") for name in ASSIGNMENTS), ("day5", "large letter"), ("day4", "large scan")]
    files = {" ".join(case): printed(*case)[1] for case in cases}
    files["slips"] = Press().pdf(slip_pages(copies("day1", 4), "a4"), "Slips")
    sheets = [copies(name, 1)[0].sheet for name in ("day2", "day5", "assessment")]
    results = [with_sheet(sheet, simulated_answers(sheet, "target-minus-output")) for sheet in sheets]
    files["feedback"] = Press().pdf([feedback_part(feedback_for(each), "letter") for each in results], "Feedback")
    for name, pdf in files.items():
        (tmp_path / f"{name}.pdf").write_bytes(pdf.content)
    command = [verapdf, "--flavour", "ua1", "--format", "text", "--verbose", *tmp_path.glob("*.pdf")]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert [line.split()[0] for line in report.splitlines()] == ["PASS"] * len(files), report

"""The check of every assignment's pages. PAGE_VERSIONS=150 runs it on a whole year group."""

import os
import subprocess
from functools import cache

import pytest
from support.copies import copies
from support.pages import faults, lost_in_a_copy, page_texts, smallest_type
from support.programs import require

from handprop.assignments.catalog import Catalog
from handprop.generator.pdf import Press
from handprop.generator.printing.keys import key_parts
from handprop.generator.printing.solutions import solution
from handprop.generator.printing.worksheets import worksheet

VERSIONS = int(os.environ.get("PAGE_VERSIONS", "0"))
ASSIGNMENTS = Catalog().assignment_names
# The example of how to correct a row of cells.
STRUCK = ("6", "1")
SETTINGS = {
    "letter": ("letter", (), {}),
    "a4": ("a4", (), {}),
    "large": ("a4", ("large-print",), {}),
    "roomy": ("letter", ("extra-space", "frames", "extension"), {}),
    "scan": ("letter", (), {"scan": True}),
    "large scan": ("letter", ("large-print",), {"scan": True}),
}
CASES = [
    (name, setting)
    for name in ASSIGNMENTS
    for setting in SETTINGS
    if VERSIONS or setting in ("letter", "a4", "large") or name == "day4"
]


@cache
def printed(name, setting):
    paper, accommodations, options = SETTINGS[setting]
    some = copies(name, VERSIONS or (4 if setting == "letter" else 1), accommodations, **options)
    return some, Press().pdf((worksheet(copy, paper) for copy in some), name)


@pytest.mark.parametrize(("name", "setting"), CASES)
def test_worksheets_are_clean(name, setting):
    some, pdf = printed(name, setting)
    assert (pdf.warnings, pdf.missing_letters) == ([], set())
    assert faults(pdf.content, STRUCK if some[0].sheet.scan else ()) == []
    texts = page_texts(pdf.content)
    for copy, placed in zip(some, pdf.parts, strict=True):
        assert placed.pages % 2 == 0, "the next student starts on a fresh sheet"
        for page in range(placed.pages):
            text = texts[placed.first_page - 1 + page]
            assert all(each in text for each in (copy.name.split()[0], copy.sheet.code))
            assert f"page {page + 1} of {placed.pages}" in text
        split = {place for place, spots in placed.places.items() if len(spots) > 1}
        if setting in ("letter", "a4") and name != "assessment":
            assert split == set()
            assert placed.pages <= 4
        else:
            # A problem may be taller than a page here, but each round and question stays whole.
            assert {place for place in split if not place.startswith("problem")} == set()
    if "large" in setting:
        assert smallest_type(pdf.content) >= 17.99


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_keys_and_solutions_are_clean(name):
    some = copies(name, VERSIONS or 4)
    parts = [*key_parts(some, "a4"), *(solution([copy], "a4") for copy in some[: VERSIONS or 1])]
    pdf = Press().pdf(parts, name)
    assert (pdf.warnings, pdf.missing_letters, faults(pdf.content)) == ([], set(), [])


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_black_and_white_copy_loses_nothing(name):
    characters, share_of_marks = lost_in_a_copy(printed(name, "a4")[1].content)
    assert characters == []
    assert share_of_marks < 0.01


def test_worksheets_are_pdf_ua(tmp_path):
    verapdf = require("verapdf")
    cases = [*((name, "a4") for name in ASSIGNMENTS), ("day4", "large scan")]
    for number, case in enumerate(cases):
        (tmp_path / f"{number}.pdf").write_bytes(printed(*case)[1].content)
    command = [verapdf, "--flavour", "ua1", "--format", "text", "--verbose", *tmp_path.glob("*.pdf")]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert [line.split()[0] for line in report.splitlines()] == ["PASS"] * len(cases), report

import json
import math

import numpy as np
import pypdfium2 as pdfium
import pytest
from support.classes import ADA, JOSE, MINH
from support.paper import Paper, make_class

ZOOM = 4


@pytest.fixture(scope="module", params=[("day2", "--scan", "--paper", "letter"), ("assessment", "--paper", "a4")])
def paper(request, tmp_path_factory):
    """José has large print."""
    return Paper(make_class(tmp_path_factory.mktemp("paper"), *request.param, large_print=JOSE), request.param[0])


def cells_of(paper):
    return json.loads((paper.room.folder / paper.handout / "teacher" / "cells.json").read_bytes())


def test_cells_json_has_a_row_of_like_cells_for_every_number(paper):
    cells = cells_of(paper)
    assert cells.keys() == {ADA, JOSE, MINH}
    for student, rows in cells.items():
        assert rows.keys() == {name for name, each in paper.sheet(student).questions.items() if each.kind == "number"}
        assert {tuple(row) for row in rows.values()} == {("file", "page", "cells")}
        assert len({len(row["cells"]) for row in rows.values()}) == 1
        millimetres = np.array([cell[2:] for row in rows.values() for cell in row["cells"]]) * 25.4 / 72
        assert np.allclose(millimetres, (12, 15) if student == JOSE else (8, 10), rtol=0.04)


@pytest.mark.parametrize("student", [ADA, JOSE])
def test_cells_json_is_true_to_the_page(paper, student):
    drawn = {}
    for row in cells_of(paper)[student].values():
        if (place := (row["file"], row["page"])) not in drawn:
            with pdfium.PdfDocument(paper.room.folder / paper.handout / "print" / row["file"]) as document:
                page = document[row["page"] - 1]
                assert paper.code(student) in page.get_textpage().get_text_range()
                drawn[place] = np.array(page.render(ZOOM, grayscale=True).to_pil())
        for x, y, width, height in row["cells"]:
            left, top, right, bottom = (math.floor(each * ZOOM) for each in (x, y, x + width, y + height))
            cell = drawn[place][top : bottom + 1, left : right + 1]
            assert max(edge.max() for edge in (cell[0], cell[-1], cell[:, 0], cell[:, -1])) < 230
            assert cell[ZOOM:-ZOOM, ZOOM:-ZOOM].min() == 255


@pytest.mark.parametrize("student", [ADA, JOSE])
def test_a_right_sheet_is_settled_or_referred_and_then_earns_every_mark(paper, student):
    right, pages = paper.right(student), paper.pages(student)
    answered = {field.page for field in paper.layout(student).fields.values()}
    graded = paper.grade(paper.pdf([pages[number - 1] for number in answered], f"{student}.pdf"))
    assert graded["problems"] == []
    statuses = [graded["students"][student]["questions"][name]["status"] for name in right]
    assert set(statuses) <= {"right", "needs-teacher"}
    assert statuses.count("right") >= 0.85 * len(right)
    paper.confirm_all(student)
    assert {status for name, status in paper.statuses(student).items() if name in right} == {"right"}


def test_cells_json_follows_a_late_joiner_and_is_not_written_without_scan(tmp_path):
    paper = Paper.copy(tmp_path)
    before = cells_of(paper)
    paper.room.run("init", "--roster", paper.room.write("late.csv", "id,name,period\n9,Al Aaron,3\n"))
    paper.room.run("generate", "quiz")
    after = cells_of(paper)
    assert after.keys() == {*before, "9"}
    for student, rows in after.items():
        row = rows["music_crowd"]
        with pdfium.PdfDocument(paper.room.folder / "quiz" / "print" / row["file"]) as document:
            assert paper.code(student) in document[row["page"] - 1].get_textpage().get_text_range()
    (paper.room.folder / "plain.toml").write_bytes((paper.room.folder / "quiz.toml").read_bytes())
    paper.room.run("generate", "plain", "--no-scan")
    assert not (paper.room.folder / "plain" / "teacher" / "cells.json").exists()
    (problem,) = paper.room.grade("plain", paper.pdf(paper.pages(ADA)[:1]))["problems"]
    assert "not printed for scanning" in problem["reason"]

"""Every assignment, from `generate all` to marks, on paper and as a notebook."""

from pypdf import PdfReader
from support.classes import ADA, JOSE, MINH, Classroom

UNIT = ("primer", "day1", "day2", "day3", "day4", "day5", "assessment")


def test_the_key_earns_every_automatic_mark_and_an_untouched_notebook_earns_none(tmp_path):
    room = Classroom.make(tmp_path, "all")
    for name in UNIT:
        untouched = room.folder / name / "notebooks" / f"{MINH}.ipynb"
        graded = room.grade(name, room.notebook(name, ADA), room.table(room.row(name, JOSE)), untouched)
        assert graded["problems"] == [], name
        for student in (ADA, JOSE):
            questions, key = graded["students"][student]["questions"], room.key(name)[student]["answers"]
            assert len(key) >= 10, name
            assert {questions[each]["status"] for each in key} == {"right"}, name
        assert not graded["students"].get(MINH, {}).get("score"), name

        page = PdfReader(room.folder / name / "print" / "period-5.pdf").pages[0].extract_text()
        assert room.key(name)[MINH]["code"] in page
        for file in ("key.pdf", "guide.pdf", "solutions-period-5.pdf"):
            assert PdfReader(room.folder / name / "teacher" / file).pages, (name, file)

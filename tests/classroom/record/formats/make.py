"""Makes a small class in today's format, for every later release to open.

    python tests/classroom/record/formats/make.py

It writes N.zip, with the class folder less its outputs, and N.json, with what the commands said of it.
"""

import json
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

sys.path.append(str(Path(__file__).parents[3]))
from support.classes import ADA, JOSE, MINH
from support.paper import Paper, make_class, picture_file

from handprop.classroom.record.access_codes import access_codes
from handprop.classroom.record.database import format_version
from handprop.classroom.record.drafts import amend_draft
from handprop.classroom.record.openings import Opening, store_opening
from handprop.classroom.record.receipts import add_receipt
from handprop.classroom.web.typing_in import typed_work

HERE = Path(__file__).parent


def teach(parent):
    room = make_class(parent, "quiz", "--scan")
    paper, key = Paper(room), room.key("quiz")
    first, second, *_ = key[ADA]["answers"]

    def notebook(handout, student, name, **changes):
        """Without its pictures, to keep the class small."""
        path = room.notebook(handout, student, name=name, **changes)
        whole = json.loads(path.read_bytes())
        path.write_text(json.dumps(whole | {"cells": [each for each in whole["cells"] if each["cell_type"] == "code"]}))
        return path

    room.grade("quiz", room.table(room.row("quiz", ADA, wrong=[first, second]), room.row("quiz", MINH)))
    room.grade("quiz", notebook("quiz", ADA, f"{ADA}.ipynb", blank=[first], say_why='"To share the blame."'))
    room.grade("quiz", notebook("quiz", ADA, "Minh Nguyễn_3_assignsubmission_file/quiz.ipynb"))  # is held
    page = paper.pages(JOSE, **{second: "77"})[0]
    room.grade("quiz", room.write("page.jpg", picture_file(page.resize((1275, 1650)), quality=40)))
    room.run("mark", "quiz", ADA, first, "0.5", "--comment", "Right method")
    room.run("mark", "quiz", ADA, "say_why", "--rubric", "1")
    room.run("drop", "quiz", "3a", "--comment", "Smudged")
    room.run("retake", "quiz", MINH, "--count", "latest")
    room.grade("quiz", notebook("quiz-retake", MINH, f"{MINH}.ipynb", blank=[first]))
    room.run("generate", "talent-show", "--versions", "2", "--copies", "2")
    room.grade("talent-show", room.table(room.row("talent-show", "talent-show-A01", name="Ada Okoro")))
    room.run("excuse", "talent-show", JOSE, "--comment", "Ill")
    with room.record() as record:
        store_opening(record, "quiz", Opening(True, "at-once"))
        amend_draft(record, key[JOSE]["code"], "student", {first: "12"})
        add_receipt(record, key[JOSE]["code"], typed_work({first: key[JOSE]["answers"][first]}))
        access = access_codes(record)
    return room, access


def main():
    version = format_version()
    with tempfile.TemporaryDirectory() as parent:
        room, access = teach(Path(parent))
        said = {
            "marks": {name: room.run("marks", name, "--json").json["students"] for name in ("quiz", "talent-show")},
            "keys": {name: room.key(name) for name in ("quiz", "quiz-retake")},
            "access codes": access,
            "decisions": ["Right method", "Smudged", "Ill"],
        }
        with ZipFile(HERE / f"{version}.zip", "w", ZIP_LZMA) as kept:
            for pattern in ("handprop.sqlite", "*.toml", "scans/page-*"):
                for path in room.folder.glob(pattern):
                    kept.write(path, path.relative_to(room.folder))
    (HERE / f"{version}.json").write_text(json.dumps(said, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.school import SYSTEMS, students_of, workbook, zipped

from handprop.classroom.people import Directory
from handprop.classroom.school.downloads import Refused, Submission, find_submissions

NOTEBOOK = b'{"cells": []}'


def found_in(folder, content):
    path = folder / "download.zip"
    path.write_bytes(content if isinstance(content, bytes) else zipped(content))
    return list(find_submissions([path]))


@pytest.mark.parametrize("unzipped", [False, True])
@pytest.mark.parametrize("name", SYSTEMS)
def test_each_systems_download_says_whose_each_file_is(tmp_path, name, unzipped):
    system = SYSTEMS[name]
    found = found_in(tmp_path, {path: f'{{"of": "{id}"}}' for id, path in zip(system.ids, system.paths, strict=True)})
    if unzipped:
        with zipfile.ZipFile(tmp_path / "download.zip") as archive:
            archive.extractall(tmp_path / "work")
        found = list(find_submissions([tmp_path / "work"]))
    directory = Directory(students_of(system.file()))
    assert [each.kind for each in found] == ["notebook"] * 3
    for each in found:
        owner = directory.find(each.owner).student
        assert owner is None if "Copy of" in each.name else owner.id.encode() in each.content
        assert each.late == ("late" in each.name.rpartition(tmp_path.name)[2].lower())
        assert each.owner_is_sure == (name not in ("Google Classroom", "PowerSchool"))


@pytest.mark.parametrize(
    "paths",
    [
        ["tankai_7_99_z.ipynb", "tankai_7_100_day1.ipynb", "tankai_7_100_day1-1.ipynb", "tankai_LATE_7_101_a.ipynb"],
        [f"Tan, Kai - 7/Revision {number} - On time/day1.ipynb" for number in (1, 2, 10)],
        [f"Submitted files/Kai Tan/Day 1/Version {number}/day1.ipynb" for number in (1, 2, 10)],
        [f"Day_1_k_tan_attempt_2027-{day}-09-00-00_day1.ipynb" for day in ("02-28", "03-01")],
        ["day1.ipynb", "day1 (2).ipynb", "day1 (10).ipynb"],
    ],
)
def test_tries_come_oldest_first(tmp_path, paths):
    found = found_in(tmp_path, dict.fromkeys(reversed(paths), NOTEBOOK))
    assert [each.name.partition(".zip/")[2] for each in found] == paths


def test_clutter_is_skipped_and_the_rest_is_known_by_its_content(tmp_path):
    clutter = ["__MACOSX/a.ipynb", "._a.ipynb", "x/.ipynb_checkpoints/a.ipynb", "D_k_attempt_2027-03-01-09-00-00.txt"]
    files = {"a": NOTEBOOK, "b.ipynb.txt": NOTEBOOK, "c.xlsx": workbook(A=[]), "d.pdf": b"%PDF-", "e.docx": zipped({})}
    found = found_in(tmp_path, dict.fromkeys([*clutter, ".DS_Store", "empty/"], b"") | files)
    assert [getattr(each, "kind", None) for each in found] == ["notebook", "notebook", "table", "scan", None]
    assert "not a notebook" in found[-1].reason


@pytest.mark.parametrize("inner", ["wuamy_8_5_day1.ipynb", "Amy Wu_8_assignsubmission_file/day1.ipynb"])
@pytest.mark.parametrize("outer", ["tankai_7_99_work.zip", "Kai Tan_7_assignsubmission_file/work.zip"])
def test_a_students_own_zip_is_theirs_whatever_its_files_are_called(tmp_path, outer, inner):
    (found,) = found_in(tmp_path, {outer: zipped({inner: NOTEBOOK})})
    assert found.owner.identifiers == ["7"]


def test_a_file_named_like_a_classmates_is_still_its_senders(tmp_path):
    names = ["tankai_7_99_Amy_8_assignsubmission_file_a.ipynb", "tankai_7_99_x_awu_attempt_2027-03-01-09-00-00_a.ipynb"]
    assert [each.owner.identifiers for each in found_in(tmp_path, dict.fromkeys(names, NOTEBOOK))] == [["7"], ["7"]]


def test_nothing_is_written_outside_or_inside_the_folder(tmp_path):
    (tmp_path / "in").mkdir()
    found = found_in(tmp_path / "in", dict.fromkeys(["../up.ipynb", "/root.ipynb", "..\\back.ipynb"], NOTEBOOK))
    assert [each.content for each in found] == [NOTEBOOK] * 3
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["download.zip", "in"]


def test_one_refusal_never_stops_the_rest(tmp_path):
    deep = NOTEBOOK
    for name in ("a.ipynb", "b.zip", "c.zip"):
        deep = zipped({name: deep})
    files = {"big.ipynb": bytes(25 * 2**20 + 1), "cut.zip": deep[:60], "deep.zip": deep, "good.ipynb": NOTEBOOK}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    missing, big, cut, too_deep, good = find_submissions([tmp_path / "missing.zip", tmp_path / "all.zip"])
    assert "could not be read" in missing.reason
    assert "25 MB" in big.reason
    assert "cut off" in cut.reason
    assert "inside 3 others" in too_deep.reason
    assert good.content == NOTEBOOK


def test_a_zip_of_too_many_entries_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(20_001):
            archive.writestr(str(number), b"")
    (refused,) = find_submissions([tmp_path / "many.zip"])
    assert "20,000 entries" in refused.reason


def test_a_zip_that_unpacks_too_large_is_refused_unread(tmp_path):
    content = bytearray(zipped({"a.ipynb": NOTEBOOK}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 2**31 + 1)
    (refused,) = found_in(tmp_path, bytes(content))
    assert "2 GB" in refused.reason


@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), max_size=4))
def test_a_damaged_zip_gives_true_files_or_refusals(tmp_path_factory, damage):
    content = bytearray(zipped({"a.ipynb": NOTEBOOK, "b.zip": zipped({"c.ipynb": NOTEBOOK})}))
    for place, byte in damage:
        content[place % len(content)] = byte
    found = found_in(tmp_path_factory.getbasetemp(), bytes(content))
    assert found
    assert all(
        isinstance(each, Refused) or (isinstance(each, Submission) and each.content == NOTEBOOK) for each in found
    )

"""One page at a time, with no key in sight."""

from dataclasses import replace
from io import BytesIO
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from support.classes import ADA
from support.paper import GREY, Paper, picture_file

from handprop.grader.scan.files import Page
from handprop.grader.scan.pages import read_page, thumbnail
from handprop.grader.scan.simulated.copier import Copier
from handprop.grader.scan.simulated.pile import blot_code
from handprop.grader.scan.simulated.writing import SCALE, Entry

NUMBERS = {"music_crowd": "407", "music_dollars": "-1.5", "music_dollars_error": "-236", "music_crowd_error": "0.89"}
WRITTEN = NUMBERS | {"word_1": "A", "word_2": "B"}


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return Paper.copy(tmp_path_factory.mktemp("paper"))


@pytest.fixture(scope="module")
def written(paper):
    return paper.pages(ADA, **WRITTEN)[1]


def read(paper, page, copier=GREY, seed=0):
    scan = copier.scan(page, Random(seed)) if copier else page
    return read_page(Page(picture_file(scan, "PNG", compress_level=0), ".png"), {paper.code(ADA): [paper.layout(ADA)]})


def sure(reading):
    return {name: each.text for name, each in reading.readings.items() if each.finding == "sure"}


def drawn_on(page, *points):
    page = page.copy()
    ImageDraw.Draw(page).line([(x * SCALE, y * SCALE) for x, y in points], fill=70, width=4)
    return page


@pytest.mark.parametrize(
    "copier",
    [
        replace(GREY, upside_down=0),
        replace(GREY, upside_down=1),
        replace(GREY, dpi=300),
        replace(GREY, dpi=150, smallest=0.95),
    ],
)
def test_a_page_is_read_however_it_was_fed(paper, written, copier):
    reading = read(paper, written, copier)
    assert (reading.label, reading.quality) == ((paper.code(ADA), 2), "good")
    assert sure(reading) == WRITTEN


@pytest.mark.parametrize(("turn", "size"), [(90, 1), (270, 1), (7, 1), (-4, 0.8), (183, 0.9)])
def test_a_page_may_be_sideways_askew_or_shrunk(paper, written, turn, size):
    shrunk = Image.new("L", written.size, 255)
    shrunk.paste(ImageOps.scale(written, size), (round(written.width * (1 - size) / 2), 0))
    page = shrunk.rotate(turn, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    assert sure(read(paper, page, None)) == WRITTEN


def test_one_corner_may_be_torn_off(paper, written):
    torn = written.copy()
    torn.paste(255, (0, 0, 110, 110))
    assert sure(read(paper, torn)) == WRITTEN


def test_a_page_that_cannot_be_lined_up_gives_no_reading(paper, written):
    torn = written.copy()
    torn.paste(255, (0, 0, written.width, 110))
    reading = read(paper, torn)
    assert reading.label
    assert {each.finding for each in reading.readings.values()} == {"unplaced", "picture"}


def test_a_blotted_code_leaves_the_page_unnamed(paper, written):
    blot_code(page := written.copy())
    reading = read(paper, page)
    assert (reading.label, reading.is_blank, reading.readings) == (None, False, {})


def test_a_back_is_blank_despite_punched_holes_and_what_shows_through(paper, written):
    back = ImageOps.mirror(written).point(lambda grey: 255 - (255 - grey) // 9)
    for y in (300, 1100, 1900):
        ImageDraw.Draw(back).circle((80, y), 26, fill=0)
    assert read(paper, back).is_blank


def test_our_page_is_never_taken_for_a_blank_back(paper, written):
    bare = written.copy()
    bare.paste(255, (0, 110, written.width, written.height - 190))
    assert read(paper, bare).label == (paper.code(ADA), 2)


def test_unanswered_rows_bubbles_and_lines_are_empty(paper):
    page = paper.pages(ADA, **dict.fromkeys([*WRITTEN, "say_why"]))[1]
    assert {each.finding for each in read(paper, page).readings.values()} == {"empty"}


def test_a_short_written_answer_is_not_taken_for_a_blank(paper):
    x, y, _, _ = paper.layout(ADA).fields["say_why"].area
    page = drawn_on(paper.pages(ADA, say_why=None)[1], (x + 30, y + 17), (x + 33, y + 9), (x + 38, y + 17))
    assert read(paper, page).readings["say_why"].finding == "picture"


def test_prose_is_cut_out_upright(paper, written):
    picture = Image.open(BytesIO(read(paper, written, Copier(upside_down=1)).pictures["say_why"]))
    ink = np.asarray(picture) < 150
    assert ink[: len(ink) // 2].sum() > 3 * ink[len(ink) // 2 :, : picture.width // 2].sum()


@pytest.mark.parametrize("seed", range(3))
def test_a_squeezed_sign_or_point_is_never_lost(paper, seed):
    page = paper.pages(ADA, seed, **{name: Entry(text, "squeezed") for name, text in NUMBERS.items()})[1]
    confident = {name: text for name, text in sure(read(paper, page, seed=seed)).items() if name in NUMBERS}
    assert confident
    assert confident.items() <= NUMBERS.items()


def test_corrections_are_referred(paper):
    changes = {"music_crowd": Entry("16", "corrected", struck="61"), "word_1": Entry("B", "corrected", struck="A")}
    readings = read(paper, paper.pages(ADA, **changes)[1]).readings
    assert [(readings[name].finding, readings[name].text) for name in changes] == [("corrected", "?")] * 2


@pytest.mark.parametrize(
    "stroke",
    [
        [(-3, 14), (184, 16)],  # through the row
        [(0, 24), (70, 4)],  # through the digits alone
        [(-1, 14), (24, 13)],  # through one cell
        [(26, 14), (42, 13)],  # through one digit
        [(0, 8), (15, 22), (30, 6), (45, 22), (66, 8)],  # scribbled over
        [(196, 6), (196, 20)],  # a 1 beside it
        [(-8, 14), (-2, 14)],  # a minus sign that was left out at first
    ],
)
def test_a_row_with_a_line_through_it_or_ink_beside_it_is_never_sure(paper, written, stroke):
    x, y, _, _ = paper.layout(ADA).fields["music_crowd"].cells[0]
    reading = read(paper, drawn_on(written, *((x + across, y + down) for across, down in stroke)))
    assert sure(reading).keys() == WRITTEN.keys() - {"music_crowd"}


def test_two_bubbles_or_a_stray_mark_are_unsure(paper):
    x, y, _, _ = paper.layout(ADA).fields["word_2"].cells[0]
    page = drawn_on(paper.pages(ADA, word_1="AB", word_2=None)[1], (x + 5, y + 6), (x + 8, y + 6))
    readings = read(paper, page).readings
    assert [(readings[name].finding, readings[name].text) for name in ("word_1", "word_2")] == [
        ("unsure", "AB"),
        ("unsure", "A"),
    ]


@pytest.mark.parametrize(
    ("copier", "quality"), [(Copier(black_and_white=True), "black-and-white"), (Copier(dpi=100), "coarse")]
)
@pytest.mark.parametrize("seed", range(2))
def test_a_poor_scan_is_named_and_not_misread(paper, written, copier, quality, seed):
    reading = read(paper, written, copier, seed)
    assert reading.quality == quality
    assert sure(reading).items() <= WRITTEN.items()


def test_a_minus_sign_that_a_black_and_white_scan_lost_is_not_sure(paper, written):
    x, y, width, height = (round(side * SCALE) for side in paper.layout(ADA).fields["music_dollars"].cells[0])
    page = written.copy()
    page.paste(255, (x + 3, y + 3, x + width - 3, y + height - 3))
    assert "music_dollars" not in sure(read(paper, page, Copier(black_and_white=True)))


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_page_is_shown_upright(written, turn):
    shown = thumbnail(Page(picture_file(written.rotate(turn, expand=True)), ".jpg"), 200)
    picture = Image.open(BytesIO(shown))
    difference = np.asarray(picture, dtype=int) - np.asarray(written.resize(picture.size, Image.Resampling.LANCZOS))
    assert np.abs(difference).mean() < 6

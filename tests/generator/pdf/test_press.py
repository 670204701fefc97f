import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support.copies import copies
from support.pages import faults, lost_in_a_copy, page_texts

from handprop.generator.pdf import Part, Press
from handprop.generator.pdf.pango import pango_advice
from handprop.generator.printing.worksheets import worksheet
from handprop.templates import varying


def page(body, **options):
    return Part(f'<html lang="en"><body style="font: 12pt Handprop, sans-serif">{body}', **options)


def pictures(content, first=1):
    return [each.render(scale=0.7).to_pil().tobytes() for each in list(pdfium.PdfDocument(content))[first - 1 :]]


def test_a_sheet_prints_the_same_in_a_pile_as_alone():
    parts = [worksheet(copy, "letter") for copy in copies("day2", 3, scan=True)]
    pile, alone = Press().pdf(parts, "Pile"), Press().pdf(parts[-1:], "Alone")
    assert pictures(pile.content, pile.parts[-1].first_page) == pictures(alone.content)
    assert pile.parts[-1].places == alone.parts[0].places


@settings(max_examples=12)
@given(st.lists(st.lists(st.sampled_from(["a", "−12.5", "<b>", "weights", "&amp;", "é"]), max_size=25), max_size=4))
def test_each_part_keeps_its_own_text_whatever_its_length(word_lists):
    texts = [" ".join(words) for words in word_lists]
    pdf = Press().pdf([page(f'<p style="width: 120pt">{varying(text)}</p><p>End') for text in ["First", *texts]], "T")
    assert page_texts(pdf.content)[1:] == [f"{text} End".strip() for text in texts]
    assert faults(pdf.content) == []


@pytest.mark.parametrize(
    "style", ["", "opacity: .9", "text-indent: 90pt", "text-transform: uppercase", "text-align: right"]
)
def test_varying_text_follows_a_templates_own_styles(style):
    texts = ["one two three four five six", "six five four three two one"]
    shared = Press().pdf([page(f'<p style="width: 120pt; {style}">{varying(text)}</p>') for text in texts], "T")
    plain = Press().pdf([page(f'<p style="width: 120pt; {style}">{text}</p>') for text in texts], "T")
    lines = [
        [each.get_textpage().get_text_range() for each in pdfium.PdfDocument(pdf.content)] for pdf in (shared, plain)
    ]
    assert lines[0] == lines[1]


def test_a_text_that_overruns_its_room_or_its_page_is_printed_whole():
    texts = ["short", "word " * 40, " ".join(f"w{number}" for number in range(400))]
    for lines in (0, 2):
        pdf = Press().pdf([page(f'<p style="width: 90pt">{varying(text, lines)}</p>') for text in texts], "T")
        assert " ".join(page_texts(pdf.content)).split() == " ".join(texts).split()


def test_a_two_sided_part_ends_on_the_back_of_a_sheet():
    bodies = [
        "<p>Page",
        "<p>Page" + '<p style="break-before: page">Page',
        "<p>Page" + '<p style="break-before: page">Page' * 2,
    ]
    pdf = Press().pdf([page(body, two_sided=True) for body in bodies], "T")
    assert [(each.first_page, each.pages) for each in pdf.parts] == [(1, 2), (3, 2), (5, 4)]


def test_nothing_is_fetched_from_the_network():
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        pdf = Press().pdf(
            [page(f'<link rel=stylesheet href="{address}/a.css"><img src="{address}/a.png" alt=Logo>')], "T"
        )
        server.shutdown()
    assert requests == []
    assert len(pdf.warnings) == 2


def test_pictures_come_only_from_the_classs_templates(tmp_path):
    (tmp_path / "templates/print").mkdir(parents=True)
    for name in ("templates/print/logo.png", "private.png"):
        Image.new("L", (20, 20)).save(tmp_path / name)
    press = Press(tmp_path)
    for _ in range(2):
        pdf = press.pdf([page('<img src="logo.png" alt="Logo"><img src="../../private.png" alt="Other">')], "T")
        assert len(list(pdfium.PdfDocument(pdf.content)[0].get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))) == 1
    assert "private.png" in Press(tmp_path).pdf([page('<img src="../../private.png" alt="Other">')], "T").warnings[0]


def test_without_pango_the_message_says_how_to_get_it():
    script = """
import cffi
def refuse(*arguments): raise OSError("cannot load library")
cffi.FFI.dlopen = refuse
from handprop.engine.errors import InputError
from handprop.generator.pdf import Press
try: Press()
except InputError as error: print(error)
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output == f"Printing needs the Pango library, which was not found. {pango_advice()}\n"


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ('<p>Above<p style="margin-top: -24pt">Below', "overlaps"),
        ('<p style="margin-left: -60pt">Edge', "clipped"),
        ('<p style="width: 20pt; border: 1pt solid">Overflowing', "a line crosses"),
    ],
)
def test_the_page_check_finds_faults(body, fault):
    assert fault in faults(Press().pdf([page(body)], "T").content)[0]


def test_the_copy_check_finds_pale_marks():
    characters, share = lost_in_a_copy(Press().pdf([page('<p style="color: #bbb">Pale</p>Dark')], "T").content)
    assert "".join(characters) == "Pale"
    assert share > 0.1

"""Moodle XML: a category for each problem, holding a cloze question for each version."""

import re
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup, escape

from ...assignments.sheet import Question
from ...engine.numbers import decimal_text
from ...templates import render
from .packing import xml_file
from .quiz import Group, Item, Quiz
from .statement import Statements

_GAP_SYNTAX = re.compile(r"[{}~\\=%]|(?<!&)#")


@dataclass(frozen=True)
class _Entry:
    text: str
    solution: str
    pictures: dict[str, str]  # in base 64, by file name
    questions: tuple[Question, ...]


def moodle_xml(quiz: Quiz, class_dir: Path | None = None) -> bytes:
    statements = Statements(quiz, "@@PLUGINFILE@@", class_dir)
    groups = [(group, [_entry(statements, group, item) for item in group.versions]) for group in quiz.groups]
    return xml_file(
        "moodle/quiz.xml",
        class_dir,
        quiz=quiz,
        introduction=str(statements.introduction()),
        groups=groups,
        category=_category,
        cdata=_cdata,
    )


def _cdata(text: str) -> Markup:
    """Moodle's XML reader loses a space that stands alone between two entities."""
    return Markup(f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>")


def _category(*titles: str) -> str:
    """Moodle reads a doubled slash as part of a name, and strips what looks like a tag."""
    return "/".join(title.strip("/").replace("/", "//").replace("<", "‹").replace(">", "›") for title in titles)


def _entry(statements: Statements, group: Group, item: Item) -> _Entry:
    questions = item.problem.questions
    rows = [
        (_without_gaps(statements.prompt(item, each)), "" if group.kind == "written" else _gap(each, item))
        for each in questions
    ]
    statement = _without_gaps(statements.statement(item))
    text = render("exports/moodle/question.html", statements.class_dir, statement=statement, rows=rows)
    pictures = {name: b64encode(png).decode() for name, png in statements.pictures.items()}
    statements.pictures.clear()
    return _Entry(text, str(statements.solution(item)), pictures, questions)


def _without_gaps(html: Markup) -> Markup:
    return Markup(str(html).replace("{", "&#123;"))


def _in_gap(text: str) -> str:
    """Moodle undoes one layer of entities as it reads a gap, and shows what is left as HTML."""
    html = _GAP_SYNTAX.sub(lambda found: f"&#{ord(found[0])};", str(escape(text)))
    return html.replace("&", "&amp;")


def _gap(question: Question, item: Item) -> Markup:
    if question.kind == "choice":
        options = [f"{'=' * (each.letter == question.answer)}{_in_gap(each.text)}" for each in question.choices]
        is_long = max(len(each.text) for each in question.choices) > 40
        kind = "MULTICHOICE_V" if is_long else "MULTICHOICE"
    else:
        key = item.keys[question.name]
        margin = decimal_text(key.margin)
        options = [f"={decimal_text(value)}:{margin}" for value in key.right]
        options += [f"%0%{decimal_text(value)}:{margin}#{_in_gap(said)}" for value, said in key.wrong.items()]
        kind = "NUMERICAL"
    return Markup(f"{{{question.points}:{kind}:{'~'.join(options)}}}")

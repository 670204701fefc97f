"""Feedback as HTML. Paper and screen share one template."""

from pathlib import Path

from markupsafe import Markup

from ...generator.copies import Paper
from ...generator.diagrams import LARGE, to_svg
from ...generator.pdf import Part, part
from ...templates import render
from .view import Feedback


def feedback_html(feedback: Feedback, class_dir: Path | None = None) -> Markup:
    """A fragment whose headings start at h2. Its style sheet is the template feedback/feedback.css."""
    return Markup(render("feedback/body.html", class_dir, feedback=feedback, figure=to_svg))


def feedback_part(feedback: Feedback, paper: Paper, class_dir: Path | None = None) -> Part:
    scale = LARGE.scale if feedback.large_print else 1
    return part("feedback/page.html", class_dir, feedback=feedback, paper=paper, scale=scale)

"""What each student is told about their work. It is built from their own sheet and marks, and nobody else's."""

from .files import may_see_feedback, write_feedback
from .page import feedback_html
from .view import Feedback, feedback_for

__all__ = ["Feedback", "feedback_for", "feedback_html", "may_see_feedback", "write_feedback"]

"""The teacher's page on one assignment. It names students and holds evidence of copying: never show it to a class."""

from .page import report_html, write_report
from .view import Report, report_for

__all__ = ["Report", "report_for", "report_html", "write_report"]

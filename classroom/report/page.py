"""The report as HTML and as a PDF. Paper and screen share one template."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from pathlib import Path, PurePosixPath

from markupsafe import Markup

from ...generator.diagrams import to_svg
from ...generator.files import file_stem, period_stem
from ...generator.jobs import Job, Workshop
from ...generator.pdf import part
from ...templates import render
from ..record import Record
from ..wording import counted, listed
from .charts import question_chart, skill_chart
from .mastery import GROWING, PASSES, SECURE
from .view import Report


def report_html(report: Report, class_dir: Path | None = None) -> Markup:
    """A fragment whose headings start at h2. Its style sheet is the template report/report.css."""
    return Markup(render("report/body.html", class_dir, figure=to_svg, **_context(report)))


def write_report(record: Record, report: Report) -> tuple[Path, list[str]]:
    """The PDF's path, and any notes for the teacher on its printing."""
    paper = record.setting("paper", "letter")
    page = part("report/page.html", record.folder, paper=paper, **_context(report))
    name = file_stem(f"report-{period_stem(report.period)}") if report.period else "report"
    job = Job("parts", PurePosixPath("teacher", f"{name}.pdf"), parts=[page], title=f"Class report: {report.title}")
    made = Workshop(paper, record.folder).make(job)
    return made.save(record.folder / report.handout / job.file), made.notes


def _within(names: Sequence[str], letters: int) -> str:
    """As many as fit, so that long names cannot push the report onto a second page."""
    return listed(names, max(1, sum(total <= letters for total in accumulate(len(name) + 2 for name in names))))


def _context(report: Report) -> dict[str, object]:
    return {
        "report": report,
        "question_chart": question_chart(report.questions) if report.questions else None,
        "skill_chart": skill_chart(report.skills) if report.skills else None,
        "passes": [skill for skill in PASSES if any(day[skill].most for day in report.days.values())],
        "periods": [(period, list(rows)) for period, rows in groupby(report.students, lambda row: row.period)],
        "secure": SECURE,
        "growing": GROWING,
        "listed": listed,
        "within": _within,
        "counted": counted,
    }

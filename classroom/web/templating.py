"""What every page's template can use."""

from flask import Flask, current_app, request
from jinja2 import StrictUndefined
from markupsafe import Markup

from ... import templates
from ...assignments.phrasing import shown_number
from ..record.students import students
from ..results import whole
from ..scans.review import has_scans
from ..wording import counted, listed
from .access import is_teacher, signed_in_student
from .forms import LONGEST_ANSWER
from .site import Site, record
from .uploads import most_upload_bytes
from .wording import STATUS_WORDS, file_title, in_app, mistake_labels, moment, to_student


def equip(app: Flask, site: Site) -> None:
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(templates.environment().filters)
    for each in (counted, listed, whole, shown_number, file_title, in_app, mistake_labels, moment, to_student):
        app.add_template_filter(each)
    app.jinja_env.globals.update(
        site=site,
        longest_answer=LONGEST_ANSWER,
        status_words=STATUS_WORDS,
        is_teacher=is_teacher,
        signed_in_student=signed_in_student,
        has_page=lambda endpoint: endpoint in current_app.view_functions,
        has_scans=lambda handout: has_scans(record(), handout),
        periods=lambda: list(dict.fromkeys(each.period for each in students(record()) if each.period)),
        most_upload_bytes=lambda: most_upload_bytes(request.remote_addr or ""),
        style_sheet=lambda name: Markup(templates.render(name, site.folder)),
    )

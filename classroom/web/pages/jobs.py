"""Watching a job, and downloading what jobs have made."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from flask import abort, jsonify, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.security import safe_join

from ..access import Pages
from ..jobs import Job, Outcome
from ..site import site
from ..uploads import find_query

pages = Pages("jobs", "teacher")

# The record and its backups are none of these.
_OUTPUTS = {".pdf", ".ipynb", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".xml", ".zip", ".md"}


def started(
    title: str,
    then: str,
    task: Callable[..., Outcome],
    *arguments: object,
    uploads: TemporaryDirectory[str] | None = None,
) -> ResponseReturnValue:
    """Start a job, and show its progress. Its outcome is shown on the page `then`."""
    job = Job(title, then)
    site().jobs.start(job, task, *arguments, uploads=uploads)
    return redirect(url_for("jobs.watch", id=job.id))


def finished(then: str, outcome: Outcome) -> ResponseReturnValue:
    """Go on to a page, and show there what has just been done."""
    job = Job("", then, outcome=outcome)
    site().jobs.keep(job)
    return redirect(job.outcome_address)


@pages.app_template_global()
def file_url(path: Path) -> str:
    return url_for("jobs.file", path=path.relative_to(site().folder).as_posix())


@pages.get("/jobs/<id>")
def watch(id: str) -> ResponseReturnValue:
    job = _job(id)
    if job.outcome is None:
        return render_template("web/teacher/job.html", job=job)
    if job.outcome.then:
        job.then = url_for("handouts.printing", handout=job.outcome.then)
    return redirect(job.outcome_address)


@pages.get("/jobs/<id>/progress")
def progress(id: str) -> ResponseReturnValue:
    job = _job(id)
    return jsonify(stage=job.stage, done=job.done, total=job.total, finished=job.outcome is not None)


def _job(id: str) -> Job:
    return site().jobs.find(id) or abort(404, "That job is from an earlier start. If it had not finished, do it again.")


@pages.get("/queries/<token>")
def query(token: str) -> ResponseReturnValue:
    found = find_query(token)
    return render_template(found.template, token=token, **found.context)


@pages.get("/files/<path:path>")
def file(path: str) -> ResponseReturnValue:
    """A folder comes as a zip of its files."""
    found = Path(safe_join(str(site().folder), path) or abort(404))
    if found.is_file() and is_output(found):
        return send_file(found, as_attachment=found.suffix != ".pdf", conditional=False)
    if not (found.is_dir() and (inside := sorted(filter(is_output, found.iterdir())))):
        abort(404, "That file is no longer there. Make it again.")
    packed = TemporaryFile()  # noqa: SIM115 - closed once it has been sent
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for each in inside:
            archive.write(each, each.name)
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name=f"{path.strip('/').replace('/', '-')}.zip")


def is_output(path: Path) -> bool:
    return path.suffix.lower() in _OUTPUTS and not path.name.startswith(".") and path.is_file()

"""On a user's machine with no Pango, a test that fails for want of a PDF is skipped. In CI it fails."""

import os
import re

import pytest

from handprop.generator.pdf.pango import has_pango


def _askings():
    asked = has_pango.cache_info()
    return asked.hits + asked.misses


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    item.pango_askings = _askings()
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and not os.environ.get("CI"):
        tried_printing = _askings() > item.pango_askings or re.search(r"Pango|\.pdf", report.longreprtext)
        if tried_printing and not has_pango():
            report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], "Pango is not installed")
    return report

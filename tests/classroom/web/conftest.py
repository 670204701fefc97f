import pytest
from playwright.sync_api import expect
from support.browser import chromium

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started

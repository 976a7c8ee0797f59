"""One headless Chromium for all the page's tests. Pages are opened from disk only."""

import os
from shutil import which
from urllib.parse import urlencode

import pytest

from shortlex._cli.main import main
from shortlex._views.page.data import page_data
from shortlex._views.page.document import page_html
from shortlex._views.page.tables import tables_of

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("SHORTLEX_BROWSER") or next(filter(None, map(which, BROWSERS)), None)
    if path is None:
        reason = "no browser: install Chromium or Chrome, or give its path in SHORTLEX_BROWSER"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens the page of a Puzzle, or of `shortlex page` with a list of arguments.

    Every page must load nothing but itself, and log no error or breach of its policy.
    """
    contexts, opened, requests, complaints = [], [], [], []

    def visit(source=("26845731",), fragment=None, **options):
        path = tmp_path / f"{len(opened)}.html"
        if isinstance(source, list | tuple):
            assert main(["page", "-o", str(path), *source]) == 0
        else:
            path.write_bytes(page_html(page_data(source, None, tables_of(source))).encode())
        defaults = {"locale": "en-US", "reduced_motion": "reduce", "offline": True}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.complaints = complaints
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda message: complaints.append(message.text))
        opened.append(path.as_uri())
        page.goto(opened[-1] + (f"#{urlencode(fragment)}" if fragment else ""))
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert complaints == []
    assert set(requests) == set(opened)

"""Chromium, a server, and people who visit it."""

import os
import shutil

import pytest

from playtable.games import BUNDLED
from tests.browser.pages import EXAMPLES, HIGH_CARD, Person
from tests.server.serving import Server

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


# Playwright keeps an event loop running, so it must be gone before the tests of other packages begin.
@pytest.fixture(scope="package")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    found = os.environ.get("PLAYTABLE_TEST_CHROMIUM") or shutil.which("chromium")
    if not found:
        pytest.skip("Chromium is not installed: put `chromium` on PATH, or set PLAYTABLE_TEST_CHROMIUM")
    sync_api.expect.set_options(timeout=Person.PATIENCE_MS)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=_QUIET)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """Every table's seed is 1."""
    with Server(tmp_path_factory.mktemp("server"), *BUNDLED, HIGH_CARD, *EXAMPLES, seeds=[1]) as running:
        yield running


@pytest.fixture
def person(browser, server):
    """Makes a `Person`. The test fails if a page of theirs throws or breaks the content security policy."""
    people = []

    def arrive(*, phone=False, motion=False, size=None, at=server):
        people.append(Person(browser, at, phone=phone, motion=motion, size=size))
        return people[-1]

    yield arrive
    for each in people:
        each.context.close()
    assert not [problem for each in people for problem in each.problems]

"""The built site, a server for it, and the browsers."""

import os
from pathlib import Path

import pytest

from . import browsing
from .programs import require

EMPTY_INDEX = {
    "config": {"lang": ["en"], "separator": " ", "pipeline": [], "fields": {}},
    "docs": [],
}


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    """Whatever builds a site, runs Pyodide or opens a browser is slow."""
    for item in items:
        if {"site", "node", "browser", "firefox"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def node():
    """Node.js, with the site's packages installed."""
    program = require("node")
    require("npm")
    pytest.importorskip("mkdocs")
    from docs.tooling import npm

    npm.install()
    return program


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of a strict build. PUREMLP_SITE can name one, built as `build_site` does."""
    if built := os.environ.get("PUREMLP_SITE"):
        return Path(built).resolve()
    return browsing.build_site(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def site_url(site):
    with browsing.served(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def firefox():
    with browsing.firefox() as driver:
        yield driver


@pytest.fixture
def problems():
    """What went wrong in the browser. A test that expects something here clears it."""
    return []


@pytest.fixture
def open_page(browser, site_url, problems):
    """Makes pages, from the options of Playwright's `new_context`. `goto` takes a site's path.

    A console error, an uncaught exception or a request outside the site fails the test.
    Search is empty unless `search` is true, since each page would take seconds to index the site.
    """
    contexts = []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            problems.append(f"console error: {message.text} ({message.location['url']})")

    def make(search=False, **options):
        context = browser.new_context(base_url=site_url, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(site_url), refuse)
        if not search:
            context.route("**/search_index.json", lambda route: route.fulfill(json=EMPTY_INDEX))
        context.on("console", note)
        context.on("weberror", lambda event: problems.append(f"uncaught: {event.error}"))
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(open_page):
    """A desktop page."""
    return open_page(viewport={"width": 1440, "height": 900})

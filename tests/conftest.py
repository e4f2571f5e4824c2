"""The built site, a server for it, and Chromium.

The core's tests also run inside Pyodide, so what only these fixtures need is imported in them.
"""

import os
import sys
from pathlib import Path

import pytest

from .programs import require

ROOT = Path(__file__).resolve().parents[1]
SUB_PATH = "some/sub-path"
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of a strict build. PUREMLP_SITE can name one that is built already."""
    import subprocess

    if built := os.environ.get("PUREMLP_SITE"):
        return Path(built).resolve()
    require("npm")
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture(scope="session")
def site_url(site):
    """The site's address on this machine, under a sub-path. It ends in a slash."""
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
    from threading import Thread

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=site)

        def translate_path(self, path):
            before, found, rest = path.partition(f"/{SUB_PATH}/")
            return super().translate_path(f"/{rest}" if found and not before else "/not-found")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    program = require("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_ARGUMENTS)


@pytest.fixture
def problems():
    """What went wrong in the browser. A test that expects something here clears it."""
    return []


@pytest.fixture
def open_page(browser, site_url, problems):
    """Makes pages, from the options of Playwright's `new_context`. `goto` takes a site's path.

    A console error, an uncaught exception or a request outside the site fails the test.
    """
    contexts = []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            problems.append(f"console error: {message.text} ({message.location['url']})")

    def make(**options):
        context = browser.new_context(base_url=site_url, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(site_url), refuse)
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

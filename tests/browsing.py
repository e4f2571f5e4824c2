"""Build the site, serve it, and open Chromium or Firefox.

The core's tests also run inside Pyodide, so what only these functions need is imported in them.
"""

import os
import sys
from contextlib import contextmanager

from .programs import require
from .wheel import ROOT, output_of

SUB_PATH = "some/sub-path"
PUBLISHED_AT = f"https://site.invalid/{SUB_PATH}/"  # only written into pages, and never fetched
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def build_site(folder):
    require("npm")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    output_of(*command, cwd=ROOT, env={**os.environ, "SITE_URL": PUBLISHED_AT})
    return folder


@contextmanager
def served(site):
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


@contextmanager
def chromium():
    program = require("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_ARGUMENTS)


@contextmanager
def firefox():
    """Driven by Selenium, since Playwright drives only its own build of Firefox."""
    program, driver = require("firefox-esr", "firefox"), require("geckodriver")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    # With the driver's path given, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as launched:
        launched.set_window_size(1440, 900)
        yield launched

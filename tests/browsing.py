"""Build the site, serve it, and open Chromium.

The core's tests also run inside Pyodide, so what only these functions need is imported in them.
"""

import sys
from contextlib import contextmanager

from .programs import require
from .wheel import ROOT, output_of

SUB_PATH = "some/sub-path"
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
    output_of(sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder, cwd=ROOT)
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

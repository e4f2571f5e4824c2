"""When Python cannot load, the page says why, and can try again."""

import re

import pytest
from playwright.sync_api import expect


def refuse(route):
    route.abort()


def not_found(route):
    route.fulfill(status=404, body="")


def cut_short(route):
    response = route.fetch()
    route.fulfill(body=response.body()[:100_000], content_type=response.headers["content-type"])


def as_plain_text(route):
    route.fulfill(body=route.fetch().body(), content_type="text/plain")


@pytest.fixture
def context(page, problems):
    """Routes made here also reach the worker. The browser logs each failed request as an error."""
    yield page.context
    problems.clear()


def try_again(page, said, files):
    notice = page.locator(".live-failure")
    expect(notice).to_contain_text(said)
    expect(page.locator(".live-busy:visible")).to_have_count(0)
    page.context.unroute(files)
    notice.get_by_role("button", name="Try again").click()
    expect(notice).to_have_count(0)


@pytest.mark.parametrize(
    ("files", "fault", "said"),
    [
        ("**/pyodide.asm.wasm", refuse, "pyodide.asm.wasm did not arrive"),
        ("**/pyodide.asm.wasm", cut_short, "pyodide.asm.wasm"),
        ("**/python_stdlib.zip", not_found, "404 for python_stdlib.zip"),
        ("**/pyodide.asm.mjs", refuse, "pyodide.asm.mjs"),
        ("**/*.mjs", as_plain_text, "text/plain"),
        ("**/worker.js", refuse, "did not arrive"),
    ],
)
def test_an_example(page, context, files, fault, said):
    context.route(files, fault)
    page.goto("forward-pass/")
    box = page.locator("[data-example]:has(.live-bar):visible").first
    box.get_by_role("button", name="Run").click()
    try_again(page, said, files)
    expect(box.get_by_role("status")).to_have_text("Done.")


def test_a_slider(page, context):
    context.route("**/*.wasm", refuse)
    page.goto("pyodide/")
    slider = page.get_by_role("slider").first
    expect(slider).to_be_enabled()
    slider.press("End")
    try_again(page, "did not arrive", "**/*.wasm")
    expect(page.locator(".live-stale")).to_have_count(0)


@pytest.mark.parametrize(
    ("files", "fault", "said"),
    [("**/*.wasm", refuse, "did not arrive"), ("**/*.js", as_plain_text, "text/plain")],
)
def test_the_playground(page, context, files, fault, said):
    context.route(files, fault)
    page.goto("playground/")
    try_again(page, said, files)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_label("Epoch", exact=True)).to_have_text(re.compile("[1-9]"))

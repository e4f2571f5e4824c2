"""Live examples, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from docs.tooling import DOCS, fences

from .outputs import steady


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def run(box, source, status="Done."):
    box.get_by_role("textbox").fill(source)
    press(box, "Run")
    expect(box.get_by_role("status")).to_have_text(status)
    return box.locator(".example-output")


@pytest.fixture
def example(page):
    """A lesson's first example, open for editing."""
    page.goto("forward-pass/")
    box = page.locator("[data-example]:has(.live-bar):visible").first
    press(box, "Edit")
    return box


def test_python_loads_only_when_asked_and_then_prints_what_the_build_did(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto("forward-pass/")
    box = page.locator(".example:has(.live-bar):has(.example-text):visible").last
    built = box.locator(".example-text").inner_text()
    assert [url for url in requests if "/runtime/" in url] == []

    press(box, "Run")
    expect(box.get_by_role("status")).to_have_text("Done.")
    expect(box.locator(".live-output .example-text")).to_have_text(built)


def test_commands_run_and_an_example_finds_the_model_that_one_saved(page):
    page.goto("own-data/")
    for words in ["load(", "$ puremlp predict", "--save"]:
        box = page.locator(".example:has(.live-bar)", has_text=words).first
        built = box.locator(".example-text").inner_text()
        press(box, "Run")
        expect(box.get_by_role("status")).to_have_text(re.compile("Done|error"))
        now = box.locator(".live-output .example-text").inner_text()
        assert steady(now).startswith(steady(built.rstrip("…")))
    with page.expect_download() as download:
        box.get_by_role("button", name=re.compile(r"Download .*\.json")).click()
    assert json.loads(download.value.path().read_bytes())


@pytest.fixture
def second(example, page):
    """The example after the first, open for editing."""
    box = page.locator("[data-example]:has(.live-bar):visible").nth(1)
    press(box, "Edit")
    return box


def test_a_change_made_in_place_does_not_reach_the_next_run(example, second):
    run(example, "a = [1]")
    for _ in range(2):
        expect(run(second, "a[0] += 1\na")).to_have_text("[2]")


def test_a_chain_too_deep_for_the_browsers_stack_does_no_harm(example, second, problems):
    run(example, "a = [1]\nchain = None\nfor _ in range(100_000): chain = [chain]")
    expect(run(second, "a[0] += 1\na")).to_have_text("[2]")
    problems.clear()  # Pyodide logs each overflow


def test_reset_undoes_a_change_to_a_module(example, second):
    run(example, "import math\nmath.pi = 3")
    press(example, "Reset")
    expect(run(second, "import math\nround(math.pi, 2)")).to_have_text("3.14")


def test_an_error_further_up_is_named(example, second):
    run(example, "mine = 1 / 0", "Ended with an error.")
    output = run(second, "mine", "Ended with an error.")
    expect(output).to_contain_text("ZeroDivisionError")
    expect(output).not_to_contain_text("NameError")
    link = output.get_by_role("link", name=f"Example {example.get_attribute('data-example')}")
    expect(link).to_have_attribute("href", f"#{example.get_attribute('id')}")


def test_an_edit_is_still_there_after_back_and_its_output_is_not_taken_for_it(example, page):
    example.get_by_role("textbox").fill("print('mine')")
    page.goto("softmax/")
    page.go_back()
    expect(example.get_by_role("textbox")).to_have_value("print('mine')")
    expect(example.get_by_role("status")).to_contain_text("has changed")
    press(example, "Reset")
    page.reload()
    expect(example.get_by_role("button", name="Edit")).to_be_visible()


def test_a_double_click_on_run_runs(example):
    example.get_by_role("button", name="Run").dblclick(delay=100)
    expect(example.get_by_role("status")).to_have_text(re.compile("Done|Stopped"))
    assert example.get_by_role("status").inner_text() == "Done."


def test_input_and_exit_get_a_plain_word(example):
    expect(run(example, "exit()")).to_have_text("exit() ended the example here.")
    expect(run(example, "input()", "Ended with an error.")).to_contain_text("input() cannot ask")


def test_a_command_links_to_the_lessons_that_it_names(example, page):
    run(example, "$ puremlp explain").get_by_role("link", name="Backpropagation").first.click()
    expect(page).to_have_url(re.compile("/some/sub-path/scalar-backpropagation/$"))


def test_an_edited_example_shows_text_pictures_and_errors_and_resets(example):
    source = example.get_by_role("textbox").input_value()
    built = example.locator(".example-output").inner_html()

    output = run(example, "print('<img src=x onerror=alert(1)>', 6 * 7)")
    expect(output).to_have_text("<img src=x onerror=alert(1)> 42")
    expect(output.locator("img")).to_have_count(0)
    run(example, "from puremlp import plots\nplots.line_chart({'<b>': [1, 4, 9]})")
    expect(output.locator("svg")).to_be_visible()
    run(example, "print('first')\n1 / 0", "Ended with an error.")
    expect(output).to_have_text(re.compile(r"first\s*Line 2: 1 / 0\s*ZeroDivisionError"))
    run(example, "def f(): return f()\nf()", "Ended with an error.")
    expect(output).to_contain_text("RecursionError")

    press(example, "Reset")
    assert output.inner_html() == built
    press(example, "Edit")
    expect(example.get_by_role("textbox")).to_have_value(source)


@pytest.mark.parametrize(
    ("loop", "sign"),
    [
        ("print('in')\nwhile True: pass", "in"),
        ("while True: print('<b>more</b>')", "The rest of the output is not shown"),
    ],
)
def test_stop_ends_an_endless_loop(example, page, loop, sign):
    assert not page.evaluate("crossOriginIsolated")
    expect(run(example, loop, "Running…")).to_contain_text(sign)
    press(example, "Stop")
    expect(example.get_by_role("status")).to_have_text("Stopped.")
    expect(run(example, "1 + 1")).to_have_text("2")


def test_the_editor_indents_and_lets_the_keyboard_leave(example, page):
    editor = example.get_by_role("textbox")
    editor.fill("")
    page.keyboard.type("if x:\ny")
    for key in ["Enter", "Shift+Tab", "z", "Home", "Tab"]:
        page.keyboard.press(key)
    expect(editor).to_have_value("if x:\n    y\n    z")
    for key in ["Escape", "Tab"]:
        page.keyboard.press(key)
    expect(example.get_by_role("button", name="Run")).to_be_focused()


def test_the_manuals_own_page_runs(page):
    blocks = fences.FENCE.finditer((DOCS / "pyodide.md").read_text(encoding="utf-8"))
    (markup,) = [block["body"] for block in blocks if block["language"] == "html"]
    body = markup.replace("./pyodide/", "./") + '<link rel="icon" href="data:,">'
    page.route("**/own.html", lambda route: route.fulfill(content_type="text/html", body=body))
    page.goto("assets/live/runtime/own.html")
    assert page.evaluate("document.characterSet") == "UTF-8"
    expect(page.locator("#score")).to_have_text(re.compile(r"^(1|0\.9\d*)$"))

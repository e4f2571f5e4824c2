"""Every example of every page prints what the page printed, in any order.

The page's own JavaScript and the worker's own Python do the work, but this Python stands in for
Pyodide, which is slower. test_lessons.py runs a sample in Pyodide.
"""

import re

import pytest
from playwright.sync_api import expect

from docs.assets.live.python.calls import Calls
from docs.tooling import DOCS
from puremlp.tutor import lessons

from .outputs import steady

PAGES = [
    path.stem
    for path in sorted(DOCS.glob("*.md"))
    if re.search("```(python|console)", path.read_text(encoding="utf-8"))
]

WORKER = """
const RealWorker = Worker;
window.Worker = class {
  constructor(address) {
    if (String(address).includes("search")) return new RealWorker(address);
    setTimeout(() => this.onmessage({ data: { ready: true } }));
  }
  async postMessage({ id, name, args }) {
    if (name !== "run_example") return;
    const [printed, result] = await answerInCPython(name, args);
    this.onmessage({ data: { id, printed } });
    this.onmessage({ data: { id, result } });
  }
};
"""

OUTPUT = """(box) => {
    const output = box.querySelector(".example-output").cloneNode(true);
    for (const wrap of output.querySelectorAll(".md-typeset__scrollwrap"))  // the theme adds these
        wrap.replaceWith(wrap.querySelector("table"));
    return [".example-text", ".example-rich", ".example-error"].map(
        (part) => output.querySelector(part)?.innerHTML.trimEnd() ?? "");
}"""


@pytest.mark.parametrize("name", PAGES)
def test_each_example_prints_what_the_page_printed(page, name, tmp_path, monkeypatch):
    path = "" if name == "index" else f"{name}/"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv(lessons.SITE, ".." if path else ".")
    calls = Calls()

    def answer(method, arguments):
        printed = []
        result = calls.answer(method, arguments, printed.append)["result"]
        return "".join(printed), {**result, "files": {}}

    page.expose_function("answerInCPython", answer)
    page.add_init_script(WORKER)
    page.goto(f"./{path}")
    boxes = page.locator("[data-example]:has(.live-bar)")
    shown = page.locator("[data-example] > .example-source:not([hidden])")
    expect(boxes).to_have_count(shown.count())
    built = [(box, box.evaluate(OUTPUT)) for box in boxes.all()]

    # On the way back, each one runs a second time, and after all that could have disturbed it.
    for box, (text, *rest) in [*built, *reversed(built)]:
        box.locator(".live-run").dispatch_event("click")  # some are folded away
        box.locator(".live-busy").wait_for(state="detached")
        assert box.locator(".live-output").count() == 1
        now, *rest_now = box.evaluate(OUTPUT)
        text, now = steady(text), steady(now)
        if text.endswith("\n…"):  # the page shows only the first lines
            now = now[: len(text) - 1] + "…"
        assert [now, *rest_now] == [text, *rest], f"example {box.get_attribute('data-example')}"

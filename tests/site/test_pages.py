"""Every page of the built site, in Chromium. The fixtures refuse errors and outside requests."""

from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin

import pytest

from docs.tooling import DOCS
from docs.tooling.catalogue import public_functions

PAGES = sorted("" if path.stem == "index" else f"{path.stem}/" for path in DOCS.glob("*.md"))
SCREENS = {
    "desktop": {"viewport": {"width": 1440, "height": 900}, "color_scheme": "light"},
    "phone": {"viewport": {"width": 375, "height": 740}, "color_scheme": "dark"},
}

PANELS = """() => [...document.querySelectorAll(".equation:has(.equation-math)")].map((panel) => {
    const math = panel.querySelector(".equation-math").getBoundingClientRect();
    const code = panel.querySelector("code");
    return {
        name: code.textContent.split("(")[0],
        beside: math.right <= code.getBoundingClientRect().left + 1,
        clipped: [panel, code, panel.querySelector(".formula")].some(
            (box) => box.scrollWidth > box.clientWidth + 1),
    };
})"""


class Tags(HTMLParser):
    """A built page's anchors and links."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.links = [], set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids += [found["id"]] if "id" in found else []
        self.links |= {found[name] for name in ("href", "src") if found.get(name)}


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_its_screen(open_page, path, screen):
    page = open_page(**SCREENS[screen])
    assert page.goto(f"./{path}").ok
    page.evaluate("document.fonts.ready")
    assert page.locator("h1").count() == 1
    assert page.locator(".arithmatex").count() == 0  # every formula is typeset
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for panel in page.evaluate(PANELS):
        assert panel["beside"] == (screen == "desktop"), panel["name"]
        assert not panel["clipped"], panel["name"]


def test_every_link_lands(site):
    """MkDocs checks the Markdown's links. These include the ones in examples' output."""
    root = "https://site.invalid/"  # only for joining paths: nothing is fetched
    pages = {root + path: Tags(site / path / "index.html") for path in PAGES}
    broken = []
    for address, tags in pages.items():
        for link in tags.links:
            target, anchor = urldefrag(urljoin(address, link))
            target = target.partition("?")[0]
            if target in pages:
                lands = not anchor or unquote(anchor) in pages[target].ids
            else:
                lands = not target.startswith(root) or (site / target[len(root) :]).is_file()
            if not lands or link.startswith("/"):
                broken.append((address, link))
    assert broken == []


def test_the_index_and_the_reference_list_every_function(site):
    index, reference = (Tags(site / page / "index.html") for page in ("equations", "api"))
    for entry in public_functions().values():
        lesson = "../" + entry.lesson.replace(".md", "/")
        assert f"../api/#{entry.function.__module__}.{entry.function.__name__}" in index.links
        assert f"../tests/#{entry.test_file.stem}.{entry.test}" in index.links
        assert lesson in index.links
        assert lesson in reference.links


def test_a_reader_can_go_from_derivation_to_test_to_reference_and_back(page):
    page.goto("batch-backpropagation/")
    page.get_by_role("link", name="test_weight_gradient").click()
    assert "def test_weight_gradient(" in page.locator(":target + .highlight").inner_text()
    page.go_back()
    page.get_by_role("link", name="batch.weight_gradient").click()
    page.locator(":target + .doc-contents").get_by_role("link").first.click()
    page.wait_for_url("**/batch-backpropagation/#weight-gradient")


def test_an_answer_is_folded_until_asked_for(page):
    page.goto("softmax/")
    question = page.locator("details.question").first
    assert not question.locator("p").first.is_visible()
    question.locator("summary").click()
    assert question.locator("p").first.is_visible()


def test_search_finds_a_lesson(page):
    page.goto("./")
    page.get_by_role("textbox", name="Search").press_sequentially("jacobian")
    page.locator('.md-search-result a[href*="softmax/"]').first.wait_for()
    assert "katex" not in page.locator(".md-search-result").inner_html()

"""Every page of the built site, in Chromium. The fixtures refuse errors and outside requests."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin

import pytest

from docs.tooling import DOCS
from docs.tooling.catalogue import public_functions
from puremlp.core import dropout, matrix, optimizers
from puremlp.tutor.lessons import lesson_of

from ..browsing import PUBLISHED_AT

PAGES = sorted("" if path.stem == "index" else f"{path.stem}/" for path in DOCS.glob("*.md"))
LESSONS = [
    f"{path.stem}/"
    for path in sorted(DOCS.glob("*.md"))
    if re.match(r"# \d+\. ", path.read_text(encoding="utf-8"))
]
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

# How far each mark of punctuation after a formula is from that formula's end, in pixels.
GAPS = """() => [...document.querySelectorAll("span.formula")]
    .filter((formula) => formula.checkVisibility() && /^[.,:;?)]/.test(formula.nextSibling?.data))
    .map((formula) => {
        const mark = new Range();
        mark.setStart(formula.nextSibling, 0);
        mark.setEnd(formula.nextSibling, 1);
        const end = formula.querySelector(".katex-html").lastChild.getBoundingClientRect().right;
        return Math.abs(mark.getBoundingClientRect().left - end);
    })"""

# The size of each label of each picture, in the screen's pixels.
LABEL_SIZES = """() => [...document.querySelectorAll("article svg[role=img] :is(text, tspan)")]
    .map((label) =>
        parseFloat(getComputedStyle(label).fontSize) * label.ownerSVGElement.getScreenCTM().a)"""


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
    root = PUBLISHED_AT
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


@pytest.mark.parametrize(
    ("words", "pages"),
    [
        ("jacobian", "softmax"),
        ("bias gradient", "scalar-backpropagation|batch-backpropagation"),
        ("CSV", "own-data"),
        ("Adam", lesson_of(optimizers.adam).partition(".")[0]),
        ("dropout", lesson_of(dropout.thin).partition(".")[0]),
        ("cross-entropy", "losses|softmax"),
        ("transpose", lesson_of(matrix.transpose_by_definition).partition(".")[0]),
        ("overfitting", "generalisation|when-training-goes-wrong"),
    ],
)
def test_search_finds_the_lesson_or_guide_first(open_page, words, pages):
    page = open_page(search=True)
    page.goto(f"./?q={words}")
    first = page.locator(".md-search-result__link").first.get_attribute("href")
    assert re.search(f"/({pages})/", first)
    assert "katex" not in page.locator(".md-search-result").inner_html()


def test_outputs_link_to_the_lessons(site):
    page = (site / "when-training-goes-wrong" / "index.html").read_text(encoding="utf-8")
    assert 'href="../when-training-goes-wrong/#' in page


@pytest.mark.parametrize("path", LESSONS)
def test_a_lesson_is_legible_on_a_phone(open_page, path):
    page = open_page(**SCREENS["phone"])
    page.goto(path)
    page.evaluate("document.querySelectorAll('details').forEach((box) => (box.open = true))")
    page.evaluate("document.fonts.ready")
    assert min(page.evaluate(LABEL_SIZES)) >= 11
    gaps = []  # punctuation stays on its formula's line
    for width in range(320, 420, 12):
        page.set_viewport_size({"width": width, "height": 740})
        gaps += page.evaluate(GAPS)
    assert gaps and max(gaps) < 8


def test_the_sitemap_lists_every_page_under_the_sub_path(site):
    listed = re.findall("<loc>(.*)</loc>", (site / "sitemap.xml").read_text(encoding="utf-8"))
    assert sorted(listed) == [PUBLISHED_AT + path for path in PAGES]


def test_the_404_page_works_at_any_depth(page, site):
    page.route("**/no/such/page/", lambda route: route.fulfill(path=site / "404.html"))
    page.goto("no/such/page/")  # a style or a script that is not found fails the test
    page.get_by_role("link", name="Playground").first.click()
    page.locator("#playground").wait_for()

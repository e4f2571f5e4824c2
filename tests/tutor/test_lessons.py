"""A pointer to a lesson shows its title, and is a link once the site has an address."""

import re
from pathlib import Path

import pytest

from puremlp.tutor import cards, lessons

ROOT = Path(__file__).parents[2]
CARDS = [cards.Card("A title", "", [], "softmax.md#short-form")]


@pytest.mark.parametrize("page", lessons.TITLES)
def test_each_title_is_its_pages_heading(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert re.search(r"(?m)^# (?:\d+\. )?(.*)", text)[1] == lessons.TITLES[page]


def test_every_page_that_the_package_points_to_has_a_title():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("puremlp/**/*.py"))
    assert set(re.findall(r"([\w-]+\.md)#(?!anchor)", source)) <= set(lessons.TITLES)


def test_without_a_site_there_is_a_title_and_no_link(monkeypatch):
    monkeypatch.delenv(lessons.SITE, raising=False)
    for shown in (cards.as_text("", CARDS), cards.as_html("", CARDS, ok=True)):
        assert lessons.TITLES["softmax.md"] in shown and not re.search(r"\.md|href", shown)


@pytest.mark.parametrize("site", ["https://example.org/ai (1)", "https://example.org/ai%20(1)/"])
def test_with_a_site_there_is_a_link(monkeypatch, site):
    monkeypatch.setenv(lessons.SITE, site)
    address = "https://example.org/ai%20%281%29/softmax/#short-form"
    assert address in cards.as_text("", CARDS)
    assert f'<a href="{address}">' in cards.as_html("", CARDS, ok=True)


def test_an_address_within_the_site_is_a_link_but_is_not_printed(monkeypatch):
    monkeypatch.setenv(lessons.SITE, "..")
    assert 'href="../softmax/#short-form"' in cards.as_html("", CARDS, ok=True)
    assert "short-form" not in cards.as_text("", CARDS)

"""Worked examples in the browser: in the playground, and on their own page."""

from playwright.sync_api import expect

from .test_playground import labelled, part, visit


def test_a_bias_is_followed_and_edited(page):
    visit(page)
    labelled(page, "Weight").select_option(label="Layer 1: bias of unit 2")
    expect(part(page, "steps").get_by_role("link").first).to_have_text("bias_gradient")
    expect(part(page, "verdict")).to_contain_text("Nudging the bias")
    before = part(page, "steps").inner_text()
    labelled(page, "Value of the weight").fill("2")
    page.keyboard.press("Enter")
    expect(part(page, "steps")).not_to_have_text(before, use_inner_text=True)
    expect(part(page, "verdict")).to_contain_text("agrees")


def test_an_example_that_is_run_links_to_its_lessons(page):
    page.goto("explain/")
    example = page.locator(".example").first
    example.get_by_role("button", name="Run").click()
    link = example.locator("a[href^='/']").first
    assert link.evaluate("a => a.href") == page.url.replace(
        "explain/", "forward-pass/#weighted-sum"
    )

"""Figures that the reader moves, in Chromium."""

from playwright.sync_api import expect


def test_a_slider_redraws_its_figure_for_the_latest_value(page):
    page.goto("pyodide/")
    figure = page.locator("figure:has([data-sliders])")
    status, picture = figure.get_by_role("status"), figure.locator(".example-rich")
    built = picture.inner_html()
    slider = figure.get_by_role("slider", name="w")
    expect(slider).to_be_enabled()

    slider.press("End")
    expect(status).to_contain_text("Loading Python")
    expect(status).to_contain_text("Move a slider, and")
    assert picture.inner_html() != built
    for value in ["-3", "-2", "0", "1"]:
        slider.fill(value)
    expect(picture).to_have_js_property("innerHTML", built)

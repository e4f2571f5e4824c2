"""Draw a digit, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from puremlp import load
from puremlp.data.handwriting import draw_strokes, prepare_digit

from ..pen import DIGITS, placed
from .drawing import PAD, answer, draw, on_screen, part, settle, visit

CROSS = [[(30, 30), (110, 110)], [(110, 30), (30, 110)]]


def press(page, name):
    page.locator("#draw").get_by_role("button", name=name, exact=True).click()


def digit(n):
    return placed(DIGITS[n], 50 + 8 * n, 5 + 30 * (n < 5), 8)


def probabilities(page):
    settle(page)
    shown = part(page, "probabilities").locator("small").all_inner_texts()
    return [int(text.removesuffix("%")) for text in shown]


def test_it_reads_the_mouse_and_shows_what_puremlp_computes(page, site):
    visit(page)
    for n in (2, 5, 9):
        draw(page, digit(n))
        assert answer(page) == str(n)
    expect(part(page, "spoken")).to_contain_text("It reads 9")

    draw(page, CROSS)
    inputs = prepare_digit(draw_strokes(CROSS, PAD, pen=5))
    (hidden,), (outputs,) = load(site / "assets/live/draw/model.json").activations([inputs])
    assert probabilities(page) == [round(100 * output) for output in outputs]
    for name, values in ("inputs", inputs), ("hidden", hidden):
        shown = part(page, name).locator("i").evaluate_all("cells => cells.map((i) => +i.title)")
        assert shown == pytest.approx(values, abs=0.0051)


def test_undo_takes_back_a_stroke_or_a_clear(page):
    visit(page)
    draw(page, digit(8))
    press(page, "Clear")
    assert answer(page) == "?"
    press(page, "Undo")
    assert answer(page) == "8"
    press(page, "Undo")
    assert answer(page) == "0"
    press(page, "Undo")
    assert answer(page) == "?"
    expect(page.get_by_role("button", name="I meant 3")).to_be_disabled()
    press(page, "Example")
    assert answer(page).isdigit()


def test_it_learns_a_correction_keeps_the_rest_and_can_be_reset(page):
    visit(page)
    draw(page, CROSS)
    before = probabilities(page)
    assert before[0] < 10
    press(page, "I meant 0")
    expect(part(page, "note")).to_contain_text("Step ")
    expect(part(page, "spoken")).to_have_text(re.compile(r"In \d+ steps, 0 went from \d+% to"))
    assert probabilities(page)[0] >= 80
    expect(part(page, "corrections")).to_have_text("1 correction")
    draw(page, digit(4))
    assert answer(page) == "4"
    draw(page, CROSS)
    assert answer(page) == "0"
    press(page, "Reset the network")
    assert probabilities(page) == before
    expect(part(page, "corrections")).to_have_text("0 corrections")


def test_it_reads_on_after_an_example_is_stopped_and_says_what_was_lost(page):
    visit(page)
    draw(page, digit(7))
    press(page, "I meant 7")
    settle(page)
    page.evaluate("import('../assets/live/python.js').then((python) => python.stop())")
    press(page, "Example")
    assert answer(page).isdigit()
    expect(part(page, "corrections")).to_contain_text("your corrections are gone")


def test_the_keyboard_draws(page):
    visit(page)
    part(page, "pad").focus()
    for key in ["ArrowUp"] * 4 + ["Space"] + ["ArrowRight"] * 4 + ["ArrowDown"] * 8:
        page.keyboard.press(key)
    expect(part(page, "spoken")).to_have_text("Pen down, 11 across, 11 down")
    page.keyboard.press("Space")
    expect(part(page, "spoken")).to_contain_text("It reads 7")


def test_a_finger_draws_on_a_phone_without_scrolling_it(open_page):
    phone = {"width": 360, "height": 740}
    page = open_page(viewport=phone, has_touch=True, is_mobile=True, color_scheme="dark")
    visit(page)
    screen = page.context.new_cdp_session(page)
    (stroke,) = on_screen(page, digit(3))
    scrolled = page.evaluate("scrollY")
    for n, (x, y) in enumerate(stroke[::-1]):
        touch = {"type": "touchMove" if n else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(part(page, "spoken")).to_contain_text("It reads 3")
    assert page.evaluate("scrollY") == scrolled
    expect(part(page, "answer")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]


@pytest.mark.parametrize(
    ("file", "reason"), [("model.json", "weights did not load"), ("archives.json", "Python")]
)
def test_a_failed_download_is_said_and_can_be_tried_again(page, problems, file, reason):
    page.context.route(f"**/{file}", lambda route: route.abort())
    visit(page)
    expect(part(page, "failure")).to_contain_text(reason)
    draw(page, digit(2))
    assert answer(page) == "?"
    expect(part(page, "failure")).to_be_visible()
    page.context.unroute(f"**/{file}")
    problems.clear()
    place = part(page, "pad").bounding_box()
    press(page, "Try again")
    assert answer(page) == "2"
    assert part(page, "pad").bounding_box() == place  # or a drawing would be bent as it is made
    expect(part(page, "failure")).to_be_hidden()

"""Using the page "Draw a digit", for its tests and its benchmark."""

from docs.assets.live.python.draw import PAD


def part(page, name):
    return page.locator(f"#draw [data-part={name}]")


def settle(page):
    """Wait until the page has started, and Python has answered all that it was asked."""
    page.wait_for_selector("#draw:not(.working) .cells i", state="attached", timeout=120_000)


def visit(page):
    page.goto("draw/")
    settle(page)


def on_screen(page, strokes):
    """The strokes, from the pad's pixels to the window's."""
    part(page, "pad").scroll_into_view_if_needed()
    box = part(page, "pad").bounding_box()
    zoom = box["width"] / PAD
    return [[(box["x"] + zoom * x, box["y"] + zoom * y) for x, y in stroke] for stroke in strokes]


def draw(page, strokes):
    """Clear the pad, and draw with the mouse."""
    page.locator("#draw [name=clear]").click(force=True)
    for first, *rest in on_screen(page, strokes):
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()


def answer(page):
    settle(page)
    return part(page, "answer").inner_text()

"""The playground's frames and its loading of a file, in headless Chromium with no GPU."""

from random import Random
from tempfile import TemporaryDirectory

from ..browsing import build_site, chromium, served
from .timing import print_heading, print_row, seconds

ROWS = 500  # in a file of the usual size

# A redraw is an animation frame in which the Epoch counter has changed.
TEN_SECONDS = """async () => {
  const { play, epoch, held_out_score_now } = document.querySelector("#playground").elements;
  let redraws = 0, shown = epoch.value, learned = Infinity;
  play.click();
  const start = performance.now();
  for (let now = 0; now < 10000; now = performance.now() - start) {
    await new Promise(requestAnimationFrame);
    redraws += epoch.value !== shown;
    shown = epoch.value;
    if (parseFloat(held_out_score_now.value) >= 95) learned = Math.min(learned, now);
  }
  return [redraws / 10, learned / 1000];
}"""


def table(rows):
    """Eight columns of numbers, and a label that depends on two of them."""
    rng, lines = Random(0), ["a,b,c,d,e,f,g,h,label"]
    for _ in range(rows):
        x = [round(rng.gauss(0, 1), 3) for _ in range(8)]
        lines.append(",".join(map(str, [*x, "yes" if x[0] > x[1] else "no"])))
    return "\n".join(lines).encode()


def load_seconds(page, url):
    def load():
        page.goto(url + "playground/")
        page.wait_for_selector("#playground:not([aria-busy])", timeout=120_000)

    return seconds(load)


def open_seconds(page, rows):
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": table(rows)}

    def open_file():
        page.set_input_files("[name=upload]", file)
        page.get_by_text(f"Rows: {rows:,}").wait_for(timeout=120_000)

    return seconds(open_file)


def report():
    with TemporaryDirectory() as folder, served(build_site(folder)) as url, chromium() as browser:
        print_heading("Screen", "Seconds to load", "Redraws a second", "Seconds from Play to 95%")
        for width, height in [(1280, 720), (1920, 1080)]:
            with browser.new_page(viewport={"width": width, "height": height}) as page:
                figures = load_seconds(page, url), *page.evaluate(TEN_SECONDS)
                print_row(f"{width} × {height}", *(f"{figure:.1f}" for figure in figures))

        print_heading("Rows in the file", "Seconds to open", "Milliseconds a frame")
        for rows in (ROWS, 10 * ROWS):
            with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                load_seconds(page, url)
                opening, (redraws, _) = open_seconds(page, rows), page.evaluate(TEN_SECONDS)
                print_row(f"{rows:,}", f"{opening:.1f}", f"{1000 / redraws:.0f}")

"""The playground's default problem, in headless Chromium with no GPU."""

from tempfile import TemporaryDirectory

from ..browsing import build_site, chromium, served
from .timing import print_heading, print_row, seconds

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


def report():
    print_heading("Screen", "Seconds to load", "Redraws a second", "Seconds from Play to 95%")
    with TemporaryDirectory() as folder, served(build_site(folder)) as url, chromium() as browser:
        for width, height in [(1280, 720), (1920, 1080)]:
            with browser.new_page(viewport={"width": width, "height": height}) as page:

                def load(page=page):
                    page.goto(url + "playground/")
                    page.wait_for_selector("#playground:not([aria-busy])", timeout=120_000)

                figures = seconds(load), *page.evaluate(TEN_SECONDS)
                print_row(f"{width} × {height}", *(f"{figure:.1f}" for figure in figures))

"""One example and the playground, in a second browser."""

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from .conftest import PATIENCE


def find(inside, selector):
    return inside.find_element(By.CSS_SELECTOR, selector)


def wait(firefox, condition):
    return WebDriverWait(firefox, PATIENCE / 1000).until(lambda _: condition())


def test_an_example_prints_what_the_page_printed(firefox, site_url):
    firefox.get(f"{site_url}forward-pass/")
    selector = "article > [data-example]:has(.live-bar):has(.example-text)"
    box = wait(firefox, lambda: find(firefox, selector))
    built = find(box, ".example-text").text
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", box)
    find(box, ".live-run").click()
    assert wait(firefox, lambda: find(box, ".live-bar:not(.live-busy) span").text) == "Done."
    assert find(box, ".live-output .example-text").text.rstrip() == built


def test_the_playground_learns(firefox, site_url):
    firefox.get(f"{site_url}playground/")
    form = wait(firefox, lambda: find(firefox, "#playground:not([aria-busy])"))
    find(form, "[name=play]").click()
    score = find(form, "[name=held_out_score_now]")
    wait(firefox, lambda: score.text.startswith(("9", "100")))
    assert find(form, "[data-part=message]").text == ""

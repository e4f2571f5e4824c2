"""The playground, in Chromium."""

import re
import runpy
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from puremlp import load
from puremlp.core.network import flatten

from .conftest import PATIENCE

PENGUINS = (files("puremlp.data") / "bundle" / "penguins.csv").read_bytes()


def visit(page, query=""):
    page.goto(f"playground/{query}")
    expect(page.locator("#playground")).not_to_have_attribute("aria-busy", "true")


def button(page, name):
    return page.locator("#playground").get_by_role("button", name=name, exact=True)


def labelled(page, name):
    return page.locator("#playground").get_by_label(name, exact=True)


def part(page, name):
    return page.locator(f"[data-part={name}]")


def step_to(page, epoch):
    for _ in range(epoch - int(labelled(page, "Epoch").inner_text())):
        button(page, "Step").click()
    expect(labelled(page, "Epoch")).to_have_text(str(epoch))


def train_to_a_high_score(page):
    button(page, "Play").click()
    expect(labelled(page, "Held-out score")).to_have_text(re.compile(r"^(9[5-9]|100)\."))
    button(page, "Pause").click()
    expect(button(page, "Play")).to_be_visible()


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    labelled(page, "CSV file").set_input_files(file)


def download(page, name, folder):
    with page.expect_download() as waiting:
        button(page, name).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def copy_link(page):
    """What follows the page's own address in the link."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy link").click()
    expect(button(page, "Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()").partition("playground/")[2]


def colour_at(page, across, down):
    """The red, green and blue of the prediction, at these shares of its width and height."""
    script = """(canvas, [x, y]) =>
        [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data]"""
    return part(page, "plane").evaluate(script, [across, down])[:3]


def test_it_trains_to_a_high_score_and_resets(page):
    visit(page)
    train_to_a_high_score(page)
    (red, _, blue), (corner_red, _, corner_blue) = (
        colour_at(page, 0.55, 0.46),
        colour_at(page, 0.97, 0.03),
    )
    assert red > blue and corner_blue > corner_red  # orange inside the ring, blue outside
    expect(page.locator(".unit")).to_have_count(2 + 6 + 4 + 2)

    button(page, "Reset").click()
    expect(labelled(page, "Epoch")).to_have_text("0")
    button(page, "Add a unit in layer 2").click()
    expect(page.locator(".unit")).to_have_count(2 + 6 + 5 + 2)
    expect(page).to_have_url(re.compile("hidden=6,5&"))


def test_a_weight_is_followed_and_edited_and_the_downloads_repeat_it_all(page, tmp_path, site):
    visit(page, "?data=moons&seed=3")
    labelled(page, "Add class 2").check()
    part(page, "plane").click(position={"x": 150, "y": 40})
    expect(page.locator(".unit")).to_have_count(2 + 6 + 4 + 3)
    step_to(page, 3)

    page.locator(".unit").nth(3).click()
    expect(labelled(page, "Weight")).to_have_value("[0,1,null]")
    labelled(page, "Weight").select_option(label="Layer 1: x₁ → unit 2")
    expect(part(page, "steps").get_by_role("link").first).to_have_text("weight_gradient")
    before = part(page, "steps").inner_text()
    labelled(page, "Value of the weight").fill("2.5")
    page.keyboard.press("Enter")
    expect(page.locator(".tag")).to_have_text("2.5")
    assert part(page, "steps").inner_text() != before
    expect(part(page, "verdict")).to_contain_text("agrees")
    for link in part(page, "steps").get_by_role("link").all():
        *_, lesson, anchor = link.get_attribute("href").split("/")
        assert f'id="{anchor[1:]}"' in (site / lesson / "index.html").read_text(encoding="utf-8")
    step_to(page, 6)

    saved = load(download(page, "Download model", tmp_path))
    repeated = runpy.run_path(download(page, "Download Python", tmp_path))["model"]
    assert repeated.classes_ == [0, 1, 2] and len(repeated.history_) == 6
    assert flatten(repeated.network_.layers) == pytest.approx(
        flatten(saved.network_.layers), abs=1e-9
    )


def figures_shown(page):
    names = ["Training loss", "Held-out loss", "Training score", "Held-out score"]
    return {name: labelled(page, name).inner_text() for name in names}


def figures_printed(page, folder, capsys):
    """What the downloaded script prints, rounded as the page rounds."""
    runpy.run_path(download(page, "Download Python", folder))
    lines = (line.split(": ") for line in capsys.readouterr().out.splitlines())
    return {name: format(float(n), ".3f" if "loss" in name else ".1%") for name, n in lines}


def test_the_script_prints_the_pages_figures_after_every_kind_of_change(page, tmp_path, capsys):
    visit(page, "?data=three_class")
    assert figures_printed(page, tmp_path, capsys) == figures_shown(page)
    step_to(page, 3)
    assert figures_printed(page, tmp_path, capsys) == (before := figures_shown(page))

    page.locator(".unit").last.click()
    page.keyboard.type("9\n")
    expect(labelled(page, "Training score")).to_have_text("33.3%")  # one class for all
    assert figures_printed(page, tmp_path, capsys) == figures_shown(page) != before

    labelled(page, "Activation").select_option("leaky_relu")
    labelled(page, "Dropout").select_option("0.2")
    expect(labelled(page, "Epoch")).to_have_text("0")
    step_to(page, 2)
    assert figures_printed(page, tmp_path, capsys) == figures_shown(page)


def test_every_unit_shows_the_chain_rule_of_its_bias(page, tmp_path):
    visit(page, "?hidden=2&activation=leaky_relu")
    layers = load(download(page, "Download model", tmp_path)).network_.layers
    for n, (layer, unit) in enumerate([(0, 0), (0, 1), (1, 0), (1, 1)], 2):
        page.locator(".unit").nth(n).click()
        expect(labelled(page, "Weight")).to_have_value(f"[{layer},{unit},null]")
        expect(page.locator(".unit").nth(n)).to_contain_class("chosen")
        expect(part(page, "steps").get_by_role("link").first).to_have_text("bias_gradient")
        expect(part(page, "verdict")).to_have_text(re.compile("the bias .* agrees"))
        bias = float(labelled(page, "Value of the weight").input_value())
        assert bias == pytest.approx(layers[layer].b[unit], rel=1e-3)


def test_typing_after_a_click_on_an_edge_sets_it_and_no_key_turns_the_page(page):
    visit(page, "?hidden=1")
    step_to(page, 1)
    page.locator(".target").first.click(force=True)
    page.keyboard.type("0.5\n")
    expect(page.locator(".tag")).to_have_text("0.5")
    button(page, "Step").evaluate("step => step.click()")  # the box keeps the focus
    expect(labelled(page, "Value of the weight")).not_to_have_value("0.5")

    page.get_by_role("heading", name="Network", exact=True).click()
    page.keyboard.type(".,np")
    step_to(page, 3)
    assert "/playground/" in page.url


def test_overfitting_has_a_cure_to_try(page):
    visit(page)
    page.get_by_role("link", name="Learning the noise by heart").click()
    expect(part(page, "findings")).to_contain_text("overfitting")
    button(page, "Try it").click()
    expect(part(page, "findings")).to_contain_text("Penalise large weights")
    expect(labelled(page, "L2")).not_to_have_value("0")
    expect(button(page, "Pause")).to_be_visible()


def test_a_cure_is_not_applied_to_another_run(page):
    visit(page, "?data=moons&optimizer=gd&learning_rate=10")
    step_to(page, 2)
    button(page, "Try it").click()
    labelled(page, "Learning rate").select_option("3")
    expect(labelled(page, "Epoch")).to_have_text("0")
    expect(labelled(page, "Learning rate")).to_have_value("3")


def test_an_overflow_is_diagnosed_in_a_message_that_covers_nothing_and_closes(page):
    visit(page, "?activation=identity&optimizer=gd&learning_rate=10&batch_size=all")
    button(page, "Play").click()
    expect(part(page, "message")).to_contain_text("overflowed")
    expect(part(page, "findings")).to_contain_text("learning rate is too high")
    expect(labelled(page, "Training score")).to_have_text("–")
    message, network = (page.locator(name).bounding_box() for name in (".message", ".network"))
    assert message["y"] + message["height"] <= network["y"]
    button(page, "Close the message").click()
    expect(page.locator(".message")).to_be_hidden()


@pytest.mark.parametrize("width", [1280, 375])
def test_no_step_name_or_value_is_cut(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page)
    upload(page, "penguins.csv", PENGUINS)
    labelled(page, "Label").select_option("species")
    expect(part(page, "legend")).to_contain_text("Gentoo")
    page.locator(".unit").nth(8).click()
    page.keyboard.type("-0.0001234\n")
    expect(page.locator(".unit").nth(8)).to_have_attribute("title", re.compile("−0.000123"))
    too_wide = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).length"
    assert page.locator("[name=value], .unit span").evaluate_all(too_wide) == 0
    broken_words = """names => names.flatMap(name => [...name.childNodes]).filter(word => {
        const range = new Range();
        range.selectNode(word);
        return /^\\w+$/.test(word.data) && range.getClientRects().length > 1;
    }).length"""
    assert page.locator(".unit span").evaluate_all(broken_words) == 0

    whole_steps = """list => [...list.children].flatMap((step, n) => {
        const [a, b] = [step, list].map(node => node.getBoundingClientRect());
        const inside = a.left > b.left - 2 && a.right < b.right + 2 && a.bottom < b.bottom + 1;
        return inside ? [n] : [];
    })"""
    more, seen = page.locator("[name=more]"), []
    pages = int(more.inner_text().split("/")[1].rstrip(")"))
    for number in range(1, pages + 1):
        expect(more).to_contain_text(f"({number}/{pages})")
        seen += part(page, "steps").evaluate(whole_steps)
        more.click()
    assert pages > 1 and seen == list(range(part(page, "steps").locator("li").count()))


def test_a_finding_appears_and_its_cure_can_be_tried(page):
    visit(page)
    page.get_by_role("link", name="Steps that are too long").click()
    expect(part(page, "findings")).to_contain_text("learning rate is too high")
    button(page, "Try it").first.click()
    expect(labelled(page, "Learning rate")).not_to_have_value("10")
    expect(part(page, "findings")).to_contain_text("This run has “Learning rate: 0.")
    expect(part(page, "findings")).not_to_contain_text("learning rate is too high")


def test_files_good_bad_and_full_of_markup(page):
    visit(page)
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))

    upload(page, "ragged.csv", b"a,b,label\n1,2,x\n3,4,y,5,6\n7,8,x\n")
    expect(part(page, "message")).to_contain_text(re.compile("line 3", re.IGNORECASE))
    step_to(page, 1)  # the run from before is unharmed

    upload(page, "penguins.csv", PENGUINS)
    labelled(page, "Label").select_option("species")
    expect(part(page, "legend")).to_contain_text("Gentoo")
    labelled(page, "Up").select_option("body_mass_g")
    labelled(page, "Learning rate").select_option("0.03")
    train_to_a_high_score(page)
    expect(labelled(page, "Up")).to_have_value("body_mass_g")
    assert "penguins" not in page.url

    markup = "<img src=x onerror=alert(1)>"
    rows = "".join(
        f"{n * 7 % 11}.5,{n % 5}.5,{markup if n % 2 else '<b>no</b>'}\n" for n in range(40)
    )
    upload(page, "<u>.csv", f"<i>a</i>,<script>b</script>,label\n{rows}".encode())
    expect(part(page, "legend")).to_contain_text("<b>no</b>")
    step_to(page, 1)
    expect(part(page, "notes")).to_contain_text(markup)
    expect(page.locator("#playground :is(img, script, u, .legend b, .notes i)")).to_have_count(0)
    assert [url for url in requests if not url.endswith((".woff2", ".svg"))] == []


def test_a_shared_link_restores_the_settings_and_the_run(page):
    visit(page, "?learning_rate=0.05")
    labelled(page, "Spirals").check()
    labelled(page, "Activation").select_option("leaky_relu")
    labelled(page, "Optimiser").select_option("momentum")
    labelled(page, "Batch size").select_option("all")
    labelled(page, "L2").select_option("0.01")
    labelled(page, "L1").select_option("0.001")
    labelled(page, "Dropout").select_option("0.2")
    labelled(page, "Noise").fill("0.1")
    labelled(page, "Held out").fill("0.5")
    labelled(page, "Seed").fill("12")
    button(page, "Remove a hidden layer").click()
    step_to(page, 2)
    state = "form => [...new FormData(form)].filter(([name]) => name !== 'weight').join(' ')"
    settings, loss = (
        page.locator("#playground").evaluate(state),
        labelled(page, "Training loss").inner_text(),
    )
    assert "learning_rate,0.05" in settings and "seed,12" in settings

    query = copy_link(page)
    page.goto("about:blank")
    visit(page, query)
    step_to(page, 2)
    assert page.locator("#playground").evaluate(state).split()[:12] == settings.split()[:12]
    expect(labelled(page, "Training loss")).to_have_text(loss)


def test_a_bad_link_falls_back_setting_by_setting(page):
    visit(
        page,
        "?data=mine&hidden=9999&activation=<b>&learning_rate=NaN&seed=-1&noise=&l2=0.01&x=y#placed=1,2",
    )
    expect(part(page, "message")).to_contain_text("and points could not be used")
    expect(labelled(page, "Circles")).to_be_checked()
    for name, value in {
        "Activation": "tanh",
        "Learning rate": "0.01",
        "Seed": "0",
        "L2": "0.01",
    }.items():
        expect(labelled(page, name)).to_have_value(value)
    step_to(page, 1)


def test_it_works_by_keyboard_alone(page):
    visit(page)

    def tab_to(target):
        for _ in range(80):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail("Tab never got there")

    tab_to(button(page, "Step"))
    page.keyboard.press("Enter")
    expect(labelled(page, "Epoch")).to_have_text("1")
    tab_to(button(page, "Add a unit in layer 1"))
    page.keyboard.press("Enter")
    expect(page.locator(".unit")).to_have_count(15)
    expect(button(page, "Add a unit in layer 1")).to_be_focused()
    tab_to(part(page, "plane"))
    for key in ["ArrowUp", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    expect(labelled(page, "Point")).not_to_have_value("0")


def test_everything_fits_a_projector_and_nothing_overhangs_a_dark_phone(open_page):
    page = open_page(viewport={"width": 1280, "height": 720}, color_scheme="dark")
    page.set_default_timeout(PATIENCE)
    visit(page)
    for width, height in [(1280, 720), (1920, 1080), (1024, 768)]:
        page.set_viewport_size({"width": width, "height": height})
        for name in ["network", "plane", "loss", "score", "steps", "findings"]:
            expect(part(page, name)).to_be_in_viewport(ratio=0.99)
    assert max(colour_at(page, 0.97, 0.03)) < 128

    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("document.documentElement.scrollWidth <= 360")
    expect(part(page, "plane")).to_be_in_viewport(ratio=0.99)
    part(page, "network").scroll_into_view_if_needed()
    expect(button(page, "Play")).to_be_in_viewport()


def test_play_pressed_while_the_page_still_loads_is_not_lost(page):
    page.goto("playground/", wait_until="commit")
    button(page, "Play").click()
    expect(labelled(page, "Epoch")).not_to_have_text("0", timeout=PATIENCE)

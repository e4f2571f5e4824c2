"""The student's own points and files in the playground, in Chromium."""

import re
import runpy

from playwright.sync_api import expect

from puremlp import load

from .test_playground import (
    PENGUINS,
    button,
    copy_link,
    download,
    labelled,
    part,
    step_to,
    upload,
    visit,
)


def place(page, count):
    labelled(page, "Add class 1").check()
    for n in range(count):
        part(page, "plane").click(position={"x": 100 + 30 * n, "y": 60})


def expect_points(page, count):
    """So many points are in the run."""
    expect(labelled(page, "Point")).to_have_attribute("max", str(count - 1))


def test_placed_points_outlive_other_sets_clear_an_experiment_and_a_reload(page):
    visit(page, "?data=xor")
    place(page, 3)
    expect_points(page, 243)
    labelled(page, "Draw your own").check()
    expect_points(page, 2)
    place(page, 2)
    expect_points(page, 4)
    labelled(page, "XOR").check()
    expect(labelled(page, "Choose a point")).to_be_checked()
    expect_points(page, 243)

    for remove in [button(page, "Clear"), page.get_by_role("link", name="XOR with no hidden")]:
        remove.click()
        expect_points(page, 240)
        button(page, "Undo").click()
        expect_points(page, 243)

    page.reload()
    expect_points(page, 243)
    button(page, "Undo").click()
    expect_points(page, 242)
    labelled(page, "Draw your own").check()
    expect_points(page, 4)


def test_a_link_holds_a_drawing_and_says_what_it_lacks(page, open_page):
    visit(page, "?data=blank")
    place(page, 3)
    expect_points(page, 5)
    step_to(page, 2)
    other = open_page()
    visit(other, copy_link(page))
    expect(page.locator(".message")).to_be_hidden()
    step_to(other, 2)
    expect_points(other, 5)
    loss = labelled(page, "Training loss").inner_text()
    expect(labelled(other, "Training loss")).to_have_text(loss)

    upload(page, "penguins.csv", PENGUINS)
    labelled(page, "Label").select_option("species")
    expect(part(page, "legend")).to_contain_text("Gentoo")
    visit(other, copy_link(page))
    expect(part(page, "message")).to_contain_text("not your file")
    expect(part(other, "message")).to_contain_text("for a file, which a link does not hold")


def expect_remedy(page, words):
    expect(part(page, "message")).to_contain_text(words)
    assert not re.search(r"--|\w=", part(page, "message").inner_text())


def test_each_refusal_of_a_file_is_mended_by_the_control_that_it_names(page, tmp_path, monkeypatch):
    rows = [f"1,{n * 37 % 900:03};{n % 7 + 10};{n * 5 % 11};{'äö'[n % 2]}" for n in range(60)]
    rows[40] = "1,500;12;kaputt;ä"
    content = "\n".join(["größe;zone;wert;label", *rows]).encode("cp1252")
    visit(page)
    upload(page, "maße.csv", content)
    expect_remedy(page, "“Encoding: cp1252”")
    button(page, "Close the message").click()
    button(page, "Step").click()
    expect_remedy(page, "“Encoding: cp1252”")
    labelled(page, "Encoding").select_option("cp1252")
    expect_remedy(page, "“Decimal mark: comma”")
    labelled(page, "Decimal mark").select_option("comma")
    expect_remedy(page, "“Missing”")
    labelled(page, "Missing").fill("kaputt; -99")
    page.keyboard.press("Enter")
    expect(part(page, "legend")).to_contain_text("ä")
    for name, column, note in [
        ("one_hot", "zone", "One-hot: zone"),
        ("drop", "wert", "Dropped: wert"),
    ]:
        page.locator(f"[data-list={name}] summary").click()
        page.locator(f"[data-list={name}]").get_by_label(column).check()
        expect(part(page, "notes")).to_contain_text(note)

    upload(page, "maße.csv", PENGUINS)  # another file of the same name takes nothing away
    expect_remedy(page, "“Label”")
    expect(labelled(page, "Encoding")).to_have_value("")
    page.get_by_role("radio", name="maße.csv", exact=True).check()
    expect(part(page, "notes")).to_contain_text("Dropped: wert")
    expect(labelled(page, "Decimal mark")).to_have_value("comma")

    step_to(page, 2)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maße.csv").write_bytes(content)
    repeated = runpy.run_path(download(page, "Download Python", tmp_path))
    assert repeated["model"].encoder_.width == 1 + 7
    assert load(download(page, "Download model", tmp_path)).classes_ == ["ä", "ö"]
    loss = repeated["mean_loss"](repeated["X"], repeated["y"])
    expect(labelled(page, "Training loss")).to_have_text(f"{loss:.3f}")

    labelled(page, "Header").select_option("no")
    expect(labelled(page, "Label").locator("option").last).to_have_text("column 4")


def test_a_label_with_a_class_for_every_row_is_called_that(page):
    visit(page)
    for count in (12, 40):
        rows = "".join(f"{n * 7 % 11}.5,{n % 5}.5,name{n}\n" for n in range(count))
        upload(page, f"names{count}.csv", f"a,b,who\n{rows}".encode())
        expect(labelled(page, f"names{count}.csv")).to_be_checked()
        labelled(page, "Label").select_option("who")
        expect_remedy(page, f"{count} different values in {count} rows")

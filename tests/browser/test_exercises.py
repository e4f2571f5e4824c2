"""The course's exercises, in Chromium."""

import re

from playwright.sync_api import expect

from docs.tooling.exercises import pages
from puremlp.tutor.course import parts
from puremlp.tutor.course.marking import check_course

from ..tutor.students import ANSWERS, LOOPS, edited, filled

STARTER, DONE = parts.split(parts.starter()), parts.split(filled(LOOPS))


def box_of(page, part):
    page.goto(pages()[part].replace(".md", "/"))
    return page.locator(f"[data-exercise='{part}']")


def press(box, name, status=None):
    button = box.get_by_role("button", name=name, exact=True)
    button.click()
    if status:
        ended = box.locator(".live-bar [role=status]", has_text=re.compile(r"\.$"))
        expect(ended).to_have_count(1)
        assert ended.inner_text() == status, box.inner_text()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text(encoding="utf-8")


def test_from_the_first_lesson_to_the_digits_and_the_desktop(page):
    for part in [*STARTER][:-1]:
        box = box_of(page, part)
        expect(box.get_by_role("textbox")).to_have_value(STARTER[part])
        box.get_by_role("textbox").fill(DONE[part])
        if part in parts.lessons():
            press(box, "Check", "Passed.")
            continue
        press(box, "Train", "Done.")
        expect(box.locator(".example-text")).to_contain_text("epoch")
        scores = re.findall(r"([\d.]+)%", box.locator(".example-rich").inner_text())
        assert scores and min(map(float, scores)) > 90

    page.goto("your-network/")
    press(page.locator("[data-exercise]"), "Check", "Passed.")
    file = downloaded(page, "Download")
    assert parts.split(file) == DONE and check_course(file).ok


def test_a_wrong_function_is_shown_with_its_input_and_its_mistake(page):
    box = box_of(page, "Lesson 5")
    mine = edited("output_delta", "y_j - t_j", "t_j - y_j")
    source = filled(ANSWERS, mine, "def layer_gradients(x, delta):\n    return x / 0")
    box.get_by_role("textbox").fill(text := parts.split(source)["Lesson 5"])
    press(box, "Check", "Not yet.")
    line = text.split("\n").index("    return x / 0") + 1
    for words in ["y = [0.9]", "Expected [-0.1]", "flipped-sign", f"line {line}, lesson 5"]:
        expect(box.locator(".example-rich")).to_contain_text(words)
    expect(box).to_contain_text("hidden_delta right")
    expect(box.get_by_role("button", name="Borrow")).to_have_count(0)
    box.get_by_role("textbox").press("x")
    expect(box.get_by_role("status")).to_contain_text("has changed")


def test_a_skipped_lesson_is_borrowed_and_a_try_is_kept(page):
    box_of(page, "Lesson 1").get_by_role("textbox").fill("def sigmoid(z):\n    return 'my try'")
    box = box_of(page, "Lesson 2")
    box.get_by_role("textbox").fill(DONE["Lesson 2"])
    press(box, "Check", "Not yet.")
    expect(box).to_contain_text("This needs sigmoid, weighted_sum from lesson 1")
    press(box, "Borrow")
    expect(box.get_by_role("status")).to_have_text("Passed.")
    expect(box).to_contain_text("You borrowed sigmoid, weighted_sum from lesson 1")

    box.get_by_role("link", name="lesson 1").click()
    text = page.locator("[data-exercise]").get_by_role("textbox").input_value()
    assert "#     return 'my try'" in text and text.count(parts.BORROWED) == 2


def test_the_whole_file_trains_on_borrowed_code_and_says_so(page):
    page.goto("your-network/")
    box = page.locator("[data-exercise]")
    press(box, "Train", "Not yet.")
    press(box, "Borrow")
    expect(box).to_contain_text(re.compile(r"Digits: 9\d\.\d% right.*These are not your own yet"))
    expect(box.get_by_role("status").last).to_have_text("Done.")


def test_an_endless_loop_is_stopped_and_loses_nothing(page):
    box = box_of(page, "Lesson 1")
    editor = box.get_by_role("textbox")
    editor.fill("def sigmoid(z):\n    while z:\n        z += 1")
    press(box, "Check", "Not yet.")
    expect(box).to_contain_text("a loop that never ends")
    editor.fill(endless := DONE["Lesson 1"] + "\nprint('in')\nwhile True: pass")
    press(box, "Check")
    expect(box.locator(".example-text")).to_have_text("in")
    press(box, "Stop", "Stopped.")
    page.reload()
    expect(editor).to_have_value(endless)


def test_work_survives_back_and_a_second_tab_and_reset_asks_first(page):
    box = box_of(page, "Lesson 3")
    first, other = box.get_by_role("textbox"), page.context.new_page()
    other.goto("your-network/")
    other.get_by_text("Lesson 3: losses").click()
    second = other.get_by_role("textbox", name="Your code for Lesson 3")
    first.fill("# an hour's work")
    expect(second).to_have_value("# an hour's work")
    page.goto("softmax/")
    second.press("End")
    second.press("!")
    page.go_back()
    expect(first).to_have_value("# an hour's work!")

    page.once("dialog", lambda dialog: dialog.dismiss())
    press(box, "Reset")
    expect(first).to_have_value("# an hour's work!")
    page.once("dialog", lambda dialog: dialog.accept())
    press(box, "Reset")
    expect(second).to_have_value(STARTER["Lesson 3"])


def test_a_file_is_loaded_and_a_strange_one_changes_nothing(page):
    page.goto("your-network/")
    assert downloaded(page, "Download") == parts.starter()
    for text, said in [(filled(LOOPS).replace("\n", "\r\n"), "Loaded"), (LOOPS, "was not loaded")]:
        file = {"name": "mine.py", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("[data-exercise] [type=file]").set_input_files(file)
        expect(page.locator(".exercise-notice")).to_contain_text(said)
        assert parts.split(downloaded(page, "Download")) == DONE


def test_work_on_the_earlier_exercises_can_be_downloaded(page):
    page.goto("./")
    page.evaluate("localStorage.setItem('puremlp exercise batch', 'def gradients(): 1')")
    box_of(page, "Lesson 9").get_by_role("textbox").fill("# new work")
    page.reload()
    assert downloaded(page, "Download gradients_batch.py") == "def gradients(): 1\n"


def test_a_browser_that_cannot_save_says_so(page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    expect(box_of(page, "Lesson 1")).to_contain_text("does not let the page save")


def test_on_a_phone_long_lines_wrap_and_the_numbers_keep_step(page):
    page.set_viewport_size({"width": 375, "height": 700})
    editor = box_of(page, "Lesson 8").get_by_role("textbox").first
    editor.fill(f"{STARTER['Lesson 8']}\n{'x' * 200}\n")
    hidden_width, hidden_height, spare_height = editor.evaluate("""(area) => {
        const hidden = [area.scrollWidth - area.clientWidth, area.scrollHeight - area.clientHeight];
        const height = area.clientHeight;
        area.style.height = 0;
        return [...hidden, height - area.scrollHeight];
    }""")
    assert hidden_width == 0 and hidden_height < 3 and spare_height < 3

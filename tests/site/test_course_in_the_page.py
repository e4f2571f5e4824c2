"""What the page's Python does with the student's file, without a browser."""

import pytest

from docs.assets.live.python import course
from docs.tooling import DOCS
from docs.tooling.exercises import HEADING, pages
from puremlp.tutor.course import parts

from ..tutor.students import LOOPS, filled

STARTER, DONE = parts.split(parts.starter()), parts.split(filled(LOOPS))


def up_to(last, texts):
    return dict([*texts.items()][: [*texts].index(last) + 1])


@pytest.mark.parametrize("lesson", parts.lessons())
def test_each_lesson_ends_with_its_own_exercise(lesson):
    lines = (DOCS / pages()[lesson]).read_text(encoding="utf-8").splitlines()
    assert lines[0].startswith(f"# {lesson.split()[1]}. ")
    assert [line for line in lines if line.startswith("## ")][-1] == HEADING


@pytest.mark.parametrize("lesson", parts.lessons())
def test_any_lesson_can_be_the_first_that_a_student_does(lesson):
    texts = up_to(lesson, STARTER) | {lesson: DONE[lesson]}
    texts["Lesson 1"] = parts.split(filled(LOOPS, only=parts.lessons()[lesson]))["Lesson 1"]
    loan = course.lend(texts)
    result = course.check(loan["texts"])
    assert result["status"] == "Passed." and loan["texts"][lesson] == texts[lesson]
    assert ("Borrowed" in result["rich"]) == bool(loan["lent"])


def test_only_the_last_parts_own_prints_are_shown(capsys):
    course.check({"Lesson 1": "print('first')", "Lesson 2": "print('second')"})
    assert capsys.readouterr().out == "second\n"


def test_an_earlier_syntax_error_is_pointed_at_and_nothing_is_lent_into_it():
    result = course.check({"Lesson 1": DONE["Lesson 1"] + "\n(", "Lesson 2": DONE["Lesson 2"]})
    assert result["needs"] == {} and ", lesson 1" in result["rich"]


def test_a_stray_line_that_fails_names_what_it_needs_and_that_can_be_borrowed():
    texts = up_to("Lesson 7", DONE) | {"Lesson 4": STARTER["Lesson 4"]}
    texts["Lesson 7"] += "\nhidden_delta([[1]], [1], [1], tanh_derivative)"
    result = course.check(texts)
    assert result["needs"] == {"tanh_derivative": "Lesson 4"} and "delete it" in result["rich"]
    assert result["rich"].index("Your functions") < result["rich"].index("TypeError")
    assert "TypeError" not in course.check(course.lend(texts)["texts"])["rich"]

from .readme_pictures import FOLDER, pictures


def test_the_readme_pictures_are_what_the_code_draws():
    saved = {path.name: path.read_text("utf-8").strip() for path in FOLDER.glob("*.svg")}
    stale = [name for name, picture in pictures().items() if saved.get(name) != picture.svg]
    assert not stale, "Run: python -m tests.plots.readme_pictures"

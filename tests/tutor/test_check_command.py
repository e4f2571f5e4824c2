import json

from puremlp.cli.main import main

from .learners import BATCH_LISTS, SCALAR_LOOPS, written


def run(capsys, *words):
    status = main(["check", *map(str, words)])
    return status, *capsys.readouterr()


def test_right_code_exits_with_zero(tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text("\ufeff" + written(SCALAR_LOOPS, "sigmoid"), "utf-8")
    status, out, _ = run(capsys, path, "--activation", "sigmoid")
    assert status == 0 and "All four gradients are right" in out
    assert run(capsys, path)[0] == 1


def test_json_names_the_mistake_and_the_files_prints_stay_out_of_it(tmp_path, capsys):
    source = written(BATCH_LISTS, "relu", [("(a - y)", "(y - a)")])
    (path := tmp_path / "mine.py").write_text(source + "print('hello')")
    status, out, err = run(capsys, path, "--json")
    assert status == 1 and json.loads(out)["mistakes"] == ["flipped-sign"] and err == "hello\n"


def test_a_file_imports_its_neighbours_and_its_main_block_is_not_run(tmp_path, capsys):
    (tmp_path / "my_backprop.py").write_text(written(BATCH_LISTS, "relu"))
    source = "from my_backprop import gradients\nif __name__ == '__main__': 1 / 0"
    (path := tmp_path / "mine.py").write_text(source)
    assert run(capsys, path)[0] == 0


def test_a_file_that_exits_with_zero_does_not_pass(tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text("import sys\nsys.exit(0)")
    status, out, _ = run(capsys, path)
    assert status == 1 and "line 2" in out


def test_a_starter_is_written_and_never_over_a_file(tmp_path, capsys):
    path = tmp_path / "mine.py"
    assert run(capsys, path, "--starter", "--form", "scalar")[0] == 0
    status, out, _ = run(capsys, path)
    assert status == 1 and "dw_1" in out and "not written yet" in out
    path.write_text("my work")
    status, _, err = run(capsys, path, "--starter")
    assert status == 1 and "exists already" in err and path.read_text() == "my work"


def test_a_missing_or_binary_file_gets_one_message(tmp_path, capsys):
    status, _, err = run(capsys, tmp_path / "none.py")
    assert status == 1 and "--starter" in err
    (path := tmp_path / "picture.py").write_bytes(b"\x89PNG\xff")
    status, _, err = run(capsys, path)
    assert status == 1 and "not Python source" in err

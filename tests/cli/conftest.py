from typing import NamedTuple

import pytest

from puremlp.cli.main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def puremlp(tmp_path, monkeypatch, capsys):
    """Runs a command line in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run

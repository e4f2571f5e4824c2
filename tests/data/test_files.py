import os

import pytest

from puremlp import PuremlpError
from puremlp.data.files import require_writable, write_atomically

from .files import write


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = write(tmp_path, "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(PuremlpError, match="No space left"):
        write_atomically(path, "new")
    assert (path.read_text(), [*tmp_path.iterdir()]) == ("old", [path])


def test_a_link_and_the_permissions_survive(tmp_path):
    path, link = write(tmp_path, "old"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    write_atomically(link, "new")
    assert (path.read_text(), link.is_symlink(), path.stat().st_mode & 0o777) == (
        "new",
        True,
        0o600,
    )


def test_an_input_is_refused_under_any_name(tmp_path):
    path = write(tmp_path, "data")
    (tmp_path / "soft").symlink_to(path)
    (tmp_path / "hard").hardlink_to(path)
    for name in (path.name, "soft", "hard", f"../{tmp_path.name}/{path.name}"):
        with pytest.raises(PuremlpError, match="would overwrite"):
            require_writable(tmp_path / name, [path])


@pytest.mark.parametrize(
    ("name", "message"),
    [("", "a folder"), ("new/", "a folder"), ("absent/m", "no folder"), ("m" * 300, "too long")],
)
def test_a_path_that_cannot_be_written_is_refused(tmp_path, name, message):
    with pytest.raises(PuremlpError, match=message):
        require_writable(f"{tmp_path}/{name}")

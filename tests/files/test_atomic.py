import errno
import os
import stat
from pathlib import Path

import pytest

from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.model.progress import Cancelled, watched


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.lab").write_bytes(b"old")
    return tmp_path / "old.lab"


def is_whole_and_alone(old):
    return old.read_bytes() == b"old" and list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("owner", "step", "number", "cause"),
    [
        (os, "fsync", errno.ENOSPC, "the disk is full"),
        (Path, "open", errno.EACCES, "its folder is read-only"),
        (Path, "replace", errno.EACCES, "another program has the file open"),
        (os, "fsync", errno.EIO, "output error"),
    ],
)
def test_a_failure_leaves_the_old_file_and_names_the_cause(old, monkeypatch, owner, step, number, cause):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch, pytest.raises(FileProblem, match=f"old.lab.*{cause}"):
        patch.setattr(owner, step, fail)
        write_atomically(old, b"new")
    assert is_whole_and_alone(old)


def test_cancelling_leaves_the_old_file(old):
    def cancel(_):
        raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        write_atomically(old, b"new")
    assert is_whole_and_alone(old)


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # an administrator may write to anything
    with pytest.raises(FileProblem, match="it is read-only"):
        write_atomically(old, b"new")
    assert is_whole_and_alone(old)


def test_places_that_cannot_hold_a_file(old):
    for path, cause in ((old.parent, "is a folder"), (old.parent / "no" / "a", "not exist"), (old / "a", "not exist")):
        with pytest.raises(FileProblem, match=cause):
            write_atomically(path, b"new")


@pytest.mark.skipif(os.name == "nt", reason="POSIX links and permissions")
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.lab")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert (link.is_symlink(), old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (True, b"new", 0o640)

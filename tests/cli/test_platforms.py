"""What Windows, macOS and older systems need. Where it can, a test stands in for the system."""

import io
import os
import platform
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from guiapp.cli.system import too_old
from guiapp.cli.terminal import complain, print_anything, progress
from guiapp.files.notices import notices, packages
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def python(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_no_dependency_is_one_that_needs_a_compiler_on_some_laptops():
    assert not [need for need in PROJECT["dependencies"] if need.startswith(("pykdtree", "clevercsv"))]


@pytest.mark.parametrize(
    ("macos", "libc", "needed"),
    [
        ("12.7.6", ("", ""), "macOS 13"),
        ("10.15.7", ("", ""), "macOS 13"),
        ("", ("glibc", "2.31"), "glibc 2.34"),
        ("", ("glibc", "2.9"), "glibc 2.34"),
        ("13.0", ("", ""), None),
        ("10.16", ("", ""), None),
        ("", ("glibc", "2.34"), None),
        ("", ("", ""), None),
    ],
)
def test_a_system_that_is_too_old_for_qt_is_told_so(monkeypatch, macos, libc, needed):
    monkeypatch.setattr(platform, "mac_ver", lambda: (macos, (), ""))
    monkeypatch.setattr(platform, "libc_ver", lambda: libc)
    assert f"needs {needed} or later" in too_old() if needed else too_old() is None


def test_windows_own_icu_is_loaded_before_qt():
    code = """
import ctypes, sys, guiapp
sys.platform = "win32"
ctypes.WinDLL = lambda name, winmode: print(name, hex(winmode), "PySide6" in sys.modules)
import guiapp.ui
"""
    assert python(code) == ["icuuc.dll", "0x800", "False"]


def test_blas_is_told_to_use_one_thread_before_numpy_loads():
    code = """
import os, sys
class Watcher:
    def find_spec(self, name, *rest):
        if name == "numpy":
            print(os.environ["OPENBLAS_NUM_THREADS"], os.environ["VECLIB_MAXIMUM_THREADS"])
sys.meta_path.insert(0, Watcher())
import guiapp.cli.main, numpy
"""
    assert python(code, OPENBLAS_NUM_THREADS="8", VECLIB_MAXIMUM_THREADS="8")[:2] == ["1", "1"]


def test_there_is_a_command_that_opens_no_console():
    assert list(PROJECT["gui-scripts"].values()) == [PROJECT["scripts"]["overfit-lab"]]


def test_with_no_console_messages_and_progress_bars_do_no_harm(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        print_anything()
        with sys.stdout as out, sys.stderr as err, progress("Fitting"):
            complain("ε")
    assert out.name == err.name == os.devnull


def test_redirected_output_on_windows_is_utf8(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    with monkeypatch.context() as patch:
        patch.delenv("PYTHONIOENCODING", raising=False)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", stream)
        print_anything()
        print("ε ≤ 5", end="", flush=True)
    assert stream.buffer.getvalue().decode() == "ε ≤ 5"


@pytest.mark.parametrize("name", ["Con.handin", "nul", "AUX .tar.gz", "com1.csv", "why?.lab", "ab:c.lab"])
def test_a_name_that_windows_forbids_gets_a_message(tmp_path, monkeypatch, name):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(FileProblem, match=r"cannot be saved: .*Windows"):
            write_atomically(tmp_path / name, b"work")
        write_atomically(tmp_path / "Conor.handin", b"work")
    assert [path.name for path in tmp_path.iterdir()] == ["Conor.handin"]


def test_two_files_at_once_get_a_plain_refusal(shell):
    assert "one file at a time" in shell.refusal("fruit.csv scene.lab")


def test_the_notices_cover_what_the_program_needs_and_no_more():
    names, text = {package.name.lower() for package in packages()}, notices()
    assert {"overfit-lab", "numpy", "shiboken6", "ziafont"} <= names and "pytest" not in names
    for words in ("NumPy Developers", "LESSER GENERAL PUBLIC", "0. Definitions", "Bitstream", "OPEN FONT", "Gorman"):
        assert words in text

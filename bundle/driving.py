"""Runs a download, or the installed program, as a user would. A window is worked with xdotool."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "build" / "pictures"

T = TypeVar("T")


def wait_for(what: str, found: Callable[[], T], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}."
        time.sleep(0.02)
    return result


def xdotool(*arguments: object) -> str:
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout.strip()


def windows(title: str) -> list[str]:
    """Return the windows whose title matches a regular expression."""
    return xdotool("search", "--onlyvisible", "--name", title).split()


class Window:
    def __init__(self, title: str) -> None:
        self.id = wait_for(f"a window called {title}", lambda: windows(title))[0]

    def keys(self, *keys: str) -> None:
        xdotool("windowactivate", "--sync", self.id)
        for key in keys:
            time.sleep(0.7)
            xdotool("key", key)

    def enter(self, text: str) -> None:
        """Replace what the focused field holds with this text, and press Enter."""
        self.keys("End", "shift+Home")
        xdotool("type", "--delay", 30, text)
        self.keys("Return")

    def picture(self, path: Path, after: float = 3) -> None:
        time.sleep(after)
        subprocess.run(["import", "-silent", "-window", self.id, path], check=True)


@dataclass
class Program:
    command: list[str]
    window_command: list[str]
    folder: Path
    environment: dict[str, str]

    def run(self, *arguments: str, may_fail: bool = False) -> str:
        """Run the program and return its output, or its error message if it may fail and does."""
        done = subprocess.run(
            [*self.command, *arguments], cwd=self.folder, env=self.environment, input=b"", capture_output=True
        )
        assert may_fail or done.returncode == 0, (
            f"{arguments} gave {done.returncode}: {done.stderr.decode(errors='replace')}"
        )
        return (done.stderr if done.returncode else done.stdout).decode().replace("\r\n", "\n")

    @contextmanager
    def window(self, *arguments: str, title: str = "") -> Iterator[Window]:
        """Open the window, kill it afterwards as a crash would, and check that it printed no error."""
        assert sys.platform == "linux", "Windows are worked through X11."
        assert not windows("Overfit Lab$"), "Close Overfit Lab on this display first."
        process = subprocess.Popen(
            [*self.window_command, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        assert process.stderr
        os.set_blocking(process.stderr.fileno(), False)
        try:
            yield Window(f"{title}.* Overfit Lab$")
            assert not windows("Something went wrong"), "The window reported an error."
        except AssertionError:
            subprocess.run(["import", "-silent", "-window", "root", PICTURES / f"failed-{self.folder.name}.png"])
            raise
        finally:
            for each in windows("Overfit Lab$"):  # on Windows, a launcher may have started another process
                with suppress(ProcessLookupError, ValueError):
                    os.kill(int(xdotool("getwindowpid", each)), 9)
            process.kill()
            process.wait()
            errors = (process.stderr.read() or b"").decode(errors="replace")
            assert "Traceback" not in errors, errors
        wait_for("the window to go", lambda: not windows("Overfit Lab$"))

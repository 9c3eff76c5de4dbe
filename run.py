"""Runs Overfit Lab from a checkout, installing it in .venv first.

python run.py          open the window
python run.py test     run the tests; further arguments go to pytest
python run.py ARGS     the same as: overfit-lab ARGS
"""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install_debian_packages(window: bool) -> None:
    """Qt's libraries, and venv itself, which Debian packages apart from Python."""
    from guiapp.cli.system import install_command, missing_debian_packages

    missing = missing_debian_packages(window)
    if not Path(PYTHON).exists() and shutil.which("apt-get") and not importlib.util.find_spec("ensurepip"):
        missing.append("python3-venv")
    if missing and os.geteuid() != 0:
        sys.exit(f"Some system packages are missing. Run this, then try again:\n\n    {install_command(missing)}")
    if missing:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for step in (["update"], ["install", "-y", "--no-install-recommends", *missing]):
            subprocess.run(["apt-get", "-qq", *step], check=True, env=quiet, stdout=sys.stderr)


def install_project(extra: str) -> None:
    """Once, and again whenever pyproject.toml changes."""
    stamp, wanted = VENV / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing Overfit Lab in .venv. This takes a minute or two, once.", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", str(VENV)], check=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}"]
    subprocess.run(pip, check=True, cwd=ROOT, stdout=sys.stderr)
    stamp.write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Overfit Lab needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        install_debian_packages(window=not testing and bool(os.environ.get("DISPLAY")))
        install_project("[test]" if testing else "")
    except subprocess.CalledProcessError as error:
        sys.exit(f"Installing failed at: {' '.join(error.cmd)}")
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "guiapp", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Runs Overfit Lab from a checkout, installing it in .venv first.

python run.py          open the window
python run.py test     run the tests; further arguments go to pytest
python run.py bundle   build the download for this system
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
IN_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = str(VENV / IN_VENV)
PIP_INSTALL = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]


def install_debian_packages(window: bool) -> None:
    """Install Qt's libraries, and venv itself, which Debian packages apart from Python."""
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
    """Install the project once, and again whenever pyproject.toml changes."""
    stamp, wanted = VENV / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing Overfit Lab in .venv. This takes a minute or two, once.", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", str(VENV)], check=True)
    subprocess.run([PYTHON, *PIP_INSTALL, "--editable", f".{extra}"], check=True, cwd=ROOT, stdout=sys.stderr)
    stamp.write_bytes(wanted)


def bundle() -> int:
    """Build the download in an environment of its own, so that no other installed package ends up in it."""
    venv = ROOT / "build" / "venv"
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)  # setuptools would keep modules that are gone
    subprocess.run([sys.executable, "-m", "venv", str(venv)], check=True)
    subprocess.run([str(venv / IN_VENV), *PIP_INSTALL, ".[bundle]"], check=True, cwd=ROOT, stdout=sys.stderr)
    return subprocess.call([str(venv / IN_VENV), str(ROOT / "bundle" / "build.py")])


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Overfit Lab needs Python 3.11 or later.")
    from guiapp.cli.system import too_old

    if reason := too_old():
        sys.exit(reason)
    testing = arguments[:1] == ["test"]
    try:
        if arguments == ["bundle"]:
            install_debian_packages(window=True)
            return bundle()
        install_debian_packages(window=not testing and bool(os.environ.get("DISPLAY")))
        install_project("[test]" if testing else "")
    except subprocess.CalledProcessError as error:
        sys.exit(f"Installing failed at: {' '.join(error.cmd)}")
    if testing:
        if os.name == "nt":  # off screen, Qt finds no fonts by itself there
            os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-P", "-m", "guiapp", *arguments])  # -P: no modules from the working folder


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

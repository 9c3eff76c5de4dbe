"""Tries a download away from the checkout, with no Python on the path, and compares it with the installed program.

    python bundle/try_out.py ARCHIVE [STEP...]

Run it after `python run.py bundle`, which leaves the installed program in build/venv. A Windows download is run under
Wine if this is Linux. Every step but `commands` needs Linux, a display of its own with a window manager, and xdotool.
Pictures go to build/pictures. To add a step, write a function with @step.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable
from pathlib import Path

from driving import PICTURES, ROOT, Program, Window, wait_for, windows
from trial import TABLE, Trial

STUDENT = "Ada Lovelace"
LESSONS = ("errors", "pruning")

STEPS: dict[str, Callable[[Trial], None]] = {}


def step(function: Callable[[Trial], None]) -> None:
    STEPS[function.__name__] = function


def _write_workbook(path: Path) -> None:
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="float" office:value="{cell}"/>' for cell in (i, i % 5, i // 10)
        )
        + "</table:table-row>"
        for i in range(20)
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Fruit">{rows}</table:table>')


@step
def commands(trial: Trial) -> None:
    run = trial.download.run
    assert run("--version") == trial.installed.run("--version")
    assert run("answers", STUDENT, "pruning") == trial.installed.run("answers", STUDENT, "pruning")
    for model in trial.python.run("-c", "from guiapp.model.core.registry import LEARNERS; print(*LEARNERS)").split():
        trial.same_fit(TABLE, "--model", model)
    assert "ε" in run("fit", TABLE)
    _write_workbook(trial.folder / "book.ods")
    trial.same_fit("book.ods")
    table = (trial.folder / TABLE).read_text("utf-8").replace("größe,ε,sweet", "Размер плода,Вес плода,Сладкий ли он")
    (trial.folder / "old.csv").write_bytes(table.encode("cp1251"))
    assert run("fit", "old.csv", may_fail=True) == trial.installed.run("fit", "old.csv", may_fail=True)
    exports = {"--figure": "a.png", "--report": "a.html", "--pruning-pdf": "a.pdf", "--python": "a.py"}
    exports["--animation"] = "a.gif"
    run("fit", TABLE, "--prune", *(word for pair in exports.items() for word in pair))
    assert all((trial.folder / name).stat().st_size > 200 for name in exports.values())
    (bundled, *_) = trial.unpacked.rglob("guiapp_resources")
    for resource in (ROOT / "resources").rglob("*.*"):
        if resource.suffix != ".pyc" and resource.name != "__init__.py":
            assert (bundled / resource.relative_to(ROOT / "resources")).exists(), resource
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (trial.unpacked / "NOTICES.txt").read_text("utf-8")


@step
def outside_models(trial: Trial) -> None:
    for name in ("svm.SVC", "gaussian_process.GaussianProcessClassifier", "ensemble.HistGradientBoostingClassifier"):
        trial.same_fit(TABLE, "--model", f"sklearn.{name}")
    learner = (
        "import statistics\nfrom scipy.spatial import KDTree\n\n"
        "def fit(X, y, k=5):\n    return lambda points: y[KDTree(X).query(points, [k])[1][:, 0]]\n"
    )
    (trial.folder / "mine.py").write_text(learner, encoding="utf-8")
    assert trial.same_fit(TABLE, "--model", "mine.py", "--set", "k=1")["training_error"] == 0


@step
def pages(trial: Trial) -> None:
    """Take a picture of every page, at 100 % and at 150 %, for a person to look at."""
    count = int(trial.python.run("-c", "from guiapp.session.document import PAGES; print(len(PAGES))"))
    for scale in (100, 150):
        with trial.scaled(scale), trial.download.window() as window:
            for page in range(1, count + 1):
                window.keys(f"ctrl+{page}")
                window.picture(PICTURES / f"page-{page}-at-{scale}.png")
            window.keys("alt+h", "a")
            Window("About Overfit Lab").keys("Tab", "Return")
            Window("Licences and notices").picture(PICTURES / f"notices-at-{scale}.png", after=1)


@step
def table(trial: Trial) -> None:
    """Open a table as if it were dropped on the icon, kill the window, recover the work and save it."""
    with trial.download.window(TABLE, title="chte") as window:
        window.picture(PICTURES / "table.png")
        wait_for("an autosave", lambda: list(trial.folder.glob("home/autosave/**/*.lab")))
    with trial.download.window() as window:
        Window("^Overfit Lab$").keys("Return")
        wait_for("the recovered work", lambda: windows("chte.* Overfit Lab$"))
        window.keys("ctrl+s")
        Window("Save the session").enter("kept.lab")
        wait_for("the session", (trial.folder / "kept.lab").exists)
    assert trial.same_fit("kept.lab", "--max-depth", "3") == trial.same_fit(TABLE, "--max-depth", "3")


@step
def workbook(trial: Trial) -> None:
    """Open a workbook, which another process reads.

    Under Wine, the window starts with no streams, as after a double click.
    """
    _write_workbook(trial.folder / "book.ods")
    if trial.under_wine:
        trial.download.window_command[1:1] = ["start", "/unix"]
    with trial.download.window(str(trial.folder / "book.ods"), title="book") as window:
        window.picture(PICTURES / "workbook.png")


@step
def pruning(trial: Trial) -> None:
    """Step back to the whole tree in the window, and then prune it."""
    pruned = json.loads(trial.installed.run("fit", TABLE, "--prune", "--save", "tree.lab", "--json"))
    with trial.download.window("tree.lab", title="tree.lab") as window:
        time.sleep(3)
        trial.save(window, "tree.lab", "Home", "ctrl+s")
        assert trial.same_fit("tree.lab")["leaves"] > pruned["leaves"]
        trial.save(window, "tree.lab", "End", "ctrl+s")
        window.picture(PICTURES / "pruned.png", after=1)
    assert trial.same_fit("tree.lab")["leaves"] == pruned["leaves"]


@step
def animation(trial: Trial) -> None:
    """Export the first animation that the first window offers."""
    path = trial.folder / "run.gif"
    with trial.download.window() as window:
        time.sleep(3)
        window.keys("alt+f", "e", "Up", "Up", "Up", "Right", "Return")
        Window("Export the animation").enter(path.name)
        wait_for("the GIF", path.exists, seconds=180)
    frames = int(trial.python.run("-c", f"from PIL import Image; print(Image.open({path.name!r}).n_frames)"))
    assert frames > 1
    shutil.copy(path, PICTURES)
    print(f"  {frames} frames")


@step
def deck(trial: Trial) -> None:
    """Open a ready-made deck, save it, and present its first scene."""
    with trial.download.window() as window:
        window.keys("alt+v", "k", "r", "Return")
        window.picture(PICTURES / "deck.png", after=8)
        window.keys("alt+v", "k", "s")
        Window("Save the deck").enter("kept")
        wait_for("the deck's file", lambda: list(trial.folder.glob("kept.*")))
        window.keys("F5")
        window.picture(PICTURES / "deck-presented.png", after=5)


@step
def learner_file(trial: Trial) -> None:
    """Open a learner file and edit it. Each version leaves a file behind when it is asked for labels."""

    def write(version: int) -> None:
        source = (
            "def fit(X, y):\n    def predict(points):\n"
            f"        open('ran-{version}', 'w').close()\n        return points[:, 0] > {version / 3}\n"
            "    return predict\n"
        )
        (trial.folder / "mine.py").write_text(source, encoding="utf-8")

    write(1)
    tabs = trial.tabs_to("classify.learner")
    with trial.download.window() as window:
        window.keys(*tabs, "space", "End", "Return")
        Window("Open a learner file").enter("mine.py")
        wait_for("the first version to run", (trial.folder / "ran-1").exists)
        write(2)
        wait_for("the second version to run", (trial.folder / "ran-2").exists)
        window.picture(PICTURES / "learner-file.png")


@step
def hand_in(trial: Trial) -> None:
    """Export a hand-in from a student's progress on two whole lessons, and grade it on both programs."""
    shutil.copy(ROOT / "tests/lessons/solved.py", trial.folder)
    progress = "from guiapp.lessons.work.progress import save_progress; from solved import solved"
    trial.python.run("-c", f"{progress}; save_progress(solved({STUDENT!r}, *{LESSONS}))")
    with trial.download.window() as window:
        window.keys("alt+l", "e")
        Window("Export my hand-in").enter(STUDENT)
        time.sleep(4)  # the file dialog has the same title
        Window("Export my hand-in").keys("Return")
        wait_for("the hand-in's report", (trial.folder / f"{STUDENT}.handin.html").exists)
    shutil.rmtree(trial.folder / "home")
    for program in (trial.installed, trial.download):
        program.run("grade", ".", "--assigned", ",".join(LESSONS), "--csv", "marks.csv")
        student, marks, out_of, *_ = (trial.folder / "marks.csv").read_text("utf-8").splitlines()[1].split(",")
        assert (student, marks) == (STUDENT, out_of), f"{student} has {marks} of {out_of}."
    print(f"  {marks} marks of {out_of}")


@step
def start_up(trial: Trial) -> None:
    """Time the start of both programs. They take turns, so that they share any other load."""

    def seconds(program: Program) -> float:
        start = time.perf_counter()
        with program.window():
            return time.perf_counter() - start

    rounds = [(seconds(trial.download), seconds(trial.installed)) for _ in range(8)][1:]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"  download {ours:.2f} s, installed {theirs:.2f} s, ratio {ours / theirs:.2f}")
    assert ours <= 1.5 * theirs


@step
def wayland(trial: Trial) -> None:
    """Check that the window sends a picture to a headless Wayland compositor."""
    if trial.under_wine:
        return print("  not for Wine")
    wayland = {"XDG_RUNTIME_DIR": str(trial.folder), "WAYLAND_DISPLAY": "wayland-trial"}
    command = ["weston", "--backend=headless-backend.so", "--socket=wayland-trial", "--width=1366", "--height=768"]
    trial.folder.chmod(0o700)
    with subprocess.Popen(command, env=os.environ | wayland, stderr=subprocess.DEVNULL) as compositor:
        try:
            wait_for("the compositor", (trial.folder / "wayland-trial").exists)
            for program in (trial.download, trial.installed):
                _draw_on_wayland(program, wayland | {"DISPLAY": "", "WAYLAND_DEBUG": "client"})
        finally:
            compositor.terminate()
    return None


def _draw_on_wayland(program: Program, environment: dict[str, str]) -> None:
    log = program.folder / "wayland.log"
    with log.open("w") as errors:
        process = subprocess.Popen(
            [*program.command, TABLE], cwd=program.folder, env=program.environment | environment, stderr=errors
        )
    try:
        wait_for("the table to be drawn", lambda: ".attach(wl_buffer" in log.read_text("utf-8").partition("chte")[2])
        assert process.poll() is None and "Traceback" not in log.read_text("utf-8")
    finally:
        process.kill()
        process.wait()
        shutil.rmtree(program.folder / "home", ignore_errors=True)


def main(archive: str, *names: str) -> None:
    PICTURES.mkdir(parents=True, exist_ok=True)
    print(f"{Path(archive).name}: {Path(archive).stat().st_size / 1e6:.0f} MB")
    failed = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        place = Path(scratch, "Zoë's downloads")
        if sys.platform == "darwin":  # Python's zipfile loses links and permissions
            subprocess.run(["ditto", "-x", "-k", archive, place], check=True)
        else:
            shutil.unpack_archive(archive, place)
        for name in names or STEPS:
            print(name, flush=True)
            try:
                STEPS[name](Trial(place / "overfit-lab", Path(scratch, name)))
            except AssertionError:
                traceback.print_exc()
                failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    print("The download works.")


if __name__ == "__main__":
    main(*sys.argv[1:])

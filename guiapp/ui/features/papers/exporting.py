"""Makes a paper while the window goes on working: its questions, then their figures, then the two files."""

from collections.abc import Callable
from pathlib import Path

from guiapp.lessons.papers import Paper, save_paper, saved_text
from guiapp.ui.features.export import Exporting
from guiapp.ui.features.papers.printing import Pdfs, paper_script
from guiapp.ui.shell.window import MainWindow


def export_paper(window: MainWindow, path: Path, draw: Callable[[], Paper]) -> None:
    """Save the paper that `draw` returns on a worker, and its key."""
    exporting = window.findChild(Exporting)
    assert exporting
    exporter = exporting.exporter

    def draw_figures(paper: Paper) -> None:
        exporter.record(paper_script(paper), save)

    def save(job: Callable[[], Pdfs]) -> None:
        exporter.start(lambda: saved_text(path, save_paper(path, *job())), window.workspace.said.emit)

    exporter.start(draw, draw_figures)

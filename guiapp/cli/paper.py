"""`overfit-lab paper` writes an exam paper and its key."""

from argparse import Namespace

from guiapp.cli.system import obstacle
from guiapp.cli.terminal import progress
from guiapp.files.problems import quoted
from guiapp.lessons.catalogue.library import library
from guiapp.lessons.papers import assigned_lessons, draw_paper, new_seed, save_paper, saved_text, seed_problem


def run(arguments: Namespace) -> int:
    path = arguments.out
    if path.suffix.lower() != ".pdf":
        raise ValueError(f"A paper is a PDF, so the name {quoted(path.name or path)} must end in .pdf.")
    if not path.parent.is_dir():
        raise ValueError(f"{quoted(path.name)} cannot be saved: its folder does not exist.")
    if arguments.seed is not None and (problem := seed_problem(arguments.seed)):
        raise ValueError(problem)
    if reason := obstacle(window=False):
        raise ValueError(reason)
    lessons = assigned_lessons(library(arguments.lessons), arguments.assigned.replace(",", " ").split())
    seed = new_seed() if arguments.seed is None else arguments.seed
    with progress("Setting the questions"):
        paper = draw_paper(lessons, arguments.versions, seed)

    # Qt is imported only now, so that a mistake in the options is told at once.
    from guiapp.ui.features.export.offscreen import run_now, start_qt
    from guiapp.ui.features.papers.printing import paper_script

    start_qt()
    with progress("Drawing the figures"):
        job = run_now(paper_script(paper))
    with progress("Writing"):
        kept = save_paper(path, *job())
    print(saved_text(path, kept))
    return 0

"""The exports of `overfit-lab fit` that need drawing, and so Qt."""

from argparse import Namespace
from collections.abc import Iterator

from guiapp.cli.option_names import REGRESSION
from guiapp.cli.terminal import progress
from guiapp.files.formats.lab import is_lab
from guiapp.files.formats.panel_titles import panel_id
from guiapp.files.problems import listed, quoted
from guiapp.session.document import PAGES, Document
from guiapp.ui.features.export.animation import animation_script, degree_animation, pruning_animation, size_animation
from guiapp.ui.features.export.curves import curves_of, has_curves
from guiapp.ui.features.export.figures import figure_of
from guiapp.ui.features.export.formats import FORMATS
from guiapp.ui.features.export.offscreen import needs_plots, offscreen_page, run_now, start_qt
from guiapp.ui.features.export.pruning import pruning_job
from guiapp.ui.features.export.reports import report_job
from guiapp.ui.pages.panels import AnyPanel


def _own_page(arguments: Namespace) -> str:
    return "regression" if arguments.model == REGRESSION else "classify"


def _pages_of(arguments: Namespace) -> list[str]:
    """Return the pages that the file reaches. A table reaches only those with the same data as the model's own."""
    points = PAGES[_own_page(arguments)].points
    return [key for key, spec in PAGES.items() if is_lab(arguments.file) or spec.points == points]


def view_names(document: Document, arguments: Namespace) -> Iterator[str]:
    for key in _pages_of(arguments):
        with progress("Drawing"), offscreen_page(document, key) as page:
            ids = list(page.exportable())
        yield from (f"{key}/{each}" for each in ids)


def _page_and_view(arguments: Namespace) -> tuple[str, str]:
    typed = arguments.view or ""
    key, _, view = typed.casefold().partition("/")
    if key not in PAGES:
        return _own_page(arguments), typed.casefold()
    if key not in _pages_of(arguments):
        raise ValueError(f"The {key} page does not use this table. Its views need a saved session.")
    return key, view


def _chosen_panel(panels: dict[str, AnyPanel], wanted_id: str, typed: str) -> AnyPanel:
    """Return the panel with that id or, failing that, the one whose title holds what was typed."""
    if wanted_id in panels:
        return panels[wanted_id]
    found = [panel for panel in panels.values() if panel.title.casefold() == typed]
    found = found or [panel for panel in panels.values() if typed in panel.title.casefold()]
    if len(found) == 1 or (found and not typed):
        return found[0]
    choices = listed([panel.title for panel in found or panels.values()])
    if found:
        raise ValueError(f"Several views match {quoted(typed)}. Choose from {choices}, or see --view list.")
    raise ValueError(f"There is no view {quoted(typed)}. Choose from {choices}, or see --view list.")


def _from_page(document: Document, arguments: Namespace) -> Iterator[tuple[str, bytes]]:
    key, typed = _page_and_view(arguments)
    wanted_id = panel_id(typed, document.but(page=key))
    plots = bool(arguments.report) or needs_plots(key, [wanted_id or "plane"])
    with offscreen_page(document, key, plots) as page:
        panel = _chosen_panel(page.exportable(), wanted_id, typed)
        if arguments.curves and has_curves(panel.view):
            yield "curves", curves_of(panel.view)
        elif arguments.curves and arguments.view and not (key == _own_page(arguments) and arguments.figure):
            raise ValueError(f"The view {quoted(panel.title)} has no curves.")
        if arguments.figure:
            yield "figure", FORMATS[arguments.figure.suffix.lower()](figure_of(page, panel.id), panel.title)
        if arguments.report:
            yield "report", report_job(page)()


def drawn(document: Document, arguments: Namespace) -> dict[str, bytes]:
    """Return the files' contents, by the name of their option."""
    start_qt()
    made = {}
    if arguments.pruning_pdf:
        with progress("Drawing the pruning"):
            made["pruning_pdf"] = pruning_job(document)()
    if getattr(arguments, "animation", None):
        sweep = degree_animation if arguments.model == REGRESSION else size_animation
        with progress("Fitting each frame"):
            job = run_now(animation_script((pruning_animation if arguments.prune else sweep)(document)))
        with progress("Drawing the animation"):
            made["animation"] = job()
    if arguments.view or arguments.figure or arguments.report:
        with progress("Drawing"):
            made |= _from_page(document, arguments)
    return made

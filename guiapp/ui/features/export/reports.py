"""Gathers what a page shows for its report."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from guiapp.files.exports import regression
from guiapp.files.exports.report import Report, ReportFigure, classify_report, report_file
from guiapp.files.exports.summary import data_rows, worded
from guiapp.model.progress import part
from guiapp.session.classify.analysis import analyse
from guiapp.session.document import Document
from guiapp.session.paths import get, setting_at
from guiapp.session.regression.state import RegressionState
from guiapp.ui.features.export.drawings import Captioned
from guiapp.ui.features.export.figures import figure_of, headline_numbers
from guiapp.ui.features.export.formats import svg_of
from guiapp.ui.features.export.slides import ids_on_show
from guiapp.ui.pages.layouts import messages_of
from guiapp.ui.pages.page import Page


def _settings(page: Page, document: Document) -> Iterator[tuple[str, str]]:
    """Yield the settings that apply, which are those with a control on show. A control is named after its path."""
    secret = {"data.noise", "data.positives", "data.shift"} if document.truth_hidden else set()
    secret |= {"regression.function", "regression.noise"} if document.regression.truth_hidden else set()
    shown = [each.objectName() for each in page.sidebar.findChildren(QWidget) if each.isVisibleTo(page.sidebar)]
    seeds = [f"{document.spec.points or document.page}.{name}" for name in ("seed", "shuffles")]
    for path in dict.fromkeys([*shown, *seeds]):
        # The Compare page's learners are named in its figures; their controls show only the chosen one.
        if path not in secret and not path.startswith("compare.entries"):
            with suppress(LookupError):
                setting = setting_at(document, path)
                label = "Seed of the split" if path.endswith("shuffles") else setting.label
                yield label, worded(setting, get(document, path))


def _page_report(page: Page, document: Document) -> Report:
    """Return a report of the numbers and verdicts that a page other than Classify has on show."""
    tables = {
        "Results": headline_numbers(page),
        "Data": data_rows(document) if document.spec.points == "data" else [],
        "Settings": list(_settings(page, document)),
    }
    verdicts = [(message.title.text(), message.body.text()) for message in messages_of(page)]
    notes = document.data_on_show.remarks if document.spec.points else ()
    return Report(document.spec.title, tables=tables, verdicts=verdicts, notes=notes)


def _html(document: Document, report: Report | None, figures: list[tuple[str, Captioned]]) -> bytes:
    pictures = []
    for index, (title, figure) in enumerate(figures):
        with part(index, len(figures) + 1):
            pictures.append(ReportFigure(title, svg_of(figure, title)))
    if report and isinstance(document.data_on_show, RegressionState):
        report = replace(report, tables=report.tables | {"Choosing and judging": regression.report_rows(document)})
    return report_file(report or classify_report(analyse(document)), pictures)


def report_job(page: Page) -> Callable[[], bytes]:
    """Gather the report on the interface thread, and return a job that writes it on any thread."""
    document, panels = page.workspace.document, page.exportable()
    figures = [(panels[each].title, figure_of(page, each)) for each in ids_on_show(page)]
    of_classifier = any(page.analysis_in(panel.view) for panel in panels.values())
    return partial(_html, document, None if of_classifier else _page_report(page, document), figures)

"""This module opens two columns of numbers, for regression."""

from collections.abc import Callable
from functools import partial

from guiapp.files.importing.opening import regression_of, regression_with_test
from guiapp.files.importing.previewing import Origin, Preview, first_look_at_pair
from guiapp.files.problems import FileProblem
from guiapp.files.tables import SUFFIXES, Pair
from guiapp.session.regression.state import RegressionState
from guiapp.ui.features.files.preview import PreviewDialog
from guiapp.ui.features.files.reader import Reader
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import ask_open, tell_problem


def _take(
    window: MainWindow, opening: Callable[[RegressionState, Pair, str], RegressionState], label: str, preview: Preview
) -> None:
    pair, title = preview.result, preview.origin.title
    assert isinstance(pair, Pair)
    try:
        state = opening(window.workspace.document.regression, pair, title)
        if preview.test_share:
            state = state.with_test_share(preview.test_share)
    except (ValueError, FileProblem) as error:
        tell_problem(window, f"{str(error).rstrip('.')}.", f"Could not take the columns of {title}")
    else:
        window.workspace.set("regression", state, label)


def open_columns(window: MainWindow) -> None:
    """Ask for a table and two of its columns, and make them the Regression page's points."""
    if path := ask_open(window, "Open two columns of numbers", {"Tables": SUFFIXES}):
        take = partial(_take, window, regression_of, "Take two columns")
        seed = window.workspace.document.regression.shuffles
        PreviewDialog(window, Preview(Origin(path)), take, classes=False, seed=seed).open()


def open_test_columns(window: MainWindow, reader: Reader) -> None:
    """Ask for a table with the same two columns, and make it the Regression page's test set."""
    take = partial(_take, window, regression_with_test, "Open test file")

    def looked(preview: Preview) -> None:
        if preview.result:
            take(preview)
        else:
            PreviewDialog(window, preview, take, classes=False, sealed=True).open()

    if path := ask_open(window, "Open a test file", {"Tables": SUFFIXES}):
        names = window.workspace.document.regression.names
        reader.read(partial(first_look_at_pair, Origin(path), names), looked, path.name)

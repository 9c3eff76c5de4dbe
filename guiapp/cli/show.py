"""`guiapp.show` opens the window from a script or a notebook."""

import gc
import signal
import sys
import threading
from contextlib import ExitStack
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from guiapp.cli.system import obstacle
from guiapp.files.importing.opening import dataset_of
from guiapp.files.tables import Choice, csv_text, labelled, read_text
from guiapp.model.outside.objects import forget_objects, parameter_naming_a_class, savable_learner
from guiapp.model.processes.child import kill_children
from guiapp.model.user_terms import UserTerms
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put

_windows: list[Any] = []
"""This keeps the open windows alive, since nothing else may refer to them."""
_changed_settings = ExitStack()
"""Closing this undoes the window's changes to the settings of the process."""


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool) and value == value


def _label(value: Any) -> Any:
    """Return a label as a plain Python value, or None if it is missing."""
    value = value.item() if isinstance(value, np.generic) else value
    return None if str(value) in ("nan", "<NA>", "NaT") else value


def _sorted_classes(labels: Any) -> list[Any]:
    """Return the distinct labels in scikit-learn's order. The last is +, and it is set against all the others."""
    classes = set(map(_label, labels)) - {None}
    return sorted(classes, key=lambda each: (0, each) if _is_number(each) else (1, str(each)))


def dataset_from(X: Any, y: Any) -> Dataset:
    """Make a dataset with the table reader, so that missing values and further columns are treated as in a file."""
    if X is None or y is None:
        raise ValueError("give both X and y, or neither")
    rows, labels = np.asarray(X, dtype=object), np.asarray(y, dtype=object)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if rows.ndim != 2 or rows.shape[1] < 2 or not len(rows):
        raise ValueError(f"X must have at least one row and two columns, not shape {rows.shape}")
    if labels.shape != (len(rows),):
        raise ValueError(f"X has {len(rows)} rows, so y must have shape ({len(rows)},), not {labels.shape}")
    numeric = [index for index, column in enumerate(rows.T) if any(map(_is_number, column))]
    if len(numeric) < 2:
        raise ValueError("X must have two columns of numbers")
    names = list(getattr(X, "columns", range(rows.shape[1])))
    header = [names[index] if isinstance(names[index], str) else f"x{index + 1}" for index in numeric]
    classes = _sorted_classes(labels)
    positive = str(classes[-1]) if len(classes) > 1 else None
    lines = (
        [*(value if _is_number(value) else None for value in row), str(label) if isinstance(label, bool) else label]
        for row, label in zip(rows[:, numeric], map(_label, labels), strict=True)
    )
    table = read_text(csv_text([*map(str, header), "class of y"], lines), header=True).as_read()
    choice = Choice(1, 2, len(header) + 1, positive, ".")
    return dataset_of(labelled(table, choice), "Your data")


def _user_terms(X: Any, y: Any, model: Any, features: tuple[str, ...]) -> UserTerms:
    """Return the labels and the container that the model gets in the user's script."""
    labels = _sorted_classes(np.asarray(y, dtype=object).ravel())
    if len(labels) > 2 and (parameter := parameter_naming_a_class(model)):
        raise ValueError(
            f"y has {len(labels)} classes, but the window sets one class against all the others, "
            f"so {parameter} cannot name them. Give y two classes."
        )
    classes = tuple(labels) if len(labels) == 2 and not isinstance(labels[0], bool) else ()
    if all(name in list(getattr(X, "columns", ())) for name in features):
        return UserTerms(classes, type(X), features)
    return UserTerms(classes)


def document_from(X: Any, y: Any, model: Any) -> Document:
    has_data = X is not None or y is not None
    document = put(Document(), "data", dataset_from(X, y)) if has_data else first_scene()
    if model is None:
        return document
    terms = _user_terms(X, y, model, document.data.features) if has_data else None
    return put(document, "classify.learner", savable_learner(model, terms))


def _use_window_settings() -> None:
    """Change the settings of the whole process that keep the window's threads safe and quick."""
    _changed_settings.callback(sys.setswitchinterval, sys.getswitchinterval())
    _changed_settings.enter_context(threadpool_limits(1, "blas"))
    if gc.isenabled():
        _changed_settings.callback(gc.enable)
    sys.setswitchinterval(0.0005)
    gc.disable()  # The application collects from a timer.


def _after_cell() -> None:
    if _windows:
        _use_window_settings()


def _use_program_settings() -> None:
    """Give the user's program its own settings back."""
    from guiapp.ui.jobs.runner import workers

    if workers().running:
        gc.collect()  # Qt's garbage must go now, since collecting it on a worker thread would crash.
    _changed_settings.close()


def _closed(window: Any) -> None:
    _windows.remove(window)
    if not _windows:
        _changed_settings.close()
        forget_objects()
        kill_children()


def _notebook_runs_qt(shell: Any) -> bool:
    """Ask IPython to keep the window alive between cells, and return whether it will."""
    try:
        if not str(getattr(shell, "active_eventloop", "")).startswith("qt"):
            shell.enable_gui("qt")
    except Exception:  # Another toolkit's loop may be in use. The call then waits, as in a script.
        return False
    return not getattr(shell, "simple_prompt", False)


def _hand_back_to_notebook(shell: Any) -> None:
    """Let each cell run with the notebook's own settings. The window's hold only between cells, when it runs."""
    shell.events.register("pre_execute", _use_program_settings)  # IPython keeps each function only once.
    shell.events.register("post_execute", _after_cell)
    _use_program_settings()


def show(X: Any, y: Any, model: Any) -> None:
    document = document_from(X, y, model)
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("guiapp.show must be called from the main thread.")
    if reason := obstacle(window=True):
        raise RuntimeError(reason)
    from PySide6.QtCore import Qt

    from guiapp.ui.application import application, open_window

    _use_window_settings()
    app, window = application(), open_window(document)
    _windows.append(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _closed(window))
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_event_loop = app.thread().loopLevel() > 0
    if shell and (in_event_loop or _notebook_runs_qt(shell)):
        _hand_back_to_notebook(shell)
    elif not in_event_loop:
        interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C.
        try:
            app.exec()
        finally:
            signal.signal(signal.SIGINT, interrupt)

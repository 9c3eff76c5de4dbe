"""`guiapp.show`: the window, from a script or a notebook."""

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
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put

_windows: list[Any] = []
"""Those that are open. Nothing else may refer to them."""
_settings = ExitStack()
"""Gives the caller's program its own settings back when the last window closes."""


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool) and value == value


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if str(value) in ("nan", "<NA>", "NaT") else value


def dataset_from(X: Any, y: Any) -> Dataset:
    """By way of the table reader, so that missing values, classes and further columns are treated as in a file."""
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
    classes = [_cell(label) for label in labels]
    known = set(classes) - {None}
    # As in scikit-learn, the later of two classes is +. Of more, it is set against all the others.
    positive = str(max(known, key=lambda each: (0, each) if _is_number(each) else (1, str(each)), default=""))
    lines = (
        [*(value if _is_number(value) else None for value in row), str(label) if isinstance(label, bool) else label]
        for row, label in zip(rows[:, numeric], classes, strict=True)
    )
    table = read_text(csv_text([*map(str, header), "class of y"], lines), header=True).as_read()
    choice = Choice(1, 2, len(header) + 1, positive if len(known) > 1 else None, ".")
    return dataset_of(labelled(table, choice), "Your data")


def document_from(X: Any, y: Any, model: Any) -> Document:
    document = first_scene() if X is None and y is None else put(Document(), "data", dataset_from(X, y))
    if model is None:
        return document
    from guiapp.model.outside.objects import savable_learner

    return put(document, "classify.learner", savable_learner(model))


def _lend_settings() -> None:
    """The window changes settings of the whole process, to keep its threads safe and quick."""
    _settings.callback(sys.setswitchinterval, sys.getswitchinterval())
    _settings.enter_context(threadpool_limits(1, "blas"))
    if gc.isenabled():
        _settings.callback(gc.enable)
    sys.setswitchinterval(0.0005)
    gc.disable()  # the application collects from a timer


def _closed(window: Any) -> None:
    from guiapp.model.outside.objects import forget_objects

    _windows.remove(window)
    if not _windows:
        _settings.close()
        forget_objects()


def _notebook_runs_qt() -> bool:
    """Ask IPython, if it is in charge, to keep the window alive between cells."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    try:
        if shell and not str(getattr(shell, "active_eventloop", "")).startswith("qt"):
            shell.enable_gui("qt")
    except Exception:  # such as another toolkit's loop being in use; the call then waits, as in a script
        return False
    return bool(shell) and not getattr(shell, "simple_prompt", False)


def show(X: Any, y: Any, model: Any) -> None:
    document = document_from(X, y, model)
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("guiapp.show must be called from the main thread.")
    if reason := obstacle(window=True):
        raise RuntimeError(reason)
    from PySide6.QtCore import Qt

    from guiapp.ui.application import application, open_window

    if not _windows:
        _lend_settings()
    app, window = application(), open_window(document)
    _windows.append(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _closed(window))
    if app.thread().loopLevel() or _notebook_runs_qt():
        return
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C
    try:
        app.exec()
    finally:
        signal.signal(signal.SIGINT, interrupt)

"""`guiapp.show` opens the window from a script or a notebook."""

import gc
import signal
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from guiapp.cli.system import obstacle
from guiapp.files.importing.opening import dataset_of
from guiapp.files.tables import Choice, csv_text, labelled, read_text
from guiapp.files.tables.features import holds_names, left_out_notes, unfit_reason
from guiapp.model.core.learner import MOST_VALUES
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


def _cell(value: Any) -> Any:
    """Return a value of X for the table. True and False are numbers, as they are to scikit-learn."""
    if type(value) is float:
        return value
    value = _label(value)
    return int(value) if isinstance(value, bool) else value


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
    if rows.shape[1] > 2 and rows.size > MOST_VALUES:
        raise ValueError(f"X has {rows.size:,} values, and the limit with more than two features is {MOST_VALUES:,}")
    if labels.shape != (len(rows),):
        raise ValueError(f"X has {len(rows)} rows, so y must have shape ({len(rows)},), not {labels.shape}")
    names = list(getattr(X, "columns", range(rows.shape[1])))
    header = [name if isinstance(name, str) else f"x{index + 1}" for index, name in enumerate(names)]
    classes = _sorted_classes(labels)
    positive = str(classes[-1]) if len(classes) > 1 else None
    lines = (
        [*map(_cell, row), str(label) if isinstance(label, bool) else label]
        for row, label in zip(rows, map(_label, labels), strict=True)
    )
    table = read_text(csv_text([*map(str, header), "class of y"], lines), header=True).as_read()
    *given, label = table.columns
    # Every column of numbers is used, even one that looks like row numbers, since the user's script uses it too.
    used = [column for column in given if not (unfit_reason(column) or holds_names(column))]
    if len(used) < 2:
        raise ValueError("X must have two columns of numbers, or of a few words")
    choice = Choice(None, None, label.position, positive, ".", tuple(column.position for column in used))
    examples = labelled(table, choice)
    return dataset_of(replace(examples, notes=(*examples.notes, *left_out_notes(table, label, used))), "Your data")


def _user_terms(X: Any, y: Any, model: Any, data: Dataset) -> UserTerms:
    """Return the labels and the container that the model gets in the user's script."""
    labels = _sorted_classes(np.asarray(y, dtype=object).ravel())
    if len(labels) > 2 and (parameter := parameter_naming_a_class(model)):
        raise ValueError(
            f"y has {len(labels)} classes, but the window sets one class against all the others, "
            f"so {parameter} cannot name them. Give y two classes."
        )
    classes = tuple(labels) if len(labels) == 2 and not isinstance(labels[0], bool) else ()
    columns = data.columns
    given = tuple(columns.names[index] for index in data.used) if columns else data.features
    has_names = all(name in list(getattr(X, "columns", ())) for name in given)
    frame_type = type(X) if has_names else None
    if columns and data.yes_no and _encodes_words(model):
        return UserTerms(classes, frame_type, given, columns.words_in(data.used))
    return UserTerms(classes, frame_type, data.features if has_names else ())


def _encodes_words(model: Any) -> bool:
    """Tell whether the model has a step that takes the words themselves. Any other gets yes/no features."""
    if not hasattr(model, "get_params"):
        return False
    from sklearn.compose import ColumnTransformer
    from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

    encoders = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)
    return any(isinstance(part, encoders) for part in model.get_params().values())


def document_from(X: Any, y: Any, model: Any) -> Document:
    has_data = X is not None or y is not None
    document = put(Document(), "data", dataset_from(X, y)) if has_data else first_scene()
    if model is None:
        return document
    terms = _user_terms(X, y, model, document.data) if has_data else None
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

"""Several features share these questions and messages about files. All text in them is plain text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from guiapp.files.problems import FileProblem, quoted

Kinds = Mapping[str, Sequence[str]]
"""This maps kinds of file to their suffixes, as in {"PNG image": [".png"]}. No suffixes means any file."""
Role = QMessageBox.ButtonRole


def _ask_path(parent: QWidget, title: str, kinds: Kinds, start: Path | str | None) -> Path | None:
    """Ask where to save if there is a `start`, or else what to open. Each window starts in its last folder."""
    window = parent.window()
    filters = {f"{kind} ({' '.join(f'*{end}' for end in ends) or '*'})": ends for kind, ends in kinds.items()}
    folder = Path(window.property("folder") or Path.cwd())
    dialog = QFileDialog(window, title, str(folder))
    dialog.setNameFilters(list(filters))
    if start is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:

        def follow_kind(chosen: str) -> None:
            # The dialog adds the suffix itself, so that it also asks before it replaces a file.
            dialog.setDefaultSuffix(next(iter(filters.get(chosen, ())), ""))

        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(follow_kind)
        dialog.selectFile(str(folder / start))
        follow_kind(next(iter(filters), ""))
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    window.setProperty("folder", str(path.parent))
    ends = filters.get(dialog.selectedNameFilter())
    if start is not None and ends and not any(path.suffix.lower() in known for known in kinds.values()):
        # Some dialogs take the end of a name such as "noise 0.2" for a suffix.
        path = path.with_name(path.name + ends[0])
        answers = {"Replace": Role.DestructiveRole, "Cancel": Role.RejectRole}
        question = f"Replace {quoted(path.name)}?"
        if path.exists() and ask_role(window, question, "It exists already.", answers) != Role.DestructiveRole:
            return None
    return path


def ask_open(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    """Ask for an existing file. Return None if the user cancels."""
    return _ask_path(parent, title, {**kinds, "All files": ()}, None)


def ask_save(parent: QWidget, title: str, kinds: Kinds, suggested: Path | str) -> Path | None:
    """Ask for a path that has one of the suffixes and may be replaced. `suggested` is a name or a whole path."""
    return _ask_path(parent, title, kinds, suggested)


def _box(parent: QWidget, icon: QMessageBox.Icon, heading: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Overfit Lab", "", parent=parent.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{heading}\n\n{text}".strip())
    return box


def ask_role(parent: QWidget, heading: str, text: str, answers: Mapping[str, Role]) -> Role:
    """Ask a question, and return the answer's role. Enter gives the first answer, and Esc the RejectRole."""
    box = _box(parent, QMessageBox.Icon.Question, heading, text)
    buttons = [box.addButton(answer, role) for answer, role in answers.items()]
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return box.buttonRole(box.clickedButton())


def tell_problem(parent: QWidget, problem: BaseException | str, heading: str = "") -> None:
    """Show a message and return at once. It raises again whatever is not the file's fault."""
    if not isinstance(problem, FileProblem | str):
        raise problem
    box = _box(parent, QMessageBox.Icon.Warning, heading, str(problem))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()

"""Keeps a picture of the page as a step was solved, for the hand-in's readable page."""

from contextlib import suppress

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtWidgets import QWidget

from guiapp.files.problems import FileProblem
from guiapp.lessons.work.hand_in import StepWork
from guiapp.lessons.work.progress import save_picture

_WIDEST = 1000


def keep_picture(page: QWidget, step_id: str, work: StepWork) -> None:
    picture, buffer = page.grab().toImage(), QBuffer()
    if picture.width() > _WIDEST:
        picture = picture.scaledToWidth(_WIDEST, Qt.TransformationMode.SmoothTransformation)
    if picture.save(buffer, "JPG", 80):  # type: ignore[call-overload]
        with suppress(FileProblem):  # Saving the progress says so if the folder is unusable.
            save_picture(step_id, work, bytes(buffer.data().data()))

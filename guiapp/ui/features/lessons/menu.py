"""Adds the Lessons menu and button. Everything behind them is imported when it is first wanted."""

from functools import cached_property, partial
from textwrap import shorten
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from guiapp.lessons.work.bookmark import bookmark
from guiapp.ui.features.files import Filing
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import Button

if TYPE_CHECKING:
    from guiapp.ui.features.lessons.classroom import Classroom
    from guiapp.ui.features.lessons.instructor import Instructor


class Lessons(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        filing = window.findChild(Filing)
        assert filing
        self.window, self._filing = window, filing
        command, menu = partial(window.command, "Lessons"), window.menus["Lessons"]
        command("&Choose a lesson…", self.choose, ["Ctrl+L"])
        command("&Practise…", lambda: self.classroom.choose_practice())
        self._leave = command("&Leave the lesson", lambda: self.classroom.leave())
        command("&Export my hand-in…", lambda: self.classroom.export())
        menu.addSeparator()
        command("Open a &hand-in…", lambda: self.classroom.ask_for_hand_in())
        command("&Grade a folder of hand-ins…", lambda: self.instructor.grade_folder())
        command("Grade a &ZIP from Canvas or Moodle…", lambda: self.instructor.grade_archive())
        command("Make an e&xam paper…", lambda: self.instructor.make_paper())
        command("&Open a lesson file…", lambda: self.classroom.ask_for_lesson())
        command("&Save scene as lesson step…", lambda: self.instructor.save_scene())
        menu.aboutToShow.connect(lambda: self._leave.setEnabled(window.companion is not None))
        tip = "Guided lessons, and practice with no marks. (Ctrl+L)"
        window.header.addWidget(Button("Lessons", tip, self.choose, icon="lessons", name="lessons"))
        self._offer_to_continue()
        if (export := window.findChild(Button, "export")) and (exports := export.menu()):
            exports.aboutToShow.connect(partial(self._list_hand_in, exports))
        filing.openers[".handin"] = lambda path: self.classroom.open_hand_in(path)
        filing.openers[".toml"] = lambda path: self.classroom.open_lesson(path)

    def _offer_to_continue(self) -> None:
        """Offer the last lesson in the status bar. The offer names the student, because a computer may be shared."""
        self._continue: Button | None = None
        if place := bookmark():
            text = f"Continue “{shorten(place.title, 50)}” as {place.student[:30]}"
            tip = "Go back to the lesson that was open last time."
            self._continue = Button(text, tip, lambda: self.classroom.resume(place), kind="primary", name="continue")
            self.window.status.addPermanentWidget(self._continue)

    def _list_hand_in(self, menu: QMenu) -> None:
        """Add the hand-in to the exports, first during a lesson. While the page is hidden, it is the only one."""
        run, others = self.classroom.run if self.window.companion else None, menu.actions()
        action = menu.addAction("My lesson hand-in…", lambda: self.classroom.export())
        if run:
            menu.insertAction(others[0], action)
            menu.insertSeparator(others[0])
            for other in others:
                other.setEnabled(other.isEnabled() and not run.overlay.hides_page)

    @cached_property
    def classroom(self) -> "Classroom":
        from guiapp.ui.features.lessons.classroom import Classroom

        classroom = Classroom(self.window, self._filing)
        if self._continue:
            classroom.entered.connect(self._continue.hide)
        return classroom

    @cached_property
    def instructor(self) -> "Instructor":
        from guiapp.ui.features.lessons.instructor import Instructor

        return Instructor(self.window, self.classroom)

    def choose(self) -> None:
        self.classroom.choose()

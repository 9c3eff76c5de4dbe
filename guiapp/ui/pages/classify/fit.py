"""The plain activity: the learner fits, and the column says what it found."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.data.dataset import PAINTED_WORLD
from guiapp.session.document import first_scene
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.widgets.basic import Label, boxed, column, describe, row
from guiapp.ui.widgets.tour import tour_button

FIRST_HINT = "Try this: drag the vertical line in “Error by depth”."


class FitActivity(Activity):
    first_hint = ""

    def build(self) -> None:
        self.rules = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.rules.setProperty("kind", "rules")
        self.rules.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rules.setMinimumHeight(50)
        describe(self.rules, "The hypothesis in words")
        self.advice = Label(wrap=True)
        self._tour = tour_button()
        self._notice = boxed(row((self.advice, 1), self._tour, margin=6), "notice")
        self.setLayout(column(self.rules, self._notice))
        self._rules_runner = JobRunner(self, self.rules.setPlainText, background=True)

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        hypothesis, data = analysis.hypothesis, analysis.document.data
        self.show_rules(analysis)
        if not len(data.training):
            advice = "There are no training points. Paint some, or lower the validation share."
        elif data.world_name == PAINTED_WORLD and not data.truth:
            advice = "No fruit is sweet yet: every + is noise. Drag on the plane to paint where it truly is."
        else:
            advice = hypothesis.note or (self.first_hint if data is first_scene().data else "")
        self.advice.setText(advice)
        self._tour.setVisible(advice is FIRST_HINT)
        self._notice.setVisible(bool(advice))
        return []

    def refused(self, reason: str) -> None:
        self._rules_runner.forget()
        self.rules.clear()

    def show_rules(self, analysis: Analysis) -> None:
        if len(analysis.document.data.training):
            self._rules_runner.request(Analysis.rules, analysis)
        else:
            self._rules_runner.forget()
            self.rules.clear()


class TreeFitActivity(FitActivity):
    first_hint = FIRST_HINT

    def show_rules(self, analysis: Analysis) -> None:
        self.rules.hide()  # the diagram shows them

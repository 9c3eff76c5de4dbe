"""The plain activity: the learner fits, and the column says what it found."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from guiapp.model.geometry import Rect
from guiapp.model.trees import Tree
from guiapp.session.analysis import Analysis
from guiapp.ui.canvas.marks import Mark
from guiapp.ui.classify.activity import Activity
from guiapp.ui.widgets import Label, boxed, column, describe

FIRST_HINT = "Try this: drag the black line in “Error by depth”, or paint on the plane."


class FitActivity(Activity):
    def build(self) -> None:
        self.rules = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.rules.setProperty("kind", "rules")
        self.rules.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rules.setMinimumHeight(50)
        describe(self.rules, "The hypothesis in words")
        self.advice = Label(wrap=True)
        self._notice = boxed(column(self.advice, margin=6), "notice")
        self.setLayout(column(self.rules, self._notice))
        self._newcomer = True

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        hypothesis, data = analysis.hypothesis, analysis.document.data
        is_tree = isinstance(hypothesis, Tree)
        self.rules.setVisible(not is_tree)
        if not is_tree:
            self.rules.setPlainText(hypothesis.rules(data.features) if len(data.training) else "")
        self._newcomer &= is_tree and not self.workspace.history.done and data.world_name is not None
        if not len(data.training):
            advice = "There are no training points. Paint some, or lower the validation share."
        else:
            advice = hypothesis.note or (FIRST_HINT if self._newcomer and not self.page_has_lesson() else "")
        self.advice.setText(advice)
        self._notice.setVisible(bool(advice))
        return []

    def page_has_lesson(self) -> bool:
        return getattr(self.window(), "companion", None) is not None

"""The table beside the confusion matrix has a row for each measure and a column for each role."""

from collections.abc import Mapping

from PySide6.QtWidgets import QGridLayout, QWidget

from guiapp.session.text.phrases import percent
from guiapp.session.threshold.measures import Measures
from guiapp.ui.widgets.basic import Label, Line, describe

_ROLES = ("training", "validation", "test", "true")
_ROWS = {
    "recall": ("Recall", "The share of the + points that the model finds."),
    "precision": ("Precision", "The share of + among the points that it calls +. It is – if it calls none +."),
    "false_alarm_rate": ("False alarms", "The share of the − points that it calls +."),
    "error": ("Error", "The share of all the points that it gets wrong."),
}


class MeasuresTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("measures")
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(1)
        self.headings = {role: Line(role, "small", role) for role in _ROLES}
        self.cells = {(role, name): Line("–", tone=role) for role in _ROLES for name in _ROWS}
        for down, (name, (title, tip)) in enumerate(_ROWS.items(), 1):
            grid.addWidget(label := Label(title, "small"), down, 0)
            describe(label, title, tip)
            for across, role in enumerate(_ROLES, 1):
                self.cells[role, name].least_scale = 0.5  # A number that is cut would be untrue.
                self.cells[role, name].setObjectName(f"measure={role}_{name}")
                grid.addWidget(self.cells[role, name], down, across)
        for across, heading in enumerate(self.headings.values(), 1):
            heading.least_scale = 0.6
            grid.addWidget(heading, 0, across)
        self.show_measures({})

    def show_measures(self, measures: Mapping[str, Measures]) -> None:
        """Show a column for each role that has measures. The one for training is always there."""
        for across, role in enumerate(_ROLES, 1):
            shown = role in measures or role == "training"
            if shown != bool(self._grid.columnStretch(across)) or not measures:
                self._grid.setColumnStretch(across, 1 if shown else 0)
                for line in (self.headings[role], *(self.cells[role, name] for name in _ROWS)):
                    line.setVisible(shown)
            for name in _ROWS:
                self.cells[role, name].setText(percent(getattr(measures.get(role), name, None)))

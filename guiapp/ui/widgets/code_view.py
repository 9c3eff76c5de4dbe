"""A code view shows read-only text in a fixed-width font."""

import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit

from guiapp.ui.widgets.basic import describe


class CodeView(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setProperty("kind", "rules")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        describe(self, name)

    def show_code(self, source: str) -> None:
        """Show source code with line numbers. Characters that could hide or reorder code are written out."""
        lines = (
            "".join(ascii(each)[1:-1] if _hides(each) else each for each in line) if not line.isprintable() else line
            for line in source.rstrip("\n").split("\n")
        )
        self.setPlainText("\n".join(f"{number:3}  {line}" for number, line in enumerate(lines, 1)))


def _hides(character: str) -> bool:
    return character != "\t" and unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")

"""This shows the identity that splits the error, with the current numbers filled in."""

from PySide6.QtWidgets import QWidget

from guiapp.session.bias_variance.runs import Parts
from guiapp.ui.widgets.basic import column
from guiapp.ui.widgets.formula import Formula, latex_number

_SYMBOLS = {
    "E": "E: the mean over all the training sets, and over the whole world.",
    r"\varepsilon_g": "The true error of one fit.",
    "h": "h: the fit to one training set.",
    r"\bar{h}": "The mean of all the fits. For a classifier, the share that say +.",
    "f": "f: the truth. For a classifier, 1 for + and 0 for −.",
    r"\sigma": "σ: the standard deviation of the noise.",
    r"\eta": "η: the error of the best possible rule. A flipped label turns a wrong answer right, which scales both"
    " parts by 1 − 2η. Where the classes overlap, each point has its own η, and the means weigh it by 1 − 2η.",
}
_BIAS2, _VARIANCE = r"E(\bar{h} - f)^2", r"E(h - \bar{h})^2"


class Identity(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.symbols = Formula("The parts of the error", _SYMBOLS, lines=2)
        self.numbers = Formula("The parts of the error, in numbers", lines=1.7)
        self.setLayout(column(self.symbols, self.numbers, spacing=0))

    def show_parts(self, task: str, parts: Parts | None, scale: float = 1.0) -> None:
        # Each number is rounded by itself, so the sum may differ in its last digit.
        bias2, variance, noise, error, _ = map(latex_number, parts or [0.0] * 5)
        if task == "regression":
            symbols = rf"E\,\varepsilon_g = {_BIAS2} + {_VARIANCE} + \sigma^2"
            numbers = rf"{error} \approx {bias2} + {variance} + {noise}"
        else:
            symbols = rf"E\,\varepsilon_g = (1 - 2\eta)[{_BIAS2} + {_VARIANCE}] + \eta"
            numbers = rf"{error} \approx {latex_number(scale)}\,[{bias2} + {variance}] + {noise}"
        self.symbols.show_latex(symbols)
        if parts:
            self.numbers.show_latex(numbers)
        else:
            self.numbers.show_latex()

"""The names of the options of `overfit-lab fit`, and how their text becomes values."""

from collections.abc import Callable
from contextlib import suppress

from guiapp.model.core.registry import LEARNERS
from guiapp.model.settings import Setting, settings_of

REGRESSION = "regression"
"""The --model that fits a polynomial to two columns of numbers."""
TABLE_OPTIONS = {
    "x": ("COLUMN", "the feature on the x axis: a name, or a position from 1"),
    "y": ("COLUMN", "the feature on the y axis"),
    "label": ("COLUMN", "the column of classes"),
    "positive": ("VALUE", "the class that is +; all others are −"),
    "sheet": ("SHEET", "a workbook's sheet: a name, or a position from 1"),
    "encoding": ("NAME", "the text's encoding, such as windows-1252"),
    "decimal": ("MARK", "the decimal mark, . or , where 1,234 could mean either"),
    "header": ("yes|no", "whether a first row that holds numbers names the columns"),
}
OUTPUTS = {
    "save": ("OUT.lab", "the session, which the window opens"),
    "figure": ("OUT.png|svg|pdf", "a figure"),
    "pruning_pdf": ("OUT.pdf", "a tree's pruning, one page a step"),
    "animation": ("OUT.gif", "the pruning run with --prune, else the sweep of model sizes"),
    "points": ("OUT.csv", "the points, with their labels and roles"),
    "curves": ("OUT.csv", "the numbers of the error curves, or of the chart that --view names"),
    "rules": ("OUT.txt", "the hypothesis in plain words"),
    "python": ("OUT.py", "the hypothesis as a stand-alone Python function"),
    "graphviz": ("OUT.dot", "a tree, for Graphviz"),
    "report": ("OUT.html", "one page with the figures, settings, errors and pruning steps"),
}


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def learner_settings() -> dict[str, dict[str, Setting]]:
    """Return, for each setting's name, the learners that have it. `--seed` is left out, since the split has it."""
    found: dict[str, dict[str, Setting]] = {}
    for key, learner in LEARNERS.items():
        for name, setting in settings_of(learner).items():
            found.setdefault(name, {})[key] = setting
    found.pop("seed", None)
    return found


def reader(setting: Setting) -> Callable[[str], object]:
    """Return a function from typed text to a value. It leaves bad text for the setting's check to refuse."""

    def read(text: str) -> object:
        if setting.none and text.lower() in ("none", setting.none):
            return None
        if setting.choices:
            return text
        if setting.switch:
            return {"yes": True, "true": True, "no": False, "false": False}.get(text.lower(), text)
        from guiapp.session.text.typed_numbers import typed_value

        if isinstance(setting.step, int):
            with suppress(ValueError):
                return int(text)  # exactly, since a seed may have more digits than a float
        with suppress(ValueError):
            return typed_value(text, setting)
        return text

    return read

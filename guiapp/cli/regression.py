"""`overfit-lab fit --model regression`: from its file and options to the Regression page's state."""

from argparse import Namespace
from pathlib import Path

from guiapp.cli.doubts import question, read_as_asked
from guiapp.cli.loading import second_file, with_shares
from guiapp.cli.option_names import flag, learner_settings, reader
from guiapp.files.formats.lab import is_lab, load_lab
from guiapp.files.importing.opening import regression_of, regression_with_test, regression_with_validation
from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import Pair, numeric_pair
from guiapp.model.learners.regression import PolynomialRegression
from guiapp.model.settings import settings_of
from guiapp.session.document import Document
from guiapp.session.regression.state import RegressionState

_SETTINGS = settings_of(PolynomialRegression)
_FOR_CLASSES = ("label", "positive", "prune", "pruning_pdf", "graphviz")


def _typed(arguments: Namespace) -> dict[str, object]:
    wrong = [name for name in _FOR_CLASSES if getattr(arguments, name, None)]
    wrong += [name for name in learner_settings() if name in arguments and name not in _SETTINGS]
    if wrong:
        raise ValueError(f"{flag(wrong[0])} is not for --model regression.")
    texts = {name: getattr(arguments, name) for name in _SETTINGS if name in arguments}
    texts |= {name.strip(): text for name, _, text in (pair.partition("=") for pair in arguments.set or ())}
    values = {}
    for name, text in texts.items():
        if name not in _SETTINGS:
            raise ValueError(f"there is no setting called {name!r}; choose from {', '.join(_SETTINGS)}")
        values[name] = reader(_SETTINGS[name])(text)
        _SETTINGS[name].check(flag(name), values[name])
    return values


def _with_learner(state: RegressionState, typed: dict[str, object]) -> RegressionState:
    """Return the state with the typed settings. The page keeps one λ, and which penalty it is for."""
    unpenalised = {"ridge": 0.0, "lasso": 0.0} if typed.keys() & {"ridge", "lasso"} else {}
    learner = state.learner.but(**unpenalised | typed)
    penalties = {name for name in ("ridge", "lasso") if getattr(learner, name) or learner.size_by == name}
    if len(penalties) > 1:
        raise ValueError("--size-by must name the penalty that is in use: ridge or lasso, but not both.")
    return state.but(
        degree=learner.degree,
        penalty=next(iter(penalties), "none"),
        strength=learner.ridge or learner.lasso or state.strength,
        size_by="degree" if learner.size_by == "degree" else "strength",
        side_by_side=False,
        activity="fit" if state.activity == "descend" else state.activity,  # The options describe a polynomial.
    )


def _pair(path: Path, arguments: Namespace, names: tuple[str, ...] | None = None) -> Pair:
    """Read x and t. A second file's columns have the first's `names`, or else are those that the options give."""
    try:
        table = read_as_asked(path, arguments)
        x, y = names if names and all(map(table.named, names)) else (arguments.x, arguments.y)
        if names and table.has_header and x is y is None and any(map(table.named, names)):
            x, y = names  # which fails, and says which is missing
        return numeric_pair(table, x, y, arguments.decimal)
    except Unclear as doubt:
        raise FileProblem(question(doubt, arguments.x is arguments.y is None)) from None


def load_regression(arguments: Namespace) -> Document:
    typed, path = _typed(arguments), arguments.file
    if is_lab(path):
        document = load_lab(path)
    else:
        state = RegressionState(shuffles=getattr(arguments, "seed", 0))
        document = Document(regression=regression_of(state, _pair(path, arguments), path.name))
    state = with_shares(document, "regression", arguments).regression
    for role, joining in (("validation", regression_with_validation), ("test", regression_with_test)):
        if second := getattr(arguments, f"{role}_file"):
            with second_file(role):
                pair = _pair(second, arguments, state.names)
            state = joining(state, pair, second.name)
    return document.but(page="regression", regression=_with_learner(state, typed))

"""From the file and the options of `overfit-lab fit` to the document that the window would hold."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from guiapp.cli.doubts import examples, question, read_as_asked
from guiapp.cli.option_names import REGRESSION, TABLE_OPTIONS, flag, learner_settings, reader
from guiapp.files.formats.lab import is_lab, load_lab
from guiapp.files.importing.opening import dataset_of, names_of, with_test, with_validation
from guiapp.files.problems import FileProblem, Unclear, quoted
from guiapp.files.tables import Labelled, matching
from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import LEARNERS
from guiapp.model.evaluation.metrics import MISS_COST
from guiapp.model.learners.trees import AxisTree
from guiapp.model.settings import settings_of
from guiapp.session.choosing.state import FOLDS
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.classify.state import THRESHOLD, ClassifyState
from guiapp.session.data.dataset import SEED, TEST_SHARE, VALIDATION_SHARE
from guiapp.session.document import Document
from guiapp.session.paths import get, put

_NUMBERS = {
    "validation": VALIDATION_SHARE,
    "test": TEST_SHARE,
    "seed": SEED,
    "miss_cost": MISS_COST,
    "threshold": THRESHOLD,
}


def check_options(arguments: Namespace) -> None:
    """Refuse options that do not go together, before a large table is read for nothing."""
    for name, setting in _NUMBERS.items():
        if name in arguments:
            setting.check(flag(name), getattr(arguments, name))
    for name in ("folds", "one_standard_error"):
        if getattr(arguments, name) and arguments.choose != "cross-validation":
            raise ValueError(f"{flag(name)} is for --choose cross-validation.")
    for name in ("prune", "pruning_pdf"):
        if getattr(arguments, name) and arguments.choose == "cross-validation":
            raise ValueError(f"{flag(name)} needs validation points, but --choose cross-validation refits to them too.")
    measuring = [name for name in ("metric", "miss_cost", "threshold") if getattr(arguments, name, None) is not None]
    if measuring and arguments.model == REGRESSION:
        raise ValueError(f"{flag(measuring[0])} is not for --model regression.")
    if "threshold" in arguments and arguments.prune:
        raise ValueError("--prune lets each leaf say its majority, so leave out --threshold.")
    if arguments.columns is not None and arguments.model == REGRESSION:
        raise ValueError("--columns is for classifiers. Give a regression its two columns with --x and --y.")
    if arguments.folds:
        typed_folds(arguments.folds)
    if arguments.columns is not None and is_lab(arguments.file):
        raise ValueError(f"--columns is for reading a table, but {quoted(arguments.file.name)} is a session.")
    given = [name for name in TABLE_OPTIONS if getattr(arguments, name)]
    if given and is_lab(arguments.file) and not (arguments.validation_file or arguments.test_file):
        raise ValueError(f"{flag(given[0])} is for reading a table, but {quoted(arguments.file.name)} is a session.")


def typed_folds(text: str) -> int | None:
    if text.lower() in ("all", "loo", "leave-one-out"):
        return None
    FOLDS.check("--folds", folds := reader(FOLDS)(text))
    return cast(int | None, folds)


def load(arguments: Namespace) -> Document:
    if "lasso" in arguments:
        raise ValueError("--lasso is for --model regression.")
    if is_lab(arguments.file):
        document = _with_learner(load_lab(arguments.file), arguments)
        first = names_of(document.data)
    else:
        document = _with_learner(Document(classify=ClassifyState(learner=AxisTree())), arguments)
        first = examples(arguments)
        document = put(document, "data", dataset_of(first, arguments.file.name, seed=getattr(arguments, "seed", 0)))
    return _with_roles(_with_metric(document, arguments), first, arguments)


def _with_metric(document: Document, arguments: Namespace) -> Document:
    """Apply --metric, --miss-cost and --threshold."""
    before = document
    if "miss_cost" in arguments:
        document = put(document, "classify.choosing.miss_cost", arguments.miss_cost)
        document = put(document, "classify.choosing.metric", "cost")
    if arguments.metric:
        document = put(document, "classify.choosing.metric", arguments.metric)
    if "threshold" in arguments:
        document = put(document, "classify.threshold", arguments.threshold)
    if document is not before and ACTIVITIES[document.classify.activity_name].counts_mistakes:
        document = put(document, "classify.activity", "fit")
    return document


def _named_learner(state: ClassifyState, model: str | None) -> Learner:
    if model and model.lower().endswith(".py"):
        from guiapp.files.importing.learner_files import picked_learner

        return picked_learner(Path(model), state.learner, *state.shelved)
    learner = state.learner_called(model) if model else state.learner
    if not learner.allowed:
        raise ValueError(
            f"This session's learner is the code of {quoted(learner.title)}, and opening a session never runs code. "
            "Name a learner file or another learner with --model, or read the code in the window."
        )
    return learner


def _with_settings(learner: Learner, arguments: Namespace) -> Learner:
    from guiapp.model.outside.learner import OutsideLearner, plain_value

    typed = {}
    for name, owners in learner_settings().items():
        if name == "size_by" and name in arguments and isinstance(learner, OutsideLearner):
            learner = learner.with_size_axis(arguments.size_by)
        elif name in arguments:
            if learner.key() not in owners and name not in learner.settings:
                raise ValueError(f"{flag(name)} is for --model {' or '.join(owners)}, not {learner.key()}.")
            typed[name] = flag(name), getattr(arguments, name)
    for pair in arguments.set or ():
        name, equals, text = pair.partition("=")
        if not equals:
            raise ValueError(f"--set needs NAME=VALUE, such as C=10, not {quoted(pair)}.")
        typed[name.strip()] = f"--set {name}", text
    declared = settings_of(type(learner)) if learner.key() in LEARNERS else {}
    for name, (option, text) in typed.items():
        if name in declared:
            declared[name].check(option, value := reader(declared[name])(text))
        else:
            value = plain_value(text)
        learner = learner.with_values({name: value})
    return learner


def _with_learner(document: Document, arguments: Namespace) -> Document:
    state = document.classify
    learner = _with_settings(_named_learner(state, arguments.model), arguments)
    for name in ("prune", "pruning_pdf", "graphviz"):
        if getattr(arguments, name) and not learner.prunable:
            raise ValueError(f"{flag(name)} is for trees, not --model {learner.key()}.")
    for name, form in (("rules", "rules"), ("python", "Python")):
        if getattr(arguments, name) and not learner.can_be_written:
            raise ValueError(f"{learner.title} cannot be written as {form}, so leave out {flag(name)}.")
    if arguments.choose and not learner.size_setting:
        raise ValueError(f"--choose picks a model's size, but --model {learner.key()} has no size to set.")
    if learner == state.learner and not arguments.choose:
        return document
    # Whoever names another learner wants its fit, not the first step of growing it or a tree built by hand.
    return put(put(document, "classify.learner", learner), "classify.activity", "fit")


@contextmanager
def second_file(role: str) -> Iterator[None]:
    """Add to any problem that is raised which file it is in."""
    try:
        yield
    except FileProblem as problem:
        cause = question(problem) if isinstance(problem, Unclear) else problem
        raise FileProblem(f"In the {role} file: {cause}") from None


def with_shares(document: Document, owner: str, arguments: Namespace) -> Document:
    """Apply --seed, --validation and --test to the record of points at the path `owner`."""
    if "seed" in arguments:
        document = put(document, f"{owner}.shuffles", arguments.seed)
    if "validation" in arguments:
        data = get(document, owner)
        if data.points.pinned.any():
            remark = "The points were split afresh, in place of the roles that the file gave them."
            document = put(document, owner, data.all_training().but(remarks=(remark, *data.remarks)))
        document = put(document, f"{owner}.validation_share", arguments.validation)
    if "test" in arguments:
        if get(document, owner).test_is_given:
            raise ValueError(f"{quoted(arguments.file.name)} has test rows of its own, so leave out --test.")
        document = put(document, f"{owner}.test_share", arguments.test)
    return document


def _with_roles(document: Document, first: Labelled, arguments: Namespace) -> Document:
    document = with_shares(document, "data", arguments)
    for role, joining in (("validation", with_validation), ("test", with_test)):
        if path := getattr(arguments, f"{role}_file"):
            with second_file(role):
                second = matching(read_as_asked(path, arguments), first)
            document = put(document, "data", joining(document.data, second, path.name))
    return document

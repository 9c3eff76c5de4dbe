"""The options of `overfit-lab fit`. Those of the learners follow from their declared settings."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from guiapp.cli.option_names import OUTPUTS, REGRESSION, TABLE_OPTIONS, flag, learner_settings, reader
from guiapp.model.core.registry import LEARNERS
from guiapp.model.evaluation.metrics import METRICS, MISS_COST
from guiapp.model.learners.regression import PolynomialRegression
from guiapp.model.settings import Setting, settings_of
from guiapp.session.classify.state import THRESHOLD
from guiapp.session.data.dataset import SEED, TEST_SHARE, VALIDATION_SHARE

_EXAMPLES = """examples:
  overfit-lab fit fruit.csv --max-depth 3 --figure plane.png
  overfit-lab fit penguins.csv --x 3 --y 4 --label species --positive Adelie --json
  overfit-lab fit penguins.csv --columns all --label sex --positive female --prune --test 0.2
  overfit-lab fit train.csv --validation-file validation.csv --prune --report report.html
  overfit-lab fit train.csv --test-file test.csv --choose cross-validation
  overfit-lab fit curve.csv --model regression --test 0.2 --choose cross-validation
  overfit-lab fit fruit.csv --model sklearn.svm.SVC --set C=10 --set gamma=0.5
  overfit-lab fit lecture.lab --view tree --figure tree.pdf"""


def _add_setting(group: Any, name: str, setting: Setting, help: str, as_text: bool = False) -> None:
    shape = "|".join(value for value, _ in setting.choices) or ("SHARE" if setting.percent else "N")
    shape = shape if len(shape) < 30 else "VALUE"
    shape = "yes|no" if setting.switch else shape
    metavar = f"{shape}|none" if setting.none else shape
    # An option that is not given is absent, since None is a value: no limit.
    read = str if as_text else reader(setting)
    group.add_argument(flag(name), type=read, metavar=metavar, default=argparse.SUPPRESS, help=help.replace("%", "%%"))


def _add_learner_setting(group: Any, name: str, owners: dict[str, Setting]) -> None:
    """Add an option whose value stays text, since learners that share its name may allow different values."""
    by_help: dict[str, list[str]] = {}
    alike = len({setting.choices for setting in owners.values()}) == 1
    for key, setting in owners.items():
        default = str(getattr(LEARNERS[key](), name)).lower()
        text = f"{setting.tip[:1].lower()}{setting.tip[1:].rstrip('.')}" if alike else _values(setting)
        by_help.setdefault(f"{text} (default {default})", []).append(key)
    choices = tuple(dict(choice for setting in owners.values() for choice in setting.choices).items())
    help = "; ".join(f"{', '.join(keys)}: {text}" for text, keys in by_help.items())
    if name == "size_by":
        own = _values(settings_of(PolynomialRegression)[name])
        help = f"the setting that is the size. {help}; {REGRESSION}: {own}; an outside model: any numeric setting"
        choices = (("SETTING", ""),)
    _add_setting(group, name, replace(next(iter(owners.values())), choices=choices), help, as_text=True)


def _values(setting: Setting) -> str:
    return "|".join(value for value, _ in setting.choices)


def _model(text: str) -> str:
    if text in (*LEARNERS, REGRESSION) or text.startswith("sklearn.") or text.lower().endswith(".py"):
        return text
    offer = f"{', '.join(LEARNERS)}, {REGRESSION}, a name such as sklearn.svm.SVC, or a .py file"
    raise argparse.ArgumentTypeError(f"invalid choice: {text!r} (choose from {offer})")


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "fit",
        help="fit a learner to a table or a saved session, and export the results",
        usage="overfit-lab fit FILE [options]",
        description="Fit a learner and print its errors. The numbers are those that the window shows.",
        epilog=_EXAMPLES,
    )
    parser.set_defaults(run=_run)
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, or a session whose settings are the defaults")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of the summary")

    parser.add_argument(
        "--columns", metavar="NAME,...|all", help="the columns that the model sees (default: those of --x and --y)"
    )

    table = parser.add_argument_group("reading a table (needed only where it leaves a doubt)")
    for name, (metavar, help) in TABLE_OPTIONS.items():
        table.add_argument(flag(name), metavar=metavar, help=help, choices=("yes", "no") if name == "header" else None)

    validation = parser.add_argument_group("validation")
    source = validation.add_mutually_exclusive_group()
    _add_setting(source, "validation", VALIDATION_SHARE, "the share of the points held out of training (default 0.3)")
    source.add_argument("--validation-file", type=Path, metavar="FILE", help="a table of the validation points")
    _add_setting(validation, "seed", SEED, "chooses which points are held out (default 0)")

    choosing = parser.add_argument_group("choosing the size, and judging on a test set")
    source = choosing.add_mutually_exclusive_group()
    _add_setting(source, "test", TEST_SHARE, "the share of the points that only judges the finished model (default 0)")
    source.add_argument("--test-file", type=Path, metavar="FILE", help="a table of the test points")
    choosing.add_argument(
        "--choose",
        choices=("validation", "cross-validation"),
        help="pick the model's size; cross-validation then refits to all but the test points",
    )
    choosing.add_argument("--folds", metavar="N|all", help="of cross-validation; all is leave-one-out (default 5)")
    choosing.add_argument(
        "--one-standard-error",
        action="store_true",
        help="take the simplest size within one standard error of the best",
    )

    measuring = parser.add_argument_group("beyond the error")
    measuring.add_argument("--metric", choices=METRICS, help="what --choose and the summary go by (default error)")
    _add_setting(measuring, "miss_cost", MISS_COST, "a missed + costs N false alarms; implies --metric cost")
    _add_setting(measuring, "threshold", replace(THRESHOLD, none=""), "say + where the model's score is above N")

    learner = parser.add_argument_group("learner")
    keys = "|".join([*LEARNERS, REGRESSION])
    models = f"{keys}, a classifier such as sklearn.svm.SVC, or a learner file to run (default tree)"
    learner.add_argument("--model", type=_model, metavar="MODEL", help=models)
    learner.add_argument("--set", action="append", metavar="NAME=VALUE", help="a setting of any model; may be repeated")
    for name, owners in learner_settings().items():
        _add_learner_setting(learner, name, owners)
    learner.add_argument(
        "--lasso", metavar="N", default=argparse.SUPPRESS, help="regression: the lasso's λ (default 0)"
    )
    learner.add_argument("--prune", action="store_true", help="prune a tree by the validation points")

    exports = parser.add_argument_group("exports")
    for name, (metavar, help) in OUTPUTS.items():
        exports.add_argument(flag(name), type=Path, metavar=metavar, help=help)
    exports.add_argument("--view", metavar="[PAGE/]VIEW", help="the view to export; --view list names them all")


def _run(arguments: argparse.Namespace) -> int:
    from guiapp.cli.fit import fit

    return fit(arguments)

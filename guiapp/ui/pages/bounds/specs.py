"""What each experiment is about, and which settings it has."""

from guiapp.session.bounds.state import BoundsState
from guiapp.ui.pages.experiments.view import ExperimentSpec

SPECS = {
    "survival": ExperimentSpec(
        "Can one bad hypothesis look perfect?",
        "This box is wrong on a share ε of the plane. Each trial draws m random examples, "
        "and the box survives if none lands where it is wrong.",
        ("bad_error", "bad_box", "survival_m", "trials"),
    ),
    "union": ExperimentSpec(
        "Many bad hypotheses: the union bound",
        "Now k bad boxes are tested on the same examples, and a learner could choose any that survives. "
        "The probability that one survives is at most the sum of their probabilities.",
        ("bad_error", "bad_boxes", "union_m", "trials"),
    ),
    "consistent": ExperimentSpec(
        "A consistent learner",
        "The truth is one of the boxes on a grid. Each trial draws m examples and learns the tightest "
        "grid box with no mistakes; its true error should rarely be over the bound.",
        ("m", "grid", "delta", "trials"),
    ),
    "inconsistent": ExperimentSpec(
        "An agnostic learner, which need not be consistent",
        "When no grid box is perfect, the learner takes the one with the fewest mistakes. "
        "The bound now limits the gap between its true error and its training error.",
        ("truth", "noise", "m", "grid", "delta", "form", "trials"),
    ),
    "hoeffding": ExperimentSpec(
        "Hoeffding's inequality",
        "For one fixed hypothesis, the training error is the mean of m independent values, each 0 or 1. "
        "It is rarely far from the true error, and more rarely as m grows.",
        ("true_error", "m", "gap", "sides", "trials"),
    ),
    "best": ExperimentSpec(
        "The best of many: why ln|H| is needed",
        "All these hypotheses have the same true error, and make mistakes independently. The lowest training "
        "error is low by chance, so the bound for one hypothesis does not apply to it.",
        ("hypotheses", "true_error", "m", "delta", "trials"),
    ),
    "pac": ExperimentSpec(
        "PAC: probably approximately correct",
        "Choose the error ε that you can accept and the failure probability δ. "
        "The formula says how many examples are sufficient, and the trials test that.",
        ("epsilon", "delta", "space", "grid", "trials"),
    ),
    "broken": ExperimentSpec(
        "Break the i.i.d. assumption",
        "The bound assumes i.i.d. examples: independent, and from the distribution that you are tested on. "
        "You can give the learner only part of the plane, or copies of a few examples.",
        ("flaw", "coverage", "distinct", "m", "grid", "delta", "trials"),
    ),
    "calculator": ExperimentSpec(
        "Bound calculator",
        "Each bound relates four quantities, and any three give the fourth. The subscript t means training.",
        (
            "calculator_bound",
            "unknown",
            "calculator_training_error",
            "calculator_epsilon",
            "calculator_delta",
            "calculator_m",
            "calculator_ln_h",
            "calculator_d",
        ),
    ),
    "counting": ExperimentSpec(
        "Counting trees",
        "There are many more deep trees than shallow ones. The number of examples that is sufficient for a "
        "consistent tree grows only with the logarithm of their count, ln|H|.",
        ("features", "depth", "epsilon", "delta"),
    ),
}


def applies(setting: str, state: BoundsState) -> bool:
    """Return whether one of the experiment's settings matters, given the others."""
    return {
        "grid": state.experiment != "pac" or state.space == "grid",
        "coverage": state.flaw == "part",
        "distinct": state.flaw == "repeats",
        "calculator_training_error": state.calculator_bound != "consistent",
        "calculator_ln_h": state.calculator_bound != "vc",
        "calculator_d": state.calculator_bound == "vc" and state.unknown != "ln_h",
        f"calculator_{state.unknown}": False,
    }.get(setting, True)

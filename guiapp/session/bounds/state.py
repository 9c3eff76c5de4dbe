"""What the user has set on the Bounds page."""

import math
from typing import Annotated

from guiapp.model.settings import Setting, Settings
from guiapp.session.experiments.settings import DELTA, EPSILON, NOISE, SEED, TRIAL

EXPERIMENTS = (
    ("survival", "One bad box"),
    ("union", "Union bound"),
    ("consistent", "Consistent"),
    ("inconsistent", "Agnostic"),
    ("hoeffding", "Hoeffding"),
    ("best", "Best of many"),
    ("pac", "PAC"),
    ("broken", "Break i.i.d."),
    ("calculator", "Calculator"),
    ("counting", "Count trees"),
)
LONGEST_SURVIVAL = 200
MOST_EXAMPLES = 5000
MOST_HYPOTHESES = 10_000
MOST_DIMENSIONS = 10_000

_M = "Examples, m"
_SURVIVAL_M = Setting(_M, "How many random examples a bad box has to get right to survive.", 1, LONGEST_SURVIVAL)


class BoundsState(Settings, frozen=True):
    experiment: Annotated[str, Setting("Experiment", "Which experiment to run.", choices=EXPERIMENTS)] = "survival"
    seed: Annotated[int, SEED] = 0
    trials: Annotated[
        int, Setting("Trials", "How many times to repeat the experiment on fresh examples.", 100, 20_000, log=True)
    ] = 5000
    trial: Annotated[int, TRIAL] = 0

    # Bad hypotheses.
    bad_error: Annotated[
        float, Setting("True error, ε", "The share of the plane that a bad box gets wrong.", 0.01, 0.2, 0.01, True)
    ] = 0.1
    bad_box: Annotated[int, Setting("Which box", "Choose among boxes that all have this true error.", 1, 20)] = 1
    bad_boxes: Annotated[
        int, Setting("Bad boxes, k", "How many bad boxes face the same examples.", 1, 200, log=True)
    ] = 20
    survival_m: Annotated[int, _SURVIVAL_M] = 20
    union_m: Annotated[int, _SURVIVAL_M] = 45

    # Learners of grid boxes.
    m: Annotated[int, Setting(_M, "How many training examples each trial draws.", 5, MOST_EXAMPLES, log=True)] = 100
    delta: Annotated[float, DELTA] = 0.05
    grid: Annotated[
        int, Setting("Grid cells a side, g", "Box edges lie on this grid, so a finer grid is a larger space.", 2, 40)
    ] = 20
    truth: Annotated[
        str,
        Setting("Truth", "Where the sweet fruit really are.", choices=(("disc", "A disc"), ("box", "A box"))),
    ] = "disc"
    noise: Annotated[float, NOISE] = 0.1
    form: Annotated[
        str,
        Setting(
            "Form of the bound",
            "The two-sided form limits the gap in both directions. The form with m in place of 2m is looser by √2.",
            choices=(("2m", "One-sided (Hoeffding)"), ("two_sided", "Two-sided"), ("m", "With m, not 2m (looser)")),
        ),
    ] = "2m"
    epsilon: Annotated[float, EPSILON] = 0.1
    space: Annotated[
        str,
        Setting(
            "Hypothesis space",
            "Real-valued boxes are infinitely many, so they need a bound of their own.",
            choices=(("grid", "Boxes on a grid"), ("real", "Real-valued boxes")),
        ),
    ] = "grid"
    flaw: Annotated[
        str,
        Setting(
            "Training examples",
            "How the training examples fail to be independent draws from the world.",
            choices=(("part", "From one part of the plane"), ("repeats", "A few, repeated")),
        ),
    ] = "part"
    coverage: Annotated[
        float, Setting("Part sampled", "Training examples come from this much of the plane.", 0.1, 1, 0.05, True)
    ] = 0.4
    distinct: Annotated[
        int, Setting("Distinct examples", "This many examples are copied until there are m.", 1, 1000, log=True)
    ] = 10

    # Sample means.
    true_error: Annotated[
        float, Setting("True error", "The chance that a hypothesis gets an example wrong.", 0.05, 0.95, 0.05, True)
    ] = 0.5
    gap: Annotated[
        float,
        Setting("Gap, ε", "How far from the true error a training error must be to count.", 0.01, 0.3, 0.01, True),
    ] = 0.1
    sides: Annotated[
        str,
        Setting(
            "Form of the inequality",
            "The two-sided form also counts a training error that is too high, so its bound is twice as large.",
            choices=(("one", "One-sided"), ("two", "Two-sided")),
        ),
    ] = "one"
    hypotheses: Annotated[
        int,
        Setting("Hypotheses, |H|", "How many hypotheses are tried on the same sample.", 1, MOST_HYPOTHESES, log=True),
    ] = 100

    # The calculator.
    calculator_bound: Annotated[
        str,
        Setting(
            "Bound",
            "The first needs a hypothesis with no training mistakes; the others hold for any hypothesis.",
            choices=(
                ("consistent", "Consistent"),
                ("2m", "Agnostic, one-sided"),
                ("two_sided", "Agnostic, two-sided"),
                ("m", "Agnostic, with m (looser)"),
                ("vc", "VC bound"),
            ),
        ),
    ] = "consistent"
    unknown: Annotated[
        str,
        Setting(
            "Solve for",
            "The quantity to work out from the others.",
            choices=(
                ("epsilon", "True error, ε"),
                ("delta", "Failure probability, δ"),
                ("m", _M),
                ("ln_h", "Capacity, ln|H| or d"),
            ),
        ),
    ] = "m"
    calculator_epsilon: Annotated[float, Setting("True error, ε", EPSILON.tip, 1e-6, 1, 0.01)] = 0.1
    calculator_delta: Annotated[float, Setting("Failure probability, δ", DELTA.tip, 1e-12, 1, 0.01)] = 0.05
    calculator_m: Annotated[int, Setting(_M, "The number of training examples.", 1, 10**15)] = 100
    calculator_ln_h: Annotated[
        float, Setting("Size, ln|H|", "The natural logarithm of the number of hypotheses.", 0, 1e12, 0.1)
    ] = math.log(973)
    calculator_d: Annotated[
        int, Setting("VC dimension, d", "The size of the largest set of points that H shatters.", 0, MOST_DIMENSIONS)
    ] = 3
    calculator_training_error: Annotated[
        float, Setting("Training error", "The share of the training examples that h gets wrong.", 0, 1, 0.01)
    ] = 0.0

    # Counting trees.
    features: Annotated[
        int, Setting("Features, n", "How many yes-or-no features a tree may test.", 1, 100, log=True)
    ] = 3
    depth: Annotated[
        int, Setting("Depth, d", "Tests on each path; no feature is tested twice, so at most n count.", 0, 30)
    ] = 2

    @property
    def two_sided(self) -> bool:
        """Whether the experiment on show counts a gap in either direction."""
        chosen = {"hoeffding": self.sides, "inconsistent": self.form, "calculator": self.calculator_bound}
        return chosen.get(self.experiment) in ("two", "two_sided")

    @property
    def shown_trial(self) -> int:
        return min(self.trial, self.trials - 1)

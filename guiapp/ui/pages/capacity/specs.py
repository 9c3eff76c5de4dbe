"""What each experiment is about, and which settings it has."""

from guiapp.ui.pages.experiments.view import ExperimentSpec

SPECS = {
    "shatter": ExperimentSpec(
        "Can this space shatter your points?",
        "A hypothesis space shatters some points if it can give them every labelling. "
        "Click a picture to see its hypothesis, or why there is none.",
        ("space", "points"),
    ),
    "game": ExperimentSpec(
        "Some set, or every set?",
        "One player places m points. The other labels them, and wins if no hypothesis gives that labelling. "
        "Play each side against the program.",
        ("space", "role", "game_points", "game_size", "seed"),
    ),
    "growth": ExperimentSpec(
        "The growth function",
        "The growth function is the most labellings that a space can give any m points. "
        "The VC dimension d is the largest m at which it equals 2ᵐ.",
        ("space", "points"),
    ),
    "vc": ExperimentSpec(
        "The VC bound",
        "There are infinitely many real-valued boxes or stumps, so the VC bound counts labellings in place of |H|. "
        "Each trial draws m examples and learns the hypothesis with the fewest mistakes.",
        ("vc_space", "m", "noise", "delta", "grid", "trials"),
    ),
    "strips": ExperimentSpec(
        "The four strips",
        "Inside each side of the true box is a strip of probability ε/4. If every strip holds an example, "
        "the tightest box is wrong only within the strips, so its true error is at most ε.",
        ("epsilon", "delta", "strips_m", "trials"),
    ),
    "noise": ExperimentSpec(
        "Fit pure noise",
        "Shuffled labels have no pattern to learn, so how well a learner fits them measures its capacity. "
        "The gap is the true error minus the training error.",
        ("world_name", "examples", "real_noise", "positives", "shuffles", "learner"),
    ),
    "descent": ExperimentSpec(
        "Double descent",
        "The first p Legendre polynomials are fitted to m noisy values of sin πx. "
        "Drag p through m and on to 1,000: the true error falls, rises to a peak, and falls again.",
        ("terms", "ridge", "descent_m", "sigma", "basis", "seed"),
    ),
    "leakage": ExperimentSpec(
        "Leakage",
        "The features and the labels are random, so no model can beat 50\u00a0% error. Keep the features that best "
        "match the labels, and cross-validate. Does it matter when you select them?",
        ("noise_features", "kept_features", "leakage_m", "seed"),
    ),
}

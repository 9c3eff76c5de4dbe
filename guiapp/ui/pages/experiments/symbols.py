"""The LaTeX that formulas on both pages use, and what each symbol means."""

SYMBOLS = {
    r"\varepsilon_g": "True error: the share of all the fruit in the world that the hypothesis gets wrong.",
    r"\varepsilon_t": "Training error: the share of the m examples that the hypothesis gets wrong.",
    r"\varepsilon": "ε (epsilon): the largest true error that you will accept.",
    r"\delta": "δ (delta): the failure probability. The bound may fail in at most this share of the trials.",
    "m": "m: the number of training examples.",
    "H": "H: the hypothesis space, fixed before any example is seen. |H| is how many hypotheses it holds.",
    r"\ln": "ln: the natural logarithm. Doubling a number adds only 0.69 to it.",
    "P": "P: the probability, over random samples of m examples.",
    "e": "e: 2.718…, the base of the natural logarithm.",
    "k": "k: the number of bad boxes.",
    "n": "n: the number of yes-or-no features.",
    "d": "d: the depth, which is the number of tests on each path.",
    "i": "i: a level of the tree, from 0 at the root. Each of its nodes has n − i unused features to choose from.",
    r"\prod": "∏: multiply these together, one for each level.",
}
VC_SYMBOLS = {
    "d": "d: the VC dimension, which is the size of the largest set of points that the space shatters.",
    "S": "S: Sauer's bound on the number of labellings of 2m points. It depends on the VC dimension d.",
}
VC_GAP = r"\sqrt{\frac{8}{m} \ln\frac{4S}{\delta}}"


def gap_symbols(two_sided: bool = False) -> str:
    """Return the gap with each error named, since ε_t alone could be read as test or true."""
    gap = r"\underset{\text{true}}{\varepsilon_g} - \underset{\text{training}}{\varepsilon_t}"
    return f"|{gap}|" if two_sided else gap

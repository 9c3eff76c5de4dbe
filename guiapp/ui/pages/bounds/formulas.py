"""Each result's formula as LaTeX: the symbols, then the same with the current numbers, then the value."""

import math

from guiapp.session.bounds.answers import LONGEST_EXACT, Calculation, TreeCounts
from guiapp.session.bounds.runs import LearningRun, MeansRun, SurvivalRun, space_size
from guiapp.ui.pages.experiments.symbols import SYMBOLS, VC_GAP, VC_SYMBOLS, gap_symbols
from guiapp.ui.widgets.formula import latex_number as tex

_BAD = "ε (epsilon): the true error of a bad box."
_EPSILON = {"survival": _BAD, "union": _BAD, "hoeffding": "ε (epsilon): the gap that counts as a failure."}
_LOGS = r"\ln|H| + \ln(1/\delta)"
_TWO_SIDED_LOGS = r"\ln(2|H|/\delta)"


def symbols_of(experiment: str) -> dict[str, str]:
    if experiment == "calculator":
        return SYMBOLS | VC_SYMBOLS
    return SYMBOLS | ({r"\varepsilon": _EPSILON[experiment]} if experiment in _EPSILON else {})


def _over(top: str, bottom: str) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def _logs(ln_h: str, delta: float, two_sided: bool = False) -> str:
    """Return ln|H| + ln(1/δ) with its numbers."""
    sides = 2 if two_sided else 1
    return rf"{ln_h} + \ln({sides}/{_factor(delta)})"


def _factor(value: float) -> str:
    """Return a number as LaTeX, in brackets if it is written as a product."""
    text = tex(value, 6)
    return f"({text})" if "times" in text else text


def survival_formula(run: SurvivalRun) -> tuple[str, ...]:
    power, value = f"(1 - {tex(run.state.bad_error)})^{{{run.m}}}", f"= {tex(float(run.predicted[run.m]))}"
    if run.state.experiment == "union":
        return r"P(\text{any survives}) \le k(1-\varepsilon)^m", f"= {run.count}{power}", value
    return r"P(\text{survives}) = (1-\varepsilon)^m", f"= {power}", value


def learning_formula(run: LearningRun) -> tuple[str, ...]:
    state, m, value = run.state, tex(run.m), f"= {tex(run.histogram.limit)}"
    logs = _logs(rf"\ln {tex(space_size(state))}", state.delta, state.two_sided)
    if state.experiment == "pac":
        epsilon, size = tex(state.epsilon), rf"\Rightarrow m = {m}"
        if state.space == "real":
            numbers = rf"= {_over('4', epsilon)} \ln {_over('4', tex(state.delta))}"
            return r"m \ge \frac{4}{\varepsilon} \ln\frac{4}{\delta}", numbers, size
        return r"m \ge " + _over(_LOGS, r"\varepsilon"), "= " + _over(logs, epsilon), size
    if state.experiment == "inconsistent":
        factor, below = ("m", m) if state.form == "m" else ("2m", rf"2 \cdot {m}")
        root = _over(_TWO_SIDED_LOGS if state.two_sided else _LOGS, factor)
        symbols = rf"{gap_symbols(state.two_sided)} < \sqrt{{{root}}}"
        return symbols, rf"= \sqrt{{{_over(logs, below)}}}", value
    return r"\varepsilon_g < " + _over(_LOGS, "m"), "= " + _over(logs, m), value


def means_formula(run: MeansRun) -> tuple[str, ...]:
    state, twice = run.state, rf"2 \cdot {tex(run.state.m)}"
    if state.experiment == "hoeffding":
        two = "2" if state.two_sided else ""
        return (
            rf"P({gap_symbols(state.two_sided)} \ge \varepsilon) \le {two}e^{{-2m\varepsilon^2}}",
            rf"= {two}e^{{-{twice} \cdot {tex(state.gap)}^2}}",
            f"= {tex(run.allowed_at_gap)}" if run.allowed_at_gap else r"\approx 0",
        )
    logs = _logs(rf"\ln {tex(state.hypotheses)}", state.delta)
    return (
        rf"{gap_symbols()} < \sqrt{{{_over(_LOGS, '2m')}}}",
        rf"= \sqrt{{{_over(logs, twice)}}}",
        f"= {tex(run.histogram.limit)}",
    )


def solution_formula(solution: Calculation) -> tuple[str, ...]:
    state = solution.state
    if state.calculator_bound == "vc":
        return _vc_formula(solution)
    two_sided = state.calculator_bound == "two_sided"
    named_logs, sides, factor = (_TWO_SIDED_LOGS, 2, "2") if two_sided else (_LOGS, 1, "")
    epsilon, m, ln_h = _factor(solution.epsilon), tex(state.calculator_m), tex(solution.ln_h, 4)
    training, logs = tex(solution.training_error, 6), _logs(ln_h, state.calculator_delta, two_sided)
    two, twice = ("2", r"2 \cdot ") if state.calculator_bound in ("2m", "two_sided") else ("", "")
    if state.calculator_bound == "consistent":
        gap, gap_numbers, bound, bound_numbers = r"\varepsilon", epsilon, _over(_LOGS, "m"), _over(logs, m)
    else:
        gap, gap_numbers = r"(\varepsilon - \varepsilon_t)^2", f"({epsilon} - {training})^2"
        bound = rf"\varepsilon_t + \sqrt{{{_over(named_logs, two + 'm')}}}"
        bound_numbers = rf"{training} + \sqrt{{{_over(logs, twice + m)}}}"
    exponent, exponent_numbers = f"{two}m {gap}", rf"{twice}{m} \cdot {gap_numbers}"
    pieces = {
        "epsilon": (rf"\varepsilon = {bound}", f"= {bound_numbers}", f"= {tex(solution.epsilon, 4)}"),
        "m": (
            rf"m \ge {_over(named_logs, two + gap)}",
            f"= {_over(logs, twice + gap_numbers)}",
            rf"\Rightarrow m = {tex(solution.m)}",
        ),
        "delta": (
            rf"\delta = {factor}|H|\, e^{{-{exponent}}}",
            f"= {factor}e^{{{ln_h} - {exponent_numbers}}}",
            f"= {tex(solution.delta, 4)}" if abs(solution.ln_delta) < 700 else f"= e^{{{tex(solution.ln_delta, 6)}}}",
        ),
        "ln_h": (
            rf"\ln|H| \le {exponent} - \ln({sides}/\delta)",
            rf"= {exponent_numbers} - \ln({sides}/{_factor(state.calculator_delta)})",
            f"= {ln_h}",
        ),
    }[state.unknown]
    return pieces if solution.exists else pieces[:1]


def _vc_formula(solution: Calculation) -> tuple[str, ...]:
    """Return the VC bound as it stands, with the answer in it, since it has no closed form for m or d."""
    symbols = rf"\varepsilon \ge \varepsilon_t + {VC_GAP},", r"\; S = \sum_{j=0}^{d} \binom{2m}{j}"
    return (*symbols, rf"= e^{{{tex(solution.ln_h - math.log(4), 4)}}}") if solution.exists else symbols


def branches_formula(counts: TreeCounts) -> tuple[str, ...]:
    numbers = f"= 2^{{{counts.d}}} " + _over(f"{counts.n}!", f"{counts.n - counts.d}!")
    short = math.log10(counts.branches) < LONGEST_EXACT
    value = f"= {tex(counts.branches)}" if short else rf"\approx {tex(float(counts.branches))}"
    return r"\text{branches} = 2^d \frac{n!}{(n-d)!}", numbers, value


def trees_formula(counts: TreeCounts) -> tuple[str, ...]:
    powers, trees = [f"{base}^{{{tex(power)}}}" for base, power in counts.factors], counts.trees
    if len(powers) > 5:
        product = rf"{powers[0]} \cdot {powers[1]} \cdot {powers[2]} \cdots {powers[-1]}"
    else:
        product = r" \cdot ".join(powers)
    return (
        r"\text{full trees} = 2^{2^d} \prod_{i=0}^{d-1} (n-i)^{2^i}",
        f"= {product}",
        f"= {tex(trees.exact)}" if trees.exact else rf"\approx {trees.leading:.2f} \times 10^{{{tex(trees.exponent)}}}",
    )

"""What each Bounds experiment found, in words and three headline numbers."""

import math

from guiapp.model.notation import raised
from guiapp.session.bounds.answers import Calculation, TreeCounts
from guiapp.session.bounds.runs import TINY, LearningRun, MeansRun, Run, SurvivalRun
from guiapp.session.bounds.state import MOST_DIMENSIONS, MOST_HYPOTHESES
from guiapp.session.experiments.verdicts import Verdict, chance, out_of, what_bound_allows
from guiapp.session.text.phrases import counted, number, percent


def verdict(result: Run | Calculation | TreeCounts) -> Verdict:
    match result:
        case SurvivalRun():
            return _union(result) if result.state.experiment == "union" else _survival(result)
        case LearningRun():
            return _learning(result)
        case MeansRun():
            return _best(result) if result.state.experiment == "best" else _hoeffding(result)
        case Calculation():
            return _solution(result)
    return _counts(result)


def from_logarithm(ln: float) -> str:
    """Return the number with this natural logarithm, however large or small, in a dozen characters or so."""
    if -9 < ln < 20:
        return number(math.exp(ln), 4)
    exponent, fraction = divmod(ln / math.log(10), 1)
    if abs(exponent) >= 1e5:
        return f"10^{exponent:.2e}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
    leading, _, carry = f"{10**fraction:.2e}".partition("e")
    return f"{leading}×10{raised(int(exponent) + int(carry))}"


def _whole(count: float) -> str:
    return f"{count:,}" if count < 1e8 else from_logarithm(math.log(count))


def _survival(run: SurvivalRun) -> Verdict:
    measured, predicted = run.measured[run.m], run.predicted[run.m]
    spread = 2 * math.sqrt(predicted * (1 - predicted) / run.done)
    found = f"It got {counted(run.m, 'example')} right in {out_of(run.survivals, run.done)}."
    expected = predicted * run.done
    if expected >= 1:
        theory = (
            f"The formula predicts {number(expected)}, "
            f"and the count is usually within {number(spread * run.done, 2)} of that."
        )
    elif expected >= 0.01:
        theory = f"The formula predicts {number(expected)}."
    else:
        theory = "The formula predicts almost none."
    body = f"{found} {theory}"
    figures = {
        "Survived": chance(measured),
        "Theory, (1 − ε)ᵐ": chance(predicted),
        "Trials": f"{run.done:,}",
    }
    if predicted > 0.05:
        return Verdict("A bad box can look perfect", body + " Raise m to make this rare.", figures)
    return Verdict("With this many examples a bad box rarely survives", body, figures)


def _union(run: SurvivalRun) -> Verdict:
    measured, allowed = run.measured[run.m], run.predicted[run.m]
    figures = {"Some box survived": chance(measured), "Union bound": chance(allowed), "Trials": f"{run.done:,}"}
    found = f"Some bad box survived in {out_of(run.survivals, run.done)}. "
    if allowed >= 1:
        return Verdict("The bound is vacuous", found + "A bound of 100\u00a0% or more says nothing: raise m.", figures)
    body = found + what_bound_allows(measured, allowed, "The bound")
    if measured > allowed:
        return Verdict("The bound is almost exact here", body, figures)
    if run.count > 1:
        body += " It is higher since it counts every survivor in a trial."
    return Verdict("The union bound holds", body, figures)


def _learning(run: LearningRun) -> Verdict:
    state, histogram = run.state, run.histogram
    limit, failures = percent(histogram.limit), out_of(histogram.failures, run.done)
    rate = chance(histogram.failure_rate)
    found = f"The true error was over {limit} in {failures}."
    if state.experiment == "pac":
        figures = {"Examples, m": f"{run.m:,}", "Trials over ε": rate}
    elif state.experiment == "inconsistent":
        figures = {"Bound on the gap": limit, "Trials over the bound": rate}
        found = f"The gap was over {limit} in {failures}."
    else:
        figures = {"Bound on true error": limit, "Trials over the bound": rate}
    figures["Allowed, δ"] = chance(state.delta)
    if run.vacuous:
        total = percent(run.mean_training + histogram.limit)
        body = f"It gives a true error under {total}, which says nothing. Use more examples or a coarser grid."
        return Verdict("The bound is vacuous", body, figures)
    flawed = state.experiment == "broken" and (state.coverage < 1 if state.flaw == "part" else state.distinct < run.m)
    if histogram.failure_rate > state.delta:
        if not flawed:
            return Verdict("Too few trials to judge", f"{found} That can happen by chance: run more trials.", figures)
        body = (
            f"The true error was over {limit} in {failures}, though every box fitted its examples. "
            "The examples were not i.i.d., so the bound does not apply."
        )
        return Verdict("The bound fails", body, figures)
    if flawed:
        body = f"{found} These examples are not i.i.d., so the bound does not apply: raise m, or narrow the sample."
        return Verdict("Within the bound, but with no guarantee", body, figures)
    if state.experiment == "broken":
        return Verdict("The bound holds", f"{found} With these settings the examples are i.i.d.", figures)
    mean = percent(float(histogram.values.mean()))
    body = f"{found} Its mean was {mean}: the bound is loose because it must hold for every distribution."
    return Verdict("The bound holds", body, figures)


def _hoeffding(run: MeansRun) -> Verdict:
    measured, allowed = run.histogram.failure_rate, max(run.allowed_at_gap, TINY)
    gap, failures = chance(run.state.gap), out_of(run.histogram.failures, run.done)
    if run.state.two_sided:
        found = f"The training error was {gap} or more above or below the true error in {failures}."
    else:
        found = f"The training error was {gap} or more below the true error in {failures}."
    body = f"{found} {what_bound_allows(measured, allowed, 'Hoeffding')}"
    figures = {"Gap of ε or more": chance(measured), "Hoeffding's bound": chance(allowed), "Trials": f"{run.done:,}"}
    return Verdict("The inequality holds" if measured <= allowed else "Too few trials to judge", body, figures)


def _best(run: MeansRun) -> Verdict:
    state, with_ln_h = run.state, run.histogram.failure_rate
    figures = {
        "Fails without ln|H|": chance(run.past_single),
        "Fails with ln|H|": chance(with_ln_h),
        "Allowed, δ": chance(state.delta),
    }
    found = (
        f"Every true error is {chance(state.true_error)}, and the lowest training error "
        f"averaged {percent(state.true_error - run.mean_gap)}. "
    )
    if run.histogram.limit >= 1:
        return Verdict("The bound is vacuous", found + "A gap of 100\u00a0% or more says nothing: raise m.", figures)
    if run.past_single > state.delta:
        return Verdict("Without ln|H| the bound fails", found + "That error is low only by chance.", figures)
    advice = "Try more hypotheses."
    if state.hypotheses >= MOST_HYPOTHESES:
        advice = "Try a true error nearer 50\u00a0%, or more examples."
    return Verdict("Both bounds hold here", found + advice, figures)


def _solution(solution: Calculation) -> Verdict:
    state = solution.state
    figures = {
        "True error, ε": number(solution.epsilon, 4),
        "Failure prob., δ": "–" if math.isnan(solution.ln_delta) else from_logarithm(solution.ln_delta),
        "Examples, m": "–" if math.isnan(solution.m) else _whole(solution.m),
    }
    if state.calculator_bound == "vc":
        figures["VC dimension, d"] = "–" if solution.d is None else f"{solution.d:,}"
    else:
        figures["Size, ln|H|"] = "–" if math.isnan(solution.ln_h) else number(solution.ln_h, 4)
    if not solution.exists:
        if solution.epsilon <= solution.training_error:
            body = "This bound is always above the training error. Ask for a larger ε."
        else:
            body = "Even a single hypothesis needs more examples than this. Raise m, ε or δ."
        return Verdict("There is no answer", body, figures)
    if solution.vacuous:
        if solution.epsilon >= 1:
            body = "No error can be over 1, so a bound of 1 or more on it says nothing."
        else:
            body = "No probability can be over 1, so a bound of 1 or more on it says nothing."
        return Verdict("The result is vacuous", body, figures)
    return Verdict(_answer(solution), _guarantee(solution), figures)


def _answer(solution: Calculation) -> str:
    """Return a sentence that gives the calculator's unknown."""
    match solution.state.unknown:
        case "epsilon":
            return f"The true error is under {number(100 * solution.epsilon)}\u00a0%"
        case "delta":
            return f"The failure probability is at most {from_logarithm(solution.ln_delta)}"
        case "m" if solution.m == 1:
            return "1 example is sufficient"
        case "m":
            return f"{int(solution.m):,} examples are sufficient"
    if solution.d is None:
        return f"ln|H| may be up to {number(solution.ln_h, 4)}"
    if solution.d == MOST_DIMENSIONS:
        return f"The VC dimension may be at least {solution.d:,}"
    return f"The VC dimension may be up to {solution.d:,}"


def _guarantee(solution: Calculation) -> str:
    """Return the solved bound as a sentence."""
    examples = counted(int(solution.m), "i.i.d. example")
    epsilon, delta = f"{number(100 * solution.epsilon)}\u00a0%", from_logarithm(solution.ln_delta)
    mistakes = "no mistakes"
    if solution.training_error:
        mistakes = f"a training error of {number(100 * solution.training_error)}\u00a0%"
    if solution.d is None:
        return (
            f"Of |H| = {from_logarithm(solution.ln_h)} hypotheses, any with {mistakes} on {examples} "
            f"has a true error under {epsilon}, except with probability {delta}."
        )
    return (
        f"In a space of VC dimension {solution.d:,}, any hypothesis with {mistakes} on {examples} "
        f"has a true error under {epsilon}, except with probability {delta}."
    )


def _counts(counts: TreeCounts) -> Verdict:
    trees = counts.trees
    figures = {
        "Branches": _whole(counts.branches),
        "Full trees": _whole(trees.exact) if trees.exact else from_logarithm(counts.log_trees[counts.d] * math.log(10)),
        "Sufficient examples": _whole(counts.examples),
    }
    if counts.examples == 1:
        title = f"1 example is sufficient for a consistent tree of depth {counts.d}"
    else:
        title = f"{counts.examples:,} examples are sufficient for a consistent tree of depth {counts.d}"
    if counts.drawn_shape == (counts.n, counts.d) and counts.drawn_functions < len(counts.drawn):
        functions = f"these {len(counts.drawn):,} trees compute only {counts.drawn_functions:,} different functions"
    elif counts.d == counts.n <= 4:
        functions = f"{counted(counts.n, 'feature')} allow only {2**2**counts.n:,} different functions"
    else:
        functions = "3 features allow only 256 functions, but 3,072 full trees of depth 3"
    body = f"Fewer may be enough. The count of trees is too high, because many trees compute one function: {functions}."
    if counts.d == 0 or counts.n == 1:
        body = "Fewer may be enough: a bound gives a sufficient number of examples, not a necessary one."
    if counts.state.depth > counts.d:
        body = f"No feature is tested twice, so the depth stops at n = {counts.n}. {body}"
    return Verdict(title, body, figures)

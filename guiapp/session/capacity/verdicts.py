"""What each Capacity experiment found, in words and three headline numbers."""

from guiapp.model.theory import bounds
from guiapp.session.capacity.descent import LARGEST_NORM, DescentFit
from guiapp.session.capacity.noise import NoiseFit
from guiapp.session.capacity.shattering import GrowthFunction, Shattering, has_won
from guiapp.session.capacity.state import SPACE, CapacityState
from guiapp.session.capacity.trials import StripsRun, VcRun
from guiapp.session.experiments.verdicts import Verdict, chance, out_of, what_bound_allows
from guiapp.session.text.phrases import counted, number, percent

_PLURALS = dict(SPACE.choices)


def _these(m: int) -> str:
    return "this point" if m == 1 else f"these {m} points"


def labelling_verdict(result: Shattering) -> tuple[str, str]:
    if result.reason:
        return f"No {result.space} gives this labelling", result.reason.text
    return f"A {result.space} gives this labelling", "Its + region holds every + point and no − point."


def shatter_verdict(result: Shattering) -> Verdict:
    spaces, m = _PLURALS[result.space], result.m
    figures = {
        "Possible labellings": f"{len(result.possible):,}",
        "Impossible": f"{len(result.impossible):,}",
        "All labellings, 2ᵐ": f"{2**m:,}",
    }
    if result.shattered:
        body = f"Every labelling is possible, so the VC dimension is at least {m}. One such set is enough."
        return Verdict(f"{spaces} shatter {_these(m)}", body, figures)
    if m <= result.d:
        body = f"That does not limit the VC dimension: {m} points in other places can be shattered. Move a point."
    else:
        body = f"No {m} points get more than {result.most:,} labellings, so the VC dimension is less than {m}."
    return Verdict(f"{spaces} do not shatter {_these(m)}", body, figures)


def game_verdict(state: CapacityState, result: Shattering) -> Verdict:
    if state.role == "place":
        return _placing_verdict(result, has_won(state, result))
    return _labelling_game_verdict(result, has_won(state, result))


def _placing_verdict(result: Shattering, won: bool) -> Verdict:
    m, points = result.m, counted(result.m, "point")
    if won:
        advice = "Now add a point." if m < result.d else f"No set of {m + 1} can win: take the other side to see why."
        body = f"Some set of {points} is shattered, so the VC dimension is at least {m}. {advice}"
        return Verdict(f"You win: the program finds no impossible labelling of {_these(m)}", body, {})
    advice = "Move a point." if m <= result.d else "But here every set fails: remove a point."
    body = f"This set is not shattered. That alone says nothing about other sets of {points}. {advice}"
    return Verdict("The program wins with this labelling", body, {})


def _labelling_game_verdict(result: Shattering, won: bool) -> Verdict:
    m = result.m
    if won:
        body = (
            f"The program had no better set. Every set of {counted(m, 'point')} has an impossible labelling, "
            f"so the VC dimension is less than {m}."
        )
        return Verdict(f"You win: no {result.space} gives your labelling", body, {})
    if result.shattered:
        outlook = (
            f"You cannot win here: this set is shattered, so the VC dimension is at least {m}. Ask for more points."
        )
    else:
        outlook = f"You can win with {len(result.impossible):,} of the {2**m:,} labellings."
    title = f"The program answers with a {result.space} that gives your labelling"
    return Verdict(title, f"Click a point to change its label. {outlook}", {})


def growth_verdict(growth: GrowthFunction) -> Verdict:
    result, at = growth.shattering, growth.shattering.m - 1
    figures = {
        f"Your {counted(result.m, 'point')}": f"{len(result.possible):,}",
        "Growth function": f"{result.most:,}",
        "Sauer's bound": f"{growth.sauer[at]:,.0f}",
        "All labellings, 2ᵐ": f"{2**result.m:,}",
    }
    body = (
        f"Up to m = {result.d}, some set gets all 2ᵐ labellings. After that, Sauer's bound is a polynomial of degree "
        f"{result.d} in m, so the share of the labellings that are possible falls towards 0."
    )
    return Verdict(f"{_PLURALS[result.space]} have VC dimension {result.d}", body, figures)


def vc_verdict(run: VcRun) -> Verdict:
    limit, grid = run.histogram.limit, f"{run.state.grid:,}"
    figures = {
        f"Gap in {chance(1 - run.state.delta)} of trials": f"≤ {percent(run.measured)}",
        "Finite bound": percent(run.finite),
        f"VC bound, d = {run.d}": percent(limit),
    }
    finite = f"The finite bound covers only edges on a {grid}×{grid} grid."
    if bounds.is_vacuous(run.mean_training + limit):
        body = (
            f"It gives a true error under {percent(run.mean_training + limit)}, which says nothing: raise m. {finite}"
        )
        return Verdict("The VC bound is vacuous", body, figures)
    body = f"The gap was over the VC bound in {out_of(run.histogram.failures, run.done)}. "
    if run.measured > 0:
        body += f"The bound is {number(limit / run.measured, 2)} times the measured gap. "
    return Verdict("The VC bound holds, and is very loose", body + finite, figures)


def strips_verdict(run: StripsRun) -> Verdict:
    m, trials = run.state.strips_m, run.state.trials
    figures = {
        "Trials with error over ε": chance(run.failed[m]),
        "Trials with an empty strip": chance(run.empty[m]),
        "Bound on both": chance(run.allowed[m]),
    }
    body = f"A strip was empty in {out_of(len(run.with_empty_strip), trials)}, and only then can the error be over ε. "
    if bounds.is_vacuous(run.allowed[m]):
        body += "A bound of 100\u00a0% or more says nothing."
    else:
        body += what_bound_allows(run.empty[m], run.allowed[m], "The bound")
    if m >= run.sufficient:
        title = f"(4/ε)·ln(4/δ) gives {run.sufficient:,} examples, and you have enough"
    else:
        title = f"(4/ε)·ln(4/δ) gives {run.sufficient:,} examples, and you have fewer"
    return Verdict(title, body, figures)


def noise_verdict(fit: NoiseFit) -> Verdict:
    training, real_gap, shuffled_gap = fit.shuffled.training[0], fit.real.gap[0], fit.shuffled.gap[0]
    figures = {
        "Training error, shuffled": percent(training),
        "Gap, shuffled labels": percent(shuffled_gap),
        "Gap, real labels": percent(real_gap),
    }
    baseline = f"Its training error on noise is {percent(training)}; a constant gets {percent(fit.baseline)}. "
    if not fit.baseline:
        return Verdict("Every label is the same", "A shuffle changes nothing. Use more examples.", figures)
    if training <= fit.baseline / 4:
        body = "So a low training error alone does not show that it has learned a pattern."
        title = "This learner fits most of the noise" if training else "This learner fits pure noise"
        return Verdict(title, baseline + body, figures)
    if training <= fit.baseline * 3 / 4:
        body = "The shuffled labels have no pattern, so all of that gain is overfitting."
        return Verdict("This learner fits some of the noise", baseline + body, figures)
    body = "The less noise it can fit, the more its training error tells you."
    return Verdict("This learner fits little of the noise", baseline + body, figures)


def reliable(value: float, largest: float, digits: int = 3) -> str:
    """Return a number as text, or "over" `largest` where rounding errors would decide its digits."""
    return f"over {number(largest)}" if value > largest else number(value, digits)


def descent_verdict(fit: DescentFit) -> Verdict:
    curves, fits = fit.curves, fit.curves.fits
    figures = {
        "Training error, this sample": number(fit.training),
        "True error, this sample": reliable(fit.true, LARGEST_NORM**2),
        "Norm of the coefficients": reliable(fit.norm, LARGEST_NORM),
    }
    if fits.ridge:
        title = f"With ridge, the median true error at p = m is {number(curves.peak)}"
    elif fit.terms < fits.m:
        title = "Fewer terms than examples: the fit has the least squared error"
    elif fit.terms == fits.m:
        title = "As many terms as examples: only one curve passes through them all"
    else:
        title = "More terms than examples: of all exact fits, this has the least norm"
    below, above = curves.first_best, curves.second_best
    body = (
        f"With fewer terms than examples, the least median true error is {number(curves.true[below], 2)}, "
        f"at p\u00a0=\u00a0{curves.terms[below]:,}. With more, the least is {number(curves.true[above], 2)}, "
        f"at p\u00a0=\u00a0{curves.terms[above]:,}. A peak between them comes from fitting noise exactly, and "
        "enough ridge removes it. The second descent depends on the kind of terms and on taking the least norm."
    )
    return Verdict(title, body, figures)

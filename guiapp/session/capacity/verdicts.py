"""What each Capacity experiment found, in words and three headline numbers."""

from guiapp.model.theory import bounds
from guiapp.session.bounds.verdicts import Verdict, against, chance, out_of
from guiapp.session.capacity.descent import LARGEST_NORM, DescentFit
from guiapp.session.capacity.noise import NoiseFit
from guiapp.session.capacity.shattering import Growth, Shattering, has_won
from guiapp.session.capacity.state import SPACE, CapacityState
from guiapp.session.capacity.trials import StripsRun, VcRun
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
    m, space, won = result.m, result.space, has_won(state, result)
    points = counted(m, "point")
    if state.role == "place" and won:
        more = "Now add a point." if m < result.d else f"No set of {m + 1} can win: take the other side to see why."
        title = f"You win: the program finds no impossible labelling of {_these(m)}"
        body = f"Some set of {points} is shattered, so the VC dimension is at least {m}. {more}"
    elif state.role == "place":
        title = "The program wins with this labelling"
        body = f"This set is not shattered. That alone says nothing about other sets of {points}. "
        body += "Move a point." if m <= result.d else "But here every set fails: remove a point."
    elif won:
        title = f"You win: no {space} gives your labelling"
        body = f"The program had no better set. Every set of {points} has an impossible labelling, "
        body += f"so the VC dimension is less than {m}."
    else:
        title = f"The program answers with a {space} that gives your labelling"
        body = "Click a point to change its label. "
        if result.shattered:
            body += (
                f"You cannot win here: this set is shattered, so the VC dimension is at least {m}. Ask for more points."
            )
        else:
            body += f"You can win with {len(result.impossible):,} of the {2**m:,} labellings."
    return Verdict(title, body, {})


def growth_verdict(growth: Growth) -> Verdict:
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
        body += against(run.empty[m], run.allowed[m], "The bound")
    title = (
        f"(4/ε)·ln(4/δ) gives {run.sufficient:,} examples, and you have {'enough' if m >= run.sufficient else 'fewer'}"
    )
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
        return Verdict(f"This learner fits {'most of the' if training else 'pure'} noise", baseline + body, figures)
    if training <= fit.baseline * 3 / 4:
        body = "The shuffled labels have no pattern, so all of that gain is overfitting."
        return Verdict("This learner fits some of the noise", baseline + body, figures)
    body = "The less noise it can fit, the more its training error tells you."
    return Verdict("This learner fits little of the noise", baseline + body, figures)


def reliable(value: float, largest: float, digits: int = 3) -> str:
    """Without digits where rounding would decide them."""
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
    below, above = (
        f"{number(curves.true[at], 2)} {side} m, at p\u00a0=\u00a0{curves.terms[at]:,}"
        for at, side in ((curves.first_best, "below"), (curves.second_best, "above"))
    )
    body = (
        f"The least median true error is {below}, and {above}. The peak comes from fitting noise exactly, and "
        "enough ridge removes it. The second descent depends on the basis and on taking the least norm."
    )
    return Verdict(title, body, figures)

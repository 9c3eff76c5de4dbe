"""A fitted curve as an equation."""

import math

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.regression import Curve
from guiapp.model.notation import raised, rounded
from guiapp.session.text.phrases import number


def equation(curve: Curve, data: Rect, others: Floats) -> str:
    """With enough digits to give the curve over the data, and at the `others` x, to 0.5 % of the range of t.

    Powers of an x that is far from 0, or far from 1 in size, would need dozens of digits; it is then measured from a
    round centre, in a round unit. A penalised curve is written in its own u, so that its zeros are seen.
    """
    width, centre, unit = data.right - data.left, 0.0, 1.0
    if curve.degree and (data.left > width or -data.right > width):
        centre = round(data.left + width / 2, -math.floor(math.log10(width / 2)))
    if curve.degree > 1 and not 1e-3 <= width <= 1e4:
        unit = 10.0 ** math.floor(math.log10(width))
    if curve.penalised and curve.degree:
        centre, unit = float(curve.nodes[0]), float(curve.peaks[0])
    height = (data.top - data.bottom) or abs(data.top) or 1.0
    with np.errstate(all="ignore"):
        coefficients = curve.coefficients(centre, unit)
        reach = max(abs(data.left - centre), abs(data.right - centre))
        within, sizes = (
            np.abs(coefficients) * np.minimum((x / unit) ** np.arange(len(coefficients)), most) / height
            for x, most in ((reach, np.inf), (np.abs(others - centre).max(initial=reach), 1e300))
        )
        digits = np.clip(np.ceil(np.log10(sizes * len(sizes) * 1000)), 3, 17)
    if not np.isfinite(within).all():
        return "The coefficients are too large to write down."

    if curve.penalised and curve.degree:
        # Rounding the centre and the unit moves u, and so each term by its power times as much.
        drift = float(sizes @ np.arange(len(sizes))) * (abs(centre) / unit + 1)
        places = int(np.clip(np.ceil(np.log10(drift * 10_000 + 1)), 3, 17))
        centre, unit = rounded(centre, places), rounded(unit, places)
    letter = "x" if (centre, unit) == (0, 1) else "u"
    terms = [
        f"{'−' if value < 0 else '+'}\u00a0{number(abs(value), int(digits[power]))}{_power(letter, power)}"
        for power, value in enumerate(coefficients.tolist())
        if sizes[power] > 1e-11
    ]
    text = "h(x) = " + (" ".join(terms).replace("\u00a0", "", 1).removeprefix("+") or "0")
    shifted = f"x {'−' if centre > 0 else '+'} {_exact(abs(centre))}" if centre else "x"
    if unit != 1:
        shifted = f"{f'({shifted})' if centre else shifted} / {_exact(unit)}"
    return text if letter == "x" else f"{text},  where u = {shifted}"


def _exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _power(letter: str, power: int) -> str:
    return f"\u202f{letter}{raised(power) * (power > 1)}" if power else ""

"""A fitted curve as an equation."""

import math

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.regression import Curve
from guiapp.model.notation import raised, rounded
from guiapp.session.text.phrases import number


def equation(curve: Curve, data: Rect, others: Floats) -> str:
    """Write the curve with enough digits to give it over the data, and at the other x, to 0.5 % of the range of t."""
    centre, unit = _centre_and_unit(curve, data)
    height = (data.top - data.bottom) or abs(data.top) or 1.0
    reach = max(abs(data.left - centre), abs(data.right - centre))
    with np.errstate(all="ignore"):
        coefficients = curve.coefficients(centre, unit)
        powers = np.arange(len(coefficients))
        if not np.isfinite(np.abs(coefficients) * (reach / unit) ** powers / height).all():
            return "The coefficients are too large to write down."
        # A term's size is the most that it adds to the curve, as a share of the range of t.
        furthest = np.abs(others - centre).max(initial=reach)
        sizes = np.abs(coefficients) * np.minimum((furthest / unit) ** powers, 1e300) / height
        digits = np.clip(np.ceil(np.log10(sizes * len(sizes) * 1000)), 3, 17)

    if curve.penalised and curve.degree:
        # Rounding the centre and the unit moves u, and so each term by its power times as much.
        drift = float(sizes @ powers) * (abs(centre) / unit + 1)
        places = int(np.clip(np.ceil(np.log10(drift * 10_000 + 1)), 3, 17))
        centre, unit = rounded(centre, places), rounded(unit, places)
    letter = "x" if (centre, unit) == (0, 1) else "u"
    terms = [
        f"{'−' if value < 0 else '+'}\u00a0{number(abs(value), int(digits[power]))}{_power(letter, power)}"
        for power, value in enumerate(coefficients.tolist())
        if sizes[power] > 1e-11
    ]
    total = " ".join(terms).replace("\u00a0", "", 1).removeprefix("+") or "0"
    return f"h(x) = {total}" if letter == "x" else f"h(x) = {total},  where u = {_scaled_x(centre, unit)}"


def _centre_and_unit(curve: Curve, data: Rect) -> tuple[float, float]:
    """Return the centre and the unit that x is measured in.

    Powers of an x that is far from 0, or far from 1 in size, would need dozens of digits. Such an x gets a round
    centre and a round unit. A penalised curve keeps its own u, so that its zeros are seen.
    """
    if curve.penalised and curve.degree:
        return float(curve.nodes[0]), float(curve.peaks[0])
    width, centre, unit = data.right - data.left, 0.0, 1.0
    if curve.degree and width and (data.left > width or -data.right > width):
        centre = round(data.left + width / 2, -math.floor(math.log10(width / 2)))
    if curve.degree > 1 and not 1e-3 <= width <= 1e4:
        unit = 10.0 ** math.floor(math.log10(width))
    return centre, unit


def _scaled_x(centre: float, unit: float) -> str:
    if not centre:
        return f"x / {_exact(unit)}"
    shifted = f"x {'−' if centre > 0 else '+'} {_exact(abs(centre))}"
    return shifted if unit == 1 else f"({shifted}) / {_exact(unit)}"


def _exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _power(letter: str, power: int) -> str:
    if power == 0:
        return ""
    return f"\u202f{letter}" if power == 1 else f"\u202f{letter}{raised(power)}"

"""Numbers as people read them. Calculators and lessons use these in their sentences."""

import math
from typing import SupportsFloat

_MOST_FIGURES = 15


def number(value: SupportsFloat, figures: int = 4, *, within: float = math.nan) -> str:
    """To so many significant figures, or more if it takes more to show a difference of `within` to three."""
    x = float(value)
    if math.isnan(x):
        return "undefined"
    if math.isinf(x):
        return "∞" if x > 0 else "−∞"
    if x == 0:
        return "0"
    if 0 < within < math.inf:
        figures = min(max(figures, _magnitude(x) - _magnitude(within) + 3), _MOST_FIGURES)
    if figures <= _magnitude(x) < (_MOST_FIGURES if x.is_integer() else 9):
        figures = _magnitude(x) + 1  # 12346 reads better than 1.235e4
    digits, _, exponent = f"{abs(x):.{figures}g}".partition("e")
    return ("−" if x < 0 else "") + digits + (f"e{int(exponent)}" if exponent else "")


def interval(lower: SupportsFloat, upper: SupportsFloat, figures: int = 4) -> str:
    """As "0.7001 to 2.46", with enough figures to tell the ends apart."""
    if math.isnan(lower) and math.isnan(upper):
        return "undefined"
    width = float(upper) - float(lower)
    return f"{number(lower, figures, within=width)} to {number(upper, figures, within=width)}"


def percent(share: SupportsFloat, figures: int = 3) -> str:
    """As "97.5%". A share just short of the whole is not rounded up to it."""
    hundredths = 100 * float(share)
    return f"{number(hundredths, figures, within=10 * (100 - hundredths))}%"


def plural(count: SupportsFloat, noun: str, nouns: str = "") -> str:
    """As "1 row" or "1,200 rows"."""
    return f"{float(count):,.0f} {noun if count == 1 else nouns or noun + 's'}"


def _magnitude(x: float) -> int:
    return math.floor(math.log10(abs(x)))

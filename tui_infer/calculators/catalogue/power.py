"""The power of a test, or the sample size for a power.

Known as: sample size, power analysis, detectable difference, power.t.test.
"""

import math
from dataclasses import dataclass

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.wording import given
from tui_infer.core.distributions import LARGEST_COUNT, Values
from tui_infer.core.numerics import find_root_from
from tui_infer.core.significance import exact_proportions_power, proportions_power, sample_size, t_power
from tui_infer.errors import UserError
from tui_infer.inputs.fields import Real, Select, Whole
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import Curve, HLine, Mark, Plot, Points

_TESTS = {"one-mean": "t test", "two-means": "pooled t test", "two-proportions": "pooled z test"}
_CURVE_POINTS = 120
_CURVE_TOP = 0.99  # the power at which a curve has shown its shape
_ASTRAY = 0.02  # a gap between the approximate and the exact power that would change a plan
_OVERSIZED = 1.2  # times the nominal size
_SIZES, _POWERS = (0.001, 0.01, 0.05, 0.1), (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class _Plan:
    design: str
    size: float
    sides: int
    base: float  # the sd, or the first proportion

    @property
    def of_means(self) -> bool:
        return self.design != "two-proportions"

    def power(self, alternative: Values, n: Values) -> Values:
        """The alternative is the difference of means, or the second proportion."""
        if self.of_means:
            return t_power(alternative / self.base, n, 1 if self.design == "one-mean" else 2, self.size, self.sides)
        return proportions_power(self.base, alternative, n, self.size, self.sides)

    def detectable(self, n: int, wanted: float, side: int = 1) -> float:
        """The alternative on one side of the null at which the power is as wanted, or else the end of its range."""
        if self.of_means:
            return find_root_from(lambda at: self.power(at, n) - wanted, 0.0, side * self.base / math.sqrt(n))
        return find_root_from(lambda at: self.power(at, n) - wanted, self.base, side / n, float(side > 0))

    @property
    def least(self) -> int:
        return 2 if self.of_means else 1

    @property
    def each(self) -> str:
        return "" if self.design == "one-mean" else " in each group"


@calculator(
    Select("design", "what is compared; for pairs, one-mean of the differences", options=tuple(_TESTS)),
    Real("difference", "for means: the true difference to detect", optional=True),
    Real("sd", "for means: the standard deviation of one observation", low=0, strict=True, optional=True),
    Real("first", "for proportions: the true one in the first group", low=0, high=1, optional=True, step=0.01),
    Real("second", "for proportions: the true one in the second group", low=0, high=1, optional=True, step=0.01),
    Whole("n", "the number in each group; blank to find it", low=1, high=LARGEST_COUNT, optional=True),
    Real("power", "the power wanted; blank to find it", low=0, high=1, strict=True, optional=True, stops=_POWERS),
    Real("size", "the test's significance level, as 0.05 or 5%", default=0.05, low=1e-100, high=0.5, stops=_SIZES),
    Whole("sides", "2, or 1 for a test in the direction of the true difference", default=2, low=1, high=2, rare=True),
    example={"design": "two-means", "difference": "5", "sd": "8", "power": "0.9"},
    lesson="best-tests",
    notes="""
    Power is the probability that a test rejects, when the truth is as you state it. Give `n` to find the power, or
    `power` to find the least whole `n` that reaches it. For means, give both and no `difference` to find the difference
    that can be detected. The groups are of one size, and a two-sided test's power counts both tails.

    For means the data are normal, with one `sd` that the test estimates, and the power is exact, from the noncentral t
    law. For proportions the test is the z test with a pooled variance, which is Pearson's χ² with no continuity
    correction. Its `power`, and the `n` found, come from the normal approximation. Beside them are that test's
    `exact_power`, summed over both binomial laws, and its `exact_size` when both groups have the average proportion.
    The exact power does not rise steadily with n, and is left out where a count's variance passes 1e8.

    State the least difference that would matter. The power at a difference estimated from the same data only restates
    their p-value.
    """,
)
def power(
    design: str,
    difference: float | None,
    sd: float | None,
    first: float | None,
    second: float | None,
    n: int | None,
    power: float | None,
    size: float,
    sides: int,
) -> Report:
    if power is not None and power <= size:
        raise UserError(f"{given(power)} needs no data. Give a power above the size, {given(size)}.", "power")
    if design == "two-proportions":
        _refuse_any("first and second", design, difference=difference, sd=sd)
        plan, alternative = (
            _Plan(design, size, sides, _needed(first, "first", design)),
            _needed(second, "second", design),
        )
        if {first, second} <= {0, 1}:
            raise UserError("with both at 0 or 1 nothing is left to chance. Give one between 0 and 1.", "second")
    else:
        _refuse_any("difference and sd", design, first=first, second=second)
        plan = _Plan(design, size, sides, _needed(sd, "sd", design))
        if n == 1:
            raise UserError("a t test needs at least 2 values to estimate the sd; found 1.", "n")
        if difference is None and n is not None and power is not None:
            return _report(plan, plan.detectable(n, power), n, "difference")
        alternative = _needed(difference, "difference", design)
    if power is None:
        if n is None:
            raise UserError("this is needed: give n to find the power, or power to find n.", "n")
        return _report(plan, alternative, n, "power")
    if n is not None:
        raise UserError("n and power are both given. Leave blank the one that is to be found.", "power")
    found = sample_size(lambda n: plan.power(alternative, n), power, plan.least)
    if math.isinf(found):
        message = f"no n up to 1e15 has a power of {given(power)} against so small a difference. Give a larger one."
        raise UserError(message, "difference" if plan.of_means else "second")
    return _report(plan, alternative, int(found), "n", power)


def _needed(value: float | None, name: str, design: str) -> float:
    if value is None:
        raise UserError(f"this is needed for the design {design}.", name)
    return value


def _refuse_any(wanted: str, design: str, **fields: float | None) -> None:
    for name, value in fields.items():
        if value is not None:
            raise UserError(f"the design {design} takes {wanted}. Leave this blank.", name)


def _report(plan: _Plan, alternative: float, n: int, found: str, wanted: float | None = None) -> Report:
    values = {"n": n, "power": plan.power(alternative, n)}
    test = f"the {'two' if plan.sides == 2 else 'one'}-sided {percent(plan.size)} {_TESTS[plan.design]}"
    if plan.of_means:
        values |= {"difference": alternative, "effect": alternative / plan.base}
        shown = number(alternative) if found == "difference" else given(alternative)
        truth = f"a true difference of {shown}, with an sd of {given(plan.base)}"
    else:
        pooled = (plan.base + alternative) / 2
        values["exact_power"] = exact_proportions_power(plan.base, alternative, n, plan.size, plan.sides)
        values["exact_size"] = exact_proportions_power(pooled, pooled, n, plan.size, plan.sides)
        truth = f"true proportions of {given(plan.base)} and {given(alternative)}"
    sample, reached = plural(n, "observation") + plan.each, percent(values["power"])
    if wanted is not None:
        summary = f"It takes {sample} for {test} to have a power of {percent(wanted)} against {truth}."
    else:
        summary = f"With {sample}, {test} has a power of {'' if plan.of_means else 'about '}{reached} against {truth}."
    if not math.isnan(exact := values.get("exact_power", math.nan)):
        summary += f" That is by the normal approximation: the exact power is {percent(exact)}."
    return Report(
        summary,
        values,
        warnings=[] if plan.of_means else _warnings(values, plan.size),
        labels={
            "n": "n" + plan.each,
            "power": f"power ({'noncentral t' if plan.of_means else 'normal approximation'})",
            "effect": "difference/sd",
            "exact_power": "exact power",
            "exact_size": "exact size, at the average proportion",
        },
        plots=lambda: [_by_size(plan, alternative, n, wanted), _by_alternative(plan, alternative, n)],
    )


def _warnings(values: dict[str, float], size: float) -> list[Notice]:
    messages = []
    if math.isnan(values["exact_power"]):
        messages.append("The counts are too large to sum over, so only the normal approximation is given.")
    if abs(values["exact_power"] - values["power"]) > _ASTRAY:
        messages.append("The normal approximation is rough here. Plan by the exact power, trying other n.")
    if values["exact_size"] > _OVERSIZED * size:
        messages.append(f"This test's true size is {percent(values['exact_size'])}, and not {percent(size)}.")
    return [Notice(code="approximate", message=message) for message in messages]


def _by_size(plan: _Plan, alternative: float, n: int, wanted: float | None) -> Plot:
    enough = sample_size(lambda n: plan.power(alternative, n), _CURVE_TOP, plan.least)
    last = round(min(max(min(enough, 10 * n), 1.25 * n, 10), LARGEST_COUNT))
    sizes = np.unique(np.linspace(plan.least, last, _CURVE_POINTS).round())
    powers = plan.power(alternative, sizes)
    marks: list[Mark] = [Curve(sizes, powers), Points(n, plan.power(alternative, n), f"n = {n:,}")]
    marks += [] if wanted is None else [HLine(wanted, "wanted")]
    caption = f"The power goes from {percent(powers[0])} at n = {plan.least} to {percent(powers[-1])} at {last:,}."
    return Plot(marks, x="n" + plan.each, y="power", caption=caption, y_range=(0, 1))


def _by_alternative(plan: _Plan, alternative: float, n: int) -> Plot:
    null, name = (0.0, "true difference") if plan.of_means else (plan.base, "true second proportion")
    side = 1 if alternative >= null else -1
    span = [null, alternative, *(plan.detectable(n, _CURVE_TOP, each) for each in (side, -side)[: plan.sides])]
    across = np.linspace(min(span), max(span), _CURVE_POINTS)
    marks: list[Mark] = [
        Curve(across, plan.power(across, n)),
        Points(alternative, plan.power(alternative, n), "stated"),
    ]
    caption = f"With n = {n:,}, the power falls to the size, {percent(plan.size)}, as the truth nears the null."
    return Plot(marks, x=name, y="power", caption=caption, y_range=(0, 1))

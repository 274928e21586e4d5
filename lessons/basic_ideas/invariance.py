"""Invariance: location and scale, methods that follow a change of units, directions and principal components."""

from math import atan2, degrees

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.elementary import equal_tails, summarise
from tui_infer.course.kit import *

WATER = dataset("stackloss").numbers("temperature")
ACID = dataset("stackloss").numbers("acid")
UNITS = {"Celsius": (1, 0), "tenths": (10, 0), "Fahrenheit": (1.8, 32), "kelvins": (1, 273.15)}
METHODS = ["Student's t", "t on logs", "default prior"]


@exercise("convert")
def convert(rng: Generator) -> Blanks:
    mu, tau = int(rng.integers(55, 95)), int(rng.integers(4, 13))
    return Blanks(
        f"In °F, a temperature has location μ = {mu} and scale τ = {tau}. Give its location and scale in °C. A "
        "temperature of c °C is 1.8c + 32 °F.",
        blanks={
            "location": Number(
                answer=(mu - 32) / 1.8,
                unit="°C",
                traps=[
                    Trap(1.8 * mu + 32, "That converts from °C to °F. Go the other way."),
                    Trap(mu / 1.8 - 32, "Undo the steps in reverse: subtract 32, and then divide."),
                ],
            ),
            "scale": Number(
                answer=tau / 1.8,
                unit="°C",
                traps=[
                    Trap((tau - 32) / 1.8, "That shifts τ by b. A scale measures differences, from which b cancels."),
                    Trap(1.8 * tau + 32, "That goes the wrong way, and shifts τ by b, which cancels from differences."),
                    Trap(1.8 * tau, "A degree Celsius is the larger, so there are fewer of them."),
                    Trap(tau / 1.8**2, "A variance is multiplied by a², but a scale by a."),
                ],
            ),
        },
        hints=["Write the change as Y′ = aY + b.", "Here a = 1/1.8 and b = −32/1.8. Which parameters does b reach?"],
        solution=f"Y′ = (Y − 32)/1.8, so μ′ = ({mu} − 32)/1.8 = {number((mu - 32) / 1.8)} and τ′ = {tau}/1.8 = "
        f"{number(tau / 1.8)}. The location is a temperature, but the scale is a difference of temperatures.",
    )


def limits_in_celsius(a: float, b: float) -> Array:
    """A row for each method, worked in the units ay + b. The Bayesian one takes σ to be s."""
    y = a * WATER + b
    sample = summarise(y)
    posterior = summarise(y, sigma=float(sample.sd)).posterior(Normal(0, 10))
    limits = [sample.limits(0.95), np.exp(summarise(np.log(y)).limits(0.95)), equal_tails(posterior, 0.95)]
    return (np.array(limits) - b) / a


@experiment("change-units", Select("units", "the units to work in", options=tuple(UNITS), default="tenths"))
def change_units(units: str) -> Report:
    before, after = limits_in_celsius(1, 0), limits_in_celsius(*UNITS[units])
    moves = abs(after - before).max(axis=1)
    moved = [f"{name} by {number(move, 2)} °C" for name, move in zip(METHODS, moves, strict=True) if move > 1e-9]
    marks: list[Mark] = [
        Intervals(before[:, 0], before[:, 1], "worked in °C", at=[0, 2, 4]),
        Intervals(after[:, 0], after[:, 1], "worked in your units", at=[1, 3, 5]),
    ]
    caption = f"Limits have moved: {'; '.join(moved)}." if moved else "Each pair agrees."
    rows = [row for name in METHODS for row in (name, "")]
    agree = f"In {units}, {3 - len(moved)} of the 3 methods give{'s' * (len(moved) == 2)} the same limits as in °C."
    return Report(
        "These are the limits in °C. Now change the units." if units == "Celsius" else agree,
        plots=lambda: [Plot(marks, x="temperature (°C)", caption=caption, rows=rows)],
    )


@exercise("pivot-interval")
def pivot_interval(rng: Generator) -> Interval:
    least, gaps = int(rng.integers(30, 60)), np.sort(rng.choice(np.arange(1, 16), 4, replace=False))
    y = least + rng.permutation(np.append(gaps, 0))
    median, spread = int(np.median(y)), int(np.ptp(y))
    return Interval(
        f"Five readings from a location and scale family are {', '.join(map(str, y))}. Its errors are skew. Suppose "
        "that, in simulated samples of five errors, median/range has 2.5% below −0.3 and 2.5% above 0.9. Give a 95% "
        "interval for the location μ.",
        answer=(median - 0.9 * spread, median + 0.3 * spread),
        traps=[
            Trap(
                (median - 0.3 * spread, median + 0.9 * spread),
                "The tails swap: if the median tends to overshoot μ, then μ tends to lie below it.",
            ),
            Trap((median - 0.9, median + 0.3), "The points are in units of the range. Multiply by it."),
        ],
        hints=[
            "The median and range are equivariant. What pivot do they make?",
            f"Solve −0.3 < ({median} − μ)/{spread} < 0.9.",
        ],
        solution=f"(median − μ)/range has the simulated distribution. So −0.3 < ({median} − μ)/{spread} < 0.9, "
        f"which puts μ between {median} − 0.9 × {spread} and {median} + 0.3 × {spread}: "
        f"{interval(median - 0.9 * spread, median + 0.3 * spread)}. One simulation serves for every μ and τ.",
    )


@exercise("survives")
def survives() -> Choice:
    return Choice(
        "Two ovens' temperatures are recorded in °C. Which of these statements must stay true if they are all "
        "converted to °F?",
        several=True,
        options=[
            Option("The first oven's mean is 10% above the second's.", "Adding 32 to both changes their ratio."),
            Option("The first oven's variance is twice the second's.", "Both are multiplied by 1.8².", right=True),
            Option(
                "The means differ by half the first oven's standard deviation.",
                "The 32 cancels from the difference, and the 1.8 from the ratio.",
                right=True,
            ),
            Option("The two ovens have the same sd/mean.", "With unequal means, adding 32 changes these unequally."),
        ],
        hints=["Put aμ + b for each mean, and aτ for each standard deviation. Do a and b both cancel?"],
        solution="Differences remove b, and ratios of differences remove a. A standard deviation is made of "
        "differences, so τ₁²/τ₂² and (μ₁ − μ₂)/τ₁ are invariant. A ratio with a bare mean in it needs a true zero.",
    )


@exercise("induced")
def induced() -> Formula:
    return Formula(
        "A regression has E(Y) = α + βz. Both variables change their units, to Y′ = aY + b and z′ = cz + d. Then "
        "E(Y′) = α′ + β′z′. Derive the new intercept α′.",
        answer="a alpha + b - a beta d / c",
        symbols={"alpha": (-3, 3), "beta": (0.5, 3), "a": (0.5, 3), "b": (1, 5), "c": (0.5, 3), "d": (1, 5)},
        known={"beta'": "a beta/c"},
        traps=[
            Trap("a alpha + b", "That is the height at z = 0. The new intercept is at z′ = 0, which is elsewhere."),
            Trap("a alpha + b + a beta d / c", "Check the sign: z = (z′ − d)/c."),
            Trap("a alpha + b - a beta d", "z′ = 0 is at z = −d/c, not at −d."),
        ],
        hints=["Write z in terms of z′, and substitute.", "E(Y′) = a{α + β(z′ − d)/c} + b. Put z′ = 0."],
        solution="E(Y′) = a{α + β(z′ − d)/c} + b, so β′ = aβ/c and α′ = aα + b − aβd/c. A slope of zero stays zero in "
        "all units. An intercept of zero does not, so testing it makes sense only if both origins are real.",
    )


@exercise("mean-direction")
def mean_direction(rng: Generator) -> Number:
    y = 10 * np.array([rng.integers(31, 34), rng.integers(4, 7), rng.integers(8, 11)])
    north, east = float(np.cos(np.radians(y)).sum()), float(np.sin(np.radians(y)).sum())
    return Number(
        f"Give the mean direction, in degrees, of the bearings {y[0]}°, {y[1]}° and {y[2]}°. You can type `sin`, `cos` "
        "and `atan`, which work in radians.",
        answer=degrees(atan2(east, north)),
        also=[degrees(atan2(round(east, places), round(north, places))) for places in (2, 3)],
        traps=[
            Trap(y.mean(), "That is the mean of the numbers, which depends on where the circle is cut."),
            Trap(atan2(east, north), "That is in radians. Multiply by 180/π."),
        ],
        hints=["Add the cosines, and add the sines.", f"They are {north:.4f} north and {east:.4f} east."],
        solution=f"The vectors sum to {north:.4f} north and {east:.4f} east. The bearing is atan({east:.4f}/"
        f"{north:.4f}) × 180/π = {degrees(atan2(east, north)):.2f}°. Add any angle to all three, and it is added to "
        "this too.",
    )


def first_component(a: float) -> Array:
    """Its coefficients, when the temperature is multiplied by a. The two variables rise together."""
    return abs(np.linalg.eigh(np.cov(a * WATER, ACID)).eigenvectors[:, -1])


@experiment(
    "main-axis",
    Real("a", "units of temperature in 1 °C: 1.8 for °F", default=10, low=0.1, high=10, stops=(0.1, 1, 1.8, 3, 10)),
)
def main_axis(a: float) -> Report:
    (heat, acid), (first_heat, first_acid) = first_component(a), first_component(1)
    slope, first_slope, offsets = a * acid / heat, first_acid / first_heat, np.linspace(-8, 8, 200)
    marks: list[Mark] = [
        Curve(WATER.mean() + offsets, ACID.mean() + slope * offsets, "worked in your units"),
        Curve(WATER.mean() + offsets, ACID.mean() + first_slope * offsets, "worked in °C"),
        Points(WATER, ACID),
    ]
    caption = f"Drawn in °C, its slope is {number(slope, 3)}. Worked in °C, it was {number(first_slope, 3)}."
    return Report(
        f"The first component is {heat:.2f} × temperature + {acid:.2f} × acid.",
        plots=lambda: [Plot(marks, x="temperature (°C)", y="acid", caption=caption, y_range=(70, 100))],
    )

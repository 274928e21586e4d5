"""Nonlinear regression: the tangent plane, Gauss–Newton, and limits from the sum of squares."""

from functools import cache
from math import inf, log, sqrt

import numpy as np

from tui_infer.core import least_squares
from tui_infer.core.distributions import StudentT
from tui_infer.core.inference import likelihood_set, span
from tui_infer.core.least_squares import CurveFit, fit_nonlinear, gauss_newton
from tui_infer.core.model import Observations
from tui_infer.course.kit import *

DAYS, WEIGHT = dataset("weight_loss").numbers("days"), dataset("weight_loss").numbers("weight")


def decay(theta: Array, days: Array = DAYS) -> list[Array | float]:
    """The mean α + β exp(γz), and its derivatives."""
    alpha, beta, gamma = theta
    left = np.exp(gamma * days)
    return [alpha + beta * left, 1.0, left, beta * days * left]


def t_point(n: int) -> float:
    return float(StudentT(n - 3).quantile(0.975))


@cache
def fit_first(n: int) -> CurveFit:
    start = {"α": 80, "β": 100, "γ": -0.005}
    curve = least_squares.Curve(lambda theta, data: decay(theta, data.covariates["days"]))
    return fit_nonlinear(curve, Observations(WEIGHT[:n], {"days": DAYS[:n]}), start)


@figure("diet")
def diet() -> Plot:
    caption = "The weight falls from 184 to 113 kg, ever more slowly."
    return Plot([Points(DAYS, WEIGHT, small=True)], x="day", y="weight (kg)", caption=caption)


@exercise("which-linear")
def which_linear() -> Choice:
    return Choice(
        "In each of these means, α, β and γ are unknown and z is known. Which are linear models, as they stand?",
        several=True,
        options=[
            Option("α + βz + γz³", "A polynomial is linear in its parameters, with columns 1, z and z³.", right=True),
            Option("α + βz^γ", "The column z^γ changes with γ."),
            Option("αz/(β + z)", "It is linear in α, but β is in the denominator."),
            Option("α + β sin z + γ exp(−z)", "The columns 1, sin z and exp(−z) are all known.", right=True),
            Option("α + β max(z − γ, 0)", "It is made of straight lines, but its column moves with the corner γ."),
        ],
        hints=["Differentiate with respect to each parameter. Is any parameter left in the result?"],
        solution="A model is linear when its derivatives in the parameters are free of the parameters. That holds for "
        "the cubic, and for the sine with the exponential. The shape of the graph against z is no guide.",
    )


@exercise("derivative")
def gradient_column() -> Formula:
    return Formula(
        "An enzyme's rate at concentration z has mean μ = αz/(β + z). In the tangent plane, the column for α has the "
        "entry z/(β + z). What is the entry in the column for β?",
        answer="-alpha z / (beta + z)^2",
        symbols={"alpha": (1, 5), "beta": (0.5, 3), "z": (0.2, 4)},
        called=["dmu/dbeta"],
        known={"dmu/dalpha": "z/(beta + z)"},
        traps=[
            Trap("alpha beta / (beta + z)^2", "That is ∂μ/∂z. The plane needs derivatives in the parameters."),
            Trap("alpha z / (beta + z)^2", "Check the sign: raising β lowers the mean."),
        ],
        hints=["The entry is ∂μ/∂β, with α and z held fixed.", "Write the mean as αz(β + z)⁻¹."],
        solution="∂μ/∂β = −αz/(β + z)². If every z is far below β, this column is nearly −αz/β² and the other nearly "
        "z/β. They are then almost proportional, and such an experiment cannot separate α from β.",
    )


def step_from_zero(z: Array, y: Array) -> float:
    """The first Gauss–Newton iterate for the mean exp(γz)."""
    points = gauss_newton(lambda theta: [np.exp(theta[0] * z), z * np.exp(theta[0] * z)], y, np.zeros(1), 1)
    return float(points[1].parameters[0])


@figure("surface")
def surface() -> Plot:
    y = np.array([0.3, 0.45])
    gamma, along = step_from_zero(np.array([3.0, 1.0]), y), np.linspace(-0.9, 0.18, 120)
    marks: list[Mark] = [
        Curve(np.exp(3 * along), np.exp(along), "surface"),
        Curve(1 + 3 * along, 1 + along, "tangent"),
        Points(y[0], y[1], "y"),
        Points(1 + 3 * gamma, 1 + gamma, "its projection"),
        Points([1, np.exp(3 * gamma)], [1, np.exp(gamma)], "iterates"),
    ]
    caption = f"Projecting y on the tangent at γ = 0, the point (1, 1), gives γ = {number(gamma, 3)}."
    return Plot(marks, x="exp(3γ)", y="exp(γ)", caption=caption, x_range=(-0.2, 2), y_range=(0.4, 1.2))


@exercise("one-step")
def one_step(rng: Generator) -> Number:
    far, y = int(rng.choice([3, 4])), np.array([rng.integers(76, 86), rng.integers(35, 50)]) / 100
    z = np.array([1.0, far])
    gamma, (near_gap, far_gap) = step_from_zero(z, y), map(number, 1 - y)
    return Number(
        f"The mean is exp(γz). At z = 1 and z = {far} the responses are {y[0]} and {y[1]}. Start at γ = 0 and take "
        "one Gauss–Newton step. What is the new γ?",
        answer=gamma,
        traps=[
            Trap(z @ y / (z @ z), "That regresses y itself. Regress the residuals, y less the current mean."),
            Trap(z @ (y - 1), "Divide that by the sum of the squared derivatives."),
            Trap(z @ np.log(y) / (z @ z), "That fits a line to log y, which is least squares on another scale."),
        ],
        hints=[
            "At γ = 0, what are the two means, and their derivatives in γ?",
            f"The means are 1, and the derivatives 1 and {far}. Regress the residuals on these, with no intercept.",
        ],
        solution=f"At γ = 0 the residuals are −{near_gap} and −{far_gap}, and the derivatives z exp(γz) are 1 and "
        f"{far}. So δ = −({near_gap} + {far} × {far_gap})/(1 + {far**2}) = {number(gamma)}, and that is the new γ. "
        "The next step would start afresh, with new residuals and new derivatives.",
    )


@experiment(
    "iterate",
    Real(
        "gamma",
        "the starting value",
        label="start γ",
        default=-0.001,
        low=-0.03,
        high=-0.001,
        stops=(-0.03, -0.02, -0.01, -0.005, -0.003, -0.002, -0.001),
    ),
    Whole("steps", "the steps to take", default=1, low=0, high=8),
)
def iterate(gamma: float, steps: int) -> Report:
    points = gauss_newton(decay, WEIGHT, np.array([100, 85, gamma]), steps)
    alpha, beta, rate = (number(each, 3) for each in points[-1].parameters)
    fitted = WEIGHT - points[-1].residuals
    marks: list[Mark] = [
        Curve(DAYS, fitted, "this fit"),
        Points(DAYS, WEIGHT, "weighings", small=True),
    ]
    caption = f"Sum of squares S: {'… → ' * (len(points) > 5)}{' → '.join(number(point.rss) for point in points[-5:])}"
    window = float(np.clip(fitted.min(), -400, 100)), float(np.clip(fitted.max(), 190, 700))  # a wild fit stays in view
    return Report(
        f"After {plural(len(points) - 1, 'step')}, α = {alpha}, β = {beta} and γ = {rate}.",
        plots=lambda: [Plot(marks, x="day", y="weight (kg)", caption=caption, y_range=window)],
    )


@exercise("start")
def start(rng: Generator) -> Blanks:
    gap, final, unit = int(rng.choice([20, 40, 50])), int(rng.integers(60, 90)), int(rng.integers(2, 5))
    kept, whole = [(2, 3), (3, 4), (3, 5), (2, 5)][rng.integers(4)]
    y = [final + unit * part for part in (whole**2, whole * kept, kept**2)]
    ratio, fall = kept / whole, y[0] - y[1]
    return Blanks(
        f"A smooth curve drawn through some data has heights {y[0]}, {y[1]} and {y[2]} at z = 0, {gap} and {2 * gap}. "
        "For starting values, find the γ and α with which α + β exp(γz) passes through all three.",
        blanks={
            "γ": Number(
                answer=log(ratio) / gap,
                traps=[
                    Trap(
                        log(y[1] / y[0]) / gap, "That takes the heights to decay to 0. Only their excess over α does."
                    ),
                    Trap(log(ratio), f"That is {gap}γ, for a step of {gap} in z."),
                ],
            ),
            "α": Number(
                answer=final,
                traps=[Trap(y[2], "That is the last height. The curve has farther to fall.")],
                carry=Carry(["γ"], lambda gamma: y[0] - fall / (1 - np.exp(gap * gamma))),
            ),
        },
        hints=[
            "Differences of heights are free of α. A ratio of differences is free of β too.",
            f"With r = exp({gap}γ), the two falls are β(1 − r) and βr(1 − r).",
        ],
        solution=f"With r = exp({gap}γ), the falls are β(1 − r) = {fall} and βr(1 − r) = {y[1] - y[2]}. So r = "
        f"{kept}/{whole} and γ = (log r)/{gap} = {number(log(ratio) / gap)}. Then β = {fall}/(1 − r) = {y[0] - final}, "
        f"and α = {y[0]} − β = {final}. Matching a few features of a sketch is the usual way to find a start.",
    )


def other_decay(rng: Generator) -> dict[str, object]:
    return {"base": rng.integers(2, 5), "rss": rng.integers(4, 30) / 10_000}


@exercise("standard-error", draw=other_decay)
def standard_error(base: int = 2, rss: float = 0.0032) -> Number:
    z = np.array([1.0, 2, 3])
    slopes, s = z / base**z, sqrt(rss / 2)
    length = float(np.linalg.norm(slopes))
    return Number(
        f"The mean exp(γz) is fitted to three responses, at z = 1, 2 and 3. The fitted values are 1/{base}, "
        f"1/{base**2} and 1/{base**3}, and RSS = {rss}. Give the standard error of γ̂ from the tangent plane.",
        answer=s / length,
        traps=[
            Trap(s / np.linalg.norm(z), "That uses the z themselves. The column is the derivative, z exp(γz)."),
            Trap(s / np.linalg.norm(slopes / z), "That uses the fitted values. Their derivative in γ has a factor z."),
            Trap(sqrt(rss) / length, "There is one parameter, so s² has 3 − 1 degrees of freedom."),
            Trap(sqrt(rss / 3) / length, "Divide RSS by n − q, not by n."),
        ],
        hints=[
            "The variance is s² over the sum of the squared derivatives in γ.",
            f"They are 1/{base}, 2/{base**2} and 3/{base**3}.",
        ],
        solution=f"The derivatives z exp(γ̂z) are {number(slopes[0])}, {number(slopes[1])} and {number(slopes[2])}, "
        f"whose squares sum to {length**2:.4f}. With s² = {rss}/2, the standard error is "
        f"√({rss / 2:g}/{length**2:.4f}) = {s / length:.4f}. A reading helps most where the derivative is largest, at "
        "z = −1/γ: so the best design depends on the unknown.",
    )


def least_squares_at(alpha: float, n: int) -> float:
    """With α held, from a start that keeps the best curve's height and slope on day 0."""

    def held(theta: Array) -> list[Array | float]:
        mean, _, *slopes = decay(np.array([alpha, *theta]), DAYS[:n])
        return [mean, *slopes]

    best, beta, gamma = fit_first(n).theta
    to_lose = best + beta - alpha
    return gauss_newton(held, WEIGHT[:n], np.array([to_lose, gamma * beta / to_lose]), 3)[-1].rss


@experiment(
    "too-early", Whole("n", "the weighings so far", default=20, low=20, high=52, stops=(20, 22, 26, 30, 40, 52))
)
def too_early(n: int) -> Report:
    fit, t = fit_first(n), t_point(n)
    best, se, [(lower, upper)] = float(fit.theta[0]), float(fit.se[0]), likelihood_set(fit, "α")
    alpha = np.linspace(lower - se / 2, best + (t + 0.5) * se, 31)
    rise = (np.array([least_squares_at(each, n) for each in alpha]) - fit.rss) / fit.sigma**2
    marks: list[Mark] = [
        Curve(alpha, rise, "profile"),
        Curve(alpha, ((alpha - best) / se) ** 2, "tangent plane"),
        HLine(t**2, "t²"),
    ]
    caption = f"The tangent plane gives {best - t * se:.1f} to {best + t * se:.1f}."
    return Report(
        f"By day {DAYS[n - 1]:.0f}, α̂ = {best:.1f}, with profile limits {lower:.1f} to {upper:.1f}.",
        plots=lambda: [Plot(marks, x="α (kg)", y="rise in S, over s²", caption=caption, y_range=(0, 7))],
    )


@cache
def decay_limits(n: int) -> tuple[float, float]:
    """The profile limits for −γ from the first n weighings, the larger first."""
    low, high = span(likelihood_set(fit_first(n), "γ"))
    return -low, -high


def more_weighings(rng: Generator) -> dict[str, object]:
    return {"n": rng.choice([25, 30, 35, 40, 45, 52])}


@exercise("half-life", draw=more_weighings)
def half_life(n: int = 20) -> Interval:
    fast, slow = decay_limits(n)
    ends = log(2) / fast, log(2) / slow
    return Interval(
        f"From {n} weighings, the 95% profile limits for γ in α + β exp(γz) are −{fast:.6f} and −{slow:.6f} a day. The "
        "half-life h is the time in which the excess over α halves. Give the 95% profile limits for h, in days.",
        answer=ends,
        within=(0, inf),
        also=[(top / round(fast, 6), top / round(slow, 6)) for top in (log(2), 0.693)],
        traps=[Trap((1 / fast, 1 / slow), "In that time the excess falls by a factor e. Halving takes log 2 of it.")],
        hints=["Solve exp(γh) = ½.", "Holding h fixed is holding γ fixed, so the limits convert one by one."],
        solution="h = −(log 2)/γ. A value of h and its γ give the same curves, and so the same least sum of squares. "
        f"The limits just convert: {interval(*ends, 3)} days, about an estimate of "
        f"{-log(2) / fit_first(n).theta[2]:.0f}. A tangent plane in h would have given symmetric limits, at odds with "
        "those for γ.",
    )

"""Rates and proportions: exponential waits on three scales, and two binomials compared."""

from math import exp, inf, log, sqrt

import numpy as np

from tui_infer.core.distributions import ChiSquared, Gamma, Normal
from tui_infer.core.elementary import Waits
from tui_infer.course.kit import *

Z = float(Normal().quantile(0.975))
FIRST, SECOND = dataset("aircondit").numbers("hours"), dataset("aircondit7").numbers("hours")


@figure("failures")
def failures() -> Plot:
    marks = [Points(waits, np.full_like(waits, row)) for row, waits in enumerate([FIRST, SECOND])]
    caption = "Most waits are short, and a few are very long: from 3 to 487 hours."
    return Plot(marks, x="hours between failures", x_log=True, caption=caption, rows=["first", "second"])


@exercise("no-failure")
def no_failure(rng: Generator) -> Number:
    mean, flight, since = int(rng.choice([30, 40, 60])), int(rng.integers(7, 15)), int(rng.choice([25, 35, 50]))
    return Number(
        f"Failures follow a Poisson process, with a mean wait of {mean} hours. The last was {since} hours ago. What is "
        f"the probability of none in the next {flight} hours?",
        answer=exp(-flight / mean),
        traps=[
            Trap(exp(-(since + flight) / mean), f"The {since} hours are already survived: condition on that."),
            Trap(1 - exp(-flight / mean), "That is the probability of at least one failure."),
            Trap(1 - flight / mean, "1 − ρt is only for a very short time. Use the exponential."),
        ],
        hints=["What is the rate ρ? Does the past matter?", f"ρ = 1/{mean}, and the stretch must be empty."],
        solution=f"The rate is 1/{mean} an hour, and the future is independent of the past. So the probability is "
        f"exp(−{flight}/{mean}) = {exp(-flight / mean):.3f}. In this model a failure is never overdue.",
    )


def other_waits(rng: Generator) -> dict[str, object]:
    return {"n": rng.integers(4, 10), "total": rng.integers(12, 41)}


@exercise("exact-limits", draw=other_waits)
def exact_limits(n: int = 5, total: int = 10) -> Interval:
    def points(df: int) -> list[float]:
        return [float(number(ChiSquared(df).quantile(p))) for p in (0.025, 0.975)]

    lower, upper = map(float, Waits(n, total).limits(0.95))
    (a, b), (half_a, half_b), rate, twice = points(2 * n), points(n), n / total, 2 * total
    return Interval(
        f"A sample of {n} exponential waits totals {total} hours. Give the exact 95% interval for the rate ρ, per "
        f"hour. The 2.5% and 97.5% points of χ² are {half_a} and {half_b} on {n} degrees of freedom, and {a} and {b} "
        f"on {2 * n}.",
        answer=(lower, upper),
        within=(0, inf),
        unit="failures per hour",
        also=[(a / twice, b / twice)],
        traps=[
            Trap((1 / upper, 1 / lower), "That is for the mean wait, 1/ρ, in hours. The rate is its reciprocal."),
            Trap((half_a / twice, half_b / twice), f"Each wait brings two degrees of freedom, so there are {2 * n}."),
            Trap((2 * lower, 2 * upper), f"The pivot is 2ρT, so divide by 2T = {twice}."),
            Trap(
                (rate * (1 - Z / sqrt(n)), rate * (1 + Z / sqrt(n))),
                "That is ρ̂ ± 1.96 se, an approximation. Use the pivot.",
            ),
        ],
        hints=["The pivot is 2ρT. On how many degrees of freedom?", f"Solve {a} < {twice}ρ < {b}."],
        solution=f"{twice}ρ is χ² on {2 * n} degrees of freedom, so the limits are {a}/{twice} = "
        f"{number(a / twice, 3)} and {b}/{twice} = {number(b / twice)}. They are not symmetric about "
        f"ρ̂ = {number(rate)}, and {n} events fix the rate only to within a factor of {b / a:.0f}.",
    )


@experiment(
    "three-scales",
    Whole("n", "the number of waits", default=3, low=2, high=300, stops=(2, 3, 5, 8, 12, 24, 50, 100, 300)),
    Select("scale", "what to plot", label="plot as", options=("rate", "mean", "log rate"), default="rate"),
)
def three_scales(n: int, scale: str) -> Report:
    rate, reach = 1000 / float(FIRST.mean()), Z / sqrt(n)
    factors = {  # of ρ̂, at each end
        "exact": Waits(n, n).limits(0.95),
        "rate ±": (1 - reach, 1 + reach),
        "mean ±": (1 / (1 + reach), 1 / (1 - reach) if reach < 1 else np.inf),
        "log ±": (exp(-reach), exp(reach)),
    }
    rates = rate * np.array([*factors.values(), (1, 1)])
    with np.errstate(divide="ignore"):
        shown = {"rate": rates, "mean": 1000 / rates.clip(0), "log rate": np.log(rates.clip(0))}[scale]
    if scale == "mean":
        shown[2] = FIRST.mean() * np.array([1 - reach, 1 + reach])
    lower, upper = np.sort(shown[:-1]).T
    marks: list[Mark] = [Intervals(lower, upper), VLine(shown[-1, 0], "estimate")]
    axis = {"rate": "failures in 1000 hours", "mean": "mean wait (hours)", "log rate": "log rate"}[scale]
    covers = [Gamma(n).cdf(n * top) - Gamma(n).cdf(n * max(bottom, 0)) for bottom, top in factors.values()]
    caption = f"From the top, they cover {', '.join(map(percent, covers))} of the time."
    return Report(
        f"The exact limits are {interval(lower[0], upper[0], 3)}.",
        plots=lambda: [Plot(marks, x=axis, caption=caption, rows=list(factors))],
    )


@exercise("plan")
def plan(rng: Generator) -> Number:
    factor = float(rng.choice([1.2, 1.25, 1.3, 1.4, 1.5]))
    events = 2 * (Z / log(factor)) ** 2
    return Number(
        f"You will watch two machines until each has failed n times. The approximate 95% limits for the ratio of their "
        f"rates are to be ψ̂/{factor} and {factor}ψ̂. Solve for n, using the log scale.",
        answer=events,
        bound="lower",
        unit="failures per machine",
        also=[2 * (1.96 / log(factor)) ** 2, np.ceil(events)],
        traps=[
            Trap(events / 2, "Both rates are estimated, so the variance is 1/n + 1/n."),
            Trap(2 * (Z / (factor - 1)) ** 2, f"On the log scale the half-width is log {factor}."),
            Trap(2 * events, "That is for both machines together."),
        ],
        hints=["What is the half-width of the interval for log ψ?", f"Solve 1.96√(2/n) = log {factor}."],
        solution=f"1.96√(2/n) = log {factor} gives n = 2(1.96/log {factor})² = {events:.1f}, so watch for "
        f"{np.ceil(events):.0f} failures of each. The rates did not enter: precision is bought with events, not hours.",
    )


@exercise("odds-interval")
def odds_interval(rng: Generator) -> Blanks:
    a, b, c, d = (int(rng.integers(low, high)) for low, high in [(24, 32), (14, 20), (10, 16), (28, 40)])
    ratio, se = a * d / (b * c), sqrt(1 / a + 1 / b + 1 / c + 1 / d)

    def limits(ratio: float, se: float, point: float = 1.96) -> tuple[float, float]:
        return ratio * exp(-point * se), ratio * exp(point * se)

    return Blanks(
        f"Suppose that {a} of {a + b} treated patients recover, and {c} of {c + d} controls. Give the odds ratio of "
        "recovery, treated over control; the standard error of its logarithm; and the approximate 95% interval for "
        "the odds ratio.",
        blanks={
            "odds ratio": Number(
                answer=ratio,
                traps=[Trap(a / (a + b) * (c + d) / c, "That is the risk ratio. Odds are r/(n − r), not r/n.")],
            ),
            "se": Number(
                answer=se,
                traps=[
                    Trap(se**2, "That is the variance. Take its root."),
                    Trap(sqrt(1 / a + 1 / c), "That is for a ratio of rates. Odds need all four counts."),
                ],
            ),
            "interval": Interval(
                answer=limits(ratio, se, Z),
                within=(0, inf),
                also=[limits(ratio, se), limits(ratio, round(se, 3))],
                traps=[
                    Trap((ratio - Z * se, ratio + Z * se), "The se belongs to the logarithm. Take logs, then go back."),
                    Trap(np.log(limits(ratio, se)), "That is for the log odds ratio. Exponentiate the ends."),
                ],
                carry=Carry(["odds ratio", "se"], limits),
            ),
        },
        hints=[f"The four counts are {a}, {b}, {c} and {d}.", "Find log(odds ratio) ± 1.96 se, and exponentiate."],
        solution=f"The odds are {a}/{b} and {c}/{d}, with ratio {number(ratio)}. The standard error is √(1/{a} + 1/{b} "
        f"+ 1/{c} + 1/{d}) = {number(se)}. So the limits are exp({number(log(ratio))} ± 1.96 × {number(se)}), or "
        f"{interval(*limits(ratio, se), 3)}: the same factor below the estimate as above it.",
    )


@experiment(
    "odds-and-risks",
    Real(
        "baseline",
        "the risk without exposure",
        label="π₀",
        default=0.5,
        low=0.01,
        high=0.99,
        stops=(0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99),
    ),
    Real("ratio", "the odds ratio", label="odds ratio", default=3, low=0.1, high=10, stops=(0.1, 0.5, 1, 2, 3, 5, 10)),
)
def odds_and_risks(baseline: float, ratio: float) -> Report:
    risks = np.append(np.linspace(0, 1, 150), baseline)
    factors = ratio / (1 - risks + ratio * risks)
    factor = float(factors[-1])
    marks: list[Mark] = [
        Curve(risks[:-1], factors[:-1], "risk ratio"),
        HLine(ratio, "odds ratio"),
        Points(baseline, factor),
    ]
    caption = f"The risk difference is {number(baseline * (factor - 1), 2)}."
    return Report(
        f"The risk goes from {number(baseline)} to {number(baseline * factor, 3)}: a ratio of {number(factor, 3)}.",
        plots=lambda: [Plot(marks, x="baseline risk π₀", y="ratio", caption=caption, y_range=(0, 1.1 * max(ratio, 1)))],
    )


@exercise("risk-ratio")
def risk_ratio() -> Formula:
    return Formula(
        "The risk without exposure is p, and exposure multiplies the odds by w. Derive the risk ratio, exposed over "
        "unexposed.",
        answer="w / (1 - p + w p)",
        symbols={"w": (0.2, 6), "p": (0.05, 0.9)},
        called=["RR", "risk ratio"],
        traps=[
            Trap(
                "w",
                "That is the odds ratio. It is near the risk ratio only when the risks are both small, "
                "or nearly equal.",
            ),
            Trap("w p / (1 - p + w p)", "That is the risk with exposure. Divide it by p."),
            Trap("w / (1 - p)", "That divides the new odds by the old risk. Turn the odds into a risk first."),
        ],
        hints=["Write down the odds with exposure.", "Odds of x are a probability of x/(1 + x)."],
        solution="The new odds are wp/(1 − p), so the new risk is wp/(1 − p + wp). Over p, that is w/(1 − p + wp). It "
        "is w at p = 0 and 1 at p = 1: unless w = 1, the odds ratio lies farther from 1.",
    )


@exercise("disagree")
def disagree() -> Task:
    def judge(risks: Array) -> str | None:
        if risks.size != 2 or not ((risks > 0) & (risks < 1)).all():
            raise UserError("give two probabilities, each strictly between 0 and 1.")
        ratio = risks[1] / risks[0]
        odds_ratio = ratio * (1 - risks[0]) / (1 - risks[1])
        if odds_ratio > 10 - 1e-9 and ratio < 1.05 + 1e-9:
            return None
        return f"Those have odds ratio {number(odds_ratio)} and risk ratio {number(ratio)}."

    return Task(
        "Find probabilities π₀ and π₁, in that order, with an odds ratio (π₁'s odds over π₀'s) of at least 10, but a "
        "risk ratio π₁/π₀ of at most 1.05.",
        start="0.2 0.6",
        example="0.98 0.999",
        judge=judge,
        names=["pi0", "pi1"],
        hints=["The odds ratio is π₁/π₀ times (1 − π₀)/(1 − π₁).", "So make both failures rare, and one far rarer."],
        solution="Survival of 0.98 against 0.999 has risk ratio 1.02 and odds ratio 20.4. Count deaths instead, and "
        "the risk ratio is 1/20. A risk ratio depends on which outcome you count; an odds ratio merely turns over.",
    )

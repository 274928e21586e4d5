"""Confidence limits: pivots, the long run, Student's t and p-values."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import ChiSquared, Normal, StudentT
from tui_infer.core.elementary import NormalSample, summarise
from tui_infer.course.kit import *

z = Normal().quantile
GAINS = dataset("sleep").numbers("gain")


def around(centre: float, half_width: float) -> tuple[float, float]:
    return centre - half_width, centre + half_width


@figure("gains")
def gains() -> Plot:
    patients = np.arange(1, GAINS.size + 1)
    return Plot(
        [Spikes(patients, GAINS), HLine(GAINS.mean(), "mean")],
        x="patient",
        y="gain (hours)",
        caption=f"The gains are {', '.join(map(number, GAINS))}. Nobody slept less.",
    )


def other_readings(rng: Generator) -> dict[str, object]:
    # A large n or mean would bring Student's limit too near to the right one.
    return {"n": rng.choice([4, 9, 16]), "sigma": rng.integers(2, 9), "mean": rng.integers(1, 7)}


@exercise("upper-limit", draw=other_readings)
def upper_limit(n: int = 4, sigma: int = 2, mean: int = 3) -> Number:
    se, count = sigma / sqrt(n), {4: "Four", 9: "Nine", 16: "Sixteen"}[n]
    return Number(
        f"{count} independent normal readings, with σ = {sigma} known, have mean ȳ = {mean}. Give the 97.5% upper "
        "limit for μ.",
        answer=mean + z(0.975) * se,
        also=[mean + 1.96 * se],
        traps=[
            Trap(mean + z(0.975) * sigma, "That uses σ, the spread of one reading. Their mean varies less: by σ/√n."),
            Trap(
                mean + z(0.975) * sigma / n,
                "That divides σ by n. It is the variance that is divided by n, so σ goes over √n.",
            ),
            Trap(mean + z(0.95) * se, "That leaves 5% above the limit. A 97.5% limit leaves 2.5%."),
            Trap(
                mean + z(0.9875) * se, "That shares the 2.5% between two tails. A single limit fails on one side only."
            ),
            Trap(
                mean + StudentT(n - 1).quantile(0.975) * se,
                "That uses Student's t, which is for an estimated σ. Here σ is known.",
            ),
            Trap(mean - z(0.975) * se, "That is the lower limit."),
        ],
        hints=[
            "The limit is ȳ + kσ/√n. What is the standard error σ/√n?",
            f"The standard error is {sigma}/√{n} = {number(se)}, and k leaves 0.025 in the upper tail of N(0, 1).",
        ],
        solution=f"The standard error is {sigma}/√{n} = {number(se)}, and Φ(1.96) = 0.975. So the limit is "
        f"{mean} + 1.96 × {number(se)} = {number(mean + 1.96 * se)}.",
    )


@experiment(
    "hundred-intervals",
    Whole("n", "the size of each sample", default=1000, low=2, high=1000, stops=(2, 3, 5, 10, 30, 100, 300, 1000)),
    LEVEL,
    Select("mean", "whether all samples share one μ", label="μ", options=("fixed", "varies"), default="fixed"),
    SEED,
)
def hundred_intervals(n: int, level: float, mean: str, seed: int) -> Report:
    rng, sample = default_rng(seed), np.arange(1, 101)
    errors = rng.normal(size=sample.size) / sqrt(n)  # The same luck at every n, so that noise cannot pass for a trend.
    mu = np.sin(sample / 8) * (mean == "varies")
    limits = NormalSample(n, mu + errors, sigma=1).limits(level)
    lower, upper, hit = np.asarray(limits.lower), np.asarray(limits.upper), np.asarray(limits.cover(mu))
    marks: list[Mark] = [
        Intervals(lower[hit], upper[hit], "holds μ", at=sample[hit]),
        Intervals(lower[~hit], upper[~hit], "misses", at=sample[~hit]),
        Points(mu, sample, "μ") if mean == "varies" else VLine(0, "μ = 0"),
    ]
    caption = f"With σ = 1, each interval is {number(upper[0] - lower[0], 3)} wide."
    misses = int(np.count_nonzero(~hit))
    return Report(
        f"{misses} of the 100 intervals miss{'es' * (misses == 1)}. In the long run {percent(1 - level)} do.",
        plots=lambda: [Plot(marks, x="interval for μ", y="sample", caption=caption)],
    )


@exercise("meaning")
def meaning() -> Choice:
    return Choice(
        "A study reports a 95% confidence interval of 2.1 to 3.7 for μ. If its model is right, which of these follows?",
        options=[
            Option(
                "The probability that μ lies between 2.1 and 3.7 is 0.95.",
                "Here μ is a constant, and so are 2.1 and 3.7: nothing random is left. A probability for μ needs a "
                "prior, as in the next lesson.",
            ),
            Option(
                "95% of individual observations lie between 2.1 and 3.7.",
                "The interval is for the mean. It shrinks as n grows, while individuals vary as much as ever.",
            ),
            Option(
                "It came from a rule whose intervals hold the true mean 95% of the time.",
                "The 95% describes the rule. This interval is one of that long run, and either holds μ or does not.",
                right=True,
            ),
            Option(
                "95% of repeats of the study would give a mean between 2.1 and 3.7.",
                "Repeats scatter about μ, not about this study's ȳ, which is itself off centre. On average only 83% "
                "would land in the interval.",
            ),
        ],
        hints=["In the experiment, what changed from one sample to the next, and what stayed put?"],
        solution="The probability was calculated before the data were put in, when the limits were random. Once they "
        "are numbers, all we can say is that they came from a rule that is right 95% of the time.",
    )


def other_comparison(rng: Generator) -> dict[str, object]:
    return {"column": rng.choice(["gain", "drug1", "drug2"]), "level": rng.choice([90, 95, 98, 99])}


@exercise("sleep-interval", draw=other_comparison)
def sleep_interval(column: str = "gain", level: int = 95) -> Interval:
    sample, t, tail = summarise(dataset("sleep").numbers(column)), StudentT(9).quantile, (100 - level) / 2
    mean, s, se = float(sample.mean), float(sample.sd), float(sample.se)
    k, one_sided, normal = float(t(1 - tail / 100)), float(t(level / 100)), float(z(1 - tail / 100))
    shown_s, shown_k, shown_se = round(s, 2), round(k, 3), round(round(s, 2) / sqrt(10), 3)
    which = {"gain": "", "drug1": " on the first drug, against none,", "drug2": " on the second drug, against none,"}
    low, high = around(mean, k * se)
    moral = f"Even the lower limit is a gain of {60 * low:.0f} minutes." if low > 0 else "There may be no gain at all."
    return Interval(
        f"The ten gains{which[column]} have ȳ = {mean:.2f} and s = {s:.2f}. Give the {level}% confidence interval for "
        f"μ. Student's t on 9 degrees of freedom has {2 * tail:g}% above {one_sided:.3f} and {tail:g}% above {k:.3f}.",
        answer=(low, high),
        unit="hours",
        also=[around(mean, h) for h in (shown_k * shown_s / sqrt(10), shown_k * shown_se, round(k, 2) * shown_se)],
        traps=[
            Trap(
                around(mean, normal * se),
                f"That uses the normal {number(normal)}. Since σ was estimated, it takes Student's t.",
            ),
            Trap(
                around(mean, one_sided * se),
                f"That leaves {2 * tail:g}% in each tail, which makes the level {2 * level - 100}%.",
            ),
            Trap(around(mean, k * s), "That uses s, the spread of single patients. The mean's is s/√n."),
            Trap(around(mean, k * s / 3), "The standard error is s/√n. The n − 1 is already inside s."),
        ],
        hints=[
            f"A {level}% interval leaves {tail:g}% in each tail.",
            f"It is ȳ ± t × s/√n, and the standard error is {s:.2f}/√10 = {shown_se:.3f}.",
        ],
        solution=f"The standard error is {s:.2f}/√10 = {shown_se:.3f}, so the interval is {mean:.2f} ± {k:.3f} × "
        f"{shown_se:.3f} = {mean:.2f} ± {shown_k * shown_se:.3f}: from {mean - shown_k * shown_se:.3f} to {high:.2f} "
        f"hours. {moral}",
    )


@exercise("three-readings")
def three_readings(rng: Generator) -> Blanks:
    centre, below, above = int(rng.integers(20, 60)), int(rng.integers(2, 6)), int(rng.integers(6, 10))
    y = np.array([centre - below, centre + above, centre + below - above])
    squares, t = int(((y - centre) ** 2).sum()), StudentT(2).quantile(0.95)
    s = sqrt(squares / 2)
    se = s / sqrt(3)
    return Blanks(
        f"Three readings from a normal distribution are {y[0]}, {y[1]} and {y[2]}. Find s, and then the one-sided 95% "
        "lower limit for μ. Student's t on 2 degrees of freedom has 5% above 2.920 and 2.5% above 4.303.",
        blanks={
            "s": Number(
                answer=s,
                traps=[
                    Trap(sqrt(squares / 3), "That divides by n. Deviations from ȳ have n − 1 degrees of freedom."),
                    Trap(squares / 2, "That is the variance s². Take its square root."),
                ],
            ),
            "lower limit": Number(
                answer=centre - t * se,
                also=[centre - 2.92 * float(number(se, 3))],
                traps=[
                    Trap(centre - z(0.95) * se, "That uses the normal point. With σ estimated, it takes Student's t."),
                    Trap(centre - 4.303 * se, "That is the 97.5% limit. A one-sided 95% limit has all 5% in one tail."),
                    Trap(centre - t * s, "That uses s where the standard error s/√n belongs."),
                ],
                carry=Carry(["s"], lambda s: centre - t * s / sqrt(3)),
            ),
        },
        hints=[
            f"The mean is {centre}. Add up the squared deviations from it.",
            f"They come to {squares}, and s² is that over n − 1. The limit is ȳ − t × s/√n, with 5% above t.",
        ],
        solution=f"The mean is {centre}, and the squared deviations sum to {squares}. So s = √({squares}/2) = "
        f"{number(s)}, and the limit is {centre} − 2.920 × {number(s)}/√3 = {number(centre - t * se)}.",
    )


@experiment(
    "every-level",
    Real("null", "the value to test", label="μ₀", default=0.9, step=0.1),
    LEVEL,
    Data(default="sleep"),
    Numbers("y", "a column, or your own numbers", default="drug2", at_least=2),
)
def every_level(y: Array, null: float, level: float) -> Report:
    sample = summarise(y)
    if sample.sd == 0:
        raise UserError("the values are all equal, so they say nothing about σ. Give some that differ.", "y")
    lower, upper = map(float, sample.limits(level))
    p, density = float(sample.p_value(null)), sample.pivot.confidence_density
    mu = np.linspace(min(null, sample.mean - 4.5 * sample.se), max(null, sample.mean + 4.5 * sample.se), 300)
    tail = np.linspace(mu[0], null, 100) if null < sample.mean else np.linspace(null, mu[-1], 100)
    marks: list[Mark] = [
        Curve(mu, density(mu)),
        Shade(tail, density(tail), "beyond μ₀"),
        VLine(null, "μ₀"),
        VLine(lower, "limits"),
        VLine(upper, "limits"),
    ]
    caption = f"The tail beyond μ₀ holds {number(p / 2, 2)}, which is half the p-value."
    return Report(
        f"The {percent(level)} interval is {interval(lower, upper, 3)}. For μ₀ = {number(null)}, p = {number(p, 2)}.",
        plots=lambda: [Plot(marks, x="μ", y="confidence density", caption=caption)],
    )


@exercise("p-value")
def p_value(rng: Generator) -> Number:
    root_n, sigma = int(rng.choice([3, 4, 5])), int(rng.choice([6, 12, 15]))
    statistic, se = float(rng.choice([1.2, 1.4, 1.6, 1.8, 2.2, 2.4])), sigma / root_n
    mean, tail = number(500 - statistic * se, 6), Normal().sf(statistic)
    return Number(
        f"A machine should fill bags with 500 g on average. Weights are normal, with σ = {sigma} g known, and "
        f"{root_n**2} bags average {mean} g. Give the two-sided p-value for μ = 500. You can type `Phi(x)` for Φ(x).",
        answer=2 * tail,
        also=[2 * round(tail, 4)],
        traps=[
            Trap(tail, "That is one tail. A mean as far above 500 would be just as extreme."),
            Trap(2 * Normal().sf(statistic / root_n), "That divides by σ. The mean's standard error is σ/√n."),
            Trap(2 - 2 * tail, f"That is above 1. Each tail is Φ(−{statistic}), not Φ({statistic})."),
            Trap(1 - 2 * tail, "That is the chance of a less extreme mean. The p-value is the rest."),
        ],
        hints=[
            "Work out the pivot Z = (ȳ − μ)/(σ/√n) at μ = 500.",
            f"It is −{statistic}. How often is a standard normal at least that far from zero, on either side?",
        ],
        solution=f"The standard error is {sigma}/{root_n} = {number(se)}, so Z = ({mean} − 500)/{number(se)} = "
        f"−{statistic}. The two tails hold 2Φ(−{statistic}) = {number(2 * tail, 3)}.",
    )


@exercise("variance-limit")
def variance_limit() -> Formula:
    example = 9 * float(summarise(GAINS).sd) ** 2 / ChiSquared(9).quantile(0.025)
    return Formula(
        "The pivot Q = (n − 1)s²/σ² lies below a with probability 0.025, and above b with probability 0.025. Derive "
        "the 97.5% upper confidence limit for σ². You need only one of a and b.",
        answer="(n - 1) s^2 / a",
        symbols={"n": (3, 30), "s": (0.5, 4), "a": (0.5, 5), "b": (8, 40)},
        called=["limit", "upper limit"],
        traps=[
            Trap("(n - 1) s^2 / b", "That is the lower limit. Q is small when σ² is large, so the tails swap."),
            Trap("n s^2 / a", "The pivot has n − 1 in it, not n."),
            Trap("s sqrt((n - 1) / a)", "That is the upper limit for σ. Square it for σ²."),
            Trap("a s^2 / (n - 1)", "That solves for s² rather than σ², which is in the denominator of Q."),
        ],
        hints=[
            "You want an event of probability 0.975 that rearranges to σ² < something.",
            "Start from pr{(n − 1)s²/σ² > a} = 0.975. Multiply through by σ² and divide by a.",
        ],
        solution=f"""Q exceeds a with probability 0.975, and

    (n − 1)s²/σ² > a   exactly when   σ² < (n − 1)s²/a.

The upper limit comes from the lower tail. For the sleep data a = 2.70, which gives {number(example, 3)}.""",
    )


@exercise("inversion-proof")
def inversion_proof() -> Proof:
    blank = formulas_in({"c": (0.01, 0.3)})
    return Proof(
        "A statistic T has distribution function G(t; θ), which is continuous and strictly increasing in t, and "
        "strictly decreasing in θ. Fix c between 0 and 1, and suppose that G(T; U) = c always has a solution U. Prove "
        "that U is an exact upper confidence limit for θ, and find its level.",
        conditions={
            "rising": "G is continuous and strictly increasing in t",
            "falling": "G is strictly decreasing in θ",
            "normal": "T is normally distributed",
            "prior": "θ has a flat prior",
        },
        steps=[
            TrueStep(
                "point",
                "At the true θ, one q has G(q; θ) = c, and G(T; θ) ≤ c just when T ≤ q.",
                uses="rising",
            ),
            TrueStep(
                "uniform",
                "So pr{G(T; θ) ≤ c} = pr(T ≤ q) = ___.",
                after="point",
                formula=blank("c", Trap("1 - c", "G(q; θ) is the probability at or below q, not above it.")),
                may_use="rising",
            ),
            TrueStep("order", "For each sample, θ < U just when G(T; θ) > G(T; U).", uses="falling"),
            TrueStep(
                "event",
                "By the definition of U, then, θ < U and G(T; θ) > c are the same event.",
                after="order",
            ),
            TrueStep(
                "level",
                "Whatever θ is, pr(θ < U) = ___.",
                after="uniform event",
                formula=blank(
                    "1 - c",
                    Trap("c", "That is the chance that the limit fails. We want the opposite event."),
                    Trap("1 - 2c", "That is for an interval, which can fail at either end. This is one limit."),
                ),
                may_use="rising falling",
            ),
            FalseStep(
                "For each sample, θ < U just when G(T; θ) < G(T; U).",
                "G rises with t, but here t is held at T and θ moves. A smaller θ gives a larger G.",
                uses="rising",
            ),
            FalseStep(
                "Given the observed t, the chance that θ lies below the calculated limit is ___.",
                "Given t, both θ and the limit are constants. The probability is over repeated values of T.",
                formula=blank("1 - c"),
            ),
            FalseStep(
                "As G is a distribution function, the area under G(T; θ) against θ is 1.",
                "It is a density that has area 1, and only against t. Nothing fixes an area against θ.",
            ),
        ],
        hints=[
            "Show that G(T; θ) is a pivot, and then solve for θ.",
            "One strand finds a probability for G(T; θ). The other rewrites θ < U as a statement about G(T; θ).",
        ],
        solution="G(T; θ) is uniform, and falls as θ grows, so it is a pivot. The limit fails just when T is in the "
        "lowest share c of its own law. In other words, the values below U are those that a one-sided test of size c "
        "does not reject. For a count, G jumps, and the level is then at least 1 − c.",
    )

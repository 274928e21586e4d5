"""Ancillarity: two instruments, the conditionality principle, and the configuration of a location sample."""

from math import atan, log, log1p, pi, sqrt

import numpy as np

from tui_infer.core.distributions import Cauchy, Normal
from tui_infer.core.numerics import find_root
from tui_infer.course.kit import *

z = Normal().quantile
RULES = ("conditional", "fixed width", "shortest")


def miss(half_width: float, sigma: float) -> float:
    return 2 * float(Normal(0, sigma).sf(half_width))


def half_widths(rule: str, crude: float) -> tuple[float, float]:
    """For the instruments with σ = 1 and σ = `crude`, under a rule whose overall coverage is 95%."""
    if rule == "conditional":
        return z(0.975), z(0.975) * crude

    def precise(h: float) -> float:
        # The mean width is least when the two error densities are equally high at the ends of their intervals.
        return h if rule == "fixed width" else sqrt((h / crude) ** 2 + 2 * log(crude))

    h = find_root(lambda h: miss(precise(h), 1) + miss(h, crude) - 2 * 0.05, 0, 3 * crude)
    return precise(h), h


@figure("cars")
def cars() -> Plot:
    table = dataset("cars")
    return Plot(
        [Points(table.numbers("speed"), table.numbers("dist"))],
        x="speed (mph)",
        y="distance (ft)",
        y_range=(0, 120),
        caption="Distances rise from about 6 feet at 4 mph to about 90 at 24 mph.",
    )


def other_instruments(rng: Generator) -> dict[str, object]:
    return {"crude": rng.choice([8, 12, 15, 20]), "level": rng.choice([90, 95])}


@exercise("fixed-width", draw=other_instruments)
def fixed_width(crude: int = 10, level: int = 95) -> Number:
    missed = 100 - level
    usual, needed = z(1 - missed / 200), z(1 - missed / 100)
    return Number(
        f"A fair coin picks an instrument with σ = 1 or one with σ = {crude}, which gives one reading Y from N(θ, σ²). "
        f"Find the single h for which Y ± h covers θ in {level}% of all such trials. Upper points of N(0, 1): 10% lies "
        "above 1.2816, 5% above 1.6449, and 2.5% above 1.9600.",
        answer=needed * crude,
        also=[round(needed, 4) * crude, round(needed, 3) * crude],
        traps=[
            Trap(
                usual * sqrt((1 + crude**2) / 2),
                "That treats the error as normal with the average variance. It is not normal.",
            ),
            Trap(
                usual * (1 + crude) / 2,
                "That averages the two half-widths. It is the two coverages that must be averaged.",
            ),
            Trap(
                usual * crude,
                f"That covers {level}% with the crude instrument and 100% with the other: "
                f"{level + missed / 2:g}% in all.",
            ),
            Trap(
                z(1 - missed / 50) * crude,
                f"That lets the crude instrument miss {2 * missed}% of the time on each side.",
            ),
        ],
        hints=[
            "The overall coverage is the average of the two instruments' coverages. Clearly h is well over 5.",
            "So the precise instrument virtually never misses. How often may the crude one miss?",
        ],
        solution="The precise instrument covers virtually always, so the crude one need cover only "
        f"{level - missed}% of the time. That takes h = {needed:.4f} × {crude} = {number(needed * crude)}. The stated "
        f"{level}% is then wrong for every reading: it is 100% or {level - missed}%, and we always know which.",
    )


@exercise("spot")
def spot() -> Choice:
    return Choice(
        "Y₁, …, Yₙ are independent and exponential with unknown mean θ. So Yᵢ = θEᵢ, where the Eᵢ are exponential "
        "with mean 1. Which of these are ancillary statistics? Choose all that apply.",
        options=[
            Option("Y₁ − Y₂", "Its mean is 0 for every θ, but its spread is proportional to θ."),
            Option("Y₁/Y₂", "It equals E₁/E₂, in which θ has cancelled.", right=True),
            Option(
                "Ȳ/θ", "Its distribution is free of θ, but you cannot calculate it: it is a pivot, not a statistic."
            ),
            Option("The range, max Yᵢ − min Yᵢ", "A range is ancillary when θ shifts the data. Here θ stretches them."),
            Option("The largest share, (max Yᵢ)/ΣYᵢ", "θ cancels from the top and the bottom.", right=True),
        ],
        several=True,
        hints=[
            "Put θEᵢ for each Yᵢ, and see whether θ cancels.",
            "A statistic must be calculable from the data alone.",
        ],
        solution="Only the two ratios of observations are both calculable and free of θ in distribution. In a scale "
        "model ratios are ancillary, as differences are in a location model.",
    )


@experiment(
    "two-instruments",
    Select("rule", "how the two half-widths are chosen", options=RULES, default="shortest"),
    Real("crude", "σ of the crude instrument", label="crude σ", default=10, low=1, high=30, stops=(1, 2, 3, 5, 10, 30)),
    SEED,
)
def two_instruments(rule: str, crude: float, seed: int) -> Report:
    rng, trial = default_rng(seed), np.arange(1, 37)
    errors, tails = rng.normal(size=trial.size), rng.random(trial.size) < 0.5
    short, long = half_widths(rule, crude)
    y, h = errors * np.where(tails, crude, 1), np.where(tails, long, short)
    marks: list[Mark] = [
        Intervals((y - h)[which], (y + h)[which], label, at=trial[which], vertical=True)
        for label, which in (("holds θ", abs(y) < h), ("misses", abs(y) >= h))
    ]
    caption = (
        f"Precise: ±{number(short)} covers {100 * (1 - miss(short, 1)):.1f}%. "
        f"Crude: ±{number(long)} covers {100 * (1 - miss(long, crude)):.1f}%."
    )
    return Report(
        f"Overall coverage is 95%, and the mean half-width is {number((short + long) / 2)}.",
        plots=lambda: [
            Plot([*marks, HLine(0, "θ")], x="trial", y="interval", caption=caption, y_range=(-4 * crude, 4 * crude))
        ],
    )


@exercise("sample-size")
def sample_size(rng: Generator) -> Interval:
    few, many = int(rng.choice([4, 9])), int(rng.choice([36, 64, 100]))
    sigma, mean, n = 3 * int(rng.integers(2, 5)), int(rng.integers(30, 70)), int(rng.choice([few, many]))

    def limits(size: float, k: float = z(0.975)) -> tuple[float, float]:
        return mean - k * sigma / sqrt(size), mean + k * sigma / sqrt(size)

    return Interval(
        f"A laboratory has time for {few} readings or for {many}, with equal chances, for reasons unconnected with μ. "
        f"The readings are independent N(μ, σ²), with σ = {sigma}. Today it took {n}, and their mean was {mean}. Give "
        "the 95% interval for μ that the conditionality principle calls for.",
        answer=limits(n),
        also=[limits(n, 1.96)],
        traps=[
            Trap(limits((few + many) / 2), "That uses the expected sample size. You know the actual one."),
            Trap(limits(2 / (1 / few + 1 / many)), "That averages the variance over a sample size that did not occur."),
        ],
        hints=[
            "Which statistic here has a distribution free of μ?",
            "Treat the sample size as fixed at today's value.",
        ],
        solution=f"The sample size N is ancillary. Given N = {n}, the mean is N(μ, σ²/{n}), so the interval is "
        f"{mean} ± 1.96 × {sigma}/√{n} = {mean} ± {number(limits(n)[1] - mean)}. This is what everyone does without "
        "thinking, and it is conditioning. It would not be justified if the readings had decided when to stop.",
    )


@exercise("whole-errors")
def whole_errors(rng: Generator) -> Number:
    p = rng.permutation([0.05, 0.15, 0.3, 0.5]).tolist()
    y, pairs = int(rng.integers(11, 40)), [p[i] * p[i + 1] for i in range(3)]
    return Number(
        f"A counter errs by −1, 0, 1 or 2, with probabilities {p[0]}, {p[1]}, {p[2]} and {p[3]}. Two independent "
        f"readings of a whole number θ are {y} and then {y + 1}. You estimate θ by the first. Given the "
        "configuration, Y₂ − Y₁ = 1, what is the probability that this rule is exactly right?",
        answer=pairs[1] / sum(pairs),
        traps=[
            Trap(p[1], "That is the chance over all samples. The difference has ruled out some errors."),
            Trap(pairs[1], "That is the chance of errors (0, 1). Divide by the chance of a difference of 1."),
            Trap(p[1] / sum(p[:3]), "The second error counts too: weight each first error by the chance of the next."),
        ],
        hints=[
            "Which pairs of errors give a difference of 1?",
            "They are (−1, 0), (0, 1) and (1, 2). The rule is right in just one of them.",
        ],
        solution=f"The pairs of errors (−1, 0), (0, 1) and (1, 2) have probabilities {number(pairs[0])}, "
        f"{number(pairs[1])} and {number(pairs[2])}. The rule is right for the second, so the answer is "
        f"{number(pairs[1])}/{number(sum(pairs))} = {number(pairs[1] / sum(pairs))}. Those three numbers are also "
        f"the likelihoods of θ = {y + 1}, {y} and {y - 1}: we have scaled the likelihood to add to one.",
    )


def cauchy_coverage(h: float, gap: float) -> float:
    """pr(|T| < h) for the error T of the midpoint of two Cauchy readings that are `gap` apart."""
    a = gap / 2
    spread = log1p(4 * a * h / (1 + (h - a) ** 2)) / (2 * a) if a > 1e-9 else 2 * h / (1 + h**2)
    return (atan(h - a) + atan(h + a) + spread) / pi


@experiment(
    "configuration",
    Real("gap", "the distance between the readings", default=8, low=0, high=30, stops=(0, 1, 2, 3, 5, 8, 12, 20, 30)),
    Select("errors", "the law of each reading about θ", options=("Cauchy", "normal"), default="Cauchy"),
)
def configuration(gap: float, errors: str) -> Report:
    if errors == "Cauchy":
        h, overall = find_root(lambda h: cauchy_coverage(h, gap) - 0.95, 0, 100), Cauchy().quantile(0.975)
    else:
        h = overall = z(0.975) / sqrt(2)
    reach = max(8.0, 1.3 * h)
    t = np.linspace(-reach, reach, 401)
    if errors == "Cauchy":
        given = Cauchy(gap / 2).density(t) * Cauchy(-gap / 2).density(t) / Cauchy(0, 2).density(gap)
        anyhow = Cauchy().density(t)
    else:
        given = anyhow = Normal(0, sqrt(0.5)).density(t)
    marks: list[Mark] = [
        Curve(t, given, "given the gap"),
        Curve(t, anyhow, "all samples"),
        Shade(t, given, "tails", outside=(-h, h)),
        *(VLine(limit, "95% limits") for limit in (-h, h)),
    ]
    peak = abs(t[given.argmax()])
    shape = f"two peaks, near ±{peak:.1f}" if peak > 0.01 else "one peak, at 0"
    return Report(
        f"The 95% interval is ȳ ± {number(h, 3)} given this gap, and ȳ ± {number(overall, 3)} ignoring it.",
        plots=lambda: [
            Plot(marks, x="error of the mean", y="density", caption=f"Given the gap, the density has {shape}.")
        ],
    )


@exercise("cauchy-pair")
def cauchy_pair() -> Formula:
    return Formula(
        "Two readings of θ have independent errors with density g(e) = 1/{π(1 + e²)}. They lie a distance a on either "
        "side of their mean. Let f(t) be the density of the mean's error, T = Ȳ − θ, given a. Find f(0)/f(a): it "
        "compares the mean being right with one of the readings being right.",
        answer="(1 + 4 a^2) / (1 + a^2)^2",
        symbols={"a": (0.2, 5)},
        known={"g(a)": "1/(pi (1 + a^2))", "g(2a)": "1/(pi (1 + 4 a^2))"},
        traps=[
            Trap("1 + a^2", "That is the ratio for T over all samples. Given a, two densities are multiplied."),
            Trap("1 / (1 + a^2)", "If one reading is right, the other is out by 2a, not a."),
            Trap("(1 + a^2)^2 / (1 + 4 a^2)", "That is f(a)/f(0)."),
        ],
        hints=[
            "The two errors are t − a and t + a, so f(t) is proportional to g(t − a) g(t + a).",
            "The constant cancels in the ratio, which is g(−a) g(a)/{g(0) g(2a)}.",
        ],
        solution="""Since f(t) is proportional to g(t − a) g(t + a),

    f(0)/f(a) = g(−a) g(a)/{g(0) g(2a)} = (1 + 4a²)/(1 + a²)².

This is below 1 once a² > 2. With long tails, one large error is more plausible than two moderate ones.""",
    )


@exercise("two-ancillaries")
def two_ancillaries() -> Formula:
    return Formula(
        "An outcome is 1, 2, 3 or 4, with probabilities (1 − θ)/6, (1 + θ)/6, (2 − θ)/6 and (2 + θ)/6. Whether it "
        "lies in {1, 2} is ancillary, and given that it does, outcome 1 has probability (1 − θ)/2. Find another pair "
        "that holds outcome 1 and is also ancillary. What is the probability of outcome 1, given that pair?",
        answer="(1 - theta) / 3",
        symbols={"theta": (-0.9, 0.9)},
        traps=[
            Trap("(1 - theta) / (3 - 2 theta)", "The pair {1, 3} has probability (3 − 2θ)/6, so it is not ancillary."),
            Trap("(1 - theta) / 6", "That is the probability over all four outcomes. Divide by that of the pair."),
            Trap("(1 - theta) / 2", "That is for the pair {1, 2}. There is another."),
        ],
        hints=["The pair's total probability must be free of θ.", "Try adding the first probability to the last."],
        solution="The pair {1, 4} has probability ½ for every θ, and given it, outcome 1 has probability (1 − θ)/3. "
        "So the same outcome belongs to two different long runs. We cannot condition on both: together they "
        "reveal the outcome itself, which is not ancillary.",
    )

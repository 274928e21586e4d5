"""Unbiased and similar tests: two sides, nuisance parameters, and the confidence sets that they give."""

import numpy as np

from tui_infer.core.conditional import table_family
from tui_infer.core.distributions import Binomial, ChiSquared
from tui_infer.core.significance import most_powerful, unbiased_cut_offs
from tui_infer.course.kit import *

ALPHA = 0.05


def cut_offs(df: int) -> dict[str, tuple[float, float]]:
    law = ChiSquared(df)
    return {
        "equal tails": (law.quantile(ALPHA / 2), law.upper_quantile(ALPHA / 2)),
        "unbiased": unbiased_cut_offs(law, ChiSquared(df + 2), ALPHA),
    }


@experiment(
    "two-curves",
    Whole("df", "the degrees of freedom", label="d", default=9, low=1, high=100, stops=(1, 2, 4, 9, 19, 49, 100)),
    Select("view", "how much of the curves to show", options=("near", "wide"), default="near"),
)
def two_curves(df: int, view: str) -> Report:
    law, tests = ChiSquared(df), cut_offs(df)

    def power(test: str, ratio: Array) -> Array:
        low, high = tests[test]
        return law.cdf(low / ratio) + law.sf(high / ratio)

    # Both reaches follow the curves' own scale: the dip is about 1/d wide, and the rise 1/√d.
    reach = 1.8 / df if view == "near" else 5 / np.sqrt(df)
    ratios, (low, high) = np.exp(np.linspace(-reach, reach / 2, 200)), tests["equal tails"]
    worst = (high - low) / (df * np.log(high / low))
    marks: list[Mark] = [*(Curve(ratios, 100 * power(test, ratios), test) for test in tests), HLine(100 * ALPHA)]
    caption = " ".join(f"{test.capitalize()}: accept from {a:#.3g} to {b:.2f}." for test, (a, b) in tests.items())
    return Report(
        f"With equal tails the power falls to {power('equal tails', worst):.2%}, at r = {worst:.2f}.",
        plots=lambda: [Plot(marks, x="r = σ²/σ₀²", y="power (%)", caption=caption, x_log=view == "wide")],
    )


@exercise("flat")
def flat() -> Blanks:
    blank = formulas_in({"a": (0.01, 0.3), "b": (0.6, 0.99), "theta": (0.3, 3)})
    return Blanks(
        "One observation has density θy^(θ − 1) on (0, 1), where θ > 0. A test of θ = 1 accepts when a < Y < b. Find "
        "its power function. Then find the slope of that at θ = 1, which must be zero if the test is unbiased.",
        blanks={
            "power": blank("a^theta + 1 - b^theta", Trap("b^theta - a^theta", "That is the chance of accepting.")),
            "slope": blank(
                "a log(a) - b log(b)",
                Trap("0", "It is zero only for the right a and b. Give it for any a and b."),
                Trap("log(a) - log(b)", "The derivative of a power in its exponent keeps the power as a factor."),
                Trap("a - b", "Differentiate in θ, which is the exponent: that brings down a log."),
                only="a b",
            ),
        },
        hints=["pr(Y ≤ y) is y to the power θ.", "Write that power as exp(θ log y) before you differentiate."],
        solution="The power is a^θ + 1 − b^θ, and its slope at θ = 1 is a log a − b log b. With b − a = 0.95, that is "
        "zero at a = 0.0085 and b = 0.9585. The null law of Y is symmetric, yet the tails are far from equal: it is "
        "the canonical statistic, log Y, whose symmetry would count.",
    )


@figure("two-sizes")
def two_sizes() -> Plot:
    n, chances = 10, np.linspace(0.01, 0.99, 99)
    plain, randomised = np.zeros((2, 2 * n + 1))
    for total in range(2 * n + 1):
        a = total // 2
        null = table_family((a, n - a, total - a, n - total + a)).law().probabilities
        test = most_powerful(null, null * 2.0 ** np.arange(len(null)), ALPHA)  # any odds ratio above 1 would do
        plain[total], randomised[total] = np.floor(test) @ null, test @ null
    totals = Binomial(2 * n, chances[:, None]).density(np.arange(2 * n + 1.0))
    marks: list[Mark] = [
        Curve(chances, 100 * totals @ plain, "plain"),
        Curve(chances, 100 * totals @ randomised, "randomised"),
    ]
    caption = f"One-sided, at 5%. The plain test rejects a true H₀ at most {(totals @ plain).max():.1%} of the time."
    return Plot(marks, x="the chance of success in both groups", y="rejected (%)", caption=caption, y_range=(0, 6))


@exercise("top-up")
def top_up(rng: Generator) -> Number:
    years, total = [(2, 4), (2, 5), (2, 6), (3, 4), (3, 5), (3, 6), (4, 4), (4, 5)][rng.integers(8)]
    law = Binomial(total, 1 / (1 + years))
    first = int(law.upper_quantile(ALPHA))
    beyond, at = law.sf(first), law.density(first)
    return Number(
        f"One junction had {first} accidents in a year. Another had {total - first} in {years} years. The counts are "
        "independent and Poisson. With what probability does the best unbiased test at level 0.05 reject equal rates, "
        "in favour of a higher rate at the first?",
        answer=(ALPHA - beyond) / at,
        traps=[
            Trap(
                beyond + at, "That is the p-value. It is above 0.05, but the test has some of its size left to spend."
            ),
            Trap(ALPHA - beyond, "That is the size left over. Divide it by the chance of the count that was seen."),
            Trap(0, "The plain test does not reject. But its size is below 0.05, so it is not similar."),
        ],
        hints=[
            "Condition on the total. What is the law of the first count, if the rates are equal?",
            f"It is binomial, with {total} trials and chance 1/{1 + years}. Reject for certain above {first}.",
        ],
        solution=f"Given the total, the first count X is binomial, with {total} trials and chance 1/{1 + years}. So "
        f"pr(X > {first}) = {beyond:.5f} and pr(X = {first}) = {at:.5f}. For a conditional size of 0.05, reject at "
        f"{first} with probability (0.05 − {beyond:.5f})/{at:.5f} = {number((ALPHA - beyond) / at, 3)}.",
    )


@exercise("coin-proof")
def coin_proof() -> Proof:
    blank = formulas_in({"alpha": (0.01, 0.3), "mu": (0.3, 3), "v": (1, 6)})
    return Proof(
        "X and Y are independent Poisson counts with positive means. The test δ(x, y), of equal means against a larger "
        "mean for X, is unbiased at level α, where 0 < α < 1. Prove that it must be randomised. Write V = X + Y, and "
        "h(v) = E(δ | V = v) when both means are μ.",
        steps=[
            TrueStep(
                "similar",
                "The power is continuous in the means. So when both are μ, it has the value b = ___.",
                formula=blank("alpha"),
            ),
            TrueStep("free", "With equal means, X given V is binomial with chance ½. So h does not involve μ."),
            TrueStep(
                "total",
                "When both means are μ, pr(V = v) = ___.",
                formula=blank(
                    "exp(-2mu) (2mu)^v / v!", Trap("exp(-mu) mu^v / v!", "The total of the two counts has mean 2μ.")
                ),
            ),
            TrueStep(
                "series",
                "Average h over that law, and multiply by exp(2μ). Match the coefficients of the two series in μ: "
                "h(v) = b for each v.",
                after="similar free total",
            ),
            TrueStep(
                "end",
                "Only one outcome has V = 0. So δ(0, 0) = ___, which is neither 0 nor 1.",
                after="series",
                formula=blank("alpha", where={"b": "alpha"}),
            ),
            FalseStep(
                "With no events there is no evidence, so an unbiased test has δ(0, 0) = ___.",
                "That is sensible, but not unbiased. Such a test has almost no power when both means are small.",
                formula=blank("0"),
            ),
            FalseStep(
                "At one μ, the average of h(V) is the size. So every h(v) equals the size.",
                "Values above and below could balance. It takes every μ, through completeness, to rule that out.",
            ),
            FalseStep(
                "V is sufficient when the means are equal, so it is independent of X.",
                "X ≤ V. Sufficiency makes the conditional law free of μ, not of v.",
            ),
        ],
        hints=["Unbiased gives similar, and similar gives conditional.", "Look at the smallest value of V."],
        solution="Completeness forces size α on every value of the total, even one that holds a single outcome. So "
        "with no events at all, the best unbiased test rejects one time in twenty at 5%. That is the price of the "
        "criterion.",
    )


@exercise("two-waits")
def two_waits() -> Blanks:
    blank = formulas_in({"alpha": (0.01, 0.3), "r": (1.2, 8)})
    return Blanks(
        "X and Y are independent and exponential. The mean of X is r times that of Y, and both are unknown. The best "
        "unbiased test of r ≤ 1 against r > 1, at level α, rejects when X > c(X + Y). Find c, and the power at r.",
        blanks={
            "c": blank(
                "1 - alpha",
                Trap("alpha", "That leaves 1 − α in the upper tail."),
                Trap("(1 - alpha)/alpha", "That is the cut-off for X/Y."),
                Trap("1 - alpha/2", "The test has one side."),
                only="alpha",
            ),
            "power": blank(
                "r alpha / (r alpha + 1 - alpha)",
                Trap("alpha / (alpha + r (1 - alpha))", "That falls as r rises. X has the larger mean, not rate."),
                Trap("alpha^(1/r)", "That compares X with a fixed cut-off. This one depends on Y, so average over Y."),
                Trap("(1 - alpha) / (r alpha + 1 - alpha)", "That is the chance of not rejecting."),
            ),
        },
        hints=[
            "When r = 1, the joint density is constant along x + y = v. What is the law of X given the total?",
            "Write the region as X > kY. Given Y = y its chance is exp(−ky/r), if Y has mean 1. Average over Y.",
        ],
        solution="With rates ρ₁ and ρ₂, the exponent is (ρ₂ − ρ₁)x − ρ₂(x + y). So refer X to its law given the total, "
        "which at r = 1 is uniform: c = 1 − α. The region is X > kY, with k = (1 − α)/α. Take the mean of Y as 1. Then "
        "the power is the mean of exp(−kY/r), which is 1/(1 + k/r) = rα/(rα + 1 − α).",
    )


@exercise("interval")
def unbiased_interval(rng: Generator) -> Interval:
    n, total = int(rng.integers(2, 7)), 10 * int(rng.integers(12, 60))
    equal, (low, high) = pairs = [(float(f"{a:.5g}"), float(f"{b:.5g}")) for a, b in cut_offs(2 * n).values()]
    one, other = (pairs[each] for each in rng.permutation(2))
    return Interval(
        f"The total of {n} independent exponential waits with mean θ is S = {total} hours. The pivot 2S/θ is χ² on "
        f"{2 * n} degrees of freedom. It has chance 0.95 of lying in {one}, and also in {other}. One of these pairs "
        "gives the unbiased test. Decide which, and give the unbiased 95% interval for θ.",
        answer=(2 * total / high, 2 * total / low),
        unit="hours",
        traps=[
            Trap((2 * total / equal[1], 2 * total / equal[0]), "That pair has equal tails, and its power is not flat."),
            Trap((total / high, total / low), "The pivot is 2S/θ, not S/θ."),
            Trap((low / (2 * total), high / (2 * total)), "That is the interval for the rate, 1/θ."),
        ],
        hints=[
            "The power is flat at the null value if c times the χ² density at c is the same at both cut-offs.",
            f"Try each pair in {2 * n} log(c₂/c₁) = c₂ − c₁. Then solve c₁ < 2S/θ < c₂ for θ.",
        ],
        solution=f"The power is flat if {2 * n} log(c₂/c₁) = c₂ − c₁. For {(low, high)} both sides are "
        f"{high - low:.1f}. For the other pair they are {2 * n * np.log(equal[1] / equal[0]):.1f} and "
        f"{equal[1] - equal[0]:.1f}. So θ runs from {2 * total}/{high} = {number(2 * total / high)} to "
        f"{2 * total}/{low} = {number(2 * total / low)} hours.",
    )


@exercise("length-proof")
def length_proof() -> Proof:
    blank = formulas_in({"b": (0.1, 0.5), "alpha": (0.01, 0.1)})
    return Proof(
        "The interval C holds each real t that is not rejected by the best unbiased test of θ = t, at level α. Prove "
        "that no other unbiased interval of that level has a smaller mean length. Let I(t) be 1 if an interval holds "
        "t, and otherwise 0. Write b for the power, at the true θ, of its test of t.",
        steps=[
            TrueStep("length", "The length of any interval is ∫ I(t) dt."),
            TrueStep(
                "swap",
                "As I ≥ 0, we may take the mean inside that integral. The mean length is the integral over t of ___.",
                after="length",
                formula=blank("1 - b", Trap("b", "An interval holds t when its test does not reject t.")),
            ),
            TrueStep("rival", "A rival unbiased interval gives an unbiased test of each t: reject if it misses t."),
            TrueStep("best", "So at each t ≠ θ, the rival's b is at most that of C.", after="rival"),
            TrueStep(
                "end",
                "The one point t = θ adds nothing to an integral. So the rival's mean length is at least that of C.",
                after="swap best",
            ),
            FalseStep(
                "By the confidence level, the interval holds each t with probability ___.",
                "That is so only at the true θ. A good interval seldom holds a distant value.",
                formula=blank("1 - alpha"),
            ),
            FalseStep(
                "A more powerful test rejects whenever a weaker one does, so C lies inside the rival.",
                "It rejects more often, but not always on the same samples. C is shorter only on average.",
            ),
        ],
        hints=["Write the length as an integral of an indicator.", "What is the mean of I(t), in terms of the test?"],
        solution="The mean length is the total chance of covering false values (Ghosh, 1961; Pratt, 1961). With dt/t "
        "in place of dt, the same proof shows that C is shortest on the log scale too.",
    )


@exercise("claims")
def claims() -> Choice:
    return Choice(
        "Which of these are true? Choose all that apply.",
        options=[
            Option(
                "A uniformly most powerful test is unbiased",
                "It does at least as well as rejecting with chance α whatever the data.",
                right=True,
            ),
            Option("A similar test is unbiased", "The equal-tailed test of a variance is similar, and biased."),
            Option(
                "A test with 2.5% in each tail is unbiased",
                "Equal tails fix the size, but not the slope of the power. The test of a variance shows it.",
            ),
            Option(
                "No 5% test has more power than the two-sided t test, at any alternative",
                "The one-sided test has more on its own side. The t test is best only among the unbiased.",
            ),
            Option(
                "For two normal samples of one size, the equal-tailed F test of equal variances is best unbiased",
                "With equal degrees of freedom the share Q₁/(Q₁ + Q₂) has a symmetric law.",
                right=True,
            ),
        ],
        several=True,
        hints=["Try each claim on the test of a normal variance, and on the test that ignores the data."],
        solution="A uniformly best test must match the one that ignores the data, and a symmetric canonical statistic "
        "makes equal tails right. But neither equal tails nor similarity ensures a flat power function, and a best "
        "unbiased test can be beaten on one side by a biased one.",
    )

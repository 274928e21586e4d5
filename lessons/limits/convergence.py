"""Convergence: its modes, the laws of large numbers, the central limit theorem and Slutsky's lemma."""

from collections.abc import Callable
from math import ceil, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *


def heavy(u: Array) -> Array:
    return np.sign(u - 0.5) * (np.abs(2 * u - 1) ** (-2 / 3) - 1)


# Each turns uniform variables into a law with centre 0.
LAWS: dict[str, Callable[[Array], Array]] = {
    "exponential": lambda u: -np.log1p(-u) - 1,
    "heavy": heavy,
    "Cauchy": lambda u: np.tan(np.pi * (u - 0.5)),
}
LAW = Select("law", "the law of one observation", options=tuple(LAWS), default="heavy")


@exercise("chernoff")
def chernoff() -> Formula:
    return Formula(
        "Y is Poisson with mean μ, so that E[exp(tY)] = exp{μ(eᵗ − 1)}. For a > μ, apply Markov's inequality to "
        "exp(tY), with t > 0, and then choose the best t. What upper bound on pr(Y ≥ a) results?",
        answer="exp(a - mu) (mu/a)^a",
        symbols={"mu": (0.5, 3), "a": (3.5, 8)},
        called=["bound"],
        bound="upper",
        known={"t": "log(a/mu)"},
        traps=[
            Trap("mu/a", "That is Markov's inequality for Y itself. Apply it to exp(tY)."),
            Trap("mu/(a - mu)^2", "That is Chebyshev's bound, from the square. Use the exponential."),
            Trap("log(a/mu)", "That is the best t. Put it back into the bound."),
            Trap("a - mu - a log(a/mu)", "That is the logarithm of the bound."),
        ],
        hints=[
            "Y ≥ a is the same event as exp(tY) ≥ exp(ta).",
            "The bound is exp{μ(eᵗ − 1) − ta}. Minimise the exponent over t.",
        ],
        solution="For each t > 0, pr(Y ≥ a) ≤ exp{μ(eᵗ − 1) − ta}. The exponent is convex, and least where μeᵗ = a, "
        "at t = log(a/μ) > 0. So pr(Y ≥ a) ≤ exp(a − μ)(μ/a)ᵃ. This is Chernoff's method. Its bound falls faster than "
        "exponentially in a, where Chebyshev's falls only like 1/a².",
    )


@exercise("neighbours-proof")
def neighbours_proof() -> Proof:
    blank = formulas_in({"n": (3, 40), "v": (2, 5), "c": (0.1, 0.9), "w": (0.1, 1), "epsilon": (0.2, 2)})
    return Proof(
        "Y₁, Y₂, … each have mean μ and finite variance v. Neighbours have covariance c, and all other pairs are "
        "uncorrelated. Write w for the variance of Ȳ, the mean of the first n. Prove that Ȳ → μ in probability.",
        conditions={
            "mean": "Each Yᵢ has mean μ",
            "moments": "Variances are v; covariances are c for neighbours, else 0",
            "normal": "The Yᵢ are normal",
        },
        steps=[
            TrueStep("centre", "By the linearity of expectation, E(Ȳ) = μ.", uses="mean"),
            TrueStep(
                "variance",
                "Add up all the variances and covariances, and scale: w = ___.",
                formula=blank(
                    "(n v + 2(n - 1) c)/n^2",
                    Trap("(n v + (n - 1) c)/n^2", "Each pair of neighbours comes in twice, as (i, j) and (j, i)."),
                    Trap("(v + 2c)/n", "A row of n has only n − 1 pairs of neighbours."),
                    Trap("v/n", "That leaves out the covariances."),
                    only="n v c",
                ),
                uses="moments",
            ),
            TrueStep("vanish", "That expression for w tends to 0 as n grows.", after="variance", may_use="moments"),
            TrueStep(
                "bound",
                "As μ is the mean of Ȳ, Chebyshev's inequality gives pr(|Ȳ − μ| ≥ ε) ≤ ___, for any ε > 0.",
                after="centre",
                formula=blank("w/epsilon^2", Trap("w/epsilon", "The error is squared, and so is ε."), only="w epsilon"),
            ),
            TrueStep("end", "So for each fixed ε that probability tends to 0.", after="vanish bound"),
            FalseStep(
                "The Yᵢ all have the same variance, so w = ___.",
                "The variance of a sum includes the covariances, and those of neighbours are c.",
                formula=blank("v/n", only="n v c"),
                uses="moments",
            ),
            FalseStep(
                "Yᵢ and Yᵢ₊₂ are uncorrelated, and so they are independent.",
                "Zero covariance does not give independence. Nor does this proof need it.",
                uses="moments",
            ),
        ],
        hints=["Bound the probability by a variance.", "The variance of a sum is the sum of all n² covariances."],
        solution="Chebyshev's argument uses only two moments. Dependence is harmless so long as the n² covariances "
        "add up to much less than n². If every pair had covariance c > 0, w would tend to c, and the proof would fail.",
    )


@experiment(
    "paths", LAW, Whole("n", "the length of a path", default=2000, low=30, high=2000, stops=(30, 100, 500, 2000)), SEED
)
def paths(law: str, n: int, seed: int) -> Report:
    sizes = np.arange(1, n + 1)
    means = LAWS[law](default_rng(seed).random((n, 200))).cumsum(axis=0) / sizes[:, None]
    reach = 5 if law == "Cauchy" else 1
    early, late = np.mean(np.abs(means[[9, -1]]) <= 0.25, axis=1)
    marks: list[Mark] = [Curve(sizes[9:], path) for path in means[9:, :3].T]
    caption = f"Three of the paths, which end at {', '.join(number(each, 2) for each in means[-1, :3])}."
    return Report(
        f"Of 200 paths, {early:.0%} are within ¼ of 0 at n = 10, and {late:.0%} at n = {n}.",
        plots=lambda: [Plot(marks, x="n", y="running mean", caption=caption, y_range=(-reach, reach))],
    )


@exercise("largest")
def largest() -> Formula:
    return Formula(
        "Insurance claims are independent, with pr(Y > y) = (1 + y/c)^(−a) for y > 0, where a and c are positive. "
        "Mₙ is the largest of n. For x > 0, find the limit of pr{Mₙ/n^(1/a) ≤ x}.",
        answer="exp(-(c/x)^a)",
        symbols={"x": (0.8, 4), "a": (0.5, 3), "c": (0.5, 2)},
        called=["F(x)"],
        traps=[
            Trap("1 - exp(-(c/x)^a)", "That is the chance of exceeding x."),
            Trap("exp(-(x/c)^a)", "That falls as x grows. The tail has the power −a."),
            Trap("exp(-(1 + x/c)^(-a))", "The point is x n^(1/a), which is so large that the 1 beside it drops out."),
            Trap("1", "Each factor tends to 1, but there are n of them. Use (1 − b/n)ⁿ → exp(−b)."),
        ],
        hints=[
            "The largest is at most y just when all n are.",
            "The chance is (1 − p)ⁿ, where p = pr{Y > x n^(1/a)}. Find the limit of np.",
        ],
        solution="The chance is (1 − p)ⁿ, with p = {1 + x n^(1/a)/c}^(−a). Now np = {n^(−1/a) + x/c}^(−a) tends to "
        "(c/x)ᵃ, so the limit is exp{−(c/x)ᵃ}, Fréchet's law. If a ≤ 1 the largest claim grows at least as fast as n, "
        "so that one claim can move the mean of them all. For just these a, E(Y) is infinite.",
    )


@experiment(
    "laws", LAW, Whole("n", "the size of each sample", default=256, low=1, high=256, stops=(1, 4, 16, 64, 256)), SEED
)
def laws(law: str, n: int, seed: int) -> Report:
    y = LAWS[law](default_rng(seed).random((n, 1000)))
    magnified, x = sqrt(n) * y.mean(axis=0), np.linspace(-10, 10, 201)
    first, width = np.diff(np.quantile([y[0], magnified], [0.25, 0.75], axis=1), axis=0)[0]
    marks: list[Mark] = [Histogram(magnified, "simulated", x[::5]), Curve(x, Normal().density(x), "N(0, 1)")]
    caption = f"{np.mean(np.abs(magnified) > 10):.0%} of the values are off the plot."
    return Report(
        f"The middle half is {number(width, 2)} wide. At n = 1 it is {number(first, 2)}.",
        plots=lambda: [Plot(marks, x="√n × mean", y="density", caption=caption)],
    )


@exercise("sample-size")
def sample_size(rng: Generator) -> Blanks:
    error, ratio = int(rng.choice([2, 5, 10])), int(rng.integers(3, 10))
    sd, normal = error * ratio, (1.96 * ratio) ** 2
    return Blanks(
        f"Independent waits have standard deviation {sd} hours. We want a chance of at most 5% that their mean is "
        f"{error} hours or more from μ. Find the least n for which Chebyshev's inequality guarantees this, and the "
        "least n by the normal approximation.",
        blanks={
            "Chebyshev": Number(
                answer=20 * ratio**2,
                exact=True,
                traps=[
                    Trap(20 * ratio, "The bound has the variance over the squared error."),
                    Trap(40 * ratio**2, "Chebyshev's bound already covers both tails, so do not halve the 5%."),
                ],
            ),
            "normal": Number(
                answer=ceil(normal),
                exact=True,
                traps=[
                    Trap(ceil(normal) - 1, "Round up: that n falls just short."),
                    Trap(ceil((1.645 * ratio) ** 2), "That leaves 5% in each tail. The error may have either sign."),
                ],
            ),
        },
        hints=["Ȳ has variance σ²/n.", "With ε for the error, solve σ²/(nε²) ≤ 0.05, and then 1.96σ/√n ≤ ε."],
        solution=f"Here σ/ε = {ratio}. Chebyshev needs n ≥ {ratio}²/0.05 = {20 * ratio**2}. The normal law needs "
        f"n ≥ (1.96 × {ratio})² = {normal:.2f}, so {ceil(normal)}. A guarantee for every law with this variance costs "
        "about five times the data.",
    )


@exercise("slutsky-proof")
def slutsky_proof() -> Proof:
    blank = formulas_in({"x": (-2, 2), "epsilon": (0.1, 1)})
    return Proof(
        "Xₙ → X in law, with distribution functions Fₙ and F, and Dₙ → 0 in probability. F is continuous at x. Prove "
        "that pr(Xₙ + Dₙ ≤ x) → F(x). For ε > 0, write pₙ = pr(|Dₙ| > ε).",
        conditions={
            "law": "Xₙ → X in law",
            "small": "Dₙ → 0 in probability",
            "continuous": "F is continuous at x",
            "independent": "Xₙ and Dₙ are independent",
        },
        steps=[
            TrueStep(
                "above",
                "Let |Dₙ| ≤ ε. Then Xₙ + Dₙ ≤ x forces Xₙ ≤ v, where the least v that will always do is ___.",
                formula=blank("x + epsilon", Trap("x - epsilon", "Dₙ may be as low as −ε, which lets Xₙ exceed x.")),
            ),
            TrueStep(
                "below",
                "Let |Dₙ| ≤ ε. Then Xₙ ≤ u forces Xₙ + Dₙ ≤ x, where the greatest u that will always do is ___.",
                formula=blank("x - epsilon", Trap("x + epsilon", "Leave room for Dₙ to be as high as ε.")),
            ),
            TrueStep("squeeze", "Allow for |Dₙ| > ε: Fₙ(u) − pₙ ≤ pr(Xₙ + Dₙ ≤ x) ≤ Fₙ(v) + pₙ.", after="above below"),
            TrueStep(
                "limit",
                "If ε is such that F has no jump at u or v, these bounds tend to F(u) and F(v) as n grows.",
                after="squeeze",
                uses="law small",
            ),
            TrueStep(
                "end",
                "F has only countably many jumps, so let ε fall to 0 through such values. Both limits tend to F(x).",
                after="limit",
                uses="continuous",
            ),
            FalseStep(
                "The chance that Dₙ is exactly 0 tends to ___.",
                "Dₙ need never be 0: take Dₙ = 1/n. It is only unlikely to exceed a fixed ε in size.",
                formula=blank("1"),
                uses="small",
            ),
            FalseStep(
                "Xₙ − X tends to 0 in probability, and so does Xₙ + Dₙ − X.",
                "Convergence in law does not bring Xₙ near X. Take Xₙ = −X, with X standard normal.",
                uses="law small",
            ),
            FalseStep(
                "By Markov's inequality pₙ ≤ E|Dₙ|/ε, and E|Dₙ| must tend to 0.",
                "Convergence in probability does not control a mean. Take Dₙ = n with chance 1/n, and otherwise 0.",
                uses="small",
            ),
        ],
        hints=[
            "Split on whether |Dₙ| ≤ ε, and trap the probability between two values of Fₙ.",
            "Let n grow with ε fixed. Only then let ε shrink.",
        ],
        solution="Outside an event of vanishing probability, Dₙ moves Xₙ by at most ε, and so small a move hardly "
        "changes F near x. Take X itself for every Xₙ, and you have also proved that convergence in probability "
        "implies convergence in law.",
    )


@exercise("divisor")
def divisor(rng: Generator) -> Number:
    mean, variance = int(rng.integers(2, 6)), int(rng.choice([2, 3, 5, 6, 7]))
    square = variance + mean**2
    return Number(
        f"A random sample has mean {mean} and variance {variance}. Q is the mean of the Yᵢ². The limit law of "
        f"√n(Ȳ − {mean})/Q is normal. Find its variance.",
        answer=variance / square**2,
        traps=[
            Trap(variance / square, "Dividing a variable by b divides its variance by b²."),
            Trap(variance / mean**4, "Q tends to E(Y²), which is more than the square of the mean."),
            Trap(1 / variance, "Q is not centred, so it tends to E(Y²), not to the variance."),
        ],
        hints=["Find the limits of the top and the bottom separately.", "Q → E(Y²) = σ² + μ². Use Slutsky's lemma."],
        solution=f"The top tends in law to N(0, {variance}). By the law of large numbers Q → {variance} + {mean}² = "
        f"{square}. So by Slutsky's lemma the limit has variance {variance}/{square}² = "
        f"{number(variance / square**2)}. It does not matter that Q and Ȳ are dependent, nor whether Q has a variance.",
    )


@exercise("disaster")
def disaster(rng: Generator) -> Blanks:
    variance, jump = int(rng.integers(2, 10)), int(rng.integers(2, 7))
    total = variance + jump**2
    return Blanks(
        f"An estimator Tₙ is drawn from N(θ, {variance}/n), except that with probability 1/n the program fails and "
        f"returns θ + {jump}. Let Xₙ = √n(Tₙ − θ). Find the variance of the limit law of Xₙ, and the limit of var(Xₙ).",
        blanks={
            "of the law": Number(
                answer=variance, traps=[Trap(total, "A failure has vanishing probability, so the law ignores it.")]
            ),
            "of var": Number(
                answer=total,
                traps=[
                    Trap(variance, "That takes convergence in law to give moments. Work out E(Xₙ²) itself."),
                    Trap(variance + jump, "A failure enters the variance through its square."),
                ],
            ),
        },
        hints=[
            "What value does Xₙ take when the program fails?",
            f"Xₙ is N(0, {variance}) with probability 1 − 1/n, and otherwise {jump}√n. Find its first two moments.",
        ],
        solution=f"The distribution function of Xₙ is within 1/n of that of N(0, {variance}), which is therefore the "
        f"limit. But E(Xₙ²) = {variance}(1 − 1/n) + {jump**2}n/n, and E(Xₙ) = {jump}/√n → 0. So var(Xₙ) → {total}. "
        "Intervals from the limit law are right in the limit, while the mean squared error is not.",
    )


@exercise("orders")
def orders() -> Choice:
    return Choice(
        "A random sample has mean 0 and variance 1. Which of these must be true?",
        options=[
            Option("ΣYᵢ = O_p(√n)", "Divided by √n, it has a limit law.", right=True),
            Option("Ȳ = o_p(1/√n)", "√n Ȳ tends to N(0, 1), not to 0. So Ȳ is O_p of this order, but not o_p."),
            Option("√n Ȳ² = o_p(1)", "It is √n Ȳ times Ȳ, which is O_p(1) × o_p(1).", right=True),
            Option("1/Ȳ = O_p(1)", "Ȳ tends to 0, so its reciprocal grows, like √n."),
            Option("ΣYᵢ² = n + o_p(n)", "That is the weak law for the Yᵢ², whose mean is 1.", right=True),
            Option(
                "ΣYᵢ² = n + O_p(√n)", "That is the central limit rate for the Yᵢ², which may have no finite variance."
            ),
        ],
        several=True,
        hints=["Divide each by its stated order. Does the ratio vanish, have a limit law, or grow?"],
        solution="The central limit theorem makes √n Ȳ bounded in probability, but not small. The Yᵢ² have a mean, so "
        "the law of large numbers applies to them. But a central limit theorem for them needs E(Y⁴), and we were not "
        "promised that.",
    )

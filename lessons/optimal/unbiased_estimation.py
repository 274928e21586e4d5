"""Best unbiased estimators: by conditioning, by solving, and with no model."""

from itertools import combinations
from math import exp, expm1

import numpy as np

from tui_infer.core.distributions import Binomial, Poisson
from tui_infer.course.kit import *

MLE = "That is the MLE, which is biased here. Invariance carries an MLE through a function, but not a mean."


@experiment(
    "before-and-after",
    Select("start", "the estimator to condition", options=("share", "first year"), default="share"),
    Real("mu", "the mean count", label="μ", default=1, low=0.1, high=3, stops=(0.1, 0.25, 0.5, 1, 1.5, 2, 3)),
    Whole("n", "the number of years", default=10, low=2, high=40, stops=(2, 5, 10, 20, 40)),
)
def before_and_after(start: str, mu: float, n: int) -> Report:
    used, target, total = n if start == "share" else 1, exp(-mu), Poisson(n * mu)
    blanks, totals = np.arange(used + 1.0), np.arange(total.upper_quantile(1e-6) + 1)
    before, after = target * (1 - target) / used, target**2 * expm1(mu / n)
    marks: list[Mark] = [
        Spikes((1 - 1 / n) ** totals, total.density(totals), "after"),
        Points(blanks / used, Binomial(used, target).density(blanks), "before"),
    ]
    caption = f"Both laws have mean {target:.3f}. The information bound is {number(target**2 * mu / n)}."
    return Report(
        f"Before, the variance is {number(before)}. After, it is {number(after)} from either start.",
        plots=lambda: [Plot(marks, x="estimate of exp(−μ)", y="probability", caption=caption, x_range=(0, 1))],
    )


@exercise("long-wait")
def long_wait() -> Formula:
    return Formula(
        "There are n ≥ 2 independent exponential waits, with an unknown mean and total S. The share Y₁/S has density "
        "(n − 1)(1 − u)ⁿ⁻² on (0, 1). Find the best unbiased estimate of pr(Y > c), for a given c, when the total is "
        "s > c.",
        answer="(1 - c/s)^(n - 1)",
        symbols={"c": (0.5, 3), "s": (4, 20), "n": (2, 12)},
        called=["g(s)", "T"],
        traps=[
            Trap("exp(-n c/s)", MLE),
            Trap("(1 - c/s)^n", "Integrating raises the power from n − 2 to n − 1."),
            Trap("1 - (1 - c/s)^(n - 1)", "That estimates pr(Y ≤ c)."),
            Trap("(n - 1)(1 - c/s)^(n - 2)", "That is the share's density at c/s. You need the area beyond."),
        ],
        hints=[
            "Start from the indicator of Y₁ > c, and condition on S.",
            "Given S = s, the event is Y₁/S > c/s. By Basu's theorem the share is independent of S.",
        ],
        solution="S is complete and sufficient, and the indicator of Y₁ > c is unbiased. So we want pr(Y₁ > c | S = s)"
        ", which is pr(Y₁/S > c/s), since the share is independent of S. Integrating from c/s to 1 gives "
        "(1 − c/s)ⁿ⁻¹. If s ≤ c the estimate is 0. For large n it is near the MLE, exp(−nc/s).",
    )


@exercise("lognormal")
def lognormal(rng: Generator) -> Number:
    n, variance, mean = int(rng.integers(3, 7)), int(rng.integers(2, 5)), int(rng.integers(5, 26)) / 10
    answer = exp(mean - variance / (2 * n))
    return Number(
        f"The logs of {n} concentrations are independent N(μ, {variance}), and their mean is ȳ = {mean}. Find the best "
        "unbiased estimate of the median concentration, exp(μ). If X is N(a, v), exp(X) has mean exp(a + v/2).",
        answer=answer,
        traps=[
            Trap(exp(mean), MLE),
            Trap(exp(mean - variance / 2), "That corrects by the variance of one log. Use the variance of Ȳ."),
            Trap(exp(mean + variance / (2 * n)), "exp(Ȳ) is already too large on average. Divide by the factor."),
        ],
        hints=["Ȳ is complete and sufficient. What is the mean of exp(Ȳ)?", f"Ȳ is N(μ, {variance}/{n})."],
        solution=f"Ȳ is N(μ, {variance}/{n}), so exp(Ȳ) has mean exp(μ) × exp({variance}/{2 * n}). Dividing by the "
        "known factor leaves an unbiased function of the complete sufficient Ȳ, which is therefore best. The estimate "
        f"is exp({mean} − {variance}/{2 * n}) = {number(answer)}.",
    )


@exercise("zero-proof")
def zero_proof() -> Proof:
    blank = formulas_in({"a": (-2, 2), "c": (0.2, 1), "v": (1, 3), "w": (1, 3)})
    return Proof(
        "T is unbiased for m(θ), and all variances are finite. Prove that T is best if and only if it is uncorrelated, "
        "at every θ, with every unbiased estimator of zero, Z. At one θ, write v = var(T), w = var(Z) and "
        "c = cov(T, Z).",
        conditions={
            "best": "T is a best unbiased estimator",
            "uncorrelated": "c = 0 for every Z and θ",
            "complete": "A complete sufficient statistic exists",
        },
        steps=[
            TrueStep(
                "expand",
                "For any Z and any constant a, T + aZ is unbiased, with variance ___.",
                formula=blank("v + 2 a c + a^2 w", Trap("v + a^2 w", "T and Z may be correlated.")),
            ),
            TrueStep(
                "least",
                "Only if: fix θ. When w = 0, so is c. Otherwise choose a to make that variance least, when it is ___.",
                after="expand",
                formula=blank("v - c^2/w", Trap("-c/w", "That is the best a. Put it into the variance.")),
            ),
            TrueStep("zero", "Only if: that least variance cannot be below v, so c = 0.", after="least", uses="best"),
            TrueStep("rival", "If: any unbiased rival R is T + Z, where Z = R − T is an unbiased estimator of zero."),
            TrueStep(
                "larger",
                "If: that rival then has variance ___, which is at least v.",
                after="rival",
                formula=blank("v + w", only="v w"),
                uses="uncorrelated",
            ),
            TrueStep("end", "As θ was arbitrary, both directions are proved.", after="zero larger"),
            FalseStep(
                "Only if: Z has mean zero, so E(TZ) = E(T) E(Z), and c = ___.",
                "That assumes what is to be proved. Y₁ is correlated with Y₁ − Y₂, which has mean zero.",
                formula=blank("0"),
            ),
            FalseStep(
                "Only if: being best, T has a variance equal to the Cramér–Rao bound.",
                "The best estimator often lies above the bound, and the model need not be regular.",
                uses="best",
            ),
            FalseStep(
                "If: by completeness, every such Z is zero with probability 1.",
                "Completeness is not assumed, and would speak only of functions of S. Y₁ − Y₂ is not zero.",
                uses="complete",
            ),
        ],
        hints=[
            "Every unbiased estimator is T plus an unbiased estimator of zero.",
            "The variance of T + aZ is a quadratic in a. When is it least at a = 0?",
        ],
        solution="The best a depends on the θ that we fixed, but it is only a number, so T + aZ is a true estimator. "
        "It need beat T only at that θ. As in least squares, the shortest vector is at right angles to every "
        "direction in which we may move.",
    )


@exercise("above-the-bound")
def above_the_bound() -> Blanks:
    symbols = {"S": (1, 30), "n": (2, 20), "theta": (0.5, 3)}
    blank = formulas_in(symbols)
    return Blanks(
        "The total S of n independent exponential waits with mean θ has E(Sᵏ) = n(n + 1)⋯(n + k − 1)θᵏ, and the "
        "information is n/θ². Find the best unbiased estimator of θ², its variance, and the Cramér–Rao bound for it.",
        blanks={
            "estimator": blank("S^2 / (n (n + 1))", Trap("S^2 / n^2", MLE), only="S n"),
            "variance": blank(
                "theta^4 (4n + 6) / (n (n + 1))",
                Trap("4 theta^4 / n", "That is the bound. Only a linear function of S can attain its bound."),
                Trap("theta^4 (n + 2)(n + 3) / (n (n + 1))", "That is the mean square. Subtract the squared mean."),
                only="theta n",
            ),
            "bound": blank(
                "4 theta^4 / n",
                Trap("theta^2 / n", "That is the bound for θ. Multiply by the squared slope of θ²."),
                Trap("2 theta^3 / n", "The slope enters the bound squared."),
                only="theta n",
            ),
        },
        hints=["Which multiple of S² is unbiased?", "Its mean square comes from E(S⁴). The bound is m′(θ)²/i(θ)."],
        solution="S is complete and sufficient, and E(S²) = n(n + 1)θ². So S²/{n(n + 1)} is best. Its mean square is "
        "θ⁴(n + 2)(n + 3)/{n(n + 1)}, and taking away θ⁴ leaves θ⁴(4n + 6)/{n(n + 1)}. The bound is (2θ)²θ²/n = 4θ⁴/n. "
        "The ratio, (2n + 3)/(2n + 2), exceeds 1 but tends to it.",
    )


@exercise("by-hand")
def by_hand(rng: Generator) -> Number:
    y = [int(each) for each in rng.choice(np.arange(2, 30), 4, replace=False)]
    least = [min(pair) for pair in combinations(sorted(y), 2)]
    return Number(
        f"Four parts lasted {y[0]}, {y[1]}, {y[2]} and {y[3]} months. Their lives are independent, with the same "
        "density, of which we know only that it has a finite variance. A machine needs two such parts, and stops when "
        "either fails. Find the best unbiased estimate of the machine's mean life.",
        answer=sum(least) / 6,
        unit="months",
        traps=[
            Trap(
                (2 * sum(least) + sum(y)) / 16,
                "That also pairs each part with itself, which biases the estimate upwards.",
            ),
            Trap(sum(y) / 4, "That estimates the mean life of one part. The machine lasts for the shorter of two."),
            Trap(sum(y) / 8, "Halving the mean is right for exponential lives, but we have assumed no model."),
        ],
        hints=[
            "Which function of two lives is unbiased?",
            "Average min(yᵢ, yⱼ) over the six pairs of different parts.",
        ],
        solution=f"The kernel is min(y₁, y₂). Over the six pairs it is {', '.join(map(str, least))}, whose mean is "
        f"{sum(least)}/6 = {number(sum(least) / 6)}. This is an unbiased function of the sorted sample, which is "
        "complete and sufficient.",
    )


@exercise("square-of-mean")
def square_of_mean() -> Formula:
    return Formula(
        "There are n independent observations, from any one law with mean μ and variance σ². The average of YᵢYⱼ over "
        "all pairs i < j is unbiased for μ². Find its exact variance.",
        answer="4 mu^2 sigma^2 / n + 2 sigma^4 / (n (n - 1))",
        symbols={"mu": (-2, 2), "sigma": (0.5, 3), "n": (3, 20)},
        called=["var(T)"],
        known={"zeta_1": "mu^2 sigma^2", "zeta_2": "sigma^4 + 2 mu^2 sigma^2"},
        traps=[
            Trap("4 mu^2 sigma^2 / n", "That is only the leading term. At μ = 0 it would make the variance zero."),
            Trap(
                "2 (sigma^4 + 2 mu^2 sigma^2) / (n (n - 1))",
                "That takes the pairs as independent. Those that share an observation are correlated.",
            ),
            Trap(
                "(4 (n - 2) mu^2 sigma^2 + 2 sigma^4) / (n (n - 1))",
                "That takes var(Y₁Y₂) as σ⁴. Work it out as E(Y₁²) E(Y₂²) − μ⁴.",
            ),
        ],
        hints=[
            "Find ζ₂ = var(Y₁Y₂), and ζ₁, the variance of E(Y₁Y₂ | Y₁).",
            "The variance is {4(n − 2)ζ₁ + 2ζ₂}/{n(n − 1)}, and ζ₂ = (μ² + σ²)² − μ⁴.",
        ],
        solution="E(Y₁Y₂ | Y₁) = μY₁, so ζ₁ = μ²σ². And ζ₂ = (μ² + σ²)² − μ⁴ = σ⁴ + 2μ²σ². Then {4(n − 2)ζ₁ + 2ζ₂}/"
        "{n(n − 1)} is 4μ²σ²/n + 2σ⁴/{n(n − 1)}. At μ = 0 the first term goes, and the limit is no longer normal. "
        "This U-statistic is Ȳ² − s²/n again.",
    )


@exercise("which-exist")
def which_exist() -> Choice:
    return Choice(
        "S is binomial, with 3 trials and an unknown chance θ in (0, 1). Which of these have an unbiased estimator? "
        "Choose all that apply.",
        options=[
            Option("θ(1 − θ)", "S(3 − S)/6 is unbiased for it.", right=True),
            Option("(1 − θ)³", "The indicator of S = 0 is unbiased for it.", right=True),
            Option("θ⁴", "The mean of g(S) is a polynomial of degree at most 3. The MLE, (S/3)⁴, is biased."),
            Option("The odds, θ/(1 − θ)", "The odds are unbounded, but no mean can exceed the largest value of g."),
            Option("The standard deviation, √{3θ(1 − θ)}", "The root of an unbiased estimator is not unbiased."),
        ],
        several=True,
        hints=["Write out the mean of g(S), for any four numbers g(0), …, g(3). What kind of function of θ is it?"],
        solution="The mean of g(S) is a polynomial in θ of degree at most 3. Every such polynomial can be had, since "
        "the product of the first k trials is unbiased for θᵏ. Nothing else can, so with any fixed number of trials "
        "the odds and the log odds have no unbiased estimator.",
    )

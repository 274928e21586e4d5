"""The empirical distribution: its band, Kolmogorov's test, quantiles, influence functions and the jackknife."""

from math import pi, sqrt

import numpy as np

from tui_infer.core.distributions import Exponential, Normal
from tui_infer.core.empirical import band_half_width, empirical_cdf, kolmogorov_distance, quantile_coverage
from tui_infer.core.resampling import jackknife
from tui_infer.course.kit import *


def listed(values: Array) -> str:
    return ", ".join(number(each, 5) for each in values)


@figure("absences")
def absences() -> Plot:
    days, y = dataset("absences").numbers("days"), np.linspace(-1, 85, 861)
    caption = f"Half missed at most {np.median(days):.0f} days, but the mean is {days.mean():.1f}."
    return Plot([Curve(y, empirical_cdf(days, y))], x="y (days)", y="share at or below y", caption=caption)


@exercise("covariance")
def covariance() -> Formula:
    return Formula(
        "F̂ is the empirical distribution function of a random sample of size n from F. For points s < t, let a = F(s) "
        "and b = F(t). Find the covariance of F̂(s) and F̂(t).",
        answer="a (1 - b)/n",
        symbols={"a": (0.05, 0.45), "b": (0.5, 0.95), "n": (2, 50)},
        traps=[
            Trap("0", "The same observations go into both. One that is below s is below t too."),
            Trap("-a b/n", "That is for two events that exclude each other. Here one contains the other."),
            Trap("b (1 - a)/n", "Both events occur when Y is at most the smaller point, s."),
            Trap("a (1 - b)", "That is for one observation. Each F̂ is a mean of n."),
        ],
        hints=[
            "Each is a mean of indicators, and different observations are independent.",
            "For one observation, the product of the indicators of Y ≤ s and Y ≤ t is the first of them.",
        ],
        solution="The two indicators of one observation have a product with mean a, so their covariance is a − ab. "
        "Different observations add nothing, so the means have covariance a(1 − b)/n. It is never negative, and "
        "nears the variance as t nears s: the error of F̂ wanders slowly.",
    )


@experiment(
    "band", Whole("n", "the size of the sample", default=100, low=25, high=400, stops=(25, 50, 100, 200, 400)), SEED
)
def band(n: int, seed: int) -> Report:
    u, deciles, half = default_rng(seed).random((n, 1000)), np.arange(1, 10)[:, None] / 10, band_half_width(n)
    errors = np.array([np.count_nonzero(u <= each, axis=0) for each in deciles]) / n - deciles
    ordinary = np.all(np.abs(errors) <= 1.96 * np.sqrt(deciles * (1 - deciles) / n), axis=0)
    distances, wait, y = kolmogorov_distance(u.T), Exponential(1), np.linspace(0, 4, 400)
    seen = empirical_cdf(wait.quantile(u[:, 0]), y)
    edges = [Curve(y, np.clip(seen + side, 0, 1), "band") for side in (-half, half)]
    caption = f"One sample. The band is ±{half:.3f}, and the distance D is {distances[0]:.3f}."
    return Report(
        f"In 1000 samples all nine hold in {ordinary.mean():.0%}, and the band in {np.mean(distances <= half):.0%}.",
        plots=lambda: [Plot([*edges, Curve(y, wait.cdf(y), "true F")], x="y", y="F(y)", caption=caption)],
    )


@exercise("read-band")
def read_band(rng: Generator) -> Interval:
    n, level = int(rng.choice([200, 250, 400, 500])), int(rng.choice([90, 99]))
    count = int(rng.integers(3 * n // 10, 9 * n // 20))
    share, half, alpha = count / n, band_half_width(n, level / 100), (100 - level) / 100
    one_sided, wald = (
        band_half_width(n, 1 - 2 * alpha),
        Normal().upper_quantile(alpha / 2) * sqrt(share * (1 - share) / n),
    )
    return Interval(
        f"Of {n} independent lifetimes, {count} are over 30 days and at most 60. You chose that range after seeing "
        f"the data. What limits for its probability follow from the {level}% DKW band, with no trimming?",
        answer=(share - 2 * half, share + 2 * half),
        traps=[
            Trap((share - half, share + half), "That is for one value of F. This is a difference of two."),
            Trap((share - wald, share + wald), "That is Wald's interval, for a range that was fixed beforehand."),
            Trap(
                (share - 2 * one_sided, share + 2 * one_sided),
                "The band has two sides, so its width has log(2/α), not log(1/α).",
            ),
        ],
        hints=[
            "The probability is F(60) − F(30). How wrong can each term be, within the band?",
            "Solve 2 exp(−2nε²) = α. The two errors may have opposite signs.",
        ],
        solution=f"ε = √{{log(2/{alpha})/{2 * n}}} = {number(half)}. Each of F(60) and F(30) is within ε of its "
        f"estimate, so their difference is within {number(share)} ± {number(2 * half)}, or {number(share - 2 * half)} "
        f"to {number(share + 2 * half)}. A binomial interval would be far shorter, but is valid only for a range "
        "that was fixed beforehand.",
    )


@exercise("free-proof")
def free_proof() -> Proof:
    blank = formulas_in({"u": (0.1, 0.9), "n": (2, 30)})
    return Proof(
        "A random sample of size n has a continuous, strictly increasing F. Let Uᵢ = F(Yᵢ), and let F̂ and Ĝ be the "
        "empirical distribution functions of the Yᵢ and the Uᵢ. Prove that the law of D = sup |F̂(y) − F(y)| is the "
        "same for every such F.",
        conditions={
            "sample": "The Yᵢ are independent, each with distribution function F",
            "inverse": "F is continuous and strictly increasing",
            "large": "n is large",
        },
        steps=[
            TrueStep(
                "events",
                "Each u in (0, 1) is F(y) for just one y, and then Uᵢ ≤ u is the same event as Yᵢ ≤ y.",
                uses="inverse",
            ),
            TrueStep(
                "uniform",
                "So the Uᵢ are independent, each with pr(Uᵢ ≤ u) = ___.",
                after="events",
                formula=blank("u", Trap("1/n", "That is the size of a step in F̂. The event has probability F(y).")),
                uses="sample",
                may_use="inverse",
            ),
            TrueStep("count", "Counting these events in the sample, F̂(y) = Ĝ(u).", after="events", may_use="inverse"),
            TrueStep(
                "same",
                "Hence D is the supremum, over 0 < u < 1, of the distance of Ĝ(u) from ___.",
                after="count",
                formula=blank("u"),
                may_use="inverse",
            ),
            TrueStep(
                "end",
                "So D is a fixed function of the Uᵢ, whose joint law does not involve F.",
                after="uniform same",
                may_use="sample",
            ),
            FalseStep(
                "F(Yᵢ) is the rank of Yᵢ over n, so the least of the Uᵢ is ___.",
                "That is F̂(Yᵢ). The true F gives values that are random, and not equally spaced.",
                formula=blank("1/n"),
                uses="inverse",
            ),
            FalseStep(
                "The errors at different y are independent, so pr(D ≤ d) is a product over y.",
                "They are made from the same observations, and are positively correlated.",
                uses="sample",
            ),
            FalseStep(
                "By Glivenko–Cantelli, D equals ___ for every F.",
                "D tends to 0, but is positive at every n. The claim is about its exact law.",
                formula=blank("0"),
                uses="large",
            ),
        ],
        hints=["Find the law of Uᵢ.", "Change the variable from y to u = F(y). What happens to vertical gaps?"],
        solution="Stretching the horizontal axis changes no vertical gap, and the stretch F makes any such sample "
        "uniform. So one table, or one simulation from the uniform, serves for all. If F has jumps, it passes over "
        "some values of u, and D can only be smaller.",
    )


@exercise("distance")
def distance(rng: Generator) -> Number:
    while True:  # until the widest gap is at the foot of a step, where people forget to look
        y = np.sort(rng.choice(np.arange(2, 20), 5, replace=False))
        u = (y / 20) ** 2
        tops, feet = np.arange(1, 6) / 5 - u, u - np.arange(5) / 5
        if feet.max() > np.abs(tops).max() + 0.02:
            break
    answer = float(kolmogorov_distance(u))
    return Number(
        f"Five darts land {listed(y)} cm from the centre of a board of radius 20 cm. If they fall uniformly over the "
        "board, the distance has F₀(y) = (y/20)². Find Kolmogorov's D.",
        answer=answer,
        traps=[
            Trap(float(np.abs(tops).max()), "That looks only at the top of each step. Look at its foot too."),
            Trap(answer * sqrt(5), "That is D√n, which we refer to the limit law. Give D itself."),
        ],
        hints=["Work out F₀ at each value.", "At the i-th value F̂ jumps from (i − 1)/5 to i/5. Compare F₀ with both."],
        solution=f"F₀ is {listed(u)}. The steps rise from 0, 0.2, 0.4, 0.6 and 0.8, each by 0.2. The widest gap is "
        f"just before y = {y[feet.argmax()]}, where F̂ is still {number(feet.argmax() / 5)}. So D = {number(answer)}.",
    )


@exercise("quartile")
def quartile(rng: Generator) -> Number:
    n, upper = int(rng.integers(9, 15)), int(rng.integers(5, 8))
    answer = quantile_coverage(n, 1, upper, 0.25)
    return Number(
        f"A random sample of size {n} comes from a continuous law. What is the probability that its lower quartile, "
        f"the true 0.25 quantile, lies between the smallest observation and the {upper}th smallest?",
        answer=answer,
        traps=[
            Trap(
                quantile_coverage(n, 1, upper + 1, 0.25),
                f"If {upper} values are below the quartile, then so is the upper limit. Stop at {upper - 1}.",
            ),
            Trap(answer + 0.75**n, "If no value is below the quartile, the interval lies above it and misses."),
            Trap(quantile_coverage(n, 1, upper), "That is for the median. Each value is below with chance ¼."),
        ],
        hints=[
            "How many observations must fall below the quartile?",
            f"That number is binomial, with {n} trials and chance ¼. Add its probabilities from 1 to {upper - 1}.",
        ],
        solution=f"The number N below the quartile is binomial, with {n} trials and chance ¼. The interval covers if "
        f"1 ≤ N ≤ {upper - 1}, which has probability {answer + 0.75**n:.4f} − {0.75**n:.4f} = {answer:.3f}. No lower "
        "limit from the sample can do better than the smallest value, so a far quantile needs a large sample.",
    )


@exercise("influence")
def influence() -> Formula:
    return Formula(
        "Households have sizes Y, with mean μ. The mean size of the household that a random *person* lives in is the "
        "functional T = E(Y²)/E(Y). Find its influence function at y, in terms of μ and the true value T.",
        answer="y (y - T)/mu",
        symbols={"y": (1, 9), "mu": (1.5, 3), "T": (3.2, 5)},
        called=["IF(y)", "IF"],
        known={"E(Y^2)": "T mu"},
        traps=[
            Trap("(y^2 - T mu)/mu", "That moves only the top. The mean below moves too."),
            Trap("(y^2 - T mu)/(y - mu)", "The derivative of a ratio is not the ratio of the derivatives."),
            Trap("y - T", "That is T for the point y alone, less T(F). But T is not linear in F."),
            Trap("y (y - T)", "A factor 1/μ from the quotient rule is lost."),
        ],
        hints=[
            "Move a share ε to y, and write down the new top and bottom.",
            "They change at rates y² − Tμ and y − μ. Use the quotient rule.",
        ],
        solution="E(Y²) = Tμ has influence y² − Tμ, and E(Y) has y − μ. By the quotient rule the ratio has "
        "{y² − Tμ − T(y − μ)}/μ = y(y − T)/μ. Its mean is 0, as it must be. It grows like y², so the estimate is very "
        "sensitive to large households, and its variance needs a fourth moment.",
    )


@exercise("by-hand")
def by_hand(rng: Generator) -> Blanks:
    y = 2.0 * np.sort(rng.choice(np.arange(1, 9), 3, replace=False)) + rng.integers(0, 2)
    result = jackknife(lambda each: each.mean(axis=-1) ** 2, y)
    t, bias, se, left_out = float(result.estimate), float(result.bias), float(result.se), result.left_out
    return Blanks(
        f"Three measurements of the side of a square are {listed(y)}. We estimate its area by t = ȳ². Find the "
        "jackknife's estimates of the bias and the standard error of t.",
        blanks={
            "bias": Number(
                answer=bias,
                traps=[
                    Trap(bias / 2, "That is t̄ − t. Multiply by n − 1."),
                    Trap(t - bias, "That is the corrected estimate. Give the bias that it takes off."),
                ],
            ),
            "se": Number(
                answer=se,
                traps=[
                    Trap(se / 2, "That treats the left-out values as independent. The factor is (n − 1)/n."),
                    Trap(se**2, "That is the variance. Take its square root."),
                ],
            ),
        },
        hints=[
            "Square the mean of each pair, and find the mean t̄ of these three values.",
            "The bias is (n − 1)(t̄ − t). The variance is (n − 1)/n times the sum of squares about t̄.",
        ],
        solution=f"Here t = {number(t, 6)}. The left-out values are {listed(left_out)}, with mean "
        f"{number(left_out.mean(), 6)}. Twice the difference is the bias, {number(bias)}. Their sum of squares about "
        f"their mean is {number(1.5 * se**2, 6)}, and the root of two thirds of that is {number(se)}. The true bias "
        "of Ȳ² is σ²/n, and the jackknife has found exactly s²/n.",
    )


@exercise("bias-proof")
def bias_proof() -> Proof:
    blank = formulas_in({"theta": (1, 3), "a": (0.5, 3), "b": (0.5, 3), "n": (3, 12)})
    return Proof(
        "On a random sample of any size m, an estimator has mean θ + a/m + b/m². T is its value on n observations, "
        "and M is the mean of its n leave-one-out values. Find the bias of the corrected estimate "
        "C = T − (n − 1)(M − T), and so prove that it is of order 1/n².",
        conditions={
            "sample": "The observations are a random sample",
            "mean": "At size m the mean is θ + a/m + b/m²",
            "normal": "The estimator is normal",
        },
        steps=[
            TrueStep("smaller", "Any n − 1 of the observations are a random sample from the same law.", uses="sample"),
            TrueStep(
                "left",
                "So the leave-one-out values all have one mean, and E(M) = ___.",
                after="smaller",
                formula=blank(
                    "theta + a/(n - 1) + b/(n - 1)^2",
                    Trap("theta + a/n + b/n^2", "Each of them uses only n − 1 observations."),
                ),
                uses="mean",
                may_use="sample",
            ),
            TrueStep("linear", "Collect terms and take means: E(C) = nE(T) − (n − 1)E(M)."),
            TrueStep(
                "end",
                "Put in both means. The terms in a cancel, and E(C) − θ = ___, which is of order 1/n².",
                after="left linear",
                formula=blank(
                    "-b/(n (n - 1))",
                    Trap("0", "The terms in b are b/n and b/(n − 1), which do not quite cancel."),
                    Trap("b/n^2", "The correction changes the term in b as well."),
                ),
                may_use="mean sample",
            ),
            FalseStep(
                "The n leave-one-out values are independent of each other.",
                "Any two share n − 2 observations. Happily, the mean of a sum needs no independence.",
                uses="sample",
            ),
            FalseStep(
                "Between them the leave-one-out values use all the data, so E(M) − E(T) = ___.",
                "Each has the bias of a sample of n − 1, and averaging does not change a mean.",
                formula=blank("0"),
                uses="mean",
            ),
        ],
        hints=["What is the mean of one leave-one-out value?", "Write C as nT − (n − 1)M."],
        solution="We see the bias at two sample sizes, and extrapolate in 1/m to an infinite sample. If b = 0 the "
        "correction is exact: it turns the variance with divisor n into that with divisor n − 1. It may add "
        "variance, though, so it need not lower the mean squared error.",
    )


@experiment(
    "jackknife-median",
    Select("estimator", "the statistic", options=("median", "mean"), default="median"),
    Whole("n", "the size of each sample", default=80, low=10, high=80, stops=(10, 20, 40, 80)),
    SEED,
)
def jackknife_median(estimator: str, n: int, seed: int) -> Report:
    y = np.sort(default_rng(seed).standard_normal((200, n)))
    if estimator == "mean":
        ratio = jackknife(lambda each: each.mean(axis=-1), y).se * sqrt(n)
    else:  # leaving out a value keeps the rest in order
        ratio = jackknife(lambda each: each[..., [(each.shape[-1] - 1) // 2, each.shape[-1] // 2]].mean(-1), y).se
        ratio = ratio / sqrt(pi / (2 * n))
    low, high = np.quantile(ratio, [0.1, 0.9])
    marks: list[Mark] = [Histogram(ratio, bins=np.linspace(0, 4, 33)), VLine(1)]
    caption = "A reliable standard error would give ratios near 1."
    return Report(
        f"The middle 80% of the ratios run from {low:.2f} to {high:.2f}.",
        plots=lambda: [Plot(marks, x="jackknife se / large-sample sd", y="density", caption=caption)],
    )

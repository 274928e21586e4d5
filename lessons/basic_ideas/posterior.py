"""Posterior distributions: the conjugate normal analysis, and conflict between prior and data."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.elementary import NormalSample
from tui_infer.course.kit import *

DARWIN_MEAN = float(dataset("darwin").numbers("difference").mean())
DARWIN_SIGMA = 38


@exercise("mean-formula")
def mean_formula() -> Formula:
    return Formula(
        """The posterior satisfies

    −2 log f(μ | y) = n(ȳ − μ)²/σ² + (μ − m)²/v + constant.

Write this as Aμ² − 2Bμ + constant, and so give the posterior mean B/A.""",
        answer="(n ybar/sigma^2 + m/v) / (n/sigma^2 + 1/v)",
        symbols={"ybar": (-5, 5), "sigma": (0.5, 4), "n": (2, 30), "m": (-5, 5), "v": (0.2, 6)},
        known={"A": "n/sigma^2 + 1/v", "B": "n ybar/sigma^2 + m/v"},
        traps=[
            Trap(
                "(ybar sigma^2/n + m v) / (sigma^2/n + v)",
                "That weights each source by its variance, so the vaguer one counts for more. Use the reciprocals.",
            ),
            Trap(
                "(ybar/sigma^2 + m/v) / (1/sigma^2 + 1/v)",
                "That is for one observation. The mean of n has variance σ²/n.",
            ),
            Trap("(n ybar/sigma + m/v) / (n/sigma + 1/v)", "σ is a standard deviation: the exponent has σ²."),
            Trap("(n ybar/sigma^2 + m/v^2) / (n/sigma^2 + 1/v^2)", "v is already a variance, so it is not squared."),
            Trap("n ybar/sigma^2 + m/v", "That is B. Divide it by A."),
        ],
        hints=[
            "Multiply out both squares, and keep only the terms that contain μ.",
            "The first square gives (n/σ²)μ² − 2(nȳ/σ²)μ. The second gives the like, with 1/v and m.",
        ],
        solution="""The terms in μ² give A = n/σ² + 1/v, and those in μ give B = nȳ/σ² + m/v. So the mean is

    (nȳ/σ² + m/v)/(n/σ² + 1/v),

an average of ȳ and m.""",
    )


def other_update(rng: Generator) -> dict[str, object]:
    root_n, se = rng.integers(2, 5), rng.integers(2, 4)
    return {"n": root_n**2, "sigma": se * root_n, "ybar": rng.integers(2, 10), "v": rng.choice([1, 16, 25])}


@exercise("update", draw=other_update)
def update(n: int = 4, sigma: int = 2, ybar: int = 3, v: int = 4) -> Blanks:
    posterior, error = NormalSample(n, ybar, sigma=sigma).posterior(Normal(0, sqrt(v))), sigma**2 / n
    mean, variance = float(posterior.mean), float(posterior.variance())
    return Blanks(
        f"A sample of {n} normal readings, with σ = {sigma} known, has mean ȳ = {ybar}. The prior for μ is N(0, {v}): "
        f"its variance is {v}. Give the posterior mean and variance.",
        blanks={
            "mean": Number(
                answer=mean,
                traps=[
                    Trap(ybar - mean, "That weights by variances. The more precise source must count for more."),
                    Trap(
                        ybar / (1 + sqrt(error / v)),
                        "That uses standard deviations. Precision is one over the variance.",
                    ),
                    Trap(
                        ybar / 2,
                        f"That weights them equally. But ȳ has variance σ²/n = {error:g}, against the prior's {v}.",
                    ),
                ],
            ),
            "variance": Number(
                answer=variance,
                traps=[
                    Trap(sqrt(variance), "That is the posterior standard deviation. Square it."),
                    Trap(1 / variance, "That is the posterior precision. The variance is its reciprocal."),
                    Trap(
                        1 / (1 / sigma**2 + 1 / v),
                        f"That takes the data's precision as 1/σ², as for one reading. The sample has {n}/σ².",
                    ),
                    Trap(error + v, "That adds the variances, as if data made us less sure. Add the precisions."),
                ],
            ),
        },
        hints=[
            "Find the two precisions, n/σ² and 1/v.",
            f"They are {number(1 / error)} and {number(1 / v)}. Their sum is the posterior precision, and their shares "
            "of it are the weights.",
        ],
        solution=f"The precisions are {n}/{sigma}² = {number(1 / error)} and 1/{v}, which add to "
        f"{number(1 / variance)}. The variance is the reciprocal, {number(variance)}. The data's share of the "
        f"precision is {number(mean / ybar)}, and the prior mean is 0, so the mean is {number(mean / ybar)} × {ybar} = "
        f"{number(mean)}.",
    )


@experiment(
    "prior-and-data",
    Real("m", "the prior mean", default=-60, low=-100, high=100, step=10),
    Real("v", "the prior variance", default=100, low=1, high=1e6, stops=(1, 4, 25, 100, 400, 2500, 1e4, 1e6)),
    Whole("n", "the number of pairs", default=15, low=1, high=1000, stops=(1, 2, 5, 15, 30, 60, 150, 1000)),
)
def prior_and_data(m: float, v: float, n: int) -> Report:
    sample, prior = NormalSample(n, DARWIN_MEAN, sigma=DARWIN_SIGMA), Normal(m, sqrt(v))
    posterior, conflict = sample.posterior(prior), abs(float(sample.conflict(prior)))
    mu = np.linspace(min(m - 35, -50), max(m + 35, 70), 600)
    laws = {"posterior": posterior, "prior": prior, "likelihood": Normal(sample.mean, sample.se)}
    caption = f"The data have {percent(sample.data_weight(prior), 2)} of the weight."
    message = f"ȳ is {number(conflict, 2)} standard deviations from where the prior expected it."
    return Report(
        f"The posterior has mean {number(float(posterior.mean), 3)} and sd {posterior.sd:.2f}; "
        f"pr(M > 0 | y) = {posterior.sf(0.0):.3f}.",
        warnings=[Notice(code="conflict", message=message)] if conflict > 3 else [],
        plots=lambda: [
            Plot([Curve(mu, law.density(mu), name) for name, law in laws.items()], x="μ", y="density", caption=caption)
        ],
    )


@exercise("conflict")
def conflict(rng: Generator) -> Number:
    m, v, gap = int(rng.integers(40, 80)), int(rng.choice([2, 3, 5])), int(rng.integers(9, 16))
    n, sigma = [(9, 6), (4, 4), (16, 12), (25, 15)][rng.integers(4)]
    error = sigma**2 // n
    answer = float(NormalSample(n, m + gap, sigma=sigma).conflict(Normal(m, sqrt(v))))
    return Number(
        f"The prior for μ has mean {m} and variance {v}. Then {n} readings, with σ = {sigma}, average {m + gap}. By "
        "how many standard deviations does ȳ exceed what the prior predicted?",
        answer=answer,
        also=[gap / round(sqrt(v + error), 2)],
        traps=[
            Trap(gap / sqrt(v), "That allows for doubt about μ, but not for the sampling error of ȳ."),
            Trap(gap / sqrt(error), "That allows for sampling error, but not for the prior's own doubt about μ."),
            Trap(
                gap / (sqrt(v) + sqrt(error)), "Independent errors add their variances, not their standard deviations."
            ),
            Trap(gap * sqrt(1 / v + 1 / error), "That uses the posterior's spread. For a prediction, variances add."),
        ],
        hints=["Before the data, what is the variance of Ȳ?", f"It is v + σ²/n = {v} + {error}. Standardise ȳ − m."],
        solution=f"The prior predicts Ȳ with mean {m} and variance {v} + {sigma}²/{n} = {v + error}. So ȳ is "
        f"{gap}/√{v + error} = {number(answer)} standard deviations too high: "
        + ("a clear conflict." if answer > 3 else "enough to raise doubts."),
    )


@exercise("credible")
def credible(rng: Generator) -> Interval:
    m, v, n = int(rng.integers(1, 4)), int(rng.choice([2, 3, 5])), int(rng.choice([20, 25, 30]))
    sigma, ybar = int(rng.choice([3, 4])), m + int(rng.integers(3, 5))
    sample = NormalSample(n, ybar, sigma=sigma)
    posterior, k = sample.posterior(Normal(m, sqrt(v))), Normal().quantile(0.975)
    mean, sd = float(posterior.mean), float(posterior.sd)
    return Interval(
        f"The prior for μ is normal with mean {m} and variance {v}. Then {n} normal readings, with σ = {sigma} known, "
        f"average {ybar}. Give the central 95% credible interval.",
        answer=(mean - k * sd, mean + k * sd),
        also=[(c - 1.96 * s, c + 1.96 * s) for c, s in [(mean, sd), (round(mean, 2), round(sd, 3))]],
        traps=[
            Trap((mean - k * sd**2, mean + k * sd**2), "That uses the posterior variance. It takes its square root."),
            Trap(
                (ybar - k * sample.se, ybar + k * sample.se),
                "That is the confidence interval: it leaves out the prior.",
            ),
            Trap((ybar - k * sd, ybar + k * sd), "The width is right, but the centre is the posterior mean, not ȳ."),
        ],
        hints=[
            "Find the posterior first: add the precisions, then weight the two means.",
            f"Its precision is {n}/{sigma**2} + 1/{v} = {number(sd**-2)}. The interval is its mean ± 1.96 of its sds.",
        ],
        solution=f"The precision is {n}/{sigma**2} + 1/{v} = {number(sd**-2)}, so the posterior sd is {number(sd)}. "
        f"The mean is ({ybar} × {n}/{sigma**2} + {m}/{v})/{number(sd**-2)} = {number(mean)}. The interval is "
        f"{number(mean)} ± 1.96 × {number(sd)}.",
    )


@exercise("agreement")
def agreement() -> Choice:
    return Choice(
        "For a normal mean with σ known, a 95% credible interval from a normal prior is set beside the 95% "
        "confidence interval. Which of these are true?",
        several=True,
        options=[
            Option("The credible interval is always the shorter.", "The prior adds precision 1/v.", right=True),
            Option(
                "The credible interval holds any fixed μ in at least 95% of samples.",
                "It is pulled towards the prior mean m. For a true μ far from m it hardly ever covers.",
            ),
            Option(
                "For a fixed prior, the two come to agree as n grows.",
                "The data's precision n/σ² swamps 1/v.",
                right=True,
            ),
            Option(
                "Where their ends agree, they make the same statement.",
                "One is a probability for M given y; the other is a rate of success over samples, for any μ.",
            ),
        ],
        hints=["With the prior N(m, v), compare the precisions n/σ² + 1/v and n/σ². Where is each interval centred?"],
        solution="The prior always adds precision, but its share fades as n grows. The price of the shorter interval "
        "is a pull towards m: coverage is 95% on average over the prior, not at each μ. And equal numbers need not "
        "mean the same thing.",
    )

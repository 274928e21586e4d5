"""When the model is wrong: the Kullback–Leibler limit and the sandwich."""

from collections.abc import Iterator
from functools import partial
from math import log, pi, sqrt

import numpy as np
from scipy import special

from tui_infer.core.distributions import Binomial, Exponential, Gamma, LogNormal, NegativeBinomial, Normal, Poisson
from tui_infer.course.kit import *

Z = float(Normal().quantile(0.975))
SIZES = np.array([3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200])


@exercise("discrepancy")
def discrepancy(rng: Generator) -> Blanks:
    none, one = int(rng.choice([35, 45, 50, 55, 60])), int(rng.choice([10, 15, 20]))
    g = np.array([none, one, 100 - none - one]) / 100
    theta = float(g[1] / 2 + g[2])
    f = Binomial(2, theta).density(np.arange(3.0))
    kl = float(g @ np.log(g / f))
    return Blanks(
        f"The number of twins in a pair who have a trait is 0, 1 or 2, with true probabilities {g[0]:g}, {g[1]:g} and "
        f"{g[2]:g}. You wrongly fit a binomial with two trials and chance θ. Find the limit of the MLE, and the "
        "Kullback–Leibler discrepancy there, with natural logarithms.",
        blanks={
            "limit": Number(answer=theta, traps=[Trap(2 * theta, "That is the mean count. There are two trials.")]),
            "KL": Number(
                answer=kl,
                also=[float(g @ np.log(g / [float(f"{each:.3g}") for each in f])), float(g @ np.log(g / f.round(3)))],
                traps=[
                    Trap(
                        float(f @ np.log(f / g)), "That averages under the model. KL averages log(g/f) under the truth."
                    ),
                    Trap(-kl, "That is the mean of log(f/g). A discrepancy is never negative."),
                ],
            ),
        },
        hints=[
            "The MLE is half the sample mean. What does that tend to?",
            "Work out f = (1 − θ)², 2θ(1 − θ) and θ² at the limit. Then add up g log(g/f).",
        ],
        solution=f"The MLE ȳ/2 tends to half the true mean, {number(theta)}. The binomial probabilities there are "
        f"{', '.join(map(number, f))}, and Σ g log(g/f) = {number(kl, 3)}. The fit has too many mixed pairs, since "
        "twins are alike. Yet θ_G is the true share of individuals with the trait.",
    )


@experiment(
    "nearest",
    Real("shape", "of the true gamma distribution", default=2, low=0.5, high=20, stops=(0.5, 1, 2, 3, 5, 10, 20)),
)
def nearest(shape: float) -> Report:
    mean_log, var_log = float(special.digamma(shape)) - log(shape), float(special.polygamma(1, shape))
    truth, lognormal = Gamma(shape, shape), LogNormal(mean_log, sqrt(var_log))
    own = shape * log(shape) - special.gammaln(shape) + (shape - 1) * mean_log - shape  # the true mean of log g(Y)
    by_exponential, by_lognormal = max(own + 1, 0), own + mean_log + (log(2 * pi * var_log) + 1) / 2
    y = np.linspace(0.02, 3, 200)
    marks: list[Mark] = [
        Curve(y, truth.density(y), "truth"),
        Curve(y, Exponential(1).density(y), "exponential"),
        Curve(y, lognormal.density(y), "lognormal"),
    ]
    caption = f"KL is {number(by_exponential, 2)} for the exponential and {number(by_lognormal, 2)} for the lognormal."
    return Report(
        f"The fitted means tend to 1 (exponential) and {number(lognormal.expectation(), 3)} (lognormal).",
        plots=lambda: [Plot(marks, x="y", y="density", caption=caption)],
    )


@exercise("laplace")
def laplace() -> Formula:
    return Formula(
        "You fit the density ½ exp(−|y − θ|) by maximum likelihood. The data are really exponential, with mean μ. "
        "Find the limit of θ̂, with no rounded constants.",
        answer="mu log(2)",
        symbols={"mu": (0.5, 5)},
        known={"pr(Y>theta)": "exp(-theta/mu)", "E(U)": "2 exp(-theta/mu) - 1"},
        called=["theta_hat"],
        traps=[
            Trap("mu", "θ is the mean in the model, but this score does not match means. Write it down."),
            Trap("log(2) / mu", "Here μ is the mean, so the rate is 1/μ."),
        ],
        hints=[
            "The score of one observation is +1 if y > θ, and −1 if y < θ.",
            "Its true mean is zero when pr(Y > θ) = ½. Under the truth, pr(Y > θ) = exp(−θ/μ).",
        ],
        solution="The score is the sign of y − θ, with true mean pr(Y > θ) − pr(Y < θ). That is zero at the true "
        "median: exp(−θ/μ) = ½, so θ_G = μ log 2. In the model, θ was both the mean and the median. Outside it, the "
        "score decides which meaning survives.",
    )


def covered(y: Array, mean: float) -> Array:
    """For each of `SIZES`, the share of rows whose first n values cover the mean: by the model, and by the sandwich."""
    average, square = (np.cumsum(each, axis=1)[:, SIZES - 1] / SIZES for each in (y, y * y))
    variances = np.array([average, square - average**2])
    return np.asarray(np.mean(SIZES * (average - mean) ** 2 <= Z**2 * variances, axis=1))


def coverage_plot(shares: Array, ratio: float) -> list[Plot]:
    marks: list[Mark] = [
        Curve(SIZES, 100 * shares[0], "model"),
        Curve(SIZES, 100 * shares[1], "sandwich"),
        HLine(95, "95%"),
    ]
    caption = f"At n = 5 they cover {percent(shares[0, 1], 2)} and {percent(shares[1, 1], 2)}, where 95% is promised."
    return [Plot(marks, x="n", y="coverage (%)", caption=caption, x_log=True, y_range=(60 if ratio <= 4 else 40, 100))]


@experiment(
    "coverage",
    Real("ratio", "the true variance over the mean", default=4, low=1, high=10, stops=(1, 1.5, 2, 4, 6, 10)),
    SEED,
)
def coverage(ratio: float, seed: int) -> Iterator[Report]:
    rng, law = default_rng(seed), Poisson(5) if ratio == 1 else NegativeBinomial(5, 5 / (ratio - 1))
    total, batches = np.zeros((2, SIZES.size)), 10
    for done in range(1, batches + 1):
        total += covered(law.sample(rng, (500, int(SIZES[-1]))), 5)
        shares = total / done
        yield Report(
            f"At n = 200 the model covers {shares[0, -1]:.0%}, and the sandwich {shares[1, -1]:.0%}.",
            plots=partial(coverage_plot, shares, ratio),
            progress=done / batches,
        )


@exercise("limit", draw=lambda rng: {"ratio": rng.choice([2.5, 3.5, 5, 6, 7, 9])})
def limit(ratio: float = 3) -> Number:
    def within(reach: float) -> float:
        return 1 - 2 * Normal().sf(reach)

    reach, k = Z / sqrt(ratio), f"{ratio:g}"
    return Number(
        f"Independent counts have mean μ and variance {k}μ. The Poisson model gives the interval ȳ ± 1.96√(ȳ/n) for μ. "
        "Find its coverage as n → ∞, as a probability. You can type `Phi(x)` for Φ(x).",
        answer=within(reach),
        also=[within(round(reach, 2))],
        traps=[
            Trap(
                within(Z / ratio),
                f"The variance is {k} times too small, so the standard error is √{k} times too small.",
            ),
            Trap(0.95, "That is the nominal level. The interval is too short, by the same factor at every n."),
            Trap(Normal().cdf(reach), "That allows a miss on one side only."),
            Trap(within(Z * sqrt(ratio)), "The true spread is larger than the model's, so coverage goes down."),
        ],
        hints=[f"The true standard error is √({k}μ/n). How many of those does the interval reach on each side?"],
        solution=f"The score is (y − μ)/μ, so A = 1/μ and B = {k}/μ, and the sandwich is {k}μ/n. The interval reaches "
        f"1.96/√{k} = {reach:.3f} true standard errors each way, and covers with probability 2Φ({reach:.3f}) − 1 = "
        f"{within(reach):.3f}. A nominal 5% test rejects the truth {1 - within(reach):.0%} of the time.",
    )


@exercise("by-hand")
def by_hand(rng: Generator) -> Blanks:
    mean, small, large = int(rng.integers(6, 10)), int(rng.integers(1, 4)), int(rng.integers(4, 7))
    y = mean + np.array([-large, small, -small - 1, 2 * large + 1, -large])
    total, squares = int(y.sum()), int(((y - mean) ** 2).sum())
    return Blanks(
        f"Five counts are {', '.join(map(str, y))}. Fit a Poisson model with log mean β, for which one observation has "
        "the score y − exp(β). Give the standard error of β̂ from the model, and from the sandwich with no "
        "small-sample correction.",
        blanks={
            "model": Number(
                answer=1 / sqrt(total),
                traps=[
                    Trap(sqrt(mean / 5), "That is the standard error of the mean. We want that of its logarithm."),
                    Trap(1 / total, "That is the variance. Take its square root."),
                ],
            ),
            "sandwich": Number(
                answer=sqrt(squares) / total,
                traps=[
                    Trap(sqrt(squares) / 5, "That is for the mean. We want the standard error of its logarithm."),
                    Trap(sqrt(squares / total), "That has only one slice of bread. Divide Σu² by ĵ twice."),
                    Trap(sqrt(squares * 5 / 4) / total, "That has the correction n/(n − 1). Use the plain sum Σu²."),
                    Trap(1 / sqrt(squares), "That inverts the filling alone. The variance is Σu²/ĵ²."),
                ],
            ),
        },
        hints=[f"exp(β̂) = ȳ = {mean}, and ĵ = n exp(β̂).", "The two variances are 1/ĵ and Σ(y − ȳ)²/ĵ²."],
        solution=f"Here ĵ = 5 × {mean} = {total} and Σu² = Σ(y − {mean})² = {squares}. The model gives 1/√{total} = "
        f"{number(1 / sqrt(total), 3)}, and the sandwich √{squares}/{total} = {number(sqrt(squares) / total, 3)}. The "
        "model's error depends on the total alone. Only the sandwich looks at the scatter.",
    )


@exercise("variance")
def variance() -> Formula:
    return Formula(
        "You fit N(0, v) to n independent observations, with the score u = (y² − v)/(2v²) for each. They do have mean "
        "0 and variance v, but are not normal: E(Y⁴) = κv². Find the large-sample variance of the MLE of v.",
        answer="(kappa - 1) v^2 / n",
        symbols={"kappa": (1.5, 9), "v": (0.5, 4), "n": (10, 200)},
        called=["var(v_hat)"],
        known={"var(u)": "(kappa - 1)/(4 v^2)", "var(Y^2)": "(kappa - 1) v^2"},
        traps=[
            Trap("2 v^2 / n", "That is 1/(nA), the model's own answer. It is right only if κ = 3."),
            Trap("kappa v^2 / n", "The variance of Y² is E(Y⁴) less the square of E(Y²)."),
            Trap("4 v^2 / ((kappa - 1) n)", "That is 1/(nB). The sandwich is B/(nA²)."),
        ],
        hints=[
            "B = var(Y²)/(4v⁴). For A, differentiate u in v and put in E(Y²) = v.",
            "A = 1/(2v²). Now form B/(nA²).",
        ],
        solution="A = 1/(2v²) and B = (κ − 1)/(4v²), so B/(nA²) = (κ − 1)v²/n. A normal distribution has κ = 3, which "
        "gives the model's 2v²/n. This is why normal-theory limits for a variance are unsafe at any n, while those "
        "for a mean, where A = B for any shape with a finite variance, are safe in large samples.",
    )


@exercise("cannot")
def cannot() -> Choice:
    return Choice(
        "Each analyst has a large sample, and uses the sandwich with one score for each row of data. Whose 95% "
        "interval can be trusted?",
        options=[
            Option(
                "One who fits a lognormal to gamma lifetimes, and wants their mean.",
                "The interval closes in on the lognormal's θ_G, which gives the wrong mean. Its coverage tends to 0.",
            ),
            Option(
                "One who has ten correlated counts from each patient, a row for each count.",
                "The filling adds variances as if the rows were independent. Scores must first be summed by patient.",
            ),
            Option(
                "One who wants a treatment's effect, and leaves out a cause of both treatment and outcome.",
                "The fit estimates the association, precisely. No standard error turns that into the effect.",
            ),
            Option(
                "One who fits a true straight line by least squares, to independent errors with unequal variances.",
                "At the true line the score averages zero, and the squared residuals pick up the variances.",
                right=True,
            ),
        ],
        hints=["Ask two things. Does the estimate tend to what is wanted? Are the rows independent?"],
        solution="Only the straight line passes both checks. The sandwich repairs a wrong variance. It cannot repair a "
        "wrong target, or dependence that it has not been told about.",
    )


@exercise("limit-proof")
def limit_proof() -> Proof:
    blank = formulas_in({"a": (1, 2), "b": (0.1, 0.9), "r": (2, 9), "epsilon": (0.01, 0.1)})
    return Proof(
        "We fit f(y; θ) to a random sample from g, which need not be in the model. The only values allowed are θ_G, "
        "which alone has the least Kullback–Leibler discrepancy b, and r rivals. Prove that pr(θ̂ = θ_G) → 1. For a "
        "rival θ, let a = KL(θ), which is finite, and D = log f(Y; θ_G) − log f(Y; θ).",
        conditions={
            "sample": "The observations are independent, each with density g",
            "nearest": "Every rival has a > b",
            "finite": "There are finitely many rivals",
            "true": "g is a member of the model",
        },
        steps=[
            TrueStep(
                "mean",
                "Add and subtract log g(Y). Under g, the mean of D is ___.",
                formula=blank(
                    "a - b",
                    Trap("b - a", "KL has log f with a minus sign: the nearer member has the higher mean."),
                    Trap("a", "That takes θ_G to fit perfectly. Its own discrepancy need not be 0."),
                ),
            ),
            TrueStep(
                "average",
                "{l(θ_G) − l(θ)}/n is an average of n values of D. It tends in probability to the mean of D.",
                uses="sample",
            ),
            TrueStep(
                "beaten",
                "That limit is positive. So for each rival, pr{l(θ) ≥ l(θ_G)} → 0.",
                after="mean average",
                uses="nearest",
                may_use="sample",
            ),
            TrueStep("some", "θ̂ can differ from θ_G only if some rival has l(θ) ≥ l(θ_G)."),
            TrueStep(
                "end",
                "For any ε > 0, all the rivals' chances are below ε once n is large. Add them: pr(θ̂ ≠ θ_G) < ___, "
                "which is as small as we like.",
                after="beaten some",
                formula=blank(
                    "r epsilon",
                    Trap("epsilon", "That is for one rival. Any of them might win."),
                    Trap("epsilon^r", "It takes only one rival to win, not all."),
                ),
                uses="finite",
                may_use="sample nearest",
            ),
            FalseStep(
                "θ_G has the least discrepancy, so l(θ_G) > l(θ) in every sample.",
                "It has the highest log likelihood on average. In any one sample a rival may beat it.",
                uses="nearest",
            ),
            FalseStep(
                "Under g, the mean of f(Y; θ)/f(Y; θ_G) is ∫ f(y; θ) dy = ___.",
                "The denominator cancels only if it is g. That step belongs to the proof for a true model.",
                formula=blank("1"),
                uses="true",
            ),
        ],
        hints=[
            "Compare θ_G with one rival at a time, by the law of large numbers.",
            "The chance that at least one of several events occurs is at most the sum of their chances.",
        ],
        solution="Against each rival, θ_G gains a − b for each observation, on average, and so wins in the end. With "
        "a continuum of rivals we cannot add up their chances. We then need l(θ)/n to converge uniformly in θ.",
    )

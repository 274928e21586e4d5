"""Completeness: proving it, refuting it, and using Basu's theorem."""

import numpy as np

from tui_infer.core.distributions import Beta
from tui_infer.course.kit import *

SAMPLES, DOTS = 20_000, 200  # enough for steady averages, and few enough to see through


@exercise("two-values")
def two_values(rng: Generator) -> Blanks:
    low, high = int(rng.integers(2, 5)), int(rng.integers(5, 10))
    return Blanks(
        f"S is binomial, with 2 trials and chance θ. It is known that θ is either {low}/{low + 1} or {high}/{high + 1}"
        ". Show that S is not complete: find g(0) and g(1) so that, with g(2) = 1, g(S) has mean zero for both values.",
        blanks={
            "g(0)": Number(answer=low * high, traps=[Trap(1 / (low * high), "That has 0 and 2 changed round.")]),
            "g(1)": Number(
                answer=-(low + high) / 2,
                traps=[Trap(-(low + high), "One success can come in two ways: pr(S = 1) = 2θ(1 − θ).")],
            ),
        },
        hints=[
            "Divide E[g(S)] by (1 − θ)², and write it in the odds r = θ/(1 − θ).",
            f"g(0) + 2g(1)r + r² must be zero at r = {low} and at r = {high}.",
        ],
        solution=f"In the odds r, the mean is (1 − θ)² times g(0) + 2g(1)r + r². That must be (r − {low})(r − {high}), "
        f"so g(0) = {low * high} and g(1) = {number(-(low + high) / 2)}. A third value of θ would restore "
        "completeness, since a quadratic cannot have three roots.",
    )


@exercise("serial-proof")
def serial_proof() -> Proof:
    blank = formulas_in({"m": (2, 6), "n": (2, 5), "theta": (7, 12)})
    return Proof(
        "Machines are numbered 1 to θ, and we see n numbers, drawn at random with replacement. Prove that the "
        "largest, M, is complete. Suppose that E[g(M)] = 0 for every θ, and write D(θ) = θⁿE[g(M)].",
        conditions={
            "law": "The draws are independent, and uniform on 1, …, θ",
            "range": "θ can be any of 1, 2, 3, …",
            "sufficient": "M is sufficient",
        },
        steps=[
            TrueStep(
                "below",
                "For m = 0, 1, …, θ, pr(M ≤ m) = ___.",
                formula=blank("(m/theta)^n"),
                uses="law",
                may_use="range",
            ),
            TrueStep(
                "sum",
                "Take differences of that. D(θ) is the sum over m = 1, …, θ of g(m) w(m), where w(m) = ___.",
                after="below",
                formula=blank(
                    "m^n - (m - 1)^n",
                    Trap("n m^(n - 1)", "That is the derivative. M is discrete, so take a difference."),
                    Trap("(m^n - (m - 1)^n)/theta^n", "That is pr(M = m). D has been multiplied by θⁿ."),
                ),
            ),
            TrueStep(
                "last",
                "The weights w are free of θ. So g(1)w(1) = D(1), and g(m)w(m) = D(m) − D(m − 1) for m > 1.",
                after="sum",
            ),
            TrueStep("zero", "D is zero at every positive whole number.", uses="range"),
            TrueStep("end", "Each w(m) is positive, so g(m) = 0 for every m, and M is complete.", after="last zero"),
            FalseStep(
                "Each number is equally likely, so for m = 1, …, θ, pr(M = m) = ___.",
                "Each draw is uniform, but the largest of several leans towards θ.",
                formula=blank("1/theta"),
                uses="law",
            ),
            FalseStep(
                "Fix one θ. A sum with positive weights is zero only if every term is zero.",
                "g may take both signs, so its terms can cancel. No single θ is enough.",
            ),
            FalseStep(
                "M is minimal sufficient, and so no function of it can have mean zero.",
                "That takes minimal as complete. If θ = 1 were ruled out, a g that is zero above 2 could have mean "
                "zero. And N(θ, θ²) has a minimal statistic that is not complete.",
                uses="sufficient",
            ),
        ],
        hints=[
            "Find the law of M from its distribution function.",
            "With a continuous θ we differentiated. Here, compare D at two neighbouring values.",
        ],
        solution="Raising θ by one adds a single term to D. If D stays at zero, each new term is zero.",
    )


@exercise("noise")
def noise() -> Formula:
    return Formula(
        "X counts the successes in n ≥ 2 trials with chance θ. Independently, Y counts those in m trials with chance "
        "θ², where 0 < θ < 1. The pair (X, Y) is minimal sufficient. Show that it is not complete: find a function h "
        "for which Y − h(X) has mean zero for every θ. Give h(x).",
        answer="m x (x - 1) / (n (n - 1))",
        symbols={"x": (0, 5), "n": (5, 20), "m": (2, 20)},
        called=["h", "h(x)"],
        known={
            "E(X)": "n theta",
            "E(Y)": "m theta^2",
            "E(X^2)": "n theta (1 - theta) + n^2 theta^2",
            "E(X(X - 1))": "n (n - 1) theta^2",
            "var(X)": "n theta (1 - theta)",
        },
        traps=[
            Trap("m x^2 / n^2", "(X/n)² is not unbiased for θ²: its mean is larger, by the variance of X/n."),
            Trap("x (x - 1) / (n (n - 1))", "That has mean θ². The mean of Y is m times as large."),
            Trap("m x (x - 1) / n^2", "E{X(X − 1)} counts ordered pairs of different trials: there are n(n − 1)."),
        ],
        hints=["Estimate mθ² twice: once from Y, and once from X.", "Find E(X²) − E(X). It is a multiple of θ²."],
        solution="E(X²) = nθ(1 − θ) + n²θ², so E{X(X − 1)} = n(n − 1)θ². Since E(Y) = mθ², take "
        "h(x) = mx(x − 1)/{n(n − 1)}. Then Y − h(X) has mean zero, but is not itself zero. The two log odds are tied "
        "to a curve.",
    )


@exercise("which-complete")
def which_complete() -> Choice:
    return Choice(
        "Which of these statistics are complete? Choose all that apply.",
        options=[
            Option(
                "The total of a Poisson sample, when the mean is known to lie between 1 and 2",
                "The canonical parameter still fills an interval, and any interval will do.",
                right=True,
            ),
            Option("One observation Y from N(0, σ²), with σ unknown", "Y itself has mean zero for every σ."),
            Option(
                "The square of one observation from N(0, σ²), with σ unknown",
                "Y² is the canonical statistic of a full family.",
                right=True,
            ),
            Option(
                "The two means and two variances of normal samples with one unknown mean and two unknown variances",
                "That takes minimal as complete. The difference of the two means is an unbiased estimator of zero.",
            ),
            Option(
                "The sorted values of five Cauchy observations, with an unknown centre",
                "That takes minimal as complete. The range A is ancillary, so the indicator of A > 1, less its "
                "constant mean, is an unbiased estimator of zero.",
            ),
        ],
        several=True,
        hints=["For each, either cite the theorem on full families, or look for a function with mean zero."],
        solution="The Poisson total and Y² are canonical statistics whose parameters fill an interval. Y has mean "
        "zero. The two normal means estimate one thing twice, and the Cauchy sample holds ancillaries. Those last two "
        "statistics are minimal sufficient, which is not enough.",
    )


@experiment(
    "size-and-shape",
    Select("model", "the law of each observation", options=("exponential", "curved normal"), default="exponential"),
    Real("theta", "its mean and standard deviation", label="θ", default=1, low=1, high=100, stops=(1, 10, 100)),
    SEED,
)
def size_and_shape(model: str, theta: float, seed: int) -> Report:
    rng, shape = default_rng(seed), (10, SAMPLES)
    y = rng.exponential(theta, shape) if model == "exponential" else rng.normal(theta, theta, shape)
    mean = y.mean(axis=0)
    ratio = y.std(axis=0, ddof=1) / mean
    tenths = np.argsort(ratio).reshape(10, -1)
    centres, averages = np.median(ratio[tenths], axis=1), mean[tenths].mean(axis=1)
    marks: list[Mark] = [Points(ratio[:DOTS], mean[:DOTS], "samples"), Curve(centres, averages, "average")]
    heights = (0.4 * theta, 1.6 * theta)
    first, last = averages[[0, -1]] / theta
    caption = f"The line averages ȳ within each tenth of {SAMPLES:,} samples, sorted by s/ȳ."
    return Report(
        f"Where s/ȳ is lowest, ȳ averages {first:.1f} × θ. Where it is highest, {last:.1f} × θ.",
        plots=lambda: [Plot(marks, x="s/ȳ", y="ȳ", caption=caption, x_range=(0.3, 2.1), y_range=heights)],
    )


@exercise("median-gap")
def median_gap() -> Formula:
    return Formula(
        "The median M of n independent N(μ, σ²) observations has variance v. Use Basu's theorem to find the "
        "correlation of M with the mean Ȳ, exactly.",
        answer="sigma / sqrt(n v)",
        symbols={"sigma": (0.5, 1), "n": (3, 30), "v": (0.5, 2)},
        called=["corr", "rho"],
        known=dict.fromkeys(["var(ybar)", "var(Ybar)", "cov", "cov(M, Ybar)", "cov(Ybar, M)"], "sigma^2/n"),
        traps=[
            Trap("0", "It is M − Ȳ that is ancillary, and so independent of Ȳ. M itself moves with μ."),
            Trap("sigma^2 / n", "That is the covariance. Divide by the two standard deviations."),
            Trap("sigma^2 / (n v)", "That is the squared correlation, which is the median's efficiency."),
        ],
        hints=["Which simple function of M and Ȳ has a law free of μ?", "Expand cov(M − Ȳ, Ȳ) = 0."],
        solution="Fix σ. Then Ȳ is complete and sufficient, and M − Ȳ is ancillary, so they are independent. Hence "
        "cov(M, Ȳ) = var(Ȳ) = σ²/n. Divide by √v and σ/√n to get σ/√(nv). The median is the mean plus independent "
        "noise.",
    )


@exercise("threshold-proof")
def threshold_proof() -> Proof:
    blank = formulas_in({"n": (2, 6), "m": (2, 4), "mu": (0.2, 1.5), "sigma": (1, 4)})
    return Proof(
        "Let Yᵢ = μ + σEᵢ, for n ≥ 2 independent exponential Eᵢ of mean 1. Both μ and σ > 0 are unknown. Prove that "
        "the least value M is independent of D = Σ(Yᵢ − M).",
        steps=[
            TrueStep("fix", "Hold σ at any one value, and let μ range over the whole line."),
            TrueStep(
                "sufficient",
                "In that model the likelihood is exp(nμ/σ) for μ ≤ M, and else 0, times a factor free of μ. So M is "
                "sufficient.",
                after="fix",
            ),
            TrueStep(
                "law",
                "For m > μ, pr(M > m) = ___.",
                formula=blank(
                    "exp(-n (m - mu)/sigma)",
                    Trap("exp(-(m - mu)/sigma)", "That is for one observation. All n must exceed m."),
                ),
            ),
            TrueStep(
                "complete",
                "By that law, if E[g(M)] = 0 in that model, g(m) exp(−nm/σ) has integral 0 from each μ to ∞. "
                "Differentiate in μ: M is complete.",
                after="fix law",
            ),
            TrueStep("ancillary", "D = σΣ(Eᵢ − min E), so in that model D is ancillary.", after="fix"),
            TrueStep(
                "end",
                "By Basu's theorem M and D are independent at this σ, which was arbitrary.",
                after="sufficient complete ancillary",
            ),
            FalseStep(
                "D = σΣ(Eᵢ − min E), so D is ancillary for the pair (μ, σ).",
                "Its law is free of μ, but is stretched by σ.",
            ),
            FalseStep(
                "The Yᵢ form a full exponential family in μ, so M is complete.",
                "The support moves with μ, which it never does in an exponential family.",
            ),
            FalseStep(
                "M exceeds m if any one observation does. So for m > μ, pr(M > m) = ___.",
                "That is true of the largest value. The least exceeds m only if they all do.",
                formula=blank("1 - (1 - exp(-(m - mu)/sigma))^n"),
            ),
        ],
        hints=[
            "Basu's theorem has three conditions. With both parameters free, D is not ancillary.",
            "Fix σ. For completeness, write E[g(M)] as an integral with μ as its lower limit.",
        ],
        solution="Fix the parameter that is in the way, check the three conditions, and let it go again. M and D play "
        "the parts that Ȳ and s² do in a normal sample.",
    )


def other_size(rng: Generator) -> dict[str, object]:
    return {"n": rng.choice([3, 4, 6, 7, 8, 9, 10])}


@exercise("share", draw=other_size)
def share(n: int = 5) -> Number:
    return Number(
        f"There are {n} independent exponential waits, with the same unknown mean. Find the variance of Y₁/ΣYᵢ, the "
        "first wait's share of the total. No integral is needed.",
        answer=float(Beta(1, n - 1).variance()),
        traps=[
            Trap(2 / (n * (n + 1)), "That is the mean square of the share. Subtract its squared mean."),
            Trap(1 / n, "That is the mean share, and also var(Y₁)/var(ΣYᵢ). Means split, but variances do not."),
            Trap(1 / n**2, "That treats the total as a constant. The mean of its square includes its variance."),
        ],
        hints=[
            "The share A is ancillary, so it is independent of the total S. And Y₁ = AS.",
            f"E(A²) = E(Y₁²)/E(S²). With mean 1, E(Y₁²) = 2, and S has mean {n} and variance {n}.",
        ],
        solution=f"By Basu's theorem the share A is independent of the total S. Take the mean wait as 1. Then E(A) = "
        f"E(Y₁)/E(S) = 1/{n}, and E(A²) = E(Y₁²)/E(S²) = 2/{n * (n + 1)}. So var(A) = 2/{n * (n + 1)} − 1/{n * n} = "
        f"{number((n - 1) / (n * n * (n + 1)))}.",
    )

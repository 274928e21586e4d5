"""Non-regular models: the uniform on (0, θ), its rate n and its exact pivot."""

from math import exp, inf, log

import numpy as np

from tui_infer.core.distributions import ChiSquared, Normal, cut_off
from tui_infer.course.kit import *

CUT = cut_off(0.95)
SIZE = Whole("n", "the size of each sample", default=1000, low=1, high=1000, stops=(1, 2, 5, 10, 30, 100, 300, 1000))


def largest(n: int, seed: int) -> Array:
    """The maxima of 4,000 samples from U(0, 1)."""
    return np.asarray(default_rng(seed).random((n, 4000)).max(axis=0))


@figure("cliff")
def cliff() -> Plot:
    theta = np.linspace(7.4, 16, 200)
    return Plot(
        [Curve(np.r_[4, 7.4, theta], np.r_[0, 0, (7.4 / theta) ** 5])],
        x="θ (minutes)",
        y="relative likelihood",
        caption="The MLE is the longest wait, θ̂ = m = 7.4, at the top of a cliff.",
    )


@exercise("which-models")
def which_models() -> Choice:
    return Choice(
        "In which of these models does the support of Y depend on the unknown θ?",
        options=[
            Option("Pareto: density 3θ³/y⁴ for y ≥ θ.", "The lower end is θ, and the density jumps there.", right=True),
            Option(
                "Pareto: density θ/y^(θ+1) for y ≥ 1.",
                "The density jumps at 1, but that edge stays put. This is a regular exponential family.",
            ),
            Option(
                "Beta: density θy^(θ−1) for y between 0 and 1.",
                "A bounded range does no harm, so long as it is the same for every θ.",
            ),
            Option("Uniform between θ − ½ and θ + ½.", "Its length is fixed, but both ends move.", right=True),
            Option(
                "Cauchy, centred at θ.",
                "It has no mean, but its density is smooth and positive everywhere. The model is regular.",
            ),
        ],
        several=True,
        hints=["Is there an observation that is possible under one θ and impossible under another?"],
        solution="Only the first Pareto and the uniform have an edge that moves. Jumps, bounds and long tails are "
        "harmless in themselves. The same family can be regular in one parameter and not in another.",
    )


@experiment("shortfall", SIZE, SEED)
def shortfall(n: int, seed: int) -> Report:
    m = largest(n, seed)
    span = max(0, 1 - 5 / n), 1 + 1 / (n + 2)
    marks: list[Mark] = [Histogram(m, "M", bins=np.linspace(span[0], 1, 21)), VLine(1, "θ")]
    caption = f"M never passes θ, and half of its values are above {number(np.median(m), 4)}."
    return Report(
        f"On average M falls short of θ by {percent(1 - m.mean(), 2)}.",
        plots=lambda: [Plot(marks, x="largest observation", y="density", caption=caption, x_range=span)],
    )


@exercise("match-the-mean")
def match_the_mean(rng: Generator) -> Number:
    n = int(rng.choice([10, 13, 16, 19, 22, 25, 28]))
    needed = n * (n + 2) // 3
    return Number(
        "For U(0, θ), one observation has variance θ²/12, and 2Ȳ is unbiased for θ. So is (n + 1)M/n, where M is the "
        f"largest of n observations, and its variance is θ²/{{n(n + 2)}}. You use M, with n = {n}. How many "
        "observations does a colleague who uses 2Ȳ need, to have the same variance?",
        answer=needed,
        bound="lower",
        exact=True,
        traps=[
            Trap(needed / 4, "That is for Ȳ. Doubling it multiplies the variance by 4."),
            Trap(needed / 2, "Doubling Ȳ multiplies its variance by 4, not by 2."),
            Trap(3 * needed, "That would do if var(2Ȳ) were θ²/N, from N observations. It is 4θ²/(12N)."),
            Trap((n + 2) / 3, "That is the ratio of the two variances at the same n. Now turn it into a sample size."),
        ],
        hints=["Write down var(2Ȳ) for a sample of size N.", f"Solve θ²/(3N) = θ²/({n} × {n + 2})."],
        solution=f"From N observations, var(2Ȳ) = 4θ²/(12N) = θ²/(3N). So 3N = {n} × {n + 2}, and N = {needed}. The "
        "number grows like n²: an estimator with rate √n is left ever further behind.",
    )


@exercise("exact-interval")
def exact_interval(rng: Generator) -> Interval:
    y = rng.choice(np.arange(5, 60), size=int(rng.integers(3, 7)), replace=False)
    n, m = y.size, float(y.max())
    return Interval(
        f"A sample from U(0, θ) is {', '.join(map(str, y))}. Give the exact 90% confidence interval for θ that starts "
        "at the MLE.",
        answer=(m, m * 0.1 ** (-1 / n)),
        within=(0, inf),
        traps=[
            Trap((m, m * 0.05 ** (-1 / n)), "That leaves 5% above. The lower end cannot fail, so all 10% goes there."),
            Trap((m, m * 0.9 ** (-1 / n)), "That covers θ only 10% of the time. The chance of a miss is c = 0.1."),
            Trap(
                (m, m * exp(cut_off(0.9) / (2 * n))),
                "That refers W_L to χ²₁, which needs a regular model. Use the pivot M/θ.",
            ),
            Trap((m, m * (1 + log(10) / n)), "That uses the exponential limit. The exact law is pr(M/θ ≤ u) = uⁿ."),
        ],
        hints=["The largest observation M has pr(M/θ ≤ u) = uⁿ.", f"Solve ({m:g}/θ)^{n} = 0.1 for the upper limit."],
        solution=f"The MLE is {m:g}, and n = {n}. The upper limit makes so small a maximum a one-in-ten event: "
        f"({m:g}/θ)^{n} = 0.1, so θ = {m:g} × 10^(1/{n}) = {number(m * 10 ** (1 / n))}. The other observations "
        "matter only through their number.",
    )


@experiment("tails", SIZE, SEED)
def tails(n: int, seed: int) -> Report:
    statistic, w = -2 * n * np.log(largest(n, seed)), np.linspace(0.1, 10, 200)
    bins = CUT * np.arange(22) / 8
    marks: list[Mark] = [
        Histogram(statistic, "Wʟ", bins),
        Histogram(statistic, "rejected", bins, outside=(-np.inf, CUT)),
        Curve(w, ChiSquared(1).density(w), "χ²₁"),
        VLine(CUT, "3.84"),
    ]
    caption = f"Wʟ has the longer tail. Its mean is {number(statistic.mean(), 2)}, and that of χ²₁ is 1."
    return Report(
        f"The 5% test rejects the true θ {np.mean(statistic > CUT) / 0.05:.1f} times too often, in 4,000 samples.",
        plots=lambda: [Plot(marks, x="w", y="density", y_range=(0, 0.4), caption=caption)],
    )


@exercise("law")
def law() -> Formula:
    return Formula(
        "The largest of n observations from U(0, θ) has pr(M ≤ m) = (m/θ)ⁿ. At the true θ, W_L = 2n log(θ/M). Find "
        "pr(W_L > w), for w > 0.",
        answer="exp(-w/2)",
        symbols={"w": (0.2, 8), "n": (2, 20)},
        traps=[
            Trap("exp(-w)", "That is the law of n log(θ/M). W_L has a factor 2."),
            Trap("1 - exp(-w/2)", "That is pr(W_L ≤ w). W_L is large when M is small."),
            Trap("exp(-w/(2n))", "That is the bound on M/θ. Its probability is the nth power of that."),
        ],
        hints=["Turn W_L > w into a statement about M.", "It is M < θ exp{−w/(2n)}. Put that in for m."],
        solution="""W_L > w just when M < θ exp{−w/(2n)}, so

    pr(W_L > w) = [exp{−w/(2n)}]ⁿ = exp(−w/2).

This is exponential with mean 2, which is χ²₂. There is one parameter, and yet two degrees of freedom.""",
    )


@exercise("size", draw=lambda rng: {"nominal": rng.choice([0.2, 0.1, 0.025, 0.02, 0.01, 0.005])})
def size(nominal: float = 0.05) -> Blanks:
    usual, needed = round(cut_off(1 - nominal), 4), -2 * log(nominal)
    real, equation = exp(-usual / 2), f"exp(−w/2) = {nominal:g}"
    return Blanks(
        "For U(0, θ), the true θ gives pr(W_L > w) = exp(−w/2). Find the size (the chance of rejecting the truth) of "
        f"the test that rejects when W_L > {usual:.4f}. Then find the cut-off for W_L that makes the size {nominal:g}.",
        blanks={
            "size": Number(
                answer=real,
                also=[exp(-cut_off(1 - nominal) / 2), exp(-round(usual, 2) / 2)],
                traps=[
                    Trap(nominal, "That is the nominal size, which would hold if W_L were χ²₁."),
                    Trap(exp(-usual), "The exponent is −w/2, not −w."),
                ],
            ),
            "cut-off": Number(
                answer=needed,
                bound="lower",
                traps=[
                    Trap(usual, f"That is the {100 * nominal:g}% point of χ²₁. Solve {equation}."),
                    Trap(needed / 2, "That is the drop in log likelihood. W_L is twice the drop."),
                    Trap(
                        -2 * log(nominal / 2),
                        f"That leaves {50 * nominal:g}% above it. Only large values of W_L count against θ.",
                    ),
                ],
            ),
        },
        hints=[f"Put in w for the first. For the second, solve {equation}."],
        solution=f"The size is exp(−{usual:.4f}/2) = {number(real)}, so the usual {100 * (1 - nominal):g}% interval "
        f"covers only {1 - real:.0%} of the time. The right cut-off is −2 log {nominal:g} = {number(needed)}. Solving "
        f"W_L ≤ {number(needed)} for θ gives back the exact interval from the pivot.",
    )


@exercise("threshold", draw=lambda rng: {"level": rng.choice([0.8, 0.9, 0.975, 0.98, 0.99])})
def threshold(level: float = 0.95) -> Number:
    mean, reach = 105 / 12, -log(1 - level)
    sure, rest = f"{100 * level:g}%", f"{1 - level:g}"
    return Number(
        "Proschan's 12 times between air-conditioning failures have a minimum of 3 hours. Model each as θ plus an "
        f"exponential time whose mean, taken as known, is 105 hours. Give the one-sided {sure} lower limit for θ, in "
        "hours. It may be negative.",
        answer=3 - mean * reach,
        also=[3 - mean * round(reach, 2)],
        traps=[
            Trap(3 - 105 * reach, "That is for one observation. The smallest of 12 has 12 times the rate."),
            Trap(3 - 105 / 12**0.5 * reach, "At an edge the error shrinks like 1/n, not 1/√n."),
            Trap(3 - mean * Normal().quantile(level), "The error is exponential, so a normal point does not apply."),
            Trap(3 + mean * reach, "θ cannot exceed the minimum. Subtract the error."),
            Trap(
                3 + mean * log(level),
                f"The error exceeds that {sure} of the time. You want it exceeded {100 * (1 - level):g}%.",
            ),
        ],
        hints=[
            "The minimum exceeds θ by an exponential amount. What is its mean?",
            f"The mean is 105/12 = 8.75. Find t with exp(−t/8.75) = {rest}, and subtract it from the minimum.",
        ],
        solution="The error θ̂ − θ is exponential with mean 105/12 = 8.75, so it is below "
        f"−8.75 log {rest} = {mean * reach:.1f} with probability {level:g}. The limit is 3 − {mean * reach:.1f} = "
        f"−{mean * reach - 3:.1f}. So θ = 0 fits well: the estimate θ̂ = 3 is no evidence of a safe period, since the "
        "minimum always overshoots.",
    )


@exercise("endpoint-proof")
def endpoint_proof() -> Proof:
    blank = formulas_in(
        {"a": (0.5, 3), "d": (0.1, 0.9), "n": (5, 30), "t": (0.3, 1.5), "theta": (1, 3)},
        defined={"d": "theta t / n^(1/a)"},
    )
    return Proof(
        "M is the largest of n independent observations with density a(θ − y)^(a − 1)/θ^a on (0, θ), where a > 0. "
        "Let Z = n^(1/a) (θ − M)/θ. For a fixed t > 0, find the limit of pr(Z > t) as n grows, and prove it.",
        conditions={
            "density": "Each observation has the stated density",
            "independent": "The observations are independent",
            "smooth": "Integrals over y may be differentiated in θ under the sign",
        },
        steps=[
            TrueStep(
                "one",
                "For 0 < d < θ, integration gives pr(Y < θ − d) = ___.",
                formula=blank(
                    "1 - (d / theta)^a",
                    Trap("(d / theta)^a", "That is the chance of falling within d of the edge."),
                    only="a d theta",
                ),
                uses="density",
            ),
            TrueStep(
                "all",
                "M is below a value just when every observation is. So pr(M < θ − d) = {pr(Y < θ − d)}ⁿ.",
                uses="independent",
                may_use="density",
            ),
            TrueStep(
                "event",
                "Z > t just when M < θ − d, for d = ___. This d is below θ once n is large.",
                formula=blank("theta t / n^(1/a)", Trap("t / n^(1/a)", "Z measures the shortfall in units of θ.")),
            ),
            TrueStep(
                "exact",
                "So for such n, in terms of t, pr(Z > t) = ___.",
                after="one all event",
                formula=blank(
                    "(1 - t^a / n)^n",
                    Trap("1 - t^a / n", "That is for one observation. All n must fall short."),
                    Trap("(1 - t / n)^n", "That is for a = 1. Here d/θ is raised to the power a."),
                ),
            ),
            TrueStep(
                "end",
                "As n grows, that probability tends to ___.",
                after="exact",
                formula=blank(
                    "exp(-t^a)",
                    Trap("exp(-t)", "That is the uniform's limit, with a = 1."),
                    Trap("1 - exp(-t^a)", "That is the limit of pr(Z ≤ t)."),
                ),
            ),
            FalseStep(
                "M is above a value just when every observation is. So pr(M > θ − d) = {pr(Y > θ − d)}ⁿ.",
                "That is true of the smallest. For the largest to be above a value, one observation is enough.",
                uses="independent",
            ),
            FalseStep(
                "Each factor of the nth power tends to 1, so pr(Z > t) tends to ___.",
                "The number of factors grows as well. Take logs: n terms of order 1/n add up to something.",
                formula=blank("1"),
            ),
            FalseStep(
                "By the central limit theorem Z is nearly normal, with mean ___.",
                "M is not a sum, and Z is never negative, so its limit cannot be normal.",
                formula=blank("0"),
                uses="independent",
            ),
        ],
        hints=[
            "Turn Z > t into a statement about M, and that into one about every observation.",
            "As n grows, (1 − x/n)ⁿ tends to exp(−x).",
        ],
        solution="The scaling puts, on average, t^a observations within d of the edge, and Z > t says that there are "
        "none. The limit is a Weibull law. With a = 1 it is the exponential that we found for the uniform.",
    )

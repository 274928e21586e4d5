"""Many nuisance parameters: the Neyman–Scott problem, and its marginal and conditional repairs."""

from math import sqrt

import numpy as np

from tui_infer.course.kit import *


@experiment(
    "accumulate",
    Whole(
        "r", "readings of each specimen", label="readings", default=2, low=2, high=50, stops=(2, 3, 4, 5, 10, 20, 50)
    ),
    SEED,
)
def accumulate(r: int, seed: int) -> Report:
    rng, m = default_rng(seed), np.arange(1, 5001)
    y = rng.uniform(0, 100, m.size) + rng.normal(0, 2, (r, m.size))
    estimate = np.cumsum(y.var(axis=0)) / m
    shown = np.unique(np.geomspace(1, m.size, 300).astype(int))
    marks: list[Mark] = [Curve(shown, estimate[shown - 1], "MLE"), HLine(4, "true σ²")]
    caption = f"The estimate wanders, then levels off at {number(estimate[-1] / 4, 2)} times the truth."
    return Report(
        f"After 5,000 specimens, each with its own mean, σ̂² = {number(estimate[-1], 3)}.",
        plots=lambda: [Plot(marks, x="specimens", y="σ̂²", caption=caption, x_log=True, y_range=(0, 6))],
    )


@exercise("limit")
def limit() -> Formula:
    return Formula(
        "Each of m specimens is measured r times. The readings are independent and normal, with variance σ² and a "
        "separate unknown mean for each specimen. Find the limit of the MLE of σ² as m grows with r fixed.",
        answer="(r - 1) sigma^2 / r",
        symbols={"r": (2, 12), "sigma": (0.5, 3)},
        known={"E(RSS)": "m (r - 1) sigma^2"},
        traps=[
            Trap("sigma^2 / r", "That is the shortfall, and the variance of a specimen's mean. What is left?"),
            Trap("sigma^2 / 2", "That is the limit for pairs. Larger groups lose a smaller share."),
            Trap("sigma^2", "That would need the divisor m(r − 1). The MLE divides by all mr observations."),
            Trap("r sigma^2 / (r - 1)", "Fitted means are too close to the data, so the MLE is too small."),
        ],
        hints=[
            "The MLE is RSS over the number of observations. What does one specimen add to RSS, on average?",
            "Squared deviations from the mean of r readings have an expected sum of (r − 1)σ².",
        ],
        solution="""Each specimen adds (r − 1)σ² to RSS on average, and r to the number of observations. So

    σ̂² = RSS/(mr) → (r − 1)σ²/r.

For pairs this is σ²/2. One degree of freedom in every r is spent on a mean, however many specimens there are.""",
    )


@exercise("swamped")
def swamped(rng: Generator) -> Number:
    r = int(rng.choice([11, 16, 21, 26, 31, 41, 51]))
    return Number(
        f"There are m groups of r = {r} normal readings, each group with its own mean. The MLE of σ² has bias −σ²/r, "
        "which looks harmless. Its standard deviation is σ²√{2m(r − 1)}/(mr). At what m is the bias twice the "
        "standard deviation in size, so that a 95% interval misses about half the time?",
        answer=8 * (r - 1),
        unit="groups",
        exact=True,
        traps=[
            Trap(2 * (r - 1), "There the bias equals one standard deviation. We want two."),
            Trap(4 * (r - 1), "The ratio grows like √m, so doubling it takes four times as many groups."),
            Trap(8 * r * (r - 1), "That is the number of readings. Give the number of groups."),
        ],
        hints=["Divide the bias by the standard deviation, and simplify.", "The ratio is √[m/{2(r − 1)}]."],
        solution=f"The ratio of bias to standard deviation is √[m/{{2(r − 1)}}]. It is 2 when m = 8(r − 1) = "
        f"{8 * (r - 1)}. Large groups are not enough: they must be large compared with the number of groups.",
    )


@exercise("duplicates")
def duplicates(rng: Generator) -> Blanks:
    first, d = rng.integers(20, 90, 4), rng.choice([-6, -5, -3, -2, -1, 1, 2, 3, 4, 7], 4, replace=False)
    pairs, squares = ", ".join(f"({a}, {a + b})" for a, b in zip(first, d, strict=True)), int(d @ d)
    return Blanks(
        f"Four specimens are each assayed twice: {pairs}. Each has its own mean, and the errors are independent "
        "N(0, σ²). Estimate σ² by maximising the full likelihood, and then the marginal likelihood of the differences.",
        blanks={
            "full": Number(
                answer=squares / 16,
                traps=[Trap(squares / 8, "That divides RSS by the 4 pairs. The MLE divides by all 8 readings.")],
            ),
            "marginal": Number(
                answer=squares / 8,
                traps=[
                    Trap(squares / 4, "That estimates the variance of a difference, which is 2σ²."),
                    Trap(squares / 6, "The differences have a known mean of 0, so no degree of freedom is lost."),
                ],
                carry=Carry(["full"], lambda full: 2 * full),
            ),
        },
        hints=[
            f"Only the differences matter. Their squares add up to {squares}.",
            "RSS is half that sum. For the second part, the differences are a sample from N(0, 2σ²).",
        ],
        solution=f"Σd² = {squares}, so RSS = {squares / 2:g} and the full MLE is RSS/8 = {squares / 16:g}. The "
        f"marginal likelihood is greatest where 2σ² = Σd²/4, at σ² = {squares / 8:g}. That is RSS/4: it divides by "
        "the degrees of freedom, and is unbiased.",
    )


@exercise("poisson-pairs")
def poisson_pairs() -> Formula:
    return Formula(
        "At road junction i, the accidents in the three years before a change and the one year after are independent "
        "Poisson counts, with means 3λᵢ and ψλᵢ. Over all the junctions there are a accidents before and b after. "
        "Condition on each junction's total, and give the conditional log likelihood for ψ.",
        answer="b log(psi) - (a + b) log(3 + psi)",
        symbols={"psi": (0.2, 4), "a": (5, 40), "b": (5, 40)},
        known={"L(psi)": "psi^b/(3 + psi)^(a + b)"},
        up_to_constant_in="psi",
        traps=[
            Trap("b log(psi) - (a + b) log(1 + psi)", "That is for equal periods. The earlier mean is 3λᵢ."),
            Trap("a log(psi) - (a + b) log(3 + psi)", "The factor ψ belongs to the accidents after the change."),
            Trap("b log(psi) - a log(3 + psi)", "Both ψ/(3 + ψ) and 3/(3 + ψ) have the denominator 3 + ψ."),
        ],
        hints=[
            "Given their sum, one of two Poisson counts is binomial. With what probability?",
            "Each accident falls after the change with probability ψλᵢ/(3λᵢ + ψλᵢ), the same at every junction.",
        ],
        solution="""Given a junction's total, its later count is binomial with probability ψ/(3 + ψ): the λᵢ cancels. \
Multiply over the junctions and take logs:

    b log{ψ/(3 + ψ)} + a log{3/(3 + ψ)}
        = b log ψ − (a + b) log(3 + ψ) + constant.

The maximum is at 3b/a. As it happens the profile likelihood is the same here, so incidental parameters are a warning, \
not a proof of trouble.""",
    )


@exercise("exponential-pairs")
def exponential_pairs() -> Formula:
    return Formula(
        "In a pair of components, the lifetimes X and Y are independent and exponential, with rates λ and ψλ. Every "
        "pair has its own λ. The ratio T = Y/X does not depend on the unit of time, so it should give a marginal "
        "likelihood for ψ. Find its density at t > 0.",
        answer="psi / (1 + psi t)^2",
        called=["f(t)", "f_T(t)"],
        symbols={"psi": (0.3, 4), "t": (0.1, 5)},
        known={"F(t)": "psi t/(1 + psi t)", "pr(T>t)": "1/(1 + psi t)"},
        traps=[
            Trap("1 / (1 + psi t)", "That is pr(T > t). The density is minus its derivative."),
            Trap("psi t / (1 + psi t)", "That is the distribution function. Differentiate it."),
            Trap("psi / (psi + t)^2", "That is the density of X/Y, or takes ψλ for a mean. It is a rate."),
            Trap("1 / (1 + psi t)^2", "The chain rule brings out a factor ψ."),
        ],
        hints=[
            "Start with pr(T > t) = pr(Y > tX). Given X = x, that is exp(−ψλtx).",
            "Integrate it against the density λ exp(−λx), then differentiate in t.",
        ],
        solution="""Average over X:

    pr(T > t) = ∫ exp(−ψλtx) λ exp(−λx) dx
              = 1/(1 + ψt).

The density is minus the derivative, ψ/(1 + ψt)². A ratio removes a scale parameter just as a difference removes a \
shift. The product of these densities over the pairs is a regular likelihood in ψ alone.""",
    )


@exercise("sleep", draw=lambda rng: {"m": rng.integers(5, 10)})
def sleep(m: int = 10) -> Blanks:
    rss = round(float(m * dataset("sleep").numbers("gain")[:m].var() / 2), 3)
    variance = rss / (m - 1)
    se = sqrt(2 * variance / m)
    return Blanks(
        f"{'All' if m == 10 else 'The first'} {m} patients give two readings each. Fitting a level for each patient "
        f"and one drug effect δ leaves RSS = {rss:g}. Give the REML estimate of σ², and from it the standard error "
        "of δ̂, the mean of their differences.",
        blanks={
            "variance": Number(
                answer=variance,
                traps=[
                    Trap(rss / (2 * m), "That is the MLE, which ignores the parameters that were fitted."),
                    Trap(rss / m, f"That allows for the {m} levels. Fitting δ costs one more degree of freedom."),
                    Trap(rss / (2 * m - 1), f"That allows for δ, but not for the {m} levels."),
                ],
            ),
            "se": Number(
                answer=se,
                traps=[Trap(sqrt(variance / m), "A difference of two readings has variance 2σ², not σ².")],
                carry=Carry(["variance"], lambda variance: sqrt(2 * variance / m)),
            ),
        },
        hints=[
            f"How many degrees of freedom are left from {2 * m} observations?",
            f"Divide RSS by {m - 1}. Then var(δ̂) = 2σ²/{m}.",
        ],
        solution=f"With {2 * m} − {m + 1} = {m - 1} degrees of freedom, the estimate is {rss:g}/{m - 1} = "
        f"{number(variance)}, and the standard error is √(2 × {number(variance)}/{m}) = {number(se, 3)}. The MLE "
        f"divides by {2 * m}, which gives {number(sqrt(rss) / m, 3)}. In a huge trial it would still be too small by "
        "a factor √2.",
    )

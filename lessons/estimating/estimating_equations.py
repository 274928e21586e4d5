"""Estimating equations: unbiasedness, the variance of the root, and Godambe's bound."""

from collections.abc import Callable
from math import log, pi, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.estimating import CAUCHY, LAPLACE, NORMAL, Law, location_variance
from tui_infer.core.numerics import Terms, solve
from tui_infer.course.kit import *

LAWS: dict[str, tuple[Law, Callable[..., Array]]] = {
    "normal": (NORMAL, Generator.standard_normal),
    "Laplace": (LAPLACE, Generator.laplace),
    "Cauchy": (CAUCHY, Generator.standard_cauchy),
}


@figure("three-equations")
def three_equations() -> Plot:
    y, theta = dataset("aircondit7").numbers("hours"), np.linspace(50, 75, 300)
    marks: list[Mark] = [
        Curve(theta, y.mean() / theta - 1, "mean"),
        Curve(theta, np.mean(y**2) / (2 * theta**2) - 1, "mean square"),
        Curve(theta, np.sign(y[:, None] - theta * log(2)).mean(axis=0), "median"),
        HLine(0),
    ]
    caption = (
        f"The roots: mean {y.mean():.1f}, mean square {sqrt(np.mean(y**2) / 2):.1f}, median "
        f"{np.median(y) / log(2):.1f} (mid-step)."
    )
    return Plot(marks, x="θ (hours)", y="mismatch", caption=caption, y_range=(-0.3, 0.3))


@exercise("threshold")
def threshold() -> Formula:
    return Formula(
        "Waits are exponential with mean θ, but a logbook records only whether each exceeded c hours: Iᵢ is 1 if it "
        "did, and otherwise 0. Make an unbiased equation from the Iᵢ, and give its root in terms of c and p, the "
        "observed share of waits that exceeded c. Some did, and some did not.",
        answer="-c / log(p)",
        symbols={"c": (1, 50), "p": (0.05, 0.95)},
        called=["theta_hat"],
        known={"E(I)": "exp(-c/theta)"},
        traps=[
            Trap("-log(p) / c", "That estimates the rate 1/θ. Here θ is the mean."),
            Trap("-c / log(1 - p)", "That takes p as the share below c. It is the share above."),
            Trap("c / log(p)", "That is negative, because log p is. A sign is lost."),
        ],
        hints=["Subtract from each Iᵢ its expectation.", "E(Iᵢ) = pr(Y > c) = exp(−c/θ). Set this equal to p."],
        solution="E(Iᵢ) = exp(−c/θ), so Σ{Iᵢ − exp(−c/θ)} = 0 is unbiased. It says p = exp(−c/θ), whence "
        "θ̃ = −c/log p. Any statistic, less its expectation, makes an unbiased equation.",
    )


def other_multiple(rng: Generator) -> dict[str, object]:
    return {"c": rng.integers(3, 10)}


@exercise("root-bias", draw=other_multiple)
def root_bias(c: int = 2) -> Number:
    both, one = 1 / c**2, 2 * (c - 1) / c**2
    mean = one * sqrt(c / 2) + both * sqrt(c)
    return Number(
        f"Suppose that Y₁ and Y₂ are independent. Each is {c}θ² with probability 1/{c}, and otherwise 0, where θ "
        "> 0. Then Σ(Yᵢ − θ²) = 0 is an unbiased equation. Let θ̃ be its non-negative root. Find E(θ̃) when θ = 1.",
        answer=mean,
        traps=[
            Trap(1, "An unbiased equation need not give an unbiased estimator. Here θ̃² is unbiased, but θ̃ is not."),
            Trap(1 / sqrt(c), f"That is for a single observation. With two, Ȳ can also be {number(c / 2)}."),
            Trap(
                (sqrt(c / 2) + sqrt(c)) / 3,
                "The three values of Ȳ are not equally likely: the middle one arises in two ways.",
            ),
        ],
        hints=[
            "Solve for θ̃, then list the possible samples.",
            f"θ̃ = √Ȳ, and Ȳ is 0, {number(c / 2)} or {c}. How likely is each?",
        ],
        solution=f"θ̃ = √Ȳ, and Ȳ is 0, {number(c / 2)} or {c} with probabilities {(c - 1) ** 2}/{c * c}, "
        f"{2 * (c - 1)}/{c * c} and 1/{c * c}. So E(θ̃) = ({2 * (c - 1)}√{number(c / 2)} + √{c})/{c * c} = "
        f"{mean:.3f}. The equation is unbiased, but its root is {1 - mean:.0%} too small on average.",
    )


@exercise("second-moment")
def second_moment() -> Formula:
    return Formula(
        "Y₁, …, Yₙ are independent and exponential with mean θ, so that E(Yᵏ) = k!θᵏ. Find the large-sample variance "
        "of the root of Σ(Yᵢ² − 2θ²) = 0.",
        answer="5 theta^2 / (4n)",
        symbols={"theta": (0.5, 5), "n": (5, 100)},
        called=["var(theta_hat)"],
        known={"E(Y^2)": "2 theta^2", "E(Y^4)": "24 theta^4", "var(Y^2)": "20 theta^4"},
        traps=[
            Trap("3 theta^2 / (2n)", "That uses E(Y⁴) for the variance of Y². Subtract the square of its mean."),
            Trap("20 theta^4 / n", "That is the variance of the mean square. The root's is J/H², with H = −E(g′)."),
            Trap("5 theta^3", "That is J/H. The sensitivity is squared."),
            Trap("5 theta^2 / 4", "That is for one observation. J and H each grow with n, so J/H² falls as 1/n."),
            Trap("5 theta^2 / n", "The slope of 2θ² is 4θ, not 2θ."),
            Trap("theta^2 / n", "That is the variance of the mean, which solves a different equation."),
        ],
        hints=["You need J = n var(Y²) and H = −E(g′).", "var(Y²) = E(Y⁴) − {E(Y²)}², and g′ = −4nθ."],
        solution="J = n(24θ⁴ − 4θ⁴) = 20nθ⁴, and H = 4nθ. So J/H² = 20nθ⁴/(16n²θ²) = 5θ²/(4n). That is a quarter more "
        "than the variance θ²/n of the mean: squaring gives too much say to the longest waits.",
    )


@exercise("sandwich")
def sandwich(rng: Generator) -> Blanks:
    mean, near, far = int(rng.choice([8, 10, 20])), int(rng.integers(1, 4)), int(rng.integers(4, 8))
    y = mean + np.array([-far, near, far, -near])
    spread = 2 * (near**2 + far**2) / mean**2
    se = sqrt(spread) / (4 * mean)
    return Blanks(
        f"Four independent waits are {y[0]}, {y[1]}, {y[2]} and {y[3]} hours. Assume only that their mean is 1/ρ, and "
        "use the equation Σ(1 − ρyᵢ) = 0. Find its root, and the root's sandwich standard error, with no "
        "small-sample correction.",
        blanks={
            "root": Number(
                answer=1 / mean,
                unit="per hour",
                traps=[Trap(mean, "That is the mean wait. The rate is its reciprocal.")],
            ),
            "se": Number(
                answer=se,
                unit="per hour",
                traps=[
                    Trap(se**2, "That is the variance J/H². Take its square root."),
                    Trap(0.5 / mean, "That is the exponential model's ρ/√n. The sandwich uses the scatter seen."),
                    Trap(sqrt(spread) / 4, "That takes H as n. The slope of 1 − ρyᵢ in ρ is −yᵢ."),
                    Trap(se * sqrt(4 / 3), "That has the correction n/(n − 1), which was not asked for."),
                ],
                carry=Carry(["root"], lambda root: sqrt(((1 - root * y) ** 2).sum()) / (4 * mean)),
            ),
        },
        hints=[
            "Work out the four terms gᵢ = 1 − ρyᵢ at the root. They should sum to zero.",
            "Estimate J by Σgᵢ², and H by −Σgᵢ′ = Σyᵢ. The standard error is √J/H.",
        ],
        solution=f"The root is 4/{4 * mean} = {number(1 / mean)}. There the terms are ±{number(far / mean)} and "
        f"±{number(near / mean)}, so Σgᵢ² = {number(spread, 6)}. With H = Σyᵢ = {4 * mean}, the standard error is "
        f"√{number(spread, 6)}/{4 * mean} = {number(se)}. The exponential model would say {number(0.5 / mean)}, but "
        "these waits are more regular than it expects.",
    )


@exercise("cramer-rao")
def cramer_rao() -> Formula:
    return Formula(
        "For n independent Poisson counts with mean μ, the information is i(μ) = n/μ. A statistic T is unbiased for "
        "exp(−μ), the probability of a zero. Apply Godambe's bound to a suitable g, and give a lower bound for var(T).",
        answer="mu exp(-2mu) / n",
        symbols={"mu": (0.2, 3), "n": (2, 50)},
        called=["var(T)", "bound"],
        known={"i(mu)": "n/mu"},
        traps=[
            Trap("mu / n", "That bounds an estimator of μ itself. Here the slope of g is not −1."),
            Trap("mu exp(-mu) / n", "The slope enters the bound squared."),
            Trap("mu exp(2mu) / n", "The bound is on var(T)/H², so multiply by H² rather than dividing."),
            Trap("exp(-mu)(1 - exp(-mu)) / n", "That is the variance of the share of zeros. One can do better."),
        ],
        hints=["Which function of T and μ has mean zero?", "For g = T − exp(−μ), E(g²) = var(T) and g′ = exp(−μ)."],
        solution="Take g = T − exp(−μ). Godambe's bound says var(T)/exp(−2μ) ≥ μ/n, so var(T) ≥ μ exp(−2μ)/n. In "
        "general an unbiased estimator of m(θ) has variance at least m′(θ)²/i(θ).",
    )


@exercise("cramer-rao-proof")
def cramer_rao_proof() -> Proof:
    blank = formulas_in({"d": (-3, 3), "i": (0.5, 5)})
    return Proof(
        "In a regular model, Y has density f(y; θ), score U and information i = E(U²). T is unbiased for "
        "m(θ), and d = m′(θ). Find the Cramér–Rao lower bound for var(T), and prove it.",
        conditions={
            "unbiased": "E(T) = m(θ) for every θ",
            "smooth": "Integrals over y may be differentiated in θ under the sign",
            "informative": "0 < i < ∞",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "centred",
                "Differentiate ∫ f dy = 1. As ∂f/∂θ = Uf, E(U) = ___.",
                formula=blank("0", Trap("1", "The right side is differentiated too.")),
                uses="smooth",
                may_use="informative",
            ),
            TrueStep(
                "slope",
                "Differentiate ∫ T f dy = m(θ). As ∂f/∂θ = Uf, E(TU) = ___.",
                formula=blank("d", Trap("1", "That is for m(θ) = θ. Here the right side is any m(θ).")),
                uses="unbiased smooth",
                may_use="informative",
            ),
            TrueStep("moments", "By the value found for E(U), var(U) = i and cov(T, U) = E(TU).", after="centred"),
            TrueStep("schwarz", "By the Cauchy–Schwarz inequality, cov(T, U)² ≤ var(T) var(U)."),
            TrueStep(
                "bound",
                "Put these values in the inequality, and divide: var(T) ≥ ___.",
                after="slope moments schwarz",
                formula=blank(
                    "d^2 / i",
                    Trap("1 / i", "That is for m(θ) = θ. Here the covariance is not 1."),
                    Trap("d / i", "The covariance enters the inequality squared."),
                    Trap("d^2 i", "Divide by var(U): more information allows a smaller variance."),
                ),
                uses="informative",
                may_use="unbiased smooth",
            ),
            FalseStep(
                "T is free of θ, so T and U are independent: cov(T, U) = ___.",
                "T and U are functions of the same data. If they were uncorrelated, E(T) could not move with θ.",
                formula=blank("0"),
            ),
            FalseStep(
                "By the Cauchy–Schwarz inequality, cov(T, U)² ≥ var(T) var(U).",
                "That is the wrong way round: a squared correlation is at most 1.",
            ),
            FalseStep(
                "By the central limit theorem T is normal, with variance ___.",
                "T is any unbiased statistic, perhaps just Y₁, and need not be near normal. The bound holds at any n.",
                formula=blank("d^2 / i"),
                uses="large",
            ),
        ],
        hints=[
            "The bound comes from the correlation of T with U, which is at most 1 in size.",
            "Two integrals are known for every θ: those of f and of Tf. Differentiate each.",
        ],
        solution="To follow m(θ), T must have covariance d with the score, and a statistic cannot have that "
        "covariance without some variance of its own. There is equality just when T − m(θ) is a multiple of U.",
    )


# For each law: how the prompt gives it, its density at the centre as text and as a number, and its information.
HEAVY_TAILS = {
    "Cauchy": ("the Cauchy, with density 1/[π{1 + (y − θ)²}], it is ½", "1/π", 1 / pi, 1 / 2),
    "logistic": ("the logistic, with density exp(y − θ)/{1 + exp(y − θ)}², it is 1/3", "1/4", 1 / 4, 1 / 3),
    "t₂": ("Student's t₂, with density {2 + (y − θ)²}^(−3/2), it is 3/5", "1/√8", 1 / sqrt(8), 3 / 5),
    "t₃": ("Student's t₃, with density 6√3/[π{3 + (y − θ)²}²], it is 2/3", "2/(π√3)", 2 / (pi * sqrt(3)), 2 / 3),
    "t₄": ("Student's t₄, with density 12{4 + (y − θ)²}^(−5/2), it is 5/7", "3/8", 3 / 8, 5 / 7),
}


def other_law(rng: Generator) -> dict[str, object]:
    return {"law": str(rng.choice(list(HEAVY_TAILS)[1:]))}


@exercise("median-efficiency", draw=other_law)
def median_efficiency(law: str = "Cauchy") -> Blanks:
    inverted = "That is upside down. Efficiency is the bound over the variance, so it cannot exceed 1."
    unsquared = "That is a ratio of standard errors. Efficiency compares variances."
    given, centre, height, information = HEAVY_TAILS[law]
    efficiency, bound = 4 * height**2 / information, f"{number(1 / information)}/n"
    return Blanks(
        f"Find the large-sample efficiency of the median for the centre θ of two laws. For N(θ, 1), the "
        f"information in one observation is 1. For {given}.",
        blanks={
            "normal": Number(answer=2 / pi, traps=[Trap(pi / 2, inverted), Trap(sqrt(2 / pi), unsquared)]),
            law: Number(
                answer=efficiency,
                traps=[
                    Trap(1 / efficiency, inverted),
                    Trap(sqrt(efficiency), unsquared),
                    Trap(efficiency * information**2, f"The bound is the reciprocal of the information: {bound}."),
                    Trap(efficiency * information, f"That uses the normal's bound 1/n. This law's is {bound}."),
                ],
            ),
        },
        hints=[
            "The median has variance 1/(4nf²), where f is the density at θ. Compare that with the bound.",
            f"The densities at θ are 1/√(2π) and {centre}. The bounds are 1/n and {bound}.",
        ],
        solution=f"For the normal, f² = 1/(2π), so the variance is π/(2n) against a bound of 1/n: efficiency 2/π "
        f"= 0.637. For the {law} law f = {centre}, so it is {number(0.25 / height**2)}/n against {bound}: "
        f"efficiency {efficiency:.3f}. One equation does fairly well under both, and better where the tails are "
        "longer.",
    )


def score_roots(y: Array, law: Law, bound: float, medians: Array) -> Array:
    if law is LAPLACE:  # its score is the median's staircase, which has no slope to follow
        return medians

    def equation(theta: Array, y: Array) -> Terms:
        # Scale 1e7 stops the steps at about 0.001, which is finer than the plot.
        return Terms(law.score(y - theta).sum(axis=-1)[:, None, None], np.full((len(y), 1, 1), bound), 1e7)

    return solve(equation, medians[:, None], y).estimate[:, 0]


@experiment(
    "race",
    Select("errors", "the law of the errors", options=tuple(LAWS), default="Cauchy"),
    Whole("n", "the size of each sample", default=400, low=9, high=400, stops=(9, 25, 100, 400)),
    SEED,
)
def race(errors: str, n: int, seed: int) -> Report:
    law, draw = LAWS[errors]
    y, bound = draw(default_rng(seed), size=(500, n)), location_variance(law.score, law) / n
    medians = np.median(y, axis=1)
    lower, upper = np.nanquantile([score_roots(y, law, bound, medians), y.mean(axis=1), medians], [0.1, 0.9], axis=1)
    best, widths = Normal().quantile(0.9) * sqrt(bound), [number(width, 2) for width in upper - lower]
    marks: list[Mark] = [Intervals(lower, upper), VLine(-best, "Godambe's bound"), VLine(best, "Godambe's bound")]
    caption = f"Each bar holds the middle 80% of the estimates. The bound is {number(2 * best, 2)} wide."
    rows = ["score", "mean", "median"]
    return Report(
        f"The bars' widths are: score {widths[0]}, mean {widths[1]}, median {widths[2]}.",
        plots=lambda: [Plot(marks, x="estimate − θ", rows=rows, caption=caption, x_range=(-2.5 * best, 2.5 * best))],
    )


@exercise("godambe-proof")
def godambe_proof() -> Proof:
    blank = formulas_in({"H": (0.5, 3), "J": (4, 9), "i": (2.5, 6)})
    return Proof(
        "A regular model has score U and information i = E(U²). An unbiased estimating function g has H = −E(g′) ≠ 0 "
        "and J = E(g²). By considering D = g/H − U/i, prove that J/H² ≥ 1/i, with equality only if g is a multiple of "
        "U.",
        conditions={
            "unbiased": "E(g) = 0 for every θ",
            "smooth": "Integrals over y may be differentiated in θ under the sign",
            "finite": "H is not 0, J is finite, and 0 < i < ∞",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "slope",
                "Differentiate ∫ g f dy in θ, where both factors depend on θ. As ∂f/∂θ = Uf, E(gU) = ___.",
                formula=blank(
                    "H",
                    Trap("-H", "E(g′) + E(gU) = 0, and H is minus E(g′)."),
                    Trap("0", "g depends on θ too, so the product rule gives two terms."),
                ),
                uses="unbiased smooth",
                may_use="finite",
            ),
            TrueStep(
                "expand",
                "Expand the square: E(D²) = ___ − 2E(gU)/(Hi).",
                formula=blank(
                    "J/H^2 + 1/i",
                    Trap("J/H^2 + 1/i^2", "E(U²) is i, which cancels one i below."),
                    Trap("J/H^2 - 1/i", "Both squares enter with a plus sign."),
                ),
                uses="finite",
            ),
            TrueStep(
                "value",
                "Put in the value of E(gU), and simplify: E(D²) = ___.",
                after="slope expand",
                formula=blank("J/H^2 - 1/i", Trap("J/H^2", "The cross term comes in twice.")),
            ),
            TrueStep("square", "A square has a mean of at least 0. E(D²) is 0 only if D = 0 with probability 1."),
            TrueStep(
                "end",
                "So J/H² ≥ 1/i, and equality requires g to be U times ___.",
                after="value square",
                formula=blank("H/i", Trap("i/H", "Solve g/H = U/i for g.")),
            ),
            FalseStep(
                "E(g) = 0 for every θ. Differentiate inside the mean: E(g′) = ___.",
                "The law of Y changes with θ too, and gives a second term. For g = Y − θ, g′ is −1.",
                formula=blank("0"),
                uses="unbiased smooth",
            ),
            FalseStep(
                "By the information identity, the variance of g equals its sensitivity: J = ___.",
                "That identity belongs to the score. Doubling g doubles H but multiplies J by 4, so it cannot "
                "hold for every g.",
                formula=blank("H"),
                uses="smooth",
            ),
            FalseStep(
                "g and U each have mean zero, so the mean of their product is ___.",
                "That would need them to be uncorrelated. An equation can find θ only by being correlated with "
                "the score.",
                formula=blank("0"),
                uses="unbiased",
            ),
        ],
        hints=[
            "Work out E(D²). You will need E(gU).",
            "Differentiate the statement that g is unbiased, written as an integral.",
        ],
        solution="The root's error is about g/H, and the MLE's about U/i. The first is the second plus a part D "
        "that is "
        "uncorrelated with it. So any other equation gives the MLE with noise added, and E(D²) is the variance of "
        "that noise.",
    )

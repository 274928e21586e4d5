"""Profile likelihood: maximise over the nuisance parameter afresh at each value of the one of interest."""

from collections.abc import Sequence
from functools import cache
from math import expm1, log, sqrt

import numpy as np
from scipy.special import digamma

from tui_infer.core.distributions import ChiSquared
from tui_infer.core.inference import Hypothesis, cut_off, likelihood_set, span
from tui_infer.core.likelihood import SampleFit, family, maximise, simulate
from tui_infer.course.kit import *

CUT = cut_off(0.95)
HOURS = dataset("aircondit").numbers("hours")
FIT = maximise(family("gamma"), HOURS)
SHAPE, RATE = float(FIT.estimate["shape"]), float(FIT.estimate["rate"])
AXES = {"shape": np.linspace(0.15, 1.7, 120), "rate": np.linspace(0.0005, 0.019, 120)}


@cache
def profile(name: str) -> tuple[SampleFit, tuple[float, float]]:
    return FIT.given(**{name: AXES[name]}), span(likelihood_set(FIT, name))


@cache
def slice_limits(name: str, other: str) -> tuple[float, float]:
    return span(likelihood_set(maximise(family("gamma", **{other: float(FIT.estimate[other])}), HOURS), name))


@exercise("normal-profile")
def normal_profile() -> Formula:
    return Formula(
        "A normal sample of size n has mean ȳ, and v = Σ(yᵢ − ȳ)²/n. Its log likelihood is "
        "−n log σ − n{v + (ȳ − μ)²}/(2σ²). Find the profile log likelihood for μ.",
        answer="-(n/2) log(v + (ybar - mu)^2)",
        symbols={"mu": (-3, 3), "ybar": (-2, 2), "v": (0.5, 4), "n": (3, 30)},
        known={"sigma_hat_mu^2": "v + (ybar - mu)^2"},
        called=["l_P"],
        up_to_constant_in="mu",
        traps=[
            Trap("-n (ybar - mu)^2 / (2 v)", "That holds σ² at its overall estimate v. Maximise afresh for each μ."),
            Trap("-n log(v + (ybar - mu)^2)", "The maximising value is that of σ², and log σ is half its logarithm."),
        ],
        hints=[
            "Hold μ fixed, and set the derivative in σ to zero.",
            "That gives σ² = v + (ȳ − μ)². Put it back into both terms.",
        ],
        solution="""For fixed μ the best σ² is v + (ȳ − μ)². It makes the second term a constant, −n/2, and leaves

    l_P(μ) = −(n/2) log{v + (ȳ − μ)²}.

A poor μ is partly excused by a larger variance, so the profile falls more slowly than a parabola. It is a function of
Student's t statistic.""",
    )


@experiment(
    "slice",
    Select("interest", "the parameter of interest", label="ψ", options=("shape", "rate"), default="shape"),
    Real(
        "held",
        "where the other is held, as a multiple of its estimate",
        label="slice at λ̂ ×",
        default=1,
        low=0.4,
        high=2,
        step=0.2,
    ),
)
def slice_and_profile(interest: str, held: float) -> Report:
    other, psi = "rate" if interest == "shape" else "shape", AXES[interest]
    (best, limits), value = profile(interest), held * float(FIT.estimate[other])
    cut = FIT.likelihood.log(**{interest: psi, other: np.asarray(value)}) - FIT.loglik
    marks: list[Mark] = [
        Curve(psi, best.loglik - FIT.loglik, "profile"),
        Curve(psi, cut, "slice"),
        HLine(-CUT / 2, "cut-off"),
    ]
    touch = value * HOURS.mean() if interest == "shape" else np.exp(digamma(value) - np.log(HOURS).mean())
    caption = f"The slice at {other} {number(value, 3)} touches the profile at {interest} {number(touch, 2)}."
    ends = [" to ".join(number(end, 3) for end in each) for each in (limits, slice_limits(interest, other))]
    return Report(
        f"95% limits: profile {ends[0]}; slice at λ̂ {ends[1]}.",
        plots=lambda: [Plot(marks, x=interest, y="l − l(θ̂)", y_range=(-4, 0), caption=caption)],
    )


@experiment(
    "null-law",
    Whole("n", "the size of each sample", default=200, low=5, high=200, stops=(5, 12, 50, 200)),
    Select("curve", "whose fall is doubled", options=("profile", "slice"), default="slice"),
    SEED,
)
def null_law(n: int, curve: str, seed: int) -> Report:
    statistic, w = null_statistics(n, seed)[curve], np.linspace(0.1, 10, 200)
    bins = CUT * np.arange(22) / 8
    marks: list[Mark] = [
        Histogram(statistic, curve, bins),
        Histogram(statistic, "rejected", bins, outside=(-np.inf, CUT)),
        Curve(w, ChiSquared(1).density(w), "χ²₁"),
        VLine(CUT, "3.84"),
    ]
    caption = f"Over {statistic.size} samples the statistic averages {statistic.mean():.2f}. The mean of χ²₁ is 1."
    return Report(
        f"{np.mean(statistic > CUT):.1%} of samples reject the true shape at the nominal 5% level.",
        plots=lambda: [Plot(marks, x="twice the fall at α = 1", y="density", y_range=(0, 0.4), caption=caption)],
    )


def null_statistics(n: int, seed: int) -> dict[str, Array]:
    model = family("gamma")
    fit = maximise(model, simulate(model, {"shape": 1, "rate": 1}, n, 1000, default_rng(seed)))
    held = fit.likelihood.log(shape=1, rate=fit.estimate["rate"])
    return {"profile": Hypothesis(fit, {"shape": 1}).likelihood, "slice": 2 * (fit.loglik - held)}


@figure("ridge")
def ridge() -> Plot:
    shape, rate = AXES["shape"], AXES["rate"]
    fall = FIT.likelihood.log(shape=shape, rate=rate[:, None]) - FIT.loglik
    marks: list[Mark] = [
        Contours(shape, rate, fall, [-CUT / 2], "1.92 down"),
        Curve(shape, shape / HOURS.mean(), "profile's path"),
        HLine(RATE, "slice"),
    ]
    caption = f"The profile's path stays inside the contour for α from {interval(*profile('shape')[1], 2)}."
    return Plot(marks, x="shape α", y="rate ρ", y_range=(0, 0.015), caption=caption)


def fewer_gaps(rng: Generator) -> dict[str, object]:
    """Nine or ten of the gaps. The three shortest and the longest stay, which keeps the shape well below 1."""
    return {"gaps": [*HOURS[:3], *rng.choice(HOURS[3:-1], rng.integers(5, 7), replace=False), HOURS[-1]]}


@exercise("exponential-test", draw=fewer_gaps)
def exponential_test(gaps: Sequence[float] = tuple(HOURS)) -> Number:
    fit, n, total = maximise(family("gamma"), np.array(gaps)), len(gaps), round(sum(gaps))
    statistic, top, rate = float(Hypothesis(fit, {"shape": 1}).likelihood), float(fit.loglik), fit.estimate["rate"]
    held, sliced = n * log(n / total) - n, 2 * (top - float(fit.likelihood.log(shape=1, rate=rate)))
    return Number(
        f"A sample of {n} waiting times adds up to {total} hours. Under the gamma model the log likelihood has "
        f"its maximum, {number(top, 6)}, at shape {number(fit.estimate['shape'])} and rate {number(rate)}. With "
        f"shape 1 it is {n} log ρ − {total}ρ. Give W_L for the hypothesis that the shape is 1.",
        answer=statistic,
        also=[2 * (round(top, 4) - held)],
        traps=[
            Trap(
                sliced, "That holds the rate at its overall estimate: a slice. Estimate it again, with the shape at 1."
            ),
            Trap(statistic / 2, "That is the fall in the profile. W_L is twice the fall."),
        ],
        hints=["What is the best rate when the shape is 1?", f"It is {n}/{total}. Put that in to get l_P(1)."],
        solution=f"With shape 1 the best rate is {n}/{total}, and l_P(1) = {n} log({n}/{total}) − {n} = "
        f"{number(held, 6)}. So W_L = 2({-held:.4f} − {-top:.4f}) = {statistic:.2f}. Leaving the rate at "
        f"{number(rate)} would give {sliced:.2f}, about twice as much.",
    )


@exercise("degrees")
def degrees(rng: Generator) -> Blanks:
    k, n = int(rng.integers(3, 9)), int(rng.choice([30, 40, 50]))
    return Blanks(
        f"Each of {k} aircraft gives {n} gamma waiting times, and has its own shape and rate. Against this model, "
        "how many degrees of freedom has W_L for each hypothesis? A: every shape is 1. B: the shapes are all equal. "
        "C: all the aircraft share one gamma distribution.",
        blanks={
            "A": Number(
                answer=k,
                unit="degrees of freedom",
                exact=True,
                traps=[Trap(1, "That is one sentence, but it fixes every shape.")],
            ),
            "B": Number(
                answer=k - 1,
                unit="degrees of freedom",
                exact=True,
                traps=[
                    Trap(k, "The common shape is still free to be estimated."),
                    Trap(1, "That is how many shapes are left. Count those that are lost."),
                ],
            ),
            "C": Number(
                answer=2 * k - 2,
                unit="degrees of freedom",
                exact=True,
                traps=[
                    Trap(2, "That is how many parameters are left. Count those that are lost."),
                    Trap(2 * k, "That is all the parameters. Two are still free under the hypothesis."),
                ],
            ),
        },
        hints=["Count the free parameters with and without the hypothesis.", f"The full model has {2 * k}."],
        solution=f"The full model has {2 * k} parameters. A leaves {k} rates; B leaves those and one shape; C leaves "
        f"2. The differences are {k}, {k - 1} and {2 * k - 2}. The number of observations does not come into it.",
    )


@exercise("normal-interval")
def normal_interval(rng: Generator) -> Interval:
    n, mean, v = int(rng.choice([5, 6, 8])), int(rng.integers(2, 7)), int(rng.choice([9, 16, 25]))

    def limits(squared: float) -> tuple[float, float]:
        return mean - sqrt(v * squared), mean + sqrt(v * squared)

    return Interval(
        f"A normal sample of size {n} has the profile log likelihood l_P(μ) = −{number(n / 2)} log{{{v} + "
        f"({mean} − μ)²}}. Find the 95% profile likelihood interval for μ. The 5% point of χ²₁ is 3.8415.",
        answer=limits(expm1(CUT / n)),
        also=[limits(expm1(point / n)) for point in (3.84, 3.841, 3.8415)],
        traps=[
            Trap(limits(CUT / n), "That is the interval from the slice, which treats σ² as known."),
            Trap(limits(expm1(2 * CUT / n)), "That lets l_P fall by 3.84. It is twice the fall that may reach 3.84."),
        ],
        hints=[
            f"The top is at μ = {mean}. Write W_L as a single logarithm.",
            f"Solve {n} log{{1 + ({mean} − μ)²/{v}}} = 3.8415.",
        ],
        solution=f"W_L = {n} log{{1 + ({mean} − μ)²/{v}}}, which reaches 3.8415 where ({mean} − μ)² = "
        f"{v}{{exp(3.8415/{n}) − 1}} = {number(v * expm1(CUT / n))}. So the interval is "
        f"{interval(*limits(expm1(CUT / n)))}. That is wider than the slice's, but narrower than Student's.",
    )


@exercise("count-ratio")
def count_ratio() -> Blanks:
    symbols = {"psi": (0.3, 4), "y0": (1, 20), "y1": (1, 20)}
    return Blanks(
        "Two Poisson counts have means λ and ψλ, so l = y₁ log ψ + (y₀ + y₁) log λ − λ(1 + ψ). Find the best λ for a "
        "given ψ, and then the profile log likelihood, in which terms free of ψ are optional.",
        blanks={
            "best λ": Formula(
                answer="(y0 + y1) / (1 + psi)",
                symbols=symbols,
                traps=[Trap("y0", "That is the overall estimate. With ψ fixed, y₁ tells us about λ too.")],
            ),
            "profile": Formula(
                answer="y1 log(psi) - (y0 + y1) log(1 + psi)",
                symbols=symbols,
                up_to_constant_in="psi",
                traps=[Trap("y1 log(psi) - y0 psi", "That is the slice at λ = y₀.")],
                carry=Carry(["best λ"], lambda best: f"y1 log(psi) + (y0 + y1) log{best} - {best} (1 + psi)"),
            ),
        },
        hints=["Set ∂l/∂λ to zero.", "When you put the solution back, the last term of l becomes a constant."],
        solution="""∂l/∂λ = 0 gives λ̂_ψ = (y₀ + y₁)/(1 + ψ). Up to a constant,

    l_P(ψ) = y₁ log ψ − (y₀ + y₁) log(1 + ψ).

This is the log likelihood for y₁ successes in y₀ + y₁ trials with odds ψ. Here profiling gives just what conditioning
on the total gives. We are not always so lucky.""",
    )


@exercise("shadow")
def shadow() -> Choice:
    return Choice(
        "A colleague draws the 95% joint region for (ψ, λ), where l is within 3.00 of its top. She reports its least "
        "and greatest ψ as an interval for ψ. In large samples, how often does that cover ψ?",
        options=[
            Option("Less than 95%, since it ignores λ.", "It allows for λ: a ψ is in if any λ puts it in the region."),
            Option("Just 95%, like the region.", "It covers ψ when the region covers both, and at other times too."),
            Option(
                "It depends on the correlation of the estimates.",
                "The region's shadow is a profile interval, and the profile already allows for the correlation.",
            ),
            Option(
                "About 98.6%, whatever the correlation.",
                "It is the profile interval with W_L ≤ 5.99, and χ²₁ is below that with probability 0.986.",
                right=True,
            ),
        ],
        hints=["A value ψ is in the shadow if some λ is high enough. Which λ is the one to try?"],
        solution="The shadow holds the ψ with l_P(ψ) within 3.00 of the top. One parameter needs only 1.92. The "
        "degrees of freedom belong to the question asked, not to the model.",
    )


@exercise("wilks-proof")
def wilks_proof() -> Proof:
    blank = formulas_in(
        {"a": (3, 6), "b": (-1.5, 1.5), "c": (2, 5), "U": (-3, 3), "V": (-3, 3)}, defined={"R": "U - b V/c"}
    )
    return Proof(
        "In a regular model, scalars ψ and λ have scores U and V at the true point, with i_ψψ = a, i_ψλ = b and i_λλ "
        "= c. Put R = U − bV/c. A model's *rise* is twice the climb in l from the true point to that model's maximum. "
        "Prove that W_L for a true hypothesis ψ = ψ₀ is χ²₁ in the limit.",
        conditions={
            "rise": "A model that holds the truth has rise ≈ sᵀi⁻¹s, for its own score s and i",
            "null": "ψ₀ is the true value of ψ",
            "moments": "(U, V) has mean 0, and its covariance matrix is the information",
            "normal": "(U, V), standardised, is bivariate normal in the limit",
            "orthogonal": "b = 0",
        },
        steps=[
            TrueStep(
                "full",
                "The full model has both scores. Invert its information: its rise is about ___.",
                formula=blank(
                    "(c U^2 - 2 b U V + a V^2)/(a c - b^2)",
                    Trap("U^2/a + V^2/c", "That inverts the entries one by one. Invert the matrix."),
                    Trap(
                        "(a U^2 - 2 b U V + c V^2)/(a c - b^2)", "The diagonal entries swap places in a 2 × 2 inverse."
                    ),
                    Trap(
                        "(c U^2 + 2 b U V + a V^2)/(a c - b^2)", "The off-diagonal entry changes sign in the inverse."
                    ),
                ),
                uses="rise",
                may_use="null moments",
            ),
            TrueStep(
                "held",
                "The model with ψ held at ψ₀ has λ as its only parameter, and its rise is about ___.",
                formula=blank(
                    "V^2/c",
                    Trap("a V^2/(a c - b^2)", "In this model ψ is known, so its information is just the number c."),
                ),
                uses="rise null",
                may_use="moments",
            ),
            TrueStep(
                "difference",
                "W_L is the full rise less the other. Collect the terms in a square: W_L is about R² divided by ___.",
                after="full held",
                formula=blank("a - b^2/c", Trap("a", "Compare the coefficients of U² on the two sides.")),
            ),
            TrueStep(
                "variance",
                "R is linear in the scores, so it has mean 0 and variance ___.",
                formula=blank("a - b^2/c", Trap("a + b^2/c", "U and V are correlated. Include −2(b/c) cov(U, V).")),
                uses="moments",
                may_use="null normal",
            ),
            TrueStep(
                "end",
                "So W_L is about R²/var(R). That is the square of a variable that is N(0, 1) in the limit.",
                after="difference variance",
                uses="normal",
                may_use="moments null",
            ),
            FalseStep(
                "The two rises are independent χ² variables, so their difference is χ², with degrees of freedom ___.",
                "Both rises contain V²/c, so they are dependent. A difference of independent χ² variables could "
                "be negative.",
                formula=blank("1"),
                uses="normal",
            ),
            FalseStep(
                "λ̂ is consistent, so holding λ at λ̂ in both fits does not change the limit law of W_L.",
                "That is the slice. λ̂ differs from the null fit by order 1/√n, and that changes l by order 1 "
                "unless b = 0.",
                uses="null",
            ),
            FalseStep(
                "Scores for different parameters are uncorrelated, so the full rise is about ___.",
                "Their covariance is b, and the theorem does not need it to be zero.",
                formula=blank("U^2/a + V^2/c"),
                uses="orthogonal",
            ),
        ],
        hints=[
            "Add and subtract l at the true point, so that W_L is a difference of two rises.",
            "The difference of the two quadratic forms is a perfect square, a multiple of R².",
        ],
        solution="Fitting λ gains the same V²/c with or without the hypothesis, and that cancels. What remains comes "
        "from R, the part of ψ's score that λ's cannot explain. Its variance is the adjusted information, so the "
        "unknown λ drops out of the limit law.",
    )

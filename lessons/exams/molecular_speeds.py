"""State, prove, apply: when the Cramér–Rao bound is attained, and Maxwell's distribution."""

from math import pi

from tui_infer.course.kit import *

STEM = """A statistic T is unbiased for m(θ) in a regular model, with score U(θ) and information i(θ) > 0. From part
(c) on, the speeds Y₁, …, Yₙ of n molecules are independent, with Maxwell's density

    f(y; θ) = √(2/π) θ⁻³ y² exp{−y²/(2θ²)},      y > 0,  θ > 0.

You may use E(Y) = θ√(8/π)."""

THETA, N, SAMPLE = {"theta": (0.3, 4)}, {"n": (2, 60)}, {"y": (0.3, 5)}

STATE = Formula(
    "State the Cramér–Rao lower bound for var(T). Write d for m′(θ), and i for the information in the whole sample.",
    answer="d^2/i",
    symbols={"d": (0.3, 4), "i": (0.5, 9), "m": (0.3, 4), "n": (2, 60)},
    bound="lower",
    traps=[
        Trap("1/i", "That is for estimating θ itself."),
        Trap("d/i", "A variance has the square of the derivative."),
        Trap("d^2/(n i)", "Here i already counts the whole sample."),
    ],
    solution="var(T) ≥ m′(θ)²/i(θ), provided that the support is free of θ and that we may differentiate under the "
    "integral sign.",
)

LETTERS = {"d": (0.3, 4), "i": (0.5, 9), "v": (0.3, 4), "k": (0.3, 4)}
PROVE = Proof(
    "Suppose that m′(θ) is never 0. Prove that if T attains the bound at every θ, the model is an exponential family "
    "with canonical statistic T. Write v for var(T), and d and i as in (a).",
    conditions={
        "regular": "We may differentiate under the integral sign",
        "unbiased": "E(T) = m(θ) for every θ",
        "attained": "v equals the bound",
        "moving": "d ≠ 0",
    },
    steps=[
        TrueStep("mean", "E(U) = 0, and var(U) = i.", uses="regular"),
        TrueStep(
            "covariance",
            "So cov(T, U) = E(TU) = ___.",
            after="mean",
            uses="regular unbiased",
            formula=Formula(answer="d", symbols=LETTERS, traps=[Trap("1", "That is for m(θ) = θ.")]),
        ),
        TrueStep(
            "least",
            "With that covariance, var(T − kU) is least at k = ___.",
            after="covariance",
            formula=Formula(answer="d/i", symbols=LETTERS, traps=[Trap("d/v", "That regresses U on T, not T on U.")]),
        ),
        TrueStep(
            "constant",
            "At that k the variance is zero, so T − kU = m(θ) with probability 1.",
            after="least",
            uses="attained",
            may_use="unbiased regular",
        ),
        TrueStep(
            "family",
            "Solve for U and integrate in θ: l = φ(θ)T − κ(θ) + h(y).",
            after="constant",
            uses="moving",
            may_use="attained unbiased regular",
        ),
        FalseStep(
            "At that k, T − kU is uncorrelated with U, and therefore constant.",
            "It is uncorrelated with U for any T at all. Only a zero variance makes it constant.",
            uses="regular",
        ),
        FalseStep(
            "So cov(T, U) = E(T)E(U) = ___.",
            "T and U come from the same data, and are not independent. A covariance is E(TU) − E(T)E(U).",
            uses="unbiased",
            formula=Formula(answer="0", symbols=LETTERS),
        ),
    ],
    solution="Differentiating ∫ T f dy = m(θ) gives E(TU) = d. So var(T − kU) = v − 2kd + k²i, which is least at "
    "k = d/i, where it is v − d²/i. That proves the bound, and shows that equality makes T − kU constant. Then "
    "U = (i/d){T − m(θ)}, and integrating in θ gives the exponential form, with φ′ = i/d.",
)

SCORE = Blanks(
    "For the speeds, give the score U(θ) and the information i(θ) in the whole sample.",
    blanks={
        "score": Formula(
            answer="sum(y_i^2)/theta^3 - 3n/theta",
            symbols=THETA,
            known={"l(θ)": "-3n log(theta) - sum(y_i^2)/(2 theta^2)"},
            sample=SAMPLE,
            traps=[
                Trap("sum(y_i^2)/theta^3 - 3/theta", "Each of the n densities has its own θ⁻³."),
                Trap("sum(y_i^2)/(2 theta^3) - 3n/theta", "Differentiating θ⁻² brings down a 2, which cancels the ½."),
            ],
        ),
        "information": Formula(
            answer="6n/theta^2",
            symbols=THETA | N,
            known={"j(θ)": "3 sum(y_i^2)/theta^4 - 3n/theta^2", "E(Y²)": "3 theta^2"},
            traps=[
                Trap("6/theta^2", "That is for one molecule."),
                Trap("3n/(2 theta^4)", "That is the information about θ²."),
            ],
        ),
    },
    solution="l = −3n log θ − Σyᵢ²/(2θ²), so U = (Σyᵢ²)/θ³ − 3n/θ. As U has mean zero, E(Y²) = 3θ². Then "
    "i = 3nE(Y²)/θ⁴ − 3n/θ² = 6n/θ².",
)

ATTAINED = Blanks(
    "Just one power θᵖ, with p ≠ 0, has an unbiased estimate that attains its bound for every θ. Give p, the estimate, "
    "and its variance.",
    blanks={
        "power": Number(
            answer=2, exact=True, traps=[Trap(1, "No function of the data alone makes U a multiple of T − θ.")]
        ),
        "estimate": Formula(
            answer="sum(y_i^2)/(3n)",
            symbols={},
            sample=SAMPLE,
            traps=[
                Trap("sum(y_i^2)/n", "That has mean 3θ²."),
                Trap(
                    "sqrt(sum(y_i^2)/(3n))", "That is the MLE of θ. It is biased, as the root of an unbiased estimate."
                ),
            ],
        ),
        "variance": Formula(
            answer="2 theta^4/(3n)",
            symbols=THETA | N,
            traps=[Trap("theta^2/(6n)", "That is the bound for θ. Multiply by the squared derivative of θ².")],
            carry=Carry(["power", "information"], lambda p, i: f"({p} theta^({p} - 1))^2/{i}"),
        ),
    },
    solution="U = (3n/θ³)(T − θ²), with T = (ΣYᵢ²)/(3n). This has the form in (b), so T attains the bound for θ², and "
    "only linear functions of θ² have such an estimate. Its variance is (2θ)²/i(θ) = 2θ⁴/(3n).",
)

VARIANCE = 3 * pi / 8 - 1
EFFICIENCY = Blanks(
    "One multiple of Ȳ is unbiased for θ. Give its variance, and its efficiency against the bound, from 0 to 1.",
    blanks={
        "its variance": Formula(
            answer="(3 pi/8 - 1) theta^2/n",
            symbols=THETA | N,
            known={"var(Y)": "(3 - 8/pi) theta^2"},
            traps=[Trap("(3 - 8/pi) theta^2/n", "That is the variance of Ȳ. The multiplier comes out squared.")],
        ),
        "efficiency": Number(
            answer=1 / (6 * VARIANCE),
            traps=[Trap(6 * VARIANCE, "Efficiency is the bound over the variance.")],
            carry=Carry(["information", "its variance"], lambda i, v: value_at(f"1/({i} {v})", theta=1, n=1)),
        ),
    },
    solution="The estimate is Ȳ√(π/8). Since var(Y) = (3 − 8/π)θ², its variance is (3π/8 − 1)θ²/n. The bound for θ is "
    "θ²/(6n), so the efficiency is 0.9358 for every n. No unbiased estimate of θ reaches that bound, though the MLE "
    "approaches it as n grows.",
)


def problem() -> Problem:
    bound = "estimating-equations/Godambe's bound"
    parts = [
        Part(STATE, marks=2, reread=[bound]),
        Part(PROVE, marks=6, reread=["score/The score has mean zero", bound]),
        Part(SCORE, marks=(2, 2), reread=["information/Expected information"]),
        Part(ATTAINED, marks=(1, 1, 2), reread=[bound, "exponential-families/What k knows"]),
        Part(EFFICIENCY, marks=(3, 1), reread=["estimating-equations/The variance of the root"]),
    ]
    return Problem("When is the bound attained?", STEM, parts)

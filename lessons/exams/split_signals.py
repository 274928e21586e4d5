"""Many nuisance parameters: exponential pairs whose means have a fixed product."""

from math import pi

from tui_infer.course.kit import *

STEM = """A signal is split between two channels. In trial i, of n, the powers received are independent and exponential:
Xᵢ with mean ψλᵢ, and Zᵢ with mean ψ/λᵢ. The trials are independent, and each has its own unknown balance λᵢ > 0. The
gain ψ > 0 is of interest. Write Yᵢ = √(XᵢZᵢ). You may use Γ(3/2) = √π/2."""

PSI, N, PAIR = {"psi": (0.3, 4)}, {"n": (2, 60)}, {"x": (0.2, 5), "z": (0.2, 5)}
SAMPLE = {"y": (0.2, 5)}

ONE = Blanks(
    "For one trial, with powers x and z, give the MLE of λ when ψ is fixed, and the expected cross-information i_ψλ.",
    blanks={
        "balance": Formula(
            answer="sqrt(x/z)",
            symbols=PSI | PAIR,
            known={"l(λ)": "-x/(psi lambda) - z lambda/psi", "∂l/∂λ": "(x/lambda^2 - z)/psi"},
            traps=[
                Trap("x/psi", "That uses only the first channel."),
                Trap("x/z", "The ratio of the means is λ², not λ."),
            ],
        ),
        "cross-information": Formula(
            answer="0",
            symbols=PSI | {"lambda": (0.3, 4)},
            traps=[Trap("2/(psi lambda)", "The two channels' terms have opposite signs.")],
        ),
    },
    solution="""The λ's in the two densities' constants cancel, so

    l = −2 log ψ − x/(ψλ) − zλ/ψ,      ∂l/∂λ = (x/λ² − z)/ψ.

This is zero at λ = √(x/z), whatever ψ is. Its derivative in ψ is −1/ψ times itself, and a score has mean zero. So
i_ψλ = 0: the parameters are orthogonal.""",
)

PROFILE = Blanks(
    "Give the profile log likelihood for ψ from all n trials, in terms of the yᵢ, and the MLE ψ̂.",
    blanks={
        "profile": Formula(
            answer="-2n log(psi) - 2 sum(y_i)/psi",
            symbols=PSI,
            sample=SAMPLE,
            up_to_constant_in="psi",
            traps=[
                Trap("-n log(psi) - 2 sum(y_i)/psi", "Each trial has two densities, and each has a factor 1/ψ."),
                Trap("-2n log(psi) - sum(y_i)/psi", "At the fitted λ, each of the two channels gives y/ψ."),
            ],
        ),
        "MLE": Formula(
            answer="ybar",
            symbols={},
            sample=SAMPLE,
            traps=[Trap("sqrt(mean(y^2))", "That is a moment estimate, from E(XZ) = ψ².")],
            carry=Carry(["profile"], lambda loglik: solved(f"psi^2 {derivative(loglik, 'psi')}", "psi")),
        ),
    },
    solution="At λ̂ᵢ both xᵢ/λ̂ᵢ and zᵢλ̂ᵢ equal yᵢ. So l_P(ψ) = −2n log ψ − 2Σyᵢ/ψ, which is greatest at ψ̂ = ȳ.",
)

LIMIT = Formula(
    "To what does ψ̂ converge as n grows?",
    answer="pi psi/4",
    symbols=PSI,
    known={"E(√X)": "sqrt(pi psi lambda)/2"},
    traps=[
        Trap("psi", "The mean of a root is less than the root of the mean. Each λᵢ has only two readings behind it."),
        Trap("psi/2", "That is the limit for normal pairs. Work out E(Y) for this model."),
        Trap("sqrt(pi) psi/2", "Each of the two channels brings a factor Γ(3/2)."),
    ],
    solution="Y = ψ√(E₁E₂) for independent unit exponentials, whatever λ is, and E(√E₁) = Γ(3/2). So the Yᵢ are "
    "identically distributed with mean πψ/4, and ψ̂ converges to that. It is 21% too small, in spite of orthogonality.",
)

ADJUSTED = Blanks(
    "Apply Cox and Reid's adjustment, with the λᵢ as they are written. Give the term that it adds to the profile, as a "
    "function of ψ, and the limit of the ψ that maximises the adjusted profile.",
    blanks={
        "term": Formula(
            answer="n log(psi)/2",
            symbols=PSI | N,
            known={"the information for one λ": "2x/(psi lambda^3)"},
            up_to_constant_in="psi",
            traps=[
                Trap("-n log(psi)/2", "The information is proportional to 1/ψ, and half its log is subtracted."),
                Trap("log(psi)/2", "There are n nuisance parameters, so the determinant has n factors."),
            ],
        ),
        "limit": Formula(
            answer="pi psi/3",
            symbols=PSI,
            known={"the adjusted estimate": "4 ybar/3"},
            traps=[Trap("psi", "The adjustment is only approximate, and here it overshoots a little.")],
            carry=Carry(
                ["c", "term"],
                lambda limit, term: f"2 {limit}/(2 - {value_at(derivative(term, 'psi'), psi=1, n=1)!r})",
            ),
        ),
    },
    solution="The information for the λᵢ is diagonal, with entries 2xᵢ/(ψλ̂ᵢ³), and λ̂ᵢ is free of ψ. So −½ log det j_λλ "
    "is (n/2) log ψ and a constant. The adjusted profile is −(3n/2) log ψ − 2Σyᵢ/ψ, which is greatest at 4ȳ/3. That "
    "converges to πψ/3, which is 5% too large: better, but still not consistent.",
)

REPAIR = Blanks(
    "One multiple of Ȳ is unbiased for ψ. Give its variance. Then give its efficiency, from 0 to 1, against the "
    "Cramér–Rao bound that would hold if every λᵢ were known.",
    blanks={
        "variance": Formula(
            answer="(16/pi^2 - 1) psi^2/n",
            symbols=PSI | N,
            known={"var(Y)": "(1 - pi^2/16) psi^2"},
            traps=[
                Trap("(1 - pi^2/16) psi^2/n", "That is the variance of Ȳ. The multiplier comes out squared."),
                Trap("psi^2/(2n)", "That is the bound, with every λᵢ known."),
            ],
            carry=Carry(["c"], lambda mean: f"(psi^2/{mean}^2 - 1) psi^2/n"),
        ),
        "efficiency": Number(
            answer=0.5 / (16 / pi**2 - 1),
            traps=[
                Trap(1 / (16 / pi**2 - 1), "With λ known, a trial has two readings and information 2/ψ²."),
                Trap(2 * (16 / pi**2 - 1), "Efficiency is the bound over the variance."),
            ],
            carry=Carry(["variance"], lambda variance: 0.5 / value_at(variance, psi=1, n=1)),
        ),
    },
    solution="The estimate is 4Ȳ/π. As E(Y²) = E(X)E(Z) = ψ², var(Y) = (1 − π²/16)ψ², so its variance is "
    "(16/π² − 1)ψ²/n. With the λᵢ known there would be 2n exponentials of mean ψ, and the bound would be ψ²/(2n). The "
    "efficiency is 0.805. The Yᵢ have a law that is free of the λᵢ, which is why they give a consistent estimate.",
)


def problem() -> Problem:
    parts = [
        Part(ONE, marks=(2, 1), reread=["orthogonality/Straighten the ridge"]),
        Part(PROFILE, marks=(3, 1), reread=["profile-likelihood/Give each value its best chance"]),
        Part(LIMIT, marks=3, reread=["many-nuisance-parameters/The Neyman–Scott problem"]),
        Part(ADJUSTED, marks=(3, 2), reread=["orthogonality/Cox and Reid's adjustment"]),
        Part(
            REPAIR,
            marks=(3, 2),
            reread=[
                "many-nuisance-parameters/First repair: a marginal likelihood",
                "estimating-equations/Godambe's bound",
            ],
        ),
    ]
    return Problem("A signal split in two", STEM, parts)

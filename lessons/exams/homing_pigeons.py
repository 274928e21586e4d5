"""The delta method, Slutsky's lemma and a degenerate limit: the resultant of directions from a cardioid law."""

from math import exp, sqrt

from tui_infer.course.kit import *

STEM = """Pigeons are released one by one, and vanish in independent directions Y₁, …, Yₙ, in radians, with density

    f(y) = {1 + 2ρ cos(y − μ)}/(2π),      −π < y ≤ π,

where 0 ≤ ρ ≤ ½ and |μ| < π. Let C and S be the means of the cos Yᵢ and the sin Yᵢ. The point (C, S) has length R and
angle μ̃. Turning the compass changes neither R nor the error in μ̃, so you may take μ = 0."""

RHO = {"rho": (0.05, 0.5)}

MOMENTS = Blanks(
    "With μ = 0, find the mean and variance of cos Y, and the variance of sin Y.",
    blanks={
        "mean": Formula(answer="rho", symbols=RHO, traps=[Trap("2 rho", "The average of cos² round the circle is ½.")]),
        "variance of cos": Formula(
            answer="1/2 - rho^2", symbols=RHO, traps=[Trap("1/2", "That is E(cos²Y). Take off the squared mean.")]
        ),
        "variance of sin": Formula(
            answer="1/2", symbols=RHO, traps=[Trap("1/2 + rho^2", "It is the mean squares that add to 1.")]
        ),
    },
    solution="Round the circle, cos² and sin² average ½, while cos, cos³ and cos sin² average 0. So E(cos Y) = ρ, and "
    "both mean squares are ½. By symmetry sin Y has mean 0, and is uncorrelated with cos Y.",
)

DELTA = Blanks(
    "Let ρ > 0. Give the variances of the normal limits of √n(R² − ρ²) and of √n(μ̃ − μ).",
    blanks={
        "length": Formula(
            answer="4 rho^2 (1/2 - rho^2)",
            symbols=RHO,
            known={"the slope in C": "2 rho"},
            traps=[
                Trap("1/2 - rho^2", "That is for R itself."),
                Trap("4 rho^2 (1 - rho^2)", "The slope in S is 2S, which is 0 at the limit."),
            ],
            carry=Carry(["mean", "variance of cos"], lambda mean, cosine: f"4 {mean}^2 {cosine}"),
        ),
        "angle": Formula(
            answer="1/(2 rho^2)",
            symbols=RHO,
            known={"the slope in S": "1/rho"},
            traps=[Trap("1/(2 rho)", "The variance takes the square of the slope.")],
            carry=Carry(["mean", "variance of sin"], lambda mean, sine: f"{sine}/{mean}^2"),
        ),
    },
    solution="By the central limit theorem, √n(C − ρ, S) tends to a normal pair with the variances of (a). At (ρ, 0), "
    "C² + S² has gradient (2ρ, 0), and the angle atan(S/C) has gradient (0, 1/ρ). So the variances are 4ρ²(½ − ρ²) and "
    "1/(2ρ²).",
)

blank = formulas_in(RHO, defined={"v": "1/(2 rho^2)"})
PIVOT = Proof(
    "Let ρ > 0, and write v for the second variance in (b). Prove that √n R(μ̃ − μ) has a normal limit, and find its "
    "variance. You may type v in a blank.",
    conditions={
        "large": "The weak law of large numbers",
        "mapping": "The continuous mapping theorem",
        "slutsky": "Slutsky's lemma",
        "earlier": "The limit law of μ̃, from (b)",
    },
    steps=[
        TrueStep("means", "C and S tend in probability to their expectations.", uses="large"),
        TrueStep(
            "length",
            "So R tends in probability to ___.",
            after="means",
            formula=blank("rho", Trap("rho^2", "That is the limit of R².")),
            uses="mapping",
            may_use="large",
        ),
        TrueStep("angle", "√n(μ̃ − μ) tends in law to N(0, v).", uses="earlier"),
        TrueStep(
            "end",
            "So the product tends in law to a normal with mean 0 and variance ___.",
            after="length angle",
            formula=blank("rho^2 v", Trap("rho v", "A constant factor is squared in a variance.")),
            uses="slutsky",
            may_use="earlier mapping",
        ),
        FalseStep(
            "E(R) = ___ for every n, since C and S are unbiased.",
            "Length is convex, so R is biased upwards. With one bird it is 1.",
            formula=blank("rho"),
            uses="mapping",
        ),
        FalseStep(
            "R and μ̃ are independent, so the limit of their product is the product of their limits.",
            "The larger R is, the closer μ̃ tends to be. What matters is that R's limit is a constant.",
            uses="slutsky",
        ),
    ],
    solution="A factor that tends to a constant can be replaced by it. The variance ρ²v is ½, free of the parameters, "
    "so this is an approximate pivot.",
)

LOST = Formula(
    "Now let ρ = 0, so that the birds are lost. For x > 0, find the limit of pr(nR² > x).",
    answer="exp(-x)",
    symbols={"x": (0.2, 4)},
    known={"the point of chi-squared": "2 x"},
    traps=[
        Trap("exp(-x/2)", "That takes nR² as χ²₂. Each of √n C and √n S has variance ½."),
        Trap("2 Phi(-sqrt(2x))", "That keeps C alone. With both slopes zero, S matters as much."),
    ],
    solution="The gradient is now zero, so (b) says only that √n R² tends to 0. But √(2n) C and √(2n) S tend jointly "
    "to independent standard normals. By continuous mapping 2nR² tends to χ²₂, which exceeds 2x with chance exp(−x).",
)


def applied(n: int, r: float) -> Blanks:
    def reach(variance: str) -> float:
        return 1.959964 * sqrt(value_at(variance, rho=r) / n)

    half = reach("1/(2 rho^2)")
    return Blanks(
        f"For {n} birds, R = {r}. Give the approximate p-value for ρ = 0, and the half-width in radians of an "
        "approximate 95% interval for μ.",
        blanks={
            "p": Number(
                answer=exp(-n * r**2),
                traps=[Trap(2 * exp(-n * r**2), "Only a large R is evidence against ρ = 0, so do not double.")],
                carry=Carry(["d"], lambda tail: value_at(tail, x=n * r**2)),
            ),
            "half-width": Number(
                answer=half,
                also=[half * 1.96 / 1.959964],
                traps=[Trap(half / 1.959964, "That is the standard error.")],
                carry=Carry(["angle"], reach),
            ),
        },
        solution=f"nR² = {number(n * r**2)}, so p = {number(exp(-n * r**2))}. By (c), the half-width is "
        f"1.96/(R√(2n)) = {number(half)}. It needs ρ > 0, and is poor unless nρ² is large.",
    )


def problem(rng: Generator) -> Problem:
    n, r = int(rng.integers(60, 91)), int(rng.integers(26, 33)) / 100
    parts = [
        Part(MOMENTS, marks=(1, 1, 1), reread=["convergence/The central limit theorem"]),
        Part(DELTA, marks=(3, 3), reread=["limit-theorems/The delta method, proved"]),
        Part(PIVOT, marks=4, reread=["convergence/Functions of a limit", "convergence/Slutsky's lemma"]),
        Part(LOST, marks=4, reread=["limit-theorems/When the slope is zero"]),
        Part(applied(n, r), marks=(1, 2), reread=["large-samples/Approximate pivots"]),
    ]
    return Problem("Homing pigeons", STEM, parts)

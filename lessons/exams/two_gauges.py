"""An exact test and interval despite four nuisance parameters: the variances of paired readings."""

from math import asinh, exp, sqrt

from tui_infer.core.distributions import StudentT
from tui_infer.core.numerics import find_root
from tui_infer.course.kit import *

STEM = """Two gauges measure each of n ≥ 3 parts. The pairs (Xᵢ, Zᵢ) are independent and bivariate normal, with
unknown means, standard deviations σ and τ, and correlation ρ ≠ ±1. We want ψ = σ/τ. In the sample, the standard
deviation of X is q times that of Z, and their correlation is r. For a constant c > 0, let U = X + cZ and
V = X − cZ."""

SPREADS = {"sigma": (0.5, 3), "tau": (0.5, 3), "rho": (-0.9, 0.9)}
OBSERVED = {"q": (0.4, 3), "r": (-0.9, 0.9), "psi": (0.4, 3)}

COVARIANCE = Formula(
    "Find cov(U, V).",
    answer="sigma^2 - c^2 tau^2",
    symbols=SPREADS | {"c": (0.3, 3)},
    traps=[
        Trap("sigma^2 - c tau^2", "The constant comes out of each side of the covariance."),
        Trap("sigma^2 + c^2 tau^2 - 2 c rho sigma tau", "That is the variance of V."),
    ],
    solution="The two cross terms, ±cρστ, cancel, and leave σ² − c²τ². So U and V are uncorrelated, and being jointly "
    "normal are independent, just when c = ψ.",
)

WHY = Prose(
    "Take c = ψ, and let R be the sample correlation of U and V. Using what you know of the normal linear model, show "
    "that T = R√{(n − 2)/(1 − R²)} has Student's t distribution, whatever the other four parameters are.",
    solution="With c = ψ, U and V are uncorrelated and jointly normal, so they are independent. Condition on all the "
    "Vᵢ. The Uᵢ are then independent normals with one mean and one variance: a straight-line regression on V, with "
    "slope 0. The fitted slope is R s_u/s_v and the residual sum of squares is (n − 1)(1 − R²)s_u², so the slope over "
    "its standard error is T. Given the Vᵢ it is t on n − 2 degrees of freedom. That law involves neither the Vᵢ nor "
    "any parameter, so it holds unconditionally too.",
    points=[
        "U and V are independent, since they are uncorrelated and jointly normal",
        "Given the Vᵢ, the Uᵢ follow a normal regression on V with slope zero",
        "T is the t statistic for that slope, on n − 2 degrees of freedom",
        "The conditional law is free of the Vᵢ and the parameters, so it is the unconditional law too",
    ],
)

PIVOT = Formula(
    "Express the pivot T of (b) in terms of q, r, n and ψ.",
    answer="sqrt(n - 2) (q^2 - psi^2)/(2 q psi sqrt(1 - r^2))",
    symbols=OBSERVED | {"n": (4, 40)},
    known={
        "the covariance, in units of the variance of Z": "q^2 - psi^2",
        "the correlation of U and V": "(q^2 - psi^2)/sqrt((q^2 + psi^2)^2 - 4 q^2 psi^2 r^2)",
    },
    traps=[
        Trap("sqrt(n - 2) (q^2 - psi^2)/(2 q psi)", "That takes the sample covariance of X and Z to be zero."),
        Trap("(q^2 - psi^2)/sqrt((q^2 + psi^2)^2 - 4 q^2 psi^2 r^2)", "That is R. Go on to T."),
    ],
    solution="""In units of the sample variance of Z, the sample covariance of U and V is q² − ψ², and their variances
are q² + ψ² ± 2qψr. The product of the variances, less the squared covariance, is 4q²ψ²(1 − r²). So

    T = (q/ψ − ψ/q)√(n − 2)/{2√(1 − r²)}.""",
)

IGNORED = Formula(
    "Someone ignores the pairing, and refers q² to an F distribution. If ψ = 1, then √n log q tends in law to N(0, v), "
    "and the F test behaves as if v were 1. Use the pivot to find the true v.",
    answer="1 - rho^2",
    symbols={"rho": (-0.9, 0.9)},
    known={"the approximate pivot": "sqrt(n) log(q)/sqrt(1 - rho^2)"},
    traps=[
        Trap("1 - rho", "That is for a difference of means. Squares have correlation ρ²."),
        Trap("4 (1 - rho^2)", "That is for log q². Or else note that q − 1/q is nearly 2 log q."),
        Trap("1/(1 - rho^2)", "Correlation makes the two spreads move together, so their ratio varies less."),
    ],
    carry=Carry(["c"], lambda t: f"1/{substituted(derivative(t, 'q'), q=1, psi=1, n=3, r='rho')}^2"),
    solution="Near q = 1, q − 1/q ≈ 2 log q, and r tends to ρ. So T ≈ √n log q/√(1 − ρ²), and T tends to N(0, 1). "
    "Hence v = 1 − ρ². The F test rejects too seldom, and for closely correlated gauges it has little power.",
)


def applied(n: int, q: float, r: float) -> Blanks:
    point = round(float(StudentT(n - 2).quantile(0.975)), 3)
    slope = sqrt((n - 2) / (1 - r**2))
    statistic, reach = slope * (q - 1 / q) / 2, asinh(point / slope)

    def inverted(pivot: str) -> tuple[float, float]:
        def end(t: float) -> float:
            return find_root(lambda psi: value_at(pivot, q=q, r=r, n=n, psi=psi) - t, q / 100, q * 100)

        return min(ends := (end(point), end(-point))), max(ends)

    return Blanks(
        f"For {n} parts, q = {q:g} and r = {r:g}. Give T for testing ψ = 1, and the exact 95% interval for ψ. The "
        f"97.5% point of t on {n - 2} degrees of freedom is {point:g}.",
        blanks={
            "statistic": Number(
                answer=statistic,
                traps=[Trap(q**2, "That is the F statistic, which needs independent samples.")],
                carry=Carry(["c"], lambda pivot: value_at(pivot, q=q, r=r, n=n, psi=1)),
            ),
            "interval": Interval(
                answer=(q * exp(-reach), q * exp(reach)),
                traps=[Trap((q**2 * exp(-2 * reach), q**2 * exp(2 * reach)), "Those are limits for ψ². Take roots.")],
                carry=Carry(["c"], inverted),
            ),
        },
        solution=f"At ψ = 1, T = {number(statistic)}. For the interval put w = q/ψ. Then T = ±{point:g} where "
        f"(w − 1/w)/2 = ±k, with k = {point:g}√{{(1 − r²)/(n − 2)}} = {number(point / slope)}. The positive roots are "
        f"w = √(1 + k²) ± k, and T falls steadily in ψ, so the interval is "
        f"{interval(q * exp(-reach), q * exp(reach))}.",
    )


def problem(rng: Generator) -> Problem:
    n, q, r = int(rng.integers(10, 26)), int(rng.integers(125, 161)) / 100, int(rng.integers(75, 93)) / 100
    parts = [
        Part(COVARIANCE, marks=2, reread=["questions-and-models/Interest and nuisance"]),
        Part(WHY, marks=4, reread=["linear-model/How precise is it?", "ancillarity/May we treat the speeds as fixed?"]),
        Part(PIVOT, marks=5, reread=["confidence/A quantity whose law we know"]),
        Part(
            applied(n, q, r),
            marks=(2, 4),
            reread=["confidence/From a pivot to a limit", "linear-model/Where the line reaches zero"],
        ),
        Part(
            IGNORED, marks=3, reread=["matched-pairs/Why not ignore the pairing?", "large-samples/Approximate pivots"]
        ),
    ]
    return Problem("Which gauge is steadier?", STEM, parts)

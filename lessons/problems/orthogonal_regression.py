"""Firth's problem A3: the information matrix of a straight line, and a parameter orthogonal to its slope."""

from math import sqrt

from tui_infer.course.kit import *

PROBLEM = "line"
MODEL = "Independent Yᵢ are N(λ + ψxᵢ, σ²), with σ² known"
SUMS = "Here x̄ is the mean of the n values xᵢ, and Q = Σxᵢ²."
LINE = {"psi": (0.5, 3), "lambda": (-3, 3)}
ONE = {"y": (-5, 5), "x": (0.5, 4), **LINE, "sigma": (0.5, 3)}
DESIGN = {"n": (3, 10), "xbar": (0.5, 2), "Q": (50, 100), "sigma": (0.5, 3)}


def information_from(score: int, parameter: str) -> Carry:
    """Minus the derivative of the learner's score, summed. A quadratic in x averages as it does at x̄ ± its sd."""

    def summed(scores: str) -> str:
        slope = derivative(entries(scores)[score], parameter)
        above, below = (substituted(slope, x=f"xbar {sign} sqrt(Q/n - xbar^2)") for sign in "+-")
        return f"-n ({above} + {below}) / 2"

    return Carry(["score"], summed)


def from_information(formula: str) -> Carry:
    """A formula in which {0}, {1} and {2} are the learner's i_ψψ, i_ψλ and i_λλ."""
    return Carry(["information"], lambda information: formula.format(*entries(information)))


@exercise("score", problem=PROBLEM)
def score() -> Blanks:
    return Blanks(
        "One observation y comes from N(λ + ψx, σ²), with σ² known. Write down its log likelihood, and give the two "
        "components of its score.",
        blanks={
            "U_ψ": Formula(
                answer="x (y - lambda - psi x) / sigma^2",
                symbols=ONE,
                traps=[
                    Trap("-x (y - lambda - psi x) / sigma^2", "The chain rule brings a second minus sign."),
                    Trap("(y - lambda - psi x) / sigma^2", "The chain rule brings the derivative of the mean in ψ."),
                ],
            ),
            "U_λ": Formula(
                answer="(y - lambda - psi x) / sigma^2",
                symbols=ONE,
                traps=[Trap("-(y - lambda - psi x) / sigma^2", "The chain rule brings a second minus sign.")],
                carry=Carry(["U_ψ"], lambda slope: f"{slope} / x"),
            ),
        },
        hints=["The score is the gradient of l in (ψ, λ).", "Apart from a constant, l = −(y − λ − ψx)²/(2σ²)."],
        solution="From l = −(y − λ − ψx)²/(2σ²), U_ψ = x(y − λ − ψx)/σ² and U_λ = (y − λ − ψx)/σ². Each is the error "
        "times the derivative of the mean, and so has expectation zero.",
    )


@exercise("information", problem=PROBLEM)
def information() -> Blanks:
    return Blanks(
        f"{MODEL}. Give the entries of the expected information matrix from the whole sample. {SUMS}",
        blanks={
            "i_ψψ": Formula(
                answer="Q / sigma^2",
                symbols=DESIGN,
                traps=[
                    Trap("-Q / sigma^2", "Information is minus the second derivative."),
                    Trap("n Q / sigma^2", "Q is already a sum over the sample."),
                    Trap("(Q - n xbar^2) / sigma^2", "That allows for estimating λ. This entry holds λ fixed."),
                ],
                carry=information_from(0, "psi"),
            ),
            "i_ψλ": Formula(
                answer="n xbar / sigma^2",
                symbols=DESIGN,
                traps=[
                    Trap("xbar / sigma^2", "Sum over the sample: Σxᵢ is n times x̄."),
                    Trap("0", "Differentiate U_ψ in λ. What is left has no Y in it, and does not average to zero."),
                ],
                carry=information_from(0, "lambda"),
            ),
            "i_λλ": Formula(
                answer="n / sigma^2",
                symbols=DESIGN,
                traps=[Trap("1 / sigma^2", "That is for one observation.")],
                carry=information_from(1, "lambda"),
            ),
        },
        hints=["Differentiate each score again, and change the sign.", "Then add over the n observations."],
        solution="Minus the second derivatives for one observation are x²/σ², x/σ² and 1/σ². They sum to i_ψψ = Q/σ², "
        "i_ψλ = nx̄/σ² and i_λλ = n/σ². No Y is left to average, so observed and expected information are the same.",
    )


@exercise("slope-variance", problem=PROBLEM)
def slope_variance() -> Formula:
    return Formula(
        f"{MODEL}. From the information matrix, find the variance of ψ̂ when λ is unknown too. {SUMS}",
        answer="sigma^2 / (Q - n xbar^2)",
        symbols=DESIGN,
        known={"i_psipsi": "Q/sigma^2", "i_psilambda": "n xbar/sigma^2", "i_lambdalambda": "n/sigma^2"},
        traps=[
            Trap("sigma^2 / Q", "That inverts one entry, and is the variance if λ is known. Invert the matrix."),
            Trap(
                "sigma^2 Q / (n (Q - n xbar^2))", "That is the variance of λ̂. The diagonal entries swap on inversion."
            ),
        ],
        carry=from_information("{2} / ({0} {2} - {1}^2)"),
        hints=["You want i^ψψ, an entry of the inverse matrix.", "It is i_λλ over the determinant."],
        solution="The determinant is n(Q − nx̄²)/σ⁴, so i^ψψ = σ²/(Q − nx̄²). The denominator is Σ(xᵢ − x̄)²: only the "
        "spread of the xᵢ tells us about the slope.",
    )


def other_origin(rng: Generator) -> dict[str, object]:
    return {"origin": rng.integers(3, 13)}


@exercise("correlation", problem=PROBLEM, draw=other_origin)
def correlation(origin: int = 0) -> Number:
    speed = dataset("cars").numbers("speed") - origin
    less = f", each less {origin} mph" if origin else ""
    n, mean, squares = speed.size, float(speed.mean()), float(speed @ speed)
    answer = -n * mean / sqrt(n * squares)

    def carried(information: str) -> float:
        formula = "-{1} / sqrt({0} {2})".format(*entries(information))
        return value_at(formula, n=n, xbar=mean, Q=squares, sigma=1)

    return Number(
        f"{MODEL}. For the speeds of the cars{less}, n = {n}, x̄ = {mean:g} and Σxᵢ² = {squares:g}. Use the "
        "information matrix to find the correlation between ψ̂ and λ̂.",
        answer=answer,
        traps=[Trap(-answer, "That is the correlation of the scores. Inverting the matrix changes its sign.")],
        carry=Carry(["information"], carried),
        hints=["The covariance matrix is the inverse of i.", "The determinant cancels, leaving −i_ψλ/√(i_ψψ i_λλ)."],
        solution=f"The correlation is −i_ψλ/√(i_ψψ i_λλ) = −{n * mean:g}/√({squares:g} × {n}) = −{-answer:.3f}. The "
        "data are centred to the right of x = 0, so a line that is too steep tends to have too low an intercept.",
    )


@exercise("least-squares", problem=PROBLEM)
def least_squares() -> Prose:
    return Prose(
        f"{MODEL}. Relate the score and the information matrix to least squares. Which of the large-sample results for "
        "maximum likelihood are exact here, and why?",
        points=[
            "Maximising l is minimising the sum of squares: the score equations are the normal equations.",
            "The information is zᵀz/σ², where z has rows (xᵢ, 1).",
            "Its inverse, σ²(zᵀz)⁻¹, is the covariance matrix of the least squares estimates.",
            "The estimates are linear in Y, so they are exactly normal with that covariance, for any n.",
            "l is exactly quadratic, and the information is free of the data and the parameters.",
        ],
        hints=["Write the model as E(Y) = zθ, with θ = (ψ, λ).", "What is zᵀz? What shape is l?"],
        solution="""Let z have rows (xᵢ, 1), and θ = (ψ, λ). The log likelihood is minus the sum of squares over 2σ², \
so the MLE is the least squares estimate. The score is zᵀ(y − zθ)/σ², and setting it to zero gives the normal equations.

The information is zᵀz/σ². Its inverse σ²(zᵀz)⁻¹ is the familiar covariance matrix of least squares.

In general N(θ, i⁻¹) is only an approximation for θ̂. Here θ̂ is linear in normal Y, so it is exact for any n. The log \
likelihood is exactly quadratic, with a curvature that involves neither y nor θ. So the three test statistics \
coincide, and are exactly χ².""",
    )


@exercise("cross-information", problem=PROBLEM)
def cross_information() -> Formula:
    return Formula(
        f"{MODEL}. Try τ = λ + cψ in place of λ, where c is a constant. Find the cross information i_ψτ in the "
        f"parameterisation (ψ, τ). {SUMS}",
        answer="n (xbar - c) / sigma^2",
        symbols={**DESIGN, "c": (-3, 3)},
        known={"i_psilambda": "n xbar/sigma^2", "i_lambdalambda": "n/sigma^2"},
        traps=[
            Trap("n (xbar + c) / sigma^2", "Substitute for the old parameter: λ = τ − cψ."),
            Trap("(n xbar - c) / sigma^2", "The c comes once for each observation."),
        ],
        carry=from_information("{1} - c {2}"),
        hints=[
            "Write the mean in terms of ψ and τ, or use the rule for transforming information.",
            "The mean is τ + ψ(xᵢ − c): the same model, with a new x.",
        ],
        solution="With λ = τ − cψ the mean is τ + ψ(xᵢ − c). So replace xᵢ by xᵢ − c in the old cross term: i_ψτ = "
        "n(x̄ − c)/σ². The transformation rule gives the same, as i_ψλ − c i_λλ.",
    )


@exercise("tau", problem=PROBLEM)
def tau() -> Formula:
    def solved(cross: str) -> str:
        first, second = substituted(cross, c="0"), substituted(cross, c="1")
        return f"lambda + psi {first} / ({first} - {second})"

    return Formula(
        f"{MODEL}. Give the parameter τ, of the form λ + cψ, that is orthogonal to ψ. {SUMS}",
        answer="lambda + psi xbar",
        symbols={**LINE, **DESIGN},
        known={"i_psitau": "n (xbar - c)/sigma^2"},
        traps=[
            Trap("lambda - psi xbar", "That doubles the cross information. The mean is τ + ψ(xᵢ − c)."),
            Trap("lambda + psi Q / (n xbar)", "That has an estimate uncorrelated with λ̂. It is ψ that must be kept."),
        ],
        carry=Carry(["cross-information"], solved),
        hints=["Orthogonal means that i_ψτ = 0.", "Find i_ψτ as a function of c, and solve for c."],
        solution="The cross information vanishes at c = x̄, so τ = λ + ψx̄. It is the height of the line at the centre "
        "of the data. Any one-to-one smooth function of τ is orthogonal to ψ too.",
    )


@exercise("new-information", problem=PROBLEM)
def new_information() -> Formula:
    def transformed(information: str, tau: str) -> str:
        c = derivative(tau, "psi")
        return "{0} - 2 {c} {1} + {c}^2 {2}".format(*entries(information), c=c)

    return Formula(
        f"{MODEL}. The intercept is replaced by the parameter τ that is orthogonal to ψ. Find i_ψψ in this new "
        f"parameterisation. {SUMS}",
        answer="(Q - n xbar^2) / sigma^2",
        symbols=DESIGN,
        known={"tau": "lambda + psi xbar"},
        traps=[
            Trap("Q / sigma^2", "That varied ψ with λ fixed. Holding τ fixed turns the line about another point."),
            Trap("sigma^2 / (Q - n xbar^2)", "That is the variance. The information is its reciprocal."),
        ],
        carry=Carry(["information", "tau"], transformed),
        hints=["Write the mean in terms of ψ and τ.", "Sum the squares of its derivatives in ψ, and divide by σ²."],
        solution="The mean is τ + ψ(xᵢ − x̄), so i_ψψ = Σ(xᵢ − x̄)²/σ² = (Q − nx̄²)/σ². This entry has changed although ψ "
        "has not. Its reciprocal is the variance of ψ̂ that took a matrix inverse before.",
    )


@exercise("advantages", problem=PROBLEM)
def advantages() -> Prose:
    return Prose(
        "A straight line with normal errors is written with its slope ψ and a nuisance parameter τ orthogonal to ψ. "
        "What does that buy, here and in general? What does orthogonality not achieve?",
        points=[
            "ψ̂ and τ̂ are uncorrelated: independent here, and asymptotically so in general.",
            "i^ψψ = 1/i_ψψ: the variance of ψ̂ is the same whether τ is known or estimated.",
            "The estimate of one parameter is stable when the other is fixed, or assumptions about it change.",
            "Computation is more stable: each parameter can be maximised alone, with no ridge to follow.",
            "No information is gained: ψ̂, its variance and its profile likelihood are unchanged.",
        ],
        hints=["Think of the inverse of a diagonal matrix.", "What is the MLE of τ when ψ is held fixed?"],
        solution="""The information matrix is diagonal, so ψ̂ and τ̂ are uncorrelated. Here they are normal, and so \
independent; in general that holds in large samples. Also i^ψψ = 1/i_ψψ, so ψ is estimated as precisely as if τ were \
known.

The estimates are stable. Here the MLE of τ is ȳ whatever ψ is, and ψ̂ is the same whatever we assume about τ. In \
general each moves only slightly with the other, which is what Cox and Reid's adjusted profile likelihood needs.

Computing is easier. The contours of l line up with the axes, so there is no slanting ridge, and we can maximise in \
one parameter at a time. And τ, a height among the data, is easier to interpret than an intercept far from them.

But the model is the same. So are ψ̂, its variance and its profile likelihood: nothing new is learnt about ψ.""",
    )

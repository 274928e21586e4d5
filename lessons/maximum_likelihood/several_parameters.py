"""Several parameters: the information matrix, its inverse, and how both transform."""

from math import sqrt

import numpy as np
from scipy.special import expit, logit

from tui_infer.core.elementary import proportion
from tui_infer.core.inference import cut_off
from tui_infer.course.kit import *

LOW, SMOKES = (dataset("birth_weight").numbers(column) for column in ("low", "smoke"))
SHARES = np.array([LOW[group == SMOKES].mean() for group in (0, 1)])
COUNTS = {"psi": (0.3, 4), "lambda": (1, 20)}
TWO_COUNTS = "Two independent Poisson counts have means E(Y₀) = λ and E(Y₁) = ψλ"


@exercise("two-counts")
def two_counts() -> Blanks:
    return Blanks(
        f"{TWO_COUNTS}, so l = y₁ log ψ + (y₀ + y₁) log λ − λ(1 + ψ). Find the three entries of the expected "
        "information matrix, in terms of ψ and λ alone.",
        blanks={
            "i_ψψ": Formula(
                answer="lambda / psi",
                symbols=COUNTS,
                traps=[Trap("lambda / psi^2", "The observed entry is y₁/ψ², and E(Y₁) is ψλ, not λ.")],
            ),
            "i_ψλ": Formula(
                answer="1",
                symbols=COUNTS,
                traps=[
                    Trap("0", "The counts are independent, but ψ and λ share the term −λψ, so the scores are not."),
                    Trap("-1", "That is the second derivative. Information is its negative, off the diagonal too."),
                ],
            ),
            "i_λλ": Formula(
                answer="(1 + psi) / lambda",
                symbols=COUNTS,
                traps=[Trap("1 / lambda", "That is from Y₀ alone. With ψ fixed, Y₁ tells us about λ as well.")],
            ),
        },
        hints=[
            "Find the two scores, differentiate each again, change the sign, and replace each y by its mean.",
            "U_ψ = y₁/ψ − λ and U_λ = (y₀ + y₁)/λ − 1 − ψ.",
        ],
        solution="""The scores are U_ψ = y₁/ψ − λ and U_λ = (y₀ + y₁)/λ − 1 − ψ. So

    i_ψψ = E(Y₁)/ψ² = λ/ψ,
    i_ψλ = 1,
    i_λλ = E(Y₀ + Y₁)/λ²
         = (1 + ψ)/λ.

The cross term is not zero: a large Y₁ could be put down to either parameter.""",
    )


@exercise("joint-test")
def joint_test(rng: Generator) -> Blanks:
    a, c, b = int(rng.choice([20, 25, 30])), int(rng.choice([35, 40, 45])), int(rng.choice([10, 12, 15]))
    x, y = float(rng.choice([0.3, 0.4, 0.5])), float(rng.choice([-0.3, -0.2, 0.2]))
    squares, cross = a * x * x + c * y * y, b * x * y
    statistic = squares + 2 * cross
    return Blanks(
        f"A model has two parameters, estimated as {x} and {number(y)}. At (0, 0) the information matrix has diagonal "
        f"entries {a} and {c}, and {b} off the diagonal. Give W_E for the hypothesis that both are zero, and its "
        "p-value. On two degrees of freedom, χ² exceeds w with probability exp(−w/2).",
        blanks={
            "W_E": Number(
                answer=statistic,
                traps=[
                    Trap(squares, "That leaves out the cross term, as if the estimates were independent."),
                    Trap(squares + cross, "The off-diagonal entry appears twice in the matrix, so count it twice."),
                    Trap(
                        (c * x * x + a * y * y - 2 * cross) / (a * c - b * b),
                        "That uses i⁻¹, the covariance matrix. Distance is measured by the information itself.",
                    ),
                ],
            ),
            "p": Number(answer=np.exp(-statistic / 2), carry=Carry(["W_E"], lambda w: np.exp(-w / 2))),
        },
        hints=["W_E = δᵀiδ, where δ is the estimate less the null value.", "That is i₁₁δ₁² + 2i₁₂δ₁δ₂ + i₂₂δ₂²."],
        solution=f"W_E = {a} × {x}² + 2 × {b} × {x} × ({number(y)}) + {c} × ({number(y)})² = "
        f"{number(statistic)}, so p = {number(np.exp(-statistic / 2), 3)}. With a positive cross term, "
        "errors of opposite sign are the common ones, and errors of the same sign count for more.",
    )


@experiment(
    "contours",
    Whole(
        "n0",
        "the mothers who do not smoke",
        label="non-smokers",
        default=10,
        low=10,
        high=10000,
        stops=(10, 30, 115, 1000, 10000),
    ),
    Whole(
        "n1",
        "the mothers who smoke",
        label="smokers",
        default=74,
        low=10,
        high=10000,
        stops=(10, 30, 74, 1000, 10000),
    ),
)
def contours(n0: int, n1: int) -> Report:
    w0, w1 = np.array([n0, n1]) * SHARES * (1 - SHARES)
    (base, exposed), radius, se = logit(SHARES), sqrt(cut_off(0.95, 2)), sqrt(1 / w0 + 1 / w1)
    angle, span, psi_hat = np.linspace(0, 2 * np.pi, 120), np.linspace(-1.8, 1.4, 90), exposed - base
    shift0, shift1 = radius * np.cos(angle) / sqrt(w0), radius * np.sin(angle) / sqrt(w1)
    psi, lam = psi_hat - span[::-1] * radius * se, base + span * radius / sqrt(w0)
    fall = proportion.log_relative_likelihood(n0 * SHARES[0], n0, expit(lam[:, None]))
    fall = fall + proportion.log_relative_likelihood(n1 * SHARES[1], n1, expit(lam[:, None] + psi))
    marks: list[Mark] = [
        Contours(psi, lam, fall, [-(radius**2) / 2], "Wʟ = 5.99"),
        Curve(psi_hat + shift1 - shift0, base + shift0, "ellipse"),
        Points(psi_hat, base, "estimate"),
    ]
    reach = interval(psi_hat - radius * se, psi_hat + radius * se, 3)
    caption = f"The ellipse spans ψ from {reach}. The correlation is {number(-1 / w0 / (se / sqrt(w0)), 2)}."
    return Report(
        f"The ψψ entry of i is {number(w1, 3)}, and the standard error of ψ̂ is {number(se, 3)}.",
        plots=lambda: [Plot(marks, x="ψ", y="λ", x_range=(-2, 3.5), caption=caption)],
    )


@exercise("standard-error")
def standard_error(rng: Generator) -> Number:
    a, c, b = int(rng.choice([16, 20, 25])), int(rng.choice([40, 45, 50])), int(rng.choice([-24, -18, 15, 21]))
    left = a - b * b / c
    return Number(
        f"A model has i_ψψ = {a}, i_ψλ = {number(b)} and i_λλ = {c}, and both parameters are unknown. Give the "
        "large-sample standard error of ψ̂.",
        answer=1 / sqrt(left),
        traps=[
            Trap(1 / sqrt(a), "That inverts one element, which treats λ as known. Invert the whole matrix first."),
            Trap(1 / left, "That is the variance, i^ψψ. Take its square root."),
            Trap(sqrt(a / (a * c - b * b)), "That belongs to λ̂. The diagonal entries swap places in a 2 × 2 inverse."),
            Trap(1 / sqrt(a + b * b / c), "An unknown λ takes information away. Subtract the correction."),
        ],
        hints=["The variance of ψ̂ is an entry of the inverse matrix.", "1/i^ψψ = i_ψψ − i_ψλ²/i_λλ."],
        solution=f"The information left for ψ is {a} − {b * b}/{c} = {number(left)}, so the standard error is "
        f"1/√{number(left)} = {number(1 / sqrt(left), 3)}. With λ known it would be {number(1 / sqrt(a), 3)}. The sign "
        "of the cross term makes no difference.",
    )


@exercise("ratio-variance")
def ratio_variance() -> Formula:
    return Formula(
        f"{TWO_COUNTS}, which gives i_ψψ = λ/ψ, i_ψλ = 1 and i_λλ = (1 + ψ)/λ. Find the large-sample variance of "
        "log ψ̂, with λ unknown.",
        answer="(1 + psi) / (psi lambda)",
        symbols=COUNTS,
        called=["var(log psi_hat)", "var(log(psi_hat))"],
        known={"var(psi_hat)": "psi (1 + psi)/lambda"},
        traps=[
            Trap("1 / (psi lambda)", "That starts from 1/i_ψψ, as if λ were known. Invert the whole matrix."),
            Trap("psi (1 + psi) / lambda", "That is the variance of ψ̂. Now change to the log scale."),
            Trap("(1 + psi) / lambda", "A variance is multiplied by the square of the derivative of log ψ."),
            Trap("psi^3 (1 + psi) / lambda", "The derivative is upside down: a variance takes ∂(log ψ)/∂ψ = 1/ψ."),
        ],
        hints=[
            "First find i^ψψ. Then use the gradient of log ψ, which is (1/ψ, 0).",
            "The determinant of the information matrix is 1/ψ, and i^ψψ is i_λλ divided by it.",
        ],
        solution="""The determinant is (1 + ψ)/ψ − 1 = 1/ψ, so i^ψψ = ψ(1 + ψ)/λ. Multiply by (1/ψ)²:

    var(log ψ̂) ≈ (1 + ψ)/(ψλ) = 1/λ + 1/(ψλ).

That is one over each expected count, added. Inverting one element would have lost the first term.""",
    )


@exercise("median-dose")
def median_dose(rng: Generator) -> Number:
    beta, dose = int(rng.choice([2, 4])), float(rng.choice([1.5, 2, 2.5]))
    v_alpha, v_beta, cov = float(rng.choice([0.9, 1.1, 1.3])), 0.16, float(rng.choice([-0.25, -0.3, -0.35]))
    squares, cross = v_alpha + dose**2 * v_beta, 2 * dose * cov
    return Number(
        f"Suppose that the log odds of response at dose x is α + βx. The estimates are α̂ = {number(-beta * dose)} and "
        f"β̂ = {beta}, with variances {v_alpha} and {v_beta} and covariance {number(cov)}. Half respond at the dose "
        "φ = −α/β. Give the large-sample standard error of φ̂.",
        answer=sqrt(squares + cross) / beta,
        traps=[
            Trap(sqrt(squares) / beta, "That leaves out the covariance, which is large here."),
            Trap(sqrt(squares - cross) / beta, "Check the signs in the gradient: both entries are negative here."),
            Trap(sqrt(squares + cross / 2) / beta, "The covariance comes in twice."),
            Trap((squares + cross) / beta**2, "That is the variance. Take its square root."),
        ],
        hints=[
            "The variance is K i⁻¹ Kᵀ, where K is the row (∂φ/∂α, ∂φ/∂β) and i⁻¹ is the covariance matrix.",
            f"K = (−1/β, α/β²) = −(1, {number(dose)})/{beta}.",
        ],
        solution=f"K = −(1, {number(dose)})/{beta}, so the variance is ({v_alpha} + {number(dose**2)} × {v_beta} − "
        f"{number(2 * dose)} × {-cov})/{beta**2} = {number((squares + cross) / beta**2)}. Its root is "
        f"{number(sqrt(squares + cross) / beta, 3)}. The errors in α̂ and β̂ largely cancel, so the dose is better "
        "determined than their variances suggest.",
    )


@exercise("thin-ellipse")
def thin_ellipse() -> Choice:
    return Choice(
        "Two estimates are both 1, each with standard error 1, and their correlation is −0.95. The log likelihood is "
        "quadratic. What do 5% tests make of the two parameters?",
        options=[
            Option(
                "Either could be zero, but not both.",
                "Each alone has W = 1. But their sum is 2, with variance only 0.1, and the joint statistic is 40.",
                right=True,
            ),
            Option(
                "Either could be zero, and so both could be.",
                "Separate tests let the other parameter take up the slack. Work out the variance of the sum.",
            ),
            Option(
                "Neither could be zero, since the correlation makes each more precise.",
                "Each standard error already allows for the other parameter. Each estimate is one error from 0.",
            ),
            Option(
                "Both could be zero together, but neither alone.",
                "That would need (0, 0) to lie along the ellipse. With a negative correlation it lies across it.",
            ),
        ],
        hints=["Sketch the ellipse about (1, 1). Which way does it lean?", "What is the variance of the sum?"],
        solution="The sum has variance 1 + 1 − 2 × 0.95 = 0.1, so it is 6.3 standard errors from zero. The data are "
        "sure that there is an effect, and cannot say whose it is. So never drop two terms at once because each is "
        "insignificant.",
    )

"""Orthogonal parameters, and Cox and Reid's adjustment of the profile likelihood."""

from functools import cache

import numpy as np
from scipy.special import digamma, gammaln

from tui_infer.core.inference import cox_reid, cut_off, likelihood_set, span
from tui_infer.core.likelihood import POSITIVE, Reparameterised, SampleFit, family, maximise
from tui_infer.core.numerics import find_root_from
from tui_infer.course.kit import *

HOURS = dataset("aircondit").numbers("hours")
GAMMA = {
    "rate": family("gamma"),
    "mean": Reparameterised(
        family("gamma"),
        {"shape": POSITIVE, "mean": POSITIVE},
        old=lambda shape, mean: (shape, shape / mean),
        new=lambda shape, rate: (shape, shape / rate),
    ),
}
AXES = {"rate": np.linspace(0.0003, 0.02, 45), "mean": np.linspace(30, 340, 45)}


@cache
def gaps_fit(nuisance: str) -> tuple[SampleFit, tuple[float, float]]:
    fit = maximise(GAMMA[nuisance], HOURS)
    return fit, span(likelihood_set(fit, "shape"))


@experiment("straighten", Select("nuisance", "the parameter beside the shape", options=tuple(GAMMA), default="mean"))
def straighten(nuisance: str) -> Report:
    (fit, limits), shape, other = gaps_fit(nuisance), np.linspace(0.15, 1.7, 45), AXES[nuisance]
    fall = fit.likelihood.log(**{"shape": shape, nuisance: other[:, None]}) - fit.loglik
    crest = fit.given(shape=shape).estimate[nuisance]
    marks: list[Mark] = [
        Contours(shape, other, fall, [-cut_off(0.95, 2) / 2, -cut_off(0.5, 2) / 2], "50% and 95% regions"),
        Curve(shape, crest, f"best {nuisance}"),
    ]
    correlation = round(float(fit.covariance[0, 1] / (fit.se["shape"] * fit.se[nuisance])), 2)
    left, right = number(crest[0], 3), number(crest[-1], 3)
    crest_is = f"is level, at {left}" if left == right else f"climbs: the best {nuisance} goes from {left} to {right}"
    caption = f"The crest {crest_is}."
    return Report(
        f"Correlation {number(correlation)}; the 95% profile interval for α is {interval(*limits, 3)}.",
        plots=lambda: [Plot(marks, x="shape α", y=nuisance, caption=caption)],
    )


@exercise("shear")
def shear(rng: Generator) -> Blanks:
    a, c, b = int(rng.choice([30, 35, 40])), int(rng.choice([5, 8, 20])), int(rng.choice([-12, -7, 6, 11]))
    return Blanks(
        f"A model has the constant information i_ψψ = {a}, i_ψλ = {number(b)} and i_λλ = {c}. Find c such that "
        "τ = λ + cψ is orthogonal to ψ. Then give the ψψ entry of the information matrix for (ψ, τ).",
        blanks={
            "c": Number(
                answer=b / c,
                traps=[
                    Trap(-b / c, "That is ∂λ/∂ψ. With τ fixed, λ = τ − cψ, so the sign turns."),
                    Trap(b / a, "Divide by the information on the nuisance parameter, not that on ψ."),
                ],
            ),
            "new entry": Number(
                answer=a - b * b / c,
                traps=[Trap(a, "The entry changes, though ψ does not: it is now τ that is held fixed, not λ.")],
                carry=Carry(["c"], lambda slope: a - 2 * slope * b + slope**2 * c),
            ),
        },
        hints=[
            "Write λ = τ − cψ, and use i_ψλ + i_λλ ∂λ/∂ψ = 0.",
            "The new score for ψ is U_ψ − c U_λ. Its variance is the new entry.",
        ],
        solution=f"Here ∂λ/∂ψ = −c, so c = {number(b)}/{c} = {number(b / c)}. The new score U_ψ − c U_λ has variance "
        f"{a} − {b * b}/{c} = {number(a - b * b / c)}. That is the old adjusted information, 1/i^ψψ. Nothing is "
        "gained: the price of not knowing λ has been paid in advance.",
    )


@exercise("solve")
def solve() -> Formula:
    return Formula(
        "Two Poisson counts have means λ and ψλ, so i_ψλ = 1 and i_λλ = (1 + ψ)/λ. Find a parameter τ, in terms of ψ "
        "and λ, that is orthogonal to ψ. Choose the one that equals λ when ψ = 1.",
        answer="lambda (1 + psi) / 2",
        symbols={"psi": (0.3, 4), "lambda": (1, 20)},
        known={"dlambda/dpsi": "-lambda/(1 + psi)"},
        called=["tau"],
        traps=[
            Trap("lambda (1 + psi)", "That is orthogonal, and so is any function of it. Scale it to be λ at ψ = 1."),
            Trap("2 lambda / (1 + psi)", "Check the sign in the equation, and that you solved for τ, not for λ."),
            Trap("lambda sqrt(psi)", "That is the geometric mean of the two means. It is orthogonal only at ψ = 1."),
        ],
        hints=[
            "With τ fixed, i_ψλ + i_λλ ∂λ/∂ψ = 0. Separate the variables.",
            "dλ/λ = −dψ/(1 + ψ). The constant of integration is a function of τ.",
        ],
        solution="The equation is dλ/λ = −dψ/(1 + ψ), so λ(1 + ψ) is constant when τ is. To match λ at ψ = 1, take "
        "τ = λ(1 + ψ)/2, the average of the two means. The total count tells us the general level, and the way it "
        "splits tells us the ratio.",
    )


@exercise("canonical")
def canonical() -> Formula:
    return Formula(
        "One observation from N(μ, σ²) has canonical parameters φ₁ = −1/(2σ²) and φ₂ = μ/σ², with "
        "k(φ) = −φ₂²/(4φ₁) − ½ log(−2φ₁). Find the off-diagonal entry of the information matrix for (φ₁, φ₂), and "
        "write it in terms of μ and σ.",
        answer="2 mu sigma^2",
        symbols={"mu": (-3, 3), "sigma": (0.5, 3)},
        known={"E(Y^2)": "mu^2 + sigma^2", "E(Y^3)": "mu^3 + 3 mu sigma^2"},
        called=["i_12"],
        traps=[
            Trap("0", "It is μ that is orthogonal to σ². The canonical parameter μ/σ² is another matter."),
            Trap("-2 mu sigma^2", "k enters l with a minus sign, so the information is plus its second derivative."),
            Trap("mu", "That is ∂k/∂φ₂, the mean of Y. Differentiate again, in φ₁."),
        ],
        hints=["The information is the matrix of second derivatives of k.", "∂k/∂φ₂ = −φ₂/(2φ₁)."],
        solution="∂k/∂φ₂ = −φ₂/(2φ₁), and its derivative in φ₁ is φ₂/(2φ₁²) = 2μσ². This is cov(Y², Y). So two "
        "canonical parameters are not orthogonal in general: one of them must be traded for a mean.",
    )


@exercise("mixed")
def mixed() -> Choice:
    return Choice(
        "Y₀ and Y₁ are independent binomials, with n₀ and n₁ trials and chances π₀ and π₁. Their log odds are λ and "
        "λ + ψ, so l = ψy₁ + λ(y₀ + y₁) − k(ψ, λ). Which parameter is always orthogonal to ψ?",
        options=[
            Option("The baseline log odds, λ", "That is canonical too, and i_ψλ = var(Y₁), which is not zero."),
            Option(
                "The expected total, n₀π₀ + n₁π₁",
                "It is the mean of the statistic that goes with λ. Its estimate is y₀ + y₁, whatever ψ is.",
                right=True,
            ),
            Option(
                "The average log odds, λ + ψ/2",
                "That is orthogonal only where the two counts happen to have the same variance.",
            ),
            Option("The expected count, n₁π₁", "That is the mean of ψ's own statistic. It is orthogonal to λ."),
        ],
        hints=["Keep ψ, and replace the other canonical parameter by the mean of its statistic."],
        solution="λ multiplies y₀ + y₁, so the mixed parameterisation is ψ with E(Y₀ + Y₁). That total is also the "
        "statistic on which we condition to remove λ from a 2×2 table.",
    )


@exercise("adjusted-variance")
def adjusted_variance() -> Formula:
    return Formula(
        "A normal linear model has n observations, q coefficients β and variance v. With S the residual sum of "
        "squares, l_P(v) = −(n/2) log v − S/(2v). The coefficients are orthogonal to v, and their information is the q "
        "× q matrix zᵀz/v, where z is fixed. Find the v that maximises Cox and Reid's adjusted profile.",
        answer="S / (n - q)",
        symbols={"S": (1, 50), "n": (12, 40), "q": (2, 8)},
        known={"l_CR(v)": "-(n - q) log(v)/2 - S/(2 v)", "l_A(v)": "-(n - q) log(v)/2 - S/(2 v)"},
        called=["v_hat"],
        traps=[
            Trap("S / n", "That maximises the profile itself. Subtract ½ log det j_ββ first."),
            Trap("S / (n - 1)", "Dividing a q × q matrix by v divides its determinant by v to the power q."),
            Trap("S / (n + q)", "Check the sign. The determinant falls as v grows, and its log is subtracted."),
            Trap("S / (n - 2q)", "The adjustment is half the log determinant."),
        ],
        hints=["How does det(zᵀz/v) depend on v?", "The adjustment adds (q/2) log v, and a constant."],
        solution="""The determinant is det(zᵀz)/v^q. So, up to a constant,

    l_CR(v) = −{(n − q)/2} log v − S/(2v),

which is greatest at S/(n − q). The usual unbiased estimate appears unasked, with a degree of freedom given up for each
coefficient.""",
    )


def conditional(y: Array, shape: Array) -> Array:
    """The log likelihood for a gamma shape given Σy: the shares y/Σy are Dirichlet."""
    return np.asarray(gammaln(y.size * shape) - y.size * gammaln(shape) + shape * np.log(y / y.sum()).sum())


def conditional_estimate(y: Array, mle: float) -> float:
    log_shares = np.log(y / y.sum()).mean()
    return find_root_from(lambda shape: digamma(y.size * shape) - digamma(shape) + log_shares, mle, -mle / 4, bound=0)


def adjusted_estimate(y: Array, mle: float, nuisance: str) -> float:
    """The peak of l_P − ½ log α with the mean as nuisance, or of l_P + ½ log α with the rate."""
    gap, half = np.log(y.mean() / y).mean(), -0.5 if nuisance == "mean" else 0.5

    def slope(shape: float) -> float:
        return float(y.size * (np.log(shape) - digamma(shape) - gap) + half / shape)

    return find_root_from(slope, mle, half * mle / 2, bound=0 if half < 0 else None)


@experiment(
    "adjust",
    Numbers("y", "positive numbers", default="1 2 3 5 9", low=1e-6, high=1e9, at_least=2),
    Select("nuisance", "the parameter beside the shape", options=("mean", "rate"), default="rate"),
)
def adjust(y: Array, nuisance: str) -> Report:
    if y.std() < y.mean() / 1000:
        raise UserError("the values are all but equal, so the shape is huge. Give some that differ more.", "y")
    fit = maximise(GAMMA[nuisance], y)
    mle = float(fit.estimate["shape"])
    shape = mle * np.linspace(0.05, 3.2, 150)
    curves = {
        "conditional": conditional(y, shape),
        "Cox–Reid": cox_reid(fit, "shape", shape),
        "profile": fit.given(shape=shape).loglik,
    }
    marks: list[Mark] = [Curve(shape, height - height.max(), label) for label, height in curves.items()]
    adjusted, exact = adjusted_estimate(y, mle, nuisance), conditional_estimate(y, mle)
    caption = f"The adjustment moves the peak {'towards' if adjusted < mle else 'away from'} the conditional one."
    return Report(
        f"The peaks: profile {number(mle)}, Cox–Reid {number(adjusted)}, conditional {number(exact)}.",
        plots=lambda: [Plot(marks, x="shape α", y="log likelihood", y_range=(-2, 0), caption=caption)],
    )


@exercise("large-shape")
def large_shape(rng: Generator) -> Blanks:
    n, gap = int(rng.choice([4, 5, 6, 8])), float(rng.choice([0.01, 0.02, 0.025, 0.04]))
    mle = 1 / (2 * gap)
    return Blanks(
        f"For a large gamma shape α, the profile is close to (n/2) log α − nDα, where D is log ȳ less the mean of the "
        f"log yᵢ. The observed information on the mean is nα/ȳ². Use this approximation, with n = {n} and D = {gap}, "
        "to find the MLE of α and Cox and Reid's estimate.",
        blanks={
            "MLE": Number(answer=mle),
            "adjusted": Number(
                answer=mle * (n - 1) / n,
                traps=[
                    Trap(mle * (n + 1) / n, "That adds ½ log α, as the rate would. With the mean it is subtracted."),
                    Trap(mle * (n - 2) / n, "The adjustment is half the log of the information."),
                ],
                carry=Carry(["MLE"], lambda own: own * (n - 1) / n),
            ),
        },
        hints=[
            "Set the derivative to zero, before and after adjusting.",
            "The adjustment is −½ log α, and a constant.",
        ],
        solution=f"n/(2α) = nD gives α̂ = 1/(2D) = {number(mle)}. The adjustment turns n/2 into (n − 1)/2, which gives "
        f"{number(mle)} × {n - 1}/{n} = {number(mle * (n - 1) / n)}. Since 1/α is the squared coefficient of "
        "variation, this is the divisor n − 1 once more.",
    )


@exercise("known-proof")
def known_proof() -> Proof:
    blank = formulas_in({"Z": (-3, 3), "a": (0.5, 4), "b": (-2, 2), "L": (-3, 3)})
    return Proof(
        "In a regular random sample, scalars ψ and λ are orthogonal. ψ̂ is the MLE, and ψ̃ the MLE when λ is known. "
        "At the truth let Z = U_ψ/√n, a = j_ψψ/n and b = j_ψλ/n, and put L = √n(λ̂ − λ). Prove that √n(ψ̂ − ψ̃) tends "
        "to 0 in probability.",
        conditions={
            "linear": "At either estimate U_ψ is 0, and is linear about the truth to within o(√n)",
            "sample": "The observations are independent and alike, with 0 < i_ψψ < ∞",
            "orthogonal": "i_ψλ = 0 at the true point",
            "limit": "√n(λ̂ − λ) has a limit law",
            "family": "The model is a full exponential family",
        },
        steps=[
            TrueStep(
                "known",
                "With λ known, expand the score equation for ψ about the truth: √n(ψ̃ − ψ) ≈ ___.",
                formula=blank(
                    "Z/a", Trap("-Z/a", "The slope of the score is −j, so the error has the sign of the score.")
                ),
                uses="linear",
                may_use="sample",
            ),
            TrueStep(
                "unknown",
                "With λ estimated, expand the score equation for ψ in both parameters: √n(ψ̂ − ψ) ≈ ___.",
                formula=blank(
                    "(Z - b L)/a",
                    Trap("Z/a", "The error in λ̂ moves the score for ψ too, and b is not exactly 0."),
                    Trap("(Z + b L)/a", "The slope of U_ψ in λ is −j_ψλ."),
                ),
                uses="linear",
                may_use="sample limit",
            ),
            TrueStep(
                "gap",
                "Subtract one expansion from the other: √n(ψ̂ − ψ̃) ≈ ___.",
                after="known unknown",
                formula=blank("-b L/a", Trap("b L/a", "Take ψ̃ from ψ̂, and mind the sign.")),
            ),
            TrueStep(
                "averages",
                "a and b are averages. By the law of large numbers, a has a positive limit and b tends to ___.",
                formula=blank("0"),
                uses="sample orthogonal",
            ),
            TrueStep(
                "end",
                "L stays bounded in probability, so by Slutsky's lemma the difference tends to 0.",
                after="gap averages",
                uses="limit",
                may_use="sample orthogonal linear",
            ),
            FalseStep(
                "The parameters are orthogonal, so in every sample b = ___.",
                "Orthogonality is about the expected information. The observed cross term is random, with mean zero.",
                formula=blank("0"),
                uses="orthogonal",
            ),
            FalseStep(
                "λ̂ is consistent, so L tends in probability to ___.",
                "L is the error magnified by √n, and has a normal limit. If it vanished, no nuisance parameter "
                "would ever cost anything.",
                formula=blank("0"),
                uses="limit",
            ),
            FalseStep(
                "The scores are uncorrelated, so l is a function of ψ plus a function of λ.",
                "That is far stronger. A normal mean and variance are orthogonal, but (ȳ − μ)²/σ² does not split.",
                uses="orthogonal family",
            ),
        ],
        hints=[
            "Both estimates solve U_ψ = 0, one with the true λ and one with λ̂. Expand each about the truth.",
            "The error in λ̂ reaches ψ̂ only through b.",
        ],
        solution="The error in λ̂ is passed on to ψ̂ with the factor −b/a, and orthogonality sends that factor to "
        "0. So "
        "the two estimates do not just have the same limit law: in the same sample, they differ by far less than "
        "a standard error.",
    )

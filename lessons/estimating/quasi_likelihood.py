"""Quasi-likelihood: the best weights for counts with exposure, and the dispersion."""

from collections.abc import Sequence
from math import exp, inf, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.elementary import Counts, dispersion
from tui_infer.core.estimating import rate_variance
from tui_infer.course.kit import *

SERVICE, INCIDENTS = dataset("ships").numbers("service"), dataset("ships").numbers("incidents")
VARIANCE_POWERS = {"φμ": 1, "φμ^1.5": 1.5, "φμ²": 2}


@figure("ships")
def ships() -> Plot:
    rates = 1000 * INCIDENTS / SERVICE
    return Plot(
        [Points(SERVICE, rates), HLine(1000 * INCIDENTS.sum() / SERVICE.sum(), "total over total")],
        x="months of service",
        y="incidents per 1000 months",
        x_log=True,
        caption=f"The rates run from 0 to {rates.max():.0f}. The most extreme come from short exposures.",
    )


@exercise("safe")
def safe() -> Choice:
    return Choice(
        "All that you trust is E(Yᵢ) = tᵢθ, where the exposures tᵢ are known. Which of these estimating functions are "
        "sure to have mean zero? Choose all that are.",
        options=[
            Option("Σ(Yᵢ/tᵢ − θ)", "Each term is a constant times Yᵢ − tᵢθ.", right=True),
            Option("Σ{(Yᵢ − tᵢθ)² − tᵢθ}", "That has mean zero if the variance is Poisson, which you do not trust."),
            Option("Σ(Yᵢ − tᵢθ)/(Yᵢ + 1)", "These weights depend on the data. They favour low counts, a bias."),
            Option("Σ(Yᵢ − tᵢθ)/(1 + tᵢθ)", "The weights involve θ, but they are not random.", right=True),
            Option("Σ(√Yᵢ − √(tᵢθ))", "E(√Y) is less than √E(Y), by an amount that depends on the distribution."),
        ],
        several=True,
        hints=["Which expectations can you work out from E(Yᵢ) alone?", "Only those of functions linear in Yᵢ."],
        solution="Knowing only the means, we can take the expectation only of what is linear in the Yᵢ: that is "
        "Σ(Yᵢ/tᵢ − θ) and Σ(Yᵢ − tᵢθ)/(1 + tᵢθ). Weights may depend on exposures and on θ, but not on the counts.",
    )


@experiment(
    "weights",
    Real("power", "each weight is the exposure to this power", label="p", default=0, low=-1.5, high=1.5, step=0.25),
    Select("variance", "the true variance of a count", label="var(Y)", options=tuple(VARIANCE_POWERS), default="φμ"),
)
def weights(power: float, variance: str) -> Report:
    def relative_variance(powers: Array) -> Array:
        a = SERVICE ** np.append(powers, -1)[:, None]
        variances = a**2 @ SERVICE ** VARIANCE_POWERS[variance] / (a @ SERVICE) ** 2
        return variances[:-1] / float(variances[-1])

    powers, a = np.linspace(-1.5, 1.5, 121), SERVICE**power
    curve, chosen = relative_variance(powers), relative_variance(np.array([power]))[0]
    marks: list[Mark] = [Curve(powers, curve), Points([power], [chosen], "your weights")]
    caption = (
        f"The variance is least at p = {number(round(powers[curve.argmin()], 2))}. The scale makes it 1 at p = −1."
    )
    excess = number(chosen / curve.min(), 3)
    return Report(
        f"The estimate is {1000 * (a @ INCIDENTS) / (a @ SERVICE):.2f} per 1000 months, with "
        f"{'' if excess == '1' else f'{excess} times '}the least variance.",
        plots=lambda: [Plot(marks, x="power p", y="relative variance", y_log=True, caption=caption)],
    )


@exercise("mean-of-rates")
def mean_of_rates(rng: Generator) -> Number:
    t = np.array([1, rng.choice([2, 4, 5]), rng.choice([10, 20, 25])])
    best, averaged = rate_variance([np.ones(3), 1 / t], t)
    ratio, reciprocals = averaged / best, number((1 / t).sum())
    return Number(
        f"Three uncorrelated counts have exposures {t[0]}, {t[1]} and {t[2]}, means tᵢθ and variances φtᵢθ. Find the "
        "variance of the mean of the three rates, divided by the variance of total count over total exposure.",
        answer=ratio,
        traps=[
            Trap(1 / ratio, "That is the efficiency of the mean of the rates. The question asks for its reciprocal."),
            Trap(3 * ratio, "A mean of three terms has the sum of their variances over 9, not over 3."),
            Trap(sqrt(ratio), "That is the ratio of the standard errors."),
        ],
        hints=["What is var(Yᵢ/tᵢ)?", "It is φθ/tᵢ. Add these and divide by 3², then compare with φθ/Σtᵢ."],
        solution=f"Each rate has variance φθ/tᵢ, so their mean has φθ × {reciprocals}/9. Total over total has "
        f"φθ/{t.sum()}. The ratio is {reciprocals} × {t.sum()}/9 = {number(ratio)}. The shortest exposure supplies "
        "most of the noise.",
    )


def other_counts(rng: Generator) -> dict[str, object]:
    """High at the second exposure and low at the third, so that the counts are plainly overdispersed."""
    return {"counts": [int(count) for count in rng.integers([4, 10, 1, 5], [8, 16, 4, 12])]}


@exercise("four-counts", draw=other_counts)
def four_counts(counts: Sequence[int] = (1, 9, 2, 12)) -> Blanks:
    y, t = np.array(counts, dtype=float), np.array([1.0, 2, 3, 4])
    total = Counts(y.sum(), t.sum())
    scatter = dispersion(y, t, total)
    rate, phi = float(total.estimate), scatter.factor
    means = f"{', '.join(map(number, rate * t[:3]))} and {number(rate * t[3])}"
    terms = " + ".join(f"{number(abs(count - mean))}²/{number(mean)}" for count, mean in zip(y, rate * t, strict=True))
    return Blanks(
        f"Counts of {counts[0]}, {counts[1]}, {counts[2]} and {counts[3]} are made in exposures of 1, 2, 3 and 4. "
        "Assume a constant rate, and variance φ times the mean. Find the quasi-likelihood estimate of the rate, "
        "Pearson's estimate of φ, and the rate's standard error.",
        blanks={
            "rate": Number(
                answer=float(total.estimate),
                unit="counts per unit of exposure",
                traps=[
                    Trap((y / t).mean(), "That is the mean of the rates, which overweights the short exposures."),
                    Trap(y.mean(), "That is the mean count. Divide the total by the exposure."),
                ],
            ),
            "phi": Number(
                answer=scatter.factor,
                traps=[
                    Trap(scatter.factor * 3 / 4, "That divides X² by n. Fitting the rate leaves n − 1."),
                    Trap(scatter.factor * 3, "That is X². Divide it by its degrees of freedom."),
                ],
                carry=Carry(["rate"], lambda rate: float(((y - rate * t) ** 2 / (rate * t)).sum() / 3)),
            ),
            "se": Number(
                answer=scatter.se,
                unit="counts per unit of exposure",
                also=[sqrt(round(phi, 2) * rate / 10)],
                traps=[
                    Trap(float(total.se) * scatter.factor, "That multiplies by φ̂. A standard error takes √φ̂."),
                    Trap(float(total.se), "That is the Poisson standard error. Allow for φ̂."),
                ],
                carry=Carry(["rate", "phi"], lambda rate, phi: sqrt(phi * rate / 10)),
            ),
        },
        hints=[
            "The rate is total over total. Multiply it by each exposure for the fitted means.",
            f"They are {means}. Then φ̂ = Σ{{(y − μ)²/μ}}/3, and the variance is φ̂ × rate/Σt.",
        ],
        solution=f"""The rate is {sum(counts)}/10 = {number(rate)}, so the fitted means are {means}, and

    X² = {terms} = {3 * phi:.3f}.

Then φ̂ = {3 * phi:.3f}/3 = {phi:.3f}, and the standard error is √({phi:.3f} × {number(rate)}/10) = {scatter.se:.3f}. The
Poisson {total.se:.3f} claims {phi:.1f} times the information that these counts seem to hold.""",
    )


@exercise("integrate")
def integrate() -> Formula:
    return Formula(
        "A positive response has a standard deviation proportional to its mean μ, so that V(μ) = μ². Take φ = 1 and μ "
        "itself as the parameter. For one observation y, find the quasi-likelihood: the integral of the quasi-score "
        "over μ.",
        answer="-y/mu - log(mu)",
        symbols={"y": (0.5, 8), "mu": (0.5, 8)},
        known={"U(mu)": "(y - mu)/mu^2"},
        called=["Q"],
        up_to_constant_in="mu",
        traps=[
            Trap("(y - mu)/mu^2", "That is the quasi-score. Integrate it over μ."),
            Trap("y log(mu) - mu", "That is for V = μ, the Poisson case."),
            Trap("-(y - mu)^2/(2mu^2)", "That holds V fixed while integrating, but V changes with μ."),
        ],
        hints=["Here μ′ = 1, so the quasi-score is (y − μ)/μ².", "Split it into y/μ² − 1/μ, and integrate each part."],
        solution="The quasi-score is y/μ² − 1/μ, whose integral is −y/μ − log μ. That is the exponential log "
        "likelihood. So an exponential or gamma fit needs only the mean to be right, like a Poisson one.",
    )


@exercise("best-weights")
def best_weights() -> Task:
    t = np.array([1.0, 4, 9])
    variances = t + t**2

    def judge(a: Array) -> str | None:
        if a.size != 3:
            raise UserError("give exactly three weights.")
        a = a / (np.abs(a).max() or 1)
        if abs(a @ t) < 1e-9:
            return "With those weights θ drops out of the equation."
        excess = (a**2 @ variances) / (a @ t) ** 2 * (t**2 / variances).sum()
        return None if excess <= 1.005 else f"Those give {number(excess)} times the least variance."

    return Task(
        "Three uncorrelated counts have exposures tᵢ = 1, 4 and 9, means μᵢ = tᵢθ, and variances μᵢ + μᵢ². Give "
        "weights aᵢ for Σaᵢ(Yᵢ − tᵢθ) = 0 whose variance, when θ = 1, is within 0.5% of the least possible.",
        start="1 1 1",
        example="5 2 1",
        judge=judge,
        hints=["The best weight is the slope of the mean over the variance.", "The slope is tᵢ, and V is tᵢ + tᵢ²."],
        solution="The best weights are tᵢ/(tᵢ + tᵢ²) = 1/(1 + tᵢ): that is 0.5, 0.2 and 0.1, or any multiple. They "
        "lie between equal weights, which suit small counts, and 1/tᵢ, which suits large ones.",
    )


@exercise("correct")
def correct(rng: Generator) -> Interval:
    estimate, se = int(rng.integers(30, 70)) / 100, int(rng.integers(8, 16)) / 100
    d, df, phi = int(rng.integers(5, 9)), int(rng.choice([80, 100, 120])), float(rng.choice([2.5, 3, 3.5, 4.5]))
    wide = se * sqrt(phi)

    def limits(error: float, k: float = Normal().quantile(0.975)) -> tuple[float, float]:
        return exp(estimate - k * error), exp(estimate + k * error)

    lower, upper = limits(wide, 1.96)
    return Interval(
        f"A Poisson regression fits {d} parameters to {df + d} counts, with Pearson's X² = {phi * df:.0f}. It reports "
        f"a log rate ratio of {estimate}, with standard error {se}. Give the quasi-Poisson 95% interval for the rate "
        "ratio itself, using 1.96 on the log scale.",
        answer=limits(wide),
        within=(0, inf),
        also=[(lower, upper), limits(round(wide, 3), 1.96), tuple(np.exp(np.log([lower, upper]).round(3)))],
        traps=[
            Trap(limits(se), "That is the Poisson interval. Allow for the dispersion."),
            Trap(limits(se * phi), "That multiplies the standard error by φ̂. It is the variance that gains φ̂."),
            Trap((estimate - 1.96 * wide, estimate + 1.96 * wide), "That is for the log ratio. Exponentiate the ends."),
        ],
        hints=["Estimate φ by X²/(n − d).", f"φ̂ = {number(phi)}. Multiply the standard error by its square root."],
        solution=f"φ̂ = {phi * df:.0f}/{df} = {number(phi)}, so the standard error is {se} × √{number(phi)} = "
        f"{number(wide)}. The ends are exp({estimate} ± 1.96 × {number(wide)}): {number(lower)} and {number(upper)}. "
        "The estimate has not moved; only our confidence in it has.",
    )


@exercise("optimal-proof")
def optimal_proof() -> Proof:
    blank = formulas_in({"a": (0.3, 3), "d": (0.3, 3), "v": (0.5, 4), "K": (0.5, 9)})
    return Proof(
        "Each of n uncorrelated responses Y has its own mean μ(θ), slope d = μ′ and variance v > 0. With sums over the "
        "responses, let g = Σa(Y − μ), where each weight a may depend on θ, and Q = Σd(Y − μ)/v. Put K = var(Q) > 0. "
        "Prove that no such g has a smaller J/H² than Q.",
        conditions={
            "mean": "E(Y) = μ for each response",
            "variance": "var(Y) = v for each response",
            "uncorrelated": "The responses are uncorrelated",
            "family": "The responses come from an exponential family",
        },
        steps=[
            TrueStep(
                "slope",
                "In g′, the terms from differentiating the weights have mean zero. So H = −E(g′) is the sum of ___.",
                formula=blank("a d", Trap("-a d", "That is for E(g′). The sensitivity is minus that.")),
                uses="mean",
            ),
            TrueStep(
                "cross",
                "In cov(g, Q), only a response's product with itself counts. So cov(g, Q) is the sum of ___.",
                formula=blank("a d", Trap("a d/v", "Each product has a factor E{(Y − μ)²}, which is v.")),
                uses="variance uncorrelated",
                may_use="mean",
            ),
            TrueStep("same", "The two sums agree: for any weights, H = cov(g, Q).", after="slope cross"),
            TrueStep(
                "bound",
                "By the Cauchy–Schwarz inequality, H² ≤ var(g) var(Q). So, in terms of K, J/H² ≥ ___.",
                after="same",
                formula=blank("1/K", Trap("K", "Divide both sides by H²K.")),
            ),
            TrueStep(
                "own",
                "Q is itself such a g. Its sensitivity is therefore cov(Q, Q), and in terms of K its J/H² is ___.",
                after="same",
                formula=blank("1/K", Trap("1", "The sensitivity is squared.")),
            ),
            TrueStep("end", "So Q attains the lower bound that holds for every g.", after="bound own"),
            FalseStep(
                "Q is the score of the responses' true law, so Godambe's bound gives J/H² ≥ ___.",
                "Only means and variances are given. The true score need not be linear in Y, and may do better than Q.",
                formula=blank("1/K"),
                uses="family",
            ),
            FalseStep(
                "The best weights minimise J alone, which is the sum of ___.",
                "J can be made as small as we like by shrinking all the weights, and the root does not move. It "
                "is J/H² that counts.",
                formula=blank("a^2 v"),
                uses="variance uncorrelated",
            ),
            FalseStep(
                "The responses are uncorrelated, so any two weighted sums of them are too: cov(g, Q) = ___.",
                "Each response appears in both sums, and is correlated with itself.",
                formula=blank("0"),
                uses="uncorrelated",
            ),
        ],
        hints=[
            "Godambe's bound came from H = cov(g, U). Try Q in the place of U.",
            "Work out H and cov(g, Q) separately, as sums.",
        ],
        solution="Against linear equations, Q does all that a score would: a sensitivity is a covariance with Q. The "
        "argument for Godambe's bound then goes through with no density, and K takes the place of the information.",
    )

"""Risk and admissibility: risk functions, Bayes rules under three losses, and the risk set."""

from itertools import product
from math import sqrt

import numpy as np

from tui_infer.core.decision import risk_set_corners, two_state_risks
from tui_infer.core.distributions import Binomial
from tui_infer.course.kit import *

GOOD, BAD = (Binomial(2, chance).density(np.arange(3.0)) for chance in (0.2, 0.6))


@exercise("best-multiple")
def best_multiple() -> Formula:
    return Formula(
        "Y₁, …, Yₙ are independent and uniform on (0, θ). Their maximum M has density nmⁿ⁻¹/θⁿ for 0 < m < θ. Find the "
        "risk R(c) of the estimator cM under squared error, and give the c that dominates every other.",
        answer="(n + 2)/(n + 1)",
        symbols={"n": (2, 30)},
        called=["c"],
        known={
            "E(M)": "n theta/(n + 1)",
            "E(M^2)": "n theta^2/(n + 2)",
            "var(M)": "n theta^2/((n + 1)^2 (n + 2))",
            "R(c)": "theta^2 (n c^2/(n + 2) - 2 n c/(n + 1) + 1)",
        },
        traps=[
            Trap("(n + 1)/n", "That removes the bias. A slightly smaller c saves more variance than it costs in bias."),
            Trap("1", "That is the MLE, which is always too low. Minimise the risk over c."),
            Trap("(n + 1)/(n + 2)", "That is upside down. M is below θ, so it needs stretching."),
        ],
        hints=["Expand E{(cM − θ)²}. You need two moments of M.", "E(Mᵏ) = nθᵏ/(n + k). The risk is a quadratic in c."],
        solution="Integrating gives E(M) = nθ/(n + 1) and E(M²) = nθ²/(n + 2). So\n\n"
        "    R(c) = θ²{nc²/(n + 2) − 2nc/(n + 1) + 1}.\n\n"
        "This is least at c = (n + 2)/(n + 1), for every θ. The risk there is θ²/(n + 1)², against θ²/{n(n + 2)} for "
        "the unbiased multiple, and nearly twice as much for the MLE if n is large.",
    )


@experiment(
    "linear-rules",
    Real("a", "the rule's intercept", default=1, low=-2, high=2, step=0.25),
    Real("b", "the rule's slope", default=0, low=-0.5, high=1.5, step=0.25),
)
def linear_rules(a: float, b: float) -> Report:
    mu = np.linspace(-4, 4, 200)
    if abs(b) < 1:
        centre, reach = a / (1 - b), sqrt((1 + b) / (1 - b))
        verdict = f"It beats the mean only for μ from {interval(centre - reach, centre + reach, 3)}."
    else:
        verdict = "This is the mean itself." if (a, b) == (0, 1) else "The mean dominates it."
    marks: list[Mark] = [Curve(mu, b**2 + (a - (1 - b) * mu) ** 2, "the rule"), Curve(mu, np.ones_like(mu), "the mean")]
    caption = f"The rule has variance {number(b**2)}, and the rest of its risk is squared bias."
    return Report(verdict, plots=lambda: [Plot(marks, x="μ", y="risk", caption=caption, y_range=(0, 4))])


@exercise("three-averages")
def three_averages(rng: Generator) -> Blanks:
    m, theta, y = int(rng.choice([3, 4])), int(rng.integers(10, 15)), int(rng.choice([0, 1, 2, 5, 6]))
    b = m / (m + 1)
    variance, bias = b * b * theta, b * (theta + 1) - theta
    averages = {
        "risk": (variance + bias**2, "That is the risk, which averages over Y with θ fixed."),
        "posterior": ((y + 1) * b * b, "That averages over θ with y fixed: it is the posterior expected loss."),
        "Bayes": (m * b, "That averages over both θ and Y: it is the Bayes risk."),
    }
    slips = {"risk": [Trap(variance, "That is the rule's variance. Add its squared bias.")]}
    return Blanks(
        f"Y is Poisson with mean θ, and the prior for θ is exponential with mean {m}. The posterior is then gamma, "
        f"with mean δ(y) = {b}(y + 1) and variance {b}²(y + 1). Under squared error, find the risk of δ at θ = "
        f"{theta}, its posterior expected loss at y = {y}, and its Bayes risk.",
        blanks={
            name: Number(
                answer=value,
                traps=[*(Trap(*averages[other]) for other in averages if other != name), *slips.get(name, [])],
            )
            for name, (value, _) in averages.items()
        },
        hints=[
            "Ask each time what is held fixed: θ, y or neither.",
            f"Given θ, Y has mean and variance θ. Averaged over the prior too, it has mean {m}.",
        ],
        solution=f"At θ = {theta}, δ has variance {b}² × {theta} and bias {number(bias)}, so its risk is "
        f"{number(variance + bias**2)}. At y = {y}, the expected loss of the posterior mean is the posterior variance, "
        f"{number((y + 1) * b * b)}. The Bayes risk is the mean of that variance over Y, {b}² × ({m} + 1) = "
        f"{number(m * b)}. The risk is well above its average here, since the prior thinks this θ unlikely.",
    )


@exercise("relative-error")
def relative_error() -> Formula:
    return Formula(
        "There are n ≥ 2 independent exponential waits with rate ρ, and their total is t. The prior density is "
        "proportional to ρᵃ⁻¹exp(−bρ), with a, b > 0. Find the Bayes estimate of ρ when the loss is the squared "
        "relative error, (d/ρ − 1)².",
        answer="(a + n - 2)/(b + t)",
        symbols={"a": (1, 5), "b": (0.5, 5), "n": (3, 20), "t": (1, 30)},
        called=["d", "delta"],
        known={
            "E(rho)": "(a + n)/(b + t)",
            "E(1/rho)": "(b + t)/(a + n - 1)",
            "E(1/rho^2)": "(b + t)^2/((a + n - 1)(a + n - 2))",
        },
        traps=[
            Trap("(a + n)/(b + t)", "That is the posterior mean, which is for unweighted squared error."),
            Trap("(a + n - 1)/(b + t)", "That is for the weight 1/ρ. Here the loss is (d − ρ)²/ρ²."),
            Trap("(a + n + 2)/(b + t)", "That is for the weight ρ². Here the loss is (d − ρ)²/ρ²."),
        ],
        hints=[
            "This is weighted squared error. Find the weight, and the posterior.",
            "The weight is 1/ρ². Multiplied into a gamma density, it gives another gamma density: take its mean.",
        ],
        solution="The likelihood is ρⁿexp(−ρt), so the posterior is gamma with shape a + n and rate b + t. The weight "
        "1/ρ² lowers the shape by 2, and the mean of that law is\n\n"
        "    E(1/ρ | t)/E(1/ρ² | t) = (a + n − 2)/(b + t).\n\n"
        "It is below the posterior mean, since a given error costs more when ρ is small.",
    )


@exercise("absolute-error")
def absolute_error(rng: Generator) -> Number:
    a, floor = int(rng.integers(1, 3)), int(rng.integers(2, 6))
    y = rng.choice(np.arange(6, 40), size=int(rng.integers(2, 4)), replace=False)
    top, power = int(y.max()), a + len(y)
    answer = top * 2 ** (1 / power)
    return Number(
        f"Independent observations, uniform on (0, θ), are {', '.join(map(str, y))}. The prior density is proportional "
        f"to 1/θ^{a + 1} for θ > {floor}, and is 0 below that. Find the Bayes estimate of θ under the loss |d − θ|.",
        answer=answer,
        traps=[
            Trap(top * power / (power - 1), "That is the posterior mean. Absolute error asks for the median."),
            Trap(top, "That is the posterior mode. All of the posterior lies above it."),
            Trap(top * 2 ** (1 / (power + 1)), "That uses the power in the density. Integrating lowers it by 1."),
            Trap(floor * 2 ** (1 / power), "The likelihood is 0 for any θ below the largest observation."),
        ],
        hints=[
            "Find the posterior, minding where the likelihood is 0. Which summary of it does this loss ask for?",
            f"The posterior density is proportional to 1/θ^{power + 1} for θ > {top}. Set pr(θ > d | y) to ½.",
        ],
        solution=f"The likelihood is 1/θ^{len(y)} for θ > {top}, so the posterior density is proportional to "
        f"1/θ^{power + 1} there. Then pr(θ > d | y) = ({top}/d)^{power}. This is ½ at the median, "
        f"where (d/{top})^{power} = 2 and d = {number(answer)}.",
    )


@exercise("full-support-proof")
def full_support_proof() -> Proof:
    blank = formulas_in({"g": (0.2, 3), "p": (0.05, 0.9)})
    return Proof(
        "θ is real, and every rule has a finite, continuous risk function. The rule δ is Bayes, "
        "perhaps not uniquely, with finite Bayes risk, for a prior π that gives every open interval positive "
        "probability. Prove that δ is admissible.",
        conditions={
            "continuous": "Every risk function is continuous in θ",
            "support": "π gives every open interval positive probability",
            "bayes": "δ is a Bayes rule for π",
            "finite": "r(π, δ) is finite",
            "squared": "The loss is squared error",
        },
        steps=[
            TrueStep(
                "suppose",
                "Suppose that δ′ dominates δ. The gain G(θ) = R(θ, δ) − R(θ, δ′) is never negative, and equals some "
                "g > 0 at some θ₀.",
                may_use="continuous",
            ),
            TrueStep("near", "G(θ) > g/2 on an open interval I about θ₀.", after="suppose", uses="continuous"),
            TrueStep(
                "average",
                "Let p = pr(θ ∈ I). The bounds on G, inside I and outside it, give ∫ G(θ)π(θ) dθ ≥ ___.",
                after="near",
                formula=blank(
                    "g p/2",
                    Trap("g/2", "G is known to exceed g/2 only on I, which has probability p."),
                    Trap("g p", "G equals g at θ₀. On the rest of I we know only that it exceeds g/2."),
                ),
                may_use="support continuous",
            ),
            TrueStep(
                "less",
                "That bound is positive, so r(π, δ′) is strictly less than r(π, δ).",
                after="average",
                uses="support finite",
            ),
            TrueStep(
                "end",
                "But no rule has a smaller Bayes risk than δ. So there is no such δ′.",
                after="less",
                uses="bayes",
                may_use="finite",
            ),
            FalseStep(
                "Domination means that G(θ) ≥ g at every θ, so ∫ G(θ)π(θ) dθ ≥ ___.",
                "Domination needs a strict gain at only one θ. Elsewhere the two risks may be equal.",
                formula=blank("g"),
            ),
            FalseStep(
                "π gives the point θ₀ positive probability, so the gain there lowers the Bayes risk.",
                "A prior with a density gives each single point probability 0. The gain must be spread over an "
                "interval.",
                uses="support",
            ),
            FalseStep(
                "As δ is Bayes, R(θ, δ) ≤ R(θ, δ′) at every θ.",
                "A Bayes rule has the least average risk. At any one θ, another rule may well do better.",
                uses="bayes",
            ),
        ],
        hints=[
            "Suppose that a rule dominates δ, and show that it would have a smaller Bayes risk.",
            "A gain at one point does not change an integral. Which condition widens it, and which gives it weight?",
        ],
        solution="Continuity spreads a gain at one point over an interval, and the prior must notice an interval. The "
        "Bayes risk has to be finite, since taking something from ∞ does not lower it.",
    )


@experiment("risk-set", Real("w", "the prior chance of a good batch", default=0.5, low=0.1, high=0.95, step=0.05))
def risk_set(w: float) -> Report:
    rules, edge = two_state_risks(list(product((0, 1), repeat=3)), GOOD, BAD), risk_set_corners(GOOD, BAD)
    averages, ends = edge @ [w, 1 - w], np.array([0.0, 1.0])
    least, names = averages.min(), np.array(["never reject", "reject if y = 2", "reject if y ≥ 1", "always reject"])
    outline, others = np.vstack([edge, 1 - edge]), np.delete(rules, 2, axis=0)
    marks: list[Mark] = [
        Curve(outline[:, 0], outline[:, 1], "risk set"),
        Curve(ends, (least - w * ends) / (1 - w), "Bayes line"),
        Points(others[:, 0], others[:, 1], "rules"),
        Points(rules[2, 0], rules[2, 1], "only y = 1"),
    ]
    caption = "The rule for only y = 1 lies above and to the right of part of the edge."
    return Report(
        f"Bayes: {', or '.join(names[np.isclose(averages, least)])}. The Bayes risk is {number(least, 3)}.",
        plots=lambda: [Plot(marks, x="R₁, if good", y="R₂, if bad", caption=caption, x_range=(0, 1), y_range=(0, 1))],
    )


@exercise("which-priors")
def which_priors(rng: Generator) -> Interval:
    x, y = int(rng.integers(3, 6)), int(rng.integers(3, 6))
    left, up, right, down = (int(rng.integers(*ends)) for ends in ((1, 3), (5, 9), (3, 5), (2, 4)))
    low, high = down / (down + right), up / (up + left)
    return Interval(
        f"θ is θ₁ or θ₂. There are four rules, and their mixtures. Their risks (R₁, R₂) are A ({x - left}, {y + up}), "
        f"B ({x}, {y}), C ({x + right - 1}, {y + 1}) and D ({x + right}, {y - down}). For which prior probabilities w "
        "of θ₁ is B a Bayes rule?",
        answer=(low, high),
        within=(0, 1),
        traps=[
            Trap((1 - high, 1 - low), "That is the range for the probability of θ₂. Here w multiplies R₁."),
            Trap((low, 1), "B must also do as well as A, which wins when θ₁ is very likely."),
            Trap((0, high), "B must also do as well as D, which wins when θ₂ is very likely."),
        ],
        hints=[
            "Sketch the points. One is dominated. A mixture's Bayes risk cannot be below those of all its parts.",
            "Find the w at which wR₁ + (1 − w)R₂ is the same for B as for A, and then as for D.",
        ],
        solution=f"B dominates C. It does as well as A when {left} × w ≤ {up} × (1 − w), and as well as D when "
        f"{down} × (1 − w) ≤ {right} × w. So w runs from {interval(low, high)}. At either end the Bayes line lies "
        "along a side of the risk set, and every mixture of B with its neighbour is Bayes.",
    )


@exercise("what-follows")
def what_follows() -> Choice:
    return Choice(
        "Y is N(θ, 1), θ may be any real number, and the loss is squared error. Which of these are true?",
        options=[
            Option(
                "The rule 3 + Y/4 is admissible",
                "It is the posterior mean under the prior N(4, 1/3), and so a unique Bayes rule.",
                right=True,
            ),
            Option(
                "The rule 3 + Y/4 is also admissible under the loss (d − θ)²/(1 + θ²)",
                "That divides every rule's risk at θ by the same positive number, so no comparison changes.",
                right=True,
            ),
            Option(
                "The rule 3 + Y is admissible, being the posterior mean under the prior density exp(3θ)",
                "It is that posterior mean, but the prior is improper. Its risk is 10 everywhere, and Y's is 1.",
            ),
            Option(
                "An admissible rule dominates every inadmissible one",
                "The constant 0 is admissible and 3 + Y is not, but their risks θ² and 10 cross.",
            ),
        ],
        several=True,
        hints=["Which of these rules is the Bayes rule of a proper prior?", "Write down the risk of 3 + Y."],
        solution="A proper prior with a unique Bayes rule gives admissibility, and an improper one need not. A weight "
        "w(θ) > 0 in the loss changes which prior a rule belongs to, but not whether it is admissible. And an "
        "inadmissible rule is beaten by some rule, not by every admissible one.",
    )

"""Choosing a prior: coherence, elicitation, flat and Jeffreys priors, and improper posteriors."""

from collections.abc import Callable
from functools import lru_cache
from math import log

import numpy as np
from scipy.special import expit, logit

from tui_infer.core.distributions import Beta, Normal
from tui_infer.core.posterior import prior_with_quantiles
from tui_infer.course.kit import *

PATIENTS = 13
Transform = Callable[[Array], Array]
SCALES: dict[str, tuple[Transform, Transform]] = {
    "log odds": (logit, expit),
    "odds": (lambda theta: theta / (1 - theta), lambda odds: odds / (1 + odds)),
    "probability": (np.asarray, np.asarray),
}


@exercise("next-trial")
def next_trial(rng: Generator) -> Number:
    a, b, target = int(rng.integers(2, 5)), int(rng.integers(2, 6)), int(rng.choice([90, 95]))
    odds = target // (100 - target)
    return Number(
        f"Your prior for a chance of success is Beta({a}, {b}). Then every trial that you see is a success. After how "
        f"many trials does your probability that the next will succeed first reach {target / 100}?",
        answer=odds * b - a,
        bound="lower",
        unit="trials or successes",
        exact=True,
        traps=[
            Trap(odds * b, f"That is the posterior's first parameter. The prior supplied {a} of it."),
            Trap(odds * (b - 1) - (a - 1), "That is when the posterior mode gets there. A prediction uses the mean."),
        ],
        hints=["Write down the posterior mean after n successes.", f"Solve ({a} + n)/({a + b} + n) = {target / 100}."],
        solution=f"The posterior is Beta({a} + n, {b}), so the odds on a success are ({a} + n)/{b}. They reach {odds} "
        f"at n = {odds * b - a}. Each failure that the prior imagined takes {odds} successes to outweigh.",
    )


@exercise("sure-loss")
def sure_loss() -> Task:
    prices = np.array([0.3, 0.4, 0.5])
    payouts = {"below 0.5": [1, 0, 0], "from 0.5 to 0.8": [0, 1, 1], "above 0.8": [0, 0, 1]}

    def judge(tickets: Array) -> str | None:
        if len(tickets) != len(prices):
            raise UserError("give three numbers, one for each kind of ticket.")
        for place, pays in payouts.items():
            gain = float(np.dot(tickets, pays - prices))
            if gain <= 1e-12 * np.abs(tickets).max():
                return f"If θ is {place} your profit is {number(round(gain, 10))}. It must be positive wherever θ is."
        return None

    return Task(
        """An expert will buy or sell tickets that pay £1, at these prices:

    A pays if θ < 0.5,          and costs £0.30;
    B pays if 0.5 ≤ θ ≤ 0.8,    and costs £0.40;
    C pays if θ ≥ 0.5,          and costs £0.50.

Say how many of A, B and C you buy, so as to make a profit wherever θ lies. A negative number is a sale.""",
        judge=judge,
        names=["A", "B", "C"],
        start="1 1 1",
        example="1 0 1",
        hints=["Which prices break a rule of probability?", "Look for tickets of which exactly one must pay."],
        solution="Buy one A and one C: 1 0 1. They cost £0.80, and exactly one of them pays £1. The expert's "
        "probabilities for an event and its opposite add to 0.8, and the missing 0.2 is your profit. B is priced "
        "below C, as it should be, and is not needed.",
    )


@lru_cache(maxsize=64)
def elicited(low: float, high: float) -> Beta:
    prior = prior_with_quantiles("beta", {0.05: low, 0.95: high})
    assert isinstance(prior, Beta)
    return prior


@experiment(
    "two-quantiles",
    Real("low", "the prior has 5% below this", label="5% point", default=0.45, low=0.01, high=0.7, step=0.05),
    Real("high", "the prior has 5% above this", label="95% point", default=0.75, low=0.5, high=0.99, step=0.05),
)
def two_quantiles(low: float, high: float) -> Report:
    if high - low < 0.005:
        raise UserError(f"{high:g} must be clearly above the 5% point, {low:g}.", "high")
    prior, theta = elicited(low, high), np.linspace(0.005, 0.995, 199)
    a, b = float(prior.a), float(prior.b)
    posterior = Beta(a + PATIENTS, b)
    marks = [Curve(theta, prior.density(theta), "prior"), Curve(theta, posterior.density(theta), "posterior")]
    caption = f"After 13 out of 13, the mean moves from {prior.expectation():.2f} to {posterior.expectation():.2f}."
    return Report(
        f"The prior is Beta({number(a, 3)}, {number(b, 3)}), which is worth {number(a + b, 2)} patients.",
        plots=lambda: [Plot(marks, x="θ", y="density", x_range=(0, 1), caption=caption)],
    )


@exercise("elicit")
def elicit(rng: Generator) -> Blanks:
    low = int(rng.choice([20, 30, 40, 50]))
    high, k = low * int(rng.choice([4, 5, 6, 8])), Normal().quantile(0.95)
    mean, width = log(low * high) / 2, log(high / low)
    return Blanks(
        f"An engineer puts probability 5% on a part's mean life μ being under {low} hours, and 5% on its being over "
        f"{high}. Fit a normal prior to log μ, with natural logs. Give its mean and standard deviation. "
        "Φ(1.645) = 0.95.",
        blanks={
            "mean": Number(
                answer=mean,
                traps=[Trap(log((low + high) / 2), "Take logs first: the prior is symmetric on the log scale.")],
            ),
            "sd": Number(
                answer=width / (2 * k),
                also=[width / 3.29],
                traps=[
                    Trap(width / k, "The two points are 1.645 sds on either side of the mean, so 3.29 apart."),
                    Trap(width / 3.92, "That leaves 2.5% in each tail. The engineer left 5%."),
                ],
            ),
        },
        hints=["Quantiles pass through the log unchanged.", f"log {low} and log {high} are the mean ∓ 1.645 sds."],
        solution=f"The points are log {low} = {number(log(low))} and log {high} = {number(log(high))}. The mean is "
        f"midway, at {number(mean)}, and the sd is {number(width)}/3.29 = {number(width / (2 * k))}. Now feed it back: "
        f"does the engineer think μ as likely to be above {number((low * high) ** 0.5, 3)} hours as below?",
    )


@experiment(
    "flat-in-what",
    Select("scale", "where the prior is flat", label="flat in", options=tuple(SCALES), default="log odds"),
    Real(
        "edge", "how near θ may come to 0 or 1", default=1e-4, low=1e-8, high=0.1, stops=(1e-8, 1e-6, 1e-4, 0.01, 0.1)
    ),
)
def flat_in_what(scale: str, edge: float) -> Report:
    forward, back = SCALES[scale]
    start, low, high, end = forward(np.array([edge, 0.1, 0.9, 1 - edge]))
    below, between, above = np.diff([start, low, high, end]) / (end - start)
    theta, bins = back(np.linspace(start, end, 20_000)), np.linspace(0, 1, 21)
    marks = [Histogram(theta, "0.1 to 0.9", bins), Histogram(theta, "the tails", bins, outside=(0.1, 0.9))]
    caption = f"Seen on the scale of θ, it has {below:.1%} below 0.1 and {above:.1%} above 0.9."
    return Report(
        f"Flat in the {scale}, the prior gives {between:.1%} to 0.1 < θ < 0.9.",
        plots=lambda: [Plot(marks, x="θ", y="density", x_range=(0, 1), caption=caption)],
    )


@exercise("change-scale")
def change_scale() -> Formula:
    return Formula(
        "A probability θ has the uniform prior on (0, 1). Give the prior density of its log odds, "
        "ψ = log{θ/(1 − θ)}, as a function of ψ.",
        answer="exp(psi)/(1 + exp(psi))^2",
        symbols={"psi": (-4, 4)},
        called=["f(psi)", "p(psi)", "pi(psi)"],
        known={"theta": "exp(psi)/(1 + exp(psi))"},
        traps=[
            Trap("1", "Flat in θ is not flat in ψ. Equal steps in ψ cover unequal stretches of θ."),
            Trap("exp(psi)/(1 + exp(psi))", "That is the distribution function of ψ. Differentiate it."),
            Trap("(1 + exp(psi))^2/exp(psi)", "That is dψ/dθ. The density of ψ takes dθ/dψ."),
        ],
        hints=[
            "Find the chance that the log odds is below ψ, and differentiate.",
            "That chance is θ = exp(ψ)/(1 + exp(ψ)).",
        ],
        solution="Since θ is uniform, the distribution function of ψ is θ itself, exp(ψ)/(1 + exp(ψ)). Its "
        "derivative is exp(ψ)/(1 + exp(ψ))². That is a bell with 95% of its area within ±3.66: "
        "a definite opinion on the log odds.",
    )


@exercise("jeffreys")
def jeffreys() -> Formula:
    return Formula(
        """Trials go on until the rth success. Their number N has mean r/θ, and

    l(θ) = r log θ + (N − r) log(1 − θ).

Find Jeffreys's prior for θ, and give its **logarithm**. Terms free of θ are optional.""",
        answer="-log(theta) - log(1 - theta)/2",
        symbols={"theta": (0.05, 0.95), "r": (1, 10)},
        known={"l(theta)": "r log(theta) + (N - r) log(1 - theta)", "i(theta)": "r/(theta^2 (1 - theta))"},
        up_to_constant_in="theta",
        traps=[
            Trap("-log(theta)/2 - log(1 - theta)/2", "That is for a fixed number of trials. Here N is random."),
            Trap("-2 log(theta) - log(1 - theta)", "That is log i(θ). The prior is the square root of i(θ)."),
            Trap("1/(theta sqrt(1 - theta))", "That is the prior itself. Give its logarithm."),
        ],
        hints=[
            "Differentiate twice, change the sign, and take the expectation over N.",
            "j(θ) = r/θ² + (N − r)/(1 − θ)², and E(N − r) = r(1 − θ)/θ.",
        ],
        solution="""The expected information is r/θ² + r/{θ(1 − θ)} = r/{θ²(1 − θ)}. Half its log is

    −log θ − ½ log(1 − θ) + constant.

This is "Beta(0, ½)", not the binomial's Beta(½, ½). So a Bayesian who follows Jeffreys
needs the stopping rule after all.""",
    )


@exercise("proper")
def proper() -> Choice:
    return Choice(
        "One Poisson count is observed to be 0, so the likelihood for its mean μ is exp(−μ). Each of these priors on "
        "μ > 0 is improper. Which give a proper posterior?",
        several=True,
        options=[
            Option("1/μ, which is flat in log μ.", "Near 0 the product is like 1/μ, whose area is infinite."),
            Option(
                "1/√μ, which is Jeffreys's prior.", "It is unbounded at 0, but its area there is finite.", right=True
            ),
            Option("A constant.", "The product is exp(−μ), whose area is 1.", right=True),
            Option("1/μ², which is flat in 1/μ.", "Near 0 the product is like 1/μ², whose area is infinite."),
        ],
        hints=["The exponential takes care of large μ. What happens near 0, where the likelihood is close to 1?"],
        solution="With the prior μ^(c − 1), the area is finite just when c > 0. That admits the constant (c = 1) and "
        "Jeffreys's prior (c = ½). A count of 0 cannot rule out tiny means, so infinite prior weight there survives.",
    )


@exercise("jeffreys-proof")
def jeffreys_proof() -> Proof:
    blank = formulas_in({"U": (-3, 3), "g": (-3, 3), "i": (0.5, 5)})
    return Proof(
        "A regular model has score U and information i = E(U²) for θ. The parameter φ is a smooth one-to-one function "
        "of θ, with g = dθ/dφ, which may be negative. One analyst uses Jeffreys's prior for φ. Another uses it for θ, "
        "and converts to φ. Prove that their posteriors, if proper, are the same.",
        conditions={
            "smooth": "θ is a differentiable function of φ",
            "fixed": "g does not depend on the data",
            "linear": "φ is linear in θ",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "score",
                "By the chain rule, the score for φ is ___.",
                formula=blank("U g", Trap("U / g", "dl/dφ is dl/dθ times dθ/dφ.")),
                uses="smooth",
                may_use="fixed",
            ),
            TrueStep(
                "information",
                "Square, and average over the data: the information for φ is ___.",
                after="score",
                formula=blank("i g^2", Trap("i g", "The factor is squared along with the score.")),
                uses="fixed",
                may_use="smooth",
            ),
            TrueStep(
                "direct",
                "So, leaving out any numerical factor, the first analyst's prior density for φ is ___.",
                after="information",
                formula=blank(
                    "abs(g) sqrt(i)",
                    Trap("g sqrt(i)", "That is negative if g is. The square root of g² is abs(g)."),
                    Trap("i g^2", "Jeffreys's prior is the square root of the information."),
                ),
            ),
            TrueStep(
                "converted",
                "The second analyst has likelihood × Jeffreys's prior for θ. A change of variable to φ multiplies this "
                "by the size of the Jacobian.",
                uses="smooth",
                may_use="fixed",
            ),
            TrueStep(
                "same",
                "Both posteriors for φ are the same function up to a constant, and have area 1. So they are equal.",
                after="direct converted",
            ),
            FalseStep(
                "The model is unchanged, and so is the information: for φ it is still ___.",
                "Information has the units of 1/θ², and changes with them. Only the likelihood is unchanged.",
                formula=blank("i"),
            ),
            FalseStep(
                "The likelihood for φ is that for θ, multiplied by the size of the Jacobian.",
                "A likelihood is not a density for the parameter, and takes no Jacobian. A prior or posterior does.",
                uses="smooth",
            ),
            FalseStep(
                "A density has the same height at corresponding points, so the prior √i for θ gives φ the prior √i.",
                "It is probabilities that correspond, not heights. A density thins where the axis is stretched.",
            ),
        ],
        hints=[
            "Work out each analyst's posterior for φ, and compare.",
            "For the first, go from the score to the information to the prior. Type |x| as `abs(x)`.",
        ],
        solution="The likelihood is the same at corresponding points, and both routes multiply it by |g|√i. One gets "
        "|g| from the root of the information, and the other from the change of variable. No other power of i would "
        "make the two agree for every g.",
    )

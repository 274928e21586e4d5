"""Most powerful tests: the Neyman–Pearson lemma, monotone ratios, the locally best test and sample size."""

from itertools import product
from math import ceil

import numpy as np

from tui_infer.core.distributions import Binomial, Normal
from tui_infer.core.significance import most_powerful
from tui_infer.course.kit import *

OUTCOMES = np.arange(11.0)
NULL = Binomial(10, 0.5).density(OUTCOMES)
REGIONS = np.array(list(product((0.0, 1.0), repeat=len(OUTCOMES))))


@figure("two-laws")
def two_laws() -> Plot:
    marks: list[Mark] = [
        Spikes(OUTCOMES, NULL, "θ = 0.5"),
        Points(OUTCOMES, Binomial(10, 0.8).density(OUTCOMES), "θ = 0.8"),
    ]
    caption = "The laws peak at 5 and at 8, and overlap a good deal."
    return Plot(marks, x="y, the number who sleep longer", y="probability", caption=caption)


@experiment(
    "build-a-region",
    Numbers("reject", "the outcomes at which to reject, from 0 to 10", default="8"),
    Real("theta", "the alternative", label="θ₁", default=0.8, low=0.55, high=0.95, step=0.05),
)
def build_a_region(reject: Array, theta: float) -> Report:
    if not np.isin(reject, OUTCOMES).all():
        raise UserError("Each outcome is a whole number from 0 to 10.", "reject")
    laws = np.column_stack([NULL, Binomial(10, theta).density(OUTCOMES)])
    size, power = np.isin(OUTCOMES, reject) @ laws
    best = most_powerful(NULL, laws[:, 1], size) @ laws[:, 1]
    corners = np.vstack([[0, 0], laws[::-1].cumsum(axis=0)])
    marks: list[Mark] = [
        Curve(corners[:, 0], corners[:, 1], "the edge"),
        Points(REGIONS @ NULL, REGIONS @ laws[:, 1], "all regions"),
        Points([size], [power], "yours"),
        VLine(0.05),
    ]
    caption = f"At this size the edge is at {best:.3f}. The upright line marks 5%."
    shown = (0, min(max(0.2, 1.1 * size), 1))
    return Report(
        f"Yours has size {size:.3f} and power {power:.3f}. For {{9, 10}} the power is {corners[2, 1]:.3f}.",
        plots=lambda: [Plot(marks, x="size", y="power", caption=caption, x_range=shown, y_range=(0, 1))],
    )


@exercise("shopping")
def shopping(rng: Generator) -> Number:
    rare, best, second = 2, int(rng.integers(3, 5)), int(rng.choice([8, 10]))
    high, middle = int(rng.integers(6, 9)), int(rng.integers(3, 5))
    costs, values = [rare, best, second], [2 * rare, high * best, middle * second]
    order = rng.permutation(4)
    null, alternative = (np.array([*each, 100 - sum(each)])[order] / 100 for each in (costs, values))
    first, then = (int(np.flatnonzero(order == each)[0]) + 1 for each in (1, 2))
    answer = float(most_powerful(null, alternative, 0.05) @ alternative)

    def row(chances: Array) -> str:
        return " | ".join(f"{each:.2f}" for each in chances)

    return Number(
        "One observation Y has one of two laws. Find the greatest power that a test of level 0.05 can have, if it may "
        "be randomised.\n\n| y | 1 | 2 | 3 | 4 |\n| --- | --- | --- | --- | --- |\n"
        f"| Under H₀ | {row(null)} |\n| Under H₁ | {row(alternative)} |",
        answer=answer,
        traps=[
            Trap(high * best / 100, "That leaves some of the 0.05 unspent. Buy part of the next best outcome."),
            Trap(
                (2 * rare + high * (5 - rare)) / 100,
                "That starts with the outcome that is rarest under H₀. Go by the ratio of the two probabilities.",
            ),
            Trap(high * 0.05, f"Outcome {first} can be bought only once: a chance of rejecting is at most 1."),
        ],
        hints=["Work out f₁/f₀ for each outcome.", f"Reject at y = {first}, and spend what is left on y = {then}."],
        solution=f"The largest ratios are {high} at y = {first} and {middle} at y = {then}. Rejecting at {first} costs "
        f"{best / 100}. The remaining {(5 - best) / 100} buys a share {number((5 - best) / second)} of outcome {then}. "
        f"The power is {high * best / 100} + {number((5 - best) / second)} × {middle * second / 100} = {answer:.2f}.",
    )


@exercise("lifetime")
def lifetime() -> Blanks:
    symbols = {"alpha": (0.01, 0.3), "theta": (0.1, 0.9)}
    blank, lower_bound = formulas_in(symbols), formulas_in(symbols, bound="lower")
    return Blanks(
        "One lifetime Y has density 2θy exp(−θy²), for y > 0. Find the most powerful test of θ = 1, at level α, "
        "against a given θ < 1. It compares Y with a cut-off. Give that cut-off, and the power.",
        blanks={
            "cut-off": lower_bound(
                "sqrt(-log(alpha))",
                Trap("sqrt(-log(1 - alpha))", "That rejects for small Y. With θ < 1 the ratio f₁/f₀ rises with y."),
                Trap("-log(alpha)", "That is the cut-off for Y²."),
            ),
            "power": blank(
                "alpha^theta",
                Trap("1 - (1 - alpha)^theta", "That is for the lower tail, and is less than α."),
                Trap("1 - alpha^theta", "That is the chance of an error of type II."),
            ),
        },
        hints=["Write down f₁/f₀. Does it rise or fall with y?", "pr(Y > c) = exp(−θc²). Set this to α at θ = 1."],
        solution="The ratio is θ exp{(1 − θ)y²}, which rises with y. So reject when Y > c; there is no need to find k. "
        "The size is exp(−c²) = α, so c = √(−log α). The power is exp(−θc²), which is α to the power θ. The cut-off "
        "is the same for every θ < 1.",
    )


@exercise("weighed-proof")
def weighed_proof() -> Proof:
    blank = formulas_in({"k": (0.5, 4), "f0": (0.1, 1), "f1": (0.1, 1), "a": (0.01, 0.2), "alpha": (0.2, 0.4)})
    return Proof(
        "Simple hypotheses have densities f₀ and f₁. Give a test of size a and power b the cost ka + (1 − b), where "
        "k > 0. Let δ reject just where f₁ > kf₀, and let its size be α. Prove that δ has the least cost of all tests, "
        "and deduce that it is most powerful at level α.",
        steps=[
            TrueStep(
                "cost",
                "For any test d(y), the cost is 1 plus the integral of d times ___.",
                formula=blank(
                    "k f0 - f1", Trap("k f0 + f1", "Power lowers the cost: 1 − b = 1 − ∫ d f₁ dy."), only="k f0 f1"
                ),
            ),
            TrueStep(
                "pointwise",
                "As 0 ≤ d ≤ 1, that integrand is least if d is 1 where its other factor is negative, and 0 elsewhere. "
                "So δ has the least cost.",
                after="cost",
            ),
            TrueStep(
                "compare",
                "Compare the cost of δ with that of a rival of size a. The power of δ, less the rival's, is at least "
                "___.",
                after="pointwise",
                formula=blank("k (alpha - a)", Trap("k (a - alpha)", "Check the signs."), only="k a alpha"),
            ),
            TrueStep("level", "A rival of level α has a ≤ α."),
            TrueStep("end", "So that lower bound is not negative, and δ is most powerful.", after="compare level"),
            FalseStep(
                "The two chances of error add to 1, so every test of size a has the cost ___.",
                "They are chances under different laws, and need not add to 1. A good test makes both small.",
                formula=blank("k a + a", only="k a alpha"),
            ),
            FalseStep(
                "Having the least cost, δ has both the least size and the greatest power of all tests.",
                "A weighted sum can be least when neither term is. Never rejecting has size 0.",
            ),
            FalseStep(
                "A rival of level α has a critical region inside that of δ.",
                "Its region has no more probability under H₀, but may lie anywhere.",
            ),
        ],
        hints=["Write size and power as integrals, and join them.", "Make the integrand least at each y separately."],
        solution="The constant k is a Lagrange multiplier: the rate at which we trade size for power. If the prior "
        "odds on H₀ are k, the cost is proportional to the overall chance of error, so δ is also a Bayes rule.",
    )


@exercise("first-success")
def first_success(rng: Generator) -> Blanks:
    theta = int(rng.choice([11, 12, 14, 15, 18, 19, 21, 22, 23, 24])) / 1000
    trials = np.arange(1, 8)
    chances = theta * (1 - theta) ** (trials - 1)
    c = int(np.count_nonzero(chances.cumsum() <= 0.05)) + 1
    spent = 1 - (1 - theta) ** (c - 1)
    gamma = (0.05 - spent) / chances[c - 1]
    return Blanks(
        "Compounds are screened until one is active. Each is active with chance θ, so the number N screened has "
        f"pr(N = n) = θ(1 − θ)ⁿ⁻¹. Find the uniformly most powerful test of θ ≤ {theta} against larger θ, at level "
        "0.05. Give the value c of N at which it randomises, and its chance γ of rejecting there.",
        blanks={
            "c": Number(
                answer=c,
                exact=True,
                traps=[
                    Trap(c - 1, "There the test can still afford to reject for certain."),
                    Trap(ceil(np.log(0.05) / np.log(1 - theta)), "A larger θ makes N smaller. Use the lower tail."),
                ],
            ),
            "gamma": Number(
                answer=gamma, traps=[Trap(0.05 - spent, "That is the size left over. Divide it by pr(N = c).")]
            ),
        },
        hints=[
            "For θ₁ > θ₀, does the likelihood ratio rise or fall with n?",
            f"Add up pr(N = 1), pr(N = 2), … at θ = {theta}, until the next would take you past 0.05.",
        ],
        solution="For θ₁ > θ₀ the ratio is proportional to {(1 − θ₁)/(1 − θ₀)}ⁿ, which falls with n. So it is monotone "
        f"in −N, and we reject for small N. At θ = {theta}, pr(N < {c}) = {spent:.6f} and pr(N = {c}) = "
        f"{chances[c - 1]:.6f}. So c = {c}, and γ = (0.05 − {spent:.6f})/{chances[c - 1]:.6f} = {number(gamma, 3)}.",
    )


@figure("three-powers")
def three_powers() -> Plot:
    shift = np.linspace(-4, 4, 161)
    z, (one, two) = Normal(shift), Normal().upper_quantile(np.array([0.05, 0.025]))
    marks: list[Mark] = [
        Curve(shift, z.sf(two) + z.cdf(-two), "two-sided"),
        Curve(shift, z.sf(one), "upper"),
        Curve(shift, z.cdf(-one), "lower"),
    ]
    at_two = Normal(2)
    caption = (
        f"At 2 the powers are: upper {at_two.sf(one):.2f}, two-sided {at_two.sf(two) + at_two.cdf(-two):.2f}, lower "
        f"{at_two.cdf(-one):.4f}."
    )
    return Plot(marks, x="μ√n/σ", y="power", caption=caption, y_range=(0, 1))


@exercise("uniform-proof")
def uniform_proof() -> Proof:
    blank = formulas_in({"alpha": (0.01, 0.2), "theta": (0.5, 2), "n": (2, 6)})
    return Proof(
        "M is the largest of n independent U(0, θ) observations. The test δ rejects if M > 1 or Mⁿ ≤ α. Prove that it "
        "is uniformly most powerful at level α for θ = 1 against θ ≠ 1, on both sides.",
        steps=[
            TrueStep(
                "ratio",
                "Where M is below both θ and 1, the density at θ is that at 1 times ___.",
                formula=blank("1/theta^n", Trap("1/theta", "That is for one observation.")),
            ),
            TrueStep(
                "inside",
                "So for any test of level α, pr(reject and M ≤ 1; θ) is at most 1, and at most ___.",
                after="ratio",
                formula=blank("alpha/theta^n"),
            ),
            TrueStep(
                "attains",
                "As pr(Mⁿ ≤ α; θ) = min(α/θⁿ, 1), δ has size α, and meets the smaller of those two bounds.",
                after="inside",
            ),
            TrueStep("outside", "No test can do more than δ on the event M > 1, where δ always rejects."),
            TrueStep(
                "end",
                "Add the two parts: δ is best at every θ. For θ > 1 its power is ___.",
                after="attains outside",
                formula=blank(
                    "1 - (1 - alpha)/theta^n", Trap("1 - 1/theta^n", "That is pr(M > 1). Add the part with Mⁿ ≤ α.")
                ),
            ),
            FalseStep(
                "For θ > 1 the ratio of the densities rises strictly with M, so the best region is unique.",
                "The ratio is constant for M ≤ 1. That tie is what leaves us free to please the other side.",
            ),
            FalseStep(
                "A two-sided test must put half its size in each tail, so pr(M > 1; 1) = ___.",
                "Nothing requires equal tails, and M > 1 is impossible when θ = 1.",
                formula=blank("alpha/2"),
            ),
            FalseStep(
                "The model is an exponential family in M, so a uniformly best two-sided test exists.",
                "It is not one, as its support moves. And the normal, which is, has no such test.",
            ),
        ],
        hints=[
            "Split the power into the parts from M ≤ 1 and from M > 1.",
            "On the first part, bound the chance of rejection at θ by a multiple of that at 1.",
        ],
        solution="Against θ > 1, all the outcomes with M ≤ 1 are equal value for money, so the budget may be spent on "
        "any of them. We spend it on the smallest, which is what θ < 1 wants.",
    )


@exercise("admixture")
def admixture() -> Blanks:
    return Blanks(
        "Each of n independent waits has density (1 − θ) exp(−y) + 2θ exp(−2y), for y > 0: a share θ come at twice the "
        "usual rate. The locally most powerful test of θ = 0 against θ > 0 rejects when Σu(Yᵢ) is large, where u is "
        "one observation's score. Find u(y), and the variance of the sum when θ = 0.",
        blanks={
            "score": Formula(
                answer="2 exp(-y) - 1",
                symbols={"y": (0.1, 4)},
                traps=[Trap("2 exp(-2y) - exp(-y)", "That is ∂f/∂θ. The score is that divided by f.")],
            ),
            "variance": Formula(
                answer="n/3",
                symbols={"n": (2, 50)},
                traps=[
                    Trap("1/3", "That is for one observation."),
                    Trap("4n/3", "That is from the mean square of 2 exp(−Y). Subtract its squared mean."),
                ],
            ),
        },
        hints=["Differentiate log f in θ, and put θ = 0.", "When θ = 0, exp(−Y) is uniform on (0, 1)."],
        solution="At θ = 0, divide ∂f/∂θ = 2 exp(−2y) − exp(−y) by f, to get u = 2 exp(−y) − 1. That is uniform on "
        "(−1, 1), with variance 1/3. So at 5% reject when the sum exceeds about 1.645√(n/3). We never needed the MLE, "
        "or its awkward law at the boundary.",
    )


@exercise("which-ump")
def which_ump() -> Choice:
    assumed = "That assumes that a uniformly best test exists. "
    return Choice(
        "In which of these problems is there a uniformly most powerful test at 5%? Choose all that apply.",
        options=[
            Option("A Poisson sample: μ ≥ 3 against μ < 3", "Reject for a small total, randomising.", right=True),
            Option("A N(0, σ²) sample: σ ≤ 1 against σ > 1", "The ratio is monotone in ΣYᵢ².", right=True),
            Option(
                "An exponential sample: mean 1 against any other mean",
                assumed + "One side wants large totals and the other small, and each best test is unique.",
            ),
            Option(
                "Independent N(μ₁, 1) and N(μ₂, 1) readings: both means 0 against both positive",
                assumed + "The best test uses μ₁Y₁ + μ₂Y₂, which changes with the direction of the alternative.",
            ),
            Option(
                "Independent N(μ, 1) and N(2μ, 1) readings: μ = 0 against μ > 0",
                "The ratio is monotone in Y₁ + 2Y₂.",
                right=True,
            ),
        ],
        several=True,
        hints=["Write down the lemma's test for one alternative. Does its region change with the alternative?"],
        solution="The Poisson total, ΣYᵢ² and Y₁ + 2Y₂ are canonical statistics of one-parameter families, tested on "
        "one side. In the other two problems, different alternatives put the outcomes in different orders.",
    )


@exercise("plan")
def plan(rng: Generator) -> Number:
    # In none of these does rounding the normal points move the answer past a whole number.
    gap, sd = [(5, 8), (4, 6), (3, 5), (5, 7), (6, 8), (4, 7), (5, 9)][rng.integers(7)]
    a, b, one_sided = Normal().quantile(np.array([0.975, 0.8, 0.95]))
    exact = 2 * ((a + b) * sd / gap) ** 2
    return Number(
        f"Two groups of n patients each will be compared by their mean blood pressure. Readings are normal, with known "
        f"σ = {sd} mmHg. Find the least n for which a two-sided 5% test has power 0.8 against a difference of {gap} "
        "mmHg. Neglect the far tail. Φ(1.960) = 0.975, Φ(1.645) = 0.95 and Φ(0.842) = 0.8.",
        answer=ceil(exact),
        exact=True,
        unit="patients",
        traps=[
            Trap(ceil(exact / 2), "That is for one mean. A difference of two has variance 2σ²/n."),
            Trap(ceil(exact) - 1, "Round up: that n falls just short of the power."),
            Trap(ceil(2 * ((one_sided + b) * sd / gap) ** 2), "That is for a one-sided test."),
        ],
        hints=[
            "What is the standard error of the difference of the two means?",
            f"The difference {gap} must be 1.960 + 0.842 standard errors from zero.",
        ],
        solution=f"The standard error is {sd}√(2/n), and {gap} must be at least 1.960 + 0.842 times that. So "
        f"n ≥ 2 × (2.802 × {sd}/{gap})² = {exact:.1f}. Take {ceil(exact)} in each group.",
    )

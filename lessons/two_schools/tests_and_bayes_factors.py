"""Tests and Bayes factors: what each measures, Lindley's paradox, and kinds of credible set."""

from math import comb, exp, inf, log

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *

K = Normal().quantile(0.975)


def bayes_factor(z: float, r: Array) -> Array:
    """For a zero mean, against a normal prior whose variance is r squared standard errors."""
    return np.sqrt(1 + r) * np.exp(-z * z * r / (2 * (1 + r)))


@exercise("false-discoveries")
def false_discoveries(rng: Generator) -> Number:
    null, power = int(rng.choice([80, 85, 90, 96])), int(rng.choice([30, 40, 50, 60, 70]))
    false, true = null * 5, (100 - null) * power
    return Number(
        f"Suppose that {null}% of the compounds that a laboratory screens do nothing. Each is tested at size 5%, and "
        f"for the active ones the power is {power}%. What proportion of the significant results come from compounds "
        "that do nothing?",
        answer=false / (false + true),
        traps=[
            Trap(0.05, "That is pr(significant | H₀). You were asked for pr(H₀ | significant)."),
            Trap(false / 10_000, "That is their share of all the compounds. Divide by the share that are significant."),
            Trap(5 / (5 + power), "That would be right if half the compounds were active. Use the share given."),
        ],
        hints=[
            "Imagine 10,000 compounds, and count the significant results of each kind.",
            f"Of the {null * 100} that do nothing, 5% are significant. Of the rest, {power}% are.",
        ],
        solution=f"Of 10,000 compounds, {false} are idle and significant, and {true} are active and significant. So "
        f"the share is {false}/{false + true} = {number(false / (false + true))}. The test keeps its promise of 5%, "
        "but that promise was about something else.",
    )


@exercise("coin")
def coin(rng: Generator) -> Blanks:
    n, heads = [(6, 1), (7, 2), (8, 2), (8, 3), (9, 3), (10, 2), (10, 4), (12, 5)][rng.integers(8)]
    odds, null = int(rng.choice([3, 4, 9])), comb(n, heads) / 2**n
    factor, chance = null * (n + 1), odds * null * (n + 1) / (1 + odds * null * (n + 1))
    return Blanks(
        f"A coin shows heads in {heads} of {n} tosses. H₀ says that it is fair. H₁ gives its chance of heads a uniform "
        "prior, which makes every possible number of heads equally likely. Give the Bayes factor B₀₁ in favour of H₀. "
        f"Then give the posterior probability of H₀, if the prior odds were {odds} to 1 in its favour.",
        blanks={
            "factor": Number(
                answer=factor,
                traps=[
                    Trap(1 / factor, "That is B₁₀, the factor in favour of H₁."),
                    Trap(null * n, f"There are {n + 1} possible counts: remember 0."),
                    Trap(null, "That is the probability under H₀ alone. Divide by the probability under H₁."),
                ],
            ),
            "probability": Number(
                answer=chance,
                carry=Carry(["factor"], lambda b: odds * b / (1 + odds * b)),
                traps=[
                    Trap(odds * factor, "Those are the posterior odds. Turn them into a probability."),
                    Trap(factor / (1 + factor), "That starts from even odds. Multiply by the prior odds first."),
                ],
            ),
        },
        hints=[
            "Find the probability of this count under each hypothesis, and divide.",
            f"They are {comb(n, heads)}/{2**n} and 1/{n + 1}. Then multiply the prior odds by their ratio.",
        ],
        solution=f"The count has probability {comb(n, heads)}/{2**n} under H₀ and 1/{n + 1} under H₁, so B₀₁ = "
        f"{number(factor)}. The posterior odds are {odds} times that, {number(odds * factor)}, and the probability is "
        f"{number(chance)}. The data supply the factor; the probability needs the prior odds too.",
    )


@exercise("factor-formula")
def factor_formula() -> Formula:
    return Formula(
        "A statistic Z is N(0, 1) under H₀. Under H₁ it is normal with mean 0 and variance 1 + r. Give the Bayes "
        "factor B₀₁ in favour of H₀ when Z = z.",
        answer="sqrt(1 + r) exp(-z^2 r/(2 (1 + r)))",
        symbols={"z": (-3, 3), "r": (0.5, 30)},
        known={"f0(z)": "exp(-z^2/2)/sqrt(2 pi)", "f1(z)": "exp(-z^2/(2 (1 + r)))/sqrt(2 pi (1 + r))"},
        called=["B"],
        traps=[
            Trap("exp(z^2 r/(2 (1 + r)))/sqrt(1 + r)", "That is B₁₀. The density under H₀ goes on top."),
            Trap("exp(-z^2 r/(2 (1 + r)))", "Keep the densities' constants: they differ, since the variances do."),
            Trap("(1 + r) exp(-z^2 r/(2 (1 + r)))", "A normal density is divided by its sd, not its variance."),
            Trap("sqrt(1 + r) exp(-z^2/2)", "That drops the exponential in the density under H₁."),
        ],
        hints=[
            "Divide one normal density by the other.",
            "N(0, s) has density exp{−z²/(2s)}/√(2πs). Put s = 1, then s = 1 + r.",
        ],
        solution="""The constants leave √(1 + r), and the exponents leave −z²/2 + z²/{2(1 + r)}. So

    B₀₁ = √(1 + r) exp[−z²r/{2(1 + r)}].

The exponential rewards H₁ for fitting better. The root charges it for being vague.""",
    )


@experiment(
    "lindley",
    Whole("n", "the sample size", default=1000, low=1, high=10**6, stops=(1, 3, 10, 30, 300, 1000, 10**5, 10**6)),
    Real("z", "the estimate over its standard error", default=1.96, low=0, high=5, stops=(0, 1, 1.96, 2.58, 3, 3.61)),
    Real("spread", "in units of σ", label="prior sd", default=1, low=0.01, high=100, stops=(0.01, 0.1, 1, 10, 100)),
)
def lindley(n: int, z: float, spread: float) -> Report:
    sizes = np.geomspace(1, 1e6, 200)
    curve, here = bayes_factor(z, sizes * spread**2), float(bayes_factor(z, np.array(n * spread**2)))
    marks: list[Mark] = [Curve(sizes, curve, "B₀₁"), HLine(1, "no preference"), Points([n], [here], "this n")]
    caption = (
        f"Above 1 the data favour H₀. Lowest B₀₁: {number(curve.min(), 2)}. At the far right: {number(curve[-1], 3)}."
    )
    return Report(
        f"p = {number(2 * Normal().sf(z), 2)}, and B₀₁ = {number(here, 3)}. From even odds, "
        f"pr(H₀ | y) = {here / (1 + here):.2f}.",
        plots=lambda: [Plot(marks, x="n", y="Bayes factor", x_log=True, y_log=True, caption=caption)],
    )


def other_studies(rng: Generator) -> dict[str, object]:
    # Each factor stays well clear of 1, where it could not be told from its reciprocal.
    small, large = rng.choice([12, 15, 20, 25]), rng.choice([2000, 5000, 20_000, 50_000])
    return {"small": small, "large": large, "p": rng.choice([0.05, 0.04, 0.03, 0.02])}


@exercise("paradox", draw=other_studies)
def paradox(small: int = 100, large: int = 10_000, p: float = 0.05) -> Blanks:
    def factor(n: int, z: float) -> float:
        return float(bayes_factor(z, np.array(n)))

    def blank(n: int) -> Number:
        answer = factor(n, exact)
        return Number(
            answer=answer,
            also=[factor(n, z)],
            traps=[
                Trap(1 / answer, "That is B₁₀, the factor in favour of H₁."),
                Trap(p / (1 - p), "That reads p as the probability of H₀. It is a tail area under H₀."),
                Trap(answer / (1 + answer), "That is the probability of H₀ from even odds. Give the factor itself."),
            ],
        )

    def worked(n: int) -> str:
        return f"√{n + 1} × exp(−{z * z * n / (2 * n + 2):.3f}) = {factor(n, z):.2f}"

    exact = float(Normal().quantile(1 - p / 2))
    z = round(exact, 3)
    first, second = (factor(n, z) / (1 + factor(n, z)) for n in (small, large))
    return Blanks(
        f"A small study has n = {small} and a large one n = {large:,}. Each tests μ = 0 for a normal mean with σ "
        f"known, and finds z = {z}. With the prior N(0, σ²) under H₁, give each Bayes factor B₀₁ in favour of H₀.",
        blanks={"small": blank(small), "large": blank(large)},
        hints=["Under H₁, Z has variance 1 + n.", "B₀₁ = √(1 + n) exp[−z²n/{2(1 + n)}]."],
        solution=f"For n = {small}, B₀₁ = {worked(small)}. For n = {large:,} it is {worked(large)}. From even odds H₀ "
        f"has probability {first:.2f} or {second:.2f}, though both studies reject it at the 5% level.",
    )


@exercise("bound")
def bound(rng: Generator) -> Number:
    p, z = [(0.1, 1.645), (0.05, 1.96), (0.02, 2.326), (0.01, 2.576), (0.005, 2.807)][rng.integers(5)]
    factor = exp(-z * z / 2)
    rounded = float(f"{factor:.3g}")
    return Number(
        f"A test of a normal mean gives z = {z}, so that the two-sided p-value is {p}. H₀ had prior probability ½. An "
        "advocate of H₁ may choose any prior for the mean under H₁, even after seeing the data. How low can they drive "
        "the posterior probability of H₀?",
        answer=factor / (1 + factor),
        bound="lower",
        also=[rounded / (1 + rounded)],
        traps=[
            Trap(p, "That is the p-value: a tail area under H₀, not the probability of H₀."),
            Trap(factor, "That is the least Bayes factor, and so the least odds. Turn it into a probability."),
        ],
        hints=["Which prior makes the data most probable under H₁?", "All of it at ȳ. Then B₀₁ = exp(−z²/2)."],
        solution=f"The best that they can do is to put the whole prior at ȳ. Then B₀₁ = exp(−{z}²/2) = "
        f"{number(factor)}, and the probability is B₀₁/(1 + B₀₁) = {number(factor / (1 + factor))}. Even this rigged "
        f"comparison leaves H₀ {number(factor / (1 + factor) / p, 2)} times as probable as the p-value seems to say.",
    )


@exercise("shortest")
def shortest(rng: Generator) -> Interval:
    hours = int(rng.integers(2, 10))
    equal = (-log(0.975) / hours, -log(0.025) / hours)
    return Interval(
        f"A detector records no events in {hours} hours. With a flat prior, the hourly rate ρ has the posterior "
        f"density {hours} exp(−{hours}ρ), for ρ ≥ 0. Give the 95% highest posterior density interval for ρ.",
        answer=(0, log(20) / hours),
        within=(0, inf),
        unit="events per hour",
        also=[(0, 3 / hours)],
        traps=[
            Trap(equal, "That is equal-tailed. It leaves out the values near 0, where the density is highest."),
            Trap((0, equal[1]), "That holds 97.5%. With nothing cut from the left, all 5% goes on the right."),
        ],
        hints=["Sketch the density. Where is it highest?", f"The interval is (0, u), where exp(−{hours}u) = 0.05."],
        solution=f"The density falls all the way, so the set runs from 0 to the u with exp(−{hours}u) = 0.05: "
        f"u = (log 20)/{hours} = {number(log(20) / hours)}. The equal-tailed interval, {number(equal[0], 3)} to "
        f"{number(equal[1], 3)}, is longer, and leaves out the very rate that fits best.",
    )


@exercise("peeking-proof")
def peeking_proof() -> Proof:
    blank = formulas_in({"c": (0.02, 0.5), "q": (0.05, 0.9)})
    return Proof(
        "Discrete observations arrive one by one. A record so far has probability m₀ under a simple H₀, and m₁ under "
        "H₁, which has a proper prior. You stop as soon as B₀₁ = m₀/m₁ is at most c, where c < 1. Find a bound on the "
        "chance under H₀ that you ever stop, and prove it. Write q for the chance under H₁ of stopping just at step n.",
        conditions={
            "rule": "You stop when B₀₁ ≤ c",
            "proper": "The prior under H₁ is proper",
            "even": "H₀ and H₁ are equally probable beforehand",
            "independent": "Successive Bayes factors are independent",
        },
        steps=[
            TrueStep("record", "Each record of length n at which you stop has m₀ ≤ c m₁.", uses="rule"),
            TrueStep(
                "sum",
                "Add over those records: under H₀, the chance of stopping just at step n is at most ___.",
                after="record",
                formula=blank("c q", Trap("q / c", "B₀₁ has m₀ on top, so a small factor makes m₀ the smaller.")),
                may_use="rule proper",
            ),
            TrueStep(
                "disjoint",
                "You stop at most once. So under either hypothesis, the chance of ever stopping is the sum over n of "
                "the chances of stopping just at n.",
            ),
            TrueStep(
                "total",
                "As m₁ is a probability law, the values of q add up over n to at most ___.",
                formula=blank("1"),
                uses="proper",
            ),
            TrueStep(
                "bound",
                "Add over n: under H₀, the chance that you ever stop is at most ___.",
                after="sum disjoint total",
                formula=blank("c", Trap("c / (1 + c)", "That is a posterior probability, from even odds.")),
                may_use="rule proper",
            ),
            FalseStep(
                "Each look is a fresh chance, so the chance of never stopping is the product of those at single looks.",
                "Each Bayes factor uses all the earlier data, so the looks are strongly dependent.",
                uses="independent",
            ),
            FalseStep(
                "B₀₁ is the probability of H₀ given the record, so on stopping that probability is at most ___.",
                "B₀₁ is a ratio of probabilities of the data, and can exceed 1. A probability for H₀ needs prior odds.",
                formula=blank("c"),
                uses="rule",
            ),
            FalseStep(
                "The stopping rule cancels from B₀₁, so it cannot affect the chance of any event under H₀.",
                "It cancels from the value of B₀₁ for a given record. It still decides which records can occur, and so "
                "changes error rates.",
            ),
        ],
        hints=[
            "Compare the two hypotheses' probabilities for the same set of records.",
            "Split the event that you stop by the step at which you do.",
        ],
        solution="Every record that makes you stop is at least 1/c times as probable under H₁ as under H₀, and H₁ has "
        "only one unit of probability to share among them. So with c = 1/20, unlimited peeking misleads at most 5% of "
        "the time. Peeking at a p-value has no such bound.",
    )

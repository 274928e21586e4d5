"""Where the two schools part: matching priors, the coverage of credible intervals, and stopping rules."""

from math import comb, sqrt

import numpy as np

from tui_infer.core.distributions import Binomial, Normal
from tui_infer.course.kit import *

Phi, K = Normal().cdf, Normal().quantile(0.975)
STUDIES = 10_000


@exercise("matching")
def matching() -> Blanks:
    return Blanks(
        """The total t of n exponential waits has likelihood ρⁿ exp(−ρt) for the rate ρ. Over samples, the pivot u = ρt
has the gamma density of shape n, proportional to uⁿ⁻¹ exp(−u).

Take the prior ρ^(−c). The posterior of u is then gamma too. Give its shape, and the c that makes credible limits equal
confidence limits.""",
        blanks={
            "shape": Formula(
                answer="n - c + 1",
                symbols={"n": (3, 30), "c": (0, 2)},
                traps=[
                    Trap("n - c", "That is the power of u. A gamma density's shape is one more than its power."),
                    Trap("n + c + 1", "The prior has ρ to the power −c, so it lowers the power."),
                ],
            ),
            "c": Number(
                answer=1,
                traps=[Trap(0, "A flat prior matches for a location parameter. Here that is log ρ, not ρ.")],
            ),
        },
        hints=[
            "Multiply likelihood by prior. With t fixed, u is just a multiple of ρ.",
            "The posterior is proportional to u^(n − c) exp(−u). Compare it with the pivot's density.",
        ],
        solution="The posterior of u is proportional to u^(n − c) exp(−u): gamma, of shape n − c + 1. That is the "
        "pivot's law when c = 1. The prior 1/ρ is flat in log ρ, which is a location parameter for −log t. So this is "
        "the location result again, on another scale.",
    )


def coverage_at(mu: Array, v: float, n: int) -> Array:
    """Of the 95% credible interval from the prior N(0, v), with σ = 1."""
    shift, reach = mu / (v * sqrt(n)), K * sqrt(1 + 1 / (n * v))
    return Phi(shift + reach) - Phi(shift - reach)


@experiment(
    "credible-coverage",
    Real("mu", "the true mean", label="μ", default=3, low=-6, high=6, step=0.5),
    Real("v", "the prior variance", default=1, low=0.1, high=100, stops=(0.1, 0.25, 0.5, 1, 2, 4, 10, 100)),
    Whole("n", "the number of readings", default=1, low=1, high=1000, stops=(1, 2, 5, 10, 30, 100, 1000)),
)
def credible_coverage(mu: float, v: float, n: int) -> Report:
    means = np.linspace(-6, 6, 241)
    here, centre, edge = coverage_at(np.array([mu, 0, 6]), v, n)
    marks: list[Mark] = [
        Curve(means, coverage_at(means, v, n), "credible"),
        HLine(0.95, "95%"),
        Points([mu], [here], "μ"),
    ]
    caption = f"Coverage is {centre:.1%} at the prior mean, and {edge:.1%} at μ = ±6."
    return Report(
        f"At μ = {number(mu)} the 95% credible interval covers {here:.1%} of the time.",
        plots=lambda: [Plot(marks, x="true μ", y="coverage", y_range=(0.8 if edge > 0.8 else 0, 1), caption=caption)],
    )


@exercise("coverage")
def coverage(rng: Generator) -> Number:
    v, mu = [(0.25, 1), (0.25, 1.5), (1, 2), (1, 2.5), (1, 3.5), (1, 4), (4, 6), (4, 8), (4, 10)][rng.integers(9)]
    w = v / (1 + v)
    half = round(K * sqrt(w), 2)
    low, high = (mu - half) / w, (mu + half) / w
    answer = Phi(high - mu) - Phi(low - mu)
    return Number(
        f"One reading Y is N(μ, 1). A normal prior centred on 0 gives the 95% credible interval {w:g}y ± {half:g}. "
        f"What is its coverage when μ = {mu:g}? You can type Phi(x) for Φ(x).",
        answer=answer,
        also=[Phi(round(high - mu, 2)) - Phi(round(low - mu, 2))],
        traps=[
            Trap(0.95, "That is the posterior probability, or the coverage averaged over the prior. Here μ is fixed."),
            Trap(
                Phi(w * (high - mu)) - Phi(w * (low - mu)),
                f"That gives the centre {w:g}Y a standard deviation of 1. It is {w:g}.",
            ),
        ],
        hints=[
            f"For which values of y does the interval hold {mu:g}?",
            f"For y from {number(low)} to {number(high)}. Find the chance of that when Y is N({mu:g}, 1).",
        ],
        solution=f"The interval holds μ when {w:g}y is within {half:g} of {mu:g}: for y from {number(low)} to "
        f"{number(high)}. Subtract μ, and the chance is Φ({number(high - mu)}) − Φ({number(low - mu)}) = "
        f"{number(answer)}. The pull towards 0 costs coverage when μ is far out in the prior.",
    )


def other_notebook(rng: Generator) -> dict[str, object]:
    r = rng.integers(2, 5)
    return {"r": r, "n": 2 * r + rng.integers(3, 8)}


@exercise("two-p-values", draw=other_notebook)
def two_p_values(r: int = 3, n: int = 12) -> Blanks:
    def worked(trials: int, most: int) -> str:
        ways = [comb(trials, k) for k in range(most + 1)]
        return f"({' + '.join(map(str, ways))})/{2**trials} = {sum(ways)}/{2**trials} = {sum(ways) / 2**trials:#.3g}"

    fixed, stopped = Binomial(n, 0.5).cdf(float(r)), Binomial(n - 1, 0.5).cdf(r - 1.0)
    beyond = Binomial(n, 0.5).cdf(r - 1.0)
    moral = "falls on either side of 0.05" if stopped < 0.05 < fixed else "gives two p-values"
    return Blanks(
        f"Independent trials give {r} successes and {n - r} failures, ending on a success. Give the one-sided p-value "
        f"for θ = ½ against θ < ½ if the number of trials was fixed, and if the plan was to stop on reaching {r} "
        "successes. You can type choose(n, r).",
        blanks={
            "fixed": Number(
                answer=fixed,
                traps=[
                    Trap(fixed - beyond, f"That is the chance of exactly {r}. Add the more extreme results, below it."),
                    Trap(beyond, f"That leaves out the result observed. The tail is R ≤ {r}."),
                    Trap(2 * fixed, "That is two-sided. Only small counts tell in favour of θ < ½."),
                ],
            ),
            "stopped": Number(
                answer=stopped,
                traps=[
                    Trap(fixed, f"That is for a fixed n. Under this plan R is always {r}, and it is N that varies."),
                    Trap(stopped - beyond, f"That is the chance of exactly {n} trials. Add all the longer waits."),
                    Trap(beyond, f"That is pr(N > {n}). The tail includes the wait observed."),
                ],
            ),
        },
        hints=[
            f"You need pr(R ≤ {r}) for the first plan, and pr(N ≥ {n}) for the second.",
            f"Avoid the infinite sum: N ≥ {n} just when the first {n - 1} trials hold fewer than {r} successes.",
        ],
        solution=f"""With n fixed, pr(R ≤ {r}) = {worked(n, r)}.

The wait is {n} or more just when the first {n - 1} trials hold fewer than {r} successes. That has probability
{worked(n - 1, r - 1)}. One record {moral}, according to the plan.""",
    )


@exercise("obeys")
def obeys() -> Choice:
    return Choice(
        "Two studies each saw 3 successes in 12 trials. One fixed n = 12, and the other stopped at the third success. "
        "Which of these are the same in both?",
        several=True,
        options=[
            Option("The MLE of θ.", "A constant factor does not move the maximum: both give ¼.", right=True),
            Option("The exact 95% confidence interval.", "It inverts tail areas, which depend on the sample space."),
            Option("The expected information i(θ).", "It averages over samples: 12/{θ(1 − θ)} or 3/{θ²(1 − θ)}."),
            Option("The observed information j(θ).", "It is the curvature of the log likelihood in hand.", right=True),
            Option("The bias of the MLE.", "Bias is an average over samples. R/12 has none, but 3/N has some."),
        ],
        hints=["Which can you work out from the curve θ³(1 − θ)⁹ alone, with no sum over other outcomes?"],
        solution="The MLE and the observed information are features of the one likelihood curve. The rest involve a "
        "sum over results that were not seen, and so depend on the plan. An estimate can obey the likelihood principle "
        "while the usual measures of its quality do not.",
    )


@exercise("stopping-bias")
def stopping_bias() -> Formula:
    return Formula(
        "Each trial succeeds with probability θ. You run one, and stop if it succeeds. If it fails you run exactly "
        "one more. The MLE θ̂ is the proportion of successes among the trials run. Give its bias, E(θ̂) − θ.",
        answer="theta (1 - theta)/2",
        symbols={"theta": (0.05, 0.95)},
        known={"E(theta_hat)": "theta + theta (1 - theta)/2"},
        traps=[
            Trap("0", "A proportion is unbiased when n is fixed. Here n depends on the results."),
            Trap("theta + theta (1 - theta)/2", "That is E(θ̂). Subtract θ."),
            Trap("theta (1 - theta)", "A failure and then a success gives θ̂ = ½, not 1."),
        ],
        hints=["List the three possible records, each with its probability and its θ̂.", "They are S, FS and FF."],
        solution="S has probability θ and gives θ̂ = 1. FS has probability (1 − θ)θ and gives ½. FF gives 0. So "
        "E(θ̂) = θ + θ(1 − θ)/2, and the bias is θ(1 − θ)/2. Quitting while ahead flatters the treatment on average, "
        "though each record has the likelihood that it would have had with n fixed.",
    )


@experiment(
    "peeking",
    Whole("looks", "the most looks allowed", default=20, low=2, high=200, stops=(2, 5, 10, 20, 50, 100, 200)),
    Real("cut", "the |z| to stop at", label="cut-off", default=1.96, low=1, high=4, stops=(1.645, 1.96, 2.41, 2.67, 3)),
    SEED,
)
def peeking(looks: int, cut: float, seed: int) -> Report:
    look = np.arange(1, looks + 1)
    totals = default_rng(seed).standard_normal((looks, STUDIES)).cumsum(axis=0)
    stopped = np.logical_or.accumulate(abs(totals) > cut * np.sqrt(look)[:, None]).mean(axis=1)
    marks: list[Mark] = [Curve(look, stopped, "have announced"), HLine(0.05, "5%")]
    caption = (
        f"The share grows from {percent(stopped[0], 2)} at the first look to {percent(stopped[-1], 2)} at the last."
    )
    top = 1.1 * max(stopped[-1], 0.1)
    return Report(
        f"{stopped[-1]:.1%} of {STUDIES:,} studies announce an effect that is not there.",
        plots=lambda: [Plot(marks, x="look", y="share of studies", y_range=(0, top), caption=caption)],
    )


@exercise("two-looks")
def two_looks(rng: Generator) -> Number:
    first = int(rng.integers(4, 7))
    n = first + int(rng.integers(3, 6))
    early, late = 0.5**first, (n + 1) * 0.5**n
    answer = early + first * 0.5**n
    return Number(
        f"A study looks after {first} independent trials, and claims an effect if all are successes. If not, it goes "
        f"on to {n} trials in all, and claims an effect if at most one of them failed. What is the probability of a "
        "claim when the chance of success is ½?",
        answer=answer,
        traps=[
            Trap(late, "That is the final test alone. The early look is another chance to make a claim."),
            Trap(early + late, "That counts twice the records that would pass at both looks."),
            Trap(early + late - early * late, "That treats the looks as independent, but they share the early trials."),
        ],
        hints=[
            "Add the chance of an early claim to the chance of going on and then claiming.",
            f"A late claim needs exactly one failure, and it must be among the first {first} trials.",
        ],
        solution=f"An early claim has probability 1/{2**first}. A late one needs a single failure, among the first "
        f"{first} trials: {first} records, each of probability 1/{2**n}. The total is {number(answer)}, against "
        f"{number(late)} for the final test alone. A look raises the error rate, but by less than a fresh test would.",
    )


@exercise("birnbaum-proof")
def birnbaum_proof() -> Proof:
    blank = formulas_in({"c": (1.5, 5), "f": (0.02, 0.18)})
    return Proof(
        "Two discrete experiments concern the same θ. Result y₂ of the second has probability f = f(θ) > 0, and "
        "result y₁ of the first has probability cf, for a constant c > 0. From the sufficiency and conditionality "
        "principles, prove that y₁ and y₂ are the same evidence about θ.",
        conditions={
            "constant": "c does not depend on θ",
            "sufficiency": "The sufficiency principle",
            "conditionality": "The conditionality principle",
            "likelihood": "The likelihood principle",
        },
        steps=[
            TrueStep(
                "mixture",
                "Let a fair coin pick the experiment. Call it xₖ when the coin picks experiment k and that gives yₖ.",
            ),
            TrueStep(
                "coin",
                "Each xₖ is the same evidence as yₖ from experiment k alone.",
                after="mixture",
                uses="conditionality",
            ),
            TrueStep(
                "merge",
                "Let S report the mixture's outcome, but give x₁ and x₂ one label, s. Then pr(S = s) = ___.",
                after="mixture",
                formula=blank("(c + 1) f / 2", Trap("(c + 1) f", "Each experiment is run only half the time.")),
            ),
            TrueStep(
                "given",
                "So pr(x₁ | S = s) = ___.",
                after="merge",
                formula=blank(
                    "c / (c + 1)",
                    Trap("1/2", "That is the coin's chance before we learn that S = s."),
                    Trap("1 / (c + 1)", "That is the chance of x₂."),
                ),
            ),
            TrueStep(
                "sufficient",
                "That is free of θ, and any other value of S fixes the outcome. So S is sufficient.",
                after="given",
                uses="constant",
            ),
            TrueStep(
                "alike",
                "As they share a value of S, x₁ and x₂ are the same evidence.",
                after="sufficient",
                uses="sufficiency",
                may_use="constant",
            ),
            TrueStep("chain", "Pass from y₁ to x₁, to x₂, to y₂: all are the same evidence.", after="coin alike"),
            FalseStep(
                "The coin is fair, so given S = s each experiment has chance ___.",
                "The value s is c times as probable under the first experiment, so it tells us about the coin.",
                formula=blank("1/2"),
            ),
            FalseStep(
                "The toss has a law that is free of θ, so it is sufficient in the mixture.",
                "That makes it ancillary. A statistic is sufficient when the law of the data given it is free of θ.",
                uses="sufficiency",
            ),
            FalseStep(
                "Their likelihoods are proportional, so x₁ and x₂ are the same evidence by definition.",
                "That is the likelihood principle, which we are to prove. It is no part of the meaning of evidence.",
                uses="likelihood",
            ),
        ],
        hints=[
            "Sufficiency compares results of one experiment only. Build one experiment that holds both results.",
            "In the mixture, find a sufficient statistic that cannot tell the two results apart.",
        ],
        solution="Conditionality carries each result into one mixed experiment, and there sufficiency identifies the "
        "two. The constant c is needed just once, to cancel θ from a conditional probability. To refuse the conclusion "
        "is to restrict one of the principles.",
    )

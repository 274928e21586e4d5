"""Simulation from a posterior: importance sampling, Metropolis–Hastings, Gibbs, and judging the draws."""

from functools import cache
from math import exp, sqrt

import numpy as np

from tui_infer.core.posterior import Draws, hierarchy_gibbs, importance_estimate, random_walk
from tui_infer.course.kit import *

STARTS = np.array([1.0, 5, 10, 20])  # of τ, one for each chain
LENGTH = 1000
RUNS, STACKED = 400, 12
TRACED = 300  # steps


def schools() -> tuple[Array, Array]:
    return dataset("eight_schools").numbers("effect"), dataset("eight_schools").numbers("se")


@cache
def exact_spread() -> tuple[Array, Array]:
    """τ, and its log posterior density under flat priors. The effects and μ are integrated out in closed form."""
    (y, se), tau = schools(), np.linspace(0, 200, 2001)
    weights = 1 / (se**2 + tau[:, None] ** 2)
    total = weights.sum(axis=1)
    logs = (np.log(weights).sum(axis=1) - np.log(total) - weights @ y**2 + (weights @ y) ** 2 / total) / 2
    return tau, logs - np.log(np.trapezoid(np.exp(logs), tau))


@experiment(
    "weights",
    Real("s", "the sd of the proposal", default=0.4, low=0.3, high=3, stops=(0.3, 0.4, 0.5, 0.7, 1, 1.5, 3)),
    Whole("draws", "in each run", label="N", default=500, low=100, high=2000, stops=(100, 500, 2000)),
    SEED,
)
def weights(s: float, draws: int, seed: int) -> Report:
    squares = (s * default_rng(seed).standard_normal((RUNS, draws))) ** 2
    estimate, se = importance_estimate(squares, squares * (1 / s**2 - 1) / 2)
    lower, upper = estimate - 1.96 * se, estimate + 1.96 * se
    covers, at = (lower <= 1) & (upper >= 1), np.arange(RUNS)
    marks: list[Mark] = [VLine(1, "truth")]
    for label, shown in (("covers", covers & (at < STACKED)), ("misses", ~covers & (at < STACKED))):
        marks.append(Intervals(lower[shown], upper[shown], label, at=at[shown]))
    caption = f"The first {STACKED} runs. Over all {RUNS}, the median estimate is {np.median(estimate):.2f}."
    return Report(
        f"Of {RUNS} runs' 95% intervals, {covers.mean():.0%} cover the true value, 1.",
        plots=lambda: [Plot(marks, x="estimate of E(θ²)", y="run", caption=caption)],
    )


@exercise("weight-variance")
def weight_variance() -> Formula:
    return Formula(
        "The target p is the exponential density with rate a. We draw θ from q, the exponential density with rate b, "
        "where b < 2a. Find the variance of the importance weight w = p(θ)/q(θ).",
        answer="(a - b)^2/(b (2a - b))",
        symbols={"a": (2, 4), "b": (0.3, 1.8), "theta": (0.1, 2)},
        called=["var(w)"],
        known={"w": "(a/b) exp(-(a - b) theta)", "E(w)": "1", "E(w^2)": "a^2/(b (2a - b))"},
        traps=[
            Trap("a^2/(b (2a - b))", "That is the mean of w². Take off the square of the mean of w."),
            Trap("a^3/(b^2 (3a - 2b)) - 1", "That averages w² over p. The draws come from q."),
            Trap("b^2/(a (2b - a)) - 1", "That has p and q exchanged. The target goes on top."),
        ],
        hints=["Under q, the mean of w is the integral of p.", "Under q, the mean of w² is the integral of p²/q."],
        solution="E(w) = 1, and E(w²) is the integral of (a²/b) exp{−(2a − b)θ}, which is a²/{b(2a − b)}. Taking 1 "
        "off leaves (a − b)²/{b(2a − b)}. It is 0 at b = a, and finite for any proposal that is too wide. But it is "
        "infinite once the proposal's mean is half of the target's.",
    )


@exercise("stationary")
def stationary(rng: Generator) -> Number:
    rise, fall, climb, drop = rng.choice([0.6, 0.7, 0.8]), rng.choice([0.1, 0.2]), rng.choice([0.3, 0.4]), 0.5
    second, third = rise / fall, rise / fall * climb / drop
    backwards = fall / rise * drop / climb
    return Number(
        f"A chain has states 1, 2 and 3. From 1 it moves to 2 with probability {rise}. From 2 it moves to 1 with "
        f"probability {fall}, and to 3 with probability {climb}. From 3 it moves to 2 with probability {drop}. "
        "Otherwise it stays put. What share of a long run does it spend in state 3?",
        answer=third / (1 + second + third),
        traps=[
            Trap(backwards / (1 + fall / rise + backwards), "Each ratio is upside down. Balance the flows."),
            Trap(climb / (climb + drop), "That is its share of the time in states 2 and 3. Bring in state 1."),
        ],
        hints=["Look for a law in detailed balance.", f"p(1) × {rise} = p(2) × {fall}, and likewise for 2 and 3."],
        solution=f"Balance gives p(2) = {number(second)} p(1), and p(3) = ({climb}/{drop}) p(2) = {number(third)} "
        "p(1). States 1 and 3 exchange nothing, so they balance too. Dividing by the total, p(3) = "
        f"{number(third / (1 + second + third))}. The chain is irreducible, so that is its long-run share.",
    )


@exercise("accept")
def accept(rng: Generator) -> Number:
    power, here = int(rng.integers(1, 3)), int(rng.integers(3, 5))
    there = here + int(rng.integers(2, 4))
    heights = (there / here) ** power * exp(here - there)
    forth, back = exp(-there / here) / here, exp(-here / there) / there
    return Number(
        f"A posterior for θ > 0 is proportional to θ{'²' * (power - 1)} exp(−θ). From θ, a Metropolis–Hastings chain "
        f"proposes an exponential value with mean θ. It is at {here}, and proposes {there}. With what probability "
        "does it accept?",
        answer=heights * back / forth,
        traps=[
            Trap(heights, "That is for a symmetric proposal. Here the way back has a different density."),
            Trap(heights * forth / back, "The proposal's ratio is upside down. The way back goes on top."),
            Trap(heights * there / here, "That factor is for a symmetric step in log θ, which this is not."),
            Trap(heights * exp(there / here - here / there), "An exponential density has 1/mean in front as well."),
        ],
        hints=["You need the target at both ends, and the proposal's density both ways.", "q(x, y) = (1/x) exp(−y/x)."],
        solution=f"The target's ratio is {number(heights)}. The way out has density exp(−{there}/{here})/{here} = "
        f"{number(forth)}, and the way back exp(−{here}/{there})/{there} = {number(back)}. So the probability is "
        f"{number(heights)} × {number(back)}/{number(forth)} = {number(heights * back / forth)}.",
    )


@exercise("forgetting-proof")
def forgetting_proof() -> Proof:
    blank = formulas_in({"M": (1.5, 6), "n": (2, 8)})
    return Proof(
        "On finitely many states, a Metropolis–Hastings chain with target p > 0 proposes y with probability q(y), "
        "wherever it is. Suppose that w = p/q is at most M. Let dₙ(y) = pr(Xₙ = y) − p(y), and Dₙ = Σ|dₙ(y)|. Prove "
        "that Dₙ falls geometrically to 0, from any start.",
        conditions={
            "bound": "w ≤ M at every state",
            "stationary": "p is stationary for the chain",
            "symmetric": "the proposal is symmetric",
        },
        steps=[
            TrueStep(
                "floor",
                "For all x and y, P(x, y) ≥ q(y) min{1, w(y)/w(x)} = p(y) min{1/w(y), 1/w(x)}. So it has a floor, "
                "p(y) times ___.",
                formula=blank("1/M", Trap("M", "An upper bound on w is a lower bound on 1/w."), only="M"),
                uses="bound",
            ),
            TrueStep(
                "rest",
                "Take that floor from P(x, y), to leave R(x, y) ≥ 0. For each x, its sum over y is ___.",
                after="floor",
                formula=blank("1 - 1/M", Trap("1", "That is the sum for P, before the floor is taken off."), only="M"),
                may_use="bound",
            ),
            TrueStep("move", "dₙ₊₁(y) is the sum over x of dₙ(x)P(x, y).", uses="stationary"),
            TrueStep(
                "cancel",
                "The dₙ(x) sum to 0, and the floor is free of x. So R may replace P in the sum for dₙ₊₁(y).",
                after="rest move",
            ),
            TrueStep(
                "end",
                "Take absolute values, and sum over y. As D₀ ≤ 2, repeating this gives Dₙ ≤ ___.",
                after="cancel",
                formula=blank("2 (1 - 1/M)^n", Trap("2/M^n", "1/M is the share forgotten, not kept."), only="M n"),
                may_use="bound",
            ),
            FalseStep(
                "The proposals ignore the current state, so the Xₙ are independent.",
                "Whether a proposal is accepted depends on the current state, and a refusal repeats that state.",
            ),
            FalseStep(
                "The proposal's terms cancel, so a move is accepted with probability min{1, p(y)/p(x)}.",
                "The way out has probability q(y), and the way back q(x). These differ.",
                uses="symmetric",
            ),
            FalseStep(
                "p is stationary, so after one step d₁(y) = ___.",
                "That holds if X₀ has law p. Here the start is arbitrary.",
                formula=blank("0", only="M"),
                uses="stationary",
            ),
        ],
        hints=[
            "Show that every row of P contains the same multiple of p.",
            "Write the error after n + 1 steps in terms of that after n. What does the common part of P add to it?",
        ],
        solution="At each step, with probability 1/M, the chain in effect takes a fresh draw from p and forgets its "
        "past. So this independence sampler asks just what importance sampling does: a proposal that is nowhere much "
        "thinner than the target.",
    )


@experiment(
    "tune",
    Real("step", "the sd of a step", default=0.5, low=0.5, high=200, stops=(0.5, 1, 2, 5, 12, 30, 80, 200)),
    SEED,
)
def tune(step: float, seed: int) -> Report:
    tau, logs = exact_spread()
    chains = random_walk(lambda x: np.interp(x, tau, logs, -np.inf, -np.inf), STARTS, step, LENGTH, default_rng(seed))
    draws, near, density = Draws(chains), tau <= 30, np.exp(logs)

    def plots() -> list[Plot]:
        trace = Curve(np.arange(TRACED), chains[1, :TRACED], "chain")
        beside = Curve(TRACED * (1.03 + 2 * density[near]), tau[near], "posterior")
        caption = f"One chain's first {TRACED} steps, with the exact posterior on its side."
        marks: list[Mark] = [
            Histogram(chains.ravel(), "draws", np.arange(31)),
            Curve(tau[near], density[near], "exact"),
        ]
        means = f"The draws have mean {chains.mean():.2f}. The exact mean is {np.trapezoid(tau * density, tau):.2f}."
        return [Plot([trace, beside], x="step", y="τ", caption=caption), Plot(marks, x="τ", y="density", caption=means)]

    return Report(
        f"{np.mean(np.diff(chains) != 0):.0%} are accepted. The {chains.size:,} draws are worth about "
        f"{draws.bulk_size:.0f}.",
        plots=plots,
    )


@exercise("next-run")
def next_run() -> Choice:
    return Choice(
        "A random-walk Metropolis chain for one parameter accepts 97% of its 20,000 proposals. Its lag-one "
        "autocorrelation is 0.998. You can afford 20,000 more steps. What will most improve the estimate of the mean?",
        options=[
            Option("Lengthen the steps, until under half are accepted", "Each move then goes somewhere.", right=True),
            Option(
                "Keep the steps as they are, since 97% shows that they suit the target",
                "That takes a high acceptance rate as good. Any steps are accepted if they are short enough.",
            ),
            Option(
                "Keep only every hundredth draw, to remove the correlation",
                "The draws kept are less correlated, but they hold no more information than the whole run did.",
            ),
            Option(
                "Shorten the steps, so that none is wasted on a refusal",
                "The chain would crawl more slowly still. Refusals are the price of moves that are worth making.",
            ),
        ],
        hints=["If ρₖ = 0.998ᵏ, what are 20,000 draws worth?", "Why would nearly every proposal be accepted?"],
        solution="With ρₖ = 0.998ᵏ the run is worth about 20 independent draws. Nearly all are accepted because the "
        "density hardly changes over a step. Well tuned, a run as long would be worth thousands.",
    )


@exercise("conditionals")
def conditionals() -> Blanks:
    blank = formulas_in(dict.fromkeys(("y", "t", "a", "b", "c", "d", "k", "S"), (1, 6)))
    return Blanks(
        "Each of k pumps has a Poisson number of failures yᵢ, with mean λᵢtᵢ for a known time tᵢ. Given b, the λᵢ are "
        "independent gamma with known shape a and rate b. The prior for b is gamma with shape c and rate d. Both full "
        "conditionals are gamma. Give their means: for the λ of a pump with y failures in time t, and for b, with "
        "S = Σλᵢ.",
        blanks={
            "mean of λ": blank(
                "(a + y)/(b + t)",
                Trap("(a + y - 1)/(b + t)", "The power of λ in a gamma density is its shape less 1."),
                Trap("(a + y)/(b + 1)", "The Poisson mean is λt, so the time adds to the rate."),
            ),
            "mean of b": blank(
                "(c + k a)/(d + S)",
                Trap("c/(d + S)", "Each λᵢ's density has the factor bᵃ, which is no constant once b varies."),
                Trap("(c + a)/(d + S)", "There is a factor bᵃ for each of the k pumps."),
                Trap("(c + k)/(d + S)", "Each pump's factor is b to the power a."),
            ),
        },
        hints=[
            "Write down the joint density of everything. Keep only the factors that hold the one unknown.",
            "The gamma density of λ is bᵃ λ^(a − 1) exp(−bλ)/Γ(a). Its mean is shape over rate.",
        ],
        solution="The factors with one pump's λ are λ^(y + a − 1) exp{−(t + b)λ}: a gamma with shape a + y and rate "
        "b + t. Those with b are b^(ka + c − 1) exp{−(S + d)b}: shape c + ka and rate d + S. The counts are absent "
        "from the second, since they speak of b only through the λᵢ.",
    )


@exercise("zigzag")
def zigzag(rng: Generator) -> Blanks:
    r, sweeps = float(rng.choice([0.8, 0.85, 0.9, 0.95])), 1000 * int(rng.integers(2, 10))

    def worth(rho: float) -> float:
        return sweeps * (1 - rho) / (1 + rho)

    return Blanks(
        f"In a posterior, α and β are jointly normal with means 0, variances 1 and correlation {r}. A Gibbs sampler "
        f"draws β given α, then α given β, for {sweeps:,} sweeps. Find the correlation of successive draws of α, and "
        "the effective size for its mean.",
        blanks={
            "correlation": Number(
                answer=r * r, traps=[Trap(r, "That links α to β. From one α to the next there are two such links.")]
            ),
            "effective size": Number(
                answer=worth(r * r),
                traps=[
                    Trap(sweeps, "Every draw is accepted, but the draws are not independent."),
                    Trap(sweeps / (1 + 2 * r * r), "That counts only the first lag."),
                    Trap(sweeps * (1 - r * r), "Each lag counts twice: once forwards, and once backwards."),
                ],
                carry=Carry(["correlation"], lambda rho: worth(abs(rho))),
            ),
        },
        hints=[
            f"Given α, β is {r}α plus independent noise. Likewise for α given β.",
            "Put one step into the other, to get an autoregression. Its correlation at lag k is the kth power.",
        ],
        solution=f"The new α is {r} × ({r}α + noise) + noise, so ρ₁ = {r}² = {number(r * r)}, and ρₖ is its kth power. "
        f"The effective size is {sweeps:,} × (1 − ρ₁)/(1 + ρ₁) = {number(worth(r * r))}. For α + β and α − β, which "
        "are independent, every sweep would count in full. That is a reason to centre a covariate.",
    )


@exercise("disagree")
def disagree(rng: Generator) -> Blanks:
    low, gap, within = int(rng.integers(2, 8)), int(rng.integers(3, 6)), int(rng.integers(2, 5))
    between = gap**2 / 3
    return Blanks(
        "Two chains are each cut in half, into pieces of length n so great that 1/n is negligible. The first chain's "
        f"pieces both have mean {low}, and the second's {low + gap}. Each piece has variance {within}. Find R̂ from "
        "these figures. Then find what it would be if the first chain's two pieces were all that we had.",
        blanks={
            "both chains": Number(
                answer=sqrt(1 + between / within),
                traps=[
                    Trap(1 + between / within, "That is a ratio of variances. Take its root."),
                    Trap(sqrt(1 + gap**2 / 4 / within), "The variance of the four means has divisor 3."),
                    Trap(sqrt(between / within), "The overall variance has both parts: within, and between."),
                ],
            ),
            "first alone": Number(answer=1, traps=[Trap(0, "With no variance between, the ratio is W/W.")]),
        },
        hints=["Find V, the sample variance of the pieces' means.", "For long pieces, R̂² = 1 + V/W."],
        solution=f"Each mean is {gap / 2:g} from their average, so V = 4 × {gap / 2:g}²/3 = {number(between)}, and R̂ = "
        f"√(1 + {number(between)}/{within}) = {number(sqrt(1 + between / within))}. The first chain's halves agree, so "
        "alone it has R̂ = 1. That is how a chain stuck in one of two modes looks, and why we run several.",
    )


@experiment(
    "sweep",
    Select("prior", "the scale on which the prior is flat", options=("log tau", "tau"), default="log tau"),
    SEED,
)
def sweep(prior: str, seed: int) -> Report:
    tau, _ = hierarchy_gibbs(*schools(), STARTS, LENGTH, default_rng(seed), power=int(prior == "log tau"))
    draws, shown = Draws(tau), np.arange(0, LENGTH, 5)
    marks = [Curve(shown, chain[shown], f"chain {k}") for k, chain in enumerate(tau[:2], 1)]
    caption = f"Two of the four chains. The least τ that any drew is {number(tau.min(), 2)}."
    return Report(
        f"For τ, R̂ is {draws.rhat:.2f}, and the {tau.size:,} draws are worth about {draws.bulk_size:.0f}.",
        plots=lambda: [Plot(marks, x="sweep", y="τ", y_log=True, caption=caption)],
    )

"""Empirical Bayes: the normal hierarchical model, shrinkage, and the coverage of plug-in intervals."""

from dataclasses import replace
from functools import lru_cache
from math import sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *

K = Normal().quantile(0.975)
STUDIES, SIZES = 1000, (3, 5, 8, 12, 20, 30, 50)
TAU = Real("tau", "the sd of the true effects", label="τ", default=1, low=0.25, high=10, stops=(0.25, 0.5, 1, 2, 4, 10))


@figure("five-means")
def five_means() -> Plot:
    means, se = dataset("michelson").numbers("speed").reshape(5, 20).mean(axis=1), 16.6
    return Plot(
        [Points(means, range(5)), Intervals(means - K * se, means + K * se), VLine(means.mean(), "overall mean")],
        x="speed, with 95% limits",
        rows=["first", "second", "third", "fourth", "fifth"],
        caption=f"The means are {', '.join(map(number, means))}.",
    )


@exercise("leader")
def leader(rng: Generator) -> Blanks:
    mu, small, large = int(rng.choice([40, 50, 60])), int(rng.integers(16, 25)), int(rng.integers(9, 14))

    def school(gap: int, se: int) -> Number:
        share = se**2 / (se**2 + 16)
        return Number(
            answer=mu + (1 - share) * gap,
            traps=[
                Trap(
                    mu + share * gap, "That has the weights reversed. The noisier the estimate, the further it moves."
                ),
                Trap(mu + gap * 4 / (4 + se), "That weights by standard deviations. B is a ratio of variances."),
            ],
        )

    return Blanks(
        f"Suppose that schools' true mean scores are normal, with mean {mu} and standard deviation 4. A small school "
        f"scores {mu + small}, with standard error 8. A large one scores {mu + large}, with standard error 2. Give the "
        "posterior mean of each school's true score.",
        blanks={"small": school(small, 8), "large": school(large, 2)},
        hints=["Each school has its own B = σ²/(σ² + τ²).", f"They move 64/80 and 4/20 of the way to {mu}."],
        solution=f"The small school has B = 64/80 = 0.8, and keeps a fifth of its lead: {number(mu + 0.2 * small)}. "
        f"The large one has B = 4/20 = 0.2, and keeps four fifths: {number(mu + 0.8 * large)}. The order is reversed. "
        "The top of a raw league table is crowded with small units that were lucky.",
    )


@exercise("fit")
def fit(rng: Generator) -> Blanks:
    centre, sigma = int(rng.integers(12, 25)), int(rng.choice([2, 3]))
    gaps = np.array([(-6, -3, 0, 2, 7), (-7, -2, -1, 4, 6), (-5, -4, -1, 2, 8), (-8, -2, 1, 3, 6)][rng.integers(4)])
    squares, top, noise = int(gaps @ gaps), int(gaps[-1]), sigma**2
    tau2, share = squares / 5 - noise, 5 * noise / squares
    return Blanks(
        f"Five units have the estimates {', '.join(map(str, centre + gaps))}, each with standard error {sigma}. Their "
        "true effects are N(μ, τ²). Give the maximum likelihood estimate of the variance τ², and the empirical Bayes "
        "estimate of the effect in the highest unit.",
        blanks={
            "variance": Number(
                answer=tau2,
                traps=[
                    Trap(squares / 5, "That is the whole spread of the estimates. Take off what noise explains."),
                    Trap(squares / 4 - noise, "That divides by k − 1: a good estimate, but the MLE divides by k."),
                    Trap(squares / 5 - sigma, "Take off the variance σ², not the standard error."),
                ],
            ),
            "effect": Number(
                answer=centre + (1 - share) * top,
                carry=Carry(["variance"], lambda v: centre + top * v / (v + noise)),
                traps=[Trap((1 - share) * (centre + top), "That shrinks towards 0. Shrink towards the mean, ȳ.")],
            ),
        },
        hints=["Find ȳ, and the mean squared deviation from it.", f"ȳ = {centre} and S = {squares}. τ̂² = S/5 − σ²."],
        solution=f"ȳ = {centre} and S/k = {squares}/5 = {number(squares / 5)}, so τ̂² = {number(tau2)}. Then B̂ = "
        f"{noise}/{number(squares / 5)} = {number(share)}, and the estimate is {centre + top} − {number(share)} × "
        f"{top} = {number(centre + (1 - share) * top)}. The other four units have set both the target and the pull.",
    )


def studies(k: int, tau: float, seed: int) -> tuple[Array, Array, Array, Array]:
    """A row for each study with σ = 1: the effects, the raw and shrunk estimates, and the fitted B."""
    standard, errors = default_rng(seed).standard_normal((2, STUDIES, k))
    effects = tau * standard
    raw = effects + errors
    share = 1 / np.maximum(raw.var(axis=1, keepdims=True), 1)
    return effects, raw, raw - share * (raw - raw.mean(axis=1, keepdims=True)), share


@experiment(
    "raw-and-shrunk",
    replace(TAU, default=10),
    Whole("k", "the number of units", default=20, low=6, high=100, stops=(6, 10, 20, 50, 100)),
    SEED,
)
def raw_and_shrunk(tau: float, k: int, seed: int) -> Report:
    effects, raw, shrunk, share = studies(k, tau, seed)
    before, after = ((raw - effects) ** 2).sum(axis=1), ((shrunk - effects) ** 2).sum(axis=1)
    marks: list[Mark] = [
        Points(raw[0], (raw - effects)[0], "raw"),
        Points(raw[0], (shrunk - effects)[0], "shrunk"),
        HLine(0),
    ]
    caption = f"Over {STUDIES:,} such studies, shrinking leaves {after.sum() / before.sum():.0%} of the squared error."
    return Report(
        f"Total squared error: {before[0]:.1f} raw, {after[0]:.1f} shrunk, with B̂ = {share[0, 0]:.2f}.",
        plots=lambda: [Plot(marks, x="raw estimate", y="error", caption=caption)],
    )


@exercise("risk")
def risk() -> Blanks:
    spreads = {"sigma": (0.5, 3), "tau": (0.5, 3)}
    return Blanks(
        "θ is N(0, τ²), and Y is θ plus an independent N(0, σ²) error. You estimate θ by (1 − b)Y. Give the mean "
        "squared error, averaged over both θ and Y. Then give its least value over b.",
        blanks={
            "error": Formula(
                answer="(1 - b)^2 sigma^2 + b^2 tau^2",
                symbols={"b": (0.05, 0.95), **spreads},
                traps=[
                    Trap("(1 - b)^2 sigma^2", "That is the noise alone. Add the mean squared bias."),
                    Trap("(1 - b) sigma^2 + b tau^2", "A constant factor comes out of a variance squared."),
                    Trap("(1 - b)^2 (sigma^2 + tau^2)", "That is the variance of the estimate, not of its error."),
                ],
            ),
            "least": Formula(
                answer="sigma^2 tau^2/(sigma^2 + tau^2)",
                symbols=spreads,
                traps=[Trap("sigma^2/(sigma^2 + tau^2)", "That is the best b. Put it back into the error.")],
            ),
        },
        hints=[
            "The error is (1 − b)(Y − θ) − bθ, and its two parts are independent with mean 0.",
            "Add their variances, and set the derivative in b to zero.",
        ],
        solution="The variances add to (1 − b)²σ² + b²τ². The derivative vanishes at b = σ²/(σ² + τ²), which is B. "
        "There the error is σ²τ²/(σ² + τ²) = (1 − B)σ². Minimising a long-run error has led to Bayes's rule, and B is "
        "also the share of the raw error that it saves.",
    )


@exercise("exception")
def exception(rng: Generator) -> Number:
    share, sigma = float(rng.choice([0.2, 0.25, 0.4, 0.6, 0.8])), int(rng.integers(2, 7))
    answer = sigma * sqrt((2 - share) / share)
    return Number(
        f"Unbiased estimates with standard error {sigma} are each moved the fixed share {share} of the way to a fixed "
        "value μ. One unit's true effect is at a distance d from μ. Beyond what d does shrinking increase that unit's "
        "mean squared error?",
        answer=answer,
        bound="lower",
        traps=[
            Trap(sigma / share, "That is where the bias alone equals σ. Some noise is left too."),
            Trap(answer**2, "That is d². Take the square root."),
        ],
        hints=[
            "For this unit the effect is fixed. Its mean squared error is variance plus squared bias.",
            f"Solve ({1 - share:g} × {sigma})² + ({share}d)² = {sigma}².",
        ],
        solution=f"The variance is ({1 - share:g} × {sigma})² and the bias is {share}d. Variance plus squared bias "
        f"passes the raw {sigma**2} at d = {number(answer)}, and grows without limit. The ordinary units gain, and "
        "the truly exceptional one pays.",
    )


@lru_cache(maxsize=256)
def plug_in_record(k: int, tau: float, seed: int) -> tuple[float, float]:
    """The coverage of plug-in 95% intervals, and the share of studies in which τ̂ = 0."""
    effects, _, shrunk, share = studies(k, tau, seed)
    return float(np.mean(abs(shrunk - effects) < K * np.sqrt(1 - share))), float(np.mean(share == 1))


@experiment("plug-in", Whole("k", "the number of units", default=5, low=3, high=50, stops=SIZES), TAU, SEED)
def plug_in(k: int, tau: float, seed: int) -> Report:
    covered, collapsed = plug_in_record(k, tau, seed)
    curve = [plug_in_record(size, tau, seed)[0] for size in SIZES]
    marks: list[Mark] = [Curve(SIZES, curve, "plug-in"), HLine(0.95, "95%"), Points([k], [covered], "this k")]
    caption = f"Coverage goes from {curve[0]:.0%} with {SIZES[0]} units to {curve[-1]:.0%} with {SIZES[-1]}."
    return Report(
        f"The intervals cover {covered:.0%} of effects. τ̂ = 0 in {collapsed:.0%} of {STUDIES:,} studies.",
        plots=lambda: [
            Plot(marks, x="units, k", y="coverage", y_range=(min(0.5, covered, *curve), 1), caption=caption)
        ],
    )


def other_doubt(rng: Generator) -> dict[str, object]:
    low, high = rng.integers(1, 4) / 10, rng.integers(6, 9) / 10
    return {"y": rng.integers(8, 15), "sigma": rng.integers(2, 4), "low": low, "high": high}


@exercise("missing-variance", draw=other_doubt)
def missing_variance(y: int = 10, sigma: int = 2, low: float = 0.2, high: float = 0.8) -> Number:
    def given(b: float) -> str:
        return f"B = {b} gives mean {(1 - b) * y:g} and variance {(1 - b) * sigma**2:g}"

    middle, half_gap = (low + high) / 2, y * (high - low) / 2
    within, between = (1 - middle) * sigma**2, half_gap**2
    return Number(
        f"A unit has y = {y} with standard error σ = {sigma}, and effects have the known mean μ = 0. Suppose that the "
        f"data leave the shrinkage B equally likely to be {low} or {high}. Given B, the unit's effect has mean "
        "(1 − B)y and variance (1 − B)σ². Give its posterior variance, allowing for the doubt about B.",
        answer=within + between,
        traps=[
            Trap(
                within,
                f"That is the mean of the two variances, as from plugging in B = {middle:g}. The two means differ too.",
            ),
            Trap(between, "That is the variance of the two means. Add the mean of the two variances."),
            Trap(
                within + 2 * between,
                f"The two means have probability ½ each, so their variance is {half_gap:g}², with no divisor n − 1.",
            ),
        ],
        hints=["Work out the mean and the variance for each B.", "Add the mean variance to the variance of the mean."],
        solution=f"{given(low)}; {given(high)}. The variances average {within:g}, and the means have variance "
        f"{half_gap:g}² = {between:g}, so the total is {within + between:g}. Plugging in B = {middle:g} would report "
        f"{within:g}. For a unit far from μ, the term left out can be much the larger.",
    )


@exercise("james-stein-proof")
def james_stein_proof() -> Proof:
    blank = formulas_in({"k": (3, 12), "a": (0.5, 4), "y": (0.3, 2), "S": (5, 20), "h": (0.05, 0.9)})
    return Proof(
        "Y₁, …, Yₖ are independent N(θᵢ, 1), with k ≥ 3. Let S = ΣYᵢ² and h = E(1/S), which is finite. Estimate each "
        "θᵢ by (1 − a/S)Yᵢ. Find the best constant a, and prove that the expected total squared error R is then below "
        "k, that of the raw estimates. You may use Stein's lemma, E{(Yᵢ − θᵢ)g(Y)} = E(∂g/∂Yᵢ), for g = Yᵢ/S.",
        conditions={
            "normal": "The Yᵢ are independent N(θᵢ, 1)",
            "three": "k ≥ 3, and 0 < h < ∞",
            "prior": "The θᵢ are drawn from a normal prior",
        },
        steps=[
            TrueStep(
                "expand",
                "Square the errors (Yᵢ − θᵢ) − aYᵢ/S, and add: R = k − 2aC + a²h, where C = ΣE{(Yᵢ − θᵢ)Yᵢ/S}.",
            ),
            TrueStep(
                "slope",
                "At Yᵢ = y, the derivative of Yᵢ/S with respect to Yᵢ is ___.",
                formula=blank("1/S - 2 y^2 / S^2", Trap("1/S", "S depends on Yᵢ too.")),
            ),
            TrueStep(
                "stein",
                "Use Stein's lemma on each term of C, and add: C = ___.",
                after="expand slope",
                formula=blank(
                    "(k - 2) h",
                    Trap("k h", "The second terms of the derivatives add to −2S/S²."),
                    Trap("-h", "The term 1/S comes once for each of the k units."),
                ),
                uses="normal",
                may_use="three",
            ),
            TrueStep(
                "best",
                "Whatever the θᵢ are, this quadratic R is least at a = ___.",
                after="stein",
                formula=blank("k - 2", Trap("k - 3", "That is for shrinking towards ȳ. Here the target is 0.")),
                may_use="three normal",
            ),
            TrueStep(
                "gain",
                "There the saving k − R, in terms of k and h, is ___, which is positive.",
                after="best",
                formula=blank("(k - 2)^2 h", Trap("2 (k - 2)^2 h", "Take off the cost, a²h."), where={"a": "k - 2"}),
                uses="three",
                may_use="normal",
            ),
            FalseStep(
                "Each Yᵢ − θᵢ has mean zero, so C = ___.",
                "The other factor, Yᵢ/S, is correlated with Yᵢ − θᵢ. That correlation is the whole of the gain.",
                formula=blank("0"),
                uses="normal",
            ),
            FalseStep(
                "S is χ² on k degrees of freedom, so h = ___.",
                "S is χ² only if every θᵢ is 0. Otherwise it tends to be larger, and h depends on the θᵢ.",
                formula=blank("1 / (k - 2)"),
                uses="normal three",
            ),
            FalseStep(
                "Shrinking lowers the mean squared error of every unit, and so lowers the total.",
                "A unit far from 0, among many that are near it, loses. Only the total is sure to gain.",
            ),
        ],
        hints=[
            "Write R as a quadratic in a. Only its cross term involves the θᵢ openly.",
            "Stein's lemma removes them. When you add the k derivatives, remember that ΣYᵢ² is S.",
        ],
        solution="The unknown θᵢ enter R only through the positive factor h, so one a is best for them all, and no "
        "prior is needed. The gain is greatest when every θᵢ is 0: then h = 1/(k − 2), and R = 2 however large k is. "
        "Shrinking towards ȳ applies this to the k − 1 dimensions of the deviations, which turns k − 2 into k − 3.",
    )

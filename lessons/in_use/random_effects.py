"""Random effects: variance components, the restricted likelihood, predicted effects and random slopes."""

from functools import cache
from math import log, sqrt

import numpy as np

from tui_infer.core.distributions import F
from tui_infer.core.mixed import Groups, fit_mixed
from tui_infer.course.kit import *

SLEEP = dataset("sleep_deprivation")
PEOPLE = SLEEP.factor("subject").levels
DAYS = np.arange(10.0)


@figure("batches")
def batches() -> Plot:
    batch, y = dataset("dyestuff").factor("batch"), dataset("dyestuff").numbers("yield")
    means = np.bincount(batch.codes, y) / np.bincount(batch.codes)
    marks: list[Mark] = [Points(y, batch.codes, "yield"), Points(means, np.arange(6), "batch mean"), VLine(y.mean())]
    caption = f"The batch means run from {means.min():.0f} to {means.max():.0f}."
    return Plot(marks, x="yield (grams)", rows=batch.levels, caption=caption)


@exercise("intraclass")
def intraclass(rng: Generator) -> Blanks:
    k, r = int(rng.integers(8, 13)), int(rng.integers(3, 6))
    within, ratio = int(rng.integers(3, 10)), int(rng.integers(5, 10))
    law = F(k - 1, k * (r - 1))
    points = law.quantile(np.array([0.975, 0.025]))
    high, low = round(float(points[0]), 3), round(float(points[1]), 4)
    tau2, ends = within * (ratio - 1) / r, np.array([ratio / high, ratio / low])
    limits = (ends - 1) / (ends + r - 1)

    def pair(values: Array) -> tuple[float, float]:
        return float(values[0]), float(values[1])

    return Blanks(
        f"Each of {k} litters has {r} pups, and a normal random effect on their weights. The mean squares are "
        f"{within * ratio} between litters and {within} within. Estimate the litters' variance τ² without bias. Then "
        f"find a pivot, and give exact 95% limits for ρ = τ²/(τ² + σ²). The 2.5% and 97.5% points of F on {k - 1} and "
        f"{k * (r - 1)} degrees of freedom are {low} and {high}.",
        blanks={
            "τ²": Number(
                answer=tau2,
                traps=[
                    Trap(tau2 * r, f"That estimates {r}τ². Divide by the size of a litter."),
                    Trap(within * ratio / r, "That is the variance of the litters' means, which includes σ²/r."),
                    Trap(tau2 * r / k, "Divide by the size of a litter, and not by the number of litters."),
                ],
            ),
            "ρ": Interval(
                answer=pair(limits),
                also=[pair((ratio - points) / (ratio + (r - 1) * points))],
                within=(0, 1),
                traps=[
                    Trap(pair((ends - 1) / r), "Those are limits for τ²/σ². Turn them into limits for ρ."),
                    Trap(pair(1 - 1 / ends), "Those are limits for rτ²/(σ² + rτ²), which is about a litter's mean."),
                    Trap(
                        pair((ratio * points[::-1] - 1) / (ratio * points[::-1] + r - 1)),
                        "Divide the ratio of the mean squares by the points of F, rather than multiplying.",
                    ),
                ],
            ),
        },
        hints=[
            "Each mean square, over its expectation, is a χ² over its degrees of freedom. The two are independent.",
            f"With x = 1 + {r}τ²/σ², the ratio of the mean squares is x times an F variable. Find limits for x, and "
            "write ρ in terms of x.",
        ],
        solution=f"τ̃² = ({within * ratio} − {within})/{r} = {number(tau2)}. The mean squares have expectations in the "
        f"ratio x = 1 + {r}τ²/σ², so {ratio}/x is an F variable, and x lies between {ratio}/{high} = {number(ends[0])} "
        f"and {ratio}/{low} = {number(ends[1])}. Now ρ = (x − 1)/(x + {r - 1}) rises with x, so it lies between "
        f"{limits[0]:.3f} and {limits[1]:.3f}. So few litters say little about a variance.",
    )


@exercise("budget")
def budget() -> Formula:
    return Formula(
        "You will estimate a mean from k groups of r readings, with variance τ² between groups and σ² within. A group "
        "costs c to set up, and each reading costs d more. You can spend M in all. Your estimate then has "
        "variance v(r). Which r makes that least? Treat k and r as continuous.",
        answer="sigma sqrt(c/d) / tau",
        symbols={"sigma": (1, 4), "tau": (0.3, 2), "c": (5, 40), "d": (0.5, 3), "M": (500, 900)},
        called=["r"],
        known={"v(r)": "(tau^2 + sigma^2/r)(c + d r)/M"},
        traps=[
            Trap("sigma^2 c / (tau^2 d)", "That is r². Take the square root."),
            Trap("tau sqrt(c/d) / sigma", "The more that readings vary within a group, the more of them it needs."),
            Trap("sigma sqrt(d/c) / tau", "The dearer a group, the more readings it should get."),
        ],
        hints=[
            "The cost is k(c + dr) = M. Use that to remove k from the variance of the mean.",
            "The variance is v(r) = (τ² + σ²/r)(c + dr)/M. Only two of its four terms involve r.",
        ],
        solution="With k = M/(c + dr), the variance is v(r) = (τ²c + σ²d + τ²dr + σ²c/r)/M. It is convex, and its "
        "slope is zero where τ²d = σ²c/r², so r = (σ/τ)√(c/d). The budget plays no part: more money should buy more "
        "groups, and not larger ones.",
    )


@exercise("two-laboratories")
def two_laboratories() -> Formula:
    return Formula(
        "Two laboratories measure μ, each with a random bias of variance τ². Their results Y₁ and Y₂ are independent "
        "and normal, with mean μ and variances τ² + a and τ² + b, where a and b are known. The results differ by d, "
        "and d² > a + b. Find the REML estimate of τ².",
        answer="(d^2 - a - b)/2",
        symbols={"d": (3, 6), "a": (0.3, 2), "b": (0.3, 2)},
        called=["tau^2", "tau_hat^2"],
        known={"var(Y1 - Y2)": "2 tau^2 + a + b"},
        traps=[
            Trap("d^2 - a - b", "Each laboratory has its own bias, so τ² enters the difference twice."),
            Trap("d^2/4 - (a + b)/2", "If a = b, that solves the full likelihood's equation, with μ̂ taken as true."),
            Trap("d^2/2", "Part of the difference is due to the known errors, a and b."),
        ],
        hints=[
            "Here n − q = 1. Which one combination of Y₁ and Y₂ has a law that is free of μ?",
            "D = Y₁ − Y₂ is normal with mean 0. Write down its variance v, and maximise its likelihood over v.",
        ],
        solution="The only contrasts are the multiples of D = Y₁ − Y₂, which is N(0, v) with v = 2τ² + a + b. So "
        "−2l_R = log v + d²/v, which is least at v = d². That gives τ̃² = (d² − a − b)/2. Were d² below a + b, the best "
        "allowed value would be 0.",
    )


@exercise("unequal")
def unequal(rng: Generator) -> Blanks:
    tau2, ratio = int(rng.integers(2, 7)), int(rng.choice([2, 3, 4]))
    sizes = np.array([1, ratio * int(rng.choice([1, 2])), ratio * int(rng.choice([4, 9]))])
    means = np.array([rng.integers(19, 25), rng.integers(9, 13), rng.integers(2, 6)])
    kept = sizes / (sizes + ratio)  # 1 − B, which is also τ² times the precision of a mean
    mu, share = float(kept @ means / kept.sum()), float(kept[0])
    spreads = [number(v) for v in tau2 / kept]

    def predicted(centre: float) -> float:
        return share * float(means[0]) + (1 - share) * centre

    return Blanks(
        f"Three clinics have {sizes[0]}, {sizes[1]} and {sizes[2]} patients, with mean scores {means[0]}, {means[1]} "
        f"and {means[2]}. Clinics' true means vary about μ with variance τ² = {tau2}, and patients about their "
        f"clinic's with σ² = {tau2 * ratio}. Give the generalised least squares estimate of μ, and the BLUP of the "
        "first clinic's true mean.",
        blanks={
            "μ": Number(
                answer=mu,
                traps=[
                    Trap(float(sizes @ means / sizes.sum()), "That weights every patient alike, as if τ² were 0."),
                    Trap(float(means.mean()), "That weights every clinic alike, as if σ² were 0."),
                ],
            ),
            "first clinic": Number(
                answer=predicted(mu),
                traps=[
                    Trap(float(means[0]), "That is its own mean, from one patient. Shrink it."),
                    Trap(
                        share * mu + (1 - share) * float(means[0]), "The weights are swapped. B is the noise's share."
                    ),
                    Trap(predicted(mu) - mu, "That is its effect. Add μ̂ for its mean."),
                ],
                carry=Carry(["μ"], predicted),
            ),
        },
        hints=[
            "The clinics' means are independent, and each is unbiased for μ. What are their variances?",
            "Weight a mean of r by 1/(τ² + σ²/r). Then move the first the share B = σ²/(σ² + τ²) of the way to μ̂.",
        ],
        solution=f"The means have variances τ² + σ²/r, which are {spreads[0]}, {spreads[1]} and {spreads[2]}. "
        f"Weighting by their reciprocals gives μ̂ = {number(mu)}. The first has B = {ratio}/{ratio + 1}, so it is "
        f"predicted at ({means[0]} + {ratio} × {number(mu)})/{ratio + 1} = {number(predicted(mu))}. However large "
        "a clinic is, its weight in μ̂ stays below 1/τ².",
    )


@exercise("prediction-proof")
def prediction_proof() -> Proof:
    blank = formulas_in({"v": (0.5, 3), "tau": (0.5, 2), "k": (3, 12)}, defined={"B": "v/(v + tau^2)"})
    return Proof(
        "Each of k groups has true mean θᵢ = μ + Aᵢ and observed mean Yᵢ = θᵢ + eᵢ. The Aᵢ and eᵢ are all "
        "uncorrelated, with mean 0 and variances τ² and v, but need not be normal. With B = v/(v + τ²), predict θ₁ by "
        "(1 − B)Y₁ + BȲ. Derive the mean squared error. Write D = (1 − B)e₁ − BA₁.",
        conditions={
            "moments": "Each Aᵢ and eᵢ has mean 0, with var(Aᵢ) = τ² and var(eᵢ) = v",
            "apart": "The Aᵢ and the eᵢ are all uncorrelated",
            "large": "k is large",
        },
        steps=[
            TrueStep("split", "By algebra alone, the prediction less θ₁ is D + B(Ȳ − μ)."),
            TrueStep(
                "known",
                "D has mean 0, and its variance is ___.",
                formula=blank(
                    "(1 - B) v",
                    Trap("(1 - B)^2 v", "That leaves out the variance of BA₁."),
                    Trap("(1 - B)^2 v - B^2 tau^2", "The variances add, even for a difference."),
                ),
                uses="moments apart",
            ),
            TrueStep(
                "mean",
                "Ȳ − μ has mean 0, and its variance is ___.",
                formula=blank("(tau^2 + v)/k", Trap("v/k", "Each Yᵢ varies about μ by Aᵢ as well as by eᵢ.")),
                uses="moments apart",
            ),
            TrueStep(
                "cross",
                "cov(D, Y₁) = (1 − B)v − Bτ² = 0, and D has no term in common with another Yᵢ. So cov(D, Ȳ) = 0.",
                uses="moments apart",
            ),
            TrueStep(
                "end",
                "So the mean squared error is var(D) + B²var(Ȳ) = ___.",
                after="split known mean cross",
                formula=blank("(1 - B) v + B v/k", Trap("(1 - B) v", "That is the error if μ is known.")),
                may_use="moments apart",
            ),
            FalseStep(
                "Ȳ is a mean over many groups, so it is independent of A₁ and e₁, and hence of D.",
                "Ȳ contains (A₁ + e₁)/k. Its two covariances with D's terms cancel, but only for this B.",
                uses="large",
            ),
            FalseStep(
                "Y₁ and Ȳ are uncorrelated, so the variance of the prediction is ___.",
                "Y₁ is one of the terms of Ȳ. Besides, θ₁ is random too: we need the variance of the error.",
                formula=blank("(1 - B)^2 (v + tau^2) + B^2 (v + tau^2)/k"),
                uses="moments apart",
            ),
            FalseStep(
                "Given θ₁, the prediction has mean θ₁, so only its variance counts.",
                "Given θ₁ it is biased towards μ. Its error has mean zero only on averaging over A₁.",
                uses="moments",
            ),
        ],
        hints=[
            "D is the error that we would make if μ were known. What does using Ȳ add to it?",
            "Find the variance of each part of the error, and their covariance.",
        ],
        solution="The error with μ known is uncorrelated with all the data, or some linear function of them could "
        "reduce it. So the error from estimating μ simply adds its variance, B²(τ² + v)/k = Bv/k. For k ≥ 2 the total "
        "is below v, the error of Y₁ alone.",
    )


@cache
def three_lines(seen: int) -> dict[str, Array]:
    """Each person's means on all ten days, by each way of fitting the first few."""
    y, z = SLEEP.numbers("reaction").reshape(-1, 10)[:, :seen], np.column_stack([np.ones(10), DAYS])
    rows = np.tile(z[:seen], (len(y), 1))
    fit = fit_mixed(Groups(rows, y.ravel(), rows, np.repeat(np.arange(len(y)), seen)))
    return {
        "shrunk": (fit.estimate + fit.effects) @ z.T,
        "separate": y @ np.linalg.pinv(z[:seen]).T @ z.T,
        "pooled": np.tile(z @ fit.estimate, (len(y), 1)),
    }


@experiment(
    "lines",
    Whole("seen", "the days that are fitted", label="days seen", default=5, low=3, high=9),
    Select("person", "whose lines are drawn", options=PEOPLE, default="330"),
)
def lines(seen: int, person: str) -> Report:
    y, fitted, who = SLEEP.numbers("reaction").reshape(-1, 10), three_lines(seen), PEOPLE.index(person)
    misses = ", ".join(f"{name} {sqrt(np.mean((y - means)[:, seen:] ** 2)):.0f}" for name, means in fitted.items())
    slopes = ", ".join(f"{name} {number(means[who, 1] - means[who, 0], 3)}" for name, means in fitted.items())
    marks: list[Mark] = [Curve(DAYS, means[who], name) for name, means in fitted.items()]
    marks += [Points(DAYS[:seen], y[who, :seen], "seen"), Points(DAYS[seen:], y[who, seen:], "to come")]
    return Report(
        f"Root mean square forecast error (ms): {misses}.",
        plots=lambda: [Plot(marks, x="day", y="ms", caption=f"Slopes for person {person}: {slopes}.")],
    )


@exercise("compare")
def compare(rng: Generator) -> Blanks:
    base, rise, extra = int(rng.integers(120, 400)), int(rng.integers(11, 25)) / 10, int(rng.integers(22, 35)) / 10
    factor, unit = [(1000, "grams"), (100, "tens of grams"), (10, "hundreds of grams")][rng.integers(3)]
    full, restricted = (-base - 0.5, -base - 0.5 + rise), (-base + 1.2, -base + 1.2 + rise + extra)
    return Blanks(
        "Two mixed models differ only in one fixed term, weight in kilograms. Without and with it, the maximised log "
        f"likelihoods are {number(full[0], 5)} and {number(full[1], 5)} by ML, and {number(restricted[0], 5)} and "
        f"{number(restricted[1], 5)} by REML, where −2l_R = log det V + Q + log det(zᵀV⁻¹z) plus a fixed constant. "
        "Here z is the model matrix, V the covariance and Q the weighted residual sum of squares. Give the likelihood "
        "ratio statistic for weight. Then give the change, with its sign, in the larger model's l_R if weight is "
        f"recorded in {unit}.",
        blanks={
            "statistic": Number(
                answer=2 * rise,
                traps=[
                    Trap(
                        2 * (rise + extra),
                        "That compares fixed effects by REML. The two models have different residuals, so these are "
                        "likelihoods of different data.",
                    ),
                    Trap(rise, "The statistic is twice the rise."),
                ],
            ),
            "change": Number(
                answer=-log(factor),
                traps=[
                    Trap(0, "V and Q stay as they were, but one column of z does not."),
                    Trap(log(factor), "The determinant grows, and it enters l_R with a minus sign."),
                    Trap(-log(factor) / 2, "The column is in both z and zᵀ, so its factor comes in squared."),
                    Trap(-2 * log(factor), "That is the change in 2l_R."),
                ],
            ),
        },
        hints=[
            "The restricted likelihood is that of Kᵀy, where Kᵀz = 0. Do the models share a K?",
            f"One column of z is multiplied by {factor}. What does that do to the fitted values, and to det(zᵀV⁻¹z)?",
        ],
        solution=f"A new column of z changes K, so only the full likelihoods are of the same data: W_L = 2 × {rise} = "
        f"{number(2 * rise)}. New units leave V and Q alone, and multiply the determinant by {factor}². So l_R changes "
        f"by −log {factor} = {number(-log(factor))}, while the smaller model's stays put. By choosing the units, a "
        '"test" by REML could be made to say anything. (The density of Kᵀy itself does not change. Its term '
        "−log det(zᵀz), which this l_R leaves out, would cancel the factor. But the data would still differ.)",
    )


@exercise("probit")
def probit() -> Formula:
    return Formula(
        "A person with random effect A responds to dose x with probability Φ(α + βx + A), where A is N(0, τ²) and Φ is "
        "the standard normal distribution function. Over the whole population, the probability is Φ(a + bx). Find b, "
        "the slope that GEE would estimate.",
        answer="beta / sqrt(1 + tau^2)",
        symbols={"beta": (0.3, 3), "tau": (0.3, 3), "alpha": (-2, 2)},
        called=["b"],
        known={"var(Z - A)": "1 + tau^2"},
        traps=[
            Trap("beta", "That would hold for a linear link. The mean of Φ(η + A) is not Φ(η)."),
            Trap("beta / (1 + tau^2)", "To standardise, divide by the standard deviation and not the variance."),
            Trap("beta sqrt(1 + tau^2)", "Averaging shifted curves makes a flatter curve, and not a steeper one."),
            Trap("beta / (1 + tau)", "Variances add. Standard deviations do not."),
        ],
        hints=[
            "Write Φ(c) as pr(Z ≤ c), where Z is standard normal and independent of A.",
            "Averaging over A gives pr(Z − A ≤ α + βx). What is the law of Z − A?",
        ],
        solution="With Z standard normal and independent of A, the population's probability is pr(Z − A ≤ α + βx). "
        "Z − A is N(0, 1 + τ²), so that is Φ{(α + βx)/√(1 + τ²)}, and b = β/√(1 + τ²). Both slopes are right: β says "
        "what the dose does to one person, and b what it does to the share who respond.",
    )

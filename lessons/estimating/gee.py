"""Generalised estimating equations: clusters, working correlations and the sandwich by cluster."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.estimating import equicorrelated
from tui_infer.core.gee import fit_many_gee
from tui_infer.core.glm import GAUSSIAN, linear_model
from tui_infer.course.kit import *

CORRELATIONS = np.linspace(0, 0.75, 4)
ROUNDS, BATCH = 50, 20


@figure("wheeze")
def wheeze() -> Plot:
    wheezed, age, smoke = map(dataset("wheeze").numbers, ("wheeze", "age", "smoke"))
    ages = np.arange(7, 11)
    yes, no = ([100 * wheezed[(smoke == s) & (age + 9 == a)].mean() for a in ages] for s in (1, 0))
    return Plot(
        [Curve(ages, yes, "mother smokes"), Curve(ages, no, "does not")],
        x="age",
        y="wheezing (%)",
        y_range=(10, 22),
        caption=f"Over all ages, {np.mean(yes):.1f}% of smokers' children wheeze, and {np.mean(no):.1f}% of others.",
    )


def other_clusters(rng: Generator) -> dict[str, object]:
    return {"m": rng.choice([5, 6, 8, 9]), "rho": rng.choice([0.2, 0.25, 0.3, 0.4])}


@exercise("design-effect", draw=other_clusters)
def design_effect(m: int = 4, rho: float = 0.5) -> Blanks:
    def covers(factor: float) -> float:
        return float(2 * Normal().cdf(1.96 / sqrt(factor)) - 1)

    effect = 1 + (m - 1) * rho
    reach = 1.96 / sqrt(effect)
    return Blanks(
        f"A study has 100 independent clusters of {m} observations, with equal variances and correlation {rho} "
        f"between any two in a cluster. By what factor does the correlation multiply the variance of the overall "
        f"mean? An analyst ignores it, and quotes the mean ± 1.96σ/√{100 * m}. With what probability does that "
        "cover? You can type `Phi(x)`.",
        blanks={
            "factor": Number(
                answer=effect,
                traps=[
                    Trap(1 + m * rho, "Each observation is correlated with m − 1 others, not m."),
                    Trap((1 + effect) / 2, "Each pair's covariance enters twice: there are m(m − 1) terms."),
                    Trap(sqrt(effect), "That is the factor for the standard error."),
                ],
            ),
            "coverage": Number(
                answer=covers(effect),
                also=[2 * Normal().cdf(round(reach, 2)) - 1],
                traps=[
                    Trap(covers(effect**2), "The standard error grows by the square root of the factor."),
                    Trap(Normal().cdf(reach), "That leaves out only one tail. The interval misses in both."),
                ],
                carry=Carry(["factor"], covers),
            ),
        },
        hints=[
            "The factor is 1 + (m − 1)ρ. How many true standard errors does the analyst's interval reach?",
            "It reaches 1.96/√factor of them on each side, and the mean is nearly normal.",
        ],
        solution=f"The factor is 1 + {m - 1} × {rho} = {number(effect)}. The interval reaches only "
        f"1.96/√{number(effect)} = {number(reach)} true standard errors, so it covers with probability "
        f"2Φ({number(reach)}) − 1 = {covers(effect):.3f}. The {100 * m} observations are worth "
        f"{100 * m / effect:.0f} independent ones, and adding clusters would not improve the coverage.",
    )


@exercise("within")
def within() -> Formula:
    return Formula(
        "Each of n independent children is measured four times, with variance σ² and correlation ρ between any two of "
        "a child's values. A change with age is estimated by (Y₃ + Y₄)/2 − (Y₁ + Y₂)/2, averaged over the children. "
        "Find the variance of this estimate.",
        answer="sigma^2 (1 - rho) / n",
        symbols={"sigma": (0.5, 4), "rho": (0.05, 0.9), "n": (5, 100)},
        known={"cov(Y1,Y2)": "rho sigma^2", "var(Y1+Y2)": "2 sigma^2 (1 + rho)"},
        traps=[
            Trap(
                "sigma^2 (1 + 3rho) / n", "That is the design effect of a mean. Here some covariances are subtracted."
            ),
            Trap(
                "sigma^2 (1 + rho) / n", "That treats the two halves as independent. Subtract twice their covariance."
            ),
            Trap("sigma^2 / n", "That would be right for independent measurements."),
            Trap("sigma^2 (1 - rho)", "That is for one child. Now average over n of them."),
        ],
        hints=[
            "Use var(A − B) = var(A) + var(B) − 2cov(A, B), where A and B are the two half means.",
            "Each has variance σ²(1 + ρ)/2, and their covariance is ρσ².",
        ],
        solution="Each half mean has variance σ²(1 + ρ)/2, and their covariance is ρσ². The difference has variance "
        "σ²(1 + ρ) − 2ρσ² = σ²(1 − ρ), and its average σ²(1 − ρ)/n. Whatever a child's values share cancels, so here "
        "positive correlation helps.",
    )


@exercise("cluster-weight")
def cluster_weight(rng: Generator) -> Number:
    m, rho = int(rng.choice([4, 5, 6, 9])), float(rng.choice([0.2, 0.25, 0.5]))
    single, mean = int(rng.integers(2, 7)), int(rng.integers(12, 20))
    effect = 1 + (m - 1) * rho

    def average(weight: float) -> float:
        return (single + weight * mean) / (1 + weight)

    return Number(
        f"All observations have the same mean β and the same variance. One cluster is a single observation, {single}. "
        f"The other has {m} observations, with mean {mean}. Solve the GEE for β, with an exchangeable working "
        f"correlation fixed at {rho}. (Each row of R has the same sum, so R⁻¹ divides a column of ones by that sum.)",
        answer=average(m / effect),
        traps=[
            Trap(average(m), "That weights every observation equally, as working independence does."),
            Trap(average(1), "That weights the clusters equally, as if the correlation were 1."),
            Trap(average(1 / effect), "That is the weight of one observation in the cluster. Count all of them."),
        ],
        hints=[
            "Dᵢ is a column of ones, so a cluster's term is its total residual over 1 + (m − 1)ρ.",
            "So β is a weighted average of the cluster means, with weights m/{1 + (m − 1)ρ}.",
        ],
        solution=f"The rows of the larger R sum to 1 + {m - 1} × {rho} = {number(effect)}. So the equation is "
        f"({single} − β) + {m}({mean} − β)/{number(effect)} = 0, and β̃ = {number(average(m / effect))}. The {m} "
        f"correlated observations count as {number(m / effect, 3)} independent ones: their number over their design "
        "effect.",
    )


@exercise("by-hand")
def by_hand(rng: Generator) -> Number:
    mean, low, high = int(rng.integers(12, 30)), int(rng.integers(3, 6)), int(rng.integers(1, 3))
    centres = np.array([-low, low - high, high])
    residuals = centres[:, None] + np.array([[-1, 1], [1, -1], [0, 0]])
    pairs, totals = [f"({a}, {b})" for a, b in mean + residuals], residuals.sum(axis=1)
    meat, rowwise = int(totals @ totals), int((residuals**2).sum())
    return Number(
        f"Three clusters of two are {pairs[0]}, {pairs[1]} and {pairs[2]}. Estimate their common mean β from "
        "Σ(y − β) = 0, summed over all six. Give its sandwich standard error by cluster, with no small-sample "
        "correction.",
        answer=sqrt(meat) / 6,
        traps=[
            Trap(sqrt(rowwise) / 6, "That squares each residual separately. Add within the cluster first."),
            Trap(sqrt(meat) / 3, "H counts all six observations: each adds 1 to the slope."),
            Trap(meat / 36, "That is the variance. Take its square root."),
            Trap(sqrt(meat * 1.5) / 6, "That has the correction n/(n − 1), which was not asked for."),
        ],
        hints=[
            f"The estimate is {mean}. Find each cluster's total residual gᵢ.",
            "The variance is Σgᵢ²/H², with H = 6.",
        ],
        solution=f"The estimate is {mean}, and the clusters' total residuals are {', '.join(map(number, totals))}. "
        f"Their squares sum to {meat}, and H = 6, so the standard error is √{meat}/6 = {number(sqrt(meat) / 6)}. "
        f"Squaring row by row gives only {number(sqrt(rowwise) / 6, 3)}: it misses that partners err the same way.",
    )


@experiment(
    "coverage",
    Whole("clusters", "the number of clusters", default=6, low=6, high=100, stops=(6, 10, 20, 50, 100)),
    Select("x", "x varies between clusters or within them", options=("between", "within"), default="between"),
    Select("working", "the working correlation", options=("independence", "exchangeable"), default="independence"),
)
def coverage(clusters: int, x: str, working: str) -> Iterator[Report]:
    rng, cluster = default_rng(1), np.repeat(np.arange(clusters), 4)
    matrix = np.column_stack([np.ones(cluster.size), (cluster if x == "between" else np.arange(cluster.size)) % 2])
    hits = np.zeros((2, CORRELATIONS.size))
    for done in range(1, ROUNDS + 1):
        y = np.concatenate([equicorrelated(rng, rho, (BATCH, clusters, 4)) for rho in CORRELATIONS])
        fit = fit_many_gee(linear_model(matrix, y.reshape(len(y), -1), GAUSSIAN), cluster, working)
        covered = abs(fit.estimate[:, 1]) < 1.96 * np.array([fit.sandwich_se[:, 1], fit.model_se[:, 1]])
        hits += covered.reshape(2, -1, BATCH).mean(axis=-1)
        yield coverage_report(hits / done, done)


def coverage_report(shares: Array, done: int) -> Report:
    sandwich, model = shares
    marks: list[Mark] = [
        Curve(CORRELATIONS, 100 * sandwich, "sandwich"),
        Curve(CORRELATIONS, 100 * model, "model-based"),
        HLine(95, "95%"),
    ]
    caption = f"Model-based: {model[0]:.0%} at ρ = 0, and {model[-1]:.0%} at 0.75, in {done * BATCH} studies each."
    return Report(
        f"At ρ = 0.5 the sandwich covers {percent(sandwich[2])}, and the model-based interval {percent(model[2])}.",
        plots=lambda: [Plot(marks, x="true correlation ρ", y="coverage (%)", caption=caption, y_range=(60, 100))],
        progress=done / ROUNDS,
    )


@exercise("needed")
def needed() -> Choice:
    return Choice(
        "You fit GEE to pupils' marks, with classes as the clusters, and quote sandwich intervals. There are hundreds "
        "of classes. Which of these would make the intervals invalid? Choose all that would.",
        options=[
            Option(
                "Friends are more alike than other classmates, but you assumed one common correlation.",
                "A wrong working correlation costs only efficiency. The sandwich allows any pattern within a class.",
            ),
            Option(
                "Classes in the same school are alike, in ways that the covariates miss.",
                "Then the clusters are not independent, and the sandwich omits their covariances.",
                right=True,
            ),
            Option(
                "Pupils with low marks are more often missing from the file.",
                "Then the residuals that remain do not have mean zero, and the equations are biased.",
                right=True,
            ),
            Option(
                "The marks are skew, and vary more in some classes than you assumed.",
                "No distribution was assumed, and the sandwich does not rely on the working variance.",
            ),
        ],
        several=True,
        hints=["Two things were used: each gᵢ has mean zero, and the gᵢ are independent. What breaks either?"],
        solution="Likeness within schools breaks the independence of the clusters: cluster by school instead. Losing "
        "low marks biases the equations, which no standard error can repair. The sandwich forgives a wrong covariance "
        "within clusters, and nothing else.",
    )


@exercise("shrinkage-proof")
def shrinkage_proof() -> Proof:
    blank = formulas_in({"n": (3, 30), "m": (2, 9), "v": (0.5, 5)}, defined={"H": "n m"})
    return Proof(
        "There are n independent clusters of m responses, all with mean β, which is estimated by the overall mean β̃. "
        "Each cluster's total gᵢ of Y − β has variance v. The sandwich is Σrᵢ²/H², where rᵢ is the total of Y − β̃. "
        "Find its mean as a multiple of var(β̃), and prove it.",
        conditions={
            "mean": "Every response has mean β",
            "between": "Different clusters are independent",
            "variance": "Every cluster's total has variance v",
            "within": "The responses within a cluster are uncorrelated",
        },
        steps=[
            TrueStep(
                "error",
                "The equation Σ(Y − β) = 0 is linear, so exactly β̃ − β = (Σgᵢ)/H, where H = ___.",
                formula=blank("n m", Trap("n", "Every response adds 1 to the slope, and a cluster has m of them.")),
            ),
            TrueStep(
                "truth",
                "Take the variance of that sum: var(β̃) = ___.",
                after="error",
                formula=blank("v/(n m^2)", Trap("v/(n m)", "The sum has variance nv, and the divisor is squared.")),
                uses="between variance",
                may_use="mean",
            ),
            TrueStep("residual", "Let G be the average of the gᵢ. Fitting β takes G from each, so Σrᵢ² = Σgᵢ² − nG²."),
            TrueStep(
                "meat",
                "Take means, with E(gᵢ²) = v and E(G²) = var(G). Then E(Σrᵢ²) = ___.",
                after="residual",
                formula=blank("(n - 1) v", Trap("n v", "That is E(Σgᵢ²). Take off n var(G).")),
                uses="between variance",
                may_use="mean",
            ),
            TrueStep(
                "end",
                "Divide by H², and compare. The sandwich has mean var(β̃) times ___.",
                after="truth meat",
                formula=blank(
                    "(n - 1)/n",
                    Trap("(n m - 1)/(n m)", "It is one cluster's worth that is lost, not one response's."),
                    Trap("n/(n - 1)", "That is the correction that would repair it."),
                ),
            ),
            FalseStep(
                "β̃ is unbiased, so each rᵢ has the same variance as gᵢ, and E(Σrᵢ²) = ___.",
                "β̃ is fitted to these same data, and lies closer to them than β does. With one cluster, r₁ is "
                "always 0.",
                formula=blank("n v"),
                uses="mean variance",
            ),
            FalseStep(
                "The rᵢ belong to different clusters, so they are independent, and their sum has variance ___.",
                "They all contain β̃. Their sum is exactly zero, by the estimating equation.",
                formula=blank("n v"),
                uses="between",
            ),
            FalseStep(
                "The mean of rᵢ² is the sum of the mean squares of that cluster's m residuals.",
                "That drops the cross products, which carry the correlation within the cluster. Nothing says that "
                "it is zero.",
                uses="within",
            ),
        ],
        hints=[
            "Treat each cluster's total as a single observation.",
            "The rᵢ are the gᵢ less their average, as in a sample variance.",
        ],
        solution="The totals are a sample of size n, and the sandwich is their variance with divisor n. So it allows "
        "for any correlation within clusters, and it is too small by one cluster in n, however large m is.",
    )

"""Composite likelihood: pairs, Godambe's information and the adjusted likelihood ratio."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import ChiSquared
from tui_infer.core.estimating import equicorrelated, full, pairwise, pairwise_efficiency
from tui_infer.course.kit import *

VECTORS = 30


@exercise("persistence")
def persistence() -> Formula:
    return Formula(
        "Child i wheezes in kᵢ of m years. Take each ordered pair of different years (r, s) with wheeze in year r, and "
        "treat wheeze in year s as a trial with success probability θ. Multiply the likelihoods of all these trials, "
        "for all the children. Give the θ that maximises the product, in terms of m, S = Σkᵢ and Q = Σkᵢ².",
        answer="(Q - S) / ((m - 1) S)",
        symbols={"m": (4, 8), "S": (100, 150), "Q": (200, 380)},
        called=["theta_hat"],
        known={"l(theta)": "(Q - S) log(theta) + (m S - Q) log(1 - theta)"},
        traps=[
            Trap("Q / (m S)", "That pairs each year with itself too, which is a certain success."),
            Trap("(Q - S) / (m S)", "A year of wheeze is paired with the m − 1 other years, not with m."),
            Trap("(Q - S) / (2 (m - 1) S)", "The pairs are ordered, so two years of wheeze give two successes."),
        ],
        hints=[
            "The product has the form of a binomial likelihood. Count one child's trials and successes.",
            "Each of the k years of wheeze is paired with m − 1 others, of which k − 1 have wheeze.",
        ],
        solution="A child gives (m − 1)k trials and k(k − 1) successes. The product has the binomial form, so its "
        "maximum is at total successes over total trials: θ̃ = (Q − S)/{(m − 1)S}. The estimate is easy. But the "
        "trials "
        "are not independent, so the binomial standard error will be wrong.",
    )


@exercise("independence")
def independence() -> Formula:
    return Formula(
        "One vector has m components, each N(μ, 1), with the same correlation ρ > 0 between any two. The "
        "independence log likelihood is −½Σ(yᵣ − μ)². Find its Godambe information for μ.",
        answer="m / (1 + (m - 1) rho)",
        symbols={"m": (2, 20), "rho": (0.05, 0.9)},
        called=["G"],
        known={"var(U)": "m (1 + (m - 1) rho)"},
        traps=[
            Trap("m", "That is the curvature H, which counts the components as independent."),
            Trap("m (1 + (m - 1) rho)", "That is J, the variance of the score. Here noise is not information."),
            Trap("(1 + (m - 1) rho) / m", "That is the variance J/H². The information is its reciprocal."),
            Trap("1 / (1 + (m - 1) rho)", "That is H/J. The sensitivity is squared."),
        ],
        hints=["The score is g = Σ(Yᵣ − μ). Find H and J.", "H = m, and J has m variances and m(m − 1) covariances."],
        solution="The score Σ(Yᵣ − μ) has H = m and J = m + m(m − 1)ρ. So G = H²/J = m/{1 + (m − 1)ρ}, and J/H is the "
        "design effect. Since ρ > 0, G never exceeds 1/ρ however long the vector is, while the curvature grows "
        "without limit. At ρ = 0 there would be no such ceiling: G = m.",
    )


@exercise("adjust")
def adjust(rng: Generator) -> Blanks:
    root_h, ratio = int(rng.choice([10, 20, 30])), int(rng.choice([3, 5, 6]))
    h, adjusted = root_h**2, float(rng.choice([1.6, 2.2, 2.8, 3.2]))
    drop, se, p = number(adjusted * ratio / 2), sqrt(ratio / h), ChiSquared(1).sf
    return Blanks(
        f"A pairwise log likelihood for a scalar θ has curvature {h} at its maximum. There, the squares of the "
        f"independent vectors' scores sum to {ratio * h}. At θ = 0 it is {drop} below its maximum. Give the standard "
        "error of the estimate, and the adjusted likelihood ratio statistic for θ = 0, to be referred to χ²₁.",
        blanks={
            "se": Number(
                answer=se,
                traps=[
                    Trap(1 / root_h, "That is the naive 1/√H, which treats the pairs as independent."),
                    Trap(ratio / root_h, "It is the variance that is multiplied by J/H, not the standard error."),
                    Trap(se**2, "That is the variance J/H². Take its square root."),
                ],
            ),
            "statistic": Number(
                answer=adjusted,
                traps=[
                    Trap(adjusted * ratio, "That is W before adjustment. Divide it by J/H."),
                    Trap(adjusted / 2, "W is twice the drop in the log likelihood."),
                    Trap(adjusted * ratio**2, "That multiplies by J/H. W is too large already, so divide."),
                ],
            ),
        },
        hints=["The curvature estimates H, and the sum of squares J.", "The variance is J/H². Divide 2 × drop by J/H."],
        solution=f"The standard error is √{ratio * h}/{h} = {number(se)}. With J/H = {ratio}, the statistic is "
        f"2 × {drop}/{ratio} = {adjusted}, so p = {number(p(adjusted), 2)}. Unadjusted, it would have claimed "
        f"p = {number(p(adjusted * ratio), 2)}.",
    )


def other_vector(rng: Generator) -> dict[str, object]:
    return {"m": rng.choice([6, 8, 12, 15, 20]), "rho": rng.choice([0.3, 0.4, 0.6])}


@exercise("ten-normals", draw=other_vector)
def ten_normals(m: int = 10, rho: float = 0.5) -> Blanks:
    pairs, fisher, count = pairwise(m), float(full(m).information(rho)), m * (m - 1) // 2
    h, j, godambe = (float(each(rho)) for each in (pairs.sensitivity, pairs.variability, pairs.information))
    return Blanks(
        f"A vector has m = {m} standard normal components with common correlation ρ = {rho}. Each pair has "
        f"information (1 + ρ²)/(1 − ρ²)² for ρ. The pairwise score has variance {j:.2f}, and the full likelihood "
        f"has information {fisher:.3f}. Find the sensitivity H of the pairwise score, and the efficiency of the "
        "pairwise estimate.",
        blanks={
            "H": Number(
                answer=h,
                traps=[
                    Trap(2 * h, f"That counts each pair twice. The {m} components make {count} pairs."),
                    Trap(h / count, "That is for one pair. The sensitivities of all the pairs add."),
                ],
            ),
            "efficiency": Number(
                answer=godambe / fisher,
                also=[h**2 / round(j, 2) / round(fisher, 3)],
                traps=[
                    Trap(h / fisher, "That takes H as the information. Pairs cannot beat the full likelihood."),
                    Trap(h / j, "That is H/J, the naive variance over the true one. Compare H²/J with i."),
                    Trap(fisher / godambe, "That is upside down. Efficiency is G/i, which is at most 1."),
                ],
                carry=Carry(["H"], lambda h: h**2 / j / fisher),
            ),
        },
        hints=["How many pairs are there?", f"H is {count} times the information of one. Then find G = H²/J, and G/i."],
        solution=f"There are {count} pairs, each with information "
        f"{number(1 + rho**2)}/{number((1 - rho**2) ** 2)}, so H = {number(h, 5)}. Then G = "
        f"{number(h, 5)}²/{j:.2f} = {godambe:.3f}, and the efficiency is {godambe:.3f}/{fisher:.3f} = "
        f"{godambe / fisher:.3f}. The pairs keep {godambe / fisher:.0%} of the information, while their curvature "
        f"claims {h / fisher:.1f} times as much as there is.",
    )


@experiment(
    "pairs-and-full",
    Whole("m", "the length of each vector", default=100, low=2, high=100, stops=(2, 3, 5, 10, 30, 100)),
    Real("rho", "the true correlation", label="ρ", default=0.5, low=0, high=0.9, step=0.1),
    SEED,
)
def pairs_and_full(m: int, rho: float, seed: int) -> Report:
    y, pairs, whole = equicorrelated(default_rng(seed), rho, (VECTORS, m)), pairwise(m), full(m)
    estimate, mle = (float(each.fit(y).estimate[0]) for each in (pairs, whole))
    ratio = float(pairs.variability(rho) / pairs.sensitivity(rho))
    reach = 3 / sqrt(VECTORS * pairs.information(rho))
    low, high = max(min(estimate, mle) - reach, -0.999 / (m - 1)), min(max(estimate, mle) + reach, 0.999)
    grid = np.linspace(low, high, 500)
    raw = pairs.loglik(grid, y) - pairs.loglik(estimate, y)
    marks: list[Mark] = [
        Curve(grid, whole.loglik(grid, y) - whole.loglik(mle, y), "full"),
        Curve(grid, raw / ratio, "adjusted"),
        Curve(grid, raw, "raw pairwise"),
    ]
    caption = f"The full likelihood peaks at {number(mle, 3)}, and the pairwise one at {number(estimate, 3)}."
    return Report(
        f"The pairwise efficiency is {pairwise_efficiency(m, rho):.2f}, and J/H is {number(ratio, 3)}.",
        plots=lambda: [Plot(marks, x="ρ", y="log likelihood", caption=caption, y_range=(-4, 0))],
    )


@exercise("pieces")
def pieces() -> Choice:
    return Choice(
        "Three binary responses each have probability ½. With probability θ their sum is forced to be even, and "
        "otherwise odd; the patterns that qualify are equally likely. You have very many independent triples. What "
        "does the pairwise likelihood tell you about θ?",
        options=[
            Option(
                "Nothing, although the full likelihood estimates θ well.",
                "Every pair is two fair, independent coins, whatever θ is.",
                right=True,
            ),
            Option(
                "It gives a consistent estimate, with some loss of efficiency.",
                "Its score has mean zero, but only because it is zero. An equation also needs a slope.",
            ),
            Option(
                "As much as the full likelihood, since the three pairs reveal the whole triple.",
                "The pairs reveal it together, but the pairwise likelihood looks at only one pair at a time.",
            ),
            Option("It gives an estimate that settles at the wrong value.", "It is flat, so it settles nowhere."),
        ],
        hints=["List the four even patterns, and the four odd ones. What does the first pair look like in each list?"],
        solution="The even patterns are 000, 011, 101 and 110, and the odd ones 001, 010, 100 and 111. In either list "
        "a given pair takes each of its four values once. So every pair has probability ¼, and H = 0. The share of "
        "even triples would estimate θ at once. Choose pieces large enough to contain the parameter.",
    )

"""Several 2×2 tables: Simpson's paradox, the convolution, and the methods of Mantel and Haenszel."""

from math import comb, sqrt

import numpy as np
from numpy.typing import NDArray

from tui_infer.core.conditional import Inference, Law, p_values, table_family
from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *

CELLS = ("men_admitted", "men_rejected", "women_admitted", "women_rejected")
BERKELEY = np.column_stack([dataset("admissions").numbers(cell) for cell in CELLS])
LIMITS = np.exp([Inference(table_family(table)).limits() for table in BERKELEY])
SMALL_TABLES = {"1 1; 1 1": (1, 1, 1, 1), "0 1; 1 18": (0, 1, 1, 18), "5 5; 5 5": (5, 5, 5, 5)}


def odds_ratio(cells: Array) -> Array:
    a, b, c, d = cells.T
    return np.asarray(a * d / (b * c))


@experiment(
    "by-department",
    Whole(
        "moved",
        "in their choice of department",
        label="% of women who apply as men did",
        default=0,
        low=0,
        high=100,
        stops=tuple(range(0, 101, 10)),
    ),
)
def by_department(moved: int) -> Report:
    men, women = BERKELEY[:, :2].sum(1), BERKELEY[:, 2:].sum(1)
    choices = (1 - moved / 100) * women / women.sum() + moved / 100 * men / men.sum()
    admitted = float(choices @ (BERKELEY[:, 2] / women))
    pooled = odds_ratio(np.array([*BERKELEY[:, :2].sum(0), admitted, 1 - admitted]))
    marks: list[Mark] = [
        Intervals(LIMITS[:, 0], LIMITS[:, 1], "95% interval"),
        Points([*odds_ratio(BERKELEY), pooled], np.arange(7)),
        VLine(1, "no difference"),
    ]
    caption = f"The ratios in A to F are {', '.join(number(each, 2) for each in odds_ratio(BERKELEY))}."
    return Report(
        f"Pooled, {percent(admitted)} of women are admitted, and the odds ratio is {number(pooled, 3)}.",
        plots=lambda: [
            Plot(marks, x="odds ratio, men to women", caption=caption, x_log=True, rows=[*"ABCDEF", "pooled"])
        ],
    )


@exercise("paradox")
def paradox() -> Task:
    def judge(counts: Array) -> str | None:
        if counts.size != 8 or (counts < 0).any() or (counts % 1).any():
            raise UserError("give eight counts: whole numbers, none negative.")
        tables = counts.reshape(2, 4)
        for name, (a, b, c, d) in zip(("mild", "severe"), tables, strict=True):
            if not (a + b and c + d):
                return f"Each treatment needs some {name} cases."
            if a * d <= b * c:
                return f"Among {name} cases the new cures {percent(a / (a + b))} and the old {percent(c / (c + d))}."
        a, b, c, d = tables.sum(0)
        if a * d >= b * c:
            return f"Pooled, the new cures {percent(a / (a + b))} and the old {percent(c / (c + d))}: no reversal yet."
        return None

    return Task(
        "Invent a study in which a new treatment cures a larger share than the old among mild cases, and among severe "
        "cases, but a smaller share overall. Give eight counts: new cured, new not cured, old cured, old not cured, "
        "first for mild cases and then for severe.",
        start="9 1 8 2 3 7 2 8",
        example="9 1 80 20 30 70 2 8",
        judge=judge,
        hints=[
            "You need not change any of the four cure rates. Change who gets which treatment.",
            "Give the new treatment mostly to severe cases, and the old mostly to mild ones.",
        ],
        solution="Take (9 1; 80 20) and (30 70; 2 8). The new treatment wins by 90% to 80% and by 30% to 20%, yet "
        "cures 39 of 110 against 82 of 110. It was given the hard cases. With the same mix of cases on each "
        "treatment, no reversal is possible.",
    )


def other_small_tables(rng: Generator) -> dict[str, object]:
    return {"a": rng.integers(2, 4), "c": rng.integers(1, 3), "d": rng.integers(4, 7)}


@exercise("convolve", draw=other_small_tables)
def convolve(a: int = 2, c: int = 1, d: int = 2) -> Number:
    picks, subjects = comb(a + 2, a), 1 + c + d
    first, second = 1 / picks, (1 + c) / subjects
    pooled = p_values(table_family([a + 1, 0, c, d + 2])).greater
    return Number(
        f"Two strata have the tables ({a} 0; 0 2) and (1 0; {c} {d}), so the first cells total S = {a + 1}. Given the "
        f"margins of each table, find the exact one-sided p-value pr(S ≥ {a + 1}) for a common odds ratio of 1.",
        answer=p_values(table_family([[a, 0, 0, 2], [1, 0, c, d]])).greater,
        traps=[
            Trap(pooled, "That pools the tables. Each keeps its own margins."),
            Trap(first + second, "Both cells must be at their largest together, so multiply the chances."),
            Trap(
                (a / (a + 2)) ** a * second,
                "That makes the first table's cell binomial. Given the margins, it is hypergeometric.",
            ),
        ],
        hints=[
            f"Which values can each first cell take, and how can they add up to {a + 1}?",
            f"It needs A₁ = {a} and A₂ = 1. Each has chance C(n₁, a) C(n₂, t − a)/C(n, t), from its own table.",
        ],
        solution=f"A₁ is at most {a}, which has chance 1/C({a + 2}, {a}) = 1/{picks}. In the second table the first "
        f"row is one subject of {subjects}, and the first column holds {1 + c}. So A₂ is 1 with chance "
        f"{1 + c}/{subjects}, and otherwise 0. Only one term of the convolution reaches {a + 1}, and p is the product, "
        f"{number(first * second, 3)}. Pooling would give {number(pooled, 3)}, from a law that needs the strata to be "
        "alike.",
    )


@exercise("statistic")
def statistic(rng: Generator) -> Blanks:
    a, second = int(rng.integers(4, 6)), int(rng.integers(3, 5))
    c = int(rng.integers(1, 3))
    tables = [[a, 5 - a, c, 5 - c], [second, 6 - second, 4 - second, 6 + second]]
    t, total, law = a + c, a + second, table_family(tables).law()
    first_variance, binomial = t * (10 - t) / 36, t * (10 - t) / 20 + 6 * 3 / 16
    z = (total - law.mean) / sqrt(law.variance)
    shown = ["({} {}; {} {})".format(*table) for table in tables]
    return Blanks(
        f"Two strata have the tables {shown[0]} and {shown[1]}. S is the total of the first cells. Give its mean and "
        "variance, given the margins and ψ = 0, and the Mantel–Haenszel Z, with no continuity correction.",
        blanks={
            "mean": Number(answer=law.mean),
            "variance": Number(
                answer=law.variance,
                traps=[
                    Trap(binomial, "Those are binomial variances. With t fixed, the draws are without replacement."),
                    Trap(first_variance * 9 / 10 + 0.75 * 15 / 16, "The divisor is n²(n − 1), not n³."),
                ],
            ),
            "Z": Number(
                answer=z,
                traps=[
                    Trap(z**2, "That is Z², the χ² form. Give Z itself."),
                    Trap(z / sqrt(law.variance), "Divide by the square root of the variance."),
                    Trap(z - 0.5 / sqrt(law.variance), "That has the continuity correction. Leave out the ½."),
                ],
                carry=Carry(["mean", "variance"], lambda mean, variance: (total - mean) / sqrt(variance)),
            ),
        },
        hints=[
            "Work out each table's mean and variance from its own margins, and add them.",
            f"They are n₁t/n and n₁n₂t(n − t)/{{n²(n − 1)}}. The first table has n₁ = n₂ = 5, t = {t} and n = 10.",
        ],
        solution=f"The means are 5 × {t}/10 and 6 × 4/16, which add up to {number(law.mean)}. The variances are "
        f"5 × 5 × {t} × {10 - t}/(100 × 9) = {number(first_variance)} and 6 × 10 × 4 × 12/(256 × 15) = 0.75, which add "
        f"up to {number(law.variance)}. So Z = ({total} − {number(law.mean)})/√{number(law.variance)} = {number(z)}. "
        "Each subject has been compared only with others in the same stratum.",
    )


def beside_normal(law: Law, tail: NDArray[np.bool_], event: str, caption: str) -> Plot:
    sd = sqrt(law.variance)
    low, high = law.mean - 3.5 * sd - 0.5, law.mean + 3.5 * sd + 1
    s = np.linspace(low, high, 200)
    marks: list[Mark] = [
        Curve(s, Normal(law.mean, sd).density(s), "normal"),
        Spikes(law.support[~tail], law.probabilities[~tail], "exact"),
        Spikes(law.support[tail], law.probabilities[tail], event),
    ]
    return Plot(marks, x="total of the first cells, S", y="probability", caption=caption, x_range=(low, high))


@experiment(
    "exact-and-normal",
    Select("table", "a table with the margins that every stratum has", options=tuple(SMALL_TABLES), default="1 1; 1 1"),
    Whole("m", "the number of strata", default=30, low=1, high=1000, stops=(1, 2, 3, 5, 10, 30, 100, 300, 1000)),
)
def exact_and_normal(table: str, m: int) -> Report:
    law = table_family([SMALL_TABLES[table]] * m).law()
    tails = law.probabilities[::-1].cumsum()[::-1]
    at = int(np.argmin(abs(np.log(tails / 0.025))))
    s, normal = law.first + at, Normal(law.mean, sqrt(law.variance))
    caption = f"S has variance {number(law.variance, 3)}. Without the ½, the normal tail is {number(normal.sf(s), 3)}."
    return Report(
        f"pr(S ≥ {s}) is {number(tails[at], 3)}. The normal tail above {s} − ½ is {number(normal.sf(s - 0.5), 3)}.",
        plots=lambda: [beside_normal(law, law.support >= s, f"S ≥ {s}", caption)],
    )


@exercise("cross-products")
def cross_products() -> Formula:
    return Formula(
        "In a table (A B; C D), A is binomial with n₁ trials and chance p₁, and C is independently binomial with n₂ "
        "and p₂. The rest of each row is B = n₁ − A and D = n₂ − C. Find the constant w for which AD − wBC has mean "
        "zero.",
        answer="p1 (1 - p2) / ((1 - p1) p2)",
        symbols={"p1": (0.1, 0.9), "p2": (0.1, 0.9), "n1": (2, 20), "n2": (2, 20)},
        known={"E(AD)": "n1 n2 p1 (1 - p2)", "E(BC)": "n1 n2 (1 - p1) p2"},
        traps=[
            Trap("p1 / p2", "That is the risk ratio. D and B bring in the chances of failure too."),
            Trap("p2 (1 - p1) / ((1 - p2) p1)", "That is upside down: w = E(AD)/E(BC)."),
        ],
        hints=["A and D come from different rows, so E(AD) = E(A) E(D).", "E(D) = n₂(1 − p₂). Treat BC likewise."],
        solution="""By independence E(AD) = n₁p₁ × n₂(1 − p₂), and E(BC) = n₁(1 − p₁) × n₂p₂. The sizes cancel:

    w = p₁(1 − p₂)/{(1 − p₁)p₂} = exp(ψ).

It is the odds ratio, however small the table is and whatever its baseline.""",
    )


@exercise("common-ratio")
def common_ratio(rng: Generator) -> Number:
    new, old = int(rng.integers(24, 33)), int(rng.integers(2, 5))
    tables = np.array([[8, 2, 30, 10], [new, 80 - new, old, 20 - old]])
    a, b, c, d = tables.T
    up, down, pooled = a * d / (50, 100), b * c / (50, 100), odds_ratio(tables.sum(0))
    shown = ["({} {}; {} {})".format(*table) for table in tables]
    return Number(
        f"Two hospitals compare a new treatment (first row) with the old, and count cures (first column). Their "
        f"tables are {shown[0]} and {shown[1]}. Give the Mantel–Haenszel estimate of the common odds ratio.",
        answer=up.sum() / down.sum(),
        traps=[
            Trap(pooled, "That pools the hospitals. The new treatment was used mostly where cures are rare."),
            Trap(down.sum() / up.sum(), "That is old against new. The products ad go on top."),
            Trap(a @ d / (b @ c), "Divide each product by its own hospital's number of patients before you add."),
        ],
        hints=[
            "Work out ad/n and bc/n within each hospital, where n is its number of patients.",
            "The n are 50 and 100. Add the two ad/n, add the two bc/n, and only then divide.",
        ],
        solution=f"The estimate is ({number(up[0])} + {number(up[1])})/({number(down[0])} + {number(down[1])}) = "
        f"{number(up.sum() / down.sum())}. It lies between the hospitals' own ratios, as a weighted mean must. "
        f"The pooled ratio, {number(pooled, 3)}, points the other way.",
    )


@figure("berkeley-law")
def berkeley_law() -> Plot:
    family = table_family(BERKELEY)
    law, s = family.law(), family.observed
    caption = f"If ψ = 0, S has mean {number(law.mean, 5)} and sd {number(sqrt(law.variance), 3)}. We saw {s}."
    return beside_normal(law, law.support <= s, f"S ≤ {s}", caption)


@exercise("cancelling")
def cancelling() -> Choice:
    return Choice(
        "A trial's table is (40 10; 10 40) for young patients, and (10 40; 40 10) for old ones. The rows are drug and "
        "placebo, and the columns cured and not. The Mantel–Haenszel test gives Z = 0. What should you conclude?",
        options=[
            Option(
                "The drug has large and opposite effects at the two ages.",
                "The odds ratios are 16 and 1/16. The excesses, +15 and −15, cancel in S.",
                right=True,
            ),
            Option("The drug has no effect once age is allowed for.", "Look at either table on its own."),
            Option(
                "Age is a confounder, and this is Simpson's paradox.",
                "Half of each age group had the drug, so age is unrelated to treatment. Nor do the strata agree.",
            ),
            Option(
                "The normal approximation has failed, and the exact test would find the effect.",
                "The exact test uses the same S, which sits at the very centre of its law.",
            ),
        ],
        hints=["Work out each table's odds ratio. What did the model assume about them?"],
        solution="S is the right summary only when ψ is common to the strata. Here it is log 16 in one and −log 16 in "
        "the other, and no single odds ratio describes the drug. Look at the strata before you combine them.",
    )

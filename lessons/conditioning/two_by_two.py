"""The 2×2 table: its law given the margins, Fisher's test, and the estimate and limits that follow."""

from math import comb, inf, sqrt

import numpy as np

from tui_infer.core.conditional import Inference, p_values, table_family
from tui_infer.course.kit import *

BIRTHS = dataset("birth_weight")
MOTHERS = table_family(np.bincount((3 - 2 * BIRTHS.numbers("ht") - BIRTHS.numbers("low")).astype(int)))


@exercise("nuisance-count", draw=lambda rng: {"rows": rng.integers(3, 8)})
def nuisance_count(rows: int = 2) -> Blanks:
    cells, ratios = 2 * rows, rows - 1

    def beside_psi(free: int) -> Number:
        return Number(
            answer=free - ratios,
            exact=True,
            unit="nuisance parameters",
            traps=[Trap(free, "That counts ψ too. Give only the others.")],
        )

    interest = (
        "The log odds ratio ψ of a 2×2 table is the parameter of interest."
        if rows == 2
        else f"A table has {rows} rows and 2 columns. The parameter of interest ψ is the vector of the {ratios} log "
        "odds ratios that compare each other row with the last."
    )
    return Blanks(
        f"{interest} How many nuisance parameters are there if the counts are {cells} independent Poissons, if they "
        f"are multinomial with n fixed, and if they are {rows} binomials with the row totals fixed?",
        blanks={"Poisson": beside_psi(cells), "multinomial": beside_psi(cells - 1), "binomials": beside_psi(rows)},
        hints=[
            f"In each model, how many numbers are you free to choose? ψ accounts for {ratios} of them.",
            f"The {cells} Poisson means are unconstrained. The {cells} cell probabilities must add up to 1.",
        ],
        solution=f"There are {cells} free means; or {cells} probabilities that add up to 1, so {cells - 1} free ones; "
        f"or a chance for each of the {rows} rows. Take {ratios} from each for ψ, and {rows + 1}, {rows} and 1 remain. "
        "Every total that the design fixes takes one away.",
    )


@exercise("small-law")
def small_law() -> Formula:
    return Formula(
        "In a table (a b; c d), every row total and every column total is 2, and ψ is the log odds ratio. Give the "
        "probability, conditional on these margins, that the first cell is 2.",
        answer="exp(2 psi) / (1 + 4 exp(psi) + exp(2 psi))",
        symbols={"psi": (-2, 2)},
        called=["pr(A=2)"],
        traps=[
            Trap(
                "exp(2 psi) / (1 + exp(psi))^2",
                "That is a binomial, with one binomial coefficient in each weight. Each row brings its own.",
            ),
            Trap(
                "exp(2 psi) / (1 + exp(psi) + exp(2 psi))",
                "The three tables do not count equally: (1 1; 1 1) can arise in several ways.",
            ),
            Trap("exp(2 psi) / 6", "The weights add up to 6 only when ψ = 0. Their sum moves with ψ."),
            Trap("1 / (1 + 4 exp(psi) + exp(2 psi))", "That is the chance of a = 0. A large ψ favours a large a."),
        ],
        hints=[
            "List the tables with these margins. The first cell can be 0, 1 or 2.",
            "The weight of a is C(2, a) C(2, 2 − a) exp(aψ). Divide the last weight by the sum of all three.",
        ],
        solution="""The weights of a = 0, 1, 2 are 1 × 1, 2 × 2 × exp(ψ) and 1 × 1 × exp(2ψ). So

    pr(A = 2 | margins) = exp(2ψ)/{1 + 4 exp(ψ) + exp(2ψ)}.

At ψ = 0 this is 1/6. With two in each group, even a perfect split is no surprise.""",
    )


def other_cups(rng: Generator) -> dict[str, object]:
    n, hits = rng.choice([(5, 4), (6, 4), (6, 5), (7, 5), (8, 5), (8, 6)])
    return {"n": n, "hits": hits}


@exercise("tea", draw=other_cups)
def tea(n: int = 4, hits: int = 3) -> Number:
    misses, choices = n - hits, comb(2 * n, n)
    test = p_values(table_family([hits, misses, misses, hits]))
    ways = [comb(n, k) ** 2 for k in range(hits, n + 1)]
    seen, better = ways[0] / choices, sum(ways[1:]) / choices
    return Number(
        f"In a tea-tasting design like Fisher's, {n} of {2 * n} cups have the milk poured first, and the taster must "
        f"pick {n}. Suppose that she picks {hits} rightly, so the table is ({hits} {misses}; {misses} {hits}). Give "
        "the one-sided exact p-value for ψ = 0, against ψ > 0. Type C(n, k) as `choose(n, k)`.",
        answer=test.greater,
        traps=[
            Trap(seen, f"That is the chance of exactly {hits}. Add every more extreme table."),
            Trap(better, f"That is the chance of more than {hits}. The tail includes the table that was seen."),
            Trap(test.two_sided, "That is two-sided. Only doing well counts as evidence of skill."),
            Trap(
                sum(comb(n, k) for k in range(hits, n + 1)) / 2**n,
                f"That treats her picks as coin tosses. She draws from {2 * n} cups without replacement.",
            ),
            Trap(seen / 2 + better, "That counts the observed table for half, which is the mid-p value."),
        ],
        hints=[
            f"If she has no skill, all C({2 * n}, {n}) = {choices} choices of {n} cups are equally likely.",
            f"Count the choices with {hits} right cups and {misses} wrong, and those that do better.",
        ],
        solution=f"Of the {choices} choices, C({n}, k) C({n}, {n} − k) have k right. From k = {hits} up, these add to "
        f"{' + '.join(map(str, ways))} = {sum(ways)}. So p = {sum(ways)}/{choices} = {number(test.greater, 3)}: a "
        f"guesser does this well about one time in {1 / test.greater:.0f}. A perfect score would have p = 1/{choices}.",
    )


@experiment(
    "tilted-table",
    Real("psi", "the log odds ratio", label="ψ", default=1.9, low=-8, high=8, step=0.1),
    Grid("table", "the counts, as 'a b; c d'", default="3 1; 1 3", low=0, high=500, whole=True),
)
def tilted_table(psi: float, table: Array) -> Report:
    if table.size != 4:
        raise UserError(f"give four counts, as '3 1; 1 3', not {table.size}.", "table")
    family = table_family(table)
    law, a = family.law(psi, depth=700), family.observed
    seen, chance = law.support == a, law.probabilities
    shown = law.support[(chance > 1e-4) | (law.support.size < 16)]
    marks: list[Mark] = [Spikes(law.support[~seen], chance[~seen]), Spikes([a], [chance[seen].sum()], "observed")]
    test = p_values(family, psi)
    caption = f"The tails are pr(A ≥ {a}) = {number(test.greater, 3)} and pr(A ≤ {a}) = {number(test.less, 3)}."
    span = min(shown[0], a) - 0.5, max(shown[-1], a) + 0.5
    return Report(
        f"At odds ratio {number(np.exp(psi), 3)}, pr(A = {a}) = {number(chance[seen].sum())} and "
        f"E(A) = {number(law.mean, 3)}.",
        plots=lambda: [Plot(marks, x="first cell, A", y="probability", caption=caption, x_range=span)],
    )


@exercise("estimate")
def estimate(rng: Generator) -> Number:
    c = int(rng.integers(1, 3))
    d = int(rng.integers(3 * c + 1, 13))
    none, both = comb(c + d, c + 1), comb(c + d, c - 1)
    ratio = sqrt(none / both)
    return Number(
        f"For the table (1 1; {c} {d}), give the conditional maximum likelihood estimate of the odds ratio exp(ψ). "
        "With the margins fixed, the first cell can only be 0, 1 or 2, so you can solve for it by hand.",
        answer=ratio,
        traps=[
            Trap(d / c, "That is the sample odds ratio ad/(bc). It maximises the likelihood before conditioning."),
            Trap(np.log(ratio), "That is ψ. The odds ratio is its exponential."),
            Trap(ratio**2, "That is exp(2ψ). Take its square root."),
        ],
        hints=[
            "The estimate makes E(A) equal the observed 1. What does that say about pr(A = 0) and pr(A = 2)?",
            f"They must be equal. Their weights are C({c + d}, {c + 1}) and C({c + d}, {c - 1}) exp(2ψ).",
        ],
        solution=f"The rows total 2 and {c + d}, and the first column {c + 1}. E(A) = 1 just when 0 and 2 are equally "
        f"likely. Their weights are C({c + d}, {c + 1}) = {none} and C({c + d}, {c - 1}) exp(2ψ), so exp(2ψ) = "
        f"{none}/{both} and exp(ψ) = {number(ratio)}. That is nearer to 1 than the sample odds ratio, {number(d / c)}.",
    )


@figure("two-tails")
def two_tails() -> Plot:
    ratios = np.geomspace(0.5, 25, 50)
    tests = [p_values(MOTHERS, psi) for psi in np.log(ratios)]
    marks: list[Mark] = [
        Curve(ratios, [test.greater for test in tests], "pr(A ≥ 7)"),
        Curve(ratios, [test.less for test in tests], "pr(A ≤ 7)"),
        HLine(0.025, "0.025"),
    ]
    lower, upper = np.exp(Inference(MOTHERS).limits())
    caption = f"Both tails exceed 0.025 for odds ratios from {interval(lower, upper, 3)}."
    return Plot(marks, x="odds ratio", y="tail", caption=caption, x_log=True, y_log=True, y_range=(0.003, 1))


@exercise("one-event")
def one_event(rng: Generator) -> Interval:
    first, second = int(rng.integers(2, 6)), 10 * int(rng.integers(6, 30))
    lower = second / first / 39
    return Interval(
        f"One of {first} exposed workers falls ill, and none of {second} who were not exposed. Give the exact 95% "
        "interval for the odds ratio of illness, exposed to unexposed, with 2.5% for each tail. Type `inf` for ∞.",
        answer=(lower, inf),
        within=(0, inf),
        traps=[
            Trap((second / first / 19, inf), "That leaves 5% in the tail. Each limit is allowed only 2.5%."),
            Trap((second / first / 40, inf), "That makes the odds of A = 1 equal to 0.025, not its probability."),
            Trap((np.log(lower), inf), "That is the interval for ψ. Exponentiate it."),
            Trap((0, inf), "An empty cell ruins estimate ± 1.96 se, but the exact test still rejects small ratios."),
            Trap(
                (lower, 39 * second / first),
                "The upper limit needs pr(A ≤ 1) = 0.025, and that tail includes the observed value.",
            ),
        ],
        hints=[
            "Given that there is just one illness, the number A among the exposed is 0 or 1. Find the two weights.",
            f"With w = exp(ψ) they are {second} and {first}w. Solve pr(A ≥ 1) = 0.025. Can pr(A ≤ 1) ever be small?",
        ],
        solution=f"With w = exp(ψ), pr(A ≥ 1) = {first}w/({second} + {first}w). This is 0.025 when {first}w/{second} = "
        f"1/39, at w = {number(lower)}. The other tail, pr(A ≤ 1), is always 1, so there is no upper limit. The "
        "estimate is infinite, yet the test still gives an honest lower limit.",
    )


@exercise("case-control")
def case_control() -> Choice:
    return Choice(
        "A study picks 50 people with a disease and 50 without, and then asks who was exposed. In its table the rows "
        "are exposure and the columns disease. The exact test conditions on all four margins. Which conditioning is "
        "technical, done only to remove a nuisance parameter?",
        options=[
            Option("On the totals with and without the disease.", "The design fixed those. They were never random."),
            Option("On the grand total, 100.", "That follows from the 50 and 50, which the design fixed."),
            Option(
                "None: the test is valid only if the design fixes every margin.",
                "A test that is valid for each value of the margins is valid when they vary too.",
            ),
            Option(
                "On the totals exposed and unexposed.",
                "They are random here, and their law depends on how common exposure is.",
                right=True,
            ),
        ],
        hints=["Which totals could you have written down before the study began?"],
        solution="The columns are now the two binomials, so the model itself fixes their totals. Conditioning on the "
        "number exposed removes the prevalence of exposure. Since ad/(bc) is unchanged when rows and columns swap, we "
        "reach the same law and the same ψ. A study that samples by outcome can estimate the odds ratio, though not "
        "the risks.",
    )

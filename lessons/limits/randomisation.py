"""Randomisation and permutation tests: signs, ranks, drawn arrangements and limits by inversion."""

from collections import deque
from itertools import combinations, product
from math import comb, floor

import numpy as np

from tui_infer.core.distributions import StudentT
from tui_infer.core.elementary import summarise
from tui_infer.core.resampling import Pairs, PermutationTest
from tui_infer.course.kit import *

SMALL, LARGE, SAMPLES, SHUFFLES, BATCHES = 10, 40, 2000, 199, 40


def darwin() -> Array:
    return dataset("darwin").numbers("difference")


def flipped(differences: Array) -> PermutationTest:
    test = PermutationTest(Pairs(differences, np.zeros_like(differences)))
    deque(test.run(0, default_rng(0)), maxlen=0)
    return test


def listed(values: Array) -> str:
    return ", ".join(map(number, values))


@exercise("signs")
def signs(rng: Generator) -> Number:
    small = np.sort(rng.choice(np.arange(1, 6), 2, replace=False))
    negative = small.sum() if rng.random() < 0.5 else small[1]  # either way, some other total ties with ours
    d = rng.permutation([*small, -negative, *rng.choice(np.arange(11, 20), 3, replace=False)]).astype(float)
    subsets = [each for size in range(4) for each in combinations(sorted(abs(d)), size) if sum(each) <= negative]
    count, beyond = len(subsets), sum(sum(each) < negative for each in subsets)
    shown = "; ".join(listed(np.array(each)) or "none" for each in subsets)
    return Number(
        f"In six pairs, a coin decided which unit was treated. The differences, treated less control, are {listed(d)}. "
        "Using their total, find the exact one-sided p-value against a treatment that raises the response.",
        answer=flipped(d).p_greater,
        traps=[
            Trap(beyond / 64, "Count the totals that equal the observed one too."),
            Trap((beyond + 1) / 64, "Another choice of signs ties with the observed total, and counts as well."),
            Trap(count / 32, "That is the two-sided p-value."),
            Trap(count / comb(12, 6), "That permutes across pairs. The coins could only swap within them, in 2⁶ ways."),
        ],
        hints=[
            "There are 2⁶ choices of sign. Start from all signs positive: which minus signs can you afford?",
            f"A total is at least the observed one if the sizes given a minus sign add up to at most {negative}.",
        ],
        solution=f"The total is at least the observed {d.sum():.0f} just when the sizes with a minus sign add up to at "
        f"most {negative}. They may be: {shown}. That is {count} of the 64 choices, so p = {number(count / 64)}.",
    )


@experiment(
    "flips",
    Real("first", "the first pair's difference", default=49, low=-100, high=400, stops=(-100, 0, 49, 100, 200, 400)),
    Whole("pairs", "how many of the pairs to keep", default=15, low=4, high=15),
)
def flips(first: float, pairs: int) -> Report:
    d = np.append(first, darwin()[1:pairs])
    test, pivot = flipped(d), summarise(d).pivot
    z = test.differences() * pairs / np.sqrt(d @ d)
    t, seen = z * np.sqrt((pairs - 1) / (pairs - z * z)), abs(pivot.statistic(0))
    edges, grid = np.linspace(-4, 4, 41), np.linspace(-4, 4, 200)
    marks: list[Mark] = [
        Histogram(t, "", edges),
        Histogram(t, "as far out", edges, outside=(-seen, seen)),
        Curve(grid, StudentT(pairs - 1).density(grid), "Student's t"),
    ]
    caption = f"{test.count:,} of the {test.size:,} arrangements have |t| ≥ {number(seen, 3)}."
    return Report(
        f"The exact p-value is {number(test.p_value, 3)}, and Student's is {number(pivot.p_value(0), 3)}.",
        plots=lambda: [Plot(marks, x="t", y="density", caption=caption)],
    )


@exercise("variance")
def variance() -> Formula:
    return Formula(
        "N units have fixed responses yᵢ, and v = Σ(yᵢ − ȳ)²/(N − 1). A set of m of them is drawn at random for "
        "treatment, which has no effect. Find the variance of the treated total ΣIᵢyᵢ, where Iᵢ is 1 if unit i is "
        "treated, and otherwise 0.",
        answer="m (N - m) v / N",
        symbols={"N": (12, 30), "m": (2, 10), "v": (0.5, 5)},
        called=["var(T)"],
        known={"E(I)": "m/N", "var(I)": "m (N - m)/N^2", "cov(I1, I2)": "-m (N - m)/(N^2 (N - 1))"},
        traps=[
            Trap("m v", "Units are drawn without replacement. If m = N, the total cannot vary at all."),
            Trap("m v (N - 1)/N", "That is for draws with replacement, as in the bootstrap."),
            Trap("m (N - m) (N - 1) v/N^2", "That takes the Iᵢ as independent. Their sum is fixed, so they are not."),
            Trap("(N - m) v/(m N)", "That is the variance of the treated mean."),
            Trap("m (N - m) v/(N - 1)", "That would be right if v had the divisor N."),
        ],
        hints=[
            "Adding a constant to every yᵢ changes no variance, so take ȳ = 0. You need var(Iᵢ), and c = cov(Iᵢ, Iⱼ).",
            "ΣIᵢ = m has variance 0, so N var(Iᵢ) + N(N − 1)c = 0. And if ȳ = 0, the products yᵢyⱼ with i ≠ j add up "
            "to −Σyᵢ².",
        ],
        solution="Take ȳ = 0, so that Σyᵢ² = (N − 1)v. Each Iᵢ has variance w = m(N − m)/N². Their sum is fixed, so "
        "any two have covariance c = −w/(N − 1). The products yᵢyⱼ with i ≠ j add up to −Σyᵢ². So the variance is "
        "(w − c)Σyᵢ² = Nwv = m(N − m)v/N.",
    )


@exercise("design")
def design(rng: Generator) -> Blanks:
    pairs, treated, children = int(rng.integers(4, 8)), int(rng.integers(3, 5)), int(rng.choice([3, 4, 5]))
    families = 2 * treated
    return Blanks(
        f"Give the least one-sided p-value that a randomisation test can reach in each trial. (a) In each of {pairs} "
        f"pairs of twins, a coin picks one to be treated. (b) Of {families} families, each with {children} children, "
        f"{treated} whole families are drawn for treatment, and every child is measured.",
        blanks={
            "(a)": Number(
                answer=0.5**pairs,
                traps=[
                    Trap(
                        1 / comb(2 * pairs, pairs),
                        "That permutes across pairs. The design could never have treated both twins of a pair.",
                    ),
                    Trap(2 * 0.5**pairs, "That is for a two-sided test."),
                ],
            ),
            "(b)": Number(
                answer=1 / comb(families, treated),
                traps=[
                    Trap(
                        1 / comb(families * children, treated * children),
                        "That permutes children. The design assigned whole families.",
                    ),
                    Trap(0.5**families, f"That tosses a coin for each family. Here exactly {treated} are treated."),
                ],
            ),
        },
        hints=[
            "The observed assignment always counts itself. How many could each design have made?",
            f"(a) has two choices in each pair. (b) chooses {treated} things from {families}.",
        ],
        solution=f"The least p-value is 1/K. (a) K = 2^{pairs} = {2**pairs}. (b) K = C({families}, {treated}) = "
        f"{comb(families, treated)}, however many children there are. More children make each family's mean more "
        "precise, but only more families make more assignments.",
    )


@exercise("symmetry-proof")
def symmetry_proof() -> Proof:
    blank = formulas_in({"K": (4, 64), "alpha": (0.01, 0.3)}, defined={"n": "log(K)/log(2)"})
    return Proof(
        "Nothing is randomised, but D₁, …, Dₙ are independent, and each has its own law, symmetric about 0. Let g run "
        "over the K = 2ⁿ ways to change signs, and write gd for the vector d so changed. For a statistic T, let "
        "p(d) be the share of g with T(gd) ≥ T(d). Let R(d) be the number of g with p(gd) ≤ α. Prove that "
        "pr{p(D) ≤ α} ≤ α.",
        conditions={
            "independent": "The Dᵢ are independent",
            "symmetric": "Each Dᵢ has a law symmetric about 0",
            "group": "One change of signs after another is again a change of signs, and each can be undone",
            "large": "n is large",
        },
        steps=[
            TrueStep(
                "orbit",
                "Changing the signs of any gd in every way gives the same K vectors as for d. So every p(gd) ranks "
                "T(gd) in one list.",
                uses="group",
            ),
            TrueStep(
                "count",
                "Rank that list from the top, giving ties their last place. At most x values have a rank of x or less, "
                "for any real x ≥ 0. So R(d) ≤ ___, with no rounding.",
                after="orbit",
                formula=blank("alpha K", Trap("alpha", "R is a count, and not a share.")),
                may_use="group",
            ),
            TrueStep("law", "For each fixed g, gD has the same joint law as D.", uses="independent symmetric"),
            TrueStep(
                "mean",
                "R(D) is a sum of indicators, each with mean pr{p(D) ≤ α}. So E[R(D)] is that probability times ___.",
                after="law",
                formula=blank("K"),
                may_use="independent symmetric",
            ),
            TrueStep(
                "end",
                "The mean of R(D) obeys the same bound as R(D). Divide: pr{p(D) ≤ α} ≤ ___.",
                after="count mean",
                formula=blank("alpha"),
            ),
            FalseStep(
                "The K values T(gD) are independent, so R(D) is binomial with mean ___.",
                "They are all made from the same data. If T is the total, changing every sign gives just −T.",
                formula=blank("alpha K"),
                uses="independent",
            ),
            FalseStep(
                "p(D) is uniform on (0, 1), as is the p-value of any exact test.",
                "It takes only multiples of 1/K. That is why the theorem is an inequality.",
                uses="symmetric",
            ),
            FalseStep(
                "Each Dᵢ is symmetric, so T(D) is symmetric about 0.",
                "T is any statistic. The largest of the Dᵢ, for one, is usually positive.",
                uses="independent symmetric",
            ),
        ],
        hints=[
            "Bound R(d) for every d, with no probability at all. Then find the mean of R(D).",
            "The bound needs all the gd to be judged against the same list. The mean needs gD to have the law of D.",
        ],
        solution="Symmetry does the work of the coin: given the sizes, all signs are equally likely. The proof holds "
        "for any finite group of changes that leaves the null law alone, such as the permutations of an exchangeable "
        "sample.",
    )


@exercise("rank-sum")
def rank_sum(rng: Generator) -> Blanks:
    size, short = int(rng.integers(7, 10)), int(rng.integers(2, 4))
    top = 3 * size - 3
    sets = [each for each in combinations(range(1, size + 1), 3) if sum(each) >= top - short]
    ranks = np.array(rng.choice([each for each in sets if sum(each) == top - short]))
    y = np.sort(rng.choice(np.arange(11, 60), size, replace=False))
    y[-1] += 200
    treated, controls = rng.permutation(y[ranks - 1]), rng.permutation(np.delete(y, ranks - 1))
    w, total = top - short, comb(size, 3)
    return Blanks(
        f"Three of {size} units were drawn at random for treatment. They gave {listed(treated)}, and the controls gave "
        f"{listed(controls)}. Find the treated units' rank sum W, with rank 1 for the smallest response, and its exact "
        "one-sided p-value against a treatment that raises the response.",
        blanks={
            "W": Number(answer=w, exact=True, traps=[Trap(3 * (size + 1) - w, "That gives rank 1 to the largest.")]),
            "p": Number(
                answer=len(sets) / total,
                traps=[
                    Trap(sum(sum(each) > w for each in sets) / total, "Count the sets whose sum equals W too."),
                    Trap(2 * len(sets) / total, "That is the two-sided p-value."),
                ],
            ),
        },
        hints=[
            f"Rank all {size} together. Every set of three ranks is equally likely.",
            f"The greatest sum is {top}. Work down from it, and list the sets that reach W.",
        ],
        solution=f"The treated ranks are {listed(ranks)}, so W = {w}. Of the C({size}, 3) = {total} sets, these reach "
        f"it: {'; '.join(listed(np.array(each)) for each in reversed(sets))}. So p = {len(sets)}/{total} = "
        f"{number(len(sets) / total, 3)}. The wild value {y[-1]} counts only as the largest.",
    )


@exercise("plus-one")
def plus_one(rng: Generator) -> Blanks:
    b, percentage = list(product((20, 30, 40, 50), (5, 10)))[rng.integers(8)]
    allowed, valid = floor(b * percentage / 100), floor((b + 1) * percentage / 100)
    return Blanks(
        f"A permutation test draws B = {b} arrangements at random, of which b are at least as extreme as the one "
        "observed. Ties are negligible. If the null hypothesis is true, what is the probability of a p-value of "
        f"at most {percentage / 100}, when that is worked out as b/B, and when as (1 + b)/(B + 1)?",
        blanks={
            "without the 1": Number(
                answer=(allowed + 1) / (b + 1),
                traps=[
                    Trap(percentage / 100, "That is the promise. Find the law of b, and the values that reject."),
                    Trap((allowed + 1) / b, f"b runs from 0 to {b}, which is {b + 1} values."),
                    Trap(allowed / (b + 1), "b = 0 rejects too."),
                ],
            ),
            "with it": Number(
                answer=valid / (b + 1),
                traps=[
                    Trap((valid + 1) / (b + 1), f"b = {valid} gives {valid + 1}/{b + 1}, which is too large."),
                    Trap(percentage / 100, f"That is only a bound. The chance is a multiple of 1/{b + 1}."),
                ],
            ),
        },
        hints=[
            "The observed statistic is equally likely to have any rank among them all.",
            f"So b is uniform on 0, 1, …, {b}. For each rule, count the values of b that reject.",
        ],
        solution=f"b is uniform on its {b + 1} values. The first rule rejects if b ≤ {allowed}, with probability "
        f"{allowed + 1}/{b + 1} = {number((allowed + 1) / (b + 1), 3)}, which breaks the promise. The second rejects "
        f"if b < {valid}, with probability {valid}/{b + 1} = {number(valid / (b + 1), 3)}.",
    )


@figure("every-shift")
def every_shift() -> Plot:
    shifts = np.linspace(-10, 50, 121)
    marks: list[Mark] = [Curve(shifts, flipped(darwin()).p_values(shifts)), HLine(0.05)]
    caption = "The p-value is above 0.05 from just below 0 to 41."
    return Plot(marks, x="δ (eighths of an inch)", y="p-value", caption=caption, y_range=(0, 0.3))


@exercise("interval")
def by_hand(rng: Generator) -> Interval:
    ordered = rng.integers(-6, 2) + np.cumsum(rng.integers(2, 7, 5)).astype(float)
    lower, upper = (limit.value for limit in flipped(ordered).limits(0.875))
    a, b, _, c, d = ordered
    return Interval(
        f"Five randomised pairs give the differences {listed(rng.permutation(ordered))}. Suppose that treatment adds δ "
        "to every response, and test each δ by changing signs, with the total as the statistic. Give the interval of "
        "the δ whose two-sided p-value is more than 1/8.",
        answer=(lower, upper),
        traps=[
            Trap((a, d), "Just inside those, the p-value is exactly 1/8, which is not more than 1/8."),
            Trap((b, c), "Single values are not the only subsets. The mean of two can lie further out."),
        ],
        hints=[
            "Each one-sided p-value must be more than 2/32. It steps up each time that δ passes a subset's mean.",
            "Below all the means it is 1/32. So find the second smallest mean of a subset, and the second largest.",
        ],
        solution="Each one-sided p-value must be at least 3/32, so δ must have passed two means of subsets. The least "
        f"is {number(a)}, and the next is the mean of {number(a)} and {number(b)}, which is {number(lower)}. From "
        f"above, they are {number(d)} and {number(upper)}. So the interval is {interval(lower, upper)}. It holds 28 of "
        "the 32 pieces, so its level is 87.5%.",
    )


@experiment(
    "spreads",
    Real("ratio", "the first sd over the second", default=4, low=0.25, high=8, stops=(0.25, 0.5, 1, 2, 4, 8)),
    SEED,
)
def spreads(ratio: float, seed: int) -> Report:
    rng, first = default_rng(seed), np.arange(SMALL + LARGE) < SMALL
    # The first arrangement is the one observed. The samples of a batch share the others.
    labels = rng.permuted(np.tile(first[:, None] * 1.0, (BATCHES, 1, SHUFFLES + 1)), axis=1)
    labels[..., 0] = first
    y = rng.standard_normal((BATCHES, SAMPLES // BATCHES, first.size)) * np.where(first, ratio, 1)
    y -= y.mean(axis=-1, keepdims=True)
    totals, squares = (y @ labels) ** 2, y**2 @ labels
    rest = (y**2).sum(axis=-1, keepdims=True) - squares
    variances = (squares - totals / SMALL) / (SMALL * (SMALL - 1)) + (rest - totals / LARGE) / (LARGE * (LARGE - 1))
    plain, welch = (np.mean(each >= each[..., :1], axis=-1).ravel() for each in (totals, totals / variances))
    levels = np.arange(41) / (SHUFFLES + 1)
    curves = {"difference": plain, "Welch's": welch}
    marks: list[Mark] = [Curve(levels, np.mean(p <= levels[:, None], axis=1), name) for name, p in curves.items()]
    rates = [percent(np.mean(p <= 0.05), 2) for p in (plain, welch)]
    caption = f"From {SAMPLES:,} pairs of samples, so 5% may show as 4% to 6%."
    return Report(
        f"At 5%, the difference rejects {rates[0]} of the time, and Welch's statistic {rates[1]}.",
        plots=lambda: [
            Plot([*marks, Curve(levels, levels, "promised")], x="level", y="share rejected", caption=caption)
        ],
    )

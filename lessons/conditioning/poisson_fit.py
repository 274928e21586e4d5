"""Does a Poisson model fit? Fisher's test, conditional on the total."""

from collections.abc import Sequence
from math import comb, factorial

import numpy as np

from tui_infer.core.dispersion import Counts, dispersion_law, exact_tails
from tui_infer.core.distributions import ChiSquared, Poisson
from tui_infer.course.kit import *

COUNTS = dataset("discoveries").numbers("count")


@figure("frequencies")
def frequencies() -> Plot:
    seen = np.bincount(COUNTS.astype(int))
    y = np.arange(seen.size, dtype=float)
    return Plot(
        [Spikes(y, seen, "observed"), Curve(y, COUNTS.size * Poisson(COUNTS.mean()).density(y), "Poisson")],
        x="discoveries in a year",
        y="years",
        caption="Nine years had none, and three had 9 or more: too many at both ends.",
    )


@exercise("all-in-one")
def all_in_one() -> Formula:
    return Formula(
        "There are n independent Poisson counts, with the same unknown mean. Given that their total is s > 0, what is "
        "the probability that one count, whichever it may be, equals s and all the others are zero?",
        answer="n^(1 - s)",
        symbols={"n": (2, 8), "s": (2, 6)},
        traps=[
            Trap("n^(-s)", "That is for one named count. Any of the n could be the one."),
            Trap("n / choose(n + s - 1, s)", "The lists of counts are not equally likely. The placings of events are."),
            Trap("s^(1 - n)", "There are s events, each with n places to go."),
        ],
        hints=["Think of s events, each dropped at random into one of n boxes.", "The first event may land anywhere."],
        solution="The first event may fall in any box, and each of the other s − 1 must follow it, with probability "
        "1/n. That gives n^(1 − s). It is the exact p-value of the most uneven sample possible, and μ is not in it.",
    )


@exercise("statistic")
def statistic(rng: Generator) -> Number:
    mean = int(rng.integers(5, 10))
    errors = [(-3, -2, 0, 1, 4), (-4, -1, 0, 0, 5), (-2, -2, -1, 2, 3), (-4, -3, 1, 2, 4)][rng.integers(4)]
    y = mean + rng.permutation(errors)
    squares = sum(e**2 for e in errors)
    return Number(
        f"Five plates have {', '.join(map(str, y[:4]))} and {y[4]} colonies of bacteria. Give the dispersion "
        "statistic D, which is referred to χ² on 4 degrees of freedom to test a Poisson model.",
        answer=squares / mean,
        traps=[
            Trap(squares / mean / 4, "That is the variance over the mean. D is n − 1 times that."),
            Trap(squares, "That is the sum of squares. Divide it by the variance that the model predicts."),
            Trap(squares / mean**2, "A Poisson variance is the mean, not its square."),
        ],
        hints=["Compare the squared deviations with the Poisson variance.", f"D = Σ(yᵢ − ȳ)²/ȳ, and ȳ = {mean}."],
        solution=f"The mean is {mean}, and the squared deviations add to {squares}. So D = {squares}/{mean} = "
        f"{number(squares / mean)}. The model expects 4, and χ² on 4 degrees of freedom has 5% above 9.49: this is "
        f"{'beyond' if squares / mean > 9.49 else 'short of'} that point.",
    )


def other_cluster(rng: Generator) -> dict[str, object]:
    return {"y": rng.permutation([0, 0, 0, 1, rng.choice([3, 5, 6, 7])]).tolist()}


@exercise("exact", draw=other_cluster)
def exact(y: Sequence[int] = (0, 0, 0, 1, 4)) -> Blanks:
    sample, law = Counts.of(y), ChiSquared(4)
    *_, tails = exact_tails(sample)
    s, squares, approximate = sum(y), sum(count**2 for count in y), law.sf(sample.statistic)
    pattern, ways, placings, lists = f"({s - 1}, 1)", 20 * s, 5**s, comb(s + 4, 4)
    return Blanks(
        f"Five counts are {tuple(y)}. Give D = Σ(yᵢ − ȳ)²/ȳ. Then give the p-value for too much spread in a "
        "Poisson model: exactly, given the total, and by the χ² approximation. On 4 degrees of freedom, χ² exceeds x "
        "with probability (1 + x/2) exp(−x/2).",
        blanks={
            "D": Number(
                answer=sample.statistic,
                traps=[Trap(sample.statistic / 4, "That is the variance over the mean: D/(n − 1).")],
            ),
            "exact": Number(
                answer=tails.upper,
                traps=[
                    Trap(
                        ways / placings,
                        f"That is the observed pattern alone. Add the more extreme one, all {s} together.",
                    ),
                    Trap(5 / placings, "That leaves out the observed pattern. A p-value counts D at least as large."),
                    Trap(
                        25 / placings, f"For the pattern {pattern} you must also choose which of the events is alone."
                    ),
                    Trap(
                        25 / lists,
                        f"The {lists} lists of counts are not equally likely. The {placings} placings of events are.",
                    ),
                    Trap(approximate, f"That is the χ² approximation. Count the placings of the {s} events."),
                ],
            ),
            "approximate": Number(answer=approximate, carry=Carry(["D"], lambda d: law.sf(float(d)))),
        },
        hints=[
            f"The {s} events go into five boxes in 5^{s} = {placings} ways. Which patterns have Σyᵢ² ≥ {squares}?",
            f"Only {pattern} and ({s}). For the first, choose the two boxes in turn, and then the lone event.",
        ],
        solution=f"D = (n/s)Σyᵢ² − s = (5/{s}) × {squares} − {s} = {number(sample.statistic)}. The pattern {pattern} "
        f"arises in 5 × 4 × {s} = {ways} ways, and ({s}) in 5. So the exact p-value is {ways + 5}/{placings} = "
        f"{number(tails.upper, 3)}. The approximation is {number(approximate, 3)}, which overstates the evidence.",
    )


def gathered(values: Array, chances: Array, step: float) -> tuple[Array, Array, float]:
    """The law as at most 30 spikes: their places, their heights, and the width of D that each stands for."""
    rungs = np.rint((values - values[0]) / step).astype(int)
    each = int(rungs[-1]) // 30 + 1
    heights = np.bincount(rungs // each, chances).astype(float)
    used = heights.nonzero()[0]
    return values[0] + step * (each * used + (each - 1) / 2), heights[used], each * step


@experiment(
    "beside-chi-squared",
    Whole("n", "the number of counts", default=200, low=2, high=200, stops=(2, 5, 8, 20, 50, 100, 200)),
    Whole("total", "their total", default=8, low=2, high=100, stops=(2, 5, 8, 15, 30, 60, 100)),
    Select("plot", "the probabilities of D, or its upper tail", options=("law", "p-values"), default="law"),
)
def beside_chi_squared(n: int, total: int, plot: str) -> Report:
    law, step = ChiSquared(n - 1), 2 * n / total
    low, point, high = (law.quantile(p) for p in (0.0001, 0.95, 0.9999))
    values, chances = dispersion_law(n, total, high)
    x = np.linspace(min(low, values[0]), high, 200)
    marks: list[Mark]
    if plot == "law":
        places, heights, width = gathered(values, chances, step)
        rejected = places >= point
        marks = [
            Spikes(places, heights, "exact"),
            Curve(x, law.cdf(x + width / 2) - law.cdf(x - width / 2), "χ²"),
            Spikes(places[rejected], heights[rejected], "rejected"),
        ]
        pooled = f", and each spike gathers a width of {number(width, 3)}" if width > step else ""
        y, caption = "probability", f"D moves in steps of {number(step, 3)} or more{pooled}."
    else:
        at_least = 1 - (chances.cumsum() - chances)
        marks = [Curve(x, law.sf(x), "χ²"), Points(values, at_least, "exact")]
        y, caption = "p-value", f"The two p-values differ by up to {abs(at_least - law.sf(values)).max():.2f}."
    size = max(1 - chances[values < point].sum(), 0)
    return Report(
        f"The χ² test at 5% really rejects {percent(size)} of Poisson samples with this total.",
        plots=lambda: [Plot([*marks, VLine(point, "χ² 5% point")], x="D", y=y, caption=caption)],
    )


@exercise("too-even")
def too_even(rng: Generator) -> Number:
    n = int(rng.integers(7, 13))
    s = n - int(rng.integers(1, 3))
    answer = factorial(n) / factorial(n - s) / n**s
    return Number(
        f"Of {n} equal plots, {s} hold one nest each and the rest hold none. You suspect that the birds keep apart. "
        "Give the exact p-value for too little spread in a Poisson model, conditional on the total. You can type "
        "factorials as 5!.",
        answer=answer,
        traps=[
            Trap(1, "That is the upper tail. Birds that keep apart make D small."),
            Trap(1 - answer, "That is the chance that some plot holds two or more."),
            Trap(factorial(s) / n**s, "That fixes which plots are empty. Any choice gives the same D."),
        ],
        hints=[
            "No sample with this total is more even. So you need the chance that no two nests share a plot.",
            f"Drop the nests in one at a time. The second has {n - 1} free plots out of {n}, and so on.",
        ],
        solution=f"The nests all fall in different plots with probability {n}!/({n - s}! × {n}^{s}) = "
        f"{number(answer, 3)}. This is the birthday problem. Chance makes clumps, and their absence is evidence too.",
    )


@exercise("zeros")
def zeros() -> Formula:
    return Formula(
        "To look for too many zeros among n Poisson counts, we compare the number of zeros with its distribution "
        "given the total s. What is its exact conditional mean?",
        answer="n (1 - 1/n)^s",
        symbols={"n": (3, 20), "s": (2, 20)},
        known={"pr(empty)": "(1 - 1/n)^s"},
        called=["mean"],
        traps=[
            Trap("n exp(-s/n)", "That puts ȳ in place of μ. Given the total, a single count is not Poisson."),
            Trap("(1 - 1/n)^s", "That is the chance that one given count is zero. There are n of them."),
        ],
        hints=[
            "Given the total, what is the chance that the first count is zero?",
            "All s events must miss its box. Expectations add, even though the counts are dependent.",
        ],
        solution="Each event misses a given box with probability 1 − 1/n, so the box is empty with probability "
        "(1 − 1/n)^s. Add over the n boxes. For 100 counts with total 310 this gives 4.44 zeros, a little below the "
        "4.50 of the fitted Poisson.",
    )


@exercise("fool-it")
def fool_it() -> Task:
    def judge(y: Array) -> str | None:
        if (y < 0).any() or (y != y.round()).any():
            return "Counts are whole numbers, 0 or more."
        if y.size < 10:
            return "Give at least ten counts."
        if np.unique(y).size != 2:
            return "Use exactly two different values."
        if y.mean() < 4:
            return f"Their mean is {number(y.mean(), 3)}. It must be at least 4."
        ratio = y.var(ddof=1) / y.mean()
        return None if 0.8 <= ratio <= 1.2 else f"Their variance is {number(ratio, 3)} times their mean."

    return Task(
        "Fool the dispersion test. Give ten or more counts that take only two different values, with a mean of at "
        "least 4, and a variance (divisor n − 1) between 0.8 and 1.2 times the mean.",
        start="4 4 4 4 4 5 5 5 5 5",
        example="2 2 2 2 2 6 6 6 6 6",
        judge=judge,
        hints=[
            "Put half of the counts at m − d and half at m + d.",
            "Their variance is then about d², so you want m to be about d².",
        ],
        solution="Five 2s and five 6s have mean 4 and variance 4.44, so D = 10 on 9 degrees of freedom. Repeat them a "
        "thousand times, and the variance still matches the mean, although no 3, 4 or 5 has ever appeared. A test "
        "sees only the departure that its statistic measures.",
    )


@figure("decades")
def decades() -> Plot:
    totals = COUNTS.reshape(10, 10).sum(axis=1)
    return Plot(
        [Spikes(np.arange(1860, 1960, 10), totals), HLine(totals.mean(), "mean")],
        x="decade beginning",
        y="discoveries",
        caption=f"The totals by decade are {', '.join(map(number, totals))}.",
    )


@exercise("conclusion")
def conclusion() -> Choice:
    return Choice(
        "A hundred yearly counts have a variance 1.64 times their mean. The exact dispersion test gives p = 0.0001. "
        "What may you conclude?",
        options=[
            Option(
                "They are not independent Poisson counts with one common mean.",
                "That whole model is what was tested, for every value of the mean at once.",
                right=True,
            ),
            Option(
                "The count in a single year cannot have a Poisson distribution.",
                "Each year could be exactly Poisson, with a mean that changes from year to year.",
            ),
            Option(
                "The mean was badly estimated, and another value might fit.",
                "The conditional distribution is the same for every mean. No value can rescue the model.",
            ),
            Option(
                "The events come in clusters, with one setting off another.",
                "That would do it, but so would a changing mean. D cannot tell them apart.",
            ),
        ],
        hints=["List the assumptions that led to events falling independently into equally likely boxes."],
        solution="The test rejects the assumptions together: Poisson counts, independence, and a common mean. It does "
        "not say which has failed. For that, plot the counts against time, or whatever else might explain them.",
    )

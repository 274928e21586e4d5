"""The tour: one experiment and the commonest kinds of answer, on tossing a coin."""

from math import sqrt

import numpy as np

from tui_infer.course.kit import *


@experiment(
    "tosses",
    Whole(
        "n", "how many tosses", default=10_000, low=10, high=100_000, stops=(10, 30, 100, 300, 1000, 10_000, 100_000)
    ),
    SEED,
)
def tosses(n: int, seed: int) -> Report:
    count = np.arange(1, n + 1)
    heads = np.cumsum(default_rng(seed).random(n) < 0.5)
    shown = np.unique(np.geomspace(1, n, 400).round().astype(int)) - 1
    marks: list[Mark] = [Curve(count[shown], (heads / count)[shown]), HLine(0.5, "the true chance")]
    caption = f"A typical distance after {n:,} tosses is {number(0.5 / sqrt(n), 2)}."
    return Report(
        f"{heads[-1]:,} heads in {n:,} tosses: a share that is {number(abs(heads[-1] - n / 2) / n, 2)} from ½.",
        plots=lambda: [Plot(marks, x="tosses", y="share of heads", caption=caption, x_log=True, y_range=(0, 1))],
    )


@exercise("spread")
def spread(rng: Generator) -> Number:
    n = 10 * int(rng.integers(3, 30))
    return Number(
        f"The share of heads in n tosses of a fair coin has standard deviation 0.5/√n. What is that for n = {n}?",
        answer=0.5 / sqrt(n),
        traps=[Trap(0.5 / n, "That divides by n. It takes the square root of n.")],
        hints=["`sqrt` is the square root.", f"Try typing `0.5/sqrt({n})`."],
        solution=f"0.5/√{n} = {number(0.5 / sqrt(n), 3)}.",
    )


@exercise("any-coin")
def any_coin() -> Formula:
    return Formula(
        "A bent coin shows heads with chance p. The number of heads in n tosses has variance np(1 − p). Give the "
        "standard deviation of the share of heads.",
        answer="sqrt(p (1 - p) / n)",
        symbols={"p": (0.05, 0.95), "n": (5, 100)},
        known={"var(share)": "p (1 - p) / n", "var(p_hat)": "p (1 - p) / n"},
        traps=[
            Trap("p (1 - p) / n", "That is the variance of the share. Take its square root."),
            Trap("sqrt(n p (1 - p))", "That is for the number of heads. The share is that number over n."),
            Trap("sqrt(p (1 - p))", "Dividing the count by n divides its variance by n², not by n."),
        ],
        hints=["The share is the count divided by n.", "Find the count's standard deviation, then divide it by n."],
        solution="The count has standard deviation √{np(1 − p)}, so the share has that over n: √{p(1 − p)/n}. At "
        "p = ½ this is 0.5/√n.",
    )


def other_coin(rng: Generator) -> dict[str, object]:
    # Far enough from ½ that the fair coin's standard deviation is plainly wrong.
    return {"share": rng.choice([0.1, 0.15, 0.2, 0.25, 0.75, 0.85, 0.9]), "n": rng.choice([100, 200, 400])}


@exercise("first-interval", draw=other_coin)
def first_interval(share: float = 0.8, n: int = 100) -> Interval:
    def reach(h: float) -> tuple[float, float]:
        return share - h, share + h

    sd = sqrt(share * (1 - share) / n)
    return Interval(
        f"A coin shows {round(share * n)} heads in {n} tosses. Put the share {share} for p in √{{p(1 − p)/n}}, and "
        f"give the interval that reaches two such standard deviations on each side of {share}.",
        answer=reach(2 * sd),
        within=(0, 1),
        also=[reach(1.96 * sd)],
        traps=[
            Trap(reach(sd), "That is one standard deviation on each side. Go two."),
            Trap(reach(1 / sqrt(n)), f"That uses the fair coin's 0.5/√n. Put p = {share} in the formula."),
        ],
        hints=[
            f"The standard deviation is √({share} × {1 - share:g}/{n}).",
            f"It is {number(sd)}. You can type `a to b`, or `c +/- h`.",
        ],
        solution=f"The standard deviation is √({share * (1 - share):g}/{n}) = {number(sd)}, so the interval is "
        f"{share} ± {number(2 * sd)}: from {interval(*reach(2 * sd))}.",
    )


@exercise("fair")
def fair() -> Choice:
    return Choice(
        "Another coin shows 56 heads in 100 tosses, so the interval for its chance is about 0.46 to 0.66. What have we "
        "learnt?",
        options=[
            Option("It is biased, since 0.56 is not 0.5.", "A fair coin strays that far about one time in four."),
            Option(
                "It is fair, since 0.5 is in the interval.", "So is 0.65. Not ruling a value out does not prove it."
            ),
            Option(
                "It may be fair, or may favour heads quite strongly.",
                "The interval shows what is still open, as well as what is ruled out.",
                right=True,
            ),
        ],
        hints=["Every value in the interval is reasonably consistent with the data."],
        solution="Both 0.5 and 0.65 fit these data. To tell them apart takes more tosses.",
    )

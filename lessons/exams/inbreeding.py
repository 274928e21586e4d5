"""An exact test despite a nuisance parameter: Hardy–Weinberg equilibrium."""

from collections.abc import Callable
from itertools import accumulate
from math import log, sqrt
from operator import mul

from tui_infer.course.kit import *

STEM = """Each of n unrelated plants has genotype AA, AB or BB, with probabilities in the ratios

    λ² : 2ψλ : 1,      ψ > 0,  λ > 0.

Random mating gives ψ = 1, and inbreeding ψ < 1. The counts of AA, AB and BB are a, h and b."""

PSI, LAMBDA = {"psi": (0.2, 3)}, {"lambda": (0.2, 3)}
COUNTS = {"a": (1, 20), "h": (1, 20), "b": (1, 20)}
EVERY = "(a + h + b)"

LIKELIHOOD = Formula(
    "Give the log likelihood l(ψ, λ), writing a + h + b for n.",
    answer=f"h log(psi) + (2a + h) log(lambda) - {EVERY} log(lambda^2 + 2 psi lambda + 1)",
    symbols=PSI | LAMBDA | COUNTS,
    known={"the product of the chances": f"lambda^(2a) (2 psi lambda)^h/(lambda^2 + 2 psi lambda + 1)^{EVERY}"},
    up_to_constant_in=["psi", "lambda"],
    traps=[
        Trap("h log(psi) + (2a + h) log(lambda)", "The three ratios must be divided by their sum."),
        Trap(f"h log(psi) + (2a + h) log(lambda) - 2 {EVERY} log(1 + lambda)", "The sum is (1 + λ)² only if ψ = 1."),
    ],
    solution="""The counts are trinomial, and each probability is its ratio over λ² + 2ψλ + 1. So

    l = h log ψ + (2a + h) log λ − n log(λ² + 2ψλ + 1).

This is a full exponential family, with canonical parameters log ψ and log λ.""",
)

CONDITION = Choice(
    "With n fixed, on what should you condition, to be rid of λ and still learn about ψ?",
    options=[
        Option("h", "That goes with ψ. Given h, the law is free of ψ and depends on λ."),
        Option("a + h", "Given that, a is binomial with odds λ/(2ψ), which still has λ."),
        Option("a − b", "It is 2a + h − n, so it fixes the number of A genes.", right=True),
        Option("a + b", "That is n − h, which goes with ψ."),
        Option("The pair (a, b)", "That fixes all the data, and leaves nothing to learn from."),
    ],
    solution="The coefficient of log λ is s = 2a + h, the number of A genes. For any fixed ψ it is sufficient for λ, "
    "so the law given s is free of λ. As a − b = s − n, to fix a − b is to fix s.",
)

RATIO = Formula(
    "Let p(h) be the probability of h plants of type AB, given that statistic. For a table (a, h, b) with a and b "
    "above 0, find p(h + 2)/p(h).",
    answer="4 psi^2 a b/((h + 1)(h + 2))",
    symbols=PSI | COUNTS,
    known={
        "the weight of this table": "(2 psi)^h/(a! h! b!)",
        "the weight of the next": "(2 psi)^(h + 2)/((a - 1)! (h + 2)! (b - 1)!)",
    },
    traps=[
        Trap("psi^2 a b/((h + 1)(h + 2))", "Each plant of type AB brings a factor 2 as well as ψ."),
        Trap("4 psi^2", "The two tables have different multinomial coefficients."),
        Trap("2 psi a b/((h + 1)(h + 2))", "There are two more plants of type AB, so 2ψ is squared."),
    ],
    solution="""The factors λ^s and (λ² + 2ψλ + 1)^(−n) are the same for every table with this s. What is left is

    p(h) ∝ (2ψ)^h/(a! h! b!).

To keep s and n, two more of AB mean one fewer each of AA and BB. So the ratio is 4ψ²ab/{(h + 1)(h + 2)}.""",
)

WHY = Prose(
    "Explain why the test in (d) is valid whatever λ is, also over repetitions in which nothing is held fixed but n. "
    "Say in what sense it is not exact, and why the test in (e) may mislead here.",
    solution="Under ψ = 1 the number s of A genes is sufficient for λ, so given s the law of h is known. The test then "
    "rejects with probability at most α for every s, and so, on averaging over s, for every λ. The law is discrete, "
    "with few points, so the true size is usually well below α. The test in (e) puts an estimate for λ and relies on "
    "a χ² limit, which is poor when an expected count is as small as that of AA. It is also two-sided.",
    points=[
        "Under the null hypothesis s is sufficient for λ, so the conditional law is free of λ",
        "A size of at most α for every s gives at most α on average over s, for every λ",
        "Discreteness makes the test conservative; and the χ² limit is poor with small expected counts",
    ],
)


def weights(s: int, n: int, ratio: Callable[[int, int, int], float]) -> list[float]:
    """Of h = 0, 2, …, s, for even s ≤ n."""
    steps = (ratio((s - h) // 2, h, n - (s + h) // 2) for h in range(0, s, 2))
    return list(accumulate(steps, mul, initial=1.0))


def exact(a: int, b: int) -> Number:
    s, n = 2 * a + 2, a + 2 + b
    true = weights(s, n, lambda a, h, b: 4 * a * b / ((h + 1) * (h + 2)))

    def p_value(weights: list[float]) -> float:
        return sum(weights[:2]) / sum(weights)

    return Number(
        f"A sample has a = {a}, h = 2 and b = {b}. Give the exact one-sided p-value for random mating, against "
        "inbreeding.",
        answer=p_value(true),
        traps=[
            Trap(true[0] / sum(true), "The tail includes the table that was seen."),
            Trap(1 - true[0] / sum(true), "Inbreeding makes h small. Take the lower tail."),
        ],
        carry=Carry(["c"], lambda r: p_value(weights(s, n, lambda a, h, b: value_at(r, psi=1, a=a, h=h, b=b)))),
        solution=f"There are {s} A genes, so h is even and at most {s}. Start from the table ({s // 2}, 0, {b + 1}), "
        f"and use (c) with ψ = 1. The probabilities of h = 0, 2, … are in the ratios "
        f"{' : '.join(number(each, 5) for each in true)}. Small h points to inbreeding, so the p-value is the first "
        f"two over the total, {number(p_value(true))}.",
    )


def approximate(a: int, b: int) -> Blanks:
    n, s = a + 2 + b, 2 * a + 2
    expected = [s**2 / (4 * n), s * (2 * n - s) / (2 * n), (2 * n - s) ** 2 / (4 * n)]
    statistic = 2 * sum(seen * log(seen / mean) for seen, mean in zip((a, 2, b), expected, strict=True))
    pearson = sum((seen - mean) ** 2 / mean for seen, mean in zip((a, 2, b), expected, strict=True))
    return Blanks(
        f"For the same counts ({a}, 2, {b}), give the MLE of λ when ψ = 1, and the likelihood ratio statistic W_L for "
        "ψ = 1.",
        blanks={
            "estimate": Number(
                answer=s / (2 * n - s),
                traps=[
                    Trap(s / (2 * n), "That is the frequency of A. λ is its odds."),
                    Trap(sqrt(a / b), "That is the MLE when ψ is free."),
                ],
            ),
            "statistic": Number(
                answer=statistic,
                traps=[
                    Trap(statistic / 2, "That is the drop in log likelihood. Double it."),
                    Trap(pearson, "That is Pearson's X², which is the score statistic."),
                ],
                carry=Carry(
                    ["estimate"],
                    lambda odds: (
                        2
                        * sum(
                            seen * log(seen * (1 + odds) ** 2 / (n * share))
                            for seen, share in ((a, odds**2), (2, 2 * odds), (b, 1))
                        )
                    ),
                ),
            ),
        },
        solution=f"With ψ = 1, l = s log λ − 2n log(1 + λ), which is greatest at λ = s/(2n − s) = {s}/{2 * n - s}. The "
        f"expected counts are then {', '.join(map(number, expected))}. With ψ free the fit is perfect, so W_L is twice "
        f"the sum of count × log(count/expected), {number(statistic)}, on one degree of freedom.",
    )


def problem(rng: Generator) -> Problem:
    a, b = int(rng.integers(2, 4)), int(rng.integers(7, 15))
    parts = [
        Part(LIKELIHOOD, marks=3, reread=["exponential-families/Canonical form"]),
        Part(CONDITION, marks=2, reread=["exponential-families/Conditioning removes λ"]),
        Part(RATIO, marks=4, reread=["two-by-two/Condition on the column total"]),
        Part(exact(a, b), marks=4, reread=["two-by-two/Fisher's exact test"]),
        Part(approximate(a, b), marks=(2, 2), reread=["profile-likelihood/Wilks's theorem"]),
        Part(WHY, marks=3, reread=["sufficiency/Second use: ψ free of λ", "poisson-fit/When can χ² be trusted?"]),
    ]
    return Problem("A test for inbreeding", STEM, parts)

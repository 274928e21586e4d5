"""From the Neyman–Pearson lemma to a best similar test: a trend in the rate of a Poisson process."""

from math import factorial

from tui_infer.course.kit import *

STEM = """Are tremors under a volcano becoming more frequent? Over the year 0 < t < 1 they form a Poisson process with
rate λ exp(θt), where λ > 0 is unknown. So their number N is Poisson, and given N = n their times, in random order, are
independent with density

    f(t; θ) = θ exp(θt)/(e^θ − 1),      0 < t < 1,

which is uniform if θ = 0. The sum of the times is S. In (a) to (d), treat n ≥ 2 as fixed."""

ALPHA, THETA = {"alpha": (0.01, 0.4)}, {"theta": (0.3, 5)}

RATIO = Formula(
    "Find the log of the likelihood ratio for a given θ > 0 against θ = 0.",
    answer="theta S + n log(theta/(exp(theta) - 1))",
    symbols=THETA | {"n": (4, 9), "S": (0.5, 4)},
    known={"the likelihood ratio": "exp(theta S) (theta/(exp(theta) - 1))^n"},
    traps=[Trap("theta S + log(theta/(exp(theta) - 1))", "Each of the n times brings its own constant.")],
    solution="The null density is 1, so the log ratio is θS + n log[θ/{exp(θ) − 1}]. For θ > 0 it rises with S.",
)

WHICH = Choice(
    "A test rejects when S > c, and has size α at θ = 0. For which of these is it uniformly most powerful at level α?",
    options=[
        Option("θ = 0 against θ > 0", "It is the Neyman–Pearson test against each such θ.", right=True),
        Option("θ ≤ 0 against θ > 0", "Its power rises with θ, so its level is still α.", right=True),
        Option("θ = 0 against θ ≠ 0", "Against θ < 0 its power is below α."),
        Option("θ = 0 against any rate that rises with t", "Against a sudden late rise, count the late tremors."),
    ],
    several=True,
    solution="The Neyman–Pearson region is S > c for every θ > 0, and c depends only on the null law. The likelihood "
    "ratio is monotone in S, so the power rises with θ, and the null may be widened to θ ≤ 0. Other shapes of "
    "alternative have other likelihood ratios, and so other best tests.",
)

CUT = Formula(
    "Let n = 2 and α < ½. Find c.",
    answer="2 - sqrt(2 alpha)",
    symbols=ALPHA,
    known={"the side of the triangle": "sqrt(2 alpha)"},
    traps=[
        Trap("2 - sqrt(alpha)", "The region is a triangle, with half the area of its square."),
        Trap("2 - 2 alpha", "The sum of two uniforms is not uniform."),
    ],
    solution="The two times are uniform on the unit square. For c > 1, S > c is a corner triangle of area (2 − c)²/2. "
    "So c = 2 − √(2α).",
)


def power(u: str) -> str:
    return f"(1 - exp(-theta {u}) (1 + theta {u}))/(1 - exp(-theta))^2"


POWER = Formula(
    "Find the power of that test at θ > 0, in terms of θ and α. It helps to measure time back from the year's end.",
    answer=power("sqrt(2 alpha)"),
    symbols=THETA | ALPHA,
    known={
        "the constant of the joint density": "theta^2/(1 - exp(-theta))^2",
        "the gamma integral": "1 - exp(-theta sqrt(2 alpha)) (1 + theta sqrt(2 alpha))",
    },
    traps=[
        Trap(
            "(1 - exp(-theta sqrt(2 alpha)))^2/(1 - exp(-theta))^2", "That integrates over a square, not the triangle."
        ),
        Trap(f"1 - {power('sqrt(2 alpha)')}", "That is the chance of not rejecting."),
    ],
    carry=Carry(["c"], lambda c: power(f"(2 - {c})")),
    solution="""Each time left, w = 1 − t, has density θ exp(−θw)/(1 − exp(−θ)) on (0, 1). We reject if their sum
is below u = √(2α). As u < 1, the truncation does not touch that region, and the integral is that of
a gamma density with shape 2:

    β(θ) = {1 − (1 + θu) exp(−θu)}/{1 − exp(−θ)}².

As θ falls to 0 this tends to u²/2 = α.""",
)

SIMILAR = Proof(
    "Now N is random. The test δ rejects when S > c(N), with size α given each N; if N = 0 it rejects with chance α. "
    "Another test has size α at θ = 0 for every λ, and h(n) is its size given N = n. Prove that this test is no "
    "more powerful than δ, at any θ > 0 and λ.",
    conditions={
        "similar": "The other test has size α for every λ",
        "sufficient": "Given N, the law of the times is free of λ",
        "lemma": "The Neyman–Pearson lemma",
        "series": "A power series that is zero on an interval has zero coefficients",
    },
    steps=[
        TrueStep("free", "h(n) does not depend on λ.", uses="sufficient"),
        TrueStep(
            "sum",
            "The sum of {h(n) − α}λⁿ/n! is zero for every λ > 0.",
            uses="similar",
            may_use="sufficient",
        ),
        TrueStep("each", "So h(n) = α for every n.", after="free sum", uses="series", may_use="sufficient"),
        TrueStep(
            "given",
            "So given any N = n, δ is at least as powerful as the other test, at each θ > 0.",
            after="each",
            uses="lemma",
            may_use="sufficient",
        ),
        TrueStep("end", "Average both conditional powers over the law of N at (θ, λ).", after="given"),
        FalseStep(
            "N is ancillary for θ, so every test may be replaced by a conditional one.",
            "The mean of N is λ{exp(θ) − 1}/θ, which depends on both parameters.",
            uses="sufficient",
        ),
        FalseStep(
            "δ is the likelihood ratio test of (0, λ) against (θ, λ), so no test of size α there can beat it.",
            "That test rejects for S above a fixed cut-off, which depends on λ. It beats δ, but is not similar.",
            uses="lemma",
        ),
    ],
    solution="Under the null hypothesis N is sufficient and complete, so a similar test must have the right size "
    "given each N. Within each N there is no nuisance parameter, and (b) applies.",
)


def applied(gaps: list[int]) -> Number:
    n, u = len(gaps), sum(gaps) / 100
    return Number(
        f"The year had {n} tremors, at times {', '.join(f'{1 - gap / 100:.2f}' for gap in gaps)}. Find the exact "
        "p-value of the test in (e).",
        answer=u**n / factorial(n),
        traps=[Trap(u**n, "That is the volume of a cube. The region is only one corner of it.")],
        solution=f"The times fall short of 1 by u = {u:g} in all. For u < 1, one uniform is below u with chance u, "
        "and the sum of two with chance u²/2. Each further term integrates this once more. So the p-value is "
        f"uⁿ/n! = {number(u**n / factorial(n))}.",
    )


def problem(rng: Generator) -> Problem:
    gaps = [int(rng.integers(*ends)) for ends in ((35, 50), (18, 30), (10, 14), (2, 8))][: int(rng.integers(3, 5))]
    parts = [
        Part(RATIO, marks=2, reread=["best-tests/The Neyman–Pearson lemma"]),
        Part(WHICH, marks=2, reread=["best-tests/The Karlin–Rubin theorem", "best-tests/When no test is best"]),
        Part(CUT, marks=3, reread=["best-tests/A test as a function"]),
        Part(POWER, marks=5, reread=["best-tests/Best against every alternative"]),
        Part(SIMILAR, marks=5, reread=["similar-tests/Similar tests", "similar-tests/Conditioning is best"]),
        Part(applied(gaps), marks=3, reread=["exponential-families/Conditioning removes λ"]),
    ]
    return Problem("Are the tremors quickening?", STEM, parts)

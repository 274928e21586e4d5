"""From sufficiency to the best unbiased estimator, with a moving support: the threshold of a Pareto law."""

from tui_infer.course.kit import *

STEM = """An atmosphere burns up small meteors, so a planet has no craters narrower than some unknown θ > 0. The widths
Y₁, …, Yₙ of n ≥ 2 craters are independent, with

    pr(Y > y) = (θ/y)²,      y ≥ θ.

The least of them is M."""

SYMBOLS = {"theta": (0.3, 2), "n": (2, 9)}

LAW = Blanks(
    "Give the density of M at m > θ, and its mean.",
    blanks={
        "density": Formula(
            answer="2n theta^(2n)/m^(2n + 1)",
            symbols={"theta": (0.8, 1.2), "n": (2, 6), "m": (1.2, 1.8)},
            known={"pr(M > m)": "(theta/m)^(2n)"},
            traps=[
                Trap("2n theta^2/m^3 (1 - theta^2/m^2)^(n - 1)", "That is for the greatest width."),
                Trap("n theta^n/m^(n + 1)", "Each of the n widths brings the square of θ/m."),
            ],
        ),
        "mean": Formula(
            answer="2n theta/(2n - 1)",
            symbols=SYMBOLS,
            traps=[
                Trap("n theta/(n - 1)", "The power in pr(M > m) is 2n, and not n."),
                Trap("theta/(2n - 1)", "That is the mean excess over θ. Add θ."),
            ],
        ),
    },
    solution="All n widths exceed m with chance (θ/m)²ⁿ, and minus the derivative of that is the density. Multiply by "
    "m and integrate from θ, to get the mean, 2nθ/(2n − 1).",
)

COMPLETE = Proof(
    "Prove that M is sufficient and complete. Write its density as C(θ)h(m) for m > θ, where C and h are positive, "
    "and suppose that E[g(M)] = 0 for every θ > 0.",
    conditions={
        "every": "The mean is zero for every θ > 0",
        "positive": "C and h are positive",
        "factors": "The factorisation theorem",
    },
    steps=[
        TrueStep(
            "sufficient",
            "The likelihood is 1/Πyᵢ³ times a function of θ and m, which is 0 for θ > m. So M is sufficient.",
            uses="factors",
        ),
        TrueStep(
            "integral", "The integral of g(m)h(m) over m > θ is zero, whatever θ is.", uses="every", may_use="positive"
        ),
        TrueStep(
            "slope",
            "Differentiate in the lower limit: g(θ)h(θ) = 0 for almost every θ > 0.",
            after="integral",
            may_use="every",
        ),
        TrueStep("zero", "So g is zero almost everywhere on the positive axis.", after="slope", uses="positive"),
        TrueStep(
            "end", "M has a density, so g(M) = 0 with probability 1. So M has both properties.", after="zero sufficient"
        ),
        FalseStep(
            "A function whose integral against a positive weight is zero must itself be zero.",
            "Its positive and negative parts can cancel. It takes the integrals for all θ to rule that out.",
            uses="positive",
        ),
        FalseStep(
            "The laws of M form a full exponential family, with canonical parameter log θ.",
            "The support moves with θ, which no exponential family allows.",
            uses="factors",
        ),
    ],
    solution="The parameter enters the integral only through its limit, so differentiating recovers the integrand. "
    "For a g that is not continuous this holds almost everywhere, which is enough.",
)

BEST = Blanks(
    "Find the best unbiased estimator of θ, and its variance.",
    blanks={
        "estimator": Formula(
            answer="(2n - 1) M/(2n)",
            symbols={"M": (0.5, 4), "n": (2, 9)},
            traps=[Trap("M", "That is the MLE, which is always above θ.")],
            carry=Carry(["mean"], lambda mean: solved(f"{mean} - M", "theta")),
        ),
        "variance": Formula(
            answer="theta^2/(4n (n - 1))",
            symbols=SYMBOLS,
            known={"E(M²)": "n theta^2/(n - 1)", "var(M)": "n theta^2/((n - 1) (2n - 1)^2)"},
            traps=[
                Trap("theta^2/(4n)", "That is the Cramér–Rao formula, which fails when the support moves."),
                Trap("theta^2/(4n^2)", "That holds only for large n. The exact value is a little more."),
            ],
        ),
    },
    solution="(2n − 1)M/(2n) is an unbiased function of a complete sufficient statistic, so it is best. E(M²) = "
    "nθ²/(n − 1), so the variance is θ²{(2n − 1)²/(4n(n − 1)) − 1} = θ²/{4n(n − 1)}. It falls like 1/n², which no "
    "regular model allows. Ȳ/2 is unbiased too, but has an infinite variance.",
)

TAIL = Blanks(
    "A lander is in danger from craters wider than a given c, which need not exceed θ. Find the best unbiased "
    "estimator of pr(Y > c), when M is below c and when M is above c.",
    blanks={
        "below": Formula(
            answer="(1 - 1/n) (M/c)^2",
            symbols={"M": (0.5, 2), "c": (2, 5), "n": (2, 9)},
            known={"the chance that the first is not the least": "1 - 1/n"},
            traps=[
                Trap("(M/c)^2", "That is the MLE. Given M, one of the n craters is no wider than M."),
                Trap("((2n - 1) M/(2n c))^2", "A function of an unbiased estimator is not unbiased."),
            ],
        ),
        "above": Number(answer=1, traps=[Trap(0, "Then every crater in the sample is wider than c.")]),
    },
    solution="Condition the indicator of Y₁ > c on M. With chance 1/n, Y₁ is M itself. Otherwise it has the law of Y "
    "given Y > M, and exceeds c > M with chance (M/c)². So the estimator is (1 − 1/n)(M/c)² if M < c. If M > c, then "
    "Y₁ > c for certain, and it is 1. It is an unbiased function of M, and so is best.",
)

NARROWED = Choice(
    "Suppose that we knew that θ ≤ 1. Which of these would then be true?",
    options=[
        Option("M is still sufficient", "The factorisation holds on any part of the range of θ.", right=True),
        Option("M is still complete", "Above 1, the density of M has the same shape for every θ."),
        Option("The estimator of (c) is still unbiased", "Its mean is θ at each θ that is left.", right=True),
        Option("The estimator of (c) is still best", "Its variation above M = 1 is now pure noise."),
    ],
    several=True,
    solution="Given M > 1, the law of M is free of θ. So any function that is zero below 1, and has mean zero under "
    "that law, is an unbiased estimator of zero. Now min(M, 1) is sufficient. Conditioning on it replaces the "
    "estimator by a constant when M > 1, which keeps the mean and lowers the variance.",
)


def problem() -> Problem:
    parts = [
        Part(LAW, marks=(2, 2), reread=["non-regular/How good is the estimate?"]),
        Part(
            COMPLETE,
            marks=4,
            reread=["sufficiency/The factorisation theorem", "completeness/The largest of a uniform sample"],
        ),
        Part(BEST, marks=(2, 3), reread=["unbiased-estimation/The Lehmann–Scheffé theorem", "non-regular/Rate n"]),
        Part(TAIL, marks=(4, 1), reread=["unbiased-estimation/Start crudely, then condition"]),
        Part(NARROWED, marks=2, reread=["completeness/Too few values of θ"]),
    ]
    return Problem("The smallest crater", STEM, parts)

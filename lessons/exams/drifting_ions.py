"""From sufficiency to the best unbiased estimator, in a regular model: the drift behind a first passage time."""

from tui_infer.course.kit import *

STEM = """An ion diffuses along a tube of length 1, with drift θ > 0. The time Y that it takes to reach the end has
density

    f(y; θ) = (2πy³)^(−1/2) exp{−(1 − θy)²/(2y)},      y > 0.

There are n ≥ 2 independent times, with total S. You may use the fact that f integrates to 1 for every θ > 0."""

SYMBOLS = {"theta": (0.3, 4), "n": (2, 12)}

REDUCE = Choice(
    "Which of these are both sufficient and complete?",
    options=[
        Option("Ȳ", "It is the canonical statistic, and −θ²/2 fills an interval.", right=True),
        Option("1/S", "A one-to-one function of S keeps both properties.", right=True),
        Option("Σ(1/Yᵢ)", "Its coefficient in the exponent is free of θ, so it is not sufficient."),
        Option("The pair S and Σ(1/Yᵢ)", "Sufficient, but Σ(1/Yᵢ) − n²/S is ancillary, so it is not complete."),
    ],
    several=True,
    solution="The exponent is nθ − θ²S/2 − Σ1/(2yᵢ). The last term is free of θ, so S is sufficient by factorisation. "
    "This is a full exponential family, whose canonical parameter −θ²/2 fills an open interval, so S is complete.",
)

TRANSFORM = Formula(
    "Find E[exp(−tS)], for t > 0.",
    answer="exp(n (theta - sqrt(theta^2 + 2t)))",
    symbols={"theta": (0.3, 2), "n": (2, 6), "t": (0.1, 2)},
    known={
        "the tilted drift": "sqrt(theta^2 + 2t)",
        "the transform of one time": "exp(theta - sqrt(theta^2 + 2t))",
    },
    traps=[
        Trap("exp(theta - sqrt(theta^2 + 2t))", "That is for one time. S is a sum of n."),
        Trap("exp(n (theta - sqrt(theta^2 + t)))", "The coefficient of y is θ²/2, so adding t adds 2t to θ²."),
    ],
    solution="Put u = √(θ² + 2t). Then exp(−ty)f(y; θ) = exp(θ − u)f(y; u), which integrates to exp(θ − u). The n "
    "times are independent, so the transform of S is exp{n(θ − u)}.",
)

BEST = Blanks(
    "The maximum likelihood estimator is n/S. Find its mean, by integrating (b) over t > 0. Hence give the best "
    "unbiased estimator of θ.",
    blanks={
        "mean": Formula(
            answer="theta + 1/n",
            symbols=SYMBOLS,
            known={"E(1/S)": "theta/n + 1/n^2"},
            traps=[
                Trap("theta", "That is n/E(S). The mean of a reciprocal is larger."),
                Trap("theta + 1", "That is for n = 1."),
            ],
        ),
        "estimator": Formula(
            answer="n/S - 1/n",
            symbols={"n": (2, 12), "S": (0.5, 9)},
            traps=[Trap("(n - 1)/S", "That mends an exponential rate. Here the bias is added, and not a factor.")],
            carry=Carry(["mean"], lambda mean: solved(f"{mean} - n/S", "theta")),
        ),
    },
    solution="""The integral of exp(−tS) over t is 1/S. With u as in (b), dt = u du, so

    E(1/S) = ∫_θ^∞ u exp{n(θ − u)} du = θ/n + 1/n².

So n/S has mean θ + 1/n. Then n/S − 1/n is unbiased, and is a function of a complete sufficient statistic. By the
Lehmann–Scheffé theorem it is best.""",
)

VARIANCE = Blanks(
    "Find the variance of that estimator, and the Cramér–Rao bound for it. The integral of t exp(−tS) over t > 0 is "
    "1/S².",
    blanks={
        "variance": Formula(
            answer="theta/n + 2/n^2",
            symbols=SYMBOLS,
            known={"E(1/S²)": "theta^2/n^2 + 3 theta/n^3 + 3/n^4"},
            traps=[
                Trap("theta/n", "That is the limit's variance. The exact one has another term."),
                Trap("theta/n + 3/n^2", "That is the mean squared error of n/S. Take off the squared bias."),
            ],
        ),
        "bound": Formula(
            answer="theta/n",
            symbols=SYMBOLS,
            known={"E(S)": "n/theta"},
            bound="lower",
            traps=[Trap("1/(n theta^3)", "That is the bound for the mean time, 1/θ.")],
        ),
    },
    solution="""Put u = θ + v, so that t = θv + v²/2. Then

    E(1/S²) = ∫_0^∞ (θv + v²/2)(θ + v) exp(−nv) dv = θ²/n² + 3θ/n³ + 3/n⁴.

Multiply by n², and take off (θ + 1/n)², to get θ/n + 2/n². The score is n − θS, so E(S) = n/θ, and this is also the
information. The bound is θ/n. Since even the best estimator misses it, no unbiased estimator attains it.""",
)

NEGATIVE = Proof(
    "A drift is positive. Prove that no unbiased estimator T of θ can be positive with probability 1. Let V be a "
    "complete sufficient statistic. You may assume that some unbiased b(V) can be negative.",
    conditions={
        "sufficient": "V is sufficient",
        "complete": "V is complete",
        "unbiased": "T is unbiased",
        "tail": "b(V) is negative with positive probability",
    },
    steps=[
        TrueStep("statistic", "The function g(V) = E(T | V) does not depend on θ.", uses="sufficient"),
        TrueStep(
            "zero", "g(V) − b(V) has mean zero for every θ.", after="statistic", uses="unbiased", may_use="sufficient"
        ),
        TrueStep("same", "So g(V) = b(V) with probability 1.", after="zero", uses="complete"),
        TrueStep(
            "end",
            "So g(V) is negative with positive probability, which it could not be if T were positive.",
            after="same",
            uses="tail",
        ),
        FalseStep(
            "T − b(V) has mean zero for every θ, so T = b(V) with probability 1.",
            "Completeness speaks only of functions of V, and T need not be one. For example, 1/Y₁ − 1 is unbiased.",
            uses="complete",
        ),
        FalseStep(
            "The positive part of b(V) is closer to θ, so it is unbiased with a smaller variance.",
            "It is closer, but raising the negative values raises the mean above θ.",
            uses="tail",
        ),
    ],
    solution="Conditioning on V keeps an estimator unbiased and keeps it positive, but can lead only to the one "
    "unbiased function of V. By (c), that is negative when S > n². So we must "
    "choose between no bias and a possible value.",
)


def problem() -> Problem:
    parts = [
        Part(REDUCE, marks=2, reread=["completeness/Full exponential families"]),
        Part(TRANSFORM, marks=3, reread=["exponential-families/What k knows"]),
        Part(BEST, marks=(3, 2), reread=["unbiased-estimation/The Lehmann–Scheffé theorem"]),
        Part(VARIANCE, marks=(4, 2), reread=["unbiased-estimation/Is the information bound attained?"]),
        Part(
            NEGATIVE,
            marks=4,
            reread=["unbiased-estimation/Start crudely, then condition", "unbiased-estimation/The best of a bad lot"],
        ),
    ]
    return Problem("Drifting ions", STEM, parts)

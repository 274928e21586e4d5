"""From sufficiency to the best unbiased estimator, in a regular model: the location of Gumbel's law."""

from tui_infer.course.kit import *

STEM = """A bridge's designer has the strongest gust of each of n ≥ 2 years. In suitable units they are independent,
with

    pr(Y ≤ y) = exp{−exp(μ − y)},

for all real y, where μ is unknown. Write S = Σexp(−Yᵢ). You may type `gamma`, and the first two derivatives of its
logarithm, `digamma` and `trigamma`."""

N, MU = {"n": (2, 12)}, {"mu": (-1, 2)}

REDUCE = Choice(
    "Which of these are both sufficient and complete?",
    options=[
        Option("log S", "It is a one-to-one function of the canonical statistic.", right=True),
        Option("The maximum likelihood estimator of μ", "It is log(n/S).", right=True),
        Option("Ȳ", "The likelihood's shape depends on S, which Ȳ does not determine. So it is not sufficient."),
        Option("The pair S and Ȳ", "It is sufficient, but Ȳ + log S is ancillary, so it is not complete."),
    ],
    several=True,
    solution="The log likelihood is nμ − S exp(μ) − Σyᵢ, so S is sufficient by factorisation. This is a full "
    "exponential family, whose canonical parameter −exp(μ) fills an open interval, so S is complete. Both properties "
    "pass to any one-to-one function of S, such as the MLE, log(n/S).",
)

TRANSFORM = Formula(
    "Find the cumulant generating function of log S, K(t) = log E(Sᵗ), for t > −n.",
    answer="lgamma(n + t) - lgamma(n) - mu t",
    symbols=N | MU | {"t": (0.2, 3)},
    known={"the mean of the power": "exp(-mu t) gamma(n + t)/gamma(n)"},
    traps=[
        Trap("lgamma(n + t) - lgamma(n) + mu t", "Each term has rate exp(μ), and so mean exp(−μ)."),
        Trap("n lgamma(1 + t) - n mu t", "That is for the sum of the logs, and not the log of the sum."),
    ],
    solution="pr{exp(−Y) > x} = pr(Y < −log x) = exp{−x exp(μ)}. So each term of S is exponential with rate exp(μ), "
    "and S is gamma with shape n. The gamma integral gives E(Sᵗ) = exp(−μt)Γ(n + t)/Γ(n).",
)


def cumulant(transform: str, order: int) -> str:
    return cumulant(derivative(transform, "t"), order - 1) if order else substituted(transform, t=0)


BEST = Blanks(
    "Find the best unbiased estimator T of μ, and the bias of the maximum likelihood estimator.",
    blanks={
        "estimator": Formula(
            answer="digamma(n) - log(S)",
            symbols=N | {"S": (0.5, 9)},
            known={"the mean of log S": "digamma(n) - mu"},
            traps=[
                Trap("log((n - 1)/S)", "(n − 1)/S is unbiased for exp(μ), but its log is not unbiased for μ."),
                Trap("log(n/S)", "That is the MLE, which is biased."),
            ],
            carry=Carry(["b"], lambda transform: solved(f"{cumulant(transform, 1)} - log(S)", "mu")),
        ),
        "bias": Formula(
            answer="log(n) - digamma(n)",
            symbols=N,
            traps=[Trap("1/(2n)", "That is only its first term for large n.")],
            carry=Carry(["estimator"], lambda best: f"log(n) - {substituted(best, S=1)}"),
        ),
    },
    solution="E(log S) = K′(0) = digamma(n) − μ. So T = digamma(n) − log S is unbiased. It is a function of a complete "
    "sufficient statistic, so by the Lehmann–Scheffé theorem it is best. The MLE exceeds it by log n − digamma(n), "
    "which is about 1/(2n).",
)

VARIANCE = Blanks(
    "Find the variance of T, and the Cramér–Rao bound for it.",
    blanks={
        "variance": Formula(
            answer="trigamma(n)",
            symbols=N,
            traps=[Trap("pi^2/(6n)", "That is the variance of Ȳ.")],
            carry=Carry(["b"], lambda transform: substituted(cumulant(transform, 2), mu=0)),
        ),
        "bound": Formula(
            answer="1/n",
            symbols=N | MU,
            known={"the information": "n"},
            bound="lower",
            traps=[Trap("exp(2 mu)/n", "That is the bound for exp(μ).")],
        ),
    },
    solution="The variance is K″(0) = trigamma(n). The score is n − S exp(μ), whose variance is n, so the bound is "
    "1/n. Now trigamma(n) = 1/n² + 1/(n + 1)² + ⋯, which exceeds the integral of 1/x² from n, or 1/n. Since even the "
    "best estimator misses the bound, no unbiased estimator attains it.",
)

blank = formulas_in({"u": (2, 5), "v": (0.3, 1.5)})
RIVAL = Proof(
    "The designer prefers U = Ȳ − c, with the constant c that makes it unbiased. Prove that U − T is independent of T, "
    "and find the correlation of U and T. Write u and v for their variances.",
    conditions={
        "location": "The law of the Yᵢ − μ is free of μ",
        "complete": "T is complete and sufficient",
        "basu": "Basu's theorem",
    },
    steps=[
        TrueStep("shift", "Adding a constant to every Yᵢ adds it to both U and T, and so leaves U − T unchanged."),
        TrueStep("ancillary", "So U − T is ancillary.", after="shift", uses="location"),
        TrueStep(
            "independent", "So it is independent of T.", after="ancillary", uses="complete basu", may_use="location"
        ),
        TrueStep(
            "end",
            "Write U as T + (U − T), to find its covariance with T. The correlation is ___.",
            after="independent",
            formula=blank("sqrt(v/u)", Trap("v/u", "Divide the covariance, v, by both standard deviations.")),
            may_use="basu complete",
        ),
        FalseStep(
            "U − T has mean zero for every μ, so it is zero with probability 1.",
            "Completeness speaks only of functions of T, and U is not one.",
            uses="complete",
        ),
        FalseStep(
            "U − T is also independent of U, so their covariance is ___.",
            "U is not sufficient, so Basu's theorem does not apply. That covariance is u − v.",
            formula=blank("0"),
            uses="basu",
        ),
    ],
    solution="So U is T plus independent noise, and conditioning on T just removes the noise. Here u = π²/(6n), so in "
    "large samples v/u is 0.61: the mean wastes two years in five.",
)


def problem() -> Problem:
    parts = [
        Part(
            REDUCE, marks=2, reread=["sufficiency/The factorisation theorem", "completeness/Full exponential families"]
        ),
        Part(TRANSFORM, marks=4, reread=["exponential-families/What k knows"]),
        Part(BEST, marks=(3, 2), reread=["unbiased-estimation/The Lehmann–Scheffé theorem"]),
        Part(VARIANCE, marks=(2, 2), reread=["unbiased-estimation/Is the information bound attained?"]),
        Part(RIVAL, marks=5, reread=["completeness/Basu's theorem"]),
    ]
    return Problem("The strongest gust", STEM, parts)

"""A wrong model: its limit, the sandwich, and the true size of a test."""

from tui_infer.core.distributions import ChiSquared
from tui_infer.course.kit import *

STEM = """A hydrologist takes yearly flood peaks Y₁, …, Yₙ to be independent, with

    pr(Y ≤ y) = exp(−θ/y),      y > 0,  θ > 0.

From part (b) on she is wrong. They are independent, but have the gamma density y^(k − 1) exp(−y/s)/{Γ(k)sᵏ}, with k >
2."""

THETA, GAMMA = {"theta": (0.3, 4)}, {"k": (2.3, 9), "s": (0.3, 4)}
SAMPLE = {"y": (0.3, 6)}
CUT = float(ChiSquared(1).quantile(0.95))

FIT = Blanks(
    "Under her model, give the score U(θ) for the sample, and the maximum likelihood estimate θ̂.",
    blanks={
        "score": Formula(
            answer="n/theta - sum(1/y_i)",
            symbols=THETA,
            known={"l(θ)": "n log(theta) - theta sum(1/y_i)"},
            sample=SAMPLE,
            traps=[
                Trap("-sum(1/y_i)", "That starts from the distribution function. Differentiate it in y first."),
                Trap("n/theta - n/ybar", "The sum of reciprocals is not n over the mean."),
            ],
        ),
        "MLE": Formula(
            answer="n/sum(1/y_i)",
            symbols={},
            sample=SAMPLE,
            traps=[Trap("ybar", "The mean of the reciprocals is not the reciprocal of the mean.")],
            carry=Carry(["score"], lambda score: solved(f"theta {score}", "theta")),
        ),
    },
    solution="The density is θy⁻² exp(−θ/y), so l = n log θ − θΣ(1/yᵢ) and U = n/θ − Σ(1/yᵢ). This falls through zero "
    "at θ̂ = n/Σ(1/yᵢ), the harmonic mean.",
)

LIMIT = Formula(
    "Find the value θ₀ to which θ̂ converges as n grows.",
    answer="(k - 1) s",
    symbols=GAMMA,
    known={"E(1/Y)": "1/((k - 1) s)"},
    traps=[
        Trap("k s", "That is E(Y). The limit is 1/E(1/Y), which is smaller."),
        Trap("1/((k - 1) s)", "That is E(1/Y). Take its reciprocal."),
        Trap("(k - 1)/s", "Here s is a scale, not a rate."),
    ],
    solution="The limit makes the score's true mean zero: 1/θ₀ = E(1/Y). The gamma integral gives E(Yʳ) = "
    "sʳΓ(k + r)/Γ(k), so E(1/Y) = 1/{(k − 1)s} and θ₀ = (k − 1)s. This is the member of her family that is nearest to "
    "the truth, by the Kullback–Leibler discrepancy.",
)

SANDWICH = Blanks(
    "Give the true variance of one peak's score at θ₀. Then give the variance of the normal limit of √n(θ̂ − θ₀).",
    blanks={
        "score variance": Formula(
            answer="1/((k - 1)^2 (k - 2) s^2)",
            symbols=GAMMA,
            known={"E(1/Y²)": "1/((k - 1) (k - 2) s^2)"},
            traps=[
                Trap("1/((k - 1)^2 s^2)", "That is 1/θ₀², from the information identity, which needs a true model."),
                Trap("1/((k - 1)(k - 2) s^2)", "That is the mean of 1/Y². Take off the squared mean of 1/Y."),
            ],
        ),
        "limit variance": Formula(
            answer="(k - 1)^2 s^2/(k - 2)",
            symbols=GAMMA,
            known={"the sensitivity": "1/((k - 1)^2 s^2)"},
            traps=[
                Trap("(k - 1)^2 s^2", "That is what her model says. Use the sandwich."),
                Trap("(k - 1)^2 (k - 2) s^2", "That inverts the score's variance. It belongs on top."),
            ],
            carry=Carry(["b", "score variance"], lambda limit, variance: f"{limit}^4 {variance}"),
        ),
    },
    solution="""One score is 1/θ₀ − 1/Y, so its variance is

    var(1/Y) = 1/{(k − 1)(k − 2)s²} − 1/{(k − 1)²s²} = 1/{(k − 1)²(k − 2)s²}.

Minus its derivative is 1/θ₀², whatever the data. The sandwich is θ₀⁴ var(1/Y) = (k − 1)²s²/(k − 2).""",
)

MEANING = Choice(
    "Which of these are true?",
    options=[
        Option("For one k, her usual interval covers θ₀ at the right rate in the limit", "At k = 3.", right=True),
        Option("For that k, her model is true", "The two variances agree there, but the laws still differ."),
        Option("A wrong model always makes the usual interval too short", "For k > 3 it is too long."),
        Option(
            "With the sandwich, she gets valid limits for the chance that a flood exceeds a given height",
            "It gives valid limits for θ₀, but 1 − exp(−θ₀/y) is not the true chance.",
        ),
        Option(
            "If 1 < k ≤ 2, θ̂ would still converge, but the sandwich variance would be infinite",
            "Then 1/Y has a mean and no variance.",
            right=True,
        ),
    ],
    several=True,
    solution="The true variance is 1/(k − 2) times the model's. So her interval is too short for k < 3, too long for "
    "k > 3, and right at k = 3, though the model is still false. The sandwich mends the variance of θ̂, and not what θ₀ "
    "means: her tail falls like θ₀/y, and the true one exponentially. For 1 < k ≤ 2, E(1/Y) is finite, so the law of "
    "large numbers applies, but var(1/Y) is not.",
)


def size(k: float) -> Number:
    def rejects(factor: float, cut: float = CUT) -> float:
        return float(ChiSquared(1).sf(cut / factor))

    factor = 1 / (k - 2)
    return Number(
        f"Let k = {k:g}. She rejects the value θ₀ if her likelihood ratio statistic exceeds 3.8415. In the limit, how "
        "often does she? You can type `Phi(x)`.",
        answer=rejects(factor),
        also=[rejects(factor, 3.8415), rejects(factor, 1.96**2)],
        traps=[
            Trap(0.05, "That needs W_L to be χ²₁, and so the information identity."),
            Trap(rejects(factor**2), "The variance is out by 1/(k − 2), so the standard error is out by its root."),
            Trap(rejects(factor) / 2, "W_L is large when θ̂ errs in either direction."),
        ],
        carry=Carry(["b", "limit variance"], lambda limit, v: rejects(value_at(f"{v}/{limit}^2", k=k, s=1))),
        solution="Near its peak the log likelihood is a parabola, so W_L ≈ n(θ̂ − θ₀)²/θ₀². By (c) this tends to χ²₁ "
        f"times 1/(k − 2) = {number(factor)}. She rejects with probability 2Φ(−1.96√{k - 2:.2g}) = "
        f"{number(rejects(factor))}.",
    )


def problem(rng: Generator) -> Problem:
    k = float(rng.choice([2.2, 2.25, 2.3, 2.4, 2.6, 2.7]))
    parts = [
        Part(FIT, marks=(2, 2), reread=["score/The score equation"]),
        Part(LIMIT, marks=3, reread=["wrong-model/The nearest wrong model"]),
        Part(SANDWICH, marks=(3, 3), reread=["wrong-model/The sandwich"]),
        Part(
            size(k),
            marks=4,
            reread=["three-tests/Why they agree, and why the 2", "wrong-model/The coverage in the limit"],
        ),
        Part(MEANING, marks=3, reread=["wrong-model/What it cannot mend"]),
    ]
    return Problem("Floods, by the wrong model", STEM, parts)

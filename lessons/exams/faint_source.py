"""A boundary, by both schools: a Poisson signal over a known background."""

from math import log, sqrt

from tui_infer.core.distributions import ChiSquared
from tui_infer.course.kit import *

STEM = """A detector's count Y is Poisson with mean b + θ. The background b > 0 is known, and θ ≥ 0 is the strength of a
source that may not exist."""

B, THETA = {"b": (0.3, 2.2)}, {"theta": (0.1, 6)}

ESTIMATE = Formula(
    "Give the maximum likelihood estimate of θ, in a form that holds for every count y.",
    answer="max(y - b, 0)",
    symbols={"y": (0, 9), "b": (1, 8)},
    known={"l(θ)": "y log(b + theta) - theta", "U(θ)": "y/(b + theta) - 1"},
    traps=[Trap("y - b", "That is negative when y < b, and θ cannot be.")],
    solution="l(θ) = y log(b + θ) − θ rises until b + θ = y, and then falls. If y < b it falls from the start. So θ̂ = "
    "max(y − b, 0).",
)

NOTHING = Blanks(
    "Nothing is counted: y = 0. Give the upper 1 − α confidence limit, which is the θ at which so small a count has "
    "probability α. Then give the upper 1 − α posterior limit, under a flat prior on θ ≥ 0.",
    blanks={
        "confidence": Formula(
            answer="-log(alpha) - b",
            symbols=B | {"alpha": (0.005, 0.1)},
            known={"the chance of a zero": "exp(-b - theta)"},
            bound="upper",
            traps=[
                Trap("-log(alpha)", "That is the limit for the whole mean, b + θ."),
                Trap("-log(1 - alpha) - b", "The chance of a zero is to be α, not 1 − α."),
            ],
        ),
        "posterior": Formula(
            answer="-log(alpha)",
            symbols=B | {"alpha": (0.005, 0.1)},
            known={"the posterior density": "exp(-theta)"},
            bound="upper",
            traps=[Trap("-log(alpha) - b", "That lets the prior run down to θ = −b. Normalise over θ ≥ 0.")],
        ),
    },
    solution="pr(Y = 0) = exp(−b − θ) equals α at θ = −log α − b. The posterior is proportional to the same function, "
    "but exp(−b) cancels, and leaves the unit exponential. Its upper limit is −log α, whatever the background.",
)

ONE = Blanks(
    "Now y = 1. Give the posterior mean of θ under the flat prior. Then give the Bayes factor in favour of θ = 0, "
    "against the alternative that θ has an exponential prior with mean m.",
    blanks={
        "mean": Formula(
            answer="(b + 2)/(b + 1)",
            symbols=B,
            known={"L(θ)": "(b + theta) exp(-theta)"},
            traps=[
                Trap("2 - b", "That lets the prior run down to θ = −b."),
                Trap("b + 2", "Divide by the integral of (b + θ) exp(−θ)."),
            ],
        ),
        "factor": Formula(
            answer="b (1 + m)^2/(b (1 + m) + m)",
            symbols=B | {"m": (0.3, 9)},
            known={"the null likelihood": "b exp(-b)", "the average likelihood": "exp(-b) (b/(1 + m) + m/(1 + m)^2)"},
            traps=[
                Trap("(b (1 + m) + m)/(b (1 + m)^2)", "That is the factor against θ = 0."),
                Trap("b exp(m)/(b + m)", "That puts θ = m. Average the likelihood over the prior."),
                Trap("b (1 + m)^2/(m (b (1 + m) + m))", "The prior's density has a factor 1/m."),
            ],
        ),
    },
    solution="""Apart from exp(−b), the likelihood is (b + θ) exp(−θ). Its integral is b + 1, and that of θ times it is
b + 2, so the mean is (b + 2)/(b + 1). Its average over the exponential prior is

    ∫ (b + θ) exp(−θ − θ/m) dθ / m = b/(1 + m) + m/(1 + m)².

At θ = 0 it is b. The ratio is B₀₁ = b(1 + m)²/{b(1 + m) + m}.""",
)

COMMENT = Prose(
    "Comment on the two limits in (b) when b = 4 and α = 0.05. Why can the flat prior serve for a limit, but not for "
    "the Bayes factor in (c)?",
    solution="The confidence limit is 3.00 − 4 < 0, so the set is empty. The method still covers at least 95% of the "
    "time, but this is a sample on which we know that it has failed, so that figure is not relevant to it. The "
    "posterior limit, 3.00, respects θ ≥ 0. It is free of b because a count of zero shows that no background event "
    "occurred, and the likelihood is the same shape for every b. A flat prior's arbitrary height cancels from a "
    "posterior, but not from a Bayes factor: as m grows, B₀₁ grows without limit, whatever the data.",
    points=[
        "The confidence limit is negative, so the set is empty",
        "Its coverage is right in the long run, but is not relevant to this sample",
        "The posterior limit keeps to θ ≥ 0, and is free of b because the likelihood's shape is",
        "The flat prior's arbitrary constant cancels from a posterior, but not from a Bayes factor",
    ],
)


def excess(y: int, b: int) -> Blanks:
    statistic = 2 * (y * log(y / b) - (y - b))

    def p_value(w: float) -> float:
        return float(ChiSquared(1).sf(w)) / 2

    return Blanks(
        f"A longer run has b = {b} and y = {y}. Give the likelihood ratio statistic W_L for θ = 0, and the p-value "
        f"from its limiting law as b grows. You can type `Phi(x)`.",
        blanks={
            "statistic": Number(
                answer=statistic,
                traps=[
                    Trap((y - b) ** 2 / b, "That is the score statistic."),
                    Trap(2 * y * log(y / b), "The log likelihood also has the term −θ."),
                ],
            ),
            "p-value": Number(
                answer=p_value(statistic),
                traps=[Trap(2 * p_value(statistic), "θ = 0 is on the boundary, so W_L is zero half the time.")],
                carry=Carry(["statistic"], p_value),
            ),
        },
        solution=f"W_L = 2[{y} log({y}/{b}) − {y - b}] = {number(statistic)}. If θ = 0 then Y < b about half the time, "
        "and then θ̂ = 0 and W_L = 0. So the limiting law is an equal mixture of 0 and χ²₁, and the p-value is "
        f"Φ(−√W_L) = {number(p_value(statistic))}.",
    )


def problem(rng: Generator) -> Problem:
    b = int(rng.integers(30, 81))
    y = b + round(sqrt(b) * rng.uniform(1.8, 2.8))
    parts = [
        Part(ESTIMATE, marks=2, reread=["boundary/A simpler boundary"]),
        Part(
            NOTHING,
            marks=(2, 2),
            reread=["rates-and-proportions/A flight without failure", "posterior/Limits from the posterior"],
        ),
        Part(ONE, marks=(2, 4), reread=["posterior/Bayes' theorem", "tests-and-bayes-factors/The Bayes factor"]),
        Part(excess(y, b), marks=(2, 2), reread=["boundary/Half and half"]),
        Part(COMMENT, marks=4, reread=["relevance/The relevant long run", "tests-and-bayes-factors/Why they part"]),
    ]
    return Problem("A faint source", STEM, parts)

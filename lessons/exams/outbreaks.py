"""One model, from sufficiency to a limit law: the Borel distribution."""

from math import exp, log, sqrt

from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *

THETA, N, SAMPLE = {"theta": (0.05, 0.95)}, {"n": (2, 60)}, {"y": (1.1, 9)}
Z = float(Normal().quantile(0.975))

STEM = """Each case of a disease causes a Poisson number of others, with mean θ, where 0 < θ < 1. The size Y of an
outbreak, counting its first case, then has

    pr(Y = y) = exp(−θy)(θy)^(y − 1)/y!,      y = 1, 2, ….

The sizes y₁, …, yₙ of n ≥ 2 independent outbreaks have mean ȳ > 1."""

ESTIMATE = Blanks(
    "Give the log likelihood l(θ), and the maximum likelihood estimate θ̂.",
    blanks={
        "l(θ)": Formula(
            answer="(sum(y_i) - n) log(theta) - theta sum(y_i)",
            symbols=THETA,
            known={"L(θ)": "theta^(sum(y_i) - n) exp(-theta sum(y_i))"},
            sample=SAMPLE,
            up_to_constant_in="theta",
            traps=[
                Trap("(sum(y_i) - 1) log(theta) - theta sum(y_i)", "Each outbreak has the power yᵢ − 1, so n is lost."),
                Trap("(sum(y_i) - n) log(theta) - n theta", "The exponent is −θy here, and not the Poisson's −θ."),
            ],
        ),
        "MLE": Formula(
            answer="1 - 1/ybar",
            symbols={},
            known={"U(θ)": "(sum(y_i) - n)/theta - sum(y_i)"},
            sample=SAMPLE,
            traps=[
                Trap("ybar - 1", "That counts every later case as caused by the first. It can exceed 1."),
                Trap("1 - 1/sum(y_i)", "There are n first cases, not one."),
            ],
            carry=Carry(["l(θ)"], lambda loglik: solved(f"theta {derivative(loglik, 'theta')}", "theta")),
        ),
    },
    solution="""One outbreak gives (y − 1) log θ − θy, and terms free of θ. Adding,

    l(θ) = (Σyᵢ − n) log θ − θΣyᵢ.

The score (Σyᵢ − n)/θ − Σyᵢ falls steadily, and is zero at θ̂ = 1 − 1/ȳ: the share of cases that were caused by
others.""",
)

SUFFICIENT = Choice(
    "With n fixed, which of these are minimal sufficient for θ?",
    options=[
        Option("Σ(yᵢ − 1) log yᵢ", "It separates (1, 3) from (2, 2), whose likelihoods are proportional."),
        Option("log ȳ", "It is a one-to-one function of Σyᵢ.", right=True),
        Option("The pair (Σyᵢ, Πyᵢ!)", "It is sufficient, but it separates samples with proportional likelihoods."),
        Option("The number of cases that were not first cases", "It is Σyᵢ − n.", right=True),
        Option("The sizes in increasing order", "They are sufficient, but can be reduced further."),
        Option("The number of outbreaks with only one case", "That does not fix Σyᵢ, so it is not sufficient."),
    ],
    several=True,
    solution="For two samples of size n, the ratio of the likelihoods is a constant times {θ exp(−θ)}ᵈ, where d is the "
    "difference of their totals. This is free of θ just when d = 0. So Σyᵢ is minimal sufficient, and so is any "
    "one-to-one function of it.",
)

MOMENTS = Blanks(
    "Without summing a series, find E(Y), the expected information i(θ) in the whole sample, and var(Y).",
    blanks={
        "mean": Formula(
            answer="1/(1 - theta)",
            symbols=THETA,
            known={"the score of one outbreak": "(y - 1)/theta - y"},
            traps=[
                Trap("1 + theta", "That stops after one generation of cases."),
                Trap("theta/(1 - theta)", "That leaves out the first case."),
            ],
        ),
        "information": Formula(
            answer="n/(theta (1 - theta))",
            symbols=THETA | N,
            known={"j(θ)": "(sum(y_i) - n)/theta^2"},
            traps=[
                Trap("1/(theta (1 - theta))", "That is the information in one outbreak."),
                Trap("n/(theta^2 (1 - theta))", "The observed information has Σyᵢ − n on top, not Σyᵢ."),
            ],
            carry=Carry(["mean"], lambda mean: f"n ({mean} - 1)/theta^2"),
        ),
        "variance": Formula(
            answer="theta/(1 - theta)^3",
            symbols=THETA,
            known={"the variance of one score": "1/(theta (1 - theta))"},
            traps=[
                Trap("1/(1 - theta)^2", "That is the mean's slope in θ. The canonical parameter is log θ − θ."),
                Trap("theta (1 - theta)", "That is 1/i for one outbreak, which belongs to θ̂ and not to Y."),
            ],
            carry=Carry(["information"], lambda i: f"{substituted(i, n=1)} theta^2/(1 - theta)^2"),
        ),
    },
    solution="""One outbreak has the score u = Y(1 − θ)/θ − 1/θ. Its mean is zero, so E(Y) = 1/(1 − θ). Next,

    i(θ) = n{E(Y) − 1}/θ² = n/{θ(1 − θ)}.

By the information identity var(u) = var(Y)(1 − θ)²/θ² is i(θ)/n, so var(Y) = θ/(1 − θ)³.""",
)

LIMIT = Formula(
    "Let μ = E(Y), and let μ̂ be its MLE. As n grows, √n(log μ̂ − log μ) tends in law to N(0, v). Find v in terms of θ.",
    answer="theta/(1 - theta)",
    symbols=THETA,
    known={"the limiting variance for θ": "theta (1 - theta)"},
    traps=[
        Trap("theta (1 - theta)", "That is for θ̂. Multiply by the square of the derivative of log μ."),
        Trap("theta/(1 - theta)^3", "That is for μ̂. Now take logarithms."),
        Trap("theta", "The derivative of log μ must be squared."),
    ],
    carry=Carry(
        ["mean", "information"], lambda mean, i: f"{derivative(f'log{mean}', 'theta')}^2/{substituted(i, n=1)}"
    ),
    solution="√n(θ̂ − θ) has limiting variance n/i(θ) = θ(1 − θ). Now log μ = −log(1 − θ) has derivative 1/(1 − θ), so "
    "v = θ(1 − θ)/(1 − θ)² = θ/(1 − θ). As a check, μ̂ = Ȳ, and the central limit theorem gives v = var(Y)/μ².",
)


def applied(n: int, cases: int) -> Blanks:
    estimate, mean = 1 - n / cases, cases / n
    statistic = 2 * ((cases - n) * log(2 * estimate) - cases * (estimate - 0.5))

    def limits(v: float, z: float = Z) -> tuple[float, float]:
        return mean * exp(-z * sqrt(v / n)), mean * exp(z * sqrt(v / n))

    half = Z * sqrt(estimate / (1 - estimate) ** 3 / n)
    return Blanks(
        f"There were {n} outbreaks, with {cases} cases in all. Give the likelihood ratio statistic W_L for θ = ½. Then "
        "use (d), with θ̂ for θ, to give an approximate 95% interval for μ.",
        blanks={
            "statistic": Number(
                answer=statistic, traps=[Trap(statistic / 2, "That is the drop in log likelihood. Double it.")]
            ),
            "interval": Interval(
                answer=limits(mean - 1),
                also=[limits(mean - 1, 1.96)],
                traps=[
                    Trap((mean - half, mean + half), "That is symmetric about μ̂. Work on the scale of log μ."),
                    Trap(tuple(map(log, limits(mean - 1))), "Those are limits for log μ. Take exponentials."),
                ],
                carry=Carry(["d"], lambda v: limits(value_at(v, theta=estimate))),
            ),
        },
        solution=f"Here θ̂ = 1 − {n}/{cases} = {number(estimate)}, so W_L = 2[{cases - n} log(2θ̂) − {cases}(θ̂ − ½)] = "
        f"{number(statistic)}, which is {'above' if statistic > Z**2 else 'below'} the 5% point of χ²₁, 3.84. Next μ̂ = "
        f"{number(mean)}, and log μ̂ has standard error √(v/n) = {number(sqrt((mean - 1) / n))}. Go 1.96 of these each "
        f"way and take exponentials: {interval(*limits(mean - 1))}.",
    )


def problem(rng: Generator) -> Problem:
    n = int(rng.integers(30, 61))
    cases = int(n * rng.uniform(2.6, 4))
    parts = [
        Part(ESTIMATE, marks=(2, 2), reread=["likelihood/Logarithms", "score/The score equation"]),
        Part(SUFFICIENT, marks=2, reread=["sufficiency/Reduce as far as possible"]),
        Part(
            MOMENTS, marks=(2, 2, 2), reread=["score/The score has mean zero", "information/The information identity"]
        ),
        Part(
            LIMIT,
            marks=3,
            reread=["large-samples/From the score to the estimate", "reparameterization/Standard errors"],
        ),
        Part(
            applied(n, cases),
            marks=(2, 3),
            reread=["three-tests/Slope and height", "reparameterization/Choosing a scale"],
        ),
    ]
    return Problem("The sizes of outbreaks", STEM, parts)

"""A score test with a nuisance parameter: a constant hazard against one that rises."""

from math import sqrt

from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *

STEM = """The lifetimes Y₁, …, Yₙ of n pumps are independent, with

    pr(Y > y) = exp(−λy − ψy²/2),      y > 0,  λ > 0,  ψ ≥ 0.

If ψ = 0 they do not wear out, and then E(Yʳ) = r!/λʳ."""

LAMBDA, N, SAMPLE = {"lambda": (0.3, 3)}, {"n": (2, 60)}, {"y": (0.2, 4)}

SCORE = Blanks(
    "Give the log likelihood l(ψ, λ), and the score for ψ at ψ = 0.",
    blanks={
        "l": Formula(
            answer="sum(log(lambda + psi y_i)) - lambda sum(y_i) - psi sum(y_i^2)/2",
            symbols=LAMBDA | {"psi": (0.1, 2)},
            known={"f(y)": "(lambda + psi y) exp(-lambda y - psi y^2/2)"},
            sample=SAMPLE,
            up_to_constant_in=["psi", "lambda"],
            traps=[
                Trap("-lambda sum(y_i) - psi sum(y_i^2)/2", "That uses pr(Y > y). Differentiate it for the density.")
            ],
        ),
        "score": Formula(
            answer="sum(y_i)/lambda - sum(y_i^2)/2",
            symbols=LAMBDA,
            known={"the score at any ψ": "sum(y_i/(lambda + psi y_i)) - sum(y_i^2)/2"},
            sample=SAMPLE,
            traps=[Trap("n/lambda - sum(y_i^2)/2", "The derivative of λ + ψy in ψ is y.")],
            carry=Carry(["l"], lambda loglik: substituted(derivative(loglik, "psi"), psi=0)),
        ),
    },
    solution="""The density is (λ + ψy) exp(−λy − ψy²/2), so

    l = Σ log(λ + ψyᵢ) − λΣyᵢ − ψΣyᵢ²/2.

Its derivative in ψ is Σyᵢ/(λ + ψyᵢ) − ½Σyᵢ², which at ψ = 0 is (Σyᵢ)/λ − ½Σyᵢ².""",
)

INFORMATION = Blanks(
    "Give the entries i_ψψ, i_ψλ and i_λλ of the expected information in the whole sample, at ψ = 0.",
    blanks={
        "i_ψψ": Formula(
            answer="2n/lambda^4",
            symbols=LAMBDA | N,
            known={"the observed entry": "sum(y_i^2)/lambda^2"},
            traps=[Trap("n/lambda^4", "E(Y²) is 2/λ². It is the variance that is 1/λ².")],
        ),
        "i_ψλ": Formula(
            answer="n/lambda^3",
            symbols=LAMBDA | N,
            known={"the observed entry": "sum(y_i)/lambda^2"},
            traps=[Trap("-n/lambda^3", "Information is minus the second derivative, off the diagonal too.")],
        ),
        "i_λλ": Formula(answer="n/lambda^2", symbols=LAMBDA | N, traps=[Trap("1/lambda^2", "That is for one pump.")]),
    },
    solution="Only Σ log(λ + ψyᵢ) has second derivatives. At ψ = 0 they are minus the sums of yᵢ²/λ², yᵢ/λ² and 1/λ². "
    "Taking means, i_ψψ = 2n/λ⁴, i_ψλ = n/λ³ and i_λλ = n/λ².",
)

VARIANCE = Formula(
    "Suppose that ψ = 0. In the score for ψ, λ is replaced by its MLE under that hypothesis. Give the large-sample "
    "variance of the result.",
    answer="n/lambda^4",
    symbols=LAMBDA | N,
    traps=[
        Trap("2n/lambda^4", "That is the variance with λ known. Fitting λ takes up part of the score."),
        Trap("lambda^4/n", "That is i^ψψ. A score's variance is its reciprocal."),
    ],
    carry=Carry(["i_ψψ", "i_ψλ", "i_λλ"], lambda own, cross, other: f"{own} - {cross}^2/{other}"),
    solution="""To first order the result is U_ψ less its regression on U_λ, so its variance is

    1/i^ψψ = i_ψψ − i_ψλ²/i_λλ = n/λ⁴.

Half of the information about ψ is lost by not knowing λ.""",
)

EXACT = Choice(
    "Which of these are true of the statistic z in (d), when ψ = 0?",
    options=[
        Option("Its exact law is free of λ", "It is unchanged by a change of the unit of time.", right=True),
        Option("It is exactly standard normal", "It is bounded above by ½√n, and is skewed."),
        Option("Its law given ΣYᵢ is the same as its law overall", "It is independent of the total.", right=True),
        Option(
            "Simulating samples with λ = 1 gives an exact test, apart from simulation error",
            "Any λ gives the same law.",
            right=True,
        ),
        Option(
            "Since ψ = 0 is on the boundary, z tends to a mixture of 0 and a normal",
            "That happens to ψ̂ and W_L. The score needs no fit of ψ, and stays normal.",
        ),
    ],
    several=True,
    solution="z depends only on the shares Yᵢ/ΣYⱼ. Given the total, which is sufficient for λ, these are uniform over "
    "all shares that add to 1, whatever the total is. So z has one law, free of λ and of the total, and it can be "
    "simulated. That law is skewed, and tends to the normal. The boundary only makes the test one-sided.",
)


def applied(n: int, mean: int, squares: int) -> Blanks:
    score, variance = n * mean**2 - squares / 2, n * mean**4
    z = score / sqrt(variance)

    def p_value(z: float) -> float:
        return float(Normal().sf(z))

    return Blanks(
        f"For {n} pumps, Σyᵢ = {n * mean} and Σyᵢ² = {squares}. Give z, the score in (c) over its estimated standard "
        "deviation, and the approximate p-value for ψ = 0 against ψ > 0. You can type `Phi(x)`.",
        blanks={
            "z": Number(
                answer=z,
                traps=[
                    Trap(z / sqrt(2), "That uses i_ψψ, as if λ were known."),
                    Trap(z**2, "That is W_U. Give its signed root."),
                ],
                carry=Carry(["c"], lambda v: score / sqrt(value_at(v, **{"lambda": 1 / mean, "n": n}))),
            ),
            "p-value": Number(
                answer=p_value(z),
                traps=[Trap(2 * p_value(z), "Only a positive score points to ψ > 0, so take one tail.")],
                carry=Carry(["z"], p_value),
            ),
        },
        solution=f"Under ψ = 0 the MLE of λ is 1/ȳ = 1/{mean}. The score is nȳ² − ½Σyᵢ² = {score:g}, and its standard "
        f"deviation is ȳ²√n = {number(sqrt(variance))}. So z = {number(z)}, and the p-value is Φ(−z) = "
        f"{number(p_value(z))}. The test asks whether the lifetimes vary less than exponential ones would.",
    )


def problem(rng: Generator) -> Problem:
    n, mean = int(rng.integers(40, 81)), int(rng.integers(3, 9))
    squares = round(2 * n * mean**2 * (1 - rng.uniform(1.4, 2.3) / sqrt(n)))
    parts = [
        Part(SCORE, marks=(2, 2), reread=["several-parameters/A vector and a matrix"]),
        Part(INFORMATION, marks=(2, 2, 1), reread=["several-parameters/An information matrix"]),
        Part(
            VARIANCE, marks=3, reread=["several-parameters/Invert, then select", "several-parameters/Testing ψ alone"]
        ),
        Part(applied(n, mean, squares), marks=(3, 2), reread=["several-parameters/Testing ψ alone"]),
        Part(
            EXACT,
            marks=3,
            reread=["sufficiency/Third use: checking the model", "invariance/Methods that follow the units"],
        ),
    ]
    return Problem("Do the pumps wear out?", STEM, parts)

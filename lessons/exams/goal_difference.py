"""Laplace's method and the saddlepoint, against an exact sum: the difference of two Poisson counts."""

from math import exp, factorial, pi, sqrt

from tui_infer.course.kit import *

STEM = """Two football teams are evenly matched. Their scores X and Z are independent and Poisson, each with mean m, and
the goal difference is D = X − Z. You may type `cosh`, `sinh` and `asinh`."""

M, T, GAP = {"m": (0.5, 4)}, {"t": (-1.5, 1.5)}, {"d": (1, 7)}

CUMULANTS = Formula(
    "Find the cumulant generating function of D, K(t) = log E[exp(tD)].",
    answer="2 m (cosh(t) - 1)",
    symbols=M | T,
    known={"the part from X": "m (exp(t) - 1)"},
    traps=[
        Trap("2 m sinh(t)", "Subtracting Z changes the sign of t, and not the sign of its term."),
        Trap("m t^2", "That is for a normal law with the same variance."),
    ],
    solution="X gives m(eᵗ − 1), and −Z gives the same at −t. They add to 2m(cosh t − 1).",
)

DRAW = Blanks(
    "The chance of a draw is the integral of exp{2m(cos x − 1)}/(2π) over −π < x < π. For large m, that is "
    "A{1 + b/m + O(1/m²)}. Find Laplace's approximation A, and the number b.",
    blanks={
        "leading": Formula(
            answer="1/sqrt(4 pi m)",
            symbols=M,
            known={"the integral without its constant": "sqrt(pi/m)"},
            traps=[Trap("1/sqrt(2 pi m)", "The curvature of the exponent at 0 is 2m.")],
        ),
        "next": Number(answer=1 / 16, traps=[Trap(1 / 8, "That is the coefficient of 1/(2m).")]),
    },
    solution="The exponent is −mx² + mx⁴/12 − ⋯, with its only peak at 0. The first term gives √(π/m)/(2π) = 1/√(4πm). "
    "Under that normal curve x has variance 1/(2m), so mx⁴/12 has mean 3m/{12(2m)²} = 1/(16m).",
)

blank = formulas_in(M | T)
TILT = Proof(
    "Tilt the law of D: multiply pr(D = d) by exp{td − K(t)}. Prove that the result is again the law of a difference "
    "of two independent Poisson counts.",
    conditions={
        "independent": "X and Z are independent",
        "poisson": "X and Z are Poisson",
        "large": "m is large",
    },
    steps=[
        TrueStep(
            "pair",
            "The factor depends only on x − z, so we may apply it to pr(X = x, Z = z), and then add over x − z = d.",
        ),
        TrueStep(
            "product",
            "The tilted joint law is proportional to exp(tx)pr(X = x) times exp(−tz)pr(Z = z), so it is a product.",
            after="pair",
            uses="independent",
        ),
        TrueStep(
            "first",
            "Normalised, the factor in x is the Poisson law with mean ___.",
            after="product",
            formula=blank("m exp(t)", Trap("m + t", "Collect the powers: mˣ exp(tx) = (meᵗ)ˣ.")),
            uses="poisson",
            may_use="independent",
        ),
        TrueStep(
            "end",
            "Likewise that in z is Poisson with mean ___, which completes the proof.",
            after="first",
            formula=blank("m exp(-t)", Trap("m exp(t)", "Z enters D with a minus sign.")),
            may_use="poisson independent",
        ),
        FalseStep(
            "Tilting shifts the law of D without changing its shape, so the variance is still ___.",
            "That is true only of a normal law. The tilted variance is K″(t), which grows with |t|.",
            formula=blank("2 m"),
            uses="large",
        ),
        FalseStep(
            "D is Poisson, and a tilted Poisson law is Poisson.",
            "A sum of independent Poisson counts is Poisson, but a difference can be negative.",
            uses="poisson",
        ),
    ],
    solution="Tilting a sum tilts each of its terms, and keeps them independent. It makes the match uneven, so that a "
    "rout becomes an ordinary result, where a normal approximation is at its best.",
)

DENSITY = "exp(sqrt(d^2 + 4m^2) - 2m - d asinh(d/(2m)))"


def saddlepoint(cumulants: str, t: str) -> str:
    spread = derivative(derivative(cumulants, "t"), "t")
    return substituted(f"exp({cumulants} - t d)/sqrt(2 pi {spread})", t=t)


SADDLE = Blanks(
    "Find the saddlepoint t̂ for the value d, and the saddlepoint approximation to pr(D = d), in terms of d and m.",
    blanks={
        "saddlepoint": Formula(
            answer="asinh(d/(2m))",
            symbols=M | GAP,
            known={"the tilted mean": "2 m sinh(t)"},
            traps=[Trap("d/(2m)", "That solves the equation for a normal law.")],
        ),
        "approximation": Formula(
            answer=f"{DENSITY}/sqrt(2 pi sqrt(d^2 + 4m^2))",
            symbols=M | GAP,
            known={
                "the tilted variance": "sqrt(d^2 + 4m^2)",
                "the exponent": "sqrt(d^2 + 4m^2) - 2m - d asinh(d/(2m))",
            },
            traps=[Trap(f"{DENSITY}/sqrt(4 pi m)", "Use the variance of the tilted law, K″(t̂).")],
            carry=Carry(["a", "saddlepoint"], saddlepoint),
        ),
    },
    solution="""K′(t) = 2m sinh t, which is d at t̂ = asinh{d/(2m)}. There K″ = 2m cosh t̂ is v = √(d² + 4m²), and K is
v − 2m. So

    pr(D = d) ≈ exp(v − 2m − t̂d)/√(2πv).

At d = 0 this is the A of (b).""",
)


def applied(m: float, d: int) -> Blanks:
    terms = [exp(-2 * m) * m ** (d + 2 * z) / (factorial(z) * factorial(d + z)) for z in range(20)]
    near = value_at(f"{DENSITY}/sqrt(2 pi sqrt(d^2 + 4m^2))", m=m, d=d)
    normal = exp(-(d**2) / (4 * m)) / sqrt(4 * pi * m)
    return Blanks(
        f"Let m = {m}. Find the chance that the first team wins by exactly {d} goals: by (d), and exactly, by summing "
        "over the loser's score.",
        blanks={
            "approximate": Number(
                answer=near,
                traps=[Trap(normal, "That is the normal density, which is far out in this tail.")],
                carry=Carry(["approximation"], lambda formula: value_at(formula, m=m, d=d)),
            ),
            "exact": Number(answer=sum(terms), traps=[Trap(terms[0], "That has the loser scoring 0. Add more terms.")]),
        },
        solution=f"By (d) it is {number(near)}. The terms pr(X = {d} + z)pr(Z = z) begin "
        f"{', '.join(number(each, 3) for each in terms[:4])}, and add to {number(sum(terms))}. The saddlepoint is "
        f"{near / sum(terms) - 1:.1%} too high. The normal density, {number(normal, 3)}, is too low by a factor of "
        f"{number(sum(terms) / normal, 2)}.",
    )


def problem(rng: Generator) -> Problem:
    m, d = int(rng.integers(11, 15)) / 10, int(rng.integers(7, 9))
    parts = [
        Part(CUMULANTS, marks=2, reread=["saddlepoint/Cumulants of a sum"]),
        Part(DRAW, marks=(2, 2), reread=["laplace/The theorem", "laplace/How large is the error?"]),
        Part(TILT, marks=4, reread=["saddlepoint/Tilt to the middle"]),
        Part(SADDLE, marks=(2, 4), reread=["saddlepoint/The saddlepoint density"]),
        Part(applied(m, d), marks=(2, 2), reread=["saddlepoint/Two examples"]),
    ]
    return Problem("A draw, or a rout", STEM, parts)

"""A functional of the empirical distribution, its bootstrap and its influence function: Gini's mean difference."""

from itertools import combinations

from numpy.polynomial.legendre import leggauss

from tui_infer.course.kit import *

STEM = """A van goes from one breakdown to the next, along a road of length 1. Their positions Y₁, Y₂, … are
independent, with an unknown distribution function F. So its mean journey is θ = E|Y₁ − Y₂|. From n ≥ 2 positions, T
is the plug-in estimate: the same functional, of the empirical distribution F̂. Its observed value is t."""

N = {"n": (2, 30)}

MEAN = Formula(
    "Find E(T).",
    answer="(n - 1) theta/n",
    symbols=N | {"theta": (0.05, 0.5)},
    known={"the number of pairs of different observations": "n (n - 1)"},
    traps=[
        Trap("theta", "Two draws from F̂ may be the same observation."),
        Trap("(n - 1) theta/(2n)", "Each pair is counted in both orders."),
    ],
    solution="T = ΣΣ|Yᵢ − Yⱼ|/n², over all i and j. The n terms with i = j are zero, and the other n(n − 1) have mean "
    "θ. So E(T) = (n − 1)θ/n.",
)

BIAS = Blanks(
    "Find the nonparametric bootstrap's estimate of the bias of T, with infinitely many resamples. That estimate is "
    "subtracted from T. Find the true bias of the result.",
    blanks={
        "estimated": Formula(
            answer="-t/n",
            symbols=N | {"t": (0.05, 0.5)},
            known={"the mean of the replicates": "(n - 1) t/n"},
            traps=[Trap("-t/(n - 1)", "That is the jackknife's. In the bootstrap world the true value is t.")],
            carry=Carry(["a"], lambda mean: f"{substituted(mean, theta='t')} - t"),
        ),
        "remaining": Formula(
            answer="-theta/n^2",
            symbols=N | {"theta": (0.05, 0.5)},
            known={"the mean of the corrected estimate": "(1 - 1/n^2) theta"},
            traps=[Trap("0", "The estimate of the bias is itself biased, since it has T for θ.")],
            carry=Carry(["a", "estimated"], lambda mean, bias: f"{mean} - {substituted(bias, t=mean)} - theta"),
        ),
    },
    solution="Part (a) holds for every law, and so for F̂, whose mean journey is t. So the replicates have mean "
    "(n − 1)t/n, and the estimated bias is −t/n. The corrected estimate is (1 + 1/n)T, with mean (1 − 1/n²)θ. The bias "
    "has fallen by a factor of n, but has not gone.",
)

blank = formulas_in({"p": (0.1, 0.9), "q": (0.1, 0.9)})
NEAR = Proof(
    "Let D be the greatest value of |F̂(y) − F(y)|. Prove that |T − θ| ≤ 2D. At a point y, write p for F(y) and q for "
    "F̂(y).",
    conditions={
        "independent": "The two ends of a journey are independent draws from one law",
        "road": "The road has length 1",
        "continuous": "F is continuous",
    },
    steps=[
        TrueStep("length", "|Y₁ − Y₂| is the length of the set of y for which just one of Y₁ and Y₂ is at most y."),
        TrueStep(
            "integral",
            "So θ is the integral over y of ___, and T is the same with q for p.",
            after="length",
            formula=blank("2 p (1 - p)", Trap("p (1 - p)", "Either of the two may be the lower.")),
            uses="independent",
            may_use="road",
        ),
        TrueStep(
            "factor",
            "T's integrand less θ's is 2(q − p) times ___.",
            after="integral",
            formula=blank("1 - p - q", Trap("1 - 2p", "That is the slope at p. The exact factor has q in it too.")),
        ),
        TrueStep("bound", "That factor lies between −1 and 1, so the integrands differ by at most 2D.", after="factor"),
        TrueStep("end", "Integrate that bound over y.", after="bound", uses="road"),
        FalseStep(
            "F̂ is unbiased, so T's integrand has mean ___, and T − θ has mean zero.",
            "The integrand is not linear in q. Its mean is smaller, by twice the variance of q.",
            formula=blank("2 p (1 - p)"),
            uses="independent",
        ),
        FalseStep(
            "Any functional changes by at most a constant times D.",
            "Moving a tiny probability to the end of the road can change the greatest possible position a lot.",
            uses="continuous",
        ),
    ],
    solution="Written as an integral of the distribution function, θ plainly moves little when F does. So T is "
    "consistent, by the Glivenko–Cantelli theorem, and a band for F gives limits for θ.",
)


def mean_square(influence: str) -> float:
    nodes, weights = leggauss(8)  # exact for any polynomial that a learner is likely to give
    return float(sum(w / 2 * value_at(influence, y=(x + 1) / 2) ** 2 for x, w in zip(nodes, weights, strict=True)))


INFLUENCE = Blanks(
    "Let F be uniform, so that θ = 1/3. Find the influence function of θ at a point y of the road, and the variance of "
    "the normal limit of √n(T − θ).",
    blanks={
        "influence": Formula(
            answer="2 y^2 - 2 y + 1/3",
            symbols={"y": (0.02, 0.98)},
            known={"the mean journey from y": "y^2 - y + 1/2"},
            traps=[
                Trap("y^2 - y + 1/6", "F enters twice, once for each end of the journey."),
                Trap("2 y^2 - 2 y + 1", "An influence function has mean zero. Take off 2θ."),
            ],
        ),
        "variance": Number(
            answer=1 / 45,
            traps=[Trap(1 / 18, "That is the variance of one journey.")],
            carry=Carry(["influence"], mean_square),
        ),
    },
    solution="Move a share ε to y. To first order, θ becomes (1 − 2ε)θ + 2εE|y − Y|. Here E|y − Y| = y² − y + ½, so "
    "IF(y) = 2y² − 2y + 1/3. With u = y − ½ that is 2(u² − 1/12), whose mean square is 4(1/80 − 1/144) = 1/45.",
)


def applied(y: list[float]) -> Number:
    total = sum(abs(a - b) for a, b in combinations(y, 2))
    t = total / 8
    return Number(
        f"Four breakdowns were at {', '.join(map(str, y))}. Give the estimate of θ, corrected as in (b).",
        answer=1.25 * t,
        traps=[
            Trap(t, "That is T, before correction."),
            Trap(0.75 * t, "The bias is negative, so subtracting it adds."),
            Trap(total / 6, "That is the exactly unbiased estimate. The bootstrap corrects a little less."),
        ],
        carry=Carry(["estimated"], lambda bias: t - value_at(bias, t=t, n=4)),
        solution=f"The six distances add to {number(total)}, so t = 2 × {number(total)}/16 = {number(t)}. Multiply by "
        f"1 + 1/4, to get {number(1.25 * t)}.",
    )


def problem(rng: Generator) -> Problem:
    y = [int(rng.integers(low, low + 15)) / 100 for low in (5, 30, 50, 80)]
    parts = [
        Part(MEAN, marks=3, reread=["bootstrap/The plug-in principle"]),
        Part(BIAS, marks=(2, 2), reread=["bootstrap/Bias and variance"]),
        Part(applied(y), marks=2, reread=["bootstrap/Bias and variance"]),
        Part(NEAR, marks=5, reread=["empirical-distribution/All points at once"]),
        Part(INFLUENCE, marks=(4, 2), reread=["empirical-distribution/Any summary of F"]),
    ]
    return Problem("From one breakdown to the next", STEM, parts)

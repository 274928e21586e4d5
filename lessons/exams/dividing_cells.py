"""Endpoints that break the usual theory: the uniform distribution from θ to 2θ."""

from tui_infer.core.numerics import find_root
from tui_infer.course.kit import *

STEM = """A cell is born at length θ, and divides at length 2θ. The lengths Y₁, …, Yₙ of n ≥ 2 cells are independent and
uniform between θ and 2θ. The least is S and the greatest is M, with observed values s and m."""

N, SAMPLE, ENDS = {"n": (2, 20)}, {"y": (1.1, 2.1)}, {"s": "min(y)", "m": "max(y)"}

ESTIMATE = Blanks(
    "Give the greatest θ at which the likelihood is positive, and the maximum likelihood estimate θ̂.",
    blanks={
        "greatest": Formula(
            answer="s",
            symbols={},
            sample=SAMPLE,
            statistics=ENDS,
            traps=[Trap("max(y)/2", "That is the least θ that the data allow.")],
        ),
        "MLE": Formula(
            answer="m/2",
            symbols={},
            sample=SAMPLE,
            statistics=ENDS,
            traps=[
                Trap("min(y)", "The likelihood θ⁻ⁿ falls as θ grows, so that is its lowest positive point."),
                Trap("2 ybar/3", "That is the moment estimate. The data may even rule it out."),
                Trap("max(y)", "The upper end is 2θ, not θ."),
            ],
        ),
    },
    solution="Each length has density 1/θ, provided that θ ≤ yᵢ ≤ 2θ. So L(θ) = θ⁻ⁿ for m/2 ≤ θ ≤ s, and is zero "
    "elsewhere. It falls throughout, so θ̂ = m/2, where the score is not zero. The ends s and m are together minimal "
    "sufficient: two statistics for one parameter.",
)

LAW = Blanks(
    "Find pr(θ̂ ≤ tθ) for ½ < t < 1. Hence find the limit, as n grows, of pr{n(θ − θ̂)/θ > x}, for x > 0.",
    blanks={
        "exact": Formula(
            answer="(2t - 1)^n",
            symbols={"t": (0.55, 0.99)} | N,
            known={"pr(Y ≤ 2tθ)": "2t - 1"},
            traps=[
                Trap("t^n", "That is for a uniform that starts at 0. This one starts at θ."),
                Trap("1 - (2t - 1)^n", "That is the upper tail."),
            ],
        ),
        "limit": Formula(
            answer="exp(-2x)",
            symbols={"x": (0.1, 3)},
            known={"the chance for finite n": "(1 - 2x/n)^n"},
            traps=[
                Trap("exp(-x)", "That is for 2θ − M. Halving M halves its error."),
                Trap("1 - exp(-2x)", "A large error means a small θ̂, so you want the lower tail of θ̂."),
            ],
            carry=Carry(["exact"], lambda law: f"exp(-x {substituted(derivative(law, 't'), t=1, n=1)})"),
        ),
    },
    solution="θ̂ ≤ tθ just when all n lengths are at most 2tθ, and each is with probability 2t − 1. Put t = 1 − x/n: "
    "(1 − 2x/n)ⁿ tends to exp(−2x). So the error is of order 1/n, has one sign, and is exponential in the limit, with "
    "mean ½.",
)

COMBINED = Blanks(
    "You may assume that n(S − θ)/θ and n(2θ − M)/θ tend to independent exponentials with mean 1, and that their "
    "moments converge. Let T = wM/2 + (1 − w)S. Find the limit of n²E(T − θ)²/θ², and the weight w that makes it "
    "least.",
    blanks={
        "error": Formula(
            answer="w^2/2 + 2(1 - w)^2 - w(1 - w)",
            symbols={"w": (0.05, 0.95)},
            known={"the limiting bias": "1 - 3w/2", "the limiting variance": "(1 - w)^2 + w^2/4"},
            traps=[
                Trap("w^2/4 + (1 - w)^2", "That is the variance. Add the square of the bias."),
                Trap("w^2/2 + 2(1 - w)^2", "The errors are independent, but their means are not zero."),
                Trap("w^2/2 + 2(1 - w)^2 + w(1 - w)", "M/2 errs downwards and S upwards, so the biases offset."),
            ],
        ),
        "weight": Number(
            answer=5 / 7,
            traps=[
                Trap(4 / 5, "That makes the variance least, and takes no account of the bias."),
                Trap(2 / 3, "That removes the bias, but a little bias buys a smaller variance."),
                Trap(1, "The MLE need not be best when the model is not regular."),
            ],
            carry=Carry(["error"], lambda error: value_at(solved(derivative(error, "w"), "w"))),
        ),
    },
    solution="""In the limit n(T − θ)/θ is (1 − w)E₁ − wE₂/2, for unit exponentials E₁ and E₂. Its variance and squared
mean add to

    (1 − w)² + w²/4 + (1 − 3w/2)² = 7w²/2 − 5w + 2.

This is least at w = 5/7, where it is 3/14. The MLE has w = 1 and gives ½: more than twice as much, however large n
is.""",
)

CONDITIONAL = Formula(
    "The ratio A = M/S is ancillary. Find pr(S/θ ≤ v | A = a), for 1 < v < 2/a.",
    answer="(v^n - 1)/((2/a)^n - 1)",
    symbols={"v": (1.01, 1.3), "a": (1.05, 1.5)} | N,
    known={
        "the joint density of V and A": "n (n - 1) v^(n - 1) (a - 1)^(n - 2)",
        "the conditional density": "n v^(n - 1)/((2/a)^n - 1)",
        "its kernel": "v^(n - 1)",
    },
    traps=[
        Trap("(v - 1)/(2/a - 1)", "It would be uniform given the difference M − S. Given the ratio it is not."),
        Trap("(v^(n - 1) - 1)/((2/a)^(n - 1) - 1)", "The change from (S, M) to (S, A) has the Jacobian S."),
        Trap("1 - (2 - v)^n", "That is the law of S/θ with no conditioning."),
    ],
    solution="""Take θ = 1, since V = S/θ and A do not depend on it. The ends have density n(n − 1)(m − s)^(n − 2) on
1 < s < m < 2. Put s = v and m = av, with Jacobian v. As a function of v the density is proportional to v^(n − 1), on
1 < v < 2/a. Integrating,

    pr(V ≤ v | a) = (vⁿ − 1)/{(2/a)ⁿ − 1}.""",
)


def limits(n: int, s: float, m: float) -> Interval:
    a = m / s

    def inverted(law: str) -> tuple[float, float]:
        def limit(p: float) -> float:
            return s / find_root(lambda v: value_at(law, v=v, a=a, n=n) - p, 1, 2 / a)

        return limit(0.95), limit(0.05)

    high, low = ((1 + p * ((2 / a) ** n - 1)) ** (1 / n) for p in (0.95, 0.05))
    return Interval(
        f"Of {n} cells, the shortest measures {s:g} and the longest {m:g}. Give the 90% interval for θ that has equal "
        "tails, conditionally on A.",
        answer=(s / high, s / low),
        traps=[
            Trap((m / 2, s), "Those are all the values that the data allow: a 100% interval."),
            Trap(
                (m / (1 + 0.95 ** (1 / n)), m / (1 + 0.05 ** (1 / n))),
                "That uses M alone. It is right on average, but takes no account of A.",
            ),
        ],
        carry=Carry(["d"], inverted),
        solution=f"Here 2/a = {number(2 / a, 5)}. Setting the probability in (d) to 0.05 and 0.95 gives v = "
        f"{number(low, 5)} and {number(high, 5)}. As θ = s/v, the interval is {interval(s / high, s / low)}. It lies "
        f"within the values that the data allow, {m / 2:g} to {s:g}, as an interval from M alone need not.",
    )


def problem(rng: Generator) -> Problem:
    n, s = int(rng.integers(4, 7)), int(rng.integers(22, 36)) / 10
    m = round(s * rng.uniform(1.6, 1.72), 1)
    parts = [
        Part(ESTIMATE, marks=(1, 2), reread=["non-regular/A likelihood with a cliff"]),
        Part(LAW, marks=(2, 2), reread=["non-regular/Rate n"]),
        Part(COMBINED, marks=(3, 2), reread=["non-regular/Against the sample mean"]),
        Part(CONDITIONAL, marks=5, reread=["ancillarity/The configuration", "ancillarity/Why the density splits"]),
        Part(limits(n, s, m), marks=3, reread=["non-regular/An exact pivot", "relevance/The conditional interval"]),
    ]
    return Problem("Cells that divide", STEM, parts)

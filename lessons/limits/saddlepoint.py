"""Edgeworth's expansion, the saddlepoint density and tail, and the p* formula."""

from collections.abc import Callable
from math import comb, expm1, factorial, log, sqrt
from typing import NamedTuple

import numpy as np

from tui_infer.core.distributions import Gamma, Normal
from tui_infer.core.higher_order import Derivatives, Saddlepoint, edgeworth_tail
from tui_infer.core.numerics import find_root
from tui_infer.course.kit import *

FURTHEST = 1e-6  # the exact tail at the end of the plot


@exercise("claims")
def claims() -> Formula:
    return Formula(
        "The number N of claims in a year is Poisson with mean m. Their sizes are exponential with mean θ, and "
        "independent of each other and of N. Find the cumulant generating function K(t) of the year's total, and "
        "from it the total's skewness, κ₃/σ³. Give the skewness.",
        answer="3/sqrt(2m)",
        symbols={"m": (1, 30), "theta": (0.5, 3)},
        called=["rho_3", "skewness"],
        known={"K(t)": "m theta t/(1 - theta t)", "kappa_2": "2 m theta^2", "kappa_3": "6 m theta^3"},
        traps=[
            Trap("2/sqrt(m)", "That is for exactly m claims. Their number is random too."),
            Trap("1/sqrt(m)", "That is the skewness of N. The sizes vary too."),
            Trap("6 m theta^3", "That is κ₃. Divide by the cube of the standard deviation."),
            Trap("3 theta", "That divides κ₃ by the variance. It needs the power 3/2."),
        ],
        hints=[
            "Given N, the total has the moment generating function 1/(1 − θt)ᴺ. Average that over N.",
            "E(wᴺ) = exp{m(w − 1)}. Expand K(t) in powers of t: κᵣ is r! times the coefficient.",
        ],
        solution="With w = 1/(1 − θt), K(t) = log E(wᴺ) = m(w − 1) = m(θt + θ²t² + θ³t³ + ⋯). So σ² = 2mθ² and "
        "κ₃ = 6mθ³, and the skewness is 3/√(2m). It fades like that of a sum, with m in the place of n.",
    )


@exercise("skewed-tail")
def skewed_tail(rng: Generator) -> Number:
    root, mean, sd = int(rng.integers(5, 9)), int(rng.integers(6, 13)), int(rng.choice([2, 4, 6]))
    z, skewness = float(rng.choice([1.5, 2, 2.5])), float(rng.choice([0.8, 1.2, 1.5]))
    normal, unit = Normal().sf(z), Normal().density(z) * skewness / (6 * root)
    answer = normal + unit * (z**2 - 1)
    return Number(
        f"Repair times are independent and continuous, with mean {mean} hours, standard deviation {sd} and skewness "
        f"{skewness}. Approximate the probability that {root**2} repairs take more than "
        f"{root**2 * mean + z * sd * root:.0f} hours in all, by Edgeworth's expansion as far as the term in 1/√n.",
        answer=answer,
        traps=[
            Trap(normal, "That is the normal approximation alone. Add the term for skewness."),
            Trap(normal - unit * (z**2 - 1), "Positive skewness adds to the far right tail. A sign is lost."),
            Trap(normal + unit * (z**3 - 3 * z), "z³ − 3z belongs to the density. The tail has z² − 1."),
            Trap(normal + unit * root * (z**2 - 1), "The skewness of the sum is that of one term over √n."),
        ],
        hints=["Standardise the total first.", f"Here z = {z:g}. Add φ(z) ρ₃(z² − 1)/(6√n) to 1 − Φ(z)."],
        solution=f"The total has mean {root**2 * mean} and standard deviation {sd * root}, so z = {z:g}. The normal "
        f"tail is {number(normal)}. The correction is {number(Normal().density(z))} × {skewness} × {z**2 - 1:g}/"
        f"{6 * root} = {number(answer - normal)}, which makes {number(answer)}.",
    )


@figure("tilted")
def tilted() -> Plot:
    s, law, moved = np.linspace(0.01, 32, 240), Gamma(5, 1), Gamma(5, 1 / 3)
    marks: list[Mark] = [Curve(s, law.density(s), "true"), Curve(s, moved.density(s), "tilted"), VLine(15)]
    normal = Normal(15, sqrt(moved.variance())).density(15.0)
    caption = f"At 15 the tilted density is {moved.density(15.0):.4f}, and its normal approximation {normal:.4f}."
    return Plot(marks, x="the sum, s", y="density", caption=caption)


@exercise("passage")
def passage() -> Formula:
    return Formula(
        "The time that a drifting particle takes to advance one unit has an inverse Gaussian law, with cumulant "
        "generating function K(t) = 1 − √(1 − 2t) for t < ½. Find the saddlepoint approximation, not renormalised, to "
        "the density at s > 0 of the sum of n independent such times.",
        answer="n exp(-(s - n)^2/(2s)) / sqrt(2 pi s^3)",
        symbols={"n": (1, 6), "s": (1, 8)},
        called=["f(s)"],
        known={"K(t)": "1 - sqrt(1 - 2t)", "t_hat": "(1 - n^2/s^2)/2"},
        traps=[
            Trap("exp(-(s - n)^2/(2s)) / sqrt(2 pi n)", "That uses K″(0). The variance is the tilted one, at t̂."),
            Trap("exp(-(s - n)^2/(2s)) sqrt(n^3/(2 pi s^3))", "The variance of the sum is nK″, not K″."),
            Trap("n exp((s - n)^2/(2s)) / sqrt(2 pi s^3)", "The exponent is nK(t̂) − t̂s, which is never positive."),
            Trap("exp(-(s - n)^2/(2n)) / sqrt(2 pi n)", "That is the plain normal approximation, with no tilt."),
        ],
        hints=[
            "Solve nK′(t) = s. Then you need nK(t̂) − t̂s and nK″(t̂).",
            "K′ = 1/√(1 − 2t), so √(1 − 2t̂) = n/s. And K″ is the cube of K′.",
        ],
        solution="nK′ = s gives √(1 − 2t̂) = n/s, so t̂ = (1 − n²/s²)/2 and nK″(t̂) = s³/n². The exponent is "
        "n − n²/s − s/2 + n²/(2s) = −(s − n)²/(2s). So the density is about n exp{−(s − n)²/(2s)}/√(2πs³). This is "
        "in fact exact. Only for the normal, gamma and inverse Gaussian laws is the error the same at every s.",
    )


@exercise("cramer-proof")
def cramer_proof() -> Proof:
    blank = formulas_in({"n": (2, 9), "t": (0.2, 1), "c": (0.1, 0.8)})
    return Proof(
        "S is the sum of n independent copies of Y, whose cumulant generating function is K. Let K′(t) = x at a t > 0 "
        "inside the range where K is finite, with K″(t) > 0. Write c = tx − K(t), D = S − nx and P = pr(D ≥ 0). By "
        "tilting, find the limit of (log P)/n, and prove it.",
        conditions={
            "sum": "The terms are independent, with one law",
            "saddle": "K′(t) = x, and 0 < K″(t) < ∞",
            "positive": "t > 0",
        },
        steps=[
            TrueStep(
                "tilt",
                "Tilt by t, and let M be the tilted mean of exp(−tD) times the indicator of D ≥ 0. Then P/M = ___.",
                formula=blank(
                    "exp(-n c)",
                    Trap("exp(n c)", "To undo the tilt, multiply by exp{nK(t) − tS}."),
                    Trap("exp(-c)", "Each of the n terms brings a factor."),
                ),
                uses="sum",
                may_use="saddle",
            ),
            TrueStep("upper", "Where D ≥ 0, exp(−tD) ≤ 1. So M ≤ 1.", after="tilt", uses="positive"),
            TrueStep(
                "window",
                "Keep only 0 ≤ D ≤ √n. Then M is at least that event's tilted chance, times ___.",
                after="tilt",
                formula=blank("exp(-t sqrt(n))", Trap("1", "That is the most that exp(−tD) can be. Take the least.")),
                uses="positive",
            ),
            TrueStep(
                "middle",
                "Under the tilt D/√n has a normal limit with mean 0, so the chance of 0 ≤ D ≤ √n has a positive limit.",
                uses="sum saddle",
            ),
            TrueStep(
                "end",
                "Between its two bounds, (log M)/n tends to 0. So (log P)/n tends to ___.",
                after="upper window middle",
                formula=blank("-c", Trap("c", "A probability has a log of at most 0."), only="t c"),
            ),
            FalseStep(
                "By the central limit theorem, P over its normal approximation tends to ___.",
                "The theorem bounds the difference, not the ratio. Here both tend to 0, in general at different rates.",
                formula=blank("1"),
                uses="sum",
            ),
            FalseStep(
                "Under the tilt, the law of large numbers makes D tend to 0. So exp(−tD) tends to ___.",
                "It is D/n that tends to 0. D itself spreads out, like √n.",
                formula=blank("1"),
                uses="sum saddle",
            ),
            FalseStep(
                "D ≥ 0 just when every term is at least x, so P is pr(Y ≥ x) to the power n.",
                "That is one way for the sum to be large. Some terms may also make up for others.",
                uses="sum",
            ),
        ],
        hints=[
            "Write P exactly, as an expectation under the tilted law. Then bound that above and below.",
            "For the lower bound, keep only sums within √n of nx, which are typical under the tilt.",
        ],
        solution="This is Cramér's theorem on large deviations: the tail falls like exp(−nc). The tilt makes the "
        "rare event a common one, and the price of the tilt is all that matters on this scale.",
    )


class Tail(NamedTuple):
    """The upper tail of a sum: one term's K and the range of t, its standardised cumulants, and the exact answer."""

    k: Derivatives
    within: tuple[float, float]
    skewness: float
    kurtosis: float
    exact: Callable[[int, float], float]
    end: Callable[[int], float]  # a sum beyond the plot


def uniform_k(t: float) -> tuple[float, float, float]:
    """For the uniform on (−1, 0)."""
    if abs(t) < 1e-3:  # the closed form cancels
        return -t / 2 + t**2 / 24, t / 12 - 1 / 2, 1 / 12
    rest = -expm1(-t)
    return log(rest / t), (1 - rest) / rest - 1 / t, 1 / t**2 - (1 - rest) / rest**2


def uniform_tail(n: int, s: float) -> float:
    """Irwin and Hall's formula."""
    return sum((-1) ** k * comb(n, k) * (-s - k) ** n for k in range(int(-s) + 1)) / factorial(n)


# A left tail is the right tail of −S.
TAILS = {
    "exponential, right": Tail(
        lambda t: (-log(1 - t), 1 / (1 - t), 1 / (1 - t) ** 2),
        (-np.inf, 1),
        2,
        6,
        lambda n, s: Gamma(n, 1).sf(s),
        lambda n: 3 * n + 20,
    ),
    "exponential, left": Tail(
        lambda t: (-log(1 + t), -1 / (1 + t), 1 / (1 + t) ** 2),
        (-1, np.inf),
        -2,
        6,
        lambda n, s: Gamma(n, 1).cdf(-s),
        lambda n: 0,
    ),
    "uniform": Tail(uniform_k, (-np.inf, np.inf), 0, -1.2, uniform_tail, lambda n: 0),
}


@experiment(
    "far-tail",
    Whole("n", "the number of terms", default=5, low=1, high=40, stops=(1, 2, 5, 10, 20, 40)),
    Select("tail", "their law, and the side", options=tuple(TAILS), default="exponential, right"),
)
def far_tail(n: int, tail: str) -> Report:
    law = TAILS[tail]
    _, mean, variance = law.k(0)
    last = find_root(lambda s: law.exact(n, s) - FURTHEST, n * mean, law.end(n))
    sums, method = np.linspace(n * mean, last, 70), Saddlepoint(law.k, n, law.within)
    z, exact = (sums - n * mean) / sqrt(n * variance), np.array([law.exact(n, s) for s in sums])
    ratios = {
        "saddlepoint": np.array([method.tail(s) for s in sums]) / exact,
        "Edgeworth": np.array([edgeworth_tail(each, n, law.skewness, law.kurtosis) for each in z]) / exact,
        "normal": Normal().sf(z) / exact,
    }
    marks: list[Mark] = [Curve(z, ratio, name) for name, ratio in ratios.items()]
    caption = "At the end: " + ", ".join(f"{name} {number(ratio[-1], 3)}" for name, ratio in ratios.items()) + "."
    across = "standard deviations from the mean"
    return Report(
        f"The saddlepoint's worst relative error here is {percent(np.abs(ratios['saddlepoint'] - 1).max(), 2)}.",
        plots=lambda: [Plot(marks, x=across, y="approximate / exact", caption=caption, y_range=(-0.25, 2))],
    )


def double_exponential_k(t: float) -> tuple[float, float, float]:
    return -log(1 - t**2), 2 * t / (1 - t**2), 2 * (1 + t**2) / (1 - t**2) ** 2


@exercise("by-hand")
def by_hand(rng: Generator) -> Blanks:
    n = int(rng.integers(3, 7))
    s = 2 * n + int(rng.integers(0, 5))
    method, normal = Saddlepoint(double_exponential_k, n, (-1, 1)), Normal()
    top, (r, q), tail = method.tilt(s), method.roots(s), method.tail(s)
    return Blanks(
        f"S is the sum of {n} independent errors, each with density ½exp(−|y|), so that K(t) = −log(1 − t²) for "
        f"|t| < 1. Approximate pr(S > {s}) by Lugannani and Rice's formula. Give the saddlepoint, r, q and the tail.",
        blanks={
            "t": Number(answer=top.at, traps=[Trap(-1 / top.at, "That root is outside the range where K is finite.")]),
            "r": Number(answer=r, traps=[Trap(r / sqrt(2), "r² is twice t̂s − nK(t̂).")]),
            "q": Number(
                answer=q,
                traps=[
                    Trap(q / sqrt(n), "The variance of the sum is nK″, not K″."),
                    Trap(top.at * sqrt(2 * n), "That uses K″(0). Take it at the saddlepoint."),
                ],
            ),
            "tail": Number(
                answer=tail,
                traps=[
                    Trap(normal.sf(r), "That is 1 − Φ(r) alone. Add φ(r)(1/q − 1/r)."),
                    Trap(2 * normal.sf(r) - tail, "The bracket is 1/q − 1/r, in that order."),
                ],
                carry=Carry(["r", "q"], lambda r, q: normal.sf(r) + normal.density(r) * (1 / q - 1 / r)),
            ),
        },
        hints=[
            f"K′ = 2t/(1 − t²), so the saddlepoint solves the quadratic {s}t² + {2 * n}t − {s} = 0.",
            "K″ = 2(1 + t²)/(1 − t²)². Then r² = 2{t̂s − nK(t̂)} and q = t̂√(nK″). Keep five figures in r.",
        ],
        solution=f"{s}t² + {2 * n}t − {s} = 0 has the root t̂ = {top.at:.5f} in (−1, 1). There t̂s − nK = "
        f"{top.height:.5f} and nK″ = {top.curvature:.3f}, so r = {r:.4f} and q = {q:.4f}. The tail is about "
        f"{number(normal.sf(r))} − {number(normal.sf(r) - tail)} = {number(tail)}. The plain normal approximation "
        f"gives {number(normal.sf(s / sqrt(2 * n)), 2)}.",
    )


@exercise("p-star")
def p_star() -> Formula:
    return Formula(
        "Y₁, …, Yₙ are independent and N(0, v), and w = (ΣYᵢ²)/n is the MLE of the variance v. Use the p* formula to "
        "find the log of the density of w.",
        answer="(n/2 - 1) log(w) - n w/(2v)",
        symbols={"w": (0.3, 4), "v": (0.5, 3), "n": (3, 20)},
        up_to_constant_in="w",
        known={"l(v)": "-(n/2) log(v) - n w/(2v)", "j_hat": "n/(2 w^2)"},
        traps=[
            Trap(
                "(n/2) log(w) - n w/(2v)", "That lacks √ĵ, which varies with w. It is taken at the estimate, not at v."
            ),
            Trap("-log(w) - n w/(2v)", "That lacks the term −l(w). The height of the peak varies with the data."),
            Trap("(n/2 + 1) log(w) - n w/(2v)", "For the density of the MLE, multiply by √ĵ."),
            Trap("(n/2 - 2) log(w) - n w/(2v)", "The factor is the square root of ĵ."),
        ],
        hints=[
            "Write l(v) in terms of w. You need l(v) − l(w) + ½ log ĵ, as a function of w.",
            "l(v) = −(n/2) log v − nw/(2v), and ĵ = n/(2w²).",
        ],
        solution="l(v) − l(w) = (n/2) log(w/v) − nw/(2v) + n/2, and ½ log ĵ is −log w plus a constant. So the log "
        "density is (n/2 − 1) log w − nw/(2v), plus terms free of w. That says that nw/v is χ² on n degrees of "
        "freedom, which is exactly right.",
    )


@exercise("exists")
def exists() -> Choice:
    return Choice(
        "S is the sum of ten independent terms. In which cases does the saddlepoint equation 10K′(t) = s have a root?",
        options=[
            Option("Uniform terms on (0, 1), and s = 9.99", "Yes: a steep tilt puts the mean near 1.", right=True),
            Option(
                "Lognormal terms, and s half the mean of S",
                "Yes: the terms are positive, so K is finite for t < 0, and such tilts lower the mean towards 0.",
                right=True,
            ),
            Option(
                "Lognormal terms, and s twice the mean of S",
                "No: that needs t > 0, where E[exp(tY)] is infinite, although every moment is finite.",
            ),
            Option(
                "Tosses of a fair coin, scored 0 or 1, and s = 10",
                "No: after any finite tilt a 0 is still possible, so the mean is below 10.",
            ),
            Option(
                "Student's t terms on 5 degrees of freedom, and s = 8",
                "No: both tails fall like a power, so K is infinite except at 0.",
            ),
        ],
        several=True,
        hints=["Which sign must t have? Is E[exp(tY)] finite there, and can the tilted mean reach s/10?"],
        solution="A tilt needs a tail that falls at least exponentially on that side, and s strictly inside the "
        "range of S. With a heavy tail, a large sum comes from one huge term, and not from all leaning the same way.",
    )

"""Robust estimation: influence, Huber's equation, and what it costs and buys."""

from functools import lru_cache
from math import exp, pi, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.estimating import K, location_estimates
from tui_infer.course.kit import *

COPPER = dataset("copper").numbers("ppm")
PLACES = np.concatenate([np.linspace(0, 6, 31), np.linspace(7, 30, 24)])


def clipping(low: float) -> Real:
    stops = [k for k in (0.1, 0.5, 1, K, 2, 3, 5) if k >= low]
    return Real("k", "where residuals are clipped", default=K, low=low, high=5, stops=stops)


def clipped_moments(k: float, sd: float = 1.0) -> tuple[float, float]:
    """E(ψ′) and E(ψ²) for Huber's ψ, when the errors are N(0, sd²)."""
    c = k / sd
    inside = 2 * Normal().cdf(c) - 1
    return inside, sd**2 * (inside - 2 * c * exp(-c * c / 2) / sqrt(2 * pi)) + k * k * (1 - inside)


@figure("copper")
def copper() -> Plot:
    return Plot(
        [Points(np.arange(1, COPPER.size + 1), COPPER), HLine(COPPER.mean(), "mean")],
        x="determination",
        y="copper (ppm)",
        y_log=True,
        y_range=(2, 30),
        caption="One value is 28.95 and one is 5.28. The other 22 lie between 2.2 and 3.77.",
    )


@figure("psi")
def psi() -> Plot:
    r = np.linspace(-3, 3, 241)
    marks = [Curve(r, np.clip(r, -K, K), "Huber"), Curve(r, r, "mean")]
    caption = "ψ is level beyond ±k. A large k gives the mean, and a small k the median."
    return Plot(marks, x="residual r", y="ψ(r)", caption=caption)


@exercise("by-hand")
def by_hand(rng: Generator) -> Number:
    first = int(rng.integers(10, 40))
    good, wild = first + np.array([0, 1, 1, 3]), first + int(rng.integers(6, 20)) * 5
    k = int(rng.choice([2, 4]))
    root = (good.sum() + k) / 4
    return Number(
        f"Five readings are {', '.join(map(str, good))} and {wild}. Solve Σψ(yᵢ − θ) = 0, where Huber's ψ clips each "
        f"residual at ±{k}. Do not rescale the residuals.",
        answer=root,
        traps=[
            Trap((good.sum() + wild) / 5, "That is the mean, with nothing clipped."),
            Trap(good.mean(), f"That deletes the outlier. A clipped residual still adds {k} to the sum."),
            Trap(first + 1, "That is the median, which clips every residual."),
        ],
        hints=[
            "Guess which residuals will be clipped. The equation is then linear; solve it, and check your guess.",
            f"If only the last is clipped, the equation is ({good.sum()} − 4θ) + {k} = 0.",
        ],
        solution=f"Suppose that only {wild} is clipped. Then ({good.sum()} − 4θ) + {k} = 0, so θ̃ = "
        f"{number(root)}. The "
        f"other four are indeed within {k} of that. The size of the outlier never entered the calculation.",
    )


def with_outlier_at(places: Array, k: float) -> dict[str, Array]:
    return location_estimates(np.where(COPPER.max() == COPPER, places[:, None], COPPER), k)


@lru_cache(maxsize=8)
def paths(k: float) -> dict[str, Array]:
    return with_outlier_at(PLACES, k)


@experiment(
    "drag",
    Real("value", "the value that moves", default=29, low=0, high=30, stops=(0, 2, 2.5, 3, 3.5, 4, 5, 6, 10, 20, 29)),
    clipping(low=0.5),
)
def drag(value: float, k: float) -> Report:
    now, path = {name: float(each[0]) for name, each in with_outlier_at(np.array([value]), k).items()}, paths(k)
    marks: list[Mark] = [Curve(PLACES, path[name.lower()], name) for name in ("Huber", "mean", "median")]
    marks.append(VLine(value, "now"))
    low, high = path["huber"].min(), path["huber"].max()
    caption = f"Huber's estimate stays between {low:.2f} and {high:.2f}. The mean never stops rising."
    return Report(
        f"The mean is {now['mean']:.3f}, the median {now['median']:.3f} and Huber's estimate {now['huber']:.3f}.",
        plots=lambda: [Plot(marks, x="the value that moves", y="estimate", caption=caption, y_range=(3, 3.8))],
    )


@exercise("largest-shift")
def largest_shift(rng: Generator) -> Number:
    n, clipped, s = int(rng.choice([40, 50, 60, 80])), int(rng.integers(6, 13)), int(rng.choice([2, 3, 4, 6]))
    shift = 1.5 * s / (n - clipped)
    return Number(
        f"Huber's estimate of location, with k = 1.5 and the scale fixed at s = {s}, clips {clipped} of {n} residuals. "
        "One more observation is added, a million units above the rest. By how much does the estimate rise, in the "
        "data's units? Assume that no other residual crosses a clipping point.",
        answer=shift,
        unit="units",
        traps=[
            Trap(1.5 * s / n, "Clipped residuals do not change as θ moves. Only the others can restore the balance."),
            Trap(1.5 * s / (n + 1), "That shares the pull among all the residuals, but clipped ones do not respond."),
            Trap(1.5 * s / (n - clipped + 1), "The new value is clipped too, so it does not help restore the balance."),
            Trap(shift / s, "That is in units of the scale. Multiply by s."),
            Trap(0, "The new value is clipped, not deleted. It still pulls."),
        ],
        hints=[
            "The new value adds k to Σψ. If θ rises by δ, how much does each old term fall?",
            "An unclipped term falls by δ/s, and a clipped one not at all.",
        ],
        solution=f"The sum gains 1.5. A rise of δ lowers each of the {n - clipped} unclipped terms by δ/{s}, so "
        f"δ = 1.5 × {s}/{n - clipped} = {number(shift)}. The mean would "
        f"have risen by about {round(1e6 / (n + 1), -3):,.0f}.",
    )


def other_clipping(rng: Generator) -> dict[str, object]:
    return {"k": rng.choice([0.6, 0.7, 0.8, 0.9, 1.1, 1.2, 1.5])}


@exercise("efficiency", draw=other_clipping)
def efficiency(k: float = K) -> Blanks:
    inside, square = clipped_moments(k)
    below, height = round((1 + inside) / 2, 4), round(float(Normal().density(k)), 4)
    p = 2 * below - 1
    rounded = p - 2 * k * height + k**2 * (1 - p)
    choice = "which is why 1.345 is the usual choice" if k == K else "against 0.950 for the usual k = 1.345"
    return Blanks(
        f"Errors are N(0, 1), and Huber's ψ clips at k = {k}. There Φ(k) = {below:.4f}, and the normal density is "
        f"{height:.4f}. Find the mean of ψ², and the large-sample efficiency of Huber's estimate against the "
        "sample mean.",
        blanks={
            "mean square": Number(
                answer=square,
                also=[rounded],
                traps=[
                    Trap(square - k**2 * (1 - inside), "That omits the clipped residuals, which each give k²."),
                    Trap(square - k**2 * (1 - inside) / 2, "That counts the clipped residuals of only one tail."),
                ],
            ),
            "efficiency": Number(
                answer=inside**2 / square,
                also=[p**2 / rounded],
                traps=[
                    Trap(square / inside**2, "That is the variance over the mean's. Efficiency is its reciprocal."),
                    Trap(inside / square, "The sensitivity is squared. No efficiency can exceed 1."),
                    Trap(inside, "That is the share of residuals not clipped. The clipped ones carry information too."),
                ],
                carry=Carry(["mean square"], lambda square: inside**2 / square),
            ),
        },
        hints=[
            "Start with P = 2Φ(k) − 1, the chance of not being clipped.",
            "E(ψ²) = P − 2kf(k) + k²(1 − P), and the efficiency is P²/E(ψ²).",
        ],
        solution=f"P = {p:.4f}, so E(ψ²) = {p:.4f} − {2 * k * height:.4f} + {k**2 * (1 - p):.4f} = {rounded:.3f}. "
        f"The efficiency is {p:.4f}²/{rounded:.3f} = {inside**2 / square:.3f}, {choice}. We clip {1 - p:.0%} of "
        f"perfectly good residuals and lose only {1 - inside**2 / square:.0%}, where the median loses 36%.",
    )


@experiment(
    "contamination",
    Real("share", "the percentage of careless readings", label="ε (%)", default=1, low=0, high=10, step=0.5),
    clipping(low=0.1),
)
def contamination(share: float, k: float) -> Report:
    shares = np.append(np.linspace(0, 10, 101), share)
    mixture = np.column_stack([1 - shares / 100, shares / 100])
    slope, square = (mixture @ np.array([clipped_moments(k), clipped_moments(k, 3)])).T
    mean, huber = mixture @ [1, 9], square / slope**2
    ahead = shares[:-1][(huber < mean)[:-1]]
    marks: list[Mark] = [
        Curve(shares[:-1], huber[:-1], "Huber"),
        Curve(shares[:-1], mean[:-1], "mean"),
        VLine(share, "this ε"),
    ]
    caption = f"Huber's estimate is ahead from ε = {ahead[0]:.1f}%." if ahead.size else "The mean is ahead throughout."
    return Report(
        f"Here n × variance is {mean[-1]:.3f} for the mean and {huber[-1]:.3f} for Huber's estimate.",
        plots=lambda: [Plot(marks, x="careless readings, ε (%)", y="n × variance", caption=caption)],
    )


@exercise("worst-case")
def worst_case() -> Formula:
    return Formula(
        "Errors are N(0, 1), except for a share ε that are N(0, c²). Huber's ψ clips at a fixed k, and for N(0, 1) "
        "errors alone it has E(ψ′) = P and E(ψ²) = Q. Find n times the large-sample variance of Huber's estimate, in "
        "the limit as c → ∞.",
        answer="((1 - epsilon) Q + epsilon k^2) / ((1 - epsilon) P)^2",
        symbols={"epsilon": (0.01, 0.3), "k": (1, 2), "P": (0.6, 0.95), "Q": (0.5, 0.9)},
        known={"H": "(1 - epsilon) P", "J": "(1 - epsilon) Q + epsilon k^2"},
        traps=[
            Trap("((1 - epsilon) Q + epsilon k^2) / P^2", "The wild values are clipped, so they add nothing to E(ψ′)."),
            Trap("Q / ((1 - epsilon) P^2)", "That deletes the wild values. Clipped, each still adds k² to ψ²."),
            Trap("((1 - epsilon) Q + epsilon k^2) / ((1 - epsilon) P)", "The sensitivity E(ψ′) is squared."),
        ],
        hints=[
            "In the limit every wild value is clipped. What are ψ² and ψ′ for it?",
            "They are k² and 0. Average each over the two kinds of error, then form E(ψ²)/{E(ψ′)}².",
        ],
        solution="""A wild value has ψ² = k² and ψ′ = 0 in the limit. Averaging over the mixture,

    n var → {(1 − ε)Q + εk²}/{(1 − ε)P}².

With k = 1.345 and ε = 0.1 this is 1.50: a ceiling, however large c is. The mean's 1 − ε + εc² has no limit.""",
    )


@exercise("limits")
def limits() -> Choice:
    return Choice(
        "You fit a straight line by Huber's equations Σψ(rᵢ) = 0 and Σψ(rᵢ)xᵢ = 0, to 50 points with x spread evenly "
        "from 0 to 10. One entry in the file is then mistyped as 5000. Which slip can ruin the slope?",
        options=[
            Option(
                "A response y, at a middling x.", "Its residual is clipped, and it has little bearing on the slope."
            ),
            Option("A response y, at the largest x.", "Its term is at most 10k, which the other 49 can balance."),
            Option("Neither kind: ψ is bounded.", "ψ is bounded, but the term in the second equation is ψ times x."),
            Option("A value of x.", "Its term can reach 5000k, more than all the others together.", right=True),
        ],
        hints=["How large can one point's term in the second equation be? How large can the other 49 be together?"],
        solution="The other 49 terms total at most 490k in size, and a clipped point at x = 5000 would give 5000k. So "
        "that point cannot be clipped: the line must swing to pass near it. It even keeps full weight. Huber's "
        "equation bounds the influence of a response, not of a covariate.",
    )


@exercise("sandwich-proof")
def sandwich_proof() -> Proof:
    blank = formulas_in({"D": (-2, 2), "A": (0.3, 0.9), "B": (0.3, 2), "C": (1, 4), "n": (3, 30)})
    return Proof(
        "Errors Zᵢ = Yᵢ − θ are a random sample from a symmetric law. θ̃ is a consistent root of Σψ(Yᵢ − t) = 0, "
        "where ψ is odd, bounded and smooth. Put D = θ̃ − θ, A = E{ψ′(Z)} and B = E{ψ(Z)²}, and suppose that A > 0. "
        "Find the limit law of D√n, and prove it.",
        conditions={
            "symmetric": "ψ is odd and bounded, and the errors are symmetric about 0",
            "sample": "The errors are independent and alike, with A > 0 and B finite",
            "smooth": "|ψ″| is at most a constant C",
            "consistent": "θ̃ is consistent",
            "score": "ψ is the score of the errors' law",
        },
        steps=[
            TrueStep(
                "centred",
                "ψ(Z) has a mean, and has the same law as −ψ(Z). So E{ψ(Z)} = ___.",
                formula=blank("0"),
                uses="symmetric",
                may_use="sample",
            ),
            TrueStep(
                "top",
                "By the central limit theorem, {Σψ(Zᵢ)}/√n tends to a normal law with mean 0 and variance ___.",
                after="centred",
                formula=blank("B", Trap("n B", "The sum has been divided by √n.")),
                uses="sample",
                may_use="symmetric",
            ),
            TrueStep(
                "ratio",
                "By the mean value theorem, 0 = Σψ(Zᵢ − D) = Σψ(Zᵢ) − nDS. Here S is the average of ψ′ at points "
                "within |D| of the Zᵢ.",
            ),
            TrueStep(
                "close",
                "S differs from the average of the ψ′(Zᵢ) by at most C|D|, which tends to 0.",
                after="ratio",
                uses="smooth consistent",
            ),
            TrueStep(
                "bottom",
                "So, by the law of large numbers, S tends in probability to ___.",
                after="close",
                formula=blank("A", Trap("n A", "S is an average, not a sum.")),
                uses="sample",
                may_use="smooth consistent symmetric",
            ),
            TrueStep(
                "end",
                "Solve for D√n. By Slutsky's lemma it tends to a normal law with mean 0 and variance ___.",
                after="top bottom",
                formula=blank(
                    "B/A^2",
                    Trap("B/A", "A constant divisor comes out of a variance squared."),
                    Trap("B/(n A^2)", "That is for D itself. The factor √n removes the n."),
                ),
            ),
            FalseStep(
                "By the information identity, the variance of ψ(Z) is its mean slope, ___.",
                "That needs ψ to be the score of the true law. We chose ψ without knowing the law, so A and B "
                "must be kept apart.",
                formula=blank("A"),
                uses="score",
            ),
            FalseStep(
                "The terms ψ(Yᵢ − θ̃) are independent, so their sum has variance ___.",
                "They share θ̃, and their sum is exactly 0. The central limit theorem must be used at the true θ.",
                formula=blank("n B"),
                uses="sample",
            ),
            FalseStep(
                "ψ is odd, so ψ′ is odd too, and by symmetry A = ___.",
                "The derivative of an odd function is even. For the mean, ψ(r) = r and ψ′ = 1.",
                formula=blank("0"),
                uses="symmetric",
            ),
        ],
        hints=[
            "Expand the equation about the true θ, and write D√n as a ratio.",
            "The top needs mean zero before the central limit theorem applies. The bottom is nearly an average.",
        ],
        solution="This is the argument for the MLE, without the information identity to cancel B against one A. The "
        "errors themselves need no mean or variance, since only ψ(Z) is averaged. Huber's ψ has two corners, but the "
        "result holds for it too if the errors have a density.",
    )

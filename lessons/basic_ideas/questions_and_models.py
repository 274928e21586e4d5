"""Questions and models: interest and nuisance, synthetic data, and the cost of a search."""

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.least_squares import fit_linear
from tui_infer.course.kit import *

SPEED, DISTANCE = dataset("cars").numbers("speed"), dataset("cars").numbers("dist")
CUT_OFF = Normal().quantile(0.975)


@figure("stopping")
def stopping() -> Plot:
    caption = "Distances rise from about 6 feet at 4 mph to about 90 at 24, and fan out."
    return Plot([Points(SPEED, DISTANCE)], x="speed (mph)", y="distance (feet)", y_range=(0, 120), caption=caption)


@exercise("interest")
def interest() -> Formula:
    return Formula(
        "The mean stopping distance at speed z is α + βz. A road engineer asks at what speed it reaches d feet, where "
        "d is known. Write her parameter of interest ψ in terms of the model's parameters and d.",
        answer="(d - alpha) / beta",
        symbols={"alpha": (-20, -2), "beta": (1, 6), "d": (20, 100)},
        called=["psi", "z"],
        traps=[
            Trap(
                "alpha + beta d", "That is the mean distance at speed d. She gives the distance, and wants the speed."
            ),
            Trap("beta", "The slope answers a different question: how much farther for each extra mph."),
            Trap("d / beta", "That would be so if the line went through the origin. Allow for α."),
        ],
        hints=["ψ is a speed. What equation does it satisfy?", "Solve α + βψ = d."],
        solution="Solving α + βψ = d gives ψ = (d − α)/β. A parameter of interest need not be one of the symbols in "
        "which the model was first written: we can rewrite it with θ = (ψ, β, σ²).",
    )


@exercise("variation")
def variation(rng: Generator) -> Interval:
    psi = int(rng.choice([15, 20, 30, 35, 40])) / 100
    return Interval(
        "The chance of recovery is λ on an old drug and λ + ψ on a new one. Each chance may be anything from 0 to 1. "
        f"If ψ = −{psi}, which values of λ are possible?",
        answer=(psi, 1),
        within=(0, 1),
        traps=[
            Trap((0, 1), f"Then the new drug's chance, λ − {psi}, could be negative."),
            Trap((psi, 1 + psi), "That keeps λ + ψ in range, but λ is a chance too, and cannot pass 1."),
            Trap((0, 1 - psi), f"That is for ψ = +{psi}. Here the new drug is the worse."),
        ],
        hints=["Both λ and λ + ψ must lie between 0 and 1."],
        solution=f"We need λ − {psi} ≥ 0 as well as λ ≤ 1, so λ runs from {psi} to 1. The range of λ depends on ψ, so "
        "they are not variation independent. With the ratio of the two odds as ψ, they would be.",
    )


@exercise("nuisance")
def nuisance() -> Choice:
    return Choice(
        "Two laboratories each make ten independent normal measurements of a mean μ, and both get an average of 5.0. "
        "The first has σ = 0.1 and the second σ = 10. Only μ is of interest. What follows?",
        options=[
            Option(
                "They have learnt the same about μ, since σ is only a nuisance.",
                "A nuisance parameter is not an unimportant one. The estimates agree, but their precisions do not.",
            ),
            Option(
                "They are answering different questions.",
                "The question, about μ, is the same. The spread is a secondary feature.",
            ),
            Option(
                "They have the same estimate, but the first knows μ far better.",
                "σ leaves the question and the estimate alone, and settles how far to trust the estimate.",
                right=True,
            ),
            Option(
                "The second should make σ its parameter of interest.",
                "What is of interest is set by the question, not by the size of a parameter.",
            ),
        ],
        hints=["The average of n measurements has standard deviation σ/√n. Could μ be 3, for either laboratory?"],
        solution="The averages have standard deviations 0.03 and 3.2. The first laboratory has pinned μ close to 5, "
        "while the second cannot even be sure that it is positive.",
    )


@experiment("synthetic", Select("model", "what makes the data", options=("line", "curve"), default="line"), SEED)
def synthetic(model: str, seed: int) -> Report:
    # Dividing the curve's distances by speed leaves a straight line with constant spread.
    scale = SPEED if model == "curve" else np.ones_like(SPEED)
    fit = fit_linear(np.column_stack([np.ones_like(SPEED), SPEED]), DISTANCE / scale)
    invented = scale * default_rng(seed).normal(fit.fitted, fit.sigma)
    a, b, sigma = (number(x, 3) for x in (*fit.estimate, fit.sigma))
    recipe = f"{a}z + {b}z², with sd {sigma}z" if model == "curve" else f"{a} + {b}z, with sd {sigma}"
    negative = invented < 0
    marks: list[Mark] = [
        Points(SPEED[~negative], invented[~negative], "invented"),
        Points(SPEED[negative] + 0.35, invented[negative], "negative"),  # aside, as a row is 20 feet deep
        HLine(0),
    ]
    real: list[Mark] = [Points(SPEED, DISTANCE, "real"), HLine(0)]
    caption = f"This set has {plural(negative.sum(), 'negative distance')}."
    return Report(
        f"The invented distances are normal about {recipe}.",
        plots=lambda: [
            Plot(each, x="speed (mph)", y="distance (feet)", caption=words, y_range=(-20, 140))
            for each, words in ((marks, caption), (real, "The real cars, on the same scales, fan out."))
        ],
    )


@experiment(
    "search",
    Whole("treatments", "how many are tried", default=20, low=1, high=100, stops=(1, 2, 5, 10, 20, 50, 100)),
    SEED,
)
def search(treatments: int, seed: int) -> Report:
    studies = default_rng(seed).normal(size=(2000, treatments))
    reported, x = studies[np.arange(2000), abs(studies).argmax(axis=1)], np.linspace(-4.5, 4.5, 200)
    bins = CUT_OFF * np.arange(-18, 19) / 8
    marks: list[Mark] = [
        Histogram(reported, "reported", bins),
        Histogram(reported, "beyond ±1.96", bins, outside=(-CUT_OFF, CUT_OFF)),
        Curve(x, Normal().density(x), "one named in advance"),
    ]
    caption = f"No treatment works, yet the one reported is on average {abs(reported).mean():.1f} from zero."
    return Report(
        f"In {percent(np.mean(abs(reported) > CUT_OFF), 2)} of 2,000 such studies, the one reported is significant.",
        plots=lambda: [Plot(marks, x="standardised estimate", y="density", caption=caption)],
    )


@exercise("false-find")
def false_find() -> Formula:
    return Formula(
        "You make m independent tests of useless treatments. Each has probability c of a false alarm. Give the "
        "probability of at least one false alarm.",
        answer="1 - (1 - c)^m",
        symbols={"c": (0.01, 0.2), "m": (2, 20)},
        called=["pr(at least one)"],
        known={"pr(none)": "(1 - c)^m"},
        traps=[
            Trap("m c", "That is the expected number of alarms, which can pass 1. It overcounts studies with several."),
            Trap("(1 - c)^m", "That is the probability of no alarm at all."),
            Trap("1 - c^m", "That is the probability that at least one test stays quiet."),
            Trap("c^m", "That is the probability that every test raises an alarm."),
            Trap("m c (1 - c)^(m - 1)", "That is the probability of exactly one. Two or more count as well."),
        ],
        hints=["It is easier to find the probability of no alarm.", "All m must stay quiet, independently."],
        solution="Each stays quiet with probability 1 − c, and so all do with probability (1 − c)ᵐ. The answer is "
        "1 − (1 − c)ᵐ, which is 0.64 for c = 0.05 and m = 20.",
    )


@exercise("allow")
def allow(rng: Generator) -> Number:
    m, p = int(rng.integers(12, 41)), float(rng.choice([0.01, 0.015, 0.02, 0.03]))
    answer = 1 - (1 - p) ** m
    return Number(
        f"A paper reports a link between a food and a disease, so strong that chance would produce it with "
        f"probability only {p}. You learn that it was the strongest of {m} independent links examined. If none is "
        "real, what is the probability that the strongest would be at least this strong?",
        answer=answer,
        traps=[
            Trap(p, "That is for a link named in advance. This one was picked for being the strongest."),
            Trap(m * p, "That is an upper bound, Bonferroni's. With independence you can be exact."),
            Trap(1 - answer, "That is the probability that none is as strong."),
        ],
        hints=["The strongest is at least this strong just when at least one of them is.", "Use 1 − (1 − c)ᵐ."],
        solution=f"It is 1 − (1 − {p})^{m} = {number(answer, 3)}. Allowing for the search, the find is unremarkable.",
    )

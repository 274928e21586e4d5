"""Likelihood: density against likelihood, logarithms, and relative likelihood."""

from math import log

import numpy as np

from tui_infer.core.elementary import proportion
from tui_infer.course.kit import *

CUT_OFF = 0.147


@exercise("ratio")
def ratio(rng: Generator) -> Number:
    successes, failures, better = int(rng.integers(5, 9)), int(rng.integers(2, 4)), float(rng.choice([0.6, 0.7, 0.8]))
    rest, trials = round(1 - better, 1), successes + failures
    answer = (better / 0.4) ** successes * (rest / 0.6) ** failures
    return Number(
        f"A treatment works for {successes} of {trials} patients, independently and each with chance θ. Give the "
        f"likelihood ratio L({better})/L(0.4). You can type the arithmetic.",
        answer=answer,
        traps=[
            Trap((better / 0.4) ** successes, "That counts only the successes. Each failure gives a factor 1 − θ."),
            Trap(1 / answer, f"That is upside down: it is L(0.4)/L({better})."),
            Trap(log(answer), "That is the difference of the log likelihoods. Take its exponential."),
        ],
        hints=[
            f"L(θ) is a constant times θ^{successes} (1 − θ)^{failures}, and the constant cancels.",
            f"Each success contributes {better}/0.4 to the ratio, and each failure {rest}/0.6.",
        ],
        solution=f"The ratio is ({better}/0.4)^{successes} × ({rest}/0.6)^{failures} = {number(answer)}. The data are "
        f"that many times as probable if θ = {better} as if θ = 0.4.",
    )


@exercise("waiting-times")
def waiting_times() -> Formula:
    return Formula(
        "The times between failures of a machine are independent, each with density θ exp(−θy) for y > 0, where θ is "
        "the rate of failure. You observe n of them, with total t. Give the log likelihood l(θ).",
        answer="n log(theta) - theta t",
        symbols={"theta": (0.2, 3), "n": (2, 20), "t": (1, 15)},
        sample={"y": (0.2, 3)},
        statistics={"t": "sum(y)"},
        known={"L(theta)": "theta^n exp(-theta t)"},
        up_to_constant_in="theta",
        traps=[
            Trap("log(theta) - theta t", "Each of the n observations brings its own log θ."),
            Trap("n log(theta) - n theta t", "t is already the total of the n times, not their mean."),
            Trap("theta^n exp(-theta t)", "That is the likelihood. Take its logarithm."),
        ],
        hints=["Take the logarithm of one density first.", "It is log θ − θyᵢ. Add that over the n observations."],
        solution="One observation gives log θ − θyᵢ, so together they give n log θ − θΣyᵢ = n log θ − θt. The separate "
        "times matter only through their total.",
    )


def other_machine(rng: Generator) -> dict[str, object]:
    n, t = rng.integers(5, 20), rng.integers(700, 1900)
    return {"n": n, "t": t, "story": "Suppose that a pump fails {} times in {} hours"}


@exercise("waiting-mle", draw=other_machine)
def waiting_mle(
    n: int = 12,
    t: int = 1297,
    story: str = "The air conditioning of one aircraft failed {} times in {} hours (Proschan, 1963)",
) -> Number:
    wait = float(f"{t / n:.3g}")
    return Number(
        f"{story.format(n, t)}. With n failures in a total time t, the log likelihood for the rate is n log θ − θt. "
        "Find θ̂, in failures an hour.",
        answer=n / t,
        also=[1 / wait],
        traps=[Trap(t / n, "That is the mean time between failures. The rate is its reciprocal.")],
        hints=["Differentiate with respect to θ, and set the slope to zero.", "The slope is n/θ − t."],
        solution=f"The slope n/θ − t falls through zero at θ̂ = n/t = {n}/{t} = {number(n / t)}: one failure every "
        f"{wait:g} hours.",
    )


@experiment(
    "sharpen",
    Whole("successes", "babies of low weight", default=7, low=0, high=1000),
    Whole("failures", "the others", default=5, low=0, high=1000),
    Whole("copies", "multiplies both counts", default=4, low=1, high=64, stops=(1, 2, 4, 16, 64)),
    Select("show", "the vertical scale", options=("R", "log R"), default="R"),
)
def sharpen(successes: int, failures: int, copies: int, show: str) -> Report:
    y, n = copies * successes, copies * (successes + failures)
    if not n:
        raise UserError("with no trials at all, the likelihood is flat. Give a success or a failure.", "failures")
    lower, upper = map(float, proportion.likelihood(y, n, 0.95))
    theta = np.union1d(np.linspace(0, 1, 400), [y / n])
    scale = np.exp if show == "R" else np.asarray
    marks: list[Mark] = [Curve(theta, scale(proportion.log_relative_likelihood(y, n, theta)), f"{y} of {n}")]
    if copies > 1:
        once = proportion.log_relative_likelihood(successes, n // copies, theta)
        marks.append(Curve(theta, scale(once), f"{successes} of {n // copies}"))
    marks.append(HLine(float(scale(log(CUT_OFF))), "cut-off"))
    caption = f"The curve is above the cut-off over a width of {number(upper - lower, 2)}."
    return Report(
        f"θ̂ = {number(y / n, 3)}, and the likelihood interval is {interval(lower, upper, 2)}.",
        plots=lambda: [Plot(marks, x="θ", y=f"{show}(θ)", caption=caption, y_range=(0, 1) if show == "R" else (-6, 0))],
    )


@exercise("none-seen")
def none_seen(rng: Generator) -> Number:
    n = int(rng.integers(15, 41))  # Near 12 the answer is the cut-off itself, by coincidence.
    answer = 1 - CUT_OFF ** (1 / n)
    return Number(
        f"None of {n} patients suffers a side effect, so the MLE of its chance θ is 0. Find the upper end of the "
        "likelihood interval: the θ at which the relative likelihood falls to 0.147.",
        answer=answer,
        also=[float(proportion.likelihood(0, n, 0.95).upper)],
        traps=[
            Trap(1 - answer, "That is 1 − θ, the chance of no side effect."),
            Trap(-log(CUT_OFF) / n, "That takes log(1 − θ) as −θ, which is only roughly so. Solve exactly."),
            Trap(0, "The estimate is 0, but small positive values also make these data quite probable."),
        ],
        hints=[f"Here L(θ) = (1 − θ)^{n}, and its maximum is 1.", f"Solve (1 − θ)^{n} = 0.147."],
        solution=f"R(θ) = (1 − θ)^{n}, which is 0.147 at θ = 1 − 0.147^(1/{n}) = {number(answer)}. Seeing none in {n} "
        "is far from showing that there is no risk.",
    )


@exercise("reading")
def reading() -> Choice:
    return Choice(
        "For 7 of 12, the relative likelihood at θ = 0.3 is 0.13. What does that tell you?",
        options=[
            Option(
                "The probability that θ is 0.3 is 0.13.",
                "That reads likelihood as a probability for θ. On that reading θ̂ would have probability 1.",
            ),
            Option(
                "If θ is 0.3, the probability of 7 of 12 is 0.13.",
                "That probability is L(0.3) = 0.029. The relative likelihood divides it by L(θ̂).",
            ),
            Option(
                "Values of θ near 0.3 are 0.13 times as probable as values near θ̂.",
                "That reads likelihood as a density for θ, which needs a prior, and would change with the scale.",
            ),
            Option(
                "The data are 0.13 times as probable at θ = 0.3 as at θ̂.",
                "Both probabilities are of the data. θ only says which distribution to use.",
                right=True,
            ),
        ],
        hints=["In L(θ) = f(y; θ), what is it that has a probability?"],
        solution="R(0.3) = L(0.3)/L(θ̂) = 0.029/0.229. It is a ratio of two probabilities of the same data.",
    )

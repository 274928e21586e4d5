"""Logistic regression, and why its deviance cannot test the fit to ungrouped binary data."""

from collections.abc import Iterator
from math import comb, log

import numpy as np
from scipy.special import expit

from tui_infer.core.distributions import ChiSquared
from tui_infer.core.glm import BINOMIAL, fit_glm, fit_many, linear_model
from tui_infer.course.kit import *

WEIGHT, LOW = (dataset("birth_weight").numbers(name) for name in ("lwt", "low"))
TRIALS = Whole(
    "trials", "1 for binary responses", label="trials at each x", default=1, low=1, high=100, stops=(1, 2, 5, 20, 100)
)
X = np.linspace(-2, 2, 40)
WRONG_TRUTHS = {"a wave": X + 2.5 * np.sin(4 * X), "a step": 1.5 * np.sign(X) + 1.5}
BATCH, BATCHES = 100, 10


def with_intercept(x: Array) -> Array:
    return np.vander(x, 2, increasing=True)


@figure("births")
def births() -> Plot:
    fit = fit_glm(linear_model(with_intercept(WEIGHT), LOW, BINOMIAL))
    pounds, band = np.linspace(80, 250, 100), np.digitize(WEIGHT, [110, 120, 130, 150])
    centres, shares = (np.bincount(band, each) / np.bincount(band) for each in (WEIGHT, LOW))
    return Plot(
        [Curve(pounds, expit(with_intercept(pounds) @ fit.estimate), "fitted"), Points(centres, shares, "observed")],
        x="mother's weight (lb)",
        y="chance of low weight",
        caption=f"In five bands of mothers, the shares are {', '.join(percent(share, 2) for share in shares)}.",
        y_range=(0, 0.6),
    )


@exercise("fitted-chance")
def fitted_chance(rng: Generator) -> Number:
    pounds = 10 * int(rng.integers(11, 21))
    eta = 0.998 - 0.0141 * pounds
    fit = fit_glm(linear_model(with_intercept(WEIGHT), LOW, BINOMIAL))
    return Number(
        "A logistic regression gives the log odds of a low birth weight as 0.998 − 0.0141x, where x is the mother's "
        f"weight in pounds. Give the fitted probability for a mother of {pounds} lb.",
        answer=expit(eta),
        also=[expit(fit.estimate @ [1, pounds]).item(), expit(round(eta, 2))],
        traps=[
            Trap(eta, "That is the log odds. Turn it into a probability."),
            Trap(np.exp(eta), "That is the odds. The probability is odds/(1 + odds)."),
            Trap(expit(-eta), "That is the chance of a weight that is not low."),
        ],
        hints=["Work out the log odds η, and then undo the log and the odds.", "π = exp(η)/(1 + exp(η))."],
        solution=f"The log odds is {number(eta)}, so the odds are {number(np.exp(eta))} and the probability is "
        f"{number(expit(eta), 3)}. Each extra 10 lb multiplies the odds, not the probability, by exp(−0.141) = 0.87.",
    )


@exercise("constant-chance")
def constant_chance() -> Formula:
    return Formula(
        "The simplest model gives each of n binary responses the same chance. Its estimate is p, the observed share of "
        "ones. Give the deviance of this fit to the ungrouped responses.",
        answer="-2n (p log(p) + (1 - p) log(1 - p))",
        symbols={"n": (5, 200), "p": (0.05, 0.95)},
        known={"l": "n p log(p) + n (1 - p) log(1 - p)"},
        called=["D"],
        traps=[
            Trap("-n (p log(p) + (1 - p) log(1 - p))", "The deviance is twice the gap in log likelihood."),
            Trap("2n (p log(p) + (1 - p) log(1 - p))", "That is negative. The saturated model's l comes first."),
            Trap("-2n p log(p)", "That counts the ones. Each zero contributes too."),
            Trap("0", "It would be 0 for a single binomial count. Ungrouped, the saturated model fits every 0 and 1."),
        ],
        hints=[
            "For binary responses D = −2l(β̂). What does a one add to l, and what does a zero?",
            "There are np ones, each adding log p, and n(1 − p) zeros.",
        ],
        solution="""There are np ones and n(1 − p) zeros, so

    D = −2n{p log p + (1 − p) log(1 − p)}.

The ones could be scattered at random, or all come first. D would not notice.""",
    )


@experiment(
    "one-curve",
    Select(
        "truth",
        "the log odds that make the model false",
        label="real shape",
        options=tuple(WRONG_TRUTHS),
        default="a wave",
    ),
    TRIALS,
    SEED,
)
def one_curve(truth: str, trials: int, seed: int) -> Report:
    real = expit(WRONG_TRUTHS[truth])
    nearest = fit_glm(linear_model(X[:, None], real, BINOMIAL)).fitted
    chances = np.repeat([nearest, real], 30, axis=0)
    fits = fit_many(linear_model(X[:, None], default_rng(seed).binomial(trials, chances), BINOMIAL, size=trials))
    slopes, deviances = fits.estimate.reshape(2, -1), fits.deviance.reshape(2, -1)
    order = slopes[0].argsort()
    reference = Curve if trials == 1 else Points  # two sets of points on one curve would hide each other
    marks: list[Mark] = [
        reference(slopes[0, order], deviances[0, order], "model true"),
        Points(slopes[1], deviances[1], "model false"),
    ]
    true, false = np.nanmean(deviances, axis=1)
    caption = "Each point is a sample. " + (
        "The line joins those from the true model." if trials == 1 else "D now varies at each β̂."
    )
    return Report(
        f"The mean deviance is {number(true, 3)} with the model true, and {number(false, 3)} with it false.",
        plots=lambda: [Plot(marks, x="β̂", y="deviance, D", caption=caption)],
    )


@exercise("without-responses")
def without_responses(rng: Generator) -> Number:
    each, ones = 10 * int(rng.integers(1, 5)), int(rng.choice([6, 7, 8, 9]))
    p = ones / 10
    beta = log(p / (1 - p))
    term = p * log(p) + (1 - p) * log(1 - p)
    deviance = -2 * each * (2 * term + log(0.5))
    return Number(
        f"The model logit π = βx is fitted to {3 * each} ungrouped binary responses, {each} at each of x = −1, 0 and "
        f"1. The responses are lost, but β̂ = logit {p}. Find the deviance.",
        answer=deviance,
        traps=[
            Trap(deviance / 2, "That is −l(β̂). The deviance is twice that."),
            Trap(-4 * each * term, "The responses at x = 0 count too, with a fitted chance of ½."),
            Trap(deviance / each, f"That has one response at each x. There are {each}."),
            Trap(3 * each - 1, "That is the degrees of freedom. D need not be near it."),
        ],
        hints=[
            "D depends on the responses only through the fitted chances. Find those first.",
            f"They are {number(1 - p)}, 0.5 and {p}. Each response adds −2{{π̂ log π̂ + (1 − π̂) log(1 − π̂)}}.",
        ],
        solution=f"With β̂ = {number(beta)}, the fitted chances are {number(1 - p)}, 0.5 and {p}. A response at x = ±1 "
        f"adds −2({p} log {p} + {number(1 - p)} log {number(1 - p)}) = {number(-2 * term, 5)}, and one at 0 adds "
        f"2 log 2 = 1.3863. So D = {2 * each} × {number(-2 * term, 5)} + {each} × 1.3863 = {number(deviance)}. The "
        "responses at x = 0 could be half ones, or all ones, and D would be the same.",
    )


@exercise("twin")
def twin() -> Task:
    x, seen = np.arange(1, 9), np.array([0, 1, 0, 0, 1, 1, 0, 1])

    def judge(y: Array) -> str | None:
        if y.size != x.size or not np.isin(y, (0, 1)).all():
            raise UserError("give eight responses, each 0 or 1, with spaces between them.")
        if (y == seen).all():
            return "Those are the original responses. Find others."
        if (y.sum(), x @ y) != (seen.sum(), x @ seen):
            return f"Yours have Σy = {number(y.sum())} and Σxy = {number(x @ y)}, which give another fit."
        return None

    return Task(
        "At x = 1, 2, …, 8 the responses are 0 1 0 0 1 1 0 1, and the model is logit π = β₀ + β₁x. Find a different "
        "set of eight responses with exactly the same β̂₀ and β̂₁, and so the same deviance.",
        start="0 1 0 0 1 1 0 1",
        example="0 0 1 0 1 1 1 0",
        judge=judge,
        hints=[
            "The fit depends on the responses only through the sufficient statistic. What is it?",
            "Keep Σy = 4 and Σxy = 21. Move one 1 to the right, and another as far to the left.",
        ],
        solution="Any four ones at places that add up to 21 will do: 3, 5, 6 and 7, say, or 1, 5, 7 and 8. One of "
        "those rises and falls, and the other falls and rises. A test of fit has to tell such samples apart, and D "
        "cannot.",
    )


@experiment(
    "against-chi-squared",
    Real("chance", "the chance at x = 0", label="π at x = 0", default=0.5, low=0.05, high=0.5, step=0.05),
    TRIALS,
    SEED,
)
def against_chi_squared(chance: float, trials: int, seed: int) -> Iterator[Report]:
    rng, x, reference = default_rng(seed), np.linspace(-1, 1, 100), ChiSquared(98)
    chances, cut = expit(log(chance / (1 - chance)) + x / 2), reference.quantile(0.95)
    grid, bins, deviances = np.linspace(0, 180, 200), cut + 4 * np.arange(-30, 15), np.empty(0)
    for done in range(1, BATCHES + 1):
        y = rng.binomial(trials, chances, (BATCH, x.size))
        fits = fit_many(linear_model(with_intercept(x), y, BINOMIAL, size=trials))
        deviances = np.append(deviances, fits.deviance[fits.converged])
        marks: list[Mark] = [
            Curve(grid, reference.density(grid), "χ² on 98 df"),
            Histogram(deviances, "simulated", bins),
            Histogram(deviances, "rejected", bins, outside=(-np.inf, cut)),
            VLine(cut, "5% point"),
        ]
        caption = f"D has mean {number(deviances.mean(), 3)} and sd {number(deviances.std(), 2)}. χ² has 98 and 14."
        plot = Plot(marks, x="deviance, D", y="density", caption=caption)
        yield Report(
            f"The 5% test rejects the true model in {percent(np.mean(deviances > cut))} of {deviances.size} samples.",
            plots=[plot].copy,
            progress=done / BATCHES,
        )


@exercise("verdict")
def verdict() -> Choice:
    return Choice(
        "A logistic regression for a rare disease is fitted to 2000 people, one binary response each. It has deviance "
        "610 on 1995 degrees of freedom. What does that say about how well the model fits?",
        options=[
            Option(
                "It fits very well, as D is far below its degrees of freedom.",
                "That refers D to χ², which does not apply. Any model for a rare outcome has a small D.",
            ),
            Option(
                "The responses vary less than binomial ones should.",
                "A binary response with mean π has variance π(1 − π). It has no way to vary less.",
            ),
            Option(
                "Nothing yet, but it would with a larger sample.",
                "Each new person adds a parameter to the saturated model. D is a function of β̂ at every size.",
            ),
            Option(
                "Nothing at all.",
                "D can be worked out from the fitted chances, without a look at the responses.",
                right=True,
            ),
        ],
        hints=["Could you calculate D from the fitted chances alone?"],
        solution="D is small because the fitted chances are near 0. A constant chance of 4% would give about 670, "
        "however badly it missed the pattern of risk. To check the fit, group the people or try a larger model.",
    )


def other_animals(rng: Generator) -> dict[str, object]:
    return {"m": rng.integers(4, 8), "middle": rng.integers(2, 4)}


@exercise("small-groups", draw=other_animals)
def small_groups(m: int = 3, middle: int = 3) -> Number:
    model = linear_model(with_intercept(np.arange(-1.0, 2)), [0, middle, 0], BINOMIAL, size=m)
    deviance = fit_glm(model).deviance
    approximate = ChiSquared(1).sf(deviance)
    seen, other = comb(m, middle), m * comb(m, middle - 2) * m
    answer = seen / (seen + other)
    return Number(
        f"Each of the doses x = −1, 0 and 1 is given to {m} animals, and the numbers that respond are 0, {middle} and "
        f"0. The model logit π = β₀ + β₁x has grouped deviance {number(deviance)}. Give the exact p-value for its fit: "
        "the chance of a deviance at least as large, given Σy and Σxy.",
        answer=answer,
        traps=[
            Trap(approximate, "That refers D to χ² on 1 degree of freedom. These counts are too small for that."),
            Trap(1 / 2, "The two sets of counts are not equally likely. Weight each by its binomial coefficients."),
            Trap(seen / other, "That is the odds. Divide by the total weight, which includes the observed counts."),
            Trap(
                seen / comb(3 * m, middle),
                "That conditions on Σy only, which tests a constant chance. Hold Σxy fixed too.",
            ),
        ],
        hints=[
            f"List the counts (y₁, y₂, y₃), each from 0 to {m}, that have Σy = {middle} and Σxy = 0.",
            f"Only (1, {middle - 2}, 1) joins (0, {middle}, 0). Each has weight C({m}, y₁) C({m}, y₂) C({m}, y₃).",
        ],
        solution=f"Σxy = 0 forces y₁ = y₃, so the counts are (0, {middle}, 0), with weight {seen}, or "
        f"(1, {middle - 2}, 1), with weight {other}. Both are fitted by the same count at every dose, and the second "
        f"is closer to that. So p = {seen}/{seen + other} = {number(answer, 3)}. The χ² tail is "
        f"{number(approximate, 2)}, which is too small by a factor of {number(answer / approximate, 2)}.",
    )

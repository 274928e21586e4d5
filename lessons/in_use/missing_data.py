"""Missing data: ignorable mechanisms, the EM algorithm and its ascent, and the missing information."""

from math import sqrt

import numpy as np

from tui_infer.course.kit import *

FIRST, MIDDLE = 125, 38  # the linkage counts with probability (2 + θ)/4, and (1 − θ)/4 twice


@figure("sent-home")
def sent_home() -> Plot:
    early, late = dataset("sleep_deprivation").numbers("reaction").reshape(-1, 10)[:, [5, 9]].T
    stay = early <= 320
    marks: list[Mark] = [
        Points(early[stay], late[stay], "stayed"),
        Points(early[~stay], late[~stay], "never seen"),
        VLine(320),
    ]
    caption = f"The {np.count_nonzero(~stay)} who are sent home would have averaged {late[~stay].mean():.0f} on day 9."
    return Plot(marks, x="day 5 (ms)", y="day 9 (ms)", caption=caption)


@exercise("mechanisms")
def mechanisms() -> Choice:
    return Choice(
        "A study models two blood pressures, a month apart, and some second readings are missing. In which cases are "
        "they missing at random? Choose all that are.",
        options=[
            Option(
                "Only those whose first reading was high are asked back.",
                "The rule is far from haphazard, but it uses only a value that is in the data.",
                right=True,
            ),
            Option(
                "One day's second readings, a haphazard set, are lost in a fire.",
                "That is missing completely at random, which is a special case.",
                right=True,
            ),
            Option(
                "People stay away when high pressure that day gives them a headache.",
                "The chance depends on the missing value itself, even given the first.",
            ),
            Option(
                "Smokers, whose pressure rises faster, return less often. Smoking is not recorded.",
                "Given the first reading, absence still says something about the second. Record smoking and put it in "
                "the model, and this becomes missing at random.",
            ),
        ],
        several=True,
        hints=["Given all that is in the data, does being absent say anything more about the second reading?"],
        solution="Missing at random allows any dependence on what was seen, and none on what was not. An unrecorded "
        "cause of both absence and pressure breaks it, just as the pressure itself does.",
    )


@experiment(
    "losses",
    Select("by", "what decides that Y₂ is lost", label="lost by", options=("coin", "Y1", "Y2"), default="Y2"),
    Real("rho", "the correlation of Y₁ and Y₂", label="correlation", default=0.7, low=0, high=0.95, step=0.05),
    SEED,
)
def losses(by: str, rho: float, seed: int) -> Report:
    first, noise, coin = default_rng(seed).standard_normal((3, 400, 100))
    second = rho * first + sqrt(1 - rho**2) * noise
    seen = {"coin": coin, "Y1": first, "Y2": second}[by] < 0
    centre, complete = (y.mean(axis=1, where=seen) for y in (first, second))
    gaps = (first - centre[:, None]) * seen
    estimates = np.array(
        [complete, complete + np.vecdot(gaps, second) / np.vecdot(gaps, gaps) * (first.mean(1) - centre)]
    )
    lower, upper = np.quantile(estimates, [0.05, 0.95], axis=1)
    bias, sd = ([f"{x:z.2f}".replace("-", "−") for x in each] for each in (estimates.mean(1), estimates.std(1)))
    marks: list[Mark] = [Intervals(lower, upper), VLine(0, "the truth")]
    caption = f"Each bar holds the middle 90% of estimates. Their sds are {sd[0]} and {sd[1]}."
    return Report(
        f"The bias is {bias[0]} for the complete pairs, and {bias[1]} for the MLE.",
        plots=lambda: [Plot(marks, x="estimate of μ₂", rows=["complete", "MLE"], caption=caption, x_range=(-1.1, 0.5))],
    )


@exercise("survey")
def survey(rng: Generator) -> Blanks:
    young, old = 100 * int(rng.integers(5, 8)), 100 * int(rng.integers(2, 5))
    replies = young * int(rng.integers(2, 5)) // 10, old * int(rng.integers(8, 10)) // 10
    yes = replies[0] * int(rng.integers(6, 9)) // 10, replies[1] * int(rng.integers(1, 4)) // 10
    n, shares, silent = young + old, np.divide(yes, replies), young + old - sum(replies)
    estimate, least = float(shares @ [young, old]) / n, sum(yes) / n
    return Blanks(
        f"A random sample has {young} young people and {old} old. Of the young, {replies[0]} reply and {yes[0]} say "
        f"yes. Of the old, {replies[1]} reply and {yes[1]} say yes. Give the MLE of the population's proportion for "
        "yes, if answers are missing at random given age. Then, with no such assumption, give the range in which the "
        "whole sample's proportion must lie.",
        blanks={
            "MLE": Number(
                answer=estimate,
                traps=[
                    Trap(sum(yes) / sum(replies), "That uses the complete cases, among whom the young are too few."),
                    Trap(least, "That counts every silence as a no."),
                ],
            ),
            "range": Interval(
                answer=(least, least + silent / n),
                within=(0, 1),
                traps=[
                    Trap((shares[1], shares[0]), "Those are the repliers' shares. The silent need resemble neither.")
                ],
            ),
        },
        hints=[
            "Factorise the likelihood into a part for age, known for all, and a part for the answer given age.",
            "Weight each age's share of yes by its share of the whole sample. For the range, let the silent all agree.",
        ],
        solution=f"The two factors give ({young} × {number(shares[0])} + {old} × {number(shares[1])})/{n} = "
        f"{estimate:.3f}. Without the assumption, any number of the {silent} silent might say yes, so the proportion "
        f"is between {sum(yes)}/{n} = {least:.3f} and {sum(yes) + silent}/{n} = {least + silent / n:.3f}. A larger "
        "survey would not narrow that. All the rest of the precision comes from the assumption.",
    )


@exercise("step")
def step() -> Formula:
    expected = "-n log(theta) - (s + m(c + t))/theta"
    return Formula(
        "Lifetimes are independent and exponential with mean θ. Of n lamps, m are still burning when the test stops at "
        "time c. The others' lifetimes add up to s. Take the n lifetimes as the complete data. From the current value "
        "t, what is EM's next value of θ?",
        answer="(s + m(c + t))/n",
        symbols={"s": (20, 90), "m": (2, 8), "n": (12, 30), "c": (8, 15), "t": (2, 12)},
        known={"E(X | X > c)": "c + t"} | dict.fromkeys(["Q(theta)", "Q(theta; t)"], expected),
        traps=[
            Trap("(s + m c)/n", "That has the burning lamps fail at c. The E-step gives them their expected lives."),
            Trap("(s + m t)/n", "The expectation is given what was seen: each has lasted to c already."),
            Trap("(s + m c)/(n - m)", "That is the MLE, where the steps end. One step from t does not reach it."),
            Trap("n/(s + m(c + t))", "That is the next value of the rate. Here θ is the mean."),
        ],
        hints=[
            "The complete log likelihood is linear in the total of the lifetimes. Which terms of it are unseen?",
            "An exponential has no memory. Given X > c, the excess X − c is exponential, with the current mean.",
        ],
        solution="l_C = −n log θ − (s + ΣX)/θ, summed over the m unseen lifetimes. Given X > c, each has mean c + t. "
        "So Q = −n log θ − {s + m(c + t)}/θ, greatest at {s + m(c + t)}/n. The fixed point is (s + mc)/(n − m), "
        "the MLE, and each step multiplies the error by m/n. These values are not missing at random, but the "
        "mechanism is known, and the E-step uses it.",
    )


def hidden(t: float) -> float:
    """The E-step for the linkage counts."""
    return FIRST * t / (2 + t)


def linkage_mle(last: int) -> float:
    """The score equation is a quadratic."""
    n, b = FIRST + MIDDLE + last, FIRST - 2 * MIDDLE - last
    return (b + sqrt(b**2 + 8 * n * last)) / (2 * n)


@experiment(
    "climb",
    Whole("steps", "how many steps are taken", default=1, low=1, high=8),
    Real("start", "the first value of θ", default=0.1, low=0.05, high=0.95, step=0.05),
    Whole("last", "the count in the last class", label="last count", default=34, low=1, high=34, stops=(1, 3, 10, 34)),
)
def climb(steps: int, start: float, last: int) -> Report:
    path, top = [start], linkage_mle(last)
    for _ in range(max(steps, 4)):
        path.append((hidden(path[-1]) + last) / (hidden(path[-1]) + last + MIDDLE))
    t, new = path[steps - 1 : steps + 1]

    def loglik(theta: Array | float) -> Array:
        return np.asarray(FIRST * np.log(2 + theta) + MIDDLE * np.log(1 - theta) + last * np.log(theta))

    def bound(theta: Array | float) -> Array:
        return np.asarray(loglik(t) + (hidden(t) + last) * np.log(theta / t) + MIDDLE * np.log((1 - theta) / (1 - t)))

    grid, peak, errors = np.linspace(0.01, 0.99, 300), loglik(top), np.array(path) - top
    depth = max(1.25 * float(peak - loglik(t)), 6)
    marks: list[Mark] = [
        Curve(grid, loglik(grid) - peak, "l"),
        Curve(grid, bound(grid) - peak, "bound"),
        Points([t], [loglik(t) - peak], "from"),
        Points([new], [bound(new) - peak], "to"),
    ]
    caption = f"Successive errors, as θ − θ̂: {', '.join(number(error, 2) for error in errors[-5:])}."
    return Report(
        f"From {t:.4f} to {new:.4f}, with θ̂ = {top:.4f}. The error is multiplied by {(new - top) / (t - top):.3f}.",
        plots=lambda: [Plot(marks, x="θ", y="l − l(θ̂)", caption=caption, y_range=(-depth, 0))],
    )


@exercise("rate")
def rate(rng: Generator) -> Blanks:
    fraction, move = float(rng.choice([0.6, 0.7, 0.8, 0.9])), int(rng.integers(2, 6)) / 10
    start, naive = int(rng.integers(11, 30)) / 10, int(rng.integers(4, 9)) / 10
    limit, values = start + move / (1 - fraction), [start, start + move, start + move * (1 + fraction)]
    return Blanks(
        f"Three successive values of EM for a scalar θ are {values[0]:.3f}, {values[1]:.3f} and {values[2]:.3f}, and "
        "the errors are already shrinking by a constant ratio. At convergence the M-step, taking its filled-in data "
        f"as real, reports a standard error of {naive}. Find the MLE, and its proper standard error.",
        blanks={
            "MLE": Number(
                answer=limit,
                traps=[Trap(values[2], "The steps are still moving. Add up all those to come.")],
            ),
            "se": Number(
                answer=naive / sqrt(1 - fraction),
                traps=[
                    Trap(naive, "That is from the complete information, and we do not have the complete data."),
                    Trap(naive / (1 - fraction), "That factor belongs to the variance. Take its square root."),
                    Trap(naive / sqrt(fraction), "The ratio is the share that is missing. We have the rest."),
                    Trap(naive * sqrt(1 - fraction), "Less information makes the standard error larger."),
                ],
            ),
        },
        hints=[
            "If the errors shrink by a constant ratio, so do the steps. Sum the geometric series.",
            "That ratio is the missing share of the information, so j is j_C times one less the ratio.",
        ],
        solution=f"The steps are {move} and {number(move * fraction)}, in the ratio {fraction}. So the limit is "
        f"{start} + {move}/(1 − {fraction}) = {number(limit)}. The share {fraction} of the information is missing, so "
        f"the standard error is {naive}/√{number(1 - fraction)} = {number(naive / sqrt(1 - fraction))}. Slow "
        "convergence is a warning that the filled-in data claim far too much.",
    )


@exercise("louis-proof")
def louis_proof() -> Proof:
    blank = formulas_in({"a": (0.3, 1.5), "b": (3, 5), "c": (6, 9)})
    return Proof(
        "The complete data have density f = f(y, x; θ), with score S and observed information J, and L = ∫ f dx is "
        "positive and may be differentiated twice under the sign. Given y, let a = E(S), b = E(S²) and c = E(J). Find "
        "j = −(log L)″ at any θ, and so prove that the missing information c − j is var(S | y). A prime is ∂/∂θ.",
        conditions={
            "smooth": "∫ f dx may be differentiated twice in θ under the sign",
            "positive": "L > 0, so X given y has density f/L",
            "peak": "θ is the MLE",
        },
        steps=[
            TrueStep("rules", "As S and −J are the derivatives of log f, f′ = Sf and f″ = (S² − J)f."),
            TrueStep(
                "first",
                "Integrate f′ over x, and divide by L: L′/L = ___.",
                after="rules",
                formula=blank("a", Trap("0", "S has mean zero over both X and Y. Here y is held fixed.")),
                uses="smooth positive",
            ),
            TrueStep(
                "second",
                "Integrate f″ over x, and divide by L: L″/L = ___.",
                after="rules",
                formula=blank("b - c", Trap("a^2 - c", "The mean of S² is not the square of its mean.")),
                uses="smooth positive",
            ),
            TrueStep("log", "By the quotient rule, j = −(log L)″ = (L′/L)² − L″/L.", may_use="smooth positive"),
            TrueStep(
                "end",
                "So j = ___, and c exceeds j by the variance of S given y.",
                after="first second log",
                formula=blank(
                    "c - b + a^2",
                    Trap("c - b", "That holds only at the MLE, where a = 0."),
                    Trap("c + b - a^2", "Losing data cannot add to the information that we expect."),
                ),
            ),
            FalseStep(
                "A score has mean zero, so at every θ the mean of S given y is ___.",
                "Its mean is zero over X and Y together. Given y, it moves with y.",
                formula=blank("0"),
                uses="smooth",
            ),
            FalseStep(
                "The information is the variance of the score, so c = ___.",
                "That identity averages over Y as well as X. Were it true given y, no information would be observed.",
                formula=blank("b - a^2"),
                uses="smooth",
            ),
            FalseStep(
                "log L is the mean of log f given y, so j is the mean of J given y.",
                "The mean of log f is Q, which differs from log L by H. This step would leave nothing missing.",
                uses="positive",
            ),
        ],
        hints=[
            "Write the derivatives of log L in terms of L′/L and L″/L.",
            "An integral against f, divided by L, is an expectation given y.",
        ],
        solution="The observed score is the mean of the complete one, given y. But the law that we average over moves "
        "with θ too, and on a second differentiation that takes away the variance of S. What is missing is our doubt "
        "about what the complete score would have been.",
    )


@exercise("mixture-step")
def mixture_step(rng: Generator) -> Blanks:
    p, ratios = float(rng.choice([0.2, 0.25, 0.4])), np.array([rng.integers(6, 13), rng.integers(2, 4), 0.25])
    y = np.cumsum([rng.integers(1, 4), rng.integers(2, 5), rng.integers(5, 9)])
    w, even = p * ratios / (p * ratios + 1 - p), ratios / (ratios + 1)
    mean = float(w @ y / w.sum())
    unweighted = "That leaves out the current p. Bayes' theorem needs it."
    return Blanks(
        f"A mixture of two normals, pf₁ + (1 − p)f₂, is fitted by EM to the values {y[0]}, {y[1]} and {y[2]}. At "
        f"present p = {p}, and f₁/f₂ at those values is {ratios[0]:g}, {ratios[1]:g} and {ratios[2]:g}. Give the "
        "next p, and the next mean of the first component.",
        blanks={
            "p": Number(answer=float(w.mean()), traps=[Trap(float(even.mean()), unweighted)]),
            "mean": Number(
                answer=mean,
                traps=[
                    Trap(float(w @ y / 3), "Divide by the sum of the weights, and not by the number of values."),
                    Trap(float(y.mean()), "Each value counts only by its chance of being from this component."),
                ],
            ),
        },
        hints=[
            "Find the probability that each value came from the first component.",
            "Its odds are p/(1 − p) times f₁/f₂. Average the three probabilities, and use them as weights.",
        ],
        solution=f"The odds are {number(p / (1 - p))} times each ratio, so the probabilities are {w[0]:.3f}, "
        f"{w[1]:.3f} and {w[2]:.3f}. Their mean is the next p, {w.mean():.3f}. With them as weights, the values "
        f"average {number(mean)}. No value is given wholly to either component: that would be filling in the data.",
    )

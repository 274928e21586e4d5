"""Censored times: the hazard, the likelihood, Kaplan and Meier's curve and the log-rank test."""

from math import log, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.survival import Survivor, kaplan_meier, log_rank
from tui_infer.course.kit import *
from tui_infer.report.plot import steps

MEDIAN, LAST = 10, 30
RATE = log(2) / MEDIAN


def written(times: Array, events: Array) -> str:
    return ", ".join(f"{time:g}{'' if event else '+'}" for time, event in zip(times, events, strict=True))


@exercise("frailty")
def frailty() -> Formula:
    return Formula(
        "Each machine has its own constant hazard Z. Over the population of machines, Z is exponential with mean m. "
        "Find the hazard h(t) of the lifetime of a machine that is picked at random.",
        answer="m/(1 + m t)",
        symbols={"m": (0.3, 3), "t": (0.2, 4)},
        called=["h"],
        known={"S(t)": "1/(1 + m t)", "f(t)": "m/(1 + m t)^2", "H(t)": "log(1 + m t)"},
        traps=[
            Trap("m", "That is the hazard at t = 0. Later, the survivors are no longer a fair sample of Z."),
            Trap("m/(1 + m t)^2", "That is the density. Divide it by S(t)."),
            Trap("1/(1 + m t)", "That is the survivor function. The hazard is −S′/S."),
            Trap("log(1 + m t)", "That is the cumulative hazard. Differentiate it."),
        ],
        hints=[
            "Probabilities can be averaged over Z, but hazards cannot. Find S(t) first.",
            "S(t) = E{exp(−Zt)} = ∫ exp(−zt) exp(−z/m) dz/m. Then h = −S′/S.",
        ],
        solution="S(t) = E{exp(−Zt)} = 1/(1 + mt), so H(t) = log(1 + mt) and h(t) = m/(1 + mt). No machine improves "
        "with age, yet the hazard falls: the frail ones fail first, and leave the sturdy.",
    )


@exercise("pumps")
def pumps(rng: Generator) -> Blanks:
    d, running, stop = int(rng.integers(5, 10)), int(rng.integers(11, 20)), 100 * int(rng.integers(4, 9))
    failed = 10 * round(d * stop * rng.uniform(0.035, 0.055))
    total, n = failed + running * stop, d + running
    mean, reach = total / d, np.exp(np.array([-1.96, 1.96]) / sqrt(d))
    return Blanks(
        f"{n} pumps with exponential lifetimes are tested for {stop} hours. In that time {d} fail, and their lifetimes "
        f"add up to {failed} hours. Give the MLE of the mean life, and the 95% interval for it that comes from "
        "Wald's limits for its logarithm, both in hours.",
        blanks={
            "mean": Number(
                answer=mean,
                traps=[
                    Trap(total / n, "That takes the censored times as failures. Divide by the number that failed."),
                    Trap(failed / d, "That drops the pumps that were still running. Their hours count too."),
                    Trap(d / total, "That is the hazard. The mean life is its reciprocal."),
                ],
            ),
            "interval": Interval(
                answer=tuple(mean * reach),
                within=(0, np.inf),
                carry=Carry(["mean"], lambda mean: tuple(mean * reach)),
                traps=[
                    Trap(tuple(mean * reach ** sqrt(d / n)), "The information comes from the failures: use 1/√d."),
                    Trap(tuple(mean * (1 + np.log(reach))), "That is Wald's interval on the scale of the mean itself."),
                    Trap(tuple(np.log(mean * reach)), "Those are the limits for its logarithm. Turn them into hours."),
                ],
            ),
        },
        hints=[
            "How many hours were the pumps at risk, all told?",
            "The mean is time at risk over failures. Its logarithm has standard error 1/√d.",
        ],
        solution=f"The time at risk is {failed} + {running} × {stop} = {total} hours, so the mean is {total}/{d} = "
        f"{number(mean)}. Dividing and multiplying by exp(1.96/√{d}) = {number(reach[1])} gives "
        f"{interval(*(mean * reach))}.",
    )


@exercise("wearing")
def wearing() -> Formula:
    return Formula(
        "Bearings wear out, with hazard h(t) = θt. Of n independent bearings, d fail and the rest are censored "
        "independently. Their recorded times, of both kinds, are y₁, …, yₙ. Find the MLE of θ, if d > 0.",
        answer="2 d/sum(y_i^2)",
        symbols={"d": (1, 2), "theta": (0.3, 3)},
        sample={"y": (0.3, 3)},
        called=["theta_hat"],
        known={"l(theta)": "d log(theta) - theta sum(y_i^2)/2"},
        traps=[
            Trap("2 n/sum(y_i^2)", "That takes the censored times as failures. Only a failure brings a log h."),
            Trap("d/sum(y_i^2)", "The cumulative hazard is θt²/2: the ½ has gone missing."),
            Trap("d/sum(y_i)", "That is for a constant hazard. Here H(y) is the integral of θt."),
        ],
        hints=[
            "Each failure brings log h(y), and every bearing brings −H(y).",
            "H(y) = θy²/2, and log h(y) is log θ plus a constant.",
        ],
        solution="l(θ) = d log θ − θΣyᵢ²/2, apart from a constant. It is concave, and its slope d/θ − Σyᵢ²/2 is zero "
        "at θ̂ = 2d/Σyᵢ². On the clock t²/2 the hazard is constant, and this is again failures over time at risk.",
    )


def beside_the_truth(curve: Survivor, label: str, caption: str) -> list[Plot]:
    t = np.linspace(0, LAST, 100)
    marks: list[Mark] = [steps(curve.times, curve.surviving, label), Curve(t, np.exp(-RATE * t), "true")]
    return [Plot(marks, x="t", y="S(t)", caption=caption, x_range=(0, LAST), y_range=(0, 1))]


@experiment(
    "three-ways",
    Select("method", "what to do with the censored times", options=("drop", "keep", "model"), default="drop"),
    Real("censored", "the share that is censored, on average", default=0.5, low=0.1, high=0.7, step=0.1),
    SEED,
)
def three_ways(method: str, censored: float, seed: int) -> Report:
    lives, stops = default_rng(seed).exponential(1 / RATE, (2, 500))
    stops *= (1 - censored) / censored
    y, lost = np.minimum(lives, stops), stops < lives
    used = ~lost if method == "drop" else np.ones(len(y), bool)
    curve = kaplan_meier(y[used], lost[used] & (method == "model"))
    caption = f"At t = {MEDIAN}, where the truth is 0.5, the estimate is {number(curve.at([MEDIAN], 0.95)[1, 0], 2)}."
    return Report(
        f"With {lost.sum()} of 500 censored, the median is put at {number(curve.median(0.95)[0], 2)}.",
        plots=lambda: beside_the_truth(curve, method, caption),
    )


@exercise("by-hand")
def by_hand(rng: Generator) -> Blanks:
    extra = int(rng.integers(2, 6))
    times = np.cumsum(rng.integers(1, 4, 5 + extra)).astype(float)[[0, 1, 2, 2, 2, 3, *range(4, 4 + extra)]]
    events = np.array([1, 0, 1, 1, 0, 1, *rng.integers(0, 2, extra)], bool)
    n, t = len(times), times[5]
    _, estimate, se, *_ = kaplan_meier(times, ~events).at([t], 0.95)[:, 0]
    early = (1 - 1 / n) * (1 - 2 / (n - 3)) * (1 - 1 / (n - 5))
    return Blanks(
        f"Here are {n} times, with + for those that are censored: {written(times, events)}. Give the Kaplan–Meier "
        f"estimate of pr(T > {t:g}), and Greenwood's standard error for it.",
        blanks={
            "estimate": Number(
                answer=estimate,
                traps=[
                    Trap((n - 6) / n, "That takes the censored times as failures."),
                    Trap((n - 4) / n, "That keeps the censored at risk after they have left."),
                    Trap(early, "One who is censored at the time of a failure is still at risk then."),
                    Trap(estimate * (n - 5) / (n - 6), f"T > {t:g} needs the failure at {t:g} to be outlasted too."),
                ],
            ),
            "se": Number(
                answer=se,
                carry=Carry(["estimate"], lambda own: own * se / estimate),
                traps=[
                    Trap(se / estimate, "That is the standard error of log Ŝ. Multiply it by Ŝ."),
                    Trap(se**2, "That is the variance. Take its square root."),
                    Trap(sqrt(estimate * (1 - estimate) / n), f"That is binomial, as if all {n} had been followed."),
                ],
            ),
        },
        hints=[
            f"List the times of failure up to {t:g}, each with its number at risk r and its failures d.",
            f"The numbers at risk are {n}, {n - 2} and {n - 5}. Multiply the 1 − d/r, and add the d/{{r(r − d)}}.",
        ],
        solution=f"Ŝ = ({n - 1}/{n})({n - 4}/{n - 2})({n - 6}/{n - 5}) = {number(estimate)}. Greenwood's sum is "
        f"V = 1/{n * (n - 1)} + 2/{(n - 2) * (n - 4)} + 1/{(n - 5) * (n - 6)} = {number((se / estimate) ** 2)}, and "
        f"the standard error is Ŝ√V = {number(se)}.",
    )


@exercise("telescope")
def telescope() -> Proof:
    blank = formulas_in({"n": (20, 40), "m": (3, 15)})
    return Proof(
        "Of n subjects, m > 0 outlast the time t, and none is censored by then. Prove that the Kaplan–Meier Ŝ(t) is "
        "the empirical share p = m/n, and that Greenwood's variance Ŝ²V is the binomial p(1 − p)/n. Here V is the sum "
        "of dⱼ/{rⱼ(rⱼ − dⱼ)} over the times of failure up to t, with dⱼ failures among rⱼ at risk.",
        conditions={
            "whole": "No one is censored by time t",
            "untied": "No two failures are tied",
            "large": "n is large",
        },
        steps=[
            TrueStep(
                "chain",
                "Each rⱼ − dⱼ is the next number at risk. The first rⱼ is n, and the last rⱼ − dⱼ is m.",
                uses="whole",
            ),
            TrueStep(
                "product",
                "In the product of the (rⱼ − dⱼ)/rⱼ, each top cancels the next bottom, and Ŝ(t) = p.",
                after="chain",
                may_use="whole",
            ),
            TrueStep("split", "Each term of V equals 1/(rⱼ − dⱼ) − 1/rⱼ."),
            TrueStep(
                "sum",
                "All but two of those fractions cancel, and V = ___.",
                after="chain split",
                formula=blank("1/m - 1/n", Trap("1/n - 1/m", "V is positive: it is the last fraction less the first.")),
                may_use="whole",
            ),
            TrueStep(
                "end",
                "In terms of m and n, Ŝ²V = ___, which is p(1 − p)/n.",
                after="product sum",
                formula=blank("m (n - m)/n^3", Trap("(n - m)/n^2", "V is multiplied by the square of Ŝ.")),
            ),
            FalseStep(
                "Each term of V is about dⱼ/n², so V = ___.",
                "The number at risk falls from n to m, however large n is. The result is exact.",
                formula=blank("(n - m)/n^2"),
                uses="large",
            ),
            FalseStep(
                "The variance of the product Ŝ is the product of the variances of its factors.",
                "Variances do not multiply. Greenwood's formula adds those of the factors' logarithms.",
                uses="untied",
            ),
        ],
        hints=[
            "With no censoring, who is at risk at the next failure?",
            "Split each term of V into partial fractions.",
        ],
        solution="Both the product and the sum telescope, ties or no ties. Censoring breaks the chain, since fewer are "
        "at risk at the next failure than outlasted this one.",
    )


@exercise("typical")
def typical() -> Proof:
    blank = formulas_in({"p": (0.05, 0.2), "s": (0.4, 0.9), "g": (0.3, 0.8)})
    return Proof(
        "T and C are independent and take whole values. We see Y = min(T, C), with a failure if T ≤ C. Fix t, and let "
        "p = pr(T = t), s = pr(T ≥ t) and g = pr(C ≥ t), with s and g positive. Prove that in a random sample of n, "
        "d/r converges in probability to pr(T = t | T ≥ t), where d are seen to fail at t and r have Y ≥ t.",
        conditions={
            "independent": "T and C are independent",
            "sample": "The subjects are a random sample",
            "positive": "s and g are positive",
        },
        steps=[
            TrueStep(
                "risk",
                "A subject is at risk when both T ≥ t and C ≥ t, which has probability ___.",
                formula=blank("s g", Trap("s", "The subject must also be still under observation.")),
                uses="independent",
            ),
            TrueStep(
                "seen",
                "A failure is seen at t when T = t and C ≥ t, which has probability ___.",
                formula=blank("p g", Trap("p", "A failure at t is not seen if the subject has left.")),
                uses="independent",
            ),
            TrueStep(
                "shares",
                "By the law of large numbers, r/n and d/n converge in probability to those two chances.",
                after="risk seen",
                uses="sample",
            ),
            TrueStep(
                "end",
                "A ratio is continuous where its bottom is not 0. So d/r → ___, which is pr(T = t | T ≥ t).",
                after="shares",
                formula=blank("p/s", Trap("p", "That is the unconditional chance. Divide the two limits.")),
                uses="positive",
            ),
            FalseStep(
                "Whether a subject is censored is independent of T, so the failures that are seen have the law of T.",
                "C is independent of T, but the event T ≤ C is not. The failures that are seen tend to be early.",
                uses="independent",
            ),
            FalseStep(
                "Censoring is random, so Y has the law of T, and r/n converges to ___.",
                "Y is the smaller of two times, and tends to be shorter than T.",
                formula=blank("s"),
                uses="independent sample",
            ),
        ],
        hints=["Write 'at risk at t' and 'seen to fail at t' as events in T and C.", "Divide both d and r by n."],
        solution="Censoring thins the failures and those at risk by the same factor g, which cancels. That is why we "
        "estimate hazards, and build S from them. If T and C were dependent, the two factors would differ.",
    )


@experiment(
    "symptom",
    Real("link", "the correlation of T and C, on a normal scale", default=0.8, low=-0.8, high=0.8, step=0.2),
    SEED,
)
def symptom(link: float, seed: int) -> Report:
    first, second = default_rng(seed).normal(size=(2, 2000))
    lives, stops = -np.log(Normal().sf(np.array([first, link * first + sqrt(1 - link**2) * second]))) / RATE
    curve = kaplan_meier(np.minimum(lives, stops), stops < lives)
    _, estimate, _, lower, upper = curve.at([MEDIAN], 0.95)[:, 0]
    caption = f"Greenwood's 95% limits there are {lower:.2f} to {upper:.2f}."
    return Report(
        f"The true S({MEDIAN}) is 0.5. Kaplan and Meier's estimate is {estimate:.2f}.",
        plots=lambda: beside_the_truth(curve, "Kaplan–Meier", caption),
    )


ORDERS = ("AaBAbBb", "AAbAaBb", "AbABaBb", "AAaBbBbb", "AbAaBAbb", "ABbAAbbb")  # by time; a capital is a failure


@exercise("log-rank")
def log_rank_by_hand(rng: Generator) -> Blanks:
    order = ORDERS[rng.integers(len(ORDERS))]
    times = np.cumsum(rng.integers(1, 5, len(order))).astype(float)
    events, in_a = np.array([each.isupper() for each in order]), np.array([each in "Aa" for each in order])
    test = log_rank(times, events, 1 - in_a)
    seen, expected, variance = int(events[in_a].sum()), test.expected[0], test.covariance[0, 0]
    shares = [f"{in_a[k:].sum()}/{len(order) - k}" for k in np.flatnonzero(events)]
    return Blanks(
        f"Group A has the times {written(times[in_a], events[in_a])}, and group B has "
        f"{written(times[~in_a], events[~in_a])}, with + for censored. For the log-rank test, give A's expected number "
        "of failures, and the statistic Z², with no continuity correction.",
        blanks={
            "expected": Number(
                answer=expected,
                traps=[Trap(events.sum() * in_a.mean(), "That uses the groups' first sizes. Use those still at risk.")],
            ),
            "Z²": Number(
                answer=test.statistic,
                carry=Carry(["expected"], lambda own: (seen - own) ** 2 / variance),
                traps=[Trap((seen - expected) ** 2 / expected, "Divide by the sum of the variances, not by Σe.")],
            ),
        },
        hints=[
            "Take the failures of both groups in order. At each, what share of those at risk are in A?",
            "With one failure at a time, e is that share and v = e(1 − e).",
        ],
        solution=f"At the failures, A's shares of those at risk are {', '.join(shares)}. They add up to "
        f"{number(expected)}, and the e(1 − e) to {number(variance)}. A had {seen} failures, so Z² = "
        f"({seen} − {number(expected)})²/{number(variance)} = {number(test.statistic)}. Here χ² is only a guide.",
    )


@figure("remissions")
def remissions() -> Plot:
    data = dataset("leukaemia")
    weeks, censored, arm = data.numbers("weeks"), data.numbers("relapsed") == 0, data.factor("treatment")
    curves = {name: kaplan_meier(weeks[arm.codes == k], censored[arm.codes == k]) for k, name in enumerate(arm.levels)}
    drug, control = (curve.median(0.95)[0] for curve in curves.values())
    marks: list[Mark] = [steps(curve.times, curve.surviving, name) for name, curve in curves.items()]
    caption = f"The median remission is {drug:g} weeks on 6-MP, and {control:g} for the controls."
    return Plot(marks, x="weeks", y="in remission", caption=caption, y_range=(0, 1))


@exercise("safe")
def safe() -> Choice:
    return Choice(
        "A trial estimates the time from surgery to relapse by Kaplan and Meier's method. Prognosis has not changed "
        "over its years of recruitment. Which kinds of censoring leave the estimate valid? Choose all that do.",
        options=[
            Option(
                "The trial closes on a fixed date, so late recruits are followed only briefly",
                "The date of entry fixes C, and says nothing of T.",
                right=True,
            ),
            Option(
                "The trial closes at its hundredth relapse",
                "That uses only the past, and leaves each remaining patient's hazard as it was.",
                right=True,
            ),
            Option(
                "Patients whose blood tests worsen are withdrawn for other treatment",
                "They were the likeliest to relapse next, so the curve is too high.",
            ),
            Option(
                "Patients who feel entirely well stop attending, and are censored at their last visit",
                "Those who remain are the sicker ones, so the curve is too low.",
            ),
        ],
        several=True,
        hints=[
            "Compare one who leaves at t with one who stays. Would you bet on different futures for them?",
            "A rule may use the failures seen so far, so long as it picks out no patient by their own prospects.",
        ],
        solution="Closing on a date, or at a count of relapses, picks out no patient by prognosis. The other two do, "
        "in opposite directions. What matters is the reason for censoring, not the amount.",
    )

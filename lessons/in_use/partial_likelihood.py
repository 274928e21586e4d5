"""Cox's partial likelihood: risk sets, ties, matched sets and the check of proportional hazards."""

from collections.abc import Callable
from functools import cache
from math import log, prod

import numpy as np

from tui_infer import calculate
from tui_infer.calculators.wording import p_is
from tui_infer.core.concave import fit_concave
from tui_infer.core.distributions import ChiSquared, cut_off
from tui_infer.core.inference import likelihood_set, profile_deviance
from tui_infer.core.survival import cox_model, drift, effects_by_period, kaplan_meier
from tui_infer.course.kit import *
from tui_infer.report.plot import steps

CLOCKS: dict[str, Callable[[Array], Array]] = {
    "exp(t/5)": lambda t: np.exp(t / 5),
    "t²": np.square,
    "log(1 + t)": np.log1p,
    "t + 20": lambda t: t + 20,
}
BASELINE, ARM = 0.2, 1000  # the controls' hazard, per year, and the patients in each arm


def trial() -> tuple[Array, Array, Array]:
    """The weeks, whether each ended in a relapse, and 1 for a control."""
    data = dataset("leukaemia")
    return data.numbers("weeks"), data.numbers("relapsed"), data.factor("treatment").codes.astype(float)


@figure("parallel")
def parallel() -> Plot:
    weeks, relapsed, control = trial()
    marks: list[Mark] = []
    for code, name in ((1, "control"), (0, "6-MP")):
        curve = kaplan_meier(weeks[control == code], relapsed[control == code] == 0)
        heights = np.log(-np.log(np.where(curve.surviving > 0, curve.surviving, np.nan)))
        marks.append(steps(curve.times, heights, name, before=np.nan))
    caption = "From week 8 to week 22, the controls' curve stays about 1.5 above the other."
    return Plot(marks, x="weeks", y="log Ĥ", caption=caption, x_range=(0, 23))


@exercise("meaning")
def meaning(rng: Generator) -> Blanks:
    ratio, lasting = int(rng.choice([4, 5, 6])) / 10, int(rng.choice([20, 25, 30, 35])) / 100
    shape = int(rng.choice([2, 3]))
    return Blanks(
        f"A treatment multiplies the hazard by {ratio} at all times. (a) Untreated, the chance of lasting five years "
        f"is {lasting}. What is it if treated? (b) Suppose that the untreated cumulative hazard is proportional to "
        f"t^{shape}. By what factor does treatment multiply the median life?",
        blanks={
            "(a)": Number(
                answer=lasting**ratio,
                traps=[
                    Trap(1 - ratio * (1 - lasting), "That multiplies the chance of failing. The ratio is of rates."),
                    Trap(lasting * ratio, "The ratio multiplies H = −log S, so it is a power of S."),
                    Trap(lasting ** (1 / ratio), "A lower hazard must raise the chance of lasting."),
                ],
            ),
            "(b)": Number(
                answer=ratio ** (-1 / shape),
                traps=[
                    Trap(1 / ratio, "That holds only if the hazard is constant."),
                    Trap(ratio ** (1 / shape), "A lower hazard must lengthen life."),
                ],
            ),
        },
        hints=["Treatment multiplies H(t) too, and S = exp(−H).", "At the median, H = log 2 in each group."],
        solution=f"(a) S is raised to the power {ratio}, which gives {number(lasting**ratio)}. (b) The medians m₀ and "
        f"m₁ have equal H, so {ratio} m₁^{shape} = m₀^{shape}, and m₁/m₀ = {number(ratio ** (-1 / shape))}. A hazard "
        "ratio is neither a ratio of risks nor a ratio of times: to get those we need the baseline.",
    )


@exercise("two-failures")
def two_failures() -> Formula:
    return Formula(
        "A trial has just two failures. The first is of a treated subject, when p treated subjects and q controls are "
        "at risk. The second is of a control, when r treated and s controls are at risk. Each count is positive, and "
        "includes the one who fails. Find the hazard ratio θ, of treated to control, that maximises Cox's partial "
        "likelihood.",
        answer="sqrt(q s/(p r))",
        symbols={"p": (6, 12), "q": (6, 12), "r": (1, 5), "s": (1, 5), "theta": (0.3, 3)},
        called=["theta_hat"],
        known={
            "L(theta)": "theta/((p theta + q)(r theta + s))",
            "l(theta)": "log(theta) - log(p theta + q) - log(r theta + s)",
        },
        traps=[
            Trap("sqrt(p r/(q s))", "That is the ratio of control to treated."),
            Trap("q s/(p r)", "That is θ². Take the root."),
            Trap("log(q s/(p r))/2", "That is β̂. The hazard ratio is its exponential."),
            Trap("q/p", "That keeps the first risk set for both failures. The second has its own."),
        ],
        hints=[
            "Give each treated subject the weight θ, and each control the weight 1.",
            "L(θ) = θ/{(pθ + q)(rθ + s)}. It is easiest to minimise 1/L.",
        ],
        solution="The factors are θ/(pθ + q) and 1/(rθ + s). So 1/L = rpθ + (ps + qr) + qs/θ, which is least where "
        "rp = qs/θ², at θ̂ = √{qs/(rp)}. Each group had one failure, yet θ̂ need not be 1: what counts is how many "
        "were at risk.",
    )


@exercise("dose")
def dose(rng: Generator) -> Blanks:
    times = np.cumsum(rng.integers(1, 5, 5))
    x = np.array([rng.integers(5, 8), rng.integers(0, 2), rng.integers(3, 5), 0, rng.integers(1, 3)])
    sets = [x, x[2:], x[3:]]
    means, variances = [each.mean() for each in sets], [each.var() for each in sets]
    score, information = x[[0, 2, 3]].sum() - sum(means), sum(variances)
    return Blanks(
        f"Five subjects have the times {times[0]}, {times[1]}+, {times[2]}, {times[3]} and {times[4]}+, with + for "
        f"censored. Their doses x are {', '.join(map(str, x))}, in that order. For Cox's model, give the score U and "
        "the information j at β = 0.",
        blanks={
            "U": Number(
                answer=score,
                traps=[
                    Trap(x[[0, 2, 3]].sum() - 3 * x.mean(), "Each failure is compared with its own risk set's mean."),
                    Trap(-score, "Take the dose of the one who failed, less the mean."),
                ],
            ),
            "j": Number(
                answer=information,
                traps=[
                    Trap(
                        sum(each.var(ddof=1) for each in sets),
                        "Each is the variance of one draw from a risk set: divide by its size, and not by one less.",
                    ),
                    Trap(information + x[1:].var(), "A censored time brings no term of its own."),
                ],
            ),
        },
        hints=[
            "There are three failures. List the doses of those at risk at each.",
            "U adds the failure's dose less the set's mean. j adds the sets' variances, with their sizes as divisors.",
        ],
        solution=f"The risk sets have 5, 3 and 2 members. Their means are {', '.join(map(number, means))}, and the "
        f"failures had doses {x[0]}, {x[2]} and {x[3]}, so U = {number(score)}. Their variances are "
        f"{', '.join(map(number, variances))}, so j = {number(information)}. The score statistic is U²/j = "
        f"{number(score**2 / information)}.",
    )


@cache
def log_ratio(model: str, clock: str) -> tuple[float, float, float]:
    """The trial's, with its limits, on the clock t or one of `CLOCKS`."""
    weeks, relapsed, control = trial()
    data = {"time": weeks if clock == "t" else CLOCKS[clock](weeks), "relapsed": relapsed, "control": control}
    ratio = "control" if model == "cox" else "-control/scale"
    fields = {"formula": "time ~ control", "status": "relapsed", "model": model, "derive": f"b = {ratio}"}
    row = calculate("survival", data=data, **fields).tables["derived"]["b"]
    return row["estimate"], row["lower"], row["upper"]


@experiment("warp", Select("clock", "what each time t becomes", options=tuple(CLOCKS), default="exp(t/5)"))
def warp(clock: str) -> Report:
    fits = [log_ratio(model, each) for model in ("cox", "weibull") for each in ("t", clock)]
    estimate, lower, upper = np.array(fits).T
    rows = [f"{model}, {each}" for model in ("Cox", "Weibull") for each in ("t", clock)]
    marks: list[Mark] = [Intervals(lower, upper), Points(estimate, np.arange(4))]
    caption = f"On the clock t, the 95% intervals are {upper[0] - lower[0]:.2f} and {upper[2] - lower[2]:.2f} wide."
    return Report(
        "Cox: {:.3f} becomes {:.3f}. Weibull: {:.3f} becomes {:.3f}.".format(*estimate),
        plots=lambda: [Plot(marks, x="log hazard ratio", rows=rows, caption=caption, x_range=(0.5, 3.3))],
    )


@exercise("order-proof")
def order_proof() -> Proof:
    blank = formulas_in({"theta": (0.3, 3), "u": (0.2, 2)})
    return Proof(
        "Two independent lifetimes T₀ and T₁ have the cumulative hazards H(t) and θH(t). H is continuous, and rises "
        "strictly from 0 to ∞. Prove that pr(T₁ < T₀) = θ/(1 + θ), whatever H is. Write V₀ = H(T₀) and V₁ = H(T₁).",
        conditions={
            "independent": "T₀ and T₁ are independent",
            "rising": "H is continuous, and rises strictly from 0 to ∞",
            "hazards": "The cumulative hazards are H and θH",
        },
        steps=[
            TrueStep("order", "T₁ < T₀ is the same event as V₁ < V₀.", uses="rising"),
            TrueStep(
                "laws",
                "For u > 0, pr(V₁ > u) = pr{T₁ > H⁻¹(u)} = ___. In the same way V₀ is exponential with rate 1.",
                formula=blank("exp(-theta u)", Trap("exp(-u/theta)", "S = exp(−θH), and here H is u.")),
                uses="hazards",
                may_use="rising",
            ),
            TrueStep(
                "given",
                "Given V₁ = u, the chance that V₀ is the larger is ___.",
                after="laws",
                formula=blank("exp(-u)", Trap("1 - exp(-u)", "That is the chance that V₀ is the smaller.")),
                uses="independent",
                may_use="hazards",
            ),
            TrueStep(
                "end",
                "So pr(T₁ < T₀) is the integral over u > 0 of ___, which is θ/(1 + θ).",
                after="order given",
                formula=blank(
                    "theta exp(-(1 + theta) u)",
                    Trap("exp(-(1 + theta) u)", "Average over the density of V₁, not its survivor function."),
                ),
                may_use="independent hazards rising",
            ),
            FalseStep(
                "T₁ has the law of T₀/θ, since it fails θ times as fast.",
                "That is so only if the hazard is constant. It is H(T₁) that has the law of H(T₀)/θ.",
                uses="hazards",
            ),
            FalseStep(
                "Chances of failing are in the ratio θ, so pr(V₁ ≤ u) = ___.",
                "The hazards are in that ratio, not the probabilities. For θ > 1 this would come to exceed 1.",
                formula=blank("theta (1 - exp(-u))"),
                uses="hazards",
            ),
        ],
        hints=["H is a new clock. What laws do the two times have on it?", "Condition on V₁, and integrate."],
        solution="On the clock H both times are exponential, and their order is unchanged. The result is the partial "
        "likelihood of the two. Repeating the argument shows that, with no censoring, the partial likelihood of any "
        "sample is the probability of the order in which it failed.",
    )


@exercise("tie")
def tie(rng: Generator) -> Blanks:
    treated, controls, ratio = int(rng.integers(2, 4)), int(rng.integers(2, 6)), int(rng.integers(2, 5))
    whole, tied = treated * ratio + controls, ratio + 1
    pairs = (treated * (treated - 1) // 2, treated * controls, controls * (controls - 1) // 2)
    efron, discrete = (whole, whole - tied / 2), pairs[0] * ratio**2 + pairs[1] * ratio + pairs[2]
    return Blanks(
        f"A risk set has {treated} treated subjects and {controls} controls. One of each fails, at the same recorded "
        f"time. At exp(β) = {ratio} for treated against control, give the factor that these two bring to the partial "
        "likelihood, by each rule.",
        blanks={
            "Breslow": Number(answer=ratio / whole**2, traps=[Trap(ratio / whole, "Each failure brings a bottom.")]),
            "Efron": Number(
                answer=ratio / prod(efron),
                traps=[
                    Trap(ratio / whole / (whole - tied), "Only one has left before the second: take out half of D."),
                    Trap(ratio / whole / (whole - ratio), "That has the treated one fail first. Take out their mean."),
                ],
            ),
            "discrete": Number(
                answer=ratio / discrete,
                traps=[Trap(pairs[1] * ratio / discrete, "That is for any mixed pair. We want the two who did fail.")],
            ),
        },
        hints=[
            f"Each treated subject has weight {ratio}, and each control 1. The top is the product of the two weights.",
            "Breslow has W², and Efron W(W − D/2). For the discrete rule, add that product over every pair at risk.",
        ],
        solution=f"The top is {ratio}, with W = {whole} and D = {tied}. Breslow: {ratio}/{whole}² = "
        f"{number(ratio / whole**2)}. Efron: {ratio}/({whole} × {efron[1]:g}) = {number(ratio / prod(efron))}. The "
        f"pairs with two, one and no treated members number {pairs[0]}, {pairs[1]} and {pairs[2]}, and their products "
        f"add up to {discrete}, so the discrete rule gives {number(ratio / discrete)}. That is for both orders at "
        "once, and so is about twice the others. A constant factor does not affect β̂.",
    )


@exercise("controls")
def controls() -> Formula:
    return Formula(
        "Each matched set has one case and m controls. In u of the sets, the case alone is exposed. In v sets, one "
        "control alone is exposed. In the other w sets, no one is. Find the conditional MLE of θ, the odds ratio for "
        "exposure, if u and v are positive.",
        answer="m u/v",
        symbols={"u": (3, 20), "v": (3, 20), "w": (3, 20), "m": (2, 5), "theta": (0.3, 3)},
        called=["theta_hat"],
        known={"l(theta)": "u log(theta) - (u + v) log(theta + m)"},
        traps=[
            Trap("u/v", "That is for pairs. With m controls, chance alone makes the exposed one a control more often."),
            Trap("u/(m v)", "The exposed member has weight θ, against m for all the others together."),
            Trap("u (m (u + v + w) - v)/(v (v + w))", "That pools the sets into one table, and ignores the matching."),
        ],
        hints=[
            "In a set with one exposed member, what is the chance that this member is the case?",
            "It is θ/(θ + m). A set with no one exposed brings the constant 1/(m + 1).",
        ],
        solution="The first kind of set brings θ/(θ + m), the second 1/(θ + m), and the third a constant. So "
        "l = u log θ − (u + v) log(θ + m), whose slope is zero at θ̂ = m × u/v. With m = 1 this is the estimate for "
        "matched pairs.",
    )


@experiment(
    "follow-up",
    Whole("years", "how long the trial runs", default=8, low=1, high=12, stops=(1, 2, 3, 4, 6, 8, 12)),
    SEED,
)
def follow_up(years: int, seed: int) -> Report:
    operated, spent = np.repeat([0.0, 1.0], ARM), default_rng(seed).exponential(1 / BASELINE, 2 * ARM)
    lives = np.where(operated == 0, spent, np.where(spent < 3, spent / 3, 1 + 3 * (spent - 3)))
    times, events = np.minimum(lives, years), lives < years
    fit = fit_concave(cox_model(operated[:, None], times, events))
    [limits], (middles, effects, _) = np.exp(likelihood_set(fit, 0)), effects_by_period(fit, 8)
    p_value = float(ChiSquared(1).sf(drift(fit, kaplan_meier(times, ~events)).test([0])[0]))
    marks: list[Mark] = [
        Curve([0, 1, 1, years], log(3) * np.array([1, 1, -1, -1] if years > 1 else [1] * 4), "true"),
        Points(middles, effects[:, 0], "from residuals"),
        HLine(fit.estimate[0], "fitted"),
    ]
    caption = f"The test for a drift gives {p_is(p_value)}."
    return Report(
        f"The fitted ratio is {np.exp(fit.estimate[0]):.2f}, with 95% limits {limits[0]:.2f} to {limits[1]:.2f}.",
        plots=lambda: [Plot(marks, x="years", y="β(t)", caption=caption, y_range=(-2, 2))],
    )


@figure("trial-profile")
def trial_profile() -> Plot:
    weeks, relapsed, control = trial()
    fit, grid = fit_concave(cox_model(control[:, None], weeks, relapsed == 1)), np.linspace(0.4, 2.9, 40)
    [limits] = np.exp(likelihood_set(fit, 0))
    marks: list[Mark] = [Curve(grid, -profile_deviance(fit, 0, grid) / 2), HLine(-cut_off(0.95) / 2, "95% cut-off")]
    caption = f"The 95% limits for the hazard ratio exp(β) are {limits[0]:.1f} and {limits[1]:.1f}."
    return Plot(marks, x="β", y="l(β) − l(β̂)", caption=caption)


@exercise("assumptions")
def assumptions() -> Choice:
    return Choice(
        "Cox's model is fitted to two large groups, with treatment as the only covariate. Which of these would stop "
        "exp(β̂) from estimating a true, constant hazard ratio? Choose all that would.",
        options=[
            Option(
                "Both hazards rise steeply and then fall, and one is always twice the other",
                "The baseline may have any shape. It cancels from every factor.",
            ),
            Option(
                "One group is followed for much less time, by design, and so is censored far more heavily",
                "Censoring may depend on x. The risk sets allow for who is left.",
            ),
            Option(
                "The treatment halves the hazard at first, and its effect then wears off",
                "Then there is no one ratio, and β̂ is an average that depends on the follow-up.",
                right=True,
            ),
            Option(
                "Treated patients who are about to fail are withdrawn, and counted as censored",
                "The treated who remain are the healthier, so treatment looks better than it is.",
                right=True,
            ),
        ],
        several=True,
        hints=["Which of them changes the chance that a failure is a treated one, given the risk set?"],
        solution="The argument needs a constant ratio, and censoring that is independent within each group. It needs "
        "nothing of the baseline's shape, or of how much each group is censored.",
    )

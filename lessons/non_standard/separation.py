"""Separation: monotone likelihood, one-sided profile limits and Firth's bias reduction."""

from functools import cache
from math import exp, inf, log

import numpy as np

from tui_infer.core.distributions import Logistic
from tui_infer.core.glm import BINOMIAL, GlmFit, fit_firth, fit_glm, linear_model
from tui_infer.core.inference import cut_off, likelihood_limits, profile_deviance
from tui_infer.course.kit import *

COEFFICIENTS = np.append(np.arange(-1, 3, 0.5), np.arange(3, 11))  # each costs a refit, so fewer where it is straight


@experiment(
    "escape",
    Real(
        "last",
        "where the last failure lies",
        label="failure at",
        default=6,
        low=4,
        high=10,
        stops=(5, 5.5, 6, 6.01, 6.1, 6.5, 7, 8, 9, 10),
    ),
)
def escape(last: float) -> Report:
    x, y = np.array([1, 2, 3, 4, last, 6, 7, 8, 9, 10]), np.repeat([0, 1], 5)
    fit = fit_glm(linear_model(np.column_stack([np.ones(10), x]), y, BINOMIAL))
    (intercept, slope), se, grid = fit.estimate, fit.se[1], np.linspace(0, 11, 441)
    if np.isfinite(slope):
        curve = Logistic().cdf(intercept + slope * grid)
        summary = f"The slope is {number(slope, 3)}, with standard error {number(se, 3)}."
        caption = f"The outcomes overlap. The Wald ratio, slope/se, is {number(slope / se, 2)}."
    else:
        curve = np.heaviside(grid - (last + 6) / 2, 0.5)
        summary, caption = "The slope is infinite.", "No failure lies beyond a success, and the best curve is a step."
    marks: list[Mark] = [Curve(grid, curve, "fit"), Points(x, y, "data")]
    return Report(summary, plots=lambda: [Plot(marks, x="x", y="chance of success", caption=caption)])


@exercise("which")
def which() -> Choice:
    return Choice(
        "Each string gives the outcomes at x = 1, 2, …, 6, in order. The log odds are fitted by a polynomial in x, "
        "with an intercept. In which cases is there no finite MLE?",
        options=[
            Option("0 0 1 0 1 1, with a straight line.", "The success at 3 and the failure at 4 overlap."),
            Option("1 1 1 1 1 0, with a straight line.", "5.5 − x separates them. The slope goes to −∞.", right=True),
            Option("0 0 1 1 0 0, with a straight line.", "A line changes sign only once, and this needs twice."),
            Option(
                "0 0 1 1 0 0, with a quadratic.", "(x − 2.5)(4.5 − x) is positive at just the successes.", right=True
            ),
            Option("0 1 0 1 0 0, with a quadratic.", "That needs four changes of sign, and a quadratic has two."),
        ],
        several=True,
        hints=["Can a polynomial of that degree be positive at the successes and negative at the failures?"],
        solution="A line can separate one run from another, and a quadratic can cut out a middle run. So the same "
        "data may overlap in one model and be separated in a larger one. Every term that you add makes it likelier.",
    )


@exercise("chance")
def chance(rng: Generator) -> Number:
    n, p = int(rng.integers(4, 9)), float(rng.choice([0.7, 0.75, 0.8, 0.85]))
    both = p**n + (1 - p) ** n
    one = 2 * 0.5**n
    answer = 1 - (1 - both) * (1 - one)
    return Number(
        f"Two independent groups have {n} trials each, with chances of success 0.5 and {p}. Find the probability that "
        "the 2×2 table has at least one zero, so that the log odds ratio has no finite MLE.",
        answer=answer,
        traps=[
            Trap(p**n, "That is only one of the four cells. Either group may be all successes or all failures."),
            Trap(both + one, "That counts twice the tables in which both groups have a zero."),
            Trap(both * one, "That needs a zero in both groups. One is enough."),
        ],
        hints=[
            "The estimate is finite just when each group has both a success and a failure.",
            f"For a group with chance p, that has probability 1 − p^{n} − (1 − p)^{n}.",
        ],
        solution=f"The groups are mixed with probabilities {number(1 - one)} and {number(1 - both)}. One less "
        f"their product is {number(answer, 3)}. This is positive for every sample size, so the MLE has no finite mean. "
        "Its 'bias' refers to the large-sample expansion.",
    )


@cache
def endometrial() -> dict[str, tuple[GlmFit, Array]]:
    """Each method's fit, and its profile log likelihood for NV relative to its top."""
    data = dataset("endometrial")
    z = np.column_stack([np.ones(79), *map(data.numbers, ("NV", "PI", "EH"))])
    model = linear_model(z, data.numbers("HG"), BINOMIAL)
    fits = {"ml": fit_glm(model), "firth": fit_firth(model)}
    return {method: (fit, -profile_deviance(fit, 1, COEFFICIENTS) / 2) for method, fit in fits.items()}


@experiment("profile", Select("method", "maximum likelihood, or Firth's", options=("ml", "firth"), default="ml"), LEVEL)
def profile(method: str, level: float) -> Report:
    fit, curve = endometrial()[method]
    lower, upper = likelihood_limits(fit, level)[1]
    marks: list[Mark] = [Curve(COEFFICIENTS, curve), HLine(-cut_off(level) / 2, "cut-off")]
    far = f"at ψ = 10 it is {number(-curve[-1], 2)} below its top."
    caption = (
        f"The penalty bends the curve down again: {far}" if method == "firth" else f"The curve never turns down: {far}"
    )
    return Report(
        f"The estimate is {number(fit.estimate[1], 3)}, with {percent(level)} interval {interval(lower, upper, 3)}.",
        plots=lambda: [
            Plot(marks, x="ψ, the coefficient of NV", y="profile log likelihood", y_range=(-6, 0), caption=caption)
        ],
    )


@exercise("lower-limit")
def lower_limit(rng: Generator) -> Interval:
    n, logit = int(rng.integers(8, 31)), Logistic().quantile
    least = exp(-cut_off(0.95) / (2 * n))
    return Interval(
        f"All of {n} independent trials succeed. Give the set of log odds β for which W_L ≤ 3.841. Type `inf` for ∞.",
        answer=(logit(least), inf),
        also=[(logit(exp(-1.92 / n)), inf)],
        traps=[
            Trap((least, 1), "That is the set for the probability. Turn it into log odds."),
            Trap((logit(least**2), inf), "W_L is twice the drop in log likelihood, so the drop allowed is 1.92."),
            Trap((least, inf), "That lower end is for the probability. Turn it into log odds."),
            Trap((-inf, inf), "That is Wald's interval. The likelihood does fall as β goes down."),
        ],
        hints=[
            f"The log likelihood is {n} log π, and it approaches 0. So W_L = −{2 * n} log π.",
            "Solve for the least π, and take log{π/(1 − π)}.",
        ],
        solution=f"W_L = −{2 * n} log π is at most 3.841 when π ≥ exp(−3.841/{2 * n}) = {number(least)}. That is "
        f"β ≥ {number(logit(least))}, with no upper limit. On the scale of π nothing is infinite: the estimate is "
        "simply 1.",
    )


@exercise("half")
def half() -> Formula:
    return Formula(
        "For y successes in n trials, the information about the log odds β is i = nπ(1 − π), where π is the chance of "
        "success. Find the β that maximises l + ½ log i.",
        answer="log((y + 1/2) / (n - y + 1/2))",
        symbols={"y": (1, 9), "n": (10, 30)},
        known={"i(beta)": "n exp(beta)/(1 + exp(beta))^2"},
        called=["beta_hat"],
        traps=[
            Trap("(y + 1/2) / (n + 1)", "That is the estimate of π. Give its log odds."),
            Trap("log(y / (n - y))", "That is the MLE, with no penalty."),
            Trap("log((y + 1) / (n - y + 1))", "The penalty is half of log i."),
            Trap("log((y - 1/2) / (n - y - 1/2))", "That subtracts the penalty, or uses the information about π."),
        ],
        hints=[
            "Write both l and ½ log i in terms of log π and log(1 − π), and collect them.",
            "The sum looks like a binomial log likelihood. With how many successes, and how many failures?",
        ],
        solution="""Apart from a constant,

    l + ½ log i = (y + ½) log π + (n − y + ½) log(1 − π).

This is the log likelihood with half a success and half a failure added. So the estimate is \
log{(y + ½)/(n − y + ½)}, which is finite even when y is 0 or n.""",
    )


def longer_trial(rng: Generator) -> dict[str, object]:
    return {"controls": rng.integers(7, 13), "treated": rng.integers(7, 13)}


@exercise("two-groups", draw=longer_trial)
def two_groups(controls: int = 5, treated: int = 5) -> Blanks:
    against, odds = 2 * controls + 1, 2 * treated + 1
    later = f" The trial goes on, and ends with 0 among {controls} and {treated} among {treated}."
    return Blanks(
        f"There are 0 successes among 5 controls, and 5 among 5 treated.{later if controls + treated > 10 else ''} "
        "Estimate the log odds ratio, treated against control, by maximum likelihood and by Firth's method. The "
        "determinant of the information is the product of the two groups' own informations. Type `inf` for ∞.",
        blanks={
            "MLE": Number(answer=inf, traps=[Trap(-inf, "The treated do better, so the log odds ratio is positive.")]),
            "Firth": Number(
                answer=log(odds * against),
                traps=[
                    Trap(odds * against, "That is the odds ratio. Take its logarithm."),
                    Trap(log(odds), "That is the treated group's log odds. Subtract the controls'."),
                    Trap(log((controls + 1) * (treated + 1)), "That adds 1 to each cell. The penalty adds ½."),
                ],
            ),
        },
        hints=[
            "The log of a product is a sum, so each group gets its own penalty.",
            "Add ½ to each of the four cells.",
        ],
        solution="The sample odds are ∞ and 0, so the MLE is ∞. The penalised likelihood splits into a part for each "
        f"group, with odds {treated}.5/0.5 = {odds} and 0.5/{controls}.5 = 1/{against}. The estimate is "
        f"log {odds * against} = {number(log(odds * against))}. The old habit of adding ½ to each cell is Firth's "
        "method, which extends it to any regression.",
    )


@exercise("no-events")
def no_events(rng: Generator) -> Number:
    t = int(rng.integers(3, 20)) * 2
    return Number(
        f"A count is Poisson with mean t exp(β), where t = {t} years. No events are seen, so the MLE of the log rate β "
        "is −∞. Find Firth's estimate of β, which maximises l + ½ log i.",
        answer=log(0.5 / t),
        traps=[
            Trap(0.5 / t, "That is the estimate of the rate. Give its logarithm."),
            Trap(log(0.5), "That is the log of the mean count. Divide by t to get a rate."),
            Trap(log(1 / t), "The penalty is half of log i, which is worth half an event."),
            Trap(log(0.5 / (t + 1)), "Unlike the binomial, nothing is added to the denominator. Work out i."),
        ],
        hints=[
            "For a count y, l = yβ − t exp(β). Differentiate twice.",
            "i = t exp(β), so the penalty is β/2 + constant.",
        ],
        solution=f"With y = 0, l = −t exp(β) and i = t exp(β). The penalised score is ½ − t exp(β), which is zero at "
        f"β = log(0.5/{t}) = {number(log(0.5 / t))}. A group with its own rate and no events makes any Poisson "
        "likelihood monotone, and the same cure works.",
    )


@exercise("no-maximum-proof")
def no_maximum_proof() -> Proof:
    blank = formulas_in(dict.fromkeys(["y", "eta", "p", "c"], (0.1, 0.9)), defined={"p": "expit(eta)"})
    return Proof(
        "In a logistic regression, a response y is 1 with chance p, whose log odds is η = xᵀβ. For some vector b, "
        "c = xᵀb is at least 0 for every success and at most 0 for every failure. Some c may be 0, but not "
        "all. By differentiating l, prove that it has no maximum at any finite β.",
        conditions={
            "logistic": "The responses are independent, with log odds xᵀβ",
            "sorted": "c ≥ 0 for every success, and c ≤ 0 for every failure",
            "some": "At least one c is not 0",
            "all": "No c is 0",
        },
        steps=[
            TrueStep(
                "term",
                "l is a sum, to which each response adds ___.",
                formula=blank(
                    "y eta - log(1 + exp(eta))",
                    Trap("y eta", "Add log(1 − p), which also depends on η."),
                    Trap("y eta + log(1 + exp(eta))", "1 − p is the reciprocal of 1 + exp(η)."),
                ),
                uses="logistic",
            ),
            TrueStep(
                "slope",
                "Move from a finite β to β + tb. At t = 0, a response's term has derivative ___ in t.",
                after="term",
                formula=blank(
                    "(y - p) c",
                    Trap("y - p", "That is the derivative in η, and η moves at the rate c."),
                ),
            ),
            TrueStep("inside", "At any finite β, every p lies strictly between 0 and 1."),
            TrueStep(
                "signs",
                "So none of those derivatives is negative, and at least one is positive.",
                after="slope inside",
                uses="sorted some",
                may_use="logistic",
            ),
            TrueStep(
                "end",
                "Their sum is positive, so l(β + tb) > l(β) for a small t > 0. No finite β is a maximum.",
                after="signs",
            ),
            FalseStep(
                "As t grows, every chance at β + tb tends to its response, so l tends to ___.",
                "A point with c = 0 keeps its chance for all t. The theorem allows such points, and l then stays "
                "below a negative bound.",
                formula=blank("0"),
                uses="sorted",
            ),
            FalseStep(
                "Along β + tb the log likelihood grows without limit, so it has no maximum.",
                "It is the log of a probability, so it never passes 0. It rises towards a bound that it cannot reach.",
                uses="sorted some",
            ),
            FalseStep(
                "l is concave and bounded above, so its derivative along b is zero at some finite point.",
                "A concave function can rise for ever below a bound, as −exp(−t) does.",
            ),
        ],
        hints=[
            "Show that from any β there is a direction in which l rises.",
            "Differentiate one response's term along b. What sign has y − p for a success, and for a failure?",
        ],
        solution="The score in the direction b is Σ(yᵢ − pᵢ)cᵢ. Separation gives each residual the sign of its c, "
        "unless that is 0, so nothing can cancel and the score equations have no root.",
    )

"""Three tests: Wald, score and likelihood ratio, and the intervals that invert them."""

from math import exp, inf, log, sqrt

import numpy as np

from tui_infer.core.elementary import proportion
from tui_infer.core.inference import SCALES, Hypothesis, cut_off, wald_interval
from tui_infer.core.likelihood import family, maximise
from tui_infer.course.kit import *

CUT = cut_off(0.95)
METHODS = {"Wald": proportion.wald, "score": proportion.score, "likelihood": proportion.likelihood}


def against_half(successes: float, trials: float, scale: str = "natural") -> Hypothesis:
    return Hypothesis(maximise(family("binomial", trials=trials), [successes]), {"p": 0.5}, SCALES[scale])


@figure("three-measures")
def three_measures() -> Plot:
    theta, near = np.linspace(0.2, 0.85, 200), np.linspace(0.22, 0.42, 2)
    fall, slope = float(proportion.log_relative_likelihood(7, 12, 0.3)), 7 / 0.3 - 5 / 0.7
    marks: list[Mark] = [
        Curve(theta, proportion.log_relative_likelihood(7, 12, theta)),
        Curve(near, fall + slope * (near - 0.3), "slope"),
        Intervals([0.3], [7 / 12], "distance", at=[fall]),
        Intervals([fall], [0], "height", at=[7 / 12], vertical=True),
    ]
    caption = f"From θ₀ = 0.3 the peak is {number(7 / 12 - 0.3, 3)} away and {number(-fall, 3)} higher. "
    return Plot(marks, x="θ", y="l(θ) − l(θ̂)", y_range=(-3, 0), caption=f"{caption}The slope is {number(slope, 3)}.")


def few_successes(rng: Generator) -> dict[str, object]:
    n = int(rng.choice([25, 40, 50]))
    return {"y": int(rng.integers(n // 8, n // 5 + 1)), "n": n}


@exercise("three-of-twenty", draw=few_successes)
def three_of_twenty(y: int = 3, n: int = 20) -> Blanks:
    tests, share, slope = against_half(y, n), y / n, 4 * y - 2 * n
    at_null, at_estimate, ratio = float(tests.wald_null), float(tests.wald), float(tests.likelihood)
    j, p, q, gap = n / (share * (1 - share)), number(share), number(1 - share), number(0.5 - share)
    return Blanks(
        f"Suppose that {y} of {n} independent trials succeed, and test θ₀ = ½. Give W_E (information at θ₀), "
        f"software's Wald statistic (information at θ̂), W_U and W_L. Here l(θ) = {y} log θ + {n - y} log(1 − θ).",
        blanks={
            "W_E": Number(answer=at_null, traps=[Trap(at_estimate, "That takes the information at θ̂, not at θ₀.")]),
            "Wald": Number(answer=at_estimate, traps=[Trap(at_null, "That takes the information at θ₀, not at θ̂.")]),
            "W_U": Number(
                answer=float(tests.score),
                traps=[
                    Trap(slope**2 * 4 * n, "That multiplies by i(θ₀). It is the variance of U, so divide by it."),
                    Trap(slope**2 / j, "That takes the information at θ̂. The score test uses θ₀ alone."),
                ],
            ),
            "W_L": Number(
                answer=ratio,
                traps=[
                    Trap(ratio / 2, "That is the fall in l. The statistic is twice the fall: mind the factor 2."),
                    Trap(ratio / log(10), "That uses logarithms to base 10. They must be natural."),
                ],
            ),
        },
        hints=[
            f"You need θ̂, the score U(θ) = {y}/θ − {n - y}/(1 − θ), and i(θ) = n/{{θ(1 − θ)}}, which equals ĵ at θ̂.",
            f"θ̂ = {p}, U(½) = {number(slope)}, i(½) = {4 * n} and ĵ = {n}/({p} × {q}). For W_L, put θ̂ and ½ into l.",
        ],
        solution=f"""With θ̂ = {p}, U(½) = {number(slope)}, i(½) = {4 * n} and ĵ = {j:.1f},

    W_E = {gap}² × {4 * n} = {at_null:.1f},      Ŵ = {gap}² × {j:.1f} = {at_estimate:.1f},
    W_U = {-slope}²/{4 * n} = {at_null:.1f},
    W_L = 2{{{y} log({p}/0.5) + {n - y} log({q}/0.5)}} = {ratio:.1f}.

All reject ½, but one is {at_estimate / at_null:.1f} times another. Far from θ̂ the log likelihood is no parabola, and it
matters where you measure its curvature.""",
    )


@exercise("score-statistic")
def score_statistic() -> Formula:
    return Formula(
        "For n exponential waiting times with rate ρ and mean ȳ, l(ρ) = n log ρ − nρȳ. Derive the score statistic W_U "
        "for testing ρ = ρ₀.",
        answer="n (1 - rho0 ybar)^2",
        symbols={"n": (3, 40), "rho0": (0.3, 3), "ybar": (0.3, 3)},
        called=["W"],
        known={
            "l(rho)": "n log(rho) - n rho ybar",
            "i(rho)": "n/rho^2",
            "U(rho0)": "n/rho0 - n ybar",
            "i(rho0)": "n/rho0^2",
        },
        traps=[
            Trap("n (1/(rho0 ybar) - 1)^2", "That is W_E, or U²/ĵ. The score statistic takes everything at ρ₀."),
            Trap("n^3 (1 - rho0 ybar)^2 / rho0^4", "That multiplies U² by the information. Divide by it."),
            Trap("n^2 (1 - rho0 ybar)^2", "That uses the information in one observation. The sample has n times more."),
            Trap("sqrt(n) (1 - rho0 ybar)", "That is U/√i, which is nearly standard normal. W_U is its square."),
        ],
        hints=["Differentiate once for U, and again for the information.", "U(ρ₀) = n/ρ₀ − nȳ, and i(ρ₀) = n/ρ₀²."],
        solution="""U(ρ₀) = n/ρ₀ − nȳ and i(ρ₀) = n/ρ₀², so

    W_U = (n/ρ₀ − nȳ)² ρ₀²/n = n(1 − ρ₀ȳ)².

We never maximised anything. That is the score test's great convenience, when the full model is hard to fit.""",
    )


@exercise("cut-off")
def another_cut_off(rng: Generator) -> Number:
    level = float(rng.choice([0.8, 0.9, 0.98, 0.99, 0.995]))
    point = cut_off(level)
    k = round(sqrt(point), 3)
    return Number(
        f"The values of a scalar θ with L(θ)/L(θ̂) ≥ r are to form an approximate {percent(level)} confidence "
        f"interval. Find r. A standard normal variable lies within ±{k} with probability {level}.",
        answer=exp(-point / 2),
        bound="lower",
        also=[exp(-k * k / 2)],
        traps=[
            Trap(exp(-point), "That forgets the factor 2 in W_L = −2 log{L(θ)/L(θ̂)}."),
            Trap(exp(-k / 2), "W_L behaves like the square of a normal variable, so square the point."),
            Trap(point / 2, "That is the fall in the log likelihood. Turn it into a ratio of likelihoods."),
        ],
        hints=["Write W_L in terms of the ratio L(θ)/L(θ̂).", f"θ is accepted while −2 log(ratio) ≤ {k}²."],
        solution=f"χ²₁ is a squared standard normal, so its point is {k}² = {number(k * k)}. Then −2 log r = "
        f"{number(k * k)} gives r = {number(exp(-point / 2), 3)}. One curve holds the intervals at every level: just "
        "move the line.",
    )


def poisson_score_limits(y: int, point: float) -> tuple[float, float]:
    reach = sqrt(point * (y + point / 4))
    return y + point / 2 - reach, y + point / 2 + reach


@exercise("score-interval")
def score_interval(rng: Generator) -> Interval:
    y = int(rng.integers(5, 20))
    lower, upper = poisson_score_limits(y, CUT)
    return Interval(
        f"A Poisson count is y = {y}, so that l(μ) = {y} log μ − μ. Find the 95% score interval for μ: the values with "
        "W_U ≤ 3.841.",
        answer=(lower, upper),
        within=(0, inf),
        also=[poisson_score_limits(y, point) for point in (3.84, 3.841, 1.96**2)],
        traps=[
            Trap(
                (y - sqrt(CUT * y), y + sqrt(CUT * y)),
                "That is Wald's interval, with the variance fixed at y. The score test uses the variance at each μ.",
            )
        ],
        hints=[
            f"U(μ) = {y}/μ − 1 and i(μ) = 1/μ. Simplify U²/i.",
            f"The limits solve ({y} − μ)² = 3.841μ, which is a quadratic in μ.",
        ],
        solution=f"W_U = ({y} − μ)²/μ, so the limits solve μ² − {number(2 * y + 3.841, 5)}μ + {y * y} = 0. They are "
        f"{number(lower)} and {number(upper)}. The interval reaches further up than down, as it should: a larger mean "
        "has a larger variance, and is harder to rule out.",
    )


@experiment(
    "one-curve",
    Whole("y", "the successes", default=2, low=1),
    Whole("n", "the trials", default=15, low=4, high=1000, stops=(4, 8, 15, 30, 50, 100, 1000)),
    Real("null", "the value to test", label="θ₀", default=0.5, low=0.05, high=0.95, step=0.05),
    Select("scale", "the parameter: θ, or its log or log odds", options=("natural", "logit", "log"), default="logit"),
)
def one_curve(y: int, n: int, null: float, scale: str) -> Report:
    if y >= n:
        raise UserError(f"Wald's method needs a failure as well as a success. Give fewer than {n} successes.", "y")
    fit, chosen = maximise(family("binomial", trials=n), [y]), SCALES[scale]
    tests = Hypothesis(fit, {"p": null}, chosen)
    statistics = {"Ŵ": tests.wald, "Wᴜ": tests.score, "Wʟ": tests.likelihood}
    summary = ", ".join(
        f"{name} = {number(w, 3)} (p = {number(tests.p_value(w), 2)})" for name, w in statistics.items()
    )
    limits = {name: tuple(method(y, n, 0.95)) for name, method in METHODS.items()}
    limits["Wald"] = wald_interval(fit, "p", 0.95, chosen)
    ends = ", ".join(f"{name} {number(low, 2)} to {number(high, 2)}" for name, (low, high) in limits.items())
    return Report(f"{summary}.", plots=lambda: [three_curves(y, n, null, scale, f"θ: {ends}.")])


def three_curves(y: int, n: int, null: float, scale: str, caption: str) -> Plot:
    """Each statistic, halved and negated, so that W_L appears as the log likelihood itself."""
    chosen, estimate = SCALES[scale], np.asarray(y / n)
    centre, se = chosen.forward(estimate), chosen.slope(estimate) * np.sqrt(estimate * (1 - estimate) / n)
    ends = chosen.forward(np.array([null, *proportion.likelihood(y, n, 0.998)]))
    phi = np.linspace(min(ends.min(), centre - 2.5 * se), max(ends.max(), centre + 2.5 * se), 300)
    theta = chosen.back(phi)
    theta = np.where((theta > 0) & (theta < 1), theta, np.nan)
    marks: list[Mark] = [
        Curve(phi, proportion.log_relative_likelihood(y, n, theta), "likelihood"),
        Curve(phi, -(((phi - centre) / se) ** 2) / 2, "Wald"),
        Curve(phi, -((y - n * theta) ** 2) / (2 * n * theta * (1 - theta)), "score"),
        HLine(-CUT / 2, "−1.92"),
        VLine(float(ends[0]), "θ₀"),
    ]
    axis = "θ" if scale == "natural" else f"{scale} θ"
    return Plot(marks, x=axis, y="−W/2", y_range=(-6, 0), caption=caption)


@exercise("logit-scale", draw=few_successes)
def logit_scale(y: int = 3, n: int = 20) -> Blanks:
    tests, estimate, natural = against_half(y, n, "logit"), log(y / (n - y)), (n - 2 * y) ** 2 / n
    return Blanks(
        f"There are {y} successes in {n} trials, and θ₀ = ½. Work with the log odds φ = log{{θ/(1 − θ)}}. Give "
        "the expected information on φ at the null value, and then W_E on this scale.",
        blanks={
            "information": Number(
                answer=n / 4,
                traps=[
                    Trap(4 * n, "That is the information on θ. Multiply it by (dθ/dφ)²."),
                    Trap(n, "That multiplies by dθ/dφ once. Information takes its square."),
                    Trap(64 * n, "The factor is upside down. Multiply by (dθ/dφ)², where dθ/dφ = θ(1 − θ)."),
                    Trap(y * (n - y) / n, "That is the information at the estimate. W_E takes it at the null value."),
                ],
            ),
            "W_E": Number(
                answer=float(tests.wald_null),
                also=[n / 4 * round(estimate, 3) ** 2],
                traps=[
                    Trap(natural, "That is its value on the scale of θ. W_E does not carry over."),
                    Trap(float(tests.wald), "That is software's version, with the information at the estimate."),
                ],
                carry=Carry(["information"], lambda information: estimate**2 * information),
            ),
        },
        hints=[
            "The information on θ is n/{θ(1 − θ)}, and dθ/dφ = θ(1 − θ).",
            f"So the information on φ is nθ(1 − θ). The estimate is log({y}/{n - y}), and the null value is 0.",
        ],
        solution=f"The information is {n} × ½ × ½ = {number(n / 4)} and φ̂ = log({y}/{n - y}) = −{-estimate:.4f}, "
        f"so W_E = {-estimate:.4f}² × {number(n / 4)} = {number(tests.wald_null)}. On the scale of θ it is "
        f"{number(natural)}. The data and the hypothesis are the same, and the p-value has fallen from "
        f"{number(tests.p_value(natural), 2)} to {number(tests.p_value(tests.wald_null), 1)}.",
    )


@experiment(
    "coverage",
    Whole("n", "the trials", default=20, low=5, high=500, stops=(5, 10, 20, 50, 100, 200, 500)),
    Real("theta", "the true probability", label="θ", default=0.1, low=0.01, high=0.5, step=0.01),
    Select("method", "the interval to plot", options=tuple(METHODS), default="likelihood"),
)
def coverage(n: int, theta: float, method: str) -> Report:
    grid = np.append(np.linspace(0.001, 0.499, 250), theta)
    covers = {name: np.asarray(proportion.coverage(each, grid, n, 0.95)) for name, each in METHODS.items()}
    here = ", ".join(f"{name} {each[-1]:.1%}" for name, each in covers.items())
    average = ", ".join(f"{name} {each[:-1].mean():.1%}" for name, each in covers.items())
    marks: list[Mark] = [
        Curve(grid[:-1], covers[method][:-1], method),
        HLine(0.95, "95%"),
        Points(theta, covers[method][-1], "this θ"),
    ]
    caption = f"Averaged over θ: {average}."
    return Report(
        f"Coverage at θ = {number(theta)}: {here}.",
        plots=lambda: [Plot(marks, x="true θ", y="coverage", y_range=(0.8, 1), caption=caption)],
    )


def tests_disagree(numbers: Array) -> str | None:
    if numbers.size != 2 or np.any(numbers % 1) or not 0 < numbers[0] < numbers[1] <= 10**6:
        raise UserError("give two whole numbers, y and then n, with 0 < y < n ≤ 1,000,000.")
    tests = against_half(*numbers)
    if tests.wald > CUT >= tests.score:
        return None
    verdict = "Both reject" if tests.score > CUT else "Neither rejects"
    return f"{verdict}: the Wald statistic is {number(tests.wald, 3)}, and W_U is {number(tests.score, 3)}."


@exercise("disagree")
def disagree() -> Task:
    return Task(
        "Find a number of successes y and of trials n, with 0 < y < n, for which software's Wald test rejects θ = ½ at "
        "the 5% level and the score test does not. Work on the scale of θ, and type y and then n.",
        start="3 20",
        example="2 10",
        judge=tests_disagree,
        names=["y", "n"],
        hints=[
            "Both statistics are n(θ̂ − ½)² over a variance: θ̂(1 − θ̂) for one and ¼ for the other. The cut-off is 3.84.",
            "They differ most when θ̂ is far from ½. Then n must be small, or both will reject. Try n = 10.",
        ],
        solution="With 2 of 10, Ŵ = 0.9/0.16 = 5.6 and W_U = 0.9/0.25 = 3.6. The exact two-sided p-value is 0.11, so "
        "Wald's rejection is spurious. An extreme θ̂ shrinks its own standard error, and so counts twice.",
    )


@exercise("limit-proof")
def limit_proof() -> Proof:
    blank = formulas_in({"D": (-2, 2), "k": (1, 9), "n": (2, 30), "i": (0.4, 4)}, defined={"Z": "D sqrt(n i)"})
    return Proof(
        "A regular random sample of size n has a scalar parameter, with information i > 0 in one observation. Let "
        "D = θ̂ − θ₀ and Z = D√(ni). Let k be the observed information at the point between θ₀ and θ̂ that Taylor's "
        "theorem supplies. Prove that if θ₀ is true, W_L tends in law to χ²₁.",
        conditions={
            "root": "l is twice differentiable, and θ̂ solves the score equation",
            "normal": "If θ₀ is true, D√n tends in law to N(0, 1/i)",
            "steady": "j/n tends to i at any point that tends in probability to the true θ",
            "parabola": "l is exactly a parabola",
        },
        steps=[
            TrueStep(
                "taylor",
                "Expand l(θ₀) about θ̂. The linear term vanishes, so exactly, in terms of D and k, W_L = ___.",
                formula=blank(
                    "k D^2",
                    Trap("k D^2 / 2", "That is the fall in l. W_L is twice the fall."),
                    Trap("-k D^2", "k is minus the second derivative, and l falls from θ̂ to θ₀."),
                ),
                uses="root",
            ),
            TrueStep(
                "factor",
                "Write D in terms of Z. Then W_L is Z² times ___.",
                after="taylor",
                formula=blank("k / (n i)", Trap("k / i", "Z² = niD², so there is an n below as well.")),
            ),
            TrueStep(
                "between",
                "D tends to 0, so the point between tends to θ₀, and k/n tends in probability to ___.",
                formula=blank("i"),
                uses="normal steady",
                may_use="root",
            ),
            TrueStep(
                "square", "Z tends in law to N(0, 1). Squaring is continuous, so Z² tends in law to χ²₁.", uses="normal"
            ),
            TrueStep(
                "end",
                "The factor beside Z² tends to 1. By Slutsky's lemma, W_L has the limit law found for Z².",
                after="factor between square",
            ),
            FalseStep(
                "Expand l(θ̂) about θ₀. If θ₀ is true, the linear term vanishes, since there U = ___.",
                "At the true value the score has mean zero, but it is not zero: it is of order √n. It vanishes at θ̂.",
                formula=blank("0"),
                uses="root",
            ),
            FalseStep(
                "θ̂ tends to θ₀ and l is continuous, so l(θ̂) − l(θ₀) tends to ___.",
                "l is not one fixed function. Its curvature grows like n, just as fast as D² shrinks.",
                formula=blank("0"),
                uses="normal",
            ),
            FalseStep(
                "The curvature k equals ni in every sample, so W_L is exactly χ²₁.",
                "k is random, and only its ratio to ni tends to 1. Nor is Z exactly normal.",
                uses="parabola",
            ),
        ],
        hints=[
            "Expand about the point at which the slope is known to be zero.",
            "Write W_L as Z² times something, and show that the something tends to 1.",
        ],
        solution="Taylor's theorem makes W_L exactly a Wald statistic, with the curvature taken at an unknown point "
        "near θ₀. All such curvatures agree in the limit, so W_L is the square of a nearly standard normal variable.",
    )

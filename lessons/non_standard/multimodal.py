"""Several maxima: two Cauchy readings, Newton's method, and the spikes of a normal mixture."""

from functools import cache
from math import exp, log, sqrt

import numpy as np

from tui_infer.calculators.models import typed_model
from tui_infer.core.distributions import Normal
from tui_infer.core.inference import cut_off, likelihood_set
from tui_infer.core.likelihood import Likelihood, family, maximise, newton_path
from tui_infer.course.kit import *

CAUCHY = family("cauchy", scale=1)
DROP = cut_off(0.95) / 2
ERUPTIONS = dataset("faithful").numbers("eruptions")


@figure("eruptions")
def eruptions() -> Plot:
    return Plot(
        [Histogram(ERUPTIONS, bins=np.arange(1.5, 5.3, 0.25))],
        x="length of eruption (minutes)",
        y="density",
        caption="The 272 eruptions cluster near 2 minutes and near 4½, with few between.",
    )


@experiment(
    "pull-apart",
    Real("a", "the readings are −a and a", default=8, low=0, high=20, stops=(0.5, 1, 1.5, 2, 4, 5, 6, 8, 12)),
)
def pull_apart(a: float) -> Report:
    fit, theta = maximise(CAUCHY, [-a, a]), np.linspace(-a - 4, a + 4, 401)
    peaks = f"two peaks, at ±{number(sqrt(a * a - 1), 3)}" if a > 1 else "one peak, at 0"
    pieces = " and ".join(interval(*piece, 3) for piece in likelihood_set(fit, "location"))
    marks: list[Mark] = [Curve(theta, fit.likelihood.log(location=theta) - fit.loglik), HLine(-DROP, "cut-off")]
    return Report(
        f"The likelihood has {peaks}.",
        plots=lambda: [Plot(marks, x="θ", y="l(θ) − l(θ̂)", caption=f"The 95% set is {pieces}.", y_range=(-4, 0))],
    )


@exercise("modes", draw=lambda rng: {"scale": rng.choice([1.2, 1.5, 1.8, 2, 2.4, 2.5])})
def modes(scale: float = 1) -> Number:
    square = 9 - scale**2
    d = f"D = (θ² − {square:g})² + {36 * scale**2:g}"
    return Number(
        f"Two readings from the density {scale:g}/[π{{{scale**2:g} + (y − θ)²}}] are −3 and 3. Give the maximum "
        "likelihood estimate of θ. If there are several, give the largest.",
        answer=sqrt(square),
        traps=[
            Trap(0, "The score is zero there, but it is a minimum: the valley between two peaks."),
            Trap(3, "The far reading still pulls, so the peak is inside 3."),
            Trap(square, "That is θ². Take its square root."),
            Trap(sqrt(9 + scale**2), f"The other reading pulls the peak inwards. Check the sign of the {scale**2:g}."),
        ],
        hints=[f"The likelihood is proportional to 1/D, where {d}.", "Make D as small as you can."],
        solution=f"The likelihood is proportional to 1/D, where {d}. That is least at θ = ±√{square:g} = "
        f"±{number(sqrt(square))}, where it is {36 * scale**2:g}. At the third root of the score, θ = 0, it is "
        f"{number((9 + scale**2) ** 2)}. So the obvious estimate, which is both the mean and the median, is a local "
        "minimum.",
    )


@exercise("curvature")
def curvature() -> Formula:
    return Formula(
        "Cauchy readings at −a and a have the score U(θ) = −4θ(θ² + 1 − a²)/D, where D = (θ² + 1 − a²)² + 4a². Find "
        "the observed information at θ = 0.",
        answer="4 (1 - a^2) / (1 + a^2)^2",
        symbols={"a": (0.2, 4)},
        known={"U'(0)": "-4 (1 - a^2)/(1 + a^2)^2"},
        called=["j(0)"],
        traps=[
            Trap("4 (a^2 - 1) / (1 + a^2)^2", "That is U′(0). The information is minus the slope of the score."),
            Trap("2 (1 - a^2) / (1 + a^2)^2", "That is the part from one reading. There are two."),
            Trap("1", "That is the expected information, ½ for each reading. The observed one depends on a."),
        ],
        hints=["U is θ times something. So U′(0) is that something, at θ = 0.", "At θ = 0, D = (1 + a²)²."],
        solution="""Since U has a factor θ, its slope at 0 is −4(1 − a²)/D. There D = (1 + a²)², so

    j(0) = 4(1 − a²)/(1 + a²)².

It turns negative at a = 1, as the peak splits. The expected information is 1 for any two readings, so a standard \
error based on that would give no warning.""",
    )


@exercise("pieces")
def pieces(rng: Generator) -> Interval:
    a = int(rng.integers(6, 13))

    def ends(ratio: float) -> list[tuple[float, float]]:
        reach = 2 * a * sqrt(ratio - 1)
        near, far = sqrt(a * a - 1 - reach), sqrt(a * a - 1 + reach)
        return [(-far, -near), (near, far)]

    answer = ends(exp(DROP))
    near, far = answer[1]
    return Interval(
        f"Cauchy readings at ±{a} have likelihood proportional to 1/D, where D = (θ² − {a * a - 1})² + {4 * a * a}. "
        "The 95% likelihood set holds those θ for which D is at most exp(3.8415/2) = 6.826 times its least value. Find "
        "the set. Join pieces with U, as in `(1, 2) U (5, 6)`.",
        answer=answer,
        also=[ends(6.826)],
        traps=[
            Trap((-far, far), "Those are the outer ends. Check θ = 0: is it in the set?"),
            Trap((near, far), "That is one piece. D depends only on θ², so there is a mirror image."),
        ],
        hints=[
            f"The least value of D is {4 * a * a}. So (θ² − {a * a - 1})² may be at most 5.826 times that.",
            "Take square roots to get a range for θ². Then remember both signs of θ.",
        ],
        solution=f"We need (θ² − {a * a - 1})² ≤ 5.826 × {4 * a * a}, so θ² is between {number(near**2)} and "
        f"{number(far**2)}. The set is {interval(-far, -near)} together with {interval(near, far)}. It says that θ is "
        "near one reading or the other, and not in between.",
    )


@experiment("newton", Real("start", "where the search begins", default=1.5, low=-6, high=6, step=0.25))
def newton(start: float) -> Report:
    likelihood, theta = Likelihood(CAUCHY, [-3, 3]), np.linspace(-8, 8, 321)
    path = newton_path(likelihood, {"location": start}, 25)["location"]
    if abs(path[-1]) < 1e-6:
        outcome = "converges to 0, which is a minimum"
    else:
        outcome = f"converges to the peak at {number(path[-1])}" if abs(path[-1]) < 3 else "runs off towards infinity"
    steps = np.unique((2 * path[1:]).round(), return_index=True)[1] + 1  # once it has converged, it only marks time
    marks: list[Mark] = [
        Curve(theta, likelihood.log(location=theta)),
        Points(path[steps], likelihood.log(location=path[steps]), "steps"),
        VLine(start, "start"),
    ]
    caption = f"The path is {', '.join(number(round(each, 3), 3) for each in path[:6])}, …"
    return Report(
        f"From {number(start)}, Newton's method {outcome}.",
        plots=lambda: [Plot(marks, x="θ", y="l(θ)", caption=caption, x_range=(-8, 8), y_range=(-10.5, -5.5))],
    )


@exercise("decoy")
def decoy() -> Task:
    def judge(y: Array) -> str | None:
        if y.size != 4 or np.abs(y).max() > 100:
            raise UserError("give exactly four readings, from −100 to 100.")
        found = maximise(CAUCHY, y).modes
        if len(found) < 2:
            return "The likelihood has only one peak. Move the readings further apart."
        nearest = min(found, key=lambda mode: abs(mode.estimate["location"] - y.mean()))
        if nearest.loglik > found[0].loglik - 1e-6:
            return f"The peak nearest the mean, at {number(nearest.estimate['location'], 3)}, is as high as any."
        return None

    return Task(
        "A program fits the Cauchy density 1/[π{1 + (y − θ)²}] by finding the peak nearest to the sample mean. Give "
        "four readings for which that peak is not the MLE.",
        start="0 1 2 3",
        example="0 1 12 40",
        judge=judge,
        hints=[
            "A reading far from all the others makes a small peak. Two close together make a high one.",
            "Put two readings together, and use a distant one to drag the mean on to a lone reading.",
        ],
        solution="Take 0, 1, 12 and 40. The pair makes the highest peak, but the mean is 13.25, beside the low peak "
        "from 12. The mean of Cauchy data is not even consistent, so it is a poor place to start.",
    )


@cache
def sensible_loglik() -> float:
    """At the mode that has a component for each cluster."""
    density = "log((1 - p) dnorm((y - m1)/s1)/s1 + p dnorm((y - m2)/s2)/s2)"
    start = {"p": 0.6, "m1": 2, "s1": 0.3, "m2": 4.3, "s2": 0.4}
    return float(maximise(typed_model(density, start, ERUPTIONS), ERUPTIONS).loglik)


@experiment(
    "spike", Real("centre", "the narrow component's mean", label="μ₂", default=4.5, low=1, high=6, stops=(3, 4.5, 5.1))
)
def spike(centre: float) -> Report:
    sd = np.geomspace(1e-12, 1, 100)
    broad = Normal(ERUPTIONS.mean(), ERUPTIONS.std()).density(ERUPTIONS)
    loglik = np.log(0.97 * broad + 0.03 * Normal(centre, sd[:, None]).density(ERUPTIONS)).sum(axis=1)
    ties = np.count_nonzero(centre == ERUPTIONS)
    marks: list[Mark] = [Curve(np.log10(sd), loglik, "silly fit"), HLine(sensible_loglik(), "sensible fit")]
    caption = f"Once σ₂ is small, each division by 10 adds {number(ties * log(10), 3)} to the log likelihood."
    return Report(
        f"At log₁₀ σ₂ = −12, l = {number(loglik[0])}. The sensible fit has {number(sensible_loglik())}.",
        plots=lambda: [Plot(marks, x="log₁₀ σ₂", y="log likelihood", caption=caption)],
    )


@exercise("how-narrow")
def how_narrow(rng: Generator) -> Number:
    k, gap = int(rng.integers(3, 7)), int(rng.integers(4, 16)) * 5
    return Number(
        f"One component of a normal mixture is centred on {k} tied observations. Its standard deviation is already so "
        f"small that it matters for those alone, and accounts for all their density. The log likelihood is {gap} below "
        "that of the sensible fit. Dividing the standard deviation by 10^x closes the gap. Find x.",
        answer=gap / (k * log(10)),
        traps=[
            Trap(gap / k, "That counts factors of e. A factor of 10 adds log 10 = 2.303 for each observation."),
            Trap(gap / log(10), f"That is for one observation. Each of the {k} gains."),
            Trap(2 * gap / (k * log(10)), "That is for the variance. The density's peak is proportional to 1/σ."),
        ],
        hints=["The height of a normal density at its centre is proportional to 1/σ.", f"Solve {k}x log 10 = {gap}."],
        solution=f"Each tied value gains x log 10, so x = {gap}/({k} × 2.303) = {number(gap / (k * log(10)), 3)}. "
        "The spike wins only when it is extremely narrow, so a modest lower bound on σ defeats it.",
    )

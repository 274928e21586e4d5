"""Choosing a model: optimism, AIC and BIC, cross-validation, and intervals after the choice."""

from functools import cache
from itertools import combinations
from math import exp, log, sqrt

import numpy as np

from tui_infer.core.decision import coverage_after_selection, criteria
from tui_infer.core.distributions import Normal
from tui_infer.core.least_squares import fit_linear
from tui_infer.course.kit import *

SUBSETS = {
    " ".join(f"x{each}" for each in chosen) or "none": [0, *chosen]
    for size in range(5)
    for chosen in combinations(range(1, 5), size)
}


@experiment("terms", Real("size", "the first coefficient", default=20, low=5, high=320, stops=(5, 20, 80, 320)), SEED)
def terms(size: float, seed: int) -> Report:
    q, noise = np.arange(1, 31), default_rng(seed).standard_normal(30)
    theta = size / q**2

    def beyond(squares: Array) -> Array:
        return squares.sum() - squares.cumsum()

    rss, future = beyond((theta + noise) ** 2), 30 + np.cumsum(noise**2) + beyond(theta**2)
    estimate, best = rss + 2 * q, q[np.argmin(q + beyond(theta**2))]
    marks = [Curve(q, future / 30, "future"), Curve(q, rss / 30, "fitted"), Curve(q, estimate / 30, "Cp")]
    caption = f"In this sample the future error is least at q = {q[future.argmin()]}, and Cp at {q[estimate.argmin()]}."
    return Report(
        f"On average over samples, the best number of terms is {best}.",
        plots=lambda: [Plot(marks, x="terms fitted, q", y="error", caption=caption, y_range=(0, 2.2))],
    )


@exercise("worth")
def worth() -> Formula:
    return Formula(
        "Uncorrelated responses have means α + βxᵢ and variance σ², with Σxᵢ = 0 and Σxᵢ² = S. New responses at the "
        "same n values of x are to be predicted, either by the old mean Ȳ or by the least-squares line. Find the "
        "expected total squared error of the mean, less that of the line.",
        answer="beta^2 S - sigma^2",
        symbols={"beta": (0.2, 3), "S": (1, 20), "sigma": (0.5, 3), "n": (5, 40)},
        known={"var(beta_hat)": "sigma^2/S"},
        traps=[
            Trap("beta^2 S + sigma^2", "That is the expected fall in RSS. The line is also the more optimistic."),
            Trap("beta^2 S", "That is the mean's squared bias. The line pays for estimating its slope."),
            Trap("beta^2 S - 2 sigma^2", "The fall in RSS has mean β²S + σ², since E(β̂²) exceeds β²."),
        ],
        hints=[
            "At each x, the error is the new noise, plus the squared bias, plus the variance of the prediction.",
            "The mean has bias −βxᵢ. The line has none, but its variance is greater by xᵢ² var(β̂).",
        ],
        solution="The mean has expected error nσ² + β²S + σ², and the line nσ² + 2σ². The difference is β²S − σ². So "
        "a term pays just when its true coefficient exceeds its standard error, σ/√S. Since Z² = β̂²S/σ² has mean "
        "β²S/σ² + 1, the unbiased version of that rule is Z² > 2, which is what Cₚ asks.",
    )


@exercise("exponential")
def exponential() -> Formula:
    return Formula(
        "An exponential law is fitted to n ≥ 2 independent waits that really are exponential, with rate ρ. The MLE "
        "is ρ̂ = n/T, where T is their total, and E(1/T) = ρ/(n − 1). Let l₁ be the log likelihood of these waits, and "
        "l₂ that of n new ones. Find exactly the mean of l₁(ρ̂) − l₂(ρ̂).",
        answer="n/(n - 1)",
        symbols={"n": (2, 30), "rho": (0.5, 3)},
        known={"E(rho_hat)": "n rho/(n - 1)"},
        traps=[
            Trap("1", "That is the limit, d = 1. The exact value is a little more."),
            Trap("2n/(n - 1)", "That is the penalty on the scale of −2l."),
            Trap("1/(n - 1)", "That is for one new wait. There are n."),
            Trap("0", "The mean of ρ̂ is not ρ."),
        ],
        hints=[
            "l(ρ) = n log ρ − ρT. The term n log ρ̂ is the same for both samples.",
            "The difference is ρ̂T′ − n, where the new total T′ is independent of ρ̂.",
        ],
        solution="The difference is ρ̂T′ − ρ̂T = ρ̂T′ − n. The new total T′ has mean n/ρ, and is independent of ρ̂, "
        "whose mean is nρ/(n − 1). So we get n²/(n − 1) − n = n/(n − 1). It tends to Akaike's d = 1, whatever ρ is.",
    )


@exercise("scales")
def scales(rng: Generator) -> Number:
    n, total = int(rng.integers(20, 41)), int(rng.integers(60, 100))
    logged, gap = int(rng.integers(150, 400)) / 10, float(rng.choice([-1, 1]) * rng.integers(31, 90)) / 10
    plain = logged + 2 * total - gap
    return Number(
        f"For {n} positive responses, a normal regression of y has AIC {plain:.1f}. A normal regression of log y has "
        f"AIC {logged:.1f}, as software reports it from the column of logs. Here Σ log yᵢ = {total}. Give the AIC of "
        "the second model less that of the first, once they are made comparable.",
        answer=gap,
        traps=[
            Trap(logged - plain, "Those are densities of different things. Turn that of log y into one of y."),
            Trap(gap - total, "The Jacobian enters l once, and AIC has −2l."),
            Trap(gap - 4 * total, "The density of y is that of log y divided by y, so l falls and AIC rises."),
        ],
        hints=["What density for y does the second model imply?", "Each density gains a factor d(log y)/dy = 1/y."],
        solution=f"As a model for y, the second has l lower by Σ log yᵢ. So its AIC is {logged:.1f} + 2 × {total} = "
        f"{logged + 2 * total:.1f}, and the difference is {number(gap)}. That favours the model for "
        f"{'log y' if gap < 0 else 'y'}. The raw difference could be made anything by changing the units of y.",
    )


@exercise("useless")
def useless(rng: Generator) -> Blanks:
    r, n = int(rng.choice([2, 4])), 10 * int(rng.integers(5, 40))

    def tail(w: float) -> float:
        return exp(-w / 2) * (1 + (r == 4) * w / 2)

    formula, each = "exp(−w/2)" if r == 2 else "(1 + w/2) exp(−w/2)", f"The penalty is paid for each of {r} parameters."
    return Blanks(
        f"A regular model is true, and n = {n}. A rival adds a factor with {r + 1} levels, which has no effect. By "
        f"Wilks's approximation, find the chance that each criterion prefers the rival. On the degrees of freedom "
        f"that you need, pr(χ² > w) = {formula}.",
        blanks={
            "AIC": Number(
                answer=tail(2 * r), traps=[Trap(tail(2), each), Trap(0.157299, "That is for one parameter.")]
            ),
            "BIC": Number(answer=tail(r * log(n)), traps=[Trap(tail(log(n)), each)]),
        },
        hints=["How many parameters does the factor add?", f"The rival wins if Wʟ exceeds {2 * r}, or {r} log {n}."],
        solution=f"The factor adds {r} parameters. AIC prefers it if Wʟ > {2 * r}, with chance {number(tail(2 * r))}. "
        f"BIC needs Wʟ > {r} log {n} = {number(r * log(n))}, with chance {number(tail(r * log(n)))}. Only the second "
        "falls as n grows.",
    )


@exercise("short-cut-proof")
def short_cut_proof() -> Proof:
    blank = formulas_in({"y": (3, 9), "f": (1, 5), "p": (1, 5), "h": (0.1, 0.8)}, defined={"f": "h y + (1 - h) p"})
    return Proof(
        "In a least-squares regression, one case has response y, fitted value f and leverage h. The fit to the other "
        "cases predicts p for it. Prove that y − p = (y − f)/(1 − h), by considering the altered data in which y is "
        "replaced by p.",
        conditions={
            "fixed": "The fitted values are H times the responses, where H depends only on the design",
            "rank": "The design has full rank even without this case, so that h < 1",
            "normal": "The errors are normal",
        },
        steps=[
            TrueStep(
                "least",
                "The fit to the other cases minimises their sum of squares. In the altered data, it leaves this case "
                "a squared residual of ___.",
                formula=blank("0", Trap("(y - p)^2", "In the altered data the response is p.")),
                may_use="rank",
            ),
            TrueStep(
                "same",
                "It minimises both parts of the altered sum of squares, so the altered fitted value here is p.",
                after="least",
                may_use="rank",
            ),
            TrueStep(
                "linear",
                "Only one response was altered, so by linearity this case's fitted value rises by h times ___.",
                formula=blank("p - y", Trap("y - p", "The response goes from y to p.")),
                uses="fixed",
            ),
            TrueStep(
                "end",
                "Equate the two forms of the altered fitted value, gather the terms in y − p, and divide by 1 − h.",
                after="same linear",
                uses="rank",
                may_use="fixed",
            ),
            FalseStep(
                "Leaving the case out is the same as setting its response to 0, so p is f less ___.",
                "A response of 0 still pulls the fit towards 0. Only a response on the fit itself has no pull.",
                formula=blank("h y"),
                uses="fixed",
            ),
            FalseStep(
                "The residual y − f is independent of y, so altering y leaves it as it was.",
                "The residual is independent of the fitted values, not of y. It moves by 1 − h for each unit of y.",
                uses="normal",
            ),
            FalseStep(
                "The other cases' responses are not altered, so nor are their fitted values.",
                "Each fitted value draws on every response, through the entries of H off its diagonal.",
                uses="fixed",
            ),
        ],
        hints=[
            "Find this case's fitted value in the altered data in two ways.",
            "A point that lies on a least-squares fit does not move it. And the fit is linear in the responses.",
        ],
        solution="The two forms give p = f + h(p − y), that is, (1 − h)(y − p) = y − f. No law for the errors is used. "
        "The same argument serves for weighted least squares, and for ridge regression with a fixed penalty.",
    )


@exercise("by-hand")
def by_hand(rng: Generator) -> Blanks:
    a, b, gap = int(rng.integers(1, 4)), int(rng.integers(1, 5)), int(rng.integers(2, 8))
    first, second = np.array([10 - a, 10 + a]), 10 + gap + np.array([-b, 0, b])
    total, within = 5 * float(np.var([*first, *second])), 2 * a * a + 2 * b * b
    common, separate = total * 25 / 16 / 5, (8 * a * a + 4.5 * b * b) / 5
    own = "That is the mean squared residual. Each response has helped to predict itself."
    summed = "That is the sum of the five squared errors. Take their mean."
    return Blanks(
        f"One group's responses are {first[0]} and {first[1]}. Another's are {second[0]}, {second[1]} and {second[2]}. "
        "Find the leave-one-out score CV, a mean of five squared errors, for the model with a common mean and for "
        "the model with a separate mean for each group.",
        blanks={
            "common": Number(
                answer=common,
                traps=[
                    Trap(total / 5, own),
                    Trap(total / 4, "The factor 1/(1 − h) is squared too."),
                    Trap(5 * common, summed),
                ],
            ),
            "separate": Number(answer=separate, traps=[Trap(within / 5, own), Trap(5 * separate, summed)]),
        },
        hints=["What weight has a response in a mean of m?", "The leverages are 1/5; and then 1/2 or 1/3."],
        solution=f"With a common mean h = 1/5 and RSS = {number(total)}, so CV = (5/4)² RSS/5 = {number(common)}. With "
        f"separate means the groups' sums of squares, {2 * a * a} and {2 * b * b}, are multiplied by 2² and (3/2)². So "
        f"CV = {number(separate)}. Cross-validation prefers {'one mean' if common < separate else 'two means'}.",
    )


@cache
def choices(truth: str, seed: int) -> dict[str, Array]:
    """For each criterion, the share of simulated samples in which it chooses each subset."""
    cement = dataset("cement")
    matrix = np.column_stack([np.ones(13), *(cement.numbers(f"x{each}") for each in range(1, 5))])
    fit = fit_linear(matrix[:, SUBSETS[truth]], cement.numbers("heat"))
    heats = default_rng(seed).normal(fit.fitted, fit.sigma, (2000, 13))
    scores = [criteria(matrix[:, columns], heats) for columns in SUBSETS.values()]
    winners = {name: np.argmin([each[name] for each in scores], axis=0) for name in scores[0]}
    return {name: np.bincount(each, minlength=16) / 2000 for name, each in winners.items()}


@experiment(
    "again",
    Select("truth", "the true model", options=("x1 x2 x4", "x1 x2", "x1 x2 x3 x4"), default="x1 x2 x4"),
    Select("criterion", "how to choose", options=("AIC", "AICc", "BIC", "CV"), default="AIC"),
    SEED,
)
def again(truth: str, criterion: str, seed: int) -> Report:
    shares, names = choices(truth, seed)[criterion], list(SUBSETS)
    top = np.argsort(-shares, kind="stable")[:6]
    marks, rows = [Intervals(np.zeros(6), shares[top])], [names[each] for each in top]
    caption = f"The six commonest choices. The first, {rows[0]}, has {shares[top[0]]:.0%}."
    return Report(
        f"{criterion} finds the true model in {shares[names.index(truth)]:.0%} of the samples.",
        plots=lambda: [Plot(marks, x="share of samples", rows=rows, caption=caption, x_range=(0, 1))],
    )


@experiment(
    "coverage",
    Whole("n", "the sample size", default=10**6, low=10, high=10**6, stops=(10, 100, 1000, 10**4, 10**6)),
    Real("rho", "the estimates' correlation", label="ρ", default=0.9, low=0, high=0.9, step=0.1),
)
def coverage(n: int, rho: float) -> Report:
    zeta = np.linspace(0, 7, 141)
    aic, bic = (coverage_after_selection(zeta, rho, penalty) for penalty in (2, log(n)))
    marks: list[Mark] = [Curve(zeta, bic, "BIC"), Curve(zeta, aic, "AIC"), HLine(0.95)]
    caption = "The full model's interval covers 95% of the time at every ζ."
    return Report(
        f"The least coverage is {bic.min():.0%} after BIC, and {aic.min():.0%} after AIC.",
        plots=lambda: [
            Plot(marks, x="ζ, the true γ in standard errors", y="coverage", caption=caption, y_range=(0, 1))
        ],
    )


@exercise("dropped")
def dropped(rng: Generator) -> Blanks:
    rho, zeta, cdf = float(rng.choice([0.6, 0.8])), int(rng.integers(11, 21)) / 10, Normal().cdf
    shift = rho * zeta / sqrt(1 - rho**2)

    def within(limit: float, mean: float) -> float:
        return float(cdf(limit - mean) - cdf(-limit - mean))

    return Blanks(
        f"In a normal linear model with σ known, the estimates of ψ and γ have correlation {rho}. The true γ is "
        f"{zeta} times its standard error. Find the chance that AIC drops γ. Then find the chance, given that it does, "
        "that the smaller model's 95% interval covers ψ. You may use Phi.",
        blanks={
            "drops": Number(
                answer=within(sqrt(2), zeta),
                traps=[
                    Trap(within(2, zeta), "AIC compares Z² with 2, and so |Z| with √2."),
                    Trap(within(sqrt(2), 0), "That is for γ = 0."),
                ],
            ),
            "covers": Number(
                answer=within(1.959964, shift),
                also=[within(1.96, shift)],
                traps=[
                    Trap(0.95, "The smaller model is false, so its estimate of ψ is biased."),
                    Trap(within(1.96, rho * zeta), "Measure the bias in the smaller model's own standard errors."),
                ],
            ),
        },
        hints=[
            f"Z, the estimate of γ over its standard error, is N({zeta}, 1). AIC drops γ if Z² < 2.",
            "The smaller model's pivot is independent of Z, with variance 1 and mean −ρE(Z)/√(1 − ρ²).",
        ],
        solution=f"γ is dropped with chance Φ(√2 − {zeta}) − Φ(−√2 − {zeta}) = {number(within(sqrt(2), zeta))}. The "
        f"smaller model's pivot is independent of that event, and is off centre by b = {rho} × {zeta}/"
        f"{number(sqrt(1 - rho**2))} = {number(shift)}. So it covers with chance Φ(1.96 − b) − Φ(−1.96 − b) = "
        f"{number(within(1.959964, shift))}.",
    )

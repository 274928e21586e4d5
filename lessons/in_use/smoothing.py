"""Smoothing: kernel densities, local lines and monotone fits, and the balance of bias against variance."""

from functools import cache
from math import pi, sqrt

import numpy as np

from tui_infer.core.decision import leave_one_out
from tui_infer.core.smoothing import density_score, kernel_density, local_weights, monotone_fit, reference_bandwidth
from tui_infer.course.kit import *

MINUTES = (0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.39, 0.6, 1)
MILLISECONDS = (0.5, 0.7, 1, 1.5, 2, 3, 5, 8)


def readings() -> tuple[Array, Array]:
    return dataset("motorcycle").numbers("time"), dataset("motorcycle").numbers("acceleration")


@figure("crash")
def crash() -> Plot:
    caption = "Flat, then a deep trough near 21 ms, a rebound, and noise."
    return Plot([Points(*readings())], x="time after impact (ms)", y="acceleration (g)", caption=caption)


@exercise("edge")
def edge() -> Formula:
    return Formula(
        "Waits have density f(y) = ρ exp(−ρy) for y ≥ 0, so f(0) = ρ. From a sample of n, the density is estimated "
        "with bandwidth h and the kernel K = ½ on (−1, 1). Find the exact expectation of the estimate at 0.",
        answer="(1 - exp(-rho h))/(2h)",
        symbols={"rho": (0.5, 3), "h": (0.1, 1), "n": (10, 100)},
        known={"F(h)": "1 - exp(-rho h)"},
        traps=[
            Trap("(exp(rho h) - exp(-rho h))/(2h)", "That carries the formula for f below 0, where the density is 0."),
            Trap("(1 - exp(-rho h))/h", "The window has width 2h, though half of it is empty."),
            Trap("rho/2", "That is the limit as h → 0. Find the expectation at any h."),
            Trap("rho + rho^3 h^2/6", "The expansion of the bias needs f to be smooth on both sides."),
        ],
        hints=["The estimate is a count divided by 2nh.", "The count is of the waits in (−h, h). Find its mean."],
        solution="The count has mean n{1 − exp(−ρh)}. Divide by 2nh. As h → 0 this tends to ρ/2, so the estimate is "
        "not even consistent: half of the window lies where there can be no data. Reflecting the sample in 0 "
        "restores the lost half.",
    )


# For each kernel on (−1, 1): its formula, κ and R(K), and those as text.
KERNELS = {
    "¾(1 − u²)": (1 / 5, 3 / 5, "κ = 1/5 and R(K) = 3/5"),
    "1 − |u|": (1 / 6, 2 / 3, "κ = 1/6 and R(K) = 2/3"),
    "½": (1 / 3, 1 / 2, "κ = 1/3 and R(K) = 1/2"),
}


@exercise("other-kernel")
def other_kernel(rng: Generator) -> Number:
    kernel, sd, n = list(KERNELS)[rng.integers(3)], int(rng.integers(2, 10)), 100 * int(rng.integers(2, 10))
    (kappa, roughness, both), curvature = KERNELS[kernel], 3 / (8 * sqrt(pi) * sd**5)
    h = (roughness / (kappa**2 * curvature * n)) ** 0.2
    return Number(
        f"A sample of {n} comes from a normal law with σ = {sd}, for which ∫ f″(x)² dx = 3/(8√π σ⁵). Its density is "
        f"estimated with the kernel K(u) = {kernel} on (−1, 1). Which bandwidth minimises the large-sample mean "
        "integrated squared error?",
        answer=h,
        traps=[
            Trap(reference_bandwidth(sd, n), "That is for the normal kernel. This one is narrower, so h is larger."),
            Trap(h * kappa**0.2, "The bias is squared, and so is the kernel's variance κ."),
            Trap(h / 4**0.2, "The ½ in the bias is squared, and cancels the 4 from differentiating h⁴."),
        ],
        hints=["Work out κ = ∫ u²K du and R(K) = ∫ K² du.", f"{both}. Minimise ¼κ²R(f″)h⁴ + R(K)/(nh)."],
        solution=f"{both}. So h⁵ = R(K)/{{κ²R(f″)n}} gives h = {number(h / sd * n**0.2)}σn^(−1/5) = {number(h)}. The "
        f"bumps' standard deviation is h√κ = {number(h * sqrt(kappa))}, close to the normal kernel's "
        f"{number(reference_bandwidth(sd, n))}. The kernel's shape matters little, but its h cannot be carried over.",
    )


@exercise("dimensions")
def dimensions() -> Formula:
    return Formula(
        "A smooth density in p dimensions is estimated at a point from n observations. The kernel is a product of p "
        "symmetric ones, each with bandwidth h, so the bias is of order h². Find the order of the variance, and choose "
        "h well. The mean squared error is then of order 1/nᵃ. Give a.",
        answer="4/(4 + p)",
        symbols={"p": (1, 10)},
        called=["a"],
        traps=[
            Trap("1/(4 + p)", "That is the power for the bandwidth. The squared error is of order h⁴."),
            Trap("2/(4 + p)", "That is for the root of the mean squared error."),
            Trap("2/(2 + p)", "Balance the variance against the square of the bias."),
            Trap("4/5", "That is for p = 1. In more dimensions a window of width h holds fewer points."),
        ],
        hints=["About how many observations lie in a cube of side h?", "Balance h⁴ against 1/(nhᵖ)."],
        solution="A cube of side h holds some multiple of nhᵖ, so the variance is of order 1/(nhᵖ). This balances "
        "h⁴ when h is of order n^(−1/(4 + p)), which gives a = 4/(4 + p). To halve the root mean squared error takes "
        "about 6 times the data in one dimension, and 128 times in ten. This is the curse of dimensionality.",
    )


@exercise("slope-proof")
def slope_proof() -> Proof:
    blank = formulas_in({"L": (0.5, 3), "M": (0.5, 2), "h": (0.05, 0.2), "n": (10, 200), "p": (0.05, 0.5)})
    return Proof(
        "A density f is at most M, and its slope is at most L in size, but it may have corners. Of n independent "
        "observations, N lie within h of x, each with chance p. Let f̂ = N/(2nh). Prove that for a suitable h, the mean "
        "squared error of f̂ for f(x) is at most a constant times n^(−2/3).",
        conditions={
            "sample": "The observations are independent, with density f",
            "slope": "|f(y) − f(x)| ≤ L|y − x| for all y",
            "height": "f ≤ M everywhere",
            "twice": "f has two continuous derivatives",
        },
        steps=[
            TrueStep("mean", "E(f̂) = p/(2h), which is the average of f over the window.", may_use="sample"),
            TrueStep(
                "bias",
                "So the bias is at most, in size, the window's average of L|y − x|, which is ___.",
                after="mean",
                formula=blank("L h/2", Trap("L h", "That is its greatest value. We want its average."), only="L h"),
                uses="slope",
                may_use="sample",
            ),
            TrueStep(
                "variance",
                "N is binomial, so exactly var(f̂) = ___.",
                formula=blank("p(1 - p)/(4 n h^2)", Trap("p(1 - p)/(2h)", "The divisor 2nh is squared."), only="p n h"),
                uses="sample",
            ),
            TrueStep(
                "bound",
                "In that variance put 2hM for p, and 1 for 1 − p, to get the upper bound ___.",
                after="variance",
                formula=blank("M/(2 n h)", only="M n h"),
                uses="height",
                may_use="sample",
            ),
            TrueStep(
                "end",
                "Add the variance to the squared bias. With h = n^(−1/3), both bounds are multiples of n^(−2/3).",
                after="bias bound",
                may_use="sample slope height",
            ),
            FalseStep(
                "The window is symmetric, so the term in h cancels, and the bias is of order h².",
                "At a corner the slopes on the two sides differ, and do not cancel. No second derivative was given.",
                uses="twice",
            ),
            FalseStep(
                "N/n is unbiased for p, so the bias of f̂ for f(x) is ___.",
                "f̂ is unbiased for the average of f over the window, which is not f(x).",
                formula=blank("0", only="L h"),
                uses="sample",
            ),
            FalseStep(
                "Take h = 1/n. The bias then vanishes, and so does the variance, as n grows.",
                "The window would hold only a few points at any n. The variance needs nh → ∞.",
            ),
        ],
        hints=[
            "Bound the bias and the variance separately, each in terms of h.",
            "N is binomial, and p is the integral of f from x − h to x + h.",
        ],
        solution="The error is at most L²h²/4 + M/(2nh), at every n and h. With one derivative in place of two, the "
        "bias is of order h. So the window must be narrower, and the rate falls from n^(−4/5) to n^(−2/3).",
    )


@cache
def geyser_scores() -> list[float]:
    return [density_score(dataset("faithful").numbers("eruptions"), h) for h in MINUTES]


@experiment(
    "geyser",
    Real("h", "the bandwidth, in minutes", default=0.1, low=0.03, high=1, stops=MINUTES),
    Select("show", "what to plot", options=("density", "score"), default="density"),
)
def geyser(h: float, show: str) -> Report:
    y, grid = dataset("faithful").numbers("eruptions"), np.linspace(1, 6, 250)

    def plot() -> Plot:
        caption = f"The score is least near h = {MINUTES[np.argmin(geyser_scores())]}. The normal rule says 0.39."
        if show == "score":
            return Plot([Curve(MINUTES, geyser_scores()), VLine(h)], x="h", y="CV(h)", caption=caption, x_log=True)
        rule = kernel_density(y, grid, reference_bandwidth(y.std(ddof=1), len(y)))
        marks = [Curve(grid, kernel_density(y, grid, h), f"h = {h:g}"), Curve(grid, rule, "normal rule")]
        return Plot(marks, x="length of eruption (minutes)", y="density", caption=caption)

    return Report(f"The cross-validation score is {number(density_score(y, h), 3)}.", plots=lambda: [plot()])


@exercise("by-hand")
def by_hand(rng: Generator) -> Blanks:
    y = np.cumsum([rng.integers(1, 6), rng.integers(6, 10), rng.integers(1, 4)])
    mean, line = float(y @ [3, 2, 1]) / 6, float(y @ [9, 2, -1]) / 10
    return Blanks(
        f"The responses at x = 0, 1, 2 and 3 are {y[0]}, {y[1]}, {y[2]} and {y[2] + 2}. Use the kernel K(u) = 1 − |u| "
        "on (−1, 1), with bandwidth 3. Estimate the curve at x = 0 by the local mean, and by the local line.",
        blanks={
            "mean": Number(answer=mean, traps=[Trap(2 * mean, "Divide by the sum of the kernel's weights.")]),
            "line": Number(
                answer=line,
                traps=[Trap(float(y @ [5, 2, -1]) / 6, "That line gives the three points equal weight.")],
            ),
        },
        hints=[
            "The kernel's weights are in the ratio 3 : 2 : 1 : 0, and only their ratios matter.",
            "With those, s₀ = 6, s₁ = 4 and s₂ = 6. The line's weights are Kᵢ(s₂ − s₁dᵢ)/(s₀s₂ − s₁²).",
        ],
        solution=f"The kernel's weights are as 3 : 2 : 1 : 0, so the local mean is {number(mean)}. With s₀ = 6, s₁ = 4 "
        f"and s₂ = 6, the line's weights are 0.9, 0.2, −0.1 and 0, which give {number(line)}. The mean is dragged up "
        "the slope. The negative weight is how the line undoes that.",
    )


@exercise("moving-average")
def moving_average() -> Formula:
    return Formula(
        "Uncorrelated responses at the whole numbers x have variance σ² and mean m(x) = a + bx + cx². Estimate m(0) by "
        "the plain mean of the responses at −k, …, k. Find its exact mean squared error. You may use "
        "1² + … + k² = k(k + 1)(2k + 1)/6.",
        answer="c^2 k^2 (k + 1)^2/9 + sigma^2/(2k + 1)",
        symbols={"a": (1, 3), "b": (0.5, 2), "c": (0.1, 1), "k": (1, 6), "sigma": (0.5, 4)},
        called=["MSE"],
        known={"bias": "c k (k + 1)/3"},
        traps=[
            Trap("c k (k + 1)/3 + sigma^2/(2k + 1)", "Square the bias."),
            Trap("c^2 k^2 (k + 1)^2/36 + sigma^2/(2k + 1)", "The window has two sides. And m″ is 2c."),
            Trap("sigma^2/(2k + 1)", "That is the variance alone. The curvature brings a bias."),
        ],
        hints=[
            "There are 2k + 1 responses. Average m over them.",
            "The terms in b cancel in pairs. Those in c do not.",
        ],
        solution="The mean of x over the window is 0, and that of x² is k(k + 1)/3. The bias is ck(k + 1)/3, and the "
        "variance is σ²/(2k + 1). Add the square of the first to the second. The slope costs nothing here, as the "
        "window is balanced: this mean is also the local line.",
    )


def judged(h: float, line: bool) -> tuple[float, float]:
    """The crash's cross-validation score, and the effective number of parameters."""
    time, y = readings()
    smoother = local_weights(time, time, h, line)
    return float(leave_one_out(y - smoother @ y, smoother.diagonal())), float(smoother.trace())


@experiment(
    "jolt",
    Real("h", "the bandwidth, in ms", default=5, low=0.5, high=8, stops=MILLISECONDS),
    Select("local", "what is fitted locally", options=("line", "mean"), default="line"),
    Select("show", "what to plot", options=("fit", "score"), default="fit"),
)
def jolt(h: float, local: str, show: str) -> Report:
    (time, y), line = readings(), local == "line"
    grid = np.linspace(time.min(), time.max(), 277)
    fit, (score, parameters) = local_weights(time, grid, h, line) @ y, judged(h, line)
    caption = f"The cross-validation score is {score:.0f}, with {parameters:.1f} effective parameters."

    def plot() -> Plot:
        if show == "score":
            scores = [judged(each, line)[0] for each in MILLISECONDS]
            return Plot([Curve(MILLISECONDS, scores), VLine(h)], x="h", y="CV(h)", caption=caption, x_log=True)
        return Plot([Points(time, y), Curve(grid, fit)], x="time (ms)", y="acceleration (g)", caption=caption)

    return Report(f"The trough is {number(fit.min(), 3)} g, at {grid[fit.argmin()]:.0f} ms.", plots=lambda: [plot()])


@figure("stopping")
def stopping() -> Plot:
    speed, distance = dataset("cars").numbers("speed"), dataset("cars").numbers("dist")
    values, fit = monotone_fit(speed, distance)
    marks: list[Mark] = [Points(speed, distance, small=True), Curve(np.repeat(values, 2)[1:], np.repeat(fit, 2)[:-1])]
    caption = f"Fifty cars at {len(values)} speeds are pooled into {len(np.unique(fit))} blocks."
    return Plot(marks, x="speed (mph)", y="stopping distance (ft)", caption=caption)


@exercise("pool")
def pool(rng: Generator) -> Number:
    base, rise = int(rng.integers(12, 30)), int(rng.integers(1, 4))
    y = [base - int(rng.integers(7, 11)), base, base + rise, base - rise - int(rng.integers(3, 8)), base + 5, base + 4]
    answer, pair = float(monotone_fit(np.arange(6.0), np.array(y, dtype=float))[1][3]), (y[2] + y[3]) / 2
    return Number(
        f"At six increasing doses the responses are {', '.join(map(str, y))}. Fit a curve that does not decrease, by "
        "least squares. Give its value at the fourth dose.",
        answer=answer,
        traps=[
            Trap(pair, "That block's mean is below the second response. Look back after each pooling."),
            Trap((y[1] + pair) / 2, "A block of two counts twice when it is pooled again."),
            Trap(y[2], "That raises each response to the highest so far. Least squares moves both sides."),
        ],
        hints=["Pool any two neighbours that are out of order.", "Then compare the new block with the one before it."],
        solution=f"Pool {y[2]} and {y[3]}, to get {number(pair)}. That is below {y[1]}, so pool all three, to get "
        f"{number(answer)}. The last two pool to {number(base + 4.5)}, and now all the blocks are in order.",
    )

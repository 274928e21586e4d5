"""The bootstrap: bias and variance, four kinds of limits, and where it fails."""

from collections.abc import Iterator
from functools import cache
from math import sqrt

import numpy as np

from tui_infer.core.distributions import Distribution, Exponential, LogNormal, Normal
from tui_infer.core.resampling import Jackknife, bca_level
from tui_infer.course.kit import *

LAWS: dict[str, Distribution] = {"exponential": Exponential(1), "lognormal": LogNormal(0, 1), "normal": Normal()}
METHODS = ("basic", "percentile", "BCa", "studentised")
SAMPLES, RESAMPLES, TAIL = 2000, 399, 0.05


def populations() -> tuple[Array, Array]:
    return dataset("cities").numbers("in_1920"), dataset("cities").numbers("in_1930")


@figure("cities")
def cities() -> Plot:
    x, y = populations()
    return Plot(
        [Points(x, y, small=True)],
        x="1920 (thousands)",
        y="1930",
        caption="Most of the cities are small, and a few are very large.",
    )


@exercise("zero-bias")
def zero_bias() -> Formula:
    return Formula(
        "n independent Poisson counts have the observed mean m. The chance of a zero is estimated by t = exp(−m). Find "
        "the parametric bootstrap's estimate of the bias of this estimator, exactly, in terms of m and n. If S is "
        "Poisson with mean λ, then E[exp(uS)] = exp[λ(exp(u) − 1)].",
        answer="exp(n m (exp(-1/n) - 1)) - exp(-m)",
        symbols={"m": (0.3, 2), "n": (2, 8)},
        called=["bias"],
        known={"the mean of the total": "n m", "u": "-1/n", "t": "exp(-m)", "E(T)": "exp(n m (exp(-1/n) - 1))"},
        traps=[
            Trap("exp(n m (exp(-1/n) - 1))", "That is E*(T*). Subtract the bootstrap world's true value, t."),
            Trap("exp(-m) - exp(n m (exp(-1/n) - 1))", "A bias is the estimator's mean less the true value."),
            Trap("exp(m (exp(-1) - 1)) - exp(-m)", "That is for one count. Each bootstrap sample has n."),
            Trap("m exp(-m)/(2n)", "That is the leading term for large n. The exact bias was asked for."),
            Trap("0", "The mean Ȳ* is unbiased for m, but a curved function of it is biased."),
        ],
        hints=[
            "In the bootstrap world the counts are Poisson with mean m. What is the law of their total S*?",
            "S* is Poisson with mean nm, and T* = exp(−S*/n). Take u = −1/n.",
        ],
        solution="The total S* is Poisson with mean nm, and T* = exp(−S*/n). So E*(T*) = exp[nm(exp(−1/n) − 1)], and "
        "the bias is that less exp(−m). It is the true bias with m put for μ: the parametric bootstrap is just the "
        "plug-in estimate, and simulation is only a way to work it out.",
    )


def ratios(x: Array, y: Array, n: int, samples: int, rng: Generator) -> Array:
    rows = rng.integers(x.size, size=(samples, n))
    return y[rows].sum(axis=1) / x[rows].sum(axis=1)


@cache
def true_errors(n: int) -> Array:
    x, y = populations()
    return ratios(x, y, n, 20_000, default_rng(0)) - y.sum() / x.sum()


@experiment(
    "two-worlds",
    Whole("b", "the number of resamples", label="B", default=10_000, low=100, high=10_000, stops=(100, 1000, 10_000)),
    Whole("n", "the size of the sample", default=10, low=10, high=100, stops=(10, 20, 49, 100)),
    Whole("sample", "which sample was drawn", default=1, low=1, high=1000),
)
def two_worlds(b: int, n: int, sample: int) -> Report:
    rng, truth = default_rng(sample), true_errors(n)
    x, y = np.array(populations())[:, rng.integers(49, size=n)]
    errors = ratios(x, y, n, b, rng) - y.sum() / x.sum()
    edges = np.linspace(-3, 4, 36) * truth.std()
    heights = np.histogram(truth, edges)[0] / truth.size / np.diff(edges)
    marks: list[Mark] = [Histogram(errors, "bootstrap", edges), Curve((edges[1:] + edges[:-1]) / 2, heights, "true")]
    caption = f"The bootstrap's spread is {percent(errors.std() / truth.std(), 2)} of the true one."
    return Report(
        f"The true standard error is {number(truth.std(), 2)}. This sample's bootstrap says {number(errors.std(), 2)}.",
        plots=lambda: [Plot(marks, x="error of the ratio", y="density", caption=caption)],
    )


@exercise("more-resamples")
def more_resamples(rng: Generator) -> Blanks:
    n, root, sd = int(rng.choice([30, 40, 60])), int(rng.choice([20, 30, 50])), int(rng.choice([12, 18, 24, 42])) / 10
    b = root**2
    confused = "That takes more resamples for more data. The replicates' own spread is the standard error."
    return Blanks(
        f"A smooth estimate from {n} observations has {b} bootstrap replicates, with standard deviation {sd}. Roughly "
        f"what standard error would the bootstrap give with (a) the same data and {100 * b:,} resamples; (b) {4 * n} "
        f"such observations and {b} resamples? (c) What is the simulation error (one standard deviation) of the bias "
        "estimated in the original run?",
        blanks={
            "(a)": Number(answer=sd, traps=[Trap(sd / 10, confused), Trap(sd / 10 / root, confused)]),
            "(b)": Number(
                answer=sd / 2,
                traps=[Trap(sd / 4, "The variance falls as 1/n, and the standard error as 1/√n.")],
            ),
            "(c)": Number(
                answer=sd / root,
                traps=[Trap(sd / sqrt(n), "The bias is estimated by a mean of B replicates, not of n observations.")],
            ),
        },
        hints=[
            "Which of n and B changes the law of a replicate, and which only how well we see that law?",
            "The standard error varies as 1/√n. The estimated bias is a mean of B independent replicates, less t.",
        ],
        solution=f"(a) Still about {sd}: more draws from the same law have the same spread. (b) Four times the data "
        f"halve it, to {number(sd / 2)}. (c) A mean of {b} replicates has simulation error {sd}/{root} = "
        f"{number(sd / root)}. Only this last can be bought with computer time.",
    )


@exercise("percentile-proof")
def percentile_proof() -> Proof:
    blank = formulas_in({"u": (1, 3), "q": (-2, -0.5), "alpha": (0.01, 0.2)})
    return Proof(
        "For some continuous, strictly increasing h, the error R = h(T) − h(θ) has a law that is the same for every θ, "
        "and has a positive density symmetric about 0. Let q be its α quantile, t the estimate, and u = h(t). The "
        "parametric bootstrap draws T* with θ = t. Prove that L, the α quantile of T*, has pr(L ≤ θ) = 1 − α.",
        conditions={
            "increasing": "h is continuous and strictly increasing",
            "pivot": "The law of R is the same for every θ",
            "symmetric": "R has a density symmetric about 0",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "world",
                "Given the data, h(T*) − u has the law of R. So the α quantile of h(T*) is ___.",
                formula=blank("u + q", Trap("u - q", "q is the lower quantile itself, and is negative if α < ½.")),
                uses="pivot",
                may_use="symmetric",
            ),
            TrueStep("carry", "Quantiles pass through h: the α quantile of h(T*) is h(L).", uses="increasing"),
            TrueStep(
                "event",
                "So L ≤ θ just when h(L) ≤ h(θ), that is, when the real error R is at most ___.",
                after="world carry",
                formula=blank("-q", Trap("q", "h(T) + q ≤ h(θ) puts q on the other side.")),
                uses="increasing",
            ),
            TrueStep(
                "end",
                "R is as likely to lie above that bound as below q. So pr(L > θ) = ___, as required.",
                after="event",
                formula=blank("alpha", Trap("1 - alpha", "That is the chance of L ≤ θ.")),
                uses="symmetric",
                may_use="pivot",
            ),
            FalseStep(
                "θ has the same law as T*, so it lies below L with probability ___.",
                "θ is a constant. The bootstrap law is that of an estimate, and is no law for the parameter.",
                formula=blank("alpha"),
                uses="pivot",
            ),
            FalseStep(
                "h(T*) is symmetric about u, and so T* is symmetric about t.",
                "A curved h does not preserve symmetry: the exponential of a normal variable is skew.",
                uses="symmetric increasing",
            ),
            FalseStep(
                "By the central limit theorem R is standard normal, so q = Φ⁻¹(α).",
                "R may have any symmetric law, of any spread. The result is exact at every n.",
                uses="large",
            ),
        ],
        hints=[
            "Work on the scale of h. What is h(L), in terms of u and q?",
            "Rewrite the event L ≤ θ as a statement about R. Symmetry comes in only at the end.",
        ],
        solution="On the scale of h, the exact lower limit subtracts the error's upper quantile, and the percentile "
        "limit adds its lower quantile. Symmetry makes these the same. Without it, the percentile limits use the "
        "wrong tail.",
    )


@exercise("one-wait")
def one_wait() -> Formula:
    return Formula(
        "One observation Y is exponential with mean θ, and the estimate is T = Y. The parametric bootstrap draws T* "
        "from the exponential law with mean y. The upper percentile limit is the 1 − α quantile of T*, and should fall "
        "below θ with probability α. Find the probability that it really does.",
        answer="1 - exp(1/log(alpha))",
        symbols={"alpha": (0.01, 0.3)},
        called=["p"],
        traps=[
            Trap("alpha", "That is the promise. Find the limit as a multiple of Y, and use the true law of Y."),
            Trap("exp(1/log(alpha))", "That is the chance that the limit is above θ."),
            Trap("1 - exp(1/log(1 - alpha))", "That uses the lower limit. The upper leaves α above it."),
            Trap("1 - alpha", "That is the promised chance that the limit is above θ."),
        ],
        hints=[
            "Solve pr*(T* > c) = α for c. It is a multiple of y.",
            "The limit is Y log(1/α). Now use pr(Y < y) = 1 − exp(−y/θ).",
        ],
        solution="exp(−c/y) = α gives the limit c = y log(1/α). It is below θ when Y/θ < 1/log(1/α), which has "
        "probability 1 − exp(1/log α). For α = 0.025 that is 0.237. The error log T − log θ has a law free of θ, but a "
        "skew one. Bootstrapping the pivot T/θ would give exact limits.",
    )


@exercise("limits")
def limits(rng: Generator) -> Blanks:
    t, s = int(rng.integers(40, 70)), int(rng.choice([4, 5, 6]))
    low, high = t - 2 * s + int(rng.integers(1, 3)), t + 2 * s + int(rng.integers(2, 5))
    left, right = int(rng.integers(27, 33)) / 10, int(rng.integers(15, 18)) / 10
    return Blanks(
        f"An estimate is t = {t}, with standard error s = {s}. The 2.5% and 97.5% quantiles of its replicates T* are "
        f"{low} and {high}. Those of Z* = (T* − t)/S* are −{left} and {right}. Give two 95% intervals.",
        blanks={
            "basic": Interval(
                answer=(2 * t - high, 2 * t - low),
                traps=[Trap((low, high), "Those are the percentile limits. The basic ones reflect them about t.")],
            ),
            "studentised": Interval(
                answer=(t - s * right, t + s * left),
                traps=[
                    Trap((t - s * left, t + s * right), "Solve for θ: the upper quantile of Z* gives the lower limit."),
                    Trap((t - 1.96 * s, t + 1.96 * s), "That uses normal tables. Use the quantiles of Z*."),
                ],
            ),
        },
        hints=[
            "Put t − θ between the quantiles of T* − t, and (t − θ)/s between those of Z*.",
            f"Solve {number(low - t)} ≤ {t} − θ ≤ {high - t}, and then −{left} ≤ ({t} − θ)/{s} ≤ {right}.",
        ],
        solution=f"Basic: {2 * t} − {high} = {2 * t - high} to {2 * t} − {low} = {2 * t - low}. Studentised: "
        f"{t} − {s} × {right} = {number(t - s * right)} to {t} + {s} × {left} = {number(t + s * left)}. They lean "
        "opposite ways. T* is skew to the right but Z* to the left, since a small T* comes with a small S*. Only Z* "
        "has noticed that.",
    )


@exercise("bca")
def bca(rng: Generator) -> Number:
    below, a = int(rng.integers(530, 570)), int(rng.integers(5, 10)) / 100
    w, z = Normal().quantile(below / 1000), Normal().quantile(0.05)
    level = float(bca_level(0.05, below / 1000, a))
    return Number(
        f"Of 1000 bootstrap replicates, {below} are below the estimate, and the acceleration is a = {a}. The BCa "
        "limit at level p is the replicates' quantile at Φ[w + (w + z)/{1 − a(w + z)}], where z = Φ⁻¹(p) and w "
        "corrects for bias. At what level is the quantile that is the lower limit of a 90% interval?",
        answer=level,
        also=[Normal().cdf(round(w, 3) + (round(w, 3) - 1.645) / (1 - a * (round(w, 3) - 1.645)))],
        traps=[
            Trap(0.05, "That is the percentile limit, with neither correction."),
            Trap(Normal().cdf(2 * w + z), "That corrects for bias, but leaves out the acceleration."),
            Trap(float(bca_level(0.05, 1 - below / 1000, a)), "Φ(w) is the share below the estimate, so w > 0 here."),
            Trap(float(bca_level(0.1, below / 1000, a)), "A 90% interval leaves 5% in each tail, so p = 0.05."),
            Trap(float(bca_level(0.95, below / 1000, a)), "That is for the upper limit. For the lower, z is negative."),
        ],
        hints=["First find w from the share of replicates below t.", f"w = Φ⁻¹({below / 1000}), and z = −1.645."],
        solution=f"w = Φ⁻¹({below / 1000}) = {w:.4f}, so w + z = {number(w + z)}. The level is "
        f"Φ({number(Normal().quantile(level))}) = {number(level, 3)}. Both corrections move the limit up: T tends to "
        "fall short of θ, and it is more variable when θ is larger.",
    )


def mean_limits(y: Array, counts: Array) -> Array:
    """The lower and upper limits of each method, for each row of y. `counts` has a column for each resample."""
    n, t, s = y.shape[1], y.mean(axis=1, keepdims=True), y.std(axis=1, keepdims=True)
    errors = (y - t) @ counts / n
    pivots = np.sort(errors / np.sqrt(np.maximum((y - t) ** 2 @ counts / n - errors**2, 1e-300)))
    errors.sort()
    tails, acceleration = np.array([TAIL, 1 - TAIL]), Jackknife(t[:, 0], t - (y - t) / (n - 1)).acceleration
    levels = bca_level(tails, np.mean(errors < 0, axis=1, keepdims=True), acceleration[:, None])
    plain, moved = (np.clip(np.rint(p * (RESAMPLES + 1)), 1, RESAMPLES).astype(int) - 1 for p in (tails, levels))
    reaches = (
        -errors[:, plain[::-1]],
        errors[:, plain],
        np.take_along_axis(errors, moved, 1),
        -s * pivots[:, plain[::-1]],
    )
    return t + np.array(reaches)


@experiment(
    "tails",
    Select("law", "the law of the observations", options=tuple(LAWS), default="exponential"),
    Whole("n", "the size of each sample", default=20, low=10, high=160, stops=(10, 20, 40, 80, 160)),
    SEED,
)
def tails(law: str, n: int, seed: int) -> Iterator[Report]:
    rng, mean, misses = default_rng(seed), LAWS[law].expectation(), np.zeros((len(METHODS), 2))
    for done in range(200, SAMPLES + 1, 200):
        counts = rng.multinomial(n, np.full(n, 1 / n), RESAMPLES).T.astype(float)
        misses += ((mean_limits(LAWS[law].sample(rng, (200, n)), counts) - mean) * [1, -1] > 0).sum(axis=1)
        yield tails_report(misses / done, done / SAMPLES)


def tails_report(shares: Array, progress: float) -> Report:
    rows = np.arange(len(METHODS))
    marks: list[Mark] = [
        Points(100 * shares[:, 1], rows, "upper limit"),
        Points(100 * shares[:, 0], rows, "lower limit"),
        VLine(100 * TAIL, "promised"),
    ]
    upper, lower = (", ".join(percent(share, 2) for share in shares[:, side]) for side in (1, 0))
    caption = f"Lower limits fail {lower}. Simulation error is under 1 point."
    return Report(
        f"From the top, upper limits fail {upper} of the time.",
        plots=lambda: [Plot(marks, x="failures (%)", rows=METHODS, caption=caption, x_range=(0, 30))],
        progress=progress,
    )


@exercise("which")
def which() -> Choice:
    return Choice(
        "You fit a gamma law to 40 waits, by maximum likelihood, and find Kolmogorov's distance D between the data and "
        "that fit. How should each D* be made, so that the share of them that reach D is a p-value for the model?",
        options=[
            Option(
                "Draw 40 from the fitted gamma, and measure from that same gamma",
                "That simulates Kolmogorov's table. These samples have no fit of their own, so D* is too large.",
            ),
            Option(
                "Resample the 40 waits, fit a gamma to the resample, and measure from that new fit",
                "Resamples share any misfit that the data have. D* is then large whenever D is, and the test has "
                "almost no power.",
            ),
            Option(
                "Draw 40 from the fitted gamma, fit a gamma to them, and measure from that new fit",
                "The samples obey the null hypothesis, and each is treated just as the data were.",
                right=True,
            ),
            Option(
                "Resample the 40 waits, and measure from their original empirical law",
                "That shows how far an empirical law strays from its source. It makes no allowance for fitting.",
            ),
        ],
        hints=["A p-value is a probability under the null hypothesis. Which steps led from the data to D?"],
        solution="Draw from the fitted null model, and repeat every step, the fitting included. The test is only "
        "approximate here, since the law of D depends a little on the gamma's unknown shape.",
    )


def other_size(rng: Generator) -> dict[str, object]:
    return {"n": int(rng.choice([4, 5, 6, 7, 8]))}


@exercise("maximum", draw=other_size)
def maximum(n: int = 10) -> Blanks:
    lacks, lacks_both = (1 - 1 / n) ** n, (1 - 2 / n) ** n
    return Blanks(
        f"A sample has {n} distinct values, and M* is the maximum of a resample. Find the probability that M* is the "
        "sample's largest value, and that it is the second largest.",
        blanks={
            "largest": Number(
                answer=1 - lacks,
                traps=[
                    Trap(lacks, "That is the chance that the resample lacks it."),
                    Trap(1 / n, f"That is for one draw. A resample has {n}."),
                    Trap(1 - 1 / np.e, f"That is the limit for large samples. Work it out for n = {n}."),
                ],
            ),
            "second": Number(
                answer=lacks - lacks_both,
                traps=[
                    Trap(1 - lacks_both, "That is the chance that M* is one of the two largest."),
                    Trap(
                        lacks * (1 - lacks), "The two events are dependent: without the largest, the rest are likelier."
                    ),
                ],
            ),
        },
        hints=[
            "Find the chance that every draw misses the largest value.",
            f"pr*(M* ≤ the kth smallest) = (k/{n})^{n}. Take differences.",
        ],
        solution=f"Every draw misses the largest with probability ({n - 1}/{n})^{n} = {lacks:.4f}, so M* equals it "
        f"with probability {1 - lacks:.4f}. They miss both of the top two with probability ({n - 2}/{n})^{n} = "
        f"{lacks_both:.4f}, which leaves {lacks - lacks_both:.4f} for the second. Two values hold most of the law.",
    )


@figure("shortfall")
def shortfall() -> Plot:
    n, gaps = 1000, np.linspace(0, 5, 400)
    y = np.sort(default_rng(3).random(n))
    # The resample's maximum falls short by more than the gap if every draw does.
    within = 1 - (np.searchsorted(y, y[-1] * (1 - gaps / n)) / n) ** n
    marks: list[Mark] = [Curve(gaps, within, "bootstrap"), Curve(gaps, 1 - (1 - gaps / n) ** n, "true")]
    caption = "With n = 1000, the true law starts at 0, and the bootstrap's at 0.63."
    return Plot(marks, x="scaled shortfall", y="distribution function", caption=caption, y_range=(0, 1))

"""Firth's problem B1: binomial counts with the number of trials unknown."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf, log

import numpy as np

from tui_infer.core.binomial_index import fit_index, is_infinite, log_likelihood, moment_estimates, posterior
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.inference import cut_off
from tui_infer.course.kit import *

PROBLEM = "index"
SAMPLES = {"with 27": [16, 18, 22, 25, 27], "with 28": [16, 18, 22, 25, 28]}
MOMENTS = {"ybar": (10, 30), "v": (1, 9)}
ZEROS = {"p0": (0.1, 0.8), "theta": (0.05, 0.9)}
SIZE = Whole("n", "the number of counts", default=5, low=2, high=500, stops=(2, 5, 10, 30, 100, 200, 500))
INDEX = Whole("index", "the true number of trials", label="ν", default=75, low=10, high=1000, stops=(10, 30, 75, 1000))
THETA = Real(
    "theta", "the true chance", label="θ", default=0.32, low=0.1, high=0.9, stops=(0.1, 0.2, 0.32, 0.5, 0.7, 0.9)
)
FAR = 10_000  # where the plots of ν end


@exercise("moment-theta", problem=PROBLEM)
def moment_theta() -> Formula:
    return Formula(
        "Independent binomial counts, with ν and θ unknown, have mean ȳ and variance v = Σ(yᵢ − ȳ)²/n. Equate these to "
        "the mean and variance of the distribution, and solve for θ.",
        answer="1 - v / ybar",
        symbols=MOMENTS,
        known={"E(Y)": "nu theta", "var(Y)": "nu theta (1 - theta)"},
        traps=[Trap("v / ybar", "That estimates 1 − θ."), Trap("1 - ybar / v", "The ratio is upside down.")],
        hints=["The mean is νθ and the variance νθ(1 − θ).", "Divide one equation by the other, and ν cancels."],
        solution="νθ = ȳ and νθ(1 − θ) = v. So 1 − θ = v/ȳ, and θ̃ = 1 − v/ȳ. All that separates θ from ν is how far "
        "the variance falls short of the mean.",
    )


@exercise("moment-index", problem=PROBLEM)
def moment_index() -> Formula:
    return Formula(
        "Binomial counts have mean ȳ and variance v. Give the moment estimate of the number of trials ν.",
        answer="ybar^2 / (ybar - v)",
        symbols=MOMENTS,
        called=["nu_hat", "nu_tilde"],
        known={"theta": "1 - v/ybar"},
        traps=[Trap("ybar^2 / v", "That divides ȳ by the estimate of 1 − θ, not of θ.")],
        carry=Carry(["moment-theta"], lambda theta: f"ybar / {theta}"),
        hints=["Put your estimate of θ into νθ = ȳ."],
        solution="ν̃ = ȳ/θ̃ = ȳ²/(ȳ − v). The denominator is a difference of two noisy numbers, and may be near zero "
        "or negative.",
    )


def moment_blank(y: list[int]) -> Number:
    mean, v = float(np.mean(y)), float(np.var(y))
    return Number(
        answer=float(moment_estimates(y)[0]),
        unit="trials",
        traps=[Trap(mean**2 / (mean - v * 5 / 4), "That uses the divisor n − 1. Here v has the divisor n.")],
        carry=Carry(["moment-index"], lambda formula: value_at(formula, ybar=mean, v=v)),
    )


def other_counts(rng: Generator) -> dict[str, object]:
    return {"shift": rng.integers(1, 10)}


def raised(shift: int) -> dict[str, list[int]]:
    """The two samples with every count raised, each labelled by its last count."""
    return {f"with {y[-1] + shift}": [count + shift for count in y] for y in SAMPLES.values()}


@exercise("moment-values", problem=PROBLEM, draw=other_counts)
def moment_values(shift: int = 0) -> Blanks:
    def worked(y: list[int]) -> str:
        return f"{np.mean(y):g}²/({np.mean(y):g} − {np.var(y):g}) = {moment_estimates(y)[0]:.1f}"

    first, second = raised(shift).values()
    rise = moment_estimates(second)[0] / moment_estimates(first)[0] - 1
    return Blanks(
        f"Give the moment estimate of ν from the counts {', '.join(map(str, first))}, and again with {second[-1]} in "
        f"place of {first[-1]}. Use the variance with divisor n, and do not round to a whole number.",
        blanks={label: moment_blank(y) for label, y in raised(shift).items()},
        hints=[
            "Find each mean and variance, and keep every figure.",
            f"The first sample has ȳ = {np.mean(first):g} and v = {np.var(first):g}.",
        ],
        solution=f"First {worked(first)}, and then {worked(second)}. One more success, in one count, raises the "
        f"estimate by {rise:.0%}.",
    )


@exercise("zeros", problem=PROBLEM)
def zeros() -> Formula:
    return Formula(
        "A share p₀ of the binomial counts are zero. Equate this to pr(Y = 0), and solve for ν in terms of θ.",
        answer="log(p0) / log(1 - theta)",
        symbols=ZEROS,
        known={"pr(Y=0)": "(1 - theta)^nu"},
        traps=[
            Trap("log(p0) / log(theta)", "A count is zero when every trial fails."),
            Trap("-log(p0) / theta", "That is the Poisson approximation, for small θ. Solve exactly."),
        ],
        hints=["pr(Y = 0) = (1 − θ)^ν. Take logarithms."],
        solution="p₀ = (1 − θ)^ν gives ν = log p₀/log(1 − θ). We need a second equation to find θ.",
    )


@exercise("ones", problem=PROBLEM)
def ones() -> Formula:
    return Formula(
        "Write pr(Y = 1) for a binomial count in terms of θ and p₀ = pr(Y = 0), with ν eliminated. Equating this to "
        "the observed share of ones, p₁, gives an equation for θ alone.",
        answer="p0 log(p0) theta / ((1 - theta) log(1 - theta))",
        symbols=ZEROS,
        known={"nu": "log(p0)/log(1 - theta)"},
        traps=[Trap("p0 log(p0) theta / log(1 - theta)", "With one success there are ν − 1 failures, not ν.")],
        carry=Carry(["zeros"], lambda index: f"p0 {index} theta / (1 - theta)"),
        hints=["pr(Y = 1) = νθ(1 − θ)^(ν − 1).", "That is p₀ × νθ/(1 − θ). Now put in your formula for ν."],
        solution="""pr(Y = 1) = p₀νθ/(1 − θ), so the equation is

    p₁ = p₀ log p₀ × θ/{(1 − θ) log(1 − θ)}.

The right side rises with θ, so there is at most one root. Find it numerically, and then ν from p₀.""",
    )


def other_share(rng: Generator) -> dict[str, object]:
    return {"zeros": 5 * rng.integers(1, 15)}


@exercise("fewest-ones", problem=PROBLEM, draw=other_share)
def fewest_ones(zeros: int = 30) -> Number:
    p0 = zeros / 100
    return Number(
        f"Suppose that {zeros}% of the binomial counts are zero. As θ → 0 with that share fixed, ν → ∞. What does the "
        "share of ones tend to? With this share of ones or fewer, the zeros and ones give no finite estimate.",
        answer=-p0 * log(p0),
        traps=[Trap(-log(p0), "That is the limit of the mean νθ. Multiply it by p₀.")],
        carry=Carry(["ones"], lambda formula: value_at(formula, p0=p0, theta=1e-9)),
        hints=["For small θ, log(1 − θ) is close to −θ."],
        solution=f"The limit is −p₀ log p₀ = {-p0 * log(p0):.3f}, which is pr(Y = 1) for a Poisson count with the same "
        "p₀. Both simple methods fail in the same place: when the data look no more regular than Poisson counts.",
    )


@exercise("far-profile", problem=PROBLEM)
def far_profile() -> Formula:
    return Formula(
        "For fixed ν the MLE of θ is ȳ/ν. When ν is large, the binomial log density with mean μ exceeds the Poisson "
        "one by about {y − (y − μ)²}/(2ν). So the profile log likelihood of n counts is a constant plus c/ν. Find c, "
        "in terms of n, ȳ and v = Σ(yᵢ − ȳ)²/n.",
        answer="n (ybar - v) / 2",
        symbols={"n": (2, 30), **MOMENTS},
        traps=[Trap("(ybar - v) / 2", "That is the average over the counts. A log likelihood is their sum.")],
        hints=["Along the profile the mean νθ is ȳ, whatever ν is.", "Put μ = ȳ, and add over the counts."],
        solution="Σ{yᵢ − (yᵢ − ȳ)²}/2 = n(ȳ − v)/2. If v < ȳ the profile comes down to its Poisson limit from above, "
        "so it has a finite maximum. If v > ȳ it climbs to the limit from below. It is known to have only one mode, "
        "and the MLE is infinite exactly when v ≥ ȳ: just when the moment estimate fails.",
    )


def is_unbounded(y: Array) -> str | None:
    if y.size != 5 or np.any(y % 1) or y.min() < 0 or y.max() > 10**6:
        raise UserError("give five whole numbers, from 0 to 1,000,000.")
    if np.abs(np.sort(y) - SAMPLES["with 27"]).sum() > 2:
        return "That changes the counts by more than 2 in all."
    if is_infinite(y):
        return None
    return f"The MLE is still finite: the mean is {number(y.mean())} and the variance {number(y.var())}."


@exercise("to-infinity", problem=PROBLEM)
def to_infinity() -> Task:
    return Task(
        "Alter the binomial counts 16, 18, 22, 25, 27 so that the MLE of ν is infinite. You may add or remove two "
        "successes in all.",
        start="16 18 22 25 27",
        example="16 18 22 25 29",
        judge=is_unbounded,
        hints=["Which changes raise the variance most?", "Move the smallest or the largest count outwards."],
        solution="With 29 for 27, the mean is 22 and so is the variance. Two successes take the estimate to infinity.",
    )


@exercise("mle", problem=PROBLEM)
def mle() -> Blanks:
    first, second = (fit_index(y) for y in SAMPLES.values())
    return Blanks(
        "Find the MLE of a binomial index ν, over whole numbers, from 16, 18, 22, 25, 27, and again with 28 for 27. "
        "Then give the 95% profile likelihood interval from the first sample. Use the `binomial-index` calculator: "
        "from the map, `k` opens the list.",
        blanks={
            "with 27": Number(
                answer=first.index, unit="trials", exact=True, traps=[Trap(27, "That is only the least possible ν.")]
            ),
            "with 28": Number(
                answer=second.index,
                unit="trials",
                exact=True,
                traps=[Trap(190, "That figure is often quoted, but the profile is a hair higher next to it.")],
            ),
            "interval": Interval(answer=(first.lower, first.upper), within=(0, inf), whole=True, unit="trials"),
        },
        hints=['Run `tui-infer calc binomial-index --y "16 18 22 25 27"`. Type an infinite limit as `inf`.'],
        solution="The MLEs are 99 and 191: no steadier than the moment estimates. The first interval is 31 to ∞. The "
        "Poisson limit is only 0.068 below the top of the profile, so the place of the top means very little. "
        "(The second is often quoted as 190, where the profile is lower by less than a millionth.)",
    )


@exercise("threshold", problem=PROBLEM)
def threshold() -> Formula:
    return Formula(
        "How often does the variance v (divisor n) of n binomial counts reach their mean? For a large mean, take ȳ as "
        "fixed at νθ, and the counts as normal. The chance is then pr(X ≥ x), where X is χ² on n − 1 degrees of "
        "freedom. Find x. You may not need every symbol.",
        answer="n / (1 - theta)",
        bound="lower",
        symbols={"n": (2, 30), "nu": (20, 200), "theta": (0.05, 0.9)},
        known={"var(Y)": "nu theta (1 - theta)"},
        traps=[
            Trap("(n - 1) / (1 - theta)", "The sum of squares is nv, since v has the divisor n."),
            Trap("n (1 - theta)", "The sum of squares is divided by the variance, νθ(1 − θ)."),
        ],
        hints=["For normal data with variance σ², nv/σ² is χ² on n − 1 degrees of freedom.", "Here σ² = νθ(1 − θ)."],
        solution="X = nv/{νθ(1 − θ)}, and v ≥ νθ when X ≥ n/(1 − θ). The index has cancelled. With n = 5 and θ = 0.32 "
        "the chance is 0.12.",
    )


@exercise("when-infinite", problem=PROBLEM)
def when_infinite() -> Prose:
    return Prose(
        "For which ν, θ and n would you expect the MLE of a binomial index ν to be infinite with appreciable "
        "probability? Give your reasons, and a rough rule.",
        points=[
            "It is infinite when the sample variance reaches the mean.",
            "That is likely when θ is small, since the counts are then nearly Poisson.",
            "For given θ and n, ν hardly matters unless the mean νθ is small.",
            "The shortfall θ competes with noise of about √(2/n), so nθ² must be large for safety.",
        ],
        hints=["Compare the true value of 1 − v/ȳ with its sampling error."],
        solution="The estimate is infinite when v/ȳ ≥ 1. That ratio is centred near 1 − θ, with a standard deviation "
        "of about (1 − θ)√(2/n). So trouble comes when θ is small beside √(2/n), that is, unless nθ² is well above 2. "
        "The counts are then nearly Poisson, and tell us νθ but not its factors. A larger ν is no help, since it "
        "cancels from the ratio. Only when νθ is so small that most counts are 0 or 1 does it matter.",
    )


@experiment("surfaces", Whole("run", "which of the ten samples", default=1, low=1, high=10), SIZE, INDEX, THETA, SEED)
def surfaces(run: int, n: int, index: int, theta: float, seed: int) -> Iterator[Report]:
    samples = default_rng(seed).binomial(index, theta, (10, n))
    plots = [surface(samples[run - 1], index, theta)]
    yield Report("Fitting all ten.", plots=plots.copy, progress=0.1)
    fits = [fit_index(y) for y in samples]
    estimates, closed = " ".join(number(fit.index) for fit in fits), sum(fit.upper < inf for fit in fits)
    yield Report(f"{closed} of the ten close. The MLEs: {estimates}", plots=plots.copy)


def surface(y: Array, index: int, theta: float) -> Plot:
    """Drawn against ν and the mean νθ, where the ridge is wide enough to see."""
    fit, least, reach = fit_index(y), max(y.max(), 1), 3.2 * np.sqrt(max(y.mean(), 1) / y.size)
    nu = np.geomspace(least, min(2 * fit.upper, FAR), 40)
    mean = np.linspace(max(y.mean() - reach, 0.01), y.mean() + reach, 31)
    fall = log_likelihood(y, nu, np.minimum(mean[:, None] / nu, 1 - 1e-9)) - fit.loglik
    marks: list[Mark] = [
        Contours(nu, mean, fall, [-cut_off(0.95) / 2, -0.5], "1.92 and 0.5 below the top"),
        Points(fit.index, y.mean(), "MLE"),
        Points(index, index * theta, "truth"),
    ]
    shape = "never closes" if fit.upper == inf else f"closes at ν = {number(fit.upper)}"
    caption = f"Mean {number(y.mean(), 3)}, variance {number(y.var(), 3)}. The outer contour {shape}."
    return Plot(marks, x="ν", y="mean νθ", x_log=True, x_range=(min(least, index) / 1.2, FAR), caption=caption)


@experiment("share-infinite", replace(SIZE, default=500), INDEX, SEED)
def share_infinite(n: int, index: int, seed: int) -> Iterator[Report]:
    rng, theta = default_rng(seed), np.array([0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7])
    infinite, fine, reps = np.zeros(theta.size), np.linspace(0, 0.7, 100), 2000
    batch = 25 if n > 100 else 100 if n > 30 else 500
    for done in range(batch, reps + 1, batch):
        infinite += is_infinite(rng.binomial(index, theta[:, None, None], (theta.size, batch, n))).sum(axis=1)
        marks: list[Mark] = [
            Curve(fine, ChiSquared(n - 1).sf(n / (1 - fine)), "χ² approximation"),
            Points(theta, infinite / done, "simulated"),
        ]
        caption = f"Each point is from {done} samples. At θ = 0.5 the share is {infinite[7] / done:.1%}."
        plot = Plot(marks, x="θ", y="share infinite", y_range=(0, 0.5), caption=caption)
        summary = f"At θ = 0.1, {infinite[2] / done:.1%} of the estimates are infinite."
        yield Report(summary, plots=partial(list, [plot]), progress=done / reps)


@experiment("limits", SIZE, INDEX, THETA, SEED)
def limits(n: int, index: int, theta: float, seed: int) -> Iterator[Report]:
    ends, reps, at = np.empty((0, 2)), 400, np.arange(1, 61)
    for batch in default_rng(seed).binomial(index, theta, (reps // 2, 2, n)):
        ends = np.vstack([ends, [(fit.lower, fit.upper) for fit in map(fit_index, batch)]])
        lower, upper = np.vstack([ends, np.full((at.size, 2), np.nan)])[
            : at.size
        ].T  # the rows are there from the start
        hit = (lower <= index) & (index <= upper)
        marks: list[Mark] = [
            Intervals(lower[hit], upper[hit], "holds ν", at=at[hit]),
            Intervals(lower[~hit], upper[~hit], "misses", at=at[~hit]),
            VLine(index, "true ν"),
        ]
        caption = f"Of {len(ends)} intervals, {np.mean(ends[:, 1] == inf):.0%} have no upper limit."
        window = max(index / 5, min(np.nanmin(lower), index) / 1.1), min(index * 5, max(np.nanmax(upper), index) * 1.1)
        plot = Plot(marks, x="ν", y="sample", x_log=True, x_range=window, caption=caption)
        low, high = np.mean(ends[:, 1] < index), np.mean(ends[:, 0] > index)
        summary = f"{1 - low - high:.1%} cover; {low:.1%} lie wholly below ν and {high:.1%} wholly above."
        yield Report(summary, plots=partial(list, [plot]), progress=len(ends) / reps)


@exercise("integrate", problem=PROBLEM)
def integrate() -> Formula:
    return Formula(
        "Give θ a uniform prior, independent of ν. The likelihood of n binomial counts with total s is a product of "
        "binomial coefficients, times a factor that involves θ. Integrate that factor over θ. Type `beta(a, b)` for "
        "the integral of θ^(a − 1)(1 − θ)^(b − 1) from 0 to 1.",
        answer="beta(s + 1, n nu - s + 1)",
        symbols={"n": (2, 4), "nu": (4, 8), "s": (1, 6)},
        known={"L(theta)": "theta^s (1 - theta)^(n nu - s)"},
        traps=[
            Trap("beta(s, n nu - s)", "The arguments of the beta function are each one more than the powers."),
            Trap("beta(s + 1, nu - s + 1)", "Each of the n counts has ν trials."),
        ],
        hints=["How many successes and failures are there in all?", "The factor is θ^s (1 − θ)^(nν − s)."],
        solution="There are s successes in nν trials, so the integral is beta(s + 1, nν − s + 1). Multiply by the "
        "binomial coefficients and the prior for ν, and you have its posterior, up to a constant.",
    )


def tail_power(integral: str) -> float:
    near, far = (value_at(integral, n=2, s=3, nu=nu) for nu in (1e6, 1e7))
    return round(log(near / far, 10) - 3, 3)


@exercise("tail", problem=PROBLEM)
def tail() -> Number:
    return Number(
        "With θ integrated out under a uniform prior, the likelihood for a binomial index behaves like ν^(−k) as ν → "
        "∞. Find k, remembering the binomial coefficients. For fixed y and a, choose(ν, y) grows like ν^y, and beta(a, "
        "b) falls like b^(−a).",
        answer=1,
        traps=[Trap(0, "The profile levels off, but the range of θ that fits gets narrower as ν grows.")],
        carry=Carry(["integrate"], tail_power),
        hints=["Add up the powers of ν from the n coefficients, and from your integral."],
        solution="The coefficients give ν^s and the integral ν^(−s − 1), so k = 1. The sum of 1/ν diverges: a flat "
        "prior on ν gives an improper posterior. The prior 1/ν gives a proper one, though its mean is infinite.",
    )


@experiment(
    "posterior",
    Select("prior", "the prior for ν, up to its cap", options=("flat", "1/ν"), default="flat"),
    Whole("cap", "the largest ν allowed", default=100_000, low=100, high=100_000, stops=(100, 1000, 10_000, 100_000)),
    Whole("last", "the last count, after 16, 18, 22 and 25", label="last count", default=27, low=25, high=32),
)
def index_posterior(prior: str, cap: int, last: int) -> Report:
    nu, chance = posterior([16, 18, 22, 25, last], cap, power=float(prior != "flat"))
    lower, median, upper = nu[np.searchsorted(chance.cumsum(), [0.025, 0.5, 0.975])].astype(int)
    shown = np.unique(np.geomspace(1, nu.size, 300).astype(int)) - 1
    x, density = nu[shown], (nu * chance)[shown]
    marks: list[Mark] = [
        Curve(x, density),
        Shade(x, density, "2.5% tails", outside=(lower, upper)),
        VLine(median, "median"),
    ]
    caption = f"On this scale area is probability. Half of it lies beyond ν = {median}."
    return Report(
        f"The posterior median is {median}, and the 95% credible interval {lower} to {upper}.",
        plots=lambda: [Plot(marks, x="ν", y="density of log ν", x_log=True, caption=caption)],
    )


@exercise("advice", problem=PROBLEM)
def advice() -> Prose:
    return Prose(
        "Suppose that five testers, working apart, find 16, 18, 22, 25 and 27 bugs in one program. Their manager asks "
        "how many bugs it has. Write a short reply: what can be said, what cannot, and what would help.",
        points=[
            "The data fix the mean νθ well, but not ν and θ separately.",
            "A point estimate is unstable, and should not be quoted alone.",
            "There is a useful lower limit, about 31, but no upper one.",
            "A Bayesian upper limit depends heavily on the prior, which must be stated and varied.",
            "The model assumes that every bug is equally easy to find, for every tester.",
            "Direct evidence on θ would help: seeded bugs, or a record of which bugs each tester found.",
        ],
        hints=["Which of your results survived a small change in the data, or in the prior?"],
        solution="A tester finds about 22 bugs, but the counts cannot tell most of a few from a few of many. There are "
        "very probably at least 31. The best fit is 99, but one more find would have made it 191, and no number is too "
        "large to fit. Any upper limit would rest mainly on prior opinion. All this assumes that the bugs are equally "
        "easy to find, and the testers equally good; bugs that hide well would be missed altogether. Rather than hire "
        "more testers, plant some known bugs, or record how far the five lists overlap. Either measures θ directly.",
    )

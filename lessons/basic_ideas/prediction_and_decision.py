"""Prediction and decision: limits for the next value, and the action that a loss picks."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.elementary import NormalSample, summarise
from tui_infer.course.kit import *

K = Normal().quantile(0.975)
WAITS = dataset("faithful").numbers("waiting")[dataset("faithful").numbers("eruptions") > 3]


@figure("waits")
def waits() -> Plot:
    lower, upper = summarise(WAITS).limits(0.95)
    return Plot(
        [Histogram(WAITS, bins=np.arange(61.5, 99, 3)), *(VLine(x, "95% limits for μ") for x in (lower, upper))],
        x="wait (minutes)",
        y="density",
        caption=f"The waits run from {WAITS.min():.0f} to {WAITS.max():.0f} minutes, with mean {WAITS.mean():.1f}.",
    )


def other_readings(rng: Generator) -> dict[str, object]:
    # With more readings, leaving out the doubt about μ would make too little difference.
    sigma = rng.integers(2, 8)
    return {"n": rng.integers(2, 5), "sigma": sigma, "mean": rng.integers(4, 20), "v": sigma**2 * rng.integers(1, 3)}


@exercise("half-width", draw=other_readings)
def half_width(n: int = 4, sigma: int = 2, mean: int = 3) -> Number:
    variance, se = sigma**2 * (1 + 1 / n), sigma / sqrt(n)
    return Number(
        f"A sample of {n} normal readings, with σ = {sigma} known, has mean ȳ = {mean}. The 95% prediction interval "
        f"for one more is {mean} ± h. Give h.",
        answer=float(NormalSample(n, mean, sigma=sigma).prediction_limits(0.95).upper) - mean,
        also=[1.96 * sqrt(variance), 1.96 * round(sqrt(variance), 2)],
        traps=[
            Trap(K * se, "That is the confidence interval, for μ. A new reading also varies about μ."),
            Trap(K * sigma, f"That would do if μ were known to be {mean}. Allow also for the error of ȳ."),
            Trap(K * (sigma + se), "That adds the two standard deviations. It is the variances that add."),
            Trap(K * variance / sigma, "The factor 1 + 1/n multiplies the variance, so σ gets its square root."),
        ],
        hints=["What is the variance of the new reading less ȳ?", f"It is σ² + σ²/n = {sigma**2} + {number(se**2)}."],
        solution=f"The error of prediction has variance {sigma**2} + {sigma**2}/{n} = {number(variance)}, so "
        f"h = 1.96 × √{number(variance)} = {number(K * sqrt(variance))}. The confidence interval for μ is only "
        f"±{number(K * se, 3)}.",
    )


@experiment(
    "two-targets",
    Whole("n", "the size of each sample", default=175, low=1, high=1000, stops=(1, 2, 5, 10, 30, 175, 1000)),
    Select(
        "kind", "the kind of interval", label="interval", options=("confidence", "prediction"), default="confidence"
    ),
    SEED,
)
def two_targets(n: int, kind: str, seed: int) -> Report:
    errors, following = default_rng(seed).normal(size=(2, 10_000))
    samples = NormalSample(n, errors / sqrt(n), sigma=1)
    limits = samples.limits(0.95) if kind == "confidence" else samples.prediction_limits(0.95)
    lower, upper, caught = np.asarray(limits.lower), np.asarray(limits.upper), np.asarray(limits.cover(following))
    shown = np.arange(30)
    hit, missed = shown[caught[shown]], shown[~caught[shown]]
    marks: list[Mark] = [
        Intervals(lower[shown], upper[shown], "95% interval", at=shown + 1, vertical=True),
        Points(hit + 1, following[hit], "next value, caught"),
        Points(missed + 1, following[missed], "missed"),
    ]
    caption = f"Each sample is from N(0, 1), and its interval is {number(upper[0] - lower[0], 3)} wide."
    return Report(
        f"Of 10,000 intervals, {percent(np.mean(limits.cover(0.0)))} catch μ "
        f"and {percent(caught.mean())} the next value.",
        plots=lambda: [Plot(marks, x="sample", y="y", caption=caption, y_range=(-3, 3))],
    )


@exercise("future-mean")
def future_mean() -> Formula:
    return Formula(
        "You have the mean Ȳ of n independent readings, each of variance σ². You will use it to predict the mean of q "
        "more. Give the variance of the error of that prediction.",
        answer="sigma^2 (1/q + 1/n)",
        symbols={"sigma": (0.5, 4), "n": (2, 30), "q": (2, 30)},
        called=["var(error)"],
        known={"var(Ybar)": "sigma^2/n"},
        traps=[
            Trap("sigma^2 / q", "That is the future mean's variance about μ. Ȳ misses μ too."),
            Trap(
                "sigma^2 / (n + q)", "That is the variance of the mean of all n + q, not of a difference of two means."
            ),
            Trap("sigma^2 (1/q - 1/n)", "Variances of independent quantities add, even in a difference."),
            Trap("sigma^2 (1 + 1/n) / q", "All q errors share the same Ȳ, so averaging does not reduce its part."),
        ],
        hints=["The error is a difference of two independent means.", "A mean of q readings has variance σ²/q."],
        solution="The two means are independent, with variances σ²/q and σ²/n, so their difference has variance "
        "σ²(1/q + 1/n). At q = 1 this predicts one value. As q → ∞ the future mean becomes μ, and we are back at the "
        "confidence interval.",
    )


@exercise("predictive-variance", draw=other_readings)
def predictive_variance(n: int = 4, sigma: int = 2, mean: int = 3, v: int = 4) -> Number:
    sample, prior, own = NormalSample(n, mean, sigma=sigma), Normal(0, sqrt(v)), sigma**2
    posterior = sample.posterior(prior)
    doubt = float(posterior.variance())
    return Number(
        f"A sample of {n} normal readings, with σ = {sigma} known, has mean {mean}. The prior for μ has mean 0 and "
        f"variance {v}, so the posterior is N({number(posterior.mean)}, {number(doubt)}). Give the variance of the "
        "predictive distribution of one more reading.",
        answer=float(sample.predictive(prior).variance()),
        also=[own + float(number(doubt))],
        traps=[
            Trap(doubt, "That is our doubt about μ. A new reading varies about μ as well."),
            Trap(own, "That plugs in an estimate of μ, as if it were known."),
            Trap(sigma + doubt, f"σ is {sigma}, so a reading's variance is σ² = {own}."),
            Trap(own + own / n, "That takes the variance of μ as σ²/n, which leaves out the prior."),
            Trap(own + v, f"That predicts from the prior. The data have cut the variance of μ to {number(doubt)}."),
        ],
        hints=["The new reading is M + e, with the two parts independent given the data."],
        solution=f"The variance is σ² + v′ = {own} + {number(doubt)} = {number(own + doubt)}. It is a little below the "
        f"frequentist {number(own + own / n)}, because the prior has added some precision.",
    )


@experiment(
    "loss-ratio",
    Real(
        "r",
        "the cost of a minute late, over that of a minute early",
        default=9,
        low=0.01,
        high=100,
        stops=(0.1, 0.25, 0.5, 1, 2, 4, 9, 19, 49, 99),
    ),
)
def loss_ratio(r: float) -> Report:
    sample = summarise(WAITS)
    wait = Normal(sample.mean, sample.sd * sqrt(1 + 1 / sample.n))
    times, best = np.linspace(60, 100, 161), wait.quantile(1 / (1 + r))
    minutes_late = (times - wait.mean) * wait.cdf(times) + wait.variance() * wait.density(times)
    loss = r * minutes_late + (minutes_late + wait.mean - times)
    marks: list[Mark] = [Curve(times, loss), VLine(best, "best time")]
    at_mean = np.interp(wait.mean, times, loss)
    caption = f"The least expected loss is {loss.min():.1f}. Coming at the mean costs {at_mean:.1f}."
    return Report(
        f"Be back at {best:.1f} minutes. You will be late {percent(1 / (1 + r), 2)} of the time.",
        plots=lambda: [
            Plot(marks, x="time of return (minutes)", y="expected loss", caption=caption, y_range=(0, 4 * loss.min()))
        ],
    )


@exercise("stock")
def stock(rng: Generator) -> Number:
    mean, sd, short = 10 * int(rng.integers(6, 10)), int(rng.integers(8, 16)), int(rng.choice([3, 4, 9, 19]))
    demand, share = Normal(mean, sd), short / (1 + short)
    point = Normal().quantile(share)
    return Number(
        f"A dairy's predictive distribution for tomorrow's demand is normal, with mean {mean} litres and standard "
        f"deviation {sd}. Each litre left over costs 1, and each litre short costs {short}. How many litres should it "
        "stock? Φ is 0.75 at 0.674, 0.8 at 0.842, 0.9 at 1.282, and 0.95 at 1.645.",
        answer=demand.quantile(share),
        also=[mean + round(point, 3) * sd],
        traps=[
            Trap(mean, "The mean is best only if the two mistakes cost the same."),
            Trap(
                demand.quantile(1 - share),
                "That leans the wrong way. Running short is the dearer mistake, so stock more.",
            ),
        ],
        hints=[
            f"One more litre costs 1 if it is left over, and saves {short} if it is needed.",
            f"Those balance when F(d) = {short}(1 − F(d)), where F is the distribution function of demand.",
        ],
        solution=f"At the best d, 1 × F(d) = {short} × (1 − F(d)), so F(d) = {short}/{short + 1} = {number(share)}. "
        f"That quantile is {mean} + {point:.3f} × {sd} = {number(demand.quantile(share))} litres.",
    )


@exercise("squared-loss")
def squared_loss() -> Formula:
    return Formula(
        "The predictive distribution of Y has mean m and variance v, and need not be normal. You will announce a "
        "forecast d, and lose (Y − d)². Give your expected loss.",
        answer="v + (m - d)^2",
        symbols={"m": (-4, 4), "v": (0.5, 5), "d": (-4, 4)},
        called=["loss", "expected loss", "E(loss)"],
        known={"E(Y)": "m", "var(Y)": "v", "E(Y^2)": "v + m^2"},
        traps=[
            Trap("(m - d)^2", "That is the loss at the expected Y. The expected loss also pays for Y's variation."),
            Trap("v", "That is the expected loss of the best forecast. Give it for any d."),
            Trap("v^2 + (m - d)^2", "v is already a variance."),
        ],
        hints=["Write Y − d = (Y − m) + (m − d), and square it.", "The cross term has expectation zero."],
        solution="""Since E(Y − m) = 0, the cross term vanishes:

    E(Y − d)² = E(Y − m)² + (m − d)² = v + (m − d)².

So under squared error the best forecast is the mean, whatever the shape of the distribution.""",
    )


@exercise("bayes-rule-proof")
def bayes_rule_proof() -> Proof:
    blank = formulas_in({"a": (1, 3), "b": (0.2, 1.5), "c": (3, 6), "d": (-2, 2)})
    return Proof(
        "Estimating θ by d loses w(θ)(θ − d)², where w > 0. Given the data y, let w, wθ and wθ² have finite posterior "
        "means a, b and c. Find the rule d(y) whose loss is least on average over both the prior and the data, and "
        "prove that it is.",
        conditions={
            "positive": "w(θ) > 0 for every θ",
            "finite": "w, wθ and wθ² have finite posterior means",
            "normal": "The posterior is normal",
            "unbiased": "The rule is unbiased",
        },
        steps=[
            TrueStep(
                "tower",
                "Condition on the data: any rule's average loss is the mean, over y, of its expected loss given y.",
            ),
            TrueStep(
                "expand",
                "Given y, the estimate d is a constant, and its expected loss is Q(d) = ___.",
                formula=blank(
                    "c - 2 b d + a d^2",
                    Trap("c - 2 b d + d^2", "The weight multiplies d² too."),
                    Trap("a (b/a - d)^2", "That leaves out the spread of θ. Multiply out, and then average."),
                ),
                uses="finite",
                may_use="positive",
            ),
            TrueStep(
                "upwards",
                "Q is a quadratic whose leading coefficient is positive, so it is least where Q′(d) = 0.",
                after="expand",
                uses="positive",
                may_use="finite",
            ),
            TrueStep(
                "best",
                "That point is d* = ___.",
                after="upwards",
                formula=blank("b / a", Trap("b", "That would do if the weight had posterior mean 1.")),
                may_use="positive finite",
            ),
            TrueStep(
                "overall",
                "The rule d* does at least as well as any other at each y, and so also on average.",
                after="tower best",
            ),
            FalseStep(
                "Given y, the expected loss is E(w | y) times E{(θ − d)² | y}.",
                "Both factors are functions of θ. The mean of their product is not in general the product of their "
                "means, and the weight would then have no effect on the rule.",
                uses="finite",
            ),
            FalseStep(
                "The expected loss is the loss at the posterior mean of θ, so its least value is ___.",
                "The mean of a function is not the function of the mean. While θ is in doubt, every d has a positive "
                "expected loss.",
                formula=blank("0"),
            ),
            FalseStep(
                "The rule d* does at least as well as any other at each θ, and so also on average.",
                "At θ = 3, nothing beats the rule that always says 3. We have compared rules at each y, not at each θ.",
            ),
        ],
        hints=[
            "A rule may choose its d for each y separately. So fix y, and average over θ first.",
            "Multiply out w(θ − d)², and take the posterior mean of each term.",
        ],
        solution="Choosing a whole function d(y) comes down to minimising one quadratic for each y. With w = 1 the "
        "answer is the posterior mean, and the least expected loss is the posterior variance. With w = 1/θ², which "
        "scores relative error, it is E(1/θ | y)/E(1/θ² | y).",
    )

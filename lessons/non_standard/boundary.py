"""A parameter on the boundary: mixture weights, variance components and the half-and-half law."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import ChiSquared, Normal, cut_off
from tui_infer.core.mixture_weight import best_weight
from tui_infer.course.kit import *

CHI = ChiSquared(1)
SAMPLES = 2000


@exercise("outvoted")
def outvoted() -> Task:
    def judge(q: Array) -> str | None:
        if q.size != 5 or (q < 0).any():
            raise UserError("give exactly five ratios, none of them negative.")
        if np.count_nonzero(q < 1) < 4:
            return "At least four of the ratios must be below 1."
        if (slope := (q - 1).sum()) <= 1e-12:
            return f"The slope at θ = 0 is {number(round(slope, 10), 3)}, so θ̂ is still 0."
        return None

    return Task(
        "In the mixture (1 − θ)f₀ + θf₁, each observation enters through its ratio q = f₁(y)/f₀(y). Give five ratios "
        "such that at least four of the observations favour f₀, and yet θ̂ is above 0.",
        start="0.5 0.5 0.5 0.5 2",
        example="0.5 0.5 0.5 0.5 4",
        judge=judge,
        hints=["An observation favours f₀ if q < 1. What decides whether θ̂ leaves 0?", "You need Σ(q − 1) > 0."],
        solution="Any ratios whose mean exceeds 1 will do, such as 0.5, 0.5, 0.5, 0.5 and 4. An observation can take "
        "at most 1 from the slope, but can add any amount. One item that f₀ cannot explain outweighs many that it can.",
    )


def weight_statistics(n: int, rng: Generator) -> Array:
    """W_L for θ = 0, in samples of size n from f₀."""
    ratios = np.exp(rng.normal(size=(SAMPLES, n)) / 2 - 1 / 8)
    return np.asarray(2 * np.log1p(best_weight(ratios)[:, None] * (ratios - 1)).sum(axis=1))


def component_statistics(k: int, rng: Generator, r: int = 20) -> Array:
    """W_L for τ² = 0, from k groups of r with no effects of their own."""
    between, within = rng.chisquare(k - 1, SAMPLES) / k, rng.chisquare(k * (r - 1), SAMPLES) / (k * (r - 1))
    pooled = (between + (r - 1) * within) / r
    return np.where(between > within, k * (np.log(pooled / between) + (r - 1) * np.log(pooled / within)), 0)


@experiment(
    "spike",
    Select("tested", "what is tested at zero", options=("weight", "variance"), default="weight"),
    Whole("n", "observations, or groups of 20", default=200, low=2, high=500, stops=(5, 10, 20, 50, 100, 200, 500)),
    SEED,
)
def spike(tested: str, n: int, seed: int) -> Report:
    w = (weight_statistics if tested == "weight" else component_statistics)(n, default_rng(seed))
    edges, zero = np.arange(0, 5.1, 0.5), np.mean(w == 0)
    steps, shares = np.repeat(edges, 2)[1:-1], np.histogram(w[w > 0], edges)[0] / SAMPLES
    marks: list[Mark] = [
        Shade([-0.3, -0.1], [zero, zero], "exactly 0"),
        Shade(steps, np.repeat(shares, 2), "above 0"),
        Curve(steps, np.repeat(np.diff(CHI.cdf(edges)), 2), "χ²₁"),
    ]
    caption = f"The spike at zero holds {percent(zero, 2)} of the samples. The bins are ½ wide."
    return Report(
        f"Wʟ exceeds 3.84 in {percent(np.mean(w > cut_off(0.95)), 2)} of 2,000 samples.",
        plots=lambda: [Plot(marks, x="Wʟ", y="share of samples", caption=caption, x_range=(-0.3, 5))],
    )


@exercise("cut-off", draw=lambda rng: {"size": rng.choice([0.1, 0.025, 0.02, 0.01, 0.005])})
def mixture_cut_off(size: float = 0.05) -> Number:
    double, single, half = (f"{100 * size * times:g}%" for times in (2, 1, 0.5))
    low, z, high = (float(Normal().upper_quantile(size * times)) for times in (2, 1, 0.5))
    return Number(
        "Under the null hypothesis W_L has the law ½χ²₀ + ½χ²₁. Find the value that it exceeds with probability "
        f"{size:g}. The standard normal has {double} above {low:.4f}, {single} above {z:.4f} and {half} above "
        f"{high:.4f}.",
        answer=cut_off(1 - 2 * size),
        bound="lower",
        also=[round(z, 3) ** 2, round(z**2, 4)],
        traps=[
            Trap(high**2, f"That is the {single} point of χ²₁ alone. The mixture has only {half} above it."),
            Trap(high**2 / 2, "The mixture halves the probabilities, not the values."),
            Trap(
                cut_off(1 - size / 2), f"That goes the wrong way. With half the mass at 0, χ²₁ may have {double} above."
            ),
            Trap(z, "That is the cut-off for Z. W_L is its square."),
            Trap(low**2, f"A χ²₁ tail counts both tails of Z. For {double} in all, take {single} in each."),
        ],
        hints=["For w > 0, pr(W_L > w) is half of pr(χ²₁ > w).", "W_L > w just when Z > √w. That is a single tail."],
        solution=f"We need ½pr(χ²₁ > w) = {size:g}, or equally pr(Z > √w) = {size:g}. So w = {z:.4f}² = "
        f"{number(z**2)}, the {double} point of χ²₁. The boundary test is simply a one-sided test: only one direction "
        "of departure exists.",
    )


@exercise("p-value")
def p_value(rng: Generator) -> Number:
    null, rise = int(rng.integers(120, 400)), float(rng.choice([0.6, 0.9, 1.2, 1.5, 1.7, 2.3, 2.6]))
    p = CHI.sf(2 * rise) / 2
    return Number(
        f"A study of many schools has a maximised log likelihood of −{null}.0 with no variance between schools, and "
        f"−{null - rise:.1f} with that variance estimated. Give the large-sample p-value for its being zero. You can "
        "type `Phi(x)` for Φ(x).",
        answer=p,
        also=[Normal().sf(round(sqrt(2 * rise), 2))],
        traps=[
            Trap(2 * p, "That is the χ²₁ tail. On a boundary, only half of the samples give a positive W_L."),
            Trap(4 * p, "That doubles the χ²₁ tail. The spike at zero makes large values rarer, so halve it."),
            Trap(CHI.sf(rise) / 2, "W_L is twice the rise in log likelihood."),
        ],
        hints=[f"W_L = 2 × {rise}. What is its law?", "For w > 0, ½pr(χ²₁ > w) = Φ(−√w)."],
        solution=f"W_L = {2 * rise:g}, so p = ½pr(χ²₁ > {2 * rise:g}) = Φ(−{number(sqrt(2 * rise))}) = {number(p, 3)}. "
        f"Software that ignores the boundary reports {number(2 * p, 3)}, and understates the evidence.",
    )


@exercise("bias")
def bias() -> Formula:
    return Formula(
        "The mean θ of a normal distribution is known to be at least 0, and σ is known. From n observations the MLE "
        "is θ̂ = max(0, Ȳ). Find E(θ̂) when θ = 0, with no rounded constants.",
        answer="sigma / sqrt(2 pi n)",
        symbols={"sigma": (0.5, 4), "n": (2, 50)},
        known={"var(Ybar)": "sigma^2/n"},
        called=["bias"],
        traps=[
            Trap("0", "That is E(Ȳ). Its negative values are moved up to 0, and nothing is moved down."),
            Trap("sigma sqrt(2 / (pi n))", "That is the mean given that Ȳ > 0. Half the time the estimate is 0."),
            Trap("sigma / (n sqrt(2 pi))", "The standard deviation of Ȳ is σ/√n."),
        ],
        hints=[
            "Write Ȳ = Zσ/√n, with Z standard normal. You need the mean of max(0, Z).",
            "Integrate z exp(−z²/2)/√(2π) from 0 to ∞. The numerator is the derivative of −exp(−z²/2).",
        ],
        solution="With Ȳ = Zσ/√n, the mean of max(0, Z) is the integral of z exp(−z²/2)/√(2π) over z > 0, which is "
        "1/√(2π). So E(θ̂) = σ/√(2πn). The bias is 0.4 standard errors for every n, whereas in a regular problem it "
        "becomes negligible beside the standard error.",
    )


@exercise("component")
def component(rng: Generator) -> Blanks:
    k, r, mean_square = int(rng.integers(4, 7)), int(rng.integers(3, 6)), int(rng.integers(8, 15))
    within, shift = mean_square * k * (r - 1), int(rng.integers(3, 7))
    wide, narrow = k * (mean_square + r * shift), k * (mean_square - shift)
    pooled = (within + narrow) / (k * r)
    return Blanks(
        f"There are {k} groups of {r} observations, with S_W = {within} within groups. Find the MLE of τ² if "
        f"S_B = {wide} between groups. Then find the MLEs of τ² and σ² if instead S_B = {narrow}.",
        blanks={
            "first τ²": Number(
                answer=shift,
                traps=[
                    Trap(r * shift, "That is rτ². Divide by the size of a group."),
                    Trap((wide / (k - 1) - mean_square) / r, "That is the REML estimate. The MLE divides S_B by k."),
                ],
            ),
            "second τ²": Number(
                answer=0, traps=[Trap(-shift / r, "That solves the score equations, but a variance is not negative.")]
            ),
            "second σ²": Number(
                answer=pooled,
                traps=[
                    Trap(mean_square, "That went with the negative τ². With τ² held at 0, refit σ² from all the data.")
                ],
            ),
        },
        hints=[
            f"Compare S_B/k with S_W/{{k(r − 1)}} = {mean_square}.",
            "Their difference estimates rτ². If it is negative, the data are fitted as one normal sample.",
        ],
        solution=f"The mean square within groups is {mean_square}. First, τ̂² = ({wide}/{k} − {mean_square})/{r} = "
        f"{shift}. Second, {narrow}/{k} is below {mean_square}, so τ̂² = 0 and σ̂² = ({within} + {narrow})/{k * r} = "
        f"{number(pooled)}. When one estimate hits its boundary, the others move too.",
    )


@exercise("two-boundaries", draw=lambda rng: {"w": rng.choice([3, 3.5, 4.5, 5, 5.5, 6, 6.5, 7])})
def two_boundaries(w: float = 4.0) -> Number:
    one, two = float(CHI.sf(w)), float(ChiSquared(2).sf(w))
    return Number(
        "Two parameters, neither of which can be negative, are tested together at zero. Their standardised scores are "
        "independent N(0, 1) variables, and W_L is the sum of the squares of those that are positive. Give the "
        f"p-value for W_L = {w:g}. The chance of exceeding {w:g} is {one:.4f} for χ²₁ and {two:.4f} for χ²₂.",
        answer=one / 2 + two / 4,
        also=[round(one, 4) / 2 + round(two, 4) / 4],
        traps=[
            Trap(two, "That is for two parameters inside their ranges. Both scores count only if both are positive."),
            Trap(two / 2, "Halving is the rule for one parameter. Here there are four patterns of sign."),
            Trap((one + two) / 2, "That is for one parameter on its boundary and one free. Here W_L can be 0."),
            Trap((one + two) / 4, "There are two ways for exactly one score to be positive."),
            Trap((one + two) / 3, "None, one and two positive scores are not equally likely: toss two coins."),
        ],
        hints=["List the four patterns of sign. What is the law of W_L in each?", "The weights are ¼, ½ and ¼."],
        solution="None, one or both are positive with probabilities ¼, ½ and ¼. So W_L is ¼χ²₀ + ½χ²₁ + ¼χ²₂, "
        f"and p = {one:.4f}/2 + {two:.4f}/4 = {one / 2 + two / 4:.4f}. If the scores were correlated, the outer "
        "weights would change.",
    )


@exercise("applies")
def applies() -> Choice:
    return Choice(
        "In which of these tests has W_L the law ½χ²₀ + ½χ²₁, in large samples?",
        options=[
            Option("That a correlation is 0, when it may have either sign.", "Zero is inside the range: W_L is χ²₁."),
            Option(
                "That counts are Poisson, against a negative binomial with variance μ + κμ², κ ≥ 0.",
                "The null value κ = 0 is on the boundary, and μ is inside its range and still identified.",
                right=True,
            ),
            Option(
                "That data are from one normal distribution, against a mixture of two unknown ones.",
                "With no weight on the second component, its mean and variance are not identified.",
            ),
            Option(
                "That θ = 1, for a sample from U(0, θ).",
                "That is an edge of the data's range, not of the parameter's. The model is non-regular.",
            ),
        ],
        hints=["Check three things: a regular model, a null value at an end, and every other parameter identified."],
        solution="Only the negative binomial passes all three checks. The correlation is inside its range, the mixture "
        "loses parameters under the null hypothesis, and the uniform has a support that moves.",
    )


@exercise("mixture-proof")
def mixture_proof() -> Proof:
    blank = formulas_in(
        {"n": (2, 20), "theta": (0.1, 2), "w": (0.5, 6), "ybar": (0.1, 2)}, defined={"Z": "ybar sqrt(n)"}
    )
    return Proof(
        "Y₁, …, Yₙ are independent N(θ, 1), and θ is known to be at least 0. Prove that if θ = 0, the statistic "
        "W_L = 2{l(θ̂) − l(0)} has exactly the law ½χ²₀ + ½χ²₁, for every n. Write Z = Ȳ√n.",
        conditions={
            "normal": "The observations are independent N(θ, 1)",
            "range": "The fit allows every θ ≥ 0, and no other",
            "null": "The true θ is 0",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "parabola",
                "Expand the squares: l(θ) − l(0) is the parabola ___.",
                formula=blank(
                    "n theta ybar - n theta^2 / 2",
                    Trap("-n (ybar - theta)^2 / 2", "That is measured from the top. Subtract its value at θ = 0."),
                    Trap("2 n theta ybar - n theta^2", "That is twice the difference."),
                ),
                uses="normal",
                may_use="range",
            ),
            TrueStep(
                "cases",
                "Maximise the parabola. If ȳ ≤ 0 then θ̂ = 0 and W_L = 0. If ȳ > 0 then W_L = ___.",
                after="parabola",
                formula=blank("n ybar^2", Trap("n ybar^2 / 2", "W_L is twice the rise in log likelihood.")),
                uses="range",
                may_use="normal",
            ),
            TrueStep(
                "event",
                "So W_L = 0 just when Z ≤ 0. For w > 0, W_L > w just when Z exceeds the constant ___.",
                after="cases",
                formula=blank(
                    "sqrt(w)",
                    Trap("w", "When it is positive, W_L is the square of Z."),
                    Trap("sqrt(w / n)", "That is the bound for Ȳ."),
                ),
            ),
            TrueStep("law", "Z is exactly N(0, 1), so it is symmetric about 0 and Z² is χ²₁.", uses="normal null"),
            TrueStep(
                "end",
                "So pr(W_L = 0) = ½, and pr(W_L > w) = ½ pr(χ²₁ > w) for w > 0. That is the mixture.",
                after="event law",
            ),
            FalseStep(
                "The MLE solves the score equation, so in every sample θ̂ = ___.",
                "That root is negative in half the samples. The maximum is then at 0, where the score is not zero.",
                formula=blank("ybar"),
                uses="normal",
            ),
            FalseStep(
                "W_L is 0 half the time and Z² otherwise, so it has the law of Z²/2.",
                "The mixture halves the probabilities, not the values. Z²/2 has no spike at 0.",
            ),
            FalseStep(
                "One parameter is tested, so by Wilks's theorem W_L tends in law to χ²₁.",
                "That theorem needs the true value to be inside its range. Here it is at the end.",
                uses="null large",
            ),
        ],
        hints=[
            "The log likelihood is exactly a parabola. Where is its highest allowed point, for each sign of ȳ?",
            "Write the events W_L = 0 and W_L > w in terms of Z.",
        ],
        solution="W_L is the square of max(0, Z), so only one tail of Z can make it large. In other models the "
        "parabola and the normal law of Z are approximations, and the mixture is a limit.",
    )

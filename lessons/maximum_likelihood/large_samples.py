"""Large samples: the normal limit of the MLE and of the posterior, and how slowly it can arrive."""

from functools import cache
from math import comb, inf, sqrt

import numpy as np

from tui_infer.core.distributions import Beta, Gamma, Normal
from tui_infer.core.elementary import proportion
from tui_infer.course.kit import *

Z = Normal().quantile(0.975)
LOW_SHARE = float(dataset("birth_weight").numbers("low").mean())
SIZES = np.arange(10, 71)


@exercise("one-step")
def one_step(rng: Generator) -> Number:
    truth, j = int(rng.integers(2, 6)), int(rng.choice([25, 40, 50]))
    score = int(rng.choice([-9, -8, -6, 6, 8, 9]))
    error, sign = score / j, "+" if score > 0 else "−"
    return Number(
        f"In a simulation the true θ is {truth}. For one sample, the score at that value is {number(score)} and the "
        f"observed information there is {j}. Treating the score as a straight line in θ, estimate this sample's θ̂.",
        answer=truth + error,
        traps=[
            Trap(truth - error, "The score's slope is −j, so θ̂ − θ has the same sign as the score."),
            Trap(truth + score / sqrt(j), "U/√j is the error counted in standard errors. The error itself is U/j."),
            Trap(error, "That is the error θ̂ − θ. Add the true value."),
        ],
        hints=["The line has height U at the true θ, and slope −j. Where does it cross zero?"],
        solution=f"The line {number(score)} − {j}(t − {truth}) is zero at t = {truth} {sign} {abs(score)}/{j} = "
        f"{number(truth + error)}. The error is the score over the information. Repeated from each new point, this "
        "step is Newton's method for finding θ̂.",
    )


@exercise("argument")
def argument() -> Order:
    return Order(
        "The MLE of a Cauchy's centre θ has no formula, yet we can find its law in a large sample. One observation has "
        "information ½. Put the steps in order, so that each uses the one before.",
        steps=[
            "The estimate solves U(θ̂) = 0.",
            "Expand about the true θ: 0 ≈ U(θ) − (θ̂ − θ) j(θ).",
            "Solve, and rescale: √n (θ̂ − θ) ≈ {U(θ)/√n}/{j(θ)/n}.",
            "The numerator tends to N(0, ½), and the denominator to ½.",
            "So θ̂ is about N(θ, 2/n).",
        ],
        hints=["Start from the one thing that is known about θ̂.", "A limit can be taken only once there is a ratio."],
        solution="The score equation defines θ̂. Expanding it makes it linear, and solving gives a ratio of two sums. "
        "The central limit theorem settles the top, and the law of large numbers the bottom. The ratio has variance "
        "½/(½)² = 2. No step needed θ̂ itself.",
    )


@exercise("gene")
def gene() -> Formula:
    return Formula(
        """A gene has frequency θ. Each of n unrelated people carries two, one or no copies, with probabilities

    θ²,   2θ(1 − θ),   (1 − θ)².

Give the large-sample variance of θ̂.""",
        answer="theta (1 - theta)/(2 n)",
        symbols={"theta": (0.05, 0.95), "n": (5, 200)},
        known={"i(theta)": "2 n/(theta (1 - theta))"},
        traps=[
            Trap("2 n/(theta (1 - theta))", "That is the information. The variance is its reciprocal."),
            Trap("theta (1 - theta)/2", "That is the variance of √n(θ̂ − θ). Divide by n for θ̂ itself."),
            Trap("theta (1 - theta)/n", "That is for n trials. Look at the powers: each person brings two."),
            Trap("sqrt(theta (1 - theta)/(2 n))", "That is the standard error. Square it."),
        ],
        hints=[
            "A person with y copies has log likelihood y log θ + (2 − y) log(1 − θ), and E(Y) = 2θ.",
            "Find that person's expected information, multiply by n, and take the reciprocal.",
        ],
        solution="""With y copies, j = y/θ² + (2 − y)/(1 − θ)². Since E(Y) = 2θ, its mean is 2/θ + 2/(1 − θ). So

    i(θ) = 2n/{θ(1 − θ)},
    var(θ̂) ≈ θ(1 − θ)/(2n).

We found the variance of θ̂ without ever finding θ̂.""",
    )


@experiment(
    "law-of-estimate",
    Whole(
        "n", "the number of waits", default=1000, low=3, high=10_000, stops=(3, 10, 30, 100, 300, 1000, 3000, 10_000)
    ),
)
def law_of_estimate(n: int) -> Report:
    mean_wait, root = Gamma(n, n), sqrt(n)  # at a true rate of 1, and θ̂ is its reciprocal
    z = np.linspace(-4, 5, 300)
    estimate = np.maximum(1 + z / root, 1e-9)
    density = mean_wait.density(1 / estimate) / estimate**2 / root
    above, below = mean_wait.cdf(1 / (1 + Z / root)), mean_wait.sf(1 / max(1 - Z / root, 1e-9))
    marks: list[Mark] = [Curve(z, density, "exact"), Curve(z, Normal().density(z), "N(0, 1)")]
    marks += [Shade(z, density, "exact tails", outside=(-Z, Z)), VLine(-Z, "±1.96"), VLine(Z, "±1.96")]
    caption = f"The two tails hold {percent(above + below, 2)} together, where the normal has 5%."
    return Report(
        f"With n = {n:,}, {below:.2%} lies below −1.96 and {above:.2%} above 1.96.",
        plots=lambda: [Plot(marks, x="√n(θ̂ − θ)/θ", y="density", caption=caption)],
    )


@exercise("other-pivot")
def other_pivot(rng: Generator) -> Interval:
    root, estimate = int(rng.choice([5, 6, 8])), int(rng.integers(12, 48)) / 10

    def solved(k: float) -> tuple[float, float]:
        return estimate / (1 + k), estimate / (1 - k)

    k = Z / root
    return Interval(
        f"From {root**2} exponential waits the rate has MLE {estimate}, and i(θ) = n/θ². Give the 95% interval from "
        "the pivot (θ̂ − θ)√i(θ), with the information taken at the unknown θ, not at θ̂.",
        answer=solved(k),
        within=(0, inf),
        also=[solved(1.96 / root)],
        traps=[
            Trap((estimate * (1 - k), estimate * (1 + k)), "That is Wald's interval, with the information at θ̂."),
            Trap(solved(k / root), "The pivot has the square root of the information: √n/θ."),
        ],
        hints=[
            "The pivot is √n(θ̂/θ − 1). Find the θ that keep it between −1.96 and 1.96.",
            f"θ̂/θ must lie within 1 ± 1.96/{root}.",
        ],
        solution=f"The pivot is {root}({estimate}/θ − 1), so {estimate}/θ lies within 1 ± {number(1.96 / root)}. Hence "
        f"θ runs from {interval(*solved(k))}. Wald's interval is {interval(estimate * (1 - k), estimate * (1 + k))}. "
        "The pivots are equivalent only in the limit.",
    )


def other_binomial(rng: Generator) -> dict[str, object]:
    cases = [(10, 0.2), (12, 0.15), (12, 0.2), (14, 0.2), (15, 0.15), (16, 0.15), (18, 0.15), (25, 0.1), (28, 0.1)]
    n, theta = cases[rng.integers(len(cases))]  # in each, only Y = 0 misses from below
    return {"n": n, "theta": theta}


@exercise("wald-coverage", draw=other_binomial)
def wald_coverage(n: int = 20, theta: float = 0.1) -> Number:
    reach = [1.96 * sqrt(y * (n - y) / n**3) for y in range(n + 1)]
    chance = [comb(n, y) * theta**y * (1 - theta) ** (n - y) for y in range(n + 1)]
    high = next(y for y in range(n + 1) if y / n - reach[y] > theta)
    none, many, at_one = chance[0], round(sum(chance[high:]), 4), f"{number(1 / n, 3)} ± {reach[1]:.3f}"
    return Number(
        f"Y is binomial, with n = {n} and θ = {theta}. Wald's interval is θ̂ ± 1.96√{{θ̂(1 − θ̂)/n}}, where θ̂ = "
        f"Y/n. It lies wholly above {theta} just when Y ≥ {high}, which has probability {many}. Find when it lies "
        "wholly below, and so give its coverage.",
        answer=float(proportion.coverage(proportion.wald, theta, n, 0.95)),
        also=[1 - none - many],
        traps=[
            Trap(0.95, f"That is what it claims. Count the outcomes for which it really holds {theta}."),
            Trap(1 - many, "Look at Y = 0. How wide is the interval then?"),
            Trap(1 - none, f"It also misses when Y ≥ {high}."),
            Trap(1 - none - chance[1] - many, f"At Y = 1 it is {at_one}, which does hold {theta}."),
            Trap(none + many, "That is the chance that it misses."),
        ],
        hints=[
            "Work out the interval for Y = 0 and for Y = 1.",
            f"From below only Y = 0 misses, with probability {number(1 - theta)}^{n}.",
        ],
        solution=f"At Y = 1 the interval is {at_one}, which holds {theta}. At Y = 0 the standard error is zero, "
        f"and the interval is the single point 0. That has probability {number(1 - theta)}^{n} = {none:.4f}. So "
        f"the coverage is 1 − {none:.4f} − {many} = {1 - none - many:.3f}. The interval is narrowest just when "
        "the estimate is too low.",
    )


@cache
def wald_coverages(theta: float) -> Array:
    return np.array([proportion.coverage(proportion.wald, theta, int(n), 0.95) for n in SIZES])


@experiment(
    "coverage-by-n",
    Real(
        "theta", "the true chance", label="θ", default=0.1, low=0.02, high=0.5, stops=(0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
    ),
    Whole("n", "the number of trials to read off", default=30, low=10, high=70),
)
def coverage_by_n(theta: float, n: int) -> Report:
    covered = wald_coverages(theta)
    marks: list[Mark] = [Curve(SIZES, covered), HLine(0.95, "95%"), VLine(n, "n")]
    window = min(0.75, float(covered[SIZES >= 20].min()) - 0.05), 1.0
    caption = f"It is under 95% for {np.count_nonzero(covered < 0.95)} of the {SIZES.size} sizes from 10 to 70."
    return Report(
        f"With n = {n}, Wald's 95% interval covers {covered[n - SIZES[0]]:.1%} of the time.",
        plots=lambda: [Plot(marks, x="n", y="coverage", y_range=window, caption=caption)],
    )


@experiment(
    "posterior-limit",
    Whole("n", "the number of births", default=756, low=12, high=12_096, stops=(12, 48, 189, 756, 3024, 12_096)),
    Real("mean", "the prior's mean", label="prior mean", default=0.1, low=0.1, high=0.9, step=0.1),
    Whole("worth", "how many births the prior is worth", default=20, low=2, high=200, stops=(2, 10, 20, 50, 200)),
)
def posterior_limit(n: int, mean: float, worth: int) -> Report:
    posterior = Beta(worth * mean + n * LOW_SHARE, worth * (1 - mean) + n * (1 - LOW_SHARE))
    se, centre = sqrt(LOW_SHARE * (1 - LOW_SHARE) / n), float(posterior.expectation())
    low, high = min(LOW_SHARE, centre) - 4 * se, max(LOW_SHARE, centre) + 4 * se
    theta, gap = np.linspace(max(low, 0.001), min(high, 0.999), 300), (centre - LOW_SHARE) / se
    marks = [
        Curve(theta, posterior.density(theta), "posterior"),
        Curve(theta, Normal(LOW_SHARE, se).density(theta), "N(θ̂, 1/ĵ)"),
    ]
    caption = f"The posterior's sd is {sqrt(posterior.variance()) / se:.2f} times 1/√ĵ."
    return Report(
        f"The posterior mean is {abs(gap):.2f} standard errors {'above' if gap > 0 else 'below'} θ̂.",
        plots=lambda: [Plot(marks, x="θ", y="density", caption=caption)],
    )


@exercise("read-as-bayesian")
def read_as_bayesian(rng: Generator) -> Number:
    root, steps = int(rng.choice([4, 5, 10])), float(rng.choice([0.8, 1.2, 1.4, 1.6]))
    bound = int(rng.integers(2, 7))
    estimate, answer = number(bound + steps / root), Normal().cdf(steps)
    return Number(
        f"A large study reports θ̂ = {estimate}, with observed information {root**2}. Your prior is smooth, and nearly "
        f"flat near θ̂. Approximate your posterior probability that θ exceeds {bound}. You can type `Phi(x)` for Φ(x).",
        answer=answer,
        traps=[
            Trap(1 - answer, "That is the probability that θ is below the value."),
            Trap(2 * answer - 1, "That leaves out both tails. Only the lower one fails the condition."),
            Trap(Normal().cdf(steps / root**2), "That takes √ĵ for the standard deviation, which is 1/√ĵ."),
        ],
        hints=["The posterior is about normal. What are its mean and variance?", f"Its sd is 1/√{root**2}."],
        solution=f"The posterior is about N({estimate}, 1/{root**2}), with sd {number(1 / root)}. Its mean is {steps} "
        f"sds above {bound}, so the probability is Φ({steps}) = {number(answer, 3)}. That is one minus the one-sided "
        "p-value: the same number, with another meaning.",
    )


@exercise("which-limit")
def which_limit() -> Choice:
    return Choice(
        "Observations are independent, and n grows without limit. In which case does the argument for θ̂ being nearly "
        "N(θ, 1/i(θ)) go through?",
        options=[
            Option(
                "Yₖ is uniform on (0, θ).",
                "The support moves with θ. The score does not have mean zero, and θ̂ is not a root of it.",
            ),
            Option(
                "Yₖ is Poisson with mean θ/2ᵏ, as in counting a source that decays.",
                "The information is Σ 1/(2ᵏθ), which never passes 1/θ. All the counts together are worth just one.",
            ),
            Option(
                "Yₖ is N(θ, 1), where θ cannot be negative, and in truth θ = 0.",
                "The truth is on the boundary. Half the time ȳ is negative, and then θ̂ = 0 and is not a root of U.",
            ),
            Option(
                "Yₖ is Cauchy with centre θ, so that Ȳ never settles down.",
                "The central limit theorem is applied to the scores, not to the data. Cauchy scores are bounded.",
                right=True,
            ),
        ],
        hints=["The argument needs θ̂ to solve U = 0, the score to have mean zero, and the information to grow."],
        solution="Only the Cauchy meets the conditions. The uniform is not regular, the decaying source gives bounded "
        "information, and at a boundary θ̂ need not solve the score equation. Wild data are no obstacle, and a large "
        "n is no guarantee.",
    )


@exercise("consistency-proof")
def consistency_proof() -> Proof:
    blank = formulas_in({"n": (2, 50), "m": (-3, -0.2)})
    return Proof(
        "A regular random sample of size n has density f(y; θ), and no two values of θ give the same law. For another "
        "value t, let R = f(Y; t)/f(Y; θ) for one observation, and m = E(log R). Prove that for any small ε > 0, with "
        "probability tending to 1, the score equation has a root within ε of the true θ.",
        conditions={
            "support": "The support is the same for all values of the parameter",
            "distinct": "Different values of the parameter give different laws",
            "sample": "The observations are independent, with one law, and m is finite",
            "smooth": "l is differentiable on an open interval about θ",
            "unbiased": "θ̂ is unbiased",
        },
        steps=[
            TrueStep(
                "ratio",
                "In the mean of R the true density cancels, so E(R) = ___.",
                formula=blank("1", Trap("0", "What is left is the area under f(y; t).")),
                uses="support",
                may_use="sample",
            ),
            TrueStep(
                "below",
                "log R < R − 1 unless R = 1, and R is not always 1. Take means: m < ___.",
                after="ratio",
                formula=blank("0", Trap("1", "True, but too weak. The right side is E(R) − 1.")),
                uses="distinct",
                may_use="support sample",
            ),
            TrueStep(
                "average",
                "{l(t) − l(θ)}/n is an average of n values of log R, so in probability it tends to ___.",
                formula=blank("m", Trap("n m", "The sum has been divided by n.")),
                uses="sample",
                may_use="support",
            ),
            TrueStep(
                "ends",
                "Take t = θ − ε and t = θ + ε. With probability tending to 1, l is lower at both than at θ.",
                after="below average",
            ),
            TrueStep(
                "root",
                "When that is so, l has a maximum strictly between those two points, and there U = 0.",
                after="ends",
                uses="smooth",
                may_use="support",
            ),
            FalseStep(
                "The mean of a logarithm is the logarithm of the mean, so m = ___.",
                "The logarithm is strictly concave, so its mean is smaller. The whole proof rests on that gap.",
                formula=blank("0"),
                uses="support",
            ),
            FalseStep(
                "Each fixed t is in the end less likely than θ. So all are at once, and the highest peak of l is "
                "near θ.",
                "A limit for each t covers finitely many at once, but not infinitely many. A distant peak may be "
                "higher.",
                uses="sample distinct",
            ),
            FalseStep(
                "θ̂ has mean θ at every n, and so it converges to θ.",
                "An MLE is seldom unbiased. Nor would that be enough: Y₁ is unbiased for a mean, and never converges.",
                uses="unbiased",
            ),
        ],
        hints=[
            "Show that on average the truth has a higher log likelihood than any rival.",
            "Two rivals are enough, one on each side of θ.",
        ],
        solution="The truth beats any rival on average, and so in a large sample it beats the two at θ ± ε. That traps "
        "a peak between them. If the score equation has just one root, that root is therefore consistent. If it has "
        "several, the theorem does not say which.",
    )


@exercise("normality-proof")
def normality_proof() -> Proof:
    blank = formulas_in({"D": (-2, 2), "T": (-3, 3), "j": (1, 9), "n": (2, 30), "i": (0.4, 4)})
    return Proof(
        "In a regular random sample of size n, let i be the information in one observation. U and j are the sample's, "
        "at the true θ. θ̂ is a consistent root of the score equation. Let D = θ̂ − θ, and let T be l‴ at the point "
        "between θ and θ̂ that Taylor's theorem supplies. Find the limit law of D√n, and prove it.",
        conditions={
            "root": "θ̂ solves the score equation",
            "consistent": "θ̂ is consistent",
            "sample": "The pulls u are independent and alike: E(u) = 0, var(u) = −E(u′) = i > 0",
            "bounded": "Near θ, |u″| ≤ M(y), where E{M(Y)} is finite",
            "normal": "The observations are normal",
        },
        steps=[
            TrueStep(
                "taylor",
                "Expand the score at θ̂ about θ, with its remainder: 0 = U − Dj + ___.",
                formula=blank(
                    "D^2 T / 2",
                    Trap("D^2 T", "The second-order term of Taylor's series has a factor ½."),
                    Trap("D^3 T / 6", "It is the score that is expanded, and T is its second derivative."),
                ),
                uses="root",
                may_use="bounded consistent",
            ),
            TrueStep(
                "solve",
                "Take out the factor D, and rescale: D√n = (U/√n)/B, where B = ___.",
                after="taylor",
                formula=blank(
                    "j/n - D T/(2n)",
                    Trap("j/n", "That drops the remainder, which we have yet to show is small."),
                    Trap("j/n + D T/(2n)", "The remainder has the opposite sign to Dj."),
                ),
            ),
            TrueStep(
                "top",
                "By the central limit theorem, U/√n tends to a normal law with mean 0 and variance ___.",
                formula=blank("i", Trap("n i", "That is the variance of U, before it is divided by √n.")),
                uses="sample",
            ),
            TrueStep(
                "bottom",
                "By the law of large numbers, j/n tends in probability to ___.",
                formula=blank("i"),
                uses="sample",
            ),
            TrueStep(
                "rest",
                "Once θ̂ is near θ, |T|/n is at most ΣM(Yᵢ)/n, which has a finite limit. So DT/n tends to 0.",
                uses="consistent bounded",
                may_use="sample",
            ),
            TrueStep(
                "end",
                "So B tends to a constant. By Slutsky's lemma, D√n tends to a normal law with mean 0 and variance ___.",
                after="solve top bottom rest",
                formula=blank(
                    "1/i",
                    Trap("1", "A constant divisor comes out of a variance squared."),
                    Trap("1/(n i)", "That is for D itself. The factor √n removes the n."),
                ),
            ),
            FalseStep(
                "θ̂ is an average of the observations, so the central limit theorem gives D√n the limiting "
                "variance ___.",
                "θ̂ is seldom an average, and may have no formula. It is the score that is a sum.",
                formula=blank("1/i"),
                uses="sample",
            ),
            FalseStep(
                "D tends to 0, so D√n does too, and the remainder can be dropped.",
                "√n grows just as fast as D shrinks. If D√n tended to 0, it would have no normal law to find.",
                uses="consistent",
            ),
            FalseStep(
                "U and j are independent, so the variance of U/j is var(U)/var(j).",
                "They come from the same data, and the variance of a ratio is not a ratio of variances. We need "
                "j/n to settle down.",
                uses="normal",
            ),
        ],
        hints=[
            "Write D√n exactly as a ratio, with the remainder in the denominator.",
            "There are three limits to find: of U/√n, of j/n and of DT/n.",
        ],
        solution="The remainder has one more factor D than the term before it, so consistency makes it negligible, "
        "provided that the third derivative cannot blow up. What is left is a normal variable over a constant.",
    )

"""The likelihood root and its modification, Bartlett's factor, and the modified profile likelihood."""

from collections.abc import Iterator
from math import atan, log, pi, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.glm import BINOMIAL, fit_glm, linear_model
from tui_infer.core.inference import Hypothesis, likelihood_set, rstar_limits, span
from tui_infer.core.likelihood import family, maximise, simulate
from tui_infer.course.kit import *

METHODS = ("Wald", "r", "r*")
MEASUREMENTS = ("gravity", "ph", "osmolarity", "conductivity", "urea", "calcium")
SHAPE, BATCH, BATCHES = 2, 250, 80
Z = Normal().quantile(0.975)


def modified(r: float, q: float) -> float:
    return r + float(np.log(abs(q / r))) / r


@exercise("canonical-q")
def canonical_q() -> Formula:
    return Formula(
        "A sample of n from an inverse Gaussian law with mean μ has the log likelihood n{1/μ − m/(2μ²)}, where m is "
        "the sample mean. Find the statistic q that goes into r* for testing a value of μ. It should be positive "
        "when m > μ.",
        answer="(1/mu^2 - 1/m^2) sqrt(n m^3)/2",
        symbols={"n": (2, 20), "m": (0.5, 3), "mu": (0.5, 3)},
        called=["q"],
        known={"mu_hat": "m"},  # not l, since j may be on either scale
        traps=[
            Trap("(m - mu) sqrt(n/m^3)", "That is Wald's statistic on the scale of μ. Use the canonical scale."),
            Trap("(m - mu) sqrt(n/m)/mu", "That is r itself. q is a Wald statistic."),
            Trap("(1/mu^2 - 1/m^2) sqrt(n mu^3)/2", "The information is taken at the estimate, not at the null value."),
            Trap("(1/mu^2 - 1/m^2) sqrt(n/m^3)/2", "That is the information on μ. It changes with the scale too."),
        ],
        hints=[
            "Which function of μ multiplies the data? That is the canonical parameter φ.",
            "With φ = −1/(2μ²), l = n{mφ + √(−2φ)}. Find −l″ at the estimate, where μ = m.",
        ],
        solution="The canonical parameter is φ = −1/(2μ²), and l = n{mφ + √(−2φ)}. Differentiating twice gives the "
        "information nμ³, which at μ̂ = m is nm³. So q = (φ̂ − φ)√ĵ = ½(1/μ² − 1/m²)√(nm³). Wald's statistic changes "
        "with the scale, and only this one makes r* third order.",
    )


@exercise("location-proof")
def location_proof() -> Proof:
    blank = formulas_in({"r": (0.3, 2.5), "U": (0.3, 3), "j": (0.5, 4), "m": (0.2, 0.9)})
    return Proof(
        "X = Y − θ has the smooth density exp[g(x)] on the line, with one peak, of height m, at 0. Y is seen once, "
        "with score U and j = −g″(0) > 0. Prove that the likelihood root r at the true θ has exactly the density "
        "cΦ′(r) r/q, where q = U/√j, and find the constant c.",
        conditions={
            "peak": "g′ is positive for x < 0 and negative for x > 0",
            "location": "l(θ) = g(y − θ), with g differentiable",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "root",
                "The MLE is y. So r²/2 = g(0) − g(x), and r is an increasing function of x.",
                uses="peak location",
            ),
            TrueStep(
                "height",
                "In terms of r, the density of X at x is ___.",
                after="root",
                formula=blank("m exp(-r^2/2)", Trap("exp(-r^2/2)", "That is relative to the peak."), only="r m"),
            ),
            TrueStep(
                "slope",
                "Differentiate r²/2 in x, and use U = −g′(x). Then dx/dr = ___.",
                after="root",
                formula=blank("r/U", Trap("U/r", "That is dr/dx."), only="r U"),
                uses="location",
                may_use="peak",
            ),
            TrueStep(
                "change",
                "As the map is one-to-one, the density of r is that of X times dx/dr.",
                after="root",
            ),
            TrueStep(
                "end",
                "Multiply the two factors, and put U = q√j. The result is cΦ′(r) r/q, with c = ___.",
                after="height slope change",
                formula=blank(
                    "m sqrt(2 pi/j)",
                    Trap("m/sqrt(j)", "Φ′(r) holds a factor 1/√(2π), which c must undo."),
                    Trap("1", "It is near 1 if the density is nearly normal, but here it can be found exactly."),
                    only="m j",
                ),
            ),
            FalseStep(
                "g is smooth, so it equals its parabola at the peak, and r is x times ___.",
                "That is only an approximation, unless X is normal. It would make r exactly normal for every g.",
                formula=blank("sqrt(j)", only="m j"),
                uses="peak",
            ),
            FalseStep(
                "As the map is one-to-one, the density of r is that of X at the matching point.",
                "Probabilities carry over, but a density also needs the Jacobian dx/dr.",
            ),
            FalseStep(
                "By Wilks's theorem r is exactly normal, with variance ___.",
                "Wilks's theorem is a limit, and we have one observation.",
                formula=blank("1", only="m j"),
                uses="large",
            ),
        ],
        hints=[
            "r is a function of x alone. Change the variable.",
            "r²/2 = g(0) − g(x). That gives both the density at x and, by differentiating, the Jacobian.",
        ],
        solution="It is the same form as in an exponential family, so the same r* follows. But q is now the "
        "standardised score, and not Wald's statistic. The constant c is Laplace's approximation to the area under "
        "the density, and so is near 1 if the density is nearly normal.",
    )


@exercise("cauchy")
def cauchy(rng: Generator) -> Blanks:
    theta, x = int(rng.integers(1, 9)), int(rng.integers(3, 10))
    r, q = sqrt(2 * log(1 + x**2)), sqrt(2) * x / (1 + x**2)
    star, normal = modified(r, q), Normal()
    return Blanks(
        f"One observation y = {theta + x} has the density 1/[π{{1 + (y − θ)²}}]. Test θ = {theta} against larger "
        "values. Find r, q and the one-sided p-value from r*. In a location model q = U/√ĵ, with the score U taken "
        "at the value tested.",
        blanks={
            "r": Number(answer=r, traps=[Trap(r / sqrt(2), "r² is twice the fall in the log likelihood.")]),
            "q": Number(
                answer=q,
                traps=[
                    Trap(x * sqrt(2), "That is Wald's statistic. A location model needs the score."),
                    Trap(2 * q, "That divides by the root of the expected information, ½. Use the observed, at θ̂."),
                ],
            ),
            "p": Number(
                answer=normal.sf(star),
                traps=[
                    Trap(normal.sf(r), "That is from r, with no correction."),
                    Trap(normal.sf(2 * r - star), "The logarithm is of q/r, and not of r/q."),
                    Trap(2 * normal.sf(star), "That is two-sided."),
                ],
                carry=Carry(["r", "q"], lambda r, q: normal.sf(modified(r, q))),
            ),
        },
        hints=[
            "With x = y − θ, l = −log(1 + x²), which is greatest at θ̂ = y.",
            "U = 2x/(1 + x²) and ĵ = 2. Then r* = r + (1/r) log(q/r). Keep five figures in r and q.",
        ],
        solution=f"Here x = {x}, so r = √(2 log {1 + x**2}) = {r:.4f}. With U = {2 * x}/{1 + x**2} and ĵ = 2, q = "
        f"{q:.5f}. So r* = {star:.4f}, and p = {number(normal.sf(star), 3)}. The exact tail is "
        f"{number(0.5 - atan(x) / pi, 3)}, and r alone gives {number(normal.sf(r), 2)}. One Cauchy observation is as "
        "far from a large sample as we can get, and r* still finds the right order of size.",
    )


@experiment("tails", Whole("n", "the size of each sample", default=3, low=3, high=40, stops=(3, 5, 10, 20, 40)), SEED)
def tails(n: int, seed: int) -> Iterator[Report]:
    rng, model, misses = default_rng(seed), family("gamma"), np.zeros((2, len(METHODS)))
    for done in range(1, BATCHES + 1):
        fit = maximise(model, simulate(model, {"shape": SHAPE, "rate": 1}, n=n, reps=BATCH, rng=rng))
        tests, side = Hypothesis(fit, {"shape": SHAPE}), np.sign(fit.estimate["shape"] - SHAPE)
        roots = np.array([side * np.sqrt(tests.wald), side * np.sqrt(tests.likelihood), tests.rstar])
        misses += [(roots < -Z).mean(axis=1), (roots > Z).mean(axis=1)]
        low, high = 100 * misses / done
        marks: list[Mark] = [Intervals(-low, high), VLine(-2.5, "2.5%"), VLine(2.5, "2.5%")]
        across = "% of intervals too low (left of 0) and too high (right)"
        caption = f"From {done * BATCH:,} samples. Each bar should run from −2.5 to 2.5."
        shares = "; ".join(f"{name} {a:.1f}, {b:.1f}" for name, a, b in zip(METHODS, low, high, strict=True))
        yield Report(
            f"Per cent too low, too high: {shares}.",
            plots=[Plot(marks, x=across, rows=METHODS, caption=caption, x_range=(-6, 18))].copy,
            progress=done / BATCHES,
        )


@exercise("two-fits")
def two_fits(rng: Generator) -> Number:
    se, w = float(rng.choice([0.2, 0.4, 0.5])), float(rng.choice([1.8, 1.9, 2.0, 2.1]))
    rise, ratio = round(w**2 + float(rng.choice([0.5, 0.7, 0.9])), 1), float(rng.choice([0.3, 0.4, 0.5, 0.6]))
    r, c = sqrt(rise), sqrt(ratio)
    star = modified(r, w * c)
    return Number(
        f"In a logistic regression, one coefficient is estimated as {w * se:.3g}, with standard error {se}. Setting it "
        f"to 0 raises the deviance by {rise}. The determinant of the information on the other coefficients is "
        f"{100 * ratio:.0f} in the full fit, and 100 in the reduced fit. Find r* for the hypothesis that it is 0.",
        answer=star,
        traps=[
            Trap(r, "That is r, with neither correction."),
            Trap(modified(r, w), "That has the information adjustment, but not the nuisance adjustment."),
            Trap(modified(r, w / c), "C has the full fit's determinant on top."),
            Trap(modified(r, w * ratio), "C is the square root of the ratio of the determinants."),
        ],
        hints=[
            "The rise in deviance is r². You also need Wald's statistic w, and the factor C.",
            f"q = wC, with C = √{ratio}. Then r* = r + (1/r) log(q/r).",
        ],
        solution=f"r = √{rise} = {r:.4f}, w = {w} and C = √{ratio} = {c:.4f}. The information adjustment is "
        f"{number(log(w / r) / r, 3)}, and the nuisance adjustment {number(log(c) / r, 3)}. So r* = {star:.3f}. The "
        f"one-sided p-value rises from {number(Normal().sf(r), 2)} to {number(Normal().sf(star), 2)}.",
    )


@exercise("nuisance-factor")
def nuisance_factor() -> Formula:
    return Formula(
        "A normal linear model has mean zβ, where the matrix z has p columns, and variance v, whose MLE is u. Take "
        "ψ = −1/(2v), and let λ be the other canonical parameters. In r* for testing a value of v, q is Wald's "
        "statistic for ψ times a factor C, the root of a ratio of two determinants of j_λλ. Find C.",
        answer="(u/v)^(p/2)",
        symbols={"u": (0.5, 3), "v": (0.5, 3), "p": (1, 6)},
        called=["C"],
        traps=[
            Trap("(v/u)^(p/2)", "Either the ratio is upside down, or that is the information on β. Here λ = β/v."),
            Trap("sqrt(u/v)", "Multiplying a p × p matrix by a number multiplies its determinant by the pth power."),
            Trap("(u/v)^p", "C is the square root of the ratio."),
        ],
        hints=[
            "Expand the sum of squares, to see what multiplies zᵀy. The information on a canonical parameter is the "
            "variance of its statistic.",
            "λ = β/v, and j_λλ = var(zᵀY) = v zᵀz. The full fit goes on top.",
        ],
        solution="The statistic zᵀY has the canonical parameter λ = β/v, so j_λλ = var(zᵀY) = v zᵀz, with determinant "
        "vᵖ det(zᵀz). Hence C is u/v to the power p/2. Near the estimate log(u/v) ≈ r√(2/n), so the nuisance "
        "adjustment is about p/√(2n). It is small only if p is small beside √n.",
    )


@exercise("bartlett")
def bartlett() -> Formula:
    return Formula(
        "A normal linear model has n observations, p coefficients and an unknown variance. For a true value of one "
        "coefficient, W_L = n log(1 + T²/k), where T has Student's t law on k = n − p degrees of freedom. You may use "
        "E(T²) = k/(k − 2), and that E(T⁴) tends to 3. With p fixed, E(W_L) = 1 + b/n + O(1/n²). Find b.",
        answer="p + 1/2",
        symbols={"p": (1, 9)},
        called=["b"],
        traps=[
            Trap("p + 2", "The second term of the logarithm, −T⁴/(2k²), counts at this order too."),
            Trap("1/2", "n/k is not 1, but about 1 + p/n."),
            Trap("p - 3/2", "E(T²) is not 1, but about 1 + 2/n."),
            Trap("p - 1", "The series is x − x²/2. A half is lost."),
        ],
        hints=[
            "Use log(1 + x) ≈ x − x²/2, and keep every term of order 1/n.",
            "E(W_L) ≈ n/(k − 2) − 3n/(2k²). Put k = n − p, and expand in 1/n.",
        ],
        solution="E(W_L) ≈ n/(n − p − 2) − 3/(2n) ≈ 1 + (p + 2 − 3/2)/n, so b = p + ½. With 5 coefficients and 20 "
        "observations, W_L is too large by more than a quarter. Most of the factor comes from the nuisance parameters.",
    )


@exercise("modified-profile")
def modified_profile() -> Formula:
    return Formula(
        "A normal sample of size n has mean m, and s² = {Σ(yᵢ − m)²}/n. Take the mean μ as the parameter of interest, "
        "and the standard deviation σ as λ. Find the modified profile log likelihood for μ: the profile, less "
        "½ log j_λλ, plus the log of the derivative of λ̂ with respect to the constrained estimate.",
        answer="-((n - 2)/2) log(s^2 + (m - mu)^2)",
        symbols={"mu": (-2, 2), "m": (-2, 2), "s": (0.5, 2), "n": (4, 20)},
        up_to_constant_in="mu",
        traps=[
            Trap(
                "-(n/2) log(s^2 + (m - mu)^2)",
                "That is the plain profile. The two corrections add; they do not cancel.",
            ),
            Trap("-((n - 1)/2) log(s^2 + (m - mu)^2)", "That is Cox and Reid's, for σ. The Jacobian is not constant."),
            Trap("-((n - 3)/2) log(s^2 + (m - mu)^2)", "Take half of log j_λλ, and not all of it."),
        ],
        hints=[
            "Let t be the best σ for a given μ. Write t in terms of s, m and μ, and each of the three terms in t.",
            "t² = s² + (m − μ)², and j_λλ = 2n/t². For ∂s/∂t, hold m and μ fixed.",
        ],
        solution="The best σ is t, where t² = s² + (m − μ)². Up to constants, the profile is −n log t, and "
        "−½ log(2n/t²) is log t. With m fixed, ∂s/∂t = t/s, which gives log t again. The total is −(n − 2) log t. Use "
        "σ² as λ instead, and the two corrections are 2 log t and 0: the same sum.",
    )


@experiment(
    "crystals",
    Select("term", "whose coefficient to show", options=MEASUREMENTS, default="calcium"),
    Flag("others", "keep the other five measurements in the model", default="yes"),
)
def crystals(term: str, others: bool) -> Report:
    data, names = dataset("urine"), [term, *(each for each in MEASUREMENTS if others and each != term)]
    y = data.numbers("crystals")
    fit = fit_glm(linear_model(np.column_stack([np.ones(y.size), *map(data.numbers, names)]), y, BINOMIAL))
    wald = fit.estimate[1] + Z * fit.se[1] * np.array([-1, 1])
    limits = np.array([wald, span(likelihood_set(fit, 1)), rstar_limits(fit, fit.interest(1), 0.95)])
    shown = [interval(lower, upper, 3) for lower, upper in limits]
    marks: list[Mark] = [Intervals(limits[:, 0], limits[:, 1]), VLine(0)]
    caption = f"The estimate is {number(fit.estimate[1], 3)}, and Wald's limits are {shown[0]}."
    return Report(
        f"r gives {shown[1]}, and r* gives {shown[2]}.",
        plots=lambda: [Plot(marks, x=f"coefficient of {term}", rows=METHODS, caption=caption)],
    )


@exercise("mended")
def mended() -> Choice:
    return Choice(
        "A regular model for continuous data has a scalar parameter of interest. Which of these are true?",
        options=[
            Option(
                "The profile interval's coverage is wrong by order 1/n, but each limit's by order 1/√n",
                "True: the leading errors in the two tails are equal and opposite.",
                right=True,
            ),
            Option(
                "r* need not be 0 at the MLE",
                "True: r is 0 there, but the correction is not. The root of r* = 0 is an estimate that is about as "
                "often too high as too low.",
                right=True,
            ),
            Option(
                "Bartlett's correction makes each one-sided limit accurate to order 1/n",
                "It only rescales r. The shift in its mean, of order 1/√n, is still there.",
            ),
            Option(
                "Wald's statistic on any scale will serve as q, since r is the same on all",
                "A change of scale alters log(q/r)/r at order 1/√n, which is the size of the whole correction.",
            ),
            Option(
                "If the true variance is twice the model's, r* corrects for that",
                "It is computed from the model's likelihood, and tends to r as n grows. That error needs a sandwich.",
            ),
        ],
        several=True,
        hints=["To order 1/√n, the fault in r is a shift. Which repairs can remove a shift?"],
        solution="r* removes a shift of order 1/√n, and a change of scale of order 1/n. Bartlett's factor deals only "
        "with the mean of r². Both refine the calculation within a model, and neither checks the model.",
    )

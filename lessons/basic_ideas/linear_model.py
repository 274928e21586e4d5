"""The linear model: least squares as a projection, a known covariance, and Fieller's set for the root."""

from math import inf, sqrt

import numpy as np

from tui_infer.core.distributions import StudentT
from tui_infer.core.least_squares import LinearFit, Pieces, fit_linear, root_set
from tui_infer.course.kit import *


def rows(z: Array) -> Array:
    return np.column_stack([np.ones_like(z), z])


SPEED, DISTANCE = dataset("cars").numbers("speed"), dataset("cars").numbers("dist")
CARS = fit_linear(rows(SPEED), DISTANCE)
FIVE_Z, FIVE_Y = np.arange(1.0, 6), np.array([1.0, 3, 2, 5, 4])
FIVE = fit_linear(rows(FIVE_Z), FIVE_Y)
FIELLER = "(ȳ + β̂u)² ≤ t²s²(1/n + u²/S_zz),  with u = ψ − z̄."


def t_point(fit: LinearFit) -> float:
    return float(StudentT(fit.df).quantile(0.975))


def line_plot(intercept: float, slope: float, caption: str) -> Plot:
    ends = np.array([0, 26])
    marks: list[Mark] = [Curve(ends, intercept + slope * ends), Points(SPEED, DISTANCE), HLine(0)]
    return Plot(marks, x="speed (mph)", y="distance (ft)", caption=caption, y_range=(-25, 125))


@figure("cars")
def cars() -> Plot:
    intercept, slope = CARS.estimate
    return line_plot(
        intercept, slope, f"The line is {number(intercept, 3)} + {number(slope, 3)}z, where z is the speed."
    )


@experiment(
    "move-a-line",
    Real("slope", "feet for each mph", default=1, low=-2, high=8, stops=(-2, 0, 1, 2, 3, 3.5, 3.932409, 4.5, 5, 6, 8)),
    Real("height", "the line's height at the mean speed", default=42.98, low=2.98, high=82.98, step=5),
)
def move_a_line(slope: float, height: float) -> Report:
    intercept = height - slope * float(SPEED.mean())
    residuals = DISTANCE - intercept - slope * SPEED
    plain, weighted = (number(round(total, 1), 6) for total in residuals @ rows(SPEED))
    caption = f"zᵀ(y − ŷ): the residuals sum to {plain}, and weighted by speed to {weighted}."
    return Report(
        f"The sum of squares about this line is {residuals @ residuals:,.0f}.",
        plots=lambda: [line_plot(intercept, slope, caption)],
    )


def listed(values: Array) -> str:
    return ", ".join(number(round(each, 6)) for each in values)


def other_responses(rng: Generator) -> dict[str, object]:
    while True:
        y = rng.integers(1, 10, 5)
        fit = fit_linear(rows(FIVE_Z), y.astype(float))
        intercept, slope = fit.estimate
        # A whole mean, and no case in which a wrong method happens to give the right answer.
        if y.sum() % 5 == 0 and min(abs(slope), abs(intercept), fit.rss, 5 * abs(slope - (y[4] - y[0]) / 4)) > 0.45:
            return {"responses": tuple(y.tolist())}


@exercise("five-points", draw=other_responses)
def five_points(responses: tuple[int, ...] = (1, 3, 2, 5, 4)) -> Blanks:
    def squares(slope: float, intercept: float) -> float:
        return float(((y - intercept - slope * FIVE_Z) ** 2).sum())

    y = np.array(responses, dtype=float)
    fit, mean = fit_linear(rows(FIVE_Z), y), float(y.mean())
    alpha, beta = fit.estimate
    return Blanks(
        f"At z = 1, 2, 3, 4, 5 the responses are y = {listed(y)}. Fit a line by least squares. Give its slope, its "
        "intercept at z = 0, and RSS, the sum of its squared residuals.",
        blanks={
            "slope": Number(
                answer=beta,
                traps=[
                    Trap(y @ FIVE_Z / 55, "Σzy/Σz² is for a line through the origin. Take deviations from the means."),
                    Trap((y[4] - y[0]) / 4, "That joins the first point to the last. Least squares uses all five."),
                ],
            ),
            "intercept": Number(
                answer=alpha,
                traps=[Trap(mean, "That is the height at z̄ = 3. Follow the line back to z = 0.")],
                carry=Carry(["slope"], lambda slope: mean - 3 * slope),
            ),
            "RSS": Number(
                answer=fit.rss,
                traps=[
                    Trap(squares(0, mean), "That is the sum of squares about ȳ. Take the residuals from the line."),
                    Trap(fit.rss / 3, "That is RSS/(n − 2). The sum itself is wanted."),
                ],
                carry=Carry(["slope", "intercept"], squares),
            ),
        },
        hints=[
            f"The means are z̄ = 3 and ȳ = {mean:g}. Write down the deviations from them.",
            f"They are −2, −1, 0, 1, 2 and {listed(y - mean)}. The slope is their sum of products over S_zz.",
        ],
        solution=f"The deviations from the means have sum of products {number(10 * beta)}, and S_zz = 10. So "
        f"β̂ = {number(beta)} and α̂ = ȳ − 3β̂ = {number(alpha)}. The residuals are {listed(y - alpha - beta * FIVE_Z)}, "
        f"so RSS = {number(fit.rss)}. They sum to zero, plain or weighted by z: a check on any fit.",
    )


@exercise("hide-a-line")
def hide_a_line() -> Task:
    def judge(y: Array) -> str | None:
        if y.size != 4:
            raise UserError("give four responses, one for each z.")
        fit = fit_linear(rows(np.arange(1.0, 5)), y)
        if not np.allclose(fit.estimate, [1, 2], rtol=0, atol=1e-3):
            return f"Those have intercept {number(fit.estimate[0], 5)} and slope {number(fit.estimate[1], 5)}."
        return None if fit.rss > 99.999 else f"The line is right, but RSS is only {number(fit.rss, 5)}."

    return Task(
        "Find responses at z = 1, 2, 3, 4 whose least squares line is exactly 1 + 2z, but whose residual sum of "
        "squares is at least 100.",
        start="3 5 7 9",
        example="8 0 2 14",
        judge=judge,
        hints=[
            "Start from points on the line. What can you add to y without moving its projection?",
            "Add a vector e with Σeₖ = 0 and Σzₖeₖ = 0. Try one that is symmetric about the middle.",
        ],
        solution="The vector (1, −1, −1, 1) is orthogonal to both (1, 1, 1, 1) and (1, 2, 3, 4). Add five times it to "
        "3, 5, 7, 9: the data 8, 0, 2, 14 have the same line, and RSS = 100. They lie on a parabola. The estimates "
        "cannot show that, and only the residuals can.",
    )


@exercise("slope-interval")
def slope_interval(rng: Generator) -> Interval:
    n, spread = int(rng.choice([6, 7, 8])), int(rng.choice([20, 30, 40]))
    slope, rss = int(rng.integers(31, 45)) / 10, int(rng.integers(50, 90))
    t, se = float(StudentT(n - 2).quantile(0.975)), sqrt(rss / (n - 2) / spread)
    points = ", ".join(f"{StudentT(df).quantile(0.975):.3f} on {df}" for df in (n - 2, n - 1, n))

    def within(half_width: float) -> tuple[float, float]:
        return slope - half_width, slope + half_width

    return Interval(
        f"A line with an intercept, fitted to {n} points, has slope {slope} and RSS = {rss}. Also Σ(z − z̄)² = "
        f"{spread}. The errors are independent and normal, with equal variance. Give the 95% interval for the slope. "
        f"Student's t has 2.5% above {points} degrees of freedom.",
        answer=within(t * se),
        also=[within(round(t, 3) * se), within(round(t, 3) * round(se, 3))],
        traps=[
            Trap(
                within(float(StudentT(n - 1).quantile(0.975)) * sqrt(rss / (n - 1) / spread)),
                "That has n − 1 degrees of freedom. A line uses up two.",
            ),
            Trap(within(1.96 * se), "That uses the normal 1.96, but σ was estimated."),
            Trap(within(t * se * sqrt(spread / n)), "s/√n is the standard error of ȳ. The slope's is s/√S_zz."),
        ],
        hints=["Two parameters were fitted. What is s²?", f"s² = {rss}/{n - 2}, and the standard error is √(s²/S_zz)."],
        solution=f"s² = {rss}/{n - 2}, so the standard error is √(s²/{spread}) = {se:.3f}. The interval is {slope} ± "
        f"{t:.3f} × {se:.3f}, or {interval(*within(t * se), 3)}. Spreading the z twice as wide would halve it.",
    )


@exercise("weighted")
def weighted() -> Formula:
    return Formula(
        "Uncorrelated responses have E(Yₖ) = βzₖ, with no intercept, and var(Yₖ) = σ²zₖ, where every zₖ > 0. Derive "
        "the generalised least squares estimate of β. Use whichever you need of "
        "A = Σzₖ, B = Σzₖ², C = Σyₖ, D = Σzₖyₖ, R = Σ(yₖ/zₖ) and n.",
        answer="C / A",
        symbols={"A": (5, 20), "B": (30, 90), "C": (5, 40), "D": (20, 200), "R": (2, 20), "n": (3, 10)},
        called=["beta_hat"],
        traps=[
            Trap("D / B", "That is ordinary least squares, which is best for equal variances."),
            Trap("R / n", "The mean of the ratios is best when the variance goes as zₖ², not zₖ."),
        ],
        hints=["Here z is one column, and V is diagonal with entries zₖ.", "Minimise Σ(yₖ − βzₖ)²/zₖ over β."],
        solution="With vₖ = zₖ, zᵀV⁻¹z = Σzₖ²/zₖ = A and zᵀV⁻¹y = Σzₖyₖ/zₖ = C. So β̂ = C/A, the ratio of the totals. "
        "Constant variance would give D/B, and a variance in zₖ² would give R/n. All three are right on average: V "
        "decides which is the most precise.",
    )


def in_words(pieces: Pieces) -> str:
    if len(pieces) == 2:
        return f"everything outside {interval(pieces[0][1], pieces[1][0], 3)}"
    return "the whole line" if pieces == [(-inf, inf)] else interval(*pieces[0], 3)


@experiment(
    "weak-slope",
    Real("slope", "the fitted slope", default=0.4, low=0, high=4, stops=(0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.5, 2, 3.93)),
    Real("height", "the mean response ȳ", default=43, low=0, high=80, stops=(0, 2, 5, 10, 20, 43, 80)),
)
def weak_slope(slope: float, height: float) -> Report:
    fit = fit_linear(rows(SPEED), height + slope * (SPEED - SPEED.mean()) + CARS.residuals)
    t, z = t_point(fit), np.linspace(-120, 220, 120)
    pieces, (mean, se) = root_set(fit, t), fit.predict(rows(z))
    lower, upper = np.transpose(pieces)
    marks: list[Mark] = [
        Curve(z, mean + t * se, "95% limits for the line"),
        Curve(z, mean - t * se, "95% limits for the line"),
        HLine(0),
        Intervals(lower, upper, "the set", at=np.zeros_like(lower)),
    ]
    caption = f"The slope's own interval is {interval(slope - t * fit.se[1], slope + t * fit.se[1], 2)}."
    return Report(
        f"The 95% set for the root is {in_words(pieces)}.",
        plots=lambda: [Plot(marks, x="z", y="height", caption=caption, x_range=(-120, 220), y_range=(-100, 150))],
    )


def other_weak_line(rng: Generator) -> dict[str, object]:
    # The slope cannot be told from zero but the mean height can, so the set is two rays.
    return {"mean": rng.integers(3, 8), "slope": rng.choice([0.5, 0.6, 0.7, 0.9])}


@exercise("root-set", draw=other_weak_line)
def five_root_set(mean: int = 3, slope: float = 0.8) -> Interval:
    residuals = FIVE_Y - rows(FIVE_Z) @ FIVE.estimate
    fit, root = fit_linear(rows(FIVE_Z), mean + slope * (FIVE_Z - 3) + residuals), 3 - mean / slope
    pieces = root_set(fit, t_point(fit))
    low, high = pieces[0][1], pieces[1][0]
    reach = t_point(fit) * float(fit.predict(rows(np.array([root])))[1][0]) / slope
    a, b, c = slope**2 - 1.215, 2 * mean * slope, mean**2 - 2.43
    quadratic, (first, second) = f"{number(a)}u² + {b:g}u + {c:g} ≤ 0", sorted(np.roots([a, b, c]))
    return Interval(
        f"Five points have z̄ = 3, ȳ = {mean}, β̂ = {slope}, S_zz = 10 and s² = 1.2. With t = 3.182, t²s² = 12.15. Find "
        f"the 95% confidence set for the root ψ = −α/β, by solving\n\n    {FIELLER}",
        answer=pieces,
        also=[root_set(fit, 3.182), root_set(fit, sqrt(12.15 / 1.2))],
        traps=[
            Trap((low, high), f"Those are the values ruled out. The estimate, {number(root)}, must be in the set."),
            Trap([(-inf, low - 3), (high - 3, inf)], "That is the set for u. Add z̄ to get ψ."),
            Trap((low - 3, high - 3), "Those are the values of u that are ruled out. Take the rest, and add z̄."),
            Trap((root - reach, root + reach), "That is the estimate ± t standard errors, which fails for a ratio."),
        ],
        hints=[
            "Multiply out, and bring everything to the left. What is the sign of the coefficient of u²?",
            f"You should have {quadratic}. Find its roots, and see on which side of them it holds.",
        ],
        solution=f"({mean} + {slope}u)² ≤ 12.15(0.2 + 0.1u²) becomes {quadratic}. This parabola opens downwards, so it "
        f"is negative outside its roots, u = {number(first)} and {number(second)}. The set is ψ ≤ {number(first + 3)} "
        f"or ψ ≥ {number(second + 3)}. The data do not settle the sign of the slope, so they cannot say on which side "
        "the line crosses.",
    )


@exercise("no-information")
def no_information() -> Interval:
    fit = fit_linear(rows(FIVE_Z), np.array([1.0, -1, 2, -2, 1]))
    return Interval(
        f"""At z = 1, …, 5 the responses are 1, −1, 2, −2, 1. They have ȳ = 0.2, β̂ = −0.1, S_zz = 10 and t²s² = 36.12. \
Give the 95% confidence set for the root ψ, which is defined by

    {FIELLER}""",
        answer=root_set(fit, t_point(fit)),
        traps=[Trap([], "No real roots means that the inequality holds everywhere or nowhere. Try u = 0.")],
        hints=["Does the quadratic have real roots?", "If not, one value of u settles the matter for all."],
        solution="The inequality is −3.602u² − 0.04u − 7.184 ≤ 0. It has no real roots and holds at u = 0, so it holds "
        "for every u: the set is the whole line. It could never be empty, since it always holds the estimate.",
    )


@exercise("gauss-markov-proof")
def gauss_markov_proof() -> Proof:
    blank = formulas_in({"sigma": (0.5, 3), "A": (0.5, 4), "D": (0.5, 4)})
    return Proof(
        "Let E(Y) = zβ and cov(Y) = σ²I, with z of full rank and σ > 0. Least squares estimates cᵀβ without bias by "
        "aᵀY, where a = z(zᵀz)⁻¹c. Prove that any other linear unbiased estimator, (a + d)ᵀY with d ≠ 0, has a larger "
        "variance. Write A = aᵀa and D = dᵀd.",
        conditions={
            "mean": "E(Y) = zβ",
            "spread": "cov(Y) = σ²I, with σ > 0",
            "unbiased": "Both estimators are unbiased, for every β",
            "normal": "The errors are normal",
        },
        steps=[
            TrueStep(
                "gap",
                "The two estimators differ by dᵀY. Taking means, dᵀzβ = 0 for every β.",
                uses="mean unbiased",
            ),
            TrueStep("columns", "A vector orthogonal to every β is zero, so zᵀd = 0.", after="gap"),
            TrueStep(
                "cross",
                "Hence aᵀd = cᵀ(zᵀz)⁻¹zᵀd = ___.",
                after="columns",
                formula=blank("0"),
            ),
            TrueStep("variance", "For any fixed vector w, var(wᵀY) = σ²wᵀw.", uses="spread"),
            TrueStep(
                "rival",
                "Multiply out, with w = a + d: the rival has variance ___.",
                after="cross variance",
                formula=blank(
                    "sigma^2 (A + D)",
                    Trap("sigma^2 (A^2 + D^2)", "A and D are already squared lengths."),
                    Trap("A + D", "Keep the factor σ²."),
                    Trap("sigma^2 (sqrt(A) + sqrt(D))^2", "That is for d parallel to a. What is the cross term?"),
                ),
                may_use="spread",
            ),
            TrueStep("least", "As d ≠ 0, D > 0, and this exceeds the variance with w = a.", after="rival"),
            FalseStep(
                "Both estimators are unbiased for cᵀβ, so dᵀY is zero in every sample.",
                "Only its mean is zero. Ȳ and Y₁ are both unbiased for a common mean, and they seldom agree.",
                uses="unbiased",
            ),
            FalseStep(
                "The errors are uncorrelated, so any two linear functions of Y have covariance ___.",
                "Two linear functions share the same errors. Their covariance is σ² times the inner product of their "
                "weights, which vanishes only if those are orthogonal.",
                formula=blank("0"),
                uses="spread",
            ),
            FalseStep(
                "β̂ minimises the sum of squared residuals, and so by definition minimises the variance.",
                "One minimum is over β, for these data. The other is over estimators, in repeated samples. With "
                "unequal variances least squares still attains the first, but as a rule not the second.",
            ),
        ],
        hints=[
            "Find what unbiasedness forces on d, and then use Pythagoras.",
            "The vector a is a combination of the columns of z. Show that d is orthogonal to all of them.",
        ],
        solution="The weights a lie in the space spanned by the columns of z, and unbiasedness puts d at right angles "
        "to it. So the rival is least squares plus uncorrelated noise. Normality was not needed. But a biased or a "
        "nonlinear estimator may have a smaller mean squared error.",
    )


@exercise("fieller-proof")
def fieller_proof() -> Proof:
    blank = formulas_in({"sigma": (0.5, 3), "psi": (0.3, 3), "m": (2, 20), "n": (2, 20), "c": (0.01, 0.2)})
    return Proof(
        "X is N(α, σ²/m), Y is N(β, σ²/n) with β ≠ 0, and ds²/σ² is χ² on d degrees of freedom. The three are "
        "independent. Student's t on d degrees of freedom has probability c above t. Prove that the set of r with "
        "(X − rY)² ≤ t²s²(1/m + r²/n) is an exact confidence set for ψ = α/β, and find its level.",
        conditions={
            "normal": "X and Y are normal",
            "apart": "X and Y are independent",
            "scale": "ds²/σ² is χ² on d, independently of X and Y",
            "large": "m and n are large",
        },
        steps=[
            TrueStep("mean", "At the true ratio, W = X − ψY has mean ___.", formula=blank("0")),
            TrueStep(
                "variance",
                "The variance of X − ψY is V = ___.",
                formula=blank(
                    "sigma^2 (1/m + psi^2/n)",
                    Trap("sigma^2 (1/m - psi^2/n)", "Variances add, even for a difference."),
                    Trap("sigma^2 (1/m + psi/n)", "A constant comes out of a variance squared."),
                    Trap("sigma^2 (1/m + 1/n)", "Y is multiplied by ψ."),
                ),
                uses="apart",
                may_use="normal",
            ),
            TrueStep("standard", "So W/√V is N(0, 1).", after="mean variance", uses="normal", may_use="apart"),
            TrueStep(
                "student",
                "Divide by s/σ. Then σ cancels, and the result T is Student's t on d degrees of freedom.",
                after="standard",
                uses="scale",
                may_use="normal apart",
            ),
            TrueStep(
                "level",
                "The set holds the true ψ just when T² ≤ t², which has probability ___.",
                after="student",
                formula=blank("1 - 2c", Trap("1 - c", "T² ≤ t² fails in both tails.")),
            ),
            FalseStep(
                "X/Y is normal with mean ψ, as X and Y are independent and normal.",
                "Sums of independent normals are normal, but ratios are not. X/Y does not even have a mean.",
                uses="normal apart",
            ),
            FalseStep(
                "X − rY has the same mean for every r, namely ___.",
                "Its mean is α − rβ, which vanishes only at the true ratio. That is why other values get rejected.",
                formula=blank("0"),
            ),
            FalseStep(
                "The inequality is quadratic in r, so the set is the interval between two roots.",
                "Only if the coefficient of r², Y² − t²s²/n, is positive. If it is negative we get two rays, or the "
                "whole line.",
            ),
        ],
        hints=[
            "Coverage asks only whether the true value satisfies the inequality. You need not solve it.",
            "Put r = ψ. Standardise X − ψY, and then replace σ by s.",
        ],
        solution="Clearing the fraction turns a ratio into a linear combination, whose law we know exactly. The set "
        "holds the values that a t test does not reject, so it misses ψ just when the test of the true value rejects. "
        "Its shape never enters the argument.",
    )

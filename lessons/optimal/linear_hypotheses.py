"""Linear hypotheses: Cochran's theorem, the F test and its power, the ellipse, and simultaneous intervals."""

from functools import cache
from math import sqrt

import numpy as np

from tui_infer.core.distributions import F, NoncentralF, StudentisedRange, StudentT
from tui_infer.course.kit import *

DF = 27  # the plants' residual degrees of freedom
SHAPE = np.array([[1, 0.5], [0.5, 1]])  # the correlations of two differences from one control


@exercise("only-projections")
def only_projections() -> Proof:
    blank = formulas_in({"a": (0.2, 3), "c": (1, 9), "j": (1, 4), "r": (1, 9)})
    return Proof(
        "Y is N(0, I), A is a symmetric matrix, and YᵀAY is χ² on r degrees of freedom. Prove that A is a projection "
        "of rank r. Cumulants, the derivatives at 0 of log E[exp(tX)], add over independent variables. Every cumulant "
        "of χ²₁ is positive.",
        conditions={"symmetric": "A is symmetric", "normal": "Y is N(0, I)", "law": "YᵀAY is χ² on r"},
        steps=[
            TrueStep(
                "axes",
                "Take unit eigenvectors of A, at right angles, as axes. Then YᵀAY = ΣaᵢWᵢ², for eigenvalues aᵢ and "
                "coordinates Wᵢ.",
                uses="symmetric",
                may_use="normal",
            ),
            TrueStep(
                "term",
                "The Wᵢ² are independent χ²₁, with jth cumulant c, say. A term with aᵢ = a has jth cumulant ___.",
                after="axes",
                formula=blank("c a^j", Trap("c a", "The factor a comes out at each of the j derivatives.")),
                uses="normal",
                may_use="symmetric",
            ),
            TrueStep(
                "powers",
                "Match the cumulants of the sum. For every j ≥ 1, Σaᵢʲ = ___.",
                after="term",
                formula=blank("r", Trap("r^j", "χ² on r is a sum of r terms, so its cumulant is rc.")),
                uses="law",
                may_use="normal",
            ),
            TrueStep("square", "Expanding the square shows that Σaᵢ²(aᵢ − 1)² = 0.", after="powers", may_use="law"),
            TrueStep(
                "end",
                "So each aᵢ is 0 or 1, and r of them are 1. Hence A projects on the span of r eigenvectors.",
                after="square",
                may_use="symmetric law",
            ),
            FalseStep(
                "The means and variances give Σaᵢ = Σaᵢ², and that alone forces each aᵢ to be 0 or 1.",
                "It does not: 4/3, 1/3 and 1/3 have sum 2, and so do their squares.",
                uses="law",
            ),
            FalseStep(
                "A multiple of a χ² variable is χ², so a term with aᵢ = a is χ² on ___ degrees of freedom.",
                "Its variance is 2a², where χ² on a degrees of freedom has 2a.",
                formula=blank("a"),
                uses="normal",
            ),
        ],
        hints=["Turn the axes so that A is diagonal.", "Find a sum of non-negative terms that must be zero."],
        solution="The cumulants fix every power sum of the eigenvalues, and the second, third and fourth are enough. "
        "So a sum of squares with unequal positive weights is never exactly χ², which is why unequal variances spoil "
        "the F test.",
    )


@exercise("lack-of-fit")
def lack_of_fit(rng: Generator) -> Blanks:
    doses, each = int(rng.integers(5, 8)), int(rng.integers(3, 5))
    within, extra = int(rng.integers(30, 60)), int(rng.integers(25, 70))
    n, r = doses * each, doses - 2
    noise = within / (n - doses)
    return Blanks(
        f"There are {each} independent normal responses, of one variance, at each of {doses} doses. A straight line in "
        f"dose leaves RSS = {within + extra}. A separate mean for each dose leaves {within}. Test the line against the "
        "separate means: give the numerator's degrees of freedom, and F.",
        blanks={
            "df": Number(answer=r, exact=True, traps=[Trap(r + 1, "That tests a constant. A line has 2 parameters.")]),
            "F": Number(
                answer=extra / r / noise,
                traps=[
                    Trap(extra / within, "Divide each sum of squares by its degrees of freedom."),
                    Trap(extra / r / ((within + extra) / (n - 2)), "Take s² from the larger model."),
                ],
                carry=Carry(["df"], lambda df: extra / df / noise),
            ),
        },
        hints=[
            "Points on a line are one choice of separate means, so the models are nested. What are their dimensions?",
            f"They are 2 and {doses}. The larger model leaves {n} − {doses} degrees of freedom.",
        ],
        solution=f"The line puts {doses} − 2 = {r} constraints on the means. The extra sum of squares is {extra}, and "
        f"s² = {within}/{n - doses}. So F = {number(extra / r / noise)}, on {r} and {n - doses}, and p = "
        f"{number(F(r, n - doses).sf(extra / r / noise), 2)}. Repeats let us test a model's shape, since they estimate "
        "σ² without it.",
    )


@exercise("parallel")
def parallel() -> Formula:
    return Formula(
        "Two groups each follow their own straight line, with independent N(0, σ²) errors. The sum of squares of the "
        "covariate about its group's mean is A in the first, and B in the second. The true slopes differ by d. Find "
        "the noncentrality λ of the F test that the lines are parallel.",
        answer="d^2 A B/(sigma^2 (A + B))",
        symbols={"A": (1, 9), "B": (1, 9), "d": (0.3, 3), "sigma": (0.5, 2)},
        called=["lambda"],
        known={"the variance of the difference": "sigma^2 (1/A + 1/B)", "the squared distance": "d^2 A B/(A + B)"},
        traps=[
            Trap("d^2 (A + B)/sigma^2", "The variances of the two slopes add, and not their precisions."),
            Trap("d^2 A B/(A + B)", "That is the squared distance from μ to V₀. Divide by σ²."),
            Trap("d sqrt(A B/(A + B))/sigma", "That is the noncentrality of t. Square it."),
        ],
        hints=[
            "Fit parallel lines to the true means, with no noise. What sum of squares is left?",
            "With true slopes 0 and d, a common slope b leaves Ab² + B(d − b)². Minimise that.",
        ],
        solution="The free intercepts fit each group's centre. Subtracting a common slope changes nothing, so take the "
        "true slopes as 0 and d. A common slope b leaves Ab² + B(d − b)², which is least at b = Bd/(A + B). So\n\n"
        "    λ = d²AB/{σ²(A + B)}.\n\nThis is d² over the variance of its estimate, σ²(1/A + 1/B). However large A is, "
        "λ stays below d²B/σ²: the worse-measured line sets the limit.",
    )


def power(r: int, noncentrality: Array | float) -> Array:
    return np.asarray(NoncentralF(r, DF, noncentrality).sf(F(r, DF).quantile(0.95)))


@experiment(
    "dilute",
    Whole("r", "the number of constraints", default=10, low=1, high=30, stops=(1, 2, 3, 5, 10, 20, 30)),
    Real("noncentrality", "the noncentrality", label="λ", default=8, low=0, high=30, step=2),
)
def dilute(r: int, noncentrality: float) -> Report:
    at, here = np.linspace(0, 30, 31), float(power(r, noncentrality))
    caption = f"With one constraint, the same λ gives {float(power(1, noncentrality)):.0%}."

    def plot() -> Plot:
        aimed = [Curve(at, power(1, at), "r = 1")] if r > 1 else []
        marks: list[Mark] = [Curve(at, power(r, at), f"r = {r}"), *aimed, Points(noncentrality, here)]
        return Plot(marks, x="λ", y="power", caption=caption, y_range=(0, 1))

    return Report(f"The 5% test has power {here:.0%}.", plots=lambda: [plot()])


@exercise("worst-case")
def worst_case(rng: Generator) -> Number:
    k, m, gap, sigma = (int(rng.integers(*ends)) for ends in ((4, 7), (6, 15), (5, 8), (4, 6)))
    unit = m * gap**2 / sigma**2
    return Number(
        f"An analysis of variance will compare {k} groups of {m}, with σ = {sigma}. The highest and lowest true means "
        f"differ by {gap}, and the others may lie anywhere between. Find the least noncentrality that the F test can "
        "have.",
        answer=unit / 2,
        traps=[
            Trap(unit * (k - 1) / k, "That puts all the others at one end. They can hide better."),
            Trap(unit / 2 / m, f"Each group's mean counts {m} times."),
        ],
        hints=[
            "Put the true means in the sum of squares between groups, and divide by σ².",
            "The two extreme groups contribute least when the overall mean is midway. Can the others contribute 0?",
        ],
        solution=f"λ is {m}/σ² times the sum of the squared distances of the μᵢ from their mean. The two extremes "
        f"give at least 2 × ({gap}/2)², and the rest give 0 if they are all midway. So λ = "
        f"{m} × {gap}²/(2 × {sigma}²) = {number(unit / 2)}. The power is then at least "
        f"{float(NoncentralF(k - 1, k * (m - 1), unit / 2).sf(F(k - 1, k * (m - 1)).quantile(0.95))):.3f} at 5%.",
    )


@cache
def multiplier(kind: str) -> float:
    """How many standard errors the plants' 95% limits are from an estimate."""
    if kind == "Tukey":
        return StudentisedRange(3, DF).upper_quantile(0.05) / sqrt(2)
    return sqrt(2 * F(2, DF).quantile(0.95)) if kind == "Scheffé" else float(StudentT(DF).quantile(0.975))


@cache
def plants() -> tuple[Array, float]:
    """Each treatment's mean less the control's, and the standard error of such a difference."""
    weights = dataset("plant_growth").numbers("weight").reshape(3, 10)
    means = weights.mean(axis=1)
    return means[1:] - means[0], sqrt(weights.var(axis=1, ddof=1).mean() * 2 / 10)


def regions(centre: Array, kind: str) -> Plot:
    se, turn = plants()[1], np.linspace(0, 2 * np.pi, 120)
    oval = multiplier("Scheffé") * np.linalg.cholesky(SHAPE) @ np.array([np.cos(turn), np.sin(turn)])
    box = multiplier(kind) * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    oval, box, t = centre[:, None] + se * oval, centre[:, None] + se * box, centre / se
    in_oval, in_box = t @ np.linalg.solve(SHAPE, t) <= multiplier("Scheffé") ** 2, max(abs(t)) <= multiplier(kind)
    caption = (
        f"The origin is {'inside' if in_oval else 'outside'} the ellipse, and {'inside' if in_box else 'outside'} the "
        "rectangle."
    )
    marks: list[Mark] = [Curve(oval[0], oval[1], "F"), Curve(box[0], box[1], kind), Points(0, 0, "origin")]
    return Plot(marks, x="ψ₁", y="ψ₂", caption=caption)


@figure("plants")
def plant_regions() -> Plot:
    return regions(plants()[0], "separate")


@experiment(
    "ellipse",
    Real("first", "treatment 1 less the control", default=0.6, low=-1, high=1, step=0.1),
    Real("second", "treatment 2 less the control", default=0.6, low=-1, high=1, step=0.1),
    Select("rectangle", "which intervals", options=("separate", "Tukey", "Scheffé"), default="separate"),
)
def ellipse(first: float, second: float, rectangle: str) -> Report:
    centre = np.array([first, second])
    t = centre / plants()[1]
    statistic = t @ np.linalg.solve(SHAPE, t) / 2
    return Report(
        f"The t's are {number(t[0], 3)} and {number(t[1], 3)}. F = {statistic:.2f}, with p = "
        f"{number(F(2, DF).sf(statistic), 2)}.",
        plots=lambda: [regions(centre, rectangle)],
    )


@exercise("two-ts")
def two_ts(rng: Generator) -> Number:
    a, b, rho = int(rng.integers(9, 14)) / 10, int(rng.integers(14, 18)) / 10, float(rng.choice([0.8, 0.85, 0.9]))
    statistic = (a**2 + 2 * rho * a * b + b**2) / (2 * (1 - rho**2))
    return Number(
        f"In a normal regression with 20 residual degrees of freedom, two coefficients have t statistics {a} and {b}. "
        f"Their estimates have correlation −{rho}. Find F for the hypothesis that both are zero.",
        answer=statistic,
        traps=[
            Trap((a**2 + b**2) / 2, "Two small t's need not make a small F. That is for uncorrelated estimates."),
            Trap(2 * statistic, "Divide by the number of constraints."),
            Trap((a**2 - 2 * rho * a * b + b**2) / (2 * (1 - rho**2)), "Mind the sign of the correlation."),
        ],
        hints=[
            "Measure each estimate in its own standard errors. Then s²M becomes the correlation matrix.",
            "Invert that 2 × 2 matrix, form the quadratic in the two t's, and divide by r.",
        ],
        solution="With correlation ρ,\n\n    F = (t₁² − 2ρt₁t₂ + t₂²)/{2(1 − ρ²)}.\n\n"
        f"Here that is {number(statistic)}, far beyond the 5% point, 3.49. The two columns are nearly alike. Either "
        "can be dropped if the other stays, which is all that its t tests. They cannot both be dropped.",
    )


@exercise("after-looking")
def after_looking(rng: Generator) -> Blanks:
    m, s = int(rng.integers(5, 10)), int(rng.integers(2, 5))
    a, b, c, d = (int(rng.integers(low, low + 2)) for low in (10, 12, 17, 19))
    df, se = 4 * (m - 1), s / sqrt(m)
    f, w = round(float(F(3, df).quantile(0.95)), 3), round(StudentisedRange(4, df).upper_quantile(0.05), 3)

    def about(centre: float, reach: float) -> tuple[float, float]:
        return centre - reach, centre + reach

    gap = (c + d - a - b) / 2
    return Blanks(
        f"Four groups of {m} have means {a}, {b}, {c} and {d}, and s = {s}. Give Tukey's 95% interval for μ₄ − μ₁, and "
        f"Scheffé's for (μ₃ + μ₄)/2 − (μ₁ + μ₂)/2. The upper 5% points are {w} for the studentised range, and {f} for "
        f"F on 3 and {df}.",
        blanks={
            "Tukey": Interval(
                answer=about(d - a, w * se),
                traps=[Trap(about(d - a, w * se * sqrt(2)), "The range is in units of one mean's error, s/√m.")],
            ),
            "Scheffé": Interval(
                answer=about(gap, sqrt(3 * f) * se),
                traps=[
                    Trap(about(gap, sqrt(f) * se), "The multiplier is √(rf), with r = 3."),
                    Trap(about(gap, sqrt(6 * f) * se), "That has the standard error of a difference of two groups."),
                ],
            ),
        },
        hints=[
            "With m in each group, a contrast Σcᵢȳᵢ has variance σ²Σcᵢ²/m.",
            f"Tukey reaches {w} × s/√m, and Scheffé √(3 × {f}) standard errors.",
        ],
        solution=f"Here s/√m = {number(se)}. Tukey's interval is {d - a} ± {number(w * se)}. The contrast has Σcᵢ² = "
        f"1, so its standard error is s/√m too, and Scheffé's interval is {gap:g} ± {number(sqrt(3 * f) * se)}. That "
        "stays valid though the data suggested the split.",
    )


@exercise("what-follows")
def what_follows() -> Choice:
    return Choice(
        "An analysis of variance of five equal groups has F significant at 5%. What must be true?",
        options=[
            Option("Some contrast's 95% Scheffé interval leaves out 0", "The greatest t² is 4F.", right=True),
            Option(
                "Some pair's 95% Tukey interval leaves out 0",
                "The best contrast may set two groups against three, while no single pair is far enough apart.",
            ),
            Option(
                "Some group differs from the first, by a t test at 5%",
                "The first group may lie in the middle, with the others not far off on either side.",
            ),
            Option("All five true means are different", "The alternative is only that they are not all equal."),
        ],
        hints=["Which family of intervals is made from the same ellipse as the test?"],
        solution="F and Scheffé's intervals are one procedure. The others use regions of other shapes, and can "
        "disagree with it.",
    )

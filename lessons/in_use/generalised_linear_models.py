"""Generalised linear models: variance and link functions, scoring, the deviance, and log-linear models."""

from functools import cache
from math import exp, log

import numpy as np

from tui_infer.core.glm import BINOMIAL, LINKS, LOGIT, GlmFit, fit_glm, linear_model
from tui_infer.course.kit import *

SHOWN = ("logit", "probit", "cloglog")


def batches() -> tuple[Array, Array, Array]:
    """Each batch's dose, share killed, and 1 if it is male."""
    moths = dataset("budworm")
    sex = moths.factor("sex")
    return moths.numbers("dose"), moths.numbers("dead") / 20, 1.0 * (sex.codes == sex.levels.index("male"))


@cache
def fitted(link: str, logged: bool = True) -> GlmFit:
    dose, share, male = batches()
    matrix = np.column_stack([np.ones(12), male, np.log2(dose) if logged else dose])
    return fit_glm(linear_model(matrix, 20 * share, BINOMIAL, LINKS[link], size=20))


@figure("moths")
def moths() -> Plot:
    dose, share, male = batches()
    marks = [Points(dose[male == code], share[male == code], name) for code, name in ((1, "males"), (0, "females"))]
    caption = "The share killed rises with the dose, and is always higher for males."
    return Plot(marks, x="dose (μg)", y="share killed", caption=caption, x_log=True)


@exercise("variance-function")
def variance_function() -> Formula:
    return Formula(
        "A negative binomial count has pr(Y = y) = C(y + r − 1, y) pʸ(1 − p)ʳ for y = 0, 1, …, where r is known. Write "
        "this as c(y) exp{yθ − k(θ)}, and so find the variance function V(μ), in terms of the mean μ and r.",
        answer="mu + mu^2/r",
        symbols={"mu": (0.5, 8), "r": (1, 9)},
        called=["V", "V(mu)"],
        known={"p": "mu/(mu + r)"},
        traps=[
            Trap("mu - mu^2/r", "That is a binomial count's, out of r. Check the sign in k(θ)."),
            Trap("mu + r mu^2", "Here r divides. As it grows, the law should become Poisson."),
            Trap("1 + mu/r", "That is the variance over the mean."),
        ],
        hints=[
            "The multiplier of y is θ = log p. What is left gives k(θ).",
            "k(θ) = −r log(1 − exp θ). Differentiate twice, and use μ = k′(θ) to remove θ.",
        ],
        solution="θ = log p and k(θ) = −r log(1 − exp θ). So μ = k′ = rp/(1 − p), and k″ = rp/(1 − p)² = μ/(1 − p). "
        "As 1/(1 − p) = 1 + μ/r, V(μ) = μ + μ²/r: the Poisson's variance, and a term for overdispersion.",
    )


@experiment(
    "links",
    Select("link", "the link of the solid curve", options=SHOWN, default="logit"),
    Real("kill", "the percentage to be killed", default=99.9, low=50, high=99.9, stops=(50, 75, 90, 99, 99.9)),
    Select("axis", "the vertical scale", options=("log odds", "chance"), default="log odds"),
)
def links(link: str, kill: float, axis: str) -> Report:
    dose, share, male = batches()
    scale = LOGIT.predictor if axis == "log odds" else np.positive
    grid, seen = np.linspace(0, 10, 150), (male == 0) & ((share > 0) | (axis == "chance"))
    marks: list[Mark] = [HLine(float(scale(np.array(kill / 100))))]
    needed = {}
    for name in sorted(SHOWN, key=lambda name: name != link):
        intercept, _, slope = fitted(name).estimate
        needed[name] = 2 ** float((LINKS[name].predictor(np.array(kill / 100)) - intercept) / slope)
        chance = LINKS[name].mean(intercept + slope * grid)
        marks.append(Curve(2 ** grid[chance < 1], scale(chance[chance < 1]), name))
    marks.append(Points(dose[seen], scale(share[seen])))
    doses = f"To kill {kill:g}%: {', '.join(f'{name} {number(needed[name], 3)}' for name in SHOWN)} μg."
    caption = f"The {link} link has deviance {fitted(link).deviance:.2f} on 9 degrees of freedom."
    limits = (-4, 8) if axis == "log odds" else (0, 1)
    return Report(
        doses,
        plots=lambda: [Plot(marks, x="dose (μg)", y=axis, caption=caption, x_log=True, y_range=limits)],
    )


@exercise("two-groups")
def two_groups(rng: Generator) -> Number:
    first = np.sort(rng.choice(np.arange(4, 10), 3, replace=False))
    second = np.array([rng.integers(1, 4), rng.integers(8, 15), rng.integers(40, 70)])
    answer, logged = log(second.sum() / first.sum()), float(np.log(second / first).mean())
    return Number(
        f"Repairs cost {first[0]}, {first[1]} and {first[2]} at one garage (x = 0), and {second[0]}, {second[1]} and "
        f"{second[2]} at another (x = 1). A generalised linear model has gamma responses, the log link, and linear "
        "predictor α + βx. Find the MLE of β.",
        answer=answer,
        traps=[
            Trap(logged, "That regresses log y on x. A link is no transformation of y: it is the log of the mean."),
            Trap(exp(answer), "That is the ratio of the means, exp(β̂)."),
            Trap(second.mean() - first.mean(), "That is for the identity link."),
        ],
        hints=[
            "Write down the score equations for α and β. Within a garage, μ is constant.",
            "With V = μ² and g′ = 1/μ, they say that Σ(yᵢ − μ)/μ = 0 in each garage.",
        ],
        solution="The score equations make Σ(yᵢ − μ)/μ zero in each garage, so each fitted mean is that garage's ȳ. "
        f"Then β̂ = log({second.sum()}/{first.sum()}) = {number(answer)}. Least squares on log y gives "
        f"{number(logged)}: it compares geometric means, and the bills are paid in arithmetic ones.",
    )


@exercise("weight")
def weight() -> Formula:
    return Formula(
        "A tube holds a Poisson number of bacteria, with mean λ = exp(η), and Y = 1 if it holds any. So μ = 1 − "
        "exp(−λ), and the link is the complementary log–log. Find the weight w that Fisher scoring gives to one "
        "tube, which is its information about η, in terms of λ.",
        answer="lambda^2/(exp(lambda) - 1)",
        symbols={"lambda": (0.2, 4)},
        called=["w"],
        known={"mu": "1 - exp(-lambda)", "V": "exp(-lambda)(1 - exp(-lambda))"},
        traps=[
            Trap("exp(-lambda)(1 - exp(-lambda))", "That is V(μ), which is the weight only for the canonical link."),
            Trap("1/(exp(lambda) - 1)", "That is the information about λ. Differentiate μ with respect to η."),
            Trap("lambda/(1 - exp(-lambda))", "The slope dμ/dη enters squared."),
            Trap("(exp(lambda) - 1)/lambda^2", "That is the variance of the working response. Invert it."),
        ],
        hints=["w = (dμ/dη)²/V(μ), and V(μ) = μ(1 − μ).", "dλ/dη = λ, so dμ/dη = λ exp(−λ)."],
        solution="dμ/dη = λ exp(−λ), and V = exp(−λ){1 − exp(−λ)}. So w = λ²/{exp(λ) − 1}. It vanishes at both "
        "extremes: a tube that is nearly sure to be sterile, or nearly sure not to be, tells us little.",
    )


@exercise("one-step")
def one_step(rng: Generator) -> Number:
    y = [int(rng.integers(3, 6)), int(rng.integers(5, 8)), int(rng.integers(9, 12))]
    x, mu = np.array([1, 2, 3]), np.array([2, 4, 8])
    score = int(x @ (y - mu))
    answer = log(2) + score / 90
    return Number(
        f"Poisson counts {y[0]}, {y[1]} and {y[2]} are seen at x = 1, 2 and 3. The model is log μ = βx, with no "
        "intercept. Start from β = log 2, and take one step of iteratively reweighted least squares. Give the new β.",
        answer=answer,
        traps=[
            Trap(log(2) + float(x @ (y / mu - 1)) / 14, "That is unweighted. The weights are w = μ."),
            Trap(score / 90, "That is the step. The working response includes η, so add the starting value."),
            Trap(log(2) + float((mu * x) @ (y - mu)) / 90, "The working response divides y − μ by μ, as g′ = 1/μ."),
        ],
        hints=[
            "Work out μ, then z = η + (y − μ)/μ and the weight w, for each count.",
            "μ = w = (2, 4, 8). Weighted least squares through the origin gives Σwxz/Σwx².",
        ],
        solution="At the start μ = (2, 4, 8), and w = μ²/V = μ. With z = x log 2 + (y − μ)/μ, the new value is "
        f"Σwxz/Σwx² = log 2 + Σx(y − μ)/Σμx² = log 2 + {score}/90 = {number(answer)}.",
    )


@exercise("deviance")
def deviance() -> Formula:
    return Formula(
        "The inverse Gaussian family, a model for the time that a drifting particle takes to reach a barrier, has "
        "variance function V(μ) = μ³. Find the deviance of one response y, of weight 1, whose fitted mean is μ.",
        answer="(y - mu)^2/(mu^2 y)",
        symbols={"y": (0.5, 5), "mu": (0.5, 5)},
        called=["D", "D_i"],
        known={"V(mu)": "mu^3"},
        traps=[
            Trap("(y - mu)^2/mu^3", "That is the squared Pearson residual. V changes along the way from μ to y."),
            Trap("(y - mu)^2/(2 mu^2 y)", "The deviance is twice the integral."),
            Trap("y/mu^2 - 2/mu", "The upper limit contributes too. The deviance must be 0 when μ = y."),
        ],
        hints=["Integrate 2(y − t)/V(t) from t = μ to t = y.", "An antiderivative is −y/t² + 2/t."],
        solution="2(y − t)/t³ has antiderivative −y/t² + 2/t. Between μ and y this gives 1/y + y/μ² − 2/μ, which is "
        "(y − μ)²/(μ²y). The density was never needed.",
    )


@exercise("pythagoras-proof")
def pythagoras_proof() -> Proof:
    blank = formulas_in({"y": (1, 9), "a": (1, 9), "b": (1, 9)})
    return Proof(
        "Two Poisson regressions are fitted to counts y. The larger has explanatory vectors x and fitted means a, and "
        "the smaller has fitted means b. With sums over the counts, let D(y, a) = 2Σ{y log(y/a) − y + a}. Prove that "
        "D(y, b) = D(y, a) + D(a, b).",
        conditions={
            "link": "Both models have the log link",
            "nested": "The smaller model's columns are among the larger's",
            "fitted": "a comes from a finite MLE",
            "true": "The smaller model is true",
        },
        steps=[
            TrueStep(
                "gap",
                "By the definition, D(y, b) − D(y, a) is twice the sum of b − a and ___ over the counts.",
                formula=blank("y log(a/b)", Trap("y log(b/a)", "log(y/b) − log(y/a) has a on top.")),
            ),
            TrueStep(
                "span",
                "log a − log b = xᵀγ, with one vector γ for all the counts.",
                uses="link nested",
                may_use="fitted",
            ),
            TrueStep(
                "score",
                "The larger model's score is zero at its fit, where it is the sum of x times ___.",
                formula=blank("y - a", Trap("(y - a)/a", "With the canonical link, 1/V and 1/g′ cancel.")),
                uses="link fitted",
            ),
            TrueStep(
                "swap",
                "Multiply that score by γᵀ. So y may be replaced by a in the difference of deviances.",
                after="gap span score",
                may_use="link nested fitted",
            ),
            TrueStep("end", "After that replacement, the difference is D(a, b) by definition.", after="swap"),
            FalseStep(
                "The smaller model's score equations say that the sum of x times ___ is zero.",
                "They say so only for its own columns. If it held for all of x, b would be the larger model's fit.",
                formula=blank("y - b"),
                uses="link nested",
            ),
            FalseStep(
                "E(y) = b, so in any sum each y may be replaced by b.",
                "The claim is about the counts that were seen, not about a mean. And b is only an estimate.",
                uses="true",
            ),
            FalseStep(
                "Each count's term in D(y, b) is the sum of its terms in D(y, a) and D(a, b).",
                "The two sides differ by 2(y − a) log(a/b), which vanishes only when it is summed.",
            ),
        ],
        hints=[
            "Subtract D(y, a) from D(y, b), and compare the result with D(a, b).",
            "You need Σ(y − a) log(a/b) = 0. To what are the residuals y − a orthogonal?",
        ],
        solution="This is Pythagoras's theorem for counts. The residuals y − a are orthogonal to every column of the "
        "larger model, and log(a/b) is a combination of those columns. So the likelihood ratio statistic is the "
        "deviance between the two fits.",
    )


@exercise("analysis")
def analysis(rng: Generator) -> Number:
    q, df, phi = int(rng.integers(2, 5)), int(rng.choice([20, 30, 40])), int(rng.integers(2, 6)) / 10
    larger, gain = round(df * phi * 1.15, 1), int(rng.integers(21, 60)) / 10
    return Number(
        f"A gamma regression with 6 coefficients is fitted to {df + 6} responses. Its deviance is {larger:.1f}, and "
        f"Pearson's X² is {df * phi:.1f}. Dropping a factor with {q + 1} levels raises the deviance to "
        f"{larger + gain:.1f}. Give the F statistic for that factor, with Pearson's estimate of the dispersion.",
        answer=gain / (q * phi),
        traps=[
            Trap(gain / q, "That takes φ = 1, as for counts. A gamma's dispersion must be estimated."),
            Trap(gain / phi, "That is the statistic for χ². For F, divide by its degrees of freedom."),
            Trap(gain / ((q + 1) * phi), f"A factor with {q + 1} levels adds {q} coefficients."),
            Trap(gain * df / (q * larger), "That estimates φ from the deviance, which is biased for a gamma."),
        ],
        hints=["Estimate φ from the larger model, and count the coefficients dropped.", "F = (D₀ − D)/(qφ̂)."],
        solution=f"φ̂ = {df * phi:.1f}/{df} = {phi}, and {q} coefficients are dropped. So F = {gain}/({q} × {phi}) = "
        f"{number(gain / (q * phi))}, on {q} and {df} degrees of freedom.",
    )


@figure("residuals")
def residuals() -> Plot:
    fit = fitted("logit", logged=False)
    roots = np.sign(fit.model.y - fit.fitted) * np.sqrt(fit.model.deviances(fit.theta))
    caption = f"Negative at the low end, then positive: a bend. D = {fit.deviance:.1f} on 9 df."
    return Plot([Points(LOGIT.predictor(fit.fitted), roots), HLine(0)], x="fitted η", y="residual", caption=caption)


@exercise("table")
def table(rng: Generator) -> Blanks:
    jobs, answers, towns = int(rng.integers(3, 6)), int(rng.integers(3, 5)), int(rng.integers(3, 6))
    town, job, yes = 50 * int(rng.integers(3, 6)), int(rng.integers(30, 60)), int(rng.integers(61, 90))
    df = towns * (jobs - 1) * (answers - 1)
    return Blanks(
        f"1000 people are classed by job (J, {jobs} kinds), opinion (O, {answers} kinds) and town (T, {towns} of "
        f"them). A log-linear model has the interactions JT and OT, with their main effects. Of the {town} people in "
        f"the first town, {job} are farmers and {yes} are in favour. Give the fitted count of farmers in favour in "
        "that town, and the model's residual degrees of freedom.",
        blanks={
            "count": Number(
                answer=job * yes / town,
                traps=[Trap(job * yes / 1000, "The independence is within a town, so divide by that town's total.")],
            ),
            "df": Number(
                answer=df,
                exact=True,
                traps=[
                    Trap(df / towns, "That is for one town."),
                    Trap(df - df / towns, "That is for the model with JO as well."),
                ],
            ),
        },
        hints=[
            "Which margins must the fit match? What does the model say within one town?",
            "Each town has its own two-way table, with its own fit of independence.",
        ],
        solution="The fit matches the JT and OT margins, and within a town it is a job factor times an opinion "
        f"factor. So the count is {job} × {yes}/{town} = {number(job * yes / town)}. Each town leaves "
        f"{jobs - 1} × {answers - 1} degrees of freedom, which makes {df} in all.",
    )

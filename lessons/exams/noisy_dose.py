"""State, prove, apply: the limit law of a linear estimating equation, and a covariate measured with error."""

from tui_infer.course.kit import *

STEM = """A true dose D is N(0, v), and the response is Y = βD + ε. We see Y, but in place of D only X = D + δ. The
errors ε and δ are N(0, s) and N(0, t), so that v, s and t are variances, and D, ε and δ are independent. There are n
independent pairs (Xᵢ, Yᵢ), and t is known. For jointly normal P and Q with mean zero, you may use

    var(PQ) = var(P) var(Q) + cov(P, Q)²."""

MODEL = {"beta": (0.3, 3), "v": (0.5, 4), "s": (0.3, 4), "t": (0.2, 2)}
PAIRS = {"x": (1, 5), "y": (0.5, 6)}

NAIVE = Formula(
    "To what does the least squares slope (ΣXᵢYᵢ)/(ΣXᵢ²) converge?",
    answer="beta v/(v + t)",
    symbols=MODEL,
    known={"E(XY)": "beta v", "E(X²)": "v + t"},
    traps=[
        Trap("beta", "The error δ adds to the mean of X², and not to that of XY."),
        Trap("beta v/(v + s)", "It is the error in X that does the harm, not that in Y."),
    ],
    solution="By the law of large numbers it tends to E(XY)/E(X²) = βv/(v + t). The slope is flattened, however large "
    "n is.",
)

LETTERS = {"G": (0.2, 3), "H": (0.5, 4), "b": (0.5, 4), "w": (0.5, 4), "n": (2, 60)}
PROVE = Proof(
    "In general, let (Aᵢ, Bᵢ) be independent copies of (A, B), and let β̃ solve Σ(Aᵢ − βBᵢ) = 0. At the true β, write "
    "g = A − βB, and G and H for the sample means of g and B. Suppose that g has mean 0 and finite variance w, and "
    "that B has a finite mean b ≠ 0. Prove that √n(β̃ − β) has a normal limit.",
    conditions={
        "unbiased": "E(g) = 0",
        "variance": "var(g) = w is finite",
        "mean": "E(B) = b is finite",
        "slope": "b ≠ 0",
    },
    steps=[
        TrueStep(
            "error",
            "Exactly, √n(β̃ − β) = ___.",
            formula=Formula(
                answer="sqrt(n) G/H",
                symbols=LETTERS,
                traps=[
                    Trap("-sqrt(n) G/H", "The equation's slope in β is −H, and the two signs cancel."),
                    Trap("sqrt(n) G/b", "That is only approximate. The root has the sample mean of B below."),
                ],
            ),
        ),
        TrueStep("top", "G√n tends in law to N(0, w).", uses="unbiased variance"),
        TrueStep("bottom", "H tends in probability to b.", uses="mean"),
        TrueStep(
            "ratio",
            "In that ratio, the bottom may be replaced by its limit (Slutsky's lemma). So it tends in law to "
            "N(0, ___).",
            after="error top bottom",
            uses="slope",
            may_use="mean unbiased variance",
            formula=Formula(answer="w/b^2", symbols=LETTERS, traps=[Trap("w/b", "A constant comes out squared.")]),
        ),
        FalseStep(
            "β̃ is unbiased, since its equation is.",
            "The mean of a ratio is not the ratio of the means. Here β̃ may have no mean at all.",
            uses="unbiased",
        ),
        FalseStep(
            "G and H are independent, so the variance of their ratio is ___.",
            "They come from the same pairs. No independence is needed, because H settles at a constant.",
            formula=Formula(answer="w/(n b^2)", symbols=LETTERS),
        ),
        FalseStep("G√n tends in probability to 0.", "G does. The factor √n keeps its variance at w.", uses="unbiased"),
    ],
    solution="Since Aᵢ = gᵢ + βBᵢ, the root is β + G/H. The central limit theorem deals with the top, and the law of "
    "large numbers with the bottom. The limit is N(0, w/b²): the sandwich, with no remainder to bound.",
)

CORRECTED = Formula(
    "The equation Σ{XᵢYᵢ − β(Xᵢ² − c)} = 0 is unbiased for one known constant c. With that c, give the root β̃.",
    answer="sum(x_i y_i)/(sum(x_i^2) - n t)",
    symbols={"t": (0.1, 0.9)},
    known={"the mean of one term": "beta (c - t)"},
    sample=PAIRS,
    traps=[
        Trap("sum(x_i y_i)/(sum(x_i^2) - t)", "Each of the n terms has its own c."),
        Trap("sum(x_i y_i)/(sum(x_i^2) + n t)", "X² is too large on average, so t must be taken off."),
    ],
    solution="One term has mean βv − β(v + t − c), which is zero for every β if c = t. So β̃ = (ΣXᵢYᵢ)/(ΣXᵢ² − nt). "
    "No normality was used.",
)

VARIANCE = Formula(
    "Find the variance of the normal limit of √n(β̃ − β).",
    answer="((v + t)(s + beta^2 t) + beta^2 t^2)/v^2",
    symbols=MODEL,
    known={"var(Y − βX)": "s + beta^2 t", "the variance of one term": "(v + t) (s + beta^2 t) + beta^2 t^2"},
    traps=[
        Trap("(v + t)(s + beta^2 t)/v^2", "X and Y − βX share the error δ, so they are correlated."),
        Trap("((v + t)(s + beta^2 t) + beta^2 t^2)/(v + t)^2", "The equation's slope has mean −E(X² − t) = −v."),
        Trap("s/v", "That is for a dose measured without error."),
    ],
    solution="""One term is g = X(ε − βδ) + βt. The two factors have variances v + t and s + β²t, and covariance −βt.
Also E(X² − t) = v. By (b), the variance is

    {(v + t)(s + β²t) + β²t²}/v².

With t = 0 this is s/v, as for least squares.""",
)


def repeated(beta: int, v: int, s: int, t: int) -> Blanks:
    variance = (v + t) * (s + beta**2 * t) / v**2
    known = variance + (beta * t / v) ** 2
    return Blanks(
        "Now t is unknown, but each dose has a second reading W, with its own independent N(0, t) error. Let β̂ solve "
        f"ΣWᵢ(Yᵢ − βXᵢ) = 0. When β = {beta}, v = {v}, s = {s} and t = {t}, give the variance of the normal limit of "
        "√n(β̂ − β). Then give the variance in (d) divided by this one.",
        blanks={
            "variance": Number(
                answer=variance,
                traps=[
                    Trap(known, "W has none of X's error, so it is uncorrelated with Y − βX."),
                    Trap((s + beta**2 * t) / (v + t), "The equation's slope has mean −E(WX) = −v."),
                ],
            ),
            "ratio": Number(
                answer=known / variance,
                traps=[Trap(variance / known, "Put the variance in (d) on top.")],
                carry=Carry(["d", "variance"], lambda d, own: value_at(d, beta=beta, v=v, s=s, t=t) / own),
            ),
        },
        solution="One term is W(ε − βδ), whose factors are now independent, and E(WX) = v. So the variance is "
        f"(v + t)(s + β²t)/v² = {number(variance)}. That in (d) is {number(known)}, which is "
        f"{number(known / variance)} "
        "times as large. A second reading of each dose is worth more than knowing t exactly.",
    )


def problem(rng: Generator) -> Problem:
    beta, v, s, t = (int(rng.integers(low, high)) for low, high in ((2, 4), (4, 8), (1, 6), (2, 4)))
    variance = "estimating-equations/The variance of the root"
    parts = [
        Part(NAIVE, marks=2, reread=["wrong-model/The nearest wrong model"]),
        Part(PROVE, marks=6, reread=["large-samples/The key step", variance]),
        Part(CORRECTED, marks=3, reread=["estimating-equations/Unbiased equations"]),
        Part(VARIANCE, marks=5, reread=[variance]),
        Part(repeated(beta, v, s, t), marks=(3, 1), reread=[variance, "estimating-equations/Why the root finds θ"]),
    ]
    return Problem("A dose measured with error", STEM, parts)

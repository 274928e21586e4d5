"""Information: the curvature of the log likelihood, its mean, and the variance of the score."""

from functools import cache
from math import sqrt

import numpy as np

from tui_infer.core.likelihood import Likelihood, SampleFit, family, maximise, simulate
from tui_infer.course.kit import *

CAUCHY = family("cauchy", scale=1)
SAMPLES = 5_000


@exercise("curvature")
def curvature(rng: Generator) -> Blanks:
    n, y = int(rng.choice([20, 25, 40, 50])), int(rng.integers(3, 9))
    j = maximise(family("binomial", trials=n), [y]).information.item()
    return Blanks(
        f"With y successes in n trials, l(θ) = y log θ + (n − y) log(1 − θ). For {y} successes in {n} trials, give the "
        "observed information at the MLE, and the standard error that follows from it.",
        blanks={
            "information": Number(
                answer=j,
                traps=[
                    Trap(-j, "That is the second derivative. Information is minus that, and is positive at a peak."),
                    Trap(j / n, "That is the information in one trial. The sample has n of them."),
                    Trap(1 / j, "That is the variance of the estimate. Information is its reciprocal."),
                ],
            ),
            "se": Number(
                answer=1 / sqrt(j),
                traps=[
                    Trap(1 / j, "That is the variance. Take its square root."),
                    Trap(1 / sqrt(n * j), "The information already counts all n trials, so do not divide by √n again."),
                ],
                carry=Carry(["information"], lambda j: 1 / sqrt(j)),
            ),
        },
        hints=[
            "Differentiate l twice, change the sign, and put in θ̂ = y/n.",
            f"j(θ) = y/θ² + (n − y)/(1 − θ)², and θ̂ = {number(y / n)}. The standard error is 1/√ĵ.",
        ],
        solution=f"j(θ) = y/θ² + (n − y)/(1 − θ)². At θ̂ = y/n = {number(y / n)} this is n/{{θ̂(1 − θ̂)}} = "
        f"{number(j)}, "
        f"so the standard error is 1/√ĵ = {number(j**-0.5)}. Curvature has given back the familiar √{{θ̂(1 − θ̂)/n}}.",
    )


@cache
def fitted(data: str) -> SampleFit:
    if data == "copper":
        return maximise(family("cauchy", scale=0.4), dataset("copper").numbers("ppm"))
    return maximise(family("exponential"), dataset("aircondit").numbers("hours"))


@experiment(
    "parabola",
    Select("sample", "which likelihood to draw", options=("aircraft", "copper"), default="aircraft"),
    Whole("copies", "how many times the data are repeated", default=1, low=1, high=256, stops=(1, 4, 16, 64, 256)),
)
def parabola(sample: str, copies: int) -> Report:
    fit = fitted(sample)
    [(name, estimate)] = fit.estimate.items()
    se = float(fit.se[name]) / sqrt(copies)

    def drop(steps: Array) -> Array:
        return copies * (fit.likelihood.log(**{name: estimate + steps * se}) - fit.loglik)

    steps, (left, right) = np.linspace(-3.2, 3.2, 200), -drop(np.array([-2.0, 2.0]))
    marks = [Curve(estimate + steps * se, drop(steps), "l"), Curve(estimate + steps * se, -(steps**2) / 2, "parabola")]
    caption = f"At θ̂ ± 2 se the parabola drops 2; l drops {left:.2f} (left), {right:.2f} (right)."
    return Report(
        f"θ̂ = {number(estimate, 3)} and ĵ = {se**-2:,.0f}, so the se is {number(se, 3)}.",
        plots=lambda: [Plot(marks, x="θ", y="l(θ) − l(θ̂)", y_range=(-5, 0), caption=caption)],
    )


@exercise("pool")
def pool(rng: Generator) -> Blanks:
    first, gap = int(rng.integers(21, 39)) / 10, int(rng.integers(4, 7)) / 10
    second, weak, strong = round(first + gap, 1), int(rng.choice([4, 9])), int(rng.choice([16, 25]))
    total = weak + strong
    estimate = (weak * first + strong * second) / total
    return Blanks(
        f"Two independent studies of the same θ publish only summaries. One has θ̂ = {first} with observed information "
        f"{weak}; the other has θ̂ = {second} with {strong}. Rebuild each log likelihood as a parabola, and give the "
        "MLE and the observed information for the two together.",
        blanks={
            "MLE": Number(
                answer=estimate,
                traps=[
                    Trap((first + second) / 2, "That counts the studies equally, though one has a sharper peak."),
                    Trap(second, "That ignores the weaker study. Its parabola still pulls the peak towards it."),
                    Trap(
                        np.average([first, second], weights=np.sqrt([weak, strong])),
                        "That weights by 1/se. The curvature of each parabola is its information, 1/se².",
                    ),
                    Trap(
                        (strong * first + weak * second) / total,
                        "That weights by variance. The study with more information must count for more.",
                    ),
                ],
            ),
            "information": Number(
                answer=total, traps=[Trap(total / 2, "Log likelihoods add, so curvatures add: they are not averaged.")]
            ),
        },
        hints=[
            "Log likelihoods of independent studies add. Each is −½ĵ(θ − θ̂)², up to a constant.",
            f"The combined score is {weak}({first} − θ) + {strong}({second} − θ). Find its root and its slope.",
        ],
        solution=f"The two parabolas add to one whose score is {weak}({first} − θ) + {strong}({second} − θ). Its slope "
        f"is −{total}, so the information is {total}. Its root is ({weak} × {first} + {strong} × {second})/{total} = "
        f"{number(estimate)}. Two numbers from each study were enough, and the raw data were never needed.",
    )


@exercise("expected")
def expected() -> Formula:
    return Formula(
        """Each of n independent couples tries until they conceive, with chance θ a cycle. The number of cycles has

    f(y; θ) = θ(1 − θ)^(y − 1),   y = 1, 2, …,

with mean 1/θ. Give the expected information i(θ) in the whole sample.""",
        answer="n/(theta^2 (1 - theta))",
        symbols={"theta": (0.1, 0.9), "n": (2, 50)},
        known={"E(Y)": "1/theta", "l(theta)": "n log(theta) + (sum(y) - n) log(1 - theta)"},
        traps=[
            Trap("-n/(theta^2 (1 - theta))", "That is the mean of the second derivative. Information is minus that."),
            Trap("1/(theta^2 (1 - theta))", "That is the information in one observation. The sample has n."),
            Trap("n/(theta (1 - theta))", "That is for n trials. Here each couple has 1/θ trials on average."),
            Trap("n/theta^2 + n/(theta (1 - theta)^2)", "The power of 1 − θ is y − 1, whose mean is 1/θ − 1."),
            Trap("theta^2 (1 - theta)/n", "That is 1/i(θ), the approximate variance of θ̂."),
        ],
        hints=[
            "Find j(θ) for one couple. It is linear in y, so its mean is easy.",
            "It is 1/θ² + (y − 1)/(1 − θ)². Replace y by 1/θ, and remember that there are n couples.",
        ],
        solution="""For one couple u = 1/θ − (y − 1)/(1 − θ), so j = 1/θ² + (y − 1)/(1 − θ)². As E(Y − 1) = (1 − θ)/θ,

    i(θ) = n[1/θ² + 1/{θ(1 − θ)}] = n/{θ²(1 − θ)}.

That is the information in one trial, 1/{θ(1 − θ)}, times the expected number of trials, n/θ.""",
    )


@exercise("free-variance")
def free_variance() -> Formula:
    return Formula(
        """A positive Y has the Rayleigh density

    f(y; θ) = (y/θ) exp{−y²/(2θ)}.

Use the score's zero mean, and the information identity, to find var(Y²) without doing an integral.""",
        answer="4 theta^2",
        called=["var(Y^2)"],
        symbols={"theta": (0.3, 5)},
        known={"l(theta)": "log(y/theta) - y^2/(2 theta)", "E(Y^2)": "2 theta", "i": "1/theta^2"},
        traps=[
            Trap("1/theta^2", "That is the variance of the score, in which Y² is divided by 2θ²."),
            Trap("2", "A constant factor comes out of a variance squared: the score has variance var(Y²)/(2θ²)²."),
            Trap("8 theta^2", "That is E(Y⁴). Take off the square of E(Y²)."),
            Trap("2 theta", "That is E(Y²). You need it for the mean of j, which is then the variance of the score."),
        ],
        hints=[
            "The score is u = −1/θ + Y²/(2θ²). Its mean gives E(Y²), and its variance is a multiple of var(Y²).",
            "E(Y²) = 2θ, and j = −1/θ² + Y²/θ³. Set var(u) equal to E(j).",
        ],
        solution="""The score u = −1/θ + Y²/(2θ²) has mean zero, so E(Y²) = 2θ. Then j = −1/θ² + Y²/θ³ has mean 1/θ². \
By the identity,

    var(Y²)/(4θ⁴) = var(u) = E(j) = 1/θ²,

so var(Y²) = 4θ². Two derivatives have done the work of two integrals.""",
    )


@experiment(
    "identity",
    Real(
        "spread",
        "the true scale, which the model takes to be 1",
        default=2,
        low=0.25,
        high=4,
        stops=(0.25, 0.5, 1, 2, 4),
    ),
    Whole("n", "the size of each sample", default=10, low=1, high=40, stops=(1, 2, 5, 10, 20, 40)),
    SEED,
)
def identity(spread: float, n: int, seed: int) -> Report:
    likelihood = Likelihood(CAUCHY, spread * simulate(CAUCHY, {"location": 0}, n, SAMPLES, default_rng(seed)))
    count = np.arange(1, SAMPLES + 1)
    variance = np.cumsum(likelihood.score(location=0) ** 2) / count  # by symmetry U has mean zero at any spread
    curvature = np.cumsum(likelihood.observed_information(location=0)) / count
    shown = np.unique(np.geomspace(10, SAMPLES, 150).astype(int)) - 1
    marks: list[Mark] = [
        Curve(count[shown], variance[shown], "var U"),
        Curve(count[shown], curvature[shown], "mean j"),
        HLine(n / 2, "n/2"),
    ]
    top = 1.5 * max(variance[-1], curvature[-1], n / 2)
    caption = f"The variance of U settles at {variance[-1] / curvature[-1]:.1f} times the mean of j."
    return Report(
        f"Over {SAMPLES:,} samples, U has variance {variance[-1]:.2f} and j has mean {curvature[-1]:.2f}.",
        plots=lambda: [Plot(marks, x="samples so far", y="estimate", x_log=True, y_range=(0, top), caption=caption)],
    )


def judge_flatness(y: Array) -> str | None:
    if y.size != 4:
        raise UserError(f"give four readings, not {y.size}.")
    likelihood = Likelihood(CAUCHY, y)
    slope, j = likelihood.score(location=0).item(), likelihood.observed_information(location=0).item()
    if not abs(slope) <= 0.01:
        return f"U(0) = {number(slope, 3)}, so the pulls do not balance at 0."
    if j <= 0:
        return f"j(0) = {number(j, 3)}. It must be positive, for 0 to be a peak with some curvature."
    return None if j < 0.2 else f"j(0) = {number(j, 3)}: the peak is still too sharp."


@exercise("unlucky")
def unlucky() -> Task:
    return Task(
        """In the Cauchy model with τ = 1, a reading y contributes

    2y/(1 + y²) to U(0),   and   2(1 − y²)/(1 + y²)² to j(0).

Four readings have expected information 2. Give four that bring less than a tenth of that: U(0) must be zero, to \
within 0.01, and j(0) between 0 and 0.2.""",
        start="-0.5 -0.2 0.2 0.5",
        example="-1 -0.95 0.95 1",
        judge=judge_flatness,
        hints=[
            "Readings in pairs ±y make the score zero. Where does a reading add nothing to j?",
            "It adds nothing at y = ±1, and a little just inside.",
        ],
        solution="Take ±1 and ±0.95. The pulls cancel in pairs, and j(0) = 0.108. Four readings at 0 would have given "
        "8. Samples of one size can differ enormously in what they tell, and only the observed information shows it.",
    )


@exercise("which-information")
def which_information() -> Choice:
    return Choice(
        "You are planning a study, and must choose n so that θ̂ will have a standard error of about 0.1. One "
        "observation has expected information i₁(θ). Which calculation can you make now?",
        options=[
            Option(
                "Guess θ, and solve n i₁(θ) = 100.",
                "Expected information needs no data, only a plausible θ. A standard error of 0.1 is a variance of "
                "1/100.",
                right=True,
            ),
            Option(
                "Guess θ, and solve n i₁(θ) = 10.",
                "Information is the reciprocal of a variance, not of a standard error. That would give 0.32.",
            ),
            Option(
                "Solve ĵ = 100 for n, since observed information is the more relevant kind.",
                "It is the more relevant afterwards. But ĵ is a function of data that you do not yet have.",
            ),
            Option(
                "Guess θ, and make the variance of the score as small as 1/100.",
                "The variance of the score is the information, so it must be large. It is θ̂ whose variance is small.",
            ),
        ],
        hints=["Which kind of information exists before the data do? And how large must it be?"],
        solution="A standard error of 0.1 needs information 1/0.1² = 100. Beforehand only its mean n i₁(θ) is "
        "available, at a guessed θ. Plan with i, and report with ĵ.",
    )


@exercise("identity-proof")
def identity_proof() -> Proof:
    blank = formulas_in({"f": (0.3, 3), "a": (-3, 3), "b": (-3, 3)}, defined={"U": "a/f"})
    return Proof(
        "Y has density f(y; θ), score U and observed information j. Write a = ∂f/∂θ and b = ∂²f/∂θ². By expressing U "
        "and j in terms of f, a and b, prove that var(U) = E(j) in a regular model.",
        conditions={
            "smooth": "∫ f dy may be differentiated twice in θ under the sign",
            "true": "Y has density f(y; θ), at the θ where U and j are taken",
            "large": "The sample is large",
            "independent": "The observations are independent",
        },
        steps=[
            TrueStep(
                "areas",
                "Differentiate ∫ f dy = 1 once, and again: ∫ a dy and ∫ b dy both equal ___.",
                formula=blank("0", Trap("1", "The right side is differentiated too.")),
                uses="smooth",
                may_use="true",
            ),
            TrueStep(
                "curve",
                "Differentiate U = a/f by the quotient rule, and change the sign: j = ___.",
                formula=blank(
                    "a^2/f^2 - b/f",
                    Trap("b/f - a^2/f^2", "That is ∂U/∂θ. The information is minus that."),
                    Trap("-b/f", "The f below depends on θ too, and gives a second term."),
                ),
            ),
            TrueStep(
                "cancel",
                "In a mean, the density cancels a divisor f: E(a/f) = ∫ a dy and E(b/f) = ∫ b dy.",
                uses="true",
                may_use="smooth",
            ),
            TrueStep("centred", "By the value of ∫ a dy, the variance of U = a/f equals E(U²).", after="areas cancel"),
            TrueStep(
                "mean", "Take the mean of j. By the value of ∫ b dy, what is left is E(U²).", after="areas cancel curve"
            ),
            TrueStep("end", "The two have the same value, so var(U) = E(j).", after="centred mean"),
            FalseStep(
                "The second derivative of log f is b/f, so j = ___.",
                "The first derivative is a/f, and both a and f depend on θ. The quotient rule gives two terms.",
                formula=blank("-b/f"),
            ),
            FalseStep(
                "E(U²) is the square of E(U), and so equals ___.",
                "The mean of a square exceeds the square of the mean, by the variance: the very thing that we want.",
                formula=blank("0"),
                uses="true",
            ),
            FalseStep(
                "By the law of large numbers j is its own mean, so j = U² in every sample.",
                "Only the means agree. For a normal mean j is constant, while U² varies however large n is.",
                uses="large independent",
            ),
        ],
        hints=[
            "U is a/f. Differentiate it again, and look for U² in the result.",
            "The other term in j has a mean that is a derivative of ∫ f dy.",
        ],
        solution="In every sample, U² − j = b/f. Its mean is the second derivative of the area under f, and that area "
        "is always 1. Neither independence nor a large sample was needed, but the f that cancels must be the true one.",
    )

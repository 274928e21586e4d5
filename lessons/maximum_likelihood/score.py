"""The score: the slope of the log likelihood, the equation that it gives, and why its mean is zero."""

import numpy as np

from tui_infer.core.distributions import Gamma
from tui_infer.core.likelihood import Likelihood, family, maximise
from tui_infer.course.kit import *

COPPER = dataset("copper").numbers("ppm")
COPPER_MODEL = family("cauchy", scale=0.4)
SAMPLES = 20_000


@exercise("one-score")
def one_score() -> Formula:
    return Formula(
        """A wave height y > 0 has the Rayleigh density

    f(y; θ) = (y/θ) exp{−y²/(2θ)}.

Give the score of this one observation.""",
        answer="y^2/(2 theta^2) - 1/theta",
        symbols={"theta": (0.5, 4), "y": (0.2, 5)},
        called=["l'", "dl/dtheta"],
        known={"l(theta)": "log(y/theta) - y^2/(2 theta)"},
        traps=[
            Trap("1/y - y/theta", "That differentiates in y. The data stay fixed: it is θ that moves."),
            Trap("y^2/(2 theta^2)", "The factor 1/θ in front depends on θ too, and gives a term of its own."),
            Trap("-y^2/(2 theta^2) - 1/theta", "Mind the second sign: the derivative of −1/θ is +1/θ²."),
            Trap(
                "(y/theta) exp(-y^2/(2 theta)) (y^2/(2 theta^2) - 1/theta)",
                "That is the derivative of the density. Take the logarithm first.",
            ),
        ],
        hints=["Take logarithms, then hold y fixed.", "Differentiate log y − log θ − y²/(2θ) with respect to θ."],
        solution="""The log density is log y − log θ − y²/(2θ). The first term is free of θ, so

    u = −1/θ + y²/(2θ²) = (y² − 2θ)/(2θ²).

A wave with y² above 2θ pulls θ up, and a smaller one pulls it down.""",
    )


@exercise("solve")
def solve(rng: Generator) -> Blanks:
    n, trial = int(rng.choice([12, 15, 18])), int(rng.choice([2, 3]))
    total = float(rng.choice([3.2, 3.5, 9.6, 10.4]))
    slope = n / trial - total
    return Blanks(
        f"Insurance claims, in millions, are independent with the Pareto density θy^(−θ − 1) for y > 1. The natural "
        f"logarithms of {n} claims add up to {total}. Give the sample's score at θ = {trial}, and then the MLE.",
        blanks={
            "score": Number(
                answer=slope,
                traps=[
                    Trap(1 / trial - total, "Every claim brings its own 1/θ, so the sum has n/θ."),
                    Trap(n / trial + total, "The power of y is −θ − 1, so the logarithms enter with a minus sign."),
                ],
            ),
            "MLE": Number(answer=n / total, traps=[Trap(total / n, "That is the mean of log y, which is 1/θ̂.")]),
        },
        hints=[
            "Write the log density of one claim, differentiate it in θ, and add over the claims.",
            "The log density is log θ − (θ + 1) log y, so U(θ) = n/θ − Σ log yᵢ.",
        ],
        solution=f"U(θ) = n/θ − Σ log yᵢ = {n}/θ − {total}. So U({trial}) = {number(slope)}, and U is zero at θ̂ = "
        f"{n}/{total} = {number(n / total)}. The sign of the score had already told you that θ̂ is "
        f"{'above' if slope > 0 else 'below'} {trial}.",
    )


@figure("pulls")
def pulls() -> Plot:
    centre, y = maximise(COPPER_MODEL, COPPER).estimate["location"], np.geomspace(1.5, 30, 600)
    curve, readings = (Likelihood(COPPER_MODEL, each).unit_scores(location=centre)[:, 0] for each in (y, COPPER))
    wild = readings[COPPER.argmax()]
    return Plot(
        [Curve(y, curve, "Cauchy"), Points(COPPER, readings, "readings"), HLine(0)],
        x="reading y (ppm)",
        x_log=True,
        y=f"pull on θ = {number(centre, 3)}",
        caption=f"No reading can pull harder than 2.5. The one at 28.95 pulls with {number(wild, 2)}.",
    )


def judge_balance(y: Array) -> str | None:
    if y.size != 3:
        raise UserError(f"give three readings, not {y.size}.")
    if not y.mean() >= 10:
        return f"Their mean is {number(y.mean())}. It must be at least 10."
    slope = Likelihood(family("cauchy", scale=1), y).score(location=0).item()
    return None if abs(slope) <= 0.01 else f"U(0) = {number(slope, 3)}: the pulls do not yet cancel."


@exercise("balance")
def balance() -> Task:
    return Task(
        "In the Cauchy model with τ = 1, a reading y has score 2(y − θ)/{1 + (y − θ)²}. Give three readings whose "
        "mean is at least 10, but whose total score at θ = 0 is zero, to within 0.01.",
        start="-1 2 29",
        example="-0.5 0.5 1000",
        judge=judge_balance,
        hints=[
            "The mean needs one large reading. How hard does a very large one pull?",
            "Its pull is about 2/y. Make that tiny, and let the other two cancel each other.",
        ],
        solution="Take −0.5, 0.5 and 1000. The first two pull with −0.8 and 0.8, and the third with 0.002. The mean is "
        "333, yet the score equation is all but solved at 0. Under a normal model it is solved only at the mean.",
    )


@experiment(
    "many-scores",
    Whole("n", "the size of each sample", default=5, low=3, high=500, stops=(3, 5, 10, 20, 50, 100, 500)),
    Whole("curves", "how many samples to draw in the plot", default=5, low=1, high=30, stops=(1, 2, 5, 8, 15, 30)),
    SEED,
)
def many_scores(n: int, curves: int, seed: int) -> Report:
    means = Gamma(n, n).sample(default_rng(seed), SAMPLES)  # the score depends on a sample only through its mean
    theta, drawn = np.linspace(0.3, 2.2, 120), means[:curves]
    marks: list[Mark] = [Curve(theta, n / theta - n * mean, "U(θ)") for mean in drawn]
    marks += [Points(1 / drawn, np.zeros(curves), "θ̂"), VLine(1, "truth"), HLine(0)]
    heights = n - n * means
    noise = 2 * heights.std() / np.sqrt(SAMPLES)
    above = np.count_nonzero(heights[:curves] > 0)
    caption = f"At the truth, U is above zero in {above} of {plural(curves, 'sample')} shown."
    return Report(
        f"Over {SAMPLES:,} samples, U(1) averages {number(round(heights.mean(), 2))} ± {noise:.2f} and θ̂ "
        f"averages {np.mean(1 / means):.2f}.",
        plots=lambda: [Plot(marks, x="θ", y="score", x_range=(0.3, 2.2), y_range=(-0.8 * n, 0.8 * n), caption=caption)],
    )


@exercise("free-mean")
def free_mean() -> Formula:
    return Formula(
        """Households with no case of a disease never come to notice. In the others the number of cases has

    f(y; θ) = θʸ/{y! (exp(θ) − 1)},   y = 1, 2, …

Use the fact that the score has mean zero to find E(Y), without summing a series.""",
        answer="theta exp(theta)/(exp(theta) - 1)",
        symbols={"theta": (0.2, 4)},
        known={"l(theta)": "y log(theta) - log(exp(theta) - 1)"},
        traps=[
            Trap("theta", "That is the mean when zeros are seen too. Without them it must be larger."),
            Trap("theta/(exp(theta) - 1)", "The chain rule gives log{exp(θ) − 1} a factor exp(θ) on top."),
            Trap("exp(theta)/(exp(theta) - 1)", "That is E(Y)/θ. One step remains."),
        ],
        hints=[
            "Find the score of one observation. It is linear in y.",
            "It is y/θ − exp(θ)/{exp(θ) − 1}. Take its expectation, and set that to zero.",
        ],
        solution="""The log density is y log θ − log{exp(θ) − 1} − log y!, so

    0 = E(u) = E(Y)/θ − exp(θ)/{exp(θ) − 1}.

Hence E(Y) = θ/{1 − exp(−θ)}. The score equation sets ȳ equal to this same function of θ.""",
    )


@exercise("off-target")
def off_target(rng: Generator) -> Number:
    n, truth, trial = int(rng.choice([20, 30, 50])), float(rng.choice([0.3, 0.4, 0.6])), float(rng.choice([0.2, 0.9]))
    answer = n * (truth - trial) / (trial * (1 - trial))
    return Number(
        f"With Y successes in n = {n} independent trials, the score is U(θ) = (Y − nθ)/{{θ(1 − θ)}}. The true chance "
        f"of success is {truth}. Give the mean, over repeated samples, of U({trial}).",
        answer=answer,
        traps=[
            Trap(0, "The mean is zero only when the score is taken at the value that generated the data."),
            Trap(
                n * (truth - trial) / (truth * (1 - truth)),
                "The denominator belongs to the point where U is taken. The truth enters only through E(Y).",
            ),
        ],
        hints=["Put the trial value into U. Only Y is then random.", f"E(Y) = {n} × {truth}."],
        solution=f"E(Y) = {number(n * truth)}, so the mean is ({number(n * truth)} − {number(n * trial)})/"
        f"{number(trial * (1 - trial))} = {number(answer)}. It is {'positive' if answer > 0 else 'negative'}: on "
        "average the score points from a wrong value towards the true one.",
    )


@exercise("which-regular")
def which_regular() -> Choice:
    return Choice(
        "In which of these models does the score, taken at the true θ, have mean zero?",
        several=True,
        options=[
            Option(
                "Y has density exp(θ − y) for y > θ.",
                "The lower end of the support moves with θ. The score is 1 for every possible y, so its mean is 1.",
            ),
            Option(
                "Y is Cauchy with centre θ, so that Y itself has no mean.",
                "The support is fixed, and the score is bounded and odd in Y − θ.",
                right=True,
            ),
            Option(
                "Y is said to be N(θ, 1), but really has mean θ and a skew distribution.",
                "The score is Y − θ, so only the mean has to be right.",
                right=True,
            ),
            Option(
                "Y is said to be N(0, θ), but really has variance θ and mean 1.",
                "The score is (Y² − θ)/(2θ²), and here E(Y²) = θ + 1. The proof assumed that the model is true.",
            ),
        ],
        hints=[
            "The proof needs a true model and a fixed support. Where one is missing, work the mean out directly.",
            "The scores in (a), (c) and (d) are 1, Y − θ and (Y² − θ)/(2θ²).",
        ],
        solution="In (a) the support moves, and the score is always 1. Model (b) is regular. In (c) and (d) the model "
        "is wrong, so the proof is silent and we must look: Y − θ still has mean zero, but Y² − θ has mean 1. A score "
        "can survive some faults in a model and not others.",
    )


@exercise("mean-proof")
def mean_proof() -> Proof:
    blank = formulas_in({"c": (0.2, 3), "d": (-3, 3), "U": (-3, 3), "f": (0.2, 3)})
    return Proof(
        "Y has a smooth density f(y; θ) on 0 < y < b(θ), and score U. Write d for b′(θ), and c for the density at "
        "y = b. Find E(U) at the true θ, and so prove that it is zero if the support is fixed.",
        conditions={
            "density": "f is a density on (0, b) for every θ",
            "smooth": "f and b have continuous derivatives in θ, up to the ends of the support",
            "true": "Y is generated by the θ at which U is taken",
            "peak": "The likelihood has a single peak",
        },
        steps=[
            TrueStep(
                "area",
                "The area under f is the same for every θ, so its derivative in θ is ___.",
                formula=blank("0", Trap("1", "That is the area. It does not change with θ.")),
                uses="density",
                may_use="smooth",
            ),
            TrueStep(
                "ends",
                "By Leibniz's rule, the derivative in θ of the area under f is ∫ ∂f/∂θ dy + ___.",
                formula=blank(
                    "c d",
                    Trap("c", "The end moves at the rate d, which need not be 1."),
                    Trap("0", "The upper end moves, and sweeps out area."),
                ),
                uses="smooth",
                may_use="density",
            ),
            TrueStep(
                "chain",
                "U is the derivative of log f. So, on the support, ∂f/∂θ = ___.",
                formula=blank("U f", Trap("U / f", "The derivative of log f is (∂f/∂θ)/f. Multiply by f.")),
            ),
            TrueStep(
                "mean",
                "With that form for ∂f/∂θ, its integral over the support is E(U).",
                after="chain",
                uses="true",
                may_use="density smooth",
            ),
            TrueStep(
                "end",
                "Equate the two forms of the area's derivative: E(U) = ___. If b is fixed, this is zero.",
                after="area ends mean",
                formula=blank("-c d", Trap("c d", "The two terms add to zero, so they have opposite signs.")),
            ),
            FalseStep(
                "In every sample U is zero at θ̂. So at the true θ, E(U) = ___.",
                "θ̂ changes with the sample, and the true θ does not. Nor need θ̂ be a root, if the support moves.",
                formula=blank("0"),
                uses="peak",
            ),
            FalseStep(
                "f is smooth, so the derivative of its area is just ∫ ∂f/∂θ dy, whatever b does.",
                "That forgets the moving end. For the uniform on (0, θ) the area is constant, but the integral is "
                "−1/θ.",
                uses="smooth",
            ),
            FalseStep(
                "The mean of log f is the log of the area under f, which is ___.",
                "The mean of log f is ∫ (log f) f dy. It is not log ∫ f dy, and it usually changes with θ.",
                formula=blank("0"),
                uses="density",
            ),
        ],
        hints=[
            "Differentiate the area under f. It changes with the height of f, and with the position of its end.",
            "When θ rises by h, the end adds a strip of height c and width d × h.",
        ],
        solution="What the area gains at its moving end it must lose from its height, and the mean of the score "
        "measures that loss. For the uniform on (0, θ), c = 1/θ and d = 1. If c = 0, even a moving support does "
        "no harm to the mean.",
    )

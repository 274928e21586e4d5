"""Three kinds of family: transformation, mixture and exponential."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.course.kit import *

WAITS = dataset("faithful").numbers("waiting")
EDGES = np.arange(40.5, 101, 3)
SHORT, LONG, LONG_SHARE = Normal(54.6, 5.9), Normal(80.1, 5.9), 0.64
Phi = Normal().cdf


def mixture(y: Array, first: Normal, second: Normal, weight: float) -> Array:
    return (1 - weight) * first.density(y) + weight * second.density(y)


@figure("waits")
def waits() -> Plot:
    return Plot(
        [Histogram(WAITS, bins=EDGES)],
        x="wait (minutes)",
        y="density",
        caption="The waits have two humps, near 54 and 80 minutes, with a valley between.",
    )


@exercise("log-scale")
def log_scale() -> Formula:
    return Formula(
        "Y is exponential with mean θ, so its density is (1/θ) exp(−y/θ): a scale family. Find the density of "
        "X = log Y, in terms of x and μ = log θ.",
        answer="exp(x - mu - exp(x - mu))",
        symbols={"x": (-1, 1), "mu": (-1, 1)},
        known={"dy/dx": "exp(x)", "F(x)": "1 - exp(-exp(x - mu))"},
        called=["f(x)", "f_X(x)"],
        traps=[
            Trap("exp(-mu - exp(x - mu))", "That leaves out the Jacobian, dy/dx = exp(x)."),
            Trap("exp(-x - mu - exp(x - mu))", "The Jacobian is upside down: multiply by dy/dx, not dx/dy."),
            Trap("1 - exp(-exp(x - mu))", "That is the distribution function. Differentiate it."),
        ],
        hints=[
            "Put y = exp(x) and θ = exp(μ), and multiply by dy/dx.",
            "Or differentiate pr(X ≤ x) = 1 − exp(−y/θ), where y/θ = exp(x − μ).",
        ],
        solution="""With y = exp(x), the Jacobian is dy/dx = y, and y/θ = exp(x − μ). So the density is

    (y/θ) exp(−y/θ) = exp{(x − μ) − exp(x − μ)}.

It depends on x − μ alone. Taking logs turns any scale family of positive variables into a location family.""",
    )


@exercise("which-transform")
def which_transform() -> Choice:
    return Choice(
        "Which of these are location, scale or location-scale families? Choose all that apply.",
        options=[
            Option("Uniform between 0 and θ", "Y = θU, where U is uniform on (0, 1): a scale family.", right=True),
            Option("Poisson, with mean θ", "Shift or stretch a count by a fraction, and it is no longer a count."),
            Option("N(θ, θ²), for θ > 0", "Y = θZ, where Z is N(1, 1): a scale family.", right=True),
            Option(
                "Gamma, with unknown shape θ and scale 1",
                "Its skewness changes with θ. No shift or stretch changes a skewness.",
            ),
            Option(
                "Uniform between two unknown ends",
                "Y = μ + τU, where μ is the lower end and τ the length: a location-scale family.",
                right=True,
            ),
        ],
        several=True,
        hints=["Can you write Y as θ + e, θe or μ + τe, where the distribution of e has no parameter?"],
        solution="The two uniforms and N(θ, θ²) each come from one fixed distribution, moved or stretched. In the "
        "Poisson and the gamma, the parameter changes the shape itself.",
    )


@exercise("moments")
def moments(rng: Generator) -> Blanks:
    share, sd = float(rng.choice([0.1, 0.2, 0.3, 0.4])), int(rng.choice([2, 5]))
    low, gap = 10 * int(rng.integers(2, 6)), int(rng.choice([10, 15, 20]))
    mean, between = low + share * gap, share * (1 - share) * gap**2
    square = sd**2 + (1 - share) * low**2 + share * (low + gap) ** 2
    return Blanks(
        f"With probability {share} a part comes from an old machine, and its length is normal with mean {low + gap}. "
        f"Otherwise it is normal with mean {low}. The standard deviation is {sd} for each machine. Give the mean and "
        "the variance of the length of a random part.",
        blanks={
            "mean": Number(answer=mean, traps=[Trap(low + (1 - share) * gap, "The weights are the wrong way round.")]),
            "variance": Number(
                answer=sd**2 + between,
                carry=Carry(["mean"], lambda mean: square - mean**2),
                traps=[
                    Trap(sd**2, "That is the variance within a machine. Add the variance between their means."),
                    Trap(between, "That is the variance between the machines. Add the variance within one."),
                    Trap(
                        sd**2 * (share**2 + (1 - share) ** 2),
                        "That is for a weighted average of two lengths. A part comes from one machine or the other.",
                    ),
                ],
            ),
        },
        hints=[
            "Condition on the machine. The variance has a part within machines and a part between them.",
            f"The machine's mean is {low} plus {gap} times a 0-or-1 variable, whose variance is θ(1 − θ).",
        ],
        solution=f"The mean is {low} + {share} × {gap} = {number(mean)}. The variance is {sd}² + {share} × "
        f"{number(1 - share)} × {gap}² = {number(sd**2 + between)}. The gap between the machines supplies "
        f"{100 * between / (sd**2 + between):.0f}% of it.",
    )


def other_errors(rng: Generator) -> dict[str, object]:
    sd = rng.integers(3, 7)
    return {"share": rng.choice([0.05, 0.1, 0.2]), "sd": sd, "x": sd + rng.integers(2, 4)}


@exercise("tail", draw=other_errors)
def tail(share: float = 0.1, sd: int = 5, x: int = 6) -> Number:
    rest, wide = 1 - share, Phi(-x / sd)
    variance = rest + share * sd**2
    normal = Phi(-x / sqrt(variance))
    return Number(
        f"An error is N(0, 1) with probability {rest:g}, and otherwise N(0, {sd**2}), with standard deviation {sd}. "
        f"Find the probability that it exceeds {x}. You can type Phi(x) for the standard normal distribution function.",
        answer=rest * Phi(-float(x)) + share * wide,
        traps=[
            Trap(
                normal,
                f"That takes the mixture to be normal, with its variance of {variance:g}. A mixture of normals is not "
                "normal.",
            ),
            Trap(
                Phi(-x / sqrt(rest**2 + (share * sd) ** 2)),
                f"That is for {rest:g}Y₀ + {share:g}Y₁, which is normal. Mix the densities, not the values.",
            ),
            Trap(wide, f"That is for the wide component alone, which supplies one error in {1 / share:g}."),
            Trap(2 * share * wide, f"That counts errors below −{x} as well."),
        ],
        hints=[
            "Find the probability for each component.",
            f"Then weight the two probabilities by {rest:g} and {share:g}.",
        ],
        solution=f"It is {rest:g} Φ(−{x}) + {share:g} Φ(−{x}/{sd}). The first term is negligible, and the second is "
        f"{number(share * wide, 3)}. A normal with the same mean and variance, N(0, {variance:g}), gives only "
        f"{number(normal, 2)}. Mixing makes long tails.",
    )


@experiment(
    "interpolate",
    Real("weight", "the weight on the second density", default=0.5, low=0, high=1, step=0.1),
    Real("gap", "the mean of the second density", label="its mean", default=5, low=0, high=8, step=1),
    Real("sd", "its standard deviation", label="its sd", default=1, low=0.5, high=3, step=0.5),
)
def interpolate(weight: float, gap: float, sd: float) -> Report:
    precision = 1 - weight + weight / sd**2
    on_logs = Normal(weight * gap / sd**2 / precision, 1 / sqrt(precision))
    y = np.linspace(min(-3.5, gap - 3.5 * sd), max(3.5, gap + 3.5 * sd), 401)
    mixed = mixture(y, Normal(), Normal(gap, sd), weight)
    humps = np.count_nonzero(np.diff(np.sign(np.diff(mixed)).clip(0)) < 0)
    spread = sqrt(1 - weight + weight * sd**2 + weight * (1 - weight) * gap**2)
    return Report(
        f"On log f the result is normal, with mean {number(on_logs.mean, 3)} and sd {number(on_logs.sd, 3)}.",
        plots=lambda: [
            Plot(
                [Curve(y, on_logs.density(y), "on log f"), Curve(y, mixed, "on f")],
                x="y",
                y="density",
                caption=f"On f it has {'two humps' if humps > 1 else 'one hump'}, with mean "
                f"{number(weight * gap, 3)} and sd {number(spread, 3)}.",
            )
        ],
    )


@exercise("normaliser", draw=lambda rng: {"r": rng.integers(4, 10)})
def normaliser(r: int = 3) -> Blanks:
    rate = f"1 + {r - 1}φ"
    return Blanks(
        f"Take f₀(y) = exp(−y) and f₁(y) = {r} exp(−{r}y), for y > 0, and let "
        "log f = (1 − φ) log f₀ + φ log f₁ − k(φ). "
        "Find the k(φ) that makes f a density, and the number that φ must exceed for that to be possible. Leave "
        "any logarithm as it stands.",
        blanks={
            "k": Formula(
                answer=f"phi log({r}) - log(1 + {r - 1} phi)",
                symbols={"phi": (-0.8 / (r - 1), 3)},
                traps=[
                    Trap(f"-log(1 + {r - 1} phi)", f"The factor {r} in f₁ is raised to the power φ too."),
                    Trap(
                        f"log(1 + {r - 1} phi) - phi log({r})",
                        "k is subtracted, so it is the log of the area, not minus it.",
                    ),
                    Trap(f"{r}^phi / (1 + {r - 1} phi)", "That is the area itself. k is its logarithm."),
                ],
            ),
            "bound": Number(
                answer=-1 / (r - 1),
                bound="lower",
                traps=[Trap(0, "A mixture stops at 0. Here φ can go on for as long as the area is finite.")],
            ),
        },
        hints=[
            "k(φ) is the log of the area under f₀^(1 − φ) f₁^φ.",
            f"That function is {r}^φ exp{{−({rate})y}}. When is its area finite?",
        ],
        solution=f"The product is {r}^φ exp{{−({rate})y}}, with area {r}^φ/({rate}) provided that φ > −1/{r - 1}. So "
        f"k(φ) = φ log {r} − log({rate}), and f is exponential with rate {rate}. Two members have generated every "
        "exponential distribution, including those that do not lie between them.",
    )


@figure("two-fits")
def two_fits() -> Plot:
    y = np.linspace(EDGES[0], EDGES[-1], 200)
    marks: list[Mark] = [
        Curve(y, mixture(y, SHORT, LONG, LONG_SHARE), "mixture"),
        Curve(y, Normal(WAITS.mean(), WAITS.std(ddof=1)).density(y), "one normal"),
        Histogram(WAITS, "waits", EDGES),
    ]
    caption = "The mixture follows both humps. The single normal peaks beside the valley."
    return Plot(marks, x="wait (minutes)", y="density", caption=caption)


@exercise("label")
def label(rng: Generator) -> Number:
    y = int(rng.choice([63, 64, 65, 66, 68, 69]))
    z = (y - np.array([54.6, 80.1])) / 5.9
    short, long = Normal().density(z)

    def long_share(densities: Array) -> float:
        return float(0.64 * densities[1] / (densities @ [0.36, 0.64]))

    answer = long_share(Normal().density(z))
    return Number(
        "A geyser's wait is of the long kind with probability 0.64, and is then N(80.1, 5.9²). Otherwise it is "
        f"N(54.6, 5.9²). One wait lasts {y} minutes. What is the probability that it is of the long kind? You can "
        "type dnorm(x) for the standard normal density.",
        answer=answer,
        also=[long_share(Normal().density(z.round(places))) for places in (2, 3)],  # as with printed tables
        traps=[
            Trap(long / (short + long), "That treats the two kinds as equally common. Weight each density."),
            Trap(0.64, "That is the probability before the length is known."),
            Trap(1 - answer, "That is the probability of the short kind."),
        ],
        hints=[
            "The kind is the hidden label. Use Bayes' theorem, with the weights as its prior.",
            f"Compare 0.64 dnorm(({y} − 80.1)/5.9) with 0.36 dnorm(({y} − 54.6)/5.9).",
        ],
        solution=f"The factor 1/5.9 is common to both densities. The long kind has 0.64 × {number(long)}, and the "
        f"short kind 0.36 × {number(short)}. The first is {number(answer, 3)} of their sum. In the valley the label "
        "stays uncertain, which is why we cannot simply split the sample in two and fit each half.",
    )

"""Laplace's method: its error, its dependence on the scale, and its uses for a posterior."""

from math import exp, gamma, lgamma, log, pi, sqrt

import numpy as np

from tui_infer.core.higher_order import Peak, peak
from tui_infer.course.kit import *

SHARE = 0.3
TRIALS = np.geomspace(10, 10_000, 40)


@exercise("two-sided")
def two_sided() -> Formula:
    return Formula(
        "Let h(x) = −x − b²/x for x > 0, where b > 0. Find Laplace's approximation, for large n, to the integral of "
        "exp{n h(x)} over x > 0. Such integrals arise when a normal variance is averaged over a gamma prior.",
        answer="sqrt(pi b/n) exp(-2 n b)",
        symbols={"n": (1, 6), "b": (0.2, 1.5)},
        known={"h(x)": "-x - b^2/x", "x_hat": "b", "c": "2/b"},
        traps=[
            Trap("sqrt(pi b) exp(-2 n b)", "The curvature of the log integrand is n times that of h."),
            Trap("sqrt(4 pi n/b) exp(-2 n b)", "Divide by the curvature: a sharper peak has less area."),
            Trap("sqrt(2 pi b/n) exp(-2 n b)", "The second derivative of 1/x is 2/x³. A factor 2 is lost."),
            Trap("sqrt(pi b/n)", "That is the width alone. Multiply by the height of the peak."),
        ],
        hints=[
            "Find the peak x̂ of h, its height, and the curvature c = −h″(x̂).",
            "h′ = −1 + b²/x² and h″ = −2b²/x³. The area is about exp{n h(x̂)} √{2π/(nc)}.",
        ],
        solution="h′ = −1 + b²/x² is zero at x̂ = b, where h = −2b and c = 2b²/b³ = 2/b. So the integral is about "
        "exp(−2nb) √(πb/n). Its exact value needs a Bessel function.",
    )


def factorial_peak(n: int, power: float) -> Peak:
    """The peak of the integrand of n! on the scale u = x^power, or u = log x if the power is 0."""
    if power == 0:
        return peak(lambda u: ((n + 1) * u - exp(u), n + 1 - exp(u), -exp(u)), 0)
    k = 1 / power

    def g(u: float) -> tuple[float, float, float]:
        m = k * (n + 1) - 1
        return log(k) + m * log(u) - u**k, m / u - k * u ** (k - 1), -m / u**2 - k * (k - 1) * u ** (k - 2)

    return peak(g, 1, (0, np.inf))


POWERS = {"x": 1, "√x": 0.5, "log x": 0}


@experiment(
    "scales",
    Select("scale", "the variable of integration", options=tuple(POWERS), default="log x"),
    Whole("n", "the integral is n!", default=5, low=1, high=8),
)
def scales(scale: str, n: int) -> Report:
    power = POWERS[scale]
    top = factorial_peak(n, power)
    z = np.linspace(-3.6, 3.6, 240)
    u = top.at + z / sqrt(top.curvature)
    x = np.maximum(u, 0) ** (1 / power) if power else np.exp(u)
    integrand = x ** (n + 1 - power) * np.exp(-x) / (power or 1)
    marks: list[Mark] = [Curve(u, integrand, "integrand"), Curve(u, np.exp(top.height - z**2 / 2), "normal")]
    area, exact = exp(top.log_area), gamma(n + 1)
    caption = f"The peak is at {scale} = {number(top.at, 3)}, and its height is {number(exp(top.height), 4)}."
    return Report(
        f"Laplace gives {number(area, 5)} for {n}! = {exact:.0f}: {percent(abs(area / exact - 1), 2)} too "
        f"{'small' if area < exact else 'large'}.",
        plots=lambda: [Plot(marks, x=scale, y="height", caption=caption)],
    )


@exercise("log-scale")
def log_scale(rng: Generator) -> Number:
    k, b = int(rng.integers(4, 9)), int(rng.integers(1, 4))
    m = k - 1
    direct, answer = (k / b) ** m * exp(-k) * sqrt(2 * pi / k), (m / b) ** m * exp(-m) * sqrt(2 * pi / m)
    return Number(
        f"A variance v has a posterior density proportional to v^(−{k}) exp(−{b}/v), for v > 0. Laplace's method on "
        f"the scale of v gives {number(direct)} for the area under this function. What does it give if we first "
        "change the variable of integration to u = log v?",
        answer=answer,
        traps=[
            Trap(direct, "The integral is the same on every scale, but Laplace's approximation to it is not."),
            Trap(direct * k / b, "That leaves out the Jacobian: dv = exp(u) du."),
            Trap(gamma(m) / b**m, "That is the exact area. Laplace's method falls a little short of it."),
        ],
        hints=[
            "Write the whole integral in terms of u, with dv = exp(u) du. Then find the peak afresh.",
            f"The log of the new integrand is −{m}u − {b}/exp(u).",
        ],
        solution=f"With the Jacobian, the log integrand is −{m}u − {b}/exp(u). Its slope is zero where exp(u) = "
        f"{b}/{m}, and there its curvature is {m}. The height is ({m}/{b})^{m} exp(−{m}), and multiplying by "
        f"√(2π/{m}) gives {number(answer)}. The exact area is {number(gamma(m) / b**m)}, so the log scale is much "
        "the better: it draws in the long right tail.",
    )


@exercise("next-term")
def next_term() -> Formula:
    return Formula(
        "Let h(x) = −x²/2 + px³ − qx⁴, where p² < 2q, so that h is greatest at 0. The integral of exp{n h(x)} over "
        "the whole line is √(2π/n) {1 + b/n + O(1/n²)}. Find b.",
        answer="15 p^2/2 - 3q",
        symbols={"p": (-1, 1), "q": (0.6, 3)},
        called=["b"],
        known={"c": "1", "h_3": "6p", "h_4": "-24q"},
        traps=[
            Trap("-3q", "The cubic term has mean zero, but its square, from the exponential's series, does not."),
            Trap("15 p^2 - 3q", "The exponential's series has the square over 2."),
            Trap("5 p^2/24 - q/8", "p and −q are Taylor coefficients. The derivatives are 3! and 4! times as large."),
            Trap("15 p^2/2 + 3q", "The quartic term lowers the integrand, so it enters with a minus sign."),
        ],
        hints=[
            "Put z = x√n, and expand the exponential of the small terms as far as 1/n.",
            "You need the mean of 1 + pZ³/√n − qZ⁴/n + p²Z⁶/(2n), with Z standard normal.",
        ],
        solution="With z = x√n the integrand is exp(−z²/2) exp(pz³/√n − qz⁴/n). The second factor is "
        "1 + pz³/√n + (p²z⁶/2 − qz⁴)/n + ⋯. The normal moments are 0, 15 and 3, so b = 15p²/2 − 3q. Skewness of "
        "either sign adds area, and short tails take it away.",
    )


@exercise("end-proof")
def end_proof() -> Proof:
    blank = formulas_in({"b": (0.5, 3), "z": (0.1, 3), "n": (2, 30)})
    return Proof(
        "On x ≥ 0, h is concave, with h(0) = 0 and slope h′(0) = −b < 0. Let Iₙ be the integral of exp{n h(x)} over "
        "x ≥ 0. Prove that nIₙ has a limit, and find it. Write gₙ(z) = exp{n h(z/n)}.",
        conditions={
            "concave": "h is concave",
            "start": "h(0) = 0 and h′(0) = −b",
            "positive": "b > 0",
        },
        steps=[
            TrueStep(
                "change",
                "Put x = z/n. The integral of gₙ over z ≥ 0 is Iₙ times ___.",
                formula=blank("n", Trap("1/n", "dx = dz/n, so it is Iₙ that is the smaller.")),
            ),
            TrueStep(
                "limit",
                "For fixed z > 0, n h(z/n) is z times a difference quotient at 0. So gₙ(z) tends to ___.",
                formula=blank("exp(-b z)", Trap("-b z", "That is the limit of the exponent."), only="b z"),
                uses="start",
            ),
            TrueStep(
                "bound",
                "h lies below its tangent at 0. Put the tangent for h: each gₙ(z) is at most ___, of finite area.",
                formula=blank("exp(-b z)", Trap("1", "That is a bound, but its area is infinite."), only="b z"),
                uses="concave positive",
                may_use="start",
            ),
            TrueStep(
                "inside",
                "By dominated convergence, the integral of gₙ tends to the integral of its limit.",
                after="limit bound",
            ),
            TrueStep(
                "end",
                "So nIₙ tends to ___.",
                after="change inside",
                formula=blank(
                    "1/b", Trap("sqrt(2 pi/b)", "The limit is an exponential curve, not a normal one."), only="b"
                ),
                uses="positive",
                may_use="start concave",
            ),
            FalseStep(
                "h is greatest at 0, so its slope there is ___, and the quadratic term leads.",
                "A maximum at the end of the range need not have zero slope. Here the slope is −b.",
                formula=blank("0"),
                uses="concave",
            ),
            FalseStep(
                "Functions that converge at each point always have integrals that converge to that of the limit.",
                "Area can escape. The function that is 1 on (n, n + 1) and 0 elsewhere tends to 0, but has area 1.",
            ),
            FalseStep(
                "Only one side of the peak is in the range, so Iₙ is about Laplace's normal area times ___.",
                "That holds if the slope at the end is zero. Here h falls linearly, so no normal curve fits.",
                formula=blank("1/2"),
                uses="start",
            ),
        ],
        hints=[
            "The integrand falls by a fixed factor within a distance of order 1/n. Magnify by n.",
            "Find the limit of gₙ at each z, and one function with a finite area that bounds them all.",
        ],
        solution="At an end point the line does the parabola's job. The peak has width 1/(nb), which is of smaller "
        "order than the 1/√n of a peak inside the range. So a parameter that is pressed against a boundary costs "
        "log n in log m(y), and not ½ log n.",
    )


def beta_area(r: int, s: int) -> float:
    """Laplace's approximation to the area under θ^r (1 − θ)^s."""
    return sqrt(2 * pi) * r ** (r + 0.5) * s ** (s + 0.5) / (r + s) ** (r + s + 1.5)


@exercise("mean-odds")
def mean_odds(rng: Generator) -> Number:
    r, s = int(rng.integers(1, 3)), int(rng.integers(6, 14))
    above, below, n = beta_area(r + 1, s - 1), beta_area(r, s), r + s
    return Number(
        f"There {'is 1 success' if r == 1 else f'are {r} successes'} in {n} independent trials, and the chance θ has "
        "a uniform prior. Approximate the posterior mean of the odds θ/(1 − θ) by Tierney and Kadane's ratio of two "
        "Laplace approximations, both on the scale of θ.",
        answer=above / below,
        traps=[
            Trap(r / s, "That is the odds at the mode. The numerator has a peak and a curvature of its own."),
            Trap((r + 1) / s, "That is the exact mean. The approximation is close to it, but not equal."),
            Trap((r + 1) / (s - 1), "That is the odds at the numerator's peak. Take the ratio of the two areas."),
            Trap(
                above / below * sqrt(r * s / ((r + 1) * (s - 1))),
                "That is the ratio of the heights. The two curvatures differ too.",
            ),
        ],
        hints=[
            "Both integrands have the form θ^r (1 − θ)^s, with the same r + s. Do the general case once.",
            "With n = r + s, the peak is at r/n, and the curvature of the log there is n³/(rs).",
        ],
        solution="With n = r + s, θ^r (1 − θ)^s has its peak at r/n, where its log has curvature n³/(rs). So its area "
        f"is about (r/n)^r (s/n)^s √(2πrs/n³). The numerator has r = {r + 1} and s = {s - 1}, and gives "
        f"{number(above)}. The denominator has r = {r} and s = {s}, and gives {number(below)}. The ratio is "
        f"{number(above / below)}. The exact mean is {number((r + 1) / s)}, and the odds at the mode only "
        f"{number(r / s)}.",
    )


@exercise("margin")
def margin() -> Formula:
    return Formula(
        "There are m exponential lifetimes with rate ψλ and total s, and n with rate λ and total t, all independent. "
        "The prior is flat in ψ > 0 and λ > 0. Integrate out λ by Laplace's method, on the scale of λ, and give the "
        "log of the marginal posterior density of ψ.",
        answer="m log(psi) - (m + n + 1) log(psi s + t)",
        symbols={"psi": (0.3, 4), "m": (2, 12), "n": (2, 12), "s": (1, 9), "t": (1, 9)},
        up_to_constant_in="psi",
        known={"lambda_hat": "(m + n)/(psi s + t)", "j": "(psi s + t)^2/(m + n)"},
        traps=[
            Trap("m log(psi) - (m + n) log(psi s + t)", "That is the profile, the ridge's height. Its width varies."),
            Trap("m log(psi) - (m + n - 1) log(psi s + t)", "Subtract ½ log j: more information is a thinner ridge."),
            Trap("m log(psi) - (m + n + 2) log(psi s + t)", "The width goes as 1/√j, so take half of log j."),
        ],
        hints=[
            "Find the best λ for each ψ, and the information on λ there.",
            "l = m log ψ + (m + n) log λ − λ(ψs + t), and j_λλ = (m + n)/λ².",
        ],
        solution="l = m log ψ + (m + n) log λ − λ(ψs + t), so λ̂_ψ = (m + n)/(ψs + t). Up to constants, the profile is "
        "m log ψ − (m + n) log(ψs + t), and −½ log j_λλ = log λ̂_ψ = −log(ψs + t). Their sum is "
        "m log ψ − (m + n + 1) log(ψs + t). The gamma integral gives the same: Laplace's error here is Stirling's, "
        "which is free of ψ.",
    )


def log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


@experiment("leftover", Real("a", "the prior is Beta(a, a)", default=15, low=1, high=20, stops=(1, 2, 5, 10, 15, 20)))
def leftover(a: float) -> Report:
    exact = np.array([log_beta(a + n * SHARE, a + n * (1 - SHARE)) for n in TRIALS]) - log_beta(a, a)
    best, variance = TRIALS * (SHARE * log(SHARE) + (1 - SHARE) * log(1 - SHARE)), SHARE * (1 - SHARE)
    prior = (a - 1) * log(variance) - log_beta(a, a)
    laplace = np.exp(best + prior + np.log(2 * pi * variance / TRIALS) / 2 - exact)
    schwarz = np.exp(best - np.log(TRIALS) / 2 - exact)
    marks: list[Mark] = [Curve(TRIALS, schwarz, "BIC"), Curve(TRIALS, laplace, "Laplace"), HLine(1)]
    caption = f"At n = 10 they are {number(schwarz[0], 3)} and {number(laplace[0], 3)}. A ratio of 1 is exact."
    return Report(
        f"At n = 10,000 the ratio is {schwarz[-1]:.2f} for BIC, and {laplace[-1]:.2f} for Laplace.",
        plots=lambda: [Plot(marks, x="trials, n", y="approximate m(y) / true", caption=caption, x_log=True)],
    )


@exercise("bic")
def bic(rng: Generator) -> Number:
    n, d, extra = int(rng.choice([60, 80, 150, 200])), int(rng.integers(2, 5)), int(rng.integers(2, 4))
    fit, gain = int(rng.integers(70, 140)), round(extra * log(n) / 2 + float(rng.choice([-1.5, -0.9, 0.8, 1.3])), 1)
    factor = n ** (extra / 2) * exp(-gain)
    return Number(
        f"Two regular models are fitted to {n} independent observations. The smaller has {d} parameters, and its "
        f"greatest log likelihood is −{fit}.0. The larger has {d + extra}, and reaches −{fit - gain:.1f}. They are "
        "equally probable beforehand. What posterior probability does BIC suggest for the smaller model?",
        answer=factor / (1 + factor),
        traps=[
            Trap(factor, "That is the Bayes factor, which here is the posterior odds. Turn it into a probability."),
            Trap(factor**2 / (1 + factor**2), "BIC stands for −2 log m(y), so halve the difference."),
            Trap(1 / (1 + factor), "That is for the larger model. The smaller BIC is the better."),
            Trap(1 / (1 + exp(gain)), "That compares the best fits, and charges nothing for the extra parameters."),
        ],
        hints=[
            "Approximate each log m(y) by l(θ̂) − (d/2) log n.",
            f"The log Bayes factor for the smaller model is about −{gain} + ({extra}/2) log {n}.",
        ],
        solution=f"The smaller model loses {gain} in fit, and saves ({extra}/2) log {n} = {extra * log(n) / 2:.3f} in "
        f"penalty. So B₀₁ ≈ {number(factor)}, and the probability is B₀₁/(1 + B₀₁) = {number(factor / (1 + factor))}. "
        "It is only a suggestion: a stated prior could multiply the odds by any constant.",
    )

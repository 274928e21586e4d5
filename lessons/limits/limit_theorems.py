"""Limit theorems: the delta method, the MLE's limits under stated conditions, and local power."""

from math import exp, factorial, sqrt

import numpy as np

from tui_infer.core.distributions import Binomial, ChiSquared, NoncentralChiSquared, Normal, cut_off
from tui_infer.course.kit import *


@exercise("ratio")
def ratio() -> Formula:
    return Formula(
        "Pairs (Xᵢ, Yᵢ) are a random sample. X has mean m > 0 and variance a, Y has mean rm and variance b, and their "
        "covariance is c. Find the variance of the limit law of √n(Ȳ/X̄ − r).",
        answer="(b - 2 r c + r^2 a)/m^2",
        symbols={"m": (1, 5), "r": (0.5, 3), "a": (1, 3), "b": (1, 3), "c": (-0.9, 0.9)},
        known={"dg/dx": "-r/m", "dg/dy": "1/m"},
        traps=[
            Trap("(b + r^2 a)/m^2", "That leaves out the covariance of the two means."),
            Trap("(b + 2 r c + r^2 a)/m^2", "The two slopes have opposite signs, so the cross term is negative."),
            Trap("(b - r c + r^2 a)/m^2", "The covariance enters the quadratic form twice."),
            Trap("b/m^2", "That puts m for X̄. Its error is of the same order as that of Ȳ, so it cannot be dropped."),
        ],
        hints=["Take g(x, y) = y/x, and find its gradient at the means.", "The slopes are −r/m in x, and 1/m in y."],
        solution="At (m, rm) the function y/x has gradient d = (−r/m, 1/m), so dᵀVd = (r²a − 2rc + b)/m². As a check, "
        "Ȳ/X̄ − r is the mean of the Yᵢ − rXᵢ, divided by X̄. Those terms have mean 0 and variance b − 2rc + r²a, and "
        "now Slutsky's lemma does let us put m for X̄.",
    )


@experiment(
    "flat-point",
    Real("p", "the chance of success", default=0.48, low=0.1, high=0.5, stops=(0.1, 0.2, 0.3, 0.4, 0.45, 0.48, 0.5)),
    Whole("n", "the number of trials", default=100, low=25, high=10_000, stops=(25, 100, 400, 1600, 10_000)),
)
def flat_point(p: float, n: int) -> Report:
    centre, se = p * (1 - p), abs(1 - 2 * p) * sqrt(p * (1 - p) / n)
    x = np.linspace(centre - 3 * se - 1.5 / n, centre + 3 * se + 0.3 / n, 400)
    reach = np.sqrt(np.maximum(0.25 - x, 0))  # the estimate is at most x when p̂ is this far from ½
    count = Binomial(n, p)
    exact = np.minimum(count.cdf(np.floor(n * (0.5 - reach))) + count.sf(np.ceil(n * (0.5 + reach)) - 1), 1)
    normal, flat = Normal().cdf((x - centre) / se) if se else 1.0 * (x >= centre), ChiSquared(1).sf(4 * n * reach**2)
    marks: list[Mark] = [Curve(x, exact, "exact"), Curve(x, normal, "normal"), Curve(x, flat, "law for p = ½")]
    caption = f"Greatest errors: normal {abs(normal - exact).max():.2f}, law for p = ½ {abs(flat - exact).max():.2f}."
    return Report(
        f"The normal puts {Normal().sf((0.25 - centre) / se):.1%} above ¼."
        if se
        else "The slope is 0, so the normal has collapsed to the point ¼.",
        plots=lambda: [Plot(marks, x="p̂(1 − p̂)", y="probability", caption=caption)],
    )


@exercise("flat")
def flat(rng: Generator) -> Blanks:
    k = int(rng.integers(2, 8))
    peak = k**k * exp(-k) / factorial(k)
    return Blanks(
        f"From n Poisson counts we estimate g(μ) = pr(Y = {k}) by g(Ȳ). In truth μ = {k}. Then nʳ times the error "
        "g(Ȳ) − g(μ) tends in law to c times χ²₁, with c ≠ 0. Find r and c.",
        blanks={
            "r": Number(answer=1, traps=[Trap(0.5, "That is the delta method where g′ = 0. Its limit is just 0.")]),
            "c": Number(
                answer=-peak / 2,
                traps=[
                    Trap(0, "That is the first-order delta method, used where g′ = 0. Take the next term."),
                    Trap(peak / 2, "g is at its maximum, so the error cannot be positive."),
                    Trap(-peak, "Taylor's second term has a factor ½."),
                    Trap(-peak / (2 * k), f"The square of √n(Ȳ − μ) tends to μ times χ²₁, and μ is {k}."),
                ],
            ),
        },
        hints=[
            f"Differentiate log g = {k} log μ − μ + constant. What is the slope at the true μ?",
            "Where g′ = 0, g″ is g times the second derivative of log g. The limit is ½g″ var(Y) times χ²₁.",
        ],
        solution=f"The slope of log g is {k}/μ − 1, which is 0 at the truth, so r = 1. There g = {number(peak)} and "
        f"g″ = −g/{k}. As var(Y) = {k}, c = ½ × (−g/{k}) × {k} = {number(-peak / 2)}. No Poisson law makes {k} more "
        "likely than the true one does, so the estimate can only fall short.",
    )


@exercise("stabilise")
def stabilise() -> Formula:
    return Formula(
        "Counts in a random sample have mean μ > 0 and variance μ + μ²/k, with k known. Find the increasing g, with "
        "g(0) = 0, for which √n{g(Ȳ) − g(μ)} tends to N(0, 1). You may use `asinh`, whose derivative is 1/√(1 + x²).",
        answer="2 sqrt(k) asinh(sqrt(mu/k))",
        symbols={"mu": (0.3, 9), "k": (0.5, 6)},
        called=["g(mu)"],
        known={"v(mu)": "mu + mu^2/k", "g'(mu)": "1/sqrt(mu + mu^2/k)"},
        traps=[
            Trap("1/sqrt(mu + mu^2/k)", "That is the slope of g. Integrate it."),
            Trap("2 sqrt(mu)", "That is for Poisson counts, the limit as k grows."),
            Trap("asinh(sqrt(mu/k))", "That makes the variance constant, but at 1/(4k). Scale it to make it 1."),
            Trap("log(mu/(1 + mu/k))", "That integrates 1/v. The slope enters the variance squared, so use 1/√v."),
        ],
        hints=["You need g′(μ)² times the variance to be 1.", "Integrate 1/√(μ + μ²/k), by putting μ = kx²."],
        solution="We need g′ = 1/√(μ + μ²/k). With μ = kx², dμ = 2kx dx and the variance is kx²(1 + x²). So g is the "
        "integral of 2√k/√(1 + x²), which is 2√k asinh √(μ/k). It behaves like the Poisson's square root for small "
        "means, and like a logarithm for large ones.",
    )


@exercise("peak-proof")
def peak_proof() -> Proof:
    blank = formulas_in({"G": (0.1, 1), "eta": (0.5, 3)})
    return Proof(
        "On a closed, bounded Ω, θ̂ maximises a random function Mₙ. A continuous, fixed function M has its only "
        "maximum at θ. G, the greatest value of |Mₙ − M| on Ω, tends to 0 in probability. Prove that θ̂ is consistent.",
        conditions={
            "compact": "Ω is closed and bounded, and M is continuous",
            "unique": "θ is the only maximum of M",
            "best": "θ̂ maximises Mₙ",
            "uniform": "G → 0 in probability",
            "smooth": "Mₙ is differentiable",
        },
        steps=[
            TrueStep(
                "apart",
                "Fix ε > 0. Over the t at least ε from θ, if there are any, M attains a maximum M(θ) − η, with η > 0.",
                uses="compact unique",
            ),
            TrueStep("higher", "Mₙ(θ̂) ≥ Mₙ(θ).", uses="best"),
            TrueStep(
                "close",
                "Change Mₙ to M on each side of that inequality, at the worst cost: M(θ) − M(θ̂) ≤ ___.",
                after="higher",
                formula=blank("2G", Trap("G", "Each of the two sides may move by G."), only="G"),
                may_use="best",
            ),
            TrueStep(
                "event",
                "So if θ̂ is at least ε from θ, the two bounds force G ≥ ___.",
                after="apart close",
                formula=blank("eta/2", Trap("eta", "It is twice G that must reach η."), only="eta"),
            ),
            TrueStep("end", "That event has probability tending to 0, for each ε.", after="event", uses="uniform"),
            FalseStep(
                "θ is the true value, so Mₙ(θ) ≥ Mₙ(θ̂).",
                "The truth maximises the limit M. In a sample it is θ̂ that does best.",
                uses="unique",
            ),
            FalseStep(
                "Both θ̂ and θ are maxima, so Mₙ(θ̂) − M(θ) = ___.",
                "They maximise different functions, whose greatest heights may differ by as much as G.",
                formula=blank("0", only="G"),
                uses="best unique",
            ),
            FalseStep(
                "Mₙ is close to M everywhere, so its slope is close to the slope of M.",
                "A small function can be steep, as sin(nt)/√n is. And neither function need have a slope.",
                uses="uniform smooth",
            ),
        ],
        hints=[
            "Show that M(θ̂) is nearly as high as M(θ), and that only points near θ are so high.",
            "Go from M(θ) to Mₙ(θ), to Mₙ(θ̂), and to M(θ̂).",
        ],
        solution="Away from θ the limit is lower by a fixed margin, and a uniformly small error cannot make that up. "
        "Nothing here needs a likelihood, so the proof also serves least squares and other M-estimates. In a wrong "
        "model it shows that θ̂ tends to whatever maximises M.",
    )


@exercise("one-step-proof")
def one_step_proof() -> Proof:
    blank = formulas_in({"Z": (-2, 2), "D": (-2, 2), "a": (0.5, 3), "b": (0.5, 3), "i": (0.5, 3)})
    return Proof(
        "In a regular random sample θ is scalar, and one observation has information i. A rough estimate θ̃ has "
        "D = √n(θ̃ − θ) = O_p(1). One Newton step gives T = θ̃ + U(θ̃)/j(θ̃). Put Z = U(θ)/√n and b = j(θ̃)/n. "
        "Prove that √n(T − θ) has the MLE's limit law.",
        conditions={
            "rough": "D = O_p(1)",
            "curvature": "j(tₙ)/n → i > 0 whenever tₙ → θ, both in probability",
            "score": "Z → N(0, i) in law",
            "unbiased": "θ̃ is unbiased",
        },
        steps=[
            TrueStep(
                "expand",
                "By the mean value theorem, with a for j/n at some point between θ and θ̃, U(θ̃)/√n = ___.",
                formula=blank("Z - a D", Trap("Z + a D", "The slope of U is −j."), only="Z D a"),
            ),
            TrueStep(
                "split",
                "Put this into T: √n(T − θ) is Z/b, plus D times ___.",
                after="expand",
                formula=blank("1 - a/b", Trap("-a/b", "T starts from θ̃, whose own error is D/√n."), only="a b"),
            ),
            TrueStep(
                "settle",
                "θ̃ tends to θ, as does the point between. So a and b both tend to i in probability.",
                after="expand",
                uses="rough curvature",
            ),
            TrueStep(
                "drop",
                "The term in D is therefore O_p(1) × o_p(1), which is o_p(1).",
                after="split settle",
                uses="rough",
                may_use="curvature",
            ),
            TrueStep(
                "end",
                "By Slutsky's lemma, √n(T − θ) tends to a normal law with mean 0 and variance ___.",
                after="drop",
                formula=blank("1/i", Trap("1", "Dividing by b divides the variance by its square."), only="i"),
                uses="score",
                may_use="curvature",
            ),
            FalseStep(
                "θ̃ is consistent, so D tends in probability to ___.",
                "θ̃ − θ tends to 0, but D is √n times that, and is only bounded in probability.",
                formula=blank("0", only="i"),
                uses="rough",
            ),
            FalseStep(
                "Newton's method solves the score equation, so U(T) = ___.",
                "One step solves it only if U is a straight line. In general T is not the MLE.",
                formula=blank("0", only="i"),
            ),
        ],
        hints=["Expand U(θ̃) about the true θ.", "Collect the terms in D. What does their coefficient tend to?"],
        solution="The step cancels the starting error, all but a vanishing share, and leaves the MLE's own leading "
        "term Z/i. So for a Cauchy centre, whose likelihood may have many peaks, one step from the median is fully "
        "efficient in the limit.",
    )


@exercise("trend")
def trend() -> Formula:
    return Formula(
        "Counts Y₁, …, Yₙ are independent Poisson, with means exp(λ + ψxᵢ) for fixed xᵢ. Find the score statistic for "
        "ψ = 0, with λ unknown. Use m for the mean count, t = Σxᵢyᵢ, a = Σxᵢ and b = Σxᵢ². The counts are unlike, so "
        "use the whole sample's adjusted information.",
        answer="(t - a m)^2/(m (b - a^2/n))",
        symbols={"t": (5, 60), "m": (0.5, 5), "a": (1, 6), "b": (10, 30), "n": (5, 20)},
        called=["W_U"],
        known={"U": "t - a m", "U_psi": "t - a m", "lambda_hat": "log(m)"},
        traps=[
            Trap("(t - a m)^2/(m b)", "That uses the information for λ known. Fitting λ takes some away."),
            Trap("(t - a m)^2/(b - a^2/n)", "Each count has variance m at the null fit, which scales the information."),
            Trap("(t - a m)/sqrt(m (b - a^2/n))", "That is the signed root, for a normal table. Square it."),
            Trap("t^2/(m (b - a^2/n))", "The score compares each count with its fitted mean."),
        ],
        hints=[
            "Under ψ = 0 every fitted mean is m. Find the slope of l in ψ there.",
            "The score is Σxᵢ(yᵢ − m). The information has entries mb for ψ, mn for λ, and ma between them.",
        ],
        solution="With means μᵢ, the score for ψ is Σxᵢ(yᵢ − μᵢ), which is t − am at the null fit. The adjusted "
        "information is mb − (ma)²/(mn). So W_U = (t − am)²/{m(b − a²/n)}. It is unchanged if a constant is added to "
        "every xᵢ, as it should be. Without the adjustment it would depend on where we put the origin.",
    )


def local_power(noncentrality: float) -> float:
    return float(NoncentralChiSquared(1, noncentrality).sf(cut_off(0.95, 1)))


@exercise("power")
def power(rng: Generator) -> Blanks:
    own, cross, other = (int(rng.choice(each)) for each in ((4, 5), (2, 3), (4, 5)))
    n, adjusted = int(rng.choice([120, 150, 180, 200])), own - cross**2 / other
    delta, known = n * adjusted / 100, n * own / 100
    return Blanks(
        f"In a regular model with scalars ψ and λ, one observation has i_ψψ = {own}, i_ψλ = {cross} and "
        f"i_λλ = {other}. We test ψ = 0 by W_L at 5%, with λ unknown and n = {n}. In truth ψ = 0.1. Find the "
        "noncentrality, and the power by the local approximation.",
        blanks={
            "noncentrality": Number(
                answer=delta,
                traps=[
                    Trap(known, "That is for λ known. Use the adjusted information."),
                    Trap(sqrt(delta), "That is the shift in standard errors. The noncentrality is its square."),
                ],
            ),
            "power": Number(
                answer=local_power(delta),
                also=[float(Normal().cdf(sqrt(delta) - 1.96))],
                traps=[
                    Trap(float(Normal().cdf(sqrt(delta) - 1.645)), "That is for a one-sided test. W_L has two sides.")
                ],
                carry=Carry(["noncentrality"], lambda given: local_power(abs(given))),
            ),
        },
        hints=[
            "First find the adjusted information A in one observation.",
            "δ = nAψ². The test rejects when a N(√δ, 1) variable is beyond ±1.96.",
        ],
        solution=f"A = {own} − {cross}²/{other} = {number(adjusted)}, so δ = {n} × {number(adjusted)} × 0.1² = "
        f"{number(delta)}. The power is Φ(√δ − 1.96) + Φ(−√δ − 1.96) = {local_power(delta):.3f}. Knowing λ would "
        f"raise it to {local_power(known):.3f}: a nuisance parameter costs no degrees of freedom, but it costs power.",
    )

"""Reparameterisation: how the estimate, the score and the information follow a change of scale."""

from math import exp, inf, sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.inference import SCALES, likelihood_set, wald_interval
from tui_infer.core.likelihood import family, maximise
from tui_infer.course.kit import *

Z = Normal().quantile(0.975)
MEAN_WAIT = float(dataset("aircondit").numbers("hours").mean())
SCALE_OF = {"rate": SCALES["natural"], "mean": SCALES["reciprocal"], "log rate": SCALES["log"]}


@exercise("pools")
def pools(rng: Generator) -> Number:
    n, size, positive = int(rng.choice([40, 50])), int(rng.choice([5, 8, 10])), int(rng.integers(11, 19))
    share = positive / n
    answer = 1 - (1 - share) ** (1 / size)
    return Number(
        f"Each person carries a virus with chance θ, independently. Blood is tested in {n} pools of {size} people, "
        f"and a pool is positive if anyone in it is a carrier. If {positive} pools are positive, what is the MLE of θ?",
        answer=answer,
        traps=[
            Trap(share, "That is the MLE of the chance that a pool is positive. Convert it to θ."),
            Trap(share / size, "That allows just one carrier in each positive pool. There may be more."),
            Trap(1 - share ** (1 / size), "It is a negative pool that needs all its members to be clear."),
        ],
        hints=[
            "There is no need to maximise anything new. For which parameter do you already know the MLE?",
            f"A pool is positive with chance φ = 1 − (1 − θ)^{size}, and φ̂ = {positive}/{n}. Solve for θ.",
        ],
        solution=f"The number of positive pools is binomial, with chance φ = 1 − (1 − θ)^{size}, so φ̂ = "
        f"{number(share)}. Since φ is one-to-one in θ, θ̂ = 1 − {number(1 - share)}^(1/{size}) = {number(answer)}. "
        "Maximise on whichever scale is easiest, and convert.",
    )


@exercise("log-odds")
def log_odds() -> Formula:
    return Formula(
        "In n trials with chance of success θ, the expected information about θ is n/{θ(1 − θ)}. Give the expected "
        "information about the log odds, φ = log{θ/(1 − θ)}, written in terms of θ.",
        answer="n theta (1 - theta)",
        symbols={"theta": (0.05, 0.95), "n": (2, 50)},
        called=["i(phi)"],
        known={
            "i(theta)": "n/(theta (1 - theta))",
            "dtheta/dphi": "theta (1 - theta)",
            "dphi/dtheta": "1/(theta (1 - theta))",
        },
        traps=[
            Trap("n", "The derivative is not squared. The score takes dθ/dφ once, so its variance takes it twice."),
            Trap("n/(theta (1 - theta))^3", "The derivative is upside down. Information is multiplied by (dθ/dφ)²."),
            Trap("n/(theta (1 - theta))^2", "The derivative is upside down, and not squared. The factor is (dθ/dφ)²."),
            Trap("n/(theta (1 - theta))", "That is the information about θ. Unlike the likelihood, it changes."),
            Trap("1/(n theta (1 - theta))", "That is the approximate variance of φ̂. Information is its reciprocal."),
        ],
        hints=[
            "You need dθ/dφ. It is easier to find dφ/dθ, and turn it over.",
            "dφ/dθ = 1/θ + 1/(1 − θ) = 1/{θ(1 − θ)}.",
        ],
        solution="""Since dφ/dθ = 1/{θ(1 − θ)}, we have dθ/dφ = θ(1 − θ), and

    i_φ = n/{θ(1 − θ)} × {θ(1 − θ)}²
        = nθ(1 − θ).

Information about θ is least at θ = ½. Information about the log odds is greatest there.""",
    )


@exercise("droplets")
def droplets(rng: Generator) -> Blanks:
    side, j = int(rng.choice([2, 3, 4])), int(rng.choice([400, 900, 2500]))
    slope = 3 * side**2
    return Blanks(
        f"The side θ of a cubic crystal has MLE {side} mm, with observed information {j}. For its volume φ = θ³, give "
        "the observed information at the MLE, and the standard error.",
        blanks={
            "information": Number(
                answer=j / slope**2,
                unit="per mm⁶",
                traps=[
                    Trap(j / slope, "The derivative is not squared. Information takes the factor (dθ/dφ)²."),
                    Trap(j * slope**2, "The derivative is upside down: 3θ² is dφ/dθ, so divide by its square."),
                    Trap(j**3, "That cubes the information. Only the estimate goes through the function itself."),
                ],
            ),
            "se": Number(
                answer=slope / sqrt(j),
                unit="mm³",
                traps=[Trap(j**-1.5, "That cubes the standard error. A small error is multiplied by the slope.")],
                carry=Carry(["information"], lambda j: 1 / sqrt(j)),
            ),
        },
        hints=[
            "A small change in θ makes a change in φ that is dφ/dθ times as large.",
            f"dφ/dθ = 3θ̂² = {slope}. Divide the information by its square; the standard error is then 1/√ĵ.",
        ],
        solution=f"At θ̂ = {side}, dφ/dθ = 3θ̂² = {slope}. So the information is {j}/{slope}² = "
        f"{number(j / slope**2)}, "
        f"and the standard error is {slope}/√{j} = {number(slope / sqrt(j))} mm³. As a share of the estimate, that is "
        "three times the standard error of the side.",
    )


@experiment(
    "three-scales",
    Select("scale", "the parameter on the axis", options=tuple(SCALE_OF), default="mean"),
    Whole("n", "the number of failures", default=12, low=5, high=500, stops=(5, 12, 24, 50, 100, 500)),
)
def three_scales(scale: str, n: int) -> Report:
    fit, change = maximise(family("exponential"), np.full(n, MEAN_WAIT)), SCALE_OF[scale]
    estimate = fit.estimate["rate"]
    centre, se = change.forward(estimate), abs(change.slope(estimate)) * fit.se["rate"]
    rates = estimate * np.exp(np.linspace(-4.5, 3.2, 300) / sqrt(n))
    steps = np.linspace(-3.2, 3.2, 200)
    marks: list[Mark] = [
        Curve(change.forward(rates), fit.likelihood.log(rate=rates) - fit.loglik, "l"),
        Curve(centre + steps * se, -(steps**2) / 2, "parabola"),
        HLine(-(Z**2) / 2, "−1.92"),
    ]
    [(slowest, fastest)] = likelihood_set(fit, "rate")
    shortest, longest = sorted(1 / float(rate) for rate in wald_interval(fit, "rate", scale=change))
    window = float(centre - 4 * se), float(centre + 4 * se)
    low, high = fit.loglik - fit.likelihood.log(rate=1 / np.array([shortest, longest]))
    caption = f"Where the parabola drops 1.92, l drops {low:.2f} (short wait) and {high:.2f} (long)."
    return Report(
        f"The parabola gives {interval(shortest, longest, 3)} hours, and l itself "
        f"{interval(1 / fastest, 1 / slowest, 3)}.",
        plots=lambda: [Plot(marks, x=scale, y="l − its maximum", x_range=window, y_range=(-5, 0), caption=caption)],
    )


@exercise("there-and-back")
def there_and_back(rng: Generator) -> Interval:
    root, mean = int(rng.choice([3, 4, 5])), int(rng.integers(40, 95))

    def times_or_over(half_width: float) -> tuple[float, float]:
        return mean * exp(-half_width), mean * exp(half_width)

    lower, upper = times_or_over(Z / root)
    return Interval(
        f"A sample of {root**2} exponential waits has mean {mean} hours. The observed information about the true mean "
        "μ is n/μ̂². Form the interval estimate ± 1.96 se for log μ, and carry it back to give an interval for μ.",
        answer=(lower, upper),
        within=(0, inf),
        unit="hours",
        also=[times_or_over(1.96 / root)],
        traps=[
            Trap((mean * (1 - Z / root), mean * (1 + Z / root)), "That is formed on the scale of μ itself."),
            Trap((np.log(lower), np.log(upper)), "That is the interval for log μ. Exponentiate its ends."),
            Trap(times_or_over(Z / root**2), "The information about log μ is n, so its standard error is 1/√n."),
        ],
        hints=[
            "With φ = log μ, dμ/dφ = μ. What is the information about φ?",
            f"It is n = {root**2}. So the interval for φ is log {mean} ± 1.96/{root}.",
        ],
        solution=f"The information about log μ is (n/μ̂²) × μ̂² = {root**2}, which gives log {mean} ± 1.96/{root}. "
        f"Exponentiating, μ lies from {interval(lower, upper)} hours. The interval reaches further up than down, as "
        "the likelihood does, and can never include a negative mean.",
    )


@exercise("steady-scale")
def steady_scale() -> Formula:
    return Formula(
        "One Poisson count has expected information 1/θ about its mean θ. Find an increasing function φ(θ) about which "
        "the information is exactly 1, whatever θ is.",
        answer="2 sqrt(theta)",
        symbols={"theta": (0.3, 20)},
        known={"dphi/dtheta": "1/sqrt(theta)"},
        called=["phi"],
        up_to_constant_in="theta",
        traps=[
            Trap("log(theta)", "That has dφ/dθ = i(θ), which forgets the square. Its information is θ."),
            Trap("sqrt(theta)", "The right shape, but its information is 4. Rescale it."),
            Trap("(2/3) theta^(3/2)", "The derivative is upside down: it is dθ/dφ that must equal √θ."),
            Trap("1/sqrt(theta)", "That is dφ/dθ. Integrate it."),
        ],
        hints=["You need (1/θ)(dθ/dφ)² = 1.", "So dφ/dθ = 1/√θ. Integrate."],
        solution="We need dφ/dθ = √i(θ) = 1/√θ, so φ = 2√θ, plus any constant. Twice the square root of a Poisson "
        "count therefore has a standard deviation near 1, for any mean that is not small.",
    )


@exercise("what-survives")
def what_survives() -> Choice:
    return Choice(
        "Two people fit the same model to the same data. One uses θ > 0 as the parameter, and the other φ = log θ. On "
        "which of these must they agree, at matching values of θ and φ?",
        several=True,
        options=[
            Option("The ratio U²/i of the squared score to the information.", "Both take (dθ/dφ)².", right=True),
            Option(
                "Whether their MLE is unbiased.",
                "The mean of a logarithm is less than the logarithm of the mean. If θ̂ is unbiased, φ̂ is not.",
            ),
            Option(
                "How many standard errors the MLE lies from a given value.",
                "The standard error follows the slope at θ̂, but the distance follows the whole curved function.",
            ),
            Option(
                "The drop in log likelihood from the MLE to a given value.",
                "Heights are only relabelled.",
                right=True,
            ),
        ],
        hints=["Write each quantity on the new scale, and see whether the factors dθ/dφ cancel exactly."],
        solution="Heights of l do not change, and in U²/i the factors cancel. But φ̂ − φ is only roughly θ̂ − θ times "
        "the slope, and means do not pass through a curved function. Three of these quantities return as the three "
        "tests.",
    )


@exercise("information-proof")
def information_proof() -> Proof:
    blank = formulas_in({"U": (-3, 3), "j": (0.5, 5), "i": (0.5, 5), "d": (0.4, 3), "c": (-3, 3)})
    return Proof(
        "On the scale of θ, a regular model has score U, observed information j and i = E(j) > 0. Now let θ = θ(φ), "
        "with d = dθ/dφ ≠ 0 and c = d²θ/dφ². Find the expected information on φ as a mean curvature, and prove that "
        "U²/i is the same on both scales.",
        conditions={
            "smooth": "θ(φ) is twice differentiable, and free of the data",
            "slope": "d is not zero",
            "regular": "The model is regular and true, so E(U) = 0",
            "unbiased": "θ̂ is unbiased",
        },
        steps=[
            TrueStep(
                "heights", "The data have the same density under either label, so the log likelihood at φ is l{θ(φ)}."
            ),
            TrueStep(
                "score",
                "By the chain rule, the new score is ___.",
                after="heights",
                formula=blank("U d", Trap("U / d", "The derivative is upside down: ∂l/∂φ = ∂l/∂θ × dθ/dφ.")),
                uses="smooth",
                may_use="slope",
            ),
            TrueStep(
                "curve",
                "Differentiate that in φ, and change the sign. The new observed information is ___.",
                after="score",
                formula=blank(
                    "j d^2 - U c",
                    Trap("j d^2", "The factor d changes with φ too. Use the product rule."),
                    Trap("j d^2 + U c", "The change of sign applies to both terms."),
                    Trap("j d - U c", "U is a function of θ, so differentiating it in φ brings another d."),
                ),
                uses="smooth",
                may_use="slope",
            ),
            TrueStep(
                "mean",
                "Take the mean, with c and d as constants. The new expected information is ___.",
                after="curve",
                formula=blank(
                    "i d^2", Trap("i / d^2", "That has dφ/dθ for d."), Trap("i d", "The factor d came in twice.")
                ),
                uses="regular",
                may_use="smooth slope",
            ),
            TrueStep(
                "end",
                "Divide the square of the new score by that. The factors cancel, and leave U²/i.",
                after="mean",
                uses="slope",
                may_use="smooth regular",
            ),
            FalseStep(
                "The likelihood gains a Jacobian, so the log likelihood at φ is l{θ(φ)} + log |d|.",
                "A likelihood is a density for the data, not for θ. The data have not been transformed, so there "
                "is no Jacobian.",
                uses="slope",
            ),
            FalseStep(
                "The score equation makes U zero at every θ, so the new observed information is always ___.",
                "U is zero at θ̂, but not elsewhere. At the true θ it is only its mean that is zero.",
                formula=blank("j d^2"),
                uses="regular",
            ),
            FalseStep(
                "θ̂ has mean θ, so φ̂ has mean φ, and its variance is exactly ___.",
                "Means do not pass through a curved function, and 1/i is only a large-sample variance.",
                formula=blank("1 / (i d^2)"),
                uses="unbiased",
            ),
        ],
        hints=[
            "Differentiate l{θ(φ)} twice. The second time, both factors depend on φ.",
            "One term of the new curvature is a multiple of U.",
        ],
        solution="A curved change of scale adds a multiple of the score to the curvature, and the mean removes it. So "
        "U²/i is the same on every scale, while U²/j is not. That is one reason why the score test uses i.",
    )

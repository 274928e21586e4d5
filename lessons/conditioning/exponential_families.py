"""Exponential families: canonical form, the cumulant function, and conditioning a nuisance parameter away."""

from functools import partial
from math import exp, sinh, tanh

import numpy as np

from tui_infer.core.conditional import p_values, split_family
from tui_infer.core.distributions import Binomial, Exponential, Normal
from tui_infer.course.kit import *

MONTHS_C, MONTHS_D = 6193, 4444


@exercise("canonical")
def canonical() -> Blanks:
    return Blanks(
        "A geometric count with mean μ has pr(Y = y) = μ^y/(1 + μ)^(y + 1), for y = 0, 1, 2, …. Write this as "
        "exp{yφ − k(φ)}. Give the canonical parameter φ in terms of μ, and then k in terms of φ.",
        blanks={
            "parameter": Formula(
                "φ",
                answer="log(mu / (1 + mu))",
                symbols={"mu": (0.2, 6)},
                traps=[
                    Trap("mu", "The mean is not canonical here. φ is whatever multiplies y in the log density."),
                    Trap("log(mu)", "That is the Poisson's. Here y is in the power of 1 + μ as well."),
                    Trap("mu / (1 + mu)", "That is exp(φ). Take its logarithm."),
                ],
            ),
            "k": Formula(
                answer="-log(1 - exp(phi))",
                symbols={"phi": (-3, -0.1)},
                traps=[
                    Trap("log(1 - exp(phi))", "Mind the sign: k is subtracted in the exponent."),
                    Trap("log(1 + exp(phi))", "That would be right if μ were exp(φ). Solve again for 1 + μ."),
                ],
            ),
        },
        hints=[
            "Take logs, and collect everything that multiplies y.",
            "What remains is −log(1 + μ). To put that in terms of φ, work out 1 − exp(φ).",
        ],
        solution="The log density is y log{μ/(1 + μ)} − log(1 + μ). So φ = log{μ/(1 + μ)}, which is always negative. "
        "Then 1 − exp(φ) = 1/(1 + μ), and k(φ) = −log{1 − exp(φ)}. The statistic is y, as for the Poisson, but the "
        "canonical parameter is a different function of the mean.",
    )


@exercise("moments")
def moments(rng: Generator) -> Blanks:
    root = int(rng.choice([3, 4, 5, 6, 8, 10]))
    return Blanks(
        "The inverse Gaussian distribution of a positive Y is an exponential family with s(y) = y and "
        f"k(φ) = −√(−2φ), for φ < 0. Find the mean and variance of Y at φ = −{number(root**2 / 2)}.",
        blanks={
            "mean": Number(
                answer=1 / root,
                traps=[
                    Trap(-(root**2) / 2, "That is φ. The canonical parameter is not the mean: the mean is k′(φ)."),
                    Trap(1 / (2 * root), "The chain rule brings a factor −2 from inside the root."),
                    Trap(-1 / root, "Y is positive. There are two minus signs, and they cancel."),
                ],
            ),
            "variance": Number(
                answer=root**-3.0,
                traps=[
                    Trap(root**-3.0 - root**-2.0, "k″ is the variance already: the squared mean has been taken off."),
                    Trap(root**-3.0 / 2, "The chain rule brings a factor −2 the second time too."),
                ],
            ),
        },
        hints=["No integral is needed. Differentiate k twice.", "k′(φ) = (−2φ)^(−1/2)."],
        solution=f"k′(φ) = (−2φ)^(−1/2) and k″(φ) = (−2φ)^(−3/2). Here −2φ = {root}², so the mean is 1/{root} and the "
        f"variance is 1/{root**3}. We never needed the density. In this family the variance is always the cube of "
        "the mean.",
    )


def tilted(base: str, phi: float) -> tuple[Array, Array, Array, float, float]:
    """A grid, the density there before and after tilting by exp(φy), and then k′(φ) and k″(φ)."""
    if base == "normal":
        y = np.linspace(min(phi, 0) - 4, max(phi, 0) + 4, 300)
        return y, Normal().density(y), Normal(phi).density(y), phi, 1.0
    if base == "exponential":
        y = np.linspace(0, 4, 300)
        return y, Exponential().density(y), Exponential(1 - phi).density(y), 1 / (1 - phi), 1 / (1 - phi) ** 2
    y = np.linspace(-1, 1, 300)
    flat = np.full_like(y, 0.5)
    if abs(phi) < 1e-4:  # the formulas below cancel to 0/0
        return y, flat, flat, phi / 3, 1 / 3
    return y, flat, flat * np.exp(phi * y) * phi / sinh(phi), 1 / tanh(phi) - 1 / phi, phi**-2 - sinh(phi) ** -2


@experiment(
    "tilt",
    Real("phi", "the canonical parameter", label="φ", default=4, low=-8, high=8, step=0.5),
    Select("base", "the density at φ = 0", label="m", options=("uniform", "normal", "exponential"), default="uniform"),
)
def tilt(phi: float, base: str) -> Report:
    if base == "exponential" and phi >= 1:
        return Report("There is no such density: exp(−y) exp(φy) has infinite area unless φ < 1.")
    y, before, after, mean, variance = tilted(base, phi)
    marks: list[Mark] = [Curve(y, after, "tilted"), Curve(y, before, "m(y)"), VLine(mean, "mean")]
    caption = f"Before rescaling, each step of 1 in y multiplies the density by {number(exp(phi), 3)}."
    top = 1.1 * max(after.max(), before.max())
    return Report(
        f"The mean is k′(φ) = {number(mean, 3)}, and the variance is k″(φ) = {number(variance, 3)}.",
        plots=lambda: [Plot(marks, x="y", y="density", caption=caption, y_range=(0, top))],
    )


@exercise("new-statistics")
def new_statistics() -> Blanks:
    symbols = {"s1": (1.0, 9.0), "s2": (1.0, 9.0)}
    return Blanks(
        "An exponential family has the exponent s₁φ₁ + s₂φ₂. We want to learn about ψ = φ₁ − 2φ₂, with λ = φ₂ as "
        "the nuisance. Write the exponent as s_ψ ψ + s_λ λ. Give the statistic s_ψ that goes with the parameter "
        "of interest, and the statistic s_λ on which to condition.",
        blanks={
            "interest": Formula(
                "s_ψ",
                answer="s1",
                symbols=symbols,
                traps=[Trap("s1 - 2 s2", "The statistics do not change as the parameters do. Substitute for φ₁.")],
            ),
            "condition": Formula(
                "s_λ",
                answer="2 s1 + s2",
                symbols=symbols,
                traps=[
                    Trap("s2", "φ₂ has not changed, but its statistic has: λ now appears inside φ₁ too."),
                    Trap("s1 + s2", "That is for ψ = φ₁ − φ₂."),
                    Trap("s2 - 2 s1", "Solve for φ₁ again: it is ψ + 2λ."),
                ],
            ),
        },
        hints=["Write φ₁ and φ₂ in terms of ψ and λ.", "Put φ₁ = ψ + 2λ and φ₂ = λ, and collect the terms in λ."],
        solution="The exponent is s₁(ψ + 2λ) + s₂λ = s₁ψ + (2s₁ + s₂)λ. So study S₁ given 2S₁ + S₂. For two Poisson "
        "counts ψ would be log(μ₁/μ₂²). What you condition on depends on the question that you ask.",
    )


@exercise("which-parameters")
def which_parameters() -> Choice:
    return Choice(
        "Two independent samples come from the same kind of distribution. Which of these comparisons is a linear "
        "combination of canonical parameters, or a one-to-one function of one, so that conditioning removes the "
        "nuisance parameter exactly? Choose all that apply.",
        options=[
            Option("The difference of two Poisson means", "The canonical parameters are the logs of the means."),
            Option("The ratio of two Poisson means", "Its log is log μ₁ − log μ₂.", right=True),
            Option(
                "The difference of the rates of two exponential distributions",
                "The density is exp(−ρy + log ρ), so −ρ is canonical.",
                right=True,
            ),
            Option("The ratio of two binomial probabilities", "That is a difference of log π, which is not canonical."),
            Option("The ratio of two binomial odds", "Its log is a difference of log odds.", right=True),
        ],
        several=True,
        hints=["Find the canonical parameter of one sample, and subtract that of the other."],
        solution="The canonical parameters are log μ, −ρ and log{π/(1 − π)}. Their differences give the ratio of "
        "Poisson means, the difference of exponential rates, and the odds ratio. The model picks the scale on which "
        "conditioning is exact. It does not say that this is the scale that matters to you.",
    )


@exercise("two-waits")
def two_waits() -> Formula:
    return Formula(
        "Y₁ and Y₂ are independent and exponential, with rates λ − ψ and λ. Find the density of Y₁ at u, given that "
        "Y₁ + Y₂ = v. Take 0 < u < v and 0 < ψ < λ.",
        answer="psi exp(psi u) / (exp(psi v) - 1)",
        symbols={"u": (0.1, 1), "v": (1.1, 3), "psi": (0.2, 2)},
        known={"f(u,v)": "lambda (lambda - psi) exp(psi u - lambda v)"},
        called=["f(u|v)"],
        traps=[
            Trap("exp(psi u)", "That is the right shape. Now divide by its area between 0 and v."),
            Trap(
                "psi exp(-psi u) / (1 - exp(-psi v))", "Mind the sign: Y₁ has the lower rate, so it tends to be long."
            ),
            Trap("1/v", "That is for equal rates, ψ = 0."),
        ],
        hints=[
            "Write the exponent of the joint density with y₁ = u and y₂ = v − u. Drop whatever is free of u.",
            "The exponent is ψu − λv. Scale exp(ψu) to have area one between 0 and v.",
        ],
        solution="The joint density is proportional to exp(ψu − λv). Given v, the factor with λ is a constant. The "
        "area under exp(ψu) from 0 to v is {exp(ψv) − 1}/ψ, so the density is ψ exp(ψu)/{exp(ψv) − 1}. It is a "
        "tilted uniform, with the difference of the rates as its canonical parameter.",
    )


@experiment(
    "two-counts",
    Whole("first", "incidents on ships of type D", label="type D", default=17, low=0, high=500),
    Whole("second", "incidents on ships of type C", label="type C", default=12, low=0, high=500),
    Real("ratio", "the ratio of rates to test", default=1, low=0.1, high=10, stops=(0.5, 0.89, 1, 1.5, 2, 3, 4.53, 6)),
    Real(
        "times", "multiplies both services", label="service ×", default=10, low=0.1, high=100, stops=(0.1, 1, 10, 100)
    ),
)
def two_counts(first: int, second: int, ratio: float, times: float) -> Report:
    if first + second == 0:
        return Report("With no incidents there is nothing to split, and so nothing to learn about the ratio.")
    odds, family = ratio * MONTHS_D / MONTHS_C, split_family(first, second)
    law, p = family.law(np.log(odds)), p_values(family, np.log(odds))
    y, chance = law.support, law.probabilities
    marks: list[Mark] = [
        Spikes(y[y < first], chance[y < first], f"under {first}"),
        Spikes(y[y >= first], chance[y >= first], f"{first} or more"),
    ]
    rates = [number(1000 * count / (times * months), 3) for count, months in ((first, MONTHS_D), (second, MONTHS_C))]
    caption = f"Type D expects {number(law.mean, 3)}. The rates per 1000 months are {rates[0]} (D) and {rates[1]} (C)."
    return Report(
        f"Given the total, pr(D ≥ {first}) = {number(p.greater, 3)} and pr(D ≤ {first}) = {number(p.less, 3)}.",
        plots=lambda: [Plot(marks, x=f"type D's share of the {first + second}", y="probability", caption=caption)],
    )


@exercise("exact-test")
def exact_test(rng: Generator) -> Number:
    first, years, times = int(rng.integers(3, 6)), int(rng.integers(2, 6)), int(rng.integers(3, 5))
    total, share = first + 1, 1 / (1 + times)
    law = Binomial(total, share)
    return Number(
        f"One junction had {first} accidents in {years} years, and another had 1 in {years * times} years. The counts "
        "are independent and Poisson. Give the exact one-sided p-value for equal rates, against a higher rate at the "
        "first junction.",
        answer=law.sf(first - 1.0),
        traps=[
            Trap(Binomial(total, 0.5).sf(first - 1.0), "That splits the accidents evenly, but the exposures differ."),
            Trap(law.density(float(first)), "That is the chance of just this split. Add the more extreme one."),
            Trap(share**total, "That leaves out the split that was observed."),
            Trap(Binomial(total, 1 / times).sf(first - 1.0), "The chance is t₁/(t₁ + t₂), not t₁/t₂."),
            Trap(2 * law.sf(first - 1.0), "That doubles the tail. The test is one-sided."),
        ],
        hints=[
            f"Condition on the total, {total}. With equal rates, how likely is each accident to be at the first?",
            f"The first count is binomial, with {total} trials and probability 1/{1 + times}.",
        ],
        solution=f"The first junction has 1/{1 + times} of the exposure. So, given the total, the chance that it has "
        f"{first} or {total} of the accidents is ({total} × {times} + 1)/{1 + times}^{total} = "
        f"{number(law.sf(first - 1.0), 3)}. The common rate never had to be estimated.",
    )


@exercise("cumulants-proof")
def cumulants_proof() -> Proof:
    blank = formulas_in({"a": (-2, 2), "b": (-2, 2)})
    return Proof(
        "The cumulants of S are the derivatives at t = 0 of K(t) = log E[exp(tS)]. Let Y have density "
        "m(y) exp{s(y)φ − k(φ)}, with a scalar φ inside its range. Prove that the rth cumulant of S = s(Y) is the rth "
        "derivative of k at φ. Write a = k(φ + t), b = k(φ) and I = ∫ m(y) exp{s(y)(φ + t)} dy.",
        conditions={
            "form": "The density is m(y) exp{s(y)φ − k(φ)} throughout the range of φ",
            "inside": "φ is not at an end of its range",
            "base": "m(y) is itself a density",
        },
        steps=[
            TrueStep(
                "near",
                "For every t near enough to 0, φ + t is also a value of the parameter.",
                uses="inside",
                may_use="form",
            ),
            TrueStep(
                "mean",
                "Write E[exp(tS)] as an integral, and join the exponents. It is I times ___.",
                formula=blank(
                    "exp(-b)",
                    Trap("exp(b)", "k is subtracted in the exponent."),
                    Trap("exp(-a)", "The mean is taken at φ, not at φ + t."),
                ),
                uses="form",
                may_use="inside",
            ),
            TrueStep(
                "area",
                "The density at φ + t has area one, so I = ___.",
                after="near",
                formula=blank("exp(a)", Trap("a", "That is log I."), Trap("exp(-a)", "It is I exp(−a) that equals 1.")),
                uses="form",
                may_use="inside",
            ),
            TrueStep(
                "log",
                "Put in the value of I, and take logs: K(t) = ___.",
                after="mean area",
                formula=blank(
                    "a - b", Trap("exp(a - b)", "That is E[exp(tS)]. K is its logarithm."), Trap("a", "K(0) must be 0.")
                ),
            ),
            TrueStep(
                "end",
                "Differentiate that r times in t, and put t = 0. What is left is the rth derivative of k at φ.",
                after="log",
            ),
            FalseStep(
                "I is the integral of a density of the family, so I = ___.",
                "Its integrand lacks the constant that would make the area one.",
                formula=blank("1"),
                uses="form",
            ),
            FalseStep(
                "Take the log inside the expectation: K(t) = E(tS) = t k′(φ).",
                "The log of a mean is not the mean of the log. This K would give S a variance of zero.",
            ),
            FalseStep(
                "The rth derivative of K at t = 0 is E(S^r).",
                "That is so for E[exp(tS)] itself. For its log, the second derivative is the variance.",
            ),
        ],
        hints=[
            "Multiplying the density by exp(tS) gives, apart from a constant, another member of the family.",
            "You know the area of every member, so no integral has to be worked out.",
        ],
        solution="The generating function is k itself, moved to start at φ: K(t) = k(φ + t) − k(φ). So every cumulant "
        "of a Poisson count is exp(φ) = μ.",
    )


@exercise("conditional-test-proof")
def conditional_test_proof() -> Proof:
    blank = partial(
        formulas_in(dict.fromkeys(["C", "v", "lambda", "k", "M", "u", "psi"], (0.2, 0.9))), only="C v lambda k"
    )
    return Proof(
        "U and V are counts, with pr(U = u, V = v) = M exp(uψ + vλ − k), where M = M(u, v) and k = k(ψ, λ). Prove "
        "that we can test a given ψ, against larger values, with a chance of false rejection at most α whatever λ "
        "is. Write C for the sum of M(w, v) exp(wψ) over w.",
        conditions={
            "form": "pr(U = u, V = v) = M exp(uψ + vλ − k)",
            "ancillary": "The law of V does not involve ψ",
            "large": "The counts are large",
        },
        steps=[
            TrueStep(
                "margin",
                "Add over the values of U, to get pr(V = v) = ___.",
                formula=blank(
                    "C exp(v lambda - k)",
                    Trap("exp(v lambda - k)", "The terms that hold u add up to C, not to 1."),
                    Trap("C exp(v lambda)", "The normalising term is still there."),
                ),
                uses="form",
            ),
            TrueStep(
                "given",
                "Divide by pr(V = v), to get pr(U = u | V = v) = ___.",
                after="margin",
                formula=blank(
                    "M exp(u psi) / C", Trap("M exp(u psi)", "These must add to 1 over u."), only="M C u psi"
                ),
            ),
            TrueStep(
                "cut",
                "That law is free of λ. So for each v we can find, without λ, the least c(v) with "
                "pr{U > c(v) | V = v} ≤ α. Reject if U > c(V).",
                after="given",
            ),
            TrueStep("total", "For any test, pr(reject) is the sum over v of pr(reject | V = v) pr(V = v)."),
            TrueStep(
                "end",
                "For our test each conditional chance is at most α. The weights involve λ, but add to 1, so "
                "pr(reject) ≤ α.",
                after="cut total",
            ),
            FalseStep(
                "The exponent is a term in u plus a term in v. So U is independent of V, and pr(U = u) = ___.",
                "M(u, v) ties them together. A count is not independent of a total that includes it.",
                formula=blank("M exp(u psi) / C", only="M C u psi"),
                uses="form",
            ),
            FalseStep(
                "V goes with λ, so its law is free of ψ, and conditioning on it loses no information.",
                "ψ is in the law of V, through C and k. We condition to be rid of λ, and may lose a little by it.",
                uses="ancillary",
            ),
            FalseStep(
                "For each v, some cut-off for U gives a conditional chance of rejection of exactly α.",
                "U is a count, so its tail probability falls in jumps, and usually jumps past α.",
            ),
        ],
        hints=[
            "Find a law for U that does not involve λ, and take the cut-off from it.",
            "That gives the level for each v. Then average over V.",
        ],
        solution="λ decides only which v we are likely to get, and the test is safe for every v. So it is safe on "
        "average, whatever the weights.",
    )

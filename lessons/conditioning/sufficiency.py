"""Sufficiency: factorisation, minimality, and the three uses of a sufficient statistic."""

from math import comb

import numpy as np

from tui_infer.core.distributions import Cauchy, Normal
from tui_infer.course.kit import *

ERRORS = {"normal": Normal(), "Cauchy": Cauchy()}


@figure("failures")
def failures() -> Plot:
    hours = dataset("aircondit").numbers("hours")
    return Plot(
        [Spikes(np.arange(1, hours.size + 1), hours)],
        x="rank",
        y="hours",
        caption=f"In order of size: {', '.join(map(number, hours))}.",
    )


@exercise("weighted-score")
def weighted_score() -> Formula:
    return Formula(
        "Y₁, Y₂ and Y₃ are independent, each 1 with probability θ and otherwise 0. Someone keeps only the score "
        "T = Y₁ + 2Y₂ + Y₃. Given T = 2, find the probability that the data were (1, 0, 1).",
        answer="theta",
        symbols={"theta": (0.05, 0.95)},
        known={"pr(T=2)": "theta (1 - theta)"},
        traps=[
            Trap("theta^2 (1 - theta)", "That is the probability before T is known. Divide it by pr(T = 2)."),
            Trap("1/2", "Two sequences give T = 2, but they are not equally likely: count the ones in each."),
            Trap("1/3", "That is the answer given Y₁ + Y₂ + Y₃ = 2. Here the second trial counts double."),
        ],
        hints=[
            "List the sequences that give T = 2.",
            "They are (1, 0, 1) and (0, 1, 0). Divide the probability of the first by the sum of both.",
        ],
        solution="""T = 2 comes from (1, 0, 1) or (0, 1, 0), with probabilities θ²(1 − θ) and θ(1 − θ)². Cancel
θ(1 − θ), and the share of the first is

    θ/{θ + (1 − θ)} = θ.

It involves θ. So one who knew T would still learn about θ by seeing the sequence: T is not sufficient.""",
    )


@experiment(
    "two-samples",
    Numbers("a", "one sample", label="A", default="4 5 6", low=-100, high=100, at_most=30),
    Numbers("b", "another sample", label="B", default="1 2 12", low=-100, high=100, at_most=30),
    Select("errors", "the law of each reading about θ", options=tuple(ERRORS), default="normal"),
)
def two_samples(a: Array, b: Array, errors: str) -> Report:
    both = np.concatenate([a, b])
    theta = np.union1d(np.linspace(both.min() - 2, both.max() + 2, 601), [a.mean(), b.mean()])
    logs = [ERRORS[errors].log_density(y[:, None] - theta).sum(axis=0) for y in (a, b)]
    one, other = (np.exp(log - log.max()) for log in logs)
    same = np.allclose(one, other)
    peaks = [f"{theta[curve.argmax()]:z.1f}".replace("-", "−") for curve in (one, other)]
    caption = (
        f"The two curves lie on top of each other, with their peak at {peaks[0]}."
        if same
        else f"The curve for A peaks near {peaks[0]}, and that for B near {peaks[1]}."
    )
    return Report(
        f"The means are {number(a.mean())} and {number(b.mean())}. The likelihoods {'agree' if same else 'differ'}.",
        plots=lambda: [
            Plot([Curve(theta, one, "A"), Curve(theta, other, "B")], x="θ", y="relative likelihood", caption=caption)
        ],
    )


@exercise("from-a-summary")
def from_a_summary() -> Formula:
    return Formula(
        "A paper gives only n, the mean ȳ and the standard deviation s of a sample, where s² = Σ(yᵢ − ȳ)²/(n − 1). "
        "The N(μ, σ²) likelihood needs Σ(yᵢ − μ)². Write that sum in terms of what the paper gives, and μ.",
        answer="(n - 1) s^2 + n (ybar - mu)^2",
        called=["Σ(yᵢ − μ)²", "sum((y_i - mu)^2)"],
        symbols={"n": (2, 20), "ybar": (-3, 3), "s": (0.5, 3), "mu": (-3, 3)},
        traps=[
            Trap("(n - 1) s^2", "That is the sum of squares about ȳ. About any other point it is larger."),
            Trap("(n - 1) s^2 + (ybar - mu)^2", "Each of the n terms contributes (ȳ − μ)²."),
            Trap("n s^2 + n (ybar - mu)^2", "The divisor in s² is n − 1, so Σ(yᵢ − ȳ)² = (n − 1)s²."),
        ],
        hints=["Write yᵢ − μ as (yᵢ − ȳ) + (ȳ − μ).", "Square and add. What is Σ(yᵢ − ȳ)?"],
        solution="""Square (yᵢ − ȳ) + (ȳ − μ) and add. The cross term 2(ȳ − μ)Σ(yᵢ − ȳ) is zero, so

    Σ(yᵢ − μ)² = Σ(yᵢ − ȳ)² + n(ȳ − μ)²
               = (n − 1)s² + n(ȳ − μ)².

The data enter the density only through this sum. So (ȳ, s) is sufficient when μ and σ are both unknown.""",
    )


@exercise("twin")
def twin() -> Task:
    def judge(y: Array) -> str | None:
        if y.size != 3:
            raise UserError("give exactly three numbers.")
        if abs(y.mean() - 4) > 0.01:
            return f"Their mean is {number(y.mean())}, not 4, so their likelihood peaks at another μ."
        if abs(y.std(ddof=1) - np.sqrt(7)) > 0.01:
            return f"Their s is {number(y.std(ddof=1))}, not 2.646, so their likelihood peaks at another σ."
        if np.allclose(np.sort(y), [1, 5, 6], atol=0.05):
            return "That is the same sample, or a reordering of it. Find different numbers."
        return None

    return Task(
        "The sample (1, 5, 6) is modelled as N(μ, σ²), with both parameters unknown. Find another three numbers, not "
        "just a reordering, that give the same likelihood function. Two decimal places are enough.",
        start="3 4 5",
        example="2 3 7",
        judge=judge,
        hints=[
            "They must have the same mean and the same sum of squares about it.",
            "The deviations from the mean are −3, 1 and 2. How can you change them and keep their squares?",
        ],
        solution="Reflect the sample in its mean: (7, 3, 2) also has ȳ = 4 and s² = 7. One sample is skewed to the "
        "left and the other to the right, but the normal likelihood cannot see that. Many other answers work too.",
    )


@exercise("mean-suffices")
def mean_suffices() -> Choice:
    return Choice(
        "A sample has n = 10 independent observations. In which of these models is ȳ sufficient for θ? Choose all "
        "that apply.",
        options=[
            Option(
                "Poisson: f = exp(−θ) θ^y/y!, for y = 0, 1, 2, …",
                "The product is exp(−nθ) θ^(nȳ), times a factor free of θ.",
                right=True,
            ),
            Option(
                "Uniform between 0 and 2θ, so that the mean is θ",
                "ȳ estimates θ, but that does not make it sufficient. The likelihood depends on the largest value.",
            ),
            Option(
                "Cauchy: f = 1/[π{1 + (y − θ)²}]",
                "Symmetry about θ is not enough. The likelihood needs every one of the values.",
            ),
            Option(
                "Geometric: f = (1 − θ)θ^y, for y = 0, 1, 2, …",
                "The product is (1 − θ)ⁿ θ^(nȳ), although θ is not the mean.",
                right=True,
            ),
            Option("Normal, with mean θ and variance θ²", "The exponent is Σyᵢ/θ − Σyᵢ²/(2θ²): both sums are needed."),
        ],
        several=True,
        hints=[
            "Multiply the n densities, and see which functions of the data are tangled up with θ.",
            "For the uniform, remember where the density is zero. For the normal, expand Σ(yᵢ − θ)²/θ².",
        ],
        solution="In the Poisson and geometric models θ meets the data only in θ^(Σyᵢ). The uniform needs the "
        "largest value, the Cauchy all the values, and N(θ, θ²) the pair (Σyᵢ, Σyᵢ²). Whether ȳ is sufficient has "
        "nothing to do with whether θ is the mean.",
    )


@exercise("improve")
def improve(rng: Generator) -> Number:
    n = int(rng.integers(8, 14))
    s = int(rng.integers(3, n - 2))
    answer = s * (s - 1) / (n * (n - 1))
    return Number(
        f"In {n} independent trials, each a success (Yᵢ = 1) with probability θ, there are S = {s} successes. The "
        "product Y₁Y₂ is an unbiased estimator of θ², but a poor one. Improve it: find its expectation given this S.",
        answer=answer,
        traps=[
            Trap((s / n) ** 2, "That is the MLE of θ², which is biased. Given S, the trials are not independent."),
            Trap(s / n, "That is E(Y₁ | S). The second trial must succeed too."),
            Trap(s * (s - 1) / n**2, "Once the first trial is settled, there is one place fewer for the rest."),
        ],
        hints=[
            "It is the probability, given S, that the first two trials are both successes.",
            f"Given S, the {s} successes fall at random among the {n} places, like cards in a shuffled pack.",
        ],
        solution=f"The first place holds a success with probability {s}/{n}, and then the second with probability "
        f"{s - 1}/{n - 1}. The product is {number(answer)}. So S(S − 1)/{{n(n − 1)}} is unbiased for θ², and it uses "
        "all the trials in place of two.",
    )


@exercise("free-of-lambda")
def free_of_lambda() -> Formula:
    return Formula(
        "Two counts are independent and geometric: pr(Y = y) = (1 − θ)θ^y for y = 0, 1, 2, …. The first has θ = ψλ "
        "and the second θ = λ. Condition on Y₁ + Y₂ = 2, and find the probability that Y₁ = 2.",
        answer="psi^2 / (1 + psi + psi^2)",
        symbols={"psi": (0.2, 1.9), "lambda": (0.1, 0.5)},
        known={"pr(Y1+Y2=2)": "(1 - psi lambda) (1 - lambda) lambda^2 (1 + psi + psi^2)"},
        traps=[
            Trap("(1 - psi lambda)(1 - lambda) psi^2 lambda^2", "That is pr(Y₁ = 2, Y₂ = 0). Divide by pr(sum = 2)."),
            Trap("psi^2 / (1 + psi)^2", "That counts the split (1, 1) twice. It is one outcome, like the others."),
            Trap("1 / (1 + psi + psi^2)", "That is the probability that Y₁ = 0. It is the first count that has ψ."),
        ],
        hints=[
            "The joint probability is (1 − ψλ)(1 − λ) ψ^y₁ λ^(y₁ + y₂).",
            "Write it out for (0, 2), (1, 1) and (2, 0), and cancel what they share.",
        ],
        solution="""The three splits share the factor (1 − ψλ)(1 − λ)λ². What is left is 1, ψ and ψ², so

    pr(Y₁ = 2 | Y₁ + Y₂ = 2) = ψ²/(1 + ψ + ψ²).

For each fixed ψ the sum is sufficient for λ, and conditioning on it has removed λ exactly.""",
    )


@exercise("streak")
def streak(rng: Generator) -> Number:
    n, s = int(rng.integers(11, 16)), int(rng.integers(3, 6))
    places, orders = n - s + 1, comb(n, s)
    return Number(
        f"Of {n} items off a production line {s} are faulty, and they came one straight after another. The model says "
        "that items are faulty independently, with one unknown probability θ. Given the number of faults, how "
        "probable is it that they form a single unbroken run, anywhere in the sequence?",
        answer=places / orders,
        traps=[
            Trap(1 / orders, "That is the chance of this very sequence. The run could have begun elsewhere."),
            Trap((n - s) / orders, f"Count the starting places again: they go from 1 to {places}."),
            Trap(places / 2**n, "That takes θ = ½ and all sequences. Count only those with this number of faults."),
            Trap(
                places * (s / n) ** s * (1 - s / n) ** (n - s),
                "That puts an estimate in place of θ. Conditioning removes θ, so none is needed.",
            ),
        ],
        hints=[
            "Given the total, every order is equally likely.",
            f"There are C({n}, {s}) orders. In how many places can a run of {s} begin?",
        ],
        solution=f"Of the {orders} equally likely orders, {places} have a single run. So the probability is "
        f"{places}/{orders} = {number(places / orders, 3)}. This is an exact p-value for the model against "
        "clustering, and it holds whatever θ is.",
    )


@exercise("factorisation-proof")
def factorisation_proof() -> Proof:
    blank = formulas_in({"g": (0.1, 0.9), "h": (0.2, 2), "H": (3, 6)})
    return Proof(
        "Y is discrete. Prove that S = s(Y) is sufficient if and only if pr(Y = y) = g(s; θ) h(y), for some g and h. "
        "Take a sample y with s(y) = s. Write just g and h for its two factors, and H for the sum of h over all the "
        "samples that give this s.",
        conditions={
            "factors": "pr(Y = y) = g(s; θ) h(y) for all y and θ",
            "sufficient": "The law of Y given S does not involve θ",
            "independent": "The observations are independent",
        },
        steps=[
            TrueStep("within", "Y = y implies S = s, so pr(Y = y) = pr(S = s) pr(Y = y | S = s) if pr(S = s) > 0."),
            TrueStep(
                "only-if",
                "Only if: in that product of two probabilities, the first will serve as g and the second as h.",
                after="within",
                uses="sufficient",
            ),
            TrueStep(
                "margin",
                "If: add over the samples that give s, to get pr(S = s) = ___.",
                formula=blank(
                    "g H",
                    Trap("g", "The samples share g, but each brings its own h to the sum."),
                    Trap("g h", "That is the probability of one sample. Add over all that give s."),
                ),
                uses="factors",
            ),
            TrueStep(
                "given",
                "If: divide pr(Y = y) by that sum, to get pr(Y = y | S = s) = ___.",
                after="margin",
                formula=blank(
                    "h / H",
                    Trap("h", "These must add to 1 over the samples that give s."),
                    Trap("g h / H", "g is a factor of pr(S = s) too, so it cancels."),
                ),
            ),
            TrueStep(
                "end",
                "That conditional probability is free of θ, so S is sufficient. Both directions are proved.",
                after="given only-if",
            ),
            FalseStep(
                "If: the factor that holds θ must be the law of S, so pr(S = s) = ___.",
                "g need not add to 1. For Bernoulli trials it can be θ^s (1 − θ)^(n − s), which lacks C(n, s).",
                formula=blank("g"),
                uses="factors",
            ),
            FalseStep(
                "Only if: Y is independent of S, so pr(Y = y | S = s) = pr(Y = y), and this will serve as h.",
                "S is a function of Y, so they are far from independent. It is θ that the conditional law is free of.",
                uses="sufficient",
            ),
        ],
        hints=[
            "There are two directions, and both rest on the definition of conditional probability.",
            "Given a factorisation, find pr(S = s) first. Which factor do all the samples with that s share?",
        ],
        solution="Among the samples that give one s, θ multiplies every probability by the same g. So it cannot change "
        "their shares. Neither independence nor a common distribution is needed.",
    )


@exercise("rao-blackwell-proof")
def rao_blackwell_proof() -> Proof:
    blank = formulas_in({"theta": (1, 3), "b": (-2, 2), "v": (0.5, 3), "w": (0.5, 3)})
    return Proof(
        "T estimates θ with bias b and finite variance, and S is sufficient. Prove that T′ = E(T | S) is an estimator "
        "whose mean squared error, E{(T′ − θ)²}, is no more than that of T, and say when they tie. Write v for "
        "var(T′) and w for E{var(T | S)}.",
        conditions={
            "sufficient": "S is sufficient for θ",
            "finite": "T has a finite variance",
            "minimal": "S is a function of every sufficient statistic",
            "unbiased": "b = 0",
        },
        steps=[
            TrueStep("statistic", "T′ does not involve θ, so it can be worked out from the data.", uses="sufficient"),
            TrueStep(
                "mean",
                "Average E(T | S) over S, to get E(T′) = ___.",
                formula=blank("theta + b", Trap("theta", "T′ has the mean of T, bias and all.")),
            ),
            TrueStep(
                "error",
                "A mean squared error is a variance plus a squared bias. So that of T′ is ___.",
                after="mean",
                formula=blank("v + b^2", Trap("v", "T′ is biased too."), Trap("v + b", "The bias enters squared.")),
            ),
            TrueStep(
                "split",
                "Split the variance of T by conditioning on S. Then the mean squared error of T is ___.",
                formula=blank(
                    "v + w + b^2",
                    Trap("v + w", "That is var(T). Add the square of its bias."),
                    Trap("w + b^2", "The conditional mean varies too, and that adds to var(T)."),
                ),
                uses="finite",
            ),
            TrueStep(
                "end",
                "Compare the two errors. As w ≥ 0, the estimator T′ is no worse. They tie just when w = 0, so that "
                "T = T′ with probability 1.",
                after="statistic error split",
            ),
            FalseStep(
                "Averaging over the samples that share S removes the bias, so E(T′) = ___.",
                "It removes noise, not bias. If T is always 7, then so is T′.",
                formula=blank("theta"),
            ),
            FalseStep(
                "S holds all the information, so T is fixed once S is known, and w = ___.",
                "T may use the rest of the data, as Y₁ does in a run of trials. That is the noise that T′ removes.",
                formula=blank("0"),
                uses="sufficient",
            ),
        ],
        hints=[
            "Write each mean squared error as a variance plus a squared bias.",
            "The inequality would hold for any S. What else must be shown, before T′ can be called an estimator?",
        ],
        solution="Conditioning keeps the bias and removes w from the variance. That is so for any S. Sufficiency is "
        "needed only to make sure that E(T | S) can be calculated by someone who does not know θ.",
    )


@exercise("minimal-proof")
def minimal_proof() -> Proof:
    blank = formulas_in({"a": (-3, 3), "b": (-3, 3), "theta": (0.5, 3)})
    return Proof(
        "A sample is independent N(θ, θ²), with θ > 0. From the factorisation theorem, prove that S = (Σyᵢ, Σyᵢ²) is "
        "sufficient, and is a function of every sufficient statistic T. For two samples y and x, write "
        "a = Σyᵢ − Σxᵢ and b = Σyᵢ² − Σxᵢ².",
        conditions={
            "normal": "The observations are independent N(θ, θ²)",
            "other": "T is sufficient",
            "range": "θ can be any positive number",
            "large": "The sample is large",
        },
        steps=[
            TrueStep(
                "sufficient",
                "Expand the squares in the density. The data enter only through S, so S is sufficient.",
                uses="normal",
                may_use="range",
            ),
            TrueStep(
                "ratio",
                "For any two samples, log f(y; θ) − log f(x; θ) = ___.",
                formula=blank(
                    "a / theta - b / (2 theta^2)",
                    Trap("a theta - b / 2", "That is for variance 1. Divide by θ²."),
                    Trap("b / (2 theta^2) - a / theta", "Mind the sign: the exponent is −Σ(yᵢ − θ)²/(2θ²)."),
                    Trap("a / (2 theta) - b / (2 theta^2)", "The cross term of (y − θ)² is −2θy."),
                ),
                uses="normal",
                may_use="range",
            ),
            TrueStep(
                "alike",
                "Let T(y) = T(x). The two densities then share a factor g(T; θ), so their ratio is free of θ.",
                uses="other",
                may_use="normal range",
            ),
            TrueStep(
                "zero",
                "For such samples the log ratio, a polynomial in 1/θ, is constant. That forces a = b = 0.",
                after="ratio alike",
                uses="range",
                may_use="normal other",
            ),
            TrueStep(
                "end",
                "So samples that share T share S. The sufficient statistic S is a function of T, and is minimal.",
                after="zero sufficient",
            ),
            FalseStep(
                "Let S(y) = S(x). The two likelihoods are then equal, so T(y) = T(x).",
                "That would make T a function of S, which is the wrong way round. T might be the whole sample.",
                uses="other",
            ),
            FalseStep(
                "With one parameter, one sum must suffice. So if a = 0, log f(y; θ) − log f(x; θ) = ___.",
                "A minimal sufficient statistic can have more components than θ has. The samples (0, 2) and (1, 1) "
                "share a total, but their likelihoods are not proportional.",
                formula=blank("0"),
                uses="normal",
            ),
        ],
        hints=[
            "S is a function of T if any two samples that share T also share S.",
            "Find the log ratio of their densities from the model. What does factorising through T say about it?",
        ],
        solution="No sufficient statistic can merge two samples whose likelihoods differ in shape, and here the shape "
        "fixes both sums. So one parameter needs two statistics. With only two possible values of θ, the argument "
        "for a = b = 0 would fail.",
    )

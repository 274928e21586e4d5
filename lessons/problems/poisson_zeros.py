"""A problem: the Poisson mean from counts, and then from whether each count is zero."""

from math import exp, expm1, log, sqrt

import numpy as np

from tui_infer.core.numerics import find_root_from
from tui_infer.course.kit import *

PROBLEM = "poisson-zeros"
MU, N, T, P0 = {"mu": (0.2, 4)}, {"n": (2, 60)}, {"t": (1, 90)}, {"p0": (0.05, 0.95)}
COUNTS = "Y₁, …, Yₙ are independent Poisson counts with mean μ."
ZEROS = "Of n independent Poisson counts with mean μ, you see only which are zero."
SAMPLES = "Each of n samples has a Poisson count with mean μ = ρv, where ρ is a concentration and v a known volume."
NEARLY_ZERO = 1e-5


def maximum_of(loglik: str) -> str:
    """Of a log μ − bμ, for any a and b: μ times its score is a straight line, which two points fix."""
    one, two = (substituted(derivative(loglik, "mu"), mu=mu) for mu in (1, 2))
    return f"1 + {one}/({one} - 2 {two})"


def information_in(loglik: str) -> str:
    return "-" + substituted(derivative(derivative(loglik, "mu"), "mu"), t="n mu")


def least(formula: str | float) -> tuple[float, float]:
    """Where a function of μ is least when n = 1, walking downhill from μ = 1, and its value there."""
    slope = derivative(formula, "mu")

    def at(mu: float) -> float:
        return value_at(slope, mu=mu, n=1)

    mu = find_root_from(at, 1, -0.5, NEARLY_ZERO) if at(1) > 0 else find_root_from(at, 1, 0.5)
    return (0 if mu == NEARLY_ZERO else mu), value_at(formula, mu=mu, n=1)


@exercise("log-likelihood", problem=PROBLEM)
def log_likelihood() -> Formula:
    return Formula(
        f"{COUNTS} Their observed total is t. Give the log likelihood l(μ).",
        answer="t log(mu) - n mu",
        symbols=MU | N | T,
        known={"L(mu)": "mu^t exp(-n mu)"},
        sample={"y": (0, 6)},
        statistics={"t": "sum(y)"},
        up_to_constant_in="mu",
        traps=[
            Trap("t log(mu) - mu", "Each of the n counts brings its own factor exp(−μ)."),
            Trap("n t log(mu) - n mu", "Here t is the total, not the mean, so it needs no factor n."),
            Trap("mu^t exp(-n mu)", "That is the likelihood. Take its logarithm."),
        ],
        hints=["One count has probability exp(−μ)μʸ/y!.", "Take logarithms, and add over the n counts."],
        solution="One count contributes y log μ − μ − log y!. Adding, and dropping what is free of μ, gives "
        "l(μ) = t log μ − nμ. The data enter only through t, which is therefore sufficient.",
    )


@exercise("mle", problem=PROBLEM)
def mle() -> Formula:
    return Formula(
        f"{COUNTS} Their observed total is t > 0. Solve the score equation to find the MLE μ̂.",
        answer="t/n",
        symbols=N | T,
        sample={"y": (0, 6)},
        statistics={"t": "sum(y)"},
        called=["mu_hat"],
        known={"l(mu)": "t log(mu) - n mu"},
        traps=[Trap("n/t", "That is the form for a rate estimated from n waits. Here μ is a mean count.")],
        carry=Carry(["log-likelihood"], maximum_of),
        hints=["Differentiate your log likelihood in μ, and set the result to zero."],
        solution="The score t/μ − n falls through zero at μ̂ = t/n, the sample mean. (If t = 0 there is no root, but "
        "the likelihood is greatest at μ = 0, so the formula still holds.)",
    )


@exercise("variance", problem=PROBLEM)
def variance() -> Formula:
    return Formula(
        f"{COUNTS} From first principles, with no likelihood theory, give the exact variance of the MLE μ̂.",
        answer="mu/n",
        symbols=MU | N,
        known={"var(Y)": "mu"},
        traps=[
            Trap("mu", "That is the variance of one count."),
            Trap("mu/n^2", "The total has variance nμ, not μ."),
            Trap("mu^2/n", "A Poisson count has variance μ. It is the exponential whose variance is its mean squared."),
            Trap("sqrt(mu/n)", "That is the standard error. Square it."),
        ],
        carry=Carry(["mle"], lambda estimate: f"n mu {substituted(derivative(estimate, 't'), t='n mu')}^2"),
        hints=[
            "A Poisson count has variance equal to its mean, and variances of independent counts add.",
            "Find the variance of the total. A constant factor comes out of a variance squared.",
        ],
        solution="The total T has variance nμ, so var(T/n) = nμ/n² = μ/n. This is exact for every n.",
    )


@exercise("information", problem=PROBLEM)
def information() -> Formula:
    return Formula(
        f"{COUNTS} Now take the route of general theory. Give the expected information i(μ) in the whole sample.",
        answer="n/mu",
        symbols=MU | N,
        known={"l(mu)": "t log(mu) - n mu"},
        traps=[
            Trap("-n/mu", "That is the mean of the second derivative. Information is minus that."),
            Trap("1/mu", "That is the information in one count. The sample has n."),
            Trap("1/mu^2", "The total does not drop out: replace it by its mean."),
        ],
        carry=Carry(["log-likelihood"], information_in),
        hints=["Differentiate your log likelihood twice, and change the sign.", "Then replace the total by its mean."],
        solution="The observed information is t/μ², and E(T) = nμ, so i(μ) = n/μ. As a check, the score T/μ − n has "
        "variance nμ/μ², which is the same.",
    )


@exercise("asymptotic-variance", problem=PROBLEM)
def asymptotic_variance() -> Formula:
    return Formula(
        f"{COUNTS} What variance does large-sample theory give for the MLE μ̂?",
        answer="mu/n",
        symbols=MU | N,
        called=["var", "var(mu_hat)"],
        known={"i(mu)": "n/mu"},
        traps=[
            Trap("mu/n^2", "The information already counts all n observations. Do not divide by n again."),
            Trap("mu", "That is the variance of √n(μ̂ − μ). Give that of μ̂ itself."),
        ],
        carry=Carry(["information"], lambda i: f"1/{i}"),
        hints=["In large samples μ̂ is nearly normal. How does its variance depend on the information?"],
        solution="It is 1/i(μ) = μ/n, the same as from first principles. The approximation is exact here because the "
        "score is exactly proportional to the error: U = (n/μ)(μ̂ − μ).",
    )


@exercise("binary-mle", problem=PROBLEM)
def binary_mle() -> Formula:
    return Formula(
        f"{ZEROS} The observed share of zeros is p₀, which is above 0. Give the MLE of μ.",
        answer="-log(p0)",
        symbols=P0,
        known={"l(mu)": "-n p0 mu + n (1 - p0) log(1 - exp(-mu))"},
        traps=[
            Trap("-log(1 - p0)", "That takes p₀ for the share of counts that are not zero."),
            Trap("log(p0)", "That is negative, and a mean count cannot be. Mind the sign."),
            Trap("1 - p0", "That treats every non-zero count as a 1. Some of them were 2 or more."),
        ],
        hints=[
            "The number of zeros is binomial. What is its chance of success, in terms of μ?",
            "The MLE of that chance, exp(−μ), is p₀. The MLE follows a change of parameter.",
        ],
        solution="A count is zero with probability π = exp(−μ), so the number of zeros is binomial and π̂ = p₀. As "
        "μ = −log π, its MLE is −log p₀. If no count is zero the likelihood rises for ever, and the estimate is "
        "infinite.",
    )


@exercise("binary-information", problem=PROBLEM)
def binary_information() -> Formula:
    return Formula(
        f"{ZEROS} Give the expected information about μ in these reduced data.",
        answer="n/(exp(mu) - 1)",
        symbols=MU | N,
        known={"pr(Y=0)": "exp(-mu)"},
        traps=[
            Trap("n/(exp(-mu) (1 - exp(-mu)))", "That is the information about the chance of a zero. Transform it."),
            Trap("n/(1 - exp(-mu))", "The derivative in the transformation rule must be squared."),
            Trap("n exp(3 mu)/(1 - exp(-mu))", "The derivative is upside down. Multiply by (dπ/dμ)²."),
            Trap("1/(exp(mu) - 1)", "That is the information in one observation. The sample has n."),
        ],
        hints=[
            "Let π be the chance of a zero. A binomial sample has information n/{π(1 − π)} about π.",
            "To change the parameter from π to μ, multiply by (dπ/dμ)².",
        ],
        solution="""With π = exp(−μ) we have dπ/dμ = −π. So the information about μ is

    n/{π(1 − π)} × π² = nπ/(1 − π) = n/{exp(μ) − 1}.

It collapses as μ grows, since nearly every count is then non-zero, whatever μ is.""",
    )


@exercise("binary-variance", problem=PROBLEM)
def binary_variance() -> Formula:
    return Formula(
        f"{ZEROS} Give the asymptotic variance of the MLE of μ from these data.",
        answer="(exp(mu) - 1)/n",
        symbols=MU | N,
        called=["var(mu_hat)", "var(mu_tilde)"],
        known={"i(mu)": "n/(exp(mu) - 1)"},
        traps=[
            Trap("exp(-mu) (1 - exp(-mu))/n", "That is the variance of the share of zeros, not of the estimate of μ."),
            Trap("(1 - exp(-mu))/n", "The slope in the delta method must be squared, for a variance."),
            Trap("exp(mu) - 1", "That is the variance of √n times the error. Divide by n."),
            Trap("mu/n", "That needs the full counts. With less to go on, the variance must be larger."),
        ],
        carry=Carry(["binary-information"], lambda i: f"1/{i}"),
        hints=["Use the information in the reduced data, or apply the delta method to the share of zeros."],
        solution="It is the reciprocal of the information, {exp(μ) − 1}/n. The delta method agrees: p₀ has variance "
        "π(1 − π)/n, and −log p₀ has slope −1/π. Here only an asymptotic variance exists. For every n there is some "
        "chance of no zeros, and so of an infinite estimate.",
    )


@exercise("ratio", problem=PROBLEM)
def ratio() -> Formula:
    return Formula(
        f"{ZEROS} Divide the asymptotic variance of the MLE from these data by the variance of the MLE from the full "
        "counts.",
        answer="(exp(mu) - 1)/mu",
        symbols=MU | N,
        called=["ratio"],
        traps=[Trap("mu/(exp(mu) - 1)", "That is the other way up: the efficiency of the reduced data.")],
        carry=Carry(["binary-variance", "variance"], lambda reduced, full: f"{reduced}/{full}"),
        hints=["Use your two variances. Since data were thrown away, the ratio should be at least 1."],
        solution="The n cancels, leaving {exp(μ) − 1}/μ. It is the factor by which the sample must grow to make up for "
        "not counting.",
    )


@exercise("smallest-ratio", problem=PROBLEM)
def smallest_ratio() -> Blanks:
    return Blanks(
        f"{ZEROS} Take the ratio of the MLE's asymptotic variance to that from the full counts. At what μ is it "
        "smallest, and what is it there? If it has no minimum, give the μ that it falls towards, and its limit.",
        blanks={
            "mu": Number(
                answer=0,
                traps=[Trap(least("(exp(mu) - 1)/mu^2")[0], "That answers a different question, which comes later.")],
                carry=Carry(["ratio"], lambda ratio: least(ratio)[0]),
            ),
            "ratio": Number(
                answer=1,
                bound="lower",
                traps=[Trap(0, "Both variances tend to zero, but their ratio does not.")],
                carry=Carry(["ratio"], lambda ratio: round(least(ratio)[1], 4)),
            ),
        },
        hints=["Setting the derivative to zero will not help.", "Expand exp(μ) as a power series."],
        solution="The ratio is 1 + μ/2 + μ²/6 + …, which increases with μ. So it has no minimum for μ > 0: it falls to "
        "1 as μ → 0. When counts above 1 are rare, knowing which are zero is knowing nearly everything.",
    )


@exercise("context", problem=PROBLEM)
def context() -> Prose:
    return Prose(
        f"{ZEROS} In what practical setting might that happen? Say what the comparison with full counts means there, "
        "what the experimenter can control, and what could go wrong.",
        points=[
            "Names a setting in which presence is easy to see and counting is hard or impossible.",
            "Says why the counts would be Poisson: items scattered independently at a constant density.",
            "Says that little is lost by not counting when μ is small, and nearly everything when it is large.",
            "Notes that the experimenter sets μ, through the volume, area or dilution.",
            "Gives a danger: no zeros at all, clumping, or a test that misses some items.",
        ],
        hints=["Think of a laboratory test that shows whether anything grew, but not from how many organisms."],
        solution="""A dilution assay is the classic case. Samples of a liquid are put in tubes of broth. A tube turns \
cloudy if it received at least one live organism, and nobody can tell how many. If the organisms are scattered \
independently, the number in a tube is Poisson. Recording only whether a plant is present in each quadrat, or testing \
pooled samples for a rare infection, is much the same.

When μ is small, presence is nearly as good as a count, and far cheaper. When μ is large almost every tube is cloudy, \
and the assay says little. The experimenter controls μ by diluting.

If no tube stays clear, the estimate is infinite. Clumped organisms, or ones that fail to grow, give too many clear \
tubes and so too low an estimate. Zeros and non-zeros at one dilution cannot reveal either fault.""",
    )


@exercise("relative-variance", problem=PROBLEM)
def relative_variance() -> Formula:
    return Formula(
        f"{SAMPLES} You see only which counts are zero. Give the asymptotic value of var(ρ̂)/ρ², the squared relative "
        "error of the MLE of ρ, in terms of μ and n.",
        answer="(exp(mu) - 1)/(n mu^2)",
        symbols=MU | N,
        known={"i(mu)": "n/(exp(mu) - 1)", "var(mu_hat)": "(exp(mu) - 1)/n"},
        traps=[
            Trap("(exp(mu) - 1)/(n mu)", "A variance is divided by the square of the scale: v²ρ² = μ²."),
            Trap("1/(n mu)", "That is for the full counts."),
            Trap("(exp(mu) - 1)/n", "That is var(μ̂). Divide by v² to reach var(ρ̂), and then by ρ²."),
        ],
        carry=Carry(["binary-variance"], lambda variance: f"{variance}/mu^2"),
        hints=["The MLE of ρ is that of μ divided by v.", "So its variance is divided by v², and ρv = μ."],
        solution="Since ρ̂ = μ̂/v, var(ρ̂)/ρ² = var(μ̂)/μ² = {exp(μ) − 1}/(nμ²). This is large at both ends: when nearly "
        "all the counts are zero, and when nearly none are.",
    )


@exercise("best-dilution", problem=PROBLEM)
def best_dilution() -> Blanks:
    best, smallest = least("(exp(mu) - 1)/mu^2")
    return Blanks(
        f"{SAMPLES} You will see only which counts are zero, and may choose v. Which μ makes var(ρ̂)/ρ² least, and what "
        "is n times that least value? You will have to solve an equation by trial, to three figures.",
        blanks={
            "mu": Number(
                answer=best,
                unit="organisms per sample",
                traps=[
                    Trap(0, "That loses least against counting. But with nearly empty samples both methods are poor."),
                    Trap(log(2), "That makes half the counts zero. It is a natural guess, but not the minimum."),
                ],
                carry=Carry(["relative-variance"], lambda formula: least(formula)[0]),
            ),
            "least": Number(
                answer=smallest,
                traps=[Trap(smallest * best, "That is the ratio to full counts there. Divide by μ once more.")],
                carry=Carry(["relative-variance"], lambda formula: least(formula)[1]),
            ),
        },
        hints=[
            "Set the derivative of your formula to zero, and rearrange to μ = something.",
            "You should reach μ = 2{1 − exp(−μ)}. Start from 1.6, and feed each result back in.",
        ],
        solution=f"The derivative of {{exp(μ) − 1}}/μ² is zero when μ·exp(μ) = 2{{exp(μ) − 1}}, that is when "
        f"μ = 2{{1 − exp(−μ)}}. Repeated substitution gives μ = {best:.6f}, where the value is {smallest:.6f}. So aim "
        f"to have {exp(-best):.0%} of the counts zero.",
    )


@figure("errors")
def errors() -> Plot:
    mu, (best, _) = np.linspace(0.15, 5, 200), least("(exp(mu) - 1)/mu^2")
    return Plot(
        [Curve(mu, np.expm1(mu) / mu**2, "zeros only"), Curve(mu, 1 / mu, "full counts"), VLine(best, "best")],
        x="μ",
        y="n var(ρ̂)/ρ²",
        y_log=True,
        caption=f"At their best μ, zeros have {expm1(best) / best:.2f} times the variance of full counts.",
    )


def other_tubes(rng: Generator) -> dict[str, object]:
    return {"n": rng.choice([30, 36, 48, 50, 60]), "empty": rng.integers(5, 13)}


@exercise("assay", problem=PROBLEM, draw=other_tubes)
def assay(n: int = 40, empty: int = 9) -> Blanks:
    estimate = -log(empty / n)
    variance = expm1(estimate) / n
    return Blanks(
        f"Suppose that {n} tubes each receive a Poisson number of organisms, with mean μ, and just {empty} turn out to "
        "have received none. Give the MLE of μ, and its large-sample standard error.",
        blanks={
            "MLE": Number(
                answer=estimate,
                unit="organisms per tube",
                traps=[
                    Trap(-log(1 - empty / n), "That uses the share of tubes with organisms, not the share without.")
                ],
                carry=Carry(["binary-mle"], lambda formula: value_at(formula, p0=empty / n)),
            ),
            "se": Number(
                answer=sqrt(variance),
                unit="organisms per tube",
                also=[sqrt(expm1(round(estimate, 2)) / n)],
                traps=[
                    Trap(sqrt(estimate / n), "That is the standard error that full counts would have given."),
                    Trap(variance, "That is the variance. Take its square root."),
                ],
                carry=Carry(["binary-variance", "MLE"], lambda formula, mu: sqrt(value_at(formula, mu=mu, n=n))),
            ),
        },
        hints=[f"The share of zeros is {empty}/{n}.", "Put your estimate in place of μ in the asymptotic variance."],
        solution=f"The MLE is −log({empty}/{n}) = {estimate:.3f}. Its variance is about ({n}/{empty} − 1)/{n}, so the "
        f"standard error is {sqrt(variance):.4f}. Full counts would have given {sqrt(estimate / n):.3f}.",
    )

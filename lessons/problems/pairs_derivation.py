"""Firth's first problem: the conditional binomial for matched pairs, and whether the unmixed pairs may be discarded."""

from math import log

from tui_infer.core.conditional import conditional_estimate, unconditional_estimate
from tui_infer.core.numerics import find_root
from tui_infer.course.kit import *

MODEL = (
    "In a matched pair, the binary responses Y₀ (control) and Y₁ (treated) are independent. Their log odds of being 1 "
    "are α and α + ψ."
)
SYMBOLS = {"alpha": (-2, 2), "psi": (-2, 2)}
BOTH = "((1 + exp(alpha)) (1 + exp(alpha + psi)))"
COIN = "(exp(psi) / (1 + exp(psi)))"


def study(rng: Generator) -> tuple[int, int, int, str]:
    """The two mixed counts, the number of pairs, and the data in words."""
    both, b, c, neither = (int(rng.integers(*span)) for span in ((20, 60), (21, 40), (6, 14), (70, 150)))
    m = both + b + c + neither
    words = (
        f"Of {m} matched pairs, both members respond in {both}, only the treated in {b}, only the control in {c}, and "
        f"neither in {neither}."
    )
    return b, c, m, words


@exercise("treated-only", problem="pairs")
def treated_only() -> Formula:
    return Formula(
        f"{MODEL} Give pr(Y₀ = 0, Y₁ = 1).",
        answer=f"exp(alpha + psi) / {BOTH}",
        symbols=SYMBOLS,
        known={"pr(Y0=0)": "1/(1 + exp(alpha))", "pr(Y1=1)": "expit(alpha + psi)"},
        traps=[
            Trap("expit(alpha + psi)", "That is pr(Y₁ = 1). The control must also fail to respond."),
            Trap("expit(alpha) expit(alpha + psi)", "That has both responding. Here Y₀ = 0."),
            Trap(f"exp(alpha) / {BOTH}", "That has the members the other way round. It is Y₁ that has ψ."),
        ],
        hints=[
            "Turn each log odds into a probability, and multiply.",
            "Log odds η means a chance exp(η)/(1 + exp(η)) of a 1.",
        ],
        solution="""The control gives 0 with chance 1/{1 + exp(α)}. The treated member gives 1 with chance
exp(α + ψ)/{1 + exp(α + ψ)}. By independence,

    pr(Y₀ = 0, Y₁ = 1) = exp(α + ψ)/K,
    K = {1 + exp(α)}{1 + exp(α + ψ)}.

It involves α, as any unconditional probability here must.""",
    )


@exercise("statistic", problem="pairs")
def statistic() -> Choice:
    return Choice(
        f"{MODEL} There are m independent pairs, each with its own α, and ψ is common to all. On what should you "
        "condition, to remove every α and still be able to learn about ψ?",
        options=[
            Option("The total of all 2m responses.", "That would remove one common α. Here there are m of them."),
            Option("Each pair's Y₀.", "Y₁ is independent of Y₀, so its log odds would still be α + ψ."),
            Option("Each pair's Y₀ + Y₁.", "In the log likelihood, this is what multiplies the pair's α.", right=True),
            Option("Each pair's Y₁ − Y₀.", "Given a difference of 0, the odds of (1, 1) to (0, 0) still involve α."),
        ],
        hints=[
            "Write the chance of a general (y₀, y₁) as an exponential family.",
            "Its numerator is exp{αy₀ + (α + ψ)y₁}. Collect the terms in α.",
        ],
        solution="A pair has probability exp{α(y₀ + y₁) + ψy₁}/K, where K is free of the data. So for each fixed ψ, "
        "the pair's total is sufficient for its α. With m separate baselines, we need all m totals.",
    )


@exercise("mixed", problem="pairs")
def mixed() -> Formula:
    def either_order(treated: str) -> str:
        return f"{treated} + {substituted(treated, alpha='alpha + psi', psi='-psi')}"

    return Formula(
        f"{MODEL} Give the chance that the pair is mixed, with one 0 and one 1 in either order.",
        answer=f"(exp(alpha + psi) + exp(alpha)) / {BOTH}",
        symbols=SYMBOLS,
        known={
            "pr(Y0=0,Y1=1)": "exp(alpha + psi)/((1 + exp(alpha)) (1 + exp(alpha + psi)))",
            "pr(Y0=1,Y1=0)": "exp(alpha)/((1 + exp(alpha)) (1 + exp(alpha + psi)))",
        },
        traps=[
            Trap(f"2 exp(alpha + psi) / {BOTH}", "The two orders are equally likely only if ψ = 0."),
            Trap(f"(1 + exp(2 alpha + psi)) / {BOTH}", "That is the chance that the two agree."),
        ],
        carry=Carry(["treated-only"], either_order),
        hints=["There are two ways to be mixed. Add their chances.", "They have the same denominator."],
        solution="""With K = {1 + exp(α)}{1 + exp(α + ψ)}, the control alone responds with chance exp(α)/K. So

    pr(mixed) = {exp(α + ψ) + exp(α)}/K = exp(α)(1 + exp(ψ))/K.

This involves ψ as well as α, a fact to remember for the discussion.""",
    )


@exercise("conditional", problem="pairs")
def conditional() -> Formula:
    return Formula(
        f"{MODEL} Given that just one of the two is 1, what is the chance that it is Y₁? Simplify as far as you can.",
        answer=COIN,
        symbols=SYMBOLS,
        known={
            "pr(Y0=0,Y1=1)": "exp(alpha + psi)/((1 + exp(alpha)) (1 + exp(alpha + psi)))",
            "pr(mixed)": "(exp(alpha + psi) + exp(alpha))/((1 + exp(alpha)) (1 + exp(alpha + psi)))",
        },
        traps=[
            Trap("1 / (1 + exp(psi))", "That is the chance that it is the control."),
            Trap("exp(psi)", "That is the odds of one order against the other. Divide by the chance of either."),
            Trap("expit(alpha + psi)", "That is the chance before conditioning."),
            Trap("1/2", "The two orders are equally likely only if ψ = 0."),
        ],
        carry=Carry(["treated-only", "mixed"], lambda treated, either: f"{treated} / {either}"),
        hints=["A conditional probability is a ratio.", "Divide pr(Y₀ = 0, Y₁ = 1) by the chance of a mixed pair."],
        solution="""The common denominator cancels, and then so does exp(α):

    exp(α + ψ)/{exp(α + ψ) + exp(α)} = exp(ψ)/(1 + exp(ψ)).

The baseline has gone. Every mixed pair has this same chance, however high or low its α.""",
    )


@exercise("unmixed", problem="pairs")
def unmixed() -> Formula:
    return Formula(
        f"{MODEL} A pair is seen to be (1, 1). What factor does it contribute to the likelihood, conditional on its "
        "total Y₀ + Y₁?",
        answer="1",
        symbols=SYMBOLS,
        traps=[
            Trap(
                f"exp(2 alpha + psi) / {BOTH}", "That is its chance before conditioning. Divide by that of its total."
            ),
            Trap("0", "That is its term in the log likelihood. A factor of 0 would wipe out the other pairs."),
        ],
        hints=["In how many ways can two binary responses add up to 2?"],
        solution="A total of 2 can only be (1, 1), so the conditional probability is 1, whatever ψ is. The same goes "
        "for (0, 0). Nobody chooses to drop these pairs: conditioning makes them constants.",
    )


@exercise("law", problem="pairs")
def law() -> Formula:
    return Formula(
        f"{MODEL} Of m independent pairs, each with its own α, r are mixed. B counts the mixed pairs with Y₁ = 1. Give "
        "pr(B = b), conditional on every pair's total. Type C(n, k) as `choose(n, k)`.",
        answer="choose(r, b) exp(b psi) / (1 + exp(psi))^r",
        symbols={"b": (1, 6), "r": (7, 12), "m": (13, 30), **SYMBOLS},
        traps=[
            Trap("exp(b psi) / (1 + exp(psi))^r", "That is one particular set of b pairs. Count the possible sets."),
            Trap("choose(m, b) exp(b psi) / (1 + exp(psi))^m", "Only the r mixed pairs can go either way."),
            Trap(f"choose(r, b) {COIN}^b", "The other r − b mixed pairs must go the control's way."),
        ],
        carry=Carry(["conditional"], lambda p: f"choose(r, b) * {p}^b * (1 - {p})^(r - b)"),
        hints=[
            "Each condition involves one pair only, so the pairs stay independent.",
            "B counts the successes in r independent trials, each with the conditional chance for a mixed pair.",
        ],
        solution="""Given their totals, the r mixed pairs are independent trials with a common chance
p = exp(ψ)/(1 + exp(ψ)). So B is binomial:

    pr(B = b | totals) = C(r, b) p^b (1 − p)^(r − b)
                       = C(r, b) exp(bψ)/(1 + exp(ψ))^r.

Neither m nor any α appears. A model with m + 1 parameters has become one with a single parameter.""",
    )


@exercise("estimate", problem="pairs")
def estimate(rng: Generator) -> Number:
    b, c, m, data = study(rng)

    def from_own(chance: str | float) -> float:
        return find_root(lambda psi: value_at(chance, alpha=0, psi=psi) - b / (b + c), -20, 20)

    return Number(
        f"{data} Give the conditional MLE of ψ, the log odds ratio of response within a pair, treated to control.",
        answer=float(conditional_estimate(b, c)),
        traps=[
            Trap(b / c, "That is the odds ratio. ψ is its natural log."),
            Trap(float(unconditional_estimate(b, c)), "That is the unconditional MLE, which tends to 2ψ."),
            Trap(log(b / (m - b)), "That counts every pair as a trial. Only the mixed pairs are."),
        ],
        carry=Carry(["conditional"], from_own),
        hints=[
            "The MLE of a chance of success is the observed share of successes.",
            f"Set the conditional chance for a mixed pair equal to {b}/{b + c}, and solve for ψ.",
        ],
        solution=f"exp(ψ)/(1 + exp(ψ)) = {b}/{b + c} gives exp(ψ) = {b}/{c}, so ψ̂ = {number(log(b / c))}. "
        f"The other {m - b - c} pairs have not been used.",
    )


@exercise("most-mixed", problem="pairs")
def most_mixed() -> Number:
    return Number(
        f"{MODEL} If ψ = 0, what is the largest chance of a mixed pair that any α can give?",
        answer=1 / 2,
        bound="upper",
        traps=[
            Trap(1 / 4, "That is for one order. A pair can be mixed in two."),
            Trap(1, "That would need one member sure to respond and the other sure not to. With ψ = 0 they are alike."),
        ],
        hints=["With ψ = 0 both members have the same chance, π say.", "Maximise 2π(1 − π)."],
        solution="The chance is 2π(1 − π), which is ½ at π = ½ and falls to 0 at either end. So a share of mixed pairs "
        "well above ½ is evidence that ψ ≠ 0, though it cannot give the sign. Any share below ½ can be explained by "
        "the baselines alone, whatever ψ is.",
    )


@exercise("difference", problem="pairs")
def difference(rng: Generator) -> Number:
    b, c, m, data = study(rng)
    return Number(
        f"{data} The pairs are a random sample from a population. Estimate the chance of response under treatment less "
        "that under control, in that population.",
        answer=(b - c) / m,
        traps=[
            Trap((b - c) / (b + c), "That is the difference among the mixed pairs. The population has the others too."),
            Trap((b - c) / (2 * m), f"There are {m} treated members, and {m} controls."),
        ],
        hints=[
            "What share of the treated members respond, and what share of the controls?",
            f"Both shares are out of {m}.",
        ],
        solution=f"The pairs in which both respond cancel from the difference, leaving ({b} − {c})/{m} = "
        f"{number((b - c) / m)}. The unmixed pairs are in the denominator. Had they been thrown away, this question "
        "could not be answered.",
    )


@exercise("discussion", problem="pairs")
def discussion() -> Prose:
    return Prose(
        "In the model for binary matched pairs, each pair has its own baseline α and all share a log odds ratio ψ. "
        "The conditional analysis ignores every pair whose members agree. Can this be justified? Write a paragraph "
        "or two, and reach a verdict.",
        points=[
            "Given its total, an unmixed pair has probability 1, so it adds nothing to the conditional likelihood.",
            "The number of mixed pairs has a law that involves ψ, so conditioning could in principle lose something.",
            "With free baselines little can be recovered: an extreme α explains an unmixed pair at any ψ.",
            "Maximising over all the baselines is no remedy: that estimate tends to 2ψ.",
            "If the baselines are equal, or follow a model, the unmixed pairs can help, at the price of that "
            "assumption.",
            "They are needed for other questions, such as the difference in risk, and should be reported.",
        ],
        hints=[
            "Keep two questions apart: inference on ψ in this model, and everything else that a reader wants to know.",
            "Could an unmixed pair embarrass any value of ψ? What if you knew that all the baselines were equal?",
        ],
        solution="""For inference on ψ with arbitrary baselines, yes. Given its total, an unmixed pair has probability
1, so it drops out of the conditional likelihood. What we really set aside is the totals. Their law does involve ψ, so
they are not ancillary, and a share of mixed pairs well above ½ would itself count against ψ = 0. But a very high or low
α makes an unmixed pair almost certain at any ψ, so with a free α for each pair there is little to recover. Maximising
over the baselines recovers nothing, and gives an estimate that tends to 2ψ.

The verdict changes with the assumptions. If the baselines were all equal, the data would be two binomial samples, and
every pair would count. A model for the baselines, in terms of covariates or of a distribution, may also gain some
precision. It risks bias if it is wrong, and the conditional analysis does not.

It also changes with the question. A split of 15 to 5 gives the same ψ̂ among 25 pairs as among 25,000, but the
difference in risk is 0.4 in one case and 0.0004 in the other. So leave the unmixed pairs out of the likelihood for ψ,
and keep them in the report.""",
    )

"""Binary matched pairs: the conditional binomial, and why a parameter for every pair doubles the estimate."""

from functools import partial
from math import comb, erfc, inf, log, sqrt

import numpy as np
from scipy.special import expit, logit

from tui_infer.core.conditional import (
    Inference,
    conditional_estimate,
    p_values,
    split_family,
    table_family,
    unconditional_estimate,
)
from tui_infer.course.kit import *

PAIRS = 50_000
# Fifty pairs each, in which the members tend to agree and no trap is near an answer.
STUDIES = (
    (18, 14, 4, 14),
    (22, 12, 3, 13),
    (16, 16, 6, 12),
    (15, 17, 4, 14),
    (21, 11, 2, 16),
    (17, 12, 5, 16),
    (19, 14, 3, 14),
    (20, 13, 6, 11),
)


def other_pairs(rng: Generator) -> dict[str, object]:
    return dict(zip("abcd", rng.choice(STUDIES), strict=True))


def study(a: int, b: int, c: int, d: int) -> str:
    return (
        f"Fifty matched pairs each have a treated member and a control. Both recover in {a} pairs, only the treated "
        f"in {b}, only the control in {c}, and neither in {d}. ψ is the log odds ratio of recovery within a pair, "
        "treated to control."
    )


def unpaired_estimate(a: int, b: int, c: int, d: int) -> float:
    return log((a + b) * (b + d) / ((c + d) * (a + c)))


@exercise("fifty-pairs", draw=other_pairs)
def fifty_pairs(a: int = 20, b: int = 15, c: int = 5, d: int = 10) -> Blanks:
    test, unpaired = p_values(split_family(b, c)), p_values(table_family([a + b, c + d, a + c, b + d]))
    shares, mixed = f"{a + b} of 50 against {a + c} of 50", b + c
    independent = f"That treats the pairs as two independent samples, {shares}."
    ways = [comb(mixed, k) for k in range(c + 1)]
    return Blanks(
        f"{study(a, b, c, d)} Give its conditional estimate, and the exact two-sided p-value for ψ = 0. The numbers "
        f"C({mixed}, k) for k = 0 to {c} are {', '.join(map(str, ways[:-1]))} and {ways[-1]}.",
        blanks={
            "estimate": Number(
                answer=float(conditional_estimate(b, c)),
                traps=[
                    Trap(unpaired_estimate(a, b, c, d), independent),
                    Trap(log(a * d / (b * c)), "That is log{ad/(bc)}, which measures how alike the two members are."),
                    Trap(b / c, "That is the odds ratio. ψ is its natural log."),
                    Trap(log(c / b), "That is control to treated."),
                ],
            ),
            "p": Number(
                answer=test.two_sided,
                traps=[
                    Trap(test.greater, f"That is one tail. A split of {c} to {b} would be as extreme."),
                    Trap(unpaired.two_sided, independent),
                    Trap(
                        erfc((b - c) / sqrt(2 * mixed)),
                        f"That is the normal approximation, from Z = {b - c}/√{mixed}. Use the binomial.",
                    ),
                    Trap(
                        2 * ways[-1] / 2**mixed, f"That counts only splits of exactly {b} to {c}. Add the more extreme."
                    ),
                ],
            ),
        },
        hints=[
            "Which pairs carry information about ψ, and how many are there?",
            f"If ψ = 0, the {mixed} mixed pairs split like tosses of a fair coin, with 2^{mixed} equally likely "
            "outcomes.",
        ],
        solution=f"The mixed pairs split {b} to {c}, so ψ̂ = log({b}/{c}) = {number(log(b / c))}. The numbers given "
        f"add up to {sum(ways)}, so p = 2 × {sum(ways)}/2^{mixed} = {number(test.two_sided, 3)}. Fisher's test on "
        f"{shares} would give {number(unpaired.two_sided, 2)}: ignoring the pairing throws away evidence that the "
        "matching had won.",
    )


@exercise("limits")
def limits(rng: Generator) -> Interval:
    b, c, both, neither = (int(rng.integers(*span)) for span in ((14, 25), (5, 10), (20, 40), (40, 90)))
    psi = np.array(Inference(split_family(b, c)).limits())
    low, high = expit(psi).round(4)
    return Interval(
        f"Each of {both + b + c + neither} patients is matched with a healthy control. Both were exposed in {both} "
        f"pairs, only the patient in {b}, only the control in {c}, and neither in {neither}. For {b} successes in "
        f"{b + c} trials, the exact 95% limits for a probability are {low:.4f} and {high:.4f}. Give the 95% interval "
        "for the odds ratio of exposure within a pair, patient to control.",
        answer=tuple(np.exp(psi)),
        within=(0, inf),
        also=[(low / (1 - low), high / (1 - high))],
        traps=[
            Trap(tuple(logit([low, high])), "That is the interval for ψ. The odds ratio is exp(ψ)."),
            Trap(tuple(np.exp(-psi[::-1])), "That is control to patient."),
            Trap((low, high), "Those are limits for the chance that a mixed pair goes the patient's way."),
        ],
        hints=[
            "What probability do those limits enclose, in terms of ψ?",
            "It is p = exp(ψ)/(1 + exp(ψ)), so exp(ψ) = p/(1 − p). This rises with p, so limits map to limits.",
        ],
        solution=f"The limits for p/(1 − p) are {low:.4f}/{1 - low:.4f} = {number(low / (1 - low), 3)}"
        f" and {high:.4f}/{1 - high:.4f} = {number(high / (1 - high), 3)}. The {both + neither} unmixed pairs play no "
        "part: it is the number of mixed pairs that sets the precision.",
    )


@experiment(
    "accumulate",
    Real("psi", "the true log odds ratio", label="ψ", default=1, low=-2, high=2, step=0.25),
    Real("spread", "the standard deviation of the baselines", label="sd of α", default=2, low=0, high=5, step=0.5),
    SEED,
)
def accumulate(psi: float, spread: float, seed: int) -> Report:
    rng, m = default_rng(seed), np.geomspace(100, PAIRS, 120).round().astype(int)
    alpha = spread * rng.normal(size=PAIRS)
    first, second = rng.random((2, PAIRS)) < expit([alpha + psi, alpha])
    b, c, yes_first, yes_second = np.cumsum([first & ~second, second & ~first, first, second], axis=1)[:, m - 1]
    conditional, unconditional = conditional_estimate(b, c), unconditional_estimate(b, c)
    unpaired = logit(yes_first[-1] / PAIRS) - logit(yes_second[-1] / PAIRS)
    marks: list[Mark] = [
        Curve(m, unconditional, "unconditional"),
        Curve(m, conditional, "conditional"),
        HLine(psi, "ψ"),
    ]
    caption = f"Ignoring the pairing altogether gives {number(unpaired, 3)}."
    span = min(3 * psi, 0) - 0.5 * (psi <= 0), max(3 * psi, 0) + 0.5 * (psi >= 0)
    return Report(
        f"After {PAIRS:,} pairs: conditional {number(conditional[-1], 3)}, "
        f"unconditional {number(unconditional[-1], 3)}.",
        plots=lambda: [Plot(marks, x="pairs so far", y="estimate", caption=caption, x_log=True, y_range=span)],
    )


@exercise("best-baseline")
def best_baseline() -> Formula:
    return Formula(
        "The members of a pair have log odds α + ψ and α. If just the first says yes, the pair's log likelihood is "
        "α + ψ − log{1 + exp(α + ψ)} − log{1 + exp(α)}. For a fixed ψ, which α maximises it?",
        answer="-psi / 2",
        symbols={"psi": (-3, 3)},
        called=["alpha_hat"],
        known={"l(alpha)": "alpha + psi - log(1 + exp(alpha + psi)) - log(1 + exp(alpha))"},
        traps=[
            Trap("-psi", "That gives the first member an even chance. Both members pull on α."),
            Trap("psi / 2", "Check the sign. If ψ > 0, α must be negative for the two chances to add up to 1."),
            Trap("0", "That gives the second member an even chance. Both members pull on α."),
        ],
        hints=[
            "The derivative of log{1 + exp(η)} is the probability whose log odds is η.",
            "So the members' two chances must add up to 1. How are the log odds of π and of 1 − π related?",
        ],
        solution="The derivative in α is 1 − π₁ − π₂, where π₁ and π₂ are the two chances. It falls through zero when "
        "π₂ = 1 − π₁, that is, when the log odds are opposite: α = −(α + ψ). So α = −ψ/2. Every mixed pair is fitted "
        "with the same baseline, whatever its true one.",
    )


@exercise("unconditional", draw=other_pairs)
def unconditional(a: int = 20, b: int = 15, c: int = 5, d: int = 10) -> Number:
    ratio = b / c
    return Number(
        f"{study(a, b, c, d)} Give the unconditional MLE of ψ, with a free baseline for every pair.",
        answer=float(unconditional_estimate(b, c)),
        traps=[
            Trap(log(ratio), "That is the conditional estimate. With the baselines fitted, ψ/2 takes the place of ψ."),
            Trap(log(ratio) / 2, f"It is ψ/2 that equals log({b}/{c})."),
            Trap(ratio**2, "That is the odds ratio. ψ is its natural log."),
            Trap(
                unpaired_estimate(a, b, c, d),
                "That gives all pairs one baseline, and so treats them as independent samples.",
            ),
        ],
        hints=[
            f"With each baseline at its best value, the likelihood is {{q^{b} (1 − q)^{c}}}², where q has log "
            "odds ψ/2.",
            f"Squaring does not move the maximum, which is at q = {b}/{b + c}.",
        ],
        solution=f"The maximum is at q = {b}/{b + c}, so ψ/2 = log({b}/{c}), and the estimate is twice that, "
        f"{number(2 * log(ratio))}. That is an odds ratio of {number(ratio**2, 3)}, where the conditional estimate "
        f"is {number(ratio, 3)}.",
    )


@exercise("same-margins")
def same_margins() -> Task:
    def judge(counts: Array) -> str | None:
        if counts.size != 4 or (counts < 0).any() or (counts % 1).any():
            raise UserError("give four counts: whole numbers, none negative.")
        a, b, c, _ = counts
        if (a + b, a + c, counts.sum()) != (60, 50, 100):
            return f"That has {number(a + b)} approving before and {number(a + c)} after, of {number(counts.sum())}."
        p = p_values(split_family(int(b), int(c))).two_sided
        return None if p < 0.01 else f"The mixed pairs split {number(b)} to {number(c)}, so p = {number(p, 2)}."

    return Task(
        "Of 100 voters, 60 approve of a leader before a debate, and 50 after it. Find a table of these pairs of "
        "answers for which the exact two-sided McNemar test has p < 0.01. Give four counts: approve both times, before "
        "only, after only, and never.",
        start="30 30 20 20",
        example="49 11 1 39",
        judge=judge,
        hints=[
            "The totals force b − c = 10, but leave b + c free.",
            "Is a lead of 10 more surprising in many tosses of a coin, or in few?",
        ],
        solution="Take (50 10; 0 40), with p = 2/2¹⁰ = 0.002, or (49 11; 1 39), with p = 0.006. The table (30 30; 20 "
        "20) has the same totals and p = 0.2. The two percentages alone cannot tell you the strength of the evidence.",
    )


@exercise("more-unmixed")
def more_unmixed() -> Choice:
    return Choice(
        "A matched study has 100 pairs, of which 30 are mixed, and these split 20 to 10. A mislaid file turns up with "
        "900 more pairs, in all of which both members said no. Which of these changes?",
        options=[
            Option("The conditional estimate of the odds ratio.", "It is b/c, and neither count has moved."),
            Option(
                "The estimated difference between the members' chances of saying yes.",
                "It is (b − c)/m, and the number of pairs m is ten times what it was.",
                right=True,
            ),
            Option("The width of the exact interval for the odds ratio.", "It comes from the 30 mixed pairs alone."),
            Option("The p-value of McNemar's test.", "The same 30 pairs split in the same way."),
        ],
        hints=["Which of the four involves the pairs that said no twice, or the total number of pairs?"],
        solution="The conditional law involves only b and c, so the evidence about ψ stands. But the difference in the "
        "shares saying yes, (b − c)/m, falls to a tenth. Unmixed pairs do not tell you which way an effect goes. They "
        "do tell you how many people it touches, so report them.",
    )


@exercise("inconsistency-proof")
def inconsistency_proof() -> Proof:
    blank = partial(
        formulas_in(dict.fromkeys(["p", "psi", "B", "C"], (0.1, 0.9)), defined={"q": "B/(B + C)"}), only="p psi"
    )
    return Proof(
        "Of m matched pairs with log odds ratio ψ, B are (yes, no) and C are (no, yes). Their baselines α are drawn at "
        "random, so that each pair is (no, yes) with chance p > 0. With all baselines fitted, the likelihood is "
        "{q^B (1 − q)^C}², where logit q = ψ/2. Find the limit of this unconditional MLE of ψ as m grows, and prove "
        "it.",
        conditions={
            "model": "Given α, a pair's answers are independent, with log odds α + ψ and α",
            "sample": "The pairs are independent, with baselines from one distribution",
            "mixed": "p > 0",
            "normal": "The baselines are normal",
        },
        steps=[
            TrueStep(
                "maximum",
                "If B and C are positive, the likelihood is greatest at q = B/(B + C). So the MLE is ___.",
                formula=blank(
                    "2 log(B / C)", Trap("log(B / C)", "That is logit q, which is half the estimate."), only="B C"
                ),
            ),
            TrueStep(
                "chance",
                "The ratio of pr(yes, no) to pr(no, yes) is the same at every α. Average over α: a pair is (yes, no) "
                "with chance ___.",
                formula=blank(
                    "p exp(psi)",
                    Trap("exp(psi) / (1 + exp(psi))", "That is the chance given that the pair is mixed."),
                    Trap("p exp(-psi)", "It is the first member whose log odds is raised by ψ."),
                ),
                uses="model",
                may_use="sample mixed",
            ),
            TrueStep(
                "shares",
                "By the law of large numbers, B/m and C/m tend in probability to pr(yes, no) and pr(no, yes).",
                uses="sample",
                may_use="model",
            ),
            TrueStep(
                "ratio",
                "Divide one limit by the other: B/C tends in probability to ___.",
                after="chance shares",
                formula=blank("exp(psi)", Trap("psi", "That is the limit of its logarithm.")),
                uses="mixed",
                may_use="model sample",
            ),
            TrueStep(
                "end",
                "The logarithm is continuous at that limit, so the MLE tends in probability to ___.",
                after="maximum ratio",
                formula=blank("2 psi", Trap("psi", "That is the limit of the conditional estimate, log(B/C).")),
            ),
            FalseStep(
                "As m grows each fitted baseline tends to its true value, so the MLE tends to ___.",
                "Each baseline is fitted to its own two answers, however many other pairs there are.",
                formula=blank("psi"),
                uses="sample",
            ),
            FalseStep(
                "The mean of a ratio is the ratio of the means, so E(B/C) = ___ for every m.",
                "It is not. C can even be 0, so B/C has no finite mean. Limits in probability do pass to ratios.",
                formula=blank("exp(psi)"),
                uses="model",
            ),
        ],
        hints=[
            "Write the MLE in terms of B and C, and then find the limit of B/C.",
            "B/m and C/m are sample proportions. How are their two chances related?",
        ],
        solution="The counts behave well: B/C finds the odds ratio, whatever the law of the baselines. The fault is "
        "in the function of them that maximum likelihood takes. It is consistent only if ψ = 0.",
    )

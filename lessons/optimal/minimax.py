"""Minimax rules: Bayes rules with flat risk, least favourable priors and sequences, and restricted means."""

from math import sqrt

import numpy as np

from tui_infer.core.decision import binomial_risk, normal_risk
from tui_infer.course.kit import *


@experiment(
    "flatten",
    Real("a", "the prior's successes", default=1, low=0.5, high=6, step=0.5),
    Real("b", "the prior's failures", default=1, low=0.5, high=6, step=0.5),
)
def flatten(a: float, b: float) -> Report:
    theta, y, total = np.linspace(0, 1, 201), np.arange(17), a + b
    risk, average = binomial_risk((y + a) / (16 + total), theta), a * b / (total * (total + 1) * (total + 16))
    marks: list[Mark] = [Curve(theta, risk, "the rule"), Curve(theta, binomial_risk(y / 16, theta), "Y/16")]
    caption = (
        f"The rule's risk is {number(risk[0], 3)} at 0, {number(risk[100], 3)} at ½ and {number(risk[-1], 3)} at 1."
    )
    return Report(
        f"The worst risk is {number(risk.max(), 3)}, and the average is {number(average, 3)}.",
        plots=lambda: [Plot(marks, x="θ", y="risk", caption=caption, y_range=(0, max(0.016, risk.max())))],
    )


@exercise("bracket")
def bracket(rng: Generator) -> Interval:
    a, b, c = (int(rng.integers(*ends)) for ends in ((2, 5), (6, 9), (13, 18)))
    bayes, upper = (5 * a + 3 * b + 2 * c) / 10, b + int(rng.integers(3, 5))
    other = (8 * upper + 2 * (upper - 2)) / 10
    return Interval(
        f"θ takes three values. Rule A has risks ({a}, {b}, {c}), and is Bayes for the prior (0.5, 0.3, 0.2). Rule B "
        f"has risks ({upper}, {upper}, {upper - 2}). There are other rules too. Bound the minimax risk below by "
        "using the prior, and above by using A alone or B alone, with no mixing. Give the narrowest such interval.",
        answer=(bayes, upper),
        traps=[
            Trap((bayes, c), "A's worst risk is an upper bound, but B's is a better one. It need not be a Bayes rule."),
            Trap((other, upper), "B is not Bayes for this prior, so another rule may have a lower average than B's."),
            Trap((a, upper), "That is true, but weak. No rule's average under the prior can be below A's."),
        ],
        hints=["Each rule gives an upper bound, and each prior a lower one.", "r(π) ≤ V ≤ the worst risk of any rule."],
        solution=f"A is Bayes, so r(π) = 0.5 × {a} + 0.3 × {b} + 0.2 × {c} = {number(bayes)}. No rule has a lower "
        f"average, and so none has a lower maximum. B's worst risk is {upper}, which beats A's {c}. To narrow the gap "
        "from below, try a prior with more weight where A does badly.",
    )


@exercise("where-better")
def where_better(rng: Generator) -> Interval:
    root = int(rng.choice([5, 6, 7, 8, 9, 10, 20, 30]))
    n, level = root**2, root**2 / (4 * (1 + root) ** 2)
    half = sqrt(0.25 - level)
    return Interval(
        f"Y is binomial with n = {n} and chance θ. Under squared error, for which θ does the minimax rule, "
        f"(Y + {number(root / 2)})/{n + root}, have a smaller risk than Y/n?",
        answer=(0.5 - half, 0.5 + half),
        within=(0, 1),
        traps=[
            Trap((0, 1), "It has the smaller worst risk, but Y/n has almost no risk near the ends."),
            Trap([(0, 0.5 - half), (0.5 + half, 1)], "That is where Y/n is the better."),
        ],
        hints=[
            "The minimax rule's risk is constant, so work it out at θ = 0, where Y is 0.",
            f"Solve θ(1 − θ)/{n} > 1/{4 * (1 + root) ** 2}, using θ(1 − θ) = ¼ − (θ − ½)².",
        ],
        solution=f"Its risk is 1/{4 * (1 + root) ** 2}, so it wins where θ(1 − θ) > {number(level)}, that is, within "
        f"{number(half)} of ½. As n grows this interval closes on ½. At every other θ, the ratio of its risk to that "
        "of "
        "Y/n tends to 1/{4θ(1 − θ)}, which exceeds 1.",
    )


@exercise("finite-population")
def finite_population() -> Formula:
    return Formula(
        "A share θ of a population would vote yes. In a sample drawn without replacement, the share P has mean θ and "
        "variance cθ(1 − θ), where c is a known constant. For 0 < b < 1, the rule bP + (1 − b)/2 pulls P towards ½. "
        "Choose b to make its risk under squared error constant, and give that risk. (The rule is Bayes for a "
        "suitable prior, so this is the minimax risk.)",
        answer="c/(4 (1 + sqrt(c))^2)",
        symbols={"c": (0.01, 0.4)},
        called=["V"],
        known={"b": "1/(1 + sqrt(c))", "E(P)": "theta", "var(P)": "c theta (1 - theta)"},
        traps=[
            Trap("c/4", "That is the worst risk of P itself. Pulling it towards ½ does better."),
            Trap("1/(1 + sqrt(c))", "That is b. Now find the risk, at any θ that is convenient."),
            Trap("c^2/(4 (1 + c)^2)", "That has b = 1/(1 + c). The factor b comes out of the variance squared."),
        ],
        hints=[
            "The bias is (1 − b)(½ − θ). Write θ(1 − θ) as ¼ − (θ − ½)².",
            "The terms in (θ − ½)² cancel when (1 − b)² = b²c.",
        ],
        solution="With u = θ − ½, the risk is b²c(¼ − u²) + (1 − b)²u². It is constant when 1 − b = b√c, so "
        "b = 1/(1 + √c). What is left is\n\n    b²c/4 = c/{4(1 + √c)²}.\n\n"
        "For n drawn from N, c = (N − n)/{n(N − 1)}. As N grows, c tends to 1/n, and this is the binomial's answer.",
    )


@exercise("poisson-proof")
def poisson_proof() -> Proof:
    blank = formulas_in({"theta": (0.5, 5), "y": (1, 9), "b": (0.1, 2)})
    return Proof(
        "Y is Poisson with mean θ > 0, and the loss is (d − θ)²/θ. Prove that Y is minimax, using the priors with "
        "density b²θ exp(−bθ), for b > 0. A gamma law with shape s > 1 and rate ρ has E(θ) = s/ρ and "
        "E(1/θ) = ρ/(s − 1).",
        steps=[
            TrueStep(
                "flat",
                "The rule Y has risk ___.",
                formula=blank("1", Trap("theta", "That is its variance. The loss divides by θ.")),
            ),
            TrueStep("posterior", "Given y, θ is gamma with shape y + 2 and rate 1 + b."),
            TrueStep(
                "rule",
                "The posterior expected loss d²E(1/θ | y) − 2d + E(θ | y) is least at d = ___.",
                after="posterior",
                formula=blank(
                    "(y + 1)/(1 + b)", Trap("(y + 2)/(1 + b)", "That is the posterior mean. The loss has a weight.")
                ),
            ),
            TrueStep(
                "bayes",
                "Put in that d, and average over Y. The least Bayes risk is r(π) = ___.",
                after="rule",
                formula=blank(
                    "1/(1 + b)", Trap("(y + 2)/(1 + b)^2", "That is the posterior variance, for unweighted loss.")
                ),
            ),
            TrueStep("bound", "For any rule and any of these priors, the worst risk is at least r(π)."),
            TrueStep(
                "end",
                "As b → 0, r(π) tends to the worst risk of Y. So no rule has a smaller worst risk.",
                after="flat bayes bound",
            ),
            FalseStep(
                "The Bayes rule is the posterior mean, ___.",
                "That is for plain squared error. Here the loss has the weight 1/θ.",
                formula=blank("(y + 2)/(1 + b)"),
            ),
            FalseStep(
                "As b → 0 the Bayes rules tend to Y, and a limit of Bayes rules is minimax.",
                "They tend to Y + 1, whose risk 1 + 1/θ is unbounded. It is the Bayes risks that must converge.",
            ),
            FalseStep(
                "Any rule whose risk does not depend on θ is minimax.",
                "An equaliser may be flat at too high a level. A lower bound for all rules is needed too.",
            ),
        ],
        hints=[
            "Find the worst risk of Y. Then show that the least Bayes risks come as close to it as you like.",
            "The least posterior expected loss is E(θ | y) − 1/E(1/θ | y), and y cancels from it.",
        ],
        solution="The priors spread out as b → 0, and form a least favourable sequence. The weight 1/θ matters: under "
        "plain squared error every rule has infinite worst risk.",
    )


@figure("half-line")
def half_line() -> Plot:
    mu = np.linspace(0, 4, 81)
    marks: list[Mark] = [
        Curve(mu, normal_risk(lambda y: np.maximum(y, 0), mu), "cut off at 0"),
        Curve(mu, np.ones_like(mu), "the mean"),
    ]
    caption = "Cutting off at 0 halves the risk at μ = 0. The risk then climbs towards 1."
    return Plot(marks, x="μ", y="risk", caption=caption, y_range=(0.4, 1.1))


@exercise("what-follows")
def what_follows() -> Choice:
    return Choice(
        "A rule δ is minimax, and its worst risk is 4. What must be true?",
        options=[
            Option(
                "Any rule that dominates δ is minimax too",
                "Its worst risk is at most 4, and no rule's is less.",
                right=True,
            ),
            Option(
                "Under every proper prior, a Bayes rule has Bayes risk at most 4",
                "It does at least as well on average as δ, whose risk never exceeds 4.",
                right=True,
            ),
            Option(
                "δ is admissible",
                "Minimax is not admissible. A rival may share the worst case and gain elsewhere, as max(Ȳ, 0) does "
                "over Ȳ when μ ≥ 0.",
            ),
            Option("δ has risk 4 at every θ", "It need only never exceed 4. The risk of max(Ȳ, 0) is not constant."),
            Option(
                "δ is still minimax if we learn that θ lies in a smaller set",
                "The worst cases may have been removed. For a normal mean known to be in (−0.1, 0.1), with v = 4, the "
                "constant 0 has risk below 0.01.",
            ),
        ],
        several=True,
        hints=["Being minimax is a statement about one number, the top of the risk curve."],
        solution="The top of the curve bounds every average of it, and the top of any curve below it. It says nothing "
        "of the curve's shape, or of whether a lower curve exists.",
    )


@experiment("two-ends", Real("m", "the bound on the size of μ", default=1, low=0.2, high=2, step=0.1))
def two_ends(m: float) -> Report:
    mu = np.linspace(-m, m, 81)
    risk = normal_risk(lambda y: m * np.tanh(m * y), mu)
    worst, bayes = number(risk.max(), 3), number(risk[-1], 3)
    marks: list[Mark] = [Curve(mu, risk, "risk"), HLine(risk[-1], "Bayes risk")]
    caption = f"The risk is {bayes} at the ends, and {number(risk[40], 3)} in the middle. That of Y is 1."
    return Report(
        f"The worst risk is {worst} and the Bayes risk is {bayes}: "
        + ("minimax." if np.isclose(risk.max(), risk[-1]) else "there is a gap."),
        plots=lambda: [Plot(marks, x="μ", y="risk", caption=caption)],
    )


@exercise("best-line")
def best_line() -> Formula:
    return Formula(
        "Y has mean μ and known variance v, and it is known that |μ| ≤ m. Among the rules bY, where b is a constant, "
        "find the least worst risk under squared error.",
        answer="m^2 v/(m^2 + v)",
        symbols={"m": (0.5, 3), "v": (0.5, 3)},
        called=["V"],
        known={"b": "m^2/(m^2 + v)"},
        traps=[
            Trap("v", "That is for b = 1. With μ bounded, so is the bias, and some shrinking pays."),
            Trap("m^2/(m^2 + v)", "That is the best b. Put it into the worst risk."),
            Trap("m^2 v/(m^2 + 3v)", "That averages over a uniform prior. Take the worst μ instead."),
        ],
        hints=["For a given b, which μ is the worst?", "Minimise b²v + (1 − b)²m² over b."],
        solution="The risk b²v + (1 − b)²μ² is worst at μ = ±m. That is least at b = m²/(m² + v), where it is "
        "m²v/(m² + v). This is below v, so Y is never minimax for a bounded mean. For normal Y with m = v = 1 it is "
        "0.5, not far above the true minimax risk of 0.450.",
    )


@exercise("screening")
def screening(rng: Generator) -> Blanks:
    alarm, miss, cost = (
        float(rng.choice([0.05, 0.1, 0.15])),
        float(rng.choice([0.2, 0.25, 0.3])),
        int(rng.integers(5, 10)),
    )
    slope = 1 - alarm + cost * miss
    t, ill = (cost * miss - alarm) / slope, (1 - alarm) / slope
    risk = alarm + (1 - alarm) * t
    return Blanks(
        f"A test is positive for {alarm:.0%} of the healthy and {1 - miss:.0%} of the ill. Treating a healthy person "
        f"loses 1, not treating an ill one loses {cost}, and a right decision loses nothing. The minimax rule treats "
        "every positive, and each negative with chance t. Find t, the minimax risk, and the least favourable prior "
        "probability of illness.",
        blanks={
            "t": Number(
                answer=t,
                traps=[Trap((miss - alarm) / (1 - alarm + miss), "That equates the chances of error, not the risks.")],
            ),
            "risk": Number(
                answer=risk,
                traps=[Trap(1, "That is for treating everyone, the best rule that tosses no coin.")],
                carry=Carry(["t"], lambda t: alarm + (1 - alarm) * t),
            ),
            "prior": Number(answer=ill, traps=[Trap(1 - ill, "That is the prior probability of health.")]),
        },
        hints=[
            "Write each of the two risks in terms of t, and make them equal.",
            "A Bayes rule can toss a coin after a negative test only if both actions then have the same expected loss.",
        ],
        solution=f"The risks are {alarm} + {1 - alarm:g}t if healthy, and {cost * miss:g}(1 − t) if ill. They are "
        f"equal at t = {number(t)}, where both are {number(risk)}. With prior probability p of illness, a negative "
        f"test leaves the actions tied if {1 - alarm:g}(1 − p) = {cost * miss:g}p, so p = {number(ill)}. Under that "
        "prior a positive test favours treatment. So this equaliser is Bayes, and hence minimax.",
    )

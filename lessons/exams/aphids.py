"""From a conjugate posterior to a minimax rule: the mean of geometric counts, under a weighted loss."""

from tui_infer.course.kit import *

STEM = """Aphids cluster, so the counts on n leaves are taken as independent and geometric, with mean θ > 0 and
variance θ(1 + θ):

    pr(Y = y) = θ^y/(1 + θ)^(y + 1),      y = 0, 1, ….

Their total is S. An estimate d loses (d − θ)²/{θ(1 + θ)}. For a, b > 0, the prior P(a, b) has density

    θ^(a − 1) (1 + θ)^(−a − b) / B(a, b),

where B(a, b) = Γ(a)Γ(b)/Γ(a + b)."""

N, PRIOR = {"n": (2, 20)}, {"a": (1.2, 5), "b": (0.3, 5)}
DATA = N | PRIOR | {"S": (1, 30)}

POSTERIOR = Blanks(
    "The posterior is P(a′, b′). Give a′ and b′.",
    blanks={
        "first": Formula(answer="a + S", symbols=DATA, traps=[Trap("a + S - 1", "The power of θ is a′ − 1.")]),
        "second": Formula(
            answer="b + n",
            symbols=DATA,
            traps=[Trap("b + n + S", "The power of 1 + θ is −a′ − b′, and a′ has taken up S already.")],
        ),
    },
    solution="The likelihood is θ^S (1 + θ)^(−S − n). Multiplying by the prior gives P(a + S, b + n).",
)

RULE = Formula(
    "Find the Bayes estimate, when a + S > 1.",
    answer="(a + S - 1)/(b + n + 1)",
    symbols=DATA,
    known={
        "the posterior mean of 1/(1 + θ)": "(b + n)/(a + S + b + n)",
        "the posterior mean of the weight": "(b + n) (b + n + 1)/((a + S - 1) (a + S + b + n))",
    },
    traps=[
        Trap("(a + S)/(b + n - 1)", "That is the posterior mean, which suits unweighted squared error."),
        Trap("(a + S - 1)/(b + n)", "That has the weight 1/θ alone."),
    ],
    carry=Carry(["first", "second"], lambda first, second: f"({first} - 1)/({second} + 1)"),
    solution="""With the weight w = 1/{θ(1 + θ)}, the estimate is E(wθ | S)/E(w | S). Each is an integral of the prior's
form, so

    d = B(a′, b′ + 1)/B(a′ − 1, b′ + 2) = (a′ − 1)/(b′ + 1).

That is (a + S − 1)/(b + n + 1). If a = 1 and S = 0 the formula still holds, since only d = 0 has a finite expected
loss.""",
)

RISK = Formula(
    "Find the risk of the rule cS, where c is a constant.",
    answer="n c^2 + (1 - n c)^2 theta/(1 + theta)",
    symbols=N | {"c": (0.02, 0.6), "theta": (0.2, 6)},
    known={"the variance of the rule": "c^2 n theta (1 + theta)", "the squared bias": "(1 - n c)^2 theta^2"},
    traps=[
        Trap("n c^2", "That leaves out the bias."),
        Trap("c^2 n theta (1 + theta) + (1 - n c)^2 theta^2", "That is the mean squared error. Apply the weight."),
    ],
    solution="The variance is c²nθ(1 + θ), and the bias is (nc − 1)θ. Divide the mean squared error by θ(1 + θ), to "
    "get nc² + (1 − nc)²θ/(1 + θ).",
)

AVERAGE = Formula(
    "Find the Bayes risk of the Bayes rule for the prior P(1, b). The formula of (b) then holds for S = 0 too.",
    answer="1/(n + b + 1)",
    symbols=N | {"b": (0.3, 5)},
    known={"the prior mean of θ/(1 + θ)": "1/(1 + b)"},
    traps=[Trap("n/(n + b + 1)^2", "That is the variance's part. Add the bias's, averaged over the prior.")],
    carry=Carry(
        ["b", "c"], lambda rule, risk: substituted(risk, c=substituted(rule, a=1, S=1), theta="1/b")
    ),  # the risk is linear in θ/(1 + θ), which has its prior mean at θ = 1/b
    solution="The rule is cS with c = 1/(n + b + 1), so that 1 − nc = (b + 1)c. The prior mean of θ/(1 + θ) is "
    "B(2, b)/B(1, b) = 1/(b + 1). So (c) averages to (n + b + 1)c² = 1/(n + b + 1).",
)

blank = formulas_in(N)
MINIMAX = Proof(
    "Prove that S/(n + 1) is minimax. Write r(b) for the answer to (d).",
    conditions={
        "risk": "The risk function of (c)",
        "least": "No rule has a Bayes risk below r(b), under P(1, b)",
        "complete": "S is complete",
    },
    steps=[
        TrueStep(
            "worst",
            "The supremum over θ of the risk of S/(n + 1) is ___.",
            formula=blank("1/(n + 1)", Trap("n/(n + 1)^2", "That is the risk as θ → 0, where it is least.")),
            uses="risk",
        ),
        TrueStep("average", "The supremum of any rule's risk is at least its average under P(1, b)."),
        TrueStep(
            "bound", "So every rule's worst risk is at least r(b), for every b > 0.", after="average", uses="least"
        ),
        TrueStep(
            "limit",
            "So every rule's worst risk is at least the supremum of r(b), which is ___.",
            after="bound",
            formula=blank("1/(n + 1)", Trap("1/(n + 2)", "That is for b = 1. Let b fall to 0.")),
            may_use="least risk",
        ),
        TrueStep("end", "S/(n + 1) attains that lower bound, and so is minimax.", after="worst limit"),
        FalseStep(
            "S/(n + 1) has the constant risk ___, and a rule with constant risk is minimax.",
            "Its risk rises with θ. And constant risk is not enough: S/n has it, and is not minimax.",
            formula=blank("1/(n + 1)"),
            uses="risk",
        ),
        FalseStep(
            "S/(n + 1) is a limit of Bayes rules, and any such limit is minimax.",
            "Every Bayes rule is such a limit. It is the Bayes risks that must approach the rule's worst risk.",
            uses="least",
        ),
    ],
    solution="As b falls to 0, the prior moves out to large θ, where the risk is worst. These priors are a least "
    "favourable sequence.",
)

MEAN = Choice(
    "Which of these are true of the sample mean, S/n, under this loss?",
    options=[
        Option("Its risk is the same for every θ", "It is 1/n.", right=True),
        Option("It has the least risk among unbiased rules", "S is complete and sufficient.", right=True),
        Option("It is minimax", "Its worst risk is 1/n, and S/(n + 1) does better."),
        Option("It is admissible", "The risk of S/(n + 1) is below 1/n at every θ."),
    ],
    several=True,
    solution="By (c) its risk is 1/n. It is the best unbiased estimator, and a weight that depends only on θ does not "
    "change that. But S/(n + 1) has risk below 1/(n + 1) everywhere, and so dominates it.",
)


def problem() -> Problem:
    parts = [
        Part(POSTERIOR, marks=(1, 1), reread=["priors/Thirteen out of thirteen"]),
        Part(RULE, marks=4, reread=["decision-theory/The loss picks the summary"]),
        Part(RISK, marks=4, reread=["decision-theory/The risk of a rule"]),
        Part(AVERAGE, marks=3, reread=["decision-theory/Three averages of one loss"]),
        Part(MINIMAX, marks=5, reread=["minimax/When no prior is hardest"]),
        Part(MEAN, marks=2, reread=["minimax/An average cannot exceed a maximum", "decision-theory/No rule is best"]),
    ]
    return Problem("Aphids on a leaf", STEM, parts)

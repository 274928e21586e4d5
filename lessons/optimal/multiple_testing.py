"""Many tests: the family-wise error rate, the false discovery rate, and selection bias."""

from functools import lru_cache

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.significance import AdjustedPValues, rejects
from tui_infer.course.kit import *

NORMAL = Normal(0, 1)
TESTS, STUDIES, ALPHA = 100, 1000, 0.05


@exercise("gatekeeper")
def gatekeeper(rng: Generator) -> Number:
    m, real = int(rng.integers(10, 21)), int(rng.integers(2, 5))
    rate = 1 - 0.95 ** (m - real)
    return Number(
        f"An analyst has {m} independent tests, with continuous statistics. She first tests at 5% that all the nulls "
        f"are true. Only if that rejects does she test each at 5%. In truth {real} effects are so large that the first "
        "test is sure to reject, and the other nulls are true. Find her family-wise error rate.",
        answer=rate,
        traps=[
            Trap(0.05, "That is the bound when every null is true. Her control is only weak."),
            Trap(1 - 0.95**m, "Rejecting a false null is no error. Count only the true ones."),
            Trap(0.05 * (m - real), "That is the expected number of errors, which only bounds the chance of one."),
        ],
        hints=[
            "Does the first test protect anything here?",
            f"Find the chance that all {m - real} true nulls survive.",
        ],
        solution=f"The gate is always open, so {m - real} true nulls are each tested at 5%. The rate is 1 − "
        f"0.95^{m - real} = {number(rate)}. Had all the nulls been true, it would have been at most 5%. One real "
        "effect can take all the protection from the rest.",
    )


@exercise("apply")
def apply(rng: Generator) -> Blanks:
    m, holm, bh = 10, int(rng.integers(1, 3)), int(rng.integers(5, 8))
    # In ten-thousandths. Holm's last success misses α/m if it can, and BH's last comes just after a failure.
    small = [int(rng.integers(10, 45)), int(rng.integers(51, 55) if holm == 2 else rng.integers(60, 95))]
    middle = [50 * rank - int(rng.integers(5, 30)) for rank in range(3, bh - 1)]
    late = [50 * bh - int(rng.integers(25, 45)), 50 * bh - int(rng.integers(5, 20))]
    large = [50 * bh + 70, *(100 * rng.choice(np.arange(8, 90), m - bh - 1, replace=False))]
    p = np.sort([*small, *middle, *late, *large]) / 10_000
    adjusted = AdjustedPValues(p).bh[bh - 2]
    return Blanks(
        f"Ten tests give the p-values {', '.join(f'{each:g}' for each in p)}. At 5%, how many does Holm's rule reject, "
        f"and how many does BH? Give BH's adjusted p-value for the test with p = {p[bh - 2]:g}.",
        blanks={
            "Holm": Number(answer=holm, exact=True, traps=[Trap(bh + 1, "That makes no adjustment.")]),
            "BH": Number(
                answer=bh,
                exact=True,
                traps=[
                    Trap(bh - 2, "That stops BH at the first failure. Look for the last success."),
                    Trap(bh - 1, "All up to the last success are rejected, even one that misses its own bound."),
                ],
            ),
            "adjusted": Number(
                answer=adjusted,
                traps=[
                    Trap(m * p[bh - 2] / (bh - 1), "A later rank has a smaller mp/j, and carries this one with it.")
                ],
            ),
        },
        hints=[
            "Holm's bounds are 0.05/10, 0.05/9, …. BH's are 0.005, 0.010, 0.015, ….",
            "For the adjusted value, work out 10p/j at that test's rank j, and at each later one. Take the least.",
        ],
        solution=f"Holm first fails at rank {holm + 1}, whose bound is {number(0.05 / (m - holm), 3)}, and so rejects "
        f"{holm}. BH fails at rank {bh - 1}, but succeeds at rank {bh} and never after, and so rejects {bh}. The least "
        f"of 10p/j from rank {bh - 1} on is 10 × {p[bh - 1]:g}/{bh} = {number(adjusted)}.",
    )


@lru_cache(maxsize=32)
def error_rates(true: int, shift: float, seed: int) -> dict[str, tuple[float, float, float]]:
    """For each rule, its family-wise rate, its false discovery rate, and the mean number of real effects found."""
    null = np.arange(TESTS) < true
    adjusted = AdjustedPValues(NORMAL.sf(default_rng(seed).standard_normal((STUDIES, TESTS)) + shift * ~null))
    rates = {}
    for rule, values in {"no rule": adjusted.p, "Holm": adjusted.holm, "BH": adjusted.bh}.items():
        rejected = rejects(values, ALPHA)
        false, total = rejected[:, null].sum(axis=1), rejected.sum(axis=1)
        rates[rule] = np.mean(false > 0), np.mean(false / np.maximum(total, 1)), np.mean(total - false)
    return rates


@experiment(
    "errors",
    Whole("true", "how many of the 100 nulls are true", default=50, low=0, high=TESTS, step=10),
    Real("shift", "the mean under a false null", default=3, low=1, high=5, step=0.5),
    SEED,
)
def errors(true: int, shift: float, seed: int) -> Report:
    rates = error_rates(true, shift, seed)
    family, share, found = np.array(list(rates.values())).T
    bars: list[Mark] = [Intervals(np.zeros(6), np.concatenate([family, share])), VLine(ALPHA, "5%")]
    rows = [f"{rate}, {rule}" for rate in ("FWER", "FDR") for rule in rates]
    caption = f"Real effects found, of {TESTS - true}: Holm {found[1]:.1f}, BH {found[2]:.1f}, no rule {found[0]:.1f}."
    return Report(
        f"BH has FWER {family[2]:.0%} and FDR {share[2]:.1%}. Holm has {family[1]:.1%} and {share[1]:.1%}.",
        plots=lambda: [Plot(bars, x="error rate", caption=caption, rows=rows, x_range=(0, 1))],
    )


@exercise("cut-off")
def cut_off() -> Formula:
    return Formula(
        "Of very many independent p-values, a share w < 1 are uniform. The rest have pr(P ≤ t) = √t. As their number "
        "grows, the largest p-value that BH rejects at level α settles at a limit t > 0. Find it.",
        answer="(alpha (1 - w)/(1 - alpha w))^2",
        symbols={"alpha": (0.02, 0.3), "w": (0.1, 0.9)},
        known={
            "the share rejected": "w t + (1 - w) sqrt(t)",
            "the root of the limit": "alpha (1 - w)/(1 - alpha w)",
        },
        traps=[
            Trap("(alpha (1 - w))^2", "The true nulls below t are rejected too, and count in k."),
            Trap("(alpha (1 - w)/(w (1 - alpha)))^2", "That makes the false share α. BH does not know w, and takes 1."),
        ],
        hints=[
            "Find G(t), the share of all the p-values that are at most t. At the cut-off, k/m is near that.",
            "So P₍ₖ₎ = kα/m becomes t = αG(t). Divide by √t.",
        ],
        solution="The share below t is G(t) = wt + (1 − w)√t, and BH cuts where t = αG(t). So\n\n"
        "    t = {α(1 − w)/(1 − αw)}².\n\nThe false share is wt/G(t) = αw, as the theorem says. And the cut-off does "
        "not fall to 0 as tests are added, so BH keeps its power, while Bonferroni's α/m loses it all.",
    )


@exercise("any-dependence")
def any_dependence() -> Proof:
    blank = formulas_in({"alpha": (0.01, 0.2), "m": (10, 40), "m0": (2, 9), "h": (2, 5), "j": (1, 9)})
    return Proof(
        "Of m p-values, the m₀ for true hypotheses are uniform, with any dependence. BH at level α makes R rejections. "
        "Prove that its FDR is at most αhm₀/m, where h = 1 + 1/2 + … + 1/m. For a true Hᵢ, let J be the least whole "
        "number with Pᵢ ≤ Jα/m, and let S be 1/R if Hᵢ is rejected, and otherwise 0.",
        conditions={
            "rule": "BH rejects only p-values that are at most Rα/m",
            "uniform": "A true hypothesis has a uniform p-value",
            "independent": "The p-values are independent",
        },
        steps=[
            TrueStep("reach", "If Hᵢ is rejected, then J ≤ R ≤ m.", uses="rule"),
            TrueStep("bound", "So S ≤ 1/J if J ≤ m, and S = 0 if not.", after="reach", may_use="rule"),
            TrueStep(
                "law",
                "For j = 1, …, m, pr(J = j) = ___.",
                formula=blank("alpha/m", Trap("j alpha/m", "That is pr(J ≤ j).")),
                uses="uniform",
            ),
            TrueStep(
                "mean",
                "Hence E(S) is at most ___.",
                after="bound law",
                formula=blank("alpha h/m", Trap("alpha/m", "Add 1/j times its chance, over all j up to m.")),
                may_use="rule uniform",
            ),
            TrueStep(
                "end",
                "The false share is the sum of S over the true hypotheses, and means add. That gives the bound.",
                after="mean",
                may_use="rule uniform",
            ),
            FalseStep(
                "Given R = j, Pᵢ is still uniform, so Hᵢ is rejected with chance ___.",
                "R depends on Pᵢ, even for independent tests. If R = m, then Hᵢ is certainly rejected.",
                formula=blank("j alpha/m"),
                uses="uniform",
            ),
            FalseStep(
                "The FDR is the expected number of false rejections, divided by E(R).",
                "The mean of a ratio is not the ratio of the means. If all the nulls are true, that ratio is 1.",
            ),
            FalseStep(
                "If Hᵢ is rejected, then Pᵢ has rank J among the p-values.",
                "J depends on Pᵢ alone. If all the p-values are below α/m, each has J = 1.",
                uses="rule",
            ),
        ],
        hints=["Bound S by something that depends on Pᵢ alone.", "If Hᵢ is rejected, how small can R be?"],
        solution="A p-value can be rejected only in a list of at least J, so it adds at most 1/J to the false share. "
        "That bound involves no other p-value, and so their dependence cannot matter.",
    )


@experiment(
    "winners",
    Real("theta", "the true effect", label="θ", default=2, low=0, high=6, step=0.5),
    Whole("m", "the number of tests", default=100, low=1, high=10_000, stops=(1, 10, 100, 1000, 10_000)),
)
def winners(theta: float, m: int) -> Report:
    c, y = float(NORMAL.quantile(1 - ALPHA / m)), np.linspace(-3, 9, 300)
    chance, above = float(NORMAL.sf(c - theta)), np.linspace(c, 9, 150)
    mean = theta + float(NORMAL.density(c - theta)) / chance
    covers = max(float(NORMAL.sf(max(c - theta, -1.96)) - NORMAL.sf(1.96)), 0) / chance
    marks: list[Mark] = [
        Curve(y, NORMAL.density(y - theta), "all"),
        Shade(above, NORMAL.density(above - theta), "reported"),
        VLine(mean, "their mean"),
    ]
    caption = f"Among the reports, Y ± 1.96 covers θ {covers:.0%} of the time."
    return Report(
        f"Y passes {c:.2f} with chance {number(chance, 2)}, and its mean is then {mean:.2f}.",
        plots=lambda: [Plot(marks, x="y", y="density", caption=caption)],
    )


@exercise("better-of-two")
def better_of_two() -> Formula:
    return Formula(
        "Two treatments have independent estimates, N(θ₁, 1) and N(θ₂, 1), where θ₁ − θ₂ = d. We choose the one with "
        "the larger estimate. Find the mean amount by which its estimate exceeds its own true effect. Type phi for the "
        "standard normal density.",
        answer="sqrt(2) phi(d/sqrt(2))",
        symbols={"d": (-3, 3)},
        called=["bias"],
        known={"the variance of the difference": "2", "the chance of choosing the first": "Phi(d/sqrt(2))"},
        traps=[
            Trap("phi(d)", "The difference of the two errors has variance 2."),
            Trap("phi(d)/Phi(d)", "That is for passing a fixed cut-off. Here the rival is random, and may be chosen."),
            Trap("1/sqrt(pi)", "That is for d = 0. With a clear winner there is less bias."),
            Trap("phi(d/sqrt(2))/sqrt(2)", "That is the part from choosing the first. Add that from the second."),
        ],
        hints=[
            "Let A be the average of the two errors, and W the first less the second. The errors are A ± W/2.",
            "The first is chosen if W > −d. So the chosen error is A + W/2 there, and A − W/2 elsewhere.",
        ],
        solution="Write the errors as A ± W/2, where A has mean 0 and W is N(0, 2). The first is chosen if W > −d. The "
        "integral of w times its density over that range is √2 φ(d/√2), and over the rest it is minus that. So\n\n"
        "    bias = √2 φ(d/√2).\n\nIt is greatest, 0.564, when the treatments are alike and the choice is all luck.",
    )


@exercise("promised")
def promised() -> Choice:
    return Choice(
        "BH at 5% is applied to 1000 independent, valid p-values, and rejects 80. Which of these are true? Choose all "
        "that apply.",
        options=[
            Option("Over repeated studies, the false share averages at most 5%", "That is the theorem.", right=True),
            Option("At most 4 of these 80 are false findings", "The share in one study can be well above its mean."),
            Option(
                "The 10 weakest of the findings have the same guarantee as the whole list",
                "The strong findings dilute the share. Near the cut-off it may be far above 5%.",
            ),
            Option(
                "Adding 1000 tests of blatantly false nulls could bring more of the original tests on to the list",
                "The cut-off kα/m would rise from 0.004 to at least 0.027. Fix the family beforehand.",
                right=True,
            ),
        ],
        several=True,
        hints=["What does the FDR average over? And what happens to k/m when sure rejections are added?"],
        solution="The FDR belongs to the rule and the whole family. It says little of one list or one finding, and "
        "easy discoveries buy room for doubtful ones.",
    )

"""A linear hypothesis, and Stein's shrinkage towards it: the interaction in a two-way table."""

from tui_infer.course.kit import *

STEM = """A barley trial gives an a × b table of yields, with a, b ≥ 3. Its rows are varieties, and its columns sites.
The yields Yᵢⱼ are independent N(θᵢⱼ, 1). The table θ is *additive* if each entry is a variety's effect plus a site's.
Least squares under that hypothesis leaves the residuals

    eᵢⱼ = Yᵢⱼ − (row mean) − (column mean) + (overall mean).

They are the projection of Y on a space of dimension r, and S = Σeᵢⱼ². For a constant c, the rule δ = Y − ce/S pulls
the table towards the additive fit. Its loss is the total squared error."""

TABLE = {"a": (3, 9), "b": (3, 9)}

LAW = Blanks(
    "Give r. If θ is additive but for one entry, which is too high by d, give the noncentrality of the χ² law of S.",
    blanks={
        "dimension": Formula(
            answer="(a - 1) (b - 1)",
            symbols=TABLE,
            known={"the dimension of the additive tables": "a + b - 1"},
            traps=[Trap("a b - a - b", "A constant can be moved from the rows to the columns, so one effect is idle.")],
        ),
        "noncentrality": Formula(
            answer="d^2 (a - 1) (b - 1)/(a b)",
            symbols=TABLE | {"d": (0.5, 4)},
            defined={"r": "(a - 1) (b - 1)"},
            known={"the odd entry's residual": "d (1 - 1/a) (1 - 1/b)"},
            traps=[
                Trap("d^2", "The additive fit takes up part of the bump."),
                Trap("d^2 (1 - 1/a)^2 (1 - 1/b)^2", "That is the odd entry's square alone. The others are not zero."),
            ],
        ),
    },
    solution="Additive tables have dimension a + b − 1, which leaves r = (a − 1)(b − 1). For the noncentrality, put θ "
    "for Y. The additive part leaves no residual. A projection's squared length is its inner product with the vector "
    "projected, so it is d times the odd entry's residual, d(1 − 1/a)(1 − 1/b).",
)

blank = formulas_in({"r": (4, 20), "S": (5, 30), "w": (0.3, 2)})
IDENTITY = Proof(
    "Prove that E[(Y − θ)ᵀe/S] is a multiple of E(1/S), and find the multiple. Take r unit axes at right angles in the "
    "space of residuals. In them, let Y have coordinates Wₖ, with means mₖ.",
    conditions={
        "normal": "The yields are independent normals of variance 1",
        "stein": "Stein's lemma, which applies as r ≥ 3 makes E(1/S) finite",
        "additive": "θ is additive",
    },
    steps=[
        TrueStep("law", "The Wₖ are independent N(mₖ, 1).", uses="normal"),
        TrueStep("axes", "e has coordinates Wₖ too, so S = ΣWₖ² and (Y − θ)ᵀe = Σ(Wₖ − mₖ)Wₖ."),
        TrueStep(
            "term",
            "So (Wₖ − mₖ)Wₖ/S has the same mean as ___, where w stands for Wₖ.",
            after="law axes",
            formula=blank("1/S - 2 w^2/S^2", Trap("1/S", "S depends on Wₖ too.")),
            uses="stein",
            may_use="normal",
        ),
        TrueStep(
            "end",
            "Add over k. The mean is E(1/S) times ___.",
            after="term",
            formula=blank("r - 2", Trap("r", "The second terms add to −2/S."), only="r"),
            may_use="stein",
        ),
        FalseStep(
            "Each mₖ is zero, so (Y − θ)ᵀe = S.",
            "That holds only if θ is additive, and we need every θ.",
            uses="additive",
        ),
        FalseStep(
            "The residuals eᵢⱼ are independent, and each has variance ___.",
            "They add to zero in each row and column, so they are dependent. That is why we change axes.",
            formula=blank("1", only="r"),
            uses="normal",
        ),
    ],
    solution="In the new axes the constraints on the residuals vanish, and this is the James–Stein calculation in r "
    "dimensions.",
)

SAVING = Formula(
    "The risk of δ is ab − K E(1/S), where K is a constant. Find K, in terms of c and r.",
    answer="2 c (r - 2) - c^2",
    symbols={"c": (0.5, 9), "r": (4, 20)},
    known={"the coefficient of the cross term": "2 c (r - 2)"},
    traps=[
        Trap("2 c r - c^2", "That treats S as a constant when differentiating."),
        Trap("c (r - 2) - c^2", "The cross term of a square has a 2."),
    ],
    solution="Expand ‖Y − θ − ce/S‖². The first term has mean ab, the last is c²/S, and by (b) the cross term has mean "
    "−2c(r − 2)E(1/S). So K = 2c(r − 2) − c², and δ dominates Y if 0 < c < 2(r − 2).",
)


def peak(saving: str) -> str:
    return solved(derivative(saving, "c"), "c")


BEST = Blanks(
    "Give the best c, in terms of r. With that c, find the risk when θ is additive, in terms of a and b.",
    blanks={
        "constant": Formula(
            answer="r - 2",
            symbols={"r": (4, 20)},
            traps=[Trap("2 (r - 2)", "There the saving has fallen back to zero.")],
            carry=Carry(["c"], peak),
        ),
        "risk": Formula(
            answer="a + b + 1",
            symbols=TABLE,
            known={"the mean of 1/S under additivity": "1/((a - 1) (b - 1) - 2)"},
            traps=[
                Trap("2", "The additive part is not shrunk, and has its own risk."),
                Trap("a + b - 1", "That is the additive fit's. δ pays a little for not knowing that θ is additive."),
            ],
        ),
    },
    solution="K is greatest at c = r − 2, where it is (r − 2)². If θ is additive, S is central χ² on r, and E(1/S) = "
    "1/(r − 2). The risk is ab − (r − 2) = a + b + 1. That is only 2 more than for the additive fit, whose risk is "
    "unbounded if θ is not additive.",
)


def applied(a: int, b: int, total: int, y: int, row: int, column: int) -> Number:
    r, e = (a - 1) * (b - 1), y - row - column + 40

    def lowered(c: float) -> float:
        return c * e / total

    return Number(
        f"With {a} varieties and {b} sites, S = {total}. One yield is {y}. Its row has mean {row}, its column "
        f"{column}, and the whole table 40. By how much does the best rule of (d) lower that yield?",
        answer=lowered(r - 2),
        traps=[
            Trap(lowered(a * b - 2), "Only the r dimensions of the residuals are shrunk."),
            Trap(e * (1 - (r - 2) / total), "That is the part of the residual that is kept."),
            Trap(y - lowered(r - 2), "That is the new estimate. Give the amount by which it was lowered."),
        ],
        carry=Carry(["dimension", "constant"], lambda r, c: lowered(value_at(c, r=value_at(r, a=a, b=b)))),
        solution=f"Here r = {r}, and the residual is {e}. So the yield is lowered by {r - 2} × {e}/{total} = "
        f"{number(lowered(r - 2))}.",
    )


def problem(rng: Generator) -> Problem:
    a, b, row, column = (int(rng.integers(*ends)) for ends in ((4, 6), (5, 7), (41, 45), (36, 40)))
    total = 2 * a * b - a - b + int(rng.integers(1, 8))
    parts = [
        Part(
            LAW,
            marks=(2, 3),
            reread=["linear-hypotheses/A hypothesis is a subspace", "linear-hypotheses/Cochran's theorem"],
        ),
        Part(IDENTITY, marks=5, reread=["shrinkage/Stein's lemma", "shrinkage/Stein's paradox"]),
        Part(SAVING, marks=3, reread=["shrinkage/An unbiased estimate of risk"]),
        Part(BEST, marks=(2, 3), reread=["shrinkage/How much is gained?"]),
        Part(applied(a, b, total, row + column - 37, row, column), marks=2, reread=["shrinkage/Stein's paradox"]),
    ]
    return Problem("Barley, by variety and site", STEM, parts)

"""Shrinkage: Stein's unbiased estimate of risk, James–Stein, ridge regression and soft thresholding."""

import numpy as np

from tui_infer.core.decision import james_stein, james_stein_risk, ridge, soft_threshold, tuned_threshold
from tui_infer.course.kit import *

PENALTIES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2)


def listed(values: Array) -> str:
    return ", ".join(number(value) for value in values)


@exercise("common-factor")
def common_factor() -> Formula:
    return Formula(
        "Y₁, …, Yₖ are independent N(θᵢ, σ²), and S = Σyᵢ². Write down Stein's unbiased estimate R(c) of the total "
        "risk of the rule cY, where c is a constant. Which c minimises it?",
        answer="1 - k sigma^2/S",
        symbols={"k": (3, 10), "sigma": (0.5, 2), "S": (45, 120)},
        called=["c"],
        known={"D": "c k", "R(c)": "(1 - c)^2 S + 2 c k sigma^2 - k sigma^2"},
        traps=[
            Trap("1", "That minimises the distance from the data. Add the charge 2σ²D."),
            Trap("k sigma^2/S", "That is the share taken off, 1 − c."),
            Trap("1 - (k - 2) sigma^2/S", "That is James–Stein, which allows for c being chosen from the data."),
            Trap("1 - k sigma^2/(2S)", "The charge is 2σ²D, and its 2 cancels the one from the square."),
        ],
        hints=["You need ‖y − cy‖², and the sum of the k derivatives of cyᵢ.", "Minimise (1 − c)²S + 2σ²kc − kσ²."],
        solution="The distance is (1 − c)²S and D = kc, so R̂ = (1 − c)²S + 2σ²kc − kσ². Its derivative vanishes at "
        "c = 1 − kσ²/S. We take off the share of S that noise would explain. But this c depends on the data, so the "
        "resulting rule has a different divergence, and its risk must be worked out afresh.",
    )


@experiment(
    "who-gains",
    Whole("k", "the number of means", default=10, low=3, high=50, stops=(3, 5, 10, 20, 50)),
    Real("distance", "the first mean", label="θ₁", default=4, low=0, high=14, step=1),
)
def who_gains(k: int, distance: float) -> Report:
    at = np.append(distance, np.linspace(0, 14, 57))
    total, first = james_stein_risk(k, at), james_stein_risk(k, at, among=1)
    marks: list[Mark] = [
        Curve(at[1:], first[1:], "the first"),
        Curve(at[1:], total[1:] / k, "average"),
        HLine(1),
        VLine(distance),
    ]
    caption = f"The average stays below 1. The first estimate's risk peaks at {number(first.max(), 2)}."
    return Report(
        f"The total risk is {number(total[0], 3)}, against {k}. The first estimate's is {number(first[0], 3)}.",
        plots=lambda: [Plot(marks, x="θ₁", y="risk", caption=caption, y_range=(0, 1.05 * max(first.max(), 1)))],
    )


@exercise("readings")
def readings(rng: Generator) -> Blanks:
    sigma, target = int(rng.integers(2, 4)), int(rng.choice([20, 30, 50]))
    gaps = np.append(rng.integers(6, 9), rng.choice([-5, -4, -3, -2, 2, 3, 4], size=5)).astype(float)
    rule, squares, noise = james_stein(gaps / sigma), gaps @ gaps, sigma**2
    first, risk = target + sigma * rule.estimates[0], noise * float(rule.risk_estimate())

    def moved(amount: float) -> float:
        return float(target + (1 - amount / squares) * gaps[0])

    return Blanks(
        f"Six independent normal readings, each with σ = {sigma}, are {listed(target + gaps)}. Shrink them by the "
        f"James–Stein rule towards {target}, a value fixed in advance. Give the estimate of the first mean, and the "
        "unbiased estimate of the rule's total risk.",
        blanks={
            "first": Number(
                answer=first,
                traps=[
                    Trap(moved(4), f"That takes σ as 1. The share to take off is (k − 2)σ²/S, with σ² = {noise}."),
                    Trap(moved(6 * noise), "That has k in place of k − 2."),
                ],
            ),
            "risk": Number(
                answer=risk,
                traps=[Trap(risk / noise, "That is in units of σ². Multiply back."), Trap(6 * noise, "That is Y's.")],
            ),
        },
        hints=[
            f"Subtract {target} and divide by σ, so that the target is 0 and the variance 1. Convert back at the end.",
            f"The squared distances from {target} add to S = {squares:g}. The factor is 1 − (k − 2)σ²/S.",
        ],
        solution=f"About {target}, S = {squares:g}. The factor is 1 − 4 × {noise}/{squares:g} = "
        f"{number(1 - 4 * noise / squares)}, so the first estimate is {target} plus that times {gaps[0]:g}, or "
        f"{number(first)}. In the original units R̂ = kσ² − (k − 2)²σ⁴/S = {number(risk)}, against {6 * noise} for the "
        "raw readings.",
    )


@exercise("unknown-variance")
def unknown_variance() -> Formula:
    return Formula(
        "Y₁, …, Yₖ are independent N(θᵢ, σ²), with k ≥ 3 and σ unknown, and S = ΣYᵢ². A residual sum of squares W is "
        "independent of them, and W/σ² is χ² on m degrees of freedom. Find the constant c for which (1 − cW/S)Y has "
        "the least total risk under squared error.",
        answer="(k - 2)/(m + 2)",
        symbols={"k": (3, 12), "m": (2, 30)},
        called=["c"],
        known={"E(W)": "m sigma^2", "var(W)": "2 m sigma^4", "E(W^2)": "m (m + 2) sigma^4"},
        traps=[
            Trap("(k - 2)/m", "That plugs in the unbiased estimate of σ². But W enters squared too: E(W²) ≠ E(W)²."),
            Trap("k/(m + 2)", "S depends on each Yᵢ, which takes 2 from k in the divergence."),
            Trap("k - 2", "W is about mσ², and not σ²."),
        ],
        hints=[
            "Given W, this is the rule (1 − a/S)Y with a = cW. Find its risk estimate for any a and σ.",
            "That is kσ² − {2a(k − 2)σ² − a²}/S. Average over W, which is independent of S.",
        ],
        solution="Given W, put a = cW. The distance from the data is a²/S, and D = k − a(k − 2)/S. Now E(W) = mσ² and "
        "E(W²) = m(m + 2)σ⁴, so the risk is\n\n    kσ² − mσ⁴{2c(k − 2) − c²(m + 2)} E(1/S).\n\n"
        "This is least at c = (k − 2)/(m + 2), whatever θ and σ are. Not knowing σ costs only the share 2/(m + 2) of "
        "the saving.",
    )


@exercise("positive-part-proof")
def positive_part_proof() -> Proof:
    blank = formulas_in({"c": (-3, -0.1), "y": (-2, 2), "u": (0.2, 2), "t": (-2, 2)})
    return Proof(
        "Y₁, …, Yₖ are independent N(θᵢ, 1), with k ≥ 3. The James–Stein rule is cY, where c = 1 − (k − 2)/ΣYᵢ². Prove "
        "that max(c, 0)Y has a smaller total risk under squared error, at every θ.",
        conditions={
            "normal": "The Yᵢ are independent N(θᵢ, 1)",
            "sizes": "c depends on the data only through |Y₁|, …, |Yₖ|",
            "happens": "c < 0 has positive probability, for every θ",
            "small": "θ is close to 0",
        },
        steps=[
            TrueStep(
                "excess",
                "The rules differ only if c < 0. Then, at Yᵢ = y and θᵢ = t, the ith squared error of cY exceeds the "
                "other rule's by ___.",
                formula=blank(
                    "c^2 y^2 - 2 c t y",
                    Trap("(c y - t)^2", "Subtract the squared error of the estimate 0."),
                    Trap("c^2 y^2", "Expanding (cy − t)² gives a cross term too."),
                    only="c y t",
                ),
            ),
            TrueStep(
                "odds",
                "Given all the |Yⱼ|, with |Yᵢ| = u and θᵢ = t, the odds of Yᵢ = u against Yᵢ = −u are ___.",
                formula=blank(
                    "exp(2 t u)", Trap("exp(t u)", "The exponents are −(u − t)²/2 and −(u + t)²/2."), only="u t"
                ),
                uses="normal",
            ),
            TrueStep(
                "sign",
                "So Yᵢ is at least as likely to share the sign of θᵢ as not: given the |Yⱼ|, θᵢYᵢ has mean at least 0.",
                after="odds",
                may_use="normal",
            ),
            TrueStep(
                "given",
                "Given the |Yⱼ|, c is a constant. If it is negative, the ith excess has mean at least c²Yᵢ².",
                after="excess sign",
                uses="sizes",
                may_use="normal",
            ),
            TrueStep(
                "end",
                "Add over i, and average over the |Yⱼ|. The excess in risk is strictly positive.",
                after="given",
                uses="happens",
                may_use="normal sizes",
            ),
            FalseStep(
                "θᵢ has the sign of Yᵢ, so when c < 0 the estimate 0 is closer to θᵢ than cYᵢ is.",
                "Yᵢ can have the wrong sign, and reversing it may then help. Stopping at 0 wins only on average.",
            ),
            FalseStep(
                "c is independent of Yᵢ, so at θᵢ = t the mean of cθᵢYᵢ is E(c) times ___.",
                "c is a function of all the observations, Yᵢ among them.",
                formula=blank("t^2", only="u t"),
                uses="normal",
            ),
            FalseStep(
                "Both rules are unbiased, so the one with the smaller variance has the smaller risk.",
                "Both pull towards 0, and so are biased unless θ = 0.",
                uses="small",
            ),
        ],
        hints=[
            "Compare the losses where the rules differ. One term of the difference could have either sign.",
            "Condition on the sizes of the observations, so that only their signs are random.",
        ],
        solution="Given the sizes, each observation is more likely to have the right sign than the wrong one, or as "
        "likely. So reversing the signs is worse on average than saying 0. The same proof improves any factor that "
        "depends only on the sizes and can be negative.",
    )


@exercise("promised")
def promised() -> Choice:
    return Choice(
        "Twenty unrelated quantities are each measured once, with independent N(0, 1) errors. You shrink the "
        "measurements by James–Stein, towards 0. Compared with the raw ones, what is true whatever the quantities are?",
        options=[
            Option(
                "The expected total squared error is smaller", "That is the theorem. It needs no prior.", right=True
            ),
            Option(
                "Each estimate has a smaller mean squared error",
                "Not every component gains. One large mean among many small ones can have several times the raw risk.",
            ),
            Option(
                "The total squared error is smaller in every sample",
                "The risk estimate is smaller in every sample, but the error is not. Y might fall exactly on θ.",
            ),
            Option(
                "The greatest total risk, as a least upper bound over θ, is smaller",
                "Y is minimax, so no rule has that. The gain fades to nothing as θ moves away from 0.",
            ),
        ],
        hints=["Over what does the risk add, and over what does it average?"],
        solution="The theorem is about a sum over components and a mean over samples. Take away either, and it fails.",
    )


@experiment("cement", Real("penalty", "the penalty", label="λ", default=0.03, low=1e-4, high=0.2, stops=PENALTIES))
def cement(penalty: float) -> Report:
    data, at = dataset("cement"), np.append([0, penalty], np.geomspace(1e-4, 0.2, 80))
    z, y = np.column_stack([data.numbers(f"x{j}") for j in (1, 2, 3, 4)]), data.numbers("heat")
    z = (z - z.mean(axis=0)) / (z.std(axis=0) * np.sqrt(len(y)))
    fits, eigenvalues = ridge(z, y, at), np.linalg.eigvalsh(z.T @ z)[::-1]
    risks = fits.risk_estimate(np.sum((y - fits.estimates[0]) ** 2) / (len(y) - 5))
    marks: list[Mark] = [Curve(at[2:], risks[2:], "ridge"), HLine(risks[0], "least squares"), Points(penalty, risks[1])]
    caption = f"Least squares has D = 5 and an estimated risk of {number(risks[0], 3)}."
    kept = ", ".join(f"{share:.0%}" for share in eigenvalues / (eigenvalues + penalty))
    return Report(
        f"It keeps {kept}. D = {fits.divergence[1]:.2f}, and the estimated risk is {risks[1]:.1f}.",
        plots=lambda: [Plot(marks, x="λ", y="estimated risk", caption=caption, x_log=True)],
    )


@exercise("two-columns")
def two_columns(rng: Generator) -> Blanks:
    r, penalty = float(rng.choice([0.8, 0.9, 0.95])), float(rng.choice([0.1, 0.25, 0.3, 0.4]))
    mean, half = int(rng.integers(2, 5)), int(rng.integers(5, 9))
    large, small = (1 + r) / (1 + r + penalty), (1 - r) / (1 - r + penalty)
    first = large * mean + small * half
    return Blanks(
        f"Two centred columns of length 1 have correlation {r}, so zᵀz has 1 on its diagonal and {r} off it. The least "
        f"squares estimates are {mean + half} and {number(mean - half)}. For ridge regression with λ = {penalty}, find "
        "the first coefficient, and the divergence D of the fitted values, not counting an intercept.",
        blanks={
            "first": Number(
                answer=first,
                traps=[
                    Trap((mean + half) / (1 + penalty), "That is for uncorrelated columns. Shrink each component."),
                    Trap(
                        small * mean + large * half, "The factors are swapped: the difference is the ill-measured one."
                    ),
                ],
            ),
            "D": Number(
                answer=large + small,
                traps=[Trap(2 - large - small, "That adds the shares removed. D adds the shares kept.")],
            ),
        },
        hints=[
            f"The eigenvectors lie along (1, 1) and (1, −1), with eigenvalues 1 + {r} and 1 − {r}.",
            f"The least squares estimate is {mean}(1, 1) + {half}(1, −1). Multiply each part by its e/(e + λ).",
        ],
        solution=f"The part {mean}(1, 1) keeps the share {number(large)}, and the part {half}(1, −1) keeps "
        f"{number(small)}. So the coefficients are {number(first)} and {number(large * mean - small * half)}, and D is "
        f"the sum of the shares, {number(large + small)}. Ridge pulls the coefficients of similar columns towards each "
        "other.",
    )


@experiment(
    "tune",
    Whole("count", "how many means are not 0", default=10, low=0, high=200, stops=(0, 5, 10, 20, 50, 100, 200)),
    Real("size", "the value of those means", default=5, low=1, high=8, step=1),
    SEED,
)
def tune(count: int, size: float, seed: int) -> Report:
    theta = np.where(np.arange(200) < count, size, 0.0)
    y = theta + default_rng(seed).standard_normal(200)
    at = np.append(tuned_threshold(y), np.linspace(0, 4, 81))
    rules = soft_threshold(y, at)
    errors = np.sum((rules.estimates - theta) ** 2, axis=1)
    stein = np.sum((james_stein(y, positive=True).estimates - theta) ** 2)
    marks: list[Mark] = [
        Curve(at[1:], rules.risk_estimate()[1:], "estimate"),
        Curve(at[1:], errors[1:], "true error"),
        HLine(stein, "James–Stein"),
    ]
    caption = f"The true error is least at λ = {at[errors.argmin()]:.2f}, where it is {errors.min():.0f}."
    return Report(
        f"The chosen λ is {at[0]:.2f}, with error {errors[0]:.0f}. James–Stein has {stein:.0f}, and raw "
        f"{errors[1]:.0f}.",
        plots=lambda: [Plot(marks, x="λ", y="error", caption=caption, y_range=(-20, 260))],
    )


@exercise("threshold")
def threshold(rng: Generator) -> Blanks:
    sizes = np.array([rng.integers(*ends) for ends in ((1, 4), (4, 7), (7, 10), (22, 30), (31, 50))]) / 10
    y = rng.permutation(sizes * rng.choice([-1, 1], size=5))
    best, risks = tuned_threshold(y), soft_threshold(y, sizes).risk_estimate()
    return Blanks(
        f"Five independent observations, each N(θᵢ, 1), are {listed(y)}. Find the soft threshold λ ≥ 0 at which "
        "Stein's unbiased estimate of the total risk is least, and that least value.",
        blanks={
            "threshold": Number(answer=best, traps=[Trap(sizes[3], "That removes too much. Work out R̂ there.")]),
            "risk": Number(
                answer=risks.min(),
                traps=[
                    Trap(risks.min() - 2 * best**2, "The two that survive are each moved by λ, which counts too."),
                    Trap(risks.min() + 2, "An observation exactly at the threshold is set to 0, so is not in N."),
                ],
            ),
        },
        hints=[
            "R̂ = Σ min(yᵢ², λ²) + 2N − k, where N of the |yᵢ| exceed λ.",
            "It rises with λ, but drops by 2 as λ reaches each |yᵢ|. So try only those values.",
        ],
        solution=f"At λ = 0, R̂ is 5. At λ = {listed(sizes)} it is {listed(risks)}. So the best threshold is {best}, "
        "which sets three estimates to 0 and moves the other two that far towards it.",
    )


@exercise("hard-threshold")
def hard_threshold() -> Formula:
    return Formula(
        "Hard thresholding keeps Y if |Y| > t, and otherwise gives 0. Let Y be N(0, 1), and call the estimate δ. An "
        "unbiased estimate of risk must charge for cov(Y, δ). Find this covariance. Type Phi and phi for the standard "
        "normal distribution function and density.",
        answer="2 Phi(-t) + 2 t phi(t)",
        symbols={"t": (0.3, 3)},
        called=["cov"],
        traps=[
            Trap("2 Phi(-t)", "That is the mean slope. But δ jumps at ±t, so Stein's lemma does not apply."),
            Trap("Phi(-t) + t phi(t)", "That is one tail. Add the other."),
            Trap("2 t phi(t)", "That is the end term alone. An integral of the density is left too."),
        ],
        hints=["It is the integral of y²φ(y) over |y| > t.", "Integrate by parts, using yφ(y) = −φ′(y)."],
        solution="By symmetry and by parts,\n\n    2∫_t^∞ y²φ(y) dy = 2tφ(t) + 2Φ(−t).\n\n"
        "The second term is the chance of keeping Y, which is all that the slope sees. The first comes from the two "
        "jumps. At t = 2 the total is 0.26, and the chance only 0.046. To select an effect and then not shrink it "
        "costs far more than the count of effects kept.",
    )

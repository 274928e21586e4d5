"""An essay on empirical Bayes, with three worked cases for its material."""

from math import sqrt

import numpy as np

from tui_infer.course.kit import *

GAINS = (2, 4, 7, 9, 11, 13, 15, 19)


def clinics(gains: tuple[int, ...], sigma: int) -> str:
    return (
        f"Suppose that eight clinics report mean gains of {', '.join(map(str, gains[:-1]))} and {gains[-1]} points, "
        f"each normal with standard error σ = {sigma}. Their true effects are N(μ, τ²)."
    )


def other_clinics(rng: Generator) -> dict[str, object]:
    sigma = rng.integers(3, 5)
    while True:
        gains = np.sort(rng.choice(np.arange(1, 25), 8, replace=False))
        # A whole mean, and enough shrinkage to matter, but not so near ½ that reversed weights would pass.
        if gains.sum() % 8 == 0 and 0.25 < sigma**2 / gains.var() < 0.4:
            return {"gains": tuple(gains.tolist()), "sigma": sigma}


@exercise("variance", problem="essay", draw=other_clinics)
def variance(gains: tuple[int, ...] = GAINS, sigma: int = 3) -> Number:
    total, noise = float(np.var(gains)), sigma**2
    return Number(
        f"{clinics(gains, sigma)} Give the maximum likelihood estimate of τ².",
        answer=total - noise,
        unit="points²",
        traps=[
            Trap(total, "That estimates σ² + τ², the variance of the reports. Take off the noise."),
            Trap(total * 8 / 7 - noise, "That divides by k − 1: a good estimate, but the MLE divides by k."),
            Trap(total - sigma, "Take off the variance σ², not the standard error."),
        ],
        hints=[
            "With the effects integrated out, what is the law of a report?",
            f"They are a sample from N(μ, {noise} + τ²).",
        ],
        solution=f"The mean is {np.mean(gains):g}, and the squared deviations add to {8 * total:g}. So {noise} + τ̂² = "
        f"{8 * total:g}/8 = {total:g}, and τ̂² = {total - noise:g}. About {noise / total:.0%} of the variance between "
        "clinics is noise.",
    )


@exercise("best", problem="essay", draw=other_clinics)
def best(gains: tuple[int, ...] = GAINS, sigma: int = 3) -> Number:
    def estimate(tau2: float) -> float:
        return mean + (top - mean) * tau2 / (noise + tau2)

    mean, total, noise, top = float(np.mean(gains)), float(np.var(gains)), sigma**2, max(gains)
    share, answer = noise / total, estimate(total - noise)
    return Number(
        f"{clinics(gains, sigma)} With the MLEs of μ and τ², give the empirical Bayes estimate for the clinic that "
        f"reported {top}.",
        answer=answer,
        unit="points",
        carry=Carry(["variance"], estimate),
        traps=[
            Trap(mean + top - answer, "That has the weights reversed. The share B = σ²/(σ² + τ²) goes to the mean."),
            Trap(top * (1 - share), "That shrinks towards 0. Shrink towards the estimate of μ."),
        ],
        hints=[
            "Treat N(μ̂, τ̂²) as the prior.",
            f"Move {top} the share B̂ = {noise}/({noise} + τ̂²) of the way to the mean report.",
        ],
        solution=f"B̂ = {noise}/{total:g} = {share:.4f}, so the estimate is {top} − {share:.4f} × ({top} − {mean:g}) = "
        f"{answer:.2f}. The best report was probably both good and lucky, and only the first will be repeated.",
    )


@exercise("plug-in-sd", problem="essay", draw=other_clinics)
def plug_in_sd(gains: tuple[int, ...] = GAINS, sigma: int = 3) -> Number:
    def sd(tau2: float) -> float:
        return sqrt(noise * tau2 / (noise + tau2))

    noise = sigma**2
    fitted = float(np.var(gains)) - noise
    answer = sd(fitted)
    return Number(
        f"{clinics(gains, sigma)} Treat the MLEs of μ and τ² as known. Give the posterior standard deviation of one "
        "clinic's effect.",
        answer=answer,
        unit="points",
        carry=Carry(["variance"], sd),
        traps=[
            Trap(answer**2, "That is the posterior variance. Take its square root."),
            Trap(answer**2 / sigma, "It is the variance that is multiplied by 1 − B, not the standard deviation."),
        ],
        hints=["Precisions add.", f"The posterior precision is 1/{noise} + 1/τ̂²."],
        solution=f"The variance is 1/(1/{noise} + 1/{fitted:g}) = {answer**2:.3f}, so the sd is {answer:.3f}, against "
        f"{sigma} for the raw report. The other clinics seem to be worth {noise / fitted:.0%} more data at this one.",
    )


@exercise("wider-sd", problem="essay", draw=other_clinics)
def wider_sd(gains: tuple[int, ...] = GAINS, sigma: int = 3) -> Number:
    def wider(tau2: float, sd: float) -> float:
        return sqrt(sd**2 + noise**2 / (noise + tau2) / 8)

    total, noise = float(np.var(gains)), sigma**2
    share = noise / total
    sd = sigma * sqrt(1 - share)
    answer = wider(total - noise, sd)
    return Number(
        f"{clinics(gains, sigma)} Still treat the MLE of τ² as known, but now give μ a flat prior, so that its "
        "posterior variance is (σ² + τ²)/8. Give the posterior standard deviation of one clinic's effect.",
        answer=answer,
        unit="points",
        carry=Carry(["variance", "plug-in-sd"], wider),
        traps=[
            Trap(sd, "That takes μ as known. Add the variance of the posterior mean."),
            Trap(sqrt(sd**2 + total / 8), "Only the share B of an error in μ reaches the estimate: multiply by B²."),
        ],
        hints=[
            "Add the variance of the posterior mean to the plug-in variance.",
            "That mean is (1 − B)y + Bμ, so its variance is B² times that of μ.",
        ],
        solution=f"Doubt about μ adds {share:.4f}² × {total:g}/8 = {answer**2 - sd**2:.3f} to the plug-in variance of "
        f"{sd**2:.3f}. The sd is √{answer**2:.3f} = {answer:.3f}. That is a small correction. The doubt about τ² is "
        "still left out, as the next case shows.",
    )


@figure("schools")
def schools() -> Plot:
    effects, se = np.array([28, 8, -3, 7, -1, 1, 18, 12]), np.array([15, 10, 16, 11, 9, 11, 10, 18])
    return Plot(
        [Points(effects, range(8)), Intervals(effects - se, effects + se)],
        x="estimate ± one standard error",
        rows=list("ABCDEFGH"),
        caption=f"Estimates: {', '.join(map(number, effects))}. Standard errors: {', '.join(map(number, se))}.",
    )


def other_spread(rng: Generator) -> dict[str, object]:
    return {"tau": rng.choice([4, 5, 6, 7, 8, 9, 11, 12])}  # within the profile interval


@exercise("school-range", draw=other_spread)
def school_range(tau: int = 10) -> Blanks:
    total = 225 + tau**2
    share = 225 / total
    mean, sd = 28 - share * 20.3, 15 * sqrt(1 - share)
    return Blanks(
        "School A's estimate is 28, with standard error 15, and true effects are N(7.7, τ²). At the MLE, τ = 0, its "
        f"effect has posterior mean 7.7 and standard deviation 0. But τ = {tau} is also consistent with the data. Give "
        "the posterior mean and standard deviation then.",
        blanks={
            "mean": Number(
                answer=mean,
                also=[28 - round(share, 3) * 20.3],
                traps=[Trap(7.7 + share * 20.3, "That has the weights reversed: 28 is the vaguer.")],
            ),
            "sd": Number(answer=sd, traps=[Trap(sd**2, "That is the variance. Take its square root.")]),
        },
        hints=[
            "Find B = σ²/(σ² + τ²).",
            f"B = 225/{total}. The mean moves that share of the way; the variance is (1 − B)σ².",
        ],
        solution=f"B = 225/{total} = {share:.4f}, so the mean is 28 − {share:.4f} × 20.3 = {mean:.2f} and the sd is "
        f"15√{1 - share:.4f} = {sd:.2f}. Plugging in τ̂ claimed to know this effect exactly, on data that cannot tell "
        f"an sd of 0 from one of {sd:.0f}.",
    )


@exercise("robbins", problem="essay")
def robbins() -> Formula:
    return Formula(
        "A count is Poisson with mean θ, and θ has an unknown prior density. Averaged over that prior, the count "
        "equals y with probability p, and y + 1 with probability q. Give E(θ | y) in terms of y, p and q.",
        answer="(y + 1) q/p",
        symbols={"y": (0, 8), "p": (0.05, 0.5), "q": (0.05, 0.5)},
        traps=[
            Trap("q/p", "The integral for q has (y + 1)! below the line, where yours has y!."),
            Trap("y q/p", "(y + 1)!/y! is y + 1."),
            Trap("(y + 1) q", "That is the numerator of Bayes' theorem. Divide by the probability of y."),
        ],
        hints=[
            "Write E(θ | y) as a ratio of integrals. The upper one has θ to the power y + 1.",
            "Multiply and divide it by y + 1, and compare it with the integral for q.",
        ],
        solution="θ × θʸ/y! = (y + 1) × θ^(y + 1)/(y + 1)!, so the upper integral is (y + 1)q, and E(θ | y) = "
        "(y + 1)q/p. The prior has vanished: all that we need of it shows in the frequencies of the counts.",
    )


@exercise("claims", problem="essay")
def claims() -> Blanks:
    def rate(y: int, these: int, following: int) -> Number:
        shares = {"y": y, "p": these / 9461, "q": following / 9461}
        return Number(
            answer=(y + 1) * following / these,
            unit="claims or claims per year",
            carry=Carry(["robbins"], lambda rule: value_at(rule, **shares)),
            traps=[
                Trap(y, "That is the raw estimate, from this policy alone."),
                *([Trap(following / these, "That is the ratio of the two shares. Multiply it by y + 1.")] if y else []),
            ],
        )

    return Blanks(
        "Of 9461 policies, the numbers with 0, 1, …, 7 claims in a year were 7840, 1317, 239, 42, 14, 4, 4 and 1. Each "
        "has a Poisson count with its own mean θ. Assuming no form for the prior, estimate E(θ | y) for a policy with "
        "no claims, with five, and with six.",
        blanks={"none": rate(0, 7840, 1317), "five": rate(5, 4, 4), "six": rate(6, 4, 1)},
        hints=[
            "Use your formula, with observed shares for p and q.",
            "For no claims, p = 7840/9461 and q = 1317/9461.",
        ],
        solution="They are 1317/7840 = 0.168, 6 × 4/4 = 6 and 7 × 1/4 = 1.75. The first is well determined, and more "
        "sensible than the raw 0. The others rest on a handful of policies, and say that a sixth claim makes you a "
        "better risk. No prior could give that: a true posterior mean rises with y.",
    )


@exercise("idea")
def idea() -> Prose:
    return Prose(
        "Begin an essay on empirical Bayes. Explain the setting and the method, and how it differs from an ordinary "
        "Bayesian analysis. Give one formula, with its symbols defined.",
        points=[
            "There are many similar units, each with its own parameter and its own noisy data.",
            "The parameters are treated as draws from one distribution: the units are exchangeable.",
            "That distribution is estimated from the law of the data with the parameters integrated out.",
            "It then serves as each unit's prior; a formula shows the shrinkage that results.",
            "The prior may have a parametric form, or none.",
            "A full Bayesian would give the unknown prior a prior of its own, and integrate.",
        ],
        hints=["What do many units make possible that one does not?", "Go in order: model, fit, posterior, contrast."],
        solution="""Often we face the same problem many times over: an effect for each clinic, a claim rate for each
driver. Unit i has a parameter θᵢ and noisy data yᵢ. If nothing known beforehand tells the units apart, we may treat
the θᵢ as draws from one distribution. Were it known, it would be a prior that nobody could object to.

Empirical Bayes estimates it. With the θᵢ integrated out, the yᵢ are a sample from a mixture, which can be fitted by
maximum likelihood. The fitted prior then goes into Bayes' theorem for each unit. If yᵢ is N(θᵢ, σ²) and θᵢ is N(μ,
τ²), the estimate is

    yᵢ − B̂(yᵢ − μ̂),   with B̂ = σ²/(σ² + τ̂²).

Each unit is pulled towards the rest, as far as the data suggest that their differences are noise. The prior need
not even have a set form: for Poisson counts, Robbins's formula gets the posterior mean from the frequencies alone.

An ordinary Bayesian states the prior before seeing the data, or gives μ and τ² a prior of their own and integrates.
Empirical Bayes puts an estimate in place of that last step.""",
    )


@exercise("uses")
def uses() -> Prose:
    return Prose(
        "Continue an essay on empirical Bayes: what is it good for? Name some fields of use, say what is gained and "
        "why, and support one claim with figures.",
        points=[
            "At least two real settings, such as insurance, small-area rates, league tables or gene screening.",
            "The total squared error falls, since a little bias buys a larger fall in variance.",
            "That gain has a frequentist guarantee, in the James–Stein theorem.",
            "Units with little data gain most, and unequal precision can change the ranking.",
            "Shrinkage tempers the exaggeration in estimates picked for being extreme.",
            "A claim is supported by figures from a worked case.",
        ],
        hints=[
            "Who has thousands of small samples, and must act on each?",
            "Think of the best clinic, and of the driver with no claims. What was wrong with their raw estimates?",
        ],
        solution="""The method suits anyone with many small samples: insurers setting premiums, epidemiologists
mapping disease in small areas, geneticists screening thousands of genes.

Its first gain is accuracy. Shrinking adds a little bias and removes more variance. In the normal model it saves
about the share B of the total squared error. Nor does this rest on believing the prior: with four or more independent
normal estimates of equal known variance, the James–Stein rule beats them in expected total squared error,
whatever the true values.

Units with the least data gain most. A driver with no claims this year has a raw rate of zero, which no insurer
could use; the other policies put it at 0.168. Since noisy units move furthest, a small school can rightly drop
below a large one that it outscored.

It also guards against selection. The best of many estimates is likely to have been lucky, and to disappoint later.
Our best clinic reported 19, but 16.1 is the better forecast. And the fitted prior is of interest itself: τ says how
much the units really differ.""",
    )


@exercise("limitations")
def limitations() -> Prose:
    return Prose(
        "Continue an essay on empirical Bayes: what are its limitations? For each, say what goes wrong and when. Keep "
        "faults of plugging in apart from faults of the model.",
        points=[
            "Plugging in ignores the doubt about the prior, so intervals are too short, most of all with few units.",
            "The estimate of τ² can be 0, which gives complete pooling and intervals of no width.",
            "Exchangeability is a judgement, and fails if units differ in known ways.",
            "The prior's shape matters; leaving it free needs very many units, and is erratic in the tails.",
            "The gain is in the total: a truly exceptional unit is biased, and its interval covers too seldom.",
            "A bias common to all units, or wrong standard errors, is not put right.",
        ],
        hints=[
            "Which troubles would go away with a million units, and which would stay?",
            "Recall school A, the policy with six claims, and Michelson's five experiments.",
        ],
        solution="""Some faults come from treating an estimated prior as known. The intervals leave out the doubt
about it, so they are too short. With few units this is serious. For the eight schools τ̂ = 0, which gives every
school the same effect with no uncertainty; yet τ = 10 also fits, and gives school A a standard deviation of 8.
Leaving the prior's form free asks still more of the data: with 9461 policies, Robbins's formula rated six claims a
better risk than five.

Other faults belong to the model, and stay however many units there are. Exchangeability is a judgement. If small
clinics take harder cases, shrinking them to the overall mean is wrong. A normal prior has short tails, and drags a
real outlier in too far. The standard errors are taken on trust, and if they are too small, noise is read as real
variation. A bias that all units share passes straight through.

Last, the promise is about the total. A truly exceptional unit has its error increased, and its interval covers less
often than the average. That matters when the estimate decides one hospital's reputation.""",
    )


@exercise("verdict")
def verdict() -> Prose:
    return Prose(
        "Finish an essay on empirical Bayes. Is it Bayesian or frequentist? Be fair to both views. Then advise a "
        "colleague on when to use it, what to check, and when to do something else.",
        points=[
            "The Bayesian view: an approximation to a full hierarchical analysis, good when there are many units.",
            "The frequentist view: a random-effects model, or just a rule, judged by its long-run errors.",
            "With few units: integrate over the hyperparameters and try several priors, or correct the intervals.",
            "Checks and repairs: covariates in the prior mean, longer tails, the profile likelihood for τ.",
            "A clear recommendation, which depends on the number of units and on the purpose.",
        ],
        hints=["What would each school call it, and what would each complain of?", "Compare 8 units with 8000."],
        solution="""Each school can claim it. To a Bayesian it approximates a hierarchical analysis, with the
posterior of the hyperparameters replaced by a point. It uses the data twice, to choose the prior and to update it,
but that does little harm when the prior is well determined. To a frequentist it is prediction in a random-effects
model: the prior describes a real population, and the method is judged by its errors. With many units the two give
nearly the same numbers.

So use it when there are dozens of comparable units or more, and the aim is to do well across them. Put known
differences into the prior mean, by regression. Plot the standardised estimates to check the prior's shape, and
allow longer tails if need be. Look at the profile likelihood for τ, not only at its maximum.

With a handful of units, keep the model but do not plug in. Integrate over τ under several priors, or widen the
intervals and check their coverage by simulation. And where one unit's fate hangs on the answer, report its raw
estimate beside the shrunk one, so that readers can see what was borrowed.""",
    )

"""Relevance: the uniform with known range, and coverage given the sample's range."""

from math import sqrt

import numpy as np

from tui_infer.core.distributions import Normal
from tui_infer.core.elementary import midrange
from tui_infer.course.kit import *

H = midrange.half_width(2, 0.95)


def other_level(rng: Generator) -> dict[str, object]:
    # Near 92% the normal approximation happens to be almost right.
    return {"level": rng.choice([60, 70, 75, 80, 96, 98, 99])}


@exercise("half-width", draw=other_level)
def half_width(level: int = 95) -> Number:
    h, miss = midrange.half_width(2, level / 100), (100 - level) / 100
    return Number(
        "The midpoint C of two uniform readings has pr(|C − θ| > h) = (1 − 2h)², for h up to ½. Find the h that gives "
        f"C ± h a coverage of {level}%.",
        answer=h,
        traps=[
            Trap(
                (1 - sqrt(1 - miss)) / 2,
                f"That interval misses {level}% of the time. The formula is the chance of a miss.",
            ),
            Trap((1 - sqrt(miss / 2)) / 2, f"The formula already counts both tails, so set it to {miss}."),
            Trap(1 - h, "That is the other root. The error is at most ½, so 1 − 2h must be positive."),
            Trap(level / 200, "That is for a single reading. The midpoint of two is less variable."),
            Trap(
                Normal().quantile(1 - miss / 2) / sqrt(24),
                "That is the normal approximation. Use the exact probability.",
            ),
        ],
        hints=["The interval misses just when |C − θ| > h.", f"Solve (1 − 2h)² = {miss}, with h below ½."],
        solution=f"From (1 − 2h)² = {miss}, 1 − 2h = {number(sqrt(miss))}, and so h = {number(h)}.",
    )


@experiment(
    "by-range",
    Select(
        "kind", "the kind of interval", label="interval", options=("fixed width", "conditional"), default="fixed width"
    ),
    Whole("n", "the readings in each sample", default=2, low=2, high=10),
    SEED,
)
def by_range(kind: str, n: int, seed: int) -> Report:
    errors = default_rng(seed).uniform(-0.5, 0.5, (n, 20_000))
    low, high = errors.min(axis=0), errors.max(axis=0)

    def reach(r: Array) -> Array:
        fixed = np.full_like(r, midrange.half_width(n, 0.95))
        return np.asarray(midrange.half_width_given(r, 0.95)) if kind == "conditional" else fixed

    covered = abs(low + high) / 2 < reach(high - low)
    counts, edges = np.histogram(high - low, 20, (0, 1))
    shares = np.histogram(high - low, edges, weights=covered * 1.0)[0] / np.where(counts >= 50, counts, np.nan)
    ranges = np.linspace(0, 0.999, 200)
    exact = np.asarray(midrange.coverage_given(ranges, reach(ranges)))
    marks: list[Mark] = [
        Curve(ranges, 100 * exact, "exact"),
        Points(edges[:-1] + 0.025, 100 * shares, "simulated"),
        HLine(95, "95%"),
    ]
    caption = f"Coverage is {percent(exact[0])} at the smallest ranges and {percent(exact[-1])} at the largest."
    return Report(
        f"Over all 20,000 samples, {percent(covered.mean())} of the intervals cover θ.",
        plots=lambda: [
            Plot(
                marks,
                x="range of the sample",
                y="coverage (%)",
                caption=caption,
                x_range=(0, 1),
                y_range=(min(75, 95 * exact[0]), 100),
            )
        ],
    )


@exercise("conditional-coverage")
def conditional_coverage() -> Formula:
    return Formula(
        "Two readings have midpoint C. Given that their range is r, the error C − θ is uniform between −(1 − r)/2 and "
        "(1 − r)/2. Give the conditional coverage of the fixed interval C ± h, when r is small enough that "
        "the interval can miss.",
        answer="2h / (1 - r)",
        symbols={"h": (0.1, 0.38), "r": (0.01, 0.22)},
        traps=[
            Trap("h / (1 - r)", "The interval reaches h on each side, so its length is 2h."),
            Trap("1 - (1 - 2h)^2", "That is the coverage averaged over all ranges."),
            Trap("2h", "The error is spread over a length 1 − r, not 1."),
        ],
        hints=["For a uniform error, a probability is a ratio of two lengths."],
        solution="The interval covers when the error is between −h and h: a length 2h out of 1 − r. With h = 0.388 "
        "this is 0.776 at r = 0, and reaches 1 at r = 1 − 2h = 0.224.",
    )


@exercise("conditional-interval")
def conditional_interval(rng: Generator) -> Interval:
    centre, r = int(rng.integers(11, 35)) / 10, float(rng.choice([0.1, 0.3, 0.4, 0.6, 0.7]))
    room = (1 - r) / 2
    return Interval(
        f"Two readings, each uniform within ½ of θ, are {centre + r / 2:.2f} and {centre - r / 2:.2f}. Give the "
        "central 80% interval for θ, conditional on their range.",
        answer=(centre - 0.8 * room, centre + 0.8 * room),
        traps=[
            Trap((centre - room, centre + room), "That is every possible θ: a 100% interval. Keep its middle 80%."),
            Trap((centre - 0.95 * room, centre + 0.95 * room), "That is the 95% interval. This one is for 80%."),
            Trap((centre - 0.4 * r, centre + 0.4 * r), "The room left for θ is 1 − r, not r."),
        ],
        hints=["Which values of θ are within ½ of both readings?", "Given the range, keep the middle 80% of those."],
        solution=f"The midpoint is {number(centre)} and the range {number(r)}, so θ is within (1 − {number(r)})/2 = "
        f"{number(room)} of the midpoint. The middle 80% is {number(centre)} ± {number(0.8 * room)}.",
    )


@exercise("absurd")
def absurd() -> Task:
    def judge(y: Array) -> str | None:
        if y.size != 2:
            raise UserError("give exactly two readings.")
        room = 1 - float(np.ptp(y))
        if room < -1e-12:
            return "No θ is within ½ of both of those: their range can be 1 at most."
        if room > 0.1 * 2 * H:
            return f"Those leave a length {number(room, 3)} of possible values, against the interval's 0.776."
        return None

    return Task(
        "Each reading is within ½ of θ. Find two readings for which at least nine tenths of the 95% interval "
        "C ± 0.388, about their midpoint C, consists of values of θ that are impossible.",
        start="6.8 7.2",
        example="6.52 7.48",
        judge=judge,
        hints=["The possible values of θ fill a length 1 − r.", "That must be at most a tenth of 2 × 0.388."],
        solution="We need 1 − r ≤ 0.0776, so any range from 0.923 to 1 will do. These are the most informative samples "
        "of all, and the fixed interval throws their information away.",
    )


@exercise("which-sense")
def which_sense() -> Choice:
    return Choice(
        "A laboratory sends each specimen to a precise or a crude instrument, on the toss of a coin. Its reports quote "
        "one margin of error, which holds for 95% of all specimens. You can see that yours went to the crude one. What "
        "is wrong with your report?",
        options=[
            Option("The margin's overall coverage is below 95%.", "Over all specimens it is just what is claimed."),
            Option(
                "Its long run is not the one relevant to your specimen.",
                "The average includes precise measurements, and you know that yours is not one.",
                right=True,
            ),
            Option("It rests on a prior that you may not share.", "No prior has been used: the 95% is a frequency."),
            Option(
                "It is not robust to a failure of the model.",
                "The trouble is there even if the model is exactly right.",
            ),
        ],
        hints=["What plays the part here that the range played for the uniform?"],
        solution="The coin is ancillary: it says nothing of the true value, but it fixes the precision. The relevant "
        "long run is that of the crude instrument alone, and there the margin holds less than 95% of the time.",
    )

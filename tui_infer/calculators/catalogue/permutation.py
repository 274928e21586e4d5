"""Compare two samples by rearranging their values.

Known as: randomisation test, randomization test, permutation test, sign-flip test, Fisher–Pitman test.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.profiles import paced
from tui_infer.calculators.resampling.simulation import law_marks, refuse_long_run, reps_field
from tui_infer.calculators.samples import SAMPLE_FIELDS, SAMPLE_NOTES, TwoSamples, read_samples
from tui_infer.calculators.wording import evidence, given
from tui_infer.core.arrays import Array
from tui_infer.core.elementary import summarise, two_means
from tui_infer.core.resampling import MOST_SHUFFLED, Groups, Pairs, PermutationTest
from tui_infer.errors import UserError
from tui_infer.inputs.fields import LEVEL, SEED, Real
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Plot, VLine

_HUGE = 1e290  # so that sums exist
_UNEQUAL = 1.25  # Welch's error over the pooled one, at which a 5% test of equal means rejects 12% of the time


@calculator(
    *SAMPLE_FIELDS,
    Real("null", "the shift to test", default=0, low=-_HUGE, high=_HUGE),
    reps_field("arrangements to draw, if there are too many to list", 9_999),
    LEVEL,
    SEED,
    example={"data": "darwin", "first": "difference", "paired": "yes"},
    lesson="randomisation",
    notes=SAMPLE_NOTES
    + """With `paired` and no `second`, `first` holds the differences.

The hypothesis is that treatment adds `null` to every unit's response, or that the two laws differ by just that shift.
It is more than equal means. With the shift taken off, values are dealt between the samples in every way, or swapped
within pairs. The p-value is the share of arrangements whose difference of means is at least as large in size as that
observed. Those that differ from it only by rounding count as ties, and ties are included.

Up to 3,000,000 arrangements are all listed, as for 21 pairs or two samples of 12. Beyond that B = `reps` are drawn, and
the p-value is (1 + count)/(B + 1), which is valid for any B. Its Monte Carlo error says how far it would move with
another `seed`. The same `seed` gives the same result. A run may draw up to 1e11 values, in bounded memory.

The interval holds the shifts whose p-value, from the same arrangements, is above 1 − `level`. It includes its ends, and
covers at least as often as stated. With too few arrangements to reject anything, it is the whole line.
""",
)
def permutation(
    data: DataTable | None, frequency: Array | None, null: float, reps: int, level: float, seed: int, **fields: Any
) -> Iterator[Report]:
    differences = fields["paired"] and fields["first"] is not None and fields["second"] is None
    if differences:
        fields["second"] = fields["first"]._replace(values=np.zeros_like(fields["first"].values))
    samples = read_samples(data, frequency=frequency, **fields)
    test = PermutationTest(_design(samples), null)
    if not test.exact:
        refuse_long_run(reps, test.design.cost)
    names = "" if differences else f" ({samples.first.name} less {samples.second.name})"
    subject = f"Over {samples.first.size:,} pairs, the mean difference" if samples.paired else "The difference of means"
    warnings = [*_unequal_spreads(samples), *samples.warnings]
    stages = test.run(reps, np.random.default_rng(seed))
    return paced(stages, lambda done: _report(test, subject + names, level, warnings, done))


def _design(samples: TwoSamples) -> Pairs | Groups:
    first, second = samples.first, samples.second
    if max(abs(each.values).max() for each in (first, second)) > _HUGE:
        raise UserError("the values pass 1e290, and their sums may not exist. Give them in larger units.", "first")
    if samples.paired:
        return Pairs(first.values, second.values, first.frequency)
    if first.size + second.size > MOST_SHUFFLED:
        raise UserError(
            "the samples hold 1e9 values or more. Use two-means, whose answer is then as good.", "frequency"
        )
    return Groups(first.values, second.values, (first.frequency, second.frequency))


def _unequal_spreads(samples: TwoSamples) -> Iterator[Notice]:
    if not samples.paired:
        both = [summarise(each.values, frequency=each.frequency) for each in (samples.first, samples.second)]
        ratio = two_means.welch(*both).se / two_means.pooled(*both).se
        if ratio > _UNEQUAL or ratio < 1 / _UNEQUAL:
            message = (
                f"The samples differ in size and in sd ({number(both[0].sd, 3)} and {number(both[1].sd, 3)}). If their"
                " laws differ by more than a shift, this misleads about the means: see Welch's t in two-means."
            )
            yield Notice(code="unequal-spread", message=message)


def _report(test: PermutationTest, subject: str, level: float, warnings: list[Notice], done: float) -> Report:
    (lower, upper), estimate, p_value = test.limits(level), test.design.estimate, test.p_value
    share, size, count = percent(level), test.size, test.count
    values = {"estimate": estimate, "lower": lower.value, "upper": upper.value}
    errors = {"lower_mc_error": lower.error, "upper_mc_error": upper.error}
    tests = {"p_value": p_value, "p_value_mc_error": test.error(p_value), "p_greater": test.p_greater}
    tests |= {"p_less": test.p_less, "count": count, "arrangements": size, "exact": test.exact}
    if test.exact:
        tally = f"{count:,} of all {size:,} arrangements"
    else:
        tally = f"{count - 1:,} of {plural(size - 1, 'random arrangement')}"
    if math.isinf(lower.value):
        cure = "" if test.exact else " Give more reps."
        meaning = f"There are too few arrangements to reject any shift at the {share} level.{cure}"
    else:
        meaning = f"Shifts from {interval(lower.value, upper.value)} are consistent with the data at the {share} level."
    labels = {
        "lower": f"{share} interval (the test inverted)",
        "p_value": "p-value (exact)" if test.exact else "p-value, (1 + count)/(B + 1)",
        "p_greater": "one-sided, for a greater shift",
        "p_less": "one-sided, for a lesser shift",
        "lower_mc_error": "" if test.exact else "Monte Carlo error: lower",
        "upper_mc_error": "" if test.exact else "Monte Carlo error: upper",
        "p_value_mc_error": "" if test.exact else "its Monte Carlo error",
    }
    return Report(
        f"{subject} is {number(estimate, within=upper.value - lower.value)}. {meaning}"
        f" {evidence(p_value, 'a shift', test.null)}",
        values | errors | tests,
        warnings=warnings,
        labels=labels | dict.fromkeys(("count", "arrangements", "exact"), ""),
        notes=[f"The difference is at least as far from {given(test.null)} in {tally}."],
        plots=lambda: [_plot(test, tally)],
        progress=done,
    )


def _plot(test: PermutationTest, tally: str) -> Plot:
    reach = abs(test.design.estimate - test.null) - test.design.tolerance
    marks, height = law_marks(test.differences(), (test.null - reach, test.null + reach), "at least as far out")
    caption = f"The law of the difference if the shift is {given(test.null)}. The tails hold {tally}."
    return Plot([*marks, VLine(test.design.estimate, "observed")], x="difference of means", y=height, caption=caption)

"""What a user should know before trusting a posterior."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from tui_infer.core.floats import TINY
from tui_infer.core.model import Range
from tui_infer.core.posterior import AGREEMENT, Axis, Factor, Posterior, Sampled, wald_limits
from tui_infer.report.model import Notice
from tui_infer.report.numbers import interval, number, percent, plural

CONFLICT_LEVEL = 0.95  # fixed, so that the warning does not depend on the level asked for
_LOW_GROUND = 1.5  # a fall in log density, short of that at a normal prior's 95% limits


def cautions(found: Posterior, likely: Mapping[str, list[Range]]) -> Iterator[Notice]:
    """`likely` has the pieces of each parameter's likelihood set, at `CONFLICT_LEVEL`."""
    for name, marginal in found.marginals.items():
        yield from _conflict(name, found.prior.factors[found.model.index(name)], likely[name])
        if len(marginal.peaks) > 1:
            places = ", ".join(number(peak, 3) for peak in marginal.peaks)
            message = f"The posterior for {name} has several peaks, near {places}. One interval describes it poorly."
            yield Notice(code="multimodal", message=message)
        if not math.isfinite(marginal.sd):
            yield _heavy_tail(name, "a finite sd" if math.isfinite(marginal.mean) else "a finite mean or sd")
    if not found.model.regular:
        message = "The model is not regular, so the likelihood interval's level is in doubt. The posterior holds."
        yield Notice(code="non-regular", message=message)
    if found.likelihood is not found.fit.likelihood:
        message = (
            f"For speed, the data were grouped into {plural(found.likelihood.cost, 'weighted value')}. Where it was"
            f" checked, this changes the posterior density by {percent(found.grouping_error, 1)} at most."
        )
        yield Notice(code="approximation", message=message)
    if found.discrepancy > AGREEMENT:
        message = f"The integrals were hard: taken in the two orders, they differ by {percent(found.discrepancy, 2)}."
        yield Notice(code="approximation", message=message)


def sampling_cautions(found: Sampled) -> Iterator[Notice]:
    likely = wald_limits(found, CONFLICT_LEVEL)
    for (name, margin), factor in zip(found.marginals.items(), found.target.prior.factors, strict=True):
        yield from _conflict(name, factor, [likely[name]])
        if margin.has_valley:
            message = f"The posterior for {name} has several peaks: see its plot. One interval describes it poorly."
            yield Notice(code="multimodal", message=message)
        if margin.lacks(1):
            yield _heavy_tail(name, "a finite mean or sd")
        elif margin.lacks(2):
            yield _heavy_tail(name, "a finite sd, or for draws to settle its mean")
        elif math.isnan(margin.sd):
            yield _heavy_tail(name, f"draws to settle its {'mean or ' * math.isnan(margin.mean)}sd")


def _heavy_tail(name: str, lacking: str) -> Notice:
    message = f"The posterior for {name} has too heavy a tail for {lacking}. Use its median and limits."
    return Notice(code="heavy-tails", message=message)


def _conflict(name: str, factor: Factor, likely: list[Range]) -> Iterator[Notice]:
    if likely and all(_conflicts(factor, piece) for piece in likely):
        message = (
            f"The prior and the data conflict. The prior for {name} has median {number(factor.landmarks[2])} and gives"
            f" little weight to the values that the data support, {interval(likely[0][0], likely[-1][1])}. Check the"
            " prior, the model and the units before you trust the posterior."
        )
        yield Notice(code="conflict", message=message)


def _conflicts(factor: Factor, likely: Range) -> bool:
    """Whether the values lie beyond the prior's own limits, where its density is low.

    The second test spares a vague prior such as gamma(0.001, 0.001), whose limits are both next to 0.
    """
    if factor.law is None or np.isnan(likely).any():
        return False
    below = factor.law.cdf(likely[1]) - factor.law.cdf(float(factor.support[0]))
    above = factor.law.sf(likely[0]) - factor.law.sf(float(factor.support[1]))
    if min(below, above) > factor.kept * (1 - CONFLICT_LEVEL) / 2:
        return False
    median = factor.landmarks[2] or TINY  # it may have underflowed
    points = np.array([median, likely[1] if below < above else likely[0]])
    centre, nearest = factor.log_density(points) + Axis(*factor.support, points, 1).log_slope(points)
    return not nearest > centre - _LOW_GROUND

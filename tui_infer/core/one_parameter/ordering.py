"""The order in which a likelihood ratio puts samples, and whether a statistic puts them in the same one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.one_parameter.forms import moving_edge, rank
from tui_infer.core.one_parameter.law import Law
from tui_infer.core.one_parameter.samples import Samples, draw_samples

_SIZES, _DRAWS = (3, 6), 5  # so many samples of each size that neighbours in the order are close
_TIED, _APART = 1e-11, 1e-7  # relative gaps. Between the two, a pair proves nothing


@dataclass(frozen=True)
class Disorder:
    """The statistic is `backwards` throughout; or it has `crossed` two samples, or `tied` two that the ratio parts."""

    kind: Literal["backwards", "crossed", "tied"]
    first: Array
    second: Array


@dataclass(frozen=True, eq=False)
class Ordering:
    """Samples as rows of `y`, by rising `evidence` for the `alternative` against the `null`."""

    null: float
    alternative: float
    y: Array
    evidence: Array

    @infinities_allowed
    def disorder(self, statistic: Array) -> Disorder | None:
        """None if it is an increasing function of the ratio, on the samples for which it is not nan."""
        y, evidence, statistic = (each[~np.isnan(statistic)] for each in (self.y, self.evidence, statistic))
        gaps = np.diff(evidence) / (1 + np.abs(evidence[1:]))
        steps, sizes = np.nan_to_num(np.diff(statistic)), np.fmin(np.abs(statistic[1:]), np.abs(statistic[:-1]))
        apart, flat = gaps > _APART, np.abs(steps) <= _TIED * sizes
        parted = (gaps < _TIED) & (np.abs(steps) > _APART * (sizes + np.median(sizes) / 100))
        rises, falls = apart & ~flat & (steps > 0), apart & ~flat & (steps < 0)
        if falls.any() and not (rises | parted).any():
            return Disorder("backwards", y[0], y[-1])
        for kind, broken in (("crossed", falls | parted), ("tied", apart & flat)):
            if broken.any():
                at = np.flatnonzero(broken)[broken.sum() // 2]
                return Disorder(kind, y[at], y[at + 1])  # type: ignore[arg-type]
        return None


@infinities_allowed
def has_monotone_ratio(law: Law) -> bool:
    """As an exponential family has if φ is monotone, and a family whose θ only sets how far the support reaches."""
    if law.moves:
        return moving_edge(law) is not None
    y = np.unique(draw_samples(law, 2).y)[:, None]
    ratios = np.diff(law.formula(y, law.thetas), axis=1)
    ratios -= ratios.mean(axis=0)
    return rank(law) == 1 and bool(np.all(ratios[:, 0] @ ratios > 0))


@infinities_allowed
def orderings(law: Law, upwards: bool) -> list[Ordering]:
    """For a few sizes of sample and pairs of θ. A support that moves must give a monotone ratio."""
    found, last, side = [], len(law.thetas) - 1, moving_edge(law)
    for n in _SIZES:
        drawn = [draw_samples(law, n, seed) for seed in range(_DRAWS)]
        samples = Samples(law, np.vstack([each.y for each in drawn]), np.concatenate([each.theta for each in drawn]))
        for pair in ([0, (last + 1) // 2], [last // 2, last // 2 + 1], [last // 3, last]):
            null, alternative = law.thetas[pair if upwards else pair[::-1]]
            if side is None:
                evidence = law.loglik(samples.y, alternative) - law.loglik(samples.y, null)
            else:
                evidence = np.where(samples.cut_short[side], samples.edges[side], np.nan) * (1 if upwards else -1)
            order = np.argsort(evidence)
            order = order[np.isfinite(evidence[order])]
            found.append(Ordering(null, alternative, samples.y[order], evidence[order]))
    return found

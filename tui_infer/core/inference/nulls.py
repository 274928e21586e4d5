"""Likelihood ratio tests that parameters are 0. Each is the test that `profile.py` inverts, so the two agree."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import cut_off
from tui_infer.core.inference.contour import held_points
from tui_infer.core.inference.profile import NEARLY_QUADRATIC, Profile, batches
from tui_infer.core.model import Fit, Interest
from tui_infer.core.numerics import infinities_allowed


def statistics_at_zero(fit: Fit, interests: Sequence[Interest]) -> Iterator[tuple[int, float]]:
    """2{l̂ − l_P(0)} for each linear ψ, with its place. It is infinite if 0 is impossible, and NaN if a refit fails."""
    for group in batches(fit, interests, cut_off(0.95)):
        yield from zip(group, _statistics(list(group.values())), strict=True)


@infinities_allowed
def _statistics(profiles: Sequence[Profile]) -> list[float]:
    fit = profiles[0].fit
    if not math.isfinite(fit.loglik):
        return [math.nan] * len(profiles)
    wald = np.array([(each.estimate / each.se) ** 2 if each.se > 0 else math.nan for each in profiles])
    regular, statistics = np.flatnonzero(np.isfinite(wald)), np.full(len(profiles), math.nan)
    points = np.tile(fit.theta, (len(profiles), 1))
    if regular.size:
        found = held_points(fit, [profiles[k].interest for k in regular.tolist()], wald[regular] + 1)
        if (settled := np.isfinite(found).all(axis=1)).any():
            points[regular[settled]] = found[settled]
            statistics[regular[settled]] = np.maximum(2 * (fit.loglik - fit.evaluate(found[settled])[0]), 0)
    quadratic = (np.abs(np.sqrt(statistics / wald) - 1) < NEARLY_QUADRATIC) & (not fit.may_have_other_ridges)
    sure = np.isfinite(statistics) & (fit.unimodal | quadratic)
    return [float(statistics[k]) if sure[k] else _by_refitting(each, points[k]) for k, each in enumerate(profiles)]


def _by_refitting(profile: Profile, near: Array) -> float:
    if profile.has_no_effect:
        return 0.0
    fit = profile.fit
    loadings = profile.interest.loadings(fit.theta, fit.spread)
    trend = fit.theta - profile.origin * (fit.spread @ loadings) / (loadings @ loadings)
    starts = np.array([near, fit.theta, np.where(np.isfinite(trend), trend, fit.theta)])
    found = fit.constrained(profile.interest, 0.0, starts, search=not profile.unimodal)
    statistic = max(float(2 * (fit.loglik - found.value[0])), 0.0)
    return statistic if found.converged[0] or math.isinf(statistic) else math.nan

"""Profile limits: how far one parameter can move, with the others refitted, before RSS rises by a set amount."""

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.least_squares.surface import Point, Surface, inner_products
from tui_infer.core.least_squares.walk import Walk

_BATCH = 20_000  # rows times limits that are worked on at once
_MOST_LEAPS = 15
_SETTLED = 2e-5  # the length of the last leap, as a share of the reach; the error in the limit is about its square
_SKEW = 2.5  # leaps are trusted to within this factor of the tangent plane's limit
_STRAIGHT = 0.25  # and if all are within this share of it, no other valley is looked for


def profile_limits(surface: Surface, best: Point, root: Array, reach: float) -> tuple[Array, Array]:
    """Where the profile of each parameter first rises by `reach`², below and above. `root @ root.T` is (JᵀJ)⁻¹."""
    count = len(best.parameters)
    units = np.hypot.reduce(root, axis=1, initial=0)
    indices, signs = np.tile(np.arange(count), 2), np.repeat([-1.0, 1.0], count)
    shifts = (signs * reach)[:, None] * (root[indices] / units[indices, None]) @ root.T  # to the tangent plane's limits
    size = max(1, _BATCH // len(best.residuals))
    batches = [slice(first, first + size) for first in range(0, 2 * count, size)]
    limits = np.concatenate([_leap(surface, best, reach, units, indices[at], shifts[at]) for at in batches])
    skews = (limits - best.parameters[indices]) / shifts[np.arange(2 * count), indices]
    if not (np.abs(skews - 1) < _STRAIGHT).all():
        linear = surface.linear_parameters(best)
        for at, likely in enumerate(limits):
            limits[at] = Walk(surface, best, reach, linear, int(indices[at]), shifts[at]).limit(likely)
    return limits[:count], limits[count:]


def _leap(surface: Surface, best: Point, reach: float, units: Array, indices: Integers, shifts: Array) -> Array:
    """Several limits at once, by Venzon and Moolgavkar's (1988) iteration; NaN for those that it cannot vouch for.

    Each leap goes to the limit that the tangent plane at the present point would give.
    """
    each = np.arange(len(indices))
    widths = shifts[each, indices]
    signs, parameters = np.sign(widths), best.parameters + shifts
    scales = np.outer([*units, 1.0], [*units, 1.0])
    tolerance = (_SETTLED * reach + 4 * surface.rounding(best)) ** 2
    for _ in range(_MOST_LEAPS):
        products = inner_products(surface.stack(parameters)) * scales
        gram, pull = products[:, :-1, :-1], products[:, :-1, -1]
        try:
            inverse = np.linalg.inv(gram)
        except np.linalg.LinAlgError:
            return np.full(len(indices), np.nan)
        downhill, outward = np.vecdot(inverse, pull[:, None]), inverse[each, indices]
        room = best.rss + reach**2 - products[:, -1, -1] + np.vecdot(downhill, pull)
        step = downhill + outward * (signs * np.sqrt(np.maximum(room, 0) / outward[each, indices]))[:, None]
        parameters = parameters + step * units
        length = np.vecdot(step, np.vecdot(gram, step[:, None]))
        if not (length > tolerance).any():
            break
    limits = parameters[each, indices]
    skew = (limits - best.parameters[indices]) / widths
    return np.where((np.abs(length) <= tolerance) & (room > 0) & (skew < _SKEW) & (skew > 1 / _SKEW), limits, np.nan)

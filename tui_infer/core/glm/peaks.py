"""Where to look for other peaks, in the models that can have them: Firth's, and some non-canonical links.

One peak differs from another in which rows it fits. So each start is a least squares fit on the link's scale, with
random weights so unequal that a few rows decide it: a smooth form of Rousseeuw's (1984) elemental subsets. The
steepest peaks fit only the rows at one end of a column, so some starts are weighted towards each end.
"""

from functools import partial

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.glm.model import Criterion, Glm
from tui_infer.core.numerics import Maxima, Smooth, multistart, newton, null_space, one_sample, solve_definite

_MOST_STARTS = 32  # which a small model ascends together in a few milliseconds
_WORK = 1_000_000  # starts × rows × columns², so that a large model gets fewer
_INEQUALITY = (2.0, 8.0)  # the range of the standard deviation of the log weights
_TILTS = (12.0, 3.0, 0.7)  # falls in log weight from one row to the next, inwards from the end of a column
_NEARLY_ZERO = 1e-6  # of the largest response: the mean that stands for one that is not positive
_SHRINKAGE = (0.5, 0.1, 0.01)  # of each response towards the mean, in turn, so that its link is finite


def other_minima(
    model: Glm, criterion: Criterion, dispersion: float, known: Array, held: Array | None = None, fewest: int = 0
) -> Maxima:
    """The maxima of −loss/dispersion above the rows of `known` and other starts, with `held @ z` as in the first."""
    size = known.shape[1]
    base, free = known[0], np.eye(size) if held is None else null_space(np.atleast_2d(held))

    def value(u: Array) -> Array:
        return -criterion.loss(base + u @ free.T) / dispersion

    def derivatives(u: Array) -> tuple[Array, Array]:
        _, gradient, hessian = criterion.at(base + u @ free.T)
        return -gradient @ free / dispersion, free.T @ hessian @ free / dispersion

    count = max(min(_WORK // (len(model.y) * size**2), _MOST_STARTS), fewest)
    starts = np.vstack([(known - base) @ free, _elemental_fits(model, base, free, count)])
    objective = Smooth(value, derivatives, free.shape[1], len(model.y))
    ascend = partial(newton, objective, free=np.arange(free.shape[1]))
    _, reached = multistart(objective.value_at, ascend, starts[None], one_sample(base[None]), every=True)
    edge = np.abs(reached.edge).sum(axis=1, keepdims=True) + np.zeros(size)
    return Maxima(base + reached.theta @ free.T, reached.value, edge, reached.converged, reached.unbounded)


def _elemental_fits(model: Glm, base: Array, free: Array, count: int) -> Array:
    """Rows of u, for starts at base + free @ u."""
    if not count or not free.size:
        return np.empty((0, free.shape[1]))
    q = model.basis.q
    logs = np.linspace(*_INEQUALITY, count)[:, None] * np.random.default_rng(0).normal(size=(count, len(q)))
    targets = np.array([model.rough_predictor(share) for share in _SHRINKAGE])[np.arange(count) % len(_SHRINKAGE)]
    if model.family.free_dispersion:  # Firth's penalty rules out the steepest peaks
        ranks = model.matrix[:, np.ptp(model.matrix, axis=0) > 0][:, : count // 4].argsort(axis=0).argsort(axis=0).T
        tilted = [sign * tilt * each for each in ranks for sign in (-1, 1) for tilt in _TILTS]
        exact = model.link.predictor(np.maximum(model.y, _NEARLY_ZERO * np.abs(model.y).max())) - model.known
        logs, targets = np.vstack([logs, *tilted]), np.vstack([targets, *[exact] * len(tilted)])
    leverages = np.vecdot(q, q)
    weights = np.exp(logs - logs.max(axis=1, keepdims=True)) / np.where(leverages > 0, leverages, 1)
    return solve_definite(free.T @ model.information(weights) @ free, (weights * (targets - q @ base)) @ q @ free)

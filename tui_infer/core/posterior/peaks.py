"""The peaks of a batch of log densities, and their widths."""

from collections.abc import Callable

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.floats import LOWEST

Heights = Callable[[Array, Integers], Array]  # the log density at each row of points, for the densities numbered

_MOST_PEAKS = 12  # each adds panels, and refinement can still find the rest
_MOST_ROUNDS = 60  # each narrows a bracket threefold or more
_RESOLVED = 2.0  # a fall in log density from a peak to its neighbours
_NEGLIGIBLE = 45.0  # a fall in log mass to far below rounding error
_AROUND = np.array([-1.0, 0.0, 1.0])  # new points, in sds from a parabola's vertex
_THIRDS = np.array([1 / 3, 2 / 3])  # and on the way to each end of a bracket
_NOISE = 1e-9  # of a log density: the error of one that is itself an integral
_FEW_FLOATS = 64  # a bracket with no room for distinct new points
_TOO_NEAR = 1000  # points this many times nearer than a peak's width differ only by rounding


def find_peaks(heights: Heights, t: Array, scan: Array) -> tuple[Array, Array]:
    """Places and widths of each density's peaks, greatest mass first and padded with NaN, from its `scan` at `t`.

    Each local maximum of the scan is narrowed by parabolic interpolation. `t` is (m,), `scan` (densities, m), and the
    results (densities, peaks).
    """
    scan = np.fmax(scan, -np.inf)
    inner = scan[:, 1:-1]
    is_peak = (inner > scan[:, :-2]) & (inner >= scan[:, 2:])
    exposed = np.isinf(scan[:, :-2] + scan[:, 2:])  # beside an overflow, a low peak is only noise
    is_peak &= ~(exposed & (inner < inner.max(axis=1, keepdims=True) - _NEGLIGIBLE))
    is_peak[np.arange(len(scan)), inner.argmax(axis=1)] = True
    most = min(int(is_peak.sum(axis=1).max()), _MOST_PEAKS)
    order = np.argsort(np.where(is_peak, -np.fmax(inner, LOWEST), np.inf), axis=1)[:, :most]
    rows, rank = np.nonzero(np.take_along_axis(is_peak, order, axis=1))
    around = order[rows, rank][:, None] + np.arange(3)
    x, f = _narrow(heights, t[around], scan[rows[:, None], around], rows)
    width = np.fmin(_parabola(x, f)[1], (x[:, 2] - x[:, 0]) / np.where(_fall(x, f) < _RESOLVED, 0.5, 2))
    found = np.full((3, *order.shape), np.nan)
    found[:, rows, rank] = x[:, 1], width, np.fmax(f[:, 1] + np.log(width), LOWEST)
    found = np.take_along_axis(found, np.argsort(-found[2], axis=1)[None], axis=2)
    place, width, _ = np.where(found[2] >= found[2, :, :1] - _NEGLIGIBLE, found, np.nan)
    return place, width


def _narrow(heights: Heights, x: Array, f: Array, rows: Integers) -> tuple[Array, Array]:
    """Narrow each bracket of three points until its ends are nearly as high as its middle."""
    for _ in range(_MOST_ROUNDS):
        sloping = (f[:, 1] >= f[:, 0]) & (f[:, 1] >= f[:, 2]) & (_fall(x, f) > _RESOLVED + _NOISE * np.abs(f[:, 1]))
        left = np.flatnonzero(sloping & (x[:, 2] - x[:, 0] > _FEW_FLOATS * np.spacing(np.abs(x[:, 1]))))
        if not left.size:
            break
        a, b, c = x[left].T[:, :, None]
        vertex, sd = (each[:, None] for each in _parabola(x[left], f[left]))
        guesses = vertex + sd * _AROUND
        guesses = np.where((guesses > a) & (guesses < c), guesses, b + np.array([1 / 16, 1 / 256, 0]) * (a - b))
        guesses[:, 2:] = np.where(guesses[:, 2:] == b, b + (c - b) / 16, guesses[:, 2:])
        new = np.hstack([guesses, b + (a - b) * _THIRDS, b + (c - b) * _THIRDS])
        xs, fs = np.hstack([x[left], new]), np.hstack([f[left], np.fmax(heights(new, rows[left]), -np.inf)])
        each, best = np.arange(len(left)), fs.argmax(axis=1)
        best = np.where(fs[:, 1] >= fs[each, best], 1, best)
        offset = xs - xs[each, best][:, None]
        apart = np.fmin(sd, np.minimum(b - a, c - b)) / _TOO_NEAR
        below = np.where(offset < -apart, offset, -np.inf).argmax(axis=1)
        above = np.where(offset > apart, offset, np.inf).argmin(axis=1)
        three = np.stack([below, best, np.where(offset[each, above] > 0, above, 2)], axis=1)
        x[left], f[left] = xs[each[:, None], three], fs[each[:, None], three]
    return x, f


def _fall(x: Array, f: Array) -> Array:
    """The greater fall from the middle of each bracket. A cliff is left out once it is the nearer end."""
    falls, gaps = f[:, 1:2] - f[:, ::2], np.diff(x)
    cliff = np.isinf(falls) & (gaps <= gaps[:, ::-1]) & np.isfinite(falls[:, ::-1])
    return np.where(cliff, 0, falls).max(axis=1)


def _parabola(x: Array, f: Array) -> tuple[Array, Array]:
    """The mean and sd of the normal density through three points, or NaN."""
    span = x[:, 2] - x[:, 0]
    rising, falling = (np.diff(f) / (np.diff(x) / span[:, None])).T
    curvature = 2 * (rising - falling)
    curvature = np.where((curvature > 0) & (curvature < np.inf), curvature, np.nan)
    return (x[:, 0] + x[:, 1]) / 2 + span * rising / curvature, span / np.sqrt(curvature)

"""Posterior expectations in the conjugate families, for many samples at once.

Each law is put on the whole line and centred, and integrated by the trapezium rule in asinh, which converges
geometrically (Takahasi and Mori, 1974).
"""

from collections.abc import Callable

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.one_parameter.quadrature import TRUSTED, UNSEEN

_S = np.linspace(-7, 7, 225)[:, None]
_X = 0.3 * np.sinh(_S)


def _beta(a: Array, b: Array) -> tuple[Array, Array]:
    logs = -np.logaddexp(0, np.array([-1, 1])[:, None, None] * (np.log(a / b) + _X))
    return np.exp(logs[0]), a * logs[0] + b * logs[1]


# θ at each x, and the log density of x but for a constant
_NODES: dict[str, Callable[[Array, Array], tuple[Array, Array]]] = {
    "gamma": lambda a, b: (a / b * np.exp(_X), a * (_X - np.exp(_X))),
    "inverse gamma": lambda a, b: (b / a * np.exp(-_X), a * (_X - np.exp(_X))),
    "beta": _beta,
    "normal": lambda a, b: (a + np.sqrt(b) * _X, 0 * a - _X**2 / 2),
    "Pareto": lambda a, b: (b * (1 + np.exp(_X) / a), _X - (a + 1) * np.log1p(np.exp(_X) / a)),
}


@infinities_allowed
def posterior_mean(family: str, a: Array, b: Array, function: Callable[[Array], Array]) -> Array:
    """Of a function of rows of θ, for each a and b: nan if it is not finite, or cannot be found accurately."""
    theta, logs = _NODES[family](a, b)
    mass = np.exp(logs - logs.max(axis=0)) * np.cosh(_S)
    mass /= mass.sum(axis=0)
    values = function(theta)
    terms = np.where(~np.isfinite(values) & (mass < UNSEEN), 0, values * mass)
    mean = terms.sum(axis=0)
    error = np.abs(mean - 2 * terms[::2].sum(axis=0)) + np.abs(terms[0]) + np.abs(terms[-1])
    return np.where(error <= TRUSTED * np.abs(terms).sum(axis=0), mean, np.nan)

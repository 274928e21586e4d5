"""What form a model has, read from its values: an exponential family, a conjugate prior, a closed-form estimate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.model import Range
from tui_infer.core.one_parameter.law import Law
from tui_infer.core.one_parameter.samples import Samples, draw_samples

_EXACT = 1e-11  # the relative size of what an exact relation leaves over
_INTEGRATED = 1e-9  # the same, for values that come from quadrature
_POINTS = 12
_WIDE = np.geomspace(0.043, 17, 31)  # so wide that no other function passes for a ratio of polynomials
_POWERS = (1, 2, 3, 4, 0.5)
_DENOMINATORS = (3, 4, 5)  # degrees of the score's denominator, which has no bearing on its roots
_DISTINCT = 7  # observations, so that an equation whose degree grows with n shows it


@infinities_allowed
def rank(law: Law) -> int:
    """The least number of products φ(θ) t(y) in the log density, beside terms in θ alone or in y alone.

    It is the rank of a table of log densities, less its row and column effects. Many means that there is no such form.
    """
    theta = law.thetas[len(law.thetas) // 2]
    rule, tail = law.rule(theta), 0.25 if law.moves else 0.02
    y = rule.quantile(np.linspace(tail, 1 - tail, _POINTS), bool(law.step))
    if law.step and not law.moves:
        y = rule.y[np.argsort(-rule.mass)[:_POINTS]]
    table = law.formula(y, Samples(law, y[None], np.array([theta])).between(np.linspace(-2, 2, _POINTS)))
    table = table[np.isfinite(table).all(axis=1)]
    if not table.size:
        return _POINTS
    crossed = table - table[:1] - table[:, :1] + table[0, 0]
    return int(np.linalg.matrix_rank(crossed, _EXACT * (1 + np.abs(table).max())))


def moving_edge(law: Law) -> int | None:
    """The likelihood's lower edge, 0, or its upper, 1, if the data bear on θ only by setting that one."""
    if not law.moves or rank(law):
        return None
    sides = np.flatnonzero(draw_samples(law, _DISTINCT).cut_short.any(axis=1))
    return int(sides[0]) if len(sides) == 1 else None


@infinities_allowed
def is_combination(values: Array, *terms: Array) -> bool:
    """Whether the values are a constant plus multiples of the terms, to the accuracy of a quadrature."""
    table = np.column_stack([values, np.ones(len(values)), *terms])
    if not np.isfinite(table).all():
        return False
    table /= np.linalg.norm(table, axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    return bool(np.abs(table[:, 1:] @ np.linalg.lstsq(table[:, 1:], table[:, 0])[0] - table[:, 0]).max() < _INTEGRATED)


@infinities_allowed
def rational(x: Array, values: Array, above: int, below: int) -> tuple[Array, Array] | None:
    """Coefficients, from the constant up, of polynomials of these degrees whose ratio has these values, if any has."""
    known = np.isfinite(values) & np.isfinite(x)
    x, values = x[known], values[known]
    if len(x) < above + below + 3:
        return None
    table = np.hstack([np.vander(x, above + 1, True), -values[:, None] * np.vander(x, below + 1, True)])
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    sizes = np.linalg.norm(table, axis=0)
    sizes[sizes == 0] = 1
    _, singular, directions = np.linalg.svd(table / sizes)
    found = directions[-1] / sizes
    return (found[: above + 1], found[above + 1 :]) if singular[-1] < _EXACT / 100 * singular[0] else None


@infinities_allowed
def has_closed_form(samples: Samples) -> bool:
    """Whether the likelihood equation is at worst a quadratic in θ, in exp(θ) or in a simple power of θ."""
    law, values = samples.law, np.unique(samples.y)
    y = values[np.linspace(0, len(values) - 1, _DISTINCT).astype(int)]
    sized = np.concatenate([_WIDE * (-1 if law.range[1] <= 0 else 1), law.thetas])
    logs = np.concatenate([np.log(_WIDE), law.thetas[np.abs(law.thetas) < _WIDE[-1]]])
    scales = [(sized, sized**power) for power in _POWERS] + [(logs, np.exp(logs))]
    return any(rational(x, law.sample_score(y, theta), 2, below) for theta, x in scales for below in _DENOMINATORS)


@dataclass(frozen=True)
class Conjugate:
    """Priors on a `range` whose log densities are combinations of two `terms` in θ.

    `update` takes the prior's two parameters, the terms' coefficients in the log likelihood, and its lower edge.
    """

    range: Range
    terms: Callable[[Array], list[Array]]
    update: Callable[[Array, Array, Array, Array], tuple[Array, Array]]
    moves: bool = False

    @infinities_allowed
    def posterior(self, a: Array, b: Array, samples: Samples) -> tuple[Array, Array]:
        """The posterior's parameters: nan for a sample whose likelihood is not of this form."""
        theta = samples.between(np.linspace(-1, 1, 7))
        heights = samples.law.loglik(samples.y, theta).T[..., None]
        design = np.stack([np.ones_like(theta.T), *self.terms(theta.T)], axis=-1)
        coefficients = np.linalg.pinv(design) @ np.nan_to_num(heights, posinf=0, neginf=0)
        left = np.abs(design @ coefficients - heights).max(axis=(1, 2))
        fits = left <= _EXACT * (1 + np.abs(heights).max(axis=(1, 2)))
        return self.update(a, b, np.where(fits, coefficients[:, 1:, 0].T, np.nan), samples.edges[0])


def _normal(mean: Array, variance: Array, found: Array, _: Array) -> tuple[Array, Array]:
    precision = 1 / variance - 2 * found[1]
    return (mean / variance + found[0]) / precision, 1 / precision


_POSITIVE = (0.0, np.inf)
CONJUGATES = {
    "gamma": Conjugate(_POSITIVE, lambda t: [np.log(t), -t], lambda a, b, c, _: (a + c[0], b + c[1])),
    "inverse gamma": Conjugate(_POSITIVE, lambda t: [-np.log(t), -1 / t], lambda a, b, c, _: (a + c[0], b + c[1])),
    "beta": Conjugate((0.0, 1.0), lambda t: [np.log(t), np.log1p(-t)], lambda a, b, c, _: (a + c[0], b + c[1])),
    "normal": Conjugate((-np.inf, np.inf), lambda t: [t, t * t], _normal),
    "Pareto": Conjugate(_POSITIVE, lambda t: [-np.log(t)], lambda a, b, c, edge: (a + c[0], np.fmax(b, edge)), True),
}


def conjugate(samples: Samples) -> str | None:
    """The name of the first of these families that the model keeps a prior within."""
    law, one = samples.law, np.ones(())
    if law.whole or samples.cut_short[1].any():
        return None
    for name, family in CONJUGATES.items():
        suits = (family.range, family.moves) == (law.range, law.moves)
        if suits and np.isfinite(family.posterior(one, one, samples)).all():
            return name
    return None

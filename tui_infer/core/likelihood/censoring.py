"""Right censoring: an observation that is known only to exceed y adds log S(y) = log pr(Y > y) to the likelihood."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.likelihood.model import Derivatives, Frequency, Known, Model, Term, Theta, inside
from tui_infer.core.likelihood.sample_space import NODES, SampleSpace
from tui_infer.core.model import Observations
from tui_infer.core.numerics import Unconstrained

_STEP = 3e-3  # of one observation's standard error: it balances the h⁴ error of the differences against rounding


class Censored(Model):
    """A regular `model`, for data that say which values are `censored`. S comes from the model's law."""

    stable = False

    def __init__(self, model: Model) -> None:
        self.whole = model
        self.names, self.domains, self.discrete = model.names, model.domains, model.discrete

    def log_density(self, data: Observations, theta: Theta) -> Array:
        if data.censored is None:
            return self.whole.log_density(data, theta)
        seen = self.whole.log_density(data.part(~data.censored), theta)
        return _joined(data, theta, seen, self.log_survival(data.part(data.censored), theta))

    def derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        if data.censored is None:
            return self.whole.derivatives(data, theta)
        seen_score, seen_information = self.whole.derivatives(data.part(~data.censored), theta)
        score, information = self.survival_derivatives(data.part(data.censored), theta)
        rows = [zip(*pair, strict=True) for pair in zip(seen_information, information, strict=True)]
        return (
            [_joined(data, theta, *pair) for pair in zip(seen_score, score, strict=True)],
            [[_joined(data, theta, *pair) for pair in row] for row in rows],
        )

    def start(self, y: Array, known: Known, frequency: Frequency) -> Sequence[Term]:
        """As if nothing were censored. So a start on a bound no longer says that the maximum is there."""
        return [
            inside(start, *ends)
            for start, ends in zip(self.whole.start(y, known, frequency), self.domains, strict=True)
        ]

    def law(self, theta: Theta) -> Any:
        return self.whole.law(theta)

    def log_survival(self, data: Observations, theta: Theta) -> Array:
        return np.log(self.whole.law(theta).sf(data.y))

    def survival_derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        """By central differences of the fourth order, since those in a shape have no closed form."""
        size, middle = len(theta), self.log_survival(data, theta)
        expected = self.whole.information(theta)
        assert expected is not None
        lows, highs = np.transpose(self.domains)
        to_bounds = map(Unconstrained, theta, lows, highs, np.full(size, np.inf))
        steps = [_STEP * np.fmin(each.slope, expected[j][j] ** -0.5) for j, each in enumerate(to_bounds)]
        steps = [(x + step) - x for x, step in zip(theta, steps, strict=True)]  # exactly what is added

        def differences(moved: set[int]) -> tuple[Array, Array]:
            far_below, below, above, far_above = (
                self.log_survival(data, [x + times * steps[j] * (j in moved) for j, x in enumerate(theta)])
                for times in (-2, -1, 1, 2)
            )
            first = (8 * (above - below) - (far_above - far_below)) / 12
            return first, (16 * (above + below) - (far_above + far_below) - 30 * middle) / 12

        along = {pair: differences(set(pair)) for pair in combinations_with_replacement(range(size), 2)}

        def second(j: int, k: int) -> Array:
            own = along[min(j, k), max(j, k)][1]
            return (own if j == k else (own - along[j, j][1] - along[k, k][1]) / 2) / steps[j] / steps[k]

        score = [along[j, j][0] / steps[j] for j in range(size)]
        return score, [[-second(j, k) for k in range(size)] for j in range(size)]


class CensoredFormula(Censored):
    """For a model with no law, S is the share of its density that lies above y on its sample `space`."""

    def __init__(self, model: Model, space: SampleSpace) -> None:
        super().__init__(model)
        self.space, self.cost = space, int(space.high) if space.discrete else NODES

    def bounds(self, y: Array) -> Sequence[tuple[Term, Term]]:
        return self.whole.bounds(y)

    def log_survival(self, data: Observations, theta: Theta) -> Array:
        _, masses, above = self.space.quadrature(self.whole, data, theta)
        return np.log((masses * above).sum(axis=0))

    def survival_derivatives(self, data: Observations, theta: Theta) -> Derivatives:
        """The score is E(U | Y > y), and the information E(j | Y > y) − var(U | Y > y) (Louis, 1982).

        The same over the whole space is taken from each. It would be zero but for the error of the quadrature.
        """
        nodes, masses, above = self.space.quadrature(self.whole, data, theta)
        scores, informations = self.whole.derivatives(data.at(nodes), theta)
        used: Mask = masses > 0
        tail = masses * above / (masses * above).sum(axis=0)

        def mean(weights: Array, term: Term) -> Array:
            return np.nansum(weights * np.where(used, term, 0), axis=0)

        within, overall = ([mean(weights, score) for score in scores] for weights in (tail, masses))
        lower = {
            (j, k): mean(tail - masses, informations[j][k] - scores[j] * scores[k])
            + (within[j] * within[k] - overall[j] * overall[k])
            for k, j in combinations_with_replacement(range(len(theta)), 2)
        }
        information = [[lower[max(j, k), min(j, k)] for k in range(len(theta))] for j in range(len(theta))]
        return [a - b for a, b in zip(within, overall, strict=True)], information


def _joined(data: Observations, theta: Theta, seen: Term, censored: Term) -> Array:
    """A term for every observation, from its values for the two kinds."""
    assert data.censored is not None
    whole = np.empty(np.broadcast_shapes(data.y.shape, *map(np.shape, theta)))
    whole[..., ~data.censored], whole[..., data.censored] = seen, censored
    return whole

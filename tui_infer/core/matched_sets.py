"""Conditional logistic regression: the likelihood of the outcomes in each matched set, given how many were cases.

With one case it is that case's share of the set's odds. Otherwise it is the unconditional likelihood, at any intercept
for the set, over the chance of the set's total there. That chance is a Fourier sum of the total's characteristic
function (Fernández and Williams, 2010). At the intercept that makes the total likeliest nothing in it cancels, and
some twenty terms give it to rounding error, however large the set.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.concave import Comparisons, Concave, Slopes
from tui_infer.core.glm import Recession, recession

_NEGLIGIBLE = 37.0  # e to minus this is lost in rounding
_NEAR = 0.25  # a total's mean need only be this close to it, in units or in standard deviations
_MOST_STEPS = 200  # of the search for the intercepts, which at worst halves its bracket in every second step


@dataclass(frozen=True)
class MatchedSets(Concave):
    """Rows in order of their set, each of which has a case and a control. Make one with `matched_model`."""

    cases: Array
    controls: Array
    sets: Integers  # numbered from 0, with none skipped

    @cached_property
    def comparisons(self) -> Comparisons:
        """No case may fall below a control of its set. These few of those pairs span them all."""
        return self._pairs(*self._spanning)

    def recession(self) -> Recession | None:
        """Every pair would be too many, so each set's worst is added until a direction suits them all."""
        (upper, lower), comparisons = self._spanning, self.comparisons
        while found := recession(comparisons):
            eta = self._centred @ found.direction
            case, control = self._highest(-eta, self.cases > 0), self._highest(eta, self.controls > 0)
            if not (wrong := eta[control] - eta[case] > found.least).any():
                return found
            upper, lower = np.append(upper, case[wrong]), np.append(lower, control[wrong])
            comparisons = self._pairs(upper, lower)
        return None

    def beyond(self, found: Recession) -> "MatchedSets":
        """A case that rises above every control is certain, as is a control that falls below every case."""
        eta = self._centred @ found.direction
        case, control = self._highest(-eta, self.cases > 0), self._highest(eta, self.controls > 0)
        slack = found.least / 2
        return self._only((eta <= eta[control][self.sets] + slack) & (eta >= eta[case][self.sets] - slack))

    def slopes(self, theta: Array, curvature: bool = False) -> Slopes:
        loglik, score, information = 0.0, np.zeros(len(theta)), np.zeros((len(theta), len(theta)))
        for part in self._parts:
            own = part.slopes(theta, curvature)
            loglik, score, information = loglik + own.loglik, score + own.score, information + own.information
        return Slopes(loglik, score, information)

    @cached_property
    def _parts(self) -> list["_Sets"]:
        """The sets with one case, and the rest."""
        q = self.basis.to_coefficients.T @ self._centred[:, list(self.basis.kept)].T
        single = (np.bincount(self.sets, self.cases) == 1)[self.sets]
        return [
            kind(q.compress(rows, axis=1), self.offset[rows], self.cases[rows], self.controls[rows], self.sets[rows])
            for kind, rows in ((_OneCase, single), (_Sets, ~single))
            if rows.any()
        ]

    @cached_property
    def _centred(self) -> Array:
        return self.matrix - self.matrix[np.searchsorted(self.sets, self.sets)]

    @cached_property
    def _spanning(self) -> tuple[Integers, Integers]:
        """Each case with one control of its set, and each control with one case."""
        cases, controls = np.flatnonzero(self.cases), np.flatnonzero(self.controls)
        a_case = cases[np.searchsorted(self.sets[cases], self.sets[controls])]
        a_control = controls[np.searchsorted(self.sets[controls], self.sets[cases])]
        return np.append(cases, a_case), np.append(a_control, controls)

    def _pairs(self, upper: Integers, lower: Integers) -> Comparisons:
        return Comparisons.of(self.matrix[upper] - self.matrix[lower], between=self.matrix)

    def _highest(self, values: Array, among: Mask) -> Integers:
        """Each set's row with the greatest value."""
        return np.lexsort((values, among, self.sets))[np.cumsum(np.bincount(self.sets)) - 1]

    def _only(self, rows: Mask) -> "MatchedSets":
        return matched_model(
            self.matrix[rows], self.cases[rows], self.controls[rows], self.sets[rows], self.offset[rows]
        )


def matched_model(
    matrix: Array, cases: Array, controls: Array, sets: Integers, offset: Array | None = None
) -> MatchedSets:
    """Each row has whole numbers of cases and controls. Sets that lack either say nothing, and are left out."""
    mixed = (np.bincount(sets, cases) > 0) & (np.bincount(sets, controls) > 0)
    rows = np.argsort(sets, kind="stable")
    rows = rows[mixed[sets[rows]]]
    offset = np.zeros(len(rows)) if offset is None else offset[rows]
    return MatchedSets(matrix[rows], offset, cases[rows], controls[rows], (np.cumsum(mixed) - 1)[sets[rows]])


class _Sets:
    """Sets of any make-up. `q`, (p, n), has the rows' positions in the basis."""

    def __init__(self, q: Array, offset: Array, cases: Array, controls: Array, sets: Integers) -> None:
        self.q, self.offset, self.cases, self.controls, self.trials = q, offset, cases, controls, cases + controls
        _, self.starts, self.sets = np.unique(sets, return_index=True, return_inverse=True)
        self.total, self.size = self.sums(cases), self.sums(self.trials)

    def sums(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def slopes(self, theta: Array, curvature: bool) -> Slopes:
        """The derivatives are the mean and covariance of Σqy given the totals, from the same Fourier sum."""
        q, sets, logit = self.q, self.sets, self._tilted(theta @ self.q + self.offset)
        p, rest = expit(logit), expit(-logit)
        spread = self.trials * p * rest
        variance = self.sums(spread)
        # Totals a period apart are confounded. By Bernstein's inequality, the others are then negligible.
        reach = 1 + _NEGLIGIBLE / 3 + np.sqrt(_NEGLIGIBLE**2 / 9 + 2 * _NEGLIGIBLE * variance) + np.sqrt(variance)
        period = 2 * np.ceil(np.minimum(np.maximum(self.total, self.size - self.total), reach) / 2) + 1
        chance, shift, own = np.ones(len(period)), np.zeros(len(p)), spread.copy()
        crossed: list[tuple[Array, Array]] = []
        for k in range(1, int(period.max() + 1) // 2):
            angle = 2 * math.pi * k / period
            versine = 2 * np.sin(angle / 2) ** 2
            wanted = (2 * k < period) & (variance * versine < _NEGLIGIBLE)  # |φ| ≤ exp(−variance × versine)
            if not wanted.any():
                break
            turn = np.where(wanted, 1j * np.sin(angle) - versine, 0)[sets]  # exp(iω) − 1
            factor = 1 + p * turn
            modulus = self.sums(self.trials * np.log1p(2 * p * rest * turn.real)) / 2
            term = 2 * wanted * np.exp(modulus + 1j * (self.sums(self.trials * np.angle(factor)) - angle * self.total))
            moved = spread * turn / factor
            chance += term.real
            shift += (term[sets] * moved).real
            if curvature:
                own += (term[sets] * spread * (1 + turn) / factor**2).real
                crossed.append((term, self.sums(q * moved)))
        shift /= chance[sets]
        information = np.zeros((len(q), len(q)))
        if curvature:
            means = self.sums(q * shift)
            information = (q * (own / chance[sets])) @ q.T - means @ means.T
            information += sum(((each * (term / chance)) @ each.T).real for term, each in crossed)
        joint = -self.cases @ np.logaddexp(0, -logit) - self.controls @ np.logaddexp(0, logit)
        score = q @ (self.cases * rest - self.controls * p - shift)
        return Slopes(float(joint - np.log(chance / period).sum()), score, information)

    def _tilted(self, eta: Array) -> Array:
        """η with an intercept for each set that puts the total's mean near to it: by Newton's method, in a bracket."""
        even = np.log(self.total / (self.size - self.total))
        low, high = even - np.maximum.reduceat(eta, self.starts), even - np.minimum.reduceat(eta, self.starts)
        intercept = even - self.sums(self.trials * eta) / self.size
        for step in range(_MOST_STEPS):
            p = expit(eta + intercept[self.sets])
            excess, variance = self.sums(self.trials * p) - self.total, self.sums(self.trials * p * (1 - p))
            if not (far := np.abs(excess) > _NEAR * np.sqrt(np.maximum(variance, 1))).any():
                break
            low, high = np.where(excess < 0, intercept, low), np.where(excess > 0, intercept, high)
            aim = intercept - excess / variance
            trusted = (low < aim) & (aim < high) & (step < 6 or step % 2 == 1)
            intercept = np.where(far, np.where(trusted, aim, (low + high) / 2), intercept)
        return eta + intercept[self.sets]


class _OneCase(_Sets):
    def slopes(self, theta: Array, curvature: bool) -> Slopes:
        eta = theta @ self.q + self.offset
        eta -= np.maximum.reduceat(eta, self.starts)[self.sets]
        odds = self.trials * np.exp(eta)
        totals = self.sums(odds)
        shares, information = odds / totals[self.sets], np.zeros((len(theta), len(theta)))
        if curvature:
            centred = self.q - self.sums(self.q * shares)[:, self.sets]
            information = (centred * shares) @ centred.T
        return Slopes(float(self.cases @ eta - np.log(totals).sum()), self.q @ (self.cases - shares), information)

"""Barndorff-Nielsen's (1986) modified root r* = r + log(q/r)/r, which is normal to a higher order than r is.

r is the signed root of the likelihood ratio. With λ the nuisance parameters, a tilde for the fit with ψ held, and φ a
canonical parameter,

    q = |φ̂ − φ̃, ∂φ̃/∂λ| / |∂φ̂/∂θ| × (|ĵ| / |j̃_λλ|)^½.

In a full exponential family that is the only version of q. Elsewhere the model's φ makes it Skovgaard's (1996). See
Brazzale, Davison and Reid, *Applied Asymptotics* (2007), §8.5.
"""

import math
from collections.abc import Callable

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.distributions import cut_off
from tui_infer.core.inference.contour import extreme_points
from tui_infer.core.inference.image import image
from tui_infer.core.inference.profile import Profile, Refits, likelihood_set, span
from tui_infer.core.model import Fit, Interest, Range
from tui_infer.core.numerics import find_root_from, infinities_allowed, row_lengths, times

Refit = Callable[[Array], tuple[Array, Array]]  # from ψ to θ̃ and l(θ̃), which is NaN if that is no interior maximum

_NEAR_THE_ESTIMATE = 0.05  # standard errors, within which log(q/r)/r is 0/0 and is interpolated
_PRECISION = 1e-7  # of a limit, as a share of the Wald interval's half-width
_FURTHEST = 1e4  # first steps, beyond which r* has levelled off
_SOLVED = 1e-3  # r* is within this of ±z at a true limit, and not at the edge of where it exists
_OVERSTEP = 1.1  # of the step to a limit, so that the first usually brackets it


@infinities_allowed
def modified_root(fit: Fit, interest: Interest, value: Array, refit: Refit) -> Array:
    """r* for the hypothesis ψ = `value`, positive where ψ̂ is above it. The fit may be of a batch of samples."""
    estimate = interest.value(fit.theta)
    margin = _NEAR_THE_ESTIMATE * row_lengths(interest.loadings(fit.theta, fit.covariance_root))
    root, adjustment = _root_and_adjustment(fit, interest, value, refit)
    near = np.abs(value - estimate) < margin
    if near.any():
        below, above = (_root_and_adjustment(fit, interest, estimate + side * margin, refit)[1] for side in (-1, 1))
        adjustment = np.where(near, (below + above) / 2 + (above - below) * (value - estimate) / margin / 2, adjustment)
    return root + adjustment


@infinities_allowed
def rstar_limits(fit: Fit, interest: Interest, level: float) -> Range:
    """Where r* is z and −z, sought from the profile limits. Each is NaN if r* does not get there."""
    if interest.inner and interest.outer:
        return span(image(interest.outer, [rstar_limits(fit, interest.inner, level)]))
    pieces = likelihood_set(fit, interest, level)
    if len(pieces) != 1:
        return math.nan, math.nan
    profile = Profile(fit, interest, cut_off(level))
    inversion, within, psi = profile.inversion, profile.fit, profile.interest
    refits = Refits(profile, extreme_points(within, [psi, psi], np.array([-1.0, 1.0]), profile.cut))

    def refit(value: Array) -> tuple[Array, Array]:
        found = refits.at(float(value))
        return found.theta[0], np.where(found.interior[0], found.value[0], np.nan)

    def limit(side: int, near: float) -> float:
        def excess(s: float) -> float:
            root = modified_root(within, psi, np.asarray(inversion.value(s)), refit)
            return float(np.nan_to_num(-side * root - inversion.z, nan=inversion.z))

        if not profile.bounds[0] < near < profile.bounds[1]:
            return math.nan
        start = float(inversion.axis.coordinate(np.asarray(near)))
        step = -side * excess(start) * abs(start - profile.start.s) / inversion.z  # as if r* were linear
        s = find_root_from(
            excess, start, _OVERSTEP * step, tolerance=_PRECISION * inversion.stride, reach=_FURTHEST * abs(step)
        )
        return inversion.value(s) if math.isfinite(s) and abs(excess(s)) < _SOLVED else math.nan

    return limit(-1, pieces[0][0]), limit(1, pieces[0][1])


def _root_and_adjustment(fit: Fit, interest: Interest, value: Array, refit: Refit) -> tuple[Array, Array]:
    """r and log(q/r)/r. Bordered determinants stand for those over λ, so ψ need not be a coordinate."""
    theta, loglik = refit(value)
    root = np.sign(interest.value(fit.theta) - value) * np.sqrt(np.maximum(2 * (fit.loglik - loglik), 0))
    units = fit.covariance_root  # coordinates in which no determinant can overflow
    (top, top_slopes), (held, held_slopes) = fit.canonical(fit.theta), fit.canonical(theta)
    score, information = fit.derivatives(theta)
    _, gradient, hessian = interest.derivatives(theta)

    normal = times(gradient, units)
    multiplier = np.vecdot(times(score, units), normal) / np.vecdot(normal, normal)
    curvature = units.mT @ (information + multiplier[..., None, None] * hessian) @ units  # along ψ's level surface
    normal = normal / row_lengths(normal)[..., None]
    nuisance_information = -_bordered(curvature, normal, normal)
    departure = _bordered(units.mT @ held_slopes @ units, times(top - held, units), normal)
    whole_information = np.linalg.det(units.mT @ fit.derivatives(fit.theta)[1] @ units)
    q = departure / np.linalg.det(units.mT @ top_slopes @ units) * np.sqrt(whole_information / nuisance_information)
    return root, np.log(np.abs(q / root)) / root


def _bordered(matrix: Array, column: Array, row: Array) -> Array:
    """The determinant of the matrix with a last column and a last row, and 0 in the corner."""
    size = matrix.shape[-1]
    whole = np.zeros((*matrix.shape[:-2], size + 1, size + 1))
    whole[..., :size, :size], whole[..., :size, size], whole[..., size, :size] = matrix, column, row
    return np.linalg.det(whole)

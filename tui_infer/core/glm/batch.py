"""Many small fits of one model at once, for simulation."""

from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.core.estimating.solver import Terms, solve
from tui_infer.core.glm.fit import standard_errors
from tui_infer.core.glm.model import Model, pearson_residuals

_MOST_STEPS = 25


@dataclass(frozen=True)
class Fits:
    """A row for each sample. Every figure is NaN for one that has no regular maximum, such as a separated one."""

    estimate: Array
    se: Array
    sandwich_se: Array
    deviance: Array
    pearson: Array
    converged: Mask


def fit_many(model: Model) -> Fits:
    """Fit a model whose `y` has a row for each sample, by Fisher's scoring. Its link must keep every mean in range."""
    q, to_coefficients = model.basis.q, model.basis.to_coefficients

    def scores(z: Array, y: Array) -> Terms:
        rows = model.rows(z, y)  # added up at once: only the last step needs them row by row
        return Terms((rows.score @ q)[..., None, :], model.information(rows.expected), model.link.unit)

    with np.errstate(all="ignore"):
        root = solve(scores, model.rough_predictor() @ q, model.y, _MOST_STEPS)
        rows = model.rows(root.estimate)
        pearson = (pearson_residuals(rows) ** 2).sum(axis=-1)
        dispersion = pearson[..., None, None] / (len(q) - q.shape[1]) if model.family.free_dispersion else 1.0
        robust = root.inverse_bread @ model.information(rows.score**2) @ root.inverse_bread
        return Fits(
            root.estimate @ to_coefficients.T,
            standard_errors(to_coefficients, dispersion * root.inverse_bread),
            standard_errors(to_coefficients, robust),
            np.where(root.converged, 2 * rows.loss.sum(axis=-1), np.nan),
            np.where(root.converged, pearson, np.nan),
            root.converged,
        )

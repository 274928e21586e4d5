"""Which sandwich errors do not exist, and the warning that says why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import Array, Integers
from tui_infer.core.numerics import Basis, full_leverage_directions, vanished
from tui_infer.report.model import Notice
from tui_infer.report.numbers import plural

_INVOLVED = 1e-7  # a cosine between a coefficient and a direction that is more than rounding


@dataclass(frozen=True)
class Sandwich:
    se: Array  # NaN where the sandwich is singular
    warnings: list[Notice]


def checked_sandwich(
    names: Sequence[str],
    se: Array,
    model_se: Array,
    basis: Basis,
    clusters: Integers | None = None,
    counts: Array | None = None,
) -> Sandwich:
    """`basis` is that of the rows in the equations. They are the independent units, unless `clusters` labels them.

    `counts` says how many rows each stands for.
    """
    if not (model_se > 0).any():  # an exact fit, which has a warning of its own
        return Sandwich(se, [])
    unit = "row" if clusters is None else "cluster"
    lone = full_leverage_directions(basis.q if counts is None else basis.q[counts == 1], clusters)
    rows = len(basis.q) if counts is None else counts.sum()
    units = rows if clusters is None else np.count_nonzero(np.bincount(clusters))
    lengths = np.hypot.reduce(basis.to_coefficients, axis=1, initial=0, keepdims=True)
    alone = np.zeros(len(names), dtype=bool)
    places = list(basis.kept) if len(basis.kept) < len(names) else slice(None)  # separation leaves some out
    alone[places] = (np.abs(basis.to_coefficients / lengths @ lone) > _INVOLVED).any(axis=1)
    causes = {
        f"without one of the {unit}s there would be no estimate, so nothing shows how that {unit} varies": alone,
        f"{plural(units, unit)} cannot show how {len(basis.kept):,} coefficients vary": np.full(
            len(names), units <= len(basis.kept) - lone.shape[1]
        ),
        f"the {unit}s that matter agree exactly with the fit, which leaves no scatter": vanished(se, model_se),
    }
    warnings = []
    for cause, lacking in causes.items():
        if lost := [names[place] for place in np.flatnonzero(lacking & ~np.isnan(se)).tolist()]:
            message = f"There is no sandwich error for {listed(lost)}: {cause}."
            warnings.append(Notice(code="singular-sandwich", message=message))
            se = np.where(lacking, np.nan, se)
    return Sandwich(se, warnings)

"""The field `against`: a smaller formula on the same rows, and the test between the two if one lies within the other.

A calculator reads both designs with `read_designs`, fits both, and gives the figures to `with_comparison`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_infer.calculators.wording import p_is
from tui_infer.core.arrays import Array, Mask
from tui_infer.core.distributions import ChiSquared, F
from tui_infer.core.numerics import SUM_ROUNDING, orthogonalise
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.fields import Text
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Notice, Record, Report
from tui_infer.report.numbers import number, plural

AGAINST = Text("against", "a smaller formula to test this one against, as y ~ x", optional=True, rare=True)
LIKELIHOOD_LABELS = {"loglik": "log likelihood", "aic": "AIC"}

_WITHIN = 1e-7  # the share of a column that may lie outside a span through rounding alone


class Likelihood(NamedTuple):
    loglik: float
    parameters: int  # with any dispersion or scale

    @property
    def values(self) -> Record:
        return {"loglik": self.loglik, "aic": 2 * (self.parameters - self.loglik)}


@dataclass(frozen=True)
class Rival:
    """The design of `against`, beside that of the formula. Names play no part in how the two are related."""

    design: Design
    main: Design

    @cached_property
    def nested(self) -> bool:
        """Whether every linear predictor of this model is one of the formula's."""
        return self._lies_within(*self._bases)

    @property
    def rank(self) -> int:
        return int(self._bases[0].shape[1])

    @property
    def df(self) -> int:
        """That of the test, or 0 if there is none."""
        return self._bases[1].shape[1] - self.rank if self.nested else 0

    @property
    def obstacle(self) -> str:
        """Why there is no test."""
        if self.nested:
            return "The two formulas are one model, written in two ways, so there is nothing to test."
        if self._lies_within(*self._bases[::-1]):
            return "The model in against is the larger, so there is no test of it. Swap the two formulas."
        return "The models are not nested: neither is a special case of the other, so there is no test."

    @cached_property
    def _bases(self) -> tuple[Array, Array]:
        return orthogonalise(self.design.matrix).q, orthogonalise(self.main.matrix).q

    def _lies_within(self, inner: Array, outer: Array) -> bool:
        ours, theirs = (
            np.zeros(len(inner)) if each.offset is None else each.offset for each in (self.design, self.main)
        )
        shift = ours - theirs
        slack = _WITHIN * np.linalg.norm(shift - shift.mean()) + SUM_ROUNDING * np.linalg.norm([ours, theirs])
        columns = np.column_stack([inner, shift])
        outside = columns - outer @ (outer.T @ columns)
        *misses, miss = np.linalg.norm(outside - outer @ (outer.T @ outside), axis=0)
        return bool(max(misses, default=0) <= _WITHIN and miss <= slack)


def read_designs(
    build: Callable[[str, Mask | None], Design], formula: str, against: str | None, present: Mask | None = None
) -> tuple[Design, Rival | None]:
    """Both over the rows that are complete in both. `build` takes a formula and the rows that it may use."""
    design = build(formula, present)
    if against is None:
        return design, None
    left, _, right = against.rpartition("~")
    with laid_at(AGAINST.name, always=True):
        other = build(f"{left.strip() or formula.partition('~')[0].strip()} ~ {right}", design.kept)
    if other.left_out > design.left_out:
        design = build(formula, other.kept)
    if not np.array_equal(other.response, design.response):
        fault = f"its response is {quoted(other.response_name)}, and the formula's is {quoted(design.response_name)}."
        raise UserError(f"{fault} Only models of one response can be compared.", AGAINST.name)
    return design, Rival(other, design)


def rise_test(rise: float, df: int, dispersion: float = 1.0, residual_df: float = math.inf) -> Record:
    """Of a rise in deviance: by F if the dispersion was estimated on `residual_df`, and otherwise by χ²."""
    if not df or math.isnan(rise) or not dispersion > 0:
        return {"df": df, "statistic": math.nan, "p_value": math.nan}
    if math.isinf(residual_df):
        return {"df": df, "statistic": rise, "p_value": ChiSquared(df).sf(rise)}
    return {"df": df, "statistic": rise / df / dispersion, "p_value": F(df, residual_df).sf(rise / df / dispersion)}


def with_comparison(report: Report, rival: Rival, likelihood: Likelihood, test: Record, name: str) -> Report:
    """`likelihood` is the rival's, and `test` comes from `rise_test`. Its statistic is called `name`."""
    values = {f"against_{key}": value for key, value in likelihood.values.items()}
    values |= {f"comparison_{key}": test[key] if rival.df else math.nan for key in ("statistic", "df", "p_value")}
    theirs, ours = values["against_aic"], report.values["aic"]
    labels = dict.fromkeys(values, "") | {"against_aic": "AIC of the other model" * (not math.isnan(theirs))}
    sentence, warnings = "", []
    if rival.df:
        labels["comparison_statistic"] = f"{name} against it" if labels["against_aic"] else f"{name} against the other"
        labels |= {"comparison_df": "its degrees of freedom", "comparison_p_value": "its p-value"}
        if not math.isnan(test["p_value"]):
            result = f"{name} = {number(test['statistic'])} ({p_is(test['p_value'])})"
            sentence = f" Against the model with {plural(rival.df, 'coefficient')} fewer, {result}."
    else:
        warnings = [Notice(code="not-nested", message=rival.obstacle)]
        if not rival.nested and math.isfinite(gap := theirs - ours):
            sentence = (
                f" Its AIC is {'lower' if gap > 0 else 'higher'} than the other model's by {number(abs(gap), 3)}."
            )
    return replace(report, summary=report.summary + sentence).extended(values=values, labels=labels, warnings=warnings)

"""From a typed log density to a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.calculators.models.families import Values
from tui_infer.calculators.models.unlogged import is_density
from tui_infer.core.arrays import Array
from tui_infer.core.likelihood import (
    Censored,
    Derivatives,
    LogDensity,
    Model,
    Observations,
    Support,
    Theta,
    Typed,
    implied_support,
)
from tui_infer.errors import UserError, quoted

if TYPE_CHECKING:
    from tui_infer.expressions import Expression
    from tui_infer.inputs.tables import DataTable

MOST_PARAMETERS = 30  # the second derivatives to work out grow as its square


def typed_model(logpdf: str, start: Values, y: Array) -> Model:
    """The model with a typed log density in y and the parameters in `start`. `y` may be a batch."""
    return model_of(read_density(logpdf, start, {}), start, {}, Observations.of(y))


def read_density(logpdf: str, start: Values, fix: Values, data: DataTable | None = None) -> Expression:
    """Its symbols are y, the parameters and any of the data's columns."""
    from tui_infer.calculators.columns import parse_with_columns

    _check_names({name: value for name, value in start.items() if name not in fix}, fix)
    try:
        return parse_with_columns(logpdf, ["y", *start, *fix], data)
    except UserError as error:
        symbols = "y and those in start and fix" if data is None else "y, the columns, and those in start and fix"
        raise UserError(f"{error.message} (The symbols are {symbols}.)", "logpdf") from None


def model_of(formula: Expression, start: Values, fix: Values, data: Observations) -> Typed:
    from tui_infer.expressions import compile_together

    start = {name: value for name, value in start.items() if name not in fix}
    for name, field in {"y": "logpdf", **dict.fromkeys(start, "start"), **dict.fromkeys(fix, "fix")}.items():
        if name not in formula.symbols:
            cure = "write it in terms of the observation y" if name == "y" else "use it or leave it out"
            raise UserError(f"the log density has no {quoted(name)} in it: {cure}.", field)

    names, size, formula = list(start), len(start), formula.steadied()
    slopes = [formula.derivative(name) for name in names]
    pairs = [(j, k) for j in range(size) for k in range(j + 1)]
    bends = [slopes[j].derivative(names[k]) for j, k in pairs]
    value_of, derivatives_of = compile_together([formula]), compile_together([*slopes, *bends])
    score_of = compile_together(slopes)

    def symbols(data: Observations, theta: Theta) -> dict[str, Array | float]:
        return {**data.covariates, **fix, **dict(zip(names, theta, strict=True)), "y": data.y}

    def log_density(data: Observations, theta: Theta) -> Array:
        return value_of(symbols(data, theta))[0]

    def score(data: Observations, theta: Theta) -> list[Array]:
        return score_of(symbols(data, theta))

    def derivatives(data: Observations, theta: Theta) -> Derivatives:
        terms = derivatives_of(symbols(data, theta))
        lower = {pair: -term for pair, term in zip(pairs, terms[size:], strict=True)}
        return terms[:size], [[lower[max(j, k), min(j, k)] for k in range(size)] for j in range(size)]

    origin, first = np.array(list(start.values()), dtype=float), data.part(slice(1))
    _check_logged(log_density, origin, first if data.covariates else data, fix)
    support = implied_support(lambda y, theta: log_density(first.at(y), theta), origin)
    confined = support.confine(log_density) if support else log_density
    stated = f" Its support is {_written(support, names)}." if support else ""
    _check_start(confined(data, list(origin)), data.y, stated)
    model = Typed(confined, derivatives, score, start, data, support, _has_factorial(formula))
    if data.covariates and len(model.corners) > 1:  # moving one at a time would stall short of the maximum
        cure = "Use a smooth density, or robust for a regression that resists outliers."
        raise UserError(f"with columns in it, the log density may have corners in only one parameter. {cure}", "logpdf")
    return model


def support_notes(model: Model) -> Iterator[str]:
    """Say if a typed density's support was worked out from its formula."""
    model = model.whole if isinstance(model, Censored) else model
    if isinstance(model, Typed) and model.support:
        yield f"The support is taken as {_written(model.support, model.names)}, where the density integrates to 1."


def _written(support: Support, names: Sequence[str]) -> str:
    low = "0" if support.low is None else names[support.low]
    return f"y ≥ {low}" if support.high is None else f"{low} ≤ y ≤ {names[support.high]}"


def _has_factorial(formula: Expression) -> bool:
    from tui_infer.expressions import walk

    heads = ("factorial", "lfactorial", "choose", "lchoose", "gamma", "lgamma")
    return any(node.head in heads and "y" in node.symbols for node in walk([formula]))


def _check_names(start: Values, fix: Values) -> None:
    if not start:
        raise UserError("give a starting value for each parameter to be estimated, as m=0, s=1.", "start")
    if len(start) > MOST_PARAMETERS:
        raise UserError(f"give at most {MOST_PARAMETERS} parameters; found {len(start)}.", "start")
    for field, values in (("start", start), ("fix", fix)):
        if "y" in values:
            raise UserError("y is the observation: give the parameter another name.", field)
        for name, value in values.items():
            if not np.isfinite(value):
                raise UserError(f"{quoted(name)} is {value}, but must be a finite number.", field)


def _check_logged(formula: LogDensity, start: Array, data: Observations, fix: Values) -> None:
    """Refuse a formula that is a density at the start and also beside it, which no log density is by chance."""

    def is_density_at(theta: Array) -> bool:
        return is_density(lambda y: formula(data.at(y), list(theta)), data.y.ravel(), [*theta, *fix.values()])

    if is_density_at(start) and is_density_at(np.where(start == 0, 0.1, 0.9 * start)):
        raise UserError("this is a density, and its log is needed. Put log(…) round the whole formula.", "logpdf")


def _check_start(log_density: Array, y: Array, support: str) -> None:
    if not np.isfinite(log_density).all():
        value = y.flat[int(np.argmin(np.isfinite(log_density)))]
        message = f"at these values the log density of y = {value:.15g} is not finite.{support}"
        raise UserError(f"{message} Start where every observation is possible, nearer the data's scale.", "start")

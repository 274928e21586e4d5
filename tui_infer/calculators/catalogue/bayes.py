"""A posterior from any prior and any likelihood.

Known as: Bayesian inference, posterior, credible interval, Bayes factor, prior.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from tui_infer.calculators.bayesian.cautions import CONFLICT_LEVEL, cautions
from tui_infer.calculators.bayesian.pictures import joint_contours, next_observation, three_curves
from tui_infer.calculators.bayesian.priors import read_priors, written
from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.models import FAMILY, FIX, LOGPDF, START, Sample, Values, Y, check_values, read_sample
from tui_infer.calculators.wording import given, stated
from tui_infer.core.arrays import Array
from tui_infer.core.inference import likelihood_set, span
from tui_infer.core.likelihood import Model, Typed
from tui_infer.core.posterior import Choice, Marginal, Posterior, Predictive, posterior
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Assignments, Data, Real, Text
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Record, Report, Table
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Plot

_SLOW = 2_000  # observations, above which progress is shown
_LARGEST_LOG = 690  # of a Bayes factor that a float can hold
_WHOLE = 1 - 1e-6  # of a prior: to cut off less changes no figure shown


@calculator(
    Data(optional=True),
    Y,
    FREQUENCY,
    FAMILY,
    FIX,
    Text("prior", "as mean ~ gamma(2, 0.5), with ; between two; or flat, or jeffreys"),
    Assignments("null", "values to weigh by a Bayes factor, as mean=3", optional=True),
    Real("predict", "a value of the next observation, for its probability", optional=True),
    LOGPDF,
    START,
    replace(LEVEL, help="the probability that each interval holds, as 0.95 or 95%"),
    example={"y": "5 3 0 2 0 3 2 3 6 1", "family": "poisson", "prior": "mean ~ gamma(2, 0.5)", "null": "mean=4"},
    lesson="priors",
    notes="""
    The model is given as in `fit`, with one or two free parameters. Each needs a prior: any continuous family, as
    `mean ~ normal(0, 10); sd ~ gamma(shape=2, rate=1)`, or `flat`, or `jeffreys`. The normal's second number is its sd.
    A prior is cut down to its parameter's range and rescaled, so `sd ~ cauchy(0, 1)` is the half-Cauchy.

    `jeffreys` needs a built-in family. With two free parameters it is the joint prior, the root of the determinant of
    the information: 1/sd² for the normal. For the more usual 1/sd, write `mean ~ flat; sd ~ jeffreys`. The uniform has
    no information, and gets 1/width for each free end. Both `flat` and `jeffreys` are proper for a probability.

    The integrals are by adaptive quadrature, with no random numbers, to about six figures, or four for prediction. A
    large sample with no short sufficient statistic is grouped, which is checked against the exact likelihood and
    reported. Peaks are sought from the prior and the likelihood's modes; with a typed density the search can miss one.

    Whether the posterior is proper, and has a mean and an sd, is judged from how it falls far out: 26 powers of ten
    beyond the prior and the data, or 8 for a typed density. An improper posterior is refused.

    The marginal likelihood needs a proper prior, and a typed density needs all its constants. The Bayes factor needs a
    proper prior for the parameters in `null`; any other has the same prior under both hypotheses. Conflict is reported
    when the 95% likelihood interval lies beyond the prior's 95% limits. A typed density does not state its support, so
    it gives the next observation's density at `predict` but no limits.
    """,
)
def bayes(
    data: DataTable | None,
    y: Array,
    frequency: Array | None,
    family: str | None,
    fix: Values | None,
    prior: str,
    null: Values | None,
    predict: float | None,
    logpdf: str | None,
    start: Values | None,
    level: float,
) -> Iterator[Report]:
    sample = read_sample(data, y, family, logpdf, start or {}, fix or {}, frequency=frequency)
    model, null = sample.model, null or {}
    if predict is not None and sample.data.covariates:
        raise UserError("the next observation's law depends on its columns, so it has no one density.", "predict")
    if len(model.names) > 2:
        raise UserError(f"{len(model.names)} parameters are free, but at most 2 may be. Put the rest in fix.", "start")
    check_values(model, null, "null")
    priors = read_priors(prior, model.names)
    if not family and "jeffreys" in priors.values():
        raise UserError("jeffreys needs a built-in family. With a typed density, give another prior.", "prior")
    if len(y) > _SLOW:
        yield Report("Integrating the posterior…", progress=0.1)
    yield _report(posterior(model, sample.data, priors), sample, priors, null, predict, level, typed=not family)


def _report(
    found: Posterior,
    sample: Sample,
    priors: Mapping[str, Choice],
    null: Values,
    predict: float | None,
    level: float,
    typed: bool,
) -> Report:
    ahead, names = Predictive(found), found.model.names
    usual = {name: likelihood_set(found.fit, name, CONFLICT_LEVEL) for name in names}
    sets = usual if level == CONFLICT_LEVEL else {name: likelihood_set(found.fit, name, level) for name in names}
    rows = {name: _parameter(marginal, level) for name, marginal in found.marginals.items()}
    tables: dict[str, Table] = {"parameters": rows}
    tables["likelihood"] = {
        name: dict(
            zip(("estimate", "lower", "upper"), (float(found.fit.estimate[name]), *span(sets[name])), strict=True)
        )
        for name in names
    }
    values = {"n": found.fit.likelihood.n, "log_marginal": found.log_marginal}
    if null:
        log_factor = found.log_bayes_factor(null)
        values |= {"bayes_factor": float(np.exp(log_factor)), "log_bayes_factor": log_factor}
    values |= _prediction(ahead, predict, level, typed)

    def plots() -> list[Plot]:
        curves = [three_curves(found, name, level, span(usual[name]), null) for name in names]
        joint = [joint_contours(found)] if len(names) == 2 else []
        return [*curves, *joint, *([] if typed else [next_observation(ahead, found.model.discrete, level)])]

    return Report(
        _summary(rows, values, level) + _verdict(values.get("log_bayes_factor", math.nan), null),
        values=values,
        tables=tables,
        warnings=[*cautions(found, usual), *sample.warnings],
        labels=_labels(found.model, values, null, predict, level),
        notes=list(_notes(found, sample, priors, null, values)),
        plots=plots,
    )


def _parameter(marginal: Marginal, level: float) -> Record:
    lower, upper = marginal.interval(level)
    return {"mean": marginal.mean, "sd": marginal.sd, "median": marginal.median, "lower": lower, "upper": upper}


def _prediction(ahead: Predictive, at: float | None, level: float, typed: bool) -> dict[str, float]:
    values = {} if typed else dict(zip(("predict_lower", "predict_upper"), ahead.interval(level), strict=True))
    if at is not None:
        values["predict_density"] = float(ahead.density(at))
        values |= {} if typed else {"predict_cdf": ahead.cdf(at)}
    return values


def _summary(rows: Table, values: Record, level: float) -> str:
    first, *second = (f"{name} is in the range {interval(row['lower'], row['upper'])}" for name, row in rows.items())
    rest = "".join(f", and the same that {each}" for each in second)
    data = plural(values["n"], "observation")
    return f"Given the prior and {data}, the probability is {percent(level)} that {first}{rest}."


def _verdict(log_factor: float, null: Values) -> str:
    if math.isnan(log_factor):
        return ""
    if log_factor == -math.inf:
        return f" The data rule out {stated(null)}."
    size = "over 1e299" if abs(log_factor) > _LARGEST_LOG else number(math.exp(abs(log_factor)), 3)
    sides = (stated(null), "the prior")[:: 1 if log_factor >= 0 else -1]
    return f" The data are {size} times as probable under {sides[0]} as under {sides[1]}."


def _labels(model: Model, values: Record, null: Values, predict: float | None, level: float) -> dict[str, str]:
    share, at = percent(level), given(predict or 0)
    return {
        "n": "",
        "log_marginal": "" if math.isnan(values["log_marginal"]) else "log marginal likelihood",
        "bayes_factor": f"Bayes factor for {stated(null)}",
        "log_bayes_factor": "",
        "predict_lower": f"next observation ({'at least ' * model.discrete}{share} predictive interval)",
        "predict_density": f"pr(next = {at})" if model.discrete else f"density of the next at {at}",
        "predict_cdf": f"pr(next ≤ {at})",
        "parameters": "posterior",
        "lower": f"{share} credible (equal tails)",  # not "parameters/lower", which is also a row of the uniform's
        "likelihood": "data alone",
        "likelihood/lower": f"{share} likelihood interval",
    }


def _notes(
    found: Posterior, sample: Sample, priors: Mapping[str, Choice], null: Values, values: Record
) -> Iterator[str]:
    stated = "; ".join(f"{name} ~ {written(choice)}" for name, choice in priors.items())
    yield f"Prior: {'Jeffreys, jointly' if found.prior.joint else stated}."
    yield from sample.notes()
    if isinstance(found.model, Typed):
        yield "Any constant left out of the formula is missing from the marginal likelihood and from predictions."
    for name, factor in zip(priors, found.prior.factors, strict=True):
        if factor.kept < _WHOLE:
            yield f"The prior for {name} is cut down to its range, {interval(*factor.support)}, and rescaled."
    if not found.prior.proper:
        lost = " or Bayes factor" if null and math.isnan(values["log_bayes_factor"]) else ""
        yield f"The prior is improper, so there is no marginal likelihood{lost}. The posterior is proper."

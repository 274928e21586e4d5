"""The words of a posterior's report, however it was worked out."""

import math
from collections.abc import Iterator, Mapping

from tui_infer.calculators.bayesian.priors import written
from tui_infer.calculators.models import Sample, Values
from tui_infer.calculators.wording import given, stated
from tui_infer.core.likelihood import Model, Typed
from tui_infer.core.posterior import Choice, Margin, Marginal, Prior
from tui_infer.report.model import Record, Table
from tui_infer.report.numbers import interval, number, percent, plural

_LARGEST_LOG = 690  # of a Bayes factor that a float can hold
_WHOLE = 1 - 1e-6  # of a prior: to cut off less changes no figure shown


def parameter_row(marginal: Marginal | Margin, level: float) -> Record:
    lower, upper = marginal.interval(level)
    return {"mean": marginal.mean, "sd": marginal.sd, "median": marginal.median, "lower": lower, "upper": upper}


def credible(rows: Table, values: Record, level: float) -> str:
    first, *second = (f"{name} is in the range {interval(row['lower'], row['upper'])}" for name, row in rows.items())
    rest = f", and the same that {second[0]}" if len(second) == 1 else ""
    others = " The table has the other parameters." if len(second) > 1 else ""
    data = plural(values["n"], "observation")
    return f"Given the prior and {data}, the probability is {percent(level)} that {first}{rest}.{others}"


def verdict(log_factor: float, null: Values) -> str:
    if math.isnan(log_factor):
        return ""
    if log_factor == -math.inf:
        return f" The data rule out {stated(null)}."
    size = "over 1e299" if abs(log_factor) > _LARGEST_LOG else number(math.exp(abs(log_factor)), 3)
    sides = (stated(null), "the prior")[:: 1 if log_factor >= 0 else -1]
    return f" The data are {size} times as probable under {sides[0]} as under {sides[1]}."


def labels(model: Model, values: Record, null: Values, predict: float | None, level: float) -> dict[str, str]:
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


def prior_notes(
    prior: Prior, sample: Sample, priors: Mapping[str, Choice], null: Values, values: Record
) -> Iterator[str]:
    stated = "; ".join(f"{name} ~ {written(choice)}" for name, choice in priors.items())
    yield f"Prior: {'Jeffreys, jointly' if prior.joint else stated}."
    yield from sample.notes()
    if isinstance(sample.model, Typed):
        yield "Any constant left out of the formula is missing from the marginal likelihood and from predictions."
    for name, factor in zip(priors, prior.factors, strict=True):
        if factor.kept < _WHOLE:
            yield f"The prior for {name} is cut down to its range, {interval(*factor.support)}, and rescaled."
    if not prior.proper:
        lost = " or Bayes factor" if null and math.isnan(values["log_bayes_factor"]) else ""
        yield f"The prior is improper, so there is no marginal likelihood{lost}. The posterior is proper."

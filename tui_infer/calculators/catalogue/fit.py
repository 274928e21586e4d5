"""Maximum likelihood: a family, or any log density.

Known as: MLE, maximum likelihood, likelihood ratio test, fit a distribution, survival times, censored data.
"""

import math
from collections.abc import Iterator

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.fitting.boundary import has_half_law, on_bounds
from tui_infer.calculators.fitting.cautions import cautions
from tui_infer.calculators.fitting.findings import Findings
from tui_infer.calculators.fitting.fitted_law import law_plots
from tui_infer.calculators.fitting.pictures import METHODS, likelihood_plots
from tui_infer.calculators.models import (
    FAMILY,
    FIX,
    LOGPDF,
    SCALE,
    START,
    STATUS,
    Sample,
    Values,
    Y,
    check_family_values,
    check_scale,
    check_values,
    read_sample,
    title,
)
from tui_infer.calculators.profiles import (
    DERIVE,
    RSTAR,
    SKOVGAARD,
    Profiles,
    paced,
    read_derived,
    successive_profiles,
    with_profiles,
)
from tui_infer.calculators.wording import stated
from tui_infer.core.arrays import Array, total_of
from tui_infer.core.floats import TINY
from tui_infer.core.inference import SCALES, Hypothesis, uniform
from tui_infer.core.likelihood import SampleFit, maximise
from tui_infer.core.model import Status
from tui_infer.errors import UserError, unknown
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Assignments, Data, Text
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Record, Report, Table
from tui_infer.report.numbers import interval, number, percent, plural

_SLOW = 5_000  # densities in a likelihood, above which progress is shown
_MOST_MODES = 6  # listed, so that the table stays short
_SEVERINI = "r* is Severini's version, from the sample alone, since the formula is not a whole density."
_NO_RISE = 1e-10  # a likelihood ratio statistic that is only rounding


@calculator(
    Data(optional=True),
    Y,
    STATUS,
    FREQUENCY,
    FAMILY,
    FIX,
    Assignments("null", "values to test, as shape=1", optional=True),
    Text("interest", "the parameter to plot: by default the one tested, or the first", optional=True, rare=True),
    SCALE,
    LOGPDF,
    START,
    DERIVE,
    RSTAR,
    LEVEL,
    example={"data": "aircondit", "y": "hours", "family": "gamma", "null": "shape=1"},
    lesson="profile-likelihood",
    notes="""
    The observations are taken as independent, from one law. A built-in family needs no starting values; the binomial
    needs its `trials` in `fix`. Standard errors come from the observed information, and sandwich errors hold in large
    samples even if the family is wrong. Profile limits use the χ²₁ cut-off, on a boundary and at infinity too.

    `null` may name several parameters. There are two Wald tests: one with the observed information at the estimate, as
    in most software, and Firth's W_E, with the expected information at the null. Only these and the Wald interval
    depend on `scale`. One parameter at the end of its range is tested by ½χ²₀ + ½χ²₁, where that law holds.

    A typed `logpdf` is written in `y`, any other columns and at most 30 parameters, and is differentiated exactly.
    Its tests use the observed information throughout. Each parameter's range is where the formula is finite: add
    `log(sign(a))` to keep a above 0. A support that ends at a parameter, as the Pareto's does, is recognised if the
    density has all its constants. Otherwise add `log(sign(y - a))` for y > a.
    A density typed in place of its log is refused. Terms in y alone may be left out, so the formula need not integrate
    to 1, and a missing term in the parameters cannot be noticed.

    A `status` of 0 marks a value that is censored on the right: it adds log pr(Y > y) to the likelihood. The model must
    be regular, and a typed density must have all its terms in y. The tests then use the observed information.

    `derive` takes functions of the parameters, as `mean = shape/rate`, and gives each its own profile limits, with a
    standard error by the delta method. `rstar` adds limits from the modified root r* = r + log(q/r)/r. Its q is
    Skovgaard's, from expectations under the fitted law, or Severini's, from sums over the sample, for a typed formula
    that is not a whole density. There is no r* on a boundary, at infinity, in a non-regular model or with censoring.

    The estimate is the highest mode reached from up to 200 of the data's own values and, for a typed density, from
    points around `start`. A support that moves with a parameter, or a corner in the log density, makes the model
    non-regular. The uniform's likelihood ratio has a known law, so its exact interval and p-value are given too. A fit
    that does not converge is refused.
    """,
)
def fit(
    data: DataTable | None,
    y: Array,
    status: tuple[DataTable, str] | None,
    frequency: Array | None,
    family: str | None,
    fix: Values | None,
    null: Values | None,
    interest: str | None,
    scale: str,
    logpdf: str | None,
    start: Values | None,
    derive: dict[str, str] | None,
    rstar: bool,
    level: float,
) -> Iterator[Report]:
    fix, null, start = fix or {}, null or {}, start or {}
    sample = read_sample(data, y, family, logpdf, start, fix, status, frequency)
    model, n = sample.model, sample.data.size
    if n < len(model.names):
        wanted = f"Give at least {len(model.names)} values, or fix a parameter."
        raise UserError(f"{plural(n, 'value')} cannot determine {len(model.names)} parameters. {wanted}", "y")
    if rstar and sample.data.censored is not None:
        reason = "it would depend on how the censoring came about"
        raise UserError(f"there is no r* for censored values, because {reason}. Use the profile limits.", "rstar")
    check_values(model, null, "null")
    if family:
        check_family_values(family, {**fix, **null}, "null")
    plotted = interest or next(iter(null), model.names[0])
    if plotted not in model.names:
        raise unknown("free parameter", plotted, model.names, "interest")
    for name in (plotted, *null):
        check_scale(model, name, scale)
    derived = read_derived(derive, model.names, known=fix)

    def report(profiles: Profiles[SampleFit]) -> Report:
        found = Findings(
            profiles.fit, {name: profiles.sets.get(name, []) for name in model.names}, plotted, scale, level, family
        )
        made = _report(found, sample, null, rstar) if profiles.progress == 1 else _estimates(found, profiles.progress)
        return with_profiles(made, profiles, "parameters")

    best = _maximum(sample, start, typed=not family)
    profiles = successive_profiles(best, model.names, derived, level, (lambda same: same) if rstar else None)
    yield from paced(profiles, report, slow=best.cost > _SLOW)


def _maximum(sample: Sample, start: Values, typed: bool) -> SampleFit:
    best = maximise(sample.model, sample.data, {name: start[name] for name in sample.model.names if name in start})
    if not best.converged and typed:
        message = "the search did not converge. Try other starting values, and check that the likelihood has a maximum."
        raise UserError(message, "start")
    if not best.converged:
        raise UserError("the search did not converge. Look for values of extreme size, or try other units.", "y")
    if typed and best.on_ridge:
        message = "the likelihood is level along a ridge, so the data cannot tell the parameters apart."
        raise UserError(f"{message} Fix one of them, or start nearer the data.", "logpdf")
    return best


def _estimates(found: Findings, progress: float) -> Report:
    """What can be shown while the limits are being found."""
    rows = {name: _parameter(found, name) for name in found.fit.names}
    return Report("Finding the limits…", tables={"parameters": rows}, labels=_labels(found, {}), progress=progress)


def _report(found: Findings, sample: Sample, null: Values, rstar: bool) -> Report:
    best = found.fit
    tables: dict[str, Table] = {"parameters": {name: _parameter(found, name) for name in best.model.names}}
    tables["intervals"] = {method: limits.named() for method, limits in found.intervals.items()}
    if found.has_exact:
        tables["intervals"] = {**tables["intervals"], "exact": found.exact.named()}
    if null:
        tables["tests"] = _tests(found, null)
    if best.other_modes and not best.on_ridge:
        listed = enumerate(best.modes[:_MOST_MODES], 1)
        tables["modes"] = {str(k): {**mode.estimate, "log likelihood": mode.loglik} for k, mode in listed}
    return Report(
        _summary(found) + _verdict(found, tables.get("tests"), null),
        values={
            "n": best.likelihood.n,
            "loglik": float(best.loglik),
            "aic": 2 * (len(best.model.names) - float(best.loglik)),
        },
        tables=tables,
        warnings=[*cautions(found, null), *sample.warnings],
        labels=_labels(found, null),
        notes=[*sample.notes(), *_notes(found, rstar)],
        plots=lambda: [*likelihood_plots(found), *law_plots(best)],
    )


def _parameter(found: Findings, name: str) -> Record:
    se, sandwich_se = found.errors(name)
    return {"estimate": found.estimate(name), "se": se, **found.limits(name).named(), "sandwich_se": sandwich_se}


def _tests(found: Findings, null: Values) -> Table:
    tests = Hypothesis(found.fit, null, SCALES[found.scale])
    wald = math.nan if any(map(found.se_means_nothing, null)) else tests.wald
    statistics = {"wald": wald, "wald_null": tests.wald_null, "score": tests.score, "likelihood": tests.likelihood}
    if math.isinf(found.fit.loglik):
        statistics = dict.fromkeys(statistics, math.nan)
    rows = {row: {"statistic": float(w), "p_value": float(tests.p_value(w))} for row, w in statistics.items()}
    if found.has_exact:
        ratio = rows["likelihood"]["statistic"]
        rows["exact"] = {"statistic": ratio, "p_value": uniform.exact_p_value(found.fit, ratio, len(null))}
    elif has_half_law(found.fit, null):
        ratio, whole = rows["likelihood"].values()
        rows["boundary"] = {"statistic": ratio, "p_value": 1.0 if ratio < _NO_RISE else whole / 2}
    return rows


def _summary(found: Findings) -> str:
    best, name, family, share = found.fit, found.interest, found.family, percent(found.level)
    estimates = ", ".join(f"{each} = {found.estimate_text(each)}" for each in best.model.names)
    law, data = f"{title(family)} law" if family else "typed density", plural(best.likelihood.n, "observation")
    if (censored := best.likelihood.data.censored) is not None:
        data += f", {total_of(censored, best.likelihood.data.frequencies):,.0f} of them censored,"
    if math.isinf(best.loglik):
        return (
            f"The likelihood of the {law} for {data} has no maximum: it rises without limit towards {estimates}. There"
            " is no interval or test."
        )
    fitted = f"The {law} that best fits {data} has {estimates}."
    if np.isnan(found.limits(name)).any():
        return fitted
    values, method = found.set_text(name), "profile likelihood"
    if found.has_exact:
        values, method = interval(*found.exact), "exact"
    elif found.support_moves:
        return f"{fitted} The profile interval for {name} runs from {values}, but its level may not be {share}."
    return f"{fitted} Values of {name} from {values} are consistent with the data at the {share} level ({method})."


def _verdict(found: Findings, tests: Table | None, null: Values) -> str:
    if not tests:
        return ""
    row = next(each for each in ("exact", "boundary", "likelihood") if each in tests)
    if math.isnan(p_value := tests[row]["p_value"]):
        return ""
    if math.isinf(tests["likelihood"]["statistic"]):
        return f" The data rule out {stated(null)}."
    size = "below 1e-300" if p_value < TINY else f"of {number(p_value, 2)}"
    doubtful = found.support_moves or on_bounds(found.fit, null)
    kind = {"exact": "an exact", "boundary": "a"}.get(row, "a nominal" if doubtful else "a")
    allowance = ", allowing for the boundary" * (row == "boundary")
    return f" The likelihood ratio test of {stated(null)} gives {kind} p-value {size}{allowance}."


def _labels(found: Findings, null: Values) -> dict[str, str]:
    information = "expected" if found.family and found.fit.likelihood.data.censored is None else "observed"
    share, on_scale = percent(found.level), "" if found.scale == "natural" else f", {found.scale} scale"
    unbounded = math.isinf(found.fit.loglik)
    return {
        "n": "",
        "loglik": "log likelihood",
        "aic": "AIC",
        "parameters": "parameter",
        "lower": f"{share} profile interval",  # not "parameters/lower", which is also a row of the uniform's
        "sandwich_se": "sandwich se",
        "intervals": "" if unbounded else f"method for {found.interest}",
        "intervals/lower": f"{share} interval",
        **{f"intervals/{method}": words for method, words in METHODS.items()},
        "intervals/wald": f"Wald{on_scale}",
        "intervals/score": f"score ({information} information)",
        "intervals/exact": "likelihood, with the exact cut-off",
        "tests": "" if unbounded else f"test of {stated(null)}",
        "tests/statistic": f"χ², {len(null)} df",
        "tests/wald": f"Wald at the estimate{on_scale}",
        "tests/wald_null": f"Wald at the null ({information} information)",
        "tests/score": f"score ({information} information)",
        "tests/likelihood": "likelihood ratio",
        "tests/exact": "likelihood ratio, by its exact law",
        "tests/boundary": "likelihood ratio, by ½χ²₀ + ½χ²₁",
        "modes": "mode",
        **{f"modes/{name}": name for name in found.sets},
    }


def _notes(found: Findings, rstar: bool) -> Iterator[str]:
    name, model = found.interest, found.fit.model
    (low, high), wald = model.domains[model.index(name)], found.intervals["wald"]
    if found.fit.likelihood.data.censored is not None:
        yield "With censoring the expected information is not known, so the score and the tests use the observed."
    if rstar and found.fit.status is Status.INTERIOR:
        yield SKOVGAARD if found.fit.score_covariances.exact else _SEVERINI
    if wald.lower < low or wald.upper > high:
        yield f"The Wald interval takes in values that {name} cannot have. Try another scale."
    if len(found.score_pieces) > 1:
        yield f"The score test also accepts values of {name} away from the estimate, where the likelihood levels off."
    if len(found.fit.modes) > _MOST_MODES and not found.fit.on_ridge:
        yield f"The highest {_MOST_MODES} are listed of the {len(found.fit.modes)} modes found."

"""What a report says of derived functions, of r*, of sets in pieces and of other peaks."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tui_infer.calculators.profiles.progress import Profiles
from tui_infer.calculators.wording import listed
from tui_infer.core.inference import cut_off, estimate_of, span
from tui_infer.core.model import Interest, Status
from tui_infer.inputs.fields import Flag
from tui_infer.report.model import Notice, Record, Report, Table
from tui_infer.report.numbers import number, percent

RSTAR = Flag("rstar", "limits from r* too, which are truer in small samples", rare=True)
SKOVGAARD = "r* is Skovgaard's version, which in a full exponential family is Barndorff-Nielsen's own."

_RIVAL = 0.999  # the level of a confidence set that another peak must be in, to be worth a warning
_NO_RSTAR = {
    Status.BOUNDARY: "an estimate is on a boundary",
    Status.INFINITE: "an estimate is infinite",
    Status.NON_REGULAR: "the model is not regular",
}


def with_profiles(report: Report, found: Profiles[Any], table: str, method: str = "profile") -> Report:
    """The report with r* beside the parameters in its `table`, and with the derived functions after that."""
    share, tables = percent(found.level), dict(report.tables)
    first: dict[str, Table] = {table: {name: {**row, **_rstar(found, name)} for name, row in tables.pop(table).items()}}
    if found.derived:
        first["derived"] = {name: _derived(found, name) for name in found.derived}
    split = {_set_key(name, tables): (name, pieces) for name, pieces in found.sets.items() if len(pieces) > 1}
    pieces: dict[str, Table] = {
        key: {str(k): {"lower": low, "upper": high} for k, (low, high) in enumerate(each, 1)}
        for key, (_, each) in split.items()
    }
    labels = {
        "derived/lower": f"{share} {method} interval",
        "rstar_lower": f"{share} r* interval",
        **{key: f"piece for {name}" for key, (name, _) in split.items()},
        **{f"{key}/lower": f"{share} {method} set" for key in split},
    }
    warnings = [Notice(code=code, message=message) for code, message in _cautions(found)]
    return replace(
        report,
        tables=first | tables | pieces,
        labels=labels | dict(report.labels),
        warnings=[*report.warnings, *warnings],
    )


def other_peak_warnings(found: Profiles[Any], subject: str) -> list[Notice]:
    """Of the next highest peak, if it is a rival, by the parameter that differs most there."""
    fit, peaks = found.fit, found.fit.other_peaks[found.fit.other_peaks.interior]
    if not len(peaks) or not 2 * (fit.loglik - peaks.value.max()) < cut_off(_RIVAL):
        return []
    interests = [fit.focus(Interest.parameter(j), 0)[1] for j in range(len(found.names))]
    there = np.array([each.value(peaks.theta[peaks.value.argmax()]) for each in interests])
    spreads = np.array([np.linalg.norm(each.loadings(fit.theta, fit.spread)) for each in interests])
    j = int(np.nanargmax(np.abs(there - fit.parameters) / spreads))
    message = (
        f"{subject}, with {found.names[j]} = {number(there[j])}. The estimate is the best, and the limits allow for "
        "both; the standard errors do not."
    )
    return [Notice(code="multimodal", message=message)]


def _set_key(name: str, tables: Collection[str]) -> str:
    """A function called root must not displace a straight line's own `root_set`."""
    return f"{'derived_' * (f'{name}_set' in tables)}{name}_set"


def _derived(found: Profiles[Any], name: str) -> Record:
    estimate, se = estimate_of(found.fit, found.derived[name])
    lower, upper = span(found.sets.get(name, ()))
    return {"estimate": estimate, "se": se, "lower": lower, "upper": upper, **_rstar(found, name)}


def _rstar(found: Profiles[Any], name: str) -> Record:
    limits = found.rstar.get(name, (math.nan, math.nan))
    return dict(zip(("rstar_lower", "rstar_upper"), limits, strict=True)) if found.rstar else {}


def _cautions(found: Profiles[Any]) -> Iterator[tuple[str, str]]:
    if split := [name for name, pieces in found.sets.items() if len(pieces) > 1]:
        yield "pieces", f"The set for {listed(split)} is in pieces, listed below. Its interval spans the gaps too."
    if failed := [name for name, pieces in found.sets.items() if np.isnan(pieces).any()]:
        yield "not-converged", f"A limit for {listed(failed)} is undefined: the refits did not converge that far out."
    if found.rstar and found.fit.status is not Status.INTERIOR:
        yield "no-rstar", f"There is no r*, because {_NO_RSTAR[found.fit.status]}. Its theory needs a smooth peak."
    elif lacking := [name for name, limits in found.rstar.items() if np.isnan(limits).any()]:
        reason = "on that side the likelihood levels off, meets a boundary or has another peak"
        yield "no-rstar", f"An r* limit for {listed(lacking)} is undefined: {reason}, and the theory fails there."

"""How often the three intervals cover, by simulation.

Known as: simulation, Monte Carlo, coverage probability.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.fitting.pictures import METHODS
from tui_infer.calculators.models import (
    FIX,
    SCALE,
    Values,
    check_family_values,
    check_scale,
    check_values,
    family_model,
    title,
)
from tui_infer.calculators.monte_carlo import share_error
from tui_infer.calculators.profiles import RSTAR
from tui_infer.calculators.wording import given
from tui_infer.core.distributions import FAMILIES
from tui_infer.core.inference import SCALES, Replicates, cut_off, replicates
from tui_infer.core.likelihood import Model, simulated_fits
from tui_infer.errors import UserError
from tui_infer.inputs.fields import LEVEL, SEED, Assignments, Select, Whole
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import Intervals, Mark, Plot, Points, VLine

_NAMES = METHODS | {"rstar": "r*"}
_MOST_VALUES = 10**9  # simulated in all: some minutes of work
_SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000)  # where the slider for n stops


@calculator(
    Select("family", "the family to simulate and fit", options=tuple(FAMILIES)),
    Assignments("truth", "true values of the parameters to be estimated, the one of interest first, as rate=2"),
    FIX,
    Whole("n", "the size of each sample", low=1, high=10**6, stops=_SIZES),
    Whole("reps", "the number of samples", default=10_000, low=1, high=10**8, stops=[10**k for k in range(2, 7)]),
    SCALE,
    RSTAR,
    LEVEL,
    SEED,
    example={"family": "poisson", "truth": "mean=0.6", "n": "5"},
    lesson="three-tests",
    notes="""
    Each sample is drawn from the family and fitted by maximum likelihood. The intervals are for the first parameter in
    `truth`; the others there are nuisance parameters, and those in `fix` are known. Wald's interval uses the observed
    information at the estimate, on the chosen `scale`. The score interval uses the expected information, and the
    likelihood interval the profile with the χ²₁ cut-off. `rstar` adds the interval from the modified root r*, in
    Skovgaard's version, which does not exist when an estimate is on a boundary.

    An interval covers exactly when its test accepts the truth, and that is what is counted. So a set in pieces covers
    if any piece does. A sample for which an interval does not exist counts as a miss, and is never dropped. The same
    `seed` gives the same result. A run may draw up to a thousand million values.
    """,
)
def coverage(
    family: str, truth: Values, fix: Values | None, n: int, reps: int, scale: str, rstar: bool, level: float, seed: int
) -> Iterator[Report]:
    model = _model(family, truth, fix or {})
    name = next(iter(truth))
    check_scale(model, name, scale)
    if n < len(model.names):
        raise UserError(f"give at least {len(model.names)}, one for each parameter to be estimated; found {n}.", "n")
    if family == "cauchy" and n == len(model.names) == 2:
        message = "the Cauchy likelihood of 2 values is level along a semicircle, so there is no single estimate."
        raise UserError(f"{message} Give at least 3, or fix a parameter.", "n")
    if n * reps > _MOST_VALUES:
        raise UserError(f"{reps:,} is too many samples of this size: give at most {_MOST_VALUES // n:,}.", "reps")
    tally = _Tally(cut_off(level))
    subject = f"{name} = {given(truth[name])}"
    for fits in simulated_fits(model, truth, n, reps, np.random.default_rng(seed)):
        tally.add(replicates(fits, truth, SCALES[scale], rstar))
        setting = f"In {plural(tally.done, f'{title(family)} sample')} of size {n:,}"
        yield _report(tally, setting, subject, level, scale, model.regular, tally.done / reps)


def _model(family: str, truth: Values, fix: Values) -> Model:
    model = family_model(family, fix)
    check_values(model, truth, "truth")
    if missing := [name for name in model.names if name not in truth]:
        raise UserError(f"give {missing[0]} a true value here, or a known one in fix.", "truth")
    check_family_values(family, {**truth, **fix}, "truth")
    for name, value in truth.items():
        if value in model.domains[model.index(name)]:
            raise UserError(f"with {name} at {given(value)} every sample is the same: give a value inside.", "truth")
    return model


@dataclass
class _Tally:
    cut: float
    done: int = 0
    on_bound: int = 0
    failed: int = 0
    covered: Counter[str] = field(default_factory=Counter)
    undefined: Counter[str] = field(default_factory=Counter)

    def add(self, chunk: Replicates) -> None:
        self.done += chunk.estimate.size
        self.on_bound += chunk.on_bound
        self.failed += chunk.failed
        for method, statistic in chunk.statistics.items():
            self.covered[method] += int(np.count_nonzero(statistic <= self.cut))
            self.undefined[method] += int(np.count_nonzero(np.isnan(statistic)))

    def row(self, method: str) -> dict[str, float]:
        share = self.covered[method] / self.done
        return {"coverage": share, "se": share_error(share, self.done), "undefined": self.undefined[method]}


def _report(tally: _Tally, setting: str, subject: str, level: float, scale: str, regular: bool, done: float) -> Report:
    rows = {method: tally.row(method) for method in tally.covered}
    shares = ", ".join(
        f"{_NAMES[method]} {percent(row['coverage'])}" + " (it never existed)" * (row["undefined"] == tally.done)
        for method, row in rows.items()
    )
    return Report(
        f"{setting}, the {percent(level)} intervals covered {subject} this often: {shares}.",
        values={"reps": tally.done},
        tables={"coverage": rows},
        warnings=list(_warnings(tally, regular)),
        labels={
            "reps": "",
            "coverage/coverage": "covered",
            "coverage": "interval",
            "coverage/wald": "Wald" + ("" if scale == "natural" else f", {scale} scale"),
            "coverage/rstar": "r*",
            "se": "Monte Carlo error",
            "undefined": "samples with no interval",
        },
        plots=lambda: [_plot(rows, level)],
        progress=done,
    )


def _warnings(tally: _Tally, regular: bool) -> Iterator[Notice]:
    if not regular:
        message = "so there is no Wald, score or r* interval, and the χ²₁ cut-off is wrong."
        yield Notice(code="non-regular", message=f"The support moves with a parameter, {message}")
    elif tally.on_bound:
        message = (
            f"In {plural(tally.on_bound, 'sample')} an estimate was at the end of its range, or infinite. An interval"
            " that does not exist counts as a miss."
        )
        yield Notice(code="boundary", message=message)
    if tally.failed:
        message = (
            f"{plural(tally.failed, 'sample')} could not be fitted, as when a value is rounded to the end of the"
            f" support. Each counts as a miss, so coverage may be up to {percent(tally.failed / tally.done, 2)} higher."
        )
        yield Notice(code="not-converged", message=message)


def _plot(rows: dict[str, dict[str, float]], level: float) -> Plot:
    shares, errors = (np.array([row[key] for row in rows.values()]) for key in ("coverage", "se"))
    worst = int(np.abs(shares - level).argmax())
    marks: list[Mark] = [
        Intervals(shares - 2 * errors, shares + 2 * errors, "± 2 Monte Carlo errors"),
        Points(shares, np.arange(len(rows)), "coverage"),
        VLine(level, "promised"),
    ]
    names, gap = [_NAMES[method] for method in rows], shares[worst] - level
    caption = (
        f"The {names[worst]} interval is furthest from the promised {percent(level)}:"
        f" {number(100 * abs(gap), 2)} percentage points {'over' if gap > 0 else 'short'}."
    )
    return Plot(marks, x="coverage", caption=caption, rows=names)

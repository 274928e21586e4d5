"""From the fields of `survival` to times, events and groups."""

import re
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.calculators.formula_models.concave_report import with_intercept
from tui_infer.calculators.formula_models.nesting import Rival, read_designs
from tui_infer.calculators.formula_models.responses import refuse_rows
from tui_infer.calculators.wording import given, listed
from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.survival import Survivor, kaplan_meier, tied
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable, Factor, plain_events, read_events
from tui_infer.report.model import Notice, rows_left_out

_R_FORMS = {
    r"\bSurv\s*\(": "write the time alone on the left of the ~, and give the other column as the status.",
    r"\bstrata\s*\(": "take strata(…) out, and give that column as the strata.",
}
_SOUNDS_CENSORED = re.compile("cens|alive|surviv", re.IGNORECASE)
_LOGGED = re.compile(r"(I\()?(log|ln)\w*\(")
_COMPARES = re.compile("[<>=]")


@dataclass(frozen=True)
class Study:
    design: Design
    rival: Rival | None
    times: Array
    events: Mask
    strata: Integers | None
    event: str  # as "died = 1"
    warnings: list[Notice]

    @cached_property
    def everyone(self) -> Survivor:
        return kaplan_meier(self.times, ~self.events, self.design.frequency)

    @cached_property
    def groups(self) -> Factor | None:
        """If the formula is one factor, or one term with two values."""
        design, terms = self.design, list(self.design.containing)
        if len(terms) != 1 or design.offset is not None:
            return None
        if terms[0] in design.levels:
            [factor] = in_terms(design).values()
            assert isinstance(factor, Factor)
            return factor
        columns = design.matrix[:, list(design.terms[terms[0]])]
        values, codes = np.unique(columns[:, 0], return_inverse=True)
        return Factor(codes, tuple(map(given, values))) if len(values) == 2 and columns.shape[1] == 1 else None

    @cached_property
    def curves(self) -> dict[str, Survivor]:
        if not self.groups:
            return {"all": self.everyone}
        counts, codes = self.design.frequency, self.groups.codes
        members = np.split(np.argsort(codes), np.cumsum(np.bincount(codes))[:-1])
        return {
            name: kaplan_meier(self.times[rows], ~self.events[rows], None if counts is None else counts[rows])
            for name, rows in zip(self.groups.levels, members, strict=True)
        }


def read_study(
    data: DataTable, formula: str, status: str, event: str | None, model: str, strata: str | None, against: str | None
) -> Study:
    for form, cure in _R_FORMS.items():
        if re.search(form, formula):
            raise UserError(cure, "formula")
    if strata and model != "cox":
        raise UserError(f"these are for cox. For {model}, add {quoted(strata)} to the formula.", "strata")
    happened, label, warnings = _read_status(data, status, event)

    def read(text: str, present: Mask | None) -> Design:
        also = [status, strata] if strata else [status]
        build = partial(build_design, data=data, also=also, present=present, takes_offset=True)
        return with_intercept(build, text) if model == "cox" else build(text)

    design, rival = read_designs(read, formula, against)
    name, times, events = design.response_name, design.response, happened[design.kept] == 1
    if design.response_levels or name == status:
        raise UserError(f"{quoted(name)} is not a time. Put the time to the event on the left of the ~.", "formula")
    if status in design.predictors:
        raise UserError(f"{quoted(status)} is the status, so it cannot also be on the right of the ~.", "formula")
    if data.is_named(name) and data.summary(name).kind == "dates":
        raise UserError(f"{quoted(name)} holds dates. Give the time since each start, as I({name} - start).", "formula")
    if model != "cox" and _LOGGED.match(name) and not data.is_named(name):
        fault = f"the {model} model takes the log of the time itself, so {quoted(name)} would be logged twice."
        raise UserError(f"{fault} Put the plain time on the left of the ~.", "formula")
    refuse_rows(design, times < 0, "but a time cannot be negative. Correct it, or leave it out with where.")
    if model != "cox":
        refuse_rows(design, times == 0, f"but a {model} time is positive. Use cox, or give a time above 0.")
    if not events.any():
        fault = f"no row used has {label}, so there are no events and nothing to fit."
        raise UserError(f"{fault} At least 1 event is needed.", "status")
    codes = data.factor(strata).codes[design.kept] if strata else None
    return Study(design, rival, tied(times), events, codes, label, [*warnings, *rows_left_out(design.left_out)])


def _read_status(data: DataTable, status: str, event: str | None) -> tuple[Array, str, list[Notice]]:
    """Which rows are events, in numbers and in words. That is never guessed."""
    factor = data.status(status)
    if event is not None or not factor.levels:
        events = read_events(factor, event, quoted(status), "status")
        return events.happened, f"{status} = {events.label}", []
    happened, strange = plain_events(factor)
    if strange:
        fault = f"{quoted(status)} takes {listed(factor.levels)}, and is not plainly 0/1 or yes/no."
        raise UserError(f"{fault} Say which value is the event: the rest are censored.", "event")
    if _COMPARES.search(status) and status not in data.sources(status):  # a condition says what the event is
        return happened, status, []
    label = f"{status} = {factor.levels[factor.codes[np.argmax(happened == 1)]] if (happened == 1).any() else 1}"
    doubt = f"{label} is read as an event. If it marks a censored time, give the other value as the event."
    return happened, label, [Notice(code="status", message=doubt)] * bool(_SOUNDS_CENSORED.search(status))

"""`glm` with `strata`: conditional logistic regression."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from tui_infer.calculators.formula_models.coefficients import coding_notes
from tui_infer.calculators.formula_models.concave_report import Analysis, with_intercept
from tui_infer.calculators.formula_models.effects import outcome, with_event
from tui_infer.calculators.formula_models.nesting import read_designs
from tui_infer.calculators.formula_models.responses import doubtful_counts, refuse_rows, successes
from tui_infer.calculators.formula_models.sizes import Sizes, empty_rows
from tui_infer.core.arrays import Mask
from tui_infer.core.matched_sets import MatchedSets, matched_model
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report, rows_left_out
from tui_infer.report.numbers import plural


def check_request(family: str, link: str | None, method: str, **unwanted: object) -> None:
    if family != "binomial":
        raise UserError(f"strata are for the binomial family, not {family}. Choose it, or leave them out.", "family")
    if link not in (None, "logit"):
        raise UserError(f"conditioning on strata needs the logit link, not {link}. Leave the link out.", "link")
    if method != "ml":
        raise UserError(f"{quoted(method)} is not available with strata. Use ml.", "method")
    for field, given in unwanted.items():
        if given:
            raise UserError("this is not available with strata, which leave only odds ratios. Leave it out.", field)


def conditional_logistic(
    data: DataTable,
    formula: str,
    strata: str,
    trials: Sizes | None,
    event: str | None,
    against: str | None,
    derive: Mapping[str, str] | None,
    level: float,
) -> Iterator[Report]:
    def read(text: str, present: Mask | None) -> Design:
        also = [strata, *(trials.columns if trials else ())]
        return with_intercept(
            partial(build_design, data=data, also=also, present=present, event=event, takes_offset=True), text
        )

    design, rival = read_designs(read, formula, against, ~np.isnan(trials.values) if trials else None)
    sizes = trials.values[design.kept] if trials else np.ones(len(design.response))
    refuse_rows(design, (sizes == 0) & (design.response != 0), "which is impossible with trials 0.", "trials")
    cases = successes(design, sizes, trials is not None, whole=True)
    refuse_rows(design, cases % 1 != 0, "which is not a whole number of successes. Give counts.")
    counts = 1.0 if design.frequency is None else design.frequency
    sets, rows = data.factor(strata).codes[design.kept], sizes > 0

    def build(each: Design) -> MatchedSets:
        offset = None if each.offset is None else each.offset[rows]
        return matched_model(
            each.matrix[rows], (counts * cases)[rows], (counts * (sizes - cases))[rows], sets[rows], offset
        )

    analysis = Analysis(
        design,
        rival,
        build,
        ratio="odds ratio",
        subject=f"odds of {outcome(design)} are",
        cause="The data are separated: by some combination of the columns, no success is below a failure of its set",
        conditioned="set",
    )
    if not len(analysis.model.sets):
        fault = f"no level of {quoted(strata)} has both a success and a failure, so nothing can be compared."
        raise UserError(f"{fault} At least 1 must have both.", "strata")
    used, every = int(analysis.model.sets[-1]) + 1, len(np.unique(sets[rows]))
    notes = [
        " ".join([f"The likelihood is conditional on the successes in each level of {strata}.", *coding_notes(design)]),
        *[f"{plural(every - used, 'set has', 'sets have')} only one outcome, and no part in the fit."] * (every > used),
    ]
    warnings = [
        *doubtful_counts(design, sizes),
        *empty_rows(int(np.sum(~rows)), "trials"),
        *rows_left_out(design.left_out),
    ]

    def finish(report: Report, _: object) -> Report:
        return replace(
            report,
            summary=with_event(report.summary or "With no terms, there is nothing to estimate.", design),
            values={"n": design.cases, "sets": every, "informative_sets": used, **report.values},
            labels={**report.labels, "informative_sets": "with both outcomes", "loglik": "conditional log likelihood"},
            warnings=[*report.warnings, *warnings],
            notes=[*notes, *report.notes],
        )

    return analysis.reports(derive, level, finish)

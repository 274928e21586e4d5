"""What `glm` and `gee` have in common: from their fields to a model, and what to say of estimates at infinity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.calculators.formula_models.coefficients import aliased_warnings, coding_notes, listed
from tui_infer.calculators.formula_models.sizes import SizeField, Sizes, empty_rows
from tui_infer.calculators.formula_models.wald import check_size, headline
from tui_infer.core.arrays import Array, Mask
from tui_infer.core.glm.families import FAMILIES, GAMMA, Family
from tui_infer.core.glm.fit import Fit
from tui_infer.core.glm.links import IDENTITY, LINKS, Link
from tui_infer.core.glm.model import Model, linear_model
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.fields import Select
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, rows_left_out
from tui_infer.report.numbers import interval, number, plural

EXACT_FIT = "The fit is exact, so the dispersion is 0, which leaves no scatter to judge its errors by."

MODEL_FIELDS = (
    Select("family", "how the variance depends on the mean", options=tuple(FAMILIES), default="gaussian"),
    Select("link", "the function of the mean that is linear; blank is canonical", options=tuple(LINKS), optional=True),
    SizeField("trials", "each row's number of trials, if not 1: a column or a number", optional=True),
    SizeField("exposure", "what each row's mean is proportional to, such as time at risk", optional=True),
)


@dataclass(frozen=True)
class Study:
    design: Design
    model: Model
    sizes: Array  # each row's trials or exposure
    sized_by: str  # "trials", "exposure" or ""
    empty: int  # rows of size 0

    @property
    def binary(self) -> bool:
        return self.model.family.means == (0, 1)

    @property
    def quantity(self) -> str:
        """What the inverse link gives, as "rate of incidents"."""
        name, levels = self.design.response_name, self.design.response_levels
        if self.binary:
            return f"probability of {name}" + (f" = {levels[1]}" if levels else "")
        return f"{'rate' if self.sized_by else 'mean'} of {name}"

    @property
    def scale(self) -> str:
        coding = [] if self.binary else coding_notes(self.design)
        return " ".join(
            [f"The family is {self.model.family.name}, and the formula models the {self._linear}.", *coding]
        )

    def names(self, fit: Fit) -> list[str]:
        return [self.design.names[column] for column in fit.kept]

    def warnings(self, fit: Fit) -> list[Notice]:
        """Of estimates at infinity, and of the columns and rows left out."""
        empty = empty_rows(self.empty, self.sized_by)
        left_out = aliased_warnings(self.design, fit.aliased) + empty + rows_left_out(self.design.left_out - self.empty)
        return [Notice(code="infinite-estimate", message=self._separation(fit))] * bool(fit.separated.any()) + left_out

    def lead(self, fit: Fit, estimate: Array, limits: Array, method: str) -> str:
        """A sentence on the infinite estimates if there are any, or else on one effect, as people speak of it."""
        names, link, quantity = self.names(fit), self.model.link.name, self.quantity
        if fit.separated.any():
            lost = [name for name, value in zip(names, estimate, strict=True) if not math.isfinite(value)]
            bounds = [
                f" For {quoted(name)} the {method} is {interval(*ends)}."
                for name, value, ends in zip(names, estimate, limits, strict=True)
                if math.isinf(value) and np.isfinite(ends).any()
            ]
            return f"There is no finite estimate for {listed(lost)}: the fit improves for ever.{''.join(bounds[-1:])}"
        place, change, proviso = headline(self.design, fit.kept)
        figures = np.array([estimate[place], *limits[place]])
        if names[place] == "Intercept":
            figures, subject = self.model.link.mean(figures), f"{quantity} is"
            figures[1:].sort()
        elif not change:
            subject = f"coefficient of {names[place]} is"
        elif link == "logit":
            figures, subject = np.exp(figures), f"{quantity.replace('probability', 'odds', 1)} are multiplied by"
        elif link == "log":
            figures, subject = np.exp(figures), f"{quantity} is multiplied by"
        else:
            subject = f"{self._linear} changes by"
        value, lower, upper = figures
        bracket = "" if np.isnan(figures[1:]).all() else f" ({method} {interval(lower, upper)})"
        return f"The {subject} {number(value, within=upper - lower)}{change}{bracket}{proviso}."

    @property
    def _linear(self) -> str:
        link = self.model.link.name
        return self.quantity if link == "identity" else f"{link} of the {self.quantity}"

    def _separation(self, fit: Fit) -> str:
        rows = plural(int(fit.separated.sum()), "row")
        message = f"The data are separated: {rows} can be fitted exactly by sending coefficients to infinity."
        if np.isfinite(fit.estimate).any():
            message += " The finite estimates are their limits, and come from the other rows."
        if np.isnan(fit.estimate).any():
            message += " A coefficient shown as undefined has no limit: any value of it fits as well."
        return message


def read_study(
    data: DataTable,
    formula: str,
    family_name: str,
    link_name: str | None,
    trials: Sizes | None,
    exposure: Sizes | None,
    also: Sequence[str] = (),
) -> Study:
    """`also` names other columns that a row needs if it is to be used."""
    family = FAMILIES[family_name]
    link, given = _link(family, link_name), _sizes(family, trials, exposure)
    sizes = given.values if given else np.ones(data.rows)
    design = build_design(formula, data, [*also, *(given.columns if given else ())], ~np.isnan(sizes))
    empty = sizes[design.kept] == 0
    if empty.any():
        assert given
        _refuse(design, empty & (design.response != 0), f"which is impossible with {given.field} 0.", given.field)
        design = build_design(formula, data, [*also, *given.columns], sizes > 0)
    sizes, totals = sizes[design.kept], design.response
    if family.means == (0, 1):
        totals = _successes(design, sizes, trials is not None, family)
    elif family is GAMMA:
        _refuse(design, totals <= 0, "but a gamma response is positive. Try gaussian or quasipoisson.")
    elif family.means[0] == 0:
        _refuse(design, totals < 0, "but a count cannot be negative. Correct it, or use gaussian.")
    elif link is not IDENTITY and totals.max() < 0:
        _refuse(design, totals < 0, f"but the {link.name} link gives positive means. Model I(-{design.response_name}).")
    if not family.free_dispersion:
        _refuse(design, totals % 1 != 0, f"which is not a whole number. Give counts, or use quasi{family.name}.")
    model = linear_model(design.matrix, totals, family, link, sizes).about_origin()
    check_size(design, len(model.basis.kept), spare=family.free_dispersion)
    return Study(design, model, sizes, given.field if given else "", int(empty.sum()))


def _link(family: Family, name: str | None) -> Link:
    if name is not None and LINKS[name] not in family.links:
        known = ", ".join(link.name for link in family.links)
        raise UserError(f"{quoted(name)} does not suit the {family.name} family. Choose from: {known}.", "link")
    return LINKS[name] if name else family.links[0]


def _sizes(family: Family, trials: Sizes | None, exposure: Sizes | None) -> Sizes | None:
    if family.means != (0, 1) and trials:
        raise UserError(f"the {family.name} family has none. Use binomial, or give these as the exposure.", "trials")
    if family.means == (0, 1) and exposure:
        raise UserError(f"the {family.name} family takes none. Use poisson, or give these as the trials.", "exposure")
    return trials or exposure


def _successes(design: Design, trials: Array, grouped: bool, family: Family) -> Array:
    """The response as counts. With trials, fractions from 0 to 1 can only be proportions."""
    y = design.response
    if not family.free_dispersion and (fractional := trials % 1 != 0).any():
        raise UserError(f"{trials[fractional][0]:g} is not a whole number. Correct it, or use quasibinomial.", "trials")
    _refuse(design, y < 0, "but successes cannot be negative. Code failure as 0 and success as 1.")
    if grouped and y.max() <= 1 and (y % 1 != 0).any():
        counts = y * trials
        return np.where(np.abs(counts - np.rint(counts)) < 1e-6 * trials, np.rint(counts), counts)
    cure = "more than its trials. Correct one of them." if grouped else "not 0 or 1. Recode it, or give the trials."
    _refuse(design, y > trials, f"which is {cure}", "trials" if grouped else "formula")
    return y


def _refuse(design: Design, bad: Mask, why: str, field: str = "formula") -> None:
    if bad.any():
        first = int(bad.argmax())
        row = np.flatnonzero(design.kept)[first] + 1
        raise UserError(f"{quoted(design.response_name)} is {design.response[first]:.15g} in row {row:,}, {why}", field)

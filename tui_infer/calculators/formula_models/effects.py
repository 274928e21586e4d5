"""The sentence that leads a model's result. It calls a coefficient an effect only where the formula makes it one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_infer.calculators.wording import joined, listed
from tui_infer.core.arrays import Array
from tui_infer.core.numerics import orthogonalise
from tui_infer.errors import quoted
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Table
from tui_infer.report.numbers import interval, number, percent

_BLOCKS = 5  # a factor with this many columns is more often adjusted for than asked about
_INVOLVED = 1e-7  # the share of an aliased column that another must explain, to be more than rounding


@dataclass(frozen=True)
class Headline:
    """The coefficient to quote, if any can stand alone, and what must be said first."""

    preface: str
    place: int | None = None  # among the coefficients that are not aliased
    setting: str = ""  # as " for each unit of x"
    is_change: bool = True  # if not, it is the linear predictor's own value in that setting
    proviso: str = ""

    def sentence(self, subject: str, figures: Sequence[float], method: str) -> str:
        """`subject` is as "mean of y changes by", and `figures` are the estimate and its limits."""
        value, lower, upper = figures
        bracket = "" if np.isnan([lower, upper]).all() else f" ({method} {interval(lower, upper)})"
        quoted = f"The {subject} {number(value, within=upper - lower)}{self.setting}{bracket}{self.proviso}."
        return f"{self.preface} {quoted}".lstrip()


def headline(design: Design, kept: Sequence[int]) -> Headline:
    """Of the first term, and of the first that has one effect if that has none. `kept` are the columns not aliased."""
    terms = sorted(design.containing, key=lambda term: len(design.terms[term]) >= _BLOCKS)
    if not terms:
        return Headline("", 0, is_change=False)
    confounded, prefaces = _confounded(design, kept), []
    proviso = ", with the other terms held fixed" if len(terms) > 1 else ""
    for term in terms:
        column, levels = design.terms[term][0], design.levels.get(term, ())
        has_every_level = len(design.terms[term]) == len(levels)
        if obstacle := _aliased(design, term, confounded) or _varying(design, term, not confounded):
            prefaces.append(obstacle)
        elif not levels and len(design.terms[term]) > 1:
            prefaces.append(f"The columns of {term} move together, so no one of their coefficients is an effect.")
        elif design.is_condition(term):
            return Headline("".join(prefaces[:1]), kept.index(column), f" where {term} holds", True, proviso)
        elif not has_every_level:
            setting = f" where {_label(design, term)} is {levels[1]} and not {levels[0]}" if levels else ""
            setting = setting or f" for each {'day' if design.is_date(term) else 'unit'} of {term}"
            return Headline("".join(prefaces[:1]), kept.index(column), setting, True, proviso)
        elif len(terms) == 1:
            return Headline("", kept.index(column), f" where {_label(design, term)} is {levels[0]}", is_change=False)
    return Headline(prefaces[0])


def infinite_lead(names: Sequence[str], estimate: Array, limits: Array, method: str) -> str:
    """Nothing, if every estimate is finite."""
    if lost := [name for name, value in zip(names, estimate, strict=True) if not math.isfinite(value)]:
        bounds = [
            f" For {quoted(name)} the {method} is {interval(*ends)}."
            for name, value, ends in zip(names, estimate, limits, strict=True)
            if math.isinf(value) and np.isfinite(ends).any()
        ]
        return f"There is no finite estimate for {listed(lost)}: the fit improves for ever.{''.join(bounds[-1:])}"
    return ""


def linear_lead(design: Design, kept: Sequence[int], coefficients: Table, level: float) -> str:
    """The headline of a linear model, from its table of t intervals."""
    head = headline(design, kept)
    if head.place is None:
        return head.preface
    row = list(coefficients.values())[head.place]
    subject = f"{mean_of(design)} {'changes by' if head.is_change else 'is'}"
    return head.sentence(subject, [row["estimate"], row["lower"], row["upper"]], f"{percent(level)} t interval")


def mean_of(design: Design) -> str:
    """As "mean of y". That of a response in two words is a probability."""
    return f"{'probability' if design.response_levels else 'mean'} of {outcome(design)}"


def outcome(design: Design) -> str:
    """The response, with the word that counts as 1 if it is in words."""
    return design.response_name + (f" = {design.response_levels[1]}" if design.response_levels else "")


def with_event(summary: str, design: Design) -> str:
    """The summary, which must say which label of the response counts as 1."""
    said = not design.response_levels or outcome(design) in summary
    return summary if said else f"{summary} The event is {outcome(design)}."


def _label(design: Design, variable: str) -> str:
    """A factor goes by its column's name, without C(…)."""
    return design.columns_of[variable][0] if variable in design.levels else variable


def _varying(design: Design, term: str, full_rank: bool) -> str:
    """Why a term has no single effect, if it is a product with a factor, or others must move when it does."""
    uses = {name: _columns(design, name) for name in design.containing}
    own = design.factors_of[term]
    others = [name for name in uses if name != term and not set(uses[name]).isdisjoint(uses[term])]
    if not others and (len(own) == 1 or own.isdisjoint(design.levels)):
        return ""
    subject = next(column for column in uses[term] if not others or column in uses[others[0]])
    moving = [name for name in uses if subject in uses[name]]
    partners = list(dict.fromkeys(column for name in moving for column in uses[name] if column != subject))
    variables = {each for name in moving for each in design.factors_of[name]}
    forms = [each for each in variables if subject in design.columns_of[each]]
    if not partners:
        return (
            f"The terms {joined(moving)} move together, so no one coefficient is the effect of {subject}: that depends "
            f"on where {subject} starts."
        )
    opening = f"The model lets the effect of {subject} depend on {joined(partners)}, so no one coefficient gives it"
    name = design.names[design.terms[term][0]]
    if not (full_rank and forms == [term] and own == {term} and (name == term or design.has_intercept)):
        return f"{opening}."
    bases = [f"{_label(design, each)} is {design.levels.get(each, '0')[0]}" for each in sorted(variables - own)]
    return f"{opening}: the row for {name} holds only where {joined(bases)}."


def _columns(design: Design, term: str) -> list[str]:
    variables = [each for each in design.columns_of if each in design.factors_of[term]]
    return list(dict.fromkeys(column for each in variables for column in design.columns_of[each]))


def _confounded(design: Design, kept: Sequence[int]) -> set[int]:
    """The aliased columns, and those whose coefficients take up their effects."""
    aliased = sorted(set(range(len(design.names))).difference(kept))
    if not aliased:
        return set()
    partners = orthogonalise(design.matrix[:, list(kept)]).collinear_with(design.matrix[:, aliased], _INVOLVED)
    return {*aliased, *(kept[place] for place in partners)}


def _aliased(design: Design, term: str, confounded: set[int]) -> str:
    if design.terms[term][0] not in confounded:
        return ""
    return f"These data cannot separate the effect of {_label(design, term)} from the rest of the model."

"""A generalised linear model as it was asked for, and the words for its scale, its effects and its separation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tui_infer.calculators.formula_models.coefficients import (
    LARGEST_LOG,
    NO_LIMIT,
    aliased_warnings,
    coding_notes,
)
from tui_infer.calculators.formula_models.effects import Headline, headline, infinite_lead, mean_of, outcome, with_event
from tui_infer.calculators.formula_models.nesting import Rival
from tui_infer.calculators.formula_models.responses import doubtful_counts
from tui_infer.calculators.formula_models.sizes import Sizes, empty_rows
from tui_infer.calculators.generalised.nuisance import Crowding, crowding
from tui_infer.core.arrays import Array
from tui_infer.core.glm import (
    GAMMA,
    GAUSSIAN,
    IDENTITY,
    INVERSE,
    Glm,
    GlmFit,
)
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Notice, rows_left_out
from tui_infer.report.numbers import plural

EXACT_FIT = "The fit is exact, so the dispersion is 0, which leaves no scatter to judge its errors by."

_ON_THE_EDGE = 1e-9  # of a typical η: rounding may put a mean that is on its boundary this far past it


@dataclass(frozen=True)
class Study:
    design: Design
    model: Glm
    sizes: Array  # each row's trials, or its exposure unless that is in the model's offset
    sized_by: str  # "trials", "exposure" or ""
    empty: Mapping[str, int]  # the rows in which each of those is 0
    exposure: Sizes | None  # over the rows used
    rival: Rival | None

    @property
    def counts(self) -> Array:
        return np.ones(len(self.sizes)) if self.model.counts is None else self.model.counts

    @property
    def exposure_is_offset(self) -> bool:
        return self.exposure is not None and self.sized_by != "exposure"

    @property
    def ratio(self) -> str:
        """What the exponential of a difference in the linear predictor is called, if it has a name."""
        family, link = self.model.family, self.model.link.name
        if link != "log":
            return {"logit": "odds ratio", "cloglog": "hazard ratio"}.get(link, "")
        return "risk ratio" if self.binary else "ratio of means" if family in (GAUSSIAN, GAMMA) else "rate ratio"

    @property
    def rival_model(self) -> Glm:
        assert self.rival
        return self.model.narrowed(
            self.rival.design.matrix, whole_offset(self.rival.design, self.exposure, self.exposure_is_offset)
        )

    def to_response(self, figures: Array) -> Array:
        """Rows of estimates, errors, lower and upper limits, from η to the mean. One that is impossible is NaN."""
        link, (estimate, se, *ends) = self.model.link, figures
        low, high = self.model.family.predictor_range(link)
        slack = _ON_THE_EDGE * (link.unit or np.abs(self.model.y).mean() ** (-1 if link is INVERSE else 1))
        possible = np.where((estimate < low - slack) | (estimate > high + slack), np.nan, 1)
        mean, lower, upper = possible * link.mean(np.clip([estimate, *ends], low, high))
        slope = possible if link is IDENTITY else np.abs(mean * link.log_mean(estimate).slope)
        return np.array([mean, se * slope, *((upper, lower) if link is INVERSE else (lower, upper))])

    @property
    def binary(self) -> bool:
        return self.model.family.means == (0, 1)

    @property
    def ungrouped(self) -> bool:
        return self.binary and self.sizes.max() == 1

    @property
    def single_events(self) -> bool:
        """Whether each row says only whether an event happened, so that its variance follows from its mean."""
        y, means = self.design.response, self.model.family.means
        counted = self.sizes.max() == 1 if self.binary else means[0] == 0 and self.model.family is not GAMMA
        return bool(counted and ((y == 0) | (y == 1)).all())

    @property
    def quantity(self) -> str:
        """What the inverse link gives, as "rate of incidents"."""
        if self.binary or self.exposure:
            return f"{'probability' if self.binary else 'rate'} of {outcome(self.design)}"
        return mean_of(self.design)

    @property
    def scale(self) -> str:
        coding = coding_notes(self.design)
        if self.binary:
            coding = [f"A success is {self.design.response_name} = 1."] * (self.single_events and not coding)
        return " ".join([f"The family is {self.model.family.name}, and the formula models the {self.linear}.", *coding])

    def names(self, fit: GlmFit) -> list[str]:
        return [self.design.names[column] for column in fit.kept]

    def warnings(self, fit: GlmFit) -> list[Notice]:
        """Of estimates that are biased or at infinity, and of the columns and rows left out."""
        crowded = self._crowding(fit)
        return [
            *([crowded.warning(fit.reduced)] if crowded else []),
            *[Notice(code="infinite-estimate", message=self._separation(fit))] * bool(fit.separated.any()),
            *(doubtful_counts(self.design, self.sizes) if self.binary else []),
            *aliased_warnings(self.design, fit.aliased),
            *(notice for size, count in self.empty.items() for notice in empty_rows(count, size)),
            *rows_left_out(self.design.left_out - sum(self.empty.values())),
        ]

    def lead(self, fit: GlmFit, estimate: Array, limits: Array, method: str) -> str:
        """A sentence on estimates that are biased or infinite, or else on one effect, as people speak of it."""
        return with_event(self._lead(fit, estimate, limits, method), self.design)

    def _lead(self, fit: GlmFit, estimate: Array, limits: Array, method: str) -> str:
        names, head, crowded = self.names(fit), headline(self.design, fit.kept), self._crowding(fit)
        if crowded and not fit.reduced and (head.place is None or math.isfinite(estimate[head.place])):
            return crowded.sentence
        if lost := infinite_lead(names, estimate, limits, method):
            return lost
        if head.place is None:
            return head.preface
        return head.sentence(*self._spoken(head, np.array([estimate[head.place], *limits[head.place]])), method)

    def _spoken(self, head: Headline, figures: Array) -> tuple[str, list[float]]:
        """What a coefficient and its limits measure, and their values on that scale."""
        link, quantity = self.model.link, self.quantity
        if not head.is_change:
            value, *ends = link.mean(np.maximum(figures, 0) if link.name == "inverse" else figures)
            return f"{quantity} is", [value, *(ends[::-1] if link.name == "inverse" else ends)]
        if link.name not in ("logit", "log") or abs(figures[0]) > LARGEST_LOG:
            return f"{self.linear} changes by", list(figures)
        subject = f"odds of {outcome(self.design)} are" if link.name == "logit" else f"{quantity} is"
        return f"{subject} multiplied by", list(np.exp(figures))

    def _crowding(self, fit: GlmFit) -> Crowding | None:
        return (
            crowding(self.design, float(self.sizes @ self.counts), fit.dispersion, fit.estimate / fit.se)
            if self.binary
            else None
        )

    @property
    def linear(self) -> str:
        link = self.model.link.name
        return self.quantity if link == "identity" else f"{link} of the {self.quantity}"

    def _separation(self, fit: GlmFit) -> str:
        rows = plural(self.counts @ fit.separated, "row")
        message = f"The data are separated: {rows} can be fitted exactly by sending coefficients to infinity."
        if np.isfinite(fit.estimate).any():
            message += " The finite estimates are their limits, and come from the other rows."
        if np.isnan(fit.estimate).any():
            message += NO_LIMIT
        return message


def whole_offset(design: Design, exposure: Sizes | None, in_offset: bool) -> Array | None:
    """The formula's, with the log of the exposure if that goes `in_offset`."""
    if not (exposure and in_offset):
        return design.offset
    return np.log(exposure.values) + (0 if design.offset is None else design.offset)

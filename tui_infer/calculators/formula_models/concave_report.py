"""What `survival` and `glm`'s `strata` share: from a design and its `Concave` model to a report of the fit."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Generic, TypeVar

import numpy as np

from tui_infer.calculators.formula_models.coefficients import (
    LARGEST_LOG,
    NO_LIMIT,
    QUICK,
    aliased_warnings,
    coefficient_labels,
    coefficient_table,
    ratio_labels,
    ratio_notes,
    ratio_table,
)
from tui_infer.calculators.formula_models.effects import headline, infinite_lead
from tui_infer.calculators.formula_models.nesting import (
    AGAINST,
    LIKELIHOOD_LABELS,
    Likelihood,
    Rival,
    rise_test,
    with_comparison,
)
from tui_infer.calculators.formula_models.profile_plot import profile_plots
from tui_infer.calculators.profiles import Profiles, paced, read_derived, successive_profiles, with_profiles
from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import Array
from tui_infer.core.concave import Concave, ConcaveFit, fit_concave, greatest, term_test
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.inference import statistics_at_zero
from tui_infer.core.model import Interest, Status
from tui_infer.core.numerics import orthogonalise
from tui_infer.errors import laid_at
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Notice, Record, Report, Table
from tui_infer.report.numbers import percent, plural
from tui_infer.report.plot import Plot

M = TypeVar("M", bound=Concave)

SCALE = "scale"

_LIMITS, _TESTS = 0.6, 0.3  # shares of the work


@dataclass(frozen=True)
class Analysis(Generic[M]):
    """`build` makes a design's model, with all of its columns. Where it conditions, the intercept is then aliased."""

    design: Design
    rival: Rival | None
    build: Callable[[Design], M]
    ratio: str  # what the exponential of a coefficient is called
    subject: str  # what that multiplies, as "hazard is"
    cause: str  # of infinite estimates
    conditioned: str = ""  # the sets within which rows are compared, if the model has no intercept

    @cached_property
    def model(self) -> M:
        return self.build(self.design)

    @property
    def names(self) -> list[str]:
        """Of the coefficients that are not aliased."""
        return [self.design.names[column] for column in self.model.basis.kept]

    @property
    def aliased(self) -> list[int]:
        return [column for column in self.model.basis.aliased if column or not self.conditioned]

    def reports(
        self,
        derive: Mapping[str, str] | None,
        level: float,
        finish: Callable[[Report, Profiles[ConcaveFit[M]]], Report],
    ) -> Iterator[Report]:
        """The estimates, then their limits and then the tests. `finish` adds what is the calculator's own."""
        scale = next(name for name in (SCALE, "sigma", "scale of log time") if name not in self.design.names)
        names = self.names + [scale] * self.model.scales
        derived = read_derived(derive, names, aliased=[self.design.names[column] for column in self.aliased])
        if large := self.design.matrix.size > QUICK:
            yield Report(f"Fitting the model to {plural(len(self.design.matrix), 'row')}.", progress=0.0)

        def makers() -> Iterator[Callable[[], Report]]:
            def make(progress: float) -> Report:
                report = self._report(found, statistics, terms)
                return replace(finish(report, found), progress=progress)

            statistics = np.full(len(self.names), np.nan)
            terms: dict[str, Record] = {}
            for found in successive_profiles(fit_concave(self.model), names, derived, level):
                yield partial(make, _LIMITS * found.progress)
            for done in self._test(found.fit, statistics, terms):
                yield partial(make, _LIMITS + _TESTS * done)
            yield lambda: self._compared(make(1.0), found.fit)

        yield from paced(makers(), lambda make: make(), slow=large)

    def _test(self, fit: ConcaveFit[M], statistics: Array, terms: dict[str, Record]) -> Iterator[float]:
        """Fill in the tests of the coefficients and of the terms, and tell what share is done."""
        containing, interests = self.design.containing, [Interest.parameter(j) for j in range(len(fit.kept))]
        steps = len(interests) + len(containing)
        for done, (place, statistic) in enumerate(statistics_at_zero(fit, interests), 1):
            statistics[place] = statistic
            yield done / steps
        for name, without in containing.items():
            columns = self.design.terms[name]
            if len(columns) == 1 and not without and not self.aliased:  # it is that coefficient's own test
                terms[name] = rise_test(statistics[fit.kept.index(columns[0])], 1)
            else:
                terms[name] = rise_test(*term_test(self.model, fit, columns, without))
            yield (len(interests) + len(terms)) / steps

    def _report(self, found: Profiles[ConcaveFit[M]], statistics: Array, terms: Table) -> Report:
        fit, names, method = found.fit, self.names, f"{percent(found.level)} profile interval"
        estimate, se, limits = (each[: len(names)] for each in (fit.estimate, fit.se, found.limits))
        lower, upper = limits.T
        coefficients = coefficient_table(
            names, estimate=estimate, se=se, lower=lower, upper=upper, p_value=ChiSquared(1).sf(statistics)
        )
        ratios = ratio_table(self.design, fit.kept, estimate, limits)
        report = Report(
            infinite_lead(names, estimate, limits, method) or self._lead(fit, limits, method),
            values={"n": self.design.cases, **Likelihood(fit.loglik, len(fit.estimate)).values},
            tables={"coefficients": coefficients, "ratios": ratios, "terms": terms},
            warnings=self._warnings(fit),
            labels={
                **coefficient_labels(found.level, "profile"),
                **LIKELIHOOD_LABELS,
                "n": "rows used",
                **ratio_labels(self.ratio, method),
                "terms": "term, given the others",
                "terms/statistic": "LR χ²",
            },
            notes=ratio_notes(self.design),
            plots=lambda: self._plots(found),
        )
        return with_profiles(report, found, "coefficients")

    def _lead(self, fit: ConcaveFit[M], limits: Array, method: str) -> str:
        """Nothing, if the formula has no terms."""
        if not self.design.containing:
            return ""
        head = headline(replace(self.design, matrix=self.model.comparisons.matrix), fit.kept)
        if head.place is None or not head.is_change:
            return head.preface
        figures = np.array([fit.estimate[head.place], *limits[head.place]])
        if abs(figures[0]) > LARGEST_LOG:
            return head.sentence(f"log {self.ratio} is", figures.tolist(), method)
        return head.sentence(f"{self.subject} multiplied by", np.exp(figures).tolist(), method)

    def _warnings(self, fit: ConcaveFit[M]) -> list[Notice]:
        plain = orthogonalise(self.design.matrix).aliased if self.aliased else ()
        warnings = aliased_warnings(self.design, [column for column in self.aliased if column in plain])
        if lost := [self.design.names[column] for column in self.aliased if column not in plain]:
            message = (
                f"{listed(lost)} {'is' if len(lost) == 1 else 'are'} aliased, and left out. Whatever is constant "
                f"within each {self.conditioned}, given the columns before it, cancels from the likelihood."
            )
            warnings.append(Notice(code="aliased", message=message))
        if fit.status is Status.INFINITE:
            message = f"{self.cause}, so the likelihood rises for ever as coefficients go to infinity."
            message += " The finite estimates are their limits." * bool(np.isfinite(fit.estimate).any())
            message += NO_LIMIT * bool(np.isnan(fit.estimate).any())
            warnings.insert(0, Notice(code="infinite-estimate", message=message))
        return warnings

    def _plots(self, found: Profiles[ConcaveFit[M]]) -> list[Plot]:
        fit, names = found.fit, self.names
        return profile_plots(fit, names, fit.model.matrix, found.limits[: len(names)], found.level)

    def _compared(self, report: Report, fit: ConcaveFit[M]) -> Report:
        if not self.rival:
            return report
        with laid_at(AGAINST.name, always=True):
            loglik = greatest(model := self.build(self.rival.design))
        rival = self.rival
        if self.conditioned:  # the two are related only through what the likelihood can see of them
            rival = Rival(self._as_compared(rival.design), self._as_compared(self.design))
        likelihood = Likelihood(loglik, len(model.basis.kept) + model.scales)
        return with_comparison(
            report, rival, likelihood, rise_test(max(2 * (fit.loglik - loglik), 0), rival.df), "LR χ²"
        )

    def _as_compared(self, design: Design) -> Design:
        model = self.build(design)
        offset = model.with_matrix(model.offset[:, None]).comparisons.matrix[:, 0]
        return replace(design, matrix=model.comparisons.matrix[:, list(model.basis.kept)], offset=offset)


def with_intercept(build: Callable[[str], Design], formula: str) -> Design:
    """A model that conditions on its intercepts has them whatever the formula says, so factors have contrasts."""
    design = build(formula)
    return design if design.has_intercept else build(f"{formula} + 1")

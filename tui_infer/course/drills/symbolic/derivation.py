"""The formulas of one model, each worked out when a solution first needs it."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import sympy as sp

from tui_infer.core.arrays import Array
from tui_infer.course.drills.model import Model
from tui_infer.course.drills.symbolic import formulas
from tui_infer.course.drills.symbolic.formulas import THETA, Formula, N, Total, Y, from_tree, separated, summed, tidy
from tui_infer.course.drills.symbolic.recognising import recognised
from tui_infer.course.drills.symbolic.writing import Writer
from tui_infer.course.drills.worked import NoClosedForm
from tui_infer.expressions import Expression, compile_together, parse

_SHORT = 2  # operations, in a formula that is worth putting in place of a sum


@dataclass(frozen=True, eq=False)
class Derivation:
    """It also lends the skills what they need of SymPy, so that they do not import it."""

    model: Model
    _integrals: dict[tuple[Formula, bool], Formula] = field(default_factory=dict, init=False)

    theta, y, n = THETA, Y, N
    tidy, summed, solutions = staticmethod(tidy), staticmethod(summed), staticmethod(formulas.solutions)

    @staticmethod
    def symbol(text: str) -> Formula:
        return sp.Symbol(text, real=True)

    @cached_property
    def write(self) -> Writer:
        return Writer(self.model.samples[-1])

    def formula(self, tree: Expression) -> Formula:
        samples = self.model.samples[-1]
        return from_tree(tree, {"y": samples.y, "theta": samples.theta[:, None]})

    def fall(self, top: Formula, null: Formula) -> Formula:
        """2{l(top) − l(null)}. In an exponential family, the likelihood equation gives the sum in terms of θ̂."""
        loglik = self.loglik
        if self.is_exponential and not self.statistics[0].is_Add:
            (t,) = self.statistics
            fitted = N * self.mean(t).subs(THETA, top)
            loglik = loglik.subs(Total(t), fitted) if sp.count_ops(fitted) <= _SHORT else loglik
        parts = [
            sign * 2 * term.subs(THETA, at) for sign, at in ((1, top), (-1, null)) for term in sp.Add.make_args(loglik)
        ]
        return formulas.with_ratios(parts)

    def rise(self, null: Formula, alternative: Formula, data_only: bool = False) -> Formula:
        """l(alternative) − l(null), perhaps without its terms that are free of the data."""
        terms = [term for term in sp.Add.make_args(self.loglik) if term.has(Total) or not data_only]
        return formulas.with_ratios(
            [sign * term.subs(THETA, at) for sign, at in ((1, alternative), (-1, null)) for term in terms]
        )

    def law_of_extreme(self, side: int) -> str:
        """A sentence on T, the likelihood's one edge, in a model whose density is a product of parts in y and in θ."""
        density = self.formula(self.model.density)
        chance = self.write(sp.powsimp(tidy(density / density.subs(THETA, self.symbol("x")))))
        sign = "≥" if side else "≤"
        return (
            f"T {sign} x just when all n observations lie in the support for θ = x. Each does with chance {chance}, "
            f"so P(T {sign} x) is the nth power of that."
        )

    def moments_of_extreme(self) -> tuple[Formula, Formula]:
        """The mean and variance of T, if that is θ plus an exponential variable, or θ times a power of a uniform."""
        rate, power = N * self.unit_score, -N * sp.cancel(THETA * self.unit_score)
        if not rate.has(THETA):
            return THETA + 1 / rate, 1 / rate**2
        if power.has(THETA):
            raise NoClosedForm
        return tidy(power * THETA / (power + 1)), tidy(power * THETA**2 / ((power + 1) ** 2 * (power + 2)))

    def posterior(self, family: str) -> tuple[Formula, Formula, Formula]:
        """The kernel and the parameters, from a prior of that family with parameters a and b."""
        a, b, loglik = self.symbol("a"), self.symbol("b"), sp.expand(self.loglik, log=False)
        power = loglik.coeff(sp.log(THETA))
        if family == "normal":
            linear, precision = a / b + loglik.coeff(THETA), 1 / b - 2 * loglik.coeff(THETA, 2)
            kernel = sp.exp(linear * THETA - sp.Mul(precision, THETA**2, sp.S.Half))
            return kernel, tidy(sp.cancel(linear / precision)), tidy(sp.cancel(1 / precision))
        if family == "Pareto":
            return THETA ** (power - a - 1), a - power, sp.Max(b, *self.edges[0], evaluate=False)
        if family == "beta":
            other = loglik.coeff(sp.log(1 - THETA))
            return THETA ** (a + power - 1) * (1 - THETA) ** (b + other - 1), a + power, b + other
        if family == "gamma":
            rate = b - loglik.coeff(THETA)
            return THETA ** (a + power - 1) * sp.exp(-THETA * rate), a + power, rate
        scale = b - loglik.coeff(THETA, -1)
        return THETA ** (power - a - 1) * sp.exp(-scale / THETA), a - power, scale

    def flux(self, side: int) -> Formula:
        """As the law's."""
        support, density, typical = self.model.support, self.formula(self.model.density), self.model.law.thetas[1]
        ends = [(self.formula(end), sign) for end, sign in ((support.low, -1), (support.high, 1)) if end.symbols]
        rates = [density.subs(Y, end) * end.diff(THETA) * sign * (-1) ** side for end, sign in ends]
        return tidy(sp.Add(*(rate for rate in rates if rate.subs(THETA, typical).is_positive)))

    def of_means(self, formula: Formula) -> Formula:
        """With ȳ for Σyᵢ/n, if that is no longer."""
        return min([tidy(formula.subs(Total(Y), N * self.symbol("ȳ"))), tidy(formula)], key=sp.count_ops)

    def root(self, formula: Formula) -> Formula:
        """The square root of a positive function of θ, factor by factor."""
        roots = []
        for factor in sp.Mul.make_args(sp.factor(formula).as_independent(THETA, as_Add=False)[1]):
            base, power = factor.as_base_exp()
            signs = {bool(base.subs(THETA, theta).is_positive) for theta in self.model.law.tried}
            roots.append((sp.Abs(base) if len(signs) > 1 else base if True in signs else -base) ** (power / 2))
        return sp.Mul(*roots)

    @cached_property
    def _terms(self) -> list[Formula]:
        """Those of the log density."""
        whole = self.formula(self.model.log_density).replace(
            sp.log, lambda u: sp.log(u) if u.could_extract_minus_sign() else sp.expand_log(sp.log(u), force=True)
        )
        return [part for term in sp.Add.make_args(whole) for part in _over_logarithms(term)]

    @cached_property
    def log_density(self) -> Formula:
        constant, rest = sp.Add(*self._terms).as_independent(THETA, Y, as_Add=True)
        if constant.is_Add:
            factor, logs = sp.factor_terms(constant).as_coeff_Mul()
            constant = factor * sp.logcombine(logs)
        return rest + constant

    @cached_property
    def loglik_as_summed(self) -> Formula:
        """Without the terms that are free of θ."""
        return _gathered(sp.Add(*(summed(term) for term in self._terms if term.has(THETA))))

    @cached_property
    def products(self) -> dict[Formula, Formula] | None:
        """The log density as {t(y): φ(θ)}, with 1 for the term in θ alone; or None if it does not come apart so."""
        found: dict[Formula, Formula] = defaultdict(lambda: sp.S.Zero)
        for term in self._terms:
            if (parts := separated(term) if term.has(THETA) else []) is None:
                return None
            for of_theta, of_y in parts:
                found[of_y] += of_theta.as_independent(THETA, as_Add=True)[1]
        merged = {sp.S.One: found.pop(sp.S.One, sp.S.Zero)}
        for t, phi in found.items():
            like = next((each for each in merged if each != 1 and sp.cancel(phi / merged[each]).is_number), None)
            if like is not None:
                combined = like + t * sp.cancel(phi / merged[like])
                merged[combined] = merged.pop(like)
            elif phi != 0:
                merged[t] = phi
        return merged

    @cached_property
    def statistics(self) -> list[Formula]:
        return [t for t in self.products or () if t != 1]

    @property
    def inner_statistic(self) -> Formula:
        """The first whole part of the log likelihood's summand that has y and not θ."""
        parts = sp.preorder_traversal(sp.Add(*(term for term in self._terms if term.has(THETA))))
        return next((each for each in parts if each.has(Y) and not each.has(THETA)), Y)

    @cached_property
    def canonical(self) -> tuple[Formula, Formula, Formula]:
        """φ, t and k."""
        if not self.products or len(self.statistics) != 1:
            raise NoClosedForm
        phi = self.products[self.statistics[0]]
        combined = sp.logcombine(phi, force=True) if phi.is_Add else phi
        return combined, self.statistics[0], -self.products[sp.S.One]

    @cached_property
    def loglik(self) -> Formula:
        """In the sums that the likelihood depends on, if there are a few."""
        if not self.products or not any(each.has(THETA) for each in self.loglik_as_summed.atoms(Total)):
            return self.loglik_as_summed
        alone = sp.Add(*(N * term for term in sp.Add.make_args(self.products[sp.S.One])))
        return alone + sp.Add(*(summed(t) * self.products[t] for t in self.statistics))

    @cached_property
    def score(self) -> Formula:
        return self.slope(self.loglik)

    @cached_property
    def observed(self) -> Formula:
        return self.slope(self.score, sign=-1)

    @property
    def in_observed(self) -> list[Formula]:
        """The statistics whose means are needed for that of j."""
        return [t for t in self.statistics if self.observed.has(*summed(t).atoms(Total))]

    @property
    def has_corners(self) -> bool:
        return any(each.has(THETA) for each in self.loglik.atoms(sp.Abs, sp.Max, sp.Min))

    def slope(self, formula: Formula, sign: int = 1) -> Formula:
        """Its derivative, term by term."""
        return sp.Add(*(tidy(sign * term.diff(THETA)) for term in sp.Add.make_args(formula)))

    @cached_property
    def unit_score(self) -> Formula:
        return tidy(self.log_density.diff(THETA))

    @cached_property
    def is_exponential(self) -> bool:
        return len(self.statistics) == 1 and not self.model.law.moves

    def mean(self, t: Formula) -> Formula:
        """E(t), for t the canonical statistic, or y to a power. The first comes from E(U) = 0."""
        if self.is_exponential and t == self.statistics[0]:
            phi, _, k = self.canonical
            return tidy(k.diff(THETA) / phi.diff(THETA))
        return self._integrated(t, variance=False)

    def variance(self, t: Formula) -> Formula:
        if self.is_exponential and t == self.statistics[0]:
            return tidy(self.mean(t).diff(THETA) / self.canonical[0].diff(THETA))
        try:
            return self._integrated(t, variance=True)
        except NoClosedForm:
            return tidy(self.mean(t**2) - self.mean(t) ** 2)

    def _integrated(self, t: Formula, variance: bool) -> Formula:
        if (t, variance) not in self._integrals:
            self._integrals[t, variance] = self.integral(self._values(t, variance))
        return self._integrals[t, variance]

    def _values(self, t: Formula, variance: bool) -> Array:
        function = compile_together([parse(self.write(t), ["y"])])
        return self.model.law.expect(lambda y, _: function({"y": y})[0], self.model.law.many_thetas, variance)

    def integral(self, values: Array) -> Formula:
        found = recognised(self.model.law.many_thetas, values)
        return found.replace(sp.Abs, lambda u: u) if self.model.law.range[0] >= 0 else found

    @cached_property
    def information(self) -> Formula:
        """For the sample."""
        if self.is_exponential:
            (t,) = self.statistics
            means = {each: N * self.mean(each.args[0]) for each in self.observed.atoms(Total) if each.args[0] == t}
            ways = [N * self.mean(t).diff(THETA) * self.canonical[0].diff(THETA), self.observed.xreplace(means)]
            return min((tidy(each) for each in ways if not each.has(Total)), key=sp.count_ops)
        return N * self.integral(self.model.law.information(self.model.law.many_thetas))

    @cached_property
    def edges(self) -> tuple[list[Formula], list[Formula]]:
        """What θ must be at least, and at most, for the support to hold the sample."""
        bounds: tuple[list[Formula], list[Formula]] = [], []
        support, law = self.model.support, self.model.law
        for side, (end, extreme) in enumerate(((support.low, "min(y)"), (support.high, "max(y)"))):
            if end.symbols:
                roots = self.solutions(self.formula(end) - self.symbol(extreme))[1]
                if len(roots) != 1:
                    raise NoClosedForm
                rises = bool(np.diff(law.ends(law.thetas)[side]).sum() > 0)
                bounds[rises != bool(side)].append(roots[0])
        if support.low.symbols and support.high.symbols and self.formula(support.low) == -self.formula(support.high):
            for each in bounds:
                each[:] = [bound.subs(self.symbol("max(y)"), self.symbol("max(|y|)")) for bound in each[1:]]
        for each, tightest in zip(bounds, (sp.Max, sp.Min), strict=True):
            each[:] = [tightest(*each, evaluate=False)] if each[1:] else each
        return bounds


def _over_logarithms(term: Formula) -> list[Formula]:
    """y (log θ + log y) as two terms."""
    factors = sp.Mul.make_args(term)
    logs = next((each for each in factors if each.is_Add and all(part.has(sp.log) for part in each.args)), None)
    return [term] if logs is None else [term / logs * each for each in logs.args]


def _gathered(formula: Formula) -> Formula:
    """With each logarithm of θ written once."""
    logs = [each for each in formula.atoms(sp.log) if each.has(THETA) and not each.has(Y)]
    return sp.collect(formula, logs) if logs else formula

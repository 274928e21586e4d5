"""Our trees as SymPy's, and the little algebra that a solution needs. No text is ever given to SymPy."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from tui_infer.core.arrays import Array
from tui_infer.course.drills.worked import NoClosedForm
from tui_infer.expressions import Expression

Formula = Any  # SymPy has no type annotations

THETA, Y = sp.Symbol("θ", real=True), sp.Symbol("y", real=True)
N = sp.Symbol("n", positive=True)
_HIGHEST_POWER = 8  # that is multiplied out

_FUNCTIONS: dict[str, Callable[..., Formula]] = {
    **{
        name: getattr(sp, name) for name in ("exp", "log", "sqrt", "sign", "floor", "gamma", "factorial", "beta", "erf")
    },
    **{name: getattr(sp, name) for name in ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "sech", "atanh")},
    "+": sp.Add,
    "*": sp.Mul,
    "^": sp.Pow,
    "/": lambda u, v: u / v,
    "neg": lambda u: -u,
    "min": sp.Min,
    "max": sp.Max,
    "choose": sp.binomial,
    "xlogy": lambda u, v: u * sp.log(v),
    "lgamma": lambda u: sp.log(sp.gamma(u)),
    "lfactorial": lambda u: sp.log(sp.factorial(u)),
    "lchoose": lambda u, v: sp.log(sp.binomial(u, v)),
    "lbeta": lambda u, v: sp.log(sp.gammasimp(sp.gamma(u) * sp.gamma(v) / sp.gamma(u + v))),
    "log1p": lambda u: sp.log(1 + u),
    "log1pexp": lambda u: sp.log(1 + sp.exp(u)),
    "expm1": lambda u: sp.exp(u) - 1,
    "expit": lambda u: 1 / (1 + sp.exp(-u)),
    "shorthand": lambda meaning, *_: meaning,
    "supported": lambda _, log_density: log_density,
}


class Total(sp.Function):  # type: ignore[misc]
    """The sum over the sample of a function of y."""

    is_real = True

    def _eval_derivative(self, symbol: Formula) -> Formula:
        return summed(tidy(self.args[0].diff(symbol)))


def from_tree(node: Expression, typical: Mapping[str, Array]) -> Formula:
    """A size |u| is written u or −u, if u keeps one sign at the `typical` values."""
    if node.head == "number" and not math.isfinite(node.value):
        raise NoClosedForm
    if node.head == "number":
        return {math.pi: sp.pi, math.e: sp.E}.get(node.value) or sp.Rational(Fraction(repr(node.value)))
    if node.head == "symbol":
        return THETA if node.name == "theta" else sp.Symbol(node.name, real=True)
    parts = [from_tree(each, typical) for each in node.operands]
    if node.head == "abs":
        values = node.operands[0].evaluate(typical)
        return parts[0] if not np.any(values < 0) else -parts[0] if not np.any(values > 0) else sp.Abs(parts[0])
    if node.head not in _FUNCTIONS:
        raise NoClosedForm
    return _FUNCTIONS[node.head](*parts)


def summed(formula: Formula) -> Formula:
    """Its sum over the sample, with all that is free of y taken outside."""
    total = sp.S.Zero
    for term in sp.Add.make_args(formula):
        outside, inside = term.as_independent(Y, as_Add=False)
        total += outside * (N if inside == 1 else summed(inside) if inside.is_Add else Total(inside))
    return total


def separated(term: Formula) -> list[tuple[Formula, Formula]] | None:
    """A term as a sum of products of a function of θ and a function of y, if it is one."""
    outside, inside = term.as_independent(Y, as_Add=False)
    if not inside.has(THETA):
        return [each.as_independent(Y, as_Add=False) for part in sp.Add.make_args(inside) for each in [outside * part]]
    if any(power.exp.is_Integer and abs(power.exp) > _HIGHEST_POWER for power in inside.atoms(sp.Pow)):
        return None
    expanded = sp.expand(inside.replace(sp.Abs, lambda u: sp.Abs(sp.factor_terms(u))), force=True, log=False)
    parts = [(outside * each).as_independent(Y, as_Add=False) for each in sp.Add.make_args(expanded)]
    return None if any(of_y.has(THETA) for _, of_y in parts) else parts


@lru_cache(maxsize=1000)
def tidy(formula: Formula, factored: bool = False) -> Formula:
    """The shortest of a few ways to write it. What is inside a sum over the sample is left alone."""
    hidden = {each: sp.Dummy(real=True) for each in formula.atoms(Total)}
    plain = formula.xreplace(hidden)
    ways = [sp.factor(plain), sp.factor_terms(sp.together(plain))]
    best = min(ways if factored else [*ways, plain], key=sp.count_ops)
    return best.xreplace({dummy: each for each, dummy in hidden.items()})


def with_ratios(terms: list[Formula]) -> Formula:
    """The sum of these, with each difference of two logarithms as the logarithm of a ratio."""
    logs: dict[Formula, Formula] = {}
    rest = sp.S.Zero
    for term in terms:
        log = next((each for each in sp.Mul.make_args(term) if isinstance(each, sp.log)), None)
        if log is None:
            rest += term
        elif -term / log in logs:
            logs[-term / log] /= log.args[0]
        else:
            logs[term / log] = logs.get(term / log, 1) * log.args[0]
    return tidy(rest) + sp.Add(*(tidy(weight) * sp.log(ratio) for weight, ratio in logs.items()))


def solutions(equation: Formula) -> tuple[Formula, list[Formula]]:
    """An equation cleared of fractions, and its roots, if it is at worst a quadratic in a simple function of θ."""
    if any(each.has(THETA) for each in equation.atoms(Total)):
        return equation, []
    hidden = {each: sp.Dummy(real=True) for each in equation.atoms(Total)}
    shown, x = {dummy: each for each, dummy in hidden.items()}, sp.Dummy(positive=True)
    scales: list[tuple[Formula, Callable[[Formula], Formula]]] = [
        (x, lambda root: root),
        (sp.log(x), lambda root: sp.log(root)),
        (x**2, lambda root: root**2),
        (sp.exp(x), lambda root: sp.exp(root)),
    ]
    for theta, back in scales:
        above = sp.numer(sp.together(sp.expand(equation.xreplace(hidden).subs(THETA, theta), force=True)))
        if not above.is_polynomial(x) or not above.has(x):
            continue
        factors = [each for each, _ in sp.factor_list(above, x)[1] if each.free_symbols - {x, N}]
        if len(factors) != 1:
            continue
        (power,), polynomial = sp.Poly(factors[0], x).deflate()
        if polynomial.degree() <= 2:
            roots = [back(root ** sp.Rational(1, power)).xreplace(shown) for root in _roots(*polynomial.all_coeffs())]
            roots += [-root for root in roots if theta == x and power % 2 == 0]
            return (factors[0].subs(x, THETA) if theta == x else equation).xreplace(shown), roots
    return equation, []


def _roots(*coefficients: Formula) -> list[Formula]:
    if len(coefficients) == 2:
        return [tidy(-coefficients[1] / coefficients[0])]
    a, b, c = coefficients
    root = sp.sqrt(sp.expand(b**2 - 4 * a * c))
    return [sp.Mul(sign * root - b, 1 / (2 * a)) for sign in (1, -1)]

"""The way to a best unbiased estimator: a function of the complete statistic whose mean is known, rescaled."""

from collections.abc import Callable, Iterator

import sympy as sp

from tui_infer.course.drills.symbolic.derivation import Derivation
from tui_infer.course.drills.symbolic.formulas import THETA, Formula, N, Y, summed, tidy
from tui_infer.course.drills.worked import Move, NoClosedForm

_CONCLUSION = "So this function of it is unbiased, and by Lehmann and Scheffé's theorem it is the best:"
_Guess = tuple[str, Formula, Formula]  # what is known of the statistic's law; a function of it; and that one's mean


def from_extreme(algebra: Derivation, psi: Formula, side: int) -> Iterator[Move]:
    write, (edge,), x = algebra.write, algebra.edges[side], algebra.symbol("x")
    score = algebra.unit_score
    yield Move(
        f"So T = {write(edge)} is sufficient. {algebra.law_of_extreme(side)} T is complete: write E{{h(T)}} = 0 as an "
        "integral with θ in its limit, and differentiate, to find that h = 0."
    )
    best = tidy(psi - psi.diff(THETA) / (N * score), factored=score.has(THETA))
    shift, factor = _in_terms_of(best, psi)
    if not sp.Tuple(shift, factor).has(THETA):
        guess = write(psi.subs(THETA, edge))
        yield Move("Integrating against its density,", f"E({guess}) = {write(tidy((psi - shift) / factor))}")
    else:
        yield Move(
            "Write E{δ(T)} = ψ as an integral, multiply through to leave θ only in its limit, and differentiate. "
            f"That gives δ(x) = {write(best.subs(THETA, x))}."
        )
    yield Move(_CONCLUSION, f"δ = {write(best.subs(THETA, edge))}")


def from_total(algebra: Derivation, psi: Formula, form: str) -> Iterator[Move]:
    write, t = algebra.write, algebra.canonical[1]
    total, mean, variance = summed(t), algebra.mean(t), algebra.variance(t)
    yield Move(
        f"This is an exponential family whose canonical parameter fills an interval, so {write(total)} is complete "
        "and sufficient. The score has mean zero, which shows that",
        f"E({write(t)}) = {write(mean)}",
    )
    if form == "linear":
        guess, expected = total / N, mean
    elif form == "quadratic":
        yield Move(
            "Its variance is the slope of that mean in the canonical parameter:", f"var({write(t)}) = {write(variance)}"
        )
        square = tidy(N * variance + N**2 * mean**2)
        yield Move("A mean square is the variance plus the squared mean:", f"E({write(total**2)}) = {write(square)}")
        weight = _slope(_slope(psi, mean), mean) / _slope(_slope(square, mean), mean)
        shift, factor = _in_terms_of(psi - weight * square, N * mean)
        best = tidy(shift + factor * total + tidy(weight) * total**2, factored=True)
        yield Move(f"Combine the two means so as to leave just {write(psi)}. {_CONCLUSION}", f"δ = {write(best)}")
        return
    else:
        known, guess, expected = _GUESSES[form](algebra, t, psi)
        yield Move(known, f"E({write(guess)}) = {write(expected)}")
    shift, factor = _in_terms_of(psi, expected)
    best = shift + sp.powsimp(factor * guess, combine="exp")
    yield Move(_CONCLUSION, f"δ = {write(algebra.of_means(best) if form == 'linear' else best)}")


def _slope(formula: Formula, other: Formula) -> Formula:
    """Of one function of θ in another."""
    return sp.cancel(sp.powsimp(sp.cancel(formula.diff(THETA) / other.diff(THETA)), force=True))


def _in_terms_of(formula: Formula, other: Formula) -> tuple[Formula, Formula]:
    """The α and β of α + β × other."""
    factor = _slope(formula, other)
    return tidy(sp.cancel(formula - factor * other)), tidy(factor)


def _gamma(algebra: Derivation, t: Formula, psi: Formula) -> _Guess:
    write, mean, variance = algebra.write, algebra.mean(t), algebra.variance(t)
    reach = sp.cancel(2 * variance / _slope(variance, mean))  # of the mean from the origin
    sign = 1 if reach.subs(THETA, algebra.model.law.thetas[1]) > 0 else -1
    shape, total = sp.cancel(reach**2 / variance), sign * summed(t - sp.expand(sp.cancel(mean - reach)))
    scale, power = (
        tidy(sign * reach / shape),
        1 + sp.cancel(reach * _slope(_slope(psi, mean), mean) / _slope(psi, mean)),
    )
    if not power.is_number:
        raise NoClosedForm
    ratio = sp.gamma(N * shape + power) / sp.gamma(N * shape)
    expected = sp.powdenest(scale**power, force=True) * (tidy(sp.expand_func(ratio)) if power.is_Integer else ratio)
    known = (
        f"{write(total)} is gamma, with shape k = {write(N * shape)} and scale s = {write(scale)}. Its power p "
        "therefore has mean sᵖ Γ(k + p)/Γ(k):"
    )
    return known, total**power, expected.replace(sp.Abs, lambda u: u)


def _count(algebra: Derivation, t: Formula) -> tuple[Formula, Formula, Formula]:
    """The total number of steps from the lowest value, with the mean and variance of one observation's."""
    low = algebra.formula(algebra.model.support.low)
    start, step = t.subs(Y, low), t.subs(Y, low + int(algebra.model.law.step)) - t.subs(Y, low)
    return summed(sp.expand((t - start) / step)), (algebra.mean(t) - start) / step, algebra.variance(t) / step**2


def _poisson(algebra: Derivation, t: Formula, psi: Formula) -> _Guess:
    total, mean, _ = _count(algebra, t)
    rate = _slope(psi, mean) / psi
    known = (
        f"K = {algebra.write(total)} is Poisson with mean m = {algebra.write(N * mean)}, "
        "and E(s^K) = exp{m(s − 1)}. So"
    )
    return known, (1 + rate / N) ** total, sp.exp(rate * mean)


def _negative_binomial(algebra: Derivation, t: Formula, _: Formula) -> _Guess:
    total, mean, variance = _count(algebra, t)
    successes, chance = N * sp.cancel(mean**2 / (variance - mean)), tidy(sp.cancel(mean / variance))
    known = (
        f"K = {algebra.write(total)} is negative binomial: the failures before success number r = "
        f"{algebra.write(successes)}, when each trial has the chance {algebra.write(chance)}. Dividing its "
        "probabilities by K + r − 1 leaves a multiple of those for r − 1, which sum to 1. So"
    )
    return known, 1 / (total + successes - 1), chance / (successes - 1)


def _normal(algebra: Derivation, t: Formula, psi: Formula) -> _Guess:
    mean, average = algebra.mean(t), algebra.of_means(summed(t) / N)
    rate = _slope(psi, mean) / psi
    known = f"{algebra.write(average)} is normal, and a normal Z has E{{exp(Z)}} = exp{{E(Z) + var(Z)/2}}. So"
    return known, sp.exp(rate * average), sp.exp(rate * mean + rate**2 * algebra.variance(t) / (2 * N))


_GUESSES: dict[str, Callable[[Derivation, Formula, Formula], _Guess]] = {
    "gamma": _gamma,
    "Poisson": _poisson,
    "negative binomial": _negative_binomial,
    "normal": _normal,
}

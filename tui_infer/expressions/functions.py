"""The functions and constants of the language: their names, values and derivatives."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from tui_infer.core.arrays import Array

Operation = Callable[..., Array]


@dataclass(frozen=True)
class Function:
    """`partials` has the derivative in each argument, written in terms of the arguments u and v."""

    operation: Operation
    partials: tuple[str, ...]


def _special(name: str) -> Operation:
    """A function from scipy.special, which is slow to import, so that waits for the first call."""
    return lambda *arguments: getattr(import_module("scipy.special"), name)(*arguments)


def _xlogy(u: Array, v: Array) -> Array:
    return np.where((u == 0) & (v >= 0), 0.0, u * np.log(v))


_gamma, _lgamma, _lbeta, _polygamma = map(_special, ["gamma", "gammaln", "betaln", "polygamma"])
_IN_TOTAL, _IN_CHOSEN = "(digamma(u + 1) - digamma(u - v + 1))", "(digamma(u - v + 1) - digamma(v + 1))"
_IN_FIRST, _IN_SECOND = "(digamma(u) - digamma(u + v))", "(digamma(v) - digamma(u + v))"

FUNCTIONS = {
    "exp": Function(np.exp, ("exp(u)",)),
    "expm1": Function(np.expm1, ("exp(u)",)),
    "log": Function(np.log, ("1/u",)),
    "log1p": Function(np.log1p, ("1/(1 + u)",)),
    "log1pexp": Function(lambda u: np.logaddexp(0, u), ("expit(u)",)),
    "log2": Function(np.log2, ("1/(u log(2))",)),
    "log10": Function(np.log10, ("1/(u log(10))",)),
    "xlogy": Function(_xlogy, ("log(v)", "u/v")),
    "sqrt": Function(np.sqrt, ("1/(2 sqrt(u))",)),
    "abs": Function(np.abs, ("sign(u)",)),
    "cbrt": Function(np.cbrt, ("1/(3 cbrt(u)^2)",)),
    "sign": Function(np.sign, ("0",)),
    "floor": Function(np.floor, ("0",)),
    "ceil": Function(np.ceil, ("0",)),
    "min": Function(np.minimum, ("(1 - sign(u - v))/2", "(1 + sign(u - v))/2")),
    "max": Function(np.maximum, ("(1 + sign(u - v))/2", "(1 - sign(u - v))/2")),
    "sin": Function(np.sin, ("cos(u)",)),
    "cos": Function(np.cos, ("-sin(u)",)),
    "tan": Function(np.tan, ("1 + tan(u)^2",)),
    "sec": Function(lambda u: 1 / np.cos(u), ("sec(u) tan(u)",)),
    "csc": Function(lambda u: 1 / np.sin(u), ("-csc(u) cot(u)",)),
    "cot": Function(lambda u: 1 / np.tan(u), ("-csc(u)^2",)),
    "asin": Function(np.arcsin, ("1/sqrt(1 - u^2)",)),
    "acos": Function(np.arccos, ("-1/sqrt(1 - u^2)",)),
    "atan": Function(np.arctan, ("1/(1 + u^2)",)),
    "atan2": Function(np.arctan2, ("v/(u^2 + v^2)", "-u/(u^2 + v^2)")),
    "sinh": Function(np.sinh, ("cosh(u)",)),
    "cosh": Function(np.cosh, ("sinh(u)",)),
    "tanh": Function(np.tanh, ("4 expit(2u) expit(-2u)",)),
    "sech": Function(lambda u: 1 / np.cosh(u), ("-sech(u) tanh(u)",)),
    "csch": Function(lambda u: 1 / np.sinh(u), ("-csch(u) coth(u)",)),
    "coth": Function(lambda u: 1 / np.tanh(u), ("-csch(u)^2",)),
    "asinh": Function(np.arcsinh, ("1/sqrt(u^2 + 1)",)),
    "acosh": Function(np.arccosh, ("1/sqrt(u^2 - 1)",)),
    "atanh": Function(np.arctanh, ("1/(1 - u^2)",)),
    "logit": Function(_special("logit"), ("1/(u (1 - u))",)),
    "expit": Function(_special("expit"), ("expit(u) expit(-u)",)),
    "gamma": Function(_gamma, ("gamma(u) digamma(u)",)),
    "lgamma": Function(_lgamma, ("digamma(u)",)),
    "digamma": Function(_special("digamma"), ("trigamma(u)",)),
    "trigamma": Function(lambda u: _polygamma(1, u), ("polygamma(2, u)",)),
    "polygamma": Function(_polygamma, ("0", "polygamma(u + 1, v)")),
    "factorial": Function(lambda u: _gamma(u + 1), ("u! digamma(u + 1)",)),
    "lfactorial": Function(lambda u: _lgamma(u + 1), ("digamma(u + 1)",)),
    "choose": Function(_special("binom"), (f"choose(u, v) {_IN_TOTAL}", f"choose(u, v) {_IN_CHOSEN}")),
    "lchoose": Function(lambda u, v: -np.log1p(u) - _lbeta(u - v + 1, v + 1), (_IN_TOTAL, _IN_CHOSEN)),
    "beta": Function(_special("beta"), (f"beta(u, v) {_IN_FIRST}", f"beta(u, v) {_IN_SECOND}")),
    "lbeta": Function(_lbeta, (_IN_FIRST, _IN_SECOND)),
    "erf": Function(_special("erf"), ("2 exp(-u^2)/sqrt(pi)",)),
    "erfc": Function(_special("erfc"), ("-2 exp(-u^2)/sqrt(pi)",)),
    "Phi": Function(_special("ndtr"), ("dnorm(u)",)),
    "logPhi": Function(_special("log_ndtr"), ("exp(-u^2/2 - logPhi(u))/sqrt(2 pi)",)),
    "dnorm": Function(lambda u: np.exp(-u * u / 2) / math.sqrt(math.tau), ("-u dnorm(u)",)),
    "qnorm": Function(_special("ndtri"), ("1/dnorm(qnorm(u))",)),
}

ALIASES = {
    "ln": "log",
    "loge": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctanh": "atanh",
    "artanh": "atanh",
    "arcsinh": "asinh",
    "arsinh": "asinh",
    "arccosh": "acosh",
    "arcosh": "acosh",
    "cosec": "csc",
    "cosech": "csch",
    "sgn": "sign",
    "logistic": "expit",
    "invlogit": "expit",
    "sigmoid": "expit",
    "Beta": "beta",
    "ncr": "choose",
    "Gamma": "gamma",
    "gammaln": "lgamma",
    "binom": "choose",
    "phi": "dnorm",
    "probit": "qnorm",
}
OF_TWO_ARGUMENTS = [name for name in [*FUNCTIONS, *ALIASES] if FUNCTIONS[ALIASES.get(name, name)].partials[1:]]
LETTERS = {"B": "beta", "C": "choose"}  # with two arguments
INVERSES = {"Phi": "qnorm", "logit": "expit", "sin": "asin", "cos": "acos", "tan": "atan", "tanh": "atanh"}
INVERSES |= {"sinh": "asinh", "cosh": "acosh", "expit": "logit", "pnorm": "qnorm"}
# The logarithms of these are computed directly, since the functions themselves soon overflow or underflow.
LOGARITHMS = {"gamma": "lgamma", "factorial": "lfactorial", "choose": "lchoose", "beta": "lbeta", "Phi": "logPhi"}
CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf, "infinity": math.inf, "infty": math.inf}

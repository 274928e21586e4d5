"""A formula as a lecturer would write it, in text that the marker reads."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import sympy as sp

from tui_infer.core.one_parameter import Samples
from tui_infer.course.drills.symbolic.formulas import THETA, Formula, N, Total, Y
from tui_infer.course.drills.worked import NoClosedForm
from tui_infer.expressions import parse

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAMES = {"gamma": "Γ", "binomial": "choose", "Max": "max", "Min": "min", "ceiling": "ceil"}
_CONSTANTS = {"a": 1, "b": 1, "c": 1, "psi": 0.5}  # typical values
_POLYGAMMAS = {0: "digamma", 1: "trigamma"}


@dataclass(frozen=True)
class Writer:
    """A bracket is turned so as to be positive on the `typical` samples: 1 − θ, and not θ − 1."""

    typical: Samples
    y: str = "y"

    def __call__(self, formula: Formula) -> str:
        return _written(self, formula)

    def _sum(self, formula: Formula) -> str:
        if not formula.is_Add:
            return self._product(formula)
        terms = sorted(formula.as_ordered_terms(), key=lambda term: (not term.free_symbols - {Y}, _bulk(term)))
        if len(terms) > 2 and formula.is_polynomial(THETA):
            terms.sort(key=lambda term: -sp.degree(term, THETA))
        texts = [self._product(term) for term in terms]
        first = next((text for text in texts if not text.startswith("−")), texts[0])
        texts.remove(first)
        return first + "".join(f" − {text[1:]}" if text.startswith("−") else f" + {text}" for text in texts)

    def _product(self, formula: Formula) -> str:
        coefficient, factors = _factors(formula)
        negative, above, below = bool(coefficient < 0), [], []
        for base, power in factors:
            if base.is_Add and power.is_Integer and self._reads_backwards(base):
                base, negative = -base, negative ^ bool(power % 2)
            if isinstance(base, Total) and power.is_Integer and self(base.args[0]).startswith("−"):
                base, negative = Total(-base.args[0]), negative ^ bool(power % 2)
            if power.is_number and power < 0:
                below.append((base, -power))
            else:
                above.append((base, power))
        sign, p, q = "−" * negative, abs(coefficient.p), coefficient.q
        if not below and q == 1:
            return sign + self._joined(p, above, alone=True)
        if not below and above and isinstance(above[-1][0], sp.log):
            weight = f"({self._joined(p, above[:-1], alone=False)}/{q})".replace("(1/2)", "½")
            return f"{sign}{weight} {self._power(*above[-1], bare=True)}"
        bottom = self._joined(q, below, alone=False, lowest=True)
        return (
            f"{sign}{self._joined(p, above, alone=False)}/{_bracketed(bottom) if len(below) + (q != 1) > 1 else bottom}"
        )

    def _reads_backwards(self, base: Formula) -> bool:
        """If it takes both signs, then the data or the estimate come first."""
        typical = self.typical
        known = dict.fromkeys(["theta", "theta_hat", "theta0", "theta1", "x"], typical.theta) | _CONSTANTS
        text = Writer(typical)(base)
        if text.startswith("−") or Writer(typical)(-base).startswith("−"):  # all its terms have one sign
            return text.startswith("−")
        if base.has(Y) and not base.has(Total):
            values = parse(text, [*known, "y"]).evaluate(known | {"y": typical.y.T})
        else:
            values = parse(text, known, sample="y").evaluate(known | {"y_i": typical.y})
        if np.any(values < 0) == np.any(values > 0):
            return bool(re.fullmatch("θ₀? − (y|θ̂|ȳ)", text))
        return bool(np.any(values < 0)) and "ψ" not in text

    def _joined(self, number: int, factors: list[tuple[Formula, Formula]], alone: bool, lowest: bool = False) -> str:
        text = str(number) if number != 1 or not factors else ""
        for index, (base, power) in enumerate(factors):
            plain_sum = isinstance(base, Total) and (lowest or not base.has(sp.log, sp.exp))
            piece = self._power(base, power, bare=index == len(factors) - 1 and (alone or plain_sum))
            apart = _is_word(piece) or piece[0].isdigit() or (text.endswith(")") and piece[0] not in "({[")
            apart |= bool(re.search(r"√\w+$", text))
            text += " " * bool(text and apart) + piece
        return text

    def _power(self, base: Formula, power: Formula, bare: bool) -> str:
        """With `bare`, nothing follows it that a logarithm or a sum might seem to take in."""
        text = self._atom(base, bare and power == 1)
        if power == 1:
            return text
        if power == sp.S.Half:
            return f"√{text}" if base.is_Atom or text[0] in "({[" else f"√{_bracketed(text)}"
        if isinstance(base, sp.log | sp.factorial):
            text = _bracketed(text)
        if power.is_Integer:
            return text + str(power).translate(_RAISED)
        return f"{text}^({self(power)})"

    def _atom(self, base: Formula, bare: bool) -> str:
        if base.is_Symbol or base.is_Integer or base in (sp.pi, sp.E):
            return {Y: self.y, sp.pi: "π", sp.E: "e"}.get(base, str(base))
        if isinstance(base, Total):
            inside = base.args[0]
            text = Writer(self.typical, "yᵢ")(inside)
            if inside.is_Mul or inside.is_Add or text[0] in "({[" or "/" in text.split("(")[0]:
                text = _bracketed(text)
            text = f"Σ{' ' * _is_word(text)}{text}"
            return text if bare else _bracketed(text)
        if not base.is_Function:
            if base.is_Atom and not base.is_Rational:
                raise NoClosedForm
            return _bracketed(self(base))
        return self._call(base, bare)

    def _call(self, call: Formula, bare: bool) -> str:
        name, arguments = type(call).__name__, [self(each) for each in call.args]
        if name == "Abs":
            return f"|{arguments[0]}|"
        if name == "factorial":
            return f"{self._atom(call.args[0], bare=False)}!"
        if name == "log" and bare and (call.args[0].is_Symbol or call.args[0].is_Integer or call.args[0] == sp.pi):
            return f"log {arguments[0]}"
        if name == "polygamma" and call.args[0] in _POLYGAMMAS:
            return f"{_POLYGAMMAS[call.args[0]]}({arguments[1]})"
        return f"{_NAMES.get(name, name)}({', '.join(arguments)})"


_written = lru_cache(maxsize=1000)(Writer._sum)


def _place(factor: Formula) -> int:
    """Numbers, n, constants, θ, other letters, brackets, sums, and then functions."""
    base = factor if isinstance(factor, sp.exp) else factor.as_base_exp()[0]
    name = base.name if base.is_Symbol else ""
    tests = [
        base.is_number and base.is_Atom,
        base == N,
        name in ("b", "c"),
        name.startswith(("θ", "ψ")),
        base.is_Symbol,
    ]
    return [*tests, not base.is_Function, isinstance(base, Total), not isinstance(base, sp.log), True].index(True)


def _bracketed(text: str) -> str:
    return f"[{text}]" if "{" in text else f"{{{text}}}" if "(" in text else f"({text})"


def _is_word(text: str) -> bool:
    return bool(re.match("[a-z]{3}", text))


def _bulk(term: Formula) -> int:
    """Short terms come first, and n log θ before the data."""
    return int(sp.count_ops(term)) + 2 * term.has(Total)


def _factors(formula: Formula) -> tuple[Formula, list[tuple[Formula, Formula]]]:
    """A rational coefficient, and bases with their powers in order. Square roots share one sign."""
    coefficient, rest = formula.as_coeff_Mul(rational=True)
    factors = [
        (each, sp.S.One) if isinstance(each, sp.exp) else each.as_base_exp()
        for each in sorted(sp.Mul.make_args(rest), key=_place)
        if each != 1
    ]
    roots = [each for each in factors if abs(each[1]) == sp.S.Half]
    if len(roots) < 2:
        return coefficient, factors
    under = sp.Mul(*(base ** (2 * power) for base, power in roots))
    if any(base.is_Integer for base, _ in roots):
        coefficient, under = sp.sign(coefficient), under * coefficient**2
    root = (1 / under, -sp.S.Half) if sp.numer(under) == 1 else (under, sp.S.Half)
    return coefficient, [*(each for each in factors if each not in roots), root]

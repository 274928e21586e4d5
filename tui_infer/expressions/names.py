"""What a name means: a symbol, a constant, a function, or several of them run together."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from tui_infer.errors import UserError, quoted, unknown
from tui_infer.expressions.families import R_FUNCTIONS, STANDARD
from tui_infer.expressions.functions import ALIASES, CONSTANTS, FUNCTIONS, LETTERS
from tui_infer.expressions.spelling import GREEK, canonical, spelt_out

_LONGEST_RUN = 60
_CALLABLE = {*FUNCTIONS, *R_FUNCTIONS, "pow"}
_BUILT_IN = {name: name for name in [*_CALLABLE, *CONSTANTS]} | ALIASES
_BUILT_IN_ANY_CASE = {name: meaning for name, meaning in _BUILT_IN.items() if name.islower()}
# Other functions are functions only before a bracket, which leaves xlogy free to be x log y, and max to be a symbol.
_NEED_NO_BRACKETS = {"exp", "log", "log2", "log10", "sqrt", "sin", "cos", "tan", "atan", "tanh", "logit", "expit"}
_NEED_NO_BRACKETS |= {"sinh", "cosh", "sech", "csch", "coth", "plogis", "qlogis"}
# Symbols come before these, unless a comma shows the call: where d is a symbol, dexp(x) is d·exp(x).
_GIVE_WAY = R_FUNCTIONS - STANDARD.keys() | {"sec", "csc", "cot", "erf", "pow"}
_DIGITS = re.compile(r"\d+(\.\d+)?")


class UnknownSymbolError(UserError):
    """A name that is none of the symbols declared."""


@dataclass(frozen=True)
class Meaning:
    kind: Literal["symbol", "constant", "function", "number"]
    text: str


def _loose(name: str) -> str:
    """A name without the underscores and dots that join its parts."""
    return re.sub(r"(?<=[^._])[._](?=[^._])", "", spelt_out(name))


def find_symbol(name: str, symbols: Collection[str]) -> str | None:
    """The symbol that `name` spells: itself, or else the only one that differs just in spelling or case."""
    names = Names(symbols)
    return names.same_case(name) or names.any_case(name)


def is_built_in(name: str) -> bool:
    """Whether the name is taken by a function or a constant that does not give way to symbols."""
    meaning = _BUILT_IN.get(_loose(name)) or _BUILT_IN_ANY_CASE.get(_loose(name).lower())
    return meaning is not None and meaning not in _GIVE_WAY


class Names:
    """The names in force in one expression. With no symbols declared (None), any name may be one."""

    def __init__(self, symbols: Collection[str] | None) -> None:
        self._free = symbols is None
        self._symbols = dict.fromkeys(symbols or ())
        self._by_spelling = _unique((_loose(name), name) for name in self._symbols)
        short = {key.replace("epsilon", "eps"): name for key, name in self._by_spelling.items() if "epsilon" in key}
        self._by_spelling = short | self._by_spelling
        self._by_letters = _unique((_loose(name).casefold(), name) for name in self._symbols)

    def same_case(self, name: str) -> str | None:
        return name if name in self._symbols else self._by_spelling.get(_loose(name))

    def any_case(self, name: str) -> str | None:
        return self._by_letters.get(_loose(name).casefold())

    def admits(self, name: str) -> bool:
        return self._free or bool(self.same_case(name) or self.any_case(name))

    def quoted(self, name: str) -> Meaning:
        """A name in backticks is one symbol."""
        found = name if self._free else self.same_case(name) or self.any_case(name)
        if found is None:
            raise self._unknown(name)
        return Meaning("symbol", found)

    def read(self, name: str, arguments: int) -> list[Meaning]:
        """What a run of letters stands for. `arguments` counts those in the brackets that follow, if any do."""
        name = re.sub(r"^(np|numpy|math)\.(?=\w)", "", name) if not self.same_case(name) else name
        if whole := self._one(name, arguments):
            return [whole]
        if not self._free and len(name) <= _LONGEST_RUN and (pieces := self._split(name, arguments)):
            return pieces
        if arguments and name.lower() in _GIVE_WAY:
            return [Meaning("function", name.lower())]
        if self._free:
            return [Meaning("symbol", canonical(name))]
        raise self._unknown(name)

    def _one(self, name: str, arguments: int) -> Meaning | None:
        loose = _loose(name)
        if name in LETTERS and arguments > 1:
            return Meaning("function", LETTERS[name])
        declared, built_in = self.same_case(name), _BUILT_IN.get(loose)
        if not declared and not built_in:
            declared, built_in = self.any_case(name), _BUILT_IN_ANY_CASE.get(loose.lower())
        is_expectation = loose == "E" and (arguments or self._free)  # E(y) is not e·y
        if built_in in CONSTANTS and not declared and not is_expectation:
            return Meaning("constant", built_in)
        # A column called exp leaves exp(…) alone, but gamma(…) is a product where gamma is a symbol.
        if arguments:
            applies = arguments > 1 or not ((declared and loose in GREEK) or built_in in _GIVE_WAY)
        else:
            applies = not declared and built_in in _NEED_NO_BRACKETS
        if built_in in _CALLABLE and applies:
            return Meaning("function", built_in)
        if not declared and not self._free:
            declared = self.any_case(name)
        return Meaning("symbol", declared) if declared else None

    def _split(self, name: str, arguments: int) -> list[Meaning] | None:
        """The reading in fewest pieces. Digits may only follow a function (log2), so that x2 is never x·2."""
        tails: dict[int, list[Meaning]] = {len(name): []}
        for start in reversed(range(len(name))):
            readings = [
                [piece, *tail]
                for end, tail in tails.items()
                if (piece := self._piece(name[start:end], 0 if tail else arguments, last=not tail))
                and (piece.kind == "function" or not tail or tail[0].kind != "number")
            ]
            if readings:
                tails[start] = min(readings, key=_implausibility)
        return tails.get(0)

    def _piece(self, text: str, arguments: int, last: bool) -> Meaning | None:
        if _DIGITS.fullmatch(text):
            return Meaning("number", text)
        meaning = self._one(text, arguments)
        return None if meaning and meaning.text in ("log2", "log10") and not last else meaning  # log2pi

    def _unknown(self, name: str) -> UserError:
        if _BUILT_IN.get(name) in _CALLABLE and name not in GREEK:
            return UserError(f"{name} needs brackets, as in {name}(…).")
        if not self._symbols:
            return UserError(f"{quoted(name)} is not a number or a function, and there are no symbols here.")
        return UnknownSymbolError(unknown("symbol", name, self._symbols).message)


def _implausibility(reading: list[Meaning]) -> tuple[int, int]:
    return len(reading), sum(piece.kind != "symbol" for piece in reading)


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    table: dict[str, str | None] = {}
    for key, name in pairs:
        table[key] = None if key in table else name
    return table

"""Tokens to a tree, by recursive descent.

Where typed mathematics is ambiguous, things written with no space between them hold together: σ²/2n is σ²/(2n), e^2x
is exp(2x) and log 2π is log(2π); but n/2 log x, 1/2(a + b) and x^2y are products.
"""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from tui_infer.errors import UserError, quoted
from tui_infer.expressions.functions import CONSTANTS, FUNCTIONS, INVERSES, LOGARITHMS
from tui_infer.expressions.latex import without_latex
from tui_infer.expressions.names import Names
from tui_infer.expressions.tokens import Token, refuse_if_long, tokenize
from tui_infer.expressions.tree import Expression, apply, number, symbol

DEEPEST = 50
_TALLEST = 2 * DEEPEST
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}
_OPENING = ("(", "[", "{")
_OPERANDS = ("number", "symbol", "constant", "function", "√", *_OPENING)
_EXPONENTIALS = (("constant", "e"), ("function", "exp"))
_TOO_DEEP = f"that is nested more than {DEEPEST} deep. Write it more simply."
_E, _MINUS_ONE = number(math.e), apply("neg", number(1))


@dataclass(frozen=True)
class _Word:
    """A token with its name looked up. An operator's kind is itself; `tight` is for no space before it."""

    kind: str
    text: str
    tight: bool = False


def parse(text: str, symbols: Collection[str] | None = None) -> Expression:
    """Read typed mathematics, or raise a UserError that says why not.

    With `symbols`, only they are allowed, and a run of letters may be a product of them. Without, any name is a symbol.
    """
    refuse_if_long(text)
    words = list(_words(tokenize(without_latex(text)), Names(symbols)))
    if not words:
        raise UserError("there is nothing to read.")
    return _Parser(words).whole()


def _words(tokens: list[Token], names: Names) -> Iterator[_Word]:
    for index, token in enumerate(tokens):
        tight = index > 0 and tokens[index - 1].end >= token.start
        if token.kind == "name":
            for meaning in names.read(token.text, _is_called(tokens[index + 1 : index + 7])):
                yield _Word(meaning.kind, meaning.text, tight)
                tight = True
        elif token.kind == "quoted":
            yield _Word("symbol", names.quoted(token.text).text, tight)
        elif token.text == "∞":
            yield _Word("constant", "inf", tight)
        else:
            yield _Word("number" if token.kind == "number" else token.text, token.text, tight)


def _is_called(following: list[Token]) -> bool:
    ahead = "".join(token.text for token in following)
    return ahead.startswith((*_OPENING, "^-1(", "^(-1)(", "^{-1}("))


class _Parser:
    def __init__(self, words: list[_Word]) -> None:
        self._words = [_Word("end", ""), *reversed(words)]
        self._last = _Word("start", "")
        self._depth = 0
        self._bracket = ""

    @property
    def _next(self) -> _Word:
        return self._words[-1]

    def _take(self, *kinds: str) -> bool:
        found = self._next.kind in kinds
        if found:
            self._last = self._words.pop()
        return found

    def whole(self) -> Expression:
        result = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return result

    def _sum(self) -> Expression:
        terms = [self._signed(self._product)]
        while self._next.kind in ("+", "-"):
            terms.append(self._signed(self._product))
        return _node("+", *terms)

    def _signed(self, unsigned: Callable[[], Expression]) -> Expression:
        negative = False
        while self._take("+", "-"):
            negative ^= self._last.kind == "-"
        return _node("neg", unsigned()) if negative else unsigned()

    def _product(self) -> Expression:
        above, below = [self._power()], []
        while True:
            if self._take("/"):
                below.append(self._signed(self._denominator))
            elif self._take("*") or self._operand_follows():
                if below and len(above) < DEEPEST and above[0].height < DEEPEST:  # keep (n/2)·log x as it was typed
                    above, below = [_node("/", _node("*", *above), _node("*", *below))], []
                above.append(self._signed(self._power))
            else:
                return _node("/", _node("*", *above), _node("*", *below)) if below else _node("*", *above)

    def _operand_follows(self) -> bool:
        if self._next.kind == "number" and self._last.kind == "number":
            raise UserError(f"put an operator between {quoted(self._last.text)} and {quoted(self._next.text)}.")
        return self._next.kind in _OPERANDS or (self._next.kind == "|" and self._bracket != "|")

    def _run(self, joins: Callable[[Expression], bool]) -> Expression:
        """A product of factors with no space between them, for as long as `joins(the last factor)`."""
        factors = [self._power()]
        while self._next.tight and joins(factors[-1]):
            factors.append(self._power())
        return _node("*", *factors)

    def _denominator(self) -> Expression:
        def joins(last: Expression) -> bool:
            if self._next.kind in _OPENING or (self._next.kind, self._next.text) in _EXPONENTIALS:
                return last.head != "number"
            return self._next.kind in ("symbol", "√") or self._next.text in ("sqrt", "pi")

        return self._run(joins)

    def _bare_argument(self) -> Expression:
        if self._next.kind in _OPENING:
            return self._power()
        return self._run(lambda _: self._next.kind == "symbol" or self._next.text == "pi")

    def _power(self) -> Expression:
        self._descend()
        result = self._atom()
        while self._take("!", "%"):
            result = _node("factorial", result) if self._last.kind == "!" else _node("/", result, number(100))
        if self._take("^"):
            exponential = result == _E
            exponent = self._signed(self._bare_argument if exponential else self._power)
            result = _node("exp", exponent) if exponential else _node("^", result, exponent)
        self._depth -= 1
        return result

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST + 1:
            raise UserError(_TOO_DEEP)

    def _atom(self) -> Expression:
        word = self._next
        if self._take("number"):
            return _literal(word.text)
        if self._take("constant"):
            return number(CONSTANTS[word.text])
        if self._take("symbol"):
            return symbol(word.text)
        if self._take("function"):
            return self._call(word.text)
        if self._take("√"):
            return _node("sqrt", self._bracketed()[0] if self._next.kind in _OPENING else self._power())
        if word.kind in _CLOSING:
            inside = self._bracketed()[0]
            return _node("abs", inside) if word.kind == "|" else inside
        raise self._unexpected()

    def _bracketed(self, commas: bool = False) -> list[Expression]:
        self._take(*_CLOSING)
        outer, self._bracket = self._bracket, self._last.kind
        items = [self._sum()]
        while commas and self._take(","):
            items.append(self._sum())
        if not self._take(_CLOSING[self._bracket]):
            if self._next.kind in ("end", *_CLOSING.values()):
                raise UserError(f"{quoted(self._bracket)} is not closed. Add {quoted(_CLOSING[self._bracket])}.")
            raise self._unexpected()
        self._bracket = outer
        return items

    def _call(self, name: str) -> Expression:
        if name in ("log2", "log10") and not self._operand_follows():
            return _node("log", number(float(name.removeprefix("log"))))
        exponent = None
        if self._take("^"):
            self._descend()
            exponent = self._signed(self._atom)
            self._depth -= 1
        if exponent == _MINUS_ONE and name in INVERSES:
            name, exponent = INVERSES[name], None
        bracketed = self._next.kind in _OPENING
        result = _called(name, self._bracketed(commas=True) if bracketed else [self._bare_argument()])
        return _node("^", result, exponent) if exponent else result

    def _unexpected(self) -> UserError:
        word = self._next
        if word.kind == "end":
            return UserError(f"something is missing after {quoted(self._last.text)}.")
        if word.kind == ",":
            return UserError("a comma only separates a function's arguments. Write decimals with a point.")
        if word.kind in (")", "]", "}") and not self._bracket:
            return UserError(f"{quoted(word.text)} closes a bracket that was never opened.")
        place = "at the start" if self._last.kind == "start" else f"after {quoted(self._last.text)}"
        return UserError(f"{quoted(word.text)} cannot come {place}.")


def _literal(text: str) -> Expression:
    if math.isinf(float(text)):
        raise UserError(f"{quoted(text)} is too large: numbers stop at about 1e308.")
    return number(float(text))


def _called(name: str, arguments: list[Expression]) -> Expression:
    first, *rest = arguments
    if name == "log" and len(rest) == 1:
        return _node("/", _node("log", first), _node("log", *rest))
    if name == "log" and not rest and first.head in LOGARITHMS:
        return _node(LOGARITHMS[first.head], *first.operands)
    if name in ("min", "max") and len(rest) > 1:
        half = len(arguments) // 2
        return _node(
            name, *(_called(name, part) if part[1:] else part[0] for part in (arguments[:half], arguments[half:]))
        )
    wanted = len(FUNCTIONS[name].partials)
    if len(arguments) != wanted:
        raise UserError(f"{name} takes {'one argument' if wanted == 1 else 'two arguments'}, not {len(arguments)}.")
    return _node(name, *arguments)


def _node(head: str, *operands: Expression) -> Expression:
    node = apply(head, *operands)
    if node.height > _TALLEST:
        raise UserError(_TOO_DEEP)
    if head in ("^", "exp", "factorial") and not node.symbols and math.isinf(node.evaluate({})):
        first, *rest = (float(each.evaluate({})) for each in operands)
        if first != 0 and all(map(math.isfinite, [first, *rest])):
            raise UserError(f"{quoted(node)} is too large: numbers stop at about 1e308.")
    return node

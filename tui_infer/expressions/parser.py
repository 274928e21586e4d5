"""Words to a tree, by recursive descent.

Where typed mathematics is ambiguous, things written with no space between them hold together: σ²/2n is σ²/(2n), e^2x
is exp(2x) and log 2π is log(2π); but n/2 log x, 1/2(a + b) and x^2y are products. Each such choice is a fork.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache

from tui_infer.errors import UserError, quoted
from tui_infer.expressions.calls import DEEPEST, TOO_DEEP, Argument, called, checked
from tui_infer.expressions.families import R_FUNCTIONS
from tui_infer.expressions.forks import Forks
from tui_infer.expressions.functions import CONSTANTS, INVERSES
from tui_infer.expressions.nodes import Node, apply, number, symbol
from tui_infer.expressions.reductions import per_observation
from tui_infer.expressions.samples import HEADS, PLACES, completed, reduced
from tui_infer.expressions.words import OPENING, Word, ahead_in_term, words

_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}
_OPERANDS = ("number", "symbol", "constant", "function", "reduction", "place", "√", *OPENING)
_EXPONENTIALS = (("constant", "e"), ("function", "exp"))
_E, _ONE, _MINUS_ONE = number(math.e), number(1), apply("neg", number(1))
_Joins = Callable[[Node], bool]  # whether the next word holds together with this factor


def read(text: str, symbols: Collection[str] | None, forks: Forks, sample: tuple[str, ...] = ()) -> Node:
    root = Parser(words(text, None if symbols is None else tuple(symbols), sample), forks, sample).whole()
    return completed(root, sample, symbols or ()) if sample else root


def template(text: str, parts: Mapping[str, Node]) -> Node:
    """One of our own formulas, with `parts` put for its symbols."""
    return _template(text, tuple(parts)).substitute(parts)


@cache
def _template(text: str, symbols: tuple[str, ...]) -> Node:
    return read(text, symbols, Forks())


class Parser:
    def __init__(self, words: tuple[Word, ...], forks: Forks, sample: tuple[str, ...]) -> None:
        self._sample = sample
        self._words = [Word("end", ""), Word("end", ""), *reversed(words)]
        self._turn = forks.turn
        self._last = Word("start", "")
        self._depth = 0
        self._bracket = ""

    @property
    def _next(self) -> Word:
        return self._words[-1]

    @property
    def _after_next(self) -> Word:
        return self._words[-2]

    def _take(self, *kinds: str) -> bool:
        found = self._next.kind in kinds
        if found:
            self._last = self._words.pop()
        return found

    def whole(self) -> Node:
        result = self._expression()
        if self._next.kind != "end":
            raise self._unexpected()
        return result

    def _expression(self) -> Node:
        return self._sum()

    def _sum(self) -> Node:
        terms = [self._signed(self._product)]
        while self._next.kind in ("+", "-"):
            terms.append(self._signed(self._product))
        return checked("+", *terms)

    def _signed(self, unsigned: Callable[[], Node]) -> Node:
        negative = False
        while self._take("+", "-"):
            negative ^= self._last.kind == "-"
        return checked("neg", unsigned()) if negative else unsigned()

    def _product(self) -> Node:
        above, below = [self._power()], []
        while True:
            if self._take("/"):
                below.append(self._signed(self._denominator))
            elif self._take("*") or self._operand_follows():
                if below and len(above) < DEEPEST and above[0].height < DEEPEST:  # keep (n/2)·log x as it was typed
                    above, below = [checked("/", checked("*", *above), checked("*", *below))], []
                above.append(self._signed(self._power))
            else:
                return checked("/", checked("*", *above), checked("*", *below)) if below else checked("*", *above)

    def _operand_follows(self) -> bool:
        if self._next.kind == "number" and self._last.kind == "number":
            raise UserError(f"put an operator between {quoted(self._last.text)} and {quoted(self._next.text)}.")
        return self._next.kind in _OPERANDS or (self._next.kind == "|" and self._bracket != "|")

    def _run(self, joins: _Joins, spaced: bool = True) -> Node:
        """Factors side by side, for as long as they are tight and `joins`. With `spaced`, a space is a fork too."""
        factors = [self._power()]
        while self._operand_follows() and (spaced or self._next.tight):
            if (self._next.tight and joins(factors[-1])) == self._turn():
                break
            factors.append(self._power())
        terms = [checked("*", *factors)]
        if terms == [_ONE] and self._sign_follows() and self._turn():  # nobody divides by 1, so 1/1+x may be 1/(1 + x)
            while self._sign_follows():
                terms.append(self._signed(lambda: self._run(lambda _: True, spaced=False)))
        return checked("+", *terms)

    def _sign_follows(self) -> bool:
        return self._next.tight and self._next.kind in ("+", "-")

    def _maybe_over(self, above: Node) -> Node:
        """The fork at which a part with no brackets takes in the division after it, as log x/2 or a/b/c may."""
        if self._next.kind == "/" and self._turn() and self._take("/"):
            return checked("/", above, self._signed(self._denominator))
        return above

    def _denominator(self) -> Node:
        def joins(last: Node) -> bool:
            if self._next.kind in OPENING or (self._next.kind, self._next.text) in _EXPONENTIALS:
                return last.head != "number"
            return self._next.kind in ("symbol", "place", "√") or self._next.text in ("sqrt", "pi")

        return self._maybe_over(self._run(joins))

    def _bare_argument(self, joins: bool = True, exponent: bool = False) -> Node:
        """What a function, a root or e^ applies to. With `joins`, that runs on through symbols."""
        if self._next.kind in OPENING:
            return self._power()
        if self._after_next.kind == "^" and self._next.kind != "function" and self._turn():  # log x^2 as (log x)²
            return self._atom()
        kinds = ("symbol", "place", "reduction") if exponent else ("symbol", "place")
        return self._maybe_over(self._run(lambda _: joins and (self._next.kind in kinds or self._next.text == "pi")))

    def _exponent(self) -> Node:
        if self._next.kind in OPENING:
            return self._power()
        if self._after_next.kind == "^" and self._next.kind != "function" and self._turn():  # a^b^c as (a^b)^c
            return self._atom()
        exponent = self._run(lambda _: False, spaced=False)
        fraction = self._next.tight and (exponent != number(2) or self._after_next.kind == "number")  # but not σ^2/n
        return self._maybe_over(exponent) if fraction else exponent

    def _power(self) -> Node:
        self._descend()
        result = self._suffixed(self._atom())
        self._depth -= 1
        return result

    def _suffixed(self, atom: Node) -> Node:
        while self._take("!", "%"):
            atom = checked("factorial", atom) if self._last.kind == "!" else checked("/", atom, number(100))
        return self._raised(atom)

    def _raised(self, base: Node) -> Node:
        while self._take("^"):
            if base == _E:
                base = checked("exp", self._signed(lambda: self._bare_argument(exponent=True)))
            else:
                base = checked("^", base, self._signed(self._exponent))
        return base

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST + 1:
            raise UserError(TOO_DEEP)

    def _atom(self) -> Node:
        word = self._next
        if self._take("number"):
            return self._number(word.text)
        if self._take("constant"):
            return number(CONSTANTS[word.text])
        if self._take("symbol"):
            return symbol(word.text)
        if self._take("function"):
            return self._call(word.text)
        if self._take("reduction"):
            return self._reduction(word.text)
        if self._take("place"):
            return reduced(PLACES[word.text[-2:]], self._atom(), word.text[:-2])
        if self._take("√"):
            return checked(
                "sqrt", self._bracketed()[0][1] if self._next.kind in OPENING else self._bare_argument(False)
            )
        if word.kind in _CLOSING:
            inside = self._bracketed()[0][1]
            return checked("abs", inside) if word.kind == "|" else inside
        raise self._unexpected()

    def _reduction(self, name: str) -> Node:
        """sum(yᵢ)² is the square of a sum, as in code, and Σ(yᵢ)² a sum of squares, as in print."""
        is_call = self._next.kind in OPENING and name not in "ΣΠ" and (self._next.tight or name not in ("sum", "prod"))
        if self._next.kind not in OPENING:
            terms = self._rest_of_terms(self._signed(self._power), HEADS[name])
        else:
            terms = self._bracketed()[0][1]
            if self._next.kind in ("^", "!") and self._turn():
                is_call = not is_call
            if not is_call:
                terms = self._rest_of_terms(self._suffixed(terms), HEADS[name])
        letters = [letter for letter in self._sample if f"{letter}_i" in terms.symbols]
        return reduced(HEADS[name], terms, (letters or self._sample)[0])

    def _rest_of_terms(self, terms: Node, head: str) -> Node:
        """A sum reaches to the last observation in its term. A product goes on, unless n or a total shows otherwise."""
        factors, has_observation = [terms], terms in per_observation(terms)
        while self._next.kind in ("*", "/") or self._operand_follows():
            ahead = ahead_in_term(reversed(self._words))
            if has_observation and "observation" not in ahead:
                is_another = "reduction" in (self._next.kind, self._after_next.kind)
                if head != "prod" or is_another or ("total" in ahead) != self._turn():
                    break
            if self._take("/"):
                factors = [checked("/", checked("*", *factors), self._signed(self._denominator))]
            else:
                self._take("*")
                factors.append(self._signed(self._power))
            has_observation = has_observation or factors[-1] in per_observation(factors[-1])
        return checked("*", *factors)

    def _number(self, text: str) -> Node:
        if (parts := re.fullmatch(r"(.+)e([-+])(\d+)", text)) and self._turn():  # 2e-1 as 2·e − 1
            self._words += [Word("number", parts[3]), Word(parts[2], parts[2]), Word("constant", "e", tight=True)]
            text = parts[1]
        if math.isinf(float(text)):
            raise UserError(f"{quoted(text)} is too large: numbers stop at about 1e308.")
        if (self._next.kind, self._next.tight, self._after_next.kind) == ("symbol", True, "!") and self._turn():
            return checked("*", number(float(text)), self._atom())  # 2n! as (2n)!
        return number(float(text))

    def _argument(self, named: bool) -> Argument:
        name = self._last.text if named and self._take("keyword") else ""
        return name, number(self._last.text[0] == "T") if named and self._take("flag") else self._expression()

    def _bracketed(self, commas: bool = False, named: bool = False) -> list[Argument]:
        self._take(*_CLOSING)
        outer, self._bracket = self._bracket, self._last.kind
        items = [self._argument(named)]
        while commas and self._take(","):
            items.append(self._argument(named))
        if not self._take(_CLOSING[self._bracket]):
            if self._next.kind in ("end", *_CLOSING.values()):
                raise UserError(f"{quoted(self._bracket)} is not closed. Add {quoted(_CLOSING[self._bracket])}.")
            raise self._unexpected()
        self._bracket = outer
        return items

    def _call(self, name: str) -> Node:
        if name in ("log2", "log10") and (not self._operand_follows() or self._turn()):
            return checked("log", number(float(name.removeprefix("log"))))
        exponent = None
        if self._take("^"):
            self._descend()
            exponent = self._signed(self._atom)
            self._depth -= 1
        if exponent == _MINUS_ONE and name in INVERSES and not self._turn():
            name, exponent = INVERSES[name], None
        result = called(name, self._arguments(name), template)
        return checked("^", result, exponent) if exponent else result

    def _arguments(self, name: str) -> list[Argument]:
        if self._next.kind not in OPENING:
            return [("", self._bare_argument())]
        loose = not self._next.tight
        arguments = self._bracketed(commas=True, named=name in R_FUNCTIONS or name == "log")
        if len(arguments) > 1 or arguments[0][0]:
            return arguments
        only = arguments[0][1]  # its brackets may be its own and not the function's: log(x)^2, log(a + b)/(c + d)
        if (loose or name == "log") and self._next.kind == "^" and self._turn():
            only = self._raised(only)
        return [("", self._maybe_over(only) if loose or (name == "log" and self._after_next.kind == "(") else only)]

    def _unexpected(self) -> UserError:
        word = self._next
        if word.kind == "end":
            return UserError(f"something is missing after {quoted(self._last.text)}.")
        if word.kind == "keyword":
            return UserError(f"{quoted(word.text + '=')} names an argument, but this function's have no names.")
        if word.kind == ",":
            return UserError("a comma only separates a function's arguments. Write decimals with a point.")
        if word.kind in (")", "]", "}") and not self._bracket:
            return UserError(f"{quoted(word.text)} closes a bracket that was never opened.")
        place = "at the start" if self._last.kind == "start" else f"after {quoted(self._last.text)}"
        return UserError(f"{quoted(word.text)} cannot come {place}.")

"""A formula's text to its terms, by Wilkinson and Rogers's algebra."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.expressions import COMPARISONS, Token, tokenize
from tui_infer.inputs.formulas.bars import find_bars
from tui_infer.inputs.formulas.variables import Variable, column_variable, read_variable
from tui_infer.inputs.tables import DataTable

MOST_COLUMNS = 1000
_DEEPEST = 50

Term = tuple[Variable, ...]


@dataclass(frozen=True)
class Formula:
    response: Variable
    terms: list[Term]  # by degree, with the intercept as the empty term
    offsets: list[Variable]
    orders: Mapping[str, Sequence[str]]  # of levels, by column, wherever it is a factor


def split_formula(text: str) -> tuple[str, str]:
    """The text on each side of the `~`."""
    with laid_at("formula", always=True):
        tildes = [token for token in tokenize(text, conditions=True) if (token.kind, token.text) == ("operator", "~")]
    left, right = (text[: tildes[0].start].strip(), text[tildes[0].end :].strip()) if tildes else ("", "")
    if len(tildes) != 1 or not left or not right:
        raise UserError(f"{quoted(text)} needs one ~, with the response on its left, as in y ~ x.", "formula")
    return left, right


def read_formula(text: str, data: DataTable, reserved: Iterable[str] = ()) -> Formula:
    """`reserved` are columns with another role, such as weights, which `.` does not stand for."""
    left, right = split_formula(text)
    response = read_variable(tokenize(left, conditions=True), data)
    tokens = tokenize(right, conditions=True)
    if find_bars(tokens):
        raise UserError("a term with a bar, as (1 | g), is a random effect. For normal data, use the calculator mixed.")
    parser = _Parser(tokens, data, {*response.columns, *reserved})
    terms = parser.whole()
    if response.degree or response.is_offset:
        raise UserError(f"{quoted(response.name)} cannot be the response. Put it on the right of the ~.")
    offsets = [term[0] for term in terms if term[0].is_offset]
    if crossed := [each for term in terms if term[1:] for each in term if each.is_offset]:
        raise UserError(f"{quoted(crossed[0].name)} has no coefficient, so it cannot interact. Add it with +.")
    terms = [term for term in terms if not term[0].is_offset]
    parser.note_order(response)
    if any(response in term for term in terms):
        raise UserError(f"{quoted(response.name)} is the response, so it cannot also be on the right of the ~.")
    if parser.intercept:
        terms.append(())
    if not terms:
        raise UserError(f"{quoted(text)} leaves nothing to fit. For a mean alone, write {left} ~ 1.")
    return Formula(response, sorted(terms, key=len), offsets, parser.orders)


def too_many_columns() -> UserError:
    return UserError(f"this would make more than {MOST_COLUMNS:,} columns. Use fewer interactions or fewer levels.")


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """The terms in order of first mention; a:b is b:a."""
    seen: dict[frozenset[Variable], Term] = {}
    for term in terms:
        seen.setdefault(frozenset(term), term)
        if len(seen) > MOST_COLUMNS:
            raise too_many_columns()
    return list(seen.values())


def _joined(variables: Iterable[Variable]) -> Term:
    return tuple(dict.fromkeys(variables))


def _interactions(left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > 20 * MOST_COLUMNS:
        raise too_many_columns()
    return _distinct(_joined(first + second) for first in left for second in right)


class _Parser:
    """From loosest to tightest: + and -, * and /, :, ^. The last mention of 0 or 1 settles the intercept."""

    def __init__(self, tokens: list[Token], data: DataTable, reserved: set[str]) -> None:
        self._tokens, self._data, self._reserved = tokens[::-1], data, reserved
        self._depth = 0
        self._removing = False
        self.intercept = True
        self.orders: dict[str, Sequence[str]] = {}

    def note_order(self, variable: Variable) -> None:
        if variable.order and self.orders.setdefault(variable.expression.name, variable.order) != variable.order:
            raise UserError(f"{quoted(variable.name)} is given two base levels or orders. Choose one.")

    def whole(self) -> list[Term]:
        terms = self._sum()
        if self._tokens:
            raise self._unexpected()
        return terms

    def _take(self, *signs: str) -> str:
        found = self._tokens and self._tokens[-1].kind == "operator" and self._tokens[-1].text in signs
        return self._tokens.pop().text if found else ""

    def _sum(self) -> list[Term]:
        terms: list[Term] = []
        outer = self._removing
        sign = self._take("+", "-") or "+"
        while sign:
            removes = (sign == "-") != bool(self._take("-"))
            self._removing = outer != removes
            operand = self._product()
            removed = set(map(frozenset, operand)) if removes else set()
            terms = _distinct(term for term in terms + operand if frozenset(term) not in removed)
            sign = self._take("+", "-")
        self._removing = outer
        return terms

    def _product(self) -> list[Term]:
        terms = self._interaction()
        while sign := self._take("*", "/"):
            right = self._both_terms(terms, self._interaction(), sign)
            if sign == "*":
                terms = _distinct(terms + right + _interactions(terms, right))
            else:
                terms = _distinct(terms + _interactions([_joined(chain(*terms))], right))
        return terms

    def _interaction(self) -> list[Term]:
        terms = self._power()
        while self._take(":"):
            terms = _interactions(terms, self._both_terms(terms, self._power(), ":"))
        return terms

    def _both_terms(self, left: list[Term], right: list[Term], sign: str) -> list[Term]:
        if not left or not right:
            raise UserError(f"{quoted(sign)} needs a term on each side. Put arithmetic inside I(…), as in I(1/x).")
        return right

    def _power(self) -> list[Term]:
        terms = base = self._atom()
        if not self._take("^"):
            return terms
        if len(base) == 1:  # R reads x^2 as x, which is never what was meant
            name = ":".join(variable.name for variable in base[0])
            raise UserError(f"outside I(…), ^ crosses terms. For a power of {quoted(name)}, write I({name}^2).")
        order = self._tokens.pop().text if self._tokens else ""
        if not order.isdecimal() or float(order) < 1:
            raise UserError("^ needs a whole number after it, as in (a + b + c)^2.")
        for _ in range(int(min(float(order), len(base))) - 1):
            terms = _interactions(terms, base)
        return terms

    def _atom(self) -> list[Term]:
        if self._take("."):
            return _distinct(
                (column_variable(name, self._data),) for name in self._data.names if name not in self._reserved
            )
        if self._take("("):
            return self._bracketed()
        if not self._tokens or self._tokens[-1].kind == "operator":
            raise self._unexpected()
        if self._tokens[-1].kind == "label":
            raise UserError(f"{quoted(self._tokens[-1].text)} is not a term. Put a column's name in backticks.")
        if self._tokens[-1].kind != "number":
            self.note_order(variable := read_variable(self._variable_tokens(), self._data))
            if variable.is_offset and self._removing:
                raise UserError("an offset is added, with +. To subtract it, write + offset(-x).")
            return [(variable,)]
        number = self._tokens.pop().text
        if number not in ("0", "1"):
            raise UserError(
                f"{quoted(number)} is not a term. Put arithmetic inside I(…), and a column's name in backticks."
            )
        self.intercept = (number == "1") != self._removing
        return []

    def _bracketed(self) -> list[Term]:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise UserError(f"the brackets are nested more than {_DEEPEST} deep. Write it more simply.")
        terms = self._sum()
        if not self._take(")"):
            raise self._unexpected() if self._tokens else UserError("'(' is not closed. Add ')'.")
        self._depth -= 1
        return terms

    def _variable_tokens(self) -> list[Token]:
        """A name's words, and then all that is in any brackets after it."""
        tokens, depth = [self._tokens.pop()], 0
        while self._tokens and (depth or self._tokens[-1].kind != "operator" or self._tokens[-1].text == "("):
            tokens.append(self._tokens.pop())
            if tokens[-1].kind == "operator":
                depth += (tokens[-1].text == "(") - (tokens[-1].text == ")")
                if not depth:
                    break
        if depth:
            raise UserError("'(' is not closed. Add ')'.")
        return tokens

    def _unexpected(self) -> UserError:
        if not self._tokens:
            return UserError("a term is missing at the end. Add a column's name.")
        if self._tokens[-1].text in COMPARISONS:
            return UserError("a comparison goes inside I(…), as in y ~ x + I(x > 15).")
        return UserError(
            f"{quoted(self._tokens[-1].text)} is out of place. Join terms with +, : or *, as in y ~ a + b."
        )

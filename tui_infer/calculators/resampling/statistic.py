"""A typed statistic: an expression in summaries of a table's columns, as mean(y)/mean(x).

Each summary is cut out of the text, innermost first, and stands in what is left as a column would. So every piece is an
ordinary expression in columns.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.resampling import Resamples, Terms, distinct_rows
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Expression, Token, compile_together, parse, tokenize
from tui_infer.inputs.computed import read_computed
from tui_infer.inputs.tables import DataTable

SUMMARIES = dict.fromkeys(("mean", "median", "sd", "var", "sum", "min", "max"), 1) | {"cor": 2, "cov": 2, "quantile": 2}
MOST_SUMMARIES = 40
_USES = {"cor": "cor(x, y)", "cov": "cov(x, y)", "quantile": "quantile(x, 0.9)"}
_MARK = "\x01"  # begins the name of a summary's value, which no column's name can
_N = f"{_MARK}n"
_OPENING, _CLOSING = "([{", ")]}"

Tokens = Sequence[Token]


class _Piece:
    """An expression whose symbols are summaries' values, and the `inputs`, which are places in a list of columns."""

    def __init__(self, expression: Expression, inputs: dict[str, int]) -> None:
        self.inputs, self._known = inputs, expression.symbols - inputs.keys()
        self._evaluate = compile_together([expression])

    def values(self, columns: Sequence[Terms], known: dict[str, Array]) -> Array:
        given = {name: columns[place].values for name, place in self.inputs.items()}
        return self._evaluate(given | {name: known[name][:, None] for name in self._known})[0]


@dataclass(frozen=True)
class Summary:
    """An argument is a column's place, unless it depends on other summaries. `among` is that of a column of 0 and 1."""

    function: str
    text: str
    arguments: list[int | _Piece]
    among: int | None
    p: float | None  # of a quantile


class Statistic:
    """Called with resamples of its distinct rows, which have `counts`, it gives its value in each."""

    def __init__(self, text: str, data: DataTable) -> None:
        self._text, self._data = text, copy(data)
        self._columns: list[Array] = []
        self.summaries: list[Summary] = []
        self._data.add(_N, np.zeros(data.rows), [])
        rest = self._cut(tokenize(text, conditions=True))
        if not self.summaries:
            raise UserError(f"this sums up no column. Use {', '.join(SUMMARIES)}, as in mean({_typable(data)}).")
        whole = read_computed(rest, self._data)
        if loose := [typed for name, typed in whole.columns.items() if not name.startswith(_MARK)]:
            raise UserError(f"{quoted(loose[0])} has a value for each row. Put it inside a summary, such as mean(…).")
        self._whole = _Piece(whole.expression, {})
        data.notes, data.is_read = self._data.notes, True

        complete = ~np.isnan(self._columns).any(axis=0)
        frequency = np.ones(data.rows) if data.frequency is None else data.frequency
        self.n, self.left_out = int(frequency[complete].sum()), int(frequency[~complete].sum())
        if self.n < 2:
            raise UserError(f"it needs at least 2 rows with no missing value; found {self.n}.")
        table, self.counts = distinct_rows([each[complete] for each in self._columns], frequency[complete])
        self._terms = [Terms(each) for each in table]

    def __call__(self, resamples: Resamples) -> Array:
        return self._whole.values(self._terms, self.parts(resamples))[:, 0]

    def parts(self, resamples: Resamples) -> dict[str, Array]:
        """The value of n, and then of each summary."""
        known = {_N: np.full(len(resamples.counts), float(self.n))}
        for place, summary in enumerate(self.summaries):
            arguments = [
                self._terms[each] if isinstance(each, int) else Terms(each.values(self._terms, known))
                for each in summary.arguments
            ]
            rows = resamples if summary.among is None else resamples.among(self._terms[summary.among].values > 0)
            known[f"{_MARK}{place}"] = getattr(rows, summary.function)(
                *arguments, *[summary.p] * (summary.p is not None)
            )
        return known

    def cases(self, summary: Summary) -> int:
        """How many it sums up."""
        return self.n if summary.among is None else int(self.counts @ self._terms[summary.among].values)

    def _cut(self, tokens: Tokens) -> list[Token]:
        """The tokens, with one name for each summary."""
        left: list[Token] = []
        opened: list[int] = []
        for token in tokens:
            is_n = (token.kind, token.text) == ("name", "n") and not self._data.has("n")
            left.append(replace(token, kind="quoted", text=_N) if is_n else token)
            if _is(token, _OPENING):
                opened.append(len(left) - 1)
            elif _is(token, _CLOSING) and opened:
                if _OPENING.index(left[opened[-1]].text) != _CLOSING.index(token.text):
                    break
                start = opened.pop()
                name, arguments = left[start - 1], list(_split(left[start + 1 : -1]))
                if name.kind == "name" and name.text.lower() in SUMMARIES and _is(left[start], "("):
                    if name.text.lower() in ("min", "max") and len(arguments) > 1:
                        continue  # the lesser of two, in each row
                    value = self._summary(name.text.lower(), self._text[name.start : token.end], arguments)
                    left[start - 1 :] = [Token("quoted", value, name.start, token.end)]
        if opened:
            raise UserError(f"{quoted(left[opened[-1]].text)} is not closed.")
        return left

    def _summary(self, function: str, text: str, arguments: list[Tokens]) -> str:
        """Takes note of it, and returns the name of its value."""
        if len(arguments) != SUMMARIES[function] or not all(arguments):
            raise UserError(f"{quoted(text)} should have the form {_USES.get(function, f'{function}(x)')}.")
        if len(self.summaries) == MOST_SUMMARIES:
            raise UserError(f"a statistic may have {MOST_SUMMARIES} summaries.")
        p = self._probability(arguments.pop()) if function == "quantile" else None
        conditions: list[Tokens] = []
        pieces = [self._argument(list(_unpicked(each, conditions)), text) for each in arguments]
        among = {self._condition(each) for each in conditions}
        if len(among) > 1:
            raise UserError(f"{quoted(text)} picks its rows in more than one way. Use one condition in a summary.")
        self.summaries.append(Summary(function, text, pieces, among.pop() if among else None, p))
        return self._data.add(f"{_MARK}{len(self.summaries) - 1}", np.zeros(self._data.rows), [])

    def _argument(self, tokens: Tokens, summary: str) -> int | _Piece:
        computed = read_computed(tokens, self._data)
        own = sorted(name for name in computed.expression.symbols if not name.startswith(_MARK))
        if not own:
            raise UserError(f"{quoted(summary)} sums up no column, but only what is already one number.")
        if len(own) == len(computed.expression.symbols):
            return self._place(computed.finite_values(self._data, self._text[tokens[0].start : tokens[-1].end]))
        inputs = {name: replace(computed, expression=Expression("symbol", name=name)) for name in own}
        return _Piece(
            computed.expression, {name: self._place(each.values(self._data)) for name, each in inputs.items()}
        )

    def _condition(self, tokens: Tokens) -> int:
        if all(token.kind == "number" for token in tokens):
            raise UserError("square brackets after a column hold a condition that picks rows, as in y[x > 0].")
        if any(token.text.startswith(_MARK) for token in tokens):
            raise UserError(
                "a condition in square brackets cannot use a summary. Multiply by it, as in y*(y > mean(y))."
            )
        return self._place(read_computed(tokens, self._data, condition=True).values(self._data))

    def _place(self, values: Array) -> int:
        for place, column in enumerate(self._columns):
            if np.array_equal(column, values, equal_nan=True):
                return place
        self._columns.append(values)
        return len(self._columns) - 1

    def _probability(self, tokens: Tokens) -> float:
        text = self._text[tokens[0].start : tokens[-1].end]
        p = float(parse(text.rpartition("=")[2], []).evaluate({}))  # R's probs = 0.9 too
        if not 0 <= p <= 1:
            raise UserError(f"a quantile's probability must be from 0 to 1, and {quoted(text)} is not.")
        return p


def _is(token: Token, signs: str) -> bool:
    return token.kind == "operator" and token.text in signs


def _depths(tokens: Tokens) -> list[int]:
    """How many brackets are open after each."""
    return np.cumsum([_is(token, _OPENING) - _is(token, _CLOSING) for token in tokens], dtype=int).tolist()


def _split(tokens: Tokens) -> Iterator[Tokens]:
    commas = [at for at, depth in enumerate(_depths(tokens)) if depth == 0 and _is(tokens[at], ",")]
    for before, after in zip([-1, *commas], [*commas, len(tokens)], strict=True):
        yield tokens[before + 1 : after]


def _unpicked(tokens: Tokens, conditions: list[Tokens]) -> Iterator[Token]:
    """The tokens without each [condition] that follows an operand, as in R. Those are added to `conditions`."""
    depths, at = _depths(tokens), 0
    while at < len(tokens):
        if at and _is(tokens[at], "[") and (tokens[at - 1].kind in ("name", "quoted") or _is(tokens[at - 1], ")")):
            end = depths.index(depths[at] - 1, at)
            conditions.append(tokens[at + 1 : end])
            at = end
        else:
            yield tokens[at]
        at += 1


def _typable(data: DataTable) -> str:
    name = next(filter(data.is_numeric, data.names), "x")
    return name if name.isidentifier() else f"`{name}`"

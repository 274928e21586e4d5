"""mean(x), sd(x), median(x) and scale(x) in an expression: each summary is worked out once, and is then a number."""

from collections.abc import Iterator, Sequence

import numpy as np

from tui_infer.core.arrays import Array, quantile_of
from tui_infer.errors import UserError
from tui_infer.expressions import Token, tokenize
from tui_infer.inputs.computed.binding import read_computed
from tui_infer.inputs.computed.naming import SUMMARIES
from tui_infer.inputs.computed.values import Computed
from tui_infer.inputs.tables import DataTable

_MOST = 20  # in one expression, which also bounds their nesting

Tokens = Sequence[Token]


def read_summarised(tokens: Tokens, data: DataTable) -> Computed:
    """Only for rows that are settled: not for picking or resampling them. A summary holds at new cases too."""
    if sum(_calls_summary(tokens, at) for at in range(len(tokens))) > _MOST:
        raise UserError(f"an expression may have {_MOST} summaries, such as mean(x).")
    return read_computed(list(_worked_out(tokens, data)), data)


def _worked_out(tokens: Tokens, data: DataTable) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        if not _calls_summary(tokens, at):
            yield tokens[at]
            at += 1
            continue
        name, end = tokens[at].text, _closing(tokens, at + 1)
        inside = list(_worked_out(tokens[at + 2 : end], data))
        if not inside:
            raise UserError(f"{name}(…) takes a column, as in {name}(x).")
        found = read_computed(inside, data).finite_values(data, "".join(each.text for each in tokens[at + 2 : end]))
        known = ~np.isnan(found)
        x, counts = found[known], (np.ones(len(found)) if data.frequency is None else data.frequency)[known]
        if name == "scale":
            mean, sd = (_summary(each, x, counts) for each in ("mean", "sd"))
            yield from [*tokenize("((("), *inside, *tokenize(f") - ({mean!r}))/{sd!r})")]
        else:
            yield from tokenize(f"({_summary(name, x, counts)!r})")
        at = end + 1


def _calls_summary(tokens: Tokens, at: int) -> bool:
    opens = [(each.kind, each.text) for each in tokens[at + 1 : at + 2]] == [("operator", "(")]
    return opens and tokens[at].kind == "name" and tokens[at].text in SUMMARIES


def _closing(tokens: Tokens, opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        if tokens[at].kind == "operator":
            depth += (tokens[at].text == "(") - (tokens[at].text == ")")
            if not depth:
                return at
            if depth == 1 and tokens[at].text == ",":
                raise UserError(f"{tokens[opening - 1].text}(…) takes one column, and passes over its missing values.")
    raise UserError("'(' is not closed. Add ')'.")


def _summary(name: str, x: Array, counts: Array) -> float:
    if counts.sum() < (fewest := 1 + (name == "sd")):
        raise UserError(f"the {name} needs at least {fewest} value{'s' * (fewest > 1)}; found {counts.sum():.0f}.")
    if name == "median":
        return float(quantile_of(x, counts, 0.5)[0])
    mean = x[0] + np.average(x - x[0], weights=counts)
    value = float(mean if name == "mean" else np.sqrt(counts @ (x - mean) ** 2 / (counts.sum() - 1)))
    if not np.isfinite(value):
        raise UserError(f"the values are too large for their {name}. Use larger units.")
    return value

"""What fields do with an expression: make a column of it, or pick rows by it."""

from dataclasses import replace

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError
from tui_infer.expressions import CONDITIONS, CONNECTIVES, tokenize
from tui_infer.inputs.computed.binding import read_computed
from tui_infer.inputs.computed.summaries import read_summarised
from tui_infer.inputs.tables import DataTable


def find_column(text: str, data: DataTable) -> str:
    """The name of the column that the text names, or else computes, which is then added to `data`."""
    try:
        tokens = tokenize(text, conditions=True)
    except UserError:
        return data.resolve(text)
    if len(tokens) == 1:
        return data.resolve(tokens[0].text)
    if not any(token.kind == "operator" or token.text.lower() in CONNECTIVES for token in tokens):
        return data.resolve(text)  # a name of several words, which is never a product
    try:
        computed = read_summarised(tokens, data)
    except UserError:
        if data.answers_to(text):
            return data.resolve(text)
        raise
    return data.add(text, computed.finite_values(data, text), list(computed.columns))


def condition_holds(text: str, data: DataTable) -> Array:
    """1 where the condition is true, 0 where it is false, and nan where a missing value leaves it open.

    Of conditions joined by `and`, each need only make sense in the rows that those before it allow.
    """
    whole = read_computed(tokenize(text, conditions=True), data, condition=True)
    holds = np.ones(data.rows)
    for part in whole.expression.operands if whole.expression.head == "and" else [whole.expression]:
        holds = CONDITIONS["and"](holds, replace(whole, expression=part).values(data, holds != 0))
    return holds

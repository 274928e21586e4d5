"""From tokens to an expression in a table's columns, with each label checked against the column it is compared with."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from tui_infer.errors import UserError, quoted, unknown
from tui_infer.expressions import COMPARISONS, CONDITIONS, CONNECTIVES, Expression, Token
from tui_infer.expressions.tree import parse_with_conditions, symbol
from tui_infer.inputs.computed.naming import Named, name_tokens
from tui_infer.inputs.computed.values import Computed, labels_of
from tui_infer.inputs.numerals import MISSING, is_number
from tui_infer.inputs.tables import DataTable
from tui_infer.inputs.tables.levels import same_level

_YES, _NO = ("1", "true", "t", "yes", "y"), ("0", "false", "f", "no", "n")
_EXAMPLE = "Write each comparison in full, as in x > 5 and g == 'a', or g in ('a', 'b')."


def read_computed(tokens: Sequence[Token], data: DataTable, condition: bool = False) -> Computed:
    """With `condition`, only what is true or false will do."""
    named = name_tokens(tokens, data)
    if not named.columns:
        for name in named.bare:
            data.resolve(named.labels[name])
        cure = "Put a column's name in backticks, not in quotes." if named.labels else ""
        raise UserError(f"this uses no column. {cure or 'Choose from: ' + ', '.join(data.names[:30]) + '.'}")
    tree, binder = parse_with_conditions(named.source, [*named.columns, *named.labels]), _Binder(named, data)
    return Computed(binder.truth(tree) if condition else binder.bind(tree), named.typed, binder.codes)


class _Binder:
    def __init__(self, named: Named, data: DataTable) -> None:
        self._named, self._data = named, data
        self.codes: dict[str, int] = {}

    def bind(self, node: Expression) -> Expression:
        if node.head == "symbol":
            return symbol(self._column(node) or self._stray(node))
        if node.head in COMPARISONS:
            return Expression(node.head, self._compared(node.head, *node.operands))
        if node.head == "missing" and (column := self._column(node.operands[0])):
            is_factor = not self._data.is_numeric(column)
            return Expression("missing", (self._labels(column) if is_factor else symbol(column),))
        operands = map(self.truth if node.head in CONNECTIVES else self.bind, node.operands)
        return Expression(node.head, tuple(operands), node.value, node.name)

    def truth(self, node: Expression) -> Expression:
        """A column of 0 and 1, or of no and yes, is a condition by itself."""
        if node.head in CONDITIONS:
            return self.bind(node)
        if not (column := self._column(node)):
            self.bind(node)
            raise UserError(f"a part of this is neither true nor false. {_EXAMPLE}")
        if self._data.is_numeric(column):
            values = self._data.numbers(column)
            if np.isin(values[~np.isnan(values)], (0, 1)).all():
                return Expression("==", (symbol(column), _number(1)))
        elif all(level.lower() in _YES + _NO for level in self._data.factor(column).levels):
            labels = self._labels(column)
            yes = [self.codes[level] for level in self._data.factor(column).levels if level.lower() in _YES]
            return Expression("or", tuple(Expression("==", (labels, _number(code))) for code in yes or [-1]))
        raise UserError(f"{quoted(self._named.typed[column])} is neither true nor false. {_EXAMPLE}")

    def _compared(self, sign: str, left: Expression, right: Expression) -> tuple[Expression, ...]:
        first, second = self._column(left), self._column(right)
        if second and not first:
            return self._compared(sign, right, left)[::-1]
        if first and (label := self._label(right)) is not None:
            return self._with_label(sign, first, label, right)
        if first and not right.symbols and self._data.summary(first).kind == "dates":
            raise UserError(f"{quoted(self._named.typed[first])} holds dates. Compare it with one, as '2024-03-15'.")
        if first and sign in ("==", "!=") and not self._has_numbers(first):
            if second and not self._has_numbers(second):
                return self._labels(first), self._labels(second)
            if not right.symbols:
                return self._with_label(sign, first, f"{float(right.evaluate({})):.15g}", right)
        return self.bind(left), self.bind(right)

    def _with_label(self, sign: str, column: str, label: str, node: Expression) -> tuple[Expression, ...]:
        data, name = self._data, self._named.typed[column]
        if label.strip() in MISSING:
            raise UserError(f"{quoted(label)} is a missing value. Write missing({name}), or not missing({name}).")
        is_date, orders = data.summary(column).kind == "dates", sign not in ("==", "!=")
        if node.name in self._named.bare and (is_date or orders):
            self._stray(node)
        if orders and not is_date and data.is_numeric(column) and not is_number(label):
            raise UserError(f"{quoted(name)} holds numbers, and {quoted(label)} is not one. Compare it with a number.")
        if is_date or (orders and data.is_numeric(column)):
            return symbol(column), _number(data.read_value(column, label))
        if orders:
            raise UserError(f"labels have no order. List those that are wanted, as in {name} in ({quoted(label)}, …).")
        levels = data.factor(column).levels
        level = same_level(label, levels) or {"true": "1", "false": "0"}.get(label.lower())
        if level is None or level not in levels:
            if node.name in self._named.bare and data.is_numeric(column):
                self._stray(node)
            raise unknown(f"level of {name} called", label, levels)
        return self._labels(column), _number(self.codes[level])

    def _labels(self, column: str) -> Expression:
        for level in self._data.factor(column).levels:
            self.codes.setdefault(level, len(self.codes))
        return symbol(labels_of(column))

    def _has_numbers(self, column: str) -> bool:
        """SPSS's labelled codes are a factor, and numbers too."""
        with suppress(UserError):
            return self._data.is_numeric(column) or self._data.numbers(column) is not None
        return False

    def _column(self, node: Expression) -> str | None:
        return self._named.columns.get(node.name) if node.head == "symbol" else None

    def _label(self, node: Expression) -> str | None:
        return self._named.labels.get(node.name) if node.head == "symbol" else None

    def _stray(self, node: Expression) -> str:
        label = self._named.labels[node.name]
        if node.name in self._named.bare:
            self._data.resolve(label)
        cure = "Put a column's name in backticks, not in quotes." if self._data.has(label) else _EXAMPLE
        raise UserError(f"the label {quoted(label)} is not compared with a column. {cure}")


def _number(value: float) -> Expression:
    return Expression("number", value=float(value))

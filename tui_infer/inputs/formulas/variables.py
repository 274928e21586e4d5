"""The things that a formula's terms are made of: columns, factors and functions of columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Expression, Token, parse
from tui_infer.expressions.functions import CONSTANTS
from tui_infer.expressions.names import is_built_in
from tui_infer.expressions.tree import symbol
from tui_infer.inputs.tables import DataTable

_FACTOR_CALLS = ("C", "factor", "as.factor")
_INSTEAD = {
    "poly": "Write the powers out, as in x + I(x^2).",
    "offset": "For counts, give glm the exposure in its own field.",
    "cbind": "Put the successes on the left, and give glm the trials in their own field.",
}


@dataclass(frozen=True)
class Variable:
    """An expression in the data's own column names. It is shown as it was typed, whatever the file's spelling."""

    expression: Expression
    is_factor: bool
    name: str = field(compare=False)
    columns: Mapping[str, str] = field(compare=False)  # each column that it uses, and how that was typed


def column_variable(name: str, data: DataTable) -> Variable:
    column = data.resolve(name)
    return Variable(symbol(column), not data.is_numeric(column), name, {column: name})


def read_variable(tokens: Sequence[Token], data: DataTable) -> Variable:
    """A column's name, `C(name)`, or mathematics with or without `I(…)` round it."""
    if _is_name(tokens):
        return column_variable(_spelt_name(tokens), data)
    head, inside = tokens[0].text, tokens[2:-1]
    is_call = tokens[0].kind == "name" and len(tokens) > 2 and (tokens[1].text, tokens[-1].text) == ("(", ")")
    if is_call and head in _FACTOR_CALLS:
        if not _is_name(inside):
            raise UserError(f"{head}(…) takes one column's name, as in C(group).")
        column = data.resolve(_spelt_name(inside))
        return Variable(symbol(column), True, _spelt(tokens), {column: _spelt_name(inside)})
    typed = _columns_named(tokens, data)
    if not typed:
        raise UserError(f"{quoted(_spelt(tokens))} uses no column. Choose from: {', '.join(data.names[:30])}.")
    bare = [token for token, following in _with_next(tokens) if (token.text, following) != ("I", "(")]
    expression = parse(" ".join(_source(token).removeprefix("np.") for token in bare), typed)
    expression = expression.substitute({name: symbol(column) for name, column in typed.items()})
    return Variable(expression, False, _spelt(tokens), {column: name for name, column in typed.items()})


def _is_name(tokens: Sequence[Token]) -> bool:
    """Whether these are the words of one name: backticks may be left off `body mass`."""
    return (
        bool(tokens)
        and tokens[0].kind in ("name", "quoted")
        and all(each.kind != "operator" for each in tokens)
        and (len(tokens) == 1 or not is_built_in(tokens[0].text))
    )


def _spelt_name(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def _with_next(tokens: Sequence[Token]) -> list[tuple[Token, str]]:
    return [(token, following.text) for token, following in pairwise(tokens)] + [(tokens[-1], "")]


def _columns_named(tokens: Sequence[Token], data: DataTable) -> dict[str, str]:
    """The column that each name means. A misspelt name is an error, and never a product of shorter ones."""
    columns = {}
    for token, following in _with_next(tokens):
        name = token.text
        if token.kind == "name" and (name == "I" or is_built_in(name.removeprefix("np."))):
            if following == "(" or (not data.has(name) and (following or name in CONSTANTS)):
                continue
        elif token.kind == "name" and following == "(":
            cure = _INSTEAD.get(name, "Use C, I, log, exp, sqrt and the like; put a name with brackets in backticks.")
            raise UserError(f"there is no function {quoted(name)}. {cure}")
        if token.kind in ("name", "quoted"):
            columns[name] = data.resolve(name)
    return columns


def _source(token: Token) -> str:
    return f"`{token.text}`" if token.kind == "quoted" else token.text


def _spelt(tokens: Sequence[Token]) -> str:
    """The tokens with formulaic's spacing: `I(x ** 2)`."""
    text, after_operand = "", False
    for token in tokens:
        if token.kind == "number":
            piece = token.text if token.text.isdigit() else repr(float(token.text))
        elif token.kind == "operator" and token.text in "+-*/^" and after_operand:
            piece = f" {token.text.replace('^', '**')} "
        else:
            piece = ", " if token.text == "," else _source(token)
        text += f" {piece}" if after_operand and token.kind != "operator" else piece
        after_operand = token.kind != "operator" or token.text == ")"
    return text

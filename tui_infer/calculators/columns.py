"""Mathematics in some parameters and the data's columns."""

from collections.abc import Collection, Sequence

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import COMPARISONS, Expression, Token, find_symbol, parse, tokenize
from tui_infer.inputs.computed import read_computed
from tui_infer.inputs.tables import DataTable

_CONSTANTS = {"e": "exp(1)", "pi": "π"}
_LOGICAL = {*COMPARISONS, "and", "or", "in", "∧", "∨", "∈"}
_WRAPPERS = ("I", "offset")  # a linear model's formula needs them, and here they change nothing


def parse_with_columns(text: str, symbols: Collection[str], data: DataTable | None) -> Expression:
    """One of `symbols` hides a column of the same name. A comparison in brackets becomes a column of `data`."""
    if data is None:
        return parse(text, symbols)
    text = _with_conditions_named(text, symbols, data)
    tokens, known = tokenize(text), [*symbols, *data.names]
    for name in (token.text for token in tokens if token.kind == "name"):
        if name in _CONSTANTS and name in data.names and name not in symbols:
            cure = f"Write `{name}`, with its backticks, for the column, or {_CONSTANTS[name]} for the number."
            raise UserError(f"{quoted(name)} is both a column and a constant. {cure}")
    typed = {token.text for token in tokens if token.kind in ("name", "quoted")}
    known += [name for name in typed if data.is_named(name) and name not in known]
    known += [name for name in typed if not find_symbol(name, known) and data.has(name)]  # as without its accents
    return parse(text, known)


def _with_conditions_named(text: str, symbols: Collection[str], data: DataTable) -> str:
    tokens = tokenize(text, conditions=True)
    pieces, done = [], 0
    for at, token in enumerate(tokens[:-1]):
        if token.start < done:
            continue
        if token.text in _WRAPPERS and tokens[at + 1].text == "(" and token.text not in (*symbols, *data.names):
            pieces.append(text[done : token.start])
            done = token.end
        elif (token.kind, token.text) == ("operator", "(") and (inside := _condition(tokens[at + 1 :])):
            if parameter := next((each for each in inside if each.kind == "name" and each.text in symbols), None):
                raise UserError(f"a comparison may use only columns, and {quoted(parameter.text)} is not one.")
            name, computed = text[token.end : inside[-1].end].replace("`", "").strip(), read_computed(inside, data)
            data.add(name, computed.finite_values(data, name), list(computed.columns))
            pieces.append(f"{text[done : token.end]}`{name}`")
            done = inside[-1].end
    return "".join(pieces) + text[done:]


def _condition(tokens: Sequence[Token]) -> Sequence[Token]:
    """Those up to the bracket that closes, if they are a condition and not a function's named arguments."""
    depth, signs = 0, set()
    for at, token in enumerate(tokens):
        if token.kind == "operator" or token.text in ("and", "or", "in"):
            depth += (token.text in "([") - (token.text in ")]")
            signs |= set() if depth else {token.text}
        if depth < 0:
            return tokens[:at] if signs & _LOGICAL and "," not in signs else ()
    return ()

"""Which of an expression's tokens are columns, which are labels, and which are the language's own words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import COMPARISONS, Token, is_built_in
from tui_infer.expressions.functions import CONSTANTS
from tui_infer.inputs.tables import DataTable

SUMMARIES = ("mean", "sd", "median", "scale")
_JOINING = ("and", "or", "in", "not")
_MISSING = ("missing", "is.na", "isna")
_CLOSING = (")", "]", "}", "%")
_MOST_DIGITS = 15  # of a whole number that a float is sure to hold
_INSTEAD = {
    "cbind": "Put the successes on the left, and give glm the trials in their own field.",
    **dict.fromkeys(("poly", "offset", "relevel", "C", "factor"), "It can only be a whole term of a formula."),
    **dict.fromkeys(SUMMARIES, "It needs the rows to be settled first, so type the numbers that it stands for."),
}


@dataclass
class Named:
    """An expression's `source` for the parser, in which each column and each label is a symbol of its own."""

    source: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # by symbol
    labels: dict[str, str] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)  # how each column was typed
    bare: set[str] = field(default_factory=set)  # labels with no quotes, which may be misspelt columns


def name_tokens(tokens: Sequence[Token], data: DataTable) -> Named:
    """A misspelt name is never a product of shorter ones."""
    named, pieces, tokens = Named(), [], list(_whole_names(tokens, data))
    after_operand, compares = False, any(each.kind == "operator" and each.text in COMPARISONS for each in tokens)
    for last, token, following in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        calls = following is not None and (following.kind, following.text) == ("operator", "(")
        word = _word(token, following, calls, after_operand, data) if token.kind == "name" else None
        starts_operand = word not in ("∧", "∨", "∈", "¬") and (token.kind != "operator" or token.text == "(")
        if compares and after_operand and starts_operand and last and last.end < token.start:  # never a product
            raise UserError(f"put and, or, or an operator between {quoted(last.text)} and {quoted(token.text)}.")
        if word is None and (token.kind in ("name", "quoted", "label") or _is_identifier(token)):
            pieces.append(f"`{_symbol(token, named, data)}`")
        elif word != "" and not (word == "c" and pieces[-1:] == ["∈"]):
            pieces.append(token.text if word is None else word)
        after_operand = word in CONSTANTS or (word is None and (token.kind != "operator" or token.text in _CLOSING))
        after_operand |= word == "¬" and following is not None and following.text.lower() == "in"
        after_operand |= token.text == "|" and pieces.count("|") % 2 == 0
    named.source = " ".join(pieces)
    return named


def _word(token: Token, following: Token | None, calls: bool, after_operand: bool, data: DataTable) -> str | None:
    """What the parser is to see, if this name is one of the language's own."""
    name, lower = token.text, token.text.lower()
    if lower == "not" and following is not None and (after_operand or not data.has(name)):
        return "¬"
    if after_operand and lower in _JOINING:
        return {"and": "∧", "or": "∨", "in": "∈"}.get(lower)
    if calls and name in ("I", "c", *_MISSING):
        return {"I": "", "c": "c"}.get(name, "∅")
    if is_built_in(name := name.removeprefix("np.")):
        applies = following is not None and following.kind != "operator" and following.text.lower() not in _JOINING
        return (
            name if calls or (not data.has(name) and (applies or name in CONSTANTS or _is_power(following))) else None
        )
    if calls:
        cure = _INSTEAD.get(name, "Use log, exp, sqrt and the like; put a name with brackets in backticks.")
        raise UserError(f"there is no function {quoted(name)} here. {cure}")
    return None


def _is_power(token: Token | None) -> bool:
    return token is not None and token.text == "^"


def _is_identifier(token: Token) -> bool:
    """A long one is a label, since its neighbours would be the same float."""
    return token.kind == "number" and token.text.isdecimal() and len(token.text.strip("0")) > _MOST_DIGITS


def _symbol(token: Token, named: Named, data: DataTable) -> str:
    symbol = f"#{len(named.columns) + len(named.labels)}"
    if token.kind == "quoted" or (token.kind == "name" and data.answers_to(token.text)):
        named.columns[symbol] = column = data.resolve(token.text)
        named.typed[column] = token.text
    else:
        named.labels[symbol] = token.text
        named.bare |= {symbol} if token.kind == "name" else set()
    return symbol


def _whole_names(tokens: Sequence[Token], data: DataTable) -> Iterator[Token]:
    """Backticks may be left off `body mass`."""
    at = 0
    while at < len(tokens):
        run = [*takewhile(lambda each: each.kind in ("name", "number"), tokens[at : at + 8])]
        names = [" ".join(each.text for each in run[:length]) for length in range(len(run), 1, -1)]
        name = next(filter(data.has, names), None) if tokens[at].kind == "name" else None
        yield tokens[at] if name is None else replace(tokens[at], kind="quoted", text=name)
        at += 1 if name is None else len(run) - names.index(name)

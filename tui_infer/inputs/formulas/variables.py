"""The things that a formula's terms are made of: columns, factors, functions of columns, polynomials and offsets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import COMPARISONS, Expression, Token, tokenize
from tui_infer.expressions.names import is_built_in
from tui_infer.expressions.tree import symbol
from tui_infer.inputs.computed import Computed, read_summarised
from tui_infer.inputs.tables import DataTable

_HIGHEST_DEGREE = 20
_FACTOR_CALLS = ("C", "factor", "as.factor")
_CONTRASTS = ("Treatment", "contr.treatment")
_INFIX = ("+", "-", "*", "/", "^", "∧", "∨", "∈", *COMPARISONS)
_SPELLINGS = {"^": "**", "∧": "&", "∨": "|", "∈": "in"}


@dataclass(frozen=True)
class Variable:
    """It is shown as it was typed, whatever the file's spelling."""

    computed: Computed
    is_factor: bool
    name: str = field(compare=False)
    order: tuple[str, ...] = field(default=(), compare=False)  # a factor's base alone, or all of its levels
    degree: int = 0  # of poly(…), which has a column for each power
    raw: bool = False  # whether those are plain powers, and not orthogonal
    is_offset: bool = False

    @property
    def expression(self) -> Expression:
        return self.computed.expression

    @property
    def columns(self) -> Mapping[str, str]:
        """Each column that it uses, and how that was typed."""
        return self.computed.columns


def column_variable(name: str, data: DataTable) -> Variable:
    column = data.resolve(name)
    return Variable(Computed(symbol(column), {column: name}), not data.is_numeric(column), name)


def read_variable(tokens: Sequence[Token], data: DataTable) -> Variable:
    """A column's name, one of a formula's own functions, or mathematics with or without `I(…)` round it."""
    if _is_name(tokens):
        return column_variable(_spelt_name(tokens), data)
    head, arguments = _call(tokens)
    if head in (*_FACTOR_CALLS, "relevel"):
        return _factor(tokens, data)
    if head == "poly":
        return _polynomial(arguments, _spelt(tokens), data)
    if head == "offset":
        if len(arguments) != 1:
            raise UserError("offset(…) takes one expression, as in offset(log(time)).")
        return replace(_numbers(arguments[0], _spelt(tokens), data), is_offset=True)
    return _numbers(tokens, _spelt(tokens), data)


def _numbers(tokens: Sequence[Token], name: str, data: DataTable) -> Variable:
    return Variable(read_summarised(tokens, data), False, name)


def _factor(tokens: Sequence[Token], data: DataTable) -> Variable:
    """C(g), C(g, Treatment('a')), relevel(g, ref='a'), relevel(factor(g), 'a') or C(g, levels=c('b', 'a'))."""
    head, (column, *rest) = _call(tokens)
    if head == "relevel" and _call(column)[0] in _FACTOR_CALLS and len(_call(column)[1]) == 1:
        column = _call(column)[1][0]
    if not _is_name(column):
        raise UserError(f"{head}(…) takes one column's name, as in C(group).")
    variable = replace(column_variable(_spelt_name(column), data), is_factor=True)
    if head != "relevel" and not rest:
        return replace(variable, name=_spelt(tokens))
    if head != "relevel" and [token.text for token in rest[0][:2]] == ["levels", "=="]:
        return replace(variable, order=_levels(rest))
    if head != "relevel":
        contrast, inside = _call(rest[0])
        rest = inside if contrast in _CONTRASTS and len(rest) == 1 else []
    base = _value(rest[0], "ref", "reference", "base") if len(rest) == 1 else None
    if not base:
        name = variable.name
        raise UserError(
            f"choose the base level as in relevel({name}, ref='a'), or the order as in C({name}, levels=c('b', 'a'))."
        )
    return replace(variable, order=(base,))


def _levels(arguments: Sequence[Sequence[Token]]) -> tuple[str, ...]:
    """Those in R's levels=c('b', 'a'), or in Python's levels=['b', 'a']."""
    tokens = arguments[0][2:]
    if tokens and (tokens[0].text, tokens[-1].text) == ("[", "]"):
        tokens = [*tokenize("c("), *tokens[1:-1], *tokenize(")")]
    head, items = _call(tokens)
    levels = tuple(map(_value, items))
    if head != "c" or arguments[1:] or len(levels) < 2 or not all(levels):
        raise UserError("list all the levels and nothing more, as in levels=c('low', 'medium', 'high').")
    return levels


def _polynomial(arguments: Sequence[Sequence[Token]], name: str, data: DataTable) -> Variable:
    x, *rest = arguments
    degree = _value(rest[0], "degree") if rest else "1"
    raw = _value(rest[1], "raw").lower() if rest[1:] else "false"
    if not degree.isdecimal() or raw not in ("true", "false", "t", "f") or rest[2:]:
        raise UserError("poly(…) takes a column and a degree, as in poly(x, 3) or poly(x, 3, raw=TRUE).")
    if not 1 <= float(degree) <= _HIGHEST_DEGREE:
        raise UserError(f"{quoted(name)} needs a degree from 1 to {_HIGHEST_DEGREE}.")
    return replace(_numbers(x, name, data), degree=int(degree), raw=raw[0] == "t")


def _call(tokens: Sequence[Token]) -> tuple[str, list[list[Token]]]:
    """The function and its arguments, if the tokens are one call and no more."""
    signs = [token.text if token.kind == "operator" else "" for token in tokens]
    if len(tokens) < 3 or tokens[0].kind != "name" or (signs[1], signs[-1]) != ("(", ")"):
        return "", []
    arguments: list[list[Token]] = [[]]
    depth = 0
    for token, sign in zip(tokens[2:-1], signs[2:], strict=False):
        depth += (sign in ("(", "[")) - (sign in (")", "]"))
        if depth < 0:
            return "", []
        if sign == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return tokens[0].text, arguments


def _value(argument: Sequence[Token], *keywords: str) -> str:
    """The one word, label or number that an argument gives, or else nothing."""
    if len(argument) > 2 and argument[0].text in keywords and argument[1].text == "==":
        argument = argument[2:]
    is_negative = len(argument) == 2 and (argument[0].text, argument[1].kind) == ("-", "number")
    return "".join(token.text for token in argument) if len(argument) == 1 or is_negative else ""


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


def _spelt(tokens: Sequence[Token]) -> str:
    """The tokens with formulaic's spacing: `I(x ** 2)`."""
    text, after_operand = "", False
    for token in tokens:
        if token.kind == "number":
            piece = token.text if token.text.isdigit() else repr(float(token.text))
        elif token.kind != "operator":
            piece = {"quoted": "`{}`", "label": "'{}'"}.get(token.kind, "{}").format(token.text)
        elif token.text == "==" and text.endswith((", raw", ", degree", ", base")):
            piece = "="
        elif token.text in _INFIX and after_operand:
            piece = f" {_SPELLINGS.get(token.text, token.text)} "
        else:
            piece = ", " if token.text == "," else token.text
        is_word = token.kind != "operator" or (token.text == "(" and text.endswith((" in", " and", " or", " not")))
        text += f" {piece}" if after_operand and is_word else piece
        after_operand = token.kind != "operator" or token.text == ")"
    return text

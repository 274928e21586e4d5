"""The random term of a mixed model's formula, as (x | g), taken apart from the fixed terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Token, tokenize

_BARS = {"|": True, "∨": False}  # whether the effects are correlated; || is read as ∨
_ONE_FACTOR = "Only one grouping factor can be fitted, so not crossed or nested ones."


@dataclass(frozen=True)
class RandomTerm:
    fixed: str  # the other terms
    effects: str  # the terms before the bar
    group: str
    correlated: bool


def find_bars(tokens: Sequence[Token]) -> list[tuple[int, int, int]]:
    """The places of each bar and of the brackets round it, which are −1 if it has none.

    One inside a function's brackets is part of an expression, as in I(a > 0 | b > 0).
    """
    found: list[tuple[int, int, int]] = []
    opened: list[tuple[int, list[int]]] = []
    for place, token in enumerate(tokens):
        sign = token.text if token.kind == "operator" else ""
        if sign == "(":
            opened.append((place, []))
        elif sign == ")" and opened:
            start, bars = opened.pop()
            found += [(start, bar, place) for bar in bars]
        elif sign in _BARS and not opened:
            found.append((-1, place, -1))
        elif sign in _BARS and not any(start and tokens[start - 1].kind == "name" for start, _ in opened):
            opened[-1][1].append(place)
    return found


def has_random_term(text: str) -> bool:
    return bool(find_bars(tokenize(text, conditions=True)))


def read_random_term(text: str) -> RandomTerm:
    """`text` is what follows the ~."""
    tokens = tokenize(text, conditions=True)
    if not (bars := find_bars(tokens)):
        if text.count("(") > text.count(")"):
            raise UserError("'(' is not closed. Add ')'.")
        raise UserError("there is no random term. Add one, as in y ~ x + (1 | group), or use regression.")
    if any(start < 0 for start, _, _ in bars):
        raise UserError("a random term needs its brackets, as in y ~ x + (1 | group).")
    groups = list(dict.fromkeys(text[tokens[bar].end : tokens[end].start].strip() for _, bar, end in bars))
    if len(groups) > 1:
        fault = f"it groups the rows by {quoted(groups[0])} and by {quoted(groups[1])}. {_ONE_FACTOR}"
        raise UserError(f"{fault} Keep one, and make the other a fixed term if it has few levels.")
    if len(bars) > 1:
        raise UserError(f"give one random term. For effects with no correlation, write (x || {groups[0]}).")
    ((start, bar, end),) = bars
    before, after = text[: tokens[start].start].strip(), text[tokens[end].end :].strip()
    if before[-1:] not in ("", "+") or after[:1] not in ("", "+", "-") or before.count("(") > before.count(")"):
        raise UserError("a random term stands by itself. Add it with +, as in y ~ x + (1 | group).")
    if bar == start + 1 or bar == end - 1:
        raise UserError("a random term needs effects before its bar and a column after it, as in (1 | group).")
    fixed = f"{before.removesuffix('+')} {after}".strip().removeprefix("+").strip() or "1"
    effects = text[tokens[start].end : tokens[bar].start].strip()
    return RandomTerm(fixed, effects, _group(tokens[bar + 1 : end], groups[0]), _BARS[tokens[bar].text])


def _group(tokens: Sequence[Token], text: str) -> str:
    words = [token.text for token in tokens]
    if words[:2] in (["C", "("], ["factor", "("]) and words[-1] == ")":
        tokens = tokens[2:-1]
    signs = {token.text for token in tokens if token.kind == "operator"}
    if signs & set("/:+*∈"):
        fault = f"{quoted(text)} is more than one factor. {_ONE_FACTOR}"
        raise UserError(f"{fault} Name one column, whose labels tell all the groups apart.")
    return text if signs else " ".join(token.text for token in tokens)

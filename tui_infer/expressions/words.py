"""Typed text to words: tokens with their names looked up."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from tui_infer.errors import UserError
from tui_infer.expressions.latex import without_latex
from tui_infer.expressions.names import Names
from tui_infer.expressions.pasted import as_typed
from tui_infer.expressions.reductions import EACH
from tui_infer.expressions.samples import HEADS, PLACES, in_one_notation, sample_symbols
from tui_infer.expressions.tokens import Token, refuse_if_long, tokenize

OPENING = ("(", "[", "{")
_INFIX_CHOOSE = re.compile(r"\(([^()`]+?) +choose +([^()`]+)\)|(?<![\w.])(\d+)(?: +choose +|C)(\d+)(?![\w.])")
_R_SUM = re.compile(r"\bsum\((d\w+)\((\d{1,9}):(\d{1,9})(,(?:[^()]|\([^()]*\))*)\)\)")
_SAID = {"∧": "and", "∨": "or", "¬": "not", "∈": "in"}
_MOST_TERMS = 100
_MOST_PHYPERS = 4  # each is written out term by term
_TO_THE_ARGUMENTS = re.compile(r"(\^(-?\d|\(-?\d\)|\{-?\d\}))?[(\[{]")  # past a power, as in sech^2(x) or Phi^-1(p)


@dataclass(frozen=True)
class Word:
    """An operator's kind is itself; `tight` is for no space before it. R's `sd =` is a keyword, and TRUE a flag."""

    kind: str
    text: str
    tight: bool = False


@lru_cache(maxsize=64)  # each other reading of a text starts from the same words
def words(
    text: str, symbols: tuple[str, ...] | None, sample: tuple[str, ...] = (), conditions: bool = False
) -> tuple[Word, ...]:
    refuse_if_long(text)
    text = _INFIX_CHOOSE.sub(r"(choose(\1\3, \2\4))", without_latex(as_typed(text)))
    if text.count("phyper(") > _MOST_PHYPERS:
        raise UserError(f"phyper may be used {_MOST_PHYPERS} times in one formula.")
    text = _R_SUM.sub(_written_out, text)
    found = tuple(
        _sample_words(text, symbols, sample) if sample else _words(tokenize(text, conditions), Names(symbols))
    )
    if not found:
        raise UserError("there is nothing to read.")
    return found


def _sample_words(text: str, symbols: Collection[str] | None, sample: Collection[str]) -> Iterator[Word]:
    """A bare y is an observation, unless it is a symbol itself."""
    kinds = dict.fromkeys(HEADS, "reduction") | {letter + mark: "place" for letter in sample for mark in PLACES}
    names, symbols = Names(None if symbols is None else [*symbols, *sample_symbols(sample)]), symbols or ()
    for word in _words(tokenize(in_one_notation(text, sample, symbols)), names, kinds):
        is_bare = word.kind == "symbol" and word.text in sample and word.text not in symbols
        yield Word("symbol", word.text + EACH, word.tight) if is_bare else word


def _written_out(total: re.Match[str]) -> str:
    """R's sum(dbinom(0:3, 12, 0.5)) as its terms."""
    first, last = sorted(map(int, total.group(2, 3)))
    if last - first >= _MOST_TERMS:
        raise UserError(f"a sum may have {_MOST_TERMS} terms. Use p{total[1][1:]} instead.")
    return f"({' + '.join(f'{total[1]}({count}{total[4]})' for count in range(first, last + 1))})"


def _words(tokens: list[Token], names: Names, kinds: Mapping[str, str] = {}) -> Iterator[Word]:
    """`kinds` has the names in backticks that are not symbols."""
    texts, counts = ["", "", *(token.text for token in tokens), ""], _argument_counts(tokens)
    keyword = ""  # the one that is waiting for its value
    for index, token in enumerate(tokens):
        tight = index > 0 and tokens[index - 1].end >= token.start
        before, after = texts[index + 1], texts[index + 3]
        if token.kind == "name" and before in ("(", ",") and after in ("=", "=="):
            keyword = token.text
            yield Word("keyword", keyword)
        elif token.text in ("=", "==") and before == keyword != "":
            continue
        elif token.kind == "name" and after in (",", ")") and _is_flag(token.text, before, keyword, names):
            yield Word("flag", token.text)
        elif token.kind == "name":
            for meaning in names.read(token.text, _count_after(index, tokens, counts)):
                yield Word(meaning.kind, meaning.text, tight)
                tight = True
        elif token.kind == "quoted" and token.text in kinds:
            is_pairwise = token.text in ("max", "min") and _count_after(index, tokens, counts) > 1
            yield Word("function" if is_pairwise else kinds[token.text], token.text, tight)
        elif token.kind == "quoted":
            yield Word("symbol", names.quoted(token.text).text, tight)
        elif token.text == "∞":
            yield Word("constant", "inf", tight)
        else:
            yield Word("number" if token.kind == "number" else token.text, _SAID.get(token.text, token.text), tight)


def _is_flag(name: str, before: str, keyword: str, names: Names) -> bool:
    """T is a symbol where it can be, unless it is the value of log or lower.tail."""
    if before == "=" and keyword.startswith(("log", "low")):
        return name in ("T", "F", "TRUE", "FALSE", "True", "False")
    return before == "," and (name in ("TRUE", "FALSE") or (name in ("T", "F") and not names.admits(name)))


def _argument_counts(tokens: list[Token]) -> dict[int, int]:
    """How many items each bracket holds, by the index of its opening."""
    counts, unclosed = {}, []
    for index, token in enumerate(tokens):
        if token.kind != "operator":
            continue
        if token.text in OPENING:
            unclosed.append(index)
            counts[index] = 1
        elif unclosed and token.text == ",":
            counts[unclosed[-1]] += 1
        elif unclosed and token.text in ")]}":
            unclosed.pop()
    return counts


def _count_after(index: int, tokens: list[Token], counts: dict[int, int]) -> int:
    """The number of arguments that the name at `index` would have as a function, or 0."""
    ahead = _TO_THE_ARGUMENTS.match("".join(token.text[0] for token in tokens[index + 1 : index + 7]))
    return counts.get(index + ahead.end(), 0) if ahead else 0


def ahead_in_term(words: Iterable[Word]) -> set[str]:
    """What the rest of a term has, up to its next sum: an "observation" that no inner sum takes, or a "total"."""
    found, depth, inner, last = set(), 0, None, ""
    for word in words:
        ends = word.kind in (",", "end") or (word.kind in ("+", "-") and last not in ("^", "/", "*"))
        if word.kind in OPENING:
            depth += 1
        elif word.kind in (")", "]", "}"):
            depth -= 1
        if depth < 0 or (depth == 0 and (ends or word.kind == "reduction")):
            break
        if inner is not None and (depth < inner or (depth == inner and ends)):
            inner = None
        if word.kind == "reduction" and inner is None:
            inner = depth
        if word.kind in ("reduction", "place") or word.text == "n" or word.text.endswith("bar"):
            found.add("total")
        elif inner is None and word.kind == "symbol" and word.text.endswith(EACH):
            found.add("observation")
        last = word.kind
    return found

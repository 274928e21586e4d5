"""The many ways to write a sum over a sample, rewritten in one."""

import re
from collections.abc import Collection, Iterable

from tui_infer.errors import UserError, quoted
from tui_infer.expressions.nodes import Node, apply, shorthand, symbol
from tui_infer.expressions.reductions import EACH, is_observation, per_observation
from tui_infer.expressions.spelling import typeset

# These go in backticks, which make one token of them. Σ and Π are read as in print, and the words as in code.
HEADS = {"Σ": "sum", "Π": "prod", "sum": "sum", "prod": "prod", "mean": "mean", "median": "median"}
HEADS |= {"max": "largest", "min": "smallest"}
PLACES = {"()": "ordered", "[]": "observation"}  # these follow the sample's letter
_SPELLINGS = {"∑": "Σ", "Sigma": "Σ", "∏": "Π", "Pi": "Π", "Sum": "sum", "SUM": "sum", "product": "prod"}
_SPELLINGS |= {"Prod": "prod", "Max": "max", "Min": "min", "maximum": "max", "minimum": "min", "med": "median"}
_OPERATOR = (
    r"[Σ∑Π∏]|Sigma|Pi(?![a-z])|[Ss]um|SUM|product|[Pp]rod|mean|median|med(?![a-z])"
    r"|(?<![a-mo-z_])(?:maximum|minimum|[Mm]ax|[Mm]in)"
)
_LIMITS = (
    r" ?_ ?(?:[({][^(){}]*[)}]|[ijk](?: ?= ?\w)?|\d)(?: ?\^ ?(?:[({][^(){}]*[)}]|\w))?|[ᵢⱼₖ](?:₌[₀-₉])?ⁿ?|ⁿ[ᵢⱼₖ]₌₁"
)
_WHOLE_SAMPLE = re.compile(r"_([ijk]|([ijk]=)?1\^[nN]|[ijk]=1(,…,|\.\.\.?|:)n|1(≤|<=)[ijk](≤|<=)n)|ⁿ?[ᵢⱼₖ](₌₁)?ⁿ?")
_DOTS = r"(?:\.\.\.?|…|⋯)"
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₙ₊₋", "0123456789n+-")


class UnsummedError(UserError):
    """An observation that stands outside any sum."""


def sample_symbols(sample: Iterable[str]) -> list[str]:
    return ["n", *(letter + ending for letter in sample for ending in (EACH, "bar", ""))]


def in_one_notation(text: str, sample: Collection[str], symbols: Collection[str]) -> str:
    """A name among `symbols` is left alone, even if it is y1 or ymax."""
    taken = {name.replace("_", "") for name in symbols}
    for letter in sample:
        text = _observations(text, letter, taken)
    names = "".join(f"|{re.escape(name)}" for name in symbols if re.search(_OPERATOR, name))
    return re.sub(rf"`[^`]*`{names}|({_OPERATOR})({_LIMITS})?", _operator, text)


def _observations(text: str, letter: str, taken: Collection[str]) -> str:
    y = f"[{letter}{letter.swapcase()}]"
    one = rf"{y}(?:_?[\dn]|_[{{][\dn][}}]|[₁-₉ₙ])"
    rules = [
        (rf"{one}(?: ?, ?{one})* ?,? ?{_DOTS} ?,? ?{one}", f"{letter}{EACH}"),
        (rf"{one}(?: ?\+ ?{one})* ?\+ ?{_DOTS} ?\+ ?{one}", f"sum({letter})"),
        (rf"{y}(?:_?[ijk](?![a-z])|_[ijk]|_\{{[ijk]\}}|_?\[[ijk]\]|_\(+[ijk]\)+|[ᵢⱼₖ])", f"`{letter}{EACH}`"),
        (rf"{y}_?(max|min|med(?:ian)?)\b(?!\()", rf"(\1({letter}))"),
        (rf"{y}(?:_\{{(\([^{{}}]*\))\}}|_(\((?:[^()]|\([^()]*\))*\))|(\([1n]\)))", rf"`{letter}()`\1\2\3"),
        (rf"{y}₍([₀-₉ₙ₊₋]+)₎", rf"`{letter}()`(\1)"),
        (rf"{y}(?:_(\d+|n)|_?\[(\d+|n)\]|_\{{(\d+|n)\}}|([₀-₉]+|ₙ|\d+))", rf"`{letter}[]`(\1\2\3\4)"),
    ]
    for pattern, new in rules:

        def rewritten(found: re.Match[str], new: str = new) -> str:
            is_taken = found[0].translate(_LOWERED).replace("_", "") in taken
            return found[0] if is_taken or found[0][0] == "`" else found.expand(new).translate(_LOWERED)

        text = re.sub(rf"`[^`]*`|(?<!ma)(?<!e(?=x))(?:{pattern})", rewritten, text)
    return text


def _operator(found: re.Match[str]) -> str:
    if not found[1]:
        return found[0]
    name, limits = _SPELLINGS.get(found[1], found[1]), re.sub(r"[ (){}]", "", found[2] or "")
    if limits and not _WHOLE_SAMPLE.fullmatch(limits):
        raise UserError(f"{quoted(found[0])} does not run over the whole sample. Take i from 1 to n.")
    return f"`{ {'sum': 'Σ', 'prod': 'Π'}.get(name, name) if limits else name }`"


def reduced(head: str, terms: Node, letter: str) -> Node:
    return apply(head, terms, symbol(letter + EACH))


def completed(root: Node, sample: Collection[str], symbols: Collection[str]) -> Node:
    """With each ȳ as a mean. An observation must be inside some sum."""
    if root in (loose := per_observation(root)):
        shown = min(node.name for node in loose if is_observation(node)).removesuffix(EACH) + "ᵢ"
        raise UnsummedError(
            f"{shown} stands outside any sum. Put all that is summed in brackets, as in sum(1 + {shown[:-1]}{EACH})."
        )
    means = {
        f"{letter}bar": shorthand(typeset(f"{letter}bar"), reduced("mean", symbol(letter + EACH), letter))
        for letter in sample
        if f"{letter}bar" not in symbols
    }
    return root.substitute(means)

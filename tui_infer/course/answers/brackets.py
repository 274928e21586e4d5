"""Cutting typed text at separators that lie outside all brackets."""

import re
from itertools import accumulate, pairwise


def _depths(text: str) -> list[int]:
    """How many brackets are open before each character, and at the end. Any kind closes any other, as in (0, 1]."""
    return list(accumulate(((char in "([{") - (char in ")]}") for char in text), initial=0))


def split_outside_brackets(separator: str, text: str, keep: bool = False) -> list[str]:
    """`text` cut at each match of the regular expression `separator`, with the pieces stripped.

    With `keep`, each separator is listed too, between its pieces.
    """
    depths = _depths(text)
    cuts = [match.span() for match in re.finditer(separator, text, re.IGNORECASE) if depths[match.start()] == 0]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    return [text[start:end].strip() for start, end in pairwise(edges)][:: 1 if keep else 2]


def unwrapped(text: str) -> str:
    """`text` without one pair of brackets round the whole of it. They may face outwards, as in ]0, 1[."""
    if len(text) < 2 or text[0] not in "([{]" or text[-1] not in ")]}[":
        return text
    inside = text[1:-1]
    return inside.strip() if min(_depths(inside)) == 0 else text


def with_letters_bracketed(text: str) -> str:
    """With (a) for a), as a list's label. A bracket that closes another is left alone."""
    depths, labels = _depths(text), list[int]()
    for found in re.finditer(r"(?<![^\s;,])[a-z]\)", text):
        if depths[found.start()] + len(labels) == 0:  # each label has closed a bracket that was never opened
            labels.append(found.start())
    return "(".join(text[start:end] for start, end in pairwise([0, *labels, len(text)]))

"""Finding things by their words."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from tui_infer.report.ascii import to_ascii

_Item = TypeVar("_Item")


def search(query: str, entries: Iterable[tuple[_Item, str, str]]) -> list[_Item]:
    """The items whose title and text hold every word of the query, with matches in the title first.

    Letter case and accents do not matter, and `theta` finds θ.
    """
    words = _folded(query).split()
    as_typed = re.compile(rf"(?<!\w){re.escape(query.strip())}(?!\w)" if words else "")  # l is not L, nor φ Φ
    found = []
    for item, title, text in entries:
        elsewhere = [word for word in words if word not in _folded(title)]
        if all(word in _folded(text) for word in elsewhere):
            begins = _folded(title).startswith(" ".join(words))
            found.append(((not as_typed.search(title), len(elsewhere), not begins), item))
    return [item for _, item in sorted(found, key=lambda each: each[0])]


@cache
def _folded(text: str) -> str:
    return " ".join(map(to_ascii, text.split())).casefold()

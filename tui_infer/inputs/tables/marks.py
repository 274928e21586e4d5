"""Which of the point and the comma is a column's decimal mark, from what the rest of its table shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tui_infer.inputs.numerals import numeral, plain

_THREE_FIGURES = re.compile(r"-?[1-9]\d\d")
_ROUND_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d\d0")


@dataclass(frozen=True)
class Marks:
    """The decimal marks that a table is seen to use, and the separator that its text was split at."""

    seen: frozenset[str] = frozenset()
    separator: str = ""

    @classmethod
    def shown(cls, texts: Sequence[str], separator: str) -> Self:
        """The marks without which some of these numbers cannot be read."""
        marked = [plain(text).strip() for text in texts if "," in text or "." in text]
        seen = frozenset(
            mark
            for mark, other in (".,", ",.")
            if any(mark in text and numeral(text, mark) and not numeral(text, other) for text in marked)
        )
        return cls(seen, separator)

    @property
    def comma(self) -> bool:
        return self.seen == {","} or (self.separator == ";" and not self.seen)

    @property
    def usual(self) -> str:
        """The mark to read plain decimals by; empty if the table uses both."""
        return "" if len(self.seen) > 1 else "," if "," in self.seen else "."

    @property
    def in_doubt(self) -> bool:
        """Whether the table could have come from any country, and shows no decimal mark."""
        return self.separator in (";", "\t") and not self.seen


def likely_thousands(texts: Sequence[str]) -> str | None:
    """A number such as 1.200 beside one such as 950: whoever kept the zeros of a decimal would write 950.000."""
    if any(map(_THREE_FIGURES.fullmatch, texts)):
        return next(filter(_ROUND_THOUSANDS.fullmatch, texts), None)
    return None

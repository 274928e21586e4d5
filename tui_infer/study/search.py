"""Finding things by their words."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from tui_infer.report.ascii import to_ascii
from tui_infer.study.synonyms import SYNONYMS

_Item = TypeVar("_Item")
_LONGEST_QUERY = 200
_LONGEST_SYMBOL = 2
_SHORTEST_TYPO = 4  # a shorter word is near to too many others
_LIKENESS = 0.75  # as difflib has it: one wrong letter in four, or two that are swapped
_CANDIDATES = 6
_UNSPELT = re.compile(r"(?<!\S)[!-~]*+[^\s!-~]\S*")
_WORD = re.compile(r"[a-z]+|[0-9]+")
_SYNONYM = re.compile(rf"\b({'|'.join(SYNONYMS)})\b")


class Findable(NamedTuple, Generic[_Item]):
    item: _Item
    title: str
    text: str = ""
    names: Sequence[str] = ()  # by which it is also known


def search(query: str, entries: Iterable[Findable[_Item]]) -> list[_Item]:
    """The items that have every word of the query, or a word that begins so, with the best match first.

    Case, accents, punctuation and small slips of spelling do not matter, `theta` finds θ, and `SYNONYMS` count.
    """
    query, entries = query.strip()[:_LONGEST_QUERY], list(entries)
    spelt_out, synonyms = _SYNONYM.subn(lambda found: SYNONYMS[found[0]], _fold(query))
    fits = _fits(query, entries, mend=not synonyms)
    for at, fit in _fits(spelt_out, entries, mend=False).items() if synonyms else ():
        fits[at] = min(fit, fits.get(at, fit))
    return [entries[at].item for at in sorted(fits, key=lambda at: (fits[at], at))]


def _fits(query: str, entries: Sequence[Findable[_Item]], mend: bool) -> dict[int, tuple[int, ...]]:
    """The place of each entry that matches, with a key that is least for the best."""
    folded = [(each, [*map(_folded, (each.title, *each.names))], _folded(each.text)) for each in entries]
    typed = _fold(query).split()
    # A letter that is followed by more, as in "t test", is a whole word.
    typed = [f"{word} " if len(word) == 1 and at < len(typed) else word for at, word in enumerate(typed, 1)]
    all_names, all_texts = [name for _, names, _ in folded for name in names], [text for _, _, text in folded]
    meant = [_mended(word, all_names, all_texts) if mend else word for word in typed]
    phrase = " " + " ".join(map(str.strip, meant))
    symbol = 0 < len(query) <= _LONGEST_SYMBOL and re.compile(rf"(?<!\w){re.escape(query)}(?!\w)")  # l is not L
    found = {}
    for at, (entry, names, text) in enumerate(folded):
        whole = "".join([*names, text])
        if all(f" {word}" in whole or f" {mended}" in whole for word, mended in zip(typed, meant, strict=True)):
            fit = min(_misfit(meant, phrase, name) for name in names)
            found[at] = (not (symbol and symbol.search(entry.title)), *fit, phrase not in whole)
    return found


def _misfit(words: Sequence[str], phrase: str, name: str) -> tuple[int, ...]:
    """Least for the very name, and then for one that has the words whole, together and at its start."""
    missing = sum(f" {word}" not in name for word in words)
    return (missing, name != f"{phrase} ", f"{phrase} " not in name, not name.startswith(phrase)) if words else ()


def _mended(word: str, names: Sequence[str], texts: Sequence[str]) -> str:
    """The word that was probably meant: one in a name, or failing that in a text. A known word is left alone."""
    if len(word) < _SHORTEST_TYPO or any(f" {word} " in text for text in texts):
        return word
    for places in (names, texts):
        if any(f" {word}" in place for place in places):
            return word
        known = {each for place in places for each in place.split() if abs(len(each) - len(word)) <= 2}
        if nearest := get_close_matches(word, known, cutoff=_LIKENESS, n=_CANDIDATES):
            return min(nearest, key=lambda each: sorted(each) != sorted(word))  # tset is test, and not set
    return word


def _fold(text: str) -> str:
    """Its words in small ASCII letters, each between spaces, with -ise for -ize."""
    spelt = _UNSPELT.sub(lambda found: to_ascii(found[0].replace("×", "x")), text).casefold().replace("'s", "")
    return f" {' '.join(_WORD.findall(spelt))} ".replace("iz", "is")


_folded = cache(_fold)

"""Slips in an author's text that would reach the learner unnoticed."""

import re
from collections.abc import Iterable, Iterator

from tui_infer.course.loader import Course
from tui_infer.errors import quoted
from tui_infer.report.ascii import to_ascii
from tui_infer.report.prose import links, misread_star

_RAW = r"\bnan\b|\bnp\.\w+\(|\barray\(\[|\d\.\d{12}"
# Braces are also brackets: E{g(S)}, √{n} and {log(y)}² are mathematics, and {n}, {rate:.2f} and {number(x)} are not.
_TEMPLATE = r"\{[a-z_]\w*:\.?\d*[fg%]\}|(?<![\w√^}])\{([a-z]|[a-z_]{4,}\w*\([\w, .]*\))\}|(?<![\^_}])\{[a-z_]{2,}\}"
UNFILLED = re.compile(f"{_RAW}|{_TEMPLATE}", re.ASCII)
_CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
# In a Python string, \theta, \frac, \beta, \alpha and \rho begin with control characters.
_LATEX = re.compile(r"\\[A-Za-z]{2,}|[\a\b\f\v]|\t(heta|au|imes)|\rho|\$\$|\$[^\s\d$][^$\n]*(?<! )\$")


def text_faults(texts: Iterable[str], course: Course) -> Iterator[str]:
    """Those that any Markdown may have."""
    for text in texts:
        if to_ascii(text).count("?") > text.count("?"):
            yield f"ASCII has no spelling for {quoted(next(c for c in text if c != '?' == to_ascii(c)[-1:]))}."
        if _LATEX.search(text) and (found := _LATEX.search(_CODE.sub("", text))):
            yield f"LaTeX is not typeset, so write it in Unicode: {_around(found)}."
        if "*" in text and (words := misread_star(text)):
            yield f"a * is read as emphasis, in {quoted(words)}. Write \\* for a star."
        for to in links(text) if "](" in text else ():
            if to not in course.by_id:
                yield f"the link to {quoted(to)} leads nowhere. Link to a lesson's id, and give an address as text."


def computed_text_faults(texts: Iterable[str], course: Course) -> Iterator[str]:
    """Those of text that comes from a module."""
    for text in texts:
        yield from text_faults([text], course)
        if (found := UNFILLED.search(text)) and not _LATEX.search(_CODE.sub("", text)):
            yield f"the text has an unfilled or raw value: {_around(found)}."


def _around(found: re.Match[str]) -> str:
    return quoted(found.string[max(found.start() - 15, 0) :])

"""Markdown laid out as lines. An indented block is a displayed formula."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from tui_infer.report.folds import Fold, split_at_folds
from tui_infer.report.indices import small, split_at_indices
from tui_infer.report.lines import Index, Line, Link, Paper, Span, Style, line_width, stacked, width
from tui_infer.report.typesetting import typeset

# In mathematics, < & and \ are never HTML or escapes.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["entity", "autolink", "lheading"])
_STYLES: dict[str, Style] = {"strong": "strong", "em": "emphasis"}
_GAP = 3
_BEFORE_A_SYMBOLS_STAR = re.compile(r"[\w)\u0302-\u0305*]\Z")
_STAR_AFTER_A_WORD = re.compile(r"[a-z]{4}\*")
_INDENT = Span("    ")


def prose(markdown: str, paper: Paper) -> list[Line]:
    """With its folds open."""
    pieces = split_at_folds(markdown)
    return stacked(*(unfolded(it, paper) if isinstance(it, Fold) else _blocks(_parsed(it), paper) for it in pieces))


def unfolded(fold: Fold, paper: Paper) -> list[Line]:
    """Beside a rule; or, for a screen reader, between words that say where it begins and ends."""
    if paper.plain:
        return stacked(paper.say(f"Fold: {fold.title}"), prose(fold.text, paper), paper.say("End of the fold."))
    rule = Span(paper.spell("│ "), "faint")
    inside = prose(fold.text, replace(paper, width=paper.width - len(rule.text)))
    return [*paper.wrap(sentence(fold.title, "strong"), "▾ "), *([rule, *line] for line in inside)]


def inline(markdown: str, style: Style = "") -> list[Span]:
    """One paragraph's spans, for `Paper.wrap`."""
    return list(_spans(Node(_MARKDOWN.parseInline(markdown)), style))


def sentence(text: str, style: Style = "") -> list[Span]:
    """The spans of text that is not Markdown, but has mathematics in it."""
    spans = [Span("", style)]
    for piece, is_index in split_at_indices(text):
        if is_index and not small(piece):
            spans += [Index(piece, style), Span("", style)]
        else:
            spans[-1] = Span(spans[-1].text + (small(piece) if is_index else piece), style)
    return spans


def displayed(formula: str, paper: Paper, lead: Span = _INDENT, style: Style = "maths") -> list[Line]:
    """A formula in two dimensions, with `lead` before its first baseline."""
    lead = lead._replace(text=paper.spell(lead.text))
    margin = Span(" " * width(lead.text))
    boxes = typeset(formula, replace(paper, width=max(paper.width - len(margin.text), 1)))
    rows = [row.rstrip() for box in boxes for row in box.rows]
    return [[lead if at == boxes[0].baseline else margin, Span(row, style)] for at, row in enumerate(rows)]


def links(markdown: str) -> list[str]:
    """The targets of the links, which in a lesson are the ids of others."""
    return [str(node.attrs["href"]) for node in _parsed(markdown).walk() if node.type == "link"]


def misread_star(markdown: str) -> str:
    """The first emphasis that a star in mathematics seems to have opened or closed, as in a*b*c or *the r* formula*."""
    for node in _parsed(markdown).walk():
        if node.type in _STYLES and node.markup.startswith("*"):
            sides = (node.previous_sibling, node.next_sibling)
            before, after = (each.content if each and each.type == "text" else "" for each in sides)
            is_spoilt_bold = node.type == "em" and after.startswith("*")
            if is_spoilt_bold or _BEFORE_A_SYMBOLS_STAR.search(before) or _STAR_AFTER_A_WORD.search(after):
                inside = "".join(span.text for span in _spans(node, ""))
                return f"{before[-10:]}{node.markup}{inside}{node.markup}{after}"
    return ""


@lru_cache(maxsize=64)
def _parsed(markdown: str) -> Node:
    return Node(_MARKDOWN.parse(markdown))


def _blocks(parent: Node, paper: Paper) -> list[Line]:
    return stacked(*(_block(node, paper) for node in parent.children))


def _block(node: Node, paper: Paper) -> list[Line]:
    match node.type:
        case "paragraph":
            return paper.wrap(_spans(node, ""))
        case "heading":
            return paper.wrap(_spans(node, "strong"))
        case "code_block":
            return displayed(node.content, paper)
        case "fence":
            return [line for row in node.content.splitlines() for line in paper.say(row, "code", "    ")]
        case "bullet_list":
            return [line for item in node.children for line in _hanging("- " if paper.ascii else "• ", item, paper)]
        case "ordered_list":
            numbered = enumerate(node.children, int(node.attrs.get("start", 1)))
            return [line for count, item in numbered for line in _hanging(f"{count}. ", item, paper)]
        case "blockquote":
            return _hanging("  ", node, paper)
        case "table":
            return _table(node, paper)
    return []


def _spans(parent: Node, style: Style) -> Iterator[Span]:
    for node in parent.children:
        if node.type == "text":
            yield from sentence(node.content, style)
        elif node.type == "code_inline":
            yield Span(node.content, "code")
        elif node.type in ("softbreak", "hardbreak"):
            yield Span(" ", style)
        elif node.type in ("em", "strong") and node.markup.startswith("_"):  # subscripts, not emphasis
            yield from (Span(node.markup, style), *_spans(node, style), Span(node.markup, style))
        elif node.type == "link":
            yield from _spans(node, Link.to(str(node.attrs["href"])))
        else:
            yield from _spans(node, _STYLES.get(node.type, style))


def _hanging(marker: str, node: Node, paper: Paper) -> list[Line]:
    lines = _blocks(node, replace(paper, width=paper.width - len(marker)))
    baseline = bool(lines) and any(isinstance(span, Index) for span in lines[0])
    return [[Span(marker if row == baseline else " " * len(marker)), *line] for row, line in enumerate(lines)]


def _table(node: Node, paper: Paper) -> list[Line]:
    rows = [
        [list(_spans(cell, "strong" if cell.type == "th" else "")) for cell in row.children]
        for section in node.children
        for row in section.children
    ]
    widths = [
        max(sum(width(paper.spell(s.text)) for s in cell) for cell in column) for column in zip(*rows, strict=True)
    ]
    while sum(widths) + _GAP * (len(widths) - 1) + 2 > paper.width and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    lines: list[Line] = []
    for row in rows:
        cells = [replace(paper, width=size).wrap(cell) for cell, size in zip(row, widths, strict=True)]
        for parts in zip_longest(*cells, fillvalue=()):
            line = [Span("  ")]
            for part, size in zip(parts, widths, strict=True):
                line += [*part, Span(" " * (size - line_width(part) + _GAP))]
            lines.append(line[:-1])
    return lines

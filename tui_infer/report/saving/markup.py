"""A result as Markdown and as HTML, with the figures that the terminal shows. No text in it is taken as markup."""

import html
import re
from collections.abc import Sequence

from tui_infer.errors import printable
from tui_infer.report.figures import figure_tables
from tui_infer.report.model import Report

# With the extensions of GitHub and Pandoc. An underscore inside a word marks nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|~^$&#@]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]|:(?=//)")
_LIST_ITEM = re.compile(r"^(\d+)([.)] )")


def markdown(report: Report, command: str) -> str:
    blocks = [
        _escaped(report.summary),
        *(f"**Warning.** {_escaped(each['message'])}" for each in report.warnings),
        *map(_markdown_table, figure_tables(report)),
        *map(_escaped, report.notes),
    ]
    if command:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
        blocks.append(f"{fence}sh\n{command}\n{fence}")
    return "\n\n".join(blocks) + "\n"


def web_page(report: Report) -> str:
    blocks = [
        f"<p><strong>{_coded(report.summary)}</strong></p>",
        *(f"<p><strong>Warning.</strong> {_coded(each['message'])}</p>" for each in report.warnings),
        *map(_html_table, figure_tables(report)),
        *(f"<p>{_coded(note)}</p>" for note in report.notes),
    ]
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *blocks, "</div>"])  # or $ would start a formula


def _escaped(text: str) -> str:
    return _LIST_ITEM.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text).strip()))


def _markdown_table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = ([*map(_escaped, row)] for row in rows)
    rule = [":--", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *body))


def _coded(text: str) -> str:
    return html.escape(printable(text))


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    def line(row: Sequence[str], tag: str) -> str:
        cells = "".join(f"<{tag}>{_coded(cell)}</{tag}>" for cell in row[1:])
        return f'<tr><th style="text-align: left">{_coded(row[0])}</th>{cells}</tr>'

    body = "\n".join(line(row, "td") for row in rows[1:])
    return f"<table>\n<thead>{line(rows[0], 'th')}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"

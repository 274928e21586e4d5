"""A calculator's finished result, which can be printed, shown in a notebook and saved."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tui_infer.calculators.declaration import Calculator
from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.folder import locate, source_path
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, plain_text
from tui_infer.report.model import Report
from tui_infer.report.numbers import plural
from tui_infer.report.saving.files import write_whole

PLOT_HEIGHT = 15  # lines
PICTURES = (".png", ".svg", ".pdf")
ENDINGS = (*PICTURES, ".md", ".csv", ".json", ".txt")
_ORDINARY = 0o666  # less the umask
_NUMBERED = re.compile(r"(.*)#([0-9]{1,9})", re.DOTALL)


class FileInTheWayError(UserError):
    """Each interface adds its own way of replacing the file."""


@dataclass(frozen=True)
class Destination:
    """Where a result may be saved, and in what form. It can be checked before anything is calculated."""

    name: str
    path: Path
    ending: str
    plot: int | None  # the 2 of figure.png#2

    @classmethod
    def named(cls, name: str, data: str | None, replace: bool) -> Destination:
        """`data` is the path of the file that the result comes from, which is never replaced."""
        name, plot = (found[1], int(found[2])) if (found := _NUMBERED.fullmatch(name)) else (name, None)
        ending = os.path.splitext(name)[1].lower()
        if ending not in ENDINGS or "\0" in name:
            raise UserError(f"{_shown(name)} must end in one of {', '.join(ENDINGS)}, which says what to write.")
        if plot is not None and ending not in PICTURES:
            raise UserError(f"#{plot} picks a plot for a picture, so the name must end in {', '.join(PICTURES)}.")
        path = Path(os.path.realpath(locate(name)))
        if not os.path.isdir(path.parent):
            raise UserError(f"{_shown(name)} cannot be written: there is no such folder.")
        if os.path.lexists(path):
            if not os.path.isfile(path):
                raise UserError(f"{_shown(name)} is not a file: give a file's name.")
            if data and os.path.exists(data) and path.samefile(data):
                raise UserError(f"{_shown(name)} holds the data, and is never replaced: choose another name.")
            if not replace:
                raise FileInTheWayError(f"{_shown(name)} exists.")
        return cls(name, path, ending, plot)

    def write(self, content: bytes) -> None:
        try:
            write_whole(self.path, content, stat.S_IMODE(self.path.stat().st_mode) if self.path.exists() else _ORDINARY)
        except OSError as error:
            raise UserError(f"{_shown(self.name)} cannot be written: {error.strerror}.") from None


@dataclass(frozen=True, repr=False)
class Result(Report):
    """`values`, `tables`, `warnings` and `summary` are as in the JSON."""

    command: str = field(default="", compare=False)  # that repeats it, if every field was typed
    data: str | None = field(default=None, compare=False)  # the path of its data

    @classmethod
    def of(cls, report: Report, calculator: Calculator, given: Mapping[str, object]) -> Result:
        typed = {name: text for name, text in given.items() if isinstance(text, str)}
        command = calculator.command(typed) if len(typed) == len(given) else ""
        result = object.__new__(cls)  # sharing the tables, which the constructor would convert all over again
        vars(result).update(vars(report), command=command, data=source_path(given.get("data")))
        return result

    def __str__(self) -> str:
        return plain_text(report_lines(self, _standard_paper(), PLOT_HEIGHT))

    def __repr__(self) -> str:
        return plain_text(report_lines(self, _standard_paper()))

    def _repr_html_(self) -> str:
        from tui_infer.report.saving.markup import web_page

        return web_page(self)

    def save(self, name: str | os.PathLike[str], *, replace: bool = False) -> Path:
        """Write what the name's ending says, and return the file's path.

        The endings are .png, .svg and .pdf for the plots (`figure.png#2` for the second alone), and .md, .csv, .json
        and .txt for the figures. Any other, or a file that exists unless `replace` is set, raises `UserError`.
        """
        try:
            destination = Destination.named(os.fspath(name), self.data, replace)
        except FileInTheWayError as error:
            raise FileInTheWayError(f"{error} Pass replace=True, or choose another name.") from None
        destination.write(self.content(destination))
        return destination.path

    def content(self, destination: Destination, paper: Paper | None = None, plots: bool = True) -> bytes:
        """`paper` and `plots` are for a text file."""
        if destination.ending in PICTURES:
            return self._picture(destination)
        from tui_infer.report.saving import markup, sheets

        # Pasted data keep their tabs and lines, so that the command works.
        command = re.sub(r"[^\t\r\n]+", lambda found: printable(found[0]), self.command)
        match destination.ending:
            case ".md":
                text = markup.markdown(self, command)
            case ".csv":
                text = sheets.report_sheet(self)
            case ".json":
                text = self.to_json() + "\n"
            case _:
                lines = report_lines(self, paper or Paper(), PLOT_HEIGHT * plots)
                text = f"{plain_text(lines)}\n\n{command}".rstrip() + "\n"
        return text.encode()

    def _picture(self, destination: Destination) -> bytes:
        if not (plots := self.plots()):
            raise UserError(f"this result has no plot. Save its figures as {', '.join(ENDINGS[len(PICTURES) :])}.")
        if (number := destination.plot) is not None:
            if not 1 <= number <= len(plots):
                raise UserError(f"there is no plot {number}: this result has {plural(len(plots), 'plot')}.")
            plots = [plots[number - 1]]
        from tui_infer.report.saving.picture import picture

        return picture(plots, destination.ending[1:])


def _standard_paper() -> Paper:
    return Paper(ascii=(getattr(sys.stdout, "encoding", None) or "utf-8").lower() != "utf-8")


def _shown(name: str) -> str:
    return quoted(os.path.basename(name) or name)

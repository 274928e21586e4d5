"""A form joined to its result: every change runs the tool again, and the last good result stays in view."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tui_infer.calculators.declaration import Tool
from tui_infer.errors import UserError, failure
from tui_infer.report.figures import figure_lines, warning_lines
from tui_infer.report.lines import Line, Paper, Span
from tui_infer.study.filling import Filling
from tui_infer.ui.forms.form import Form
from tui_infer.ui.forms.gallery import Gallery
from tui_infer.ui.forms.job import Job, Result
from tui_infer.ui.frame.arrange import restyled
from tui_infer.ui.frame.theme import ACCENT
from tui_infer.ui.frame.view import Key

if TYPE_CHECKING:
    from tui_infer.ui.shell import Shell

_BLINK = 0.3  # seconds: a job that is over sooner shows no sign of waiting
_FRAME = 1 / 60
_BAR = 24


class Bench:
    def __init__(self, shell: Shell, tool: Tool, given: Mapping[str, str], example: bool = False) -> None:
        self._shell, self._tool = shell, tool
        self.form = Form(tool.fields, given)
        self._filling = Filling(tool.fields, given, example)
        self.result: Result | None = None
        self._gallery = Gallery()
        self._job: Job | None = None
        self._stopped = threading.Event()

    @property
    def running(self) -> bool:
        return bool(self._job and not self._job.done and not self._stopped.is_set())

    @property
    def current(self) -> bool:
        """Whether the result is complete, and is that of the form as it stands."""
        return bool(self._job and self._job.done and not self._job.error)

    def run(self) -> None:
        keeping_up = bool(self._job and self._job.answered.is_set())
        self._job = Job(self._tool, self.form.given, self._shell.terminal.wake)
        self._stopped = self._shell.worker.submit(self._job.run)
        self._shell.terminal.wake(_BLINK)
        if keeping_up:  # a quick result then shares the frame of the key's echo, instead of waiting for the next
            self._job.answered.wait(_FRAME)

    def follow_form(self) -> None:
        for name, text in self.form.given.items() - self._filling.given.items():
            if self._filling.change(name, text):  # the example is over, and its result would only mislead
                self.result, self._gallery = None, Gallery()
        self.form.fill(self._filling.given)
        if not self._job or self._job.given != self.form.given:
            self.run()

    def cancel(self) -> None:
        self._stopped.set()

    def collect(self) -> None:
        """Take what the job has made since the last frame."""
        if not (job := self._job):
            return
        done, error, result = job.done, job.error, job.result
        if error and self._filling.give_way(error):
            self.form.fill(self._filling.given)
            self.run()
            return
        if result and result is not self.result:
            self.result, self._gallery = result, Gallery(result.plots, self._gallery.first)
        if done or result:
            self.form.data, self.form.error = job.data, None
        if error:
            self.form.error = error if isinstance(error, UserError) else UserError(failure(error))

    def bindings(self) -> list[Key]:
        keys = self.form.bindings()
        if len(self._gallery.plots) > 1:
            keys.append(Key("ctrl+f", self._gallery.turn, "next plot", "show the next plot"))
        if self.running:
            keys.insert(0, Key("ctrl+x", self.cancel, "stop" if self._slow else "", "stop the calculation"))
        elif self._job and not self._job.done:
            keys.insert(0, Key("ctrl+x", self.run, "run again", "run the calculation again"))
        return keys

    def status(self) -> Line:
        """A progress bar, or why the result is not to be trusted. Nothing if all is well."""
        job = self._job
        if self.form.error and self.result:
            return [Span("Stale: this result is for earlier values", "warning")]
        if not job or job.done or (self.running and not self._slow):
            return ()
        share = job.result.report.progress if job.result else 0
        if not self.running:
            stale = "" if job.result or not self.result else ": this result is for earlier values"
            return [Span(f"Stopped at {share:.0%}{stale}", "warning")]
        full, empty = "#." if self._shell.ascii else "█░"
        filled = round(_BAR * share)
        return [Span(full * filled, ACCENT), Span(empty * (_BAR - filled), "faint"), Span(f" working, {share:.0%}")]

    def summary(self, paper: Paper) -> list[Line]:
        if not self.result:
            return []
        report = self.result.report
        sentence = paper.say(report.summary, "strong") if report.summary else []
        return self._faded([*sentence, *warning_lines(report, paper)])

    def figures(self, paper: Paper) -> list[Line]:
        return self._faded(figure_lines(self.result.report, paper)) if self.result else []

    def plot(self, paper: Paper, height: int) -> list[Line]:
        return self._faded(self._gallery.plot(paper, height))

    def caption(self, paper: Paper) -> list[Line]:
        return self._gallery.caption(paper)

    def plots(self, paper: Paper, height: int) -> list[Line]:
        return self._faded(self._gallery.column(paper, height))

    @property
    def _slow(self) -> bool:
        return bool(self._job and (self._job.result or time.monotonic() - self._job.started >= _BLINK))

    def _faded(self, lines: list[Line]) -> list[Line]:
        return restyled(lines, "faint") if self.form.error else lines

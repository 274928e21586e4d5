"""One run of a calculator or an experiment, on the worker's thread."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tui_infer.calculators.declaration import Tool
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report
from tui_infer.report.plot import Plot
from tui_infer.study.filling import read_data

_REPAINT = 0.25  # seconds between a long job's plots, which a slow link can carry
_PAINTING = 0.02  # seconds for which the interface then has the interpreter to itself


class Result(NamedTuple):
    report: Report
    plots: Sequence[Plot]


class Job:
    """The worker writes the attributes and calls `wake`; the interface only reads them."""

    def __init__(self, tool: Tool, given: Mapping[str, str], wake: Callable[[], None]) -> None:
        self.tool, self.given, self._wake = tool, given, wake
        self.started = time.monotonic()
        self.data: DataTable | None = None
        self.result: Result | None = None
        self.error: Exception | None = None
        self.done = False
        self.answered = threading.Event()  # with a first result, or an error

    def run(self, stopped: threading.Event) -> None:
        try:
            self._run(stopped)
        except Exception as error:
            self.error, self.done = error, True
        self._announce()

    def _announce(self) -> None:
        self.answered.set()
        self._wake()

    def _run(self, stopped: threading.Event) -> None:
        tables = read_data(self.tool.fields, self.given)
        self.data = next(iter(tables.values()), None)
        shown, latest = -_REPAINT, None
        for latest in self.tool.stream({**self.given, **tables}):
            if stopped.is_set():
                return
            if latest.progress < 1 and time.monotonic() - shown >= _REPAINT:
                self.result, shown = Result(latest, latest.plots()), time.monotonic()
                self._announce()
                stopped.wait(_PAINTING)
        if latest:
            self.result = Result(latest, latest.plots())
        self.done = True

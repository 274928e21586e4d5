"""Telling how a long job is going, seldom enough for a screen reader."""

import time
from collections.abc import Callable, Iterator

from tui_infer.report.model import Report

_FIRST, _THEN = 1, 5  # seconds


def announced(reports: Iterator[Report], say: Callable[[str], None]) -> Iterator[Report]:
    due, advice = time.monotonic() + _FIRST, " Ctrl+C stops it."
    for report in reports:
        if report.progress < 1 and time.monotonic() >= due:
            say(f"Working: {report.progress:.0%} done.{advice}")
            due, advice = time.monotonic() + _THEN, ""
        yield report

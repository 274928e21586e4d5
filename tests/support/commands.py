"""Running a command in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from tui_infer.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments, typed=""):
    out, err, keyboard = (io.TextIOWrapper(io.BytesIO(start), "utf-8") for start in (b"", b"", typed.encode()))
    with redirect_stdout(out), redirect_stderr(err), mock.patch.object(sys, "stdin", keyboard):
        try:
            main([str(each) for each in arguments])
        except SystemExit as end:
            status = end.code or 0
    out.flush(), err.flush()
    return Run(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

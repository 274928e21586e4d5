"""A program on a real pseudo-terminal, with an emulator that keeps its screen."""

import os
import signal
import sys
import time
from pathlib import Path

import pexpect
import pyte

TUTOR = str(Path(sys.executable).with_name("tui-infer"))
UP, DOWN, PAGE_DOWN, SKIP, ESCAPE, QUIT = "\x1b[A", "\x1b[B", "\x1b[6~", "\x0e", "\x1b", "\x03"
PATIENCE = 30  # seconds
EDGES = "│|▁▂▃▄▅▆▇ "  # of a panel, with its scroll bar


class RealTerminal:
    def __init__(self, *command, size=(80, 24), **environment):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.written = bytearray()
        environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}
        self.child = pexpect.spawn(
            command[0], list(command[1:]), env=environment, dimensions=size[::-1], preexec_fn=_hear_the_terminal
        )
        self.child.delaybeforesend = self.child.delayafterread = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def rows(self):
        rows = (self.screen.buffer[row] for row in range(self.screen.lines))
        return ["".join(row[at].data for at in range(self.screen.columns)) for row in rows]

    @property
    def text(self):
        """With neither line breaks nor the panels' edges."""
        return " ".join(" ".join(row.strip(EDGES) for row in self.rows).split())

    def send(self, keys):
        self.child.send(keys)

    def click(self, text):
        """On the first place that shows the text."""
        self.shows(text)
        self.settle(0.05)
        row = next(at for at, each in enumerate(self.rows) if text in each)
        self.send("".join(mouse(0, self.rows[row].index(text), row, end) for end in "Mm"))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def feed(self, chunk):
        self.written += chunk
        self._stream.feed(chunk)

    def read(self, timeout):
        """Take what is written within `timeout`, and say whether anything was."""
        try:
            self.feed(self.child.read_nonblocking(1 << 16, timeout))
        except (pexpect.TIMEOUT, pexpect.EOF):
            return False
        return True

    def shows(self, *texts):
        """Wait until all of them are on screen."""
        deadline = time.monotonic() + PATIENCE
        while not all(text in self.text for text in texts):
            assert time.monotonic() < deadline, f"{texts} not in:\n{self.text}"
            self.read(0.2)

    def settle(self, quiet=0.3):
        """Read until nothing has come for `quiet` seconds, and return how many bytes did."""
        before = len(self.written)
        while self.read(quiet):
            pass
        return len(self.written) - before

    def ends(self):
        """Wait for the program to end, and return its exit status."""
        wait_for(lambda: not self.read(0.05) and not self.child.isalive())
        return self.child.exitstatus


def mouse(button, column, row, end="M"):
    """A press, or with "m" a release, as xterm's SGR mode sends it."""
    return f"\x1b[<{button};{column + 1};{row + 1}{end}"


def pasted(text):
    """As a terminal sends it, once it has been asked to mark pastes."""
    return "\x1b[200~" + text.replace("\n", "\r") + "\x1b[201~"


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def _hear_the_terminal():
    """A shell's background job, or one under nohup, ignores these signals, and so would a tutor that it started."""
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)

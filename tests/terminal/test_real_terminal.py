"""What only a real terminal and real signals can show."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import termios
from contextlib import closing

import pytest

from support.terminal import DOWN, QUIT, SKIP, TUTOR, RealTerminal, is_running, wait_for
from tui_infer.study.events import Event
from tui_infer.study.store import Store, default_path

LONG_JOB = [
    "calc",
    "coverage",
    "--family",
    "cauchy",
    "--truth",
    "location=0, scale=1",
    "--n",
    "200",
    "--reps",
    "1000000",
]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")


def run_the_experiment(screen):
    screen.shows("page 1 of")
    screen.send(SKIP * 4 + "c")
    screen.shows("100 intervals miss")


def test_an_idle_screen_sends_nothing_and_a_change_little():
    with RealTerminal(TUTOR, "learn", "confidence") as screen:
        run_the_experiment(screen)
        screen.settle(1)
        assert screen.settle(1.5) == 0
        before = len(screen.written)
        screen.send(DOWN)
        screen.shows("n 300")
        screen.settle()
        assert len(screen.written) - before <= 8000


def test_a_page_turn_is_one_frame_and_a_letter_only_its_own_rows():
    with RealTerminal(TUTOR) as screen:
        screen.shows("Begin")
        screen.send("/confidence limits\r")
        screen.shows("page 1 of", "┤")
        for keys, shown, most in [
            (SKIP, "page 2 of", 8000),
            (SKIP * 2, "page 4 of", 16_000),
            ("3", "as 3", 8000),
            ("4", "as 34", 1500),
        ]:
            screen.settle()
            before = len(screen.written)
            screen.send(keys)
            screen.shows(shown)
            screen.settle()
            assert len(screen.written) - before <= most


def test_ascii_without_colour_writes_no_other_byte_and_no_colour():
    with RealTerminal(TUTOR, "--ascii", "learn", "confidence", NO_COLOR=1) as screen:
        run_the_experiment(screen)
        screen.send("?")
        screen.shows("glossary")
        screen.send(QUIT)
        assert screen.ends() == 0
    assert screen.written.isascii()
    assert not re.search(rb"\x1b\[(?:[0-9;]*;)?(?:3[0-8]|4[0-8]|9[0-7])(?:;[0-9;]*)?m", screen.written)


def test_a_terminal_of_sixteen_colours_is_sent_no_others():
    with RealTerminal(TUTOR, "learn", "confidence", TERM="xterm") as screen:
        run_the_experiment(screen)
    assert re.search(rb"[\[;](3[0-7]|9[0-7])[;m]", screen.written)
    assert not re.search(rb"[\[;][34]8;[25];", screen.written)


def test_resizing_to_any_size_and_back():
    with RealTerminal(TUTOR, "learn", "confidence") as screen:
        run_the_experiment(screen)
        for size in [(160, 50), (30, 8), (3, 2), (200, 5)]:
            screen.resize(*size)
            screen.send(DOWN)
            screen.settle(0.1)
        screen.resize(80, 24)
        screen.shows("n 10 ", "page 5 of")
        screen.send(QUIT)
        assert screen.ends() == 0


def test_suspend_and_resume():
    with RealTerminal("bash", "--norc", "--noprofile", "-i", HISTFILE="") as screen:
        screen.send(f"{TUTOR} learn confidence\r")
        screen.shows("page 1 of")
        screen.send("\x1a")
        screen.shows("Stopped")
        screen.send("clear; fg\r")
        screen.shows("How much more sleep?", "esc map")
        screen.send(SKIP)
        screen.shows("page 2 of")


@pytest.mark.parametrize(
    ("arguments", "shown"), [([], "Begin"), (["--plain"], "map>"), (LONG_JOB, "%")], ids=["screens", "plain", "job"]
)
def test_no_process_outlives_its_terminal_even_if_it_ignores_the_hang_up(arguments, shown):
    with RealTerminal("sh", "-c", 'trap "" HUP; exec "$@"', "sh", TUTOR, *arguments) as screen:
        screen.shows(shown)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), screen.child.child_fd)  # closes the terminal, and sends no signal of its own
        wait_for(lambda: not is_running(screen.child.pid))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT], ids=str)
def test_a_signal_restores_the_terminal_and_keeps_what_was_typed(ending):
    with RealTerminal(TUTOR, "learn", "confidence") as screen:
        screen.shows("page 1 of")
        screen.send(SKIP * 3 + "3 + 1.9")
        screen.shows("3 + 1.9")
        screen.child.kill(ending)
        assert screen.ends() == 128 + ending
        modes = termios.tcgetattr(screen.child.child_fd)[3]
    assert modes & termios.ECHO and modes & termios.ICANON
    last = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", screen.written))
    assert [last[mode] for mode in (b"1049", b"25", b"2004")] == [b"l", b"h", b"l"]  # screen, cursor, marked pastes
    if ending != signal.SIGHUP:  # one return to the page is enough, and each costs a start
        assert "3 + 1.9" in [event.text for event in Store(default_path()).read()]
        return
    with RealTerminal(TUTOR, "learn") as screen:
        screen.shows("page 4 of", "3 + 1.9")


def test_a_suspended_tutor_can_be_killed():
    with RealTerminal("bash", "--norc", "--noprofile", "-i", HISTFILE="") as screen:
        screen.send(f"{TUTOR} learn confidence\r")
        screen.shows("page 1 of")
        job = os.tcgetpgrp(screen.child.child_fd)
        screen.send("\x1a")
        screen.shows("Stopped")
        screen.send("kill %1\r")
        wait_for(lambda: not is_running(job))


def test_line_by_line_a_signal_waits_for_what_is_unsaved(tmp_path):
    with RealTerminal(TUTOR, "--plain", "learn", "confidence") as screen:
        screen.shows("page 1>")
        store = Store(tmp_path / "tui-infer" / "progress.sqlite")
        wait_for(store.read)
        with closing(sqlite3.connect(store.path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            screen.send("\r")
            screen.shows("page 2>")
            screen.child.kill(signal.SIGTERM)
        assert screen.ends() == 128 + signal.SIGTERM
    assert [event.kind for event in store.read()] == ["page", "page"]


def test_a_sitting_that_began_with_the_store_locked_is_saved(tmp_path):
    store = Store(tmp_path / "tui-infer" / "progress.sqlite")
    store.add(Event(0, "tour", "first", "page"))
    with closing(sqlite3.connect(store.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with RealTerminal(TUTOR, "learn", "confidence") as screen:
            screen.shows("not saving")
            screen.send(SKIP * 3 + "4.96\r")
            screen.shows("Right")
            other.execute("ROLLBACK")
            screen.send(QUIT)
            assert screen.ends() == 0
    assert [event.text for event in store.read() if event.kind == "attempt"] == ["4.96"]


def test_quitting_does_not_wait_for_a_long_simulation():
    with RealTerminal(TUTOR, "calc", "coverage") as screen:
        screen.shows("reps")
        screen.send("\t" * 2 + "1000\t1000000")
        screen.shows("working")
        screen.send(QUIT)
        assert screen.ends() == 0


def test_ctrl_c_ends_a_command_quietly():
    with RealTerminal(TUTOR, *LONG_JOB) as screen:
        screen.shows("%")
        screen.send(QUIT)
        assert screen.ends() == 128 + signal.SIGINT
    assert b"Traceback" not in screen.written


@pytest.mark.parametrize("arguments", [["print", "confidence"], ["--plain", "learn"], ["lessons"]])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([TUTOR, *arguments], input=b"\n\n", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_a_kill_keeps_the_answer_that_was_marked():
    with RealTerminal(TUTOR, "learn", "confidence") as screen:
        screen.shows("page 1 of")
        screen.send(SKIP * 3 + "4.96\r")
        screen.shows("Right")
        screen.child.kill(signal.SIGKILL)
    with RealTerminal(TUTOR, "learn") as screen:
        screen.shows("page 4 of", "4.96", "Right")


def test_a_resize_that_is_undone_before_the_tutor_notices_still_repaints():
    with RealTerminal(TUTOR, "learn", "confidence") as screen:
        run_the_experiment(screen)
        screen.settle()
        screen.child.kill(signal.SIGSTOP)
        screen.resize(3, 2)
        screen.resize(80, 24)
        screen.child.kill(signal.SIGCONT)
        screen.shows("page 5 of", "100 intervals miss")


@pytest.mark.parametrize(("output", "status", "said"), [(">&-", 0, b""), (">/dev/full", 2, b"No space left")])
def test_output_that_cannot_be_written(output, status, said):
    done = subprocess.run(f"{TUTOR} answer confidence/upper-limit 4.96 {output}", shell=True, capture_output=True)
    assert done.returncode == status
    assert said in done.stderr
    assert done.stderr.count(b"\n") == bool(said)

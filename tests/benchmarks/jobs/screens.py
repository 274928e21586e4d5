"""The tutor on a real terminal of 80×24, beside a bare Textual app. Linux only."""

import time
from contextlib import ExitStack
from statistics import mean, median

from benchmarks.harness import Row
from benchmarks.stopwatch import BARE, first_frame, new_learner, press, time_until, usage
from support.terminal import DOWN, ESCAPE, SKIP, TUTOR, UP
from tui_infer.course.loader import load_course

CLASS = 10
SAMPLE = slice(2, None, 9)  # of the lessons, since each takes several seconds


def rows():
    yield from first_frames()
    yield from during_a_long_job()
    yield from some_lessons()
    yield from a_class()


def first_frames():
    commands = {"ready": BARE, "Begin": [TUTOR], "Cushny": [TUTOR, "learn", "confidence"]}
    runs = [[first_frame(command, text) for text, command in commands.items()] for _ in range(9)]
    bare, course_map, lesson = map(min, zip(*runs, strict=True))
    yield Row("First frame of the map", course_map, "bare app", bare, 1.5)
    yield Row("First frame of a lesson", lesson, "bare app", bare, 2)


def during_a_long_job():
    with new_learner(TUTOR, "calc", "coverage") as screen:
        screen.shows("reps")
        screen.send("\t" * 2 + "1000\t1000000")
        screen.shows("working")
        waits = []
        for key, shown in [("?", "Keys"), (f"{ESCAPE}[27u", "Method")] * 10:
            start = time.perf_counter()
            screen.send(key)
            waits.append(time_until(screen, start, lambda shown=shown: shown in screen.text, quiet=0.01)[0])
    yield Row("A key during a long simulation: slowest of 20", max(waits))


def repaints(screen):
    """Step the first field up and down. One of the two may be at its limit, and change nothing."""
    times = [seconds for key in (UP, DOWN) * 3 if (seconds := press(screen, key)[0]) is not None]
    return median(times)


def turn(screen, page, number, guessed):
    """The time until the whole of the next page is shown, with its plot if it has one, and the bytes sent."""
    drawn = page.kind == "figure" or (page.kind == "experiment" and (guessed or not page.guess))

    def is_whole():
        return f"page {number} of" in screen.rows[0] and (not drawn or "┤" in screen.text or "more" in screen.rows[-2])

    start = time.perf_counter()
    screen.send(SKIP)
    return *time_until(screen, start, is_whole, quiet=0.1), "with a plot" if drawn else "without a plot"


def visit(screen, lesson, turns, experiments=None):
    """Open the lesson from the map's search, and go through it from its first page."""
    screen.send(f"/lesson {lesson.id}\r")
    screen.shows(f"› {lesson.title}", f"of {len(lesson.pages)}")
    screen.send("\x10" * len(lesson.pages))
    screen.shows("page 1 of")
    screen.settle(0.05)
    for count, page in enumerate(lesson.pages, 1):
        if page.kind == "experiment" and experiments is not None:
            screen.send("a")
            screen.shows("└")
            screen.settle(0.4)
            experiments[f"{lesson.id}/{page.activity}"] = repaints(screen)
        if count < len(lesson.pages):
            turns.append(turn(screen, lesson.pages[count], count + 1, guessed=experiments is None))
    screen.send(ESCAPE)
    screen.shows("lessons read")


def some_lessons():
    with new_learner(*BARE, "plot") as screen:
        screen.shows("ready")
        press(screen, UP, quiet=0.5)
        floor = median(repaints(screen) for _ in range(5))
    lessons, turns, experiments = list(load_course())[SAMPLE], [], {}
    with new_learner(TUTOR) as screen:
        screen.shows("Begin")
        screen.settle(1.5)
        for timed in (experiments, None):
            for lesson in lessons:
                visit(screen, lesson, turns, timed)
        memory = usage(screen)[0]
        screen.settle(1)
        idle = screen.settle(3)
    typical = median(experiments.values())
    yield Row(f"A key to its plot: median of {len(experiments)} experiments", typical, "bare app", floor, 3)
    slowest = max(experiments, key=experiments.get)
    yield Row(f"A key to its plot: the slowest, `{slowest}`", experiments[slowest], "bare app", floor, 3)
    for kind in ("without a plot", "with a plot"):
        times = sorted(seconds for seconds, _, each in turns if each == kind)
        yield Row(f"Page turn {kind}: median of {len(times)}", median(times), "bare app's key", floor, 6)
        yield Row(f"Page turn {kind}: 95th percentile", times[len(times) * 95 // 100], "bare app's key", floor, 6)
    yield Row("Largest page turn", max(size for _, size, _ in turns), "limit", 16_000, 1, "bytes")
    yield Row("Idle for three seconds", idle, "limit", 0, 1, "bytes")
    yield Row(f"Memory after going twice through {len(lessons)} lessons", memory, "limit", 200, 1, "MiB")


def a_class():
    """Each goes through `confidence`, stepping each experiment ten times, while all are logged in."""
    lesson = load_course().lesson("confidence")
    with ExitStack() as stack:
        screens = [stack.enter_context(new_learner(TUTOR, "learn", lesson.id)) for _ in range(CLASS)]
        for count, page in enumerate(lesson.pages, 1):
            for screen in screens:
                screen.shows(f"page {count} of")
                if page.kind == "experiment":
                    screen.send("a")
                    screen.shows("└")
                    for key in (UP, DOWN) * 5:
                        press(screen, key, quiet=0.01)
                screen.send(SKIP)
        _, shared, seconds = map(mean, zip(*map(usage, screens), strict=True))
    yield Row(f"{CLASS} learners: memory each (proportional set size)", shared, unit="MiB")
    yield Row(f"{CLASS} learners: processor time each, for start-up and a lesson", seconds)

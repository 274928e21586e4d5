"""Marking a formula, against one frame of the screen. A wrong answer is the slow case: every mistake is tried."""

from benchmarks.harness import Row, best_time
from tui_infer.course.answers import Formula, Trap

FRAME, LINE = 0.016, 0.1


def posterior_mean():
    return Formula(
        answer="(n ybar/sigma^2 + m/v)/(n/sigma^2 + 1/v)",
        symbols={"ybar": (-5, 5), "sigma": (0.5, 4), "n": (2, 30), "m": (-5, 5), "v": (0.2, 9)},
        traps=[
            Trap("(ybar sigma^2/n + m v)/(sigma^2/n + v)", "Weight by precisions."),
            Trap("(ybar/sigma^2 + m/v)/(1/sigma^2 + 1/v)", "There are n readings."),
            Trap("(n ybar/sigma + m/v)/(n/sigma + 1/v)", "Use the variance."),
        ],
    )


def rows():
    wrong = best_time(lambda: posterior_mean().mark("(nvȳ − σ²)/(nv + σ²)"))
    yield Row("Marking a wrong formula", wrong, "one frame", FRAME, target=1)
    working = best_time(lambda: posterior_mean().mark("A = n/σ² + v\n(nȳ/σ² + m/v)/A"))
    yield Row("Marking two lines of working, with a slip", working, "limit", LINE, target=1)

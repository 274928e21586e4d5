"""A small course with every kind of page, and a clock that tests control."""

import shutil

from tui_infer.course.loader import Course
from tui_infer.course.outline import read_lesson
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store
from tui_infer.study.visit import Visit

SUMS = """---
title: Sums
summary: Adding up.
part: Arithmetic
number: 1.1
minutes: 5
calculators: normal-mean
---
## Welcome
The total is θ. See [products](products).
@term total: What the terms add up to.
## A line
@figure line
Below the figure.
## Slopes
@guess Which is steeper?
- [ ] Slope one
- [x] Slope two
@experiment slopes
Now you know.
## Add
@exercise add
Well added.
## First step
@exercise first
## Second step
@exercise second
## Pick
@exercise pick
## Two blanks
@exercise blanks
## Explain
@exercise explain
Well explained.
## A long job
@experiment long
## Recap
That was sums.
"""
SUMS_MODULE = """
import time

from tui_infer.course.kit import *

def _plot(slope):
    return Plot([Curve([0, 1], [0, slope])], x="along", caption=f"It rises by {slope:g}.")

@figure("line")
def line():
    return _plot(1)

WAY = Select("way", options=["up", "down"], default="up")

@experiment("slopes", Real("slope", default=1, low=0, high=9, step=1), WAY)
def slopes(slope, way):
    if slope == 7:
        raise RuntimeError("seven is unlucky")
    return Report(f"The slope is {slope:g}, {way}.", {"twice": 2 * slope}, plots=lambda: [_plot(slope), _plot(-slope)])

@experiment("long", Whole("steps", default=10_000, low=1))
def long(steps):
    for step in range(1, steps + 1):
        time.sleep(0.01)
        yield Report(f"Step {step} of {steps}.", progress=step / steps)

@exercise("add")
def add(rng):
    a = int(rng.integers(100, 900))
    return Number(f"What is {a} + 1?", answer=a + 1, exact=True, hints=["Count on.", "By one."], solution="Add one.")

@exercise("first", problem="chain")
def first(rng):
    a = int(rng.integers(100, 400))
    return Number(f"Copy {a}.", answer=a, solution="Copy it.")

@exercise("second", problem="chain")
def second(rng):
    a = int(rng.integers(100, 400))
    return Number(f"Double {a}.", answer=2 * a, carry=Carry(["first"], lambda a: 2 * a), solution="Double it.")

@exercise("pick")
def pick():
    options = [Option("three", "It is odd."), Option("four", "Two twos.", right=True)]
    return Choice("Which is even?", options=options, keep_order=True)

@exercise("blanks")
def blanks():
    return Blanks("Of 2 and 3:", blanks={"sum": Number(answer=5), "product": Number(answer=6)})

@exercise("explain")
def explain():
    return Prose("Why add?", solution="To get a total.", points=["It gives a total", "It is quick"])
"""
PRODUCTS = """---
title: Products
part: Arithmetic
number: 1.2
minutes: 5
needs: sums
---
## Times
@exercise times
## Recap
Multiplication is repeated addition.
"""
PRODUCTS_MODULE = """
from tui_infer.course.kit import *

@exercise("times")
def times(rng):
    a = int(rng.integers(100, 300))
    return Number(f"What is 3 × {a}?", answer=3 * a, solution="Treble it.")
"""
MINUTE, DAY = 60, 86400


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


class Learner:
    """One learner's course and store, in a folder."""

    def __init__(self, folder):
        self.folder, self.clock = folder, Clock()
        self.path = folder / "data" / "progress.sqlite"
        files = {"sums.md": SUMS, "sums.py": SUMS_MODULE, "products.md": PRODUCTS, "products.py": PRODUCTS_MODULE}
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8")
        self.progress = None
        self.restart()

    def restart(self):
        if self.progress:
            self.progress.store.flush()
        # Python would miss an edit that keeps a module's length and falls in the same second.
        shutil.rmtree(self.folder / "__pycache__", ignore_errors=True)
        self.course = Course({name: read_lesson(self.folder / f"{name}.md") for name in ("sums", "products")})
        self.progress = Progress(Store(self.path), self.clock)

    def practice(self, exercise, lesson="sums"):
        lesson = self.course.lesson(lesson)
        page = next(page for page in lesson.pages if page.activity == exercise)
        return Visit(self.progress, self.course, lesson, page).practice()

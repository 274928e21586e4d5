"""Timing ours beside a peer or a floor, in one run.

A module of `jobs` has a function `rows()` that yields a Row for each job, or cells under its own `HEADINGS`.
"""

import resource
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tui_infer import calculate

BUDGET = 0.4  # seconds for which a job is repeated
_LONG = 3  # seconds: a job that takes longer is run once, as it gains little from being warm


@dataclass(frozen=True)
class Row:
    job: str
    ours: float
    peer: str = ""
    theirs: float | None = None  # None if there is no peer, or it is not installed
    target: float | None = 0.5  # the most that ours/theirs should be
    unit: str = "s"

    HEADINGS = ("Job", "Ours", "Beside", "Theirs", "Ratio", "Target")

    def cells(self):
        target = ""
        if self.theirs is not None and self.target is not None:
            target = f"≤ {self.target:g}" + (", **missed**" if self.ours > self.target * self.theirs else "")
        ratio = f"{self.ours / self.theirs:.2f}" if self.theirs else ""
        return [self.job, shown(self.ours, self.unit), self.peer, shown(self.theirs, self.unit), ratio, target]


def shown(value, unit):
    if value is None:
        return ""
    if unit == "s":
        value, unit = (value * 1000, "ms") if value < 1 else (value, "s")
    return f"{value:.3g} {unit}" if value < 999.5 else f"{value:,.0f} {unit}"


def cpu_time():
    """Of this process and its finished children. Other work on the machine changes it less than it does the clock."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(work):
    """The shortest of repeated runs, in seconds: other load on the machine can only lengthen one."""
    times = []
    while sum(times) < (_LONG if len(times) < 2 else BUDGET):
        start = cpu_time()
        work()
        times.append(cpu_time() - start)
    return min(times)


def ours(calculator, /, **fields):
    return best_time(lambda: calculate(calculator, **fields))


def r_vector(values):
    return "c(" + ",\n".join(map(str, np.ravel(values).tolist())) + ")"


def r_time(setup, work):
    """`best_time` for R code, or None without R or a package that `setup` loads. R compiles in the second run."""
    if not shutil.which("Rscript"):
        return None
    script = f"""
        suppressMessages({{ {setup} }})
        work <- function() suppressMessages(suppressWarnings({{ {work} }}))
        times <- c()
        while (sum(times) < (if (length(times) < 3) {_LONG} else {BUDGET})) {{
            used <- proc.time(); start <- Sys.time(); work(); clock <- as.numeric(Sys.time() - start, units = "secs")
            times <- c(times, min(clock, sum((proc.time() - used)[1:2]) + 0.002))  # CPU time is only to the ms
        }}
        cat("\\n", min(times))
    """
    run = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True)
    if "there is no package" in run.stderr:
        return None
    if run.returncode:
        raise RuntimeError(run.stderr)
    return float(run.stdout.split()[-1])


def r_time_on(frame, package, work):
    """`r_time` with the data frame as `d`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        frame.to_csv(path, index=False)
        return r_time(f"library({package}); d <- read.csv('{path.as_posix()}')", work)

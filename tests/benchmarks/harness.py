"""Timing ours beside a peer or a floor, in one run.

A module of `jobs` has a function `rows()` that yields a Row for each job, or cells under its own `HEADINGS`.
"""

import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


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


def best_time(work, budget=1.0, clock=time.perf_counter):
    """The shortest of repeated runs, in seconds: other load on the machine can only lengthen one."""
    times = []
    while len(times) < 2 or (sum(times) < budget and len(times) < 500):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def r_time(setup, work, budget=1.0):
    """`best_time` for R code, or None without R or a package that `setup` loads."""
    if not shutil.which("Rscript"):
        return None
    script = f"""
        suppressMessages({{ {setup} }})
        work <- function() suppressMessages(suppressWarnings({{ {work} }}))
        times <- c()
        while (length(times) < 2 || (sum(times) < {budget} && length(times) < 500)) {{
            start <- Sys.time(); work(); times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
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

"""The benchmark: `python tests/benchmarks/run.py [MODULE ...]` prints a Markdown table for each module of `jobs`."""

import os
import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent


def shown(value, unit):
    if value is None:
        return ""
    if unit == "s":
        value, unit = (value * 1000, "ms") if value < 1 else (value, "s")
    return f"{value:.3g} {unit}" if value < 1000 else f"{value:,.0f} {unit}"


def line(row):
    ratio = row.ours / row.theirs if row.theirs else None
    target = ""
    if row.theirs is not None and row.target is not None:
        target = f"≤ {row.target:g}" + (", **missed**" if row.ours > row.target * row.theirs else "")
    cells = [row.job, shown(row.ours, row.unit), row.peer, shown(row.theirs, row.unit)]
    return "| " + " | ".join([*cells, "" if ratio is None else f"{ratio:.2f}", target]) + " |"


def main():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, and the same for the peers
    sys.path.insert(0, str(HERE.parent))
    for name in sys.argv[1:] or sorted(path.stem for path in (HERE / "jobs").glob("*.py")):
        print(f"\n### {name}\n\n| Job | Ours | Beside | Theirs | Ratio | Target |\n|{' --- |' * 6}")
        for row in import_module(f"benchmarks.jobs.{name}").rows():
            print(line(row), flush=True)


if __name__ == "__main__":
    main()

"""The benchmark: `python tests/benchmarks/run.py [MODULE ...]` prints a Markdown table for each module of `jobs`."""

import os
import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent


def main():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, and the same for the peers
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    sys.path.insert(0, str(HERE.parent))
    from benchmarks.harness import Row

    for name in sys.argv[1:] or sorted(path.stem for path in (HERE / "jobs").glob("*.py")):
        module = import_module(f"benchmarks.jobs.{name}")
        headings = getattr(module, "HEADINGS", Row.HEADINGS)
        print(f"\n### {name}\n\n{module.__doc__.strip()}\n\n| {' | '.join(headings)} |\n|{' --- |' * len(headings)}")
        for row in module.rows():
            print(f"| {' | '.join(row.cells() if isinstance(row, Row) else row)} |", flush=True)


if __name__ == "__main__":
    main()

"""The benchmark: `python tests/benchmarks/run.py [TABLE ...]` measures the tables of docs/performance.md.

Each is printed, and written into that page between its markers as soon as it is whole.
"""

import os
import platform
import re
import sys
import time
import traceback
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "performance.md"
TABLES = {  # each from these modules of `jobs`
    "screens": ["screens", "marking"],
    "commands": ["commands"],
    "samples": ["elementary", "exact", "association"],
    "models": ["least_squares", "glm", "after_the_fit", "survival", "mixed", "rows"],
    "simulation": ["likelihood", "bayes", "resampling", "saving"],
    "interfaces": ["interfaces"],
}


def lines(modules):
    from benchmarks.harness import Row

    modules = [import_module(f"benchmarks.jobs.{name}") for name in modules]
    headings = getattr(modules[0], "HEADINGS", Row.HEADINGS)
    yield headings
    yield ["---"] * len(headings)
    for module in modules:
        yield from (row.cells() if isinstance(row, Row) else row for row in module.rows())


def write(name, text):
    between = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page, found = between.subn(lambda _: f"\n{text}\n\n", PAGE.read_text("utf-8"), count=1)
    assert found, f"the page has no place for {name}"
    PAGE.write_text(page, "utf-8")


def measure(name):
    """Whether the table was written. One that fails leaves the others to be measured."""
    began, table = time.perf_counter(), []
    try:
        for cells in lines(TABLES[name]):
            table.append(f"| {' | '.join(cells)} |")
            print(table[-1], flush=True)
    except Exception:
        traceback.print_exc()
        return False
    write(name, "\n".join(table))
    print(f"\n{name} took {time.perf_counter() - began:.0f} s\n")
    return True


def machine():
    libraries = (f"{name} {version(name)}" for name in ("NumPy", "SciPy", "Textual", "pandas", "statsmodels"))
    return (
        f"Measured on {platform.system()} with {os.cpu_count()} cores and a load average of {os.getloadavg()[0]:.1f}, "
        f"with Python {platform.python_version()},\n{', '.join(libraries)}."
    )


def main():
    if unknown := set(sys.argv[1:]) - TABLES.keys():
        sys.exit(f"There is no table {min(unknown)}. Choose among {', '.join(TABLES)}.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, and the same for the peers
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    sys.path.insert(0, str(HERE.parent))
    if failed := [name for name in sys.argv[1:] or TABLES if not measure(name)]:
        sys.exit(f"These failed, and keep their old figures: {' '.join(failed)}")
    if not sys.argv[1:]:
        write("machine", machine())


if __name__ == "__main__":
    main()

"""The example of the guide to writing lessons, whole and then broken in each way that `check` must catch."""

import json
import math
import re
from pathlib import Path

import pytest

from support.commands import run

GUIDE = (Path(__file__).parents[2] / "docs" / "writing-lessons.md").read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    for name, language in (("waiting.md", "markdown"), ("waiting.py", "python")):
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", GUIDE, re.S)[1], "utf-8")
    return tmp_path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_the_guides_example_works(folder):
    assert run("check", folder)[:2] == (0, "1 lesson checked: 0 faults.\n")
    rate = int(re.search(r"(\d) an hour", run("--lessons", folder, "print", "waiting").out)[1])
    assert run("--lessons", folder, "answer", "waiting/median", math.log(2) / rate).status == 0
    assert "mean wait" in run("--lessons", folder, "answer", "waiting/median", 1 / rate).out


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("md", "minutes: 10", "minutes: ten", "waiting.md:4: minutes must be a number"),
        ("md", "@exercise", "@exercize", "Did you mean 'exercise'"),
        ("md", "- [x]", "- [ ]", "exactly one"),
        ("md", "## The median", "## Try it", "same title"),
        ("md", "@exercise median", "@exercise middle", "declares no exercise 'middle'"),
        ("md", "needs: likelihood", "needs: nothing", "'nothing', which is not a lesson"),
        ("md", "calculators: rate", "calculators: ratio", "no calculator 'ratio'"),
        ("md", "**wait**", "[wait](nowhere)", "leads nowhere"),
        ("py", "plots=", 'tables={"t": {"ρ" * 20: {"x": 1}}}, plots=', "too wide in ASCII"),
        ("md", "**wait**", "☃", "no spelling for '☃'"),
        ("py", "import numpy as np", "import numpy as", "waiting.py:1: SyntaxError"),
        ("py", "Trap(1 / rate", "Trap(np.log(2) / 5", "cannot be told from the right answer"),
        ("py", "answer=np.log(2) / rate", "answer=1 / (rate - 3)", "waiting.py:22: ZeroDivisionError"),
        ("py", "import numpy as np", "raise SystemExit", "waiting.py:1: SystemExit"),
        ("py", "rate = int(", "__import__('sys').exit(); rate = int(", "waiting.py:19: SystemExit"),
        ("py", "wait, hours =", "__import__('sys').exit(); wait, hours =", "waiting.py:9: SystemExit"),
        ("py", 'f"Buses come', '"Buses come', "unfilled"),
        ("py", "hints=[", 'hints=["Use {n}.", ', "unfilled"),
        ("py", "hints=[", 'hints=["It is {number(x)}.", ', "unfilled"),
        ("py", "hints=[", 'hints=["Find \\theta.", ', "LaTeX is not typeset"),
        ("md", "**wait**", r"\frac{a}{bc}", "LaTeX is not typeset"),
        ("md", "**wait**", "$x^2$", "LaTeX is not typeset"),
        ("md", "**wait**", "a*b*c", "a * is read as emphasis"),
        ("md", "**wait**", "**the r* formula**", "a * is read as emphasis"),
        ("md", "**wait**", "*the r* formula*", "a * is read as emphasis"),
        ("py", "hints=[", 'hints="One." or [', "hints must be a list"),
        ("py", "return Number(", "Number(", "Is a return missing?"),
        ("py", "answer=np.log(2) / rate", "answer=np.random.uniform(5, 6)", "one seed gives different questions"),
        ("py", "{rate} an hour", "{np.inf} an hour", "not finite"),
        ("py", "hours = Exponential(rate)", "hours = Exponential(1 / (12 - rate))", "at rate = 12"),
    ],
)
def test_check_finds_the_fault(folder, name, old, new, said):
    edit(folder / f"waiting.{name}", old, new)
    checked = run("check", folder)
    assert checked.status == 1
    assert said in checked.out


@pytest.mark.parametrize(
    "text",
    [
        "E{g(S)}, exp{g(x)}, {g(S)}², {log(y)}², √{n} and e^{ny}",
        r"E*(T*) and r* is near r, *as* θ* is, and **the r\* formula** has a\*b\*c",
        "It costs $5, or $6. Type `$x$`",
    ],
)
def test_check_leaves_mathematics_alone(folder, text):
    edit(folder / "waiting.md", "A few long waits", text)
    edit(folder / "waiting.py", "hints=[", f"hints=[{text!r}, ")
    assert run("check", folder).out == "1 lesson checked: 0 faults.\n"


@pytest.mark.parametrize(
    ("name", "old"), [("waiting.md", "title: Waiting for a bus"), ("waiting.py", "import numpy as np")]
)
def test_a_broken_lesson_is_reported_and_the_rest_load(folder, name, old):
    edit(folder / name, old, "broken (")
    listed = run("--lessons", folder, "lessons", "--json")
    assert re.search(rf"{name}:\d+: ", listed.err)
    assert listed.status == 0
    assert '"confidence"' in listed.out


def test_an_id_of_ours_cannot_be_taken(folder):
    (folder / "waiting.md").rename(folder / "confidence.md")
    assert "is taken by" in run("check", folder).out


def test_a_lesson_that_prints_or_fails_leaves_the_json_whole(folder):
    edit(folder / "waiting.py", "import numpy as np", "import numpy as np; print('hello')")
    edit(folder / "waiting.py", "rate = int(", "rate = 1 / 0 + int(")
    listed = run("--lessons", folder, "lessons", "--json")
    assert json.loads(listed.out)[0]["id"] == "tour"
    assert "waiting.py:19: ZeroDivisionError" in listed.err
    assert run("--lessons", folder, "answer", "waiting/median", 1).status == 2

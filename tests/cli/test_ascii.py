import os
import subprocess

import pytest

from support.commands import run
from support.terminal import TUTOR


@pytest.mark.parametrize(
    "words",
    [
        "--ascii lérn",
        "--ascii --fü",
        "--fü --ascii",
        "print --seed θ tour --ascii",
        "--ascii --lessons θ",
        "calc θ --ascii",
    ],
)
def test_complaints_about_the_command_line_are_ascii(words):
    said = run(*words.split())
    assert said.status == 2
    assert said.err.startswith("tui-infer: ")
    assert said.err.isascii()


@pytest.mark.parametrize(
    ("locale", "ascii"),
    [
        ({}, True),
        ({"LANG": "C"}, True),
        ({"LC_ALL": "POSIX", "LANG": "C.UTF-8"}, True),
        ({"LANG": "en_GB.ISO-8859-1"}, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, False),
        ({"LANG": "C.UTF-8"}, False),
    ],
)
def test_ascii_is_the_default_where_the_locale_is_not_utf_8(locale, ascii):
    rest = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG", "PYTHONUTF8"))}
    assert subprocess.check_output([TUTOR, "lessons"], env=rest | locale).isascii() == ascii

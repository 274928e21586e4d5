"""Colours. Only the terminal's own sixteen are used, on its own background, and nothing depends on colour alone."""

from typing import cast

from rich.style import Style as Look

from tui_infer.report.lines import Style

# Two styles that only a screen has.
ACCENT, CURSOR = cast(Style, "accent"), cast(Style, "cursor")


def _theme(accent: str, warning: str, *series: str) -> dict[str, Look]:
    looks = {
        "": "none",
        "strong": "bold",
        "emphasis": "italic",
        "faint": "dim",
        "code": accent,
        "maths": "none",
        "link": f"underline {accent}",
        "heading": f"bold {accent}",
        "right": "bold green",
        "wrong": "bold red",
        "warning": warning,
        ACCENT: accent,
        CURSOR: "reverse",
        **{f"series{index}": colour for index, colour in enumerate(series)},
    }
    return {name: Look.parse(look) for name, look in looks.items()}


THEMES = {
    "dark": _theme("cyan", "yellow", "cyan", "yellow", "magenta", "green", "red"),
    "light": _theme("blue", "magenta", "blue", "red", "green", "magenta", "cyan"),
}

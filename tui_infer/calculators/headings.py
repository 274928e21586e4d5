"""A calculator's fields under headings, so that the few that every job needs come first."""

from collections.abc import Sequence

from tui_infer.inputs.fields import Field

_MAIN = "Main fields"
_ROWS, _SETTINGS, _RESULTS = "Choosing rows and reading the file", "Further settings", "Further results"
_HEADINGS = {
    **dict.fromkeys(("where", "frequency", "encoding"), _ROWS),
    **dict.fromkeys(("predict", "compare", "against", "derive", "rstar", "interest"), _RESULTS),
}


def grouped(fields: Sequence[Field]) -> dict[str, list[Field]]:
    """The headings that have fields, in order. All but the first are of `rare` ones."""
    groups: dict[str, list[Field]] = {_MAIN: [], _ROWS: [], _SETTINGS: [], _RESULTS: []}
    for field in fields:
        groups[_HEADINGS.get(field.name, _SETTINGS) if field.rare else _MAIN].append(field)
    return {heading: members for heading, members in groups.items() if members}

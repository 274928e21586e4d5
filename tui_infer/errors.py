"""What a user should be told, as opposed to a fault in the program."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_LONGEST_QUOTE = 40
_LONGEST_LIST = 30
# ECMA-48's control sequences (colours), command strings (titles, links) and choices of character set; and NUL.
_CODES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\r\n]*(?:\a|\x1b\\)|[()][0-~])|\x00")


class UserError(ValueError):
    """A problem that the user can mend. `field` names the input that it concerns, if there is one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


@contextmanager
def laid_at(field: str, always: bool = False) -> Iterator[None]:
    """A UserError concerns this field if it concerns none yet, or `always`."""
    try:
        yield
    except UserError as error:
        raise UserError(error.message, field if always else error.field or field) from None


def failure(error: Exception) -> str:
    """What to tell a learner when one page or calculator fails and the rest go on."""
    return str(error) if isinstance(error, UserError) else f"This failed with {type(error).__name__}: {error}"


def printable(text: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in text)


def without_codes(text: str) -> str:
    """The text as it looked where it was copied."""
    return _CODES.sub("", text)


def quoted(value: object) -> str:
    """A user's value, made short and safe enough to put in a message."""
    text = str(value)
    return f"'{printable(text[:_LONGEST_QUOTE])}{'…' if len(text) > _LONGEST_QUOTE else ''}'"


def no_such(kind: str, name: str, known: Iterable[str]) -> str:
    """That a name is not among `known`, and which is nearest."""
    from difflib import get_close_matches

    nearest = get_close_matches(name[:_LONGEST_QUOTE], list(known), n=1)
    return f"there is no {kind} {quoted(name)}." + (f" Did you mean {quoted(nearest[0])}?" if nearest else "")


def unknown(kind: str, name: str, known: Iterable[str], field: str | None = None) -> UserError:
    """The error for a name that is not among `known`: it suggests the nearest, and lists them."""
    names = list(known)
    message = no_such(kind, name, names)
    if names:
        listed = ", ".join(printable(each[:_LONGEST_QUOTE]) for each in names[:_LONGEST_LIST])
        message += f" Choose from: {listed}{', …' if len(names) > _LONGEST_LIST else '.'}"
    return UserError(message, field)

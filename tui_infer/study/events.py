"""What the progress store holds: its events, and the table that has them in each format."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "page", "guess", "setting", "note", "paper",
    "numbers", "repeat", "draft", "attempt", "hint", "solution", "assessment", "result",
]  # fmt: skip
REWRITTEN: tuple[Kind, ...] = ("draft", "note", "paper")  # each takes the place of the same terminal's last

# The statements that make each format from the one before. They run in the transaction of the first write.
_UPGRADES = (
    [
        """CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, lesson TEXT NOT NULL, item TEXT NOT NULL,
    kind TEXT NOT NULL, seed INTEGER NOT NULL, text TEXT NOT NULL, outcome TEXT NOT NULL
)"""
    ],
    [
        "ALTER TABLE events ADD COLUMN question TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE events ADD COLUMN detail TEXT NOT NULL DEFAULT ''",
    ],
)
FORMAT = len(_UPGRADES)
# SQLite lets a column hold any type, as it may once the file has been edited.
_FIRST_COLUMNS = """CAST(time AS REAL), CAST(lesson AS TEXT), CAST(item AS TEXT), CAST(kind AS TEXT),
    CAST(seed AS INTEGER), CAST(text AS TEXT), CAST(outcome AS TEXT)"""
_LATER_COLUMNS = {1: "'', ''", 2: "CAST(question AS TEXT), CAST(detail AS TEXT)"}


class Event(NamedTuple):
    time: float
    lesson: str  # a lesson's id, or with a slash some other kind of work, as "drill/" or "exam/"
    item: str  # the id of a page, an experiment or an exercise, or the name of a setting
    kind: Kind
    seed: int = 0
    text: str = ""
    outcome: str = ""
    question: str = ""  # as it was asked
    detail: Mapping[str, Any] = {}  # whatever else its kind of work needs, in JSON's types


class NewerFormatError(sqlite3.DatabaseError):
    pass


def is_lesson(name: str) -> bool:
    return "/" not in name


def format_of(database: sqlite3.Connection) -> int:
    """0 if the file is empty."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise NewerFormatError
    if version < 1 and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("it is not a progress store")
    return max(int(version), 0)


def upgrade(database: sqlite3.Connection) -> None:
    """Within the caller's transaction, so that a kill leaves either the old format or the new one."""
    for version in range(format_of(database), FORMAT):
        for statement in _UPGRADES[version]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version + 1}")


def select(database: sqlite3.Connection) -> Iterator[Event]:
    """Every event, oldest first. An older format is read as it stands."""
    if version := format_of(database):
        for row in database.execute(f"SELECT {_FIRST_COLUMNS}, {_LATER_COLUMNS[version]} FROM events ORDER BY id"):
            yield Event._make((*row[:-1], _detail(row[-1])))


def insert(database: sqlite3.Connection, event: Event) -> int | None:
    """Returns the row's id."""
    row = (*event[:-1], json.dumps(dict(event.detail)) if event.detail else "")
    places = ", ".join("?" * len(row))
    return database.execute(f"INSERT INTO events ({', '.join(Event._fields)}) VALUES ({places})", row).lastrowid


def _detail(text: str) -> Mapping[str, Any]:
    """One that has been edited into something else is left out."""
    try:
        detail = json.loads(text) if text else {}
    except (ValueError, RecursionError):
        return {}
    return detail if isinstance(detail, dict) else {}

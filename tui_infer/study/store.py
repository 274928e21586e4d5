"""The progress store: a log of events in SQLite.

It keeps the default rollback journal, because WAL does not work on a network file system.
"""

import os
import sqlite3
import threading
from collections import deque
from contextlib import closing
from pathlib import Path

from tui_infer.errors import UserError, quoted
from tui_infer.study.events import REWRITTEN, Event, NewerFormatError, format_of, insert, select, upgrade

_PATIENCE = 3  # seconds, while another terminal writes
_KEY_PATIENCE = 0.3  # the same, when a key is kept waiting
_RETRY = 1  # seconds between tries, while there is trouble


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("tui-infer", appauthor=False) / "progress.sqlite"


class Store:
    """No failure here stops the tutor: `trouble` says what is wrong, and events wait in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.trouble = ""
        self.late: list[Event] = []  # what was there when reading failed, once it could be had
        self._unread = False  # nothing is written to a file until it has been read
        self._sealed = False  # nor ever, to one that is damaged, foreign or newer
        self._waiting: deque[Event] = deque()
        self._drafts: dict[tuple[str, str, str, int], int | None] = {}  # this terminal's latest row of each
        self._writing = threading.Lock()
        self._wanted = threading.Event()
        self._writer: threading.Thread | None = None

    def keep_clear_of(self, path: Path) -> None:
        """Refuses a resolved path at which a file would take the place of the store, its journal or its folder."""
        store = Path(os.path.realpath(self.path))
        journals = [Path(f"{store}-{ending}") for ending in ("journal", "wal", "shm")]
        is_store = os.path.exists(path) and os.path.exists(store) and path.samefile(store)
        if is_store or path in (store, *journals) or (path in store.parents and not os.path.isdir(path)):
            raise UserError(f"{quoted(path.name)} is where your progress is kept: choose another name.")

    def read(self) -> list[Event]:
        try:
            return self._read(_PATIENCE)
        except (OSError, sqlite3.Error) as error:
            self._note_trouble(error)
            raise UserError(self.trouble) from None

    def read_or_wait(self) -> list[Event]:
        """If the events cannot be had now, `trouble` says why, and they go to `late` when they can."""
        try:
            return self.read()
        except UserError:
            self._unread = True
            self._wake_writer()
            return []

    def add(self, event: Event) -> None:
        """Commit the event before returning, or else set `trouble` and leave it to the other thread."""
        self._waiting.append(event)
        if not self.trouble:
            self.flush(_KEY_PATIENCE)
        if self.trouble:
            self._wake_writer()

    def add_soon(self, event: Event) -> None:
        """Commit the event at once, but on another thread, so that no key waits for the disk."""
        self._waiting.append(event)
        self._wake_writer()

    def flush(self, patience: float = _PATIENCE) -> None:
        """Commit whatever waits."""
        if not self._writing.acquire(timeout=2 * patience):
            self.trouble = self.trouble or f"Progress is waiting to be saved: {self.path} is busy."
            return
        try:
            if not self._sealed:
                self._write_waiting(patience)
        except (OSError, sqlite3.Error) as error:
            self._note_trouble(error)
        finally:
            self._writing.release()

    def erase(self, lesson: str | None) -> None:
        """Delete one lesson's events, or those of all. Settings and notes stay."""
        self.flush()
        if self._sealed or self._unread:
            raise UserError(self.trouble)
        if self.path.exists():
            try:
                with closing(self._connect()) as database, database:
                    self._begin(database)
                    database.execute(
                        "DELETE FROM events WHERE kind NOT IN ('setting', 'note') AND lesson = ifnull(?, lesson)",
                        [lesson],
                    )
            except sqlite3.Error as error:
                raise UserError(f"nothing was reset: {error} ({self.path}).") from None

    def _read(self, patience: float) -> list[Event]:
        if not self.path.exists():
            return []
        with closing(self._connect(patience)) as database:
            database.execute("BEGIN")
            if not format_of(database):
                return []
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it is damaged")
            return list(select(database))

    def _write_waiting(self, patience: float) -> None:
        if self._unread:
            self.late, self._unread = self._read(patience), False
        if events := list(self._waiting.copy()):
            self._write(events, patience)
        for _ in events:
            self._waiting.popleft()
        self.trouble = ""

    def _write(self, events: list[Event], patience: float) -> None:
        if not self.path.exists():
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))  # SQLite's journal takes the same mode
        drafts = dict(self._drafts)
        with closing(self._connect(patience)) as database, database:
            self._begin(database)
            for event in events:
                row = insert(database, event)
                if event.kind in REWRITTEN:  # keeping one for every key would take space as the square of an essay
                    key = event.kind, event.lesson, event.item, event.seed
                    database.execute("DELETE FROM events WHERE id = ?", [drafts.get(key)])
                    drafts[key] = row
        self._drafts = drafts

    def _connect(self, patience: float = _PATIENCE) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=patience, isolation_level=None)

    @staticmethod
    def _begin(database: sqlite3.Connection) -> None:
        database.execute("BEGIN IMMEDIATE")
        upgrade(database)

    def _wake_writer(self) -> None:
        self._wanted.set()
        if self._writer is None:
            self._writer = threading.Thread(target=self._keep_writing, daemon=True)
            self._writer.start()

    def _keep_writing(self) -> None:
        while not self._sealed:
            self._wanted.wait(_RETRY if self.trouble else None)
            self._wanted.clear()
            self.flush()

    def _note_trouble(self, error: Exception) -> None:
        if isinstance(error, OSError | sqlite3.OperationalError):  # such as a lock or a full disk, which may pass
            self.trouble = f"Progress is not being saved for now: {_reason(error)} ({self.path})."
            return
        self._sealed = True
        newer = isinstance(error, NewerFormatError)
        why = "is from a newer tui-infer: upgrade to use it" if newer else f"cannot be read ({_reason(error)})"
        self.trouble = f"Progress is not being saved: {self.path} {why}. The file is left as it is."


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()

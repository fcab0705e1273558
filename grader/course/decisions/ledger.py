"""The desk's decisions, as a log in SQLite that only ever grows.

An action sets keys of subjects: a student's id, or `CLASS`. The log gives every value as it was
after any action, so one number says what a person saw, and that shows whether they are about to
overwrite something that they have not seen.

Each action is added to a second database too, from which the first can be restored.

The keys are stored, so none may change its meaning. Those of a student:
    adjust, score, extension, submitted, reason, comment   as the adjustments file's columns
    zero                true if work that could not be graded counts as no points for code
    partner             the id of whoever handed in this student's work
    added               the `Student`, for a partner who is in no download and on no roster
    mend                a `Fix`
    regraded            {at, before, after}: when the desk last graded them again, and the scores
    mark/QUESTION       the typed mark
    comment/QUESTION    a comment on that question
    rubric/QUESTION     the ids of the rubric comments given; with no question, for the whole work
    start/QUESTION      where the rubric started when they were given
    line/NUMBER@VERSION {text, source, file, upload}: a comment on a line of one version of a file
    facts/KEY           what the decision under KEY was made on; see `facts.py`
    settled/FINGERPRINT the cause of the flag that was settled

Those of the class:
    item/ID             {question, text, points}: a rubric comment
    start/QUESTION      "full" or "zero": what its rubric's points are added to
    pair/ID             {students, verdict}: what staff made of two similar pieces of code
    settled/FINGERPRINT as for a student
"""

from __future__ import annotations

import contextlib
import json
import shlex
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from grader.core.errors import InputError
from grader.core.files import remove, write_atomically
from grader.core.results import json_default

CLASS = ""
NOW = sys.maxsize

Values = Mapping[str, Any]
# A subject and a key.
Place = tuple[str, str]
# None clears a key.
Changes = Mapping[Place, Any]

VERSION = 2
_WAIT_SECONDS = 20
_LATEST = "SELECT min((SELECT max(id) FROM actions), (SELECT max(action) FROM changes))"
_SCHEMA = (
    "CREATE TABLE actions (id INTEGER PRIMARY KEY, who TEXT, at TEXT, undoes INTEGER)",
    "CREATE TABLE changes (action INTEGER, subject TEXT, key TEXT, value TEXT)",
    "CREATE INDEX by_subject ON changes (subject, action)",
    "CREATE INDEX by_action ON changes (action)",
    f"PRAGMA user_version = {VERSION}",
)


@dataclass(frozen=True)
class Action:
    id: int
    who: str
    at: str
    undoes: int | None


class Conflict(InputError):
    """Something has changed since the writer last looked."""


class Ledger:
    """Reading never creates the file. Threads and processes may share it.

    expected  the latest action that is known to have been saved
    """

    def __init__(self, path: Path) -> None:
        self.path, self.backup = path, path.parent / "backup" / path.name
        self.expected = 0

    def latest(self) -> int:
        """The latest action's id. Refuses a database that has lost decisions."""
        # Read the backup first: another process may be saving, and it writes the backup last.
        self.expected = expected = max(self.expected, self.backed_up())
        if (latest := self._latest_in(self.path)) < expected:
            raise self._loss("has lost some of them" if self.path.exists() else "is missing")
        self.expected = max(self.expected, latest)
        return latest

    def backed_up(self) -> int:
        """The latest action in the backup, or 0 if that cannot be read."""
        try:
            return self._latest_in(self.backup)
        except InputError:
            return 0

    def version(self) -> int:
        return max((row[0] for row in self._rows("PRAGMA user_version")), default=VERSION)

    def values(self, subject: str, after: int = NOW) -> dict[str, Any]:
        query = "SELECT key, value FROM changes WHERE subject = ? AND action <= ? ORDER BY action"
        return _replayed(self._rows(query, subject, after))

    def everything(self, after: int = NOW) -> dict[str, dict[str, Any]]:
        query = "SELECT subject, key, value FROM changes WHERE action <= ? ORDER BY action"
        rows: dict[str, list[tuple[str, str]]] = {}
        for subject, key, value in self._rows(query, after):
            rows.setdefault(subject, []).append((key, value))
        return {subject: values for subject in rows if (values := _replayed(rows[subject]))}

    def changes(self, first: int, last: int) -> dict[tuple[str, str], Any]:
        """What the actions from `first` to `last` set."""
        query = (
            "SELECT subject, key, value FROM changes WHERE action BETWEEN ? AND ? ORDER BY rowid"
        )
        return {(s, key): json.loads(value) for s, key, value in self._rows(query, first, last)}

    def actions(
        self, most: int, subject: str | None = None, key: str | None = None, before: int = NOW
    ) -> list[Action]:
        """The newest first: all, or those that set something of a subject, or one key of it."""
        query = "SELECT * FROM actions WHERE id < ? {} ORDER BY id DESC LIMIT ?"
        if subject is None:
            return [Action(*row) for row in self._rows(query.format(""), before, most)]
        touching = "SELECT action FROM changes WHERE subject = ? AND key = coalesce(?, key)"
        rows = self._rows(query.format(f"AND id IN ({touching})"), before, subject, key, most)
        return [Action(*row) for row in rows]

    def write(
        self,
        who: str,
        changes: Changes,
        seen: int = NOW,
        undoes: int | None = None,
        watched: Iterable[Place] = (),
    ) -> int:
        """All or nothing, and on the disk before it returns. Returns the new action's id, or 0
        if nothing differs.

        seen     the latest action that the writer knew of
        watched  what else the writer was shown, and relies on
        """
        self.latest()
        texts = {place: _text(value) for place, value in changes.items()}
        with self._transaction(self.path) as database:

            def last(place: Place, after: int = NOW) -> tuple[str, str]:
                query = (
                    "SELECT value, who FROM changes JOIN actions ON id = action "
                    "WHERE subject = ? AND key = ? AND action <= ? ORDER BY action DESC LIMIT 1"
                )
                return database.execute(query, (*place, after)).fetchone() or ("null", "")

            for place in (*texts, *watched):
                text, author = last(place)
                if text not in (last(place, seen)[0], texts.get(place)):
                    raise Conflict(f"{author} changed this while you had the page open")
            texts = {place: text for place, text in texts.items() if text != last(place)[0]}
            action = _append(database, who, texts, undoes) if texts else 0
        if action:
            self._back_up()
        return action

    def upgrade(self, convert: Callable[[list[Changes]], list[Changes]]) -> None:
        """Rewrite a log of an earlier version. `convert` gets what each action set, and may add
        one more at the end."""
        with self._transaction(self.path) as database:
            if self._version(database) == VERSION:
                return
            log: dict[int, dict[Place, Any]] = {}
            for action, subject, key, text in database.execute("SELECT * FROM changes"):
                log.setdefault(action, {})[subject, key] = json.loads(text)
            ids = sorted(log)
            database.execute("DELETE FROM changes")
            for position, changes in enumerate(convert([log[action] for action in ids])):
                texts = {place: _text(value) for place, value in changes.items()}
                if position < len(ids):
                    _insert(database, ids[position], texts)
                else:
                    _append(database, "The upgrade", texts, None)
            database.execute(f"PRAGMA user_version = {VERSION}")
        self._back_up()

    def restore(self) -> Path | None:
        """Put the backup in the database's place. Returns where that is now kept, if anywhere."""
        content, kept = self.backup.read_bytes(), self.set_aside()
        write_atomically(self.path, content, durable=True, private=True)
        return kept

    def set_aside(self) -> Path | None:
        """Rename the database, and its journal, which SQLite would apply to the next one."""
        kept = self.path.with_name(f"desk-set-aside-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite3")
        for suffix in ("", "-journal"):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{self.path}{suffix}").rename(f"{kept}{suffix}")
        return kept if kept.exists() else None

    def readable(self) -> int:
        """The latest action that the database holds, or 0 if any of it is damaged."""
        try:
            is_sound = self._rows("PRAGMA quick_check") == [("ok",)]
            return self._latest_in(self.path) if is_sound else 0
        except _Lost:
            return 0

    def _back_up(self) -> None:
        """The decision is saved by now, so no failure here is reported as its own. The next
        save makes up for it."""
        with contextlib.suppress(InputError, OSError):
            self.backup.parent.mkdir(mode=0o700, exist_ok=True)
            try:
                self._copy_new_actions()
            except _Lost:
                if self.readable():
                    remove(self.backup)
                    self._copy_new_actions()

    def _copy_new_actions(self) -> None:
        with self._transaction(self.backup) as backup, self._connected(self.path) as database:
            last = backup.execute(_LATEST).fetchone()[0] or 0
            database.execute("BEGIN")
            for table, column in (("actions", "id"), ("changes", "action")):
                rows = database.execute(f"SELECT * FROM {table} WHERE {column} > ?", (last,))
                backup.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", rows)

    def _latest_in(self, path: Path) -> int:
        return max((row[0] or 0 for row in self._rows(_LATEST, path=path)), default=0)

    def _rows(self, query: str, *parameters: object, path: Path | None = None) -> list[Any]:
        if not (path := path or self.path).exists():
            return []
        with self._connected(path) as database:
            return database.execute(query, parameters).fetchall() if self._version(database) else []

    def _version(self, database: sqlite3.Connection) -> int:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise InputError(f"{self.path} was written by a newer search-grader; upgrade this one")
        return version

    @contextlib.contextmanager
    def _transaction(self, path: Path) -> Iterator[sqlite3.Connection]:
        if not path.exists():
            path.touch(0o600)
        with self._connected(path) as database:
            # A commit deletes the journal. Only EXTRA waits for that to reach the disk.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            database.execute("BEGIN IMMEDIATE")
            if not self._version(database):
                for statement in _SCHEMA:
                    database.execute(statement)
            yield database
            database.execute("COMMIT")

    @contextlib.contextmanager
    def _connected(self, path: Path) -> Iterator[sqlite3.Connection]:
        """Uses the default journal, as a write-ahead log does not work on a network disk."""
        try:
            database = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)
            with contextlib.closing(database):
                yield database
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError) and "no such table" not in str(error):
                raise InputError(f"{path} cannot be used: {error}") from None
            raise self._loss(f"is damaged ({error})") from None

    def _loss(self, problem: str) -> InputError:
        folder = shlex.quote(str(self.path.parent.parent))
        return _Lost(
            f"{self.path}, which holds the desk's decisions, {problem}, so the grades would be "
            f"wrong; run `grader restore {folder}`"
        )


class _Lost(InputError):
    """The database is missing, damaged or behind."""


def _text(value: Any) -> str:
    return json.dumps(value, default=json_default, sort_keys=True, allow_nan=False)


def _append(
    database: sqlite3.Connection, who: str, texts: Mapping[Place, str], undoes: int | None
) -> int:
    now = datetime.now(timezone.utc).isoformat(timespec="seconds")
    added = database.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?)", (who, now, undoes))
    _insert(database, action := added.lastrowid or 0, texts)
    return action


def _insert(database: sqlite3.Connection, action: int, texts: Mapping[Place, str]) -> None:
    rows = [(action, *place, text) for place, text in texts.items()]
    database.executemany("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)


def _replayed(rows: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {key: json.loads(text) for key, text in dict(rows).items() if text != "null"}


def under(prefix: str, values: Values) -> dict[str, Any]:
    """The values whose keys are `prefix/NAME`, by name."""
    start = f"{prefix}/"
    return {key[len(start) :]: value for key, value in values.items() if key.startswith(start)}


def line_key(line: int, version: str) -> str:
    return f"line/{line}@{version}"


def line_of(key: str) -> tuple[int, str]:
    """The number and the version in a `line_key`."""
    line, _, version = key.removeprefix("line/").partition("@")
    return int(line), version

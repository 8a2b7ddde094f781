"""The store's SQLite side: analyses, their owners, their edits and the files they hold.

Plans, results and edits are JSON text here, so that listing analyses loads no numerical library.
"""

import hashlib
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.base import limits
from engine.base.disk import needing_room
from engine.base.errors import TopicscopeError
from engine.base.messages import _

STORE_FORMAT = 1
MACHINE_OWNER = "machine"

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    title TEXT NOT NULL,
    created REAL NOT NULL,
    sample TEXT,
    parent INTEGER REFERENCES analyses ON DELETE SET NULL,
    plan TEXT NOT NULL,
    result TEXT,
    model_name TEXT,
    n_topics INTEGER,
    training INTEGER NOT NULL DEFAULT 0,
    UNIQUE (owner, sample)
);
CREATE TABLE IF NOT EXISTS edits (
    step INTEGER PRIMARY KEY AUTOINCREMENT,
    analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    edits TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS edits_by_analysis ON edits (analysis, step);
CREATE TABLE IF NOT EXISTS holdings (
    analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    key TEXT NOT NULL,
    PRIMARY KEY (key, analysis)
);
CREATE TABLE IF NOT EXISTS guesses (
    analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    player TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    game TEXT NOT NULL,
    subject TEXT NOT NULL,
    options INTEGER NOT NULL,
    correct INTEGER NOT NULL,
    log_odds REAL,
    PRIMARY KEY (analysis, player, game, subject)
);
CREATE TABLE IF NOT EXISTS machine (id INTEGER PRIMARY KEY, secret TEXT NOT NULL);
PRAGMA user_version = {STORE_FORMAT};
COMMIT;
"""
_LATEST_EDITS = "SELECT edits FROM edits WHERE analysis = {} ORDER BY step DESC LIMIT 1"
_RECORDS = f"""
SELECT *, coalesce(({_LATEST_EDITS.format("id")}), '{{}}') AS edits,
       (SELECT count(*) > 1 FROM edits WHERE analysis = id) AS can_undo
FROM analyses"""


@dataclass(frozen=True)
class Record:
    id: int
    token: str  # random; whoever has it may read the analysis
    owner: str
    title: str
    created: float
    sample: str | None  # set on a visitor's own view of a sample
    parent: int | None  # the analysis that this one looks inside
    plan: str  # what the next training would do
    result: str | None
    model_name: str | None  # of the result
    n_topics: int | None
    training: bool  # asked for and not finished; with no job under way, it was interrupted
    edits: str
    can_undo: bool

    @property
    def summary(self) -> str:
        if self.result is None:
            return _("No topics yet")
        return _("{model} · {n} topics", model=self.model_name, n=self.n_topics)

    @property
    def address(self) -> str:
        """The value of `?analysis=`. An untouched sample goes by its public name."""
        return self.sample if self.sample and not self.can_undo else self.token


def new_token() -> str:
    return secrets.token_hex(16)


class Register:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "store.sqlite"
        with needing_room(), closing(self._connect()) as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if found > STORE_FORMAT:
                raise TopicscopeError(
                    "The saved analyses in {folder} come from a newer Topicscope. Upgrade it.",
                    folder=str(folder),
                )
            if found == 0:
                db.executescript(_SCHEMA)
        if not self.select("SELECT 1 FROM machine"):
            with self.transaction() as db:
                db.execute("INSERT OR IGNORE INTO machine VALUES (1, ?)", [secrets.token_hex(32)])
        self.secret: str = self.select("SELECT secret FROM machine")[0][0]

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=30, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        return db

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        with closing(self._connect()) as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Takes the write lock first, so that what it reads stays true until it commits."""
        with needing_room(), closing(self._connect()) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def owner_of(self, cookie: str) -> str:
        if secrets.compare_digest(cookie.encode(), self.secret.encode()):
            return MACHINE_OWNER
        return hashlib.sha256(cookie.encode()).hexdigest()

    def hand_over(self, owner: str, new_owner: str) -> None:
        with self.transaction() as db:
            db.execute("UPDATE OR IGNORE analyses SET owner=? WHERE owner=?", [new_owner, owner])
            # What is left are samples that both had opened: they go on as ordinary analyses.
            db.execute("UPDATE analyses SET owner=?, sample=NULL WHERE owner=?", [new_owner, owner])

    def add(self, owner: str, title: str, plan: str, edits: str = "{}", **more: object) -> Record:
        row = {"token": new_token(), "owner": owner, "title": title, "created": time.time()}
        row |= {"plan": plan, **more}
        with self.transaction() as db:
            marks = ", ".join("?" * len(row))
            insert = f"INSERT INTO analyses ({', '.join(row)}) VALUES ({marks})"
            added = db.execute(insert, list(row.values())).lastrowid
            db.execute("INSERT INTO edits (analysis, edits) VALUES (?, ?)", [added, edits])
        return self.find(id=added)[0]

    def find(self, **equal: object) -> list[Record]:
        """The analyses whose columns have these values, newest first."""
        where = " AND ".join(f"{column} = ?" for column in equal)
        rows = self.select(f"{_RECORDS} WHERE {where} ORDER BY id DESC", *equal.values())
        return [Record(**row) for row in rows]

    def update(self, analysis: int, **values: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        with self.transaction() as db:
            db.execute(f"UPDATE analyses SET {columns} WHERE id = ?", [*values.values(), analysis])

    def edit(self, analysis: int, change: Callable[[str], str]) -> None:
        """Apply `change` to the latest edits, whichever tab or process made them."""
        with self.transaction() as db:
            latest = db.execute(_LATEST_EDITS.format("?"), [analysis]).fetchone()
            if latest is None or (changed := change(latest[0])) == latest[0]:
                return
            db.execute("INSERT INTO edits (analysis, edits) VALUES (?, ?)", [analysis, changed])
            db.execute(
                "DELETE FROM edits WHERE step IN (SELECT step FROM edits WHERE analysis = ?"
                " ORDER BY step DESC LIMIT -1 OFFSET ?)",
                [analysis, limits.MAX_UNDO_STEPS + 1],
            )

    def start_edits(self, analysis: int, edits: str) -> None:
        """Set the edits that an analysis begins with, which undo never takes away."""
        with self.transaction() as db:
            db.execute("UPDATE edits SET edits = ? WHERE analysis = ?", [edits, analysis])

    def undo(self, analysis: int) -> None:
        with self.transaction() as db:
            db.execute(
                "DELETE FROM edits WHERE step = (SELECT max(step) FROM edits WHERE analysis = ?"
                " GROUP BY analysis HAVING count(*) > 1)",
                [analysis],
            )

    def hold(self, analysis: int, *keys: str) -> None:
        """Say that an analysis needs these files. Done before writing them, so none is lost."""
        with self.transaction() as db:
            db.executemany(
                "INSERT OR IGNORE INTO holdings SELECT id, ? FROM analyses WHERE id = ?",
                [(key, analysis) for key in keys],
            )

    def hold_same(self, analysis: int, other: int) -> None:
        with self.transaction() as db:
            copy = "INSERT OR IGNORE INTO holdings SELECT ?, key FROM holdings WHERE analysis = ?"
            db.execute(copy, [analysis, other])

    def held_by(self, owner: str) -> list[str]:
        query = "SELECT DISTINCT key FROM holdings JOIN analyses ON id = analysis WHERE owner = ?"
        return [row[0] for row in self.select(query, owner)]

    def delete(self, analysis: int, remove_file: Callable[[str], None]) -> None:
        """Delete each file that no other analysis holds, and then the analysis.

        In that order it works on a full disk, and a crash strands no one's documents.
        """
        alone = "SELECT key FROM holdings GROUP BY key HAVING count(*) = 1 AND max(analysis) = ?"
        with self.transaction() as db:
            for (key,) in db.execute(alone, [analysis]).fetchall():
                remove_file(key)
            db.execute("DELETE FROM analyses WHERE id = ?", [analysis])

    def remove_unless_held(self, key: str, remove_file: Callable[[str], None]) -> None:
        with self.transaction() as db:
            if not db.execute("SELECT 1 FROM holdings WHERE key = ?", [key]).fetchone():
                remove_file(key)

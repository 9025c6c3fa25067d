"""The review file: SQLite, one transaction a change."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from medwer_engine.errors import InputError
from medwer_engine.review.marks import Mark, Output, PairKey

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"MWER")
_SCHEMA = (
    """CREATE TABLE outputs (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL, refs TEXT NOT NULL, hyps TEXT NOT NULL,
        UNIQUE (name, refs, hyps))""",
    """CREATE TABLE marks (
        id TEXT NOT NULL, ref_hash TEXT NOT NULL, hyp_hash TEXT NOT NULL,
        flagged INTEGER NOT NULL, verdict TEXT, note TEXT NOT NULL,
        finding_verdicts TEXT NOT NULL,
        output INTEGER NOT NULL REFERENCES outputs,
        PRIMARY KEY (id, ref_hash, hyp_hash))""",
    """CREATE TABLE rules (
        ref TEXT NOT NULL, hyp TEXT NOT NULL,
        id TEXT NOT NULL, ref_hash TEXT NOT NULL, hyp_hash TEXT NOT NULL,
        PRIMARY KEY (ref, hyp, id, ref_hash, hyp_hash))""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_MARK = "flagged, verdict, note, finding_verdicts"
_WHERE_PAIR = "WHERE id = ? AND ref_hash = ? AND hyp_hash = ?"


class StoredRule(NamedTuple):
    ref: str
    hyp: str
    accepted_at: PairKey


def default_review_path() -> Path:
    return user_data_path("medwer-tui", appauthor=False) / "reviews.sqlite"


class ReviewStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._errors_explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            self._db = sqlite3.connect(
                path.absolute(), timeout=30, isolation_level=None, check_same_thread=False
            )
            # SQLite takes a file of one byte for an empty database, too.
            if not self._pragma("page_count") and not path.stat().st_size:
                self._create()
            self._check()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def revision(self) -> int:
        """Changes whenever another connection has written."""
        with self._errors_explained():
            return self._pragma("data_version")

    def marks(self) -> list[tuple[PairKey, Mark, Output]]:
        """Every mark, oldest first."""
        with self._errors_explained():
            rows = self._db.execute(
                f"SELECT id, ref_hash, hyp_hash, {_MARK}, name, refs, hyps FROM marks"
                " JOIN outputs ON output = number ORDER BY marks.rowid"
            )
            outputs: dict[tuple[str, ...], Output] = {}
            return [
                (PairKey(*row[:3]), _mark(row[3:7]), outputs.setdefault(row[7:], Output(*row[7:])))
                for row in rows
            ]

    def update(
        self,
        keys: Iterable[PairKey],
        output: Output,
        change: Callable[[PairKey, Mark | None], Mark | None],
    ) -> None:
        """Applies `change` to each mark as stored now, so that no other writer's work is lost."""
        with self._transaction():
            run = self._db.execute
            run("INSERT OR IGNORE INTO outputs (name, refs, hyps) VALUES (?, ?, ?)", output)
            found = run("SELECT number FROM outputs WHERE (name, refs, hyps) = (?, ?, ?)", output)
            (number,) = found.fetchone()
            for key in keys:
                row = run(f"SELECT {_MARK} FROM marks {_WHERE_PAIR}", key).fetchone()
                mark = change(key, row and _mark(row))
                if mark is None:
                    run(f"DELETE FROM marks {_WHERE_PAIR}", key)
                else:
                    verdicts = json.dumps(dict(mark.finding_verdicts))
                    values = (*key, mark.flagged, mark.verdict, mark.note, verdicts, number)
                    run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)

    def rules(self) -> list[StoredRule]:
        with self._errors_explained():
            rows = self._db.execute("SELECT * FROM rules ORDER BY rowid")
            return [StoredRule(ref, hyp, PairKey(*key)) for ref, hyp, *key in rows]

    def set_rules(self, rules: Iterable[StoredRule], present: bool) -> None:
        statement = (
            "INSERT OR IGNORE INTO rules VALUES (?, ?, ?, ?, ?)"
            if present
            else "DELETE FROM rules WHERE (ref, hyp, id, ref_hash, hyp_hash) = (?, ?, ?, ?, ?)"
        )
        with self._transaction():
            self._db.executemany(statement, [(ref, hyp, *key) for ref, hyp, key in rules])

    def _create(self) -> None:
        self.path.chmod(0o600)
        with self._transaction():
            # Another explorer may have created it while this one waited for the lock.
            if not self._pragma("user_version"):
                for statement in _SCHEMA:
                    self._db.execute(statement)

    def _check(self) -> None:
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self._refusal("it is a database, but not a medwer-tui review")
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise self._refusal(
                f"a newer medwer-tui wrote it (format {version}; this one reads {FORMAT_VERSION})"
            )
        if self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self._refusal("it is damaged")

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def _refusal(self, cause: object) -> InputError:
        return InputError(
            f"{self.path}: cannot use this review file: {cause}. "
            "It is left as it was; --review FILE names another."
        )

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise self._refusal(error) from None
        except OSError as error:
            raise self._refusal(error.strerror) from None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._errors_explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


def _mark(row: tuple[int, str | None, str, str]) -> Mark:
    return Mark(bool(row[0]), row[1], row[2], tuple(json.loads(row[3]).items()))

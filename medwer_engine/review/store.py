"""The review file: a log in SQLite that is only added to, one transaction a change."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Any

import orjson
from platformdirs import user_data_path

from medwer_engine.errors import InputError
from medwer_engine.review.anchors import Anchor, Context, WordError
from medwer_engine.review.log import Fingerprint, Judgement, RowAnchor, SampledText
from medwer_engine.review.migrate import drop_old_tables, keep_copy, read_old_tables

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"MWER")
_SCHEMA = (
    "CREATE TABLE sources (number INTEGER PRIMARY KEY, description TEXT NOT NULL UNIQUE)",
    """CREATE TABLE judgements (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, reviewer TEXT NOT NULL,
        deed TEXT NOT NULL, value TEXT NOT NULL, source INTEGER NOT NULL REFERENCES sources,
        spot TEXT NOT NULL, anchor TEXT, covers TEXT NOT NULL,
        old_key TEXT NOT NULL, replaces INTEGER NOT NULL)""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def default_review_path() -> Path:
    """The review file in the user's data folder, which all corpora share."""
    return user_data_path("medwer-tui", appauthor=False) / "reviews.sqlite"


class ReviewStore:
    """Opens, creates or migrates a review file, and refuses one that it cannot use."""

    def __init__(self, path: Path, owner: str) -> None:
        """`owner` is taken for the reviewer of an old file that names none."""
        self.path = path
        self.is_read_only = False
        self._lock = threading.RLock()
        self._sources: dict[int, Fingerprint] = {}
        with self._errors_explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            self._db = _connect(path.absolute())
            # SQLite takes a file of one byte for an empty database, too.
            if not self._pragma("page_count") and not path.stat().st_size:
                self._create()
            self._check()
            if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
                self._work_on_a_copy()
            if self._is_old():
                self._migrate(owner)

    def close(self) -> None:
        """Closes the file, once any read or change in progress has ended."""
        with self._lock:
            self._db.close()

    def since(self, number: int) -> list[Judgement]:
        """The judgements after this one, oldest first."""
        with self._errors_explained():
            rows = self._db.execute(
                "SELECT * FROM judgements WHERE number > ? ORDER BY number", [number]
            )
            return [self._judgement(*row) for row in rows.fetchall()]

    def append(self, judgements: Iterable[Judgement]) -> None:
        """Adds judgements to the end of the log. Call it in a transaction."""
        number_of = cache(self._number)
        for new in judgements:
            row = [new.time, new.reviewer, new.deed, new.value, number_of(new.source)]
            row += [_json(new.spot), new.anchor and _json(new.anchor), _json(new.covers)]
            row += [new.old_key, new.replaces]
            self._db.execute("INSERT INTO judgements VALUES (NULL,?,?,?,?,?,?,?,?,?,?)", row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keeps other writers out meanwhile, and saves all or nothing."""
        with self._errors_explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def refusal(self, cause: object) -> InputError:
        """The error that says why this file cannot be used."""
        return InputError(
            f"{self.path}: cannot use this review file: {cause}. "
            "It is left as it was; --review FILE names another."
        )

    def _number(self, source: Fingerprint) -> int:
        run, described = self._db.execute, [_json(astuple(source))]
        run("INSERT OR IGNORE INTO sources (description) VALUES (?)", described)
        return int(run("SELECT number FROM sources WHERE description = ?", described).fetchone()[0])

    def _judgement(self, number: int, *columns: Any) -> Judgement:
        time, reviewer, deed, value, source, spot, anchor, covers, old_key, replaces = columns
        try:
            *known, context, is_lone_pair = orjson.loads(spot)
            return Judgement(
                *(deed, value, self._source(source)),
                RowAnchor._make((*known, Context(*context), is_lone_pair)),
                anchor and _anchor(*orjson.loads(anchor)),
                [_anchor(*cover) for cover in orjson.loads(covers)],
                *(old_key, replaces, reviewer, time, number),
            )
        except (ValueError, TypeError):
            raise self.refusal("it is damaged") from None

    def _source(self, number: int) -> Fingerprint:
        if number not in self._sources:
            found = self._db.execute("SELECT description FROM sources WHERE number = ?", [number])
            name, digest, is_numbered, *samples, first_rows = orjson.loads(found.fetchone()[0])
            refs, hyps = (list(map(SampledText._make, sample)) for sample in samples)
            self._sources[number] = Fingerprint(name, digest, is_numbered, refs, hyps, first_rows)
        return self._sources[number]

    def _create(self) -> None:
        self.path.chmod(0o600)
        with self.transaction():
            # Another explorer may have created it while this one waited for the lock.
            if not self._pragma("user_version"):
                self._lay_out()

    def _lay_out(self) -> None:
        for statement in _SCHEMA:
            self._db.execute(statement)

    def _work_on_a_copy(self) -> None:
        """A file that cannot be written still opens, in whichever format."""
        with closing(self._db) as file:
            self._db, self.is_read_only = _connect(":memory:"), True
            file.backup(self._db)

    def _is_old(self) -> bool:
        return 0 < self._pragma("user_version") < FORMAT_VERSION

    def _migrate(self, owner: str) -> None:
        with self.transaction():
            if not self._is_old():  # Another explorer was first.
                return
            try:
                judgements = list(read_old_tables(self._db, owner))
            except (ValueError, TypeError, AttributeError):
                raise self.refusal("it is damaged") from None
            if not self.is_read_only:
                keep_copy(self._db.serialize(), self.path)
            drop_old_tables(self._db)
            self._lay_out()
            self.append(judgements)

    def _check(self) -> None:
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self.refusal("it is a database, but not a medwer-tui review")
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise self.refusal(
                f"a newer medwer-tui wrote it (format {version}; this one reads {FORMAT_VERSION})"
            )
        if self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self.refusal("it is damaged")

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise self.refusal(error) from None
        except OSError as error:
            raise self.refusal(error.strerror) from None


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)


def _json(value: object) -> str:
    return orjson.dumps(value, default=list).decode()


def _anchor(error: list[Any], context: list[Any], shown: list[int], severity: str) -> Anchor:
    return Anchor(WordError(*error), Context(*context), shown, severity)

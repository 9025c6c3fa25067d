"""The review file: a log in SQLite that is only added to, one transaction a change."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any

import orjson
from platformdirs import user_data_path

from medwer_engine.errors import InputError
from medwer_engine.review import format1
from medwer_engine.review.judgement import Anchor, Judgement, Sampled, Source, Spot
from medwer_engine.review.twins import Signs
from medwer_engine.review.words import Error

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
    return user_data_path("medwer-tui", appauthor=False) / "reviews.sqlite"


class ReviewStore:
    def __init__(self, path: Path, owner: str) -> None:
        """`owner` is taken for the reviewer of a file in format 1, which names none."""
        self.path = path
        self.is_read_only = False
        self._lock = threading.RLock()
        self._sources: dict[int, Source] = {}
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
            if self._pragma("user_version") == 1:
                self._migrate(owner)

    def close(self) -> None:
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
        """Call it in a transaction."""
        numbers: dict[Source, int] = {}
        for one in judgements:
            if one.source not in numbers:
                numbers[one.source] = self._number(one.source)
            self._db.execute(
                "INSERT INTO judgements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(one.time, one.reviewer, one.deed, one.value, numbers[one.source]),
                    *(_json(one.spot), one.anchor and _json(one.anchor), _json(one.covers)),
                    *(one.old_key, one.replaces),
                ),
            )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._errors_explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def refusal(self, cause: object) -> InputError:
        return InputError(
            f"{self.path}: cannot use this review file: {cause}. "
            "It is left as it was; --review FILE names another."
        )

    def _number(self, source: Source) -> int:
        run, described = self._db.execute, [_json(astuple(source))]
        run("INSERT OR IGNORE INTO sources (description) VALUES (?)", described)
        return int(run("SELECT number FROM sources WHERE description = ?", described).fetchone()[0])

    def _judgement(self, number: int, *columns: Any) -> Judgement:
        time, reviewer, deed, value, source, spot, anchor, covers, old_key, replaces = columns
        try:
            *known, signs, is_lone_pair = orjson.loads(spot)
            return Judgement(
                *(deed, value, self._source(source)),
                Spot._make((*known, Signs(*signs), is_lone_pair)),
                anchor and _anchor(*orjson.loads(anchor)),
                [_anchor(*one) for one in orjson.loads(covers)],
                *(old_key, replaces, reviewer, time, number),
            )
        except (ValueError, TypeError):
            raise self.refusal("it is damaged") from None

    def _source(self, number: int) -> Source:
        if number not in self._sources:
            found = self._db.execute("SELECT description FROM sources WHERE number = ?", [number])
            name, references, is_numbered, *samples, first_rows = orjson.loads(found.fetchone()[0])
            refs, hyps = (list(map(Sampled._make, sample)) for sample in samples)
            self._sources[number] = Source(name, references, is_numbered, refs, hyps, first_rows)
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

    def _migrate(self, owner: str) -> None:
        with self.transaction():
            if self._pragma("user_version") != 1:
                return
            try:
                judgements = list(format1.read(self._db, owner))
            except (ValueError, TypeError, AttributeError):
                raise self.refusal("it is damaged") from None
            if not self.is_read_only:
                format1.keep_copy(self._db.serialize(), self.path)
            # An older release that is still running must fail to save, not save where none reads.
            for table in format1.TABLES:
                self._db.execute(f"DROP TABLE {table}")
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


def _anchor(error: list[Any], signs: list[Any], shown: list[int], severity: str) -> Anchor:
    return Anchor(Error(*error), Signs(*signs), shown, severity)

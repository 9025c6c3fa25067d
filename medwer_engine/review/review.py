"""A review file seen from one corpus, and the changes that a reviewer can make to it."""

import getpass
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import ref

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.naming import system_number
from medwer_engine.review.adoption import Adoption
from medwer_engine.review.corrections import correction_at
from medwer_engine.review.judgement import VERDICTS, Deed, Judgement, Spot
from medwer_engine.review.log import Log
from medwer_engine.review.marks import Mark
from medwer_engine.review.orphans import Orphan, orphans
from medwer_engine.review.shortlist import Shortlist
from medwer_engine.review.standing import Standing
from medwer_engine.review.store import ReviewStore, default_review_path
from medwer_engine.review.words import words_of
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.spans import Span

_LONGEST_RULE = 6
_FLAGGED = "flagged"
_NO_SPOT = Spot("", "", "")


class Entry(NamedTuple):
    """A verdict, flag or note to record, on a row or on one of its findings."""

    deed: Deed
    value: str
    system: int | str
    row: int
    finding: int | None = None


class Review:
    """Every change is on disk before its method returns. The file is made at the first one.

    A `finding` is a place in `evaluation.pair(system, row).findings`.
    """

    def __init__(
        self,
        corpus: Corpus,
        path: str | os.PathLike[str] | None = None,
        reviewer: str | None = None,
    ) -> None:
        self.corpus = corpus
        self.path = default_review_path() if path is None else Path(path)
        self._name = _login_name() if reviewer is None else " ".join(reviewer.split())
        if not self._name or not self._name.isprintable():
            raise InputError("a reviewer needs a name, in printable characters")
        self._log = Log(corpus, self.path.resolve() == default_review_path().resolve())
        self._store: ReviewStore | None = None
        self._latest: Standing | None = None
        # A screen may still show an earlier one, which is kept up to date for as long as it does.
        self._standings: list[ref[Standing]] = []
        self._history: list[tuple[str, range]] = []
        # Others' judgements are taken in from a background thread.
        self._lock = threading.RLock()
        self.refresh()

    @property
    def reviewer(self) -> str:
        """As the file already spells the name, so that `Ann` and `ann` are one reviewer."""
        known = (one for one in self._log.reviewers if one.casefold() == self._name.casefold())
        return min(known, default=self._name)

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self._log.rules

    @property
    def standing(self) -> Standing:
        """Over the last evaluation given to `over`; until then, under the default settings."""
        return self._latest or self._stand(
            Evaluation(self.corpus, Settings(accepted=self.rules)), is_scored=False
        )

    @property
    def marks(self) -> list[dict[int, Mark]]:
        """For each system, its marks by row."""
        return self.standing.marks

    def mark(self, system: int | str, row: int) -> Mark:
        return self.standing.mark(self._number(system), row)

    def over(self, evaluation: Evaluation) -> Standing:
        """Applies the review to these findings, which later verdicts are then on."""
        if isinstance(evaluation, Shortlist):
            return self.over(evaluation.whole).among(evaluation)
        for standing in self._in_use():
            if evaluation is standing.original or evaluation is standing.evaluation:
                return standing
        return self._stand(evaluation, is_scored=True)

    @contextmanager
    def as_shown(self, standing: Standing) -> Iterator[None]:
        """Meanwhile a `finding` is one of these, though the rows may have been rescored since."""
        with self._lock:
            latest, self._latest = self._latest, standing
            try:
                yield
            finally:
                self._latest = latest

    def orphans(self) -> list[Orphan]:
        return orphans(self._log, self.standing)

    def open(self) -> ReviewStore:
        if self._store is None:
            self._store = ReviewStore(self.path, _login_name())
        return self._store

    def warm_up(self) -> None:
        """Does now what would make the first change slow."""
        for system in range(len(self.corpus.systems)):
            self._log.rows.sources.of(system)

    def close(self) -> None:
        if self._store:
            self._store.close()

    def refresh(self) -> bool:
        """Takes in what other explorers have saved, and says whether there was anything."""
        with self._lock:
            if not self.path.exists() or not (new := self.open().since(self._log.last)):
                return False
            for row in self._log.take_in(new):
                for standing in self._in_use():
                    standing.settle(row, self._log.by_row[row].values())
            return True

    def flag(
        self,
        system: int | str,
        rows: Iterable[int],
        flagged: bool = True,
        finding: int | None = None,
    ) -> None:
        """Unflagging a row unflags its findings too."""

        def entries() -> Iterator[Entry]:
            for row in rows:
                yield Entry("flag", _FLAGGED * flagged, system, row, finding)
                if finding is None and not flagged:
                    marks = self.mark(system, row).findings.items()
                    yield from (Entry("flag", "", system, row, n) for n, m in marks if m.flagged)

        self.record("flag", entries())

    def judge(
        self, system: int | str, row: int, verdict: str | None, finding: int | None = None
    ) -> None:
        if verdict is not None and verdict not in VERDICTS:
            raise InputError(f"a verdict is one of {', '.join(VERDICTS)}")
        self.record("verdict", [Entry("verdict", verdict or "", system, row, finding)])

    def own_note(self, system: int | str, row: int, finding: int | None = None) -> str:
        mark = self.mark(system, row)
        return (mark if finding is None else mark.on(finding)).notes.get(self.reviewer, "")

    def annotate(
        self,
        system: int | str,
        row: int,
        note: str,
        replacing: str = "",
        finding: int | None = None,
    ) -> None:
        """Replaces the note `replacing`. One saved meanwhile under the same name is kept."""

        def entries() -> Iterator[Entry]:
            saved = self.own_note(system, row, finding)
            kept = "" if saved == replacing or saved in note else saved
            yield Entry("note", " | ".join(filter(None, (kept, note))), system, row, finding)

        self.record("note", entries())

    def correct(self, system: int | str, row: int, span: Span, words: str) -> None:
        """Notes the right words for a span of the reference.

        Findings there whose system heard just those words are judged `reference_wrong`.
        """
        if (text := self.corpus.refs[row]) != self.corpus.systems[self._number(system)].refs[row]:
            raise InputError("a reference with alternatives must be corrected in its file")
        anchor, value = correction_at(words_of(text), span, " ".join(words.split()))

        def judgements() -> Iterator[Judgement]:
            yield self._judgement(Entry("correction", value, system, row))._replace(anchor=anchor)
            mended = self.standing.findings.mended_by(row, span, words) if value else ()
            for other, finding in mended:
                yield self._judgement(Entry("verdict", "reference_wrong", other, row, finding))

        self._change("correction", judgements)

    def accept(self, rule: Rule, system: int | str, row: int, evaluation: Evaluation) -> None:
        """Keeps an equivalence that was seen in this row, unless it could hide a real error."""
        if not all(0 < len(side.split()) <= _LONGEST_RULE for side in rule):
            raise InputError(f"an equivalence needs 1 to {_LONGEST_RULE} words on each side")
        if reason := evaluation.analyzer.refuse_equivalence(rule, evaluation.pair(system, row)):
            raise InputError(reason)
        value = "\t".join(" ".join(side.split()) for side in rule)
        self.record("rule", [Entry("accept", value, system, row)])

    def withdraw(self, rule: Rule) -> None:
        self._change("rule", partial(self._on_no_row, "withdraw", "\t".join(rule)))

    def undo(self) -> str | None:
        """Takes back the last change, and names it."""
        with self._lock:
            if not self._history:
                return None
            name, numbers = self._history[-1]
            self._append(partial(self._on_no_row, "undo", f"{numbers.start} {numbers.stop}"))
            self._history.pop()
            return name

    def record(self, name: str, entries: Iterable[Entry]) -> None:
        """Saves all or none. They are read once others' judgements have been taken in."""
        self._change(name, lambda: map(self._judgement, entries))

    def _number(self, system: int | str) -> int:
        return system_number([one.name for one in self.corpus.systems], system)

    def _judgement(self, entry: Entry) -> Judgement:
        deed, value, _, row, finding = entry
        system = self._number(entry.system)
        rows, row = self._log.rows, range(len(self.corpus))[row]
        judgement = Judgement(deed, value, rows.sources.of(system), rows.spot(system, row))
        if finding is not None:
            findings = self.standing.findings
            anchor = findings.at(system, row)[finding].anchor(findings.words(system, row)[0])
            return judgement._replace(anchor=anchor)
        if deed == "verdict" and value:
            return judgement._replace(covers=self.standing.findings.anchors(system, row))
        return judgement

    def _on_no_row(self, deed: Deed, value: str) -> list[Judgement]:
        return [Judgement(deed, value, self._log.rows.sources.of(0), _NO_SPOT)]

    def _change(self, name: str, make: Callable[[], Iterable[Judgement]]) -> None:
        if self.open().is_read_only:
            raise self.open().refusal("it or its folder is read-only")
        with self._lock:
            _ = self.standing  # Its first making may write, which a transaction cannot hold.
            if numbers := self._append(make):
                self._history.append((name, numbers))

    def _append(self, make: Callable[[], Iterable[Judgement]]) -> range:
        with self.open().transaction():
            self.refresh()
            name, now = self.reviewer, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
            new = [one if one.replaces else one._replace(reviewer=name, time=now) for one in make()]
            self.open().append(new)
            first = self._log.last + 1
        self.refresh()
        return range(first, first + len(new))

    def _stand(self, evaluation: Evaluation, is_scored: bool) -> Standing:
        with self._lock:
            standing = Standing(evaluation, self._log.rows, is_scored)
            adoption = Adoption(self._log.rows, standing.findings)
            due = (old for old in self._log.of_format_1() if standing.covers(old[1]))
            restated = [adoption.restated(*old) for old in due]

            def still_old() -> list[Judgement]:
                numbers = {one.number for one, _ in self._log.of_format_1()}
                return [one for one in restated if one and one.replaces in numbers]

            if any(restated):
                self._append(still_old)
            for row, judgements in self._log.by_row.items():
                standing.settle(row, judgements.values())
            self._latest, self._standings = standing, [*map(ref, self._in_use()), ref(standing)]
            return standing

    def _in_use(self) -> list[Standing]:
        return [standing for weak in self._standings if (standing := weak())]


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "reviewer"

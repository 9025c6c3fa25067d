"""A review file seen from one corpus, and the changes that a reviewer can make to it."""

import getpass
import os
import threading
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from medwer_engine.corpus.corpus import Corpus, Correction
from medwer_engine.errors import InputError
from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.consensus import heard_at
from medwer_engine.evaluation.evaluation import Evaluation, Shortlist, system_number
from medwer_engine.evaluation.scoring import Spool, rescore
from medwer_engine.review.anchors import words_of
from medwer_engine.review.corrections import as_judgements
from medwer_engine.review.log import VERDICTS, Deed, Judgement
from medwer_engine.review.migrate import MigratingLog
from medwer_engine.review.resolve import Orphan, orphans, resolve_row
from medwer_engine.review.state import Mark, Standing
from medwer_engine.review.store import ReviewStore, default_review_path
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.spans import Span

_LONGEST_RULE = 6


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
        self._log = MigratingLog(corpus, self.path.resolve() == default_review_path().resolve())
        self._store: ReviewStore | None = None
        self._latest: Standing | None = None
        # A screen may still show an earlier one, which is kept up to date for as long as it does.
        self._standings: list[weakref.ref[Standing]] = []
        self._history: list[tuple[str, range]] = []
        # Others' judgements are taken in from a background thread.
        self._lock = threading.RLock()
        self.refresh()

    @property
    def reviewer(self) -> str:
        """As the file already spells the name, so that `Ann` and `ann` are one reviewer."""
        known = (name for name in self._log.reviewers if name.casefold() == self._name.casefold())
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
        """What stands on a pair. Its `on(finding)` is what stands on one of its findings."""
        return self.standing.mark(self._number(system), row)

    def over(self, evaluation: Evaluation) -> Standing:
        """Applies the review to these findings, which later verdicts are then on."""
        if isinstance(evaluation, Shortlist):
            return self.over(evaluation.whole).among(evaluation)
        for standing in self._in_use():
            if evaluation is standing.original or evaluation is standing.evaluation:
                return standing
        return self._stand(evaluation, is_scored=True)

    def apply(
        self, evaluation: Evaluation, jobs: int = 1, spool: Spool[Any] | None = None
    ) -> Standing:
        """As `over`, once the rows that its corrections or equivalences touch are scored again."""
        with self._lock:
            standing = self.over(evaluation)
            rules, corrections = self.rules, dict(standing.corrections)
        if standing.is_scored_as_corrected and rules == evaluation.settings.accepted:
            return standing
        return self.over(rescore(standing.original, rules, jobs, corrections, spool))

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
        """The judgements that no longer meet a row or a finding, oldest first."""
        return orphans(self._log, self.standing)

    def open(self) -> ReviewStore:
        """The file, which is made if there is none."""
        if self._store is None:
            self._store = ReviewStore(self.path, _login_name())
        return self._store

    def warm_up(self) -> None:
        """Does now what would make the first change slow."""
        for system in range(len(self.corpus.systems)):
            self._log.index.fingerprint(system)

    def close(self) -> None:
        """Closes the file, if it was opened."""
        if self._store:
            self._store.close()

    def refresh(self) -> bool:
        """Takes in what other explorers have saved, and says whether there was anything."""
        with self._lock:
            if not self.path.exists() or not (new := self.open().since(self._log.last)):
                return False
            for row in self._log.take_in(new):
                for standing in self._in_use():
                    resolve_row(standing, row, self._log.by_row[row].values())
            return True

    def flag(
        self,
        system: int | str,
        rows: Iterable[int],
        flagged: bool = True,
        finding: int | None = None,
    ) -> None:
        """Flags or unflags rows, or a finding. Unflagging a row unflags its findings too."""

        def judgements() -> Iterator[Judgement]:
            for row in rows:
                yield self.judgement("flag", "flagged" if flagged else "", system, row, finding)
                if finding is None and not flagged:
                    for rank, mark in self.mark(system, row).findings.items():
                        if mark.flagged:
                            yield self.judgement("flag", "", system, row, rank)

        self.record("flag", judgements())

    def judge(
        self, system: int | str, row: int, verdict: str | None, finding: int | None = None
    ) -> None:
        """Gives a verdict on a row or on one of its findings. None takes it away."""
        if verdict is not None and verdict not in VERDICTS:
            raise InputError(f"a verdict is one of {', '.join(VERDICTS)}")
        self.record("verdict", [self.judgement("verdict", verdict or "", system, row, finding)])

    def own_note(self, system: int | str, row: int, finding: int | None = None) -> str:
        """This reviewer's note on a row or on one of its findings."""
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

        def judgements() -> Iterator[Judgement]:
            saved = self.own_note(system, row, finding)
            kept = "" if saved == replacing or saved in note else saved
            value = " | ".join(filter(None, (kept, note)))
            yield self.judgement("note", value, system, row, finding)

        self.record("note", judgements())

    def correct(self, system: int | str, row: int, span: Span, words: str) -> None:
        """Notes the right words for a span of the reference as it is shown. `apply` scores them."""
        if self.corpus.refs[row] != self.corpus.systems[self._number(system)].refs[row]:
            raise InputError("a reference with alternatives must be corrected in its file")
        new = self.standing.correction_as_read(row, span, words)
        self.record("correction", as_judgements(self.standing, row, new))

    def settle(self, row: int, span: Span, words: str) -> None:
        """Notes the right words for a span of the draft as it was voted, even its own."""
        self.record("settling", as_judgements(self.standing, row, Correction(span, words)))

    def accept(self, rule: Rule, system: int | str, row: int, evaluation: Evaluation) -> None:
        """Keeps an equivalence that was seen in this row, unless it could hide a real error."""
        if not all(0 < len(side.split()) <= _LONGEST_RULE for side in rule):
            raise InputError(f"an equivalence needs 1 to {_LONGEST_RULE} words on each side")
        if reason := evaluation.analyzer.refuse_equivalence(rule, evaluation.pair(system, row)):
            raise InputError(reason)
        value = "\t".join(" ".join(side.split()) for side in rule)
        self.record("rule", [self.judgement("accept", value, system, row)])

    def withdraw(self, rule: Rule) -> None:
        """Takes an accepted equivalence back."""
        source = self._log.index.fingerprint(0)
        self.record("rule", [Judgement("withdraw", "\t".join(rule), source)])

    def undo(self) -> str | None:
        """Takes back the last change, and names it."""
        with self._lock:
            if not self._history:
                return None
            name, numbers = self._history[-1]
            source = self._log.index.fingerprint(0)
            self._append([Judgement("undo", f"{numbers.start} {numbers.stop}", source)])
            self._history.pop()
            return name

    def judgement(
        self, deed: Deed, value: str, system: int | str, row: int, finding: int | None = None
    ) -> Judgement:
        """Anchors a verdict, flag or note to a row or to one of its findings, for `record`."""
        index, system, row = self._log.index, self._number(system), range(len(self.corpus))[row]
        judgement = Judgement(deed, value, index.fingerprint(system), index.spot(system, row))
        if finding is None and not (deed == "verdict" and value):
            return judgement
        standing = self.standing
        findings, words = standing.findings(system, row), standing.ref(system, row)
        if finding is None:
            return judgement._replace(covers=[f.anchor(words) for f in findings if f.goes_with_row])
        return judgement._replace(anchor=findings[finding].anchor(words))

    def record(self, name: str, judgements: Iterable[Judgement]) -> None:
        """Saves all or none, as one change for `undo` to name.

        They are read once others' judgements have been taken in.
        """
        if self.open().is_read_only:
            raise self.open().refusal("it or its folder is read-only")
        with self._lock:
            _ = self.standing  # Its first making may write, which a transaction cannot hold.
            if numbers := self._append(judgements):
                self._history.append((name, numbers))

    def _number(self, system: int | str) -> int:
        return system_number([own.name for own in self.corpus.systems], system)

    def _append(self, judgements: Iterable[Judgement]) -> range:
        with self.open().transaction():
            self.refresh()
            name, now = self.reviewer, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
            sign = partial(Judgement._replace, reviewer=name, time=now)
            new = [judgement if judgement.replaces else sign(judgement) for judgement in judgements]
            self.open().append(new)
            first = self._log.last + 1
        self.refresh()
        return range(first, first + len(new))

    def _stand(self, evaluation: Evaluation, is_scored: bool) -> Standing:
        with self._lock:
            standing = Standing(evaluation, self._log.index, is_scored)
            if evaluation.uncorrected is not None:
                standing.as_read = self.over(evaluation.uncorrected)
            if restated := self._log.restated(standing):
                # Another explorer may have restated some meanwhile.
                self._append(new for new in restated if self._log.holds(new.replaces))
            for row, judgements in self._log.by_row.items():
                resolve_row(standing, row, judgements.values())
            self._standings = list(map(weakref.ref, [*self._in_use(), standing]))
            self._latest = standing
            return standing

    def _in_use(self) -> list[Standing]:
        return [standing for weak in self._standings if (standing := weak())]


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "reviewer"


def most_heard(pairs: Sequence[PairAnalysis], own: PairAnalysis, tokens: range) -> tuple[str, int]:
    """What most systems have for these reference tokens, and how many. A tie goes to `own`."""
    readings = [
        pair.hyp[slice(*heard_at(pair.semantic, tokens.start, tokens.stop))]
        for pair in (own, *pairs)
    ]
    keys = [tuple(words_of(text).items) for text in readings]
    votes = Counter(keys[1:])
    best = max(keys, key=votes.__getitem__)
    return readings[keys.index(best)], votes[best]

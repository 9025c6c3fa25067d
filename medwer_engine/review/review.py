"""A review file seen from one corpus: which marks belong to which rows, and changes to them."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings import Finding
from medwer_engine.review.marks import VERDICTS, Mark, Output, PairKey, finding_keys, text_hash
from medwer_engine.review.store import ReviewStore, StoredRule, default_review_path
from medwer_engine.settings import Rule
from medwer_engine.transcript.corpus import Corpus

_UNMARKED = Mark()
_LONGEST_RULE = 6


class Review:
    """Every change is on disk before its method returns. The file is made at the first one."""

    def __init__(self, corpus: Corpus, path: str | os.PathLike[str] | None = None) -> None:
        self.corpus = corpus
        self.path = default_review_path() if path is None else Path(path)
        self.marks: list[dict[int, Mark]] = [{} for _ in corpus.systems]
        """For each system, its marks by row."""
        # The default file serves every corpus, so a rule there holds only where it was accepted.
        self._all_rules_apply = path is not None
        self._rules: list[StoredRule] = []
        self._outputs = [Output.of(corpus.ids, system) for system in corpus.systems]
        self._store: ReviewStore | None = None
        self._revision: int | None = None
        self._history: list[tuple[str, Callable[[], None]]] = []
        # Marks are loaded in the background, and must not undo a change made meanwhile.
        self._lock = threading.RLock()
        self.refresh()

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(dict.fromkeys((rule.ref, rule.hyp) for rule in self._rules))

    def mark(self, system: int, row: int) -> Mark:
        return self.marks[system].get(row, _UNMARKED)

    def open(self) -> ReviewStore:
        if self._store is None:
            self._store = ReviewStore(self.path)
        return self._store

    def close(self) -> None:
        if self._store:
            self._store.close()

    def refresh(self) -> bool:
        """Takes in what other explorers have saved, and says whether there was anything."""
        if not self.path.exists() or (revision := self.open().revision()) == self._revision:
            return False
        self._revision = revision
        self._load()
        return True

    def flag(self, system: int, rows: Iterable[int], flagged: bool = True) -> None:
        self._edit("flag", system, rows, lambda mark: mark._replace(flagged=flagged))

    def judge(self, system: int, row: int, verdict: str | None) -> None:
        _check(verdict)
        self._edit("verdict", system, [row], lambda mark: mark.judged(verdict))

    def judge_finding(
        self, system: int, row: int, verdict: str | None, findings: Sequence[Finding], index: int
    ) -> None:
        """Gives a verdict on one of the pair's `findings`."""
        _check(verdict)
        keys = finding_keys(findings)
        serious = [key for key, one in zip(keys, findings, strict=True) if one.severity != "minor"]
        self._edit(
            "verdict", system, [row], lambda mark: mark.judged_on(keys[index], verdict, serious)
        )

    def annotate(self, system: int, row: int, note: str, replacing: str = "") -> None:
        """Replaces the note `replacing`. One that someone else has saved meanwhile is kept."""

        def merge(mark: Mark) -> Mark:
            theirs = "" if mark.note == replacing or mark.note in note else mark.note
            return mark._replace(note=" | ".join(filter(None, (theirs, note))))

        self._edit("note", system, [row], merge)

    def accept(self, rule: Rule, system: int, row: int, evaluation: Evaluation) -> None:
        """Keeps an equivalence that was seen in this row, unless it could hide a real error."""
        if not all(0 < len(side.split()) <= _LONGEST_RULE for side in rule):
            raise InputError(f"an equivalence needs 1 to {_LONGEST_RULE} words on each side")
        if reason := evaluation.analyzer.refuse_equivalence(rule, evaluation.pair(system, row)):
            raise InputError(reason)
        source, target = (" ".join(side.split()) for side in rule)
        self._change_rules([StoredRule(source, target, self._key(system, row))], present=True)

    def withdraw(self, rule: Rule) -> None:
        self._change_rules([kept for kept in self._rules if kept[:2] == rule], present=False)

    def undo(self) -> str | None:
        """Takes back the last change, and names it."""
        if not self._history:
            return None
        name, take_back = self._history[-1]
        take_back()
        self._history.pop()
        self._load()
        return name

    def _key(self, system: int, row: int) -> PairKey:
        texts = self.corpus.systems[system]
        return PairKey(self.corpus.ids[row], text_hash(texts.refs[row]), text_hash(texts.hyps[row]))

    def _edit(
        self, name: str, system: int, rows: Iterable[int], edit: Callable[[Mark], Mark]
    ) -> None:
        places = {self._key(system, row): row for row in rows}
        changes: dict[PairKey, tuple[Mark | None, Mark]] = {}

        def change(key: PairKey, stored: Mark | None) -> Mark:
            # A stale mark is carried over to the present texts; its original stays in the file.
            new = edit(stored or self.mark(system, places[key])._replace(stale=False))
            changes[key] = stored, new
            return new

        def take_back(key: PairKey, stored: Mark | None) -> Mark | None:
            before, ours = changes[key]
            if stored is None or stored == ours:
                return stored and before
            # Whatever someone else has changed since stays.
            parts = zip(before or _UNMARKED, ours, stored, strict=True)
            return Mark._make(old if now == mine else now for old, mine, now in parts)

        update = partial(self.open().update, places, self._outputs[system])
        with self._lock:
            update(change)
            self._history.append((name, partial(update, take_back)))
            chosen = self.corpus.systems[system]
            for other, marks in zip(self.corpus.systems, self.marks, strict=True):
                marks.update(
                    (row, changes[key][1])
                    for key, row in places.items()
                    if other.hyps[row] == chosen.hyps[row] and other.refs[row] == chosen.refs[row]
                )

    def _change_rules(self, rules: list[StoredRule], present: bool) -> None:
        self.open().set_rules(rules, present)
        self._history.append(("rule", partial(self.open().set_rules, rules, not present)))
        self._load()

    def _load(self) -> None:
        with self._lock:
            self.marks, self._rules = self._read()

    def _read(self) -> tuple[list[dict[int, Mark]], list[StoredRule]]:
        by_id: defaultdict[str, list[tuple[PairKey, Mark, Output]]] = defaultdict(list)
        for stored in self.open().marks():
            by_id[stored[0].id].append(stored)
        rules = self.open().rules()
        wanted = by_id.keys() | {rule.accepted_at.id for rule in rules}
        rows = {name: row for row, name in enumerate(self.corpus.ids) if name in wanted}
        keys = {
            name: [self._key(system, row) for system in range(len(self.marks))]
            for name, row in rows.items()
        }
        marks: list[dict[int, Mark]] = [{} for _ in self.marks]
        for name, row in rows.items():
            for system, own in enumerate(marks):
                if found := self._find(system, row, by_id[name], keys[name]):
                    own[row] = found
        return marks, [
            rule
            for rule in rules
            if self._all_rules_apply
            or any(_share_a_text(rule.accepted_at, k) for k in keys.get(rule.accepted_at.id, ()))
        ]

    def _find(
        self,
        system: int,
        row: int,
        stored: list[tuple[PairKey, Mark, Output]],
        loaded: list[PairKey],
    ) -> Mark | None:
        """The pair's own mark, or else the latest one left on an earlier state of its texts."""
        key, texts, earlier = loaded[system], self.corpus.systems[system], None
        for its_key, mark, its_output in stored:
            if its_key == key:
                return mark
            if its_key not in loaded and _share_a_text(its_key, key):
                same_ref = its_key.ref_hash == key.ref_hash
                shared = (texts.refs if same_ref else texts.hyps)[row]
                if self._outputs[system].is_edit_of(its_output, same_ref, shared):
                    earlier = mark
        return None if earlier is None or earlier.is_blank else earlier._replace(stale=True)


def _share_a_text(one: PairKey, other: PairKey) -> bool:
    return one.ref_hash == other.ref_hash or one.hyp_hash == other.hyp_hash


def _check(verdict: str | None) -> None:
    if verdict is not None and verdict not in VERDICTS:
        raise InputError(f"a verdict is one of {', '.join(VERDICTS)}")

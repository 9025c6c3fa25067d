"""Migrates a review of format 1. Nothing else knows how that format differs.

It kept no place in the reference, and a file may hold corpora that are not open. So there are two
steps. When the file is opened, its tables become judgements that have an `old_key` in place of an
anchor, and whose source has only `first_rows`. When their texts are at hand, which may be much
later, `MigratingLog` restates them with anchors. Files of format 2 hold both kinds.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.findings import Finding
from medwer_engine.review.anchors import Anchor, Context, PlainWords, WordError, text_hash
from medwer_engine.review.log import (
    DISTINCTIVE_LENGTH,
    VERDICTS,
    CorpusIndex,
    Deed,
    Fingerprint,
    Judgement,
    Log,
    RowAnchor,
    checksum,
    gravest,
)
from medwer_engine.review.state import RowFinding, Standing, pair_words, row_findings
from medwer_engine.support.output_file import replace_file
from medwer_engine.support.spans import Span

_WHOLE_ROW = "row"
"""The `old_key` of a verdict on a row. That of one on a finding is `kind:hash:hash:earlier/all`."""
_DERIVED = "derived"
"""That of a row's verdict which only sums up those on its findings."""
_FIRST_ROWS = 32
"""Of so many references, and then hypotheses, a source has the checksums."""
_LONGEST_EXCERPT = 160
"""Format 1 hashed this much of a finding's words, whatever events keep today."""
_REACH = 8
_Findings = Callable[[int, int], Sequence[RowFinding]]


def read_old_tables(db: sqlite3.Connection, reviewer: str) -> Iterator[Judgement]:
    """The marks and rules of a file as judgements by `reviewer`, since it names nobody."""
    sources = {
        number: Fingerprint(name, first_rows=[[int(n, 16) for n in side.split()] for side in sides])
        for number, name, *sides in db.execute("SELECT number, name, refs, hyps FROM outputs")
    }
    marks = db.execute(
        "SELECT id, ref_hash, hyp_hash, flagged, verdict, note, finding_verdicts, output"
        " FROM marks ORDER BY rowid"
    )
    for name, ref, hyp, flagged, verdict, note, findings, output in marks:
        on_findings = json.loads(findings)
        if output not in sources or not {verdict, *on_findings.values()} <= {None, "", *VERDICTS}:
            raise ValueError
        is_derived = on_findings and verdict == gravest(on_findings.values())
        # Blank parts are kept: they hide what an earlier state of the texts was given.
        parts: list[tuple[Deed, str, str]] = [
            ("flag", "flagged" if flagged else "", ""),
            ("note", note, ""),
            ("verdict", verdict or "", _DERIVED if is_derived else _WHOLE_ROW),
        ]
        words = [key.rpartition(":")[0] for key in on_findings]
        parts += [
            ("verdict", given, f"{key}/{words.count(key.rpartition(':')[0])}")
            for key, given in on_findings.items()
            if given
        ]
        spot = RowAnchor(name, ref, hyp)
        for deed, value, key in parts:
            yield Judgement(deed, value, sources[output], spot, old_key=key, reviewer=reviewer)
    nowhere = Fingerprint("", first_rows=[[], []])
    for ref, hyp, *pair in db.execute("SELECT * FROM rules ORDER BY rowid"):
        yield Judgement("accept", f"{ref}\t{hyp}", nowhere, RowAnchor(*pair), reviewer=reviewer)


def keep_copy(content: bytes, path: Path) -> None:
    """Writes the old file's content beside it, and never over an earlier copy."""
    for number in count(1):
        copy = path.with_name(f"{path.name}.format-1" + (f".{number}" if number > 1 else ""))
        if not copy.exists():
            with replace_file(copy) as stream:
                stream.buffer.write(content)
        if copy.is_file() and copy.read_bytes() == content:
            return


def drop_old_tables(db: sqlite3.Connection) -> None:
    """An older release that is still running must fail to save, not save where none reads."""
    for table in ("marks", "rules", "outputs"):
        db.execute(f"DROP TABLE {table}")


class _MigratingIndex(CorpusIndex):
    """Also knows a corpus by its first rows, and a row by only its id and two hashes."""

    def _shares(self, source: Fingerprint) -> tuple[float, list[float]]:
        if not source.first_rows:
            return super()._shares(source)
        refs, hyps = source.first_rows
        by_hyps = [self._share_of_first(hyps, system.hyps) for system in self.corpus.systems]
        return self._share_of_first(refs, self.corpus.refs), by_hyps

    def _share_of_first(self, earlier: Sequence[int], texts: list[str]) -> float:
        rows = zip(self.corpus.ids, texts, strict=True)
        moved = texts[: 4 * _FIRST_ROWS] if self.is_numbered else []
        renumbered = ((str(n + 1), text) for n in range(_FIRST_ROWS) for text in moved)
        shared = set(earlier).intersection(map(checksum, map(" ".join, chain(rows, renumbered))))
        if len(shared) == 1 and max(len(earlier), len(texts)) > 1:
            return 0
        return len(shared) / max(1, min(len(earlier), len(texts)))

    def _find_changed(self, judgement: Judgement, row: int | None) -> int | None:
        if not judgement.source.first_rows:
            return super()._find_changed(judgement, row)
        spot = judgement.spot
        if row is not None and (self.has_ref(row, spot) or self._has_hyp(row, spot)):
            return row
        rows = self._rows_by_hyp.get(spot.hyp, []) if self.is_numbered else []
        same = [at for at in rows if self.has_ref(at, spot)]
        return same[0] if len(same) == 1 else None


class MigratingLog(Log):
    """A log that also takes judgements without anchors, and restates them once it can."""

    def __init__(self, corpus: Corpus, is_shared: bool) -> None:
        super().__init__(_MigratingIndex(corpus), is_shared)

    def take_in(self, judgements: Iterable[Judgement]) -> set[int]:
        return super().take_in(map(self._meanwhile, judgements))

    def restated(self, standing: Standing) -> list[Judgement]:
        """Judgements to save in place of the old ones whose texts and findings are at hand."""
        by_row = self.by_row.items()
        due = [(old, row) for row, own in by_row for old in filter(_is_old, own.values())]
        for rule in filter(_is_old, self._on_rules.values()):
            if (row := self.index.row_of.get(rule.spot.id)) is not None:
                due.append((rule, row))
        if not due:
            return []
        # Nothing says that the reviewer saw what only today's --lexicon raises.
        shown: _Findings = standing.findings
        if (evaluation := standing.original).settings.lexicon:
            plain = Evaluation(evaluation.corpus, replace(evaluation.settings, lexicon=()))
            shown = partial(row_findings, plain, False)
        found = (_restated(old, row, standing, shown) for old, row in due if standing.covers(row))
        return list(filter(None, found))

    def _meanwhile(self, judgement: Judgement) -> Judgement:
        """As it counts until it is restated. This form is never saved."""
        if judgement.old_key == _DERIVED:
            # It may show as a stale verdict. The orphans are those that it sums up.
            row = self.index.find(judgement)
            if row is None or not self.index.judged_systems(judgement, row):
                return judgement._replace(value="")
        elif judgement.old_key not in ("", _WHOLE_ROW):
            # An anchor that no words meet, so that it is listed as an orphan on a finding.
            nowhere = WordError(-1, 0, judgement.old_key, judgement.spot.hyp)
            return judgement._replace(anchor=Anchor(nowhere, Context(), [0, 0, 0, 0]))
        return judgement

    def _rule_applies(self, judgement: Judgement) -> bool:
        if super()._rule_applies(judgement):
            return True
        spot = judgement.spot
        if not _is_old(judgement) or (row := self.index.row_of.get(spot.id)) is None:
            return False
        # Nothing was kept of a rule's corpus but the pair where it was accepted.
        pairs = zip(self.index.corpus.systems, self.index.hashes(row), strict=True)
        return any(
            (ref == spot.ref and (hyp == spot.hyp or not self.index.is_numbered))
            or (hyp == spot.hyp and len(system.hyps[row]) >= DISTINCTIVE_LENGTH)
            for system, (ref, hyp) in pairs
        )


def _is_old(judgement: Judgement) -> bool:
    return bool(judgement.source.first_rows)


def _restated(old: Judgement, row: int, standing: Standing, shown: _Findings) -> Judgement | None:
    """None while the texts differ from those judged, or its finding cannot be told."""
    index = standing.index
    if old.spot[1:3] not in index.hashes(row):
        return None
    system = index.hashes(row).index(old.spot[1:3])
    source, spot = index.fingerprint(system), index.spot(system, row)
    new = old._replace(source=source, spot=spot, old_key="", replaces=old.number)
    if old.anchor:
        anchor = _anchor(old.old_key, standing.original, system, row)
        return new._replace(anchor=anchor) if anchor else None
    if old.old_key == _WHOLE_ROW and old.value:
        # Nothing says that the reviewer saw other rows.
        in_row = (f._replace(error=f.in_row) for f in shown(system, row) if f.goes_with_row)
        return new._replace(covers=[part.anchor(standing.ref(system, row)) for part in in_row])
    return new._replace(value="") if old.old_key == _DERIVED else new


def _anchor(key: str, evaluation: Evaluation, system: int, row: int) -> Anchor | None:
    kind, said, heard, rank = key.split(":")
    earlier, total = map(int, rank.split("/"))
    findings = evaluation.pair(system, row).findings
    ref, hyp = pair_words(evaluation, system, row)
    places = [
        (finding.ref_span, finding.hyp_span)
        for finding in findings
        if (finding.kind, _hash(finding.ref), _hash(finding.hyp)) == (kind, said, heard)
    ]
    if len(places) < max(total, earlier + 1):
        places = sorted(set(_near(findings, ref, hyp, said, heard)))
        if len(places) != total or earlier >= total:
            return None
    spans = places[earlier]
    error = WordError.of(ref, hyp, *spans)
    return RowFinding(error, "", ref.within(spans[0]), hyp.within(spans[1]), error).anchor(ref)


def _near(
    findings: Sequence[Finding], ref: PlainWords, hyp: PlainWords, said: str, heard: str
) -> Iterator[tuple[Span, Span]]:
    """Where the old finding's words stand, at a finding whose kind or spans have changed since."""
    for finding in findings:
        ref_span = _closest(ref, finding.ref_span, said)
        if ref_span and (hyp_span := _closest(hyp, finding.hyp_span, heard)):
            yield ref_span, hyp_span


def _closest(words: PlainWords, span: Span, wanted: str) -> Span | None:
    start, stop = words.within(span)
    if wanted == _hash(""):
        return span[0], span[0]

    def around(at: int) -> list[int]:
        places = range(max(0, at - _REACH), min(len(words.spans), at + _REACH) + 1)
        return sorted(places, key=lambda place: abs(place - at))

    spans = (
        words.span(first, last)
        for first in around(start)
        for last in around(stop)
        if first < last and first <= stop and start <= last
    )
    return next((near for near in spans if _hash(words.text[slice(*near)]) == wanted), None)


def _hash(text: str) -> str:
    excerpt = text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
    return text_hash(excerpt)[:8]

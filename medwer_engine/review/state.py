"""The state of a review over one evaluation: its findings, their marks, and the corrections."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache, partial
from typing import Any, NamedTuple

from medwer_engine.corpus.corpus import Correction
from medwer_engine.corpus.corrections import CorrectedText
from medwer_engine.evaluation.batch import FindingEvent
from medwer_engine.evaluation.evaluation import Evaluation, Shortlist
from medwer_engine.findings import Finding
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.review.anchors import Anchor, PlainWords, WordError, digest, words_of
from medwer_engine.review.log import CorpusIndex, Judgement
from medwer_engine.support.spans import Range, Span

_NONE: Mapping[Any, Any] = {}


def joined(notes: Mapping[str, str]) -> str:
    """Several reviewers' notes as one text."""
    if len(notes) < 2:
        return "".join(notes.values())
    return " | ".join(f"{reviewer}: {note}" for reviewer, note in notes.items())


class Mark(NamedTuple):
    """What the judgements amount to, on a pair or on one of its findings."""

    flagged: bool = False
    """It is, or one of its findings."""
    verdict: str | None = None
    """The gravest."""
    notes: Mapping[str, str] = _NONE
    """By reviewer, without those on its findings."""
    stale: bool = False
    """It was given on other words."""
    verdicts: Mapping[str, str] = _NONE
    """A finding's, by reviewer. The fields after this one are a pair's."""
    owed: int = 0
    """The critical and major findings still to judge, once judging has begun."""
    findings: Mapping[int, "Mark"] = _NONE
    """By place among the pair's findings."""
    is_row_flagged: bool = False

    @property
    def note(self) -> str:
        """Its own notes, then those on its findings."""
        notes = [joined(self.notes), *(own.note for own in self.findings.values())]
        return " | ".join(dict.fromkeys(filter(None, notes)))

    @property
    def is_blank(self) -> bool:
        return not any(self)

    @property
    def is_reviewed(self) -> bool:
        return self.verdict is not None and not self.owed and not self.stale

    @property
    def is_disagreed(self) -> bool:
        return len(set(self.verdicts.values())) > 1

    @property
    def counted_verdict(self) -> str | None:
        return None if self.stale else self.verdict

    def on(self, finding: int) -> "Mark":
        """The mark on one of the pair's findings."""
        return self.findings.get(finding, UNMARKED)

    def flags(self, own: "Mark") -> bool:
        """Whether the finding with the mark `own` is flagged, by itself or with its row."""
        return own.flagged or self.is_row_flagged

    def is_stale_on(self, own: "Mark") -> bool:
        """Whether the pair is stale, and the finding with the mark `own` not judged since."""
        return self.stale and not own.verdicts

    def record(self) -> dict[str, object]:
        """A pair's mark as exports give it."""
        return {name: getattr(self, name) for name in ("flagged", "verdict", "note", "stale")}

    def finding_record(self) -> dict[str, object]:
        """A finding's mark as exports give it."""
        names = ("verdict", "note", "flagged", "stale")
        return {**{name: getattr(self, name) for name in names}, "verdicts": dict(self.verdicts)}


UNMARKED = Mark()


class RowFinding(NamedTuple):
    """A finding as a review knows it: by its words, whichever detector raised it."""

    error: WordError
    severity: str
    ref: Range
    hyp: Range
    """The words of the finding in its row."""
    in_row: WordError
    """What the row alone shows. It is less than `error` if the finding reaches other rows."""

    @property
    def goes_with_row(self) -> bool:
        """Whether a verdict on its row covers it. A row's view only counts the unrated ones."""
        return self.severity != "unrated"

    def anchor(self, ref: PlainWords) -> Anchor:
        """What a judgement keeps of it. `ref` is its row's reference."""
        at, size, *_ = self.error
        shown = [self.ref[0] - at, self.ref[1] - at, *self.hyp]
        if self.error != self.in_row:
            shown = [0, 0, 0, 0]  # No words of this row can stand for it.
        return Anchor(self.error, ref.context(at, at + size), shown, self.severity)


def error_of(
    finding: Finding | FindingEvent, ref: PlainWords, hyp: PlainWords, spans: tuple[Span, Span]
) -> WordError:
    """A finding as an error, known by all its words in whichever row they lie."""
    said, heard = finding.particulars.whole_ref, finding.particulars.whole_hyp
    if heard:
        hyp, spans = PlainWords(heard.words), (spans[0], (0, len(heard.words)))
    error = WordError.of(ref, hyp, *spans)
    beyond = PlainWords(said.words).items if said else []
    if FINDING_RULES[finding.rule].is_of_recording:
        beyond = [finding.rule]
    return error._replace(heard=digest([error.heard, *beyond])) if beyond else error


def pair_words(evaluation: Evaluation, system: int, row: int) -> tuple[PlainWords, PlainWords]:
    """The words of a pair's reference and hypothesis."""
    own = evaluation.corpus.systems[system]
    return words_of(own.refs[row]), words_of(own.hyps[row])


def row_findings(
    evaluation: Evaluation, is_scored: bool, system: int, row: int
) -> Sequence[RowFinding]:
    """A pair's findings, in their order. The pair is analysed unless the corpus is scored."""
    found: Sequence[tuple[Finding | FindingEvent, Span, Span]]
    if is_scored:
        events = evaluation.scores[system].findings
        sites = ((events.label(at), events.site(at)) for at in events.in_row(row))
        found = [(event, site[1:3], site[3:5]) for event, site in sites]
    else:
        findings = evaluation.pair(system, row).findings
        found = [(finding, finding.ref_span, finding.hyp_span) for finding in findings]
    if not found:
        return ()
    ref, hyp = pair_words(evaluation, system, row)
    return [
        RowFinding(
            error_of(finding, ref, hyp, (said, heard)),
            finding.severity,
            ref.within(said),
            hyp.within(heard),
            WordError.of(ref, hyp, said, heard),
        )
        for finding, said, heard in found
    ]


def _meet(a: Range, b: Range) -> bool:
    """Whether two ranges share a word, or an empty one lies in the other."""
    is_empty = a[0] == a[1] or b[0] == b[1]
    return max(a[0], b[0]) < min(a[1], b[1]) + is_empty


class Standing:
    """What stands of a review over one evaluation. `resolve_row` keeps it up to date."""

    def __init__(self, evaluation: Evaluation, index: CorpusIndex, is_scored: bool) -> None:
        self.original, self.index, self.is_scored = evaluation, index, is_scored
        self.evaluation = copy(evaluation)
        """The same, but its scores know the verdicts."""
        self.evaluation.scores = [scores.unjudged_copy() for scores in evaluation.scores]
        self.findings = lru_cache(256)(partial(row_findings, evaluation, is_scored))
        """Takes a system and a row."""
        self.marks: list[dict[int, Mark]] = [{} for _ in evaluation.names]
        """For each system, by row."""
        self.errors: dict[int, Mapping[WordError, Mark]] = {}
        self.corrections: dict[int, list[Correction]] = {}
        """By row, with spans of the references as they were read."""
        self.unmet: dict[int, list[Judgement]] = {}
        self.as_read: Standing | None = None
        """If the references have corrections, the standing without them."""
        self.strata: dict[int, Any] = {}
        """By system, kept for `sample`."""
        self.verdict_changes = 0
        """Rises whenever figures may have moved."""

    @classmethod
    def without_review(cls, evaluation: Evaluation) -> "Standing":
        """Over a scored corpus, with no judgement."""
        return cls(evaluation, CorpusIndex(evaluation.as_read.corpus), is_scored=True)

    def among(self, short: Shortlist) -> "Standing":
        """For reading only. It shares these marks, so it is never out of date."""
        if short.whole is not self.evaluation:
            short = Shortlist(self.evaluation, short.chosen)
        view = copy(self)
        view.original = view.evaluation = short
        view.findings = lru_cache(256)(partial(row_findings, short, True))
        view.strata = {}
        view.marks = [self.marks[system] for system in short.chosen]
        return view

    @property
    def is_scored_as_corrected(self) -> bool:
        return self.corrections == self.original.corpus.corrections

    def mark(self, system: int, row: int) -> Mark:
        """The mark on a pair, which is blank if nothing stands there."""
        return self.marks[system].get(row, UNMARKED)

    def ref(self, system: int, row: int) -> PlainWords:
        """The words of a pair's reference."""
        return words_of(self.original.corpus.systems[system].refs[row])

    def without_corrections(self, system: int) -> tuple["Standing", int]:
        """The standing over the references as they were read, and a system's number there."""
        if self.as_read is None:
            return self, system
        return self.as_read, self.as_read.evaluation.system_number(self.evaluation.names[system])

    def correction_as_read(self, row: int, span: Span, words: str) -> Correction:
        """A correction of the reference as it is shown, as one of the reference as it was read."""
        shown = self.original.corpus.corrections.get(row, ())
        return CorrectedText(self.index.corpus.refs[row], shown).unmoved(Correction(span, words))

    def successors(self, system: int, row: int) -> Sequence[int | None]:
        """For each finding of a pair as it was read, the one that stands there once corrected."""
        now = self.findings(system, row)
        if not (made := self.evaluation.corpus.corrections.get(row)):
            return range(len(now))
        as_read, own = self.without_corrections(system)
        old_ref, new_ref = as_read.ref(own, row), self.ref(system, row)
        text, successors = CorrectedText(old_ref.text, made), []
        for old in as_read.findings(own, row):
            said = new_ref.within(text.with_edges(old_ref.span(*old.ref)))
            likeness = [
                (new.error[2:] == old.error[2:], new.hyp == old.hyp, rank)
                for rank, new in enumerate(now)
                if _meet(new.hyp, old.hyp) and _meet(new.ref, said)
            ]
            successors.append(max(likeness)[2] if likeness else None)
        return successors

    def key(self, system: int, row: int, finding: int) -> str:
        """Names an error in exports and sheets, alike for every system that made it."""
        error = self.findings(system, row)[finding].error
        return self.row_key(row) + error.key(self.ref(system, row))

    def row_key(self, row: int) -> str:
        """How its findings' keys start. The letter keeps a spreadsheet from seeing a number."""
        return f"k{self.index.row_key(row)}"

    def covers(self, row: int) -> bool:
        """A row that is still to be scored has no findings yet for a judgement to meet."""
        return self.evaluation.scored is None or bool(self.evaluation.scored[row])

"""Analyses a recording as one text, and gives each row its share."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.evaluation.pipeline import (
    PairAnalysis,
    Pipeline,
    RecordingPairs,
    SpeakerCounts,
    TextPair,
)
from medwer_engine.findings import Assessment
from medwer_engine.findings.driver import AlignedPair
from medwer_engine.findings.pair import Misattributed
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.protocol import ProtocolAlignment, Scorer
from medwer_engine.protocol.alignment import Treatment
from medwer_engine.recordings.resegment import Resegmenter
from medwer_engine.recordings.rows import (
    JoinedRows,
    Piece,
    RowMap,
    map_words,
    split_protocol,
    split_results,
)
from medwer_engine.recordings.speakers import (
    AlignedWords,
    Attribution,
    SpeakerLabels,
    Streams,
    cp_errors,
)
from medwer_engine.recordings.timing import in_time
from medwer_engine.semantic import Alignment, KeywordCounts
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import KeywordSpan
from medwer_engine.tokens.tokenizer import Tokens


class PreparedRecording:
    """A recording's reference, prepared once for these systems' tasks."""

    def __init__(self, tasks: Sequence[RecordingPairs], scorer: Scorer) -> None:
        self._scorer, rows = scorer, tasks[0].rows
        # Systems often write a short row alike.
        cut = [task.rows for task in tasks if task.whole is None]
        heard = dict.fromkeys((n, own[n].hyp) for n in range(len(rows)) for own in cut)
        aligned = scorer.align_all([(rows[n].ref, hyp) for n, hyp in heard])
        self._row_protocols = dict(zip(heard, aligned, strict=True))
        self._turns = [row.ref_turns or [Segment(row.ref)] for row in rows]
        self._labels = SpeakerLabels(self._turns)
        self._passages = Memo[tuple[Pipeline, range], _Passage](
            lambda key: _Passage(key[0], rows[key[1].start : key[1].stop])
        )
        self._streams = Memo[Treatment, Streams](lambda how: self._streams_of(self._turns, how))
        self._word_maps: dict[Treatment, RowMap] = {}

    def analyse(
        self,
        task: RecordingPairs,
        codes: Sequence[str | None],
        runs: Iterable[tuple[Pipeline, range]],
    ) -> list[PairAnalysis]:
        """One system's rows, given the language of each and the pipeline of each run of them."""
        protocols, was_cut = self._protocols(task), task.whole is None
        hyps = [
            _Hypothesis(self._passages[pipeline, run], task.rows[run.start : run.stop], was_cut)
            for pipeline, run in runs
        ]
        speakers = self._speaker_counts(task, hyps, protocols[0].treatment)
        results = [result for hyp in hyps for result in hyp.by_row()]
        return [
            PairAnalysis(row.ref, row.hyp, code, protocol, semantic, keywords, *found, counts)
            for row, code, protocol, (semantic, keywords, found), counts in zip(
                task.rows, codes, protocols, results, speakers, strict=True
            )
        ]

    def _protocols(self, task: RecordingPairs) -> Sequence[ProtocolAlignment]:
        if task.whole is None:
            return [self._row_protocols[n, row.hyp] for n, row in enumerate(task.rows)]
        texts = [(row.ref, row.hyp) for row in task.rows]
        whole = self._scorer.align(" ".join([ref for ref, _ in texts]), text_of(task.whole))
        if whole.treatment not in self._word_maps:
            words = [self._scorer.words(ref, whole.treatment) for ref, _ in texts]
            self._word_maps[whole.treatment] = map_words(whole.ref.keys, words)
        return split_protocol(self._scorer, whole, self._word_maps[whole.treatment], texts)

    def _speaker_counts(
        self, task: RecordingPairs, hyps: list["_Hypothesis"], how: Treatment
    ) -> list[SpeakerCounts]:
        """For each row. It also tells each hypothesis which of its words are misattributed."""
        given = [row.hyp_turns or ([Segment(row.hyp)] if row.hyp else []) for row in task.rows]
        labels = SpeakerLabels(given)
        if not (self._labels.name_people and labels.name_people):
            return [SpeakerCounts()] * len(given)
        aligned = [hyp.aligned_words(self._labels, labels) for hyp in hyps]
        attribution = Attribution(self._labels, labels, aligned)
        wder = []
        for hyp, words in zip(hyps, aligned, strict=True):
            hyp.misattributed = attribution.misattributed(words)
            wder += attribution.wder_counts(words, hyp.passage.ref.token_map)
        if len(given) == len(labels.names) == len(self._labels.names) == 1:
            wder = [(0, 0)]  # One label always fits one speaker, which measures nothing.
        said = self._streams[how]
        errors = cp_errors(said, self._streams_of([task.whole] if task.whole else given, how))
        return [
            SpeakerCounts(wrong, size, *counts)
            for wrong, size, counts in zip(errors, said.sizes, wder, strict=True)
        ]

    def _streams_of(self, rows: Sequence[Recording], how: Treatment) -> Streams:
        return Streams(rows, partial(self._scorer.words, treatment=how))


class _Passage:
    """Consecutive rows of the reference that are in one language."""

    def __init__(self, pipeline: Pipeline, rows: Sequence[TextPair]) -> None:
        self.pipeline, self.rows = pipeline, rows
        self.tokens = Memo[str, Tokens](lambda text: Tokens(text, pipeline.language))
        self.ref = JoinedRows([self.tokens[row.ref] for row in rows], are_turns=True)
        self.keywords = [keyword_spans(row.ref, row.fields) if row.fields else None for row in rows]
        marked = [
            KeywordSpan(start + offset, end + offset, category)
            for spans, offset in zip(self.keywords, self.ref.text_map.starts, strict=False)
            for start, end, category in spans or ()
        ]
        self.text = SearchedText(self.ref.tokens, pipeline.lexicon, marked)

    @cached_property
    def resegmenter(self) -> Resegmenter | None:
        """For rows that are turns, some of which overlap."""
        if any(len(row.ref_turns) != 1 for row in self.rows):
            return None
        resegmenter = Resegmenter([row.ref_turns[0] for row in self.rows])
        return resegmenter if resegmenter.has_overlap else None


class _Hypothesis:
    """One system's words for a passage, aligned with it."""

    def __init__(self, passage: _Passage, rows: Sequence[TextPair], was_cut: bool) -> None:
        self.passage, self._rows, pipeline = passage, rows, passage.pipeline
        tokens = [passage.tokens[row.hyp] for row in rows]
        pieces = None
        # Whoever cut the hypothesis into rows could not know where overlapping words belong.
        if was_cut and passage.resegmenter:
            pieces = _reordered(tokens, passage.resegmenter)
        self._hyp = JoinedRows(tokens, pieces)
        self._text = SearchedText(self._hyp.tokens, pipeline.lexicon)
        self._alignment = pipeline.align(passage.text, self._text)
        self.misattributed: list[Misattributed] = []

    def aligned_words(self, said: SpeakerLabels, heard: SpeakerLabels) -> AlignedWords:
        ours = said.by_token(self.passage.ref, [row.ref_turns for row in self._rows])
        theirs = heard.by_token(self._hyp, [row.hyp_turns for row in self._rows])
        return AlignedWords(self._alignment, ours, theirs)

    def by_row(self) -> Iterator[tuple[Alignment, KeywordCounts, Assessment]]:
        """Judges the passage as one text, and gives each row's part of the result."""
        passage, pipeline = self.passage, self.passage.pipeline
        aligned = AlignedPair(self._alignment, passage.text, self._text, self.misattributed)
        [(whole, found)] = pipeline.judge([aligned])
        results = split_results(passage.ref, self._hyp, whole, found)
        for row, spans, (alignment, mentions, findings, lost) in zip(
            self._rows, passage.keywords, results, strict=True
        ):
            if findings:
                findings = [in_time(finding, row.ref_turns, row.hyp_turns) for finding in findings]
            keywords = pipeline.keywords(alignment, spans, mentions)
            yield alignment, keywords, pipeline.weigh(alignment, mentions, findings, lost)


def _reordered(rows: Sequence[Tokens], resegmenter: Resegmenter) -> Iterator[Piece]:
    """The rows' ranges of tokens, in the order of the turns that they belong to."""
    by_turn, _ = resegmenter.resegment([Segment(tokens.text) for tokens in rows])
    merged: list[Piece] = []
    for row, start, end in chain.from_iterable(by_turn):
        if merged and merged[-1][0] == row and rows[row].text[merged[-1][2] : start].isspace():
            start = merged.pop()[1]
        merged.append((row, start, end))
    for row, start, end in merged:
        tokens = rows[row]
        first = bisect_left(tokens.spans, (start, 0)) if tokens.text[:start].strip() else 0
        last = bisect_left(tokens.spans, (end, 0)) if tokens.text[end:].strip() else len(tokens)
        yield row, first, last

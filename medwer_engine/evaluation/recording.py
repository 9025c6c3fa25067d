"""Analyses a recording as one text, and gives each row its share."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, groupby
from operator import itemgetter
from statistics import mode

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.evaluation.pair_analysis import PairAnalysis, SpeakerCounts, Talk, Texts
from medwer_engine.evaluation.pipeline import Reader
from medwer_engine.findings import Assessment, Finding
from medwer_engine.findings.driver import Aligned
from medwer_engine.findings.items import Misattributed
from medwer_engine.language.tables import BASE
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.protocol import ProtocolAlignment, Scorer
from medwer_engine.protocol.alignment import Treatment
from medwer_engine.recordings.cpwer import Streams, cp_errors
from medwer_engine.recordings.dealing import Dealer
from medwer_engine.recordings.projection import Projection
from medwer_engine.recordings.protocol_rows import protocol_rows, row_starts
from medwer_engine.recordings.speakers import AlignedWords, Attribution, Labels
from medwer_engine.recordings.timing import in_time
from medwer_engine.recordings.words import Piece
from medwer_engine.semantic import Alignment, KeywordCounts
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import KeywordSpan
from medwer_engine.tokens.joined import JoinedTokens, Stretch
from medwer_engine.tokens.text import Tokens


class PreparedRecording:
    """A recording's reference, prepared once for all systems."""

    def __init__(
        self,
        rows: Sequence[Texts],
        scorer: Scorer,
        readers: Mapping[str | None, Reader],
        language_of: Callable[[Texts], str | None],
        tables_for: Callable[[str | None, Texts], str | None],
    ) -> None:
        self._rows, self._scorer = rows, scorer
        self._readers, self._language_of, self._tables_for = readers, language_of, tables_for
        self._turns = [row.ref_turns or [Segment(row.ref)] for row in rows]
        self._labels = Labels(self._turns)
        self._passages = Memo[tuple[Reader, range], _Passage](
            lambda key: _Passage(key[0], rows[key[1].start : key[1].stop])
        )
        self._streams = Memo[Treatment, Streams](lambda how: self._streams_of(self._turns, how))
        self._starts: dict[Treatment, list[int]] = {}

    def analyse(self, talk: Talk) -> list[PairAnalysis]:
        codes = list(map(self._language_of, talk.rows))
        protocols = self._protocols(talk)
        heard = [
            _Heard(
                self._passages[reader, rows], talk.rows[rows.start : rows.stop], talk.whole is None
            )
            for reader, rows in self._by_language(codes, talk.rows)
        ]
        speakers = self._attribute(talk, heard, protocols[0].treatment)
        shares = [share for one in heard for share in one.shares()]
        return [
            PairAnalysis(row.ref, row.hyp, code, protocol, semantic, keywords, *found, counts)
            for row, code, protocol, (semantic, keywords, found), counts in zip(
                talk.rows, codes, protocols, shares, speakers, strict=True
            )
        ]

    def _by_language(
        self, codes: list[str | None], rows: Sequence[Texts]
    ) -> Iterator[tuple[Reader, range]]:
        """English rows are read with their neighbours where those have a script of their own."""
        others = set(codes) - {BASE, None}
        host = others.pop() if len(others) == 1 else BASE
        host = host if self._readers[host].language.grammar.letters else BASE
        start = 0
        for code, run in groupby(host if code == BASE else code for code in codes):
            stop = start + len(list(run))
            tables = [self._tables_for(code, row) for row in rows[start:stop]]
            wider = [other for other in tables if other != code]
            yield self._readers[mode(wider or tables)], range(start, stop)
            start = stop

    def _protocols(self, talk: Talk) -> list[ProtocolAlignment]:
        texts = [(row.ref, row.hyp) for row in talk.rows]
        if talk.whole is None:
            return self._scorer.align_all(texts)
        whole = self._scorer.align(" ".join([ref for ref, _ in texts]), text_of(talk.whole))
        if whole.treatment not in self._starts:
            words = [self._scorer.words(ref, whole.treatment) for ref, _ in texts]
            self._starts[whole.treatment] = row_starts(whole.ref.keys, words)
        return protocol_rows(self._scorer, whole, self._starts[whole.treatment], texts)

    def _attribute(self, talk: Talk, heard: list["_Heard"], how: Treatment) -> list[SpeakerCounts]:
        given = [row.hyp_turns or [Segment(row.hyp)] * bool(row.hyp) for row in talk.rows]
        labels = Labels(given)
        if not (self._labels.name_people and labels.name_people):
            return [SpeakerCounts()] * len(given)
        aligned = [one.aligned_words(self._labels, labels) for one in heard]
        attribution = Attribution(self._labels, labels, aligned)
        shares = []
        for one, words in zip(heard, aligned, strict=True):
            one.misattributed = attribution.misattributed(words)
            shares += attribution.by_row(words, one.said.joined.firsts)
        if len(given) == len(labels.names) == len(self._labels.names) == 1:
            shares = [(0, 0)]  # One label always fits one speaker, which measures nothing.
        said = self._streams[how]
        errors = cp_errors(said, self._streams_of([talk.whole] if talk.whole else given, how))
        return [
            SpeakerCounts(a, b, *share)
            for a, b, share in zip(errors, said.sizes, shares, strict=True)
        ]

    def _streams_of(self, rows: Sequence[Recording], how: Treatment) -> Streams:
        return Streams(rows, partial(self._scorer.words, treatment=how))


class _Passage:
    """Consecutive rows of the reference that are in one language."""

    def __init__(self, reader: Reader, rows: Sequence[Texts]) -> None:
        self.reader, self.rows = reader, rows
        tokens = [Tokens(row.ref, reader.language) for row in rows]
        self.joined = JoinedTokens([Stretch(one, 0, len(one)) for one in tokens], reader.language)
        self.keywords = [keyword_spans(row.ref, row.fields) if row.fields else None for row in rows]
        marked = [
            KeywordSpan(start + offset, end + offset, category)
            for spans, offset in zip(self.keywords, self.joined.offsets, strict=False)
            for start, end, category in spans or ()
        ]
        self.text = SearchedText(self.joined, reader.lexicon, marked)

    @cached_property
    def dealer(self) -> Dealer | None:
        """For rows that are turns, some of which overlap."""
        if any(len(row.ref_turns) != 1 for row in self.rows):
            return None
        dealer = Dealer([row.ref_turns[0] for row in self.rows])
        return dealer if dealer.has_overlap else None


class _Heard:
    """One system's words for a passage, aligned with it."""

    def __init__(self, said: _Passage, rows: Sequence[Texts], was_cut: bool) -> None:
        self.said, self._rows, reader = said, rows, said.reader
        self._tokens = [Tokens(row.hyp, reader.language) for row in rows]
        # Whoever cut the hypothesis into rows could not know where overlapping words belong.
        order = list(self._reordered(said.dealer) if was_cut and said.dealer else self._in_rows())
        self._owners = list(map(itemgetter(0), order))
        stretches = [Stretch(self._tokens[row], start, stop, False) for row, start, stop in order]
        self._joined = JoinedTokens(stretches, reader.language)
        self._text = SearchedText(self._joined, reader.lexicon)
        self._alignment = reader.align(said.text, self._text)
        self.misattributed: list[Misattributed] = []

    def aligned_words(self, said: Labels, heard: Labels) -> AlignedWords:
        ours = [
            number
            for stretch, row in zip(self.said.joined.stretches, self._rows, strict=True)
            for number in said.by_token(stretch.tokens, row.ref_turns or [Segment(row.ref)])
        ]
        by_row = [
            heard.by_token(tokens, row.hyp_turns or [Segment(row.hyp)]) if tokens else []
            for tokens, row in zip(self._tokens, self._rows, strict=True)
        ]
        stretches = zip(self._owners, self._joined.stretches, strict=True)
        theirs = [number for row, one in stretches for number in by_row[row][one.start : one.stop]]
        return AlignedWords(self._alignment, ours, theirs)

    def shares(self) -> Iterator[tuple[Alignment, KeywordCounts, Assessment]]:
        said, reader = self.said, self.said.reader
        aligned = Aligned(self._alignment, said.text, self._text, self.misattributed)
        [(whole, found)] = reader.judge([aligned])
        projection = Projection(said.joined, self._joined, self._owners, self._tokens)
        findings: list[list[Finding]] = [[] for _ in self._rows]
        for row, finding in map(projection.finding, found.findings):
            findings[row].append(
                in_time(finding, self._rows[row].ref_turns, self._rows[row].hyp_turns)
            )
        for alignment, mentions, own, lost, spans in zip(
            projection.alignments(whole.steps),
            projection.mentions(found.mentions),
            findings,
            projection.ref_tokens(found.lost),
            said.keywords,
            strict=True,
        ):
            yield (
                alignment,
                reader.keywords(alignment, spans, mentions),
                reader.weigh(alignment, mentions, own, lost),
            )

    def _in_rows(self) -> Iterator[tuple[int, int, int]]:
        return ((row, 0, len(tokens)) for row, tokens in enumerate(self._tokens))

    def _reordered(self, dealer: Dealer) -> Iterator[tuple[int, int, int]]:
        """Each row's ranges of tokens, in the order of the turns that they belong to."""
        merged: list[Piece] = []
        for piece in chain.from_iterable(dealer.deal([Segment(row.hyp) for row in self._rows])[0]):
            row, start, _ = piece
            follows = merged and merged[-1].turn == row and merged[-1].end <= start
            if follows and self._rows[row].hyp[merged[-1].end : start].isspace():
                piece = piece._replace(start=merged.pop().start)
            merged.append(piece)
        for row, start, end in merged:
            tokens, text = self._tokens[row], self._rows[row].hyp
            first = bisect_left(tokens.spans, (start, 0)) if text[:start].strip() else 0
            yield (
                row,
                first,
                bisect_left(tokens.spans, (end, 0)) if text[end:].strip() else len(tokens),
            )

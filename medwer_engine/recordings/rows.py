"""Maps what was found on a whole recording back to its rows."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Editop, Editops, Levenshtein

from medwer_engine.findings import Assessment, Finding
from medwer_engine.findings.finding import Excerpt
from medwer_engine.findings.rules import FINDING_RULES
from medwer_engine.protocol import ProtocolAlignment, ProtocolCounts, Scorer
from medwer_engine.protocol.alignment import ProtocolText
from medwer_engine.protocol.normalizer import Located
from medwer_engine.semantic import ERROR_KINDS, Alignment, Step
from medwer_engine.semantic.steps import Move, paired, place
from medwer_engine.support.spans import Mention, Range, TermStatus
from medwer_engine.tokens.kinds import FREE, Token
from medwer_engine.tokens.tokenizer import JoinedTokens, Tokens, TokenSlice

Piece = tuple[int, int, int]
"""A row, and a range [start, stop) in it: of words, tokens or characters."""
_Edit = tuple[str, int, int] | tuple[str, int, int, int, int]
"""As rapidfuzz types its list of edits, which have the first form."""
_PlacedMove = tuple[int, Move]
"""Where a move starts in its row's hypothesis, or -1 if it takes nothing from there."""
_NOWHERE = -1, (-1, -1)


class RowMap:
    """The offset map of a sequence that was joined from pieces of rows, `gap` apart.

    >>> words = RowMap([(0, 0, 3), (1, 0, 2), (0, 3, 5)])  # Row 1 interrupts row 0.
    >>> words.row_at(4)
    1
    >>> words.split((4, 7))
    {1: (1, 2), 0: (3, 5)}
    """

    def __init__(self, pieces: Iterable[Piece], gap: int = 0) -> None:
        self.pieces = list(pieces)
        sizes = (stop - start + gap for _, start, stop in self.pieces)
        self.starts = list(accumulate(sizes, initial=0))
        """Where each piece starts in the whole, and where another would."""
        self._piece_at = partial(bisect_right, self.starts[1:-1])

    def row_at(self, at: int) -> int:
        """The row of a position in the whole."""
        return self.pieces[self._piece_at(at)][0]

    def row_of_edit(self, edit: _Edit) -> int:
        """The row that an edit counts in. An insertion goes with the word before it."""
        at = edit[1] - 1 if edit[0] == "insert" and edit[1] else edit[1]
        return self.pieces[self._piece_at(at)][0]

    def locate(self, span: Range) -> tuple[int, Range]:
        """The row where a range starts, and the range in that row, up to the end of its piece."""
        n = self._piece_at(span[0])
        row, start, stop = self.pieces[n]
        shift = start - self.starts[n]
        return row, (span[0] + shift, min(span[1] + shift, stop))

    def split(self, span: Range) -> dict[int, Range]:
        """The part of a range that lies in each row."""
        parts: dict[int, Range] = {}
        for n in range(self._piece_at(span[0]), len(self.pieces)):
            if self.starts[n] >= span[1]:
                break
            row, (start, stop) = self.locate((max(span[0], self.starts[n]), span[1]))
            if start < stop:
                known = parts.get(row, (start, stop))
                parts[row] = min(start, known[0]), max(stop, known[1])
        return parts

    def nearest(self, at: int, row: int, size: int) -> Range:
        """The empty range in a row of this size that is nearest to a position in the whole."""
        own, (start, _) = self.locate((at, at)) if self.pieces else _NOWHERE
        if own != row:
            start = size if own > row else 0
        return min(start, size), min(start, size)

    def totals(self, positions: NDArray[np.intp], weights: NDArray[np.intp]) -> list[int]:
        """For each piece, the sum of the weights whose positions lie in it."""
        pieces = np.searchsorted(self.starts, positions, "right") - 1
        return list(np.bincount(pieces, weights, len(self.pieces)).astype(int).tolist())


def _whole_rows(sizes: Iterable[int]) -> RowMap:
    return RowMap((row, 0, size) for row, size in enumerate(sizes))


def map_words(whole: Sequence[str], rows: Sequence[Sequence[str]]) -> RowMap:
    """The map of a recording's normalised words, given those of each row normalised alone.

    The two differ only where the normaliser reads across a row's end: `four.` `Five` is 45.
    """
    sizes = list(map(len, rows))
    apart = _whole_rows(sizes)
    for tag, at, *_ in Levenshtein.editops(list(chain(*rows)), whole, score_hint=8).as_list():
        if tag == "insert":
            sizes[apart.row_at(at - 1)] += 1
        elif tag == "delete":
            sizes[apart.row_at(at)] -= 1
    return _whole_rows(sizes)


def split_protocol(
    scorer: Scorer, whole: ProtocolAlignment, ref: RowMap, texts: Sequence[tuple[str, str]]
) -> Sequence[ProtocolAlignment]:
    """A recording's protocol alignment as one for each row, whose counts add up to its own.

    `texts` are each row's reference, and the hypothesis that it shows.
    """
    edits: list[list[_Edit]] = [[] for _ in texts]
    for edit in whole.edits.as_list():
        edits[ref.row_of_edit(edit)].append(edit)
    rows: list[_ProtocolRow] = []
    for pair, said, own in zip(texts, pairwise(ref.starts), edits, strict=True):
        rows.append(_ProtocolRow(scorer, whole, pair, said, rows[-1].heard[1] if rows else 0, own))
    hyp = _whole_rows(row.heard[1] - row.heard[0] for row in rows)

    def row_of(said: Range | None, heard: Range | None) -> _ProtocolRow:
        return rows[ref.row_at(said[0]) if said else hyp.row_at(heard[0] if heard else 0)]

    ref_terms, hyp_terms = whole.ref.term_ranges(), whole.hyp.term_ranges()
    for term in ref_terms:
        row_of(term, None).terms += 1
    for tag, at, other, *_ in Levenshtein.editops(whole.ref.terms, whole.hyp.terms).as_list():
        row = row_of(None, hyp_terms[other]) if tag == "insert" else row_of(ref_terms[at], None)
        row.term_edits += 1
    for mention in whole.mentions():
        row_of(mention.ref, mention.hyp).whole_mentions.append(mention)
    return rows


class _ProtocolRow(ProtocolAlignment):
    """Only its counts and terms are worked out until someone looks at it."""

    def __init__(
        self,
        scorer: Scorer,
        whole: ProtocolAlignment,
        texts: tuple[str, str],
        said: Range,
        hyp_start: int,
        edits: list[_Edit],
    ) -> None:
        self._scorer, self._whole, self._texts, self._edits = scorer, whole, texts, edits
        self.treatment = whole.treatment
        tags = [edit[0] for edit in edits]
        self._kinds = tags.count("replace"), tags.count("delete"), tags.count("insert")
        size = said[1] - said[0] - self._kinds[1] + self._kinds[2]
        self.said, self.heard = said, (hyp_start, hyp_start + size)
        """Its words on each side of the whole."""
        self.terms = self.term_edits = 0
        self.whole_mentions: list[Mention] = []

    @cached_property
    def ref(self) -> ProtocolText:  # type: ignore[override]
        return self._text(self._texts[0], self._whole.ref.coded[slice(*self.said)])

    @cached_property
    def hyp(self) -> ProtocolText:  # type: ignore[override]
        return self._text(self._texts[1], self._whole.hyp.coded[slice(*self.heard)])

    @cached_property
    def edits(self) -> Editops:  # type: ignore[override]
        (start, stop), (first, last) = self.said, self.heard
        own: list[Editop | _Edit] = [(t, at - start, to - first) for t, at, to, *_ in self._edits]
        return Editops(own, stop - start, last - first)

    def _counts(self) -> ProtocolCounts | None:
        if not (words := self.said[1] - self.said[0]):
            return None
        return ProtocolCounts(len(self._edits), words, self.term_edits, self.terms, *self._kinds)

    def outcomes(self) -> list[tuple[str, str, TermStatus, str]]:
        return [mention[:4] for mention in self.whole_mentions]

    def mentions(self) -> list[Mention]:
        return [
            term._replace(ref=_inside(term.ref, self.said), hyp=_inside(term.hyp, self.heard))
            for term in self.whole_mentions
        ]

    def _text(self, text: str, coded: str) -> ProtocolText:
        finder = self._whole.ref.finder
        return ProtocolText(text, coded, finder, partial(self._locate, finder.codes.words(coded)))

    def _locate(self, keys: list[str], text: str) -> list[Located]:
        """A word that this row does not show gets an empty span."""
        own = self._scorer.align(text, "").ref
        return [
            (key, own.span(first, first) if tag == "delete" else own.spans[n])
            for tag, start, stop, first, _ in Levenshtein.opcodes(keys, own.keys).as_list()
            for n, key in enumerate(keys[start:stop], first)
        ]


def _inside(span: Range | None, row: Range) -> Range | None:
    if span is None or not row[0] <= span[0] <= min(span[1], row[1]):
        return None
    return span[0] - row[0], min(span[1], row[1]) - row[0]


class JoinedRows:
    """One side's rows as one text, with the way back from its tokens and its characters.

    `pieces` are ranges of the rows' tokens, to join in place of the whole rows. With `are_turns`,
    each ends a sentence.
    """

    def __init__(
        self, rows: Sequence[Tokens], pieces: Iterable[Piece] | None = None, are_turns: bool = False
    ) -> None:
        self.rows = rows
        self.token_map = _whole_rows(map(len, rows)) if pieces is None else RowMap(pieces)
        pieces = self.token_map.pieces
        stretches = [TokenSlice(rows[row], start, stop, are_turns) for row, start, stop in pieces]
        self.tokens = JoinedTokens(stretches, rows[0].language)
        spans = zip(pieces, self.tokens.places, strict=True)
        self.text_map = RowMap(((piece[0], *span) for piece, span in spans), gap=1)


def split_results(
    ref: JoinedRows, hyp: JoinedRows, whole: Alignment, found: Assessment
) -> list[tuple[Alignment, list[Mention], list[Finding], list[int]]]:
    """Each row's alignment, terms, findings and lost tokens, from those of the joined texts."""
    mentions: list[list[Mention]] = [[] for _ in ref.rows]
    findings: list[list[Finding]] = [[] for _ in ref.rows]
    lost: list[list[int]] = [[] for _ in ref.rows]
    for row, mention in map(partial(_locate_mention, ref, hyp), found.mentions):
        mentions[row].append(mention)
    for row, finding in map(partial(_locate_finding, ref, hyp), found.findings):
        findings[row].append(finding)
    for token in found.lost:
        row, (at, _) = ref.token_map.locate((token, token + 1))
        lost[row].append(at)
    return list(zip(_split_alignment(ref, hyp, whole.steps), mentions, findings, lost, strict=True))


def _split_alignment(ref: JoinedRows, hyp: JoinedRows, steps: Sequence[Step]) -> list[Alignment]:
    """Each row's alignment. A word whose counterpart lies in another row is free in both."""
    moves: list[list[_PlacedMove]] = [[] for _ in ref.rows]
    strays: list[list[_PlacedMove]] = [[] for _ in ref.rows]
    reached = [0] * len(moves)
    for kind, start, stop, first, last, _, _, rule in steps:
        while start < stop or first < last:
            row, said = ref.token_map.locate((start, stop)) if start < stop else _NOWHERE
            hyp_row, (at, end) = hyp.token_map.locate((first, last)) if first < last else _NOWHERE
            size, length = said[1] - said[0], end - at
            if kind == "equal":
                size = length = min(size, length)
            if size and hyp_row == row and at >= reached[row]:
                edits, cer = 0, 0.0
                if kind not in ("equal", "free"):
                    both = _spoken(ref.tokens, start, size), _spoken(hyp.tokens, first, length)
                    _, _, _, edits, cer, _ = paired(kind, *both)
                moves[row].append((at, Move(kind, size, length, edits, cer, rule)))
                reached[row] = at + length
            else:
                if size:
                    move = _unpaired(ref.tokens, start, size, kind in ERROR_KINDS, is_ref=True)
                    moves[row].append((-1, move))
                if length:
                    move = _unpaired(hyp.tokens, first, length, kind == "insert", is_ref=False)
                    strays[hyp_row].append((at, move))
            start, first = start + size, first + length
    return [
        place(ref_tokens, hyp_tokens, list(_merged(own, stray)), [], [])
        for ref_tokens, hyp_tokens, own, stray in zip(
            ref.rows, hyp.rows, moves, strays, strict=True
        )
    ]


def _spoken(tokens: Tokens, start: int, size: int) -> list[Token]:
    items = tokens.items[start : start + size]
    return [token for token in items if token.kind not in FREE] or items


def _unpaired(tokens: Tokens, start: int, size: int, is_wrong: bool, is_ref: bool) -> Move:
    sizes = (size, 0) if is_ref else (0, size)
    if not tokens.kinds[start : start + size].strip(FREE):
        return Move("free", *sizes, rule="filler")
    if not is_wrong:
        return Move("free", *sizes, rule="moved")
    edits = len("".join(tokens.words[start : start + size])) + size
    return Move("delete" if is_ref else "insert", *sizes, edits, 1.0)


def _merged(moves: list[_PlacedMove], strays: list[_PlacedMove]) -> Iterator[Move]:
    strays.sort(key=itemgetter(0), reverse=True)
    for at, move in moves:
        while strays and strays[-1][0] < at:
            yield strays.pop()[1]
        yield move
    yield from (move for _, move in reversed(strays))


def _locate_mention(ref: JoinedRows, hyp: JoinedRows, mention: Mention) -> tuple[int, Mention]:
    """A term's row, and the term as it stands there."""
    row, said, heard = -1, None, None
    if mention.hyp and mention.hyp[0] < mention.hyp[1]:
        row, heard = hyp.token_map.locate(mention.hyp)
    if mention.ref:
        ref_row, said = ref.token_map.locate(mention.ref)
        row, heard = ref_row, heard if row == ref_row else None
    return row, mention._replace(ref=said, hyp=heard)


def _locate_finding(ref: JoinedRows, hyp: JoinedRows, finding: Finding) -> tuple[int, Finding]:
    """The row that holds most of a finding, and the finding with the words that lie there.

    Its particulars keep the words that lie in other rows.
    """
    said, heard = ref.text_map.split(finding.ref_span), hyp.text_map.split(finding.hyp_span)
    leading = heard if FINDING_RULES[finding.rule].is_addition or finding.kind == "loop" else said
    sizes = {row: end - start for row, (start, end) in leading.items()}
    row = max(leading or said or heard, key=lambda row: sizes.get(row, 0))
    ref_text, hyp_text = ref.rows[row].text, hyp.rows[row].text
    ref_span = said.get(row) or ref.text_map.nearest(finding.ref_span[0], row, len(ref_text))
    hyp_span = heard.get(row) or hyp.text_map.nearest(finding.hyp_span[0], row, len(hyp_text))
    why, particulars = finding.why, finding.particulars
    if said.keys() - {row}:
        particulars = particulars._replace(whole_ref=Excerpt.of(ref.tokens.text, finding.ref_span))
    if heard.keys() - {row}:
        particulars = particulars._replace(whole_hyp=Excerpt.of(hyp.tokens.text, finding.hyp_span))
    if leading is said and heard and row not in heard and finding.kind != "dropped":
        why += f" (heard as “{finding.hyp[:60]}”, in another row)"
    return row, finding._replace(
        ref=ref_text[slice(*ref_span)],
        hyp=hyp_text[slice(*hyp_span)],
        ref_span=ref_span,
        hyp_span=hyp_span,
        why=why,
        particulars=particulars,
    )

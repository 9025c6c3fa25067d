"""Cuts what was found on a whole recording into its rows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter

from medwer_engine.findings import Finding
from medwer_engine.findings.finding import Excerpt
from medwer_engine.findings.rules import ADDITIONS
from medwer_engine.semantic import ERROR_KINDS, Alignment, Step
from medwer_engine.semantic.moves import Move, paired
from medwer_engine.semantic.placing import place
from medwer_engine.support.spans import Mention, Range, Span
from medwer_engine.tokens.joined import JoinedTokens
from medwer_engine.tokens.kinds import FREE, Token
from medwer_engine.tokens.text import Tokens

_Entry = tuple[int, Move]
"""A move, and where it starts in the row's hypothesis, or -1 if it takes nothing from there."""


class Projection:
    """The reference has one stretch a row. `owners` gives the row of each of the hypothesis's."""

    def __init__(
        self, ref: JoinedTokens, hyp: JoinedTokens, owners: Sequence[int], hyps: Sequence[Tokens]
    ) -> None:
        self._ref, self._hyp, self._owners, self._hyps = ref, hyp, owners, hyps

    def alignments(self, steps: Sequence[Step]) -> list[Alignment]:
        """A word whose counterpart lies in another row is free in both."""
        ref, hyp = self._ref, self._hyp
        said: list[list[_Entry]] = [[] for _ in ref.stretches]
        strays: list[list[_Entry]] = [[] for _ in ref.stretches]
        reached = [0] * len(said)
        row = stretch = 0
        for kind, start, stop, first, last, _, _, rule in steps:
            while start < stop or first < last:
                while start < stop and ref.firsts[row + 1] <= start:
                    row += 1
                while first < last and hyp.firsts[stretch + 1] <= first:
                    stretch += 1
                size = min(stop, ref.firsts[row + 1]) - start if start < stop else 0
                length = min(last, hyp.firsts[stretch + 1]) - first if first < last else 0
                if kind == "equal":
                    size = length = min(size, length)
                owner = at = -1
                if length:
                    owner = self._owners[stretch]
                    at = hyp.stretches[stretch].start + first - hyp.firsts[stretch]
                if size and owner == row and at >= reached[row]:
                    edits, cer = 0, 0.0
                    if kind not in ("equal", "free"):
                        both = _spoken(ref, start, size), _spoken(hyp, first, length)
                        _, _, _, edits, cer, _ = paired(kind, *both)
                    said[row].append((at, Move(kind, size, length, edits, cer, rule)))
                    reached[row] = at + length
                else:
                    if size:
                        said[row].append((-1, _alone(ref, start, size, kind in ERROR_KINDS, True)))
                    if length:
                        strays[owner].append(
                            (at, _alone(hyp, first, length, kind == "insert", False))
                        )
                start, first = start + size, first + length
        return [
            place(one.tokens, heard, list(_merged(own, stray)), [], [])
            for one, heard, own, stray in zip(ref.stretches, self._hyps, said, strays, strict=True)
        ]

    def mentions(self, mentions: Sequence[Mention]) -> list[list[Mention]]:
        rows: list[list[Mention]] = [[] for _ in self._hyps]
        for mention in mentions:
            said = heard = None
            row = -1
            if mention.hyp and mention.hyp[0] < mention.hyp[1]:
                stretch, heard = _within(self._hyp, mention.hyp)
                row = self._owners[stretch]
            if mention.ref:
                stretch, said = _within(self._ref, mention.ref)
                row, heard = stretch, heard if row == stretch else None
            rows[row].append(mention._replace(ref=said, hyp=heard))
        return rows

    def ref_tokens(self, tokens: Sequence[int]) -> list[list[int]]:
        """For each row, those of these tokens that lie in it, counted from its start."""
        rows: list[list[int]] = [[] for _ in self._hyps]
        for at in tokens:
            row = self._ref.stretch_at(at)
            rows[row].append(at - self._ref.firsts[row])
        return rows

    def finding(self, finding: Finding) -> tuple[int, Finding]:
        """In the row that holds most of it, with the words that lie there. None are forgotten."""
        said = _by_row(self._ref, range(len(self._hyps)), finding.ref_span)
        heard = _by_row(self._hyp, self._owners, finding.hyp_span)
        leading = heard if finding.rule in ADDITIONS or finding.kind == "loop" else said
        row = max(leading or said or heard, key=lambda row: _length(leading.get(row, (0, 0))))
        ref, hyp = self._ref.stretches[row].tokens.text, self._hyps[row].text
        ref_span = said.get(row) or _point(
            self._ref, range(len(self._hyps)), finding.ref_span, row, ref
        )
        hyp_span = heard.get(row) or _point(self._hyp, self._owners, finding.hyp_span, row, hyp)
        why, particulars = finding.why, finding.particulars
        if said.keys() - {row}:
            particulars = particulars._replace(
                whole_ref=Excerpt.of(self._ref.text, finding.ref_span)
            )
        if heard.keys() - {row}:
            particulars = particulars._replace(
                whole_hyp=Excerpt.of(self._hyp.text, finding.hyp_span)
            )
        if leading is said and heard and row not in heard and finding.kind != "dropped":
            why += f" (heard as “{finding.hyp[:60]}”, in another row)"
        return row, finding._replace(
            ref=ref[slice(*ref_span)],
            hyp=hyp[slice(*hyp_span)],
            ref_span=ref_span,
            hyp_span=hyp_span,
            why=why,
            particulars=particulars,
        )


def _spoken(tokens: Tokens, start: int, size: int) -> list[Token]:
    items = tokens.items[start : start + size]
    return [token for token in items if token.kind not in FREE] or items


def _alone(tokens: Tokens, start: int, size: int, is_wrong: bool, is_ref: bool) -> Move:
    sizes = (size, 0) if is_ref else (0, size)
    if not tokens.kinds[start : start + size].strip(FREE):
        return Move("free", *sizes, rule="filler")
    if not is_wrong:
        return Move("free", *sizes, rule="moved")
    edits = len("".join(tokens.words[start : start + size])) + size
    return Move("delete" if is_ref else "insert", *sizes, edits, 1.0)


def _merged(said: list[_Entry], strays: list[_Entry]) -> Iterator[Move]:
    strays.sort(key=itemgetter(0), reverse=True)
    for at, move in said:
        while strays and strays[-1][0] < at:
            yield strays.pop()[1]
        yield move
    yield from (move for _, move in reversed(strays))


def _within(tokens: JoinedTokens, at: Range) -> tuple[int, Range]:
    """The stretch where a range starts, and the range in that stretch's own text."""
    n = tokens.stretch_at(at[0])
    shift = tokens.stretches[n].start - tokens.firsts[n]
    return n, (at[0] + shift, min(at[1], tokens.firsts[n + 1]) + shift)


def _by_row(tokens: JoinedTokens, owners: Sequence[int], span: Span) -> dict[int, Span]:
    """The part of a span that lies in each row."""
    parts: dict[int, Span] = {}
    for n in range(bisect_right(tokens.offsets, span[0]) - 1, len(owners)):
        (first, last), offset = tokens.places[n], tokens.offsets[n]
        if offset >= span[1]:
            break
        start, end = first + max(0, span[0] - offset), min(last, first + span[1] - offset)
        if start < end:
            known = parts.get(owners[n], (start, end))
            parts[owners[n]] = min(start, known[0]), max(end, known[1])
    return parts


def _point(tokens: JoinedTokens, owners: Sequence[int], span: Span, row: int, text: str) -> Span:
    """The empty span of a side that has nothing in this row."""
    n = min(bisect_right(tokens.offsets, span[0]), len(owners)) - 1
    if n >= 0 and owners[n] == row:
        at = min(len(text), tokens.places[n][0] + span[0] - tokens.offsets[n])
    else:
        at = len(text) if n >= 0 and owners[n] > row else 0
    return at, at


def _length(span: Span) -> int:
    return span[1] - span[0]

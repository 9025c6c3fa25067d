"""The semantic aligner: anchors on equal stretches and searches only between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from rapidfuzz.distance import Levenshtein

from medwer_engine.language.language import Language
from medwer_engine.semantic.commands import obeyed_commands
from medwer_engine.semantic.gaps import GapAligner
from medwer_engine.semantic.matches import Equivalents, SpanMatcher, bundled_equivalents
from medwer_engine.semantic.spellings import KnownTerms
from medwer_engine.semantic.steps import Alignment, Move, place, respelled
from medwer_engine.tokens.commands import Commands
from medwer_engine.tokens.kinds import FILLER, FREE, NUMBER, QUERY_KEY, TAG, Token
from medwer_engine.tokens.tokenizer import Tokens

_SILENT = re.compile(f"[{FILLER}{TAG}]")
_CACHE_SIZE = 50_000
_LONGEST_CACHED = 24
_WEAK_ANCHOR = 1
_LONGEST_WIDENED = 12
_BANDED_FROM = 2_000

Gap = tuple[int, int, int, int]
"""Between two anchors: the reference's range of tokens, then the hypothesis's."""


@dataclass(slots=True)
class _Spoken:
    """A text's items, keys and words, without those at `silent`."""

    tokens: Tokens
    silent: list[int]
    items: list[Token]
    keys: list[str]
    words: list[str]


class Aligner:
    """Aligns pairs of texts by what they say.

    `equivalences` are the user's GLM rules. Two different `terms` never match, through `match_cer`
    or through a spelling that another script gives to both.
    """

    def __init__(
        self,
        language: Language,
        equivalences: Sequence[tuple[str, str]],
        cer_threshold: float,
        match_cer: float,
        terms: KnownTerms,
    ) -> None:
        own = Equivalents("glm", equivalences, language)
        tables = [table for table in (*language.part(bundled_equivalents), own) if table.sets]
        symbols = language.vocabulary.symbols
        # The words for a comparator may stand after its number and unit.
        self._reach = {symbols[sign][0]: 4 for sign in "<>≤≥" if sign in symbols}
        for table in tables:
            for key, reach in table.reach.items():
                self._reach[key] = max(reach, self._reach.get(key, 0))
        self._own_words = frozenset(own.sets) - {""}
        self._either = language.words["filler-or-word"]
        self._contested = self._either | self._own_words
        self._commands = language.part(Commands).triggers | {QUERY_KEY}
        matcher = SpanMatcher(language, tables, terms)
        # Without tables, nothing says which close words are numbers or negations.
        match_cer = match_cer if language.code else 0.0
        self._gaps = GapAligner(language, matcher, cer_threshold, match_cer, terms)
        self._short_gap = lru_cache(_CACHE_SIZE)(self._gaps.align)
        self._respelled = lru_cache(_CACHE_SIZE)(partial(respelled, language=language))

    def align(self, ref: Tokens, hyp: Tokens) -> Alignment:
        """The alignment of a reference with a hypothesis."""
        return self.align_all([ref], [hyp])[0]

    def align_all(self, lefts: Sequence[Tokens], rights: Sequence[Tokens]) -> list[Alignment]:
        """The same for each reference and the hypothesis in its place."""
        refs = list(map(_spoken, lefts, map(self._silent, lefts, rights)))
        hyps = list(map(_spoken, rights, map(self._silent, rights, lefts)))
        return list(map(self._obeying, self._align_spoken(refs, hyps), refs, hyps))

    def _align_spoken(self, refs: list[_Spoken], hyps: list[_Spoken]) -> list[Alignment]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        gaps = [self._find_gaps(ref.keys, hyp.keys) for ref, hyp in zip(refs, hyps, strict=True)]
        moves = list(map(self._moves, refs, hyps, gaps))
        return [
            place(ref.tokens, hyp.tokens, own, ref.silent, hyp.silent)
            for ref, hyp, own in zip(refs, hyps, moves, strict=True)
        ]

    def _obeying(self, alignment: Alignment, ref: _Spoken, hyp: _Spoken) -> Alignment:
        """Aligned again, without the dictation commands that the other side obeyed."""
        left, right = alignment.ref, alignment.hyp
        if not alignment.errors or (
            self._commands.isdisjoint(left.keys) and self._commands.isdisjoint(right.keys)
        ):
            return alignment
        said, heard = obeyed_commands(alignment)
        if not (said or heard):
            return alignment
        [obeyed] = self._align_spoken(
            [_spoken(left, sorted(ref.silent + said))], [_spoken(right, sorted(hyp.silent + heard))]
        )
        # The reference's size never depends on the hypothesis.
        return replace(obeyed, ref_words=alignment.ref_words, ref_chars=alignment.ref_chars)

    def _silent(self, tokens: Tokens, other: Tokens) -> list[int]:
        """The fillers and tags to align without: all but those that may be words, as `er` is ER."""
        kinds = tokens.kinds
        if FILLER not in kinds and TAG not in kinds:
            return []
        silent = [match.start() for match in _SILENT.finditer(kinds)]
        words = tokens.words
        if self._contested.isdisjoint([words[at] for at in silent]):
            return silent
        kept = {token.word for token in other.items if token.kind not in FREE}
        kept &= self._either
        return [at for at in silent if words[at] not in kept and words[at] not in self._own_words]

    def _moves(self, said: _Spoken, heard: _Spoken, gaps: list[Gap]) -> list[Move]:
        ref, ref_words, hyp, hyp_words = said.items, said.words, heard.items, heard.words
        moves: list[Move] = []
        done = 0
        end = len(ref), len(ref), len(hyp), len(hyp)
        for start, stop, first, last in (*gaps, end):
            if start > done and ref[start - 1].kind == NUMBER and (stop > start or last > first):
                start, first = start - 1, first - 1  # The 2 of `2 3 days` may read `2 to`.
            if size := start - done:
                shift = first - start
                if ref_words[done:start] != hyp_words[done + shift : first]:
                    for at in range(done, start):
                        if ref_words[at] != hyp_words[at + shift]:
                            if at > done:
                                moves.append(_equal(at - done))
                            moves.append(self._respelled(ref[at], hyp[at + shift]))
                            done = at + 1
                    size = start - done
                if size:
                    moves.append(_equal(size))
            if tokens := stop - start + last - first:
                align = self._short_gap if tokens <= _LONGEST_CACHED else self._gaps.align
                moves += align(tuple(ref[start:stop]), tuple(hyp[first:last]))
            done = stop
        return moves

    def _find_gaps(self, ref: list[str], hyp: list[str]) -> list[Gap]:
        """The token ranges that lie between the anchors."""
        if ref == hyp:
            return []
        hint = len(ref) // 8 if len(ref) > _BANDED_FROM else None
        gaps: list[Gap] = []
        reach = self._reach
        for tag, start, stop, first, last in Levenshtein.opcodes(
            ref, hyp, score_hint=hint
        ).as_list():
            if tag == "equal":
                continue
            if gaps:
                before = gaps[-1]
                anchor = start - before[1]
                # A lone word may agree by chance, or lie inside a longer match.
                size = stop - before[0] + last - before[2]
                if not anchor or (anchor <= _WEAK_ANCHOR and size <= _LONGEST_WIDENED):
                    gaps[-1] = before[0], stop, before[2], last
                    continue
            gaps.append((start, stop, first, last))
        for start, stop, first, last in gaps:
            if not reach.keys().isdisjoint(ref[start:stop] + hyp[first:last]):
                return self._widened(gaps, ref, hyp)
        return gaps

    def _widened(self, gaps: list[Gap], ref: list[str], hyp: list[str]) -> list[Gap]:
        """Gaps with room for equivalent phrases that have words in common."""
        wide: list[Gap] = []
        for n, (start, stop, first, last) in enumerate(gaps):
            reach = max(self._reach.get(key, 0) for key in ref[start:stop] + hyp[first:last])
            back = min(reach, start - (wide[-1][1] if wide else 0))
            ahead = min(reach, (gaps[n + 1][0] if n + 1 < len(gaps) else len(ref)) - stop)
            gap = start - back, stop + ahead, first - back, last + ahead
            if wide and wide[-1][1] == gap[0]:
                before = wide.pop()
                gap = before[0], gap[1], before[2], gap[3]
            wide.append(gap)
        return wide


def _spoken(tokens: Tokens, silent: list[int]) -> _Spoken:
    items, keys, words = tokens.items, tokens.keys, tokens.words
    if len(silent) > _BANDED_FROM:
        skipped = set(silent)
        items = [token for at, token in enumerate(items) if at not in skipped]
        keys, words = [token.key for token in items], [token.word for token in items]
    elif silent:
        items, keys, words = items[:], keys[:], words[:]
        for at in reversed(silent):
            del items[at], keys[at], words[at]
    return _Spoken(tokens, silent, items, keys, words)


@lru_cache(256)
def _equal(size: int) -> Move:
    return Move("equal", size, size)

"""Puts other words into a reference, and moves its turns, times and keywords with them."""

from bisect import bisect_left, bisect_right
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter

from rapidfuzz.distance import Postfix, Prefix

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.corpus import Corpus, Correction, Fields
from medwer_engine.corpus.segment import Recording, Segment, Word, offsets_of
from medwer_engine.support.spans import Span

_MARKS = ".,;:!?…।"


class CorrectedText:
    """A text with its corrections made. They are in the text's order, and do not overlap."""

    def __init__(self, old: str, corrections: Iterable[Correction]) -> None:
        self._was = old
        self._old: list[Span] = []
        self._new: list[Span] = []
        parts: list[str] = []
        done = size = 0
        for span, words in corrections:
            start, end, words = _spaced(old, span, words, done)
            if words != old[start:end]:
                size += start - done
                self._old.append((start, end))
                self._new.append((size, size := size + len(words)))
                parts += old[done:start], words
                done = end
        self.text = "".join([*parts, old[done:]])

    def moved(self, span: Span) -> Span:
        """Where a span of the old text is now. It grows over a correction that it cuts."""
        return _mapped(span, self._old, self._new)

    def with_edges(self, span: Span) -> Span:
        """As `moved`, but with any words that were put in at either end."""
        start, end = self.moved(span)
        for old, new in zip(self._old, self._new, strict=True):
            if old[0] == old[1] in span:
                start, end = min(start, new[0]), max(end, new[1])
        return start, end

    def unmoved(self, change: Correction) -> Correction:
        """A further correction of the new text, as one of the old text."""
        (start, end), words = change
        words = f" {words} " if start == end else words
        span = _mapped(change.span, self._new, self._old)
        first, last = self.with_edges(span)
        return Correction(span, (self.text[first:start] + words + self.text[end:last]).strip())

    def turns(self, old: Recording) -> list[Segment]:
        """The old text's turns, cut from the new text. One that has no word left is gone."""
        turns: list[Segment] = []
        moved = self._least_moved()
        offsets, start = offsets_of(old), 0
        for turn, offset in zip(old, offsets, strict=True):
            last = offset + len(turn.text)
            end = self.text.find(" ", moved((max(0, last - 1), last))[1])
            end = len(self.text) if end < 0 or offset == offsets[-1] else end
            if start < end:
                words = _moved_words(turn.words, offset, (start, end), moved)
                turns.append(turn._replace(text=self.text[start:end], words=words))
                start = end + 1
        return turns

    def _least_moved(self) -> Callable[[Span], Span]:
        """As `moved`, but the words that a correction repeats at its ends stay where they were."""
        olds, news = [], []
        for old, new in zip(self._old, self._new, strict=True):
            a, b = self._was[slice(*old)], self.text[slice(*new)]
            head = a.rfind(" ", 0, Prefix.similarity(a, b)) + 1
            tail = len(a[len(a) - Postfix.similarity(a[head:], b[head:]) :].partition(" ")[2])
            tail += bool(tail)
            olds.append((old[0] + head, old[1] - tail))
            news.append((new[0] + head, new[1] - tail))
        return partial(_mapped, source=olds, target=news)


def _moved_words(
    words: Sequence[Word], offset: int, turn: Span, moved: Callable[[Span], Span]
) -> Sequence[Word]:
    """The words that one correction replaces become one, with all their time."""
    kept: list[Word] = []
    for word in words:
        start, end = moved((offset + word.span[0], offset + word.span[1]))
        span = max(start, turn[0]) - turn[0], min(end, turn[1]) - turn[0]
        if kept and span[0] < kept[-1].span[1]:
            kept[-1] = kept[-1]._replace(span=(kept[-1].span[0], span[1]), end=word.end)
        elif span[0] < span[1]:
            kept.append(word._replace(span=span))
    return kept or ()


def _spaced(text: str, span: Span, words: str, floor: int) -> tuple[int, int, str]:
    """The characters to replace, and by what, so that one space stays between words."""
    start, end = max(floor, span[0]), max(floor, span[1])
    before, after = text[start - 1 : start], text[end : end + 1]
    if start == end and words:
        opening = " " if before.strip() else ""
        return start, end, opening + words + (" " if after.strip() and after not in _MARKS else "")
    if start < end and not words:
        if after and after in _MARKS and text[max(0, start - 2) : start].strip() in ("", *_MARKS):
            end += 1  # A whole sentence goes with its stop.
        if before == " " and start > floor:
            return start - 1, end, ""
        return start, end + (text[end : end + 1] == " " and not before.strip()), ""
    return start, end, words


def _mapped(span: Span, source: list[Span], target: list[Span]) -> Span:
    start, end = span
    at = bisect_right(source, start, key=itemgetter(1))
    if at < len(source) and source[at][0] < start + (start < end):
        start = target[at][0]
    elif at:
        start += target[at - 1][1] - source[at - 1][1]
    at = bisect_left(source, end, key=itemgetter(0))
    if at:
        end = target[at - 1][1] + max(0, end - source[at - 1][1])
    return start, max(start, end)


def with_corrections(corpus: Corpus, corrections: Mapping[int, Sequence[Correction]]) -> Corpus:
    """A copy of a corpus as it was read, with these corrections in its references."""
    refs, fields = list(corpus.refs), list(corpus.fields)
    turns: dict[int, Recording] = {}
    for row, own in corrections.items():
        new = CorrectedText(refs[row], own)
        if old_turns := corpus.turns.get(row):
            turns[row] = new.turns(old_turns) or [old_turns[0]._replace(text="", words=())]
        if fields[row].get("medical_entities"):
            entities = _entities(refs[row], fields[row], new)
            fields[row] = {**fields[row], "medical_entities": entities}
        refs[row] = new.text

    def own_refs(chosen: list[str]) -> list[str]:
        rows = zip(chosen, corpus.refs, refs, strict=True)
        return refs if chosen is corpus.refs else [new if a == b else a for a, b, new in rows]

    return replace(
        corpus,
        refs=refs,
        fields=fields,
        systems=[replace(system, refs=own_refs(system.refs)) for system in corpus.systems],
        turns=ChainMap(turns, corpus.turns),
        corrections=corrections,
    )


def _entities(old: str, fields: Fields, new: CorrectedText) -> list[list[object]]:
    spans = [(*new.moved(span[:2]), span.category) for span in keyword_spans(old, fields) or ()]
    return [
        [new.text[start:end], category, [[start, end]]]
        for start, end, category in spans
        if new.text[start:end].strip()
    ]

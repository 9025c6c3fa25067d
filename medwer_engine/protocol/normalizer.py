"""The pinned normaliser's exact output, at a fraction of its cost and with offsets.

Most words normalise alone, so the pinned code runs once for each distinct word. Words that the
number step can change are marked, and it runs once more for each distinct run of them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import iadd
from sys import intern

from medwer_engine.errors import check_text
from medwer_engine.protocol.chunks import (
    chunk_spans,
    chunks,
    drop_brackets,
    drop_brackets_with_origins,
)
from medwer_engine.protocol.pinned import PinnedStages
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span

Located = tuple[str, Span]

_MARK = "#"  # Punctuation, so no half-normalised word holds one.
_RUN = re.compile(r" #\S+(?: (?:#\S+|and|a)(?= ))* ")
_JOINS_A_NUMBER = {"half", "st", "nd", "rd", "th", "s"}
_NEIGHBOUR = "x"  # Stands for any word that the number step passes through.
_LONGEST_RUN_TO_DIVIDE = 24


class Normalizer:
    """`Normalizer()(text)` equals Whisper's `EnglishTextNormalizer()(text)`, and raises with it."""

    def __init__(self, fold_numbers: bool = True) -> None:
        self.fold_numbers = fold_numbers
        self._pinned = PinnedStages(fold_numbers)
        self._needs_context = (self._pinned.number_words | _JOINS_A_NUMBER) - {"and"}
        self._chunks: Memo[str, tuple[str, ...]] = Memo(self._mark_chunk)
        self._runs: Memo[tuple[str, bool, bool], str] = Memo(self._finish_run)

    def __call__(self, text: str) -> str:
        check_text(text, "text")
        return self._finish_runs(" ".join(self._marked_words(text)))[1:-1]

    def words(self, text: str) -> list[str]:
        """The normalised text, split."""
        words = self._marked_words(text)
        return self._finish_runs(marked).split() if _MARK in (marked := " ".join(words)) else words

    def locate(self, text: str) -> list[Located]:
        """Each normalised token with the span of `text` that it came from."""
        check_text(text, "text")
        words = list(self._locate_words(text))
        marked = _mark_halves(f" {' '.join(word for word, _ in words)} ")
        tokens: list[Located] = []
        done = scanned = 0
        for run in _RUN.finditer(marked):
            start = done + marked.count(" ", scanned, run.start())
            stop = start + run[0].count(" ") - 1
            tokens += words[done:start]
            tokens += self._locate_run(words[start:stop], start == 0, stop == len(words))
            done, scanned = stop, run.end() - 1
        return tokens + words[done:]

    def _marked_words(self, text: str) -> list[str]:
        pieces = chunks(drop_brackets(text.lower()), self._pinned.filler)
        return reduce(iadd, map(self._chunks.__getitem__, pieces), [])

    def _finish_runs(self, marked: str) -> str:
        """With a space added at each end."""
        return _RUN.sub(self._replace_run, _mark_halves(f" {marked} "))

    def _mark_chunk(self, chunk: str) -> tuple[str, ...]:
        words = (
            self._pinned.spellings.get(word, word)
            if word.isalpha() and word not in self._needs_context
            else _MARK + word
            for word in self._pinned.before_numbers(chunk)
        )
        return tuple(map(intern, " ".join(words).split()))

    def _replace_run(self, run: re.Match[str]) -> str:
        return self._runs[run[0], run.start() == 0, run.end() == run.endpos]

    def _finish_run(self, key: tuple[str, bool, bool]) -> str:
        """A run's final form with its spaces. Some rules differ at either end of the text."""
        run, at_start, at_end = key
        before, after = "" if at_start else _NEIGHBOUR, "" if at_end else _NEIGHBOUR
        finished = self._pinned.from_numbers(before + run.replace(_MARK, "") + after)
        finished = " " + finished if at_start else finished[1:]
        return finished + " " if at_end else finished[:-1]

    def _locate_words(self, text: str) -> Iterator[Located]:
        lowered = text.lower()
        origins: Sequence[int] = range(len(text))
        if len(lowered) != len(text):
            origins = [at for at, character in enumerate(text) for _ in character.lower()]
        lowered, origins = drop_brackets_with_origins(lowered, origins)
        for start, end in chunk_spans(lowered, self._pinned.filler):
            words = self._chunks[lowered[start:end]]
            for word, (first, last) in zip(words, _place(words, lowered, start, end), strict=True):
                yield word, (origins[first], origins[last - 1] + 1)

    def _locate_run(self, words: list[Located], at_start: bool, at_end: bool) -> list[Located]:
        """Cuts the run wherever its two parts normalise to the same tokens as the whole."""

        def tokens(start: int, stop: int) -> list[str]:
            run = f" {' '.join(word for word, _ in words[start:stop])} "
            return self._runs[run, at_start and start == 0, at_end and stop == len(words)].split()

        cuts = [0]
        if len(words) <= _LONGEST_RUN_TO_DIVIDE:
            for cut in range(1, len(words)):
                if tokens(cuts[-1], cut) + tokens(cut, len(words)) == tokens(cuts[-1], len(words)):
                    cuts.append(cut)
        return [
            (token, (words[start][1][0], words[stop - 1][1][1]))
            for start, stop in zip(cuts, [*cuts[1:], len(words)], strict=True)
            for token in tokens(start, stop)
        ]


def _mark_halves(marked: str) -> str:
    return marked.replace(" and a #half", " #and #a #half")


def _place(words: Sequence[str], text: str, start: int, end: int) -> list[Span]:
    """Where a chunk's words stand, if all are there letter for letter; else the whole chunk."""
    spans, at = [], start
    for word in words:
        letters = word.removeprefix(_MARK)
        at = text.find(letters, at, end)
        if at < 0:
            return [(start, end)] * len(words)
        spans.append((at, at := at + len(letters)))
    return spans

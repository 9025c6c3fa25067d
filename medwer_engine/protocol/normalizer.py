"""The pinned normaliser's exact output, at a fraction of its cost and with offsets.

Most words normalise alone, so the pinned code runs once for each distinct word. Words that the
number step can change are marked, and it runs once more for each distinct run of them.
"""

import copy
import re
import warnings
from collections.abc import Collection, Sequence

from medwer_engine.errors import check_text
from medwer_engine.support.codes import RESERVED, Codes
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span

with warnings.catch_warnings():
    # One of its docstrings has a bad escape, which Python reports when it first compiles it.
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    from whisper_normalizer.english import EnglishTextNormalizer

Located = tuple[str, Span]
_Run = tuple[str, bool, bool]
"""Its codes, and whether it starts and ends the text."""

_MARK = RESERVED
"""Stands before a word's code. `half` has two, since it takes in an `and a` before it."""
_JOINS_A_NUMBER = {"half", "st", "nd", "rd", "th", "s"}
_NEIGHBOUR = "x"  # Stands for any word that the number step passes through.
_LONGEST_RUN_TO_DIVIDE = 24
_ORDINARY_WORD = re.compile(r"([a-z]+)[,.?!]?")
# Unclosed brackets end up as spaces anyway, and the pinned patterns are quadratic on them.
_DISARM_BRACKETS = str.maketrans("<[(", "{{{")
# Each pattern with the characters that can close it, in the pinned normaliser's order.
_BRACKETS = ((re.compile(r"[<\[][^>\]]*[>\]]"), ">]"), (re.compile(r"\([^)]+\)"), ")"))
# The rules for `it's been` and its like read across one space.
_CHUNK = re.compile(r"\S+(?:(?<='[sd]) (?=been|gone|done|got)\S+)*")
# An apostrophe after a space, or after a filler: each of those ends in m or h.
_MAY_REACH_BACK = re.compile(r"'(?<=[\smh]')")
_MAY_JOIN = re.compile(r"'(?:(?<=[\smh]')|[sd] (?:been|gone|done|got))")


class Normalizer:
    """`Normalizer()(text)` equals Whisper's `EnglishTextNormalizer()(text)`, and raises with it."""

    def __init__(self, fold_numbers: bool = True, *, sought: Collection[str] = ()) -> None:
        self.fold_numbers = fold_numbers
        self._pinned, self._sought = PinnedStages(fold_numbers), sought
        self._coder = Coder(self._pinned, Codes(sought))

    def __call__(self, text: str) -> str:
        check_text(text, "text")
        return self.coder().normalised(text)

    def words(self, text: str) -> list[str]:
        """The normalised text, split."""
        coder = self.coder()
        return coder.codes.words(coder.coded(text))

    def locate(self, text: str) -> list[Located]:
        """Each normalised token with the span of `text` that it came from."""
        check_text(text, "text")
        return self.coder().locate(text)

    def coder(self) -> "Coder":
        """Use one for all the texts that are to be compared."""
        if len(self._coder.codes) > self._coder.codes.most:
            self._coder = Coder(self._pinned, Codes(self._sought))
        return self._coder


class Coder:
    """Normalises a text to a string with one of `codes` for each word."""

    def __init__(self, pinned: "PinnedStages", codes: Codes) -> None:
        self.codes, self._pinned, self._filler = codes, pinned, pinned.filler
        self._needs_context = (pinned.number_words | _JOINS_A_NUMBER) - {"and"}
        self._chunk = Memo(self._mark_chunk).__getitem__
        self._places = Memo(self._place_words).__getitem__
        self._finished = Memo(self._finish_run)
        self._coded_runs = Memo[_Run, str](lambda run: codes.of(self._finished[run].split()))
        joiner, article = (re.escape(codes[word]) for word in ("and", "a"))
        marked = f"{_MARK}{_MARK}?."
        self._runs = re.compile(
            f"((?:{joiner}{article}(?={_MARK}{_MARK}))?{marked}(?:{marked}|{joiner}|{article})*)",
            re.DOTALL,
        )

    def coded(self, text: str) -> str:
        """The normalised text, as one character a word."""
        marked = self._marked(text)
        return self._runs.sub(self._coded_run, marked) if _MARK in marked else marked

    def normalised(self, text: str) -> str:
        """The normalised text, with the pinned normaliser's own spaces."""
        parts: list[str] = []
        marked, done = self._marked(text), 0
        for run in self._runs.finditer(marked):
            parts.append(" ".join(self.codes.words(marked[done : run.start()])))
            parts.append(self._finished[_run_of(run)])
            done = run.end()
        return "".join(parts) + " ".join(self.codes.words(marked[done:]))

    def locate(self, text: str) -> list[Located]:
        """Each normalised token with the span of `text` that it came from."""
        marked, spans = self._located(text)
        codes = marked.replace(_MARK, "")
        if len(codes) == len(marked):
            return list(zip(self.codes.words(codes), spans, strict=True))
        tokens: list[Located] = []
        done = 0
        for number, part in enumerate(self._runs.split(marked)):
            stop = done + len(part) - part.count(_MARK)
            if number % 2:
                run = codes[done:stop], done == 0, stop == len(codes)
                tokens += self._locate_run(run, spans[done:stop])
            else:
                tokens += zip(self.codes.words(part), spans[done:stop], strict=True)
            done = stop
        return tokens

    def _marked(self, text: str) -> str:
        return "".join(map(self._chunk, _chunks(text.lower(), self._filler)))

    def _mark_chunk(self, chunk: str) -> str:
        marked = []
        for word in self._pinned.before_numbers(chunk):
            if word.isalpha() and word not in self._needs_context:
                marked.append(self.codes.of(self._pinned.spellings.get(word, word).split()))
            else:
                mark = _MARK + _MARK if word.startswith("half") else _MARK
                marked.append(mark + self.codes[word])
        return "".join(marked)

    def _coded_run(self, run: re.Match[str]) -> str:
        return self._coded_runs[_run_of(run)]

    def _finish_run(self, run: _Run) -> str:
        """With the spaces around it. Some rules differ at either end of the text."""
        codes, at_start, at_end = run
        before, after = "" if at_start else _NEIGHBOUR, "" if at_end else _NEIGHBOUR
        words = " ".join([before, *self.codes.words(codes.replace(_MARK, "")), after])
        finished = self._pinned.from_numbers(words)
        return finished[len(before) : len(finished) - len(after)]

    def _located(self, text: str) -> tuple[str, list[Span]]:
        """The same as `_marked`, with where each word stands."""
        lowered = text.lower()
        origins: Sequence[int] = range(len(text))
        if len(lowered) != len(text):
            origins = [at for at, character in enumerate(text) for _ in character.lower()]
        lowered, origins = _drop_brackets_with_origins(lowered, origins)
        places = _chunk_spans(lowered, self._filler)
        pieces = [lowered[start:end] for start, end in places]
        spans = [
            (start + first, start + last)
            for (start, _), own in zip(places, map(self._places, pieces), strict=True)
            for first, last in own
        ]
        if not isinstance(origins, range):
            spans = [(origins[first], origins[last - 1] + 1) for first, last in spans]
        return "".join(map(self._chunk, pieces)), spans

    def _place_words(self, chunk: str) -> list[Span]:
        """Where its words stand, if all are there letter for letter; else the whole chunk."""
        words = self.codes.words(self._chunk(chunk).replace(_MARK, ""))
        spans, at = [], 0
        for word in words:
            if (at := chunk.find(word, at)) < 0:
                return [(0, len(chunk))] * len(words)
            spans.append((at, at := at + len(word)))
        return spans

    def _locate_run(self, run: _Run, spans: list[Span]) -> list[Located]:
        """Cuts the run wherever its two parts normalise to the same tokens as the whole."""
        codes, at_start, at_end = run
        size = len(codes)

        def tokens(start: int, stop: int) -> list[str]:
            part = codes[start:stop], at_start and start == 0, at_end and stop == size
            return self._finished[part].split()

        cuts = [0]
        if size <= _LONGEST_RUN_TO_DIVIDE:
            for cut in range(1, size):
                if tokens(cuts[-1], cut) + tokens(cut, size) == tokens(cuts[-1], size):
                    cuts.append(cut)
        return [
            (token, (spans[start][0], spans[stop - 1][1]))
            for start, stop in zip(cuts, [*cuts[1:], size], strict=True)
            for token in tokens(start, stop)
        ]


def _run_of(run: re.Match[str]) -> _Run:
    return run[0], run.start() == 0, run.end() == run.endpos


class _Intercepted(Exception):
    """Carries the half-normalised text out of the pinned pipeline."""


def _intercept(text: str) -> str:
    raise _Intercepted(text)


class PinnedStages:
    """The pinned Whisper normaliser, cut in two just before its number step."""

    def __init__(self, fold_numbers: bool) -> None:
        whole = EnglishTextNormalizer()
        self.number_words: set[str] = whole.standardize_numbers.words
        self.spellings: dict[str, str] = whole.standardize_spellings.mapping
        self.filler = re.compile(whole.ignore_patterns)
        self._rewritten = re.compile("|".join([whole.ignore_patterns, *whole.replacers]))
        self._fold = whole.standardize_numbers if fold_numbers else str
        self._first_half = copy.copy(whole)
        self._first_half.standardize_numbers = _intercept
        self._symbols_alone = copy.copy(self._first_half)
        self._symbols_alone.replacers = {}
        self._second_half = copy.copy(whole)
        self._second_half.replacers = {}

    def before_numbers(self, chunk: str) -> list[str]:
        """The words of a lower-case chunk after fillers, contractions and symbols."""
        ordinary = _ORDINARY_WORD.fullmatch(chunk)
        if ordinary and not self._rewritten.match(chunk):
            return [ordinary[1]]
        has_rule = "'" in chunk or not chunk.isascii() or self._rewritten.search(chunk)
        stage = self._first_half if has_rule else self._symbols_alone
        try:
            stage(chunk.translate(_DISARM_BRACKETS))
        except _Intercepted as intercepted:
            return str(intercepted).split()
        raise RuntimeError("whisper-normalizer is not the pinned release")

    def from_numbers(self, words: str) -> str:
        """Number folding, spelling and the last clean-up, on words from `before_numbers`."""
        stage = copy.copy(self._second_half)
        stage.standardize_numbers = lambda _: self._fold(words)
        return str(stage(""))


def _has_closer(text: str) -> bool:
    return "]" in text or ")" in text or ">" in text


def _outside(pattern: re.Pattern[str], closers: str, text: str) -> list[slice]:
    # No match ends after the last closer; searching there would take quadratic time.
    end = max(map(text.rfind, closers)) + 1
    kept, start = [], 0
    for match in pattern.finditer(text, 0, end):
        kept.append(slice(start, match.start()))
        start = match.end()
    return [*kept, slice(start, None)]


def _drop_brackets_with_origins(text: str, origins: Sequence[int]) -> tuple[str, Sequence[int]]:
    """The text without what stands in brackets, carrying along one number for each character."""
    for pattern, closers in _BRACKETS if _has_closer(text) else ():
        parts = _outside(pattern, closers, text)
        if len(parts) > 1:
            text = "".join(text[part] for part in parts)
            origins = [origin for part in parts for origin in origins[part]]
    return text, origins


def _chunk_spans(text: str, filler: re.Pattern[str]) -> list[Span]:
    """Words, joined where a rule reads across a space: `he 's`, `it's been`."""
    if "'" not in text or not _MAY_REACH_BACK.search(text):
        return list(map(re.Match.span, _CHUNK.finditer(text)))
    spans: list[Span] = []
    for match in _CHUNK.finditer(text):
        start, end = match.span()
        lead, apostrophe, _ = match[0].partition("'")
        if apostrophe and (not lead or filler.fullmatch(lead)):
            # Fillers vanish first, so the apostrophe reaches back past them.
            while spans:
                start, previous_end = spans.pop()
                if not filler.fullmatch(text, start, previous_end):
                    break
        spans.append((start, end))
    return spans


def _chunks(text: str, filler: re.Pattern[str]) -> list[str]:
    """The smallest pieces that the normaliser's word rules treat alone, without brackets."""
    if _has_closer(text):
        for pattern, closers in _BRACKETS:
            text = "".join(text[part] for part in _outside(pattern, closers, text))
    if "'" in text and _MAY_JOIN.search(text):
        if _MAY_REACH_BACK.search(text):
            return [text[start:end] for start, end in _chunk_spans(text, filler)]
        return _CHUNK.findall(text)
    return text.split()

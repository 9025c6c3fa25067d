"""The pinned Whisper normaliser, cut in two just before its number step."""

import copy
import re
import warnings

with warnings.catch_warnings():
    # One of its docstrings has a bad escape, which Python reports when it first compiles it.
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    from whisper_normalizer.english import EnglishTextNormalizer

_ORDINARY_WORD = re.compile(r"([a-z]+)[,.?!]?")
# Unclosed brackets end up as spaces anyway, and the pinned patterns are quadratic on them.
_DISARM_BRACKETS = str.maketrans("<[(", "{{{")


class _Intercepted(Exception):
    """Carries the half-normalised text out of the pinned pipeline."""


def _intercept(text: str) -> str:
    raise _Intercepted(text)


class PinnedStages:
    def __init__(self, fold_numbers: bool) -> None:
        whole = EnglishTextNormalizer()
        self.number_words: set[str] = whole.standardize_numbers.words
        self.spellings: dict[str, str] = whole.standardize_spellings.mapping
        self.filler = re.compile(whole.ignore_patterns)
        self._rewritten = re.compile("|".join([whole.ignore_patterns, *whole.replacers]))
        self._fold = whole.standardize_numbers if fold_numbers else str
        self._first_half = copy.copy(whole)
        self._first_half.standardize_numbers = _intercept
        self._second_half = copy.copy(whole)
        self._second_half.replacers = {}

    def before_numbers(self, chunk: str) -> list[str]:
        """The words of a lower-case chunk after fillers, contractions and symbols."""
        ordinary = _ORDINARY_WORD.fullmatch(chunk)
        if ordinary and not self._rewritten.match(chunk):
            return [ordinary[1]]
        try:
            self._first_half(chunk.translate(_DISARM_BRACKETS))
        except _Intercepted as intercepted:
            return str(intercepted).split()
        raise RuntimeError("whisper-normalizer is not the pinned release")

    def from_numbers(self, words: str) -> str:
        """Number folding, spelling and the last clean-up, on words from `before_numbers`."""
        stage = copy.copy(self._second_half)
        stage.standardize_numbers = lambda _: self._fold(words)
        return str(stage(""))

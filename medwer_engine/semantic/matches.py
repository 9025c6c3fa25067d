"""Finds the spans of two short runs of tokens that say the same thing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, product

from medwer_engine.language.language import Language
from medwer_engine.semantic.joins import compounds, recut
from medwer_engine.semantic.phrases import Equivalents, Run
from medwer_engine.semantic.scripts import SoundMatcher
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import (
    CLAUSE,
    COMPARATOR,
    FORM,
    LINK,
    NEGATION,
    NUMBER,
    RANGE_DASH,
    SCHEDULE,
    UNBROKEN,
    UNIT,
    Token,
)

Matches = dict[Range, dict[Range, str]]
"""By where a match starts in each run: where it ends in each, and its rule."""

_LONGEST_SPAN = 12
_LONGEST_REREAD = 3
_MOST_READINGS = 24
_DIALLED_LENGTHS = range(5, 16)
_SHORTEST_GROUPED = 7


class Matcher:
    def __init__(
        self, language: Language, tables: Sequence[Equivalents], sounds: SoundMatcher
    ) -> None:
        self._language, self._tables, self._sounds = language, tables, sounds

    def find(self, ref: Run, hyp: Run) -> Matches:
        """Every match but those of one token with another that has the same key."""
        matches: Matches = {}
        for left, right, rule in self._spans(ref, hyp):
            matches.setdefault((left[0], right[0]), {}).setdefault((left[1], right[1]), rule)
        return matches

    def _spans(self, ref: Run, hyp: Run) -> Iterator[tuple[Range, Range, str]]:
        language, tokens = self._language, (*ref, *hyp)
        if [token for token in tokens if token.readings or " " in token.key]:
            for left, right in _same_readings(ref, hyp, language.vocabulary.comparators):
                yield left, right, rule_between((*ref[slice(*left)], *hyp[slice(*right)]), language)
        for table in self._tables:
            if (own := table.find(ref)) and (other := table.find(hyp)):
                for number, ranges in own.items():
                    for left, right in product(ranges, other.get(number, ())):
                        if _keys(ref[slice(*left)]) != _keys(hyp[slice(*right)]):
                            yield left, right, table.rule
        if language.code is None:
            return
        yield from compounds(ref, hyp, language)
        yield from ((left, right, rule) for right, left, rule in compounds(hyp, ref, language))
        if [token for token in ref if token.kind == NUMBER]:
            for (said, left), (heard, right) in product(_dialled(ref), _dialled(hyp)):
                if said == heard:
                    yield left, right, "quantity"
        letters = "".join([token.word for token in tokens])
        if " " in letters:
            yield from ((left, right, "spelling") for left, right in recut(ref, hyp))
        if language.has_native(letters) or language.grammar.romanised:
            yield from self._sounds.find(ref, hyp)


def rule_between(tokens: Sequence[Token], language: Language) -> str:
    """Why tokens with the same keys or readings match."""
    kinds = {token.kind for token in tokens}
    if any(token.kind == SCHEDULE and token.key.count(" ") > 2 for token in tokens):
        return "abbreviation"
    if not kinds.isdisjoint((NUMBER, SCHEDULE, LINK, COMPARATOR)):
        return "quantity"
    if UNIT in kinds or FORM in kinds:
        return "unit"
    if len({language.is_native(token.word) for token in tokens}) > 1:
        return "script"
    return "contraction" if len(tokens) > 2 else "spelling"


def _dialled(run: Run) -> Iterator[tuple[str, Range]]:
    """The digits of a telephone or record number, however they are grouped. 1000-2000 is none."""
    start = 0
    for is_part, group in groupby(run, lambda one: one.key.isdigit() or one.word == RANGE_DASH):
        parts = list(group)
        groups = [part.key for part in parts if part.key.isdigit()]
        digits, stop = "".join(groups), start + len(parts)
        if (
            is_part
            and len(digits) in _DIALLED_LENGTHS
            and not (stop < len(run) and run[stop].kind == UNIT)
        ):
            is_spoken = any(part.readings and part.word[0].isalpha() for part in parts)
            is_range = len(groups) == 2 and groups[1].endswith("0") and groups[0].endswith("0")
            is_hyphenated = len(parts) == 2 * len(groups) - 1 > 1 and (
                len(groups) == len(digits)
                or (min(map(len, groups)) > 2 and len(digits) >= _SHORTEST_GROUPED)
            )
            is_whole = len(parts) == 1 and not is_spoken
            if is_whole or is_spoken or (is_hyphenated and not is_range):
                yield digits, (start, stop)
        start = stop


def _keys(run: Iterable[Token]) -> list[str]:
    return [token.key for token in run]


def _same_readings(
    ref: Run, hyp: Run, comparators: dict[str, str]
) -> Iterator[tuple[Range, Range]]:
    spans: dict[str, list[Range]] = {}
    starts = _first_keys(ref) & _first_keys(hyp)
    if not starts:
        return
    for reading, span in _readings(hyp, starts, comparators):
        spans.setdefault(reading, []).append(span)
    for reading, (start, stop) in _readings(ref, starts, comparators):
        for first, last in spans.get(reading, ()):
            # Where the two begin or end alike, a shorter match covers the difference.
            shorter = stop - start > 1 and last - first > 1
            if not (shorter and (ref[start] == hyp[first] or ref[stop - 1] == hyp[last - 1])):
                yield (start, stop), (first, last)


def _first_keys(run: Run) -> set[str]:
    return {text.partition(" ")[0] for token in run for text in (token.key, *token.readings)}


def _readings(
    run: Run, starts: set[str], comparators: dict[str, str]
) -> Iterator[tuple[str, Range]]:
    """Each span that begins with one of `starts`, under every run of keys that it may stand for."""
    for start, first in enumerate(run):
        if first.kind == COMPARATOR:
            yield from _bounds(run, start, comparators)
        elif first.key not in starts and starts.isdisjoint(_first_keys((first,))):
            continue
        keys, reread = first.key, bool(first.readings)
        for stop in range(start + 1, min(len(run), start + _LONGEST_SPAN) + 1):
            if stop > start + 1:
                token = run[stop - 1]
                # `I can, not always` is not `I can't always`.
                if run[stop - 2].after not in (UNBROKEN + CLAUSE * (token.kind != NEGATION)):
                    break
                keys, reread = f"{keys} {token.key}", reread or bool(token.readings)
            yield keys, (start, stop)
            if reread and stop - start <= _LONGEST_REREAD:
                choices = product(*[(token.key, *token.readings) for token in run[start:stop]])
                for choice in islice(choices, 1, _MOST_READINGS):
                    yield " ".join(choice), (start, stop)


def _bounds(run: Run, start: int, comparators: dict[str, str]) -> Iterator[tuple[str, Range]]:
    """≥30 is also `30 or more`, and <30 is `30 से कम`."""
    sign = comparators[f"{run[start].key} _"]
    for stop in range(start + 2, min(len(run), start + 5) + 1):
        if run[stop - 1].kind not in (NUMBER, UNIT, LINK, FORM):
            return
        amount = " ".join(_keys(run[start + 1 : stop]))
        for phrase, other in comparators.items():
            if other == sign:
                yield phrase.replace("_", amount), (start, stop)

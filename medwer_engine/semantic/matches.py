"""Finds the spans of two short runs of tokens that say the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, islice, product
from operator import itemgetter

from rapidfuzz.distance import Indel

from medwer_engine.language.language import Language
from medwer_engine.language.tables import lines
from medwer_engine.semantic.spellings import KnownTerms, SoundMatcher, compounds, recut
from medwer_engine.semantic.steps import Run, rule_between
from medwer_engine.support.phrases import PhraseMatcher
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import (
    CLAUSE,
    COMPARATOR,
    FORM,
    FREE,
    LINK,
    NEGATION,
    NUMBER,
    QUESTION,
    RANGE_DASH,
    SENTENCE,
    UNBROKEN,
    UNIT,
    Token,
)
from medwer_engine.tokens.tokenizer import Tokens

Matches = dict[Range, dict[Range, str]]
"""By where a match starts in each run: where it ends in each, and its rule."""

_LONGEST_DOTTED = 4
_LONGEST_SPAN = 12
_LONGEST_REREAD = 3
_MOST_READINGS = 24
_DIALLED_LENGTHS = range(5, 16)
_SHORTEST_GROUPED = 7


class Equivalents:
    """Sets of phrases. Two match only if one set holds both, so matches never chain."""

    def __init__(self, rule: str, sets: Iterable[Iterable[str]], language: Language) -> None:
        self.rule = rule
        self.sets: dict[str, list[int]] = defaultdict(list)
        """By a phrase's keys, and by its words: the number of each set that holds it."""
        self.reach: dict[str, int] = {}
        """For phrases that have a word in common: how far to look around a differing key."""
        self._openings: set[str] = set()
        for number, phrases in enumerate(sets):
            self._add(number, [_spoken(Tokens(phrase, language).items) for phrase in phrases])
        self._matcher = PhraseMatcher(self.sets)

    def _add(self, number: int, runs: list[list[Token]]) -> None:
        for run in runs:
            # In a sentence the same words may have other keys.
            for parts in {tuple(t.key for t in run), tuple(t.word for t in run)}:
                self.sets[" ".join(parts)].append(number)
                self._openings.update(accumulate(parts, "{} {}".format))
        counts = Counter(key for run in runs for key in {token.key for token in run})
        if counts and max(counts.values()) > 1:
            reach = max(map(len, runs)) - 1
            for key in counts:
                if counts[key] < len(runs) or self.rule == "glm":
                    self.reach[key] = max(self.reach.get(key, 0), reach)

    def find(self, run: Run) -> dict[int, list[Range]]:
        """By set, where its phrases lie in `run`."""
        found: dict[int, list[Range]] = {}
        keys, words = _keys(run), [token.word for token in run]
        if self._openings.isdisjoint(keys + words):
            return found
        matches = self._matcher.find_all(keys)
        if words != keys:
            matches += self._matcher.find_all(words)
        for start, stop, phrase in sorted(matches, key=itemgetter(0, 1)):
            if self._is_phrase(run[start:stop]):
                for number in self.sets[phrase]:
                    found.setdefault(number, []).append((start, stop))
        return found

    def _is_phrase(self, run: Run) -> bool:
        """Whether tokens that spell a phrase stand for it."""
        if len(run) == 1:
            # The IV of `stage IV` and the ng of `5 ng` abbreviate nothing else.
            return self.rule == "glm" or run[0].kind not in (NUMBER, UNIT)
        # They part only where a phrase does: a rule for TDS is none for `three times a day`.
        return all(
            not _ends_sentence(run[size - 1])
            and (
                " ".join(_keys(run[:size])) in self._openings
                or " ".join(token.word for token in run[:size]) in self._openings
            )
            for size in range(1, len(run))
        )


def _ends_sentence(token: Token) -> bool:
    """The dot after a short word may mark an abbreviation: `E. coli`, `vit. D`."""
    return token.after == QUESTION or (
        token.after == SENTENCE and len(token.word) > _LONGEST_DOTTED
    )


def _spoken(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind not in FREE] or tokens


def bundled_equivalents(language: Language) -> list[Equivalents]:
    """A language's abbreviations, and its compounds."""
    tables = []
    for rule in ("abbreviation", "compound"):
        rows = lines(f"{rule}s", language.folders)
        sets = ([phrase, *row.items] for row in rows for phrase in row.left.split("; "))
        tables.append(Equivalents(rule, sets, language))
    return tables


class SpanMatcher:
    """Tries each rule by which two runs may say the same: readings, tables, letters, sound."""

    def __init__(self, language: Language, tables: list[Equivalents], terms: KnownTerms) -> None:
        self._language, self._tables, self._sounds = language, tables, SoundMatcher(language, terms)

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
                ours, theirs = ref[slice(*left)], hyp[slice(*right)]
                if language.code or _only_adds_marks(ours, theirs):
                    yield left, right, rule_between((*ours, *theirs), language)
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
            yield from ((left, right, "spelling") for right, left in recut(hyp, ref))
        if language.has_native(letters) or language.grammar.romanised:
            yield from self._sounds.find(ref, hyp)


def _dialled(run: Run) -> Iterator[tuple[str, Range]]:
    """The digits of a telephone or record number, however they are grouped. 1000-2000 is none."""
    start = 0
    for is_part, group in groupby(run, lambda t: t.key.isdigit() or t.word == RANGE_DASH):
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


def _only_adds_marks(said: Run, heard: Run) -> bool:
    """One side may lack vowel marks that the other has, but they do not conflict: لَمْ and لِمَ."""
    a, b = "".join(_keys(said)), "".join(_keys(heard))
    return Indel.distance(a, b) == abs(len(a) - len(b))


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
                joining = UNBROKEN if token.kind == NEGATION else UNBROKEN + CLAUSE
                if run[stop - 2].after not in joining:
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

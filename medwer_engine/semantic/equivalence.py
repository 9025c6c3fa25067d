"""Finds the spans of two short runs of tokens that say the same thing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product

from medwer_engine.semantic.script import same_word
from medwer_engine.semantic.spelling import is_devanagari, respell
from medwer_engine.semantic.tables import rows
from medwer_engine.semantic.token import (
    COMPARATOR,
    FORM,
    FREE,
    HYPHEN,
    JOINED,
    LINK,
    NEGATION,
    NO_SOUND,
    NUMBER,
    SCHEDULE,
    UNBROKEN,
    UNIT,
    YES,
    YES_SOUND,
    Token,
)
from medwer_engine.semantic.tokens import tokenise
from medwer_engine.semantic.vocabulary import COMPARATORS, ROLES

Run = Sequence[Token]
Matches = dict[tuple[int, int], dict[tuple[int, int], str]]
"""By where a match starts in each run: where it ends, and its rule."""

_LONGEST_SPAN = 8
_LONGEST_REREAD = 3
_MOST_READINGS = 24
_LONGEST_COMPOUND = 4
_NOT_BY_SOUND = (NUMBER, NEGATION, NO_SOUND, YES_SOUND, YES)
_DIGIT = re.compile(r"\d")


class Phrases:
    """Sets of phrases that mean the same. Two phrases match only if one set holds both."""

    def __init__(self) -> None:
        self.sets: dict[str, list[tuple[int, str]]] = defaultdict(list)
        """By a phrase's keys or words: the number and the rule of each set that holds it."""
        self.longest = 0
        self.reach: dict[str, int] = {}
        """For the keys of phrases that share a word: how far to look around a difference."""
        self._count = 0

    def add(self, phrases: Iterable[str], rule: str) -> None:
        self._count += 1
        runs = [_spoken(phrase) for phrase in phrases]
        for run in runs:
            texts = {" ".join(token.key for token in run)}
            if rule == "glm":  # In a sentence, the same words may have other keys.
                texts.add(" ".join(token.word for token in run))
            for text in texts:
                self.sets[text].append((self._count, rule))
        longest = max(map(len, runs))
        self.longest = max(self.longest, longest)
        keys = [key for run in runs for key in {token.key for token in run}]
        edges = {token.key for run in runs for token in run[:1] + run[-1:]}
        if rule == "glm" or any(keys.count(key) > 1 for key in edges):
            for key in keys:
                if rule == "glm" or keys.count(key) < len(runs):
                    self.reach[key] = max(self.reach.get(key, 0), longest - 1)


def _spoken(phrase: str) -> list[Token]:
    tokens = tokenise(phrase).items
    return [token for token in tokens if token.kind not in FREE] or tokens


@cache
def bundled_phrases() -> Phrases:
    phrases = Phrases()
    for table, rule in (("abbreviations", "abbreviation"), ("compounds", "compound")):
        for row in rows(table):
            phrases.add([row.left, *row.items], rule)
    return phrases


def rule_between(tokens: Iterable[Token]) -> str:
    """Why tokens with the same keys or readings match."""
    tokens = list(tokens)
    kinds = {token.kind for token in tokens}
    if SCHEDULE in kinds and any(t.kind == SCHEDULE and t.key.count(" ") > 2 for t in tokens):
        return "abbreviation"
    if not kinds.isdisjoint((NUMBER, SCHEDULE, LINK, COMPARATOR)):
        return "quantity"
    if UNIT in kinds or FORM in kinds:
        return "unit"
    if len({is_devanagari(token.word) for token in tokens}) > 1:
        return "script"
    if len(tokens) > 2:
        return "contraction"
    return "spelling"


def find_matches(ref: Run, hyp: Run, tables: Sequence[Phrases]) -> Matches:
    matches: Matches = defaultdict(dict)
    longest = max(_LONGEST_SPAN, *(table.longest for table in tables))
    spans = defaultdict(list)
    for form, start, stop in _forms(hyp, tables, longest):
        spans[form].append((start, stop))
    for form, start, stop in _forms(ref, tables, longest):
        for first, last in spans.get(form, ()):
            left, right = ref[start:stop], hyp[first:last]
            if rule := _rule(form, left, right):
                matches[start, first].setdefault((stop, last), rule)
    for start, stop, first, last in _across_scripts(ref, hyp):
        matches[start, first].setdefault((stop, last), "script")
    for first, last, start, stop in _across_scripts(hyp, ref):
        matches[start, first].setdefault((stop, last), "script")
    return matches


Form = tuple[str, str] | tuple[str, int, int]


def _forms(run: Run, tables: Sequence[Phrases], longest: int) -> Iterator[tuple[Form, int, int]]:
    """Each span under every description by which it can match."""
    for start, first in enumerate(run):
        keys = words = ""
        reread = False
        for stop, token in enumerate(run[start : start + longest], start + 1):
            keys = f"{keys} {token.key}" if keys else token.key
            words = f"{words} {token.word}" if words else token.word
            yield ("keys", keys), start, stop
            yield ("letters", words.replace(" ", "")), start, stop
            if stop > start + 1 or keys != words:
                yield ("letters", respell(words.replace(" ", ""))), start, stop
            for number, table in enumerate(tables):
                for text in (keys, words) if keys != words else (keys,):
                    for group, rule in table.sets.get(text, ()):
                        yield (rule, number, group), start, stop
            reread = reread or bool(token.readings)
            if reread and stop - start <= _LONGEST_REREAD:
                choices = product(*[(t.key, *t.readings) for t in run[start:stop]])
                for choice in islice(choices, 1, _MOST_READINGS):
                    yield ("keys", " ".join(choice)), start, stop
            if first.kind == COMPARATOR and stop > start + 1:
                # <30 is also `30 से कम`, and ≥30 is `30 or more`.
                sign, amount = COMPARATORS[f"{first.key} _"], keys[len(first.key) + 1 :]
                for phrase, other in COMPARATORS.items():
                    if other == sign and run[start + 1].kind == NUMBER:
                        yield ("keys", phrase.replace("_", amount)), start, stop


def _rule(form: Form, ref: Run, hyp: Run) -> str | None:
    if len(ref) > 1 and len(hyp) > 1 and form[0] in ("keys", "letters"):
        if ref[0].key == hyp[0].key or ref[-1].key == hyp[-1].key:
            return None  # A shorter match covers the difference.
    if form[0] == "keys":
        return rule_between((*ref, *hyp))
    if form[0] != "letters":
        return form[0]
    if " ".join(t.word for t in ref) == " ".join(t.word for t in hyp):
        # The same words, which their context cut in other places. But `twenty, five` is not 25.
        counts = [sum(token.kind == NUMBER for token in run) for run in (ref, hyp)]
        return "spelling" if counts[0] == counts[1] or min(counts) == 0 else None
    whole, parts = (ref, hyp) if len(ref) == 1 else (hyp, ref)
    if len(whole) > 1 or len(parts) == 1 or not _joins(whole[0], parts):
        return None
    return "abbreviation" if _is_spelled(parts) else "compound"


def _is_spelled(parts: Run) -> bool:
    return all(len(part.word) == 1 or part.key in ROLES["letter"] for part in parts)


def _joins(whole: Token, parts: Run) -> bool:
    """Whether writing `parts` as one word keeps their meaning."""
    if whole.kind in (NUMBER, NO_SOUND) or _DIGIT.search(whole.word):
        return False
    if _is_spelled(parts):
        return whole.kind != NEGATION and all(part.after != "?" for part in parts[:-1])
    if len(parts) > _LONGEST_COMPOUND or any(part.after not in UNBROKEN for part in parts[:-1]):
        return False
    if all(part.after in (HYPHEN, JOINED) for part in parts[:-1]):
        return True
    if whole.kind == NEGATION or any(p.kind == NEGATION and p.key != "non" for p in parts):
        return False
    return not any(part.word in ROLES["apart"] or " " in part.word for part in parts)


def _across_scripts(latin: Run, other: Run) -> Iterator[tuple[int, int, int, int]]:
    """An English word, or a compound, and one Devanagari word or spelled acronym."""
    written = [
        (start, stop, word)
        for start, token in enumerate(other)
        if is_devanagari(token.word)
        for stop, word in _sounded(other, start)
        if stop == start + 1
        or _is_spelled(other[start:stop])
        or all(part.after == HYPHEN for part in other[start : stop - 1])
    ]
    if written:
        for start, token in enumerate(latin):
            if token.word.isascii():
                for stop, word in _sounded(latin, start):
                    parts = latin[start:stop]
                    if stop == start + 1 or _joins(token._replace(kind="w"), parts):
                        for first, last, devanagari in written:
                            if same_word(word, devanagari):
                                yield start, stop, first, last


def _sounded(run: Run, start: int) -> Iterator[tuple[int, str]]:
    """The spans from `start` that can match by sound, each as one word."""
    word = ""
    for stop, token in enumerate(run[start : start + _LONGEST_SPAN], start + 1):
        if token.kind in _NOT_BY_SOUND or token.word.isascii() != run[start].word.isascii():
            return
        if stop > start + 2 and not _is_spelled(run[start:stop]):
            return
        word += token.word
        yield stop, word

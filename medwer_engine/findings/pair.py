"""One aligned pair as the detectors see it: two sides, each with its wrong tokens and its terms."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import compress
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from medwer_engine.findings.finding import SERIOUS, Finding, Particulars
from medwer_engine.findings.rules import FINDING_RULES, Rule
from medwer_engine.language.transliteration import fold
from medwer_engine.lexicon import Entry
from medwer_engine.lexicon.likeness import Likeness
from medwer_engine.lexicon.search import SearchedText, Term
from medwer_engine.semantic import ERROR_KINDS, Alignment, Step
from medwer_engine.support.spans import Range
from medwer_engine.tokens.clauses import Clauses
from medwer_engine.tokens.kinds import (
    FILLER,
    FREE,
    NUMBER,
    QUESTION,
    REDACTED,
    SURE_AGAIN,
    TAG,
    UNHEARD,
    UNSURE,
    WORD,
    YES,
    YES_SOUND,
)
from medwer_engine.tokens.quantities import Amount, Schedule
from medwer_engine.tokens.tokenizer import Tokens

T = TypeVar("T")
Placed = TypeVar("Placed", bound=tuple[Any, ...])

_start, _stop = itemgetter(0), itemgetter(1)


class Item(NamedTuple, Generic[T]):
    """A range of one side's tokens that names one such thing."""

    start: int
    stop: int
    name: str
    """Equal for items that say the same."""
    group: str
    """Equal for items that can take each other's place."""
    about: T

    @property
    def at(self) -> Range:
        return self.start, self.stop


class Change(NamedTuple, Generic[T]):
    """Lost without `hyp`, invented without `ref`. With equal names, respelled or only moved."""

    ref: Item[T] | None
    hyp: Item[T] | None
    echoed: bool = False
    """The other side says the same close by, so this was a repeat or a stutter."""


class Misattributed(NamedTuple):
    """A reference token, and the hypothesis token for it that is given to someone else."""

    ref: int
    stop: int
    hyp: int
    said_by: str
    given_to: str
    fault: str
    """`merged` or `swapped`, if most of this speaker's words share its fate."""
    label: str = ""
    """The recogniser's own name for `given_to`, if it has another."""


def overlapping(placed: Sequence[Placed], start: int, stop: int) -> Sequence[Placed]:
    """Of things in order that each open with their start and stop, those in a range."""
    first = bisect_right(placed, start, key=_stop)
    return placed[first : bisect_left(placed, stop, first, key=_start)]


_MOST_UNJUDGED = 8
"""Words that one unintelligible mark may stand for."""
_UNKNOWN_WORDS = UNHEARD, REDACTED
_LONGEST_DOUBT = 60
ECHO_REACH = 8
"""How many tokens apart a word and its repeat may be."""
_CLINICAL_REACH = 4
_LONGEST_QUOTE = 5
_TALK_REACH = 30
_FEWEST_SIGNS_OF_TALK = 3
_LONE_MARK = re.compile(r"\s[,.?](?![\w.])")
_MARK_REACH = 300
_UNJUDGED = FINDING_RULES["other.unjudged"]
_REF, _HYP = 0, 1
_STOPS = attrgetter("ref_stop"), attrgetter("hyp_stop")

Edit = tuple[int, int, int, int]
"""A run of errors: its reference tokens, then its hypothesis tokens."""


class LostPassage(NamedTuple):
    """A stretch of the reference that one finding reports as gone."""

    finding: int
    """Its place in `Pair.findings`."""
    tokens: list[int]
    """Those of the reference that are gone."""


def facing(steps: list[Step], start: int, stop: int, own: int = _REF) -> Range:
    """The other side's tokens that the alignment puts against these."""
    first = _across(steps, start, own)
    return first if stop <= start + 1 else (first[0], _across(steps, stop - 1, own)[1])


def _across(steps: list[Step], at: int, own: int) -> Range:
    step = steps[min(bisect_right(steps, at, key=_STOPS[own]), len(steps) - 1)]
    if own == _REF:
        _, start, stop, first, last, _, _, _ = step
    else:
        _, first, last, start, stop, _, _, _ = step
    if stop - start == last - first:
        return first + at - start, first + at - start + 1
    return first, last


class Side:
    """The reference or the hypothesis. Most checks read the same from either."""

    __slots__ = (
        *("_own", "steps", "text", "clauses", "cues", "explained", "kinds", "runs_on", "stems"),
        *("tokens", "wrong", "wrong_at", "wrong_kinds", "wrong_stems"),
    )

    def __init__(
        self, text: SearchedText, steps: list[Step], own: int, wrong_at: list[int]
    ) -> None:
        self.text = text
        self.tokens = tokens = text.tokens
        self.kinds = kinds = tokens.kinds
        self.stems = stems = tokens.stems
        self.cues = tokens.language.cues
        self.clauses = Clauses(tokens.breaks)
        self.runs_on = self.clauses.runs_on
        self.wrong_at = wrong_at
        self.wrong = wrong = bytearray(len(stems))
        self.wrong_stems: set[str] = set()
        self.wrong_kinds = ""
        for at in wrong_at:
            wrong[at] = 1
        if wrong_at:
            self.wrong_stems.update(compress(stems, wrong))
            self.wrong_kinds = "".join(compress(kinds, wrong))
        self.explained = bytearray(len(stems))
        """The tokens that a finding already accounts for."""
        self.steps = steps
        self._own = own

    @property
    def terms(self) -> list[Term]:
        return self.text.terms

    @property
    def amounts(self) -> list[Amount]:
        return [quantity for quantity in self.tokens.quantities if isinstance(quantity, Amount)]

    @property
    def schedules(self) -> list[Schedule]:
        return [quantity for quantity in self.tokens.quantities if isinstance(quantity, Schedule)]

    def is_a(self, role: str, at: int) -> bool:
        """Whether a token is a word of this role."""
        return self.stems[at] in self.cues[role]

    def follows(self, role: str, at: int) -> bool:
        """Whether a word of that role comes just before this token."""
        return self.runs_on(at - 1) and self.stems[at - 1] in self.cues[role]

    def wrong_in(self, start: int, stop: int) -> list[str]:
        """The stems of a range's wrong tokens."""
        return list(compress(self.stems[start:stop], self.wrong[start:stop]))

    def is_wrong(self, start: int, stop: int) -> bool:
        """Whether any token of a range is in an error."""
        return 1 in self.wrong[start:stop]

    def is_open(self, start: int, stop: int) -> bool:
        """Whether no finding covers any of these tokens yet."""
        return 1 not in self.explained[start:stop]

    def is_amid_errors(self, start: int, stop: int) -> bool:
        """Whether a word with content next to a range is wrong too, and is no term or number."""
        return any(
            self.wrong[at]
            and self.is_content(at)
            and self.kinds[at] == WORD
            and not self.terms_in(at, at + 1)
            for at in self.spoken(start - 1, start) + self.spoken(stop, stop + 1)
        )

    def is_repeat(self, start: int, stop: int) -> bool:
        """Each word of a range that matters is said rightly straight before or after it, with no
        question between, or is broken off: `b- better`.
        """
        stems, reach = self.stems, stop - start + 1
        words = [
            at
            for at in range(start, stop)
            if self.wrong[at] and (self.is_content(at) or self.kinds[at] == YES)
        ]
        around = stems[max(0, start - 2 * reach) : start] + stems[stop : stop + 2 * reach]
        if not words or f" {stems[words[0]]}" not in " ".join(["", *around]):
            return False
        near = self.spoken(start - 2 * reach, start)[-reach:]
        near += self.spoken(stop, stop + 2 * reach)[:reach]
        kept = {
            stems[at]
            for at in near
            if not (self.wrong[at] or self.clauses.has_question(min(at, start), max(at, start)))
        }
        return NUMBER not in self.kinds[start:stop] and all(
            stems[at] in kept
            or (
                any(stem.startswith(stems[at]) for stem in kept)
                and self.tokens.text.startswith("- ", self.tokens.span(at, at + 1)[1])
            )
            for at in words
        )

    def is_unknown(self, at: int) -> bool:
        """Whether a word is in an Indian script, and in none of its language's tables."""
        language, word = self.tokens.language, self.tokens.words[at]
        return (
            self.kinds[at] == WORD
            and language.is_native(word)
            and self.stems[at] not in language.listed
            and fold(word) not in language.transliterator.native_words
            and not self.terms_in(at, at + 1)
        )

    def is_content(self, at: int) -> bool:
        """Whether a token is neither a function word, a filler nor a tag."""
        return self.stems[at] not in self.cues["function"] and self.kinds[at] not in FREE

    def facing(self, start: int, stop: int) -> Range:
        """The other side's tokens against a range."""
        return facing(self.steps, start, stop, self._own)

    def terms_in(self, start: int, stop: int) -> Sequence[Term]:
        """The terms that overlap a range."""
        return overlapping(self.terms, start, stop)

    def has_term(self, kind: str, start: int, stop: int) -> bool:
        """Whether a term of this type overlaps a range."""
        return any(term.entry.type == kind for term in self.terms_in(start, stop))

    def amounts_in(self, start: int, stop: int) -> list[Amount]:
        """The amounts that overlap a range."""
        near = overlapping(self.tokens.quantities, start, stop)
        return [quantity for quantity in near if isinstance(quantity, Amount)]

    def near(self, start: int, stop: int, reach: int) -> list[str]:
        """The stems of a range and of `reach` tokens on each side of it."""
        return self.stems[max(0, start - reach) : stop + reach]

    def is_about_medicine(self, start: int, stop: int, reach: int) -> bool:
        """Whether a drug or a word of medication is within `reach` tokens of a range."""
        has_word = not self.cues["medication"].isdisjoint(self.near(start, stop, reach))
        return has_word or self.has_term("drug", start - reach, stop + reach)

    def is_clinical(self, at: int) -> bool:
        """Whether a word is near a term, a number, a duration, a meal or a word of medicine."""
        start, stop = max(0, at - _CLINICAL_REACH), at + 1 + _CLINICAL_REACH
        return (
            bool(self.terms_in(start, stop))
            or NUMBER in self.kinds[start:stop]
            # `a week` and `a few days`, but not `a warm day`.
            or any(
                self.is_period(n) and (self.follows("article", n) or self.follows("some", n))
                for n in self.spoken(at + 1, stop)
            )
            or not self.cues["meal"].isdisjoint(self.stems[start:stop])
            or self.is_about_medicine(at, at + 1, _CLINICAL_REACH)
        )

    def is_talk(self, at: int) -> bool:
        """Whether this is conversation, by the fillers, questions and replies around it."""
        start, stop = max(0, at - _TALK_REACH), at + _TALK_REACH
        kinds, stems = self.kinds[start:stop], self.stems[start:stop]
        signs = kinds.count(YES) + kinds.count(YES_SOUND) + stems.count("okay")
        # Dictated commands are fillers too, but have no stem.
        signs += max(0, kinds.count(FILLER) - stems.count(""))
        return signs + self.clauses.breaks.count(QUESTION, start, stop) >= _FEWEST_SIGNS_OF_TALK

    def has_gap(self, start: int, stop: int) -> bool:
        """Whether the typist seems to have left words out here: `it's called , yeah`, `the ?`."""
        before = max(self.spoken(start - _CLINICAL_REACH, start), default=None)
        if before is None or not self.is_talk(start):
            return False
        after = min(self.spoken(stop, stop + _CLINICAL_REACH), default=len(self.stems) - 1)
        if self.is_a("opens a noun", before) and start == stop and not self.is_content(after):
            return self.stems[after] != self.stems[before]
        text, (first, last) = self.tokens.text, self.tokens.span(before, after + 1)
        # Some transcripts set every mark apart.
        around = text[max(0, first - _MARK_REACH) : last + _MARK_REACH]
        is_unusual = 2 * len(_LONE_MARK.findall(around)) < sum(map(around.count, ",.?"))
        return is_unusual and _LONE_MARK.search(text, first, last) is not None

    def is_period(self, at: int) -> bool:
        """Whether a token is a word such as `day` or `weeks`."""
        return self.tokens.keys[at] in self.tokens.language.vocabulary.period_words

    def names_several(self, kind: str, start: int, stop: int) -> bool:
        """Whether two different terms of this type stand near a range."""
        terms = self.terms_in(start - ECHO_REACH, stop + ECHO_REACH)
        return len({term.entry.meaning for term in terms if term.entry.type == kind}) > 1

    def spoken(self, start: int, stop: int) -> list[int]:
        """The tokens of a range, without fillers and tags."""
        kinds = self.kinds
        return [at for at in range(max(0, start), min(stop, len(kinds))) if kinds[at] not in FREE]

    def word_count(self, tokens: Sequence[int]) -> int:
        """The written words in these tokens, as semWER counts them."""
        return sum(map(self.tokens.weights.__getitem__, tokens))

    def written(self, at: int) -> str:
        """The token with its capitals."""
        start, end = self.tokens.span(at, at + 1)
        return self.tokens.text[start:end]

    def quote(self, start: int, stop: int, most: int = _LONGEST_QUOTE) -> str:
        """The words as written, in lower case and cut to a few."""
        shown = min(stop, start + most)
        first, last = self.tokens.span(start, shown)
        text = " ".join(self.tokens.text[first:last].lower().split())
        return text[:60] + "…" if shown < stop or len(text) > 60 else text


class Pair:
    """Both sides of an alignment, its runs of errors, and the findings so far."""

    def __init__(
        self,
        alignment: Alignment,
        ref: SearchedText,
        hyp: SearchedText,
        misattributed: Sequence[Misattributed] = (),
        moved_pauses: Sequence[tuple[int, int]] = (),
    ) -> None:
        self.lexicon = ref.lexicon
        self.language = language = ref.lexicon.language
        self.cues = language.cues
        self.term_changes: list[Change[Entry]] = []
        self.rewritten: list[tuple[Side, Range]] = []
        """What the other side has too: in full, in shorthand, or spelt otherwise."""
        self.misattributed, self.moved_pauses = misattributed, moved_pauses
        self.withheld: set[int] = set()
        """The reference's tokens that a redaction hides."""
        self.findings: list[Finding] = []
        self.lost_passages: list[LostPassage] = []
        """In the order of the reference."""
        self.added_passages: list[Range] = []
        self.steps = [step for step in alignment.steps if step[0] in ERROR_KINDS]
        """The steps that are errors."""
        self.edits: list[Edit] = []
        edits, said, heard = self.edits, alignment.ref.kinds, alignment.hyp.kinds
        ref_at: list[int] = []
        hyp_at: list[int] = []
        near = []
        for _, start, stop, first, last, _, _, _ in self.steps:
            ref_at += range(start, stop)
            hyp_at += range(first, last)
            near.append(said[start - 2 if start > 2 else 0 : stop + 3])
            near.append(heard[first - 2 if first > 2 else 0 : last + 3])
            if edits and not said[edits[-1][1] : start].strip(FREE):
                start, _, first, _ = edits.pop()
            edits.append((start, stop, first, last))
        self.kinds_near = "".join(near)
        """The kinds of the tokens in and around the errors, for a detector to rule a pair out."""
        self.ref = Side(ref, alignment.steps, _REF, ref_at)
        self.hyp = Side(hyp, alignment.steps, _HYP, hyp_at)
        self.wrong_stems = self.ref.wrong_stems | self.hyp.wrong_stems
        self.shown = bytearray(len(said))
        """The reference's tokens that lie within a finding, even if it does not explain them."""

    @property
    def likeness(self) -> Likeness:
        return self.language.part(Likeness)

    def other(self, side: Side) -> Side:
        """The side that is not this one."""
        return self.hyp if side is self.ref else self.ref

    def touches(self, stems: frozenset[str]) -> bool:
        """Whether any of these stems is in an error."""
        return not stems.isdisjoint(self.wrong_stems)

    def report(self, name: str, ref: Range | None, hyp: Range | None, **words: Any) -> None:
        """Adds a rule's finding; `words` fill its reason. A side left out faces the other."""
        for side, own in ((self.ref, ref), (self.hyp, hyp)):
            if own:
                side.explained[own[0] : own[1]] = b"\1" * (own[1] - own[0])
        if ref is None:
            assert hyp is not None
            ref = self.hyp.facing(*hyp)
        if hyp is None:
            hyp = self.ref.facing(*ref)
        self.shown[ref[0] : ref[1]] = b"\1" * (ref[1] - ref[0])
        left, right = self.ref.tokens, self.hyp.tokens
        ref_span, hyp_span = left.span(*ref), right.span(*hyp)
        rule, has_marks = FINDING_RULES[name], TAG in left.kinds
        if has_marks and rule.is_addition and self._is_unjudged(rule, hyp):
            rule = _UNJUDGED
            if any(old.rule == rule.name and old.hyp_span == hyp_span for old in self.findings):
                return
        said, heard = left.text[slice(*ref_span)], right.text[slice(*hyp_span)]
        why = rule.reason.format_map(words)
        told = Particulars(
            words.get("said", ""), words.get("heard", ""), words.get("slight", False)
        )
        is_doubted = (
            words.get("disputed", False)
            or (has_marks and _is_unsure(left, ref))
            or (rule.is_addition and rule.severity in SERIOUS and self.ref.has_gap(*ref))
        )
        self.findings.append(
            Finding(
                *(rule.kind, rule.severity, said, heard, ref_span, hyp_span, why, rule.name),
                disputed=is_doubted,
                words=words.get("count"),
                particulars=told,
            )
        )

    def report_rewritten(self, name: str, ref: Range, hyp: Range) -> None:
        """Reports two ranges that are the same words, so that no drug in them is lost or added."""
        self.report(name, ref, hyp)
        self.rewritten += [(self.ref, ref), (self.hyp, hyp)]

    def is_in_lost_passage(self, at: int) -> bool:
        """Of a token of the reference."""
        later = bisect_right(self.lost_passages, at, key=lambda passage: passage.tokens[0])
        return later > 0 and at <= self.lost_passages[later - 1].tokens[-1]

    def is_in_added_passage(self, at: int) -> bool:
        """Of a token of the hypothesis."""
        return bool(overlapping(self.added_passages, at, at + 1))

    def _is_unjudged(self, rule: Rule, heard: Range) -> bool:
        """Whether these are a few words where the reference could make out none."""
        edits = [edit for edit in self.edits if edit[2] < heard[1] and heard[0] < edit[3]]
        if not edits:
            return False
        (start, _, first, _), (_, stop, _, last) = edits[0], edits[-1]
        if rule.kind == "negation" and self.hyp.runs_on(last - 1):
            # It denies the words that follow, so a mark in an earlier sentence is no excuse.
            following = min(self.ref.spoken(stop, stop + _MOST_UNJUDGED), default=stop)
            before, keys = range(following)[-_MOST_UNJUDGED:], self.ref.tokens.keys
            mark = max((at for at in before if keys[at] in _UNKNOWN_WORDS), default=following)
            if any(map(self.ref.clauses.ends_sentence, range(mark, following))):
                return False
        surplus = len(self.hyp.spoken(first, last)) - len(self.ref.spoken(start, stop))
        return 0 < surplus <= _MOST_UNJUDGED * _unheard_marks(self.ref.tokens, start, stop)


def _unheard_marks(ref: Tokens, start: int, stop: int) -> int:
    """How many unintelligible marks lie in a range, or are parted from it only by fillers."""
    kinds = ref.kinds
    while start and kinds[start - 1] in FREE:
        start -= 1
    while stop < len(kinds) and kinds[stop] in FREE:
        stop += 1
    return sum(map(ref.keys[start:stop].count, _UNKNOWN_WORDS))


def _is_unsure(ref: Tokens, at: Range) -> bool:
    """Whether the transcriber doubted most of these words, or the place where there are none."""
    start, stop = at
    doubted = spoken = 0
    inside = False
    for n in range(max(0, start - _LONGEST_DOUBT), stop):
        if ref.keys[n] in (UNSURE, SURE_AGAIN):
            inside = ref.keys[n] == UNSURE
        elif n >= start and ref.kinds[n] not in FREE:
            spoken, doubted = spoken + 1, doubted + inside
    return 2 * doubted >= spoken if spoken else inside

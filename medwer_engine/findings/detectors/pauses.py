"""Every word is right, but a mark, written or spoken, changes what they say.

`No, bleeding` is not `No bleeding`, and `PE?` is not `PE`. A full stop can also give an order,
a side or a time of day to another term.
"""

import re
from collections.abc import Iterator
from itertools import compress, count

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.detectors.terms import is_acronym
from medwer_engine.findings.pair import Pair, Side, facing
from medwer_engine.language.language import Language
from medwer_engine.semantic import Alignment
from medwer_engine.tokens.commands import Commands, is_command
from medwer_engine.tokens.kinds import (
    FILLER,
    NEGATION,
    NO_SOUND,
    QUERY,
    QUESTION,
    TAG,
    UNBROKEN,
    YES,
    YES_SOUND,
)
from medwer_engine.tokens.tokenizer import Tokens

_REACH = 4
_ANSWER = re.compile(f"[{YES}{YES_SOUND}{NO_SOUND}]")
Place = tuple[Side, int]


def moved_pauses(alignment: Alignment) -> Iterator[tuple[int, int]]:
    """The negations, orders, sides and doubted words whose following marks differ."""
    ref, hyp = alignment.ref, alignment.hyp
    if ref.breaks == hyp.breaks or not (ref.keys and hyp.keys):
        return
    places, at = [], -1
    while (at := ref.kinds.find(NEGATION, at + 1)) >= 0:
        places.append(at)
    attaching = ref.language.parts[_attaching]
    if not attaching.isdisjoint(ref.stems):
        places += compress(count(), map(attaching.__contains__, ref.stems))
    for at in places:
        other = facing(alignment.steps, at, at + 1)[0]
        if hyp.keys[other : other + 1] == [ref.keys[at]] and _runs_on(ref, at) != _runs_on(
            hyp, other
        ):
            yield at, other
    if (QUESTION in ref.breaks or QUESTION in hyp.breaks) and _is_note(ref):
        for kind, start, stop, first, last, *_ in alignment.steps:
            if kind in ("equal", "match") and stop - start != last - first:
                start, first = stop - 1, last - 1
            for at, other in zip(range(start, stop), range(first, last), strict=False):
                if (ref.breaks[at] == QUESTION) != (hyp.breaks[other] == QUESTION):
                    yield at, other


def _attaching(language: Language) -> frozenset[str]:
    """Words that may belong to what stands before them or after."""
    return language.cues["order"] | language.cues["side"] | language.cues["time of day"]


def _is_note(tokens: Tokens) -> bool:
    """Only English has the words that tell talk from a note."""
    language = tokens.language
    if language.grammar.romanised or language.has_native(tokens.text):
        return False
    return language.cues["talk"].isdisjoint(tokens.stems) and not _ANSWER.search(tokens.kinds)


def _runs_on(tokens: Tokens, at: int) -> bool:
    """`No period chest pain` does not, even where `period` was taken for a word."""
    marks = tokens.language.parts[Commands].marks
    return tokens.breaks[at] in UNBROKEN and marks.keys().isdisjoint(tokens.keys[at + 1 : at + 2])


def _next_word(side: Side, at: int) -> int | None:
    marks = side.tokens.language.parts[Commands].marks
    after = side.spoken(at + 1, at + 2 * _REACH)
    return next((n for n in after if side.tokens.keys[n] not in marks), None)


class Pauses(Detector):
    """Judges the marks that `moved_pauses` found."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.moved_pauses

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        for at, other in self.pair.moved_pauses:
            if not (ref.is_open(at, at + 1) and hyp.is_open(other, other + 1)):
                continue
            if ref.kinds[at] == NEGATION or ref.stems[at] in self.pair.language.parts[_attaching]:
                self._moved(at, other)
            elif ref.tokens.breaks[at] == QUESTION:
                self._doubted((ref, at), (hyp, other), "certainty.lost")
            else:
                self._doubted((hyp, other), (ref, at), "certainty.added")

    def _moved(self, at: int, other: int) -> None:
        ref, hyp = self.ref, self.hyp
        said, heard = _next_word(ref, at), _next_word(hyp, other)
        if said is None or heard is None or ref.tokens.keys[said] != hyp.tokens.keys[heard]:
            return
        if not (ref.is_open(at, said + 1) and hyp.is_open(other, heard + 1)):
            return
        sides = [(ref, at), (hyp, other)]
        parted, joined = sides[::-1] if _runs_on(ref.tokens, at) else sides
        if ref.kinds[at] == NEGATION:
            rule = "negation.repunctuated" if _turns_denial(parted, joined) else None
        elif not ref.is_a("side", at):
            rule = "drug.relation" if _changes_owner(parted, joined, "drug") else None
        else:
            rule = "laterality.bare" if _changes_owner(parted, joined, "anatomy") else None
        if rule:
            back = int(ref.kinds[at] != NEGATION)
            places = (at - back, said + 1), (other - back, heard + 1)
            self.report(rule, *places, said=ref.quote(*places[0]), heard=hyp.quote(*places[1]))

    def _doubted(self, asked: Place, plain: Place, rule: str) -> None:
        """A question mark beside a diagnosis, in a sentence that has not the form of a question."""
        (side, at), (other, there) = asked, plain
        start = side.clauses.sentences(max(0, at - 3 * _REACH), at + 1)[-1][0]
        following = _next_word(side, at)
        if side.is_a("closed question", start) or (
            following is not None and side.is_a("no", following) and not side.runs_on(following)
        ):
            return
        if other.clauses.is_asked(there, 2 * _REACH):
            return
        around = slice(max(0, there - _REACH), there + _REACH)
        if QUERY in other.tokens.words[around] or not self.cues["certainty"].isdisjoint(
            other.stems[around]
        ):
            return
        # Written on the end of a word, the mark belongs to that word alone.
        is_closing = side.tokens.text.startswith("? ", side.tokens.span(at, at + 1)[1])
        for n in (at, None if is_closing else following):
            if n is None or side.wrong[n]:
                continue
            names = [t.entry.term for t in side.terms_in(n, n + 1) if t.entry.type == "diagnosis"]
            if names or is_acronym(side, n):
                own = (n, n + 1)
                places = (own, None) if side is self.ref else (None, own)
                self.report(rule, *places, target=(*names, side.written(n))[0], cue="possible")
                return


def _turns_denial(parted: Place, joined: Place) -> bool:
    """Commas round a filler only hesitate, and so does a comma after any negation but `no`."""
    side, at = parted
    between = side.tokens.items[at + 1 : _next_word(side, at)]
    is_dictated = any(
        is_command(token, side.tokens.language) or token.kind not in (FILLER, TAG, YES_SOUND)
        for token in between
    )
    is_apart = side.clauses.ends_sentence(at) or (
        side.is_a("no", at) and (is_dictated or not between)
    )
    side, at = joined
    # Text without punctuation says nothing either way, unless the mark was spoken.
    if not is_apart or (side.clauses.is_unpunctuated(at) and not is_dictated):
        return False
    word = _next_word(side, at)
    if word is None or not all(map(side.runs_on, range(at, word))):
        return False
    if not side.is_a("no", at):
        return side.is_a("order", word) or side.is_a("giving", word)
    term = word + any(side.is_a(role, word) for role in ("certainty", "after no", "descriptor"))
    return any(found.start in (word, term) for found in side.terms_in(word, term + 1))


def _changes_owner(parted: Place, joined: Place, kind: str) -> bool:
    """A word closes one clause, and on the other side opens the next, before a term."""
    (closing, at), (opening, other) = parted, joined
    first = other
    while opening.runs_on(first - 1) and not opening.is_content(first - 1) and other - first < 2:
        first -= 1  # `in the morning`
    if not closing.runs_on(at - 1) or first == 0 or opening.runs_on(first - 1):
        return False

    is_parted = closing.clauses.ends_sentence(at) or closing.has_term(kind, at - _REACH, at)
    is_sided = kind == "anatomy" and opening.runs_on(other) and opening.is_a("sided", other + 1)
    return is_parted and (is_sided or opening.has_term(kind, other + 1, other + 2))

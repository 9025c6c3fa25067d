"""The term survives, but not what was said of it: whose it is, how sure, when, or the order."""

from collections.abc import Container
from typing import ClassVar

from rapidfuzz.distance import OSA

from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors.base import Alone, ItemDetector
from medwer_engine.findings.items import Change, Item
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.language.tables import lines
from medwer_engine.lexicon.search import Term
from medwer_engine.tokens.commands import may_be_command
from medwer_engine.tokens.kinds import QUERY, WORD

_CONDITIONS = frozenset({"diagnosis", "symptom", "procedure"})
_SENTENCE_REACH = 8
_DOUBT_REACH = 4


class _Qualifiers(ItemDetector[None]):
    """The phrases of one role, where they govern a term that both sides have."""

    role: ClassVar[str]
    types: ClassVar[Container[str]]
    reach: ClassVar[int] = 1
    """How many content words may stand before the term."""

    @classmethod
    def listens_for(cls, language: Language) -> frozenset[str]:
        return language.part(_keywords)[cls.role]

    def changes(self) -> list[Change[None]]:
        return changes(self.pair, phrases(self.ref, self.role), phrases(self.hyp, self.role))

    def governed(self, side: Side, item: Item[None]) -> Term | None:
        """The term after the phrase in its clause, or the one that a closing phrase follows."""
        at, skipped = item.stop - 1, 0
        while side.runs_on(at) and skipped <= self.reach and at - item.stop < _SENTENCE_REACH:
            at += 1
            if term := self._kept(side, at):
                return term
            if side.is_a("contrast", at) or side.is_a("new subject", at):
                break
            skipped += side.is_content(at) and not side.is_a("medication", at)
        at = item.start - 1
        while side.runs_on(at) and side.is_a("linking verb", at):
            at -= 1
        closes = at < item.start - 1 or not side.runs_on(item.stop - 1)
        return self._kept(side, at) if closes and side.runs_on(at) else None

    def _kept(self, side: Side, at: int) -> Term | None:
        terms = (term for term in side.terms_in(at, at + 1) if term.entry.type in self.types)
        return next((term for term in terms if not side.is_wrong(term.start, term.stop)), None)

    def is_reworded(self, one: Alone[None]) -> bool:
        """No word that carries the phrase is wrong, but for its form or spelling."""
        side, (start, stop) = one.other, one.own.facing(*one.item.at)
        places = range(max(0, start - 1), min(stop + 1, len(side.stems)))
        around = [side.stems[at] for at in places if not may_be_command(side.tokens.items[at])]
        is_same, keys = (
            self.pair.likeness.is_same_word,
            self.pair.language.part(_keywords)[self.role],
        )
        everyday = self.pair.language.everyday
        own = keys.intersection(one.own.wrong_in(*one.item.at))
        return not own or any(
            is_same(word, other)
            or (other not in everyday and len(word) > 1 and OSA.distance(word, other) == 1)
            for word in own
            for other in around
        )


def _keywords(language: Language) -> dict[str, frozenset[str]]:
    """By role, the words without which its phrases say nothing."""
    function = language.cues["function"] | language.cues["medication"]
    return {
        role: (language.phrases[role].words - function)
        | (language.cues[role] & language.phrases[role].words)
        | language.cues[f"{role} word"]
        for role in ("relative", "certainty", "order")
    }


class Relatives(_Qualifiers):
    role, types, reach = "relative", _CONDITIONS, 3

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        if ref.name != hyp.name and self._has_history(self.ref, ref):
            self.report("history.relative", ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        if self.is_reworded(one) or not self._has_history(one.own, one.item):
            return
        start, stop = one.own.facing(*one.item.at)
        instead = one.other.stems[max(0, start - 1) : stop + 1]
        wrong = one.other.wrong_in(max(0, start - 1), stop + 1)
        is_patient = not self.cues["patient"].isdisjoint(wrong) or (
            one.item.name == "family" and not wrong and bool(instead)
        )
        rule = "patient_" * is_patient + one.event
        self.report(f"history.{rule}", *one.places(), who=one.item.name)

    def _has_history(self, side: Side, item: Item[None]) -> bool:
        after = side.stems[item.stop : item.stop + self.reach]
        is_told = not self.cues["fate"].isdisjoint(after) and side.runs_on(item.stop - 1)
        if is_told or self.governed(side, item):
            return True
        # Breast cancer in her mother.
        at = item.start - 1 - side.follows("owner", item.start)
        return at > 0 and side.is_a("in a relative", at) and bool(self._kept(side, at - 1))


class Certainty(_Qualifiers):
    role, types = "certainty", _CONDITIONS | {"drug"}

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        term = self._subject(self.ref, ref) or self._subject(self.hyp, hyp)
        if ref.name != hyp.name and term:
            is_reversed = f"{ref.name} {hyp.name}" in self.cues["reversal"] or (
                f"{hyp.name} {ref.name}" in self.cues["reversal"]
            )
            rule = "certainty.reversed" if is_reversed else "certainty.changed"
            self.report(rule, ref.at, hyp.at, term=term, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        # A bare term is taken as sure and present anyway.
        if one.item.name in self.cues["taken for granted"] or self.is_reworded(one):
            return
        term, subject = self.governed(one.own, one.item), self._subject(one.own, one.item)
        kind = term.entry.type if term else None
        start, stop = one.own.facing(*one.item.at)
        is_mark = one.own.tokens.words[one.item.start] == QUERY
        if subject is None or (kind == "drug" and not (one.is_lost or is_mark)):
            return
        is_hedge = one.item.name in self.cues["doubt"] and (
            (kind == "symptom" and one.own.is_a("certainty word", one.item.start))
            or not self.cues["hedge"].isdisjoint(one.other.near(start, stop, 1))
            or (is_mark and one.other.clauses.is_asked(start, _DOUBT_REACH))
        )
        if not is_hedge:
            self.report(f"certainty.{one.event}", *one.places(), term=subject, state=one.item.name)

    def _subject(self, side: Side, item: Item[None]) -> str | None:
        """The term, or else an acronym. A leading question mark doubts whatever follows it."""
        if term := self.governed(side, item):
            return term.entry.term
        is_mark = side.tokens.words[item.start] == QUERY
        at = item.stop
        if is_mark and not side.runs_on(item.start):
            at = item.start - 1  # PE (?)
        elif not side.runs_on(at - 1):
            return None
        if at < 0 or side.wrong[at] or not (is_mark or is_acronym(side, at)):
            return None
        return side.written(at)


def is_acronym(side: Side, at: int) -> bool:
    """PE or MS: shorthand with several senses, which is therefore no term."""
    if side.kinds[at] != WORD or not side.is_content(at) or side.terms_in(at, at + 1):
        return False
    return side.stems[at] in side.tokens.language.part(_shorthand) and (
        side.written(at).isupper() or side.stems[at] not in side.tokens.language.everyday
    )


def _shorthand(language: Language) -> frozenset[str]:
    stem = language.spelling.stem_phrase
    return frozenset(stem(line.left) for line in lines("shorthand", language.folders))


class Orders(_Qualifiers):
    role, types = "order", frozenset({"drug"})

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.ref.terms

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        are_alike = {ref.name, hyp.name} <= self.cues["taken for granted"]
        if ref.name != hyp.name and not are_alike and self.governed(self.ref, ref):
            self.report("drug.order_changed", ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, one: Alone[None]) -> None:
        if one.item.name in self.cues["taken for granted"] or self.is_reworded(one):
            return
        if term := self.governed(one.own, one.item):
            rule = f"drug.order_{one.event}"
            self.report(rule, *one.places(), order=one.item.name, drug=term.entry.term)

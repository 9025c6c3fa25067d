"""The modifiers: cue words that say something of a term, as one table, and its detector."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from medwer_engine.findings import scopes
from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors import Alone, Detector, ItemDetector
from medwer_engine.findings.detectors.answers import Denials, Replies
from medwer_engine.findings.detectors.terms import Opposites, Terms
from medwer_engine.findings.pair import Change, Item, Pair, Side
from medwer_engine.findings.scopes import MEDICINE, QUANTITY, Event, WrongCue
from medwer_engine.language.language import Language
from medwer_engine.lexicon import TERM_TYPES


class Modifier(NamedTuple):
    """One sort of cue, what it must stand near, and the rules for what may become of it."""

    role: str
    """Its words in cues.txt. Those on lines with one name say the same."""
    rules: dict[Event, str]
    """An event without a rule is not reported. A reason may use {target} and {what} (the role),
    with {said} and {heard} if the cue is `changed`, and otherwise {cue}.

    With a rule for `changed`, cues are phrases on named lines, and are paired across the sides.
    Without one they are single words, and each wrong one is `lost` or `added`.
    """
    targets: tuple[str, ...] = ()
    """Types of term, `QUANTITY` or `MEDICINE`."""
    before: int = 0
    after: int = 0
    """How far the target may be: in tokens, or in words for `scopes.in_clause`."""
    scope: Callable[[WrongCue], str | None] = scopes.nearby
    """Gives the target's name, which may be empty, or None if the cue has no target."""
    unless: tuple[Callable[[WrongCue], object], ...] = (scopes.is_reworded,)
    """Any of these makes the event harmless."""
    graver: tuple[Callable[[WrongCue], object], dict[Event, str]] | None = None
    """A test, and the rules that apply instead where it holds."""
    find: Callable[[Pair, Side, str], list[Item[None]]] = lambda pair, side, role: phrases(
        side, role
    )
    """Gives a side's cues."""
    wording: Callable[[WrongCue], str] = lambda cue: cue.item.name
    """How a reason names the cue."""
    triggers: Callable[[Language, str], frozenset[str]] = scopes.keywords
    """The stems of which one must be wrong. With `concerns`, it rules most pairs out."""
    concerns: Callable[[Pair], object] | None = None
    ahead_of: type[Detector] = Terms
    """The detector that it runs before. What runs first explains a token first."""


_CONDITIONS = "diagnosis", "symptom", "procedure"

MODIFIERS = (
    Modifier(  # `half the dose`, `a few weeks`
        "share",
        {"lost": "number.share_lost", "added": "number.share_added"},
        scope=scopes.share_of,
        unless=(),
        ahead_of=Denials,
    ),
    Modifier(  # `left knee`
        "side",
        {
            "changed": "laterality.bare",
            "lost": "laterality.lost",
            "added": "laterality.added",
            "moved": "laterality.added",
        },
        targets=("anatomy",),
        after=3,
        scope=scopes.side_of,
        unless=(scopes.is_idle_side,),
        graver=(scopes.names_a_side, {"changed": "laterality.swapped"}),
        find=scopes.sides,
        triggers=scopes.all_words,
        ahead_of=Opposites,
    ),
    Modifier(  # `allergic to penicillin` and `on penicillin`
        "allergic",
        {"lost": "term.allergy_lost", "added": "term.allergy_added"},
        targets=("drug",),
        before=1,
        after=2,
        unless=(scopes.is_no_treatment,),
    ),
    Modifier(  # `MRSA+`, `ER negative`
        "result sign",
        {"lost": "term.result_lost", "added": "term.result_added"},
        targets=TERM_TYPES,
        before=2,
        after=2,
        scope=scopes.result_of,
        unless=(scopes.is_same_result,),
    ),
    Modifier(  # `stop the warfarin`
        "order",
        {"changed": "drug.order_changed", "lost": "drug.order_lost", "added": "drug.order_added"},
        targets=("drug",),
        before=1,
        after=2,
        scope=scopes.in_clause,
        unless=(scopes.is_taken_for_granted, scopes.is_reworded),
        concerns=lambda pair: pair.ref.terms,
    ),
    Modifier(  # `reduce by 10 mg` and `reduce to 10 mg`. Such words are lost all the time.
        "relation",
        {"changed": "drug.relation"},
        before=6,
        scope=scopes.relation_of,
        triggers=scopes.all_words,
        concerns=scopes.may_change_a_relation,
    ),
    Modifier(  # `methotrexate on Monday`
        "day",
        {"changed": "frequency.day", "lost": "frequency.lost", "added": "frequency.added"},
        targets=(MEDICINE,),
        before=3,
        after=3,
        scope=scopes.day_of,
        unless=(),
        graver=(scopes.is_dosing, {"changed": "frequency.dosing_day"}),
        triggers=lambda language, role: language.cues["weekday"],
    ),
    Modifier(  # `stop it for five days` and `stop it in five days`; `next week` and `last week`
        "timing",
        {"changed": "frequency.day"},
        scope=scopes.timing_of,
        wording=scopes.with_period,
        triggers=scopes.all_words,
        concerns=partial(scopes.is_wrong_on_both_sides, "timing"),
    ),
    Modifier(  # Self-harm, abuse and limits of care, in everyday words. They need no target.
        "harm",
        {"changed": "term.harm_changed", "lost": "term.harm_lost", "added": "term.harm_added"},
        unless=(scopes.is_same_harm,),
        find=scopes.harms,
        triggers=scopes.harm_words,
        concerns=scopes.may_tell_of_harm,
    ),
    Modifier(  # `my father has diabetes`
        "relative",
        {"changed": "history.relative", "lost": "history.lost", "added": "history.added"},
        targets=_CONDITIONS,
        before=1,
        after=4,
        scope=scopes.history_of,
        graver=(
            scopes.faces_the_patient,
            {"lost": "history.patient_lost", "added": "history.patient_added"},
        ),
    ),
    Modifier(  # `possible pneumonia`, `previous stroke`
        "certainty",
        {"changed": "certainty.changed", "lost": "certainty.lost", "added": "certainty.added"},
        targets=(*_CONDITIONS, "drug"),
        before=1,
        after=2,
        scope=scopes.certainty_of,
        unless=(scopes.is_reworded, scopes.is_idle_certainty),
        graver=(scopes.is_reversal, {"changed": "certainty.reversed"}),
    ),
    Modifier(  # How, where or how soon: `elevated`, `distal`, `urgent`
        "descriptor",
        {"lost": "term.descriptor_lost", "added": "term.descriptor_added"},
        targets=(*TERM_TYPES, QUANTITY, MEDICINE),
        before=5,
        after=5,
        unless=(scopes.is_beside_a_finding, scopes.is_same_description, scopes.may_have_been_said),
        ahead_of=Replies,
    ),
    *(
        Modifier(  # `rarely`, `hardly`, `suddenly`, `last night`
            role,
            {"changed": changed, "lost": lost},
            targets=(*TERM_TYPES, MEDICINE),
            before=6,
            after=4,
            scope=scopes.in_sentence,
            unless=(scopes.is_beside_a_finding, scopes.is_reworded, scopes.is_idle_qualifier),
            concerns=scopes.has_a_target,
            ahead_of=Replies,
        )
        for role, changed, lost in (
            ("how often", "frequency.recast", "frequency.word_lost"),
            ("when", "frequency.recast", "frequency.word_lost"),
            ("how much", "term.descriptor_changed", "term.descriptor_lost"),
            ("course", "term.descriptor_changed", "term.descriptor_lost"),
        )
    ),
)


class Modifiers(ItemDetector[None]):
    """Judges the cues of one modifier in one pair."""

    def __init__(self, modifier: Modifier, pair: Pair) -> None:
        super().__init__(pair)
        self.modifier = modifier

    def changes(self) -> Iterable[Change[None]]:
        pair, role, find = self.pair, self.modifier.role, self.modifier.find
        if "changed" in self.modifier.rules:
            return changes(pair, find(pair, self.ref, role), find(pair, self.hyp, role))
        return [
            *(Change(word, None) for word in _wrong_words(self.ref, role)),
            *(Change(None, word) for word in _wrong_words(self.hyp, role)),
        ]

    def changed(self, ref: Item[None], hyp: Item[None], echoed: bool) -> None:
        if ref.name != hyp.name:
            self._judge("changed", self.ref, ref, hyp, echoed)
        else:
            self._judge("moved", self.hyp, hyp, ref, echoed)

    def alone(self, lone: Alone[None]) -> None:
        self._judge(lone.event, lone.own, lone.item, None, lone.echoed)

    def _judge(
        self,
        event: Event,
        side: Side,
        item: Item[None],
        counterpart: Item[None] | None,
        echoed: bool,
    ) -> None:
        modifier, rule = self.modifier, self.modifier.rules.get(event)
        reach = modifier.role, modifier.targets, modifier.before, modifier.after
        cue = WrongCue(*reach, event, self.pair, side, item, counterpart, echoed)
        if not rule or (target := modifier.scope(cue)) is None:
            return
        if any(is_harmless(cue) for is_harmless in modifier.unless):
            return
        if modifier.graver:
            is_graver, rules = modifier.graver
            if event in rules and is_graver(cue):
                rule = rules[event]
        words = {"target": target, "what": modifier.role}
        if event == "changed":
            heard = cue.across()
            words |= {"said": modifier.wording(cue), "heard": modifier.wording(heard)}
            self.report(rule, item.at, heard.item.at, **words)
        else:
            ref, hyp = (item.at, None) if event == "lost" else (None, item.at)
            self.report(rule, ref, hyp, cue=modifier.wording(cue), **words)


def _wrong_words(side: Side, role: str) -> list[Item[None]]:
    """Each under the name of its line, or else under its own."""
    names = side.tokens.language.names[role]
    return [
        Item(at, at + 1, names[side.stems[at]] or side.tokens.words[at], "", None)
        for at in side.wrong_at
        if side.stems[at] in names
    ]

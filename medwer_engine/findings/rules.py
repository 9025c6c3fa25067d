"""Every rule that raises a finding, with its severity and reason. A name starts with its kind."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

from medwer_engine.findings.finding import Kind, Severity


class Rule(NamedTuple):
    """What is true of every finding whose `rule` is this name."""

    name: str
    severity: Severity
    reason: str
    """A format string, which `Pair.report` fills."""
    is_addition: bool = False
    """It is for words that the reference lacks."""
    is_loss: bool = False
    """It is for something gone, and is the same fault whatever was heard in its place."""
    is_of_recording: bool = False
    """Its one finding stands for a whole recording."""
    same_effect_as: str = ""
    """The rule that it counts as, when two systems' findings are compared."""

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.name.partition(".")[0])


_added, _lost = partial(Rule, is_addition=True), partial(Rule, is_loss=True)


def _by_scope(make: Callable[..., Rule], name: str, reason: str) -> tuple[Rule, ...]:
    """For a negation of a term or a word of care, of other words, and in a question."""
    return (
        make(name, "critical", reason),
        make(f"{name}_elsewhere", "major", reason, same_effect_as=name),
        make(f"{name}_asked", "minor", reason, same_effect_as=name),
    )


_REPEATS = "the recogniser repeats itself for {count:,} words{instead}"
_MISSING = "{count:,} words are missing{naming}"
_UNSAID = "{count:,} words that were not said{naming}"
_IN_SILENCE = "speech where the reference has none{naming}"
_BECOMES = "{said} becomes {heard}"
_INFLECTED, _MISSPELT = "another form of the same word", "misspelt, but recognisable"

_RULES = (
    Rule("loop.word", "critical", "the recogniser repeats itself for {characters:,} characters"),
    Rule("loop.long", "critical", _REPEATS),
    Rule("loop.short", "major", _REPEATS),
    Rule("loop.stutter", "minor", _REPEATS),
    Rule("loop.twice", "minor", "{count:,} words are written twice"),
    Rule("dropped.long", "critical", _MISSING),
    Rule("dropped.short", "major", _MISSING),
    Rule("dropped.all", "critical", "{loss}{naming}"),
    Rule("dropped.small_talk", "major", "{loss}{naming}"),
    _added("invented.long", "critical", _UNSAID),
    _added("invented.short", "major", _UNSAID),
    _added("invented.clinical", "critical", _IN_SILENCE),
    _added("invented.speech", "major", _IN_SILENCE),
    Rule("drug.swapped", "critical", "another real drug"),
    Rule("drug.class_swapped", "critical", "another class of drug"),
    _added("drug.added", "critical", "a drug that was not said"),
    Rule("drug.product", "critical", "another product of the same drug: {forms}"),
    Rule("drug.marked", "critical", "a name that the reference marks as a drug is changed"),
    Rule("drug.order_changed", "critical", "the order to {said} becomes one to {heard}"),
    _lost("drug.order_lost", "major", "the order to {cue} {target} is lost"),
    _added("drug.order_added", "major", "an order to {cue} {target} that was not given"),
    Rule("drug.relation", "major", "“{said}” becomes “{heard}”, which changes what is to be taken"),
    _added("drug.stray", "major", "other words become a drug, with nothing of medicine near"),
    _added("drug.misheard", "major", "other words become a drug, with no dose or order for it"),
    _added("drug.in_gap", "major", "a drug where the reference seems to have a gap"),
    _added("drug.class_added", "major", "a kind of drug that was not said"),
    Rule("drug.class_for_drug", "major", "a drug and a class of drugs change places"),
    Rule("drug.formulation", "major", "the same drug, but not the same formulation"),
    Rule(
        "drug.unlisted", "major", "an unlisted name becomes a real drug that is spelt much like it"
    ),
    Rule("drug.shortened", "major", "part of the drug's name is lost"),
    Rule("drug.lengthened", "major", "the drug's name gains a part that was not said"),
    Rule("drug.muddled", "major", "the drug is misspelt, beside one that was said elsewhere"),
    _added("drug.misplaced", "major", "a drug that was said elsewhere, but not here"),
    Rule(
        "drug.in_passage", "major", "the drug is lost with its passage", same_effect_as="drug.lost"
    ),
    _lost("drug.lost", "major", "the drug is lost"),
    Rule("drug.garbled", "major", "the drug's name is garbled", same_effect_as="drug.lost"),
    Rule("drug.synonym", "minor", "another name for the same drug ({generic})"),
    Rule("drug.inflected", "minor", _INFLECTED),
    Rule("drug.misspelt", "minor", _MISSPELT),
    _lost("drug.repeat_lost", "minor", "a repeat of the drug's name is lost"),
    _added("drug.repeat_added", "minor", "the drug's name is repeated"),
    Rule("frequency.changed", "critical", _BECOMES),
    Rule("frequency.dosing_day", "critical", _BECOMES),
    Rule("frequency.day", "major", _BECOMES),
    Rule("frequency.recast", "major", _BECOMES),
    _lost("frequency.lost", "major", "the {what} ({cue}) is lost"),
    _lost("frequency.word_lost", "major", "the word for {what} ({cue}) is lost"),
    _added("frequency.added", "major", "the {what} ({cue}) was not said"),
    Rule("number.count", "critical", _BECOMES),
    Rule("number.value", "critical", "{change}"),
    Rule("number.limit_reversed", "critical", _BECOMES + ": the limit is reversed"),
    _added("number.dose_added", "critical", "a dose ({amount}) that was not said"),
    Rule("number.level", "critical", _BECOMES),
    _lost("number.level_lost", "major", "the level ({said}) is lost"),
    Rule("number.garbled", "major", "{change}"),
    Rule("number.unmeasured", "major", "{change}"),
    Rule("number.remarked", "major", _BECOMES + ": the mark between the numbers changes"),
    Rule("number.range_cut", "major", "{change}"),
    Rule("number.limit_changed", "major", _BECOMES + ": the limit {fate}"),
    Rule(
        "number.slip",
        "major",
        "{said} is lost, but the speaker goes on to say {heard}",
        same_effect_as="number.lost",
    ),
    _lost("number.lost", "major", "{amount} is lost"),
    _added("number.added", "major", "{amount} was not said"),
    _lost("number.share_lost", "major", "the amount in “{target}” is lost"),
    _added("number.share_added", "major", "the amount in “{target}” was not said"),
    Rule("number.same_level", "minor", "the same level, written another way"),
    Rule("number.same_pair", "minor", "the same numbers, with another mark between them, or none"),
    Rule("number.same_amount", "minor", "the same amount, in another unit"),
    Rule("number.same_date", "minor", "the same date, written another way"),
    Rule("number.same_time", "minor", "the same time, written another way"),
    Rule("unit.changed", "critical", _BECOMES),
    Rule("unit.uncounted", "critical", _BECOMES),
    Rule("unit.form", "major", _BECOMES),
    _lost("unit.lost", "major", "the unit ({said}) is lost"),
    _added("unit.added", "major", "a unit ({heard}) that was not said"),
    Rule("unit.alike", "minor", _BECOMES),
    Rule("unit.implied", "minor", "the unit ({said}) is lost"),
    Rule("answer.flipped", "critical", _BECOMES),
    Rule("answer.unclear", "major", _BECOMES),
    _lost("answer.lost", "major", "the answer {said} is lost"),
    _added("answer.added", "major", "an answer no that was not given"),
    _lost("answer.reply_lost", "major", "the whole reply to a question is {fate}"),
    *_by_scope(_lost, "negation.lost", "the negation is lost, which reverses “{said}”"),
    *_by_scope(_added, "negation.added", "a negation that was not said gives “{heard}”"),
    *_by_scope(Rule, "negation.moved", "the negation moves: “{said}” becomes “{heard}”"),
    Rule("negation.repunctuated", "major", "punctuation turns “{said}” into “{heard}”"),
    Rule("laterality.swapped", "critical", _BECOMES),
    Rule("laterality.bare", "major", _BECOMES),
    _lost("laterality.lost", "major", "the side ({cue}) is lost"),
    _added("laterality.added", "major", "a side ({cue}) that was not said"),
    Rule("term.opposite", "critical", "the opposite meaning"),
    Rule("term.procedure", "critical", "another procedure"),
    Rule("term.swapped", "critical", "another {noun}"),
    Rule("term.letter", "critical", _BECOMES + ": the letter names something else"),
    _lost("term.allergy_lost", "critical", "an allergy to {target} becomes a treatment"),
    _added("term.allergy_added", "critical", "treatment with {target} becomes an allergy"),
    Rule("term.harm_changed", "critical", _BECOMES),
    _lost("term.harm_lost", "major", "words that tell of {cue} are lost"),
    _added("term.harm_added", "major", "words that tell of {cue} were not said"),
    _lost("term.result_lost", "major", "the result ({cue}) is lost"),
    _added("term.result_added", "major", "a result ({cue}) that was not said"),
    _lost("term.descriptor_lost", "major", "the description ({cue}) is lost"),
    _added("term.descriptor_added", "major", "a description ({cue}) that was not said"),
    Rule("term.descriptor_changed", "major", _BECOMES),
    _lost("term.rare", "major", "an uncommon word in clinical text ({word}) is {fate}"),
    Rule("term.prefix", "major", "the word's prefix changes, which may reverse it"),
    Rule("term.muddled", "major", "another {noun}"),
    Rule("term.unrelated", "major", "the {noun} becomes an unrelated term"),
    Rule("term.shortened", "major", "part of the {noun} is lost"),
    Rule("term.lengthened", "major", "the {noun} gains a part that was not said"),
    _lost("term.lost", "major", "the {noun} is lost"),
    Rule("term.garbled", "major", "the {noun} is garbled", same_effect_as="term.lost"),
    _added("term.added", "major", "this {noun} was not said"),
    Rule("term.synonym", "minor", "another word for the same thing"),
    Rule("term.shorthand", "minor", "shorthand, and words that it can stand for"),
    Rule("term.inflected", "minor", _INFLECTED),
    Rule("term.misspelt", "minor", _MISSPELT),
    Rule("term.repeat_shortened", "minor", "part of the {noun} is lost"),
    Rule("term.repeat_lengthened", "minor", "the {noun} gains a part that was not said"),
    _lost("term.repeat_lost", "minor", "a repeat of the {noun} is lost"),
    _added("term.repeat_added", "minor", "a repeat of the {noun} is added"),
    _lost("history.patient_lost", "critical", "the {cue}'s history becomes the patient's"),
    _added("history.patient_added", "critical", "the patient's history becomes the {cue}'s"),
    Rule("history.relative", "major", "the {said}'s history becomes the {heard}'s"),
    _lost("history.lost", "major", "whose history it is (the {cue}'s) is lost"),
    _added(
        "history.added", "major", "the history is given to someone who was not named (the {cue})"
    ),
    Rule("certainty.reversed", "critical", "{target} was {said}, and becomes {heard}"),
    Rule("certainty.changed", "major", "{target} was {said}, and becomes {heard}"),
    _lost("certainty.lost", "major", "{target} is no longer said to be {cue}"),
    _added("certainty.added", "major", "{target} was not said to be {cue}"),
    Rule(
        "speaker.swapped",
        "critical",
        "the speakers are swapped: {said}'s words go to {heard}{label}",
        is_of_recording=True,
    ),
    Rule(
        "speaker.merged",
        "major",
        "the speakers are merged: most of {said}'s words go to {heard}{label}",
        is_of_recording=True,
    ),
    Rule("speaker.changed", "major", "said by {said}, but given to {heard}{label}"),
    # The unrated ones, from the likeliest to mislead to the least likely.
    Rule("other.term_again", "unrated", "the {noun} is wrong here, but is heard close by"),
    Rule("other.rare", "unrated", "an uncommon word ({word}) is {fate}"),
    Rule("other.clinical", "unrated", "words beside a term or an amount are {fate}"),
    _added("other.term_heard", "unrated", "a clinical word is heard, and may have been said"),
    Rule("other.number", "unrated", "a number is wrong, but may measure nothing"),
    Rule("other.answer", "unrated", "a yes or no is wrong, but may not be the answer"),
    Rule("other.small_word", "unrated", "a small word is wrong beside a term"),
    Rule("other.changed", "unrated", "other words are heard"),
    _lost("other.lost", "unrated", "words are lost"),
    Rule("other.shorthand", "unrated", "shorthand, and words that it may stand for"),
    Rule("other.alike", "unrated", "words that sound alike are heard"),
    _added("other.added", "unrated", "words that the reference lacks"),
    _added("other.unjudged", "unrated", "cannot be judged: the reference is unintelligible here"),
    Rule("other.plural", "minor", _INFLECTED),
    Rule("other.repeat", "minor", "a repeat or a false start"),
    Rule("other.run_together", "minor", "the recogniser runs words together"),
    Rule("other.reference_run_together", "minor", "the reference runs words together"),
    Rule("other.reference_misspelt", "minor", "the reference misspells the word that was heard"),
)
FINDING_RULES = {rule.name: rule for rule in _RULES}

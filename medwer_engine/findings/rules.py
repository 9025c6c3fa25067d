"""Every rule that raises a finding, with its severity and reason. A name starts with its kind."""

from medwer_engine.findings.finding import SEVERITIES, Severity

_REPEATS = "the recogniser repeats itself for {count:,} words{instead}"
_MISSING = "{count:,} words are missing{naming}"
_UNSAID = "{count:,} words that were not said{naming}"
_IN_SILENCE = "speech where the reference has none{naming}"
_BECOMES = "{said} becomes {heard}"
_INFLECTED, _MISSPELT = "another form of the same word", "misspelt, but recognisable"
UNJUDGED = "invented.unjudged"

FINDING_RULES: dict[str, tuple[Severity, str]] = {
    "loop.word": ("critical", "the recogniser repeats itself for {count:,} characters"),
    "loop.long": ("critical", _REPEATS),
    "loop.short": ("major", _REPEATS),
    "loop.stutter": ("minor", _REPEATS),
    "dropped.long": ("critical", _MISSING),
    "dropped.short": ("major", _MISSING),
    "dropped.all": ("critical", "all " + _MISSING),
    "dropped.small_talk": ("major", "all " + _MISSING),
    "invented.long": ("critical", _UNSAID),
    "invented.short": ("major", _UNSAID),
    "invented.clinical": ("critical", _IN_SILENCE),
    "invented.speech": ("major", _IN_SILENCE),
    "invented.aside": ("minor", _IN_SILENCE),
    UNJUDGED: ("minor", "cannot be judged: the reference is unintelligible here"),
    "drug.swapped": ("critical", "another real drug"),
    "drug.class_swapped": ("critical", "another class of drug"),
    "drug.added": ("critical", "a drug that was not said"),
    "drug.class_added": ("major", "a kind of drug that was not said"),
    "drug.class_for_drug": ("major", "a drug and a class of drugs change places"),
    "drug.formulation": ("major", "the same drug, but not the same formulation"),
    "drug.unlisted": ("major", "an unlisted name becomes a real drug that is spelt much like it"),
    "drug.shortened": ("major", "part of the drug's name is lost"),
    "drug.lengthened": ("major", "the drug's name gains a part that was not said"),
    "drug.muddled": ("major", "the drug is misspelt, beside one that was said elsewhere"),
    "drug.misplaced": ("major", "a drug that was said elsewhere, but not here"),
    "drug.in_passage": ("major", "the drug is lost with its passage"),
    "drug.lost": ("major", "the drug is lost"),
    "drug.garbled": ("major", "the drug's name is garbled"),
    "drug.synonym": ("minor", "another name for the same drug ({generic})"),
    "drug.inflected": ("minor", _INFLECTED),
    "drug.misspelt": ("minor", _MISSPELT),
    "drug.repeat_lost": ("minor", "a repeat of the drug's name is lost"),
    "drug.repeat_added": ("minor", "the drug's name is repeated"),
    "frequency.changed": ("critical", _BECOMES),
    "frequency.recast": ("major", _BECOMES),
    "frequency.lost": ("major", "the {what} ({timing}) is lost"),
    "frequency.added": ("major", "the {what} ({timing}) was not said"),
    "number.count": ("critical", _BECOMES),
    "number.value": ("critical", "{change}"),
    "number.limit_reversed": ("critical", _BECOMES + ": the limit is reversed"),
    "number.dose_added": ("critical", "a dose ({amount}) that was not said"),
    "number.unmeasured": ("major", "{change}"),
    "number.range_cut": ("major", "{change}"),
    "number.limit_changed": ("major", _BECOMES + ": the limit {fate}"),
    "number.slip": ("major", "{said} is lost, but the speaker goes on to say {heard}"),
    "number.lost": ("major", "{amount} is lost"),
    "number.added": ("major", "{amount} was not said"),
    "number.stray": ("minor", "{amount} {fate}"),
    "number.regrouped": ("minor", "{change}"),
    "number.same_date": ("minor", "the same date, written another way"),
    "number.same_time": ("minor", "the same time, written another way"),
    "unit.changed": ("critical", _BECOMES),
    "unit.uncounted": ("critical", _BECOMES),
    "unit.form": ("major", _BECOMES),
    "unit.lost": ("major", "the unit ({said}) is lost"),
    "unit.added": ("major", "a unit ({heard}) that was not said"),
    "unit.alike": ("minor", _BECOMES),
    "unit.implied": ("minor", "the unit ({said}) is lost"),
    "unit.stray": ("minor", "a unit ({heard}) that was not said"),
    "answer.flipped": ("critical", _BECOMES),
    "answer.unclear": ("major", _BECOMES),
    "answer.lost": ("major", "the answer {said} is lost"),
    "answer.added": ("major", "an answer no that was not given"),
    "answer.aside": ("minor", _BECOMES),
    **{
        f"negation.{event}{scope}": (severity, why)
        for event, why in {
            "lost": "the negation is lost, which reverses “{said}”",
            "added": "a negation that was not said gives “{heard}”",
            "moved": "the negation moves: “{said}” becomes “{heard}”",
        }.items()
        for scope, severity in zip(("", "_elsewhere", "_asked"), SEVERITIES, strict=True)
    },
    "laterality.swapped": ("critical", _BECOMES),
    "laterality.bare": ("major", _BECOMES),
    "laterality.lost": ("major", "the side ({side}) is lost"),
    "laterality.added": ("major", "a side ({side}) that was not said"),
    "term.opposite": ("critical", "the opposite meaning"),
    "term.procedure": ("critical", "another procedure"),
    "term.swapped": ("critical", "another {noun}"),
    "term.muddled": ("major", "another {noun}"),
    "term.unrelated": ("major", "the {noun} becomes an unrelated term"),
    "term.shortened": ("major", "part of the {noun} is lost"),
    "term.lengthened": ("major", "the {noun} gains a part that was not said"),
    "term.lost": ("major", "the {noun} is lost"),
    "term.garbled": ("major", "the {noun} is garbled"),
    "term.added": ("major", "this {noun} was not said"),
    "term.synonym": ("minor", "another word for the same thing"),
    "term.inflected": ("minor", _INFLECTED),
    "term.misspelt": ("minor", _MISSPELT),
    "term.repeat_shortened": ("minor", "part of the {noun} is lost"),
    "term.repeat_lengthened": ("minor", "the {noun} gains a part that was not said"),
    "term.repeat_lost": ("minor", "a repeat of the {noun} is lost"),
    "term.repeat_added": ("minor", "a repeat of the {noun} is added"),
    "speaker.swapped": ("critical", "the speakers are swapped: {said}'s words go to {heard}"),
    "speaker.merged": ("major", "the speakers are merged: most of {said}'s words go to {heard}"),
    "speaker.changed": ("major", "said by {said}, but given to {heard}"),
}

ADDITIONS = frozenset(
    rule for rule in FINDING_RULES if "added" in rule or rule.startswith("invented.")
) | {"drug.misplaced", "number.stray", "unit.stray"}
"""The rules for words that the reference lacks."""

"""A drug is lost, garbled, invented, or becomes another drug."""

from rapidfuzz.distance import Indel

from medwer_engine.findings.changes import Change, Item
from medwer_engine.findings.finding import Range, Severity
from medwer_engine.findings.mentions import GUESSED, in_place_of, slight_difference
from medwer_engine.findings.pair import Pair
from medwer_engine.lexicon.entries import Entry, everyday_words
from medwer_engine.lexicon.likeness import differs_only_in_vowels

_REPEAT_REACH = 4
_ALIKE = 0.75
_UNLISTED = "an unlisted name becomes a real drug that is spelt much like it"


def _is_about_a_drug(change: Change[Entry]) -> bool:
    return any(item and item.group == "drug" for item in (change.ref, change.hyp))


def detect(pair: Pair, found: list[Change[Entry]]) -> None:
    said = {term.entry.meaning for term in pair.ref.terms}
    last_reported: dict[tuple[bool, str], int] = {}
    for ref, hyp, echoed in filter(_is_about_a_drug, found):
        if ref and hyp and ref.group == hyp.group:
            _exchanged(pair, ref, hyp, hyp.name in said)
            if ref.name != hyp.name:
                last_reported[False, hyp.name] = hyp.start
            continue
        is_lost = ref is not None and ref.group == "drug"
        side, item = (pair.ref, ref) if is_lost else (pair.hyp, hyp)
        assert item is not None
        # A drug is named once for a passage, and once for being said twice over.
        in_passage = not side.is_open(*item.at)
        before = last_reported.get((is_lost, item.name))
        if before is not None and (in_passage or abs(item.start - before) <= _REPEAT_REACH):
            continue
        if in_passage and not is_lost and item.name in said:
            continue
        last_reported[is_lost, item.name] = item.start
        if is_lost:
            _lost(pair, item, hyp, echoed)
        else:
            _invented(pair, item, ref, echoed, item.name in said)


def _exchanged(pair: Pair, ref: Item[Entry], hyp: Item[Entry], is_said: bool) -> None:
    said, heard = ref.about, hyp.about
    severity: Severity
    if said.term == heard.term and ref.name == hyp.name:
        return
    if said.meaning == heard.meaning and ref.name != hyp.name:
        severity, why = "major", "the same drug, but not the same formulation"
    elif said.meaning == heard.meaning:
        severity, why = "minor", f"another name for the same drug ({said.meaning})"
    elif said.source == GUESSED and (slight := slight_difference(pair, pair.hyp, hyp.at, ref.at)):
        severity, why = "minor", slight
    elif (
        said.source == GUESSED
        and Indel.normalized_similarity(said.text, heard.text.lower()) >= _ALIKE
    ):
        severity, why = "major", _UNLISTED
    elif not pair.hyp.is_wrong(*hyp.at):
        severity, why = "major", "part of the drug's name is lost"
    elif not pair.ref.is_wrong(*ref.at):
        severity, why = "major", "the drug's name gains a part that was not said"
    elif is_said and _is_misspelt_beside(pair, ref, hyp):
        severity, why = "major", "the drug is misspelt, beside one that was said elsewhere"
    elif (said.note == "class") != (heard.note == "class"):
        severity, why = "major", "a drug and a class of drugs change places"
    elif said.note == "class":
        severity, why = "critical", "another class of drug"
    else:
        severity, why = "critical", "another real drug"
    pair.report("drug", severity, ref.at, hyp.at, why)


def _is_misspelt_beside(pair: Pair, ref: Item[Entry], hyp: Item[Entry]) -> bool:
    beside = pair.hyp.spoken(hyp.start - 1, hyp.start) + pair.hyp.spoken(hyp.stop, hyp.stop + 1)
    return any(slight_difference(pair, pair.ref, ref.at, (at, at + 1)) for at in beside)


def _lost(pair: Pair, ref: Item[Entry], hyp: Item[Entry] | None, echoed: bool) -> None:
    at = hyp.at if hyp else in_place_of(pair, pair.ref, ref)
    severity: Severity = "major"
    if not hyp and (slight := slight_difference(pair, pair.ref, ref.at, at)):
        severity, why = "minor", slight
    elif not pair.ref.is_open(*ref.at):
        why = "the drug is lost with its passage"
    elif not pair.hyp.spoken(*at):
        why = "the drug is lost"
        if echoed:
            severity, why = "minor", "a repeat of the drug's name is lost"
    else:
        why = "the drug's name is garbled"
    pair.report("drug", severity, ref.at, at, why)


def _invented(
    pair: Pair, hyp: Item[Entry], ref: Item[Entry] | None, echoed: bool, is_said: bool
) -> None:
    at = ref.at if ref else in_place_of(pair, pair.hyp, hyp)
    severity: Severity = "major"
    if not ref and (slight := slight_difference(pair, pair.hyp, hyp.at, at)):
        severity, why = "minor", slight
    elif echoed:
        severity, why = "minor", "the drug's name is repeated"
    elif is_said:
        why = "a drug that was said elsewhere, but not here"
    elif not ref and _was_misspelt(pair, at, hyp):
        why = _UNLISTED
    elif hyp.about.note == "class":
        why = "a kind of drug that was not said"
    else:
        severity, why = "critical", "a drug that was not said"
    pair.report("drug", severity, at, hyp.at, why)


def _was_misspelt(pair: Pair, at: Range, hyp: Item[Entry]) -> bool:
    """The reference has no real word there, but one that reads like this drug."""
    if at[1] - at[0] != 1 or pair.ref.tokens.words[at[0]] in everyday_words():
        return False
    said, heard = pair.ref.stems[at[0]], pair.hyp.stems[hyp.start]
    return differs_only_in_vowels(said, heard) or Indel.normalized_similarity(said, heard) >= _ALIKE

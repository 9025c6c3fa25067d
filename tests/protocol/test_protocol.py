import hashlib
import json
from pathlib import Path

import medwer
import pytest

from medwer_engine import InputError, Normalizer, Scorer
from medwer_engine.protocol.terms import TermList, normalize_term_list
from medwer_engine.support.resources import PROTOCOL_TERMS

SCORER = Scorer()
FIXTURES = (Path(__file__).parent / "normaliser_fixtures.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize("make", [Normalizer, medwer.Normalizer])
def test_the_normaliser_has_not_drifted(make):
    folded, unfolded = make(), make(fold_numbers=False)
    for row in map(json.loads, FIXTURES.splitlines()):
        assert (folded(row["text"]), unfolded(row["text"])) == (row["folded"], row["unfolded"])


def test_the_bundled_list_is_the_protocols():
    assert (
        hashlib.sha256(PROTOCOL_TERMS.read_bytes()).hexdigest()
        == SCORER.terms.sha256
        == ("8e40c5b76bb715334c51e9d1d7e52b62b0f85efd1a842491abc5377c64203dfa")
    )
    assert PROTOCOL_TERMS.read_bytes() == Path(medwer.default_terms_path()).read_bytes()
    assert len(SCORER.terms) == 19_373
    assert SCORER.terms.entries == TermList(PROTOCOL_TERMS.read_text(encoding="utf-8")).entries


def test_every_bundled_entry_normalises_to_itself():
    entries, _ = medwer.load_terms(str(PROTOCOL_TERMS))
    assert [entry for entry in entries if SCORER.norm(entry).strip() != entry] == []


def test_tokens_know_their_place():
    text = "Um, I've [noise] had Five hundred mg, day-to-day, two, and one"
    assert [(token, text[start:end]) for token, (start, end) in SCORER.norm.locate(text)] == [
        *[("i", "I've"), ("have", "I've"), ("had", "had"), ("500", "Five hundred"), ("mg", "mg")],
        *[
            ("day", "day"),
            ("to", "to"),
            ("day", "day"),
            ("2", "two"),
            ("and", "and"),
            ("one", "one"),
        ],
    ]


def outcomes(ref, hyp):
    return [(m.term, m.status, m.heard) for m in SCORER.align(ref, hyp).mentions()]


def test_a_phrase_is_one_unit():
    assert SCORER.corpus(["on insulin glargine"], ["on insulin"])["medical_wer"] == 1
    assert outcomes("on insulin glargine", "on insulin")[0][0] == "insulin glargine"


def test_what_was_heard_comes_from_the_same_place():
    assert outcomes("take metformin now", "take melatonin now") == [
        ("metformin", "replaced", "melatonin")
    ]
    assert outcomes("take warfarin now", "take warfare in now") == [
        ("warfarin", "missed", "warfare in")
    ]
    far_apart = outcomes("warfarin and so on and so forth", "it and so on and so forth metformin")
    assert far_apart == [("warfarin", "missed", "it"), ("metformin", "invented", "")]


def test_a_reference_without_words_is_skipped():
    assert SCORER.align("Um. [noise]", "warfarin").counts is None
    assert SCORER.corpus(["Um."], ["9" * 5000]) == {
        "utts": 0,
        "ref_words": 0,
        "med_ref_words": 0,
        "wer": None,
        "medical_wer": None,
    }


def test_indic_references_are_scored_on_whole_words():
    totals = SCORER.totals(["दिल में दर्द, 2.5 mg।"], ["दाल में दर्द 2.5 MG"])
    assert (totals.edits, totals.ref_words, totals.whole_words) == (1, 5, 1)


def test_a_pair_that_the_normaliser_raises_on_is_scored_unfolded():
    totals = SCORER.totals(["take five now", "five"], ["take 5 " + "7" * 4301, "5"])
    assert (totals.edits, totals.ref_words, totals.unfolded) == (2, 4, 1)


def test_lists_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="1 references but 0"):
        SCORER.corpus(["a"], [])


def test_a_term_list_must_be_in_normal_form(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_text("# ours\nfoo bar\n\nTumour\nx-ray\n")
    with pytest.raises(InputError) as refusal:
        Scorer(path)
    assert f"{path}:4: 'Tumour' normalises to 'tumor'" in str(refusal.value)
    assert f"{path}:5: 'x-ray' normalises to 'x ray'" in str(refusal.value)
    assert "medwer-tui terms normalize" in str(refusal.value)
    path.write_text("foo bar\n")
    assert Scorer(path).corpus(["foo bar warfarin"], ["foo"])["med_ref_words"] == 1
    path.write_text("# nothing yet\n")
    assert Scorer(path).corpus(["warfarin"], ["foo"])["medical_wer"] is None


def test_mending_a_list_never_changes_a_dose():
    typed = "1. Tumour\n- X-ray  # chest\ntumor\nfentanyl 2.1 mg\n(none)\n"
    entries, problems = normalize_term_list(typed, SCORER.norm)
    assert entries == ["tumor", "x ray"]
    assert [problem[:6] for problem in problems] == ["line 4", "line 5"]

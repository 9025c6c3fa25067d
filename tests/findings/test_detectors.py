"""Severities, spans and reasons; one finding for one event; mentions and risk."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medwer_engine import Analyzer, Settings, analyze
from medwer_engine.evaluation.analysis import TextPair
from medwer_engine.findings import FINDING_RULES, KINDS, SEVERITIES

PASSAGE = (
    "the rash began on my chest and spread to both arms so I took 10 mg of cetirizine but it "
    "did not help and by the weekend I had a fever with a dreadful headache"
)


def summary(assessment):
    return [(f.kind, f.severity, f.ref, f.hyp) for f in assessment.findings]


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("on Ramipril.", "on lisinopril", ("drug", "critical", "Ramipril", "lisinopril")),
        ("stop apixaban now", "stop a pixie ban now", ("drug", "major", "apixaban", "a pixie ban")),
        ("take codeine now", "take now", ("drug", "major", "codeine", "")),
        ("only rest", "only rest tramadol", ("drug", "critical", "", "tramadol")),
        ("take Calpol", "take paracetamol", ("drug", "minor", "Calpol", "paracetamol")),
        ("take naproxen", "take naproxin", ("drug", "minor", "naproxen", "naproxin")),
        ("give 2 mg", "give twenty mg", ("number", "critical", "2 mg", "twenty mg")),
        ("score one", "score minus one", ("number", "critical", "one", "minus one")),
        (
            "aspirin 75 mg and clopidogrel 75 mg",
            "aspirin 75 mg and clopidogrel",
            ("number", "major", "75 mg", ""),
        ),
        ("flat 12", "flat 20", ("other", "unrated", "12", "20")),
        ("born 3 May 1980", "born 05/03/1980", ("number", "minor", "3 May 1980", "05/03/1980")),
        ("give 5 mcg", "give 5 mg", ("unit", "critical", "5 mcg", "5 mg")),
        ("give 5 ml now", "give 5 now", ("unit", "major", "5 ml", "5")),
        ("take it weekly", "take it daily", ("frequency", "critical", "weekly", "daily")),
        ("I have no rash", "I have rash", ("negation", "critical", "no", "")),
        ("no rash but a cough", "a rash but no cough", ("negation", "critical", "no", "no")),
        ("my left hip", "my right hip", ("laterality", "critical", "left", "right")),
        ("my left hip", "my hip", ("laterality", "major", "left", "")),
        ("Any pain? No.", "Any pain? Yes.", ("answer", "critical", "No", "Yes")),
        ("No.", "", ("answer", "major", "No", "")),
        ("hypotonic", "hypertonic", ("term", "critical", "hypotonic", "hypertonic")),
        ("I had a stroke", "I had a strike", ("term", "major", "stroke", "strike")),
        ("my knees", "my knee", ("term", "minor", "knees", "knee")),
        ("", "Thank you.", ("invented", "major", "", "Thank you")),
    ],
)
def test_one_event_gives_one_finding(ref, hyp, expected):
    assert summary(analyze(ref, hyp)) == [expected]


@pytest.mark.parametrize(
    ("ref", "hyp", "why"),
    [
        ("give 5 mg", "give 50 mg", "5 mg becomes 50 mg: 10x too high"),
        ("give 0.5 ml", "give 0.25 ml", "0.5 ml becomes 0.25 ml: 2x too low"),
        ("give 30 mg", "give 20 mg", "30 mg becomes 20 mg: a third less"),
        ("give 20 mg", "give 30 mg", "20 mg becomes 30 mg: 50% more"),
        ("take a few tablets", "take two tablets", "2 was not said"),
        ("score -2", "score 2", "-2 becomes 2: the sign changes"),
        ("INR <2", "INR >2", "<2 becomes >2: the limit is reversed"),
        ("take two five mg tablets", "take 25 mg tablets", "separate numbers run together"),
        ("codeine TDS", "codeine BD", "3 times a day becomes 2 times a day"),
        ("no chest pain", "chest pain", "the negation is lost, which reverses “no chest pain”"),
        ("Avoid the stairs for now", "", "all 5 words are missing"),
        ("Avoid the stairs for now", "Thank the lord", "unrelated words replace what was said"),
    ],
)
def test_reasons(ref, hyp, why):
    assert [f.why for f in analyze(ref, hyp).findings if f.severity != "unrated"] == [why]


def test_a_dropped_passage_is_one_finding_and_its_drug_another():
    found = summary(analyze(f"Hello doctor, {PASSAGE}. Thanks.", "Hello doctor, and a thanks."))
    assert [row[:2] for row in found] == [("dropped", "critical"), ("drug", "major")]
    assert "rash" in found[0][2]
    assert "headache" in found[0][2]
    assert found[1][2] == "cetirizine"


@pytest.mark.parametrize("period", [1, 2, 5, 13, 34])
def test_a_loop_is_one_finding_at_any_period(period):
    repeated = " ".join(PASSAGE.split()[-period:])
    found = summary(analyze(PASSAGE, PASSAGE + f" {repeated}" * (80 // period)))
    assert [row[:2] for row in found] == [("loop", "critical")]


def test_a_repeat_that_was_said_is_no_loop():
    assert analyze(f"{PASSAGE} {PASSAGE}", f"{PASSAGE} {PASSAGE}").findings == []


@pytest.mark.parametrize("runaway", ["1" * 6000, "five " * 5000, "thank you " * 3000, "<3 " * 3000])
def test_a_runaway_decoder_is_one_loop(runaway):
    assert [f.kind for f in analyze("That is all.", f"That is all. {runaway}").findings] == ["loop"]


def test_a_clipped_contraction_still_negates():
    assert analyze("I don't smoke", "I don smoke").findings[0].severity == "unrated"


def test_mentions():
    found = analyze(
        "metformin for diabetes, and coughing with a rash. That is all of it",
        "melatonin for diabetes, and cough with a. That is all of it asthma",
    )
    assert [(m.term, m.type, m.status, m.heard) for m in found.mentions] == [
        ("metformin", "drug", "replaced", "melatonin"),
        ("diabetes", "diagnosis", "hit", ""),
        ("cough", "symptom", "hit", ""),
        ("rash", "symptom", "missed", ""),
        ("melatonin", "drug", "invented", "melatonin"),
        ("asthma", "diagnosis", "invented", "asthma"),
    ]


def test_risk_follows_harm():
    ref = "I take warfarin 5 mg after my evening walk"
    hyps = [
        ref,
        ref.replace("walk", "talk"),
        ref.replace("warfarin", "warfare in"),
        ref.replace("5", "50"),
    ]
    risks = [analyze(ref, hyp).risk for hyp in hyps]
    assert risks[0] == 0
    assert risks == sorted(set(risks))


WORDS = st.sampled_from(
    [
        *["no", "No.", "yes", "don't", "um", "mm-hmm", "left", "right", "my", "knee", "pain?"],
        *["warfarin", "aspirin,", "5", "two", "mg", "days", "twice", "a", "day", "to", "<", "-"],
        *["L4", "T", "+", "mother", "possible", "hold", "allergic", "colon", "K", "hits", "me"],
        *["नहीं", "दर्द", "है", "[noise]", "free", "E", "C", "G", "anti-", "isn't", "it", "or"],
    ]
)
TEXTS = st.lists(WORDS, max_size=14).map(" ".join)


@settings(max_examples=400)
@given(TEXTS, TEXTS)
def test_any_pair_gives_sound_findings(ref, hyp):
    hindi = {"language": "hi"}
    found = analyze(ref, hyp, hindi)
    for finding in found.findings:
        assert finding.kind in KINDS
        assert finding.severity in SEVERITIES
        assert finding.severity == FINDING_RULES[finding.rule].severity
        assert finding.ref == ref[slice(*finding.ref_span)]
        assert finding.hyp == hyp[slice(*finding.hyp_span)]
        assert finding.ref or finding.hyp
    assert found.risk == pytest.approx(sum(found.risk_parts.values()))
    own = [(m.term, m.ref) for m in found.mentions if m.ref]
    assert own == [(m.term, m.ref) for m in analyze(ref, ref, hindi).mentions]
    assert analyze(ref, ref, hindi).risk == 0


def test_a_short_brand_is_heard_in_devanagari_only_where_medicine_is_spoken_of():
    assert [finding.kind for finding in analyze("ज़ोकोर रात को लें", "रात को लें").findings] == ["drug"]
    assert [f.kind for f in analyze("वो रेनी से मिला", "वो से मिला").findings] == ["other"]


def test_lost_courtesies_are_not_critical():
    findings = analyze("My pleasure. All the best, take care now. Bye.", "").findings
    assert [(finding.kind, finding.severity) for finding in findings] == [("dropped", "major")]


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("it lasts three to five days", "it lasts three to days"),
        ("takes Sirtraleen", "takes sertraline"),
        ("for six weeks, six days now", "for six days now"),
        ("ramipril, and also atenolol", "ramipril, and also ramipril atenelol"),
    ],
)
def test_what_a_reader_would_not_be_misled_by_is_below_critical(ref, hyp):
    severities = {finding.severity for finding in analyze(ref, hyp).findings}
    assert severities
    assert "critical" not in severities


def test_words_against_an_unintelligible_mark_cannot_be_judged():
    (finding,) = analyze("I take <UNIN/> at night.", "I take sertraline at night.").findings
    assert (finding.severity, finding.rule) == ("unrated", "other.unjudged")


@pytest.mark.parametrize(
    ("ref", "hyp", "rule"),
    [
        ("I take warfarin <UNIN/> at night.", "I take heparin daily at night.", "drug.swapped"),
        ("I take sertraline at night.", "I take [inaudible] at night.", "drug.lost"),
        ("I take [cough] it at night.", "I take sertraline it at night.", "drug.added"),
        ("Well, <UNIN/> yes.", "Well, " + "thank you " * 30 + "yes.", "loop.long"),
        ("Well, <UNIN/> yes.", f"Well, {PASSAGE} yes.", "invented.long"),
    ],
)
def test_a_mark_excuses_nothing_else(ref, hyp, rule):
    assert rule in [finding.rule for finding in analyze(ref, hyp).findings]


def test_a_finding_on_words_that_the_transcriber_doubted_is_disputed():
    ref = "I take <UNSURE>warfarin</UNSURE> for it, and 5 mg of that."
    pair = analyze(ref, "I take heparin for it, and 50 mg of that.")
    assert [(found.kind, found.disputed) for found in pair.findings] == [
        ("drug", True),
        ("number", False),
    ]


STARCLAV = "स्टारक्लेव 625mg 10 टैबलेट्स की स्ट्रिप", "स्टारक्लाव छह सौ पच्चीस एमजी टेन टैबलेट्स की स्ट्रिप"


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        STARCLAV,
        ("ग्लाइमिसेव एम टैबलेट नाश्ते से पहले लें", "गली में सेव एम टैबलेट नाश्ते से पहले लें"),
        ("एस्कोडेक्स सिरप दिन में तीन बार दें", "उसको देख सिरप दिन में तीन बार दें"),
        ("पैंटोकेम डीएसआर कैप्सूल खाली पेट लें", "पैंट का डीएसआर कैप्सूल खाली पेट लें"),
    ],
)
def test_a_prescription_marks_an_unlisted_brand_in_hindi(ref, hyp):
    assert ("drug", "major") in [row[:2] for row in summary(analyze(ref, hyp))]


@pytest.mark.parametrize(
    ("ref", "hyp", "category", "expected"),
    [
        (*STARCLAV, "drugs", ["drug.marked"]),
        ("Sunrise helped a lot", "Surprise helped a lot", "Medication_Name", ["drug.marked"]),
        ("Sunrise helped a lot", "Surprise helped a lot", "advices", ["other.rare"]),
        ("Metformin helped a lot", "Metformen helped a lot", "drugs", ["drug.misspelt"]),
    ],
)
def test_an_annotation_marks_a_drug(ref, hyp, category, expected):
    name = ref.split()[0]
    fields = {"medical_entities": [[name, category, [[0, len(name)]]]]}
    assert [finding.rule for finding in analyze(ref, hyp, fields).findings] == expected


def test_pairs_in_one_batch_keep_their_own_annotation_and_language():
    texts = "Sunrise helped a lot", "Surprise helped a lot"
    marked = TextPair(*texts, {"medical_entities": [["Sunrise", "drugs", [[0, 7]]]]})
    batch = [marked, TextPair("मुझे बुखार नहीं है", "मुझे बुखार है"), TextPair(*texts)]
    found = [(p.language, [f.kind for f in p.findings]) for p in Analyzer(Settings()).pairs(batch)]
    assert found == [("en", ["drug"]), ("hi", ["negation"]), ("en", ["other"])]


def test_a_command_that_the_other_text_obeys_leaves_the_reference_its_size():
    ref = "Gallbladder colon no stones"
    obeyed, ignored = (
        analyze(ref, hyp).semantic for hyp in ("Gallbladder: no stones", "no stones")
    )
    assert (obeyed.errors, obeyed.ref_words) == (0, ignored.ref_words)


@pytest.mark.parametrize(
    "texts",
    [
        ("No, bleeding since Monday.", "No bleeding since Monday."),
        ("No known allergies.", "No. Known allergies."),
        ("Don't stop the steroids.", "Don't. Stop the steroids."),
    ],
)
def test_a_pause_that_turns_a_denial_round_is_a_finding_though_no_word_is_wrong(texts):
    for pair in (analyze(*texts), analyze(*reversed(texts))):
        assert [(found.rule, found.severity) for found in pair.findings] == [
            ("negation.repunctuated", "major")
        ]
        assert (pair.semantic.errors, pair.risk) == (0, 3)

"""Nothing that a recogniser writes changes a row's language, or hides what came before."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medwer_engine import Analyzer, Settings
from medwer_engine.evaluation.pipeline import RecordingPairs, TextPair

ANALYZER = Analyzer(Settings())
TAILS = [
    "Diolch yn fawr iawn am wylio'r fideo.",
    "Gracias por ver el video.",
    "Video dekhne ke liye bahut dhanyavad.",
    "देखने वालों का बहुत धन्यवाद।",
    "வீடியோவைப் பார்த்ததற்கு மிக்க நன்றி.",
    "കണ്ടതിന് നന്ദി",
    "谢谢观看",
]
REFS = [
    *("Warfarin 5 mg.", "500", "", "Cefalea.", "Chidi Okeke, M.D.", "dard nahi hai", "इन्सुलिन"),
    *("मुझे बुखार है", "Take two tablets with your meal.", "tome una pastilla cada ocho horas"),
]
HYPS = st.lists(st.sampled_from(TAILS + REFS) | st.text(max_size=8), max_size=3).map(" ".join)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(REFS), HYPS, st.sampled_from(["en", "hi", "mr", "hi-Latn", None]))
def test_a_row_has_one_language_for_every_system(ref, hyp, around):
    perfect, other = (TextPair(ref, text, None, around) for text in (ref, hyp))
    units = ANALYZER.units([perfect, other, RecordingPairs(0, [other, perfect], None)])
    pairs = [pair for unit in units for pair in unit]
    assert len({pair.language for pair in pairs}) == 1
    assert len({pair.semantic.ref.language.code is None for pair in pairs}) == 1


@pytest.mark.parametrize("tail", [*TAILS, "Thanks for watching the video."])
@pytest.mark.parametrize(
    ("ref", "hyp", "rule"),
    [
        ("Warfarin 5 mg.", "Warfarin 50 mg.", "number.value"),
        ("Give 1 g.", "Give 100 mg.", "unit.changed"),
        ("Take it twice a day.", "Take it twice a week.", "frequency.changed"),
        ("Start metformin.", "Start melatonin.", "drug.swapped"),
        ("The tracing was normal.", "The tracing was abnormal.", "term.opposite"),
        ("It is the left knee.", "It is the right knee.", "laterality.swapped"),
        ("She has no chest pain.", "She has chest pain.", "negation.lost"),
        ("I get chest pain on the stairs.", "", "dropped."),
    ],
)
def test_made_up_speech_does_not_cover_the_error_beside_it(ref, hyp, rule, tail):
    for text in (f"{hyp} {tail}", f"{tail} {hyp}"):
        findings = ANALYZER.pair(ref, text).findings
        assert any(f.rule.startswith(rule) and f.severity == "critical" for f in findings)


@pytest.mark.parametrize("tail", TAILS)
def test_a_foreign_tail_softens_nothing_in_a_recording(tail):
    rows = [
        TextPair("Warfarin 5 mg.", f"Warfarin 50 mg. {tail}"),
        TextPair("Any pain?", "Any pain?"),
    ]
    [pairs] = ANALYZER.units([RecordingPairs(0, [*rows, TextPair("Yes.", f"No. {tail}")], None)])
    assert ("number", "critical") in [finding[:2] for finding in pairs[0].findings]
    assert ("answer", "critical") in [finding[:2] for finding in pairs[2].findings]


def test_a_wrong_dose_inside_a_tail_is_still_found():
    pair = ANALYZER.pair("Take metformin 500 mg.", f"Take मेटफॉर्मिन 50 एमजी {TAILS[3]}")
    assert [f.kind for f in pair.findings if f.severity == "critical"] == ["number"]
    assert pair.language == "en"

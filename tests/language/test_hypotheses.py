"""Nothing that a recogniser writes changes a row's language, or hides what came before."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medwer_engine import Analyzer, Settings
from medwer_engine.evaluation.pair_analysis import Talk, Texts
from medwer_engine.findings.finding import SEVERITIES

ANALYZER = Analyzer(Settings())
CASES = Path(__file__).parents[1] / "findings" / "cases" / "en"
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
    perfect, other = (Texts(ref, text, None, around) for text in (ref, hyp))
    units = ANALYZER.units([perfect, other, Talk(0, [other, perfect], None)])
    pairs = [pair for unit in units for pair in unit]
    assert len({pair.language for pair in pairs}) == 1
    assert len({pair.semantic.ref.language.code is None for pair in pairs}) == 1


def softened(plain, tailed):
    return [
        finding.rule
        for finding in plain.findings
        if not any(
            other.kind == finding.kind
            and SEVERITIES.index(other.severity) <= SEVERITIES.index(finding.severity)
            for other in tailed.findings
        )
    ]


@pytest.mark.parametrize("tail", TAILS)
def test_a_foreign_tail_softens_no_finding(tail):
    lines = [
        line for path in CASES.glob("*.jsonl") for line in path.read_text("utf-8").splitlines()
    ]
    cases = [(case["ref"], case["hyp"]) for case in map(json.loads, lines)]
    plain = ANALYZER.pairs([Texts(ref, hyp) for ref, hyp in cases])
    tailed = ANALYZER.pairs([Texts(ref, f"{hyp} {tail}") for ref, hyp in cases])
    assert [pair.language for pair in tailed] == [pair.language for pair in plain]
    pairs = zip(plain, tailed, strict=True)
    assert [(a.ref, b.hyp, lost) for a, b in pairs if (lost := softened(a, b))] == []


@pytest.mark.parametrize("tail", TAILS)
def test_a_foreign_tail_softens_nothing_in_a_recording(tail):
    rows = [Texts("Warfarin 5 mg.", f"Warfarin 50 mg. {tail}"), Texts("Any pain?", "Any pain?")]
    [pairs] = ANALYZER.units([Talk(0, [*rows, Texts("Yes.", f"No. {tail}")], None)])
    assert ("number", "critical") in [finding[:2] for finding in pairs[0].findings]
    assert ("answer", "critical") in [finding[:2] for finding in pairs[2].findings]


def test_garbled_english_is_no_tail():
    pair = ANALYZER.pair("It is made in the small bowel.", "It is kal esus in the small bowels.")
    assert "term.lost" not in [finding.rule for finding in pair.findings]


def test_a_wrong_dose_inside_a_tail_is_still_found():
    pair = ANALYZER.pair("Take metformin 500 mg.", f"Take मेटफॉर्मिन 50 एमजी {TAILS[3]}")
    assert [f.kind for f in pair.findings if f.severity == "critical"] == ["number"]
    assert pair.language == "en"

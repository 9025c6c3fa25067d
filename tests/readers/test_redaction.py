"""A redaction raises no finding, and hides no error that stands beside it."""

import json

import pytest

from medwer_engine.corpus.redaction import redaction_notices
from medwer_engine.support.notices import Bearing
from medwer_tui.cli import main


def serious(tmp_path, ref, hyp):
    pair, rows = tmp_path / "pair.jsonl", tmp_path / "rows.jsonl"
    pair.write_text(json.dumps({"ref": ref, "hyp": hyp}))
    assert main(["export", str(pair), "--all", "--jobs", "1", "-o", str(rows)]) == 0
    findings = json.loads(rows.read_text())["findings"]
    return {finding["kind"] for finding in findings if finding["severity"] != "minor"}


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("My name is Ann Lee and I take warfarin.", "My name is ### ### and I take ########."),
        ("Ann Lee Smith.", "### ### #####."),
        ("Warfarin.", "[DRUG]."),
        ("I take warfarin 5 mg daily.", "I take [DRUG_1] [DOSE_1] daily."),
        ("I was born on the 3rd of May 1980.", "I was born on [DOB_1]."),
        ("I live at 12 Green Lane, North London, N4 2AB now.", "I live at [PII] now."),
        ("I have type 2 diabetes.", "I have [MEDICAL_CONDITION]."),
    ],
)
def test_withheld_words_raise_no_finding(tmp_path, ref, hyp):
    assert serious(tmp_path, ref, hyp) == set()


@pytest.mark.parametrize(
    ("ref", "hyp", "kind"),
    [
        ("I take warfarin 5 mg daily.", "I take ######## 50 mg daily.", "number"),
        ("I take warfarin 5 mg daily.", "I take [DRUG_1] daily.", "number"),
        ("I take warfarin and aspirin.", "I take [DRUG_1] and heparin.", "drug"),
        ("I take warfarin, aspirin.", "I take [DRUG_1].", "drug"),
        ("Give Ann warfarin now.", "Give ### now.", "drug"),
        ("I have no asthma.", "I have [CONDITION_1].", "term"),
        ("I have type 2 diabetes.", "I have no [CONDITION_1].", "dropped"),
        ("Please stop warfarin today.", "Please [DRUG_1] today.", "drug"),
        ("Any fever? No, Ann.", "Any fever? [PII].", "answer"),
        ("Ann, left knee hurts.", "[NAME_1], knee hurts.", "laterality"),
        ("Take warfarin now.", "Take [NOISE] now.", "drug"),
    ],
)
def test_an_error_beside_a_redaction_is_found(tmp_path, ref, hyp, kind):
    assert kind in serious(tmp_path, ref, hyp)


def notices(text):
    return list(redaction_notices("nova", text))


def test_the_notice_is_for_the_first_page():
    [notice] = notices("### is on [DRUG_1], ###-###-####.")
    assert notice.text.startswith("nova is redacted in 3 places")
    assert notice.bearing is Bearing.ANSWER


@pytest.mark.parametrize(
    "text",
    ["# NOF", "## Plan", "war ##farin", "[SPEAKER_01]", "[BLANK_AUDIO]", "[FOREIGN_LANGUAGE]"],
)
def test_other_marks_are_no_redaction(text):
    assert notices(text) == []

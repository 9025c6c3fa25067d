import pytest
from cases import aligned

from medwer_engine.errors import InputError
from medwer_engine.semantic import format_glm, read_glm

RULES = [("heart attack", "MI"), ("Calpol", "paracetamol")]


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "clinic.glm"
    path.write_bytes(text.encode(encoding))
    return read_glm(path)


@pytest.mark.parametrize(
    "text",
    [
        "heart attack\tMI\nCalpol\tparacetamol",
        "\ufeff# ours\r\n\r\nheart  attack \t MI\t\r\n\t\r\nCalpol\t\tparacetamol\t# brand\r\n",
        "Clinic synonyms\nSource\tTarget\nheart attack\tMI\nCalpol\tparacetamol\n",
        'source,target\n"heart attack",MI\n,\nCalpol,paracetamol\n',
        "heart attack;MI\nCalpol;paracetamol\nCalpol;paracetamol\n",
        "heart attack    MI\nCalpol -> paracetamol\n",
        ";; ours\n* name \"a.glm\"\n* case_sensitive = 'F'\n[UH] => [%HESITATION]\n"
        "[heart attack] => [MI] / [ ] __ [ ] ;; note\nCalpol\t=>\tparacetamol\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == RULES


def test_a_spreadsheet_saved_as_unicode_text(tmp_path):
    assert read(tmp_path, format_glm(RULES), "utf-16") == RULES


def test_sclite_alternatives(tmp_path):
    assert read(tmp_path, "[OD] => [{overdose / once daily}]") == [
        ("OD", "overdose"),
        ("OD", "once daily"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("heart attack MI", "expected two phrases"),
        ("1,000 mg", "expected two phrases"),
        ("fever\t", "expected two phrases"),
        ("a\tb\tc", "3 columns"),
        ("fever =>", "deletes words"),
        ("a => b => c", "more than one"),
        ("st => street / [main ] __ [ ]", "context"),
        ("fever\t...", "no word"),
        ("fever\t" + "hot " * 17, "over 16 words"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"clinic.glm:2: .*{cause}"):
        read(tmp_path, f"Calpol\tparacetamol\n{line}\n")


def test_formatted_rules_read_back(tmp_path):
    rules = [("source", "target"), *RULES, ("# of tablets", 'the "count"'), ("बुखार", "a, b; c")]
    assert read(tmp_path, format_glm(rules)) == rules


def test_rules_hold_both_ways_in_any_case():
    rules = (("HEART ATTACK", "coronary"), ("water tablet", "fluid tablet"))
    for a, b in [
        ("a heart attack then", "a coronary then"),
        ("my water tablet", "my fluid tablet"),
    ]:
        for alignment in (aligned(a, b, glm=rules), aligned(b, a, glm=rules)):
            assert [step.rule for step in alignment.steps if step.kind != "equal"] == ["glm"]


def test_a_rule_may_name_what_is_otherwise_a_filler():
    assert aligned("to the er", "to the casualty", glm=(("er", "casualty"),)).errors == 0


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("Calpol", "Tylenol"),
        ("drink water", "drink fluid"),
        ("my heart. Attack it", "my coronary it"),
        ("coronary", "BP"),
        ("Calpol", "पैरासिटामोल"),
    ],
)
def test_rules_neither_chain_nor_leak(ref, hyp):
    rules = (
        ("Calpol", "paracetamol"),
        ("Tylenol", "paracetamol"),
        ("water tablet", "fluid tablet"),
        ("heart attack", "coronary"),
        ("coronary", "blood pressure"),
    )
    assert aligned(ref, hyp, glm=rules).errors
    assert aligned(hyp, ref, glm=rules).errors

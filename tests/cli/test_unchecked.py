"""What was not checked is never shown as zero, and never passes a gate."""

import csv
import json
import re

import pytest

from medwer_engine import read_corpus

SHORT = {"ref": "10", "hyp": "10"}
MALAYALAM = {"ref": "എനിക്ക് നെഞ്ച് വേദന ഇല്ല", "hyp": "എനിക്ക് നെഞ്ച് വേദന"}
HINDI = {"ref": "मुझे सीने में दर्द नहीं है", "hyp": "मुझे सीने में दर्द है"}
ENGLISH = {"ref": "I have had the pain in my chest", "hyp": "I have had the pain in my chest"}


@pytest.fixture
def written(run, tmp_path):
    def written(name, *arguments):
        assert run(*arguments, "-o", tmp_path / name).status == 0
        return (tmp_path / name).read_text(encoding="utf-8-sig").replace("&#160;", " ")

    return written


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "svg"])
def test_reports_give_no_all_clear(written, malayalam, suffix):
    text = written(f"r.{suffix}", "report", *malayalam)
    assert "Not checked: 12 of 12 pairs" in text
    assert "was not checked for serious errors" in text
    clear = r"None\.|0 critical|No findings|No terms?\b|No keywords|No lexicon|risk 0|miss the same"
    assert re.findall(clear, text) == []


def test_a_filter_on_findings_gives_no_all_clear(run, malayalam):
    assert "0 critical" not in run("report", *malayalam, "--where", "severity:critical").out


def test_a_mixed_report_counts_them_beside_its_figures(written, mixed):
    text = written("r.md", "report", *mixed)
    assert "Not checked for serious errors: 6 of 12 utterances" in text.partition("Sign-off")[0]
    assert "6 rows not checked. In the others: None." in text
    assert re.search(r"\| north \\\* \| alpha .*(\| not checked .*){4}\n", text)


def test_the_json_report_has_nulls(written, malayalam, mixed):
    record = json.loads(written("r.json", "report", *malayalam))
    assert record["settings"]["unchecked_pairs"] == 12
    alpha = record["systems"][0]
    keys = ("findings", "findings_by_kind", "top_findings", "kw_wer", "drug_recall", "missed_terms")
    assert [alpha[key] for key in keys] == [None] * len(keys)
    assert (alpha["counts"]["kw_wer"], record["changes"][0]["terms"]) == (None, None)
    assert alpha["sem_wer"] > 0
    wards = json.loads(written("m.json", "report", *mixed))["slices"]["ward"]
    assert {
        ward["value"]: (ward["systems"][0]["unchecked"], ward["systems"][0]["findings"] is None)
        for ward in wards
    } == {"north": (3, True), "south": (3, True), "west": (0, False)}


def test_exports(run, written, mixed):
    first, *_, last = run("export", *mixed, "--all").rows
    assert [first[key] for key in ("language", "findings", "risk", "terms")] == [None] * 4
    assert [last[key] for key in ("language", "findings", "risk")] == ["en", [], 0]
    first, *_, last = csv.DictReader(written("e.csv", "export", *mixed, "--all").splitlines())
    assert (first["language"], first["risk"], first["findings"]) == ("", *["not checked"] * 2)
    assert (last["language"], last["risk"]) == ("en", "0")
    assert written("e.md", "export", *mixed, "--all").count("risk not checked") == 12


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        *((gate, 1) for gate in ("critical>0", "minor>99", "kw_wer>0.5", "drug_recall<0.5")),
        *[("medical_wer>0.99", 1), ("worse:medical_wer", 1)],
        *[("worse", 1), ("worse:kw_wer", 1), ("worse:wer", 0), ("wer>0.9", 0), ("sem>0.9", 0)],
    ],
)
def test_gates(run, mixed, gate, status):
    result = run("report", *mixed, "--fail-if", gate)
    assert (result.status, "not checked in 6 rows" in result.err) == (status, status == 1)
    assert run("report", *mixed, "--fail-if", gate, "--where", "ward:west").status == 0


@pytest.mark.parametrize(("where", "status"), [("term:metformin", 1), ("term:met ward:west", 0)])
def test_a_filter_that_needs_tables_hides_no_row_from_a_gate(run, mixed, where, status):
    assert run("report", *mixed, "--where", where, "--fail-if", "critical>0").status == status


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        *[("is:unchecked", range(1, 7)), ("language:none", range(1, 7))],
        *[("language:en", range(7, 13)), ("critical=0", range(7, 13)), ("risk<1", range(7, 13))],
    ],
)
def test_filters(run, mixed, query, rows):
    found = run("export", *mixed[:2], "--where", query).rows
    assert [row["id"] for row in found] == [f"u{n}" for n in rows]


def test_the_option_declares_rows_without_a_field(run, write_jsonl):
    pairs = write_jsonl("p.jsonl", [ENGLISH, ENGLISH | {"Language": "en"}])
    rows = run("export", pairs, "--all", "--language", "pt_BR").rows
    assert [row["language"] for row in rows] == [None, "en"]
    assert rows[0]["settings"]["options"]["language"] == "pt-BR"
    assert len(run("export", pairs, "--language", "pt", "--where", "language:pt").rows) == 1
    assert run("score", pairs, "--language", "pt").err == ""


def test_a_short_row_follows_its_recording_then_its_corpus(run, write_jsonl):
    rows = [
        *[MALAYALAM | {"call": "a"}] * 5,
        *(SHORT | {"call": "a"}, HINDI | {"call": "b"}, SHORT | {"call": "b"}),
        SHORT | {"call": "c"},
    ]
    pairs = write_jsonl("p.jsonl", rows)
    exported = run("export", pairs, "--all").rows
    assert [row["language"] for row in exported[5:]] == [None, "hi", "hi", None]
    assert exported[0]["settings"]["unchecked_pairs"] == 7


@pytest.mark.parametrize("name", ["e.jsonl", "e.csv"])
def test_only_the_references_own_language_is_declared_again(written, write_jsonl, tmp_path, name):
    text = ENGLISH["ref"]
    refs = [{"id": 1, "text": text}, {"id": 2, "text": text, "language": "es"}]
    hyps = [{"id": n, "text": text, "language": "cy"} for n in (1, 2)]
    written(name, "export", write_jsonl("r.jsonl", refs), write_jsonl("h.jsonl", hyps), "--all")
    fields = read_corpus([str(tmp_path / name)]).fields
    assert [own.get("language") for own in fields] == [None, "es"]


FRENCH = {"ref": "je mange du pain", "hyp": "je mange du vin", "language": "fr"}
CHINESE = {"ref": "我没有胸痛", "hyp": "我有胸痛", "language": "zh"}


def test_medical_wer_covers_the_checked_rows_except_in_score(run, written, write_jsonl):
    pairs = write_jsonl("p.jsonl", [FRENCH, ENGLISH | {"language": "en"}])
    scored = run("score", pairs).rows[0]
    [system] = json.loads(written("r.json", "report", pairs))["systems"]
    assert scored["medical_wer"] > 0
    assert (system["medical_wer"], system["missed_protocol_terms"]) == (0, [])
    assert system["wer"] == scored["wer"]
    french = run("export", pairs, "--all").rows[0]
    assert (french["protocol"]["med_edits"], french["protocol_terms"]) == (None, None)
    french, _ = csv.DictReader(written("e.csv", "export", pairs, "--all").splitlines())
    assert french["med_edits"] == "not checked"
    for query in ("med_edits=0", "medical_wer<2%", "protocol_term:pain"):
        assert [row["language"] for row in run("export", pairs, "--where", query).rows] == ["en"]


def test_a_report_leads_with_sem_wer_and_says_what_it_counts(written, write_jsonl):
    text = written("r.md", "report", write_jsonl("p.jsonl", [CHINESE])).partition("Sign-off")[0]
    assert "of 20.0%" in text
    assert "uses an English normaliser" in text
    assert "each character counts as a word" in text

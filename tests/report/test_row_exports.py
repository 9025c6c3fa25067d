import csv
import json
import re

import pytest

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.evaluation.analysis import Analyzer
from medwer_tui.cli import main


def test_the_table_says_what_the_records_say(written):
    export = "export", "--demo", "visit", "--all"
    records = map(json.loads, written("e.jsonl", *export).splitlines())
    for row, record in zip(
        csv.DictReader(written("e.csv", *export).splitlines()), records, strict=True
    ):
        form = "{severity} {kind}: {ref} → {hyp} ({why}; {rule})"
        missed = (use["term"] for use in record["terms"] if use["status"] in ("missed", "replaced"))
        assert row["findings"] == "; ".join(map(form.format_map, record["findings"]))
        assert row["missed_terms"] == "; ".join(sorted(missed))
        assert (row["hyp"], float(row["risk"])) == (record["hyp"], record["risk"])
        assert row["edits"] == str((record["protocol"] or {}).get("edits", ""))


def test_a_document_has_every_row_with_the_highest_risk_first(written, tmp_path):
    text = written("e.md", "export", "--demo", "visit", "--all")
    risks = list(map(float, re.findall(r"^### .* risk (.*)", text, re.MULTILINE)))
    assert (len(risks), risks) == (2 * 84, sorted(risks, reverse=True))
    assert [path.name for path in tmp_path.iterdir()] == ["e.md"]


def test_a_report_on_many_systems_analyses_few_pairs_again(written, write_jsonl, monkeypatch):
    def side(name, text):
        return write_jsonl(f"{name}.jsonl", [{"id": n, "text": f"{text} {n}"} for n in range(30)])

    paths = [side("refs", "take warfarin"), *(side(f"s{n}", "take aspirin") for n in range(20))]
    tasks, units = [], Analyzer.units
    monkeypatch.setattr(Analyzer, "units", lambda self, own: tasks.extend(own) or units(self, own))
    written("r.html", "report", *paths, "--jobs", 1)
    assert 600 < len(tasks) <= 640


@pytest.mark.parametrize("suffix", ["jsonl", "md", "html"])
def test_an_export_of_every_row_analyses_each_once(written, monkeypatch, suffix):
    export = f"e.{suffix}", "export", "--demo", "visit", "--jobs", 1
    tasks, units = [], Analyzer.units
    monkeypatch.setattr(Analyzer, "units", lambda self, own: tasks.extend(own) or units(self, own))
    at_once, count = written(*export, "--all"), len(tasks)
    assert at_once == written(*export, "--where", "risk>=0")
    assert len(tasks) == 3 * count


def test_a_flagged_finding_is_marked_among_its_rows_findings(tmp_path, write_jsonl):
    pair = {"ref": "Give 50 mg in the left arm.", "hyp": "Give 15 mg in the right arm."}
    pairs, path, output = write_jsonl("p.jsonl", [pair]), tmp_path / "r.sqlite", tmp_path / "o.csv"
    corpus = read_corpus(pairs)
    review = Review(corpus, path)
    review.over(evaluate(corpus))
    review.flag(0, [0], finding=1)
    review.close()
    assert main(["export", str(pairs), "--review", str(path), "-o", str(output)]) == 0
    text = output.read_text(encoding="utf-8")
    assert text.count("[flagged]") == 1
    assert "laterality.swapped) [flagged]" in text

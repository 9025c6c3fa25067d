import csv
import json

import pytest

from medwer_engine import Review, analyze_corpus, flat_figures, flat_rows, select
from medwer_engine.findings import FINDING_RULES
from medwer_engine.stats.queue import FindingQueue

SAID, HEARD = "I went to the garden", "I went to the market"


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text(json.dumps({"id": "a", "ref": SAID, "hyp": HEARD}) + "\n")
    return path


def test_an_export_gives_them_only_on_request(run, pairs):
    default = run("export", pairs, "--findings")
    assert default.rows == []
    assert "No rule could rate 1 other error" in default.err
    assert run("export", pairs, "--findings", "--where=-rule:number.value").rows == []
    for choice in ("--all", "--where=severity:unrated", "--where=kind:other"):
        (found,) = run("export", pairs, "--findings", choice).rows
        assert (found["severity"], found["kind"]) == ("unrated", "other")
        assert found["key"]
    assert len(run("export", pairs, "--where", "unrated>0").rows) == 1


def test_a_sheet_takes_a_verdict_on_one(run, pairs, tmp_path):
    sheet = tmp_path / "sheet.csv"
    run("export", pairs, "--findings", "--all", "-o", sheet)
    (row,) = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    sheet.write_text(f"key,verdict\n{row['key']},significant\n")
    assert run("import", pairs, "--sheet", sheet).status == 0
    assert run("export", pairs, "--findings", "--all").rows[0]["verdict"] == "significant"


def test_they_fail_only_their_own_gate_and_the_report_tells_of_them(run, pairs, tmp_path):
    assert run("report", pairs, "--fail-if", "unrated>0").status == 1
    assert run("report", pairs, "--fail-if", "serious_rate>0").status == 0
    for suffix in ("md", "json"):
        run("report", pairs, "-o", tmp_path / f"report.{suffix}")
    first = (tmp_path / "report.md").read_text().partition("What was tested")[0]
    assert "It made 1 other error that no rule could rate." in first
    (system,) = json.loads((tmp_path / "report.json").read_text())["systems"]
    assert (system["findings"]["unrated"], system["top_findings"]) == (1, [])


def test_they_are_counted_but_neither_new_nor_disputed():
    run = analyze_corpus([SAID], {"right": [SAID], "b": [HEARD], "c": [HEARD]})
    assert [row["unrated"] for row in flat_rows(run)] == [0, 1, 1]
    assert flat_figures(run)["b/unrated"] == 1
    assert select(run, "is:suspect", "b").mask.all()
    assert not select(run, "is:new or is:disputed", "b").mask.any()


def test_a_verdict_on_a_row_does_not_speak_for_them(tmp_path):
    hyps = {"a": [f"{HEARD}. Take 50 mg."], "b": [f"{HEARD}. Take 15 mg."]}
    run = analyze_corpus([f"{SAID}. Take 15 mg."], hyps)
    assert [found.severity for found in run.pair(0, 0).findings] == ["critical", "unrated"]
    review = Review(run.corpus, tmp_path / "review.sqlite")
    review.over(run)
    review.judge(0, 0, "no_impact")
    mark = review.mark(0, 0)
    assert mark.is_reviewed
    assert [mark.on(rank).verdict for rank in (0, 1)] == ["no_impact", None]
    assert review.mark(1, 0).is_blank


def test_the_queue_has_them_in_the_order_of_their_rules():
    refs = ["I went to the garden", "I went to the big garden", "I went to the garden"]
    queue = FindingQueue(analyze_corpus(refs, ["I went to the big garden", SAID, HEARD]).scores[0])
    found = [queue[at].finding for at in range(len(queue))]
    places = [list(FINDING_RULES).index(own.rule) for own in found if own.severity == "unrated"]
    assert len(set(places)) > 1
    assert places == sorted(places)

import json
import re

import pytest

from medwer_engine import evaluate, read_corpus, select, summarize
from medwer_engine.stats.costs import Cost

SAID = "Take metformin for {} days."


@pytest.fixture
def steps(write_jsonl):
    """References, then three checkpoints that mishear ever fewer drugs."""
    refs = [{"id": n, "text": SAID.format(n + 2), "rtf": 9} for n in range(30)]
    paths = [write_jsonl("refs.jsonl", refs)]
    for name, wrong in (("early", 30), ("middle", 15), ("late", 0)):
        rows = [
            row | {"text": row["text"].replace("metformin", "melatonin", n < wrong)}
            for n, row in enumerate(refs)
        ]
        rows = [row | {"Latency": n, "cost": "0.5" if n < 4 else ""} for n, row in enumerate(rows)]
        paths.append(write_jsonl(f"{name}.jsonl", rows))
    return paths


def test_tables_keep_the_order_and_show_trends(run, steps):
    def order(text):
        return re.findall(r"^\W*(early|middle|late)  ", text, re.MULTILINE)[:6]

    ranked = run("report", *steps, "--jobs", 1).out
    given = run("report", *steps, "--jobs", 1, "--in-order").out
    assert order(ranked) == ["late", "middle", "early"] * 2
    assert order(given) == ["early", "middle", "late"] * 2
    assert "Trend" not in ranked
    assert re.search(r"WER +20.0% +0.0% +-20.00 +better +█[▄▅]▁", given)
    assert re.search(r"early +14.5 +≥2 \(4 of 30\)", given)


def test_the_brief_has_the_order_the_trend_and_the_costs(run, steps):
    ranked = run("report", *steps, "--jobs", 1, "--brief").out
    given = run("report", *steps, "--jobs", 1, "--brief", "--in-order").out
    assert re.findall(r"\| (early|middle|late) ", ranked) == ["late", "middle", "early"]
    assert re.findall(r"\| (early|middle|late) ", given) == ["early", "middle", "late"]
    assert ("Trend" in ranked, "Trend" in given) == (False, True)
    assert "| 14.5 | ≥2 (4 of 30) |" in ranked
    assert "metformin" not in given


def test_json_has_costs_and_trends(run, steps, tmp_path):
    study, output = tmp_path / "study.toml", tmp_path / "report.json"
    study.write_text(
        'references = "refs.jsonl"\nin_order = true\n[systems.a]\npath = "late.jsonl"\nrtf = 0.2\n'
        'latency = 99\n[systems.b]\npath = "early.jsonl"\n'
    )
    assert run("report", study, "--jobs", 1, "-o", output).status == 0
    record = json.loads(output.read_text())
    a, b = record["systems"]
    assert a["latency"] == {"value": 14.5, "aggregate": "median", "rows": 30, "of_rows": 30}
    assert a["cost"] == {"value": 2, "aggregate": "total", "rows": 4, "of_rows": 30}
    assert (a["rtf"]["value"], a["rtf"]["aggregate"], b["rtf"]) == (0.2, "study", None)
    wer = record["trends"][0]
    assert (wer["values"], wer["change"]["difference"], wer["change"]["better"]) == (
        [0, 0.2],
        0.2,
        "a",
    )


def test_a_filter_narrows_costs(steps):
    scored = evaluate(read_corpus(steps))
    costs = summarize(scored, select(scored, "Latency<3").mask).costs
    assert costs["late"] == {"latency": Cost(1, "median", 3, 3), "cost": Cost(1.5, "total", 3, 3)}


def test_whose_field_it_is_in_a_table_of_both_sides(write_jsonl):
    def costs(rows):
        return summarize(evaluate(read_corpus(write_jsonl("t.jsonl", rows)))).costs

    rows = [{"id": n, "ref": SAID.format(n), "hyp": SAID.format(n), "cost": 1} for n in range(3)]
    assert costs(rows) == {"t": {"cost": Cost(3, "total", 3, 3)}}
    assert not any(costs([row | {"hyp_b": row["hyp"]} for row in rows]).values())
    long = [row | {"system": "a"} for row in rows]
    long += [row | {"system": "b", "cost": row["id"]} for row in rows]
    assert [own["cost"] for own in costs(long).values()] == [Cost(3, "total", 3, 3)] * 2

import csv
import json
import re
from pathlib import Path

import medwer.cli
import pytest

from medwer_engine import Review, evaluate, read_corpus


def report(run, tmp_path, *arguments):
    assert run("report", *arguments, "-o", tmp_path / "r.json").status == 0
    return json.loads((tmp_path / "r.json").read_text())


@pytest.mark.parametrize("options", [[], ["--no-fold-numbers"]])
def test_score_prints_what_medwer_prints(run, clinic, capsys, options):
    named = ["--refs", clinic[0], "--hyps", clinic[1], *options]
    medwer.cli.main(["score", *named])
    expected = capsys.readouterr().out
    assert run("score", *named) == run("score", clinic[0], *options, clinic[1]) == (0, expected, "")


@pytest.mark.parametrize(
    "command", [[], ["score"], ["report"], ["export", "--all"], ["terms", "normalize"]]
)
def test_every_command_takes_the_demo(run, command):
    result = run(*command, "--demo")
    assert (result.status, bool(result.out)) == (0, True)


def test_without_a_terminal_the_explorer_prints_the_report(run, clinic):
    assert run(*clinic) == run("report", *clinic)


@pytest.mark.parametrize("suffix", ["txt", "md", "html"])
def test_golden_reports(run, clinic, tmp_path, golden, suffix):
    review = Review(read_corpus(clinic))
    review.judge(0, 0, "significant")
    review.annotate(0, 0, "Tell the pharmacist")
    run("report", *clinic[:3], "-o", tmp_path / f"r.{suffix}")
    text = (tmp_path / f"r.{suffix}").read_text(encoding="utf-8")
    golden(f"report.{suffix}", re.sub("(lexicon|languages): [0-9a-f]{64}", r"\1: HASH", text))


def test_the_json_report(run, clinic, tmp_path):
    record = report(run, tmp_path, *clinic)
    alpha, _, gamma = record["systems"]
    assert (alpha["name"], alpha["wer"], gamma["sem_wer"]) == ("alpha", 6 / 31, 0)
    assert {"medical_wer", "kw_wer", "weighted_cer", "drug_recall", "top_findings"} <= set(alpha)
    gap = record["comparisons"][len(record["comparisons"]) // 3]
    assert (gap["a"], gap["b"], gap["metric"], gap["difference"]) == (
        "alpha",
        "gamma",
        "wer",
        6 / 31,
    )
    assert gap["low"] < gap["difference"] < gap["high"]
    assert record["resampling"]["unit"] == "consultation"
    assert len(record["settings"]["hashes"]["terms"]) == 64
    filtered = report(run, tmp_path, *clinic, "--where", "speaker:doctor", "--group-by", "id")
    assert (filtered["systems"][0]["utterances"], filtered["resampling"]["unit"]) == (
        4,
        "utterance",
    )


def test_an_export_row(run, clinic):
    Review(read_corpus(clinic)).flag(0, [0, 6])
    row, skipped = run("export", *clinic).rows
    assert (row["id"], row["system"], row["fields"]["speaker"]) == ("u1", "alpha", "patient")
    assert row["review"] == {"flagged": True, "verdict": None, "note": "", "stale": False}
    assert (row["protocol"]["edits"], row["semantic"]["errors"]) == (1, 1)
    (finding,) = row["findings"]
    assert (finding["kind"], finding["severity"]) == ("drug", "critical")
    assert row["hyp"][slice(*finding["hyp_span"])] == "melatonin"
    (match,) = [step for step in row["alignment"] if step["type"] == "match"]
    assert (row["hyp"][slice(*match["hyp_span"])], match["rule"]) == ("five hundred", "quantity")
    assert row["protocol_terms"][0]["ref_span"] == [7, 16]
    assert row["settings"]["versions"]["whisper-normalizer"] == "0.1.12"
    assert skipped["protocol"] is None


def test_export_chooses_rows(run, clinic, tmp_path):
    nothing = run("export", *clinic)
    assert (nothing.out, "No row is flagged" in nothing.err) == ("", True)
    assert len(run("export", *clinic, "--all").rows) == 24
    assert [row["system"] for row in run("export", *clinic, "--where", "kind:number").rows] == [
        "alpha",
        "beta",
    ]
    run("export", *clinic[:2], "--all", "-o", tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["missed_terms"], rows[0]["speaker"], rows[6]["edits"]) == (
        "metformin",
        "patient",
        "",
    )


def test_accepted_equivalences_rescore_are_named_and_export_as_a_glm(run, clinic, tmp_path):
    before = report(run, tmp_path, *clinic)["systems"][0]
    corpus = read_corpus(clinic)
    Review(corpus).accept(("surgery", "clinic"), 0, 5, evaluate(corpus))
    after = report(run, tmp_path, *clinic)
    assert (
        after["systems"][0]["counts"]["sem_wer"]["part"] == before["counts"]["sem_wer"]["part"] - 2
    )
    assert after["systems"][0]["wer"] == before["wer"]
    assert "surgery = clinic" in run("report", *clinic).out
    run("export", *clinic, "--rules", "-o", tmp_path / "own.glm")
    options = "--glm", tmp_path / "own.glm", "--review", tmp_path / "none"
    assert (
        report(run, tmp_path, *clinic, *options)["systems"][0]["sem_wer"]
        == after["systems"][0]["sem_wer"]
    )


def test_own_lists(run, write_jsonl, tmp_path):
    pairs = write_jsonl("p.jsonl", [{"ref": "Take Zorblex now", "hyp": "take sore blacks now"}])
    (tmp_path / "typed.txt").write_text("Zorblex\n")
    assert run("score", pairs, "--terms", tmp_path / "typed.txt").status == 2
    (tmp_path / "terms.txt").write_text(run("terms", "normalize", tmp_path / "typed.txt").out)
    assert run("score", pairs, "--terms", tmp_path / "terms.txt").rows[0]["medical_wer"] == 1
    (tmp_path / "lexicon.csv").write_text("Zorblex,drug\n")
    (row,) = run("export", pairs, "--all", "--lexicon", tmp_path / "lexicon.csv").rows
    assert [finding["kind"] for finding in row["findings"] if finding["kind"] != "other"] == [
        "drug"
    ]


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        *[("wer>0.1", 1), ("wer>25%", 0), ("critical>0", 1), ("drug_recall < 0.5", 1)],
        *[("wer>0.5 or critical>0", 1), ("test_recall<0.5", 1), ("wer>8", 2), ("wre>0.1", 2)],
        *[("wer", 2), ("wer>", 2), ("", 2), ("worse", 2)],
    ],
)
def test_thresholds(run, clinic, gate, status):
    result = run("report", *clinic[:2], "--fail-if", gate)
    assert (result.status, "Gate failed" in result.err) == (status, status == 1)


def test_a_gate_on_no_rows_fails(run, clinic):
    assert run("report", *clinic, "--where", "speaker:nurse", "--fail-if", "critical>0").status == 1


def test_four_recordings_are_too_few_for_a_verdict(run, clinic):
    assert "There is too little data to compare WER" in run("report", *clinic).out


def test_references_in_the_wrong_place_are_pointed_out(run, clinic):
    assert "refs.jsonl is scored as a system" in run("score", clinic[1], clinic[0]).err


def test_a_significantly_worse_candidate_fails_the_gate(run, clinic):
    refs, alpha, _, gamma = clinic
    options = "--group-by", "utterance", "--fail-if"
    assert run("report", refs, gamma, alpha, *options, "worse").status == 1
    assert run("report", refs, gamma, alpha, *options, "worse:test_recall").status == 1
    assert run("report", refs, alpha, gamma, *options, "worse").status == 0


@pytest.mark.parametrize(
    ("gate", "status"), [("worse:drug_recall", 1), ("worse:wer,kw_wer", 1), ("worse", 0)]
)
def test_worse_fails_on_a_named_metric_with_nothing_to_measure(run, write_jsonl, gate, status):
    rows = [{"id": n, "text": "see you soon"} for n in range(6)]
    result = run("report", *(write_jsonl(f"{n}.jsonl", rows) for n in "rab"), "--fail-if", gate)
    assert (result.status, "to be measured on" in result.err) == (status, status == 1)


def test_findings_name_their_rule(run, clinic, tmp_path):
    (row,) = run("export", *clinic[:2], "--where", "rule:number").rows
    rule = row["findings"][0]["rule"]
    alpha = report(run, tmp_path, *clinic[:2])["systems"][0]
    assert alpha["findings_by_rule"][rule] == alpha["findings_by_kind"]["number"]
    assert rule in [finding["rule"] for finding in alpha["top_findings"]]


@pytest.mark.parametrize(
    "output",
    ["score", "r.txt", "r.md", "r.html", "r.svg", "r.json", "e.jsonl", "e.csv", "e.md", "e.html"],
)
def test_every_output_says_how_many_pairs_were_special(run, write_jsonl, tmp_path, output):
    refs = write_jsonl(
        "r.jsonl", [{"id": 1, "text": "दिल"}, {"id": 2, "text": "x"}, {"id": 3, "text": "y"}]
    )
    hyps = write_jsonl("h.jsonl", [{"id": 1, "text": "दाल"}, {"id": 2, "text": "1" * 5000}])
    command = {"s": ["score"], "r": ["report", "-o"], "e": ["export", "--all", "-o"]}[output[0]]
    result = run(
        *command, *[tmp_path / output] * (output != "score"), refs, hyps, "--missing", "skip"
    )
    text = result.err if output == "score" else (tmp_path / output).read_text(encoding="utf-8")
    text = text.replace("&#160;", " ")
    assert "1 pair with Indic script" in text
    assert "1 pair that the normaliser cannot read" in text
    assert "--missing skip" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score"], "give references"),
        (["score", "@0", "@1", "@2"], "one system"),
        (["score", "@0", "absent.jsonl"], "absent.jsonl: No such file"),
        (["report", "@0", "@1", "--jobs", "0"], "--jobs"),
        (["report", "@0", "@1", "--group-by", "ward"], "no field 'ward'"),
        (["report", "@0", "@1", "-o", "r.pdf"], "must end in"),
        (["report", "@0", "@1", "-o", "no/such/r.html"], "there is no folder"),
        (["export", "@0", "@1", "--where", "kind:zzz"], "not one of"),
        (["export", "@0", "@1", "--where", "wer>30"], "write 30% or 0.3"),
        (["report", "@0", "@1", "--fail-if", "wer>30"], "write 30% or 0.3"),
        (["report", "@0", "@1", "--language", "plain english"], "a language code"),
        (["report", "@0", "@1", "--where", "a", "--where", "b"], "--where: can be given only once"),
        (["report", "@0", "@1", "--lexicon", "a", "--lexicon", "b"], "only once"),
        (["export", "@0", "@1", "--where", "wer>"], "needs a value"),
        (["export", "@0", "@1", "--all", "-o", "@1"], "never overwritten"),
        (["export", "@0", "@1", "--review", "@0"], "left as it was"),
    ],
)
def test_bad_usage_gets_one_message(run, clinic, arguments, message):
    before = [Path(path).read_bytes() for path in clinic]
    result = run(*(clinic[int(word[1])] if word[0] == "@" else word for word in arguments))
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert before == [Path(path).read_bytes() for path in clinic]

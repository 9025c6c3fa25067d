"""What the outputs may claim when the references are only the systems' vote."""

import csv
import io
import json
import re

import pytest

from medwer_engine import Review, evaluate, flat_figures, flat_rows, read_draft, summarize
from medwer_engine.evaluation.evaluation import Shortlist
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.review.places import CANNOT_TELL, Places
from medwer_engine.stats.safest import safest
from medwer_engine.stats.significance import Significance
from medwer_tui.cli import main

ROWS = 24
UNSEEN = "that all the systems share are not seen"
BOUNDED = {"serious_rate", "critical_rate", "lost_rate"}


@pytest.fixture
def paths(write_jsonl):
    """Alpha and beta outvote gamma on the side in every row but the last. Model-written."""

    def rows(side):
        texts = [f"Take aspirin for the pain in the {side} knee for {n} days." for n in range(ROWS)]
        return [
            {"id": f"u{n}", "text": text, "ward": "ab"[n % 2]}
            for n, text in enumerate([*texts, "Good morning."])
        ]

    sides = {"alpha": "left", "beta": "left", "gamma": "right"}
    return [write_jsonl(f"{name}.jsonl", rows(side)) for name, side in sides.items()]


@pytest.fixture
def hyps(paths):
    return [word for path in paths for word in ("--hyps", path)]


def settle(paths, words="right", leaving=0):
    """By default the listener finds that gamma alone was right."""
    evaluation = evaluate(read_draft(paths))
    review = Review(evaluation.corpus)
    for place in Places(review.over(evaluation)).all[leaving:]:
        review.settle(place.row, place.span, words)
    return evaluation, review


def test_the_json_report_has_only_what_a_draft_can_show(written, hyps):
    report = json.loads(written("r.json", "report", *hyps))
    assert report["draft"] == {"places": ROWS, "settled": 0, "unclear": 0}
    gamma = report["systems"][2]
    for figures in gamma, report["slices"]["ward"][0]["systems"][2]:
        assert {key for key in METRICS if figures[key] is not None} == BOUNDED
        assert {key for key, counts in figures["counts"].items() if counts} == BOUNDED
        assert not any(figures["intervals"].values())
    assert gamma["protocol"] is gamma["wer_histogram"] is gamma["keywords_by_category"] is None
    assert {own["recall"] for term in report["terms"] for own in term["systems"]} == {None}
    assert {gap["metric"] for gap in report["comparisons"]} == BOUNDED


def test_real_references_are_no_draft(written, paths):
    report = json.loads(written("r.json", "report", *paths))
    assert report["draft"] is None
    assert report["safest"]["names"] == ["beta"]


@pytest.mark.parametrize("where", ["", "ward:b"])
def test_one_open_place_anywhere_withholds_every_winner(written, paths, hyps, where):
    settle(paths, leaving=1)
    report = json.loads(written("r.json", "report", *hyps, "--where", where))
    assert not report["safest"]["is_decided"]
    assert f"1 of {ROWS} places" in report["safest"]["sentence"]
    assert not any(report["best"].values())
    assert not any(gap["better"] for gap in report["comparisons"])
    text = written("r.txt", "report", *hyps)
    assert not re.search("★|leader,|is better on", text)
    assert text.count("No winner is named") == 1


def test_a_gate_that_a_draft_cannot_pass_marks_every_system(paths, hyps, capsys):
    settle(paths)
    assert main(["report", *map(str, hyps), "--fail-if", "critical_rate>900/1000"]) == 1
    text = capsys.readouterr().out
    assert len(re.findall(r"\w  +FAILED  ", text)) == 3
    assert re.search("gamma +FAILED +★", text)


def test_a_listener_overrules_the_majority_without_dispute(written, paths, hyps):
    settle(paths)
    report = json.loads(written("r.json", "report", *hyps))
    assert (report["safest"]["names"], report["safest"]["is_decided"]) == (["gamma"], True)
    serious = report["systems"][0]["serious"]
    assert (serious["raised"], serious["disputed"]) == (ROWS, 0)
    text = " ".join(written("r.txt", "report", *hyps).split())
    assert "gamma is the safest" in text
    assert not re.search("[Dd]isputed|agree against|can be wrong", text)


def test_a_place_counts_as_settled_only_once_it_is_scored(paths):
    evaluation, review = settle(paths)
    assert not summarize(evaluation, review=review).safest.is_decided
    shortlist = Shortlist(review.apply(evaluation).evaluation, [0, 2])
    assert safest(Significance(shortlist)).names == ["gamma"]
    assert not safest(Significance(Shortlist(evaluation, [0, 2]))).is_decided


def test_the_first_page_counts_unclear_places(written, paths, hyps):
    settle(paths, CANNOT_TELL, leaving=ROWS - 2)
    assert "listener: 2, who could not tell at 2" in written("r.md", "report", *hyps)


@pytest.mark.parametrize("is_settled", [False, True])
def test_the_report_opens_with_the_draft_and_shows_no_error_rate(written, paths, hyps, is_settled):
    settle(paths, leaving=0 if is_settled else ROWS)
    text = " ".join(written("r.txt", "report", *hyps).split())
    opening = text.partition("Which system is safest?")[0]
    assert "voted from alpha, beta and gamma" in opening
    assert UNSEEN in opening
    assert "≥" in text
    assert not re.search(r"(?<!Med)[WC]ER(?! and the like are not measured)", text)


@pytest.mark.parametrize(
    ("gate", "is_settled", "reason"),
    [
        ("critical>999", True, "lower bound"),
        ("critical_rate>400/1000", True, "lower bound"),
        ("wer>0.99", True, "not measured"),
        ("worse:wer", True, "not measured"),
        ("worse", False, "Still to settle"),
        ("new_critical>999", False, "Still to settle"),
        ("worse", True, None),
        ("new_critical>0", True, None),
    ],
)
def test_gates(paths, hyps, capsys, gate, is_settled, reason):
    settle(paths, leaving=0 if is_settled else 1)
    assert main(["report", *hyps, "--fail-if", gate]) == (1 if reason else 0)
    assert not reason or reason in capsys.readouterr().err


@pytest.mark.parametrize("gate", ["worse", "new_critical>0"])
def test_a_settled_draft_catches_a_worse_candidate(paths, hyps, capsys, gate):
    settle(paths, "left")
    assert main(["report", *hyps, "--fail-if", gate]) == 1
    assert re.search("Gate failed.*gamma", capsys.readouterr().err)


def test_a_filter_on_an_unmeasured_rate_is_refused(hyps, capsys):
    assert main(["export", *hyps, "--where", "wer>0"]) == 2
    assert "not measured" in capsys.readouterr().err


def test_rows_have_no_counts_of_word_errors(written, paths, hyps):
    row = json.loads(written("rows.jsonl", "export", *hyps, "--all").splitlines()[2])
    assert row["findings"]
    assert row["protocol"] is row["semantic"] is None
    row = next(csv.DictReader(io.StringIO(written("rows.csv", "export", *hyps, "--all"))))
    assert row["edits"] == row["sem_errors"] == "not measured"
    evaluation = evaluate(read_draft(paths))
    row = flat_rows(evaluation, system="gamma")[0]
    assert (row["wer"], row["edits"], row["keywords"], row["critical"]) == (None, None, None, 1)
    assert flat_figures(evaluation, system="gamma").keys() & METRICS.keys() == BOUNDED


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv"])
def test_exported_rows_are_still_a_draft(written, hyps, tmp_path, name):
    written(name, "export", *hyps, "--all")
    assert json.loads(written("r.json", "report", tmp_path / name))["draft"]["places"] == ROWS


def test_an_exported_draft_keeps_what_was_settled(written, paths, hyps, tmp_path):
    settle(paths)
    written("draft.jsonl", "export", *hyps, "--references")
    again = "report", tmp_path / "draft.jsonl", *paths[1:], "--review", tmp_path / "new.sqlite"
    text = written("r.md", *again)
    assert "gamma is the safest" in text
    assert "voted from beta" not in text


@pytest.mark.parametrize("option", ["--all", "--findings", "--keyterms"])
def test_exports_say_what_is_not_seen(hyps, capsys, option):
    assert main(["export", *hyps, option]) == 0
    assert UNSEEN in capsys.readouterr().err


@pytest.mark.parametrize(("systems", "ending"), [(1, "needs two."), (2, "from them.")])
def test_inspect_calls_nothing_the_references(hyps, capsys, systems, ending):
    assert main(["inspect", *hyps[: 2 * systems]]) == 0
    shown = capsys.readouterr().out
    assert len(re.findall("^  system ", shown, re.MULTILINE)) == systems
    assert "references" not in shown
    assert shown.rstrip().endswith(ending)

"""The sample, and the estimates that verdicts on it give. Model-written."""

import json
import random

import pytest

from medwer_engine.stats.audit import CONFIRMING, Judged, estimate

CHANGES = {
    "critical": ("Take {} mg of ramipril.", "Take {} g of ramipril."),
    "major": ("I have had a cough for {} days.", "I have had a cough for days."),
    "unrated": ("We drove to room {} after lunch.", "We danced to room {} after lunch."),
}


@pytest.fixture
def given(write_jsonl):
    """Sixty errors of each severity. System b has only every tenth of them."""
    pairs = [(a.format(n), b.format(n)) for n in range(2, 62) for a, b in CHANGES.values()]
    sides = {
        "refs": [said for said, _ in pairs],
        "a": [heard for _, heard in pairs],
        "b": [pair[n % 10 == 0] for n, pair in enumerate(pairs)],
    }
    return [
        write_jsonl(f"{name}.jsonl", [{"id": f"u{n}", "text": t} for n, t in enumerate(texts)])
        for name, texts in sides.items()
    ]


def sheet(run, given, size):
    return run("export", *given, "--findings", "--blind", "--sample", size).rows


def report(run, given, tmp_path, write_jsonl, rows):
    result = run("import", *given, "--sheet", write_jsonl("sheet.jsonl", rows))
    assert result.status == 0, result.err
    run("report", *given, "-o", tmp_path / "r.json")
    return json.loads((tmp_path / "r.json").read_text())


def truth(row):
    return row | {"verdict": "no impact" if "cough" in row["ref_context"] else "significant"}


def test_a_larger_sample_holds_a_smaller_and_half_is_critical(run, given):
    small, large = sheet(run, given, 20), sheet(run, given, 61)
    assert {row["key"] for row in small} < {row["key"] for row in large}
    assert (len(small), len(large)) == (20, 61)
    assert sum("ramipril" in row["ref_context"] for row in large) == 30
    assert not {"severity", "system"} & large[0].keys()
    assert sheet(run, [given[0], given[2], given[1]], 61) == large
    shown = run("export", *given, "--findings", "--where", "is:sample").rows
    assert len({row["key"].partition("-")[0] for row in shown}) == 150


@pytest.mark.parametrize("done", [60, 30])
def test_the_estimates_hold_the_truth_and_decide(run, given, tmp_path, write_jsonl, done):
    result = report(run, given, tmp_path, write_jsonl, map(truth, sheet(run, given, 60)[:done]))
    audit = result["systems"][0]["audit"]
    assert audit["confirmed"]["low"] <= 120 == audit["confirmed"]["estimate"]
    assert audit["missed"]["estimate"] == 60 == audit["missed"]["high"]
    assert "people's verdicts" in result["safest"]["sentence"]
    assert result["safest"]["names"] == ["b"] or done == 30


def test_easy_cases_first_give_no_audit(run, given, tmp_path, write_jsonl):
    easy = [row for row in sheet(run, given, 180) if "cough" in row["ref_context"]]
    result = report(run, given, tmp_path, write_jsonl, map(truth, easy))
    assert result["systems"][0]["audit"] is None


def test_corrections_do_not_thin_the_sample(run, given, tmp_path, write_jsonl):
    """Were the corrected ones left out of it, the rest would all seem significant."""
    rows = [truth(row) for row in sheet(run, given, 60)]
    doses = [row for row in rows if "ramipril" in row["ref_context"]]
    for row in doses[::2]:
        row |= {"verdict": "", "correction": row["hyp"]}
    audit = report(run, given, tmp_path, write_jsonl, rows)["systems"][0]["audit"]
    assert audit["confirmed"]["estimate"] == pytest.approx(30 + 60, abs=5)


def test_unsure_neither_clears_nor_confirms(run, given, tmp_path, write_jsonl):
    rows = [row | {"verdict": "Can’t tell"} for row in sheet(run, given, 180)]
    system = report(run, given, tmp_path, write_jsonl, rows)["systems"][0]
    assert (system["audit"]["confirmed"]["low"], system["audit"]["confirmed"]["high"]) == (0, 180)
    assert system["counts"]["critical_rate"]["part"] == 60


def test_intervals_cover_rare_harms_beside_flattering_verdicts():
    rng, covered = random.Random(2), 0
    for _ in range(200):
        strata, true = [], 0
        for size, chance, run in (20, 0.1, 10), (150, 0.03, 15), (900, 0.01, 30):
            real = ["minor" if rng.random() < chance else "no_impact" for _ in range(size)]
            kept = real[:run] + [v if v == "no_impact" else "unreviewed" for v in real[run:]]
            strata.append(Judged("major", kept, [], [*kept, "unreviewed"].index("unreviewed")))
            true += real.count("minor")
        result = estimate(strata, CONFIRMING)
        covered += result.low <= true <= result.high
    assert covered >= 0.93 * 200


@pytest.mark.parametrize(
    ("verdict", "stands"), [("significant", "significant"), ("no impact", None)]
)
def test_only_a_confirming_verdict_follows_a_corrected_finding(run, write_jsonl, verdict, stands):
    texts = {"refs": "You can take today.", "a": "You can take pyrazinamide today."}
    given = [write_jsonl(f"{name}.jsonl", [{"id": "u", "text": texts[name]}]) for name in texts]
    (found,) = run("export", *given, "--findings").rows
    row = {"key": found["key"], "verdict": verdict, "correction": "Piriton"}
    run("import", *given, "--sheet", write_jsonl("sheet.jsonl", [row]))
    (found,) = run("export", *given, "--findings").rows
    assert (found["ref"], found["verdict"]) == ("Piriton", stands)

"""What the first page says of gates, the study and people's verdicts. Model-written."""

import re
from dataclasses import replace

import pytest

from medwer_engine import Review, evaluate, read_corpus, read_draft
from medwer_engine.stats.audit import Audit, Estimate
from medwer_engine.stats.study import GateResult, Study
from medwer_tui.report.outputs import summarize_where, write_report
from medwer_tui.view.estimates import harm_sentence, rules_sentence

SAID = "Take {} mg of ramipril. Mind the step."
HEARD = "Take {} g of ramipril. Mind the stop."


@pytest.fixture
def paths(write_jsonl):
    texts = {"refs": SAID, "a": HEARD, "b": SAID}
    return [
        write_jsonl(f"{name}.jsonl", [{"id": n, "text": text.format(n)} for n in range(2, 14)])
        for name, text in texts.items()
    ]


def page(tmp_path, corpus, verdicts=(), suffix="txt", **extra):
    evaluation, review = evaluate(corpus), Review(corpus, None, "Dr Rao")
    for row, finding, verdict in verdicts:
        review.judge(0, row, verdict, finding)
    summary, mask = summarize_where(evaluation, review, "", None)
    write_report(
        path := tmp_path / f"r.{suffix}", evaluation, replace(summary, **extra), review, mask
    )
    return " ".join(path.read_text(encoding="utf-8").partition("The figures ─")[0].split())


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (
            (14, 9, 60),
            "about 14 errors that could change care in 55 consultations (likely 9 to 60)",
        ),
        ((14, 9, 60), "about one for every four consultations"),
        ((83, 19, 269), "about 1.5 for each consultation"),
        ((3, 3, 3), "a made 3 errors that could change care in 55 consultations, about one"),
        ((0.4, 0, 5), "about 1 error that"),
        ((0, 0, 41), "was found in 55 consultations, but there may be up to 41."),
    ],
)
def test_an_estimate_in_words(count, expected):
    audit = Audit(*[Estimate(*count)] * 3, 50, 900)
    assert expected in harm_sentence("a", audit, 55, "consultation")


@pytest.mark.parametrize(
    ("missed", "expected"),
    [(40, "about 6 in 10"), (1, "nearly all"), (100, "few or none"), (0, "missed up to 120")],
)
def test_what_the_rules_had_raised(missed, expected):
    audit = Audit(Estimate(100, 50, 200), Estimate(0, 0, 9), Estimate(missed, 0, 120), 50, 900)
    assert expected in rules_sentence(audit)


def test_it_says_whose_counts_they_are(tmp_path, paths):
    text = page(tmp_path, read_corpus(paths))
    assert re.search("the rules' alone.*--sample 150.*Nobody has judged", text)
    text = page(tmp_path, read_corpus(paths), [(row, 0, "minor") for row in range(12)])
    assert "cannot yet be estimated for a: no random sample of its unrated errors" in text
    assert ("Dr Rao (12 errors)" in text, "What people found" in text) == (True, False)
    text = page(tmp_path, read_corpus(paths), [(row, 1, "significant") for row in range(12)])
    assert re.search("a made 12 errors that could change care.*Which system is safest", text)
    assert "about 5 in 10 of the confirmed" in text
    assert ("Missed by the rules" in text, "rules' alone" in text) == (True, False)


def test_finding_none_is_no_all_clear_and_a_draft_hides_shared_errors(tmp_path, paths):
    verdicts = [(row, finding, "no_impact") for row in range(12) for finding in (0, 1)]
    text = page(tmp_path, read_draft([paths[1], paths[0], paths[2]]), verdicts)
    found = text.partition("What people found")[2].partition("Which system")[0]
    assert re.search("no all-clear.*share are not seen", found)


@pytest.mark.parametrize("suffix", ["txt", "md", "html"])
def test_a_failed_gate_comes_before_the_safest(tmp_path, paths, suffix):
    gates = [
        GateResult("wer>0.9", True, "Low.", []),
        GateResult("worse", False, "Why " * 99 + "end.", []),
    ]
    study = Study("Pilot", "Northfield", "May", "GP notes", "Typed twice", {"a": {"version": "3"}})
    text = page(tmp_path, read_corpus(paths), suffix=suffix, gates=gates, study=study)
    order = "Pilot", "Northfield", "May", "1 of 2 FAILED", "Why", "Passed", "b is the safest"
    rest = "GP notes", r"a \(version 3\)", "Typed twice", "Signature", "Why end"
    assert re.search(".*".join([*order, *rest]), text)


def test_a_disputed_example_is_not_first_even_if_judged_significant(tmp_path, write_jsonl):
    said = "Take metformin.", "It is the left knee."
    sides = {"refs": said, "a": ("Take melatonin.", "It is the right knee.")}
    sides |= dict.fromkeys("bc", ("Take melatonin.", said[1]))
    paths = [
        write_jsonl(f"{name}.jsonl", [{"id": n, "text": text} for n, text in enumerate(texts)])
        for name, texts in sides.items()
    ]
    text = page(tmp_path, read_corpus(paths), [(0, 0, "significant")])
    assert re.search("right knee.*melatonin.*Disputed", text)

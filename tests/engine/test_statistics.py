import random

import numpy as np
import pytest
from measure_statistics import Simulation

from medwer_engine import analyze_corpus, evaluate, read_corpus, summarize
from medwer_engine.evaluation.metrics import METRICS
from medwer_engine.records import summary_record
from medwer_engine.stats.intervals import Moments, Z, gap_intervals, rate_intervals, student
from medwer_engine.stats.permutation_test import real_gaps
from medwer_engine.stats.safest import safest
from medwer_engine.stats.significance import Significance
from medwer_engine.stats.slices import served_worst, slices

WER = METRICS["wer"]
DOSE, WRONG_DOSE = "Take two tablets of warfarin.", "Take ten tablets of warfarin."


def clustered(order=list):
    """One system is far worse in 2 recordings of 20, and the same elsewhere."""
    rows = order((n // 20, n) for n in range(400))
    refs = ["the cat sat down"] * 400
    bad = ["a dog ran off" if recording < 2 else refs[0] for recording, _ in rows]
    fields = [{"Recording": recording} for recording, _ in rows]
    return analyze_corpus(refs, {"good": refs, "bad": bad}, fields)


def test_whole_recordings_are_resampled_by_default():
    scored = clustered()
    by_recording, by_utterance = Significance(scored), Significance(scored, group_by="utterance")
    assert (by_recording.resampling.unit, by_recording.resampling.units) == ("Recording", 20)
    wide, narrow = by_recording.compare(0, 1, WER), by_utterance.compare(0, 1, WER)
    assert wide.difference == narrow.difference == pytest.approx(-0.1)
    assert (wide.better, narrow.better) == (None, "good")
    assert wide.low < narrow.low < narrow.high < wide.high


def test_intervals_do_not_depend_on_the_order_of_rows():
    shuffled = clustered(lambda rows: random.Random(1).sample(list(rows), 400))
    assert Significance(shuffled).compare(0, 1, WER) == Significance(clustered()).compare(0, 1, WER)


def test_pooling_many_units_keeps_the_interval():
    size = 6_000
    scored = analyze_corpus(["cat"] * size, ["dog" if n % 5 else "cat" for n in range(size)])
    low, high = Significance(scored).interval(0, WER)
    assert high - low == pytest.approx(2 * 1.96 * (0.8 * 0.2 / size) ** 0.5, rel=0.1)


def test_a_gap_on_a_handful_of_units_is_never_called_real():
    scored = analyze_corpus(["cat"] * 3, {"good": ["cat"] * 3, "bad": ["dog"] * 3})
    assert Significance(scored).compare(0, 1, WER).better is None


def test_one_drug_mention_shows_nothing():
    refs = ["I take warfarin", *["hello there"] * 19]
    scored = analyze_corpus(refs, {"good": refs, "bad": ["I take water", *refs[1:]]})
    gap = Significance(scored).compare(0, 1, METRICS["drug_recall"])
    assert (gap.difference, gap.low, gap.better, gap.enough_data) == (1, None, None, False)


def counts(random, shape):
    """Errors and words by unit, where units differ in size and in how hard they are."""
    words = np.broadcast_to(random.randint(200, 2_000, shape[-1]), shape).astype(float)
    return random.poisson(words * random.gamma(4, 0.01 / 4, shape)).astype(float), words


@pytest.mark.parametrize(("units", "systems"), [(5, 2), (7, 2), (9, 5), (40, 3)])
def test_equal_systems_seldom_have_a_winner(units, systems):
    random = np.random.RandomState(units)
    every = np.ones((6, systems, systems), bool)
    wins = [real_gaps(*counts(random, (6, systems, units)), every).any() for _ in range(200)]
    assert np.mean(wins) <= (0.08 if units > 5 else 0)


@pytest.mark.parametrize("units", [3, 5, 12, 55])
def test_intervals_hold_the_truth(units):
    random = np.random.RandomState(units)
    low, high = rate_intervals(Moments.of(*counts(random, (2_000, units))), False)
    assert 0.93 <= np.mean((low <= 0.01) & (high >= 0.01)) < 1
    gaps = np.array([gap_intervals(*counts(random, (2, units)), False) for _ in range(1_000)])
    low, high = gaps[:, :, 0, 1].T
    assert 0.93 <= np.mean((low <= 0) & (high >= 0)) < 1


def test_students_t_is_close_and_never_too_small():
    exact = np.array([4.303, 2.776, 2.228, 2.009])
    assert np.all(abs(student(Z, np.array([2, 4, 10, 50])) / exact - 1.02) <= 0.021)


def test_no_finding_is_not_a_rate_of_nothing():
    low, high = Significance(analyze_corpus([DOSE] * 200, [DOSE] * 200)).interval(
        0, METRICS["critical_rate"]
    )
    assert (low, high) == pytest.approx((0, 3.7 / 1_000), rel=0.05)


def doses(size, **wrong):
    hyps = {name: [WRONG_DOSE] * n + [DOSE] * (size - n) for name, n in wrong.items()}
    return Significance(analyze_corpus([DOSE] * size, hyps))


def test_a_star_for_all_that_cannot_be_told_from_the_best():
    significance = doses(40, bad=30, close=3, best=1)
    assert significance.best(WER) == safest(significance).names == ["best", "close"]


@pytest.mark.parametrize(
    ("size", "wrong", "is_decided", "words"),
    [
        (40, {"a": 30, "b": 1}, True, "b is the safest on this evidence"),
        (40, {"a": 4, "b": 1}, False, "To tell b from a would take more"),
        (40, {"a": 1, "b": 1}, False, "would hardly tell a from b"),
        (4, {"a": 4, "b": 0}, False, "fewer than 6 utterances"),
        (40, {"a": 0}, False, "One system"),
    ],
)
def test_the_safest_system(size, wrong, is_decided, words):
    verdict = safest(doses(size, **wrong))
    assert (verdict.is_decided, words in verdict.sentence) == (is_decided, True)


def test_nobody_is_safest_in_a_language_that_is_not_checked():
    scored = analyze_corpus(["я болен"] * 9, {"a": ["я болен"] * 9, "b": ["да"] * 9})
    assert "no speech that could be checked" in safest(Significance(scored)).sentence


def accents(rates, speakers):
    """Ten rows a speaker, of which some come back empty."""
    draw = random.Random(0).random
    fields = [
        {"accent": accent, "speaker": f"{accent}{n}"}
        for accent, count in zip(rates, speakers, strict=True)
        for n in range(count)
        for _ in range(10)
    ]
    refs = ["the cat sat down"] * len(fields)
    return analyze_corpus(refs, [refs[0] * (draw() > rates[f["accent"]]) for f in fields], fields)


def test_speakers_are_the_unit_where_no_field_names_recordings():
    record = summary_record(summarize(accents({"x": 0.1, "y": 0.1}, (6, 6))))
    assert (record["resampling"]["unit"], record["resampling"]["units"]) == ("speaker", 12)
    [own] = record["slices"]["accent"][0]["systems"]
    assert (own["units"], own["differs"]) == (6, [])
    assert own["intervals"]["wer"][0] < own["wer"] < own["intervals"]["wer"][1]


def test_an_accent_that_is_served_worse_differs_unless_it_is_one_speaker():
    scored = accents({"x": 0.05, "y": 0.05, "far": 0.6, "lone": 1}, (20, 20, 8, 1))
    parts = {part.value: part for part in slices(scored, "accent")}
    lone, far = parts["lone"], parts["far"]
    assert (lone.speakers, lone.is_small, lone.systems[0].empty) == (1, True, 10)
    assert (lone.systems[0].differs, "wer" in far.systems[0].worse) == ([], True)
    [sentence] = served_worst(list(parts.values()), "accent", scored.names)
    assert "serves accent 'far' worst" in sentence


def test_one_speaker_in_many_recordings_stands_for_no_accent():
    fields = [
        {"recording": n // 2, "accent": "lone" if n < 40 else "x", "speaker": max(n // 2, 19)}
        for n in range(120)
    ]
    scored = analyze_corpus(["cat"] * 120, ["dog"] * 40 + ["cat"] * 80, fields)
    parts = slices(scored, "accent")
    assert [(part.units, part.speakers, part.systems[0].worse) for part in parts] == [
        (40, 40, []),
        (20, 1, []),
    ]
    [sentence] = served_worst(parts, "accent", scored.names)
    assert ("'lone'" in sentence, "Too small to judge: 1 of 2" in sentence) == (False, True)


def far_and_near(field, people, recordings=False):
    """Every row of the far accent is wrong. Each accent has so many people."""
    fields = [
        {"accent": accent, field: f"{accent}{n % people}"}
        | ({"recording": f"{accent}{n // 2}"} if recordings else {})
        for accent in ("near", "far")
        for n in range(80)
    ]
    return analyze_corpus(["cat"] * 160, ["cat"] * 80 + ["dog"] * 80, fields)


@pytest.mark.parametrize("field", ["user_ids", "User IDs", "SPEAKER_IDS", "talker"])
@pytest.mark.parametrize("people", [4, 20])
def test_speakers_are_known_by_their_usual_names(field, people):
    far, _ = slices(far_and_near(field, people), "accent")
    assert (far.value, far.speakers, bool(far.systems[0].worse)) == ("far", people, people > 4)


@pytest.mark.parametrize("recordings", [False, True])
def test_no_slice_is_tested_where_no_speaker_is_known(recordings):
    scored = far_and_near("voice", 20, recordings)
    parts = slices(scored, "accent")
    assert not any(part.is_tested or part.systems[0].differs for part in parts)
    assert "No field names the speakers" in served_worst(parts, "accent", scored.names)[0]
    assert slices(scored, "accent", group_by="voice")[0].systems[0].worse


def test_many_recordings_of_one_bad_speaker_do_not_condemn_an_accent():
    people = ["far0"] * 120 + [f"far{n}" for n in range(1, 6)] * 2
    people += [f"near{n}" for n in range(20)] * 6
    fields = [
        {"recording": n // 2, "accent": name[:3], "speaker_id": name}
        for n, name in enumerate(sorted(people))
    ]
    hyps = ["dog"] * 120 + ["cat"] * 130
    far, _ = slices(analyze_corpus(["cat"] * 250, hyps, fields), "accent")
    assert (far.is_tested, far.systems[0].worse) == (True, [])


def test_primock57_vendors(shared):
    folder = shared / "corpora/primock57/consultations"
    files = [folder / f"{name}.jsonl" for name in ("refs", "deepgram", "gemini-3-flash")]
    significance = Significance(evaluate(read_corpus(files)))
    gaps = [
        significance.compare(0, 1, METRICS[key]) for key in ("wer", "drug_recall", "medical_wer")
    ]
    assert [gap.better for gap in gaps] == ["deepgram", "gemini-3-flash", None]


def test_a_note_is_no_slice():
    fields = [
        {"note": f"Mrs {n} is a 65-year-old with a long history of anemia", "ward": n} for n in "ab"
    ]
    assert list(summarize(analyze_corpus(["a"] * 2, ["b"] * 2, fields)).slices) == ["ward"]


def test_the_simulation_finds_no_winner_among_copies_of_one_system():
    refs = [f"Take {dose} mg of warfarin tonight." for dose in range(1, 21)]
    hyps = [ref.replace("1", "7") for ref in refs]
    simulation = Simulation(analyze_corpus(refs, {"a": hyps, "b": hyps}), trials=3)
    assert simulation.equal_systems(12, 2)[0] == 0
    assert simulation.false_slices(12, 2) == 0
    assert simulation.coverage(12)[0].min() > 0

import pytest

from medwer_engine import Scorer, analyze, analyze_corpus, select, summarize
from medwer_engine.evaluation.consensus import heard_at, suspicions
from medwer_engine.records import summary_record
from medwer_engine.stats.queue import FindingQueue


def test_the_summary_agrees_with_the_protocol_and_with_each_pair(evaluation):
    alpha, system = summarize(evaluation).systems[0], evaluation.corpus.systems[0]
    expected = Scorer().corpus(system.refs, system.hyps)
    assert alpha.figures.rates["wer"].value == expected["wer"]
    assert alpha.figures.rates["medical_wer"].value == expected["medical_wer"]
    pairs = [evaluation.pair(0, row) for row in range(len(evaluation))]
    assert alpha.figures.rates["sem_wer"].part == sum(pair.semantic.errors for pair in pairs)
    assert sum(alpha.figures.findings.values()) == sum(len(pair.findings) for pair in pairs)
    assert sum(band.utterances for band in alpha.wer_histogram) == expected["utts"]
    assert alpha.protocol == {"substitutions": 6, "deletions": 0, "insertions": 0, "skipped": 1}


def test_terms_changes_and_slices(evaluation):
    summary = summarize(evaluation)
    metformin = next(row for row in summary.terms if row.term == "metformin")
    assert [tally.recall for tally in metformin.systems] == [0, 1, 1]
    assert metformin.systems[0].heard_as == {"melatonin": 1}
    assert summary.changes[0].utterances == {"fixed": 5, "better": 0, "worse": 0, "broken": 2}
    assert ("metformin", 1, 0) in [(c.term, c.fixed, c.broken) for c in summary.changes[0].terms]
    assert summary.systems[0].confusions[0].count == 2
    for part in summary.slices["speaker"]:
        mask = select(evaluation, f"speaker={part.value}").mask
        for own, system in zip(part.systems, summarize(evaluation, mask).systems, strict=True):
            assert vars(own).items() >= vars(system.figures).items()
            assert own.intervals["wer"] == pytest.approx(system.intervals["wer"])


def test_no_rows_give_null_rates(evaluation):
    record = summary_record(summarize(evaluation, select(evaluation, "wer>900%").mask))
    assert record["systems"][0]["wer"] is None
    assert record["comparisons"][0]["difference"] is None


def test_most_systems_can_outvote_the_reference(evaluation):
    pairs = evaluation.pairs(3)
    (suspect,) = suspicions(pairs)
    assert list(suspect.steps) == [0, 1]
    heard = [pair.hyp[slice(*heard_at(pair.semantic, *suspect[:2]))] for pair in pairs]
    assert heard == ["two", "two", "three"]
    assert suspicions(pairs[:2]) == suspicions(evaluation.pairs(0)) == []


def test_a_stutter_that_all_systems_drop_is_not_suspect():
    assert suspicions([analyze("I I think so", "I think so")] * 3) == []


def test_systems_that_garble_a_drug_differently_do_not_dispute_it():
    def disputes(*heard):
        said = "Continue the evening warfarin until review"
        return bool(suspicions([analyze(said, text) for text in (*heard, said)]))

    assert not disputes("Continue the even until review", "Continue the evens until review")
    assert disputes(*["Continue the evening until review"] * 2)


def test_the_queue_ranks_groups_and_keys_findings():
    twice = "the headaches are back and, as I said before, the headaches hurt"
    scored = analyze_corpus(
        [twice, "start metformin", "No.", "Start Metformin."],
        [twice.replace("headaches", "headache"), "start melatonin", "Yes.", "Start melatonin."],
    )
    queue = FindingQueue(scored.scores[0])
    queued = [queue[place] for place in range(len(queue))]
    assert [(one.row, one.finding.kind, one.repeats) for one in queued] == [
        *[(1, "drug", 2), (3, "drug", 2), (2, "answer", 1), (0, "term", 2), (0, "term", 2)]
    ]
    assert [one.rank for one in queued[3:]] == list(range(len(scored.pair(0, 0).findings)))

import json
from dataclasses import replace

import pytest

from medwer_engine import Settings, analyze_corpus, evaluate, read_corpus, summarize
from medwer_engine.evaluation import scoring
from medwer_engine.evaluation.scoring import rescore
from medwer_engine.records import summary_record

PAIRS = [
    ("Ring the surgery tomorrow.", "Ring the practice tomorrow."),
    ("The colour of the SURGERY is grey.", "The hue of the practice is grey."),
    ("Take two tablets.", "Take ten tablets."),
    ("I'm gon na rest, um, today", "I'm gunner rest today"),
    ("twenty five of them", "loads of them"),
    ("दवा लो", "औषधि लो"),
]


def figures(evaluation):
    def unordered(value):
        if isinstance(value, list):
            return sorted(json.dumps(unordered(item), sort_keys=True) for item in value)
        return {k: unordered(v) for k, v in value.items()} if isinstance(value, dict) else value

    return unordered(summary_record(summarize(evaluation)))


@pytest.mark.parametrize(
    "rule",
    [
        ("surgery", "practice"),
        ("color", "hue"),
        ("gonna", "gunner"),
        ("25", "loads"),
        ("दवा", "औषधि"),
    ],
)
def test_rescoring_equals_scoring_afresh_both_ways(rule):
    refs, hyps = zip(*PAIRS, strict=True)
    plain, afresh = (analyze_corpus(refs, hyps, None, Settings(accepted=a)) for a in ((), (rule,)))
    before = figures(plain)
    accepted = rescore(plain, (rule,))
    assert figures(accepted) == figures(afresh) != before
    assert figures(rescore(accepted, ())) == figures(plain) == before


def test_only_rows_with_its_words_are_scored_again(monkeypatch):
    plain, seen, score = analyze_corpus(*zip(*PAIRS, strict=True)), [], scoring.score_batch
    monkeypatch.setattr(
        scoring, "score_batch", lambda *args, **more: seen.extend(args[2]) or score(*args, **more)
    )
    rescore(plain, (("surgery", "practice"),))
    assert [task.ref for task in seen] == [ref for ref, _ in PAIRS[:2]]


def test_recordings_are_scored_again_whole(clinic):
    plain, rules = evaluate(read_corpus(clinic)), (("allergies", "allergy"),)
    afresh = evaluate(plain.corpus, replace(plain.settings, accepted=rules))
    assert figures(rescore(plain, rules)) == figures(afresh) != figures(plain)

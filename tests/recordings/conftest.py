import json

import pytest

from medwer_engine import evaluate, read_corpus


@pytest.fixture
def scored(write_jsonl, tmp_path):
    """Scores one recording. A turn is (speaker, start, end, text); a system is a text, a list of
    (speaker, text) segments, or a dict of the texts of its rows by their number.
    """

    def hypothesis(name, heard):
        if isinstance(heard, str):
            return write_jsonl(f"{name}.jsonl", [{"id": "visit", "text": heard}])
        if isinstance(heard, dict):
            return write_jsonl(
                f"{name}.jsonl", [{"id": f"t{n}", "text": t} for n, t in heard.items()]
            )
        segments = [
            {
                "session_id": "visit",
                "speaker": who,
                "start_time": n,
                "end_time": n + 1,
                "words": text,
            }
            for n, (who, text) in enumerate(heard)
        ]
        (tmp_path / f"{name}.json").write_text(json.dumps(segments))
        return str(tmp_path / f"{name}.json")

    def score(turns, *systems):
        rows = [
            {
                "id": f"t{n}",
                "recording": "visit",
                "speaker": who,
                "start": start,
                "end": end,
                "text": text,
            }
            for n, (who, start, end, text) in enumerate(turns)
        ]
        paths = [hypothesis(f"system{n}", heard) for n, heard in enumerate(systems)]
        return evaluate(read_corpus([write_jsonl("refs.jsonl", rows), *paths]))

    return score


@pytest.fixture
def findings():
    """The critical and major findings of the first system, with their rows."""
    return lambda evaluation: [
        (row, finding)
        for row in range(len(evaluation))
        for finding in evaluation.pair(0, row).findings
        if finding.severity != "minor"
    ]

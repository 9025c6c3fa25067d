"""Files as people bring them: `args` must give the `pairs`, or that many `systems`."""

import json
from pathlib import Path

import pytest

from medwer_engine.readers import read_corpus
from medwer_engine.transcript.recording import text_of
from medwer_tui.cli import main

CASES = sorted((Path(__file__).parent / "cases").iterdir())
# Their rows are turns, and their figures those of the whole recording.
WHOLE = ("stm", "textgrid")


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_case(case, tmp_path, monkeypatch, capsys):
    expect = json.loads((case / "expect.json").read_text())
    monkeypatch.chdir(case)
    if case.name in WHOLE:
        corpus = read_corpus(expect["args"])
        [turns] = corpus.systems[0].whole.values()
        refs, hyps = zip(*expect["pairs"], strict=True)
        assert (" ".join(corpus.refs), text_of(turns)) == (" ".join(refs), " ".join(hyps))
        return
    status = main(["export", *expect["args"], "--all", "--review", str(tmp_path / "review")])
    out, err = capsys.readouterr()
    assert status == 0, err
    rows = [json.loads(line) for line in out.splitlines()]
    assert len({row["system"] for row in rows}) == expect.get("systems", 1)
    if "pairs" in expect:
        assert [[row["ref"], row["hyp"]] for row in rows] == expect["pairs"]

"""Meeting exports, streams and odd replies of vendors. Each folder's expect.json says what holds.

`args` must give the protocol's figures of `pairs`, or else a refusal that holds the words of
`or_refusal_naming`. `sem_wer` and `cp_wer` are the report's, and `notice` is a word in one.
"""

import json
from pathlib import Path

import pytest

from medwer_tui.cli import main

CASES = sorted((Path(__file__).parent / "exports").iterdir())


def report(args, folder):
    path = folder / "report.json"
    status = main(["report", *args, "-o", str(path), "--review", str(folder / "review")])
    return status, json.loads(path.read_text()) if status == 0 else None


def score(args, capsys):
    capsys.readouterr()
    assert main(["score", *args]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out) | {"utts": None}


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_case(case, tmp_path, monkeypatch, capsys):
    expect = json.loads((case / "expect.json").read_text())
    monkeypatch.chdir(case)
    status, result = report(expect["args"], tmp_path)
    said = capsys.readouterr().err.lower()
    if expect.get("refused") or (status and "or_refusal_naming" in expect):
        assert status == 2
        assert expect.get("or_refusal_naming", "").lower() in said
        return
    assert status == 0, said
    assert expect.get("notice", "") in said
    (system,) = result["systems"]
    for name in expect.keys() & {"sem_wer", "cp_wer"}:
        assert system[name] == pytest.approx(expect[name])
    if "pairs" in expect:
        clean = tmp_path / "clean.jsonl"
        rows = (json.dumps({"ref": ref, "hyp": hyp}) for ref, hyp in expect["pairs"])
        clean.write_text("\n".join(rows))
        right = score([str(clean)], capsys)
        assert score(expect["args"], capsys) == right
        assert system["wer"] == right["wer"]

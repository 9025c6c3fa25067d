"""Files as people bring them: `args` must give the `pairs`, or that many `systems`."""

import json
from pathlib import Path

import pytest

from medwer_tui.cli import main

CASES = sorted((Path(__file__).parent / "cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_case(case, tmp_path, monkeypatch, capsys):
    expect = json.loads((case / "expect.json").read_text())
    monkeypatch.chdir(case)
    status = main(["export", *expect["args"], "--all", "--review", str(tmp_path / "review")])
    out, err = capsys.readouterr()
    assert status == 0, err
    rows = [json.loads(line) for line in out.splitlines()]
    assert len({row["system"] for row in rows}) == expect.get("systems", 1)
    if "pairs" in expect:
        pairs = [[row["ref"], row["hyp"]] for row in rows]
        if case.name == "textgrid":  # The case gives the recording, and the rows are its turns.
            pairs = [list(map(" ".join, zip(*pairs, strict=True)))]
        assert pairs == expect["pairs"]

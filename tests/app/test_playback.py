"""The audio keys, with a stand-in for ffplay that notes what it was asked for."""

import re

import pytest


@pytest.fixture
def played(tmp_path, monkeypatch):
    (tmp_path / "ffplay").write_text('#!/bin/sh\necho "$@" >> played\n')
    (tmp_path / "ffplay").chmod(0o700)
    (log := tmp_path / "played").touch()
    monkeypatch.setenv("PATH", str(tmp_path))

    def played():
        found = re.findall(r"(atempo\S+)? -ss (\S+) .*/(\w+)\.wav", log.read_text())
        log.write_text("")
        return [(name, float(start), *(["slow"] if slow else [])) for slow, start, name in found]

    return played


@pytest.fixture
def pairs(write_jsonl, tmp_path):
    (tmp_path / "ann.wav").touch(), (tmp_path / "bob.wav").touch()
    row = {"ref": "Take 15 mg.", "hyp": "Take 50 mg.", "start": 20, "end": 24}
    return [write_jsonl("p.jsonl", [row | {"id": name} for name in ("ann", "bob", "cyd")])]


async def test_replay_steps_and_speed_follow_the_cursor(explore, pairs, played):
    async with explore(pairs) as user:
        await user.press("space", "comma", "comma", "R", "full_stop")
        assert played() == [("ann", start) for start in (18, 15, 12, 18, 25)]
        await user.press("j", "comma", "minus", "k", "minus")
        assert played() == [("bob", 18), ("bob", 18, "slow"), ("ann", 18)]


async def test_each_place_plays_as_the_cursor_reaches_it(explore, pairs, played):
    async with explore(pairs) as user:
        await user.press("L", "j", "f", "w")
        assert played() == [("ann", 18), ("bob", 18)]
        await user.press("j")
        assert (played(), "No audio file is named cyd" in user.told) == ([], True)
        await user.press("3")
        assert played() == [("ann", 18)]
        await user.press("L", "k")
        assert played() == []

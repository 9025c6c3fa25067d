import json
import re
import sqlite3
from pathlib import Path

import pytest

from medwer_engine import Review, Settings, evaluate, read_corpus
from medwer_engine.review.store import ReviewStore


async def test_marks_are_there_on_the_next_start_and_in_the_export(explore, clinic):
    async with explore(clinic, where="id=u1") as user:
        await user.type("fv3cWrong drug")
        await user.press("enter")
    async with explore(clinic, where="is:flagged") as user:
        assert "⚑ flagged   row's verdict: significant   note: Wrong drug" in user.screen
        await user.press("e", "1", "enter")
        assert json.loads(Path("flagged.jsonl").read_text())["review"]["verdict"] == "significant"
        await user.press("e", "4", "enter")
        assert "Wrong drug" in Path("report.html").read_text(encoding="utf-8")


async def test_export_asks_before_replacing_and_never_replaces_an_input(explore, clinic):
    Path("old.csv").write_text("old")
    async with explore(clinic) as user:
        await user.press("e", "3")
        await user.type("refs.jsonl")
        await user.press("enter")
        assert "never overwritten" in user.screen
        await user.type("old.csv")
        await user.press("enter", "1")
        assert Path("old.csv").read_text() == "old"
        await user.press("enter", "2")
        assert "melatonin" in Path("old.csv").read_text(encoding="utf-8")


async def test_flagging_a_whole_filter_and_undoing_it(explore, clinic):
    async with explore(clinic, where="speaker:doctor") as user:
        await user.press("F", "1")
        assert sorted(Review(read_corpus(clinic)).marks[0]) == [1, 3, 5, 7]
        await user.press("u")
        assert Review(read_corpus(clinic)).marks[0] == {}


async def test_the_queue_shows_the_question_groups_repeats_and_counts_progress(
    explore, write_jsonl
):
    rows = [{"ref": question, "hyp": question} for question in ("Any bleeding?", "Any fever?")]
    answer = {"ref": "No.", "hyp": "Yes."}
    visit = [row | {"recording": "a"} for row in (rows[0], answer, rows[1], answer)]
    async with explore([write_jsonl("p.jsonl", visit)]) as user:
        await user.press("3")
        assert ("×2" in user.cursor_line, "\n─ 2 " in user.screen) == (True, True)
        assert re.search(r"Any bleeding\? .*\n ■No", user.screen)
        await user.press("v", "3")
        assert ("again" in user.cursor_line, "\n─ 4 " in user.screen) == (True, True)
        assert "1/2 critical" in user.screen


async def test_accepting_a_difference_rescores_but_not_for_two_drugs(explore, clinic):
    async with explore(clinic, where="id=u8,u1") as user:
        await user.press("a")
        assert "different drugs" in user.told
        await user.press("j", "a", "right")
        assert "surgery = clinic: your GLM" in user.screen
        await user.press("A", "1")
        assert "surgery → clinic" in user.screen


async def test_another_reviewers_mark_appears(explore, clinic):
    async with explore(clinic, where="id=u1") as user:
        Review(read_corpus(clinic)).annotate(0, 0, "from next door")
        for _ in range(100):
            if "from next door" not in user.screen:
                await user.pilot.pause(0.1)
        assert "from next door" in user.screen


async def test_copy(explore, clinic):
    async with explore(clinic, where="id=u3") as user:
        await user.press("y")
        assert user.app.clipboard.startswith("u3\nreference: No.\nalpha: Yeah.\n■ answer")


async def test_audio_goes_to_a_player_without_a_shell(explore, write_jsonl, tmp_path, monkeypatch):
    name = "-a; touch b.wav"
    (tmp_path / name).touch()
    pairs = write_jsonl(
        "p.jsonl", [{"ref": "a", "hyp": "b", "audio": name, "start": 2.5, "end": 4}]
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    async with explore([pairs]) as user:
        await user.press("space")
        assert "install ffplay" in user.told
        (tmp_path / "ffplay").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > played\n')
        (tmp_path / "ffplay").chmod(0o700)
        await user.press("P")
    played = (tmp_path / "played").read_text().splitlines()
    assert played[-5:] == ["-ss", "2.500", "-t", "1.500", str(tmp_path / name)]
    assert not Path("b.wav").exists()


DOSES = {"ref": "Take 15 mg of codeine now.", "hyp": "Take 50 mg of warfarin now."}


async def test_in_the_queue_marks_are_on_the_finding_and_reach_the_headline(explore, write_jsonl):
    pairs = [write_jsonl("p.jsonl", [DOSES])]
    async with explore(pairs) as user:
        await user.press("3")
        assert "■ 2 critical  ▲ 0 major  WER" in user.screen
        await user.type("fcodd")
        await user.press("enter", "v", "3", "v", "1")
        assert "1 confirmed, 1 cleared" in user.screen
    mark = Review(read_corpus(pairs)).mark(0, 0)
    assert {(f.flagged, f.note, f.verdict) for f in mark.findings.values()} == {
        (True, "odd", "significant"),
        (False, "", "no_impact"),
    }


async def test_a_note_that_cannot_be_saved_stays_on_the_screen(explore, clinic, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    async with explore(clinic, where="id=u1") as user:
        with monkeypatch.context() as patch:
            patch.setattr(ReviewStore, "append", full)
            await user.type("cring the pharmacy")
            await user.press("enter")
            assert ("Not saved" in user.screen, "ring the pharmacy" in user.screen) == (True, True)
        await user.press("enter")
        assert "note: ring the pharmacy" in user.screen


async def test_one_key_offers_what_most_systems_heard(explore, clinic):
    async with explore(clinic, where="id=u4") as user:
        await user.press("r")
        assert "2 of 3 systems heard two puffs" in user.screen
        await user.press("enter")
        assert "reference corrected  three puffs → two puffs" in user.screen
        assert "verdict" not in user.screen.replace("v verdict", "")
        assert not user.app.screen.scene.scores.findings.at(3)
        await user.type("rfour")
        await user.press("enter", "e", "8", "enter")
        assert "Use four puffs at night." in Path("references.jsonl").read_text()


async def test_agreement_and_orphans_are_shown(explore, clinic, write_jsonl):
    corpus = read_corpus(clinic)
    for name, verdict in {"ann": "minor", "bob": "significant"}.items():
        Review(corpus, reviewer=name).judge(0, 0, verdict, finding=0)
    Review(corpus).judge(1, 4, "minor", finding=0)
    async with explore(clinic[:2], size=(200, 50)) as user:
        assert "1 judgement no longer meets" in user.screen
        await user.press("O")
        assert "verdict on the finding: minor (beta" in user.screen
        await user.press("escape", "2")
        assert "ann and bob" in user.screen
        await user.type("3/is:disagreed")
        assert ("≠" in user.cursor_line, "0/0 major" in user.screen) == (True, True)


async def test_a_verdict_is_on_the_finding_shown_though_a_rescoring_ends_meanwhile(
    explore, write_jsonl
):
    pair = {"ref": "Take metformin for the asthma.", "hyp": "Take melatonin for the."}
    path = write_jsonl("pairs.jsonl", [pair])
    async with explore([path]) as user:
        scene = user.app.screen.scene
        await user.press("3", "v")
        assert "Verdict on metformin" in user.screen
        without = Settings(glm=(("metformin", "melatonin"),))
        scene.review.over(evaluate(scene.evaluation.corpus, without))
        await user.press("3")
    mark = Review(read_corpus(path)).mark(0, 0)
    assert (mark.on(0).verdict, mark.on(1).verdict) == ("significant", None)


@pytest.mark.parametrize(
    ("where", "name"), [("is:new", "beta"), ("system=gamma", "gamma"), ("id:none", "alpha")]
)
async def test_a_filter_opens_on_the_system_that_it_is_about(explore, clinic, where, name):
    async with explore(clinic, where=where) as user:
        assert user.app.screen.scene.name == name

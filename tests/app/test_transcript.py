"""Recordings in the explorer: turns, times, speakers, confidences and audio."""

import json
import re

import pytest

from medwer_tui.view.timeline import clock, speaker_name

# Speaker, start, reference, and what the recogniser heard if that differs. Model-written.
VISIT = [
    ("doctor", 0, "Good morning, what brings you in today?", None),
    ("patient", 10, "I have had a sore throat since the weekend.", None),
    ("doctor", 20, "Any allergies?", None),
    ("patient", 30, "No.", "Yes."),
    ("doctor", 40, "Do you get any chest pain?", None),
    ("patient", 50, "Only when I run for the bus in the morning, and it soon goes away.", ""),
    (
        "doctor",
        60,
        "Then please take amoxicillin for a week.",
        "Then please take aspirin for a week.",
    ),
    ("patient", 70, "Thank you very much, I will see you next month then.", None),
]


@pytest.fixture
def visit(write_jsonl, tmp_path):
    """Turns, and Whisper's file with a word a second. It gives the chest pain to the patient."""
    refs, segments = [], []
    for n, (speaker, start, ref, hyp) in enumerate(VISIT):
        refs.append(
            {"id": f"t{n}", "text": ref, "recording": "visit", "speaker": speaker}
            | {"start": start, "end": start + 9, "audio": "visit.wav"}
        )
        words = [
            {"word": f" {word}", "start": start + at * 0.5, "end": start + at * 0.5 + 0.4}
            | {"probability": 0.3 if word == "aspirin" else 0.9}
            for at, word in enumerate((ref if hyp is None else hyp).split())
        ]
        label = "SPEAKER_01" if speaker == "patient" or "chest" in ref else "SPEAKER_00"
        text = "".join(word["word"] for word in words)
        segments += [
            {"start": start, "end": start + 9, "text": text, "speaker": label, "words": words}
        ] * bool(words)
    (tmp_path / "asr").mkdir()
    (tmp_path / "asr/visit.json").write_text(json.dumps({"segments": segments}))
    (tmp_path / "visit.wav").touch()
    return [write_jsonl("turns.jsonl", refs), str(tmp_path / "asr")]


async def test_turns_read_like_a_transcript_at_80_by_24(explore, visit, tmp_path, monkeypatch):
    (tmp_path / "ffplay").write_text('#!/bin/sh\necho "$@" > played\n')
    (tmp_path / "ffplay").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    async with explore(visit, size=(80, 24), where="kind:drug") as user:
        assert re.search(r"WER \S+  cpWER \S+", user.screen.splitlines()[0])
        assert ("1 Turns" in user.screen, "1:00  doctor" in user.cursor_line) == (True, True)
        assert re.search(r"0:50 patient .*\n(.*\n)? 1:00 doctor +Then please", user.screen)
        assert re.search(r"1:10 patient +Thank you", user.screen)
        assert (user.screen.count("*"), "■⟦aspirin⟧*" in user.screen) == (1, True)
        assert re.search("1:01 ─+■─+▲─+━+─*■─+ 1:19  confidence 0.30", user.screen)
        await user.press("space")
        assert "-ss 59.500 -t 3.400" in (tmp_path / "played").read_text()
        await user.press("P")
        assert "-ss 60.000 -t 9.000" in (tmp_path / "played").read_text()

        await user.press("i", "g")
        assert re.findall(r"^ (\d:\d\d) [dp]", user.screen, re.MULTILINE)[:3] == [
            *("0:00", "0:10", "0:20")
        ]
        await user.press("right_square_bracket", "f")
        assert ("─ t3 " in user.screen, "⚑ flagged" in user.screen) == (True, True)
        await user.press("right_square_bracket")
        assert "▲ speaker  said by doctor, but given to patient" in user.screen
        await user.press("escape")
        assert ("/ kind:drug" in user.screen, "t6" in user.cursor_line) == (True, True)

        await user.press("escape", "3")
        await user.type("/kind:speaker")
        assert re.search("doctor: .* patient: .* 0:4\\d  doctor", user.cursor_line)


async def test_a_whole_recording_shows_its_speakers(explore, write_jsonl):
    ref = "\n".join(f"[{speaker}] {text}" for speaker, _, text, _ in VISIT)
    row = {"ref": ref, "hyp": ref.replace("amoxicillin", "aspirin")}
    async with explore([write_jsonl("p.jsonl", [row])], size=(140, 30)) as user:
        await user.press("i")
        assert "1 recording\n" in user.screen
        assert re.search(r"\n doctor +Any allergies\? +│ doctor: Any allergies\?\n", user.screen)
        assert re.search(r"\n patient +No\. +│ patient: No\.\n", user.screen)


def test_clocks_and_speakers():
    assert [*map(clock, (None, 59.9, 61, 36_000))] == ["", "0:59", "1:01", "10:00:00"]
    assert [*map(speaker_name, ("SPEAKER_00", "spk_12", "nurse"))] == ["S0", "S12", "nurse"]

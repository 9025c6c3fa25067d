import json
import re
from pathlib import Path

import pytest

from medwer_engine import Review, read_corpus
from medwer_tui.app.widgets import detail

FAMILY = "google-gemini-3-flash"
NAMES = [*(f"{FAMILY}-{end}" for end in ("lite", "medical", "preview-03", "preview-09")), *"abc"]


@pytest.fixture
def many(write_jsonl):
    """System n mishears the drug in its first 2n rows."""
    refs = [{"id": f"u{n}", "text": f"Take metformin for {n + 2} days."} for n in range(14)]
    paths = [write_jsonl("refs.jsonl", refs)]
    for number, name in enumerate(NAMES):
        wrong = [row | {"text": row["text"].replace("metformin", "melatonin")} for row in refs]
        paths.append(write_jsonl(f"{name}.jsonl", wrong[: 2 * number] + refs[2 * number :]))
    return paths


async def test_choosing_shortlisting_and_exporting(explore, many):
    async with explore(many, size=(80, 24)) as user:
        await user.press("6")
        listed = re.findall(r"^│.(go\S+)", user.screen, re.MULTILINE)[:4]
        assert len(set(listed)) == 4
        assert "cannot tell which" in user.screen

        await user.type("1t09")
        await user.press("enter")
        assert "09" in user.screen.split()[0]
        assert "melatonin ×6   metformin ×1" in user.screen
        await user.press("h")
        assert re.search(f"metformin ×1 +{FAMILY}-lite", user.screen)

        await user.press("escape", "l")
        await user.type("medical ")
        await user.press("enter")
        assert "two systems or more" in user.screen
        await user.type("b ")
        await user.press("enter", "t", "f", "6")
        assert "Comparing 2 of 7 systems" in user.screen
        assert f"{FAMILY}-medical is the safest" in user.screen
        await user.press("home", "enter")
        assert "medical" in user.screen.split()[0]

        await user.press("t", "3", "v", "1", "e", "4")
        await user.type("report.json")
        await user.press("enter", "e", "1", "enter")
    report = json.loads(Path("report.json").read_text())
    assert [system["name"] for system in report["systems"]] == [NAMES[1], "b"]
    assert "shortlisted from 7" in report["settings"]["notices"][0]
    assert [system["review"]["findings"]["no_impact"] for system in report["systems"]] == [1, 1]
    flagged = [json.loads(line) for line in Path("flagged.jsonl").read_text().splitlines()]
    assert [row["system"] for row in flagged] == [NAMES[1], "b"]
    assert Review(read_corpus(many)).mark(5, 0).flagged


async def test_new_and_fixed_findings_and_keyterms(explore, clinic):
    async with explore(clinic, size=(100, 30)) as user:
        await user.press("7", "o")
        assert re.search("● new findings ■ 3 ▲ 2 +fixed findings ■ 1 ▲ 0", user.screen)
        assert "three puffs" not in user.screen
        await user.press("o", "v", "3")
        assert re.search("! +■ laterality +left +right", user.cursor_line)
        await user.press("4", "K", "enter")
    assert Review(read_corpus(clinic)).mark(1, 4).verdict == "significant"
    assert "metformin" in next(Path().glob("keyterms.*")).read_text()


async def test_notices_take_one_line_that_opens_the_rest(explore, mixed):
    async with explore(mixed, size=(80, 24)) as user:
        assert re.match(" Not checked: 12 of 24 pairs.*!", user.screen.splitlines()[2])
        assert "leave them out" not in user.screen
        await user.press("exclamation_mark")
        assert "leave them out" in user.screen


async def test_the_others_words_come_from_the_nearest_turns(explore, write_jsonl, monkeypatch):
    monkeypatch.setattr(detail, "_IN_FULL_UP_TO", 0)
    said = [f"And then on day {day} it was fine." for day in range(20)]
    said[12] = "I take metformin."
    refs = [{"id": f"u{n}", "recording": "r", "text": text} for n, text in enumerate(said)]
    paths = [write_jsonl("refs.jsonl", refs)]
    for name, drug in {"a": "melatonin", "b": "metformin", "c": "metoprolol"}.items():
        rows = [{"id": row["id"], "text": row["text"].replace("metformin", drug)} for row in refs]
        paths.append(write_jsonl(f"{name}.jsonl", rows))
    async with explore(paths) as user:
        assert "melatonin ×1 a   metformin ×1 b   metoprolol ×1 c" in user.screen
        assert len(user.app.screen.scene.evaluation._analyses) == 1

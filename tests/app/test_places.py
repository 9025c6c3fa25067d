"""Settling a draft's places, and correcting any word of a reference."""

import random
import re

import pytest

from medwer_engine.readers import ReadOptions
from medwer_tui.app.playback import Playback

SAID = {
    "a": "Take {} mg of codeine every night after your meal.",
    "b": "She has {} chest pain when she climbs the stairs.",
    "c": "We will meet again on Monday in the clinic.",
}
HEARD = {"alpha": ("50", "no"), "beta": ("50", ""), "gamma": ("15", "no")}


@pytest.fixture
def draft(explore, write_jsonl):
    def draft(heard=HEARD, size=(80, 24), **options):
        paths = []
        for name, words in heard.items():
            texts = (text.format(word) for text, word in zip(SAID.values(), (*words, "")))  # noqa: B905
            rows = [{"id": id, "text": text} for id, text in zip(SAID, texts, strict=True)]
            paths.append(write_jsonl(f"{name}.jsonl", rows))
        return explore(paths, size, reading=ReadOptions(has_references=False), **options)

    return draft


def refs(user):
    return user.app.screen.scene.evaluation.corpus.refs


def card(user):
    return user.screen.partition("─ Place")[2]


async def test_one_key_settles_a_place_and_the_figures_follow(draft):
    async with draft() as user:
        assert "0 settled, 2 left" in user.screen
        assert re.search(r"Take \[ \? \] of codeine.*\n\n a  15 mg\n b  50 mg\n", card(user))
        assert not any(name in card(user) for name in HEARD)
        await user.press("a")
        assert "1 settled, 1 left" in user.screen
        assert " a  (nothing said)\n b  no\n" in card(user)
        assert refs(user)[0] == SAID["a"].format("15")
        assert "■ 1 critical" in user.screen
    async with draft() as user:
        assert "Place 2 of 2 · 1 left" in user.screen
        await user.press("z")
        assert "No place is left to settle. Press 6" in user.screen
        assert "[unintelligible]" in refs(user)[1]
        await user.press("k", "b")
        assert "settled as  50 mg" in card(user)
        assert refs(user)[0] == SAID["a"].format("50")


async def test_undo_goes_back_to_the_place(draft):
    async with draft() as user:
        await user.press("a", "u")
        assert "Place 1 of 2 · 2 left" in user.screen
        assert refs(user)[0] == SAID["a"].format("50")


async def test_typing_and_widening(draft):
    async with draft() as user:
        await user.press("w")
        assert " a  Take 15 mg of\n" in card(user)
        await user.press("r", "down")
        await user.type(" oral")
        await user.press("enter")
        assert refs(user)[0].startswith("Take 50 mg of oral codeine")
        await user.press("k")
        assert " Take 50 mg of oral\n" in card(user)
        await user.press("r")
        await user.type("[nothing]")
        await user.press("enter")
        assert refs(user)[0].startswith("codeine every")


@pytest.mark.parametrize(("keys", "settled"), [("aa", 1), ("az", 1), ("ja", 0), ("wa", 0)])
async def test_a_key_typed_ahead_settles_nothing_unseen(draft, keys, settled):
    async with draft() as user:
        await user.burst(keys)
        await user.wait()
        assert f"{settled} settled" in user.screen
        assert "before the place was shown" in user.told


async def test_a_key_typed_as_the_tab_opens_settles_nothing(draft):
    async with draft() as user:
        await user.press("1")
        await user.burst("0a")
        await user.wait()
        assert "0 settled" in user.screen


async def test_a_long_reading_leaves_the_others_in_view(draft):
    long = " ".join(f"been out to see friend{chr(97 + n % 26)} again and" for n in range(40))
    async with draft({"alpha": ("50", long), "beta": ("50", ""), "gamma": ("50", "")}) as user:
        assert re.search(r"(?s) a  .* b  .*enter\s+shows\s+all", card(user))
        await user.press("enter")
        assert "Readings" in user.screen


async def test_a_draft_shows_no_error_rate(draft):
    async with draft(size=(160, 40)) as user:
        for keys in ("0", "1", "2", "3", "4", "5", "6", "7", "l"):
            await user.press(keys)
            assert not re.search(r"WER|CER|\bsem\b", re.sub(".*against a draft.*", "", user.screen))
        assert "at least" in user.screen


async def test_the_places_can_be_exported(draft, tmp_path):
    async with draft() as user:
        await user.press("e", "b")
        await user.type("places.csv")
        await user.press("enter")
    assert "15 mg" in (tmp_path / "places.csv").read_text(encoding="utf-8")


async def test_places_play_as_they_are_reached_if_there_is_audio(draft, tmp_path, monkeypatch):
    played = []
    monkeypatch.setattr(Playback, "play", lambda _, __, row, *rest, quiet: played.append(row))
    async with draft() as user:
        await user.press("j")
        assert (played, user.told) == ([], "")
    for name in SAID:
        (tmp_path / f"{name}.wav").touch()
    async with draft() as user:
        await user.press("a", "L", "k")
        assert played == [0, 1]


async def test_random_keys_in_a_draft(draft):
    chance = random.Random(0)
    keys = [*"00013abczwWurjk", "right", "enter", "escape", "escape", "plus", "greater_than_sign"]
    async with draft(size=(30, 10)) as user:
        for _ in range(25):
            await user.burst(chance.choices(keys, k=chance.randint(1, 4)))
            await user.pilot.pause()
        await user.wait()
        assert user.app.failure is None


async def test_words_on_which_all_agree_can_be_corrected(explore, write_jsonl):
    text = "Take fifty mg of codeine now."
    async with explore([write_jsonl("p.jsonl", [{"ref": text, "hyp": text}])]) as user:
        await user.press("greater_than_sign", "greater_than_sign", "plus", "r")
        assert "In place of fifty mg" in user.screen
        await user.type("fifteen mg")
        await user.press("enter")
        assert refs(user) == ["Take fifteen mg of codeine now."]
        assert "■ 1 critical" in user.screen


async def test_the_cursor_stays_at_a_word_that_was_folded(explore, write_jsonl):
    middle = " ".join(["we", "talked", "about", "the", "garden"] * 30)
    pair = {"ref": f"Take 15 mg. {middle} today.", "hyp": f"Take 50 mg. {middle} today."}
    async with explore([write_jsonl("p.jsonl", [pair])]) as user:
        await user.press(*["greater_than_sign"] * 20)
        assert "words ⋯" not in user.screen
        view = user.app.screen.pane.detail.view
        at = view.stop.ref
        await user.type("rhouse")
        await user.press("enter")
        assert (view.stop.ref, "house" in refs(user)[0]) == (at, True)


async def test_the_next_finding_takes_the_place_of_one_corrected_away(explore, write_jsonl):
    rows = [{"ref": f"Take {n} mg.", "hyp": f"Take {n}0 mg."} for n in (2, 3, 4, 5)]
    async with explore([write_jsonl("p.jsonl", rows)]) as user:
        await user.press("3", "j", "j", "r", "enter")
        table = user.app.screen.pane.table
        assert (table.cursor, len(table.source)) == (2, 3)

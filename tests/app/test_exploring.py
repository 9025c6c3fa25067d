import re

import pytest

from medwer_engine import InputError
from medwer_tui.app.widgets.row_table import RowTable


def ids(user):
    return re.findall(r"^.{6}(u\d)", user.screen, re.MULTILINE)


async def test_snapshots_of_every_tab_at_80_by_24(explore, clinic, golden):
    async with explore(clinic, size=(80, 24)) as user:
        screens = []
        for key in "1234567":
            await user.press(key)
            screens.append(user.screen)
    golden("tabs.txt", "\n".join(screens))


async def test_it_opens_by_risk_and_sorts_by_key_and_click(explore, clinic):
    async with explore(clinic[:2]) as user:
        assert set(ids(user)[:4]) == {"u1", "u3", "u4", "u7"}
        assert "Systems" not in user.screen
        await user.press("s")
        assert (ids(user)[0], ids(user)[-1]) == ("u3", "u7")
        await user.pilot.click(RowTable, offset=(7, 0))
        await user.wait()
        assert ids(user) == sorted(ids(user))
        await user.press("S")
        assert ids(user)[0] == "u8"


@pytest.mark.parametrize("tab", "1347")
async def test_every_column_sorts(explore, clinic, tab):
    async with explore(clinic, size=(200, 40)) as user:
        await user.press(tab)
        table = user.app.screen.pane.table
        size, sorted_by = len(table.source), set()
        for _ in table.source.columns:
            await user.press("s")
            sorted_by.add(table.source.order.column)
        assert (len(sorted_by), len(table.source)) == (len(table.source.columns), size)


async def test_the_filter_works_as_you_type_and_the_summary_follows(explore, clinic):
    async with explore(clinic) as user:
        await user.type("/speaker:doc wer>0")
        assert sorted(ids(user)) == ["u4", "u6", "u8"]
        assert "3 of 8 turns" in user.screen
        await user.type(" kind:z")
        assert "not one of drug" in user.screen
        await user.press("escape")
        assert len(ids(user)) == 8


async def test_a_filter_longer_than_the_screen_stays_visible(explore, clinic):
    async with explore(clinic, size=(80, 24), where="wer>0 " * 15 + "melatonin") as user:
        assert "wer>0 wer>0" in user.screen


async def test_an_empty_result_survives_every_key(explore, clinic):
    async with explore(clinic, where="zebra") as user:
        assert "No turn matches" in user.screen
        for tab in "1234567":
            await user.type(tab + "jGsSot" + "nfvcaywpzihP" * (tab in "17"))
            await user.press("enter", "x", "escape")
        assert user.app.is_running


async def test_a_tally_row_opens_its_utterances_and_escape_returns(explore, clinic):
    async with explore(clinic) as user:
        await user.press("4", "o")
        assert "surgery" in user.cursor_line
        await user.press("enter")
        assert sorted(ids(user)) == ["u6", "u8"]
        await user.press("escape")
        assert "● confusions" in user.screen


async def test_views_of_one_pair(explore, clinic):
    async with explore(clinic, where="id=u1") as user:
        assert re.search(
            "■⟦metformin⟧ 500 mg daily. +│ I take ■⟦melatonin⟧ five hundred", user.screen
        )
        assert "heard  metformin ×2 beta, gamma   melatonin ×1 alpha" in user.screen
        await user.press("right")
        assert "500 = five hundred: same quantity" in user.screen
        await user.press("w", "p")
        assert re.search("\n +alpha +i take ⟦melatonin⟧ 500 mg daily", user.screen)
        await user.press("x")
        assert "16.7% = 1 edit / 6 words" in user.screen


async def test_another_system_keeps_the_row_and_a_suspect_reference_is_named(explore, clinic):
    async with explore(clinic, where="puffs or metformin") as user:
        await user.press("G")
        assert "2 of 3 systems agree on three → two" in user.screen
        await user.press("t", "t")
        assert (user.screen.split()[0], "u4" in user.cursor_line) == ("gamma", True)


async def test_a_long_recording_folds_and_n_visits_each_error(explore, write_jsonl):
    filler = " ".join(f"word{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600))
    ref = f"start metformin {filler} the blue one {filler} goodbye"
    hyp = ref.replace("metformin", "melatonin").replace("blue", "green")
    row = {"ref": ref, "hyp": hyp, "language": "en"}
    async with explore([write_jsonl("p.jsonl", [row])]) as user:
        assert re.search(r"⋯ 5\d\d words ⋯", user.screen)
        await user.press("z")
        assert not re.search("│.*green", user.screen)
        await user.press("n")
        assert "blue → green" in user.screen
        assert re.search("blue.*│.*green", user.screen)
        await user.press("N")
        assert "start ■⟦melatonin⟧" in user.screen


async def test_help_and_the_palette_list_the_live_keys(explore, clinic):
    async with explore(clinic, size=(120, 70)) as user:
        await user.press("question_mark")
        assert re.search(r"f +flag or unflag the row", user.screen)
        await user.press("escape", "2", "question_mark")
        assert "flag or unflag" not in user.screen
        await user.press("escape", "1", "ctrl+p")
        await user.type("unflag")
        await user.press("enter")
        assert "⚑" in user.cursor_line


async def test_text_is_never_markup_or_an_escape_code(explore, write_jsonl):
    text = "[@click=app.quit]x [/y] [unk] \x1b[2J \u202e \x9b"
    rows = [
        {"id": text, "ref": f"{text} metformin", "hyp": f"melatonin {text}", text: text},
        {"id": "b", "ref": "a", "hyp": "a"},
    ]
    async with explore([write_jsonl("[b]\x1b.jsonl", rows)], size=(200, 40)) as user:
        assert "[unk]" in user.screen
        for key in [
            "c",
            "escape",
            "3",
            "v",
            "escape",
            "4",
            "o",
            "2",
            "5",
            "x",
            "escape",
            "enter",
            "e",
        ]:
            await user.press(key)
            assert not re.search("[\x1b\u202e\x9b]", user.screen)


async def test_no_tab_shows_an_all_clear_for_unchecked_pairs(explore, malayalam):
    async with explore(malayalam, size=(200, 70)) as user:
        for key in "1234567":
            await user.press(key)
            headline, _, _notice, body = user.screen.split("\n", 3)
            assert "terms and findings not checked" in headline
            assert "not checked" in body.lower()
            assert not re.search(
                r"No findings|No term|No lexicon|No keywords|kwWER 0|\+0\.0 ", body
            )


async def test_the_headline_counts_unchecked_rows_beside_the_findings(explore, mixed):
    async with explore(mixed, size=(80, 24)) as user:
        assert re.search("■ 0.* 6 not checked", user.screen.splitlines()[0])


async def test_a_rule_opens_its_utterances(explore, clinic):
    async with explore(clinic, where="kind:number") as user:
        await user.press("4", *"oooo", "enter")
        assert ("rule=number" in user.screen, ids(user)) == (True, ["u4"])


async def test_bad_input_ends_the_app_with_its_message(explore, clinic):
    async with explore([clinic[0], "absent.jsonl"]) as user:
        assert isinstance(user.app.failure, InputError)

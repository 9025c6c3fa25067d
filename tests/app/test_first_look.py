"""What a newcomer meets in an 80x24 terminal."""

import re

import pytest

from medwer_engine.readers import ReadOptions
from medwer_tui.app.panes.pair_sources import id_column
from medwer_tui.app.widgets.base import toast
from medwer_tui.app.widgets.row_table import _column_widths
from medwer_tui.cli.arguments import inputs_from, parse_arguments
from medwer_tui.view.blocks import Column
from medwer_tui.view.explanations import reason

SMALL = (80, 24)


@pytest.mark.parametrize("width", [80, 50])
async def test_the_header_keeps_every_caveat_beside_a_long_name(explore, write_jsonl, width):
    def system(name, english, other):
        rows = [
            {"id": "a", "text": english, "language": "en"},
            {"id": "b", "text": other, "language": "fi"},
        ]
        return write_jsonl(f"{name}-{'long' * 12}.jsonl", rows)

    right = "Take 15 mg in the garden.", "Ota yksi tabletti."
    wrong = "Take 50 mg in the kitchen.", "Ota kaksi tablettia."
    paths = [system("a", *wrong), system("b", *right), system("c", *right)]
    async with explore(paths, (width, 24), reading=ReadOptions(has_references=False)) as user:
        header = user.screen.partition("0 Places")[0]
    for words in ("draft", "at least ■ 1 critical", "0 major", "1 unrated", "1 not checked"):
        assert words in header


async def test_help_opens_on_the_marks_and_rules_are_named_on_request(explore, clinic):
    async with explore(clinic, SMALL) as user:
        assert "drug.swapped" not in user.screen
        await user.press("question_mark")
        assert re.search("■ critical.*▲ major.*verdict.*export", user.screen, re.DOTALL)
        await user.press("escape", "x")
        assert "drug.swapped" in user.screen


async def test_a_verdict_and_a_flag_each_name_what_they_were_put_on(explore, clinic):
    async with explore(clinic, SMALL, where="id=u1,u4") as user:
        await user.press("v", "3")
        assert user.told == "Judged turn u1: significant. Moved to the next."
        await user.press("f")
        assert user.told == "Flagged turn u4; u undoes it."
        await user.press("v", "2")
        assert user.told == "Judged turn u4: minor."
        await user.press("3", "home", "f")
        assert user.told == "Flagged metformin → melatonin; u undoes it."


async def test_systems_compares_the_one_under_the_cursor(explore, clinic):
    async with explore(clinic, SMALL) as user:
        await user.press("6")
        assert ("alpha" in user.cursor_line, "alpha minus beta" in user.screen) == (True, True)
        await user.press("up", "up")
        assert ("gamma" in user.cursor_line, "gamma minus alpha" in user.screen) == (True, True)
        await user.press("1", "T", "6")
        assert ("beta" in user.cursor_line, "beta minus alpha" in user.screen) == (True, True)


async def test_terms_opens_on_the_drug_before_a_commoner_miss(explore, write_jsonl):
    rows = [{"ref": "I have a cough.", "hyp": "I have a cuff."}] * 3
    rows.append({"ref": "I take warfarin.", "hyp": "I take war foreign."})
    async with explore([write_jsonl("p.jsonl", rows)], SMALL) as user:
        await user.press("4")
        assert ("warfarin" in user.cursor_line, "said  missed" in user.screen) == (True, True)


async def test_a_toast_leaves_a_place_and_its_keys_in_view(explore, tmp_path):
    paths, reading = inputs_from(parse_arguments(["--demo", "draft"])[1])
    async with explore(paths, SMALL, toasts=True, reading=reading, audio=str(tmp_path)) as user:
        assert user.screen.count("[ ? ]") > 8
        toast(user.app.screen, "A long message. " * 8)
        await user.wait()
        assert re.search("\n b  .*A long message.*space play", user.screen, re.DOTALL)


@pytest.mark.parametrize(
    ("why", "said", "heard", "shown"),
    [
        ("70 mg becomes 17 mg: 4.12x too low", "70 mg", "17 milligrams", "4.12x too low"),
        ("left becomes right", "Left", "right.", ""),
        ("1 becomes 150", "one", "one fifty", "1 becomes 150"),
        ("an allergy becomes a treatment", "allergy", "∅", "an allergy becomes a treatment"),
    ],
)
def test_a_reason_keeps_only_what_the_words_do_not_say(why, said, heard, shown):
    assert reason(why, said, heard) == shown


def test_ids_still_differ_in_a_crowded_table():
    ids = [
        f"{a}-{b}-{n:04}" for a in (1272, 1273, 1462) for b in (128104, 135031) for n in range(9)
    ]
    column = id_column(ids)
    width = _column_widths([column, Column("wide", width=60)], 60)[0]
    assert len({column.shorten(name, width) for name in ids}) == len(ids)


def test_help_starts_with_three_examples(capsys):
    with pytest.raises(SystemExit):
        parse_arguments(["--help"])
    first = capsys.readouterr().out.split("\n\n")[0]
    assert re.fullmatch("examples:\n.*with references\n.*without references\n.*report.*", first)

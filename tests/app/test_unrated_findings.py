import json

SAID, HEARD = "I went to the garden. ", "I went to the market. "


def written(tmp_path, ref, hyp):
    path = tmp_path / "pairs.jsonl"
    path.write_text(json.dumps({"id": "a", "ref": ref, "hyp": hyp}) + "\n")
    return [str(path)]


async def test_the_queue_names_them_and_lists_them_on_request(explore, tmp_path):
    async with explore(written(tmp_path, SAID, HEARD), size=(80, 24)) as user:
        assert "◇ 1" in user.screen.splitlines()[0]
        await user.press("3")
        assert "No rule could rate 1 other error." in user.screen
        assert "press o" in user.screen
        await user.press("o")
        assert "◇ other" in user.cursor_line
        await user.press("v", "3")
        assert "◇ 1/1 unrated" in user.screen
        await user.press("o", "/")
        await user.type("kind:other")
        await user.press("enter")
        assert "◇ other" in user.cursor_line


async def test_the_next_finding_is_a_rated_one(explore, tmp_path):
    ref, hyp = (
        f"Take 15 mg. {SAID * 9}It is the left knee.",
        f"Take 50 mg. {HEARD * 9}It is the right knee.",
    )
    async with explore(written(tmp_path, ref, hyp)) as user:
        assert "9 unrated; n visits every error" in user.screen
        await user.press("right_square_bracket")
        assert user.screen.index("left → right") < user.screen.index("15 mg → 50 mg")

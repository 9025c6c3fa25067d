import re

from medwer_engine.stats.study import Study


async def test_systems_stay_in_order_with_trends_and_costs(explore, clinic):
    study = Study(systems={"beta": {"rtf": 0.25}})
    async with explore(clinic, (160, 48), in_order=True, study=study) as user:
        for key in "123456789":
            if "Leaderboard" not in user.screen:
                await user.press(key)
        board = user.screen.partition("Leaderboard")[2]
        assert re.findall("alpha|beta|gamma", board)[:3] == ["alpha", "beta", "gamma"]
        assert "Trend, in the order given" in board
        assert "0.25 (study)" in board

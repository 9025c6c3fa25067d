"""No keys, in any order or at any speed, end the explorer. KEY_SEEDS=N tries more sequences."""

import os
import random

import pytest

from medwer_engine import InputError
from medwer_tui.app.explorer import Explorer
from medwer_tui.app.workspace import Workspace
from medwer_tui.job import Job

KEYS = [
    *"1234567" * 3,
    *"tTuAejkgGsSnNmfFvcaywpzxobqilhPK0drW",
    *("slash", "question_mark", "left_square_bracket", "right_square_bracket", "space"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "tab", "shift+tab"),
    *("greater_than_sign", "less_than_sign", "plus", "underscore"),
    *("exclamation_mark", "ctrl+a", "backspace", "ctrl+p", "ctrl+home", "ctrl+end"),
    *("escape",) * 9,
    *("enter",) * 4,
]
SIZES = [(80, 24), (160, 50), (30, 10)]


@pytest.fixture(autouse=True)
def harmless_keys(monkeypatch, tmp_path):
    check = Job.check_output

    def only_here(job, path, *rest):
        if path.resolve().parent != tmp_path.resolve():
            raise InputError("outside the test's folder")
        check(job, path, *rest)

    async def stay(_):
        pass

    monkeypatch.setattr(Job, "check_output", only_here)
    monkeypatch.setattr(Explorer, "action_quit", stay)


@pytest.mark.parametrize(
    "keys",
    ["t 3 5 4", "ctrl+p pageup", "ctrl+p pagedown pagedown", "v enter enter 1", "x enter escape q"],
)
async def test_bursts(explore, clinic, keys):
    async with explore(clinic) as user:
        await user.burst(keys.split())
        await user.press("escape")
        assert (user.app.failure, type(user.app.screen)) == (None, Workspace)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KEY_SEEDS", "1"))))
async def test_random_keys(explore, clinic, mixed, seed):
    chance = random.Random(seed)
    async with explore([clinic, mixed][seed % 2], size=SIZES[seed % 3]) as user:
        for _ in range(50):
            await user.burst(chance.choices(KEYS, k=chance.randint(1, 11)))
        await user.wait()
        assert user.app.failure is None
        assert any(isinstance(screen, Workspace) for screen in user.app.screen_stack)

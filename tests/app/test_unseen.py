"""Nothing is judged that was not on the screen when its key was pressed."""

import shutil
import threading

import pytest

from medwer_engine import Review, evaluate, read_corpus
from medwer_tui.app.scene import Scene


def is_untouched(paths):
    review = Review(corpus := read_corpus(paths))
    corrections = review.over(evaluate(corpus)).corrections
    return not (any(review.marks) or review.rules or corrections)


@pytest.fixture
def slow_scenes(monkeypatch):
    """While it is clear, no new scene is ready."""
    ready, selected = threading.Event(), Scene.selected
    ready.set()
    monkeypatch.setattr(Scene, "selected", lambda *args: ready.wait() and selected(*args))
    yield ready
    ready.set()


@pytest.fixture
def then_perfect(clinic):
    """The system after the first has no findings."""
    return [*clinic[:2], shutil.copy(clinic[0], clinic[0].replace("refs.jsonl", "perfect.jsonl"))]


@pytest.mark.parametrize(
    ("tabs", "keys"),
    [
        *(("3", f"t {keys}") for keys in ("v 1", "f", "c f a space q", "r f", "a", "F 1")),
        *(("3", f"{change} f") for change in ("T", "s", "S", "1")),
        ("31", "3 f"),
        ("7", "o f"),
        ("7", "b f"),
    ],
)
async def test_a_judging_key_typed_with_a_change_is_refused(explore, clinic, tabs, keys):
    async with explore(clinic) as user:
        await user.press(*tabs)
        await user.burst(keys.split())
        await user.wait()
        assert ("Nothing was done" in user.screen, is_untouched(clinic)) == (True, True)


@pytest.mark.parametrize("change", ["t", "slash p u f f enter", "l down space space enter"])
async def test_nothing_is_judged_until_a_slow_change_is_drawn(explore, clinic, slow_scenes, change):
    async with explore(clinic) as user:
        await user.press("3")
        slow_scenes.clear()
        await user.pilot.press(*change.split(), "v", "1")
        assert "Nothing was done" in user.screen
        slow_scenes.set()
        await user.press("enter")
        assert is_untouched(clinic)
        await user.press("v", "1")
        assert not is_untouched(clinic)


@pytest.mark.parametrize("keys", ["t v 1", "t enter", "t enter enter", "t F 1"])
async def test_keys_typed_on_the_way_to_an_empty_list(explore, then_perfect, keys):
    async with explore(then_perfect) as user:
        await user.press("3")
        await user.burst(keys.split())
        await user.press("enter")
        assert (user.app.failure, is_untouched(then_perfect)) == (None, True)


async def test_a_verdict_stays_with_its_finding_when_the_list_empties_under_the_menu(
    explore, write_jsonl, slow_scenes
):
    paths = [write_jsonl("p.jsonl", [{"ref": "I have asthma.", "hyp": "I have plasma."}])]
    async with explore(paths) as user:
        await user.press("3")
        slow_scenes.clear()
        await user.pilot.press("a", "v")
        slow_scenes.set()
        await user.wait()
        assert "Verdict on asthma" in user.screen
        await user.press("3")
        assert (user.app.failure, "No findings." in user.screen) == (None, True)
        await user.press("A", "1")
        assert "verdict: significant" in user.screen

import asyncio
import gc
import threading
import weakref

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.evaluation import scoring
from medwer_tui.app.explorer import Explorer
from medwer_tui.job import Job

from .conftest import User


async def test_a_part_is_marked_can_be_reviewed_and_is_never_exported(write_jsonl, monkeypatch):
    harmless, harmful = ("Ring the surgery.", "Ring the practice."), ("Take 5 mg.", "Take 50 mg.")
    rows = [{"ref": ref, "hyp": hyp} for ref, hyp in [harmless, ("Hello.", "Hello."), harmful]]
    path = write_jsonl("pairs.jsonl", rows)
    earlier = Review(corpus := read_corpus(path))
    earlier.over(evaluate(corpus))
    earlier.judge(0, 2, "significant", 0)
    earlier.close()

    go_on, score = threading.Event(), scoring.score_units

    def held(evaluation, units, jobs):
        assert 0 in units or go_on.wait(60)
        return score(evaluation, units, jobs)

    monkeypatch.setattr(scoring, "WORTH_STAGES", 0)
    monkeypatch.setattr(scoring, "_FIRST_CHARACTERS", 0)
    monkeypatch.setattr(scoring, "score_units", held)
    async with Explorer(Job((path,))).run_test(size=(120, 36)) as pilot:
        user = User(pilot)
        while "Ring the surgery" not in user.screen:
            await asyncio.sleep(0.05)
        await pilot.press("f", "e")
        assert "Partial figures: 1 of 3 scored" in user.screen
        assert ("1 of 3" in user.screen, "meet" in user.screen) == (True, False)
        assert "must wait" in user.told
        go_on.set()
        await user.wait()
        assert ("Partial" in user.screen, "1 confirmed" in user.screen) == (False, True)
        assert "⚑" in user.cursor_line


async def test_a_part_is_freed_without_the_collector(explore, clinic):
    """At a million rows each takes hundreds of megabytes, and the collector runs rarely."""
    gc.disable()
    try:
        async with explore(clinic) as user:
            workspace = user.app.screen
            scene, parts = workspace.scene, []
            for _ in range(2):
                part = evaluate(scene.evaluation.corpus)
                parts.append(weakref.ref(part.scores[0].risk))
                workspace.take_in(scene.review.over(part))
                await user.press(*"s3256741")
            assert [part() is None for part in parts] == [True, False]
    finally:
        gc.enable()


async def test_the_cursor_stays_on_a_repeat_as_more_is_scored(explore, write_jsonl):
    pair = {"ref": "Take 5 mg.", "hyp": "Take 50 mg."}
    rows = [{"id": f"u{n}", **pair} for n in range(3)]
    async with explore([write_jsonl("pairs.jsonl", rows)]) as user:
        await user.press("3", "enter", "j", "j")
        scene = user.app.screen.scene
        user.app.screen.take_in(scene.review.over(evaluate(scene.evaluation.corpus)))
        await user.wait()
        assert ("again" in user.cursor_line, "─ u2 ─" in user.screen) == (True, True)

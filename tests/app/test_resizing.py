"""The layout comes to rest at any size, with any dialog open."""

import pytest
from textual import events
from textual.geometry import Size
from textual.screen import Screen

SIZES = [(80, 24), (160, 50), (30, 10), (100, 33), (100, 34), (64, 13), (12, 4)]
DIALOGS = {
    "none": [],
    "menu": ["v"],
    "prompt": ["r"],
    "page": ["question_mark"],
    "chooser": ["l"],
    "palette": ["ctrl+p"],
    "palette over a menu": ["v", "ctrl+p"],
}
MOST_LAYOUTS = 100


@pytest.fixture
def layouts(monkeypatch):
    """The sizes that screens were laid out at. A loop is cut short, so that the test ends."""
    sizes, resized = [], Screen._screen_resized

    def counted(screen, size):
        sizes.append(size)
        if len(sizes) < MOST_LAYOUTS:
            resized(screen, size)

    monkeypatch.setattr(Screen, "_screen_resized", counted)
    return sizes


@pytest.mark.parametrize("dialog", DIALOGS)
async def test_resizes_that_overtake_each_other_end_at_the_last(explore, clinic, layouts, dialog):
    async with explore(clinic) as user:
        await user.press(*DIALOGS[dialog])
        assert user.app.screen.is_modal == (dialog != "none")
        screens = user.app.screen_stack[1:]
        for earlier, last in zip(SIZES, [*SIZES[1:], SIZES[0]], strict=True):
            layouts.clear()
            await user.app.on_event(events.Resize(Size(*last), Size(*last)))
            # Both sizes wait in a busy screen's queue while Textual holds back painting,
            # as it does when a tab opens or the footer changes.
            with user.app.batch_update():
                for screen in screens:
                    for size in (Size(*earlier), Size(*last)):
                        screen.post_message(events.Resize(size, size))
                        screen.call_later(lambda: None)
                await user.pilot.pause()
            await user.wait()
            assert len(layouts) < MOST_LAYOUTS
            assert {screen.outer_size for screen in screens} == {last}
            assert screens[0].has_class("-tall") == (last[1] >= 34)

"""Regenerates screenshots/ from the bundled demos: python tools/make_screenshots.py"""

import asyncio
import io
import os
import tempfile
from pathlib import Path

from rich.console import Console
from rich.segment import Segment, Segments

from medwer_tui.app.explorer import Explorer
from medwer_tui.cli.arguments import job_from, parse_arguments
from medwer_tui.report.terminal import recorded_svg

FOLDER = Path(__file__).parents[1] / "screenshots"
# Name: demo, theme, size, keys.
SHOTS = {
    "utterances": ("english", "dark", (118, 30), "jfj"),
    "findings": ("english", "light", (118, 30), "3v3"),
    "summary": ("english", "dark", (140, 46), "2"),
    "terms": ("english", "dark", (118, 30), "4"),
    "systems": ("english", "dark", (172, 40), "6"),
    "changes": ("english", "dark", (118, 30), "7o"),
    "transcript": ("visit", "dark", (118, 36), "3i"),
    "places": ("draft", "dark", (80, 24), "L"),
    "hindi": ("hindi", "dark", (118, 30), ""),
    "small": ("english", "dark", (80, 24), "w"),
}


async def settle(pilot):
    for _ in range(5):
        await pilot.pause(0.05)
        await pilot.app.workers.wait_for_complete()


async def shoot(demo, theme, size, keys, review):
    options = parse_arguments(["--demo", demo, "--review", str(review)])[1]
    async with Explorer(job_from(options), theme).run_test(size=size) as pilot:
        await settle(pilot)
        for key in keys:
            await pilot.press(key)
            await settle(pilot)
        pilot.app.clear_notifications()
        await settle(pilot)
        # Textual's own export would fetch a web font.
        console = Console(file=io.StringIO(), width=size[0], record=True)
        for strip in pilot.app.screen._compositor.render_strips():
            console.print(Segments([*strip, Segment.line()]))
        return recorded_svg(console)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as scratch:
        for name, shot in SHOTS.items():
            svg = asyncio.run(shoot(*shot, Path(scratch, name)))
            (FOLDER / f"{name}.svg").write_text(svg, encoding="utf-8")

"""Asks which system to view, which to compare it with, and which to shortlist."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Literal

from textual.widget import Widget

from medwer_engine.evaluation.metrics import ERROR_RATES, FINDING_RATES
from medwer_tui.app.scene import FEW_SYSTEMS, Scene
from medwer_tui.app.widgets.chooser import Choice, Chooser, Ticker
from medwer_tui.view.blocks import Line
from medwer_tui.view.cells import cell_len, pad
from medwer_tui.view.coverage import metric_text
from medwer_tui.view.names import short_names

_FIGURES = {"■▲/1k": FINDING_RATES[0], "■/1k": FINDING_RATES[1], "WER": ERROR_RATES[0]}
_FIGURE_WIDTH = 8
_DIALOG_WIDTH, _DIALOG_FRAME = 80, 11


async def ask_for_system(
    widget: Widget,
    scene: Scene,
    part: Literal["system", "baseline"],
    step: int,
    change: Callable[..., None],
) -> None:
    systems = [one for one in scene.running if part == "system" or one != scene.system]
    current = scene.system if part == "system" else scene.before
    if len(scene.running) <= FEW_SYSTEMS or step < 0:
        change(**{part: systems[(systems.index(current) + step) % len(systems)]})
        return
    title = "View a system" if part == "system" else f"Compare {scene.name} with"
    chooser = Chooser(title, *_choices(scene, systems, widget.size.width), current)

    def apply(chosen: list[int] | None) -> None:
        if chosen:
            change(**{part: chosen[0]})

    await widget.app.push_screen(chooser, apply)


async def ask_for_shortlist(widget: Widget, scene: Scene, change: Callable[..., None]) -> None:
    every = range(len(scene.evaluation.names))

    def apply(chosen: list[int] | None) -> None:
        if chosen is not None:
            system = chosen[0] if chosen and scene.system not in chosen else scene.system
            change(shortlist=tuple(chosen) if len(chosen) < len(every) else (), system=system)

    ticker = Ticker("Shortlist", *_choices(scene, every, widget.size.width), scene.shortlist)
    await widget.app.push_screen(ticker, apply)


def _choices(scene: Scene, systems: Iterable[int], width: int) -> tuple[Line, list[Choice]]:
    """A heading, and the systems by their serious errors in the rows that the filter leaves."""
    names, scores = scene.evaluation.names, scene.evaluation.scores
    room = min(width, _DIALOG_WIDTH) - _DIALOG_FRAME - _FIGURE_WIDTH * len(_FIGURES)
    short = short_names(names, max(room, _FIGURE_WIDTH))
    longest = max(map(cell_len, short))
    rates = {
        system: [metric.rate(scores[system], scene.mask).value for metric in _FIGURES.values()]
        for system in systems
    }

    def figures(texts: Iterable[str]) -> str:
        return "".join(pad(text, _FIGURE_WIDTH, right=True) for text in texts)

    def choice(system: int) -> Choice:
        name = pad(short[system], longest), "title" if system == scene.system else ""
        own = figures(map(metric_text, _FIGURES.values(), rates[system]))
        return Choice(system, names[system], [name, (own, "")])

    order = sorted(rates, key=lambda one: [inf if rate is None else rate for rate in rates[one]])
    return [(" " * longest + figures(_FIGURES), "muted")], list(map(choice, order))

"""The turns before and after a pair, which fill the room that it leaves."""

from collections.abc import Callable, Iterable, Sequence

from medwer_tui.view.blocks import Line
from medwer_tui.view.cells import clip_start
from medwer_tui.view.layout import Layout

_QUIET = {"": "muted", "term": "muted", "accent": "muted", "forgiven": "muted"}
_CONTEXT_LABEL = "previous: "


class Neighbours:
    def __init__(
        self,
        before: Iterable[int] = (),
        after: Iterable[int] = (),
        lay_out: Callable[[int], Layout] | None = None,
        context: str = "",
    ) -> None:
        """Rows come nearest first, and are laid out only as far as there is room.

        A `context` stands in place of those before.
        """
        self._context = context
        self._layouts = [
            map(lay_out, rows) if lay_out else iter(())
            for rows in (() if context else before, after)
        ]
        self._lines: list[list[tuple[Layout, int]]] = [[], []]

    def around(self, own: int, room: int, width: int) -> tuple[list[Line], list[Line]]:
        """The lines above and below `own` lines. An answer keeps its question however long."""
        spare = max(room - own, 1 if room > 2 else 0)
        most_above = len(self._taken(0, spare)) or bool(self._context and spare)
        above = min(most_above, max((spare + 1) // 2, spare - len(self._taken(1, spare))))
        below = _drawn(self._taken(1, spare - above))
        if self._context and above:
            shown = clip_start(self._context, max(width - len(_CONTEXT_LABEL), 1))
            return [[(_CONTEXT_LABEL + shown, "muted")]], below
        return _drawn(self._taken(0, above)[::-1]), below

    def _taken(self, side: int, count: int) -> list[tuple[Layout, int]]:
        lines = self._lines[side]
        while len(lines) < count and (layout := next(self._layouts[side], None)) is not None:
            lines += [(layout, y) for y in layout.reference_lines()[:: 1 if side else -1]]
        return lines[:count]


def _drawn(lines: Sequence[tuple[Layout, int]]) -> list[Line]:
    return [
        [(text, _QUIET.get(role, role)) for text, role in layout.line(y, is_top=not at)]
        for at, (layout, y) in enumerate(lines)
    ]

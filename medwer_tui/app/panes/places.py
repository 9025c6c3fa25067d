"""The tab in which a listener settles a draft's places, one after another."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf
from typing import ClassVar, Self

from textual.app import ComposeResult
from textual.binding import BindingType

from medwer_engine.corpus.corpus import Correction
from medwer_engine.errors import InputError
from medwer_engine.evaluation.places import outlier_notices
from medwer_engine.review import Standing
from medwer_engine.review.corrections import overlap
from medwer_engine.review.places import CANNOT_TELL, NOTHING, Places
from medwer_engine.review.sheet_corrections import typed_words
from medwer_engine.support.spans import Span
from medwer_tui.app.background import LatestWorker
from medwer_tui.app.panes.pair_sources import id_column
from medwer_tui.app.panes.pane import Pane
from medwer_tui.app.playback import AUDIO_BINDINGS, Audible, Listening
from medwer_tui.app.review_sync import ReviewChanged, save
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import Lines, key, now, toast
from medwer_tui.app.widgets.dialogs import Page, Prompt, Refusal
from medwer_tui.app.widgets.place_card import (
    GAP,
    LETTERS,
    NOTHING_SAID,
    PlaceCard,
    Question,
    question_at,
)
from medwer_tui.app.widgets.row_table import Order, RowSource
from medwer_tui.audio.files import find_audio
from medwer_tui.view.blocks import SEVERITY_MARKS, Cell, Column, Line, TableRow, rich_text
from medwer_tui.view.widths import clip_start

_TOO_SOON = "That key came before the place was shown. Look, then press it again."
_KEYS = {"a b…": "pick", "r": "type", "w": "widen", "z": "can't tell", "u": "undo", "space": "play"}
_LEAD = 24
_TALLEST_CARD = 21
_BESIDE_CARD = 7
"""Lines for the card's edges, the head of the list, and the keys."""


class PlaceSource(RowSource):
    """The places, gravest first, with what is settled."""

    is_sortable = False
    empty = "No places: the systems agree on everything serious."

    def __init__(self, standing: Standing) -> None:
        self.standing, self.places = standing, Places(standing)
        self.settled: list[str | None] = []
        self._corrections: Mapping[int, Sequence[Correction]] = {}
        self.columns = [
            Column("place", width=10),
            id_column(self.places.evaluation.corpus.ids, optional=1),
            Column("after the words", width=_LEAD),
            Column("settled as", stretch=3, width=200),
        ]
        self.update()

    def update(self) -> None:
        """Looks again at the places in the rows whose corrections have changed."""
        old, new = self._corrections, dict(self.standing.corrections)
        self._corrections = new
        self.settled = [
            self.settled[at]
            if self.settled and old.get(place.row) == new.get(place.row)
            else self.places.settled_as(place)
            for at, place in enumerate(self.places.all)
        ]

    def next_open(self, start: int) -> int | None:
        """The first unsettled place from `start` on, or else before it."""
        order = chain(range(start, len(self)), range(min(start, len(self))))
        return next((at for at in order if self.settled[at] is None), None)

    def span(self, index: int) -> Span:
        """A place's span, with the whole of any correction that a new answer would replace."""
        place = self.places.all[index]
        made = [old.span for old in self._corrections.get(place.row, ())]
        spans = [place.span, *(span for span in made if overlap(span, place.span))]
        if self.settled[index] is not None and place.span not in made:
            spans += [span for span in made if span[0] <= place.span[0] == place.span[1] <= span[1]]
        return min(start for start, _ in spans), max(end for _, end in spans)

    def __len__(self) -> int:
        return len(self.places.all)

    def row(self, index: int) -> TableRow:
        place, words = self.places.all[index], self.settled[index]
        lead = self.places.words(place.row, (max(0, place.span[0] - 2 * _LEAD), place.span[0]))
        return TableRow(
            [
                Cell(f"{SEVERITY_MARKS[place.severity]} {place.severity}", place.severity),
                Cell(self.places.evaluation.corpus.ids[place.row], "muted"),
                Cell(clip_start(lead.strip(), _LEAD), "muted"),
                Cell(GAP, "muted") if words is None else Cell(f"✓ {words or NOTHING_SAID}", "good"),
            ]
        )

    def sorted(self, order: Order) -> Self:
        return self


class PlacesPane(Pane[PlaceSource | None], Listening):
    """The queue of places, under the question that the one at its cursor asks."""

    TITLE = "Places"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key(letter, f"pick({at})", "pick that reading") for at, letter in enumerate(LETTERS)),
        key("r", "type", "type the right words, starting from a reading"),
        key("w", "widen(True)", "widen the place by a word on each side"),
        key("W", "widen(False)", "narrow it again"),
        key("z", "cannot_tell", "say that you can't tell"),
        key("right", "skip", "skip to the next unsettled place", footer="skip"),
        *AUDIO_BINDINGS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._card, self._lead = PlaceCard(), Lines(classes="lead")
        self._source: PlaceSource | None = None
        self._wanted: tuple[int, Span] | None = None
        """The place to ask about, and its span as widened."""
        self._question: Question | None = None
        self._drawn_at = inf
        self._answered: list[int] = []
        """The places that were open until they were settled here."""
        self._asking = LatestWorker(self)
        self._plays_along, self._has_audio = True, False

    def compose(self) -> ComposeResult:
        yield self._lead
        yield self._card
        yield self.table
        yield Lines(classes="caption")

    def on_mount(self) -> None:
        keys = _KEYS.items()
        line = [part for name, does in keys for part in [(name, "accent"), (f" {does}   ", "")]]
        self.query_one(".caption", Lines).show([line])

    def prepare(self, scene: Scene) -> PlaceSource | None:
        if scene.is_partial:
            return None
        # Settling leaves the places as they are; only an equivalence changes them.
        source = self._source
        if source is not None and source.places.evaluation is scene.standing.original.as_read:
            return source
        return PlaceSource(scene.standing)

    def present(self, prepared: PlaceSource | None) -> None:
        if prepared is not None and prepared is not self._source:
            cursor = self.table.cursor if self._source else prepared.next_open(0) or 0
            self._source, self._wanted, self._answered = prepared, None, []
            self.table.show(prepared, cursor)
        self.redraw()

    def redraw(self) -> None:
        if (source := self._source) is None:
            self._lead.show([[("The places are listed once every row is scored.", "muted")]])
            return
        source.update()
        while self._answered and source.settled[self._answered[-1]] is None:  # It was undone.
            self._wanted = None
            self.table.move_to(self._answered.pop())
        self._lead.show(self._lead_lines(source))
        self.table.refresh()
        self._draw_card()

    def _lead_lines(self, source: PlaceSource) -> list[Line]:
        if source.next_open(0) is None:
            then = " Press 6 to compare the systems." if source.places.evaluation.names[1:] else ""
            return [[(f"No place is left to settle.{then}", "good")]]
        names, draft = source.places.evaluation.names, source.places.evaluation.corpus.draft
        notices = outlier_notices(
            source.places.all, names, len(draft.voters(names)) if draft else 0
        )
        lines: list[Line] = [[(str(notice), "notice")] for notice in notices]
        if self.drawn and self.drawn.query:
            lines.append([("The filter applies to the other tabs, and not here.", "muted")])
        return lines

    # The question

    def on_row_table_moved(self) -> None:
        if self._source and (self._wanted is None or self._wanted[0] != self.table.cursor):
            self._ask(self._source, self._source.span(self.table.cursor))

    def _ask(self, source: PlaceSource, span: Span) -> None:
        self._wanted, self._question = (self.table.cursor, span), None
        row = source.places.all[self.table.cursor].row
        self._draw_card()

        def work() -> Question:
            if not self._has_audio:
                with suppress(InputError):
                    self._has_audio = bool(find_audio(source.places.evaluation, row))
            return question_at(source.standing, row, span)

        def show(question: Question) -> None:
            self._question = question
            self._draw_card()
            self._arrive()

        self._asking.request(work, show)

    def _draw_card(self) -> None:
        source, question, title = self._source, self._question, ""
        if source and self._wanted:
            left = source.settled.count(None)
            title = f" Place {self._wanted[0] + 1:,} of {len(source):,} · {left:,} left "
        if source and self._wanted and question:
            title += f"· {question.where} "
            room = self.size.height - self._lead.size.height - _BESIDE_CARD
            self._card.show(question, source.settled[self._wanted[0]], min(room, _TALLEST_CARD))
        else:
            self._card.update("", layout=False)
        self._card.border_title = rich_text([(title, "strong")])

    def _arrive(self) -> None:
        """Answers count only from when the question is on the screen."""

        def drawn() -> None:
            self._drawn_at = now()

        self._drawn_at = inf
        self.call_after_refresh(drawn)
        self.cursor_arrived()

    def take_focus(self) -> None:
        super().take_focus()
        self._arrive()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_card)

    def _seen(self) -> Question | None:
        """The question, if it was on the screen when the key was pressed."""
        is_current = self._wanted and self._wanted[0] == self.table.cursor
        return self._question if is_current and self.app.pressed_at > self._drawn_at else None

    def on_row_table_chosen(self) -> None:
        if question := self._question:
            readings = enumerate(question.readings)
            entries = [(LETTERS[at : at + 1], words or NOTHING_SAID) for at, words in readings]
            around = [("before", question.before), ("after", question.after)]
            self.app.push_screen(Page(question.where, [("Readings", entries), ("Around", around)]))

    def action_widen(self, wider: bool) -> None:
        self.on_row_table_moved()
        if (source := self._source) and self._wanted:
            at, span = self._wanted
            row = source.places.all[at].row
            self._ask(source, source.places.widened(row, span) if wider else source.span(at))

    def action_skip(self) -> None:
        if self._source and (at := self._source.next_open(self.table.cursor + 1)) is not None:
            self.table.move_to(at)

    # The answer

    def action_pick(self, number: int) -> None:
        if (question := self._seen()) is None:
            toast(self, _TOO_SOON, warning=True)
        elif number < len(question.readings):
            save(self, partial(self._settle, question, question.readings[number]))

    def action_cannot_tell(self) -> None:
        if (question := self._seen()) is None:
            toast(self, _TOO_SOON, warning=True)
        else:
            save(self, partial(self._settle, question, CANNOT_TELL))

    async def action_type(self) -> None:
        if (question := self._seen()) is None:
            await self.app.push_screen(Refusal(_TOO_SOON))
            return
        readings = sorted(question.readings, key=lambda reading: not reading)
        about = f"↑ ↓ start from another reading. Empty or {NOTHING} means no words."
        keep = partial(self._settle, question)
        prompt = Prompt("The right words", readings[0], about, True, keep, readings)

        def closed(_: str | None) -> None:
            self.post_message(ReviewChanged())

        await self.app.push_screen(prompt, closed)

    def _settle(self, question: Question, words: str) -> None:
        if self._source is None or self.scene is None:
            return
        self.scene.review.settle(question.row, question.span, typed_words(words))
        if self._source.settled[self.table.cursor] is None:
            self._answered.append(self.table.cursor)
        self._source.update()
        self._wanted = None
        following = self._source.next_open(self.table.cursor + 1)
        self.table.move_to(self.table.cursor if following is None else following)

    # Audio

    def audible(self) -> Audible | None:
        if not self._source or not self._wanted:
            return None
        places, (at, span) = self._source.places, self._wanted
        return Audible(places.evaluation, places.all[at].row, span)

    def cursor_arrived(self) -> None:
        """Unlike the other tabs, this one plays along from the start, if there is any audio."""
        is_expected = self._has_audio or (self.scene and self.scene.evaluation.corpus.audio_folder)
        if self._plays_along and is_expected and self.display and not self._is_heard():
            self._play(quiet=True)

    def action_listen_along(self) -> None:
        self._plays_along = not self._plays_along
        when = "as the cursor reaches them" if self._plays_along else "only when you press space"
        toast(self, f"Places play {when}.")
        self.playback.stop()
        self.cursor_arrived()

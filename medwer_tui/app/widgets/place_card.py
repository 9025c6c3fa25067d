"""One place of a draft as a listener sees it: the words around it, and its lettered readings."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq
from rich.table import Table
from textual.widgets import Static

from medwer_engine.corpus.corrections import CorrectedText
from medwer_engine.evaluation.times import time_at
from medwer_engine.recordings.timing import moment_at
from medwer_engine.review.anchors import words_of
from medwer_engine.review.places import Places, distinct
from medwer_engine.review.state import Standing
from medwer_engine.support.spans import Span
from medwer_tui.view.blocks import Line, merged, plain, rich_text
from medwer_tui.view.timeline import clock, speaker_name
from medwer_tui.view.widths import cell_len, clip, clip_start

LETTERS = "abcdfhimnop"
"""The keys that pick readings. Those left out export, or move the cursor."""
NOTHING_SAID = "(nothing said)"
GAP = "[ ? ]"
_AROUND = 300
_LETTER_WIDTH = 3


class Question(NamedTuple):
    """What is asked about a span of the draft. Nothing in it tells whose a reading is."""

    row: int
    span: Span
    where: str
    before: str
    after: str
    readings: list[str]


def question_at(standing: Standing, row: int, span: Span) -> Question:
    """Aligns the row with every system, which can be slow."""
    places, made = Places(standing), standing.corrections.get(row, [])
    evaluation, corpus = places.evaluation, places.evaluation.corpus

    def corrected(at: int) -> CorrectedText:
        return CorrectedText(corpus.refs[at], standing.corrections.get(at, ()))

    own, (recording, rows) = corrected(row), evaluation.recording_of(row)
    (start, end), turn = own.with_edges(span), rows.index(row)
    before = [*(corrected(at).text for at in rows[max(0, turn - 2) : turn]), own.text[:start]]
    after = [own.text[end:], *(corrected(at).text for at in rows[turn + 1 : turn + 3])]
    # Widening over words that were typed earlier must offer a way to keep them.
    kept = [own.text[start:end].strip()] if made else []
    speaker = speaker_name(moment_at(corpus.turns.get(row, ()), span).speaker)
    where = recording or corpus.ids[row], clock(time_at(evaluation, row, span).start), speaker
    return Question(
        row,
        span,
        " · ".join(filter(None, where)),
        " ¶ ".join(before)[-_AROUND:].strip(),
        " ¶ ".join(after)[:_AROUND].strip(),
        distinct([*places.choices(row, span), *kept]),
    )


def marked(reading: str, readings: Sequence[str]) -> Line:
    """A reading, with the words marked that some other reading lacks."""
    words, line, done = words_of(reading), [], 0
    differing = {
        at
        for other in readings
        for step in LCSseq.opcodes(words.items, words_of(other).items)
        if step.tag != "equal"
        for at in range(step.src_start, step.src_end)
    }
    for at in sorted(differing):
        start, end = words.spans[at]
        line += [(reading[done:start], "error" if at - 1 in differing else "")]
        line += [(reading[start:end], "error")]
        done = end
    return merged([*line, (reading[done:], "")]) if reading else [(NOTHING_SAID, "")]


def _shortened(line: Line, room: int) -> Line:
    """Without its middle if it is longer than `room`, and saying so."""
    if cell_len(text := plain(line)) <= room:
        return line
    note = f" ⋯ enter shows all {len(text.split()):,} words ⋯ "
    kept = max(1, (room - len(note)) * len(text) // cell_len(text) // 2)
    letters = [(letter, role) for part, role in line for letter in part]
    return merged([*letters[:kept], (note, "accent"), *letters[-kept:]])


class PlaceCard(Static):
    """Draws a question in as few lines as it needs."""

    def show(self, question: Question, settled: str | None, height: int) -> None:
        """`settled` is what a listener has given, if anything. It keeps within `height`."""
        width = self.size.width
        reach = width * (3 if height > 14 else 2) // 2 - 12
        around: Line = [
            (clip_start(question.before, reach), ""),
            (f" {GAP}{'' if question.after[:1] in '.,;:?!' else ' '}", "title"),
            (clip(question.after, reach), ""),
        ]
        grid = Table.grid(expand=True)
        grid.add_column(width=_LETTER_WIDTH)
        grid.add_column(ratio=1, overflow="fold")
        grid.add_row("", rich_text(around))
        answer = clip(settled or NOTHING_SAID, width - 20)
        state: Line = [("✓ settled as  ", "good"), (answer, "strong")]
        grid.add_row("", rich_text([] if settled is None else state))
        lines, line_width = height - (5 if height > 14 else 4), width - _LETTER_WIDTH
        readings, shown = question.readings, {}
        # Short readings leave their room to the long ones.
        for done, reading in enumerate(sorted(readings, key=cell_len)):
            share = max(1, lines // (len(readings) - done))
            room = line_width + (share - 1) * (line_width - 10)
            shown[reading] = _shortened(marked(reading, readings), room)
            lines -= len(rich_text(shown[reading]).wrap(self.app.console, max(1, line_width)))
        for at, reading in enumerate(readings):
            grid.add_row(rich_text([(LETTERS[at : at + 1], "title")]), rich_text(shown[reading]))
        self.update(grid)

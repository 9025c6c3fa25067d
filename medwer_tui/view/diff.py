"""A reference and its hypotheses in aligned columns, and those wrapped into lines on demand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple

from medwer_engine.corpus.segment import Recording
from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.findings import SEVERITIES, Finding
from medwer_engine.query import Match
from medwer_engine.semantic import ERROR_KINDS, Step
from medwer_engine.semantic.steps import StepKind
from medwer_engine.support.spans import Span
from medwer_tui.view.blocks import CURSOR, NOTHING, Line
from medwer_tui.view.highlighting import SPEAKER, StyledTokens, finding_tokens, highlight, tokens_in
from medwer_tui.view.timeline import Caption, Margin, captions, first_tokens, leads, mark_hypothesis
from medwer_tui.view.widths import cell_len, clip, pad, short_names

BLANK = -1
GAP = -2
"""In a column, no token; a gap is also drawn, to show that something is missing."""

_PROTOCOL_KINDS: dict[str, StepKind] = {
    "equal": "equal",
    "replace": "substitute",
    "delete": "delete",
    "insert": "insert",
}
_FOLD_CONTEXT = 5
_SHORTEST_FOLD = 6


class Stop(NamedTuple):
    """A place for the cursor: a finding, a run of other errors, a forgiven difference,
    or words that match the filter.
    """

    columns: range
    ref: range
    hyp: range
    finding: Finding | None = None
    step: Step | None = None
    is_error: bool = True
    is_match: bool = False

    @property
    def is_rated(self) -> bool:
        """Whether it is at a finding that a rule could rate."""
        return self.finding is not None and self.finding.severity != "unrated"


class Diff:
    """The last hypothesis is the one in view: the cursor and the reference's marks follow it."""

    def __init__(
        self,
        pairs: Sequence[PairAnalysis],
        labels: Sequence[str],
        protocol: bool = False,
        matches: Sequence[Match] = (),
        turns: Sequence[Recording] = (),
    ) -> None:
        """`turns` are the reference's, then each hypothesis's."""
        self.pair = pair = pairs[-1]
        self.is_protocol = protocol
        alignments = [own.protocol if protocol else own.semantic for own in pairs]
        self.ref_tokens, self.hyp_tokens = alignments[-1].ref, alignments[-1].hyp
        steps = [_protocol_steps(own) if protocol else own.semantic.steps for own in pairs]
        if protocol:
            ref = StyledTokens.normalised("reference", pair.protocol.ref.keys)
            hyps = map(StyledTokens.normalised, labels, (own.protocol.hyp.keys for own in pairs))
        else:
            ref = StyledTokens.as_written("reference", pair.ref, pair.semantic.ref.spans)
            spans = (own.semantic.hyp.spans for own in pairs)
            hyps = map(StyledTokens.as_written, labels, (own.hyp for own in pairs), spans)
        self.sides = [ref, *hyps]
        self.columns = _columns(len(ref.words), steps)
        for own, side, its_steps in zip(pairs, self.sides[1:], steps, strict=True):
            mentions = own.protocol_mentions if protocol else own.mentions
            findings = [] if protocol else own.findings
            highlight(own, ref if own is pair else None, side, its_steps, mentions, findings)
        self._steps, self._matches = steps[-1], matches
        self._turn_starts, self.captions = [0], [Caption()]
        if any(turns):
            for aligned, side, heard in zip(alignments, self.sides[1:], turns[1:], strict=True):
                mark_hypothesis(side, aligned.hyp.spans, heard, turns[0])
            self._find_turns(turns[0], turns[-1])

    @cached_property
    def stops(self) -> list[Stop]:
        stops = self._find_stops(self._steps, [] if self.is_protocol else self.pair.findings)
        self._add_matches(stops)
        return sorted(stops, key=lambda stop: (stop.columns.start, -stop.columns.stop))

    @cached_property
    def _column_of(self) -> list[list[int]]:
        """By token, for the reference and for the hypothesis in view."""
        return [
            [at for at, column in enumerate(self.columns) if column[side] >= 0] for side in (0, -1)
        ]

    @cached_property
    def widths(self) -> list[list[int]]:
        """For each side, the width of each column."""
        widths = []
        for number, side in enumerate(self.sides):
            own = [*side.widths(), 2, 0]  # GAP and BLANK index from the end.
            widths.append([own[column[number]] for column in self.columns])
        return widths

    @property
    def first_stop(self) -> int | None:
        """The gravest place, among those that match the filter if any does."""
        ranks = [
            (
                not stop.is_match,
                SEVERITIES.index(stop.finding.severity) if stop.finding else len(SEVERITIES),
                not stop.is_error,
                at,
            )
            for at, stop in enumerate(self.stops)
            if stop.is_error or stop.is_match
        ]
        return min(ranks)[-1] if ranks else None

    def fragments(self, side: int, column: int) -> Line:
        """What one side shows in a column."""
        token = self.columns[column][side]
        if token < 0:
            return [(NOTHING, "muted"), (" ", "")] if token == GAP else []
        return self.sides[side].fragments(token)

    def turn_at(self, column: int) -> int:
        """The turn that a column is in, as a place in `captions`."""
        return bisect_right(self._turn_starts, column) - 1

    def spans(self, stop: Stop) -> tuple[Span, Span]:
        """Where a stop lies in the reference's text and in the hypothesis's."""
        if stop.finding:
            return stop.finding.ref_span, stop.finding.hyp_span
        return self._token_spans(stop)

    def texts(self, stop: Stop) -> tuple[str, str]:
        """The two sides of a stop, as written."""
        ref, hyp = self._token_spans(stop)
        return self.pair.ref[slice(*ref)], self.pair.hyp[slice(*hyp)]

    def reach(self, stop: Stop) -> range:
        """The reference tokens in a stop's columns, or the place between two."""
        return range(
            *(bisect_left(self._column_of[0], at) for at in (stop.columns.start, stop.columns.stop))
        )

    def around(self, places: Iterable[range], context: int) -> list[range]:
        """Ranges of columns that hold these places, too far apart to be worth joining."""
        kept: list[range] = []
        size = len(self.columns)
        for place in sorted(places, key=lambda place: place.start):
            start, stop = place.start - context, place.stop + context
            if kept and start - kept[-1].stop < _SHORTEST_FOLD:
                start, stop = kept[-1].start, max(stop, kept.pop().stop)
            start = 0 if start < _SHORTEST_FOLD else start
            kept.append(range(start, size if size - stop < _SHORTEST_FOLD else stop))
        return kept

    def folded(self) -> list[range]:
        """Everything but the long stretches that every hypothesis has right."""
        calm = ("", "term", "free", "forgiven")
        sides = list(enumerate(self.sides))
        eventful = (
            range(at, at + 1)
            for at, column in enumerate(self.columns)
            if GAP in column
            or any(column[n] >= 0 and side.roles[column[n]] not in calm for n, side in sides)
        )
        findings = (
            range(stop.columns.start - _FOLD_CONTEXT * 2, stop.columns.stop + _FOLD_CONTEXT)
            for stop in self.stops
            if stop.is_rated or stop.is_match
        )
        return self.around([range(1), *eventful, *findings], _FOLD_CONTEXT)

    def _token_spans(self, stop: Stop) -> tuple[Span, Span]:
        return (
            self.ref_tokens.span(stop.ref.start, stop.ref.stop),
            self.hyp_tokens.span(stop.hyp.start, stop.hyp.stop),
        )

    def _find_turns(self, ref: Recording, hyp: Recording) -> None:
        side, tokens, turns = (
            (0, self.ref_tokens, ref) if leads(ref, hyp) else (1, self.hyp_tokens, hyp)
        )
        own = captions(ref, hyp)
        starts = {0: own[0]}
        for number, token in first_tokens(tokens.spans, turns):
            start = at = self._column_of[side][token]
            # Words that the hypothesis adds before a turn go with it, from its new speaker on.
            while at and self.columns[at - 1][0] < 0 and not side:
                at -= 1
                start = at if self.columns[at][-1] in self.sides[-1].speakers else start
            starts[start if token else 0] = own[number]
        self._turn_starts, self.captions = list(starts), list(starts.values())

    def _stop(
        self, ref: range, hyp: range, finding: Finding | None = None, step: Step | None = None
    ) -> Stop:
        ends = [
            column_of[token]
            for column_of, tokens in zip(self._column_of, (ref, hyp), strict=True)
            if tokens
            for token in (tokens[0], tokens[-1])
        ]
        columns = range(min(ends, default=0), max(ends, default=-1) + 1)
        return Stop(columns, ref, hyp, finding, step, step is None or step.kind in ERROR_KINDS)

    def _add_matches(self, stops: list[Stop]) -> None:
        """Marks the narrowest stop at each match, or adds one where the texts agree."""
        for ref, hyp in self._matches:
            new = self._stop(
                tokens_in(self.ref_tokens.spans, ref), tokens_in(self.hyp_tokens.spans, hyp)
            )
            there = [
                (stop.columns != new.columns, len(stop.columns), at)
                for at, stop in enumerate(stops)
                if max(stop.columns.start, new.columns.start)
                < min(stop.columns.stop, new.columns.stop)
            ]
            if there:
                at = min(there)[-1]
                stops[at] = stops[at]._replace(is_match=True)
            elif new.columns:
                stops.append(new._replace(is_error=False, is_match=True))

    def _find_stops(self, steps: Sequence[Step], findings: Sequence[Finding]) -> list[Stop]:
        stops = [self._stop(*finding_tokens(self.pair, finding), finding) for finding in findings]
        claimed = {column for stop in stops for column in stop.columns}
        previous = None
        for step in steps:
            if step.kind in ("equal", "free"):
                previous = None
                continue
            ref, hyp = range(step.ref_start, step.ref_stop), range(step.hyp_start, step.hyp_stop)
            stop = self._stop(ref, hyp, step=step)
            if stop.is_error and claimed.issuperset(stop.columns):
                previous = None
                continue
            if previous and stop.is_error:
                ref, hyp = range(previous.ref.start, ref.stop), range(previous.hyp.start, hyp.stop)
                stop = self._stop(ref, hyp)
                stops.pop()
            stops.append(stop)
            previous = stop if stop.is_error else None
        return stops


def _protocol_steps(pair: PairAnalysis) -> list[Step]:
    return [
        Step(_PROTOCOL_KINDS[tag], start, stop, first, last, 0, 0, "")
        for tag, start, stop, first, last in pair.protocol.opcodes.as_list()
    ]


def _columns(size: int, alignments: Sequence[Sequence[Step]]) -> list[tuple[int, ...]]:
    """One column a reference token, and one for each hypothesis token left over after it."""
    partners = [[BLANK] * size for _ in alignments]
    extras: dict[int, list[list[int]]] = {}
    inserted: set[int] = set()
    for number, (steps, own) in enumerate(zip(alignments, partners, strict=True)):
        for at, (kind, start, stop, first, last, _, _, _) in enumerate(steps):
            if stop > size:  # Another system may have other trn alternatives, and so more words.
                start, stop = min(start, size), size
            paired = stop - start if stop - start < last - first else last - first
            own[start : start + paired] = range(first, first + paired)
            if kind == "delete" and start < size and _is_alone(steps, at):
                own[start] = GAP
            elif kind == "insert" and _is_alone(steps, at):
                inserted.add(stop)
            if first + paired < last:
                left_over = extras.setdefault(stop, [[] for _ in alignments])[number]
                left_over += range(first + paired, last)
    paired_columns = zip(range(size), *partners, strict=True)
    columns: list[tuple[int, ...]] = []
    done = 0
    for token in sorted(extras):
        columns += islice(paired_columns, token - done)
        for at, column in enumerate(zip_longest(*extras[token], fillvalue=BLANK)):
            columns.append((GAP if at == 0 and token in inserted else BLANK, *column))
        done = token
    return [*columns, *paired_columns]


def _is_alone(steps: Sequence[Step], at: int) -> bool:
    """Beside another error, a gap is only part of a longer replacement."""
    beside = (*steps[max(at - 1, 0) : at], *steps[at + 1 : at + 2])
    return ERROR_KINDS.isdisjoint([step.kind for step in beside])


DIVIDER = "│ "
_LONGEST_LABEL = 16
_NO_MARGIN = Margin()


def _items(diff: Diff, shown: Sequence[range]) -> Iterator[int]:
    """The columns to show, in order. A negative number stands for that many folded ones."""
    done = 0
    for part in [*shown, range(len(diff.columns), 0)]:
        if part.start > done:
            yield done - part.start
        yield from part
        done = part.stop


def _item_fragments(diff: Diff, side: int, item: int) -> Line:
    return diff.fragments(side, item) if item >= 0 else [(f"⋯ {-item:,} words ⋯ ", "muted")]


def flowed(diff: Diff, shown: Sequence[range], side: int) -> Line:
    """One side as running text, for media that wrap it themselves."""
    return [piece for item in _items(diff, shown) for piece in _item_fragments(diff, side, item)]


class Layout:
    """A diff wrapped to a width: side by side, or stacked word over word."""

    def __init__(
        self,
        diff: Diff,
        shown: Sequence[range],
        width: int,
        stacked: bool,
        margin: Margin = _NO_MARGIN,
    ) -> None:
        """Each turn starts a line, with its time and speaker in the margin."""
        self.diff = diff
        self.width = width
        self.margin = margin
        width -= margin.width
        self.stacked = stacked or len(diff.sides) > 2
        self._labels = short_names([side.label for side in diff.sides], _LONGEST_LABEL)
        self._gutter = max(map(cell_len, self._labels)) + 2 if self.stacked else 0
        self.pane = max(4, width - self._gutter if self.stacked else (width - len(DIVIDER)) // 2)
        self._height = len(diff.sides) + 1 if self.stacked else 1
        self._widths = diff.widths
        if self.stacked:
            self._widths = [self._stacked_widths()]
        self._rows = self._wrap(list(_items(diff, shown)))
        self._starts: list[int] = []
        for row in self._rows:
            first = next((item for item in row if item >= 0), None)
            self._starts.append((self._starts or [0])[-1] if first is None else first)

    def __len__(self) -> int:
        return len(self._rows) * self._height - self.stacked

    def lines_of(self, column: int) -> range:
        """The lines that show a column."""
        row = max(0, bisect_right(self._starts, column) - 1)
        return range(row * self._height, (row + 1) * self._height - self.stacked)

    def reference_lines(self) -> range:
        """The lines that show the reference."""
        return range(0, len(self), self._height)

    def last_top(self, room: int) -> int:
        """How far to scroll at most, so that no hypothesis is cut off from its reference."""
        lines = self.reference_lines()
        return next((y for y in lines if y + room >= len(self)), max(0, len(self) - room))

    def column_at(self, x: int, y: int) -> int | None:
        """The column drawn at a point, if any. A fold is negative."""
        x -= self.margin.width
        side = int(not self.stacked and x >= self.pane)
        x -= self._gutter + side * (self.pane + len(DIVIDER))
        for item in self._rows[y // self._height] if y < len(self) else ():
            x -= self._width(side, item)
            if x < 0:
                return item
        return None

    def line(self, y: int, cursor: range = range(0), is_top: bool = False) -> Line:
        """Draws line `y`. The top line on a screen names its turn, even if that began above."""
        row, side = divmod(y, self._height)
        if side == len(self.diff.sides):
            return []
        caption = Caption() if side else self._caption(row, is_top)
        line = [(self.margin.text(caption), SPEAKER)] if self.margin.width else []
        if self.stacked:
            line.append((pad(self._labels[side], self._gutter), "muted"))
            return line + self._draw(row, side, cursor)
        return [*line, *self._draw(row, 0, cursor), (DIVIDER, "muted"), *self._draw(row, 1, cursor)]

    def _caption(self, row: int, is_top: bool) -> Caption:
        turn = self.diff.turn_at(self._starts[row])
        is_new = not row or turn != self.diff.turn_at(self._starts[row - 1])
        return self.diff.captions[turn] if is_new or is_top else Caption()

    def _stacked_widths(self) -> list[int]:
        """The widest token of each column, with a space even after the 500 of 500mg."""
        widths = [list(own) for own in self.diff.widths]
        for number, side in enumerate(self.diff.sides):
            for at, column in enumerate(self.diff.columns):
                if column[number] >= 0 and not side.tails[column[number]].endswith(" "):
                    widths[number][at] += 1
        return list(map(max, *widths))

    def _width(self, side: int, item: int) -> int:
        if item < 0:
            return len(_item_fragments(self.diff, side, item)[0][0])
        return self._widths[0 if self.stacked else side][item]

    def _wrap(self, sequence: list[int]) -> list[list[int]]:
        rows: list[list[int]] = [[]]
        sides = range(len(self._widths))
        used = [0 for _ in sides]
        turn = None
        for phrase in self._phrases(sequence):
            if phrase[0] >= 0:
                turn, previous = self.diff.turn_at(phrase[0]), turn
                if previous not in (None, turn):
                    rows.append([])
                    used = [0 for _ in sides]
            needs = [sum(self._width(side, item) for item in phrase) for side in sides]
            parts = [(phrase, needs)]
            if max(needs) > self.pane:
                parts = [([item], [self._width(side, item) for side in sides]) for item in phrase]
            for part, needs in parts:
                used = [have + need for have, need in zip(used, needs, strict=True)]
                if max(used) > self.pane and rows[-1]:
                    rows.append([])
                    used = needs
                rows[-1] += part
        return rows

    def _phrases(self, sequence: list[int]) -> Iterator[list[int]]:
        """Runs of columns that should share a line."""
        glued = {
            at
            for number, side in enumerate(self.diff.sides)
            for at, column in enumerate(self.diff.columns)
            if column[number] in side.unbroken
        }
        phrase, turn_at = [], self.diff.turn_at
        for item, following in zip_longest(sequence, sequence[1:]):
            phrase.append(item)
            if item not in glued or following is None or turn_at(item) != turn_at(following):
                yield phrase
                phrase = []

    def _draw(self, row: int, side: int, cursor: range) -> Line:
        line: Line = []
        used = 0
        for item in self._rows[row]:
            start = used
            for text, role in _item_fragments(self.diff, side, item):
                text = clip(text, self.pane - used) if text != " " or used < self.pane else ""
                used += cell_len(text)
                under_cursor = item in cursor and role != SPEAKER and (role or item + 1 in cursor)
                line.append((text, role + CURSOR if under_cursor else role))
            if self.stacked:
                spaces = min(start + self._width(side, item), self.pane) - used
                line.append((" " * spaces, ""))
                used += max(spaces, 0)
        return [*line, (" " * (self.pane - used), "")]

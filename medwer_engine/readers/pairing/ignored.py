"""The stretches that an STM reference leaves out of scoring, and the words heard in them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

from medwer_engine.corpus.corpus import Corpus, Fields
from medwer_engine.corpus.segment import Recording, Segment, part_of, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.pairing.sides import InputSide, without
from medwer_engine.support.notices import Bearing, file_name
from medwer_engine.support.wording import counted

IGNORED_FIELD = "ignored_stretches"
_MARGIN = 0.1
"""The share of a turn, at each end, that may lie outside a stretch."""


class _Stretches:
    def __init__(self, rows: Iterable[Fields]) -> None:
        times = sorted((row["start"], row["end"]) for row in rows if "start" in row)
        self._starts = [start for start, _ in times]
        self._reach = list(accumulate((end for _, end in times), max))

    def __contains__(self, time: float) -> bool:
        before = bisect_right(self._starts, time)
        return before > 0 and time < self._reach[before - 1]


class _Ignored:
    """Of one recording."""

    def __init__(self, ignored: list[Fields], scored: list[Fields]) -> None:
        self._any = _Stretches(ignored)
        self._scored = _Stretches(scored)
        self._by_channel = {
            channel: _Stretches(row for row in ignored if _channel(row) == channel)
            for channel in map(_channel, [*ignored, *scored])
        }

    def kept(self, turns: Recording, by_channel: bool) -> Iterator[Segment]:
        for turn in turns:
            own = self._by_channel.get((turn.speaker or "").casefold()) if by_channel else None
            if not turn.words:
                if not self._holds(turn.start, turn.end, _MARGIN, own):
                    yield turn
                continue
            held = [self._holds(word.start, word.end, 0.5, own) for word in turn.words]
            starts = [0, *(word.span[0] for word in turn.words[1:]), len(turn.text)]
            for is_held, run in groupby(range(len(held)), held.__getitem__):
                if not is_held:
                    places = list(run)
                    first, last = starts[places[0]], starts[places[-1] + 1]
                    yield part_of(turn, (first, first + len(turn.text[first:last].rstrip())))

    def _holds(
        self, start: float | None, end: float | None, margin: float, own: _Stretches | None
    ) -> bool:
        if start is None or end is None:
            return False
        times = [start + (end - start) * share for share in (margin, 0.5, 1 - margin)]
        if own is not None:
            return all(time in own for time in times)
        # Another channel may be scored meanwhile.
        return all(time in self._any and time not in self._scored for time in times)


def take_ignored(ref: InputSide) -> None:
    """Moves the stretches that a table's rows list from their fields to the table."""
    for row, fields in enumerate(ref.fields if any(ref.fields) else ()):
        if (listed := fields.get(IGNORED_FIELD)) is None:
            continue
        for stretch in listed if isinstance(listed, list) else [listed]:
            match stretch:
                case {"recording": str(), "start": int() | float(), "end": int() | float()}:
                    ref.table.ignored.append(stretch)
                case _:
                    raise InputError(
                        f"{ref.where(row)}: each of {IGNORED_FIELD!r} needs a recording, a start "
                        "and an end"
                    )
        ref.fields[row] = without(fields, [IGNORED_FIELD])


def drop_ignored(corpus: Corpus, ref: InputSide, hyps: list[InputSide]) -> None:
    """Take the words heard in ignored stretches out of each system, and say how many."""
    corpus.ignored = ref.table.ignored
    by_name: dict[str, list[Fields]] = {}
    for stretch in ref.table.ignored:
        by_name.setdefault(stretch["recording"], []).append(stretch)
    if not by_name:
        return
    rows = corpus.recordings or {f.get("recording", ""): [r] for r, f in enumerate(corpus.fields)}
    ignored = {
        name: _Ignored(stretches, [corpus.fields[row] for row in rows[name]])
        for name, stretches in by_name.items()
        if name in rows
    }
    for system, side in zip(corpus.systems, hyps, strict=True):
        dropped = untimed = 0
        for name, stretches in ignored.items():
            row = rows[name][0]
            turns = system.whole.get(name) or system.turns.get(row, ())
            untimed += any(turn.end is None for turn in turns) if turns else bool(system.hyps[row])
            kept = list(stretches.kept(turns, side.table.format == "ctm"))
            dropped += len(text_of(turns).split()) - len(text_of(kept).split())
            if name in system.whole:
                system.whole[name] = kept
            elif turns:
                system.turns[row], system.hyps[row] = kept, text_of(kept)
        where = f"the stretches that {file_name(ref.table.name)} ignores"
        if dropped:
            side.table.note(f"dropped {counted(dropped, 'word')} in {where}.", Bearing.SCOPE)
        if untimed:
            side.table.note(
                f"without times, any words in {where} count as inserted, "
                f"in {counted(untimed, 'recording')}.",
                Bearing.MISLEADING,
            )


def _channel(row: Fields) -> str:
    return str(row.get("channel", "")).casefold()

"""Sides that are cut differently, and so meet by recording and not by row."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from medwer_engine.corpus.corpus import NO_FIELDS, System
from medwer_engine.corpus.fields import (
    TurnFields,
    has_repeats,
    names_in,
    recording_names,
    rows_by_recording,
)
from medwer_engine.corpus.segment import Recording, Segment, in_order
from medwer_engine.readers.column_names import fold, is_id_like, names_people
from medwer_engine.readers.pairing.ids import ids_in_common, match_file_names
from medwer_engine.readers.pairing.one_recording import (
    find_one_recording,
    in_time,
    name_one_recording,
    times_differ,
)
from medwer_engine.readers.pairing.sides import InputSide, distinct
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.records import Transcript
from medwer_engine.readers.source import split_name
from medwer_engine.readers.table import segment_ids
from medwer_engine.support.notices import Bearing, file_name
from medwer_engine.support.wording import counted


@dataclass
class RefRecordings:
    """The references by recording."""

    field: str
    rows: dict[str, list[int]]
    """By the name that the references give it."""
    side: InputSide
    """A row for each of them, under the name by which the hypotheses meet it."""

    def __post_init__(self) -> None:
        self._skipped: set[str] = set()

    def skip(self, ref: InputSide, ids: Collection[str], absent: dict[str, None]) -> set[str]:
        """The ids of all rows to skip. A whole hypothesis cannot do without one of its turns."""
        dropped = set()
        for key, rows in zip(self.side.ids, self.rows.values(), strict=True):
            own = [ref.ids[row] for row in rows]
            if key in absent or any(map(ids.__contains__, own)):
                absent[key] = None
                dropped.update(own)
        self._skipped.update(absent)
        return dropped

    def add_empty(self, ref: InputSide, keys: Collection[str]) -> None:
        """Give an empty reference to each recording that has none."""
        known = set(self.side.ids)
        new = [key for key in keys if key not in known]
        # Letter case parts no recording, so `B` beside `b` needs a name of its own.
        spelled = distinct([name.casefold() for name in (*self.rows, *new)])[len(self.rows) :]
        names = [key + own[len(key.casefold()) :] for key, own in zip(new, spelled, strict=True)]
        self.rows |= {name: [row] for row, name in enumerate(names, len(ref.ids))}
        self.side.ids = [*self.side.ids, *new]
        taken = set(ref.ids)
        ref.ids = [*ref.ids, *(f"{key}#0" if key in taken else key for key in new)]
        ref.texts = [*ref.texts, *[""] * len(new)]
        ref.fields = [*ref.fields, *({self.field: name} for name in names)]

    def scored_ids(self) -> dict[str, str]:
        """By name, the id by which the hypotheses meet each recording that is not skipped."""
        pairs = zip(self.rows, self.side.ids, strict=True)
        return {name: key for name, key in pairs if key not in self._skipped}

    def system(self, side: InputSide, refs: list[str]) -> System:
        """The system of a side that comes whole, with no words yet for the references' rows."""
        texts = dict(zip(side.ids, side.texts, strict=True))
        system = System(side.system, [""] * len(refs), refs)
        for name, key in self.scored_ids().items():
            system.whole[name] = [Segment(text)] if (text := texts.get(key)) else []
        return system


def pair_by_recording(ref: InputSide, hyps: list[InputSide]) -> RefRecordings | None:
    """Join each side of segments into its recordings, and mark the sides that come whole."""
    find_one_recording(ref, hyps)
    if ref.table.is_segmented:
        ref.ids = segment_ids(ref.fields)
        if all(key.endswith("#1") for key in ref.ids):
            ref.ids = [key.removesuffix("#1") for key in ref.ids]
    others = [side for side in hyps if side.table is not ref.table and not _by_row(ref, side)]
    if not others:
        return None
    if all(_is_one_text(side) or side.table.is_unnamed for side in others):
        name_one_recording(ref)
    wholes = [_without_ignored(_joined(side, ref) or side, ref) for side in others]
    ways = _groupings(ref, wholes)
    recorded = max(ways, key=lambda way: ids_in_common(way.side, wholes), default=None)
    for side, whole in zip(others, wholes, strict=True):
        if recorded and _names_recordings(whole, recorded.side, ref):
            side.is_whole = True
        elif whole is side or not (
            side.table.is_segmented
            or _is_one(ref)
            or side.table.is_unnamed
            or ids_in_common(ref, [whole])
        ):
            continue
        side.ids, side.texts, side.where = whole.ids, whole.texts, whole.where
        side.fields, side.transcripts = [NO_FIELDS] * len(side.texts), whole.transcripts
        _pair_lone(recorded.side if recorded and side.is_whole else ref, side)
    wholes = [side for side in others if side.is_whole]
    if not recorded or not wholes:
        return None
    _note_guessed_places(ref, recorded.rows)
    _name_loose_rows(ref, recorded)
    match_file_names(recorded.side, wholes)
    return recorded


def _by_row(ref: InputSide, side: InputSide) -> bool:
    """Whether the side is cut as the references are."""
    if side.table.is_segmented or side.table.is_unnamed:
        return False
    if side.table.is_one_recording and len(ref.texts) > 1:
        return False
    if not ref.ids or not side.ids:
        pairs = list(zip(range(len(ref.texts)), range(len(side.texts)), strict=False))
        is_even = len(ref.texts) == len(side.texts) or side.table.format == "lines"
        if len(side.texts) == 1 < len(ref.texts):
            return False
        return is_even and not times_differ(ref, side, pairs)
    if side.ids is ref.ids or side.ids == ref.ids:
        return True
    rows = {key: row for row, key in enumerate(ref.ids)}
    pairs = [(rows[key], row) for row, key in enumerate(side.ids) if key in rows]
    if len(pairs) == len(ref.ids) == len(side.ids):
        return True
    is_met = 2 * len(pairs) > min(len(ref.ids), len(side.ids))
    return is_met and not times_differ(ref, side, pairs)


def _is_one_text(side: InputSide) -> bool:
    return side.table.is_one_recording and len(side.texts) == 1


def _is_one(ref: InputSide) -> bool:
    return len(ref.texts) == 1 and (not ref.ids or ref.table.is_unnamed)


def _joined(side: InputSide, ref: InputSide) -> InputSide | None:
    """A side of segments, with one row for each recording."""
    names = names_in(side.fields)
    described = TurnFields(names)
    fields = recording_names(names)
    field = next((name for name in fields if has_repeats(side.fields, name)), None)
    if side.table.is_segmented:
        field = "recording"
    elif field is None and fields and not side.ids:
        field = fields[0]
    is_turns = (described.start or (described.speaker and not side.ids)) and (
        _is_one(ref) or ref.table.is_unnamed
    )
    if field:
        groups = rows_by_recording(side.fields, field, described)
    elif len(side.texts) > 1 and (side.table.is_unnamed or is_turns):
        order = in_time(side)
        groups = {split_name(side.table.name)[0]: order}
        if order != sorted(order) and not side.table.is_unnamed:
            # Times that start again may be those of another part of the audio.
            side.table.note(
                "its times go back, so its rows are sorted by them.", Bearing.MISLEADING
            )
        side.table.is_unnamed = True
    else:
        return None
    if sum(map(len, groups.values())) < len(side.texts):
        return None
    _note_guessed_places(side, groups)

    def turns(row: int) -> Recording:
        text, known = side.texts[row] or "", side.transcripts.get(row)
        if text and known and known.segments != [Segment(text)]:
            return known.segments
        return [described.turn(text.strip(), side.fields[row])]

    joined = _first_rows(side, groups)
    for at, rows in enumerate(groups.values()):
        if all(side.texts[row] is not None for row in rows):
            transcript = Transcript(in_order(turn for row in rows for turn in turns(row)))
            joined.texts[at], joined.transcripts[at] = transcript.text, transcript
        else:
            joined.texts[at] = None
    return joined


def _note_guessed_places(side: InputSide, groups: dict[str, list[int]]) -> None:
    described = TurnFields(side.table.field_names())
    moved = (row for rows in groups.values() if rows != sorted(rows) for row in rows)
    untimed = [row for row in moved if described.start_of(side.fields[row]) is None]
    if untimed and described.start:
        side.table.note(
            f"{counted(len(untimed), 'row')} with no time in {quoted(described.start)} had to be "
            f"placed by a guess, the first at {file_name(side.where(min(untimed)))}.",
            Bearing.MISLEADING,
        )


def _without_ignored(side: InputSide, ref: InputSide) -> InputSide:
    """A recording of which the references ignore every stretch needs none."""
    unscored = {row["recording"] for row in ref.table.ignored}
    unscored.difference_update(fields.get("recording") for fields in ref.fields if unscored)
    if unscored.isdisjoint(side.ids):
        return side
    kept = {key: [row] for row, key in enumerate(side.ids) if key not in unscored}
    return _first_rows(side, kept)


def _first_rows(side: InputSide, groups: dict[str, list[int]]) -> InputSide:
    """A side of each group's first row, with the group's name as its id."""
    firsts, where, known = [rows[0] for rows in groups.values()], side.where, side.transcripts
    return InputSide(
        side.table,
        side.system,
        list(groups),
        [side.texts[row] for row in firsts],
        [NO_FIELDS] * len(groups),
        lambda at: where(firsts[at]),
        {at: known[row] for at, row in enumerate(firsts) if row in known},
    )


def _groupings(ref: InputSide, hyps: list[InputSide]) -> Iterator[RefRecordings]:
    """Each way in which a field divides the references, the likeliest first."""
    names = names_in(ref.fields)
    keys = {side.table.columns.id for side in hyps}
    others = [n for n in names if (fold(n) in keys or is_id_like(n)) and not names_people(n)]
    for name in dict.fromkeys([*recording_names(names), *others]):
        if has_repeats(ref.fields, name):
            rows = rows_by_recording(ref.fields, name, TurnFields(names))
            yield RefRecordings(name, rows, _first_rows(ref, rows))


def _names_recordings(side: InputSide, recordings: InputSide, ref: InputSide) -> bool:
    if side.table.is_segmented or side.table.is_one_recording:
        return True
    if len(side.texts) == 1 == len(recordings.ids) and (not side.ids or side.table.is_unnamed):
        return True
    if ref.table.is_segmented:
        return bool(side.ids)
    return ids_in_common(recordings, [side]) > ids_in_common(ref, [side])


def _pair_lone(ref: InputSide, side: InputSide) -> None:
    """One recording on each side is a pair, unless both files name theirs."""
    is_unnamed = not side.ids or side.table.is_unnamed or ref.table.is_unnamed
    if len(side.texts) == len(ref.texts) == 1 and (is_unnamed or not ref.ids):
        ref.ids = side.ids = ref.ids or [split_name(ref.table.name)[0]]
    elif not side.ids:
        side.ids = [split_name(side.table.name)[0]]


def _name_loose_rows(ref: InputSide, recorded: RefRecordings) -> None:
    """A row that names no recording is one, called by its id."""
    ref.ids = ref.ids or [str(row + 1) for row in range(len(ref.texts))]
    named = {row for rows in recorded.rows.values() for row in rows}
    for row, key in enumerate(ref.ids):
        if row not in named:
            ref.fields[row] = {**ref.fields[row], recorded.field: key}
            recorded.rows.setdefault(key, []).append(row)
    ids = recorded.side.ids + list(recorded.rows)[len(recorded.side.ids) :]
    recorded.side = replace(_first_rows(ref, recorded.rows), ids=ids)

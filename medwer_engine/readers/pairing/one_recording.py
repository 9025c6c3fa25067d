"""Telling that rows which name no recording are the segments of one."""

import re
from collections.abc import Sequence
from itertools import starmap, zip_longest

from medwer_engine.corpus.corpus import NO_FIELDS
from medwer_engine.corpus.fields import TurnFields, by_start, recording_names
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import is_id_like, names_people
from medwer_engine.readers.pairing.ids import counts_rows, share_a_key
from medwer_engine.readers.pairing.long_format import repeat_references
from medwer_engine.readers.pairing.sides import InputSide
from medwer_engine.readers.records import BATCH_ROWS
from medwer_engine.readers.source import split_name
from medwer_engine.readers.table import FOLDER
from medwer_engine.support.notices import Bearing

_SAME_TIME = 0.05
_SAMPLE_ROWS = 200
_WORD = re.compile(r"\w+")
_MOVED_WORDS = 0.05
"""The share of words in a neighbour's row which shows that two sides are cut differently."""


def find_one_recording(ref: InputSide, hyps: list[InputSide]) -> None:
    """Mark the sides whose rows make up the references' only recording. Refuse other empty ones."""
    hyps = [side for side in hyps if side.table is not ref.table]
    found = [side for side in hyps if _are_one_recording(ref, side)]
    if len(ref.texts) > 1 and len(found) < len(hyps) and all(map(_is_silent, found)):
        found = []  # The other systems go row by row, so these have failed.
    for side in filter(_is_silent, [ref, *found]):
        side.table.note("it is empty, and is scored as silence.", Bearing.SCOPE)
    if found and ref.table.format == "lines":
        _join_lines(ref)
        found = [s for s in hyps if s.table.format == "lines" or _are_one_recording(ref, s)]
    for side in found:
        side.table.is_unnamed = True
        if side.table.format == "lines":
            _join_lines(side)
        elif len(side.texts) > 1:
            side.table.note("its rows are read as the segments of one recording.")
    for side in (ref, *hyps):
        if _is_silent(side):
            raise InputError(f"{side.table.name}: empty: it holds no utterances")


def name_one_recording(ref: InputSide) -> None:
    """Beside one recording, a table of turns that names none is one too."""
    are_turns = _described(ref).start or (ref.table.has_columns and _has_no_names(ref))
    if len(ref.texts) > 1 and are_turns and not recording_names(ref.table.field_names()):
        name = split_name(ref.table.name)[0]
        ref.fields = [{**fields, "recording": name} for fields in ref.fields]
        ref.table.is_unnamed = True


def times_differ(ref: InputSide, side: InputSide, pairs: Sequence[tuple[int, int]]) -> bool | None:
    """Whether rows that seem to be partners mostly have other times. None if they have none."""
    ours, theirs = _described(ref), _described(side)
    moved = []
    for own, other in pairs if ours.start and theirs.start else ():
        said, heard = ours.turn("", ref.fields[own]), theirs.turn("", side.fields[other])
        times = ((said.start, heard.start), (said.end, heard.end))
        if gaps := [abs(a - b) for a, b in times if a is not None and b is not None]:
            moved.append(max(gaps) > _SAME_TIME)
    return 2 * sum(moved) > len(moved) if moved else None


def in_time(side: InputSide) -> list[int]:
    """All the rows, in the order in which they were spoken."""
    return by_start(side.fields, list(range(len(side.texts))), _described(side))


def _are_one_recording(ref: InputSide, side: InputSide) -> bool:
    if _is_silent(ref) or _is_silent(side):
        other = side if _is_silent(ref) else ref
        return _is_single(other) or _is_loose(other)
    if len(ref.texts) == 1:
        is_table = side.table.has_columns and len(side.texts) > 1 and _is_loose(side)
        if not is_table or not set(ref.ids).isdisjoint(side.ids):
            return False
        return not repeat_references([[text] for text in side.texts], ref.texts)
    if len(side.texts) == 1:
        is_unnamed = not side.ids or side.table.format == FOLDER
        if not (is_unnamed and ref.table.has_columns and _is_loose(ref)):
            return False
        # Without signs of turns, one short row is what a recogniser left when it failed.
        size = sum(len(text or "") for text in ref.texts)
        return bool(_described(ref)) or 2 * len(side.texts[0] or "") > size
    if not (_described(ref) or _described(side)) or not _has_no_names(side):
        return False
    if not (_is_single(ref) or _has_no_names(ref)) or not _is_recut(ref, side):
        return False
    return (_is_single(ref) or _is_loose(ref)) and _is_loose(side) and not share_a_key(ref, side)


def _described(side: InputSide) -> TurnFields:
    return TurnFields(side.table.field_names())


def _is_silent(side: InputSide) -> bool:
    return side.table.format == "lines" and side.texts == [""]


def _is_single(side: InputSide) -> bool:
    return len(side.texts) == 1 or len(side.table.recordings()) == 1


def _has_no_names(side: InputSide) -> bool:
    return not side.ids or (bool(_described(side)) and counts_rows(side.ids))


def _is_loose(side: InputSide) -> bool:
    """Whether nothing names the rows or their recording, and no speaker's clock starts again."""
    names, described = side.table.field_names(), _described(side)
    if recording_names(names) or not _has_no_names(side):
        return False
    keys = [name for name in names if is_id_like(name) and not names_people(name)]
    if any(fields.get(key) != side.fields[0].get(key) for key in keys for fields in side.fields):
        return False
    latest: dict[str | None, float] = {}
    for turn in (described.turn("", fields) for fields in side.fields if described.start):
        if turn.start is not None:
            if turn.start < latest.get(turn.speaker, 0) - 1:
                return False
            latest[turn.speaker] = turn.start
    return True


def _is_recut(ref: InputSide, side: InputSide) -> bool:
    """Whether the two hold one text that is cut in other places."""
    from rapidfuzz.distance.Levenshtein import distance

    is_even = len(ref.texts) == len(side.texts)
    if not (is_even or (ref.ids and side.ids)) and any(_described(s).start for s in (ref, side)):
        return True
    most = _SAMPLE_ROWS if is_even else BATCH_ROWS
    ours, theirs = (
        [_WORD.findall((t or "").casefold()) for t in s.texts[:most]] for s in (ref, side)
    )
    moved = times_differ(ref, side, [(row, row) for row in range(min(len(ours), len(theirs)))])
    apart = sum(starmap(distance, zip_longest(ours, theirs, fillvalue=[])))
    said, heard = (
        [
            word
            for row in by_start(s.fields, list(range(len(own))), _described(s))
            for word in own[row]
        ]
        for s, own in ((ref, ours), (side, theirs))
    )
    if moved is False or apart <= _MOVED_WORDS * len(said):
        return False
    joined = distance(said, heard, score_hint=apart)
    # Shuffled rows gain by joining too, but stay far apart.
    return apart - joined > _MOVED_WORDS * len(said) and (moved or joined < len(said) / 2)


def _join_lines(side: InputSide) -> None:
    side.texts, side.fields = ["\n".join(filter(None, side.texts)).strip()], [NO_FIELDS]
    side.table.format = "txt"

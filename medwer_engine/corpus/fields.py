"""The input's own fields: their names, their values, and the turns and recordings they describe."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping, Sequence
from functools import lru_cache
from math import inf, nextafter
from typing import TYPE_CHECKING, NamedTuple

import orjson

from medwer_engine.corpus.corpus import NO_FIELDS, Corpus, Fields
from medwer_engine.corpus.segment import Recording, Segment, ending, probability, seconds

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The only table of fields' names. In each, the likeliest comes first.
ANNOTATION_FIELDS = ("medical_entities", "keywords")
SPEAKER_FIELDS = (
    *("speaker", "speaker_label", "speaker_name", "speaker_role", "speaker_id", "spk", "role"),
    "interlocutor",
)
_PERSON_NAMES = (
    *("speaker_id", "speaker", "speaker_name", "spk", "spk_id", "client_id", "user_id"),
    *("talker", "talker_id", "person_id", "participant_id", "subject_id", "contributor_id"),
)
PERSON_FIELDS = (*_PERSON_NAMES, *(f"{name}s" for name in _PERSON_NAMES))
"""These may tell one person from another throughout a corpus, not only in a recording."""
START_FIELDS = (
    *("start", "start_time", "start_s", "start_sec", "begin", "begin_time", "start_ms"),
    *("start_seconds", "start_time_s", "start_time_ms", "offset", "in"),
)
END_FIELDS = (
    *("end", "end_time", "end_s", "end_sec", "stop", "stop_time", "end_ms"),
    *("end_seconds", "end_time_s", "end_time_ms", "out"),
)
USUAL_TIME_FIELDS = ("offset", "start", "end", "duration")
"""These are times whatever they hold, so they are read as numbers."""
AUDIO_FIELDS = ("audio_filepath", "audio")
"""These name audio, whatever the file is called."""
AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".aac", ".wma", ".aif", ".aiff"),
    *(".amr", ".au", ".caf", ".sph", ".dss", ".3gp", ".mp4", ".webm", ".mka", ".mkv", ".mov"),
)
PATH_FIELDS = ("audio_filepath", "file_name", "filename", "file", "path", "audio_path", "audio")
"""These name a file, and so can stand in for an id."""
RECORDING_FIELDS = (
    *("recording", "recording_id", "consultation", "consultation_id", "conversation"),
    *("conversation_id", "session", "session_id", "encounter", "encounter_id", "visit"),
    *("visit_id", "call", "call_id", "meeting", "meeting_id", "file", "file_id", "file_name"),
    *("audio_id", "audio_file", *AUDIO_FIELDS),
)


class FieldIndex(NamedTuple):
    """A field's values by row, for filters, slices and resampling."""

    name: str
    values: list[str]
    """Distinct values, letter case aside. An absent or blank one is the empty string."""
    codes: "NDArray[np.intc]"
    """For each row, its place in `values`."""


@lru_cache(maxsize=1024)
def bare_name(name: str) -> str:
    """A name without its case, spaces or punctuation, to compare with what someone typed."""
    return "".join(filter(str.isalnum, name.casefold()))


def fields_called(wanted: Iterable[str], names: Iterable[str]) -> list[str]:
    """Those of `names` that are among `wanted`, however spelled, in the order of `wanted`."""
    spelled = {bare_name(name): name for name in names}
    return [spelled[bare] for bare in map(bare_name, wanted) if bare in spelled]


def holds_times(name: str, values: Iterable[object]) -> bool:
    """Whether a field says when its row starts or ends. A `stop` may hold a reason instead."""
    is_named = bool(fields_called((*START_FIELDS, *END_FIELDS), [name]))
    return name in USUAL_TIME_FIELDS or (is_named and any(seconds(v) is not None for v in values))


def field_text(value: object) -> str:
    """A field's value as it is shown and compared. None is the empty string."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else orjson.dumps(value).decode()


def speaker_key(name: str) -> str:
    """Names that differ only in letter case or spaces are one speaker's."""
    return "".join(name.casefold().split())


def field_names(corpus: Corpus) -> list[str]:
    """The names of the references' and the systems' fields, as they first appear."""
    names: dict[str, object] = {}
    for rows in (corpus.fields, *(system.fields.values() for system in corpus.systems)):
        for fields in filter(None, rows):
            names.update(fields)
    return list(names)


def index_field(name: str, values: Iterable[object]) -> FieldIndex:
    """The index of a field with these values, one for each row."""
    import numpy as np

    seen: dict[str, tuple[int, str]] = {}
    codes = [
        seen.setdefault(text.casefold(), (len(seen), text))[0] for text in map(field_text, values)
    ]
    return FieldIndex(name, [text for _, text in seen.values()], np.array(codes, np.intc))


class TurnFields:
    """Which of a table's fields describe a row as a turn."""

    def __init__(self, names: Collection[str]) -> None:
        def first(*wanted: str) -> str | None:
            return next(iter(fields_called(wanted, names)), None)

        self.speaker = first(*SPEAKER_FIELDS)
        self.start = first(*START_FIELDS)
        self.end = first(*END_FIELDS)
        self.duration = first("duration")
        self.confidence = first("confidence")
        self._per_second = 1000 if bare_name(self.start or "").endswith("ms") else 1

    def __bool__(self) -> bool:
        return bool(self.speaker or self.start or self.confidence)

    def start_of(self, fields: Fields) -> float | None:
        """A row's start in seconds."""
        return seconds(fields.get(self.start), self._per_second) if self.start else None

    def end_of(self, fields: Fields) -> float | None:
        """The seconds in a row's field for its end, whatever its duration."""
        return seconds(fields.get(self.end), self._per_second) if self.end else None

    def turn(self, text: str, fields: Fields) -> Segment:
        """A row's text with the speaker, times and confidence in its fields."""

        def value(name: str | None) -> object:
            return fields.get(name) if name else None

        start, end = self.start_of(fields), self.end_of(fields)
        if end is None:
            end = ending(start, seconds(value(self.duration)))
        speaker = field_text(value(self.speaker)) or None
        return Segment(text, speaker, start, end, probability(value(self.confidence)))


class RowTurns(MutableMapping[int, Recording]):
    """Turns by row. Those that a row's fields describe are made when asked for."""

    def __init__(
        self,
        texts: Sequence[str],
        fields: Sequence[Fields] | dict[int, Fields],
        names: TurnFields,
        given: Mapping[int, Recording],
    ) -> None:
        self._texts = texts
        self._fields = fields
        self._names = names
        self._given: dict[int, Recording | None] = dict(given)

    def __getitem__(self, row: int) -> Recording:
        turns = self._given[row] if row in self._given else self._made(row)
        if turns is None:
            raise KeyError(row)
        return turns

    def __setitem__(self, row: int, turns: Recording) -> None:
        self._given[row] = turns

    def __delitem__(self, row: int) -> None:
        self._given[row] = None

    def __iter__(self) -> Iterator[int]:
        return filter(self.__contains__, range(len(self._texts)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(True for _ in self)

    @property
    def has_speaker_field(self) -> bool:
        return self._names.speaker is not None

    def speakers(self) -> list[str | None]:
        """Every speaker that the rows name, without making their turns."""
        rows, name = self._fields, self._names.speaker or ""
        given = (turn.speaker for turns in self._given.values() for turn in turns or ())
        values = rows.values() if isinstance(rows, dict) else rows
        return [*(field_text(fields.get(name)) for fields in values if name), *given]

    def forget_speakers(self) -> None:
        """Take the speaker off every turn."""
        self._names.speaker = None
        for row, turns in self._given.items():
            self._given[row] = turns and [turn._replace(speaker=None) for turn in turns]

    def _made(self, row: int) -> Recording | None:
        if not 0 <= row < len(self._texts):
            return None
        rows = self._fields
        fields = rows.get(row, NO_FIELDS) if isinstance(rows, dict) else rows[row]
        turn = self._names.turn(self._texts[row], fields)
        return None if turn == Segment(turn.text) else [turn]


def add_structure(corpus: Corpus) -> None:
    """Fill in `turns`, `recordings` and `recording_field` from the rows' fields.

    Turns and a `recording_field` that the corpus already has are kept.
    """
    rows, names = corpus.fields, names_in(corpus.fields)
    if described := TurnFields(names):
        corpus.turns = RowTurns(corpus.refs, rows, described, corpus.turns)
    for system in corpus.systems:
        if own := TurnFields(names_in(system.fields.values())):
            system.turns = RowTurns(system.hyps, system.fields, own, system.turns)
    name = corpus.recording_field or _recording_field(rows, names)
    if (
        name is None
        and corpus.systems
        and recording_names(names_in(corpus.systems[0].fields.values()))
    ):
        rows = [corpus.row_fields(0, row) for row in range(len(corpus))]
        names = names_in(rows)
        name = _recording_field(rows, names)
    if name is not None:
        corpus.recording_field = name
        corpus.recordings = rows_by_recording(rows, name, TurnFields(names))


def names_in(rows: Iterable[Fields]) -> list[str]:
    """The names of all the rows' fields, sorted."""
    names: set[str] = set()
    return sorted(names.union(*filter(None, rows)))


def recording_names(names: Iterable[str]) -> list[str]:
    """The fields that are called what a recording is called, the likeliest first."""
    return fields_called(RECORDING_FIELDS, names)


def _recording_field(rows: Sequence[Fields], names: Iterable[str]) -> str | None:
    """The first of them that, by its repeats, divides the rows into recordings."""
    return next((name for name in recording_names(names) if has_repeats(rows, name)), None)


def has_repeats(rows: Sequence[Fields], name: str) -> bool:
    """Whether two rows have the same value in a field, letter case aside."""
    seen = set()
    for fields in rows:
        if value := field_text(fields.get(name)).casefold():
            if value in seen:
                return True
            seen.add(value)
    return False


def rows_by_recording(
    rows: Sequence[Fields], name: str, described: TurnFields
) -> dict[str, list[int]]:
    """Each recording's rows, by their start. Letter case parts no recording."""
    written: dict[str, list[int]] = {}
    for row, fields in enumerate(rows):
        value = fields.get(name)
        written.setdefault(value if type(value) is str else field_text(value), []).append(row)
    spelled: dict[str, str] = {}
    recordings: dict[str, list[int]] = {}
    for value, own in written.items():
        if value := value.strip():
            recordings.setdefault(spelled.setdefault(value.casefold(), value), []).extend(own)
    return {name: by_start(rows, sorted(own), described) for name, own in recordings.items()}


def by_start(rows: Sequence[Fields], own: list[int], described: TurnFields) -> list[int]:
    """One recording's rows in order of time. A row without a start is placed among the others."""
    starts = (described.start_of(rows[row]) for row in own if described.start)
    timed = [(start, row) for start, row in zip(starts, own, strict=False) if start is not None]
    if timed == sorted(timed):
        return own
    places = {row: start for start, row in timed}
    known = list(places)
    ends = sorted((end, s) for s, row in timed if (end := described.end_of(rows[row])) is not None)
    for row in set(own).difference(known):
        if ends and (end := described.end_of(rows[row])) is not None:
            # Just after the last turn that was over by then.
            over = bisect_right(ends, (end, inf))
            places[row] = nextafter(ends[over - 1][1], inf) if over else -inf
            continue
        at = bisect_left(known, row)
        before, after = known[max(at - 1, 0)], known[min(at, len(known) - 1)]
        places[row] = (places[before] + places[after]) / 2
        if places[before] > places[after]:  # Here one speaker's rows end and another's begin.
            ours, theirs = (described.turn("", rows[n]).speaker or "" for n in (row, after))
            places[row] = places[after if speaker_key(ours) == speaker_key(theirs) else before]
    return sorted(own, key=places.__getitem__)

"""What the rows' own fields say of their speakers, times and recordings."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence

from medwer_engine.corpus.corpus import NO_FIELDS, Corpus, Fields
from medwer_engine.corpus.fields import RECORDING_FIELDS, bare_name, field_text
from medwer_engine.corpus.segment import Recording, Segment, ending, probability, seconds

_SPEAKER = ("speaker", "speaker_label", "speaker_name", "speaker_role", "speaker_id", "spk", "role")
_START = ("start", "start_time", "start_s", "start_sec", "begin", "begin_time", "start_ms")
_END = ("end", "end_time", "end_s", "end_sec", "stop", "end_ms")


class TurnFields:
    """Which of a table's fields describe a row as a turn."""

    def __init__(self, names: Iterable[str]) -> None:
        spelled = _by_bare_name(names)

        def first(*wanted: str) -> str | None:
            return next(filter(None, (spelled.get(bare_name(name)) for name in wanted)), None)

        self.speaker = first(*_SPEAKER)
        self.start = first(*_START, "offset")
        self.end = first(*_END)
        self.duration = first("duration")
        self.confidence = first("confidence")
        self._per_second = 1000 if bare_name(self.start or "").endswith("ms") else 1

    def __bool__(self) -> bool:
        return bool(self.speaker or self.start or self.confidence)

    def start_of(self, fields: Fields) -> float | None:
        return seconds(fields.get(self.start), self._per_second) if self.start else None

    def turn(self, text: str, fields: Fields) -> Segment:
        def value(name: str | None) -> object:
            return fields.get(name) if name else None

        start = self.start_of(fields)
        end = seconds(value(self.end), self._per_second)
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

    def forget_speakers(self) -> None:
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
    name = corpus.recording_field or next(recording_fields(rows, names), None)
    if (
        name is None
        and corpus.systems
        and recording_names(names_in(corpus.systems[0].fields.values()))
    ):
        rows = [corpus.row_fields(0, row) for row in range(len(corpus))]
        names = names_in(rows)
        name = next(recording_fields(rows, names), None)
    if name is not None:
        corpus.recording_field = name
        corpus.recordings = rows_by_recording(rows, name, TurnFields(names))


def names_in(rows: Iterable[Fields]) -> list[str]:
    names: set[str] = set()
    return sorted(names.union(*filter(None, rows)))


def recording_names(names: Iterable[str]) -> list[str]:
    """The fields that are called what a recording is called, the likeliest first."""
    spelled = _by_bare_name(names)
    return [spelled[bare] for bare in map(bare_name, RECORDING_FIELDS) if bare in spelled]


def recording_fields(rows: Sequence[Fields], names: Iterable[str]) -> Iterator[str]:
    """Those of them that, by their repeats, divide the rows into recordings."""
    return (name for name in recording_names(names) if has_repeats(rows, name))


def has_repeats(rows: Sequence[Fields], name: str) -> bool:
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
    """Each recording's rows, by their start if all have one. Letter case parts no recording."""
    written: dict[str, list[int]] = {}
    for row, fields in enumerate(rows):
        value = fields.get(name)
        written.setdefault(value if type(value) is str else field_text(value), []).append(row)
    spelled: dict[str, str] = {}
    recordings: dict[str, list[int]] = {}
    for value, own in written.items():
        if value := value.strip():
            recordings.setdefault(spelled.setdefault(value.casefold(), value), []).extend(own)
    for own in recordings.values():
        own.sort()
        starts = [described.start_of(rows[row]) for row in own] if described.start else [None]
        if None not in starts:
            own[:] = [row for _, row in sorted(zip(starts, own, strict=True))]
    return recordings


def _by_bare_name(names: Iterable[str]) -> dict[str, str]:
    return {bare_name(name): name for name in names}

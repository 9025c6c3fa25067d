"""The input's own fields: what their names mean, and their values as text and as an index."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import orjson

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.segment import seconds

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The only table of fields' names. In each, the likeliest comes first.
ANNOTATION_FIELDS = ("medical_entities", "keywords")
SPEAKER_FIELDS = (
    *("speaker", "speaker_label", "speaker_name", "speaker_role", "speaker_id", "spk", "role"),
)
PERSON_FIELDS = ("speaker_id", "speaker", "speaker_name", "spk", "spk_id", "client_id", "user_id")
"""These may tell one person from another throughout a corpus, not only in a recording."""
START_FIELDS = (
    *("start", "start_time", "start_s", "start_sec", "begin", "begin_time", "start_ms", "offset"),
)
END_FIELDS = ("end", "end_time", "end_s", "end_sec", "stop", "end_ms")
USUAL_TIME_FIELDS = ("offset", "start", "end", "duration")
"""These are times whatever they hold, so they are read as numbers."""
AUDIO_FIELDS = ("audio_filepath", "audio")
"""These name the audio to play."""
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

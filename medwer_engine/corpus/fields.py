"""The input's own fields, indexed for filters, slices and resampling."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import orjson

from medwer_engine.corpus.corpus import Corpus

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RECORDING_FIELDS = (
    *("recording", "recording_id", "consultation", "consultation_id", "conversation"),
    *("conversation_id", "session", "session_id", "encounter", "encounter_id", "visit"),
    *("visit_id", "call", "call_id", "meeting", "meeting_id", "file", "file_id", "file_name"),
    *("audio_id", "audio_file", "audio_filepath", "audio"),
)


class FieldIndex(NamedTuple):
    name: str
    values: list[str]
    """Distinct values, letter case aside. An absent or blank one is the empty string."""
    codes: "NDArray[np.intc]"
    """For each row, its place in `values`."""


def bare_name(name: str) -> str:
    """A name without its case, spaces or punctuation, to compare with what someone typed."""
    return "".join(filter(str.isalnum, name.casefold()))


def field_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else orjson.dumps(value).decode()


def field_names(corpus: Corpus) -> list[str]:
    names: dict[str, object] = {}
    for rows in (corpus.fields, *(system.fields.values() for system in corpus.systems)):
        for fields in filter(None, rows):
            names.update(fields)
    return list(names)


def index_field(name: str, values: Iterable[object]) -> FieldIndex:
    import numpy as np

    seen: dict[str, tuple[int, str]] = {}
    codes = [
        seen.setdefault(text.casefold(), (len(seen), text))[0] for text in map(field_text, values)
    ]
    return FieldIndex(name, [text for _, text in seen.values()], np.array(codes, np.intc))

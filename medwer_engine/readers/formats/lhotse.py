"""lhotse's cuts, which keep their text in a list of supervisions."""

from typing import Any

from medwer_engine.corpus.fields import field_text
from medwer_engine.corpus.segment import Segment, ending, seconds
from medwer_engine.readers.records import InputRow, Spoken

_LIFTED = ("speaker", "language", "gender", "recording_id")


def flatten_cut(row: InputRow) -> None:
    """Give a cut its supervisions' text, in the order spoken, and what they agree on."""
    parts = row.get("supervisions")
    if "text" in row or not isinstance(parts, list) or not all(isinstance(p, dict) for p in parts):
        return
    row["text"] = None
    if all(isinstance(part.get("text"), str) for part in parts):
        row["text"] = Spoken([_turn(row, part) for part in sorted(parts, key=_start)])
    for name in _LIFTED:
        values = [part.get(name) for part in parts]
        if values and values[0] is not None and values.count(values[0]) == len(values):
            row.setdefault(name, values[0])
    match row.get("recording"):
        case {"id": key, "sources": [{"type": "file", "source": path}, *_]}:
            row.update(recording=key, audio=path)
        case {"id": key}:
            row["recording"] = key
    del row["supervisions"]
    row.pop("features", None)


def _turn(cut: InputRow, part: InputRow) -> Segment:
    # A supervision's time runs from the start of its cut.
    start = ending(_start(cut), seconds(part.get("start")))
    end = ending(start, seconds(part.get("duration")))
    return Segment(part["text"], field_text(part.get("speaker")) or None, start, end)


def _start(part: dict[str, Any]) -> float:
    start = part.get("start")
    return start if isinstance(start, int | float) else 0

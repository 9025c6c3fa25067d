"""A draft's places as a file for a listener to fill in."""

from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.records import Record
from medwer_engine.records.places import PLACE_KEYS, place_records
from medwer_engine.review import Standing
from medwer_engine.review.places import NOTHING, Places, distinct
from medwer_engine.review.sheet import check_not_filled_in
from medwer_engine.review.sheet_corrections import CANNOT_TELL_CHOICE
from medwer_engine.support.output_file import replace_file
from medwer_tui.audio import CLIP_KEYS, clip_cells
from medwer_tui.report.outputs import write_records
from medwer_tui.report.workbook import Sheet, time_cell, write_sheet

_INSTRUCTIONS = (
    "Each row is a place where the speech recognisers disagree. Listen, and give the words that "
    "belong in ⟦ ⟧.",
    f"Choose a reading in the column 'correction', or type the words. {NOTHING} means that no "
    f"word was said, and {CANNOT_TELL_CHOICE} that you could not make it out.",
    "Fill in the correction even if the words in ⟦ ⟧ are right. You may sort or skip rows, but "
    "leave the key as it is.",
    "This is a draft, voted by the recognisers. Errors that they all share are not listed.",
)
_WIDTHS = {"context": 56, "readings": 32, "correction": 28, "time": 9, "settled_as": 20}


def write_places(path: Path | None, standing: Standing, clips: Path | None, jobs: int) -> int:
    """Writes a row for each place, and gives how many there were. Audio is cut into `clips`."""
    if not standing.evaluation.corpus.draft:
        raise InputError(
            "only a draft has places, and these systems have references; "
            "give the systems alone, with --hyps"
        )
    if path:
        check_not_filled_in(path, standing)
    places = Places(standing)
    records, extra = place_records(places, jobs), CLIP_KEYS if clips else ()
    if clips:
        spans = [(place.row, place.span, None) for place in places.all]
        cells = clip_cells(places.evaluation, spans, clips, path, blind=False)
        records = [record | own for record, own in zip(records, cells, strict=True)]
    if path is None or path.suffix.lower() != ".xlsx":
        return write_records(path, records, (*PLACE_KEYS, *extra))
    columns = ("id", "time", "severity", *extra, "context", "readings", "correction")
    layout = Sheet(
        "Places",
        _INSTRUCTIONS,
        (*columns, "settled_as", "key"),
        to_fill=["correction"],
        widths=_WIDTHS,
        suggested="correction",
        links=["clip"],
    )
    with replace_file(path) as stream:
        return write_sheet(layout, map(_for_a_listener, records), stream.buffer)


def _for_a_listener(record: Record) -> Record:
    """Without the systems' names, which could sway the choice."""
    choices = [
        words or NOTHING for words in distinct([record["ref"], *record["readings"].values()])
    ]
    return record | {
        "time": time_cell(record["start"]),
        "readings": "\n".join(choices),
        "settled_as": NOTHING if record["settled_as"] == "" else record["settled_as"],
        "suggestions": [*choices, CANNOT_TELL_CHOICE],
    }

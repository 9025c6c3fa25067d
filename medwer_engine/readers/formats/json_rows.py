"""Whether JSON objects are the rows of a table, or the parts of one recording."""

from itertools import pairwise

from medwer_engine.corpus.fields import (
    RECORDING_FIELDS,
    TurnFields,
    field_text,
    fields_called,
    names_in,
)
from medwer_engine.readers.column_names import (
    is_id_column,
    is_path_name,
    is_text_column,
    may_hold_text,
    text_name,
)
from medwer_engine.readers.formats.json_runs import find_transcript, goes_on
from medwer_engine.readers.formats.printed_lists import printed_turns
from medwer_engine.readers.formats.segment_lists import are_words, described
from medwer_engine.readers.records import BATCH_ROWS, InputRow
from medwer_engine.readers.source import InputFile


def table_or_recording(
    source: InputFile, rows: list[tuple[int, InputRow]], is_stream: bool
) -> list[tuple[int, InputRow]]:
    """The rows with their lines, or one in their place if they are the parts of a recording."""
    objects = [row for _, row in rows]
    if rows and not are_table_rows(source, objects, is_stream):
        found = find_transcript(source, objects, is_stream)
        return rows if found is None else [(1, {"text": found})]
    return rows


def are_table_rows(source: InputFile, rows: list[InputRow], is_stream: bool) -> bool:
    """Whether columns say all that the rows hold, or tie them to the other side's."""
    if are_clips(source, rows):
        return True
    sample = rows[:BATCH_ROWS]
    names = names_in(sample)
    parts = list(map(described, sample))
    texts = _text_keys(sample)
    starts = [part["start"] for part in parts if part.get("start") is not None]
    if is_stream and any(part.get("partial") for part in parts):
        is_one_shape = all(row.keys() == sample[0].keys() for row in sample)
        return is_one_shape and not starts and not _has_partials(parts)
    rises = len(starts) > 1 and all(first < second for first, second in pairwise(starts))
    hides_times = not TurnFields(names).start
    has_ids = any(is_id_column(name, source.options) for name in sample[-1])
    if has_ids and any(may_hold_text(name, source.options) for name in texts):
        return not (rises and (is_stream or (hides_times and "speaker" in parts[0])))
    if rises and (hides_times or are_words([p for p in parts if "text" in p])):
        return False
    return not is_stream and any(is_text_column(name, source.options) for name in texts)


def are_clips(source: InputFile, rows: list[InputRow]) -> bool:
    """Whether the rows name a side, or several recordings, and so cannot be one recording."""
    refuse_other_tools(source, rows[0])
    sample = rows[:BATCH_ROWS]
    options, texts = source.options, _text_keys(sample)
    known = (text_name(name) for name in texts if is_text_column(name, options))
    chosen = fields_called((options.ref_column or "", *options.hyp_columns), texts)
    if chosen or any(name and name.side != "either" for name in known):
        return True
    names = names_in(sample)
    for name in (*fields_called(RECORDING_FIELDS, names), *filter(is_path_name, names)):
        if len({field_text(row.get(name)) for row in rows} - {""}) > 1:
            repeats = len({field_text(row.get(name)) for row in sample}) < len(sample)
            if repeats and _has_partials(list(map(described, sample))):
                raise source.error(1, "keep only the rows with is_final; others are partial")
            return True
    return False


def _has_partials(parts: list[InputRow]) -> bool:
    """A table may have a column such as `final` too, but its rows do not go on from each other."""
    flagged = [(part, after) for part, after in pairwise([*parts, {}]) if part.get("partial")]
    if not all(part.get("text") and after.get("text", "?") for part, after in flagged):
        return True
    followed = [goes_on(part["text"], after["text"]) for part, after in flagged if "text" in after]
    return 2 * sum(followed) > len(followed)


def _text_keys(rows: list[InputRow]) -> list[str]:
    cells = (cell for row in rows for cell in row.items())
    return list({key for key, value in cells if isinstance(value, str) or printed_turns(value)})


def refuse_other_tools(source: InputFile, row: object) -> None:
    """Raise for exports in which a search by shape would find the wrong text."""
    match row:
        case {"data": dict(), "annotations": list()} | {"data": dict(), "completions": list()}:
            raise source.error(
                1,
                "save each task's audio and its accepted text as two columns; "
                "it is Label Studio's export, in which a task may have several texts",
            )
        case {"utts": {**utts}} if any(
            isinstance(u, dict) and "output" in u for u in utts.values()
        ):
            raise source.error(
                1,
                "give the trn files of whole words that its scoring writes, such as ref.wrd.trn "
                "and hyp.wrd.trn; it is ESPnet's dump, whose hypotheses are pieces of words",
            )

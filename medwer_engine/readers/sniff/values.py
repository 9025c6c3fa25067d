"""A batch of records' values, checked and taken out by column."""

import re
from collections import Counter
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

from medwer_engine.corpus.corpus import Fields
from medwer_engine.corpus.segment import Segment, seconds
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    ID_NAMES,
    fold,
    is_path_name,
)
from medwer_engine.readers.formats.printed_lists import (
    are_rivals,
    as_spoken,
    may_hold_lists,
    printed_turns,
)
from medwer_engine.readers.records import (
    BATCH_ROWS,
    MAX_NESTING,
    MAX_UTTERANCE_CHARS,
    Records,
    Spoken,
)
from medwer_engine.readers.wording import quoted, type_of

_MILLISECONDS_A_WORD = range(60, 2_000)
_LARGEST_EXACT_FLOAT = 2**53
_QUESTION_MARKS = re.compile(r"(?<!\S)\?{2,}(?![^\s,.])")
_SECONDS = re.compile(r"\d{1,15}(?:[.,]\d+)?(?:[eE][+-]?\d\d?)?")


def _fault(records: Records, row: int, cause: str) -> InputError:
    return InputError(f"{records.source}:{records.lines[row]}: {cause}")


def respell(records: Records, known: set[str]) -> set[str]:
    """Give known columns their usual names and take stray spaces off the rest; return all."""
    written: set[str] = set().union(*records.rows)
    usual = {name: fold(name) if fold(name) in known else name.strip() for name in written}
    if any(name != usual[name] for name in written):
        for index, row in enumerate(records.rows):
            records.rows[index] = {usual[name]: value for name, value in row.items()}
            if len(records.rows[index]) < len(row):
                [(twice, _)] = Counter(usual[name] for name in row).most_common(1)
                raise _fault(records, index, f"duplicate column {quoted(twice)}")
    return set(usual.values())


def read_seconds(records: Records, name: str) -> None:
    for row in records.rows:
        value = row.get(name)
        if isinstance(value, str) and _SECONDS.fullmatch(value := value.strip()):
            row[name] = int(value) if value.isdigit() else float(value.replace(",", "."))


def read_milliseconds(rows: list[Fields], texts: list[str | None]) -> bool:
    """Whisper's TSV, saved again by a spreadsheet, has times at which nobody speaks so slowly."""
    paces = []
    for row, text in zip(rows[:BATCH_ROWS], texts, strict=False):
        match row:
            case {"start": int(start) | float(start), "end": int(end) | float(end)} if text:
                paces.append((end - start) / max(len(text.split()), 1))
    if not paces or int(sorted(paces)[len(paces) // 2]) not in _MILLISECONDS_A_WORD:
        return False
    for index, row in enumerate(rows):
        rows[index] = {**row, **{n: seconds(row[n], 1000) for n in ("start", "end") if n in row}}
    return True


def take_ids(records: Records, column: str) -> list[str]:
    # A column that only stands in for an id remains a field as well.
    take = dict.pop if column in ID_NAMES else dict.get
    values: list[Any] = list(map(take, records.rows, repeat(column), repeat(None)))
    try:
        ids = list(map(str.strip, values))
    except TypeError:
        ids = [_id_text(records, row, value).strip() for row, value in enumerate(values)]
    if not all(ids):
        raise _fault(records, ids.index(""), f"the row has no id in {quoted(column)}")
    if is_path_name(column):
        offsets = (row.get("offset") for row in records.rows)
        ids = [
            f"{path}@{number_text(offset)}" if offset else path
            for path, offset in zip(ids, offsets, strict=True)
        ]
    return ids


def _id_text(records: Records, row: int, value: object) -> str:
    if isinstance(value, bool | list | dict):
        raise _fault(records, row, f"the id is {type_of(value)}, not a string or a number")
    if isinstance(value, float) and abs(value) >= _LARGEST_EXACT_FLOAT:
        raise _fault(records, row, "the id is a number too long to keep exactly; quote it")
    return "" if value is None else number_text(value)


def number_text(value: object) -> str:
    # pandas writes 1.0 for 1 as soon as a column has a gap.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def take_texts(
    records: Records, column: str, as_written: bool
) -> tuple[list[str | None], bool, int]:
    """The texts, whether any is null or absent, and how many were lists."""
    texts: list[Any] = list(map(dict.pop, records.rows, repeat(column), repeat(None)))
    with suppress(TypeError):  # One call shows that all are strings, and that none is too long.
        joined = "\0" + "\0".join(texts)
        if len(joined) <= MAX_UTTERANCE_CHARS and not ("??" in joined or may_hold_lists(joined)):
            return texts, False, 0
    lists = {
        row: turns
        for row, text in enumerate(texts)
        if not (isinstance(text, Spoken) or (as_written and isinstance(text, str)))
        if (turns := printed_turns(text)) is not None
    }
    guesses = [[t.text for t in turns if t == Segment(t.text)] for turns in lists.values()]
    if lists and are_rivals(guesses):
        cause = f"keep only the best guess in {quoted(column)}; it holds n-best lists"
        raise _fault(records, next(iter(lists)), cause)
    for row, turns in lists.items():
        texts[row] = Spoken(as_spoken(turns), had_markup=isinstance(texts[row], str))
    for row, text in enumerate(texts):
        if not isinstance(text, str | None):
            raise _fault(records, row, f"{quoted(column)} is {type_of(text)}, not a string")
        if text and not as_written and _has_lost_letters(text):
            cause = "its letters were turned into question marks when the file was written"
            raise _fault(records, row, f"save the original again as UTF-8; {cause}")
        if text and len(text) > MAX_UTTERANCE_CHARS:
            size = f"{len(text):,} characters, over the limit of {MAX_UTTERANCE_CHARS:,}"
            raise _fault(records, row, f"the utterance has {size}")
    return texts, None in texts, len(lists)


def _has_lost_letters(text: str) -> bool:
    """A transcriber's `???` always has one length, and words have many."""
    lost = _QUESTION_MARKS.findall(text) if "??" in text else []
    return len(lost) > 2 and len(set(lost)) > 1


def check_nesting(records: Records) -> None:
    if {list, dict}.isdisjoint(map(type, chain.from_iterable(map(dict.values, records.rows)))):
        return
    for index, row in enumerate(records.rows):
        level: list[Any] = [row]
        for _ in range(MAX_NESTING):
            level = [
                value
                for holder in level
                for value in (holder.values() if isinstance(holder, dict) else holder)
                if isinstance(value, list | dict)
            ]
            if not level:
                break
        else:
            raise _fault(records, index, f"nested deeper than the limit of {MAX_NESTING} levels")

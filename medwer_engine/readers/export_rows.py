"""Rows that `export` wrote, so that a colleague can open them."""

import re
from collections import Counter

from medwer_engine.corpus.corpus import Fields
from medwer_engine.readers.table import InputTable
from medwer_engine.support.wording import counted

CSV_COLUMNS = (
    *("id", "system", "ref", "hyp", "language", "risk", "findings", "missed_terms"),
    *("flagged", "verdict", "note", "stale", "edits", "ref_words", "med_edits", "med_ref_words"),
    *("sem_errors", "sem_words", "keyword_errors", "keywords", "settings"),
)
"""A CSV export's own columns. An input field by any of these names is written as `field.NAME`."""
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+@＝＋－＠-]|[\t\r])")


def is_export(table: InputTable) -> bool:
    """Whether `export` wrote the table."""
    columns = table.columns
    is_shaped = (columns.id, columns.ref or "ref", list(columns.hyps)) == ("id", "ref", ["hyp"])
    return is_shaped and all("system" in row and "risk" in row for row in table.fields)


def restore_export(table: InputTable) -> None:
    """Leave the input as it was: the figures are worked out afresh, and must not pose as fields."""
    if table.format not in ("csv", "tsv"):
        table.fields = list(map(_json_fields, table.fields))
        return
    table.ids = list(map(unguarded, table.ids))
    for column, texts in table.texts.items():
        table.texts[column] = [text and unguarded(text) for text in texts]
    table.fields = list(map(_csv_fields, table.fields))


def as_one_list(table: InputTable) -> None:
    """For a selection, where each system has other rows, and pairing them would lose most."""
    systems = [str(row["system"]) for row in table.fields]
    counts = Counter(table.ids)
    table.ids = [
        key if counts[key] == 1 else f"{key} ({system})"
        for key, system in zip(table.ids, systems, strict=True)
    ]
    table.note(
        f"its {counted(len(set(systems)), 'system')} have different rows, so they "
        "are read as one list, with `system` as a field, and are not compared."
    )


def _json_fields(row: Fields) -> Fields:
    fields, review = (row.get(name) for name in ("fields", "review"))
    return {
        **(fields if isinstance(fields, dict) else {}),
        **(_remarks(review) if isinstance(review, dict) else {}),
        "system": row["system"],
    }


def _csv_fields(row: Fields) -> Fields:
    cells = {
        name: unguarded(cell) if isinstance(cell, str) else cell
        for name, cell in row.items()
        if cell not in ("", None)
    }
    fields = {
        name.removeprefix("field."): cell for name, cell in cells.items() if name not in CSV_COLUMNS
    }
    return {**fields, **_remarks(cells), "system": cells["system"]}


def _remarks(review: Fields) -> Fields:
    """What the sender made of the row, for the colleague to see and filter by."""
    return {f"review_{name}": review[name] for name in ("verdict", "note") if review.get(name)}


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return _FORMULA_GUARD.sub("", cell)

"""Rows that `export` wrote, so that a colleague can open them."""

import re
from collections import Counter

from medwer_engine.corpus import Fields
from medwer_engine.readers.table import Table
from medwer_engine.readers.wording import counted

# Scored afresh on reading, so the old figures must not pose as input fields.
_COMPUTED = frozenset(("protocol", "semantic", "findings", "risk", "alignment", "terms", "fields"))
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")


def is_export(table: Table) -> bool:
    columns = table.columns
    is_shaped = (columns.id, columns.ref or "ref", list(columns.hyps)) == ("id", "ref", ["hyp"])
    return is_shaped and all("system" in row and "risk" in row for row in table.fields)


def restore_export(table: Table) -> None:
    """Leave the table as the input was before it was scored and written."""
    table.fields = list(map(_input_fields, table.fields))
    if table.format in ("csv", "tsv"):
        table.ids = list(map(_unguarded, table.ids))
        for column, texts in table.texts.items():
            table.texts[column] = [text and _unguarded(text) for text in texts]
        table.fields = [
            {
                name: _unguarded(cell) if isinstance(cell, str) else cell
                for name, cell in row.items()
            }
            for row in table.fields
        ]


def as_one_list(table: Table, notices: list[str]) -> None:
    """For a selection, where each system has other rows, and pairing them would lose most."""
    systems = [str(row["system"]) for row in table.fields]
    counts = Counter(table.ids)
    table.ids = [
        key if counts[key] == 1 else f"{key} ({system})"
        for key, system in zip(table.ids, systems, strict=True)
    ]
    notices.append(
        f"{table.name}: its {counted(len(set(systems)), 'system')} have different rows, so they "
        "are read as one list, with `system` as a field, and are not compared."
    )


def _input_fields(row: Fields) -> Fields:
    nested = row.get("fields")
    flat = {name: value for name, value in row.items() if name not in _COMPUTED}
    return {**nested, **flat} if isinstance(nested, dict) else flat


def _unguarded(cell: str) -> str:
    return _FORMULA_GUARD.sub("", cell)

"""The lexicon as unparsed rows, by key."""

from collections.abc import Sequence
from functools import cache

from medwer_engine.language.language import Language
from medwer_engine.lexicon.entries import (
    ENTRIES,
    UNTYPED,
    entry_key,
    native_entries,
    parse_entry,
    type_by_ending,
)
from medwer_engine.lexicon.user_list import REMOVE, UserEntry
from medwer_engine.tokens.quantities import Amount
from medwer_engine.tokens.text import Tokens

_IDIOM = ""
"""The row of a phrase that hides a term's word: `keep an eye`."""


def lexicon_rows(language: Language, own: Sequence[UserEntry]) -> dict[str, str]:
    """The bundled terms and a language's own, changed by the user's entries."""
    if not language.code:
        return {}
    rows = _bundled_rows() | dict.fromkeys(language.cues["idiom"], _IDIOM)
    for native in native_entries(language):
        rows.setdefault(entry_key(native.text, language), "\t".join(native))
    for entry in own:
        _apply(rows, entry, language)
    return rows


@cache
def _bundled_rows() -> dict[str, str]:
    """By key, the rest of each row. Parsing a row only when it is met keeps start-up short."""
    lines = ENTRIES.read_text(encoding="utf-8").splitlines()[1:]
    rows = {key: row for key, _, row in (line.partition("\t") for line in lines)}
    for key, row in list(rows.items()):
        if " " in key and "-" in row.partition("\t")[0]:
            rows.setdefault(key.replace(" ", ""), row)
    return rows


def _apply(rows: dict[str, str], own: UserEntry, language: Language) -> None:
    tokens = Tokens(own.text, language)
    stems = tokens.stems
    if own.type == REMOVE:
        _remove(rows, " ".join(stems))
        return
    text, kind = own.text, own.type
    amounts = (one for one in tokens.quantities if isinstance(one, Amount))
    strength = next((one for one in amounts if one.start and one.unit), None)
    if strength and kind in ("drug", ""):
        # A formulary lists strengths, but the name is what gets misheard.
        stems, kind = stems[: strength.start], "drug"
        text = text[: tokens.span(0, strength.start)[1]]
    key = " ".join(stems)
    known = parse_entry(row) if (row := rows.get(key)) else None
    kind = kind or (known.type if known else type_by_ending(key, language) or UNTYPED)
    generic = rows.get(language.spelling.stem_phrase(own.generic))
    meaning = parse_entry(generic).meaning if generic else " ".join(own.generic.split())
    term = known.term if known else text
    meaning = meaning or (known.meaning if known else "")
    note = known.note if known and known.note != "owned" else ""
    rows[key] = "\t".join((text, kind, "user", term, meaning, note))


def _remove(rows: dict[str, str], key: str) -> None:
    """Removes the entry with all its inflections."""
    if row := rows.get(key):
        term = parse_entry(row).term
        for other in [k for k, row in rows.items() if term in row]:
            if parse_entry(rows[other]).term == term:
                del rows[other]

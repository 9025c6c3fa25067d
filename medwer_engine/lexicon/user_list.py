"""A clinic's own list of terms, as someone typed it or saved it from a spreadsheet."""

import re
from itertools import dropwhile
from operator import not_
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import BASE
from medwer_engine.lexicon import TERM_TYPES
from medwer_engine.readers.table_rows import list_cells
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import read_text
from medwer_engine.tokens.kinds import WORD
from medwer_engine.tokens.tokenizer import Tokens

REMOVE = "remove"
_LONGEST_LINE = 1_000
_LAST_HEADER_ROW = 5
_PLAIN_COLUMNS = ["term", "type", "generic"]
_COMMENT = re.compile(r"(?:^|\s)#(?![0-9]).*|^#.*")
_BULLET = re.compile(r"^(?:[-*•–·]|[0-9]+[.)])\s+")
_REMOVAL = re.compile(r"^(?:!\s*|-(?=\w))")
_TYPE_AFTER = re.compile(r"(.+?)\s*(?:[:=(\[]|\s[-–—]\s|\s\s)\s*([\w ]+?)[)\]]?")


class UserEntry(NamedTuple):
    text: str
    type: str
    """A term type, REMOVE, or empty."""
    generic: str


def read_user_list(path: str, notices: list[Notice] | None = None) -> list[UserEntry]:
    """The entries of a `--lexicon` file, in order. A line that cannot be understood is refused."""
    rows = []
    for number, line in enumerate(read_text(path, notices).splitlines(), 1):
        place = f"{path}:{number}"
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{place}: over {_LONGEST_LINE:,} characters; give one term a line")
        cells = _cells(_BULLET.sub("", _COMMENT.sub("", line.lstrip("\ufeff "))))
        if any(cells):
            rows.append((place, cells))
    columns, section, has_header = _PLAIN_COLUMNS, "", False
    for at, (_, cells) in enumerate(rows[:_LAST_HEADER_ROW]):
        if header := _header(cells):
            # What stands above a header is the sheet's title.
            columns, rows, has_header = header, rows[at + 1 :], True
            section = _type(cells[header.index("term")])
            break
        if len(cells) > 1 and _type(cells[1]):
            break
    entries = []
    for place, cells in rows:
        if not has_header:
            cells = list(dropwhile(not_, cells))
        if not any(cells[1:]) and (heading := _type(cells[0].strip("[]: "))):
            section = heading
            continue
        if not has_header and len(cells) > 1 and _type(cells[0]) and not _type(cells[1]):
            cells[:2] = cells[1], cells[0]
        entries.append(_entry(dict(zip(columns, cells, strict=False)), section, place))
    if not entries:
        raise InputError(f"{path}: no terms in this file")
    return entries


def _cells(line: str) -> list[str]:
    cells = list_cells(line)
    typed = _TYPE_AFTER.fullmatch(cells[0]) if len(cells) == 1 else None
    return [typed[1], typed[2]] if typed and _type(typed[2]) else cells


def _type(cell: str) -> str:
    return _named("type", cell)


def _named(role: str, cell: str) -> str:
    english = language_for(BASE)
    return english.names[role].get(english.spelling.stem_phrase(cell.replace("_", " ")), "")


def _header(cells: list[str]) -> list[str] | None:
    columns = [_named("column", cell) for cell in cells]
    if "term" not in columns and any(columns) and _type(cells[0]):
        columns[0] = "term"  # Brand,Generic
    return columns if "term" in columns else None


def _entry(cells: dict[str, str], section: str, place: str) -> UserEntry:
    text, removed = _REMOVAL.subn("", cells.get("term", ""))
    written = cells.get("type", "")
    if written and not _type(written):
        raise InputError(
            f"{place}: {written!r} is not a type. Use {', '.join(TERM_TYPES)} or {REMOVE};"
            " give one term a line, in double quotes if it holds a comma"
        )
    if WORD not in Tokens(text, language_for(BASE)).kinds:
        raise InputError(f"{place}: no term on this line")
    kind = REMOVE if removed else _type(written) or section
    return UserEntry(" ".join(text.split()), kind, cells.get("generic", ""))

"""The typed clinical terms: their entries, and the format in which they are listed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from medwer_engine.language.language import Language
from medwer_engine.language.morphology import Inflections
from medwer_engine.language.tables import LANGUAGE_DATA, text_lines
from medwer_engine.support.resources import DATA

ENTRIES = DATA / "lexicon" / "entries.tsv"
UNTYPED = "other"
"""The type of a user's entry that gives none and is not already known."""
TERM_TYPES = (
    "drug",
    "diagnosis",
    "symptom",
    "injury mechanism",
    "anatomy",
    "procedure",
    "test",
    UNTYPED,
)
COMMON = ("supplement", "user")
"""The sources whose entries someone chose, and did not only import."""
FORM = "form:"
"""Starts the note of a brand whose release form, route or insulin type sets it apart."""
_SHORTEST_ROOT = 3
_WORD = re.compile(r"[a-z']+|[0-9]+")


class Entry(NamedTuple):
    """One way to write a term, with its type and where it came from."""

    text: str
    type: str
    source: str
    term: str = ""
    """The name that all its inflections are counted under. A row leaves it out if it is `text`."""
    meaning: str = ""
    """What it shares with its synonyms: a brand's generic, or `a + b`. Left out if it is `term`."""
    note: str = ""
    """`class` for a class of drugs; `owned` for a term only after my, the...; or `form:NAME`."""

    @property
    def is_common(self) -> bool:
        return self.source in COMMON


def parse_entry(row: str) -> Entry:
    """The entry of a row of entries.tsv without its key, with the defaults filled in."""
    text, kind, source, term, meaning, note = row.split("\t")
    return Entry(text, kind, source, term or text, meaning or term or text, note)


def entry_key(text: str, language: Language) -> str:
    """The stems of an entry, cut into words as a transcript is."""
    words = text if language.has_native(text) else " ".join(_WORD.findall(text.lower()))
    return language.spelling.stem_phrase(words)


def listed_entries(listing: Iterable[str]) -> Iterator[Entry]:
    """The entries of lines in the format that data/lexicon/README.md gives."""
    kind = note = ""
    for line in listing:
        if line.startswith("["):
            kind, _, note = line.strip("[]").replace("drug class", "drug:class").partition(":")
            continue
        terms = [term.strip() for term in re.split("[=,]", line.lstrip("~"))]
        meaning = ""
        for listed in terms:
            names, _, product = listed.lstrip("~").removesuffix(")").partition("(")
            forms = [name.strip() for name in names.split("/")]
            own_note = f"{FORM}{product}" if product else note
            if "~" in (line[0], listed[:1]):
                own_note = "owned"
            # `a + b` is only a meaning: two drugs said in a row are not their combination.
            if " + " not in names:
                for form in forms:
                    term = "" if form == forms[0] else forms[0]
                    yield Entry(form, kind, "supplement", term, meaning, own_note)
            meaning = meaning or forms[0]


def native_entries(language: Language) -> list[Entry]:
    """A language's own terms, then their other forms."""
    paths = (LANGUAGE_DATA / folder / "terms.txt" for folder in language.folders)
    entries = [entry for path in paths for entry in listed_entries(text_lines(path))]
    inflections = Inflections(language.folders)
    return entries + [
        entry._replace(text=form, term=entry.term or entry.text)
        for entry in entries
        for form in inflections.of(entry.text)
    ]


def type_by_ending(stem: str, language: Language) -> str | None:
    """The type that a word's ending points to: -olol, -itis, -ectomy."""
    if not stem.endswith(language.part(_endings)):
        return None
    for ending, kind in language.names["ending"].items():
        if stem.endswith(ending) and len(stem) >= len(ending) + _SHORTEST_ROOT:
            return kind
    return None


def _endings(language: Language) -> tuple[str, ...]:
    return tuple(language.names["ending"])

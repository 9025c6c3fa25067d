"""The tables of data/languages/langid, turned round so that a sign gives its languages."""

import re
import unicodedata
from functools import cache

from medwer_engine.language.tables import BASE, LANGUAGE_DATA

ENGLISH = BASE
LATIN = "LATIN"
UNNAMED = "und"  # Some language that the tables do not know.
LANGUAGES = tuple(sorted(path.parent.name for path in LANGUAGE_DATA.glob("*/words.txt")))

_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_BARE_WORD = 4  # Shorter words collide once their accents are gone.

Index = dict[str, tuple[str, ...]]


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text))


class Signs:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.scripts: Index = {}
        self.words: Index = {}
        self.endings: Index = {}
        self.letters: Index = {}
        self.mixing: set[str] = set()
        self.english: dict[str, set[str]] = {}
        paths = (LANGUAGE_DATA / "langid").glob("*.txt")
        for path in sorted(paths, key=lambda path: (path.stem == "others", path.stem)):
            self._read(unicodedata.normalize("NFC", path.read_text(encoding="utf-8")))

    def _read(self, table: str) -> None:
        code = UNNAMED
        for line in table.splitlines():
            if line.startswith("["):
                code = line.strip("[]")
                self.names[code.lower()] = code
            elif line and not line.startswith("#"):
                kind, _, items = line.partition(" = ")
                self._add(code, kind, items)

    def _add(self, code: str, kind: str, line: str) -> None:
        items = set(line.split())
        if kind == "names":
            self.names.update(dict.fromkeys(items, code))
        elif kind == "mixes":
            self.mixing.add(code)
        elif code == ENGLISH:
            self.english.setdefault(kind, set()).update(items)
        else:
            if kind == "words" and _ACCENTS.search(unicodedata.normalize("NFD", line)):
                bare = without_accents(line).split()
                items.update(word for word in bare if len(word) >= _SHORTEST_BARE_WORD)
            index: Index = self.scripts if kind == "script" else getattr(self, kind)
            alone = (code,)
            known = {item: index[item] for item in items & index.keys()}
            index.update(dict.fromkeys(items, alone))
            for item, codes in known.items():
                index[item] = codes if code in codes else codes + alone


@cache
def signs() -> Signs:
    return Signs()

"""A table's first rows by column, to tell what a column holds where its name does not."""

import re
from collections.abc import Iterable
from typing import Any

from medwer_engine.readers.column_names import fold
from medwer_engine.readers.records import InputRow

_ROWS = 100
_CHARS = 1_000
_WORD = re.compile(r"[^\s.,;:?!'\"\[\]()]+")
_MEASURED = re.compile(r"[-+]?\d*[.,]\d+(?:e-?\d+)?%?|nan|true|false", re.IGNORECASE)
_LEAST_SHARED_WORDS = 0.3


class Sample:
    """Columns go by their folded names."""

    def __init__(self, rows: list[InputRow]) -> None:
        written = dict.fromkeys(name for row in rows for name in row)
        self.spelled = {fold(name): name.strip() for name in written}
        self.values: dict[str, list[Any]] = {}
        for name in written:
            values = [row.get(name) for row in rows[:_ROWS]]
            if fold(name) not in self.values or any(values):
                self.values[fold(name)] = values

    def is_scalar(self, name: str) -> bool:
        return any(type(v) in (str, int, float) and v != "" for v in self.values.get(name, ()))

    def is_numeric(self, name: str) -> bool:
        filled = [value for value in self.values[name] if value not in (None, "")]
        return bool(filled) and all(
            isinstance(value, int | float)
            or (isinstance(value, str) and (value.isdigit() or _MEASURED.fullmatch(value)))
            for value in filled
        )

    def is_varied_text(self, name: str) -> bool:
        texts = list(filter(None, self._texts(name)))
        return 2 * len(set(texts)) > len(texts) and not self.is_numeric(name)

    def is_prose(self, name: str) -> bool:
        return self.is_varied_text(name) and any(" " in text for text in self._texts(name))

    def resembles(self, name: str, others: Iterable[str]) -> bool:
        """Whether, row by row, it has many of the words of one of the other columns."""
        if self.is_numeric(name):
            return False
        own = self._words(name)
        for other in others:
            rows = list(zip(own, self._words(other), strict=True))
            size = sum(max(len(ours), len(theirs)) for ours, theirs in rows)
            shared = sum(len(ours & theirs) for ours, theirs in rows)
            if other != name and shared > _LEAST_SHARED_WORDS * size:
                return True
        return False

    def _texts(self, name: str) -> list[str]:
        return [str(v)[:_CHARS].strip() if isinstance(v, str) else "" for v in self.values[name]]

    def _words(self, name: str) -> list[set[str]]:
        return [set(_WORD.findall(text.casefold())) for text in self._texts(name)]

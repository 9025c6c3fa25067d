"""A bounded cache that `map` can call at the speed of a dict lookup."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`, worked out once. It starts afresh when full."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 200_000) -> None:
        super().__init__()
        self._compute = compute
        self._limit = self._room = limit

    def __missing__(self, key: Key) -> Value:
        if self._room <= 0:
            self.clear()
            self._room = self._limit
        # A runaway decoder's endless words count by their length.
        self._room -= 1 + len(key) // 16 if isinstance(key, str) else 1
        value = self[key] = self._compute(key)
        return value

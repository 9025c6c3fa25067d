"""What a user can say about the input where it cannot be told from the files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    missing: Literal["error", "skip", "empty"] = "error"
    ref_format: str | None = None
    hyp_format: str | None = None
    id_column: str | None = None
    ref_column: str | None = None
    hyp_columns: tuple[str, ...] = ()
    encoding: str | None = None
    keep_markup: bool = False
    on_read: Callable[[int], object] = int
    """Hears the length of each piece of text as it is parsed."""

    @property
    def named_columns(self) -> list[str]:
        return [name for name in (self.id_column, self.ref_column, *self.hyp_columns) if name]

"""Systems by name or by number, and their names in a message."""

from collections.abc import Sequence
from operator import index

from medwer_engine.errors import InputError


def system_number(names: Sequence[str], system: int | str) -> int:
    if not isinstance(system, str):
        return range(len(names))[index(system)]
    if system not in names:
        raise InputError(f"no system is named '{system}'; there are {some_of(names)}")
    return names.index(system)


def some_of(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more

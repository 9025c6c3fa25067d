"""Systems by name or by number, and their names in a message."""

import re
from collections.abc import Sequence
from operator import index

from medwer_engine.errors import InputError

_LISTED = 3
_PLAIN_NAME = re.compile(r"[!-~]{1,100}")


def system_number(names: Sequence[str], system: int | str) -> int:
    """The place of a system among `names`, from its name or its number."""
    if not isinstance(system, str):
        return range(len(names))[index(system)]
    if system not in names:
        raise InputError(f"no system is named '{system}'; there are {_some_of(names)}")
    return names.index(system)


def _some_of(names: Sequence[str]) -> str:
    """Only names of one word are shown, since a column of speech can be taken for systems."""
    shown = [name for name in names if _PLAIN_NAME.fullmatch(name)][:_LISTED]
    if not shown:
        return f"{len(names):,}"
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ", ".join(shown) + more

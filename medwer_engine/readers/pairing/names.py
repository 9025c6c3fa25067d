"""What systems are called."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from medwer_engine.readers.source import split_name
from medwer_engine.support.textfile import shown_path

_PIPE_FOLDERS = ("/dev/fd/", "/proc/self/fd/")


def file_names(paths: Sequence[str]) -> list[str]:
    """Each file's stem, or the shortest path that tells it from the other files."""
    choices = [list(_names(path)) for path in paths]
    return [
        next(
            (name for name in own if not any(name in other for other in choices if other != own)),
            own[0],
        )
        for own in choices
    ]


def distinct(names: Sequence[str]) -> list[str]:
    """Number the names that are still the same."""
    taken = set(names)
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        unique = name
        while seen[name] > 1 and (unique := f"{name} ({seen[name]})") in taken:
            seen[name] += 1
        taken.add(unique)
        result.append(unique)
    return result


def _names(path: str) -> Iterator[str]:
    """From the shortest to the longest."""
    if path in ("-", "/dev/stdin"):
        yield "stdin"
    elif path.startswith(_PIPE_FOLDERS):
        yield "pipe"
    else:
        # Not resolved: a link is known by its own name.
        *folders, file = PurePath(shown_path(os.path.abspath(path))).parts  # noqa: PTH100
        stem = file if os.path.isdir(path) else split_name(file)[0]  # noqa: PTH112
        for last in (stem, file):
            for depth in range(len(folders)):
                yield "/".join([*folders[len(folders) - depth :], last])

"""What `init` writes: a study file to fill in."""

import os
import re
from argparse import Action
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_tui.cli.study_file import PATH_METAVARS, Values, review_beside

_HEAD = """\
# A medwer-tui study. Give this file to any command in place of the paths.
# Paths start from this file's folder. Any long option is a key, and the command line wins.

# The report shows these.
title = ""
organisation = ""
date = ""
intended_use = ""     # who will rely on the transcripts, and for what
references_made = ""  # who wrote the references, and how they were checked
"""


def study_text(
    path: Path, values: Values, actions: Mapping[str, Action], names: Sequence[str]
) -> str:
    """A study of the options in `values`, for the systems that were read under these names."""
    return "".join(f"{line}\n" for line in _lines(path, values, actions, names))


def _lines(
    path: Path, values: Values, actions: Mapping[str, Action], names: Sequence[str]
) -> Iterator[str]:
    folder = path.parent.resolve()
    has_file_each = len(values["hyps"]) == len(names)
    yield _HEAD
    if "refs" not in values:
        yield "# With no references, the systems vote a draft."
    for key, action in actions.items():
        if key == "refs" or action.dest not in values or (key == "hyps" and has_file_each):
            continue
        if (value := values[action.dest]) != []:
            base = folder if action.metavar in PATH_METAVARS else None
            yield f"{key} = {'true' if action.nargs == 0 else _written(value, base)}"
    hints = {
        "audio": '"recordings/"',
        "review": f"{_quoted(review_beside(path).name)}  # the default",
        "fail_if": '["critical_rate>2/1000"]  # the gates: set them before you see the results',
    }
    yield from (f"# {key} = {hint}" for key, hint in hints.items() if key not in values)
    yield "\n# The first system is the baseline. Each may have numbers for latency, rtf and cost."
    for number, name in enumerate(names):
        yield f"\n[systems.{name if re.fullmatch('[A-Za-z0-9_-]+', name) else _quoted(name)}]"
        if has_file_each:
            yield f"path = {_written(values['hyps'][number], folder)}"
        yield 'version = ""'


def _written(value: object, folder: Path | None) -> str:
    """A value as TOML. With a `folder`, it is a path."""
    if isinstance(value, list):
        return f"[{', '.join(_written(item, folder) for item in value)}]"
    if not isinstance(value, str):
        return str(value)
    return _quoted(_from_folder(Path(value), folder) if folder else value)


def _from_folder(path: Path, folder: Path) -> str:
    # The last part is not resolved, since a link is known by its own name.
    place = path.parent.resolve() / path.name
    if path.is_absolute() and not place.is_relative_to(folder):
        return path.as_posix()
    relative = Path(os.path.relpath(place, folder)).as_posix()
    return f"./{relative}" if relative.startswith("~") else relative


def _quoted(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{text}: is not UTF-8, so a study cannot name it")
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'

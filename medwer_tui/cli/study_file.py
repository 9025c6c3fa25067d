"""Reads a study file, which stands for a command's paths and options."""

import datetime
import math
import os
import tomllib
from argparse import Action, ArgumentTypeError
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from medwer_engine.errors import InputError
from medwer_engine.stats.study import Study
from medwer_engine.support.textfile import read_text

Values = dict[str, Any]
"""Options by their names in argparse's namespace."""

DESCRIPTIVE_KEYS = ("title", "organisation", "date", "intended_use", "references_made")
PATH_METAVARS = ("FILE", "DIR")
_SYSTEM_NUMBERS = ("latency", "rtf", "cost")
_EXPORT_CHOICES = {"flagged", "all", "where", "rules", "references", "places", "orphaned"}
_EXPORT_CHOICES |= {"findings", "keyterms", "hazards"}


def review_beside(study: Path) -> Path:
    """Where a study keeps its review unless it names another."""
    return study.with_suffix(".review.sqlite")


def study_options(path: Path, command: str, typed: Values, actions: Mapping[str, Action]) -> Values:
    """What a study adds to the options that were `typed`. `actions` has every command's, by key."""
    text = read_text(path)
    try:
        table = tomllib.loads(text)
        about = {key: _description(key, table.pop(key, "")) for key in DESCRIPTIVE_KEYS}
        paths, records = _systems(table.pop("systems", {}), path.parent)
        values = _options(table, actions, path.parent)
        if paths and (values.get("hyps") or len(paths) < len(records)):
            raise InputError("give every system a path, or give none and list the files in hyps")
        values["hyps"] = values.get("hyps") or list(paths.values())
        if not any(
            source.get(key) for source in (values, typed) for key in ("refs", "hyps", "demo")
        ):
            raise InputError("it names no input; give references, or a path under [systems.NAME]")
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    names: list[str | None] = list(paths)
    if "hyps" in typed:
        # A version must not pass to another file, so only the study's own files keep theirs.
        known = {Path(file).resolve(): name for name, file in paths.items()}
        names = [known.pop(Path(file).resolve(), None) for file in typed["hyps"]]
        records = {name: records[name] for name in names if name}
    values.setdefault("review", str(review_beside(path)))
    return _fitting(values, command, typed) | {
        "study": Study(**about, systems=records),
        "study_path": str(path),
        "system_names": tuple(names),
    }


def _fitting(values: Values, command: str, typed: Values) -> Values:
    """Without those that the command line overrules, or that would harm this command."""
    unfit = set(typed)
    if "format" in typed:
        unfit |= {"ref_format", "hyp_format"}
    if command != "report" or "brief" in typed:
        unfit.add("output")  # An export would replace the report.
    if "output" in typed and typed["output"].suffix.lower() != ".md":
        unfit.add("brief")
    if command == "export":
        unfit.add("where")  # It would turn an export of flagged rows into one of all that match.
        if _EXPORT_CHOICES & set(typed):
            unfit |= _EXPORT_CHOICES
        chosen = {key for key, value in values.items() if value and key not in unfit} | set(typed)
        if chosen & _EXPORT_CHOICES != {"findings"}:
            unfit.add("sample")
        if "findings" not in chosen:
            unfit |= {"blind"} if "places" in chosen else {"blind", "clips"}
    return {key: value for key, value in values.items() if key not in unfit}


def _options(table: Values, actions: Mapping[str, Action], folder: Path) -> Values:
    values: Values = {}
    for key, value in table.items():
        if (action := actions.get(key.replace("-", "_"))) is None:
            raise _unknown(key, [*actions, *DESCRIPTIVE_KEYS, "systems"])
        if action.dest in values:
            raise InputError(f"{key} is given twice, in two spellings")
        if action.nargs == 0:
            if not isinstance(value, bool):
                raise InputError(f"{key} must be true or false")
            values[action.dest] = action.const if value else action.default
        elif isinstance(action.default, list):
            items = value if isinstance(value, list) else [value]
            values[action.dest] = [_value(key, item, action, folder) for item in items]
        else:
            values[action.dest] = _value(key, value, action, folder)
    return values


def _value(key: str, value: object, action: Action, folder: Path) -> Any:
    """Checked as the command line checks it."""
    if action.metavar in ("N", "RATE"):
        text = str(_number(key, value))
    else:
        text = _path(key, value, folder) if action.metavar in PATH_METAVARS else _text(key, value)
    try:
        converted = action.type(text) if callable(action.type) else text
    except ArgumentTypeError as error:
        raise InputError(f"{key} {error}") from None
    if action.choices and converted not in action.choices:
        raise InputError(f"{key} must be one of {', '.join(action.choices)}")
    return converted


def _systems(tables: object, folder: Path) -> tuple[dict[str, str], dict[str, Values]]:
    """By name, the systems' paths, and what else is said of them."""
    if not isinstance(tables, dict) or not all(isinstance(own, dict) for own in tables.values()):
        raise InputError("each system must be a table, under a line such as [systems.nova]")
    paths: dict[str, str] = {}
    records: dict[str, Values] = {name: {} for name in tables}
    for name, table in tables.items():
        if not name.strip():
            raise InputError("a system needs a name")
        for key, value in table.items():
            place = f"systems.{name}.{key}"
            if key == "path":
                paths[name] = _path(place, value, folder)
            elif key in _SYSTEM_NUMBERS:
                records[name][key] = _number(place, value)
            elif key != "version":
                error = _unknown(key, ["path", "version", *_SYSTEM_NUMBERS])
                raise InputError(
                    f"[systems.{name}]: {error}. The study's own keys go above the first system"
                )
            elif version := _text(place, value).strip():
                records[name][key] = version
    return paths, records


def _description(key: str, value: object) -> str | None:
    if key == "date" and isinstance(value, datetime.date):
        return value.isoformat()
    return _text(key, value).strip() or None


def _text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{key} must be text, in quotes")
    return value


def _number(key: str, value: Any) -> Any:
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise InputError(f"{key} must be a number, 0 or more, without quotes")
    return value


def _path(key: str, value: object, folder: Path) -> str:
    if not (text := _text(key, value)) or "\0" in text:
        raise InputError(f"{key} must be a path")
    path = folder / os.path.expanduser(text)  # noqa: PTH111  Path's raises on ~nobody.
    return "./-" if str(path) == "-" else str(path)


def _unknown(key: str, known: Iterable[str]) -> InputError:
    [nearest] = get_close_matches(key.lower(), list(known), n=1, cutoff=0)
    return InputError(f"unknown key '{key}'; the nearest is '{nearest}'")

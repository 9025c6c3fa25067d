"""Giving every side ids that the others share."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.columns import PATH_NAMES
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.sides import Transcripts
from medwer_engine.readers.source import split_name
from medwer_engine.readers.table import FOLDER
from medwer_engine.readers.wording import quoted
from medwer_engine.support.wording import counted

_BOUNDARY = re.compile(r"[_.\s-]")
_DIGITS = re.compile(r"\d+")
_PATH_AND_OFFSET = re.compile(r"(.*?)(@[\d.]+)?", re.DOTALL)
_MOST_AFFIXES = 8


class _Spelling(NamedTuple):
    """One way to write a side's ids."""

    ids: list[str]
    unique: set[str]
    removed: str = ""
    how: str = ""


def settle_ids(
    ref: Transcripts, hyps: list[Transcripts], options: ReadOptions, notices: list[str]
) -> None:
    sides = [ref, *hyps]
    keyed = [side for side in sides if side.ids]
    if len(keyed) > 1 and any(map(_is_named_by_file, keyed)):
        _match_file_names(keyed[0], keyed[1:], notices)
    if len(keyed) < len(sides):
        _pair_by_position(sides, options, notices)


def _is_named_by_file(side: Transcripts) -> bool:
    return side.table.format == FOLDER or side.table.columns.id in PATH_NAMES


def _match_file_names(first: Transcripts, others: list[Transcripts], notices: list[str]) -> None:
    """Take off what file names add to an id, if more of them then meet."""
    wanted = set(first.ids)
    if all(wanted.issuperset(side.ids) or wanted.issubset(side.ids) for side in others):
        return
    choices = [list(_spellings(side)) for side in others]

    def partners(own: _Spelling) -> list[_Spelling]:
        return [max(choice, key=lambda other: _overlap(own, other)) for choice in choices]

    best = max(_spellings(first), key=lambda own: sum(_overlap(own, p) for p in partners(own)))
    for side, spelling in zip([first, *others], [best, *partners(best)], strict=True):
        side.ids = spelling.ids
        if spelling.how:
            notices.append(f"{side.table.name}: ids are the file names without {spelling.how}.")


def _overlap(one: _Spelling, other: _Spelling) -> int:
    # visit_1 and visit_2 are two recordings, not one with two suffixes.
    if one.removed != other.removed and _shape(one.removed) == _shape(other.removed):
        return 0
    return len(one.unique & other.unique)


def _shape(affix: str) -> str:
    return _DIGITS.sub("0", affix)


def _spellings(side: Transcripts) -> Iterator[_Spelling]:
    """The least changed first, since it wins a tie."""
    yield _Spelling(side.ids, set(side.ids))
    changes = []
    if side.table.columns.id in PATH_NAMES:
        changes.append((list(map(_path_stem, side.ids)), "", "their folders and extensions"))
    if side.table.format == FOLDER:
        for suffix in _common_endings(side.ids):
            changes.append(([key.removesuffix(suffix) for key in side.ids], suffix, quoted(suffix)))
        for backwards in _common_endings([key[::-1] for key in side.ids]):
            prefix = backwards[::-1]
            changes.append(([key.removeprefix(prefix) for key in side.ids], prefix, quoted(prefix)))
    for ids, removed, how in changes:
        if all(ids) and len(unique := set(ids)) == len(ids):
            yield _Spelling(ids, unique, removed, how)


def _common_endings(names: list[str]) -> list[str]:
    """Those of most names, not all: one stray file must not hide the pattern."""
    counts = Counter(name[at.start() :] for name in names for at in _BOUNDARY.finditer(name))
    least = max(len(names) / 2, min(len(names), 2))
    common = [ending for ending, count in counts.items() if count >= least]
    return sorted(common, key=len)[:_MOST_AFFIXES]


def _path_stem(key: str) -> str:
    parts = _PATH_AND_OFFSET.fullmatch(key)
    assert parts is not None
    return split_name(parts[1].replace("\\", "/"))[0] + (parts[2] or "")


def _pair_by_position(sides: list[Transcripts], options: ReadOptions, notices: list[str]) -> None:
    keyed = next((side for side in sides if side.ids), None)
    loose = [side for side in sides if not side.ids]
    longest = keyed or max(sides, key=_filled_length)
    count = _filled_length(longest)
    if not count:
        raise InputError(f"{sides[0].table.name}: empty: it holds no utterances")
    for side in loose:
        # Blank lines at the end are utterances only as far as another side has them.
        keep = max(count, _filled_length(side))
        del side.texts[keep:], side.fields[keep:]
    for side in loose:
        if len(side.texts) != count and (keyed or options.missing == "error"):
            raise _unequal(side, longest, count)

    if keyed:
        ids = keyed.ids
        numbers = [str(number + 1) for number in range(count)]
        if ids != numbers and set(ids) == set(numbers):
            raise InputError(
                f"{loose[0].table.name}: it has no ids, and those of {keyed.table.name} are line "
                "numbers out of order, so they could pair in two ways; sort them, or add ids"
            )
    elif all(side.table.is_one_recording for side in sides):
        ids = [split_name(sides[0].table.name)[0]]
    else:
        ids = [str(number + 1) for number in range(count)]
    for side in loose:
        side.ids = ids[: len(side.texts)]
        if keyed:
            notices.append(
                f"{side.table.name}: it has no ids, so it is paired in order "
                f"with {keyed.table.name}."
            )


def _filled_length(side: Transcripts) -> int:
    length = len(side.texts)
    if side.table.format == "lines":
        while length and not (side.texts[length - 1] or "").strip():
            length -= 1
    return length


def _unequal(side: Transcripts, other: Transcripts, count: int) -> InputError:
    if other.ids:
        advice = "give it ids, or name them with --id-column or --format kaldi"
    else:
        advice = (
            "use --format txt if each file is one recording, "
            "or --missing skip or --missing empty if the shorter one just ends early"
        )
    return InputError(
        f"{side.table.name}: {counted(len(side.texts), 'utterance')} without ids cannot be paired "
        f"in order with the {count:,} of {other.table.name}; {advice}"
    )

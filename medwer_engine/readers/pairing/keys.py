"""Giving every side ids that the others share."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.formats.vendors import UnknownLayoutError
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.pairing.shared_ids import adopt_shared_ids
from medwer_engine.readers.pairing.sides import Transcripts
from medwer_engine.readers.source import path_stem, split_name
from medwer_engine.readers.wording import quoted
from medwer_engine.support.notices import Bearing, Notice, file_name
from medwer_engine.support.wording import counted

_BOUNDARY = re.compile(r"[_.\s-]")
_DIGITS = re.compile(r"\d+")
_AUDIO_FILE = re.compile(r"\.(?:wav|flac|mp3|m4a|ogg|opus|sph|mp4|webm)$", re.IGNORECASE)
_MOST_AFFIXES = 8


class _Spelling(NamedTuple):
    """One way to write a side's ids."""

    ids: list[str]
    unique: set[str]
    removed: str = ""
    how: str = ""


def settle_ids(
    ref: Transcripts, hyps: list[Transcripts], options: ReadOptions, notices: list[Notice]
) -> None:
    if not options.id_column:
        adopt_shared_ids(ref, hyps, notices)
    sides = [ref, *hyps]
    keyed = [side for side in sides if side.ids]
    if len(keyed) > 1 and any(map(_is_named_by_file, keyed)):
        match_file_names(keyed[0], keyed[1:], notices)
    if len(keyed) < len(sides):
        _pair_by_position(sides, options, notices)


def _is_named_by_file(side: Transcripts) -> bool:
    return side.table.is_named_freely or side.table.is_keyed_by_path


def match_file_names(first: Transcripts, others: list[Transcripts], notices: list[Notice]) -> None:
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
            notices.append(
                Notice(f"ids are the file names without {spelling.how}.", file=side.table.name)
            )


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
    if side.table.is_keyed_by_path or all(map(_AUDIO_FILE.search, side.ids)):
        changes.append((list(map(path_stem, side.ids)), "", "their folders and extensions"))
    if side.table.is_named_freely:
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


def _pair_by_position(
    sides: list[Transcripts], options: ReadOptions, notices: list[Notice]
) -> None:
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
                Notice(
                    f"it has no ids, so it is paired in order with {file_name(keyed.table.name)}.",
                    Bearing.MISLEADING,
                    file=side.table.name,
                )
            )
        elif side.table is not sides[0].table and side.table.has_columns and count > 1:
            notices.append(
                Notice(
                    f"it shares no id column with {file_name(sides[0].table.name)}, "
                    "so rows are paired in order.",
                    Bearing.MISLEADING,
                    file=side.table.name,
                )
            )


def _filled_length(side: Transcripts) -> int:
    length = len(side.texts)
    if side.table.format == "lines":
        while length and not (side.texts[length - 1] or "").strip():
            length -= 1
    return length


def _unequal(side: Transcripts, other: Transcripts, count: int) -> InputError:
    for one, two in ((side.table, other.table), (other.table, side.table)):
        if one.format == "json" and one.ids and len(two) == 1 and not any(one.fields):
            return UnknownLayoutError(one.name)
    # Not --missing: after a line that is lost in the middle, every pair would be wrong.
    advice = "give both sides ids, or the same number of rows"
    if side.table.format == other.table.format == "lines":
        advice += ", or use --format txt if each file is one recording"
    elif side.table.is_segmented or other.table.is_segmented:
        advice = "name each text's recording by an id, or give a folder with a file for each"
    elif side.table.has_columns:
        advice = "name the ids with --id-column, or " + advice
    return InputError(
        f"{side.table.name}: {advice}; {counted(len(side.texts), 'utterance')} without ids cannot "
        f"be paired in order with the {count:,} of {other.table.name}"
    )

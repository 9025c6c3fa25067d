"""Giving every side ids that the others share: a column's values, file names, or positions."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold, is_id_like, is_path_name, names_a_measure
from medwer_engine.readers.pairing.sides import InputSide
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.records import UnknownLayoutError
from medwer_engine.readers.source import ReadOptions, path_stem, split_name
from medwer_engine.readers.table import number_text
from medwer_engine.support.notices import Bearing, file_name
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


def settle_ids(ref: InputSide, hyps: list[InputSide], options: ReadOptions) -> None:
    """Give the sides the ids by which their rows meet."""
    if not options.id_column:
        _adopt_shared_ids(ref, hyps)
    sides = [ref, *hyps]
    keyed = [side for side in sides if side.ids]
    by_file = any(side.table.is_named_freely or side.table.is_keyed_by_path for side in keyed)
    if len(keyed) > 1 and by_file:
        match_file_names(keyed[0], keyed[1:])
    if len(keyed) < len(sides):
        _pair_by_position(sides, options)


def match_file_names(first: InputSide, others: list[InputSide]) -> None:
    """Take off what file names add to an id, if more of them then meet."""
    for side, spelling in zip([first, *others], _best_spellings(first, others), strict=True):
        side.ids = spelling.ids
        if spelling.how:
            side.table.note(f"ids are the file names without {spelling.how}.")


def ids_in_common(ref: InputSide, hyps: list[InputSide]) -> int:
    """How many ids meet, once file names are allowed for."""
    keyed = [side for side in hyps if side.ids]
    if not ref.ids or not keyed:
        return 0
    ours, *theirs = _best_spellings(ref, keyed)
    return sum(len(ours.unique & other.unique) for other in theirs)


def _best_spellings(first: InputSide, others: list[InputSide]) -> list[_Spelling]:
    written = [_Spelling(side.ids, set(side.ids)) for side in (first, *others)]
    wanted = written[0].unique
    if all(wanted >= other.unique or wanted <= other.unique for other in written[1:]):
        return written
    choices = [list(_spellings(side)) for side in others]

    def partners(own: _Spelling) -> list[_Spelling]:
        return [max(choice, key=lambda other: _overlap(own, other)) for choice in choices]

    best = max(_spellings(first), key=lambda own: sum(_overlap(own, p) for p in partners(own)))
    return [best, *partners(best)]


def _overlap(own: _Spelling, other: _Spelling) -> int:
    # visit_1 and visit_2 are two recordings, not one with two suffixes.
    if own.removed != other.removed and _shape(own.removed) == _shape(other.removed):
        return 0
    return len(own.unique & other.unique)


def _shape(affix: str) -> str:
    return _DIGITS.sub("0", affix)


def _spellings(side: InputSide) -> Iterator[_Spelling]:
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


def _pair_by_position(sides: list[InputSide], options: ReadOptions) -> None:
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
            side.table.note(
                f"it has no ids, so it is paired in order with {file_name(keyed.table.name)}.",
                Bearing.MISLEADING,
            )
        elif side.table is not sides[0].table and side.table.has_columns and count > 1:
            side.table.note(
                f"it shares no id column with {file_name(sides[0].table.name)}, "
                "so rows are paired in order.",
                Bearing.MISLEADING,
            )


def _filled_length(side: InputSide) -> int:
    length = len(side.texts)
    if side.table.format == "lines":
        while length and not (side.texts[length - 1] or "").strip():
            length -= 1
    return length


def _unequal(side: InputSide, other: InputSide, count: int) -> InputError:
    for table, beside in ((side.table, other.table), (other.table, side.table)):
        if table.format == "json" and table.ids and len(beside) == 1 and not any(table.fields):
            return UnknownLayoutError(table.name)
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


_FIRST_ROWS = 50


class _IdColumn(NamedTuple):
    """A column whose values are all filled and all different."""

    name: str
    values: list[str]
    is_own: bool
    """Whether these are the side's ids already."""


def _adopt_shared_ids(ref: InputSide, hyps: list[InputSide]) -> None:
    """Where ids are absent, never meet or merely count the rows, look for better ones."""
    sides = [side for side in hyps if side.table is not ref.table]
    if not sides or not any(any(side.fields) for side in (ref, *sides)):
        return
    if all(_meet(ref.ids, side.ids) for side in sides) and not counts_rows(ref.ids):
        return
    choices = [list(_id_columns(side)) for side in sides]
    found = []
    for key in _id_columns(ref):
        partners = [next((k for k in keys if _is_partner(key, k)), None) for keys in choices]
        if all(p or not keys for p, keys in zip(partners, choices, strict=True)) and any(partners):
            found.append((key, partners))
    if not found:
        return
    # Row numbers, such as pandas' index, agree whatever the order of the rows.
    found.sort(key=lambda choice: (counts_rows(choice[0].values), not is_id_like(choice[0].name)))
    key, partners = found[0]
    if key.is_own and all(partner is None or partner.is_own for partner in partners):
        return
    for other, theirs in found[1:]:
        is_own = other.is_own and all(partner and partner.is_own for partner in theirs)
        agree = _pairing(key, partners) == _pairing(other, theirs)
        if agree and is_own:
            return
        if not agree and (is_own or not counts_rows(other.values)):
            raise InputError(
                f"{ref.table.name}: choose with --id-column; {quoted(key.name)} and "
                f"{quoted(other.name)} are in both files, and pair the rows differently"
            )
    if counts_rows(key.values) and all(p is None or p.values == key.values for p in partners):
        return
    for side, chosen in zip([ref, *sides], [key, *partners], strict=True):
        if chosen and not chosen.is_own:
            side.ids = chosen.values
            side.table.columns = side.table.columns._replace(id=fold(chosen.name))
            side.table.note(f"the ids are taken from {quoted(chosen.name)}.")


def share_a_key(ref: InputSide, side: InputSide) -> bool:
    """Whether some column of each names the same rows, and does not merely count them."""
    ours = [key for key in _id_columns(ref) if not counts_rows(key.values)]
    return any(_is_partner(key, other) for other in _id_columns(side) for key in ours)


def _id_columns(side: InputSide) -> Iterator[_IdColumn]:
    own = side.table.columns.id
    if side.ids:
        yield _IdColumn(own or "id", side.ids, is_own=True)
    texts = side.table.chooser.texts
    for name in side.fields[0]:
        if (side.ids and fold(name) == own) or fold(name) in texts or names_a_measure(name):
            continue
        for rows in (side.fields[:_FIRST_ROWS], side.fields):
            values = [_text(fields.get(name)) for fields in rows]
            if not all(values) or len(set(values)) < len(values):
                break
        else:
            yield _IdColumn(name, values, is_own=False)


def _text(value: object) -> str:
    return number_text(value).strip() if type(value) in (str, int, float) else ""


def _is_partner(ours: _IdColumn, theirs: _IdColumn) -> bool:
    is_namesake = fold(ours.name) == fold(theirs.name)
    if not is_namesake and any(counts_rows(k.values) and not k.is_own for k in (ours, theirs)):
        return False
    if _meet(ours.values, theirs.values):
        return True
    return any(map(is_path_name, (ours.name, theirs.name))) and _meet(_stems(ours), _stems(theirs))


def _stems(key: _IdColumn) -> list[str]:
    return list(map(path_stem, key.values)) if is_path_name(key.name) else key.values


def _meet(ours: list[str], theirs: list[str]) -> bool:
    if ours is theirs or ours == theirs:
        return bool(ours)
    return 2 * len(set(ours).intersection(theirs)) >= min(len(ours), len(theirs)) > 0


def counts_rows(values: list[str]) -> bool:
    """Whether ids merely number the rows, from 0 or from 1."""
    first = int(values[0]) if values and values[0] in ("0", "1") else None
    return first is not None and all(v == str(n) for n, v in enumerate(values, first))


def _pairing(key: _IdColumn, partners: list[_IdColumn | None]) -> list[list[int | None]]:
    """For each system's rows, the references' row."""
    rows = dict(zip(_stems(key), range(len(key.values)), strict=True))
    rows.update(zip(key.values, range(len(key.values)), strict=True))
    return [
        [rows.get(v, rows.get(stem)) for v, stem in zip(p.values, _stems(p), strict=True)]
        for p in partners
        if p
    ]

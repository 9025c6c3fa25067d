"""Finding the id by its values: a column that the references and the hypotheses share."""

from collections.abc import Iterator
from typing import NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold, is_id_like, is_path_name, names_a_measure
from medwer_engine.readers.pairing.sides import Transcripts
from medwer_engine.readers.sniff.values import number_text
from medwer_engine.readers.source import path_stem
from medwer_engine.readers.wording import quoted
from medwer_engine.support.notices import Notice

_FIRST_ROWS = 50


class _Key(NamedTuple):
    """A column whose values are all filled and all different."""

    name: str
    values: list[str]
    is_own: bool
    """Whether these are the side's ids already."""


def adopt_shared_ids(ref: Transcripts, hyps: list[Transcripts], notices: list[Notice]) -> None:
    """Where ids are absent, never meet or merely count the rows, look for better ones."""
    sides = [side for side in hyps if side.table is not ref.table]
    if not sides or not any(any(side.fields) for side in (ref, *sides)):
        return
    if all(_meet(ref.ids, side.ids) for side in sides) and not _counts_rows(ref.ids):
        return
    choices = [list(_keys(side)) for side in sides]
    found = []
    for key in _keys(ref):
        partners = [next((k for k in keys if _is_partner(key, k)), None) for keys in choices]
        if all(p or not keys for p, keys in zip(partners, choices, strict=True)) and any(partners):
            found.append((key, partners))
    if not found:
        return
    # Row numbers, such as pandas' index, agree whatever the order of the rows.
    found.sort(key=lambda one: (_counts_rows(one[0].values), not is_id_like(one[0].name)))
    key, partners = found[0]
    if key.is_own and all(partner is None or partner.is_own for partner in partners):
        return
    for other, theirs in found[1:]:
        is_own = other.is_own and all(partner and partner.is_own for partner in theirs)
        agree = _pairing(key, partners) == _pairing(other, theirs)
        if agree and is_own:
            return
        if not agree and (is_own or not _counts_rows(other.values)):
            raise InputError(
                f"{ref.table.name}: choose with --id-column; {quoted(key.name)} and "
                f"{quoted(other.name)} are in both files, and pair the rows differently"
            )
    if _counts_rows(key.values) and all(p is None or p.values == key.values for p in partners):
        return
    for side, chosen in zip([ref, *sides], [key, *partners], strict=True):
        if chosen and not chosen.is_own:
            side.ids = chosen.values
            side.table.columns = side.table.columns._replace(id=fold(chosen.name))
            notices.append(
                Notice(f"the ids are taken from {quoted(chosen.name)}.", file=side.table.name)
            )


def _keys(side: Transcripts) -> Iterator[_Key]:
    own = side.table.columns.id
    if side.ids:
        yield _Key(own or "id", side.ids, is_own=True)
    texts = side.table.chooser.texts
    for name in side.fields[0]:
        if (side.ids and fold(name) == own) or fold(name) in texts or names_a_measure(name):
            continue
        for rows in (side.fields[:_FIRST_ROWS], side.fields):
            values = [_text(fields.get(name)) for fields in rows]
            if not all(values) or len(set(values)) < len(values):
                break
        else:
            yield _Key(name, values, is_own=False)


def _text(value: object) -> str:
    return number_text(value).strip() if type(value) in (str, int, float) else ""


def _is_partner(ours: _Key, theirs: _Key) -> bool:
    is_namesake = fold(ours.name) == fold(theirs.name)
    if not is_namesake and any(_counts_rows(k.values) and not k.is_own for k in (ours, theirs)):
        return False
    if _meet(ours.values, theirs.values):
        return True
    return any(map(is_path_name, (ours.name, theirs.name))) and _meet(_stems(ours), _stems(theirs))


def _stems(key: _Key) -> list[str]:
    return list(map(path_stem, key.values)) if is_path_name(key.name) else key.values


def _meet(ours: list[str], theirs: list[str]) -> bool:
    if ours is theirs or ours == theirs:
        return bool(ours)
    return 2 * len(set(ours).intersection(theirs)) >= min(len(ours), len(theirs)) > 0


def _counts_rows(values: list[str]) -> bool:
    first = int(values[0]) if values and values[0] in ("0", "1") else None
    return first is not None and all(v == str(n) for n, v in enumerate(values, first))


def _pairing(key: _Key, partners: list[_Key | None]) -> list[list[int | None]]:
    """For each system's rows, the references' row."""
    rows = dict(zip(_stems(key), range(len(key.values)), strict=True))
    rows.update(zip(key.values, range(len(key.values)), strict=True))
    return [
        [rows.get(v, rows.get(stem)) for v, stem in zip(p.values, _stems(p), strict=True)]
        for p in partners
        if p
    ]

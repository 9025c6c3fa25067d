"""Which columns hold the id, the reference and the hypotheses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.wording import listed, quoted

Role = Literal["ref", "hyp", "pairs"]

# Of the columns that can identify a row, the first in this order is taken.
ID_NAMES = ("id", "utt_id", "utterance_id", "uttid", "utt", "uid", "segment_id", "sample_id")
PATH_NAMES = ("audio_filepath", "file_name", "filename", "file", "path", "audio_path", "audio")
OTHER_ID_NAMES = ("audio_id", "md5_audio", "key")
REF_NAMES = ("ref", "reference", "ref_text", "reference_text", "ground_truth")
HYP_NAMES = ("hyp", "hypothesis", "hyp_text", "prediction", "pred", "pred_text", "gen")
EITHER_SIDE_NAMES = ("text", "sentence", "transcript", "transcription")

ANNOTATION_FIELDS = ("medical_entities", "keywords")
TIME_FIELDS = ("offset", "duration", "start", "end")
WELL_KNOWN_FIELDS = (*ANNOTATION_FIELDS, *TIME_FIELDS, "audio_filepath", "audio", "system")

_ALL_ID_NAMES = (*ID_NAMES, *PATH_NAMES, *OTHER_ID_NAMES)
_EXPORT_NAMES = {"id", "system", "ref", "hyp", "risk"}
_NEMO_PREFIX = "pred_text_"
_SYSTEM_PREFIXES = ("hyp_", "hypothesis_")
_SEPARATOR = re.compile(r"[\s-]")
_PLAIN_NAME = re.compile(r"[\w.-]{1,40}")


class Columns(NamedTuple):
    """Column names, folded."""

    id: str | None
    ref: str | None
    hyps: dict[str, str]
    """Column -> the system's name, or "" where the file's name serves."""


def fold(name: str) -> str:
    """`Pred Text` and ` pred_text` are one name."""
    return _SEPARATOR.sub("_", name.strip().lower())


def is_text_column(name: str, options: ReadOptions) -> bool:
    named = (options.ref_column or "", *options.hyp_columns)
    return bool(name) and (
        name in (*REF_NAMES, *HYP_NAMES, *EITHER_SIDE_NAMES, *map(fold, named))
        or (
            name.startswith((_NEMO_PREFIX, *_SYSTEM_PREFIXES)) and bool(_PLAIN_NAME.fullmatch(name))
        )
    )


def is_id_column(name: str, options: ReadOptions) -> bool:
    return bool(name) and name in (*_ALL_ID_NAMES, fold(options.id_column or ""))


def choose_columns(
    where: str, sample: Mapping[str, object], role: Role, options: ReadOptions, other_id: str | None
) -> Columns:
    """Choose from a file's columns, given a sample value of each.

    `other_id` is the references' id column, which a hypothesis file then prefers.
    """
    spelled = {fold(name): name.strip() for name in sample}
    if spelled.keys() >= _EXPORT_NAMES and not options.named_columns:
        # An export carries its input's fields, which may have names such as `text`.
        spelled = {name: spelled[name] for name in _EXPORT_NAMES}
    hyps = {} if role == "ref" else _hyp_columns(where, spelled, role, options)
    ref = None
    if role != "hyp":
        unused = {name: spelled[name] for name in spelled if name not in hyps}
        ref = _ref_column(where, unused, options)
        if ref is None:
            raise _no_column(where, spelled, "reference", "ref or text", "--ref-column")
    if role != "ref" and not hyps:
        hint = "--hyp-column, or give a file of hypotheses" if role == "pairs" else "--hyp-column"
        raise _no_column(where, spelled, "hypothesis", "hyp or pred_text", hint)

    usable = {fold(name) for name, value in sample.items() if type(value) in (str, int, float)}
    usable |= spelled.keys() & ID_NAMES
    preferred = [name for name in (fold(options.id_column or ""), other_id) if name]
    candidates = (name for name in (*preferred, *_ALL_ID_NAMES) if name != ref and name not in hyps)
    return Columns(next((name for name in candidates if name in usable), None), ref, hyps)


def _ref_column(where: str, spelled: Mapping[str, str], options: ReadOptions) -> str | None:
    if options.ref_column:
        return _named(where, spelled, options.ref_column, "--ref-column")
    return _only(where, spelled, (*REF_NAMES, *EITHER_SIDE_NAMES), "reference", "--ref-column")


def _hyp_columns(
    where: str, spelled: Mapping[str, str], role: Role, options: ReadOptions
) -> dict[str, str]:
    if options.hyp_columns:
        names = [_named(where, spelled, name, "--hyp-column") for name in options.hyp_columns]
        if role == "hyp" and len(names) == 1:
            return {names[0]: ""}
        prefixed = _prefixed(spelled, _NEMO_PREFIX)
        return {name: prefixed.get(name, spelled[name]) for name in names}
    systems = _prefixed(spelled, _NEMO_PREFIX)
    if single := _only(where, spelled, HYP_NAMES, "hypothesis", "--hyp-column"):
        return {single: "", **systems}
    if not systems and role == "hyp":
        single = _only(where, spelled, EITHER_SIDE_NAMES, "hypothesis", "--hyp-column")
    return {single: ""} if single else systems or _prefixed(spelled, *_SYSTEM_PREFIXES)


def _prefixed(spelled: Mapping[str, str], *prefixes: str) -> dict[str, str]:
    return {
        name: spelling[len(prefix) :]
        for name, spelling in spelled.items()
        for prefix in prefixes
        if name.startswith(prefix)
    }


def _named(where: str, spelled: Mapping[str, str], name: str, option: str) -> str:
    if fold(name) not in spelled:
        raise InputError(f"{where}: no column {quoted(name)} for {option}{_among(spelled)}")
    return fold(name)


def _only(
    where: str, spelled: Mapping[str, str], names: Sequence[str], side: str, option: str
) -> str | None:
    found = [name for name in names if name in spelled]
    if len(found) > 1:
        raise InputError(
            f"{where}: any of the columns {listed([spelled[name] for name in found])} "
            f"could be the {side}; choose with {option}"
        )
    return found[0] if found else None


def _no_column(where: str, names: Iterable[str], side: str, usual: str, hint: str) -> InputError:
    return InputError(
        f"{where}: no {side} column, such as {usual}{_among(names)}; name it with {hint}"
    )


def _among(names: Iterable[str]) -> str:
    # A name that reads like speech may be speech.
    plain = [name for name in names if _PLAIN_NAME.fullmatch(name)]
    return f" (found {listed(plain)})" if plain else ""

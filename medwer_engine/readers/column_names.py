"""What a column's name says that it holds. Names match by their parts, and in the plural."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from medwer_engine.corpus.fields import PATH_FIELDS, SPEAKER_FIELDS, START_FIELDS, fields_called
from medwer_engine.readers.source import ReadOptions

# Of the columns that can identify a row, the first in this order is taken.
ID_NAMES = ("id", "utt_id", "utterance_id", "uttid", "utt", "uid", "segment_id", "sample_id")
ALL_ID_NAMES = (*ID_NAMES, *PATH_FIELDS, "audio_id", "md5_audio", "key")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_REF = _words("ref reference groundtruth truth gt")
_HYP = _words("hyp hypo hypothesis hypotheses pred prediction predicted gen asr stt")
# These name a side only beside another such word: `target_text`, `model_output`.
_FAINT_REF = _words("ground gold golden target label human manual true actual expected")
_FAINT_HYP = _words(
    "output result model system machine auto automatic generated recognized recognised "
    "rec decoded transcribed"
)
_TEXT = _words("text txt sentence transcript transcription str")
# These name speech only beside a speaker or a time.
_SPOKEN = _words("value utterance content segment dialogue speech message caption line word words")
_RAW = _words("raw orig original")
_DERIVED = _words("norm normalized normalised clean cleaned processed lower tokenized aligned")
_PATH = _words("file filename filepath path wav audio url uri")
_SYSTEM = _words("system model provider engine vendor asr stt recognizer recogniser checkpoint")
_PERSON = _words("speaker spk client reader patient doctor clinician participant user voice")
_MEASURE = _words(
    "wer cer mer wil error len length count num score confidence conf prob logprob duration "
    "time start end offset latency rtf size filesize age"
)
_ABOUT = _words(
    "id idx index name type source status version lang language locale date timestamp "
    "accent gender split note comment keyword entity entities"
)
_NOT_TEXT = _PATH | _PERSON | _MEASURE | _ABOUT | (_SYSTEM - _HYP)
_TEXT_WORDS = _REF | _HYP | _FAINT_REF | _FAINT_HYP | _TEXT | _RAW | _DERIVED
_VOCABULARY = _TEXT_WORDS | _NOT_TEXT

_SYSTEM_PREFIX = re.compile(r"(?:pred[\s_-]text|hyp|hypothesis)[\s_-](?=[\w. -]{1,40}$)", re.I)
_SEPARATOR = re.compile(r"[\s-]")
_PART_BOUNDARY = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])")
_PLAIN_NAME = re.compile(r"[\w./:-]{1,60}")
_LONGEST_NAME = 80
_MOST_WORDS = 4


class TextName(NamedTuple):
    """What a column's name says of the text in it."""

    side: Literal["ref", "hyp", "either"]
    form: Literal["plain", "raw", "derived", "faint"]
    """`derived` is text that a normaliser has been over; `faint` may be no text at all."""
    qualifier: str
    """What else the name says, as spelled: `whisper` in `whisper_pred`."""


def fold(name: str) -> str:
    """`Pred Text` and ` pred_text` are one name."""
    return _SEPARATOR.sub("_", name.strip().lower())


@lru_cache(maxsize=1024)
def text_name(name: str) -> TextName | None:
    """What a name says of its text, or None if it names no text."""
    name = name.strip()
    parts = _parts(name)
    if not parts or len(name) > _LONGEST_NAME:
        return None
    words = set(parts)
    prefix = _SYSTEM_PREFIX.match(name)
    if parts[-1] in _NOT_TEXT and not (prefix and parts[-1] in _SYSTEM):
        return None
    texts = len(words & _TEXT)
    is_ref = bool(words & _REF) or len(words & _FAINT_REF) > (not texts)
    is_hyp = bool(words & _HYP) or (len(words & _FAINT_HYP) > (not texts) and not is_ref)
    if prefix:
        is_ref = False
    if is_ref and is_hyp:
        return None
    if not (is_ref or is_hyp or texts):
        if words <= _FAINT_REF or words <= _FAINT_HYP:
            return TextName("ref" if words <= _FAINT_REF else "hyp", "faint", "")
        return None
    qualifier = ""
    if not words <= _TEXT_WORDS:
        qualifier = name[prefix.end() :] if prefix else _qualifier(name)
    return TextName(
        "ref" if is_ref else "hyp" if is_hyp else "either",
        "derived" if words & _DERIVED else "raw" if words & _RAW else "plain",
        qualifier,
    )


def may_hold_text(name: str, options: ReadOptions) -> bool:
    """Whether the user, or however faintly its name, says that a column holds text."""
    return _is_named_text(name, options) or text_name(name) is not None


def is_text_column(name: str, options: ReadOptions) -> bool:
    """Sure enough to tell a header from speech, where `the reference range` is no name."""
    if _is_named_text(name, options):
        return True
    known = text_name(name)
    if known is None or known.form == "faint":
        return False
    name = name.strip()
    return not known.qualifier or bool(_PLAIN_NAME.fullmatch(name) or _SYSTEM_PREFIX.match(name))


def spoken_columns(names: Collection[str]) -> list[str]:
    """In a table of turns that has no usual name for its text, those like `value` or `content`."""
    spoken = [name for name in names if fold(name) in _SPOKEN]
    if not spoken or any(map(text_name, names)):
        return []
    is_turns = fields_called((*SPEAKER_FIELDS, *START_FIELDS, "time", "timestamp"), names)
    return spoken if is_turns else []


def is_id_column(name: str, options: ReadOptions) -> bool:
    """Whether it is a usual name for an id, or the one that the user gave."""
    return bool(name.strip()) and fold(name) in (*ALL_ID_NAMES, fold(options.id_column or ""))


def is_path_name(name: str | None) -> bool:
    """Whether a name is like `audio_path` or `file_name`."""
    parts = _parts(name or "")
    return not _PATH.isdisjoint(parts[-2:] if parts[-1:] == ["name"] else parts[-1:])


def is_id_like(name: str) -> bool:
    """Whether a name is a path's, or like `clip_id`."""
    return is_path_name(name) or _parts(name)[-1:] in (["id"], ["key"], ["clip"])


def names_systems(name: str) -> bool:
    """Whether a name is like `model` or `asr_version`."""
    words = set(_parts(name))
    return bool(words & _SYSTEM) and words <= _SYSTEM | {"name", "id", "version", "size"}


def names_people(name: str) -> bool:
    """Whether a name is like `speaker` or `patient_accent`."""
    return not (_PERSON | {"accent", "gender"}).isdisjoint(_parts(name))


def names_a_measure(name: str) -> bool:
    """Whether a name is like `wer` or `start_time`."""
    return not _MEASURE.isdisjoint(_parts(name)[-1:])


def names_no_text(name: str) -> bool:
    """Whether a name ends in a word for something other than a transcript."""
    return not _NOT_TEXT.isdisjoint(_parts(name)[-1:])


def is_safe_to_show(name: str) -> bool:
    """A name that reads like speech may be speech."""
    return len(name.split()) <= _MOST_WORDS and bool(_PLAIN_NAME.fullmatch(fold(name)))


def _is_named_text(name: str, options: ReadOptions) -> bool:
    named = (options.ref_column or "", *options.hyp_columns)
    return bool(name.strip()) and fold(name) in map(fold, named)


def _parts(name: str) -> list[str]:
    parts = (part.lower() for part in _PART_BOUNDARY.split(name) if part)
    return [part[:-1] if part[-1] == "s" and part[:-1] in _VOCABULARY else part for part in parts]


def _qualifier(name: str) -> str:
    """The name without the known words at its ends."""
    pieces = re.split(f"({_PART_BOUNDARY.pattern})", name)
    own = [at for at in range(0, len(pieces), 2) if not _TEXT_WORDS.issuperset(_parts(pieces[at]))]
    return "".join(pieces[own[0] : own[-1] + 1])

"""The right words that someone has typed into a sheet of places or of findings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from medwer_engine.corpus.corpus import Correction
from medwer_engine.review.anchors import words_of
from medwer_engine.review.corrections import overlap
from medwer_engine.review.places import CANNOT_TELL, NOTHING, Places, reading
from medwer_engine.review.state import Standing

CANNOT_TELL_CHOICE = "[can't tell]"
PARTED_FROM_KEY = "the key is another row's; sort whole rows, with the key's column"
_NOTHING = re.compile(r"[\[(]\s*nothing( said)?\s*[\])]|∅", re.IGNORECASE)
_CANNOT_TELL = re.compile(r"[\[(]\s*can(['’]?t|\s?not) tell\s*[\])]", re.IGNORECASE)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_REMARK = re.compile(
    r"\W*|[a-z]|n/?a|ok(ay)?|same|correct|true|false|nothing|none|blank|unsure|unclear|inaudible"
    r"|(can\W?t|can ?not) (tell|hear)|don\W?t know|not sure|\d{4}-\d\d-\d\d.*"
    rf"|\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d+",
    re.IGNORECASE,
)
"""Likelier a remark, or a spreadsheet's guess at a date, than words that were said."""
_QUOTED = re.compile('["“](.*)["”]')


class Typed(NamedTuple):
    """A row's correction, with the words that the sheet shows it to replace."""

    place: str
    key: str
    words: str
    replaces: str | None


class Target(NamedTuple):
    """Words that a key stands for, in the references of one standing."""

    standing: Standing
    row: int
    span: tuple[int, int]
    is_whole: bool = True

    @property
    def words(self) -> list[str]:
        return words_of(self.standing.original.corpus.refs[self.row][slice(*self.span)]).items

    def was_heard_as(self, words: str) -> bool:
        """Whether the reference or any system has just these words here."""
        heard = (reading(pair, self.span) for pair in self.standing.original.pairs(self.row))
        typed = words_of(words).items
        return bool(typed) and typed in [self.words, *(words_of(text).items for text in heard)]

    def corrected_to(self, words: str) -> Correction:
        """As a correction of the reference as it was read."""
        return self.standing.correction_as_read(self.row, self.span, words)


def typed_words(text: str) -> str:
    """What a listener means by a cell or a prompt."""
    if _NOTHING.fullmatch(text := " ".join(text.split())):
        return ""
    quoted = _QUOTED.fullmatch(text)
    return quoted[1] if quoted else _CANNOT_TELL.sub(CANNOT_TELL, text)


def place_targets(as_read: Standing) -> dict[str, list[Target]]:
    """By key, each place of a draft."""
    places = Places(as_read)
    return {places.key(place): [Target(as_read, place.row, place.span)] for place in places.all}


def read_corrections(
    rows: Sequence[Typed], targets: dict[str, list[Target]], problems: list[str]
) -> list[tuple[int, Correction]]:
    """Each distinct correction, with its row of the corpus. Faults join `problems`."""
    by_row: dict[int, dict[Correction, str]] = {}
    known = {tuple(target.words) for own in targets.values() for target in own}
    for typed in rows:
        shown = None if typed.replaces is None else words_of(typed.replaces).items
        # Two systems' findings on one error may take in more or fewer words.
        fitting = [target for target in targets[typed.key] if target.words == shown]
        if not fitting and shown is not None and tuple(shown) in known:
            problems.append(f"{typed.place}: {PARTED_FROM_KEY}")
            continue
        target = (fitting or targets[typed.key])[0]
        corpus = target.standing.index.corpus
        if not target.is_whole or target.row in corpus.alternatives:
            why = "has alternatives" if target.is_whole else "runs over several rows"
            problems.append(f"{typed.place}: this reference {why}, so correct it in its file")
            continue
        is_remark = typed_words(typed.words) and _REMARK.fullmatch(typed.words.strip())
        if is_remark and not target.was_heard_as(typed.words):
            problems.append(
                f"{typed.place}: the correction looks like a remark or a date. Give {NOTHING}, "
                f"{CANNOT_TELL_CHOICE}, or the words; if these were the words, put them in quotes"
            )
            continue
        new = target.corrected_to(typed_words(typed.words))
        others = by_row.setdefault(target.row, {})
        for old, place in others.items():
            if old != new and (old.span == new.span or overlap(old.span, new.span)):
                problems.append(f"{typed.place}: these words have another correction at {place}")
        others.setdefault(new, typed.place)
    return [(row, new) for row, own in by_row.items() for new in own]

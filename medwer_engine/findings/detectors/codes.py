"""Letters and numbers that name rather than measure: spinal levels, stages, groups, dates."""

import re

from medwer_engine.findings.changes import changes
from medwer_engine.findings.detectors import Alone, Detector, ItemDetector
from medwer_engine.findings.pair import Change, Item, Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.tokens.dates import Date, Time
from medwer_engine.tokens.kinds import HYPHEN, JOINED, LINK, NUMBER, UNBROKEN, WORD

_DATE_REACH = 8
_NUMBERS = re.compile(f"(?<=.){NUMBER}")
_HIGHEST_LEVEL = 12

Steps = tuple[tuple[str, int], ...]
"""L4-5 is L 4, then L 5."""


class Levels(ItemDetector[Steps]):
    """A level of the spine or a stage changes, or is lost: T4 and C4."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return NUMBER in pair.kinds_near and not pair.cues["level"].isdisjoint(pair.ref.stems)

    def changes(self) -> list[Change[Steps]]:
        return changes(self.pair, _levels(self.ref), _levels(self.hyp))

    def changed(self, ref: Item[Steps], hyp: Item[Steps], echoed: bool) -> None:
        rule = "number.same_level" if ref.about == hyp.about else "number.level"
        self.report(rule, ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, lone: Alone[Steps]) -> None:
        start, stop = lone.own.facing(*lone.item.at)
        letters = "".join(lone.other.stems[start:stop])
        if lone.is_lost and not lone.echoed and letters != "".join(lone.own.near(*lone.item.at, 0)):
            self.report("number.level_lost", *lone.places(), said=lone.item.name)


def _levels(side: Side) -> list[Item[Steps]]:
    found: list[Item[Steps]] = []
    for match in _NUMBERS.finditer(side.kinds):
        start = match.start() - 1
        if (found and found[-1].stop > start) or not (first := _step(side, start, "")):
            continue
        if start and side.tokens.breaks[start - 1] == JOINED and side.kinds[start - 1] == WORD:
            continue
        steps, stop = list(first[0]), first[1]
        while side.runs_on(stop - 1):
            is_linked = side.kinds[stop] == LINK and side.runs_on(stop)
            if not (more := _step(side, stop + is_linked, steps[-1][0])):
                break
            steps += more[0]
            stop = more[1]
        name = "-".join(f"{letter.upper()}{number}" for letter, number in steps)
        found.append(Item(start, stop, name, "", tuple(steps)))
    return found


def _step(side: Side, at: int, letter: str) -> tuple[Steps, int] | None:
    """One level, and its end. After the first, the letter may be left out."""
    is_lettered = side.is_a("level", at) and side.runs_on(at)
    if is_lettered:
        # The l of `2 l` and the t of `can't` belong to what is before them.
        if not letter and side.kinds[at] != WORD:
            return None
        letter, at = side.stems[at], at + 1
    if not letter or side.kinds[at] != NUMBER:
        return None
    if any(a.unit not in ("", "l") or a.form for a in side.amounts_in(at, at + 1)):
        return None
    token = side.tokens.items[at]
    parts = token.word.split("/") if "/" in token.word else [token.key]  # C3/4 is no fraction.
    if not all(part.isascii() and part.isdigit() and len(part) <= 2 for part in parts):
        return None
    numbers = list(map(int, parts))
    # `L four five` is also written L45.
    if len(numbers) == 1 and numbers[0] > _HIGHEST_LEVEL and numbers[0] % 11 == 1:
        numbers = list(divmod(numbers[0], 10))
    if max(numbers) > _HIGHEST_LEVEL:
        return None
    return tuple((letter, number) for number in numbers), at + 1


class Letters(Detector):
    """One letter for another, where it names a group or stands in a code: type A, N1, G2P1."""

    @classmethod
    def listens_for(cls, language: Language) -> frozenset[str]:
        return language.cues["group letter"] - language.cues["article"]

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.ref.wrong_at and pair.hyp.wrong_at

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        for _, start, stop, first, last, *_ in self.pair.steps:
            if not (stop - start == last - first == 1 and ref.is_open(start, stop)):
                continue
            if not (ref.is_a("group letter", start) and hyp.is_a("group letter", first)):
                continue
            if ref.terms_in(start, stop) or (start and ref.wrong[start - 1]):
                continue
            is_signed = (
                ref.runs_on(start)
                and ref.is_a("result sign", stop)
                and ref.is_a("blood group", start)
            )
            if is_signed or _follows_a_label(ref, start):
                said, heard = ref.stems[start].upper(), hyp.stems[first].upper()
                self.report("term.letter", (start, stop), (first, last), said=said, heard=heard)


def _follows_a_label(side: Side, at: int) -> bool:
    """`group A`, and the A of `stage 3A`."""
    breaks = side.tokens.breaks
    if at > 1 and side.kinds[at - 1] == NUMBER and breaks[at - 1] in UNBROKEN:
        at -= 1
    is_article = side.is_a("article", at) and side.written(at).islower() and side.runs_on(at)
    return side.follows("lettered", at) and not is_article and breaks[at] != HYPHEN


class Dates(Detector):
    """One date or time in two forms, which is no change of number."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return NUMBER in pair.ref.wrong_kinds and NUMBER in pair.hyp.wrong_kinds

    def detect(self) -> None:
        for start, stop, first, last in self.pair.edits:
            for said in _wrong_moments(self.ref, start, stop):
                for heard in _wrong_moments(self.hyp, first, last):
                    ref, hyp = (said.start, said.stop), (heard.start, heard.stop)
                    if said.is_same(heard) and self.ref.is_open(*ref) and self.hyp.is_open(*hyp):
                        form = "date" if isinstance(said, Date) else "time"
                        self.report(f"number.same_{form}", ref, hyp)


def _wrong_moments(side: Side, start: int, stop: int) -> list[Date | Time]:
    if NUMBER not in side.kinds[start:stop] or stop - start > 2 * _DATE_REACH:
        return []
    moments = side.tokens.dates_and_times(max(0, start - _DATE_REACH), stop + _DATE_REACH)
    return [moment for moment in moments if moment.start < stop and start < moment.stop]

"""A unit or a dose form changes, is lost or is added, with its number or without one."""

from itertools import chain
from math import isclose

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.pair import Item, Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NUMBER, UNIT
from medwer_engine.tokens.quantities import Amount

_LONGEST_EDIT = 4


class BareUnits(Detector):
    """Units without a number: `a few days` as `a few years`."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return UNIT in pair.kinds_near or pair.touches(pair.language.parts[_unit_stems])

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        steps = [step[1:5] for step in self.pair.steps]
        for start, stop, first, last in steps + self.pair.edits:
            if not (0 < stop - start <= _LONGEST_EDIT and 0 < last - first <= _LONGEST_EDIT):
                continue
            ours = [at for at in range(start, stop) if _unit(ref, at)]
            theirs = [at for at in range(first, last) if ours and _unit(hyp, at)]
            if len(ours) == len(theirs) == 1:
                self._compare((ours[0], ours[0] + 1), (theirs[0], theirs[0] + 1))

    def _compare(self, ours: Range, theirs: Range) -> None:
        ref, hyp = self.ref, self.hyp
        said, heard = _unit(ref, ours[0]), _unit(hyp, theirs[0])
        is_counted = ref.amounts_in(*ours) and hyp.amounts_in(*theirs)
        if said != heard and ref.is_open(*ours) and hyp.is_open(*theirs) and not is_counted:
            self.report("unit.uncounted", ours, theirs, said=said, heard=heard)


def compare_units(pair: Pair, ref: Item[Amount], hyp: Item[Amount]) -> None:
    """Judges the units of two amounts that face each other."""
    said, heard = ref.about, hyp.about
    if not (_has_wrong_unit(pair.ref, ref) or _has_wrong_unit(pair.hyp, hyp)):
        return
    before, after = said.unit or said.form, heard.unit or heard.form
    if said.unit == heard.unit:
        before, after = said.form, heard.form
    if before and after:
        rule = "form" if said.unit == heard.unit else "changed"
        if _are_alike(pair, before, after) or _is_only_vaguer(before, after):
            rule = "alike"
    elif not pair.ref.is_open(*ref.at):
        return
    elif before:
        is_implied = said.unit == heard.unit != "" or before in pair.hyp.near(*hyp.at, 2)
        rule = "implied" if is_implied else "lost"
    else:
        if after not in pair.cues["dose unit"] or said.vague:
            return
        rule = "added"
    pair.report(f"unit.{rule}", ref.at, hyp.at, said=before, heard=after)


def is_converted(language: Language, said: Amount, heard: Amount) -> bool:
    """1 g and 1000 mg; 6/52 and six weeks."""
    if said.unit == heard.unit or (said.form, said.comparator) != (heard.form, heard.comparator):
        return False
    (size, unit), (other, its_unit) = (_in_base_unit(language, amount) for amount in (said, heard))
    return bool(unit) and unit == its_unit and isclose(size, other)


def _in_base_unit(language: Language, amount: Amount) -> tuple[float, str]:
    size, unit = amount.value.size, amount.unit
    count, _, parts = amount.value.text.partition("/")
    if not unit and count.isdecimal() and parts in language.cues["parts of a period"]:
        size, unit = float(count), language.names["parts of a period"][parts]
    if size is None:
        return 0, ""
    for (base,), *others in language.roles.groups("unit size"):
        for factor, _, name in (item.partition(" ") for [item] in others):
            if name == unit:
                return size * float(factor), base
    return size, unit


def _has_wrong_unit(side: Side, amount: Item[Amount]) -> bool:
    return any(side.wrong[at] and side.kinds[at] != NUMBER for at in range(*amount.at))


def _are_alike(pair: Pair, a: str, b: str) -> bool:
    """Tablet and pill; ml per hour and cc per hour."""
    words, others = a.split(), b.split()
    groups = pair.cues["same form"], *chain.from_iterable(pair.language.roles.groups("same unit"))
    return len(words) == len(others) and all(
        x == y or any(x in group and y in group for group in groups)
        for x, y in zip(words, others, strict=True)
    )


def _is_only_vaguer(a: str, b: str) -> bool:
    """`degrees` for °C, `years` for `years old`."""
    return any(
        (x == "degree" and y.startswith("°")) or y == f"{x} old" for x, y in ((a, b), (b, a))
    )


def _unit_stems(language: Language) -> frozenset[str]:
    periods = map(language.spelling.stem, language.vocabulary.period_words)
    return language.part(measure_stems).union(periods)


def _unit(side: Side, at: int) -> str | None:
    if side.kinds[at] == UNIT:
        return side.tokens.keys[at]
    language = side.tokens.language
    key = language.spelling.respell(side.tokens.words[at])
    # A form puts the unit first: `Weight lb: 14`.
    if side.kinds.startswith(NUMBER, at + 1) and (measure := language.vocabulary.measures.get(key)):
        return measure.key
    return language.vocabulary.period_words.get(key)


def measure_stems(language: Language) -> frozenset[str]:
    """Of every unit and dose form."""
    return frozenset(map(language.spelling.stem, language.vocabulary.measures))

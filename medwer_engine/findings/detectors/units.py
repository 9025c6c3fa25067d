"""A unit changes or is lost."""

from itertools import chain
from math import isclose

from medwer_engine.findings.detectors.base import Detector
from medwer_engine.findings.items import Item
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.tokens.kinds import NUMBER, UNIT
from medwer_engine.tokens.quantities import Amount


class BareUnits(Detector):
    """Units without a number: `a few days` as `a few years`."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return UNIT in pair.kinds_near or pair.touches(pair.language.parts[_period_stems])

    def detect(self) -> None:
        ref, hyp = self.ref, self.hyp
        for _, start, stop, first, last, *_ in self.pair.steps:
            if stop - start == last - first == 1:
                said, heard = _unit(ref, start), _unit(hyp, first)
                if not said or not heard or said == heard:
                    continue
                is_open = ref.is_open(start, stop) and hyp.is_open(first, last)
                if is_open and not (ref.amounts_in(start, stop) and hyp.amounts_in(first, last)):
                    places = (start, stop), (first, last)
                    self.report("unit.uncounted", *places, said=said, heard=heard)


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
        rule = "added" if after in pair.cues["dose unit"] and not said.vague else "stray"
    pair.report(f"unit.{rule}", ref.at, hyp.at, said=before, heard=after)


def is_converted(language: Language, said: Amount, heard: Amount) -> bool:
    """1 g and 1000 mg; 6/52 and six weeks."""
    if said.unit == heard.unit or (said.form, said.comparator) != (heard.form, heard.comparator):
        return False
    (one, unit), (other, its_unit) = (_in_base_unit(language, amount) for amount in (said, heard))
    return bool(unit) and unit == its_unit and isclose(one, other)


def _in_base_unit(language: Language, amount: Amount) -> tuple[float, str]:
    size, unit = amount.value.size, amount.unit
    count, _, parts = amount.value.text.partition("/")
    if not unit and count.isdecimal() and parts in language.cues["parts of a period"]:
        size, unit = float(count), language.names["parts of a period"][parts]
    if size is None:
        return 0, ""
    for (base,), *others in language.roles.groups("unit size"):
        for factor, _, name in (one.partition(" ") for [one] in others):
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


def _period_stems(language: Language) -> frozenset[str]:
    return frozenset(map(language.spelling.stem, language.vocabulary.period_words))


def _unit(side: Side, at: int) -> str | None:
    if side.kinds[at] == UNIT:
        return side.tokens.keys[at]
    language = side.tokens.language
    return language.vocabulary.period_words.get(language.spelling.respell(side.tokens.words[at]))

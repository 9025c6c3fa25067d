"""A value, sign, range or comparator changes, or a number is lost or invented."""

from medwer_engine.findings.changes import changes
from medwer_engine.findings.detectors.base import Alone, ItemDetector
from medwer_engine.findings.detectors.units import compare_units
from medwer_engine.findings.items import Change, Item, overlapping
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import NUMBER, UNIT, WORD
from medwer_engine.tokens.quantities import Amount
from medwer_engine.tokens.values import Figure, figure

_TERM_REACH = 4
_LONGEST_SHOWN = 24
_ONE = figure("1")


class Amounts(ItemDetector[Amount]):
    @staticmethod
    def concerns(pair: Pair) -> object:
        return NUMBER in pair.kinds_near or UNIT in pair.kinds_near

    def changes(self) -> list[Change[Amount]]:
        ref, hyp = (
            [Item(one.start, one.stop, _name(one), "", one) for one in side.amounts]
            for side in (self.ref, self.hyp)
        )
        # Two-sided changes go first: they may take in a neighbour, as 25 does for `two five`.
        return sorted(changes(self.pair, ref, hyp), key=lambda one: not (one.ref and one.hyp))

    def changed(self, ref: Item[Amount], hyp: Item[Amount], echoed: bool) -> None:
        said, heard = ref.about, hyp.about
        if (said.vague or heard.vague) and self._is_one_for_a(said, heard):
            return
        if _is_corrected(self.ref, said, heard):
            self.report("number.slip", ref.at, hyp.at, **self._both(said, heard))
            return
        if said.value.cardinal != heard.value.cardinal:
            self._value_changed(said, heard)
        elif said.comparator != heard.comparator:
            before, after = said.comparator, heard.comparator
            is_reversed = before and after and (before in "<≤") != (after in "<≤")
            rule = "number.limit_reversed" if is_reversed else "number.limit_changed"
            fate = "changes" if before and after else "is lost" if before else "was not said"
            self.report(rule, ref.at, hyp.at, fate=fate, **self._both(said, heard))
        if (said.unit, said.form) != (heard.unit, heard.form):
            compare_units(self.pair, ref, hyp)

    def alone(self, one: Alone[Amount]) -> None:
        side, other, amount = one.own, one.other, one.item.about
        numbers = [at for at in range(*one.item.at) if side.kinds[at] == NUMBER and side.wrong[at]]
        if amount.vague or not numbers or _is_there_anyway(side, numbers[0], other):
            return
        if one.is_stutter("drug"):
            return
        start, stop = side.facing(numbers[0], numbers[-1] + 1)
        instead = other.stems[start:stop]
        has_unit, is_dose = bool(amount.unit or amount.form), amount.unit in self.cues["dose unit"]
        # `a week` is one week.
        opening = instead or other.stems[max(0, start - 1) : start]
        has_article = len(opening) == 1 and opening[0] in self.cues["article"]
        if has_unit and has_article and not side.wrong[amount.stop - 1]:
            said, heard = (amount.value, _ONE) if one.is_lost else (_ONE, amount.value)
            if said != heard:
                change = f"{said.text} becomes {heard.text}: {_factor(said, heard)}"
                self.report("number.value", *one.places(), change=change)
            return
        is_implied = amount.value == _ONE and not instead and not is_dose
        sounds_alike = not self.cues["number sound"].isdisjoint(instead)
        if is_implied or (sounds_alike and not one.is_lost and not has_unit):
            rule = "stray"
        elif is_dose and not one.is_lost:
            rule = "dose_added"
        else:
            rule = one.event if _is_measured(side, amount) else "stray"
        fate = "is lost" if one.is_lost else "was not said"
        self.report(f"number.{rule}", *one.places(), amount=self._shown(amount), fate=fate)

    def _value_changed(self, said: Amount, heard: Amount) -> None:
        ref, hyp = self.ref, self.hyp
        is_one_link = ref.is_wrong(said.start, said.stop) != hyp.is_wrong(heard.start, heard.stop)
        is_said_longer = said.stop - said.start >= heard.stop - heard.start
        longer = (ref, said, hyp) if is_said_longer else (hyp, heard, ref)
        if is_one_link and _only_links_differ(*longer):
            return
        ref_at, hyp_at = _with_neighbours(ref, said), _with_neighbours(hyp, heard)
        is_measured = _is_measured(ref, said) or _is_measured(hyp, heard)
        rule = "value" if is_measured and not (said.vague and heard.vague) else "unmeasured"
        if _is_cut_short(ref, said, heard) or _is_cut_short(hyp, heard, said):
            rule = "range_cut"
        ref_numbers, hyp_numbers = _numbers(ref, *ref_at), _numbers(hyp, *hyp_at)
        if (ref_at, hyp_at) == (said[:2], heard[:2]):
            change = f"{self._shown(said)} becomes {self._shown(heard)}"
            # Across two units, the factor between the numbers is not that between the amounts.
            if said.unit == heard.unit or not (said.unit and heard.unit):
                change += f": {_factor(said.value, heard.value)}"
        elif "".join(ref_numbers) == "".join(hyp_numbers):
            if _is_in_a_code(ref, said) or _is_in_a_code(hyp, heard):
                rule = "regrouped"
            fused = len(ref_numbers) > len(hyp_numbers)
            change = "separate numbers run together" if fused else "one number is split in parts"
        else:
            change = "the numbers change"
        self.report(f"number.{rule}", ref_at, hyp_at, change=change)

    def _is_one_for_a(self, said: Amount, heard: Amount) -> bool:
        """`one second` against `a second`, which alone reads as an ordinal."""
        ends_alike = self.ref.tokens.words[said.stop - 1] == self.hyp.tokens.words[heard.stop - 1]
        return ends_alike and {said.value.text, heard.value.text} == {"1", "2nd"}

    def _both(self, said: Amount, heard: Amount) -> dict[str, str]:
        return {"said": self._shown(said), "heard": self._shown(heard)}

    def _shown(self, amount: Amount) -> str:
        unit = amount.unit
        if unit in self.pair.language.vocabulary.periods and amount.value != _ONE:
            unit = "s ".join(unit.split()) if " " in unit else f"{unit}s"
        text = f"{amount.comparator}{amount.value.text} {unit}".rstrip()
        return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _name(amount: Amount) -> str:
    return f"{amount.comparator}{amount.value.text} {amount.unit} {amount.form}"


def _is_corrected(side: Side, slip: Amount, heard: Amount) -> bool:
    """`four years, four hours ago` as `four hours ago`: only the slip is lost."""
    if _name(slip) == _name(heard) or not slip.unit or not side.clauses.pauses(slip.stop - 1):
        return False
    return any(
        one.value == slip.value and _name(one) == _name(heard) and side.is_wrong(*one[:2])
        for at in side.spoken(slip.stop, slip.stop + _TERM_REACH)[:1]
        for one in side.amounts_in(at, at + 1)
    )


def _factor(said: Figure, heard: Figure) -> str:
    if heard.unsigned == said.unsigned:
        return "the sign changes"
    if said.size and heard.size and said.size != heard.size:
        ratio = max(said.size, heard.size) / min(said.size, heard.size)
        size = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        return f"{size}x too {'high' if heard.size > said.size else 'low'}"
    return "the range changes" if said.low or heard.low else "the value changes"


def _with_neighbours(side: Side, amount: Amount) -> Range:
    """An amount together with wrong bare numbers that lead up to it or trail it."""
    start, stop = amount.start, amount.stop
    while (
        start
        and side.kinds[start - 1] == NUMBER
        and side.wrong[start - 1]
        and side.is_open(start - 1, start)
    ):
        start -= 1
    for one in side.amounts_in(stop, stop + _TERM_REACH):
        if one.start == stop and side.kinds[stop - 1] == NUMBER and side.wrong[stop]:
            stop = one.stop
    return start, stop


def _is_measured(side: Side, amount: Amount) -> bool:
    """A dose, a reading or a duration, unlike a house number or a date."""
    start, stop = amount.start, amount.stop
    if _is_in_a_code(side, amount):
        return False
    return bool(
        amount.unit
        or amount.form
        or amount.comparator
        or side.is_about_medicine(start, start, 1)
        or side.follows("clinical letters", start)
        or side.terms_in(start - _TERM_REACH, stop + 1)
        or overlapping(side.schedules, stop, stop + 1)
    )


def _is_in_a_code(side: Side, amount: Amount) -> bool:
    """After a letter or two that mean nothing, as in the postcode SW4 0NG."""
    at = amount.start - 1
    while at >= max(0, amount.start - 2) and side.kinds[at] == NUMBER:
        at -= 1
    if not side.runs_on(at) or side.kinds[at] != WORD or len(side.stems[at]) > 2:
        return False
    if side.is_a("clinical letters", at) or side.terms_in(at - _TERM_REACH, amount.stop + 1):
        return False
    return side.is_content(at) and not side.tokens.language.is_native(side.stems[at])


def _numbers(side: Side, start: int, stop: int) -> list[str]:
    return [side.stems[at] for at in side.spoken(start, stop) if side.kinds[at] == NUMBER]


def _only_links_differ(side: Side, amount: Amount, other: Side) -> bool:
    """`two or three days` against `2-3 days`."""
    own = amount.start, amount.stop
    facing, links = side.facing(*own), side.cues["range word"]
    return _numbers(side, *own) == _numbers(other, *facing) and all(
        one.stems[at] in links or one.tokens.keys[at] in links
        for one, place in ((side, own), (other, facing))
        for at in range(*place)
        if one.wrong[at]
    )


def _is_cut_short(side: Side, amount: Amount, whole: Amount) -> bool:
    """`seven to days` is plainly a broken range, so no one takes it for seven."""
    is_linked = side.runs_on(amount.stop - 1) and side.is_a("range word", amount.stop)
    return is_linked and not amount.unit and whole.value.low == amount.value.text


def _is_there_anyway(side: Side, at: int, other: Side) -> bool:
    """The other side has this number too, grouped otherwise, or once for a stutter."""
    start, stop = side.facing(at, at + 1)
    is_stutter = side.near(at, at + 1, 2).count(side.stems[at]) > 1
    return any(
        other.stems[n] == side.stems[at] and (other.wrong[n] or is_stutter)
        for n in other.spoken(start - _TERM_REACH, stop + _TERM_REACH)
    )

"""A schedule changes, is lost or is invented."""

from medwer_engine.findings.changes import changes, phrases
from medwer_engine.findings.detectors import Alone, ItemDetector
from medwer_engine.findings.pair import Change, Item, Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.tokens.kinds import NUMBER, SCHEDULE, UNIT
from medwer_engine.tokens.quantities import Timing, timing

_TIME, _COUNT, _RATE = "time of day", "count", "rate"
_ONCE = Timing(times="1")
_REACH = 6
_COUNT_REACH = 3
_USUAL_COUNTS = (0.5, 1, 2)


class Schedules(ItemDetector[Timing]):
    """Judges how often and at what time of day something is done."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        if pair.touches(pair.language.parts[_triggers]):
            return True
        return (SCHEDULE in pair.kinds_near or UNIT in pair.kinds_near) and any(
            side.is_wrong(schedule.start, schedule.stop)
            for side in (pair.ref, pair.hyp)
            for schedule in side.schedules
        )

    def changes(self) -> list[Change[Timing]]:
        return changes(self.pair, _schedules(self.ref), _schedules(self.hyp))

    def changed(self, ref: Item[Timing], hyp: Item[Timing], echoed: bool) -> None:
        wrong = self.ref.wrong_in(*ref.at) + self.hyp.wrong_in(*hyp.at)
        # `three or four times` against `three to four times`.
        if ref.about == hyp.about or self.cues["range word"].issuperset(wrong):
            return
        is_dosing, groups = _is_dosing(self.ref, ref), {ref.group, hyp.group}
        is_habit = ref.start > 0 and self.ref.is_a("habit", ref.start - 1)
        if _TIME in groups and not (is_dosing or is_habit):
            return
        rule = "frequency.recast" if len(groups) > 1 else "frequency.changed"
        if groups == {_COUNT} and not is_dosing:
            rule = "number.count"
        self.report(rule, ref.at, hyp.at, said=ref.name, heard=hyp.name)

    def alone(self, lone: Alone[Timing]) -> None:
        side, item, triggers = lone.own, lone.item, self.pair.language.part(_triggers)
        # A lone `once` is mostly a conjunction, and `morning` a greeting.
        if item.about == _ONCE or lone.is_stutter("drug"):
            return
        wrong = [at for at in range(*item.at) if side.wrong[at]]
        if not any(side.is_content(at) or side.stems[at] in triggers for at in wrong):
            return
        around, is_same = (
            lone.other.near(*side.facing(*item.at), 2),
            self.pair.likeness.is_same_word,
        )
        if all(any(is_same(side.stems[at], word) for word in around) for at in wrong):
            return
        if any(f"{item.name} {word}" in self.cues["half of the day"] for word in around):
            return  # `eight in the morning` is 8 am.
        is_counted = NUMBER in side.kinds[max(0, item.start - 2) : item.stop] or item.about.times
        if _is_dosing(side, item) or (is_counted and item.group != _TIME):
            what = "timing" if item.group == _TIME else "schedule"
            self.report(f"frequency.{lone.event}", *lone.places(), what=what, cue=item.name)


def _triggers(language: Language) -> frozenset[str]:
    words = language.cue_words["schedule"] | language.cue_words[_TIME]
    return (words - language.cues["function"]) | language.cues["habit"]


def _schedules(side: Side) -> list[Item[Timing]]:
    found = [
        (item.start, item.stop, item.timing, _COUNT if item.timing.is_count else _RATE)
        for item in side.schedules
        if not item.timing.is_ordinal
    ]
    found += [(*item.at, timing(item.name), _RATE) for item in phrases(side, "schedule")]
    found += [
        (*item.at, timing(item.name), _TIME)
        for item in phrases(side, _TIME)
        if not side.terms_in(*item.at)
    ]
    kept: list[Item[Timing]] = []
    for start, stop, when, group in sorted(found, key=lambda item: (item[0], -item[1])):
        if not kept or kept[-1].stop <= start:
            kept.append(Item(start, stop, str(when), group, when))
    return kept


def _is_dosing(side: Side, item: Item[Timing]) -> bool:
    """Near a medicine, or after a bare count: `one at night`."""
    before = side.amounts_in(item.start - _COUNT_REACH, item.start)
    is_counted = any(count.value.size in _USUAL_COUNTS and not count.unit for count in before)
    return (is_counted and item.group == _TIME) or side.is_about_medicine(*item.at, _REACH)

"""A schedule changes, is lost or is invented."""

import re

from medwer_engine.findings.changes import Item, Phrases, changes, phrases
from medwer_engine.findings.finding import Kind, Severity
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.lexicon.likeness import is_inflection
from medwer_engine.tokens.kinds import NUMBER, SCHEDULE, UNIT

_SCHEDULES = Phrases("schedule")
_TIMES_OF_DAY = Phrases("time of day")
_EVERY = cues.words("every")
_TRIGGERS = ((_SCHEDULES.words | _TIMES_OF_DAY.words) - cues.FUNCTION_WORDS) | _EVERY
_RANGE_WORDS = cues.words("range word")
_ONCE = re.compile(r"^(1 times per|every 1|per) ")
_ORDINAL = re.compile("[0-9]+(st|nd|rd|th) ")
_SAME = {"at bedtime": "at night", "every night": "at night", "every other day": "every 2 day"}
_TIME, _COUNT, _RATE = "time of day", "count", "rate"
_REACH = 6
_COUNT_REACH = 3
_USUAL_COUNTS = ("0.5", "1", "2")


def detect(pair: Pair) -> None:
    is_near = SCHEDULE in pair.kinds_near or UNIT in pair.kinds_near
    has_wrong = is_near and (_has_wrong_schedule(pair.ref) or _has_wrong_schedule(pair.hyp))
    if not (has_wrong or pair.touches(_TRIGGERS)):
        return
    for ref, hyp, echoed in changes(pair, _schedules(pair.ref), _schedules(pair.hyp)):
        if (ref and not pair.ref.is_open(*ref.at)) or (hyp and not pair.hyp.is_open(*hyp.at)):
            continue
        if ref and hyp:
            if ref.name != hyp.name and not _only_links_differ(pair, ref, hyp):
                _changed(pair, ref, hyp)
        elif ref:
            _one_sided(pair, pair.ref, ref, echoed)
        elif hyp:
            _one_sided(pair, pair.hyp, hyp, echoed)


def _has_wrong_schedule(side: Side) -> bool:
    return any(q.schedule and side.is_wrong(q.start, q.stop) for q in side.tokens.quantities)


def _plain(schedule: str) -> str:
    """One name for `once a day`, `daily` and `every day`."""
    name = _ONCE.sub("every ", schedule)
    return _SAME.get(name, name)


def _schedules(side: Side) -> list[Item[None]]:
    items = [
        Item(
            q.start,
            q.stop,
            _plain(q.schedule),
            _COUNT if q.schedule.endswith("times") else _RATE,
            None,
        )
        for q in side.tokens.quantities
        if q.schedule and not _ORDINAL.match(q.schedule)
    ]
    items += [item._replace(name=_plain(item.name)) for item in phrases(side, _SCHEDULES, _RATE)]
    items += [item for item in phrases(side, _TIMES_OF_DAY, _TIME) if not side.terms_in(*item.at)]
    kept: list[Item[None]] = []
    for item in sorted(items, key=lambda item: (item.start, -item.stop)):
        if not kept or kept[-1].stop <= item.start:
            kept.append(item)
    return kept


def _readable(name: str) -> str:
    name = re.sub(r"^(every \S+ (?:hour|day|week|month|year))$", r"\1s", name)
    return (
        name.replace("1 times", "once")
        if name.startswith("1 times")
        else name.replace(" per ", " a ")
    )


def _is_dosing(side: Side, item: Item[None]) -> bool:
    """Near a medicine, or after a bare count: `one at night`."""
    before = side.quantities_in(item.start - _COUNT_REACH, item.start)
    is_counted = any(q.value in _USUAL_COUNTS and not q.unit for q in before)
    return (is_counted and item.group == _TIME) or side.is_about_medicine(*item.at, _REACH)


def _only_links_differ(pair: Pair, ref: Item[None], hyp: Item[None]) -> bool:
    """`three or four times` against `three to four times`."""
    said = [pair.ref.stems[at] for at in range(*ref.at) if pair.ref.wrong[at]]
    heard = [pair.hyp.stems[at] for at in range(*hyp.at) if pair.hyp.wrong[at]]
    return _RANGE_WORDS.issuperset(said + heard)


def _changed(pair: Pair, ref: Item[None], hyp: Item[None]) -> None:
    is_dosing = _is_dosing(pair.ref, ref)
    groups = {ref.group, hyp.group}
    kind: Kind = "frequency"
    severity: Severity = "critical"
    is_habit = not _EVERY.isdisjoint(pair.ref.stems[max(0, ref.start - 1) : ref.start])
    if _TIME in groups and not (is_dosing or is_habit):
        return
    if groups == {_COUNT} and not is_dosing:
        kind = "number"
    elif len(groups) > 1:
        severity = "major"
    why = f"{_readable(ref.name)} becomes {_readable(hyp.name)}"
    pair.report(kind, severity, ref.at, hyp.at, why)


def _one_sided(pair: Pair, side: Side, item: Item[None], echoed: bool) -> None:
    if echoed and not side.names_several("drug", *item.at):
        return
    other = pair.other(side)
    wrong = [at for at in range(*item.at) if side.wrong[at]]
    if not any(side.is_content(at) or side.stems[at] in _TRIGGERS for at in wrong):
        return
    around = other.near(*side.facing(*item.at), 2)
    if all(
        any(is_inflection(side.stems[at], word) or side.stems[at] == word for word in around)
        for at in wrong
    ):
        return
    is_dosing = _is_dosing(side, item)
    is_counted = NUMBER in side.kinds[max(0, item.start - 2) : item.stop] or "times" in item.name
    # A lone `once` is mostly a conjunction, and `morning` a greeting.
    if item.name == "1 times" or not (is_dosing or (is_counted and item.group != _TIME)):
        return
    what = "timing" if item.group == _TIME else "schedule"
    fate = "is lost" if side is pair.ref else "was not said"
    pair.report_on(
        side, "frequency", "major", item.at, f"the {what} ({_readable(item.name)}) {fate}"
    )

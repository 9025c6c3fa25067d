"""A value, sign, range or comparator changes, or a number is lost or invented."""

import re

from medwer_engine.findings.changes import Change, Item, changes
from medwer_engine.findings.detectors import dates, units
from medwer_engine.findings.finding import Range, Severity
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.semantic import Quantity
from medwer_engine.tokens.kinds import CLAUSE, NUMBER, UNIT, WORD

_ARTICLES = cues.words("article")
_NUMBER_SOUNDS = cues.words("number sound")
_RANGE_WORDS = cues.words("range word")
_CLINICAL_LETTERS = cues.words("clinical letters")
_PERIODS = frozenset(cues.named("period").values())
_PLAIN_NUMBER = re.compile(r"[0-9]{1,12}(\.[0-9]{1,12})?")
_ORDINAL = re.compile(r"(?<=[0-9])(st|nd|rd|th)\b")
_TERM_REACH = 4
_LONGEST_SHOWN = 24

Amount = Item[Quantity]


def detect(pair: Pair) -> None:
    if NUMBER in pair.kinds_near or UNIT in pair.kinds_near:
        dates.detect(pair)
        found = changes(pair, _amounts(pair.ref), _amounts(pair.hyp))
        # Two-sided changes go first: they may take in a neighbour, as 25 does for `two five`.
        for change in sorted(found, key=lambda change: not (change.ref and change.hyp)):
            _judge(pair, change)


def _amounts(side: Side) -> list[Amount]:
    return [Item(q.start, q.stop, _name(q), "", q) for q in side.tokens.quantities if q.value]


def _name(quantity: Quantity) -> str:
    return f"{quantity.comparator}{quantity.value} {quantity.unit} {quantity.form}"


def _judge(pair: Pair, change: Change[Quantity]) -> None:
    ref, hyp, echoed = change
    ref = ref if ref and pair.ref.is_open(*ref.at) else None
    hyp = hyp if hyp and pair.hyp.is_open(*hyp.at) else None
    if ref and hyp:
        said, heard = ref.about, hyp.about
        if (said.vague or heard.vague) and _is_one_for_a(pair, ref, hyp):
            return
        if _is_corrected(pair.ref, ref, hyp.name):
            why = f"{_shown(said)} is lost, but the speaker goes on to say {_shown(heard)}"
            pair.report("number", "major", ref.at, hyp.at, why)
            return
        if _ORDINAL.sub("", said.value) != _ORDINAL.sub("", heard.value):
            _value_changed(pair, ref, hyp)
        elif said.comparator != heard.comparator:
            _bound_changed(pair, ref, hyp)
        if (said.unit, said.form) != (heard.unit, heard.form):
            units.compare(pair, ref, hyp)
    elif ref and not change.hyp:
        _one_sided(pair, pair.ref, ref, echoed)
    elif hyp and not change.ref:
        _one_sided(pair, pair.hyp, hyp, echoed)


def _is_corrected(side: Side, slip: Amount, heard: str) -> bool:
    """`four years, four hours ago` as `four hours ago`: only the slip is lost."""
    if slip.name == heard or not slip.about.unit or side.breaks[slip.stop - 1] != CLAUSE:
        return False
    following = side.spoken(slip.stop, slip.stop + _TERM_REACH)[:1]
    return any(
        q.value == slip.about.value and _name(q) == heard and side.is_wrong(q.start, q.stop)
        for at in following
        for q in side.quantities_in(at, at + 1)
    )


def _is_one_for_a(pair: Pair, ref: Amount, hyp: Amount) -> bool:
    """`one second` against `a second`, which alone reads as an ordinal."""
    last_words = pair.ref.tokens.words[ref.stop - 1], pair.hyp.tokens.words[hyp.stop - 1]
    return last_words[0] == last_words[1] and {ref.about.value, hyp.about.value} == {"1", "2nd"}


def _shown(quantity: Quantity) -> str:
    unit = quantity.unit
    if unit in _PERIODS and quantity.value != "1":
        unit += "s"
    text = f"{quantity.comparator}{quantity.value} {unit}".rstrip()
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _factor(said: str, heard: str) -> str:
    if heard.lstrip("-") == said.lstrip("-"):
        return "the sign changes"
    if _PLAIN_NUMBER.fullmatch(said) and _PLAIN_NUMBER.fullmatch(heard):
        low, high = sorted((float(said), float(heard)))
        if 0 < low < high:
            ratio = high / low
            size = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
            return f"{size}x too {'high' if float(heard) == high else 'low'}"
    return "the range changes" if "-" in said[1:] + heard[1:] else "the value changes"


def _with_neighbours(side: Side, amount: Amount) -> Range:
    """An amount together with wrong bare numbers that lead up to it or trail it."""
    start, stop = amount.at
    while (
        start
        and side.kinds[start - 1] == NUMBER
        and side.wrong[start - 1]
        and side.is_open(start - 1, start)
    ):
        start -= 1
    for quantity in side.quantities_in(stop, stop + _TERM_REACH):
        is_next = quantity.start == stop and side.kinds[stop - 1] == NUMBER
        if is_next and quantity.value and side.wrong[stop]:
            stop = quantity.stop
    return start, stop


def _is_measured(side: Side, amount: Amount) -> bool:
    """A dose, a reading or a duration, unlike a house number or a date."""
    quantity = amount.about
    if _is_in_a_code(side, amount):
        return False
    if quantity.unit or quantity.form or quantity.comparator:
        return True
    follows = side.quantities_in(amount.stop, amount.stop + 1)
    terms = side.terms_in(amount.start - _TERM_REACH, amount.stop + 1)
    is_given = side.is_about_medicine(amount.start, amount.start, 1)
    is_labelled = (
        side.runs_on(amount.start - 1) and side.stems[amount.start - 1] in _CLINICAL_LETTERS
    )
    return is_given or is_labelled or bool(terms) or any(q.schedule for q in follows)


def _is_in_a_code(side: Side, amount: Amount) -> bool:
    """After a letter or two that mean nothing, as in the postcode SW4 0NG."""
    at = amount.start - 1
    while at >= max(0, amount.start - 2) and side.kinds[at] == NUMBER:
        at -= 1
    if not side.runs_on(at) or side.kinds[at] != WORD or len(side.stems[at]) > 2:
        return False
    if side.stems[at] in _CLINICAL_LETTERS or side.terms_in(at - _TERM_REACH, amount.stop + 1):
        return False
    return side.stems[at].isascii() and side.is_content(at)


def _numbers(side: Side, start: int, stop: int) -> list[str]:
    return [
        side.stems[at]
        for at in range(max(0, start), min(stop, len(side.kinds)))
        if side.kinds[at] == NUMBER
    ]


def _only_links_differ(pair: Pair, side: Side, amount: Amount) -> bool:
    """`two or three days` against `2-3 days`."""
    other = pair.other(side)
    start, stop = side.facing(*amount.at)
    return all(
        one.stems[at] in _RANGE_WORDS or one.tokens.keys[at] in _RANGE_WORDS
        for one, at_range in ((side, amount.at), (other, (start, stop)))
        for at in range(*at_range)
        if one.wrong[at]
    ) and _numbers(side, *amount.at) == _numbers(other, start, stop)


def _is_cut_short(side: Side, amount: Amount, whole: Quantity) -> bool:
    """`seven to days` is plainly a broken range, so no one takes it for seven."""
    is_linked = side.runs_on(amount.stop - 1) and side.stems[amount.stop] in _RANGE_WORDS
    return is_linked and not amount.about.unit and whole.value.startswith(f"{amount.about.value}-")


def _value_changed(pair: Pair, ref: Amount, hyp: Amount) -> None:
    said, heard = ref.about, hyp.about
    longer = (pair.ref, ref) if ref.stop - ref.start >= hyp.stop - hyp.start else (pair.hyp, hyp)
    is_one_link = pair.ref.is_wrong(*ref.at) != pair.hyp.is_wrong(*hyp.at)
    if is_one_link and _only_links_differ(pair, *longer):
        return
    ref_at, hyp_at = _with_neighbours(pair.ref, ref), _with_neighbours(pair.hyp, hyp)
    is_measured = _is_measured(pair.ref, ref) or _is_measured(pair.hyp, hyp)
    severity: Severity = "critical" if is_measured and not (said.vague and heard.vague) else "major"
    if _is_cut_short(pair.ref, ref, heard) or _is_cut_short(pair.hyp, hyp, said):
        severity = "major"
    ref_numbers, hyp_numbers = _numbers(pair.ref, *ref_at), _numbers(pair.hyp, *hyp_at)
    if (ref_at, hyp_at) == (ref.at, hyp.at):
        why = f"{_shown(said)} becomes {_shown(heard)}"
        # Across two units, the factor between the numbers is not that between the amounts.
        if said.unit == heard.unit or not (said.unit and heard.unit):
            why += f": {_factor(said.value, heard.value)}"
    elif "".join(ref_numbers) == "".join(hyp_numbers):
        if _is_in_a_code(pair.ref, ref) or _is_in_a_code(pair.hyp, hyp):
            severity = "minor"
        fused = len(ref_numbers) > len(hyp_numbers)
        why = "separate numbers run together" if fused else "one number is split in parts"
    else:
        why = "the numbers change"
    pair.report("number", severity, ref_at, hyp_at, why)


def _bound_changed(pair: Pair, ref: Amount, hyp: Amount) -> None:
    said, heard = ref.about.comparator, hyp.about.comparator
    why = f"{_shown(ref.about)} becomes {_shown(hyp.about)}: the limit "
    severity: Severity = "major"
    if said and heard:
        is_reversed = (said in "<≤") != (heard in "<≤")
        severity = "critical" if is_reversed else "major"
        why += "is reversed" if is_reversed else "changes"
    else:
        why += "is lost" if said else "was not said"
    pair.report("number", severity, ref.at, hyp.at, why)


def _is_there_anyway(side: Side, at: int, other: Side) -> bool:
    """The other side has this number too, grouped otherwise, or once for a stutter."""
    start, stop = side.facing(at, at + 1)
    is_stutter = side.near(at, at + 1, 2).count(side.stems[at]) > 1
    return any(
        other.stems[n] == side.stems[at] and (other.wrong[n] or is_stutter)
        for n in other.spoken(start - _TERM_REACH, stop + _TERM_REACH)
    )


def _one_sided(pair: Pair, side: Side, amount: Amount, echoed: bool) -> None:
    quantity, other = amount.about, pair.other(side)
    is_lost = side is pair.ref
    numbers = [at for at in range(*amount.at) if side.kinds[at] == NUMBER and side.wrong[at]]
    if quantity.vague or not numbers or _is_there_anyway(side, numbers[0], other):
        return
    if echoed and not side.names_several("drug", *amount.at):
        return
    start, stop = side.facing(numbers[0], numbers[-1] + 1)
    instead = other.stems[start:stop]
    has_unit, is_dose = bool(quantity.unit or quantity.form), quantity.unit in units.DOSE_UNITS
    # `a week` is one week.
    opening = instead or other.stems[max(0, start - 1) : start]
    has_article = len(opening) == 1 and opening[0] in _ARTICLES
    is_implied = quantity.value == "1" and not instead and not is_dose
    is_homophone = not is_lost and not has_unit and not _NUMBER_SOUNDS.isdisjoint(instead)
    severity: Severity = "major" if _is_measured(side, amount) else "minor"
    why = f"{_shown(quantity)} {'is lost' if is_lost else 'was not said'}"
    if has_unit and has_article and not side.wrong[amount.stop - 1]:
        if quantity.value == "1":
            return
        said, heard = (quantity.value, "1") if is_lost else ("1", quantity.value)
        severity, why = "critical", f"{said} becomes {heard}: {_factor(said, heard)}"
    elif is_implied or is_homophone:
        severity = "minor"
    elif is_dose and not is_lost:
        severity, why = "critical", f"a dose ({_shown(quantity)}) that was not said"
    pair.report_on(side, "number", severity, amount.at, why)

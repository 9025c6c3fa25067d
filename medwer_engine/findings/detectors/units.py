"""A unit changes or is lost."""

from medwer_engine.findings.changes import Item
from medwer_engine.findings.finding import Severity
from medwer_engine.findings.pair import Pair, Side
from medwer_engine.language import cues
from medwer_engine.semantic import Quantity
from medwer_engine.tokens.kinds import NUMBER, UNIT

DOSE_UNITS = cues.words("dose unit")
_PERIODS = cues.named("period")
_PERIOD_WORDS = frozenset(_PERIODS)
_SAME_FORMS = cues.words("same form")


def compare(pair: Pair, ref: Item[Quantity], hyp: Item[Quantity]) -> None:
    """Judges the units of two amounts that face each other."""
    said, heard = ref.about, hyp.about
    if not (_has_wrong_unit(pair.ref, ref) or _has_wrong_unit(pair.hyp, hyp)):
        return
    before, after = said.unit or said.form, heard.unit or heard.form
    if said.unit == heard.unit:
        before, after = said.form, heard.form
    severity: Severity = "major"
    if before and after:
        why = f"{before} becomes {after}"
        if {before, after} <= _SAME_FORMS or _is_only_vaguer(before, after):
            severity = "minor"
        elif said.unit != heard.unit:
            severity = "critical"
    elif not pair.ref.is_open(*ref.at):
        return
    elif before:
        why = f"the unit ({before}) is lost"
        if said.unit == heard.unit != "" or before in pair.hyp.near(*hyp.at, 2):
            severity = "minor"
    else:
        why = f"a unit ({after}) that was not said"
        severity = "major" if after in DOSE_UNITS and not said.vague else "minor"
    pair.report("unit", severity, ref.at, hyp.at, why)


def _has_wrong_unit(side: Side, amount: Item[Quantity]) -> bool:
    return any(side.wrong[at] and side.kinds[at] != NUMBER for at in range(*amount.at))


def _is_only_vaguer(a: str, b: str) -> bool:
    """`degrees` for °C, `years` for `years old`."""
    return any(
        (x == "degree" and y.startswith("°")) or y == f"{x} old" for x, y in ((a, b), (b, a))
    )


def detect(pair: Pair) -> None:
    """Units without a number: `a few days` as `a few years`."""
    if UNIT not in pair.kinds_near and not pair.touches(_PERIOD_WORDS):
        return
    for _, start, stop, first, last, *_ in pair.steps:
        if stop - start == last - first == 1:
            said, heard = _unit(pair.ref, start), _unit(pair.hyp, first)
            if not said or not heard or said == heard:
                continue
            is_open = pair.ref.is_open(start, stop) and pair.hyp.is_open(first, last)
            if is_open and not (_is_counted(pair.ref, start) and _is_counted(pair.hyp, first)):
                why = f"{said} becomes {heard}"
                pair.report("unit", "critical", (start, stop), (first, last), why)


def _is_counted(side: Side, at: int) -> bool:
    return any(quantity.value for quantity in side.quantities_in(at, at + 1))


def _unit(side: Side, at: int) -> str | None:
    return side.tokens.keys[at] if side.kinds[at] == UNIT else _PERIODS.get(side.stems[at])

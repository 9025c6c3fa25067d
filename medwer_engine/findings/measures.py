"""Which numbers measure something, and how far a changed one is out."""

from medwer_engine.findings.items import overlapping
from medwer_engine.findings.pair import Side
from medwer_engine.tokens.kinds import NUMBER, WORD
from medwer_engine.tokens.quantities import Amount
from medwer_engine.tokens.values import Figure, figure

_TERM_REACH = 4
_READING_REACH = 6
_SHARES = {3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth"}


def is_measured(side: Side, amount: Amount) -> bool:
    """A dose, a reading or a duration, unlike a house number or a date."""
    start, stop = amount.start, amount.stop
    if is_in_a_code(side, amount):
        return False
    return bool(
        amount.unit
        or amount.form
        or amount.comparator
        or (amount.value.size and "." in side.tokens.words[start])
        or side.is_about_medicine(start, start, 1)
        or side.follows("clinical letters", start)
        or side.terms_in(start - _TERM_REACH, stop + 1)
        or overlapping(side.schedules, stop, stop + 1)
        or _follows_a_reading(side, start)
    )


def is_clinical(side: Side, at: int) -> bool:
    """Whether a word stands near a term, a number, a duration, a meal or a word of medicine."""
    start, stop = max(0, at - _TERM_REACH), at + 1 + _TERM_REACH
    return (
        bool(side.terms_in(start, stop))
        or NUMBER in side.kinds[start:stop]
        or any(_is_duration(side, n) for n in side.spoken(at + 1, stop))
        or not side.cues["meal"].isdisjoint(side.stems[start:stop])
        or side.is_about_medicine(at, at + 1, _TERM_REACH)
    )


def _is_duration(side: Side, at: int) -> bool:
    """`a week` and `a few days`, but not `a warm day`."""
    is_period = side.tokens.keys[at] in side.tokens.language.vocabulary.period_words
    return is_period and (side.follows("article", at) or side.follows("some", at))


def is_in_a_code(side: Side, amount: Amount) -> bool:
    """After a letter or two that mean nothing, as in the postcode SW4 0NG."""
    at = amount.start - 1
    while at >= max(0, amount.start - 2) and side.kinds[at] == NUMBER:
        at -= 1
    if not side.runs_on(at) or side.kinds[at] != WORD or len(side.stems[at]) > 2:
        return False
    if side.is_a("clinical letters", at) or side.terms_in(at - _TERM_REACH, amount.stop + 1):
        return False
    if (
        side.is_a("reading", at)
        or amount.unit in side.cues["dose unit"]
        or "." in amount.value.text
    ):
        return False
    return side.is_content(at) and not side.tokens.language.is_native(side.stems[at])


def _follows_a_reading(side: Side, start: int) -> bool:
    """`pH was 7.1`, `sats fell to the mid 80s`, and any acronym that labels a number."""
    for at in range(start - 1, max(-1, start - 1 - _READING_REACH), -1):
        if side.clauses.ends_sentence(at) or side.is_a("not a reading", at):
            break
        if side.is_a("reading", at):
            return True
        if side.is_content(at) and not side.is_a("trend", at):
            is_acronym = len(side.stems[at]) > 2 and side.written(at).isupper()
            return is_acronym and side.kinds[at] == WORD and not side.tokens.text.isupper()
    return False


def size_of_change(said: Figure, heard: Figure) -> str:
    if heard.unsigned == said.unsigned:
        return "the sign changes"
    if not (said.size and heard.size) or said.size == heard.size:
        return "the range changes" if said.low or heard.low else "the value changes"
    ratio = max(said.size, heard.size) / min(said.size, heard.size)
    if ratio >= 2:
        size = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        return f"{size}x too {'high' if heard.size > said.size else 'low'}"
    share = abs(heard.size - said.size) / said.size
    named = next((name for part, name in _SHARES.items() if abs(share * part - 1) < 1e-9), None)
    percent = f"{share:.0%}" if share >= 0.01 else "under 1%"
    return f"{named or percent} {'more' if heard.size > said.size else 'less'}"


def is_slight(said: Figure, heard: Figure) -> bool:
    """A number, or each end of a range, is out by less than a tenth."""
    ours, theirs = ([figure(end).size for end in one.text.split("-")] for one in (said, heard))
    return len(ours) == len(theirs) and all(
        a and b and abs(a - b) < a / 10 for a, b in zip(ours, theirs, strict=True)
    )

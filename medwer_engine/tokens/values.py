"""What the keys of quantities stand for, so that nothing later reads them as text."""

import re
from functools import lru_cache
from typing import NamedTuple

_PLAIN = re.compile(r"[0-9]{1,12}(\.[0-9]{1,12})?")
_ORDINAL = re.compile(r"(?<=[0-9])(st|nd|rd|th)\b")
_TIMING = re.compile(
    r"(?:(?P<times>\S+) times)? ?(?:(?:per|every) (?:(?P<every>\d\S*) )?(?P<period>.+))?"
)
_SAME_TIMINGS = {"at bedtime": "at night", "every other day": "every 2 day"}


class Figure(NamedTuple):
    """The value of an amount, so that nothing later reads it as text."""

    text: str
    """500, -2.5, 5-10, 120/80, 2nd, 8:30, 1/3, 10^9, `5 march`."""
    cardinal: str
    """The same without ordinal endings."""
    unsigned: str
    size: float | None
    """Of a plain number without a sign."""
    low: str
    """Where a range starts. Empty for any other figure."""


class Timing(NamedTuple):
    """`times` in `every` `period`s, with a count of one left out; or else some other `wording`."""

    times: str = ""
    every: str = ""
    period: str = ""
    wording: str = ""
    """as needed, at night, 1-0-1."""

    @property
    def is_count(self) -> bool:
        """`3 times`, in no period."""
        return bool(self.times) and not self.period

    @property
    def is_ordinal(self) -> bool:
        """`the second time` is no schedule."""
        return _ORDINAL.search(self.times) is not None

    def __str__(self) -> str:
        period = f"every {self.every} {self.period}s" if self.every else f"every {self.period}"
        if not self.times:
            return self.wording or period
        times = "once" if self.times == "1" else f"{self.times} times"
        return f"{times} {period if self.every else f'a {self.period}'}" if self.period else times


@lru_cache(4096)
def figure(text: str) -> Figure:
    """The value that an amount's keys stand for."""
    size = float(text) if _PLAIN.fullmatch(text) else None
    dash = text.find("-", 1)
    return Figure(text, _ORDINAL.sub("", text), text.lstrip("-"), size, text[: max(dash, 0)])


@lru_cache(4096)
def timing(keys: str) -> Timing:
    """The value of a schedule's keys: one for `1 times per day`, `per day` and `every 1 day`."""
    keys = _SAME_TIMINGS.get(keys, keys)
    match = _TIMING.fullmatch(keys)
    if match is None:
        return Timing(wording=keys)
    times, every, period = (part or "" for part in match.groups())
    found = Timing("" if period and times == "1" else times, "" if every == "1" else every, period)
    return Timing(wording="at night") if found == Timing(period="night") else found

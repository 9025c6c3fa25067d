"""Times as files write them."""

import math
import re

_CLOCK = re.compile(
    r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?((?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:e-?\d\d?)?) ?s?"
)


def seconds(value: object, per_second: float = 1) -> float | None:
    """From a number, `12.9`, `12.900s`, `01:12` or `00:01:12,900`; None from anything else."""
    if type(value) is float or type(value) is int:
        return value / per_second if 0 <= value < math.inf else None
    if isinstance(value, float):  # numpy's.
        return seconds(float(value), per_second)
    if isinstance(value, str):
        clock = _CLOCK.fullmatch(value.strip())
        if clock is None:
            return None
        rest = float(clock[3].replace(",", "."))
        if clock[2] and rest >= 60:
            return None
        return (3600 * int(clock[1] or 0) + 60 * int(clock[2] or 0) + rest) / per_second
    return None


def ending(start: float | None, duration: float | None) -> float | None:
    return None if start is None or duration is None else round(start + duration, 6)

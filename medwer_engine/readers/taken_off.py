"""What reading took off a text, found by comparing the text as written with its turns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from medwer_engine.corpus.segment import Recording

_TIME = r"\d+(?:[:.,]\d+)+(?: ?(?:s|[AaPp][Mm])\b)?"
_TIMES = re.compile(rf"[\[(]? ?{_TIME}(?: ?(?:-{{0,2}}>|[-–→]) ?{_TIME})? ?[\])]?:?")


@dataclass
class TakenOff:
    """The markup of some texts. A start with its end is one time."""

    labels: int = 0
    times: int = 0
    others: list[str] = field(default_factory=list)
    """The pieces that were neither."""

    def add(self, written: str, turns: Recording) -> None:
        """Count what `written` has besides these turns."""
        speakers = {turn.speaker for turn in turns if turn.speaker}
        for piece in _between(written, turns):
            rest, times = _TIMES.subn(" ", piece)
            self.times += times
            for speaker in sorted(speakers, key=len, reverse=True):
                label = rf"[^\w\s]*(?<!\w){re.escape(speaker)}(?!\w)(?:\s*[^\w\s]+)*"
                rest, labels = re.subn(label, " ", rest, flags=re.IGNORECASE)
                self.labels += labels
            if rest := " ".join(rest.split()):
                self.others.append(rest)


def _between(written: str, turns: Recording) -> Iterator[str]:
    at = 0
    for turn in turns:
        start = _place(turn.text, written, at)
        if start >= 0:
            yield written[at:start]
            at = start + len(turn.text)
    yield written[at:]


def _place(text: str, written: str, at: int) -> int:
    """Where a turn next stands by itself: in `Nora: No`, that is the second `No`."""
    first = start = written.find(text, at)
    while start >= 0:
        after = written[start + len(text) :][:1]
        if not (written[start - 1 : start].isalnum() or after.isalnum() or after in (":", "]")):
            return start
        start = written.find(text, start + 1)
    return first

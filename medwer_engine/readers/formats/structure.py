"""Text that is about to be scored as speech, but is really JSON, markup, columns or tiers."""

import re
from collections import Counter

from medwer_engine.corpus.markup import may_hold_marks, strip_markup
from medwer_engine.corpus.segment import Recording, Segment
from medwer_engine.errors import InputError
from medwer_engine.readers.formats.printed_lists import printed_turns

_SAMPLE_LINES = 100
_SAMPLE_CHARS = 2_000
# What most lines of each kind hold. Tags such as <unk> and <UNSURE>so</UNSURE> belong to speech.
_KINDS = {
    "JSON; save the JSON alone, as a .json file, and give no --format": re.compile(
        r"""(?:^|[{,])\s*+(["'])[\w .-]{1,60}\1\s*+:\s*+(?:["'\[{\d-]|(?i:true|false|null|none))"""
        r"|^\s*+[\]\[{}]++,?\s*+$"
    ),
    "XML or HTML; save its words as plain text": re.compile(
        r"""^\s*+<[\w:]++\s++[\w:-]++=["']|</(?:p|div|span|td|tr|li)>|<br ?/?>"""
        r"|^\s*+<\w++><\w++>[^<>]*+</|^(?:\s++<\w++>[^<>]*+|\s*+)</\w++>\s*+$"
    ),
    "CHAT's tiers; save the speakers' words, without tiers or codes, as plain text": re.compile(
        r"^(?:\*[A-Z\d]{3}:\s|[*%]\w++:\t|%[a-z]{3,4}:\s|@[A-Z][\w ]*+(?::\t|$))"
    ),
}
# Two times, or an id, before a text. Not 1,000 or 2,5, nor a clause with its space.
_LEADING_CELLS = re.compile(
    r"(?:\d++[.:][\d.:]++[ \t,;|]++){2}(?<!, )\S"
    r"|(?=[^\s,;|]*\d)[^\s,;|]++[,;|](?![\d,.]*+(?:\s|$)|\d++[^\W\d])"
)
_FIRST_CELL = re.compile(r"(?:\S++ ){0,2}\S++(?<!:) *+\t|\|?\s*+[^\s|]++ ?\|")


def refuse_structure(name: str, lines: list[str], has_ids: bool = False) -> None:
    """Raise if these lines, none of them blank, are no speech once labels and times are off."""
    pairs = ((line, line.split(None, 1)[-1] if has_ids else line) for line in lines[:_SAMPLE_LINES])
    texts = [(line, text) for line, text in pairs if printed_turns(text) is None]
    for kind, pattern in _KINDS.items():
        if 2 * sum(bool(pattern.search(line[:_SAMPLE_CHARS])) for line, _ in texts) > len(texts):
            raise InputError(f"{name}: not speech: it looks like {kind}")
    lines = [text[:_SAMPLE_CHARS] for _, text in texts]
    if _are_columns(lines):
        turns = spoken_turns([Segment("\n".join(lines))])
        if _are_columns([line for turn in turns for line in turn.text.split("\n")]):
            raise InputError(
                f"{name}: this looks like a table without a header; add a row that names its "
                "columns, such as start, speaker and text, and give no --format"
            )


def spoken_turns(turns: Recording) -> Recording:
    """The turns that will be left once their labels and times are taken off."""
    found = any(may_hold_marks(turn.text) for turn in turns) and strip_markup(turns)
    return found.turns if found else turns


def _are_columns(lines: list[str]) -> bool:
    lines = [line.strip() for line in lines]
    parted = [line for line in lines if _FIRST_CELL.match(line) or line.count("\t") > 1]
    widths = Counter(line.count("\t") or line.rstrip("|").count("|") for line in parted)
    rows = max((count for width, count in widths.items() if width), default=0)
    rows = max(rows, sum(bool(_LEADING_CELLS.match(line)) for line in lines))
    return rows > 1 and 2 * rows > len(lines)

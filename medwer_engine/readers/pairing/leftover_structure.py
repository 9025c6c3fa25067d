"""Structure that is still in a text once its markup is off, and would be scored as speech."""

import re
from collections import defaultdict

from medwer_engine.corpus.layout import CLOCK, Clock, timed_lines
from medwer_engine.corpus.speakers import (
    VOICE,
    is_conversation,
    is_of_care,
    is_written_as_a_name,
    names_a_speaker,
)

_DRAGON = re.compile(r"[.,?:;]\\(?:period|full.stop|comma|question.mark|colon)\b")
_STAMP = re.compile(
    rf"(?<=[\[(<{{#]){CLOCK}|(?<!\d)\d\d?:\d\d(?::\d\d|[.,]\d{{3}})|{CLOCK}(?= ?-->)"
)
_SECONDS = re.compile(r"^.{0,30}?(\d{1,5}\.\d+)s?[ \t,:>–-]{1,6}(\d{1,5}\.\d+)s?\W", re.MULTILINE)
_LABELLED = re.compile(rf"^\W{{0,3}}({VOICE}|[^\n:：]{{1,60}}(?=[:：]\D))(.*)", re.MULTILINE)
_SET_OFF = re.compile(r"^\[?(\w[^\n\t\]]{0,30} [^\n\t\]]{1,30}\b\)?)(?:[\]\t]|$)", re.MULTILINE)
_BEFORE_A_NUMBER = re.compile(r"^([^\d\n]{1,30} [^\d\n]{1,30}) \d[^.?!\n]{0,30}$", re.MULTILINE)
# Markdown's links, and HTML's attributes.
_PAGE_MARKUP = re.compile(r'\]\((?:https?:)?/|\s[a-z-]+="')
_FRONT_MATTER = re.compile(r"\s*---\s+[a-z_]+: ")
_FEWEST = 3


def leftover_structure(text: str, is_one_text: bool = True) -> str | None:
    """What recurs in the lines of a text, or in rows joined as lines, and is not speech."""
    if _DRAGON.search(text):
        return "Dragon's written and spoken forms, joined by backslashes"
    if is_one_text and (_FRONT_MATTER.match(text) or len(_PAGE_MARKUP.findall(text)) >= _FEWEST):
        return "the front matter, links or tags of a web page"
    lines = [line for line in text.split("\n") if line.strip()]
    # A chart or a list is a small part of what is said.
    fewest = max(_FEWEST, len(lines) // 5)
    stamps = _STAMP.findall(text)
    if (len(stamps) >= _FEWEST and Clock.of(stamps).runs) or _has_seconds(text, len(lines)):
        return "times that keep rising"
    for shape in timed_lines(text):
        if len(shape) >= _FEWEST and Clock.of([line["times"] for line in shape]).runs:
            labels = {line["label"] for line in shape}
            is_named = "" not in labels and 2 * len(labels) <= len(shape)
            if is_named or (len(shape) >= fewest and _open_talk(text, shape)):
                return "headers with times"
    if is_one_text and _has_labels(text, fewest):
        return "labels that keep opening its lines"
    return None


def _open_talk(text: str, shape: list[re.Match[str]]) -> bool:
    following = (text[line.end() : line.end() + 500].lstrip() for line in shape)
    return is_conversation([speech.partition("\n")[0] for speech in following])


def _has_seconds(text: str, lines: int) -> bool:
    """Whether most lines have a start and an end, one stretch after another."""
    stretches = [(float(start), float(end)) for start, end in _SECONDS.findall(text)]
    if len(stretches) < max(_FEWEST, lines // 2):
        return False
    starts = [start for start, end in stretches if start <= end]
    return len(starts) == len(stretches) and starts == sorted(starts) and starts[0] < starts[-1]


def _has_labels(text: str, fewest: int) -> bool:
    turns = defaultdict(list)
    for label, speech in _LABELLED.findall(text):
        turns["Speaker 1" if re.fullmatch(VOICE, label) else label.strip()].append(speech)
    for label in [*_SET_OFF.findall(text), *_BEFORE_A_NUMBER.findall(text)]:
        if label[0].isupper():
            turns[label].append("")
    return any(
        (len(label) > 1 and is_written_as_a_name(label) and names_a_speaker(label))
        or (is_conversation(speech) and not all(map(is_of_care, label.split())))
        for label, speech in turns.items()
        if len(speech) >= fewest
    )

"""The title and footer that an export puts around its turns. A line in doubt is speech."""

import re
from collections.abc import Collection

from medwer_engine.corpus.speakers import is_talk, terms_and_orders
from medwer_engine.support.spans import Span

_CLAUSE = r"(?:[^.?!\n]|\.\S){0,60}"
# Model-written: what an export says of itself.
_COLOPHON = re.compile(
    rf"^{_CLAUSE}?(?:(?:transcribed (?:by|with)|(?:started|stopped) transcription"
    rf"|(?:meeting|transcription) ended after \d+:|end of (?:transcript|recording)){_CLAUSE}\.?"
    r"|transcript was (?:computer|auto)\S{0,9}.generated.{0,120}|https?://\S+)\W{0,4}$|(?<=\n)-{3,}$",
    re.IGNORECASE | re.MULTILINE,
)
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b"
_ABOUT_THE_FILE = re.compile(
    r"\b(?:transcript(?:ion)?|recording|speakers?|attendees|participants|duration)\b"
    rf"|{_MONTH}[\d ,.a-z]{{1,7}}20\d\d|20\d\d[-/.]\d\d?[-/.]\d|\d[-/.]\d\d?[-/.]20\d\d"
    r"|^\W*(?:\d+h )?(?:\d+m )?\d+s\W*$",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[.?!।。][\"”']?\s*$")
_RUNS_ON = re.compile(r"(?!https?:)[a-z]")
_DOSE_OR_DENIAL = re.compile(r"\d ?(?:[mµμ]?[gl]|mcg|mmol|units?|iu)\b|^\W*not? ", re.IGNORECASE)
_EXPORTS_OWN_WORDS = re.compile(r"(?:started|stopped) transcription|\S+://\S+")
_LONGEST_TITLE = 20
"""Lines."""


def titles_and_footers(text: str, first: Span, speakers: Collection[str]) -> list[Span]:
    """The lines that nobody said. `first` is the first header."""
    spans = {
        line.span()
        for line in _COLOPHON.finditer(text)
        if not (is_talk(line[0]) or _RUNS_ON.match(line[0]) or _tells_of_care(line[0], speakers))
    }
    above = []
    for line in list(re.finditer(r"^.*\S.*", text[: first[0]], re.MULTILINE))[:_LONGEST_TITLE]:
        is_colophon = any(start == line.start() for start, _ in spans)
        if not is_colophon:
            if is_talk(line[0]) or _SENTENCE.search(line[0]):
                break
            if _tells_of_care(line[0], speakers):
                continue
            above.append(line.span())
        names = [name.strip() for name in line[0].split(",")]
        if is_colophon or _ABOUT_THE_FILE.search(line[0]) or any(n in speakers for n in names):
            # What stands above a date or a list of speakers is part of the title too.
            spans.update(above)
    return sorted(spans)


def _tells_of_care(line: str, speakers: Collection[str]) -> bool:
    """Whether a line holds a dose, a denial, a drug, an order or a side."""
    for speaker in speakers:
        line = line.replace(speaker, " ")
    words = re.findall(r"\w{4,}", _EXPORTS_OWN_WORDS.sub(" ", line.casefold()))
    return bool(_DOSE_OR_DENIAL.search(line)) or not terms_and_orders().isdisjoint(words)

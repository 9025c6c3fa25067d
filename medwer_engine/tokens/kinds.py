"""What a token is made of. Kinds and breaks are single characters, so a text's fit in a string."""

from typing import NamedTuple

WORD = "w"
NUMBER = "n"
"""A whole number, however many words it took. The key is its value: 500, 0.5, 2nd, 8:30."""
UNIT = "u"
"""A unit, of time too. The key is its usual symbol or name: mg, %, day."""
FORM = "f"
"""A dose form in a quantity. The key is the singular: tablet, puff."""
LINK = "l"
"""What joins the parts of a quantity: to, /, per, a sign."""
COMPARATOR = "c"
"""A symbol such as <. Comparators in words stay words; `Amount.comparator` has both."""
SCHEDULE = "s"
"""twice, times, daily, TDS, 1-0-1."""
NEGATION = "x"
"""not, never, without, don't, नहीं, and `no` (key "no") whether it answers or negates."""
YES = "y"
"""yes, yeah (key "yes"), हाँ."""
NO_SOUND = "z"
"""uh-uh, mm-mm."""
YES_SOUND = "m"
"""mm-hmm, uh-huh. Free to drop, and not counted as a word."""
FILLER = "_"
"""um, and a dictation command."""
TAG = "t"
"""Its key is empty, a command's mark in angle brackets, or one of these."""
UNHEARD, UNSURE, SURE_AGAIN = "<unheard>", "<unsure>", "</unsure>"
REDACTED = "<redacted>"

FREE = FILLER + TAG + YES_SOUND
QUANTITY_KINDS = NUMBER + UNIT + FORM + LINK + COMPARATOR + SCHEDULE

# Kinds that last only until the context has been read.
DIGITS = "D"
NUMBER_WORD = "N"
NUMERALS = DIGITS, NUMBER_WORD
CUE = "C"
"""A plain word that may start a quantity: every, per, type."""
PUNCTUATION = "P"
DOUBTFUL = "F"
"""A filler that may be a word: er, or one in capitals."""

# What follows a token.
JOINED = "+"
HYPHEN = "-"
SPACE = " "
CLAUSE = ","
SENTENCE = "."
QUESTION = "?"
TURN = "|"
"""The end of a turn that has no full stop or question mark."""

UNBROKEN = JOINED + HYPHEN + SPACE

Meaning = tuple[str, str, tuple[str, ...]]
"""A token's key, kind and other readings."""

QUERY, QUERY_KEY = "?", "query"
"""The word and key of a question mark that casts doubt on what follows it: ?PE."""

RANGE_DASH = "–"
"""The word of any dash between two numbers, which must not pass for a minus sign."""


class Token(NamedTuple):
    """A word, number or symbol, with its kind and the break that comes after it."""

    word: str
    """As written, without the punctuation around it, and in lower case unless its case counts."""
    key: str
    """What it says. A key with spaces stands for that run of keys: TDS is `3 times per day`."""
    kind: str
    after: str
    weight: int
    """How many written words start in it: 0 for the mg of 625mg, 3 for `one hundred five`."""
    readings: tuple[str, ...] = ()
    """Other runs of keys that it may stand for: `he is` and `he has` for he's."""


EDGE = Token("", "", "", SENTENCE, 0)
"""Stands for what lies past either end of a text."""

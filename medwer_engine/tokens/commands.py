"""Dictation commands: `comma`, `new paragraph`, and the `colon` that is no organ.

A sure command is free, like a filler, and breaks the text as its mark would. A word that may be
either stays speech with the mark as a reading, and is free only where the other text has that mark.
"""

from medwer_engine.language.language import Language
from medwer_engine.tokens.kinds import (
    CLAUSE,
    EDGE,
    FILLER,
    HYPHEN,
    LINK,
    NUMERALS,
    QUESTION,
    RANGE_DASH,
    SENTENCE,
    SPACE,
    TAG,
    UNBROKEN,
    UNIT,
    WORD,
    Token,
)

BREAKS = {
    **dict.fromkeys(".!¶", SENTENCE),
    **dict.fromkeys(",;:()—", CLAUSE),
    **dict.fromkeys('"/', SPACE),
    "?": QUESTION,
    "-": HYPHEN,
}
"""By each mark that a command can name. ¶ is a new line or paragraph."""

_LONGEST_COMMAND = 3
_LONGEST_PHRASE = 4
_STRENGTH = SPACE + HYPHEN + CLAUSE + SENTENCE + QUESTION
_SPEECH, _UNSURE, _LIKELY, _SURE = range(4)
"""A likely command is obeyed if the text has sure ones, and is otherwise unsure."""


def tag_key(mark: str) -> str:
    """The key of a command for this mark that is written in brackets."""
    return f"<{mark}>"


def may_be_command(token: Token) -> bool:
    """Whether a token stayed a word, but may have been meant as a command."""
    return token.kind == WORD and len(token.readings) == 1 and token.readings[0] in BREAKS


def is_command(token: Token, language: Language) -> bool:
    """Whether a command that was obeyed ends in this token."""
    return token.kind in (FILLER, TAG) and token.key in language.part(Commands).triggers


class Commands:
    """One language's dictation commands."""

    def __init__(self, language: Language) -> None:
        self._language, self._words = language, language.words
        self.marks = dict(language.roles.named("command"))
        """By each command's words."""
        self.marks |= {tag_key(mark): mark for mark in BREAKS}
        self.triggers = frozenset(phrase.rpartition(" ")[2] for phrase in self.marks)

    def resolve(self, items: list[Token]) -> list[Token]:
        """As many tokens, with the commands rewritten."""
        source = [*items, EDGE, EDGE]
        found = [
            (start, stop, name, self._certainty(source, start, stop, name))
            for stop, token in enumerate(items, 1)
            if token.key in self.triggers
            for start, name in self.ending_at(source, stop)[:1]
        ]
        sure = {name for *_, name, certainty in found if certainty == _SURE}
        for start, stop, name, certainty in found:
            mark = self.marks[name]
            if stop == start + 1 and (link := self._link(source, start, mark)):
                source[start - 1] = source[start - 1]._replace(after=SPACE)
                source[start] = link
            elif certainty == _SURE or (certainty == _LIKELY and self._is_in_use(name, sure)):
                _obey(source, start, stop, BREAKS[mark])
            elif certainty != _SPEECH:
                for at in range(start, stop):
                    source[at] = source[at]._replace(kind=WORD, readings=(mark,))
        return source[:-2]

    def _is_in_use(self, name: str, sure: set[str]) -> bool:
        """Whether the text is dictated, and not by someone who says `full stop` for `period`."""
        rivals = {other for other in sure if self.marks[other] == self.marks[name] == "."}
        return name in sure or (bool(sure) and not rivals)

    def ending_at(self, source: list[Token], stop: int) -> list[tuple[int, str]]:
        """The commands that end here, the longest first."""
        return [
            (start, name)
            for start in range(max(0, stop - _LONGEST_COMMAND), stop)
            if (name := " ".join(token.key for token in source[start:stop])) in self.marks
            and all(token.after in UNBROKEN for token in source[start : stop - 1])
        ]

    def _link(self, source: list[Token], at: int, mark: str) -> Token | None:
        """Between numbers or units a mark says something: 4 slash 5, ml slash hour."""
        before, token, after = source[at - 1 : at + 2] if at else (EDGE, EDGE, EDGE)
        measures, word = self._language.vocabulary.measures, token.word or mark
        weight = 0 if token.kind == TAG else token.weight
        if before.kind in NUMERALS and after.kind in NUMERALS:
            if mark in "-—":
                return Token(token.word or RANGE_DASH, "to", LINK, SPACE, weight)
            return Token(word, mark, LINK, SPACE, weight) if mark == "/" else None
        is_signed = before.key in self._words["may be negative"] and before.after in UNBROKEN
        if mark in "-—" and is_signed and after.kind in NUMERALS:
            return Token(word, "minus", LINK, SPACE, weight)
        is_measured = before.kind in NUMERALS or before.kind == UNIT or before.key in measures
        is_rate = after.kind in NUMERALS or after.kind == UNIT or after.key in measures
        if mark == "/" and is_measured and (is_rate or after.key in self._words["period-letter"]):
            return Token(word, "per", LINK, SPACE, weight)
        return None

    def _certainty(self, source: list[Token], start: int, stop: int, name: str) -> int:
        words, before, after = self._words, source[start - 1], source[stop]
        if source[start].kind == TAG:
            return _SURE
        follows, runs_on = before.after in UNBROKEN, source[stop - 1].after in UNBROKEN
        has_article = follows and before.key in words["article"] | words["the"]
        if name not in words["command or speech"]:
            return _UNSURE if has_article else _SURE
        if before.key == name:  # Of two in a row, one is the word and one the mark.
            is_first_a_word = self._is_led_up_to(source, start - 1, name) or start == 1
            return _SURE if is_first_a_word else _SPEECH
        if self._is_led_up_to(source, start, name):
            return _SPEECH
        if after.key == name and start:
            return _SURE
        mark = self.marks[name]
        if mark == self.marks.get(f"{after.key} {source[stop + 1].key}") == "." and follows:
            return _SPEECH  # painful period full stop
        if after.key in words[f"after {name}"] and (runs_on or before.after == CLAUSE):
            return _SPEECH
        if mark == ":" and start and before.after == CLAUSE and runs_on:
            # Findings: colon normal
            return _SPEECH if after.key in words["beside colon"] else _UNSURE
        if mark == ":" and before.key in words["heading"]:
            return _SURE
        if follows and before.key in words[f"said of {name}"]:
            return _SPEECH
        if after.key in words[f"beside {name}"] and (runs_on or before.after == CLAUSE):
            return _SPEECH
        opens = before.after in (SENTENCE, QUESTION) and before.key not in self.triggers
        if opens and runs_on and after is not EDGE and mark != "¶":
            return _SPEECH
        is_described = follows and before.key in words[f"describing {name}"]
        goes_on = follows and runs_on and after.key in words["opens no sentence"]
        if goes_on and is_described:
            return _SPEECH
        if name not in words["usual command"] or goes_on:
            return _UNSURE if start or " " in name else _SPEECH
        is_last = not runs_on or after is EDGE
        if " " in name:
            return _SURE if mark != "¶" or not follows else _LIKELY
        if start and is_last and not follows:
            return _SURE
        return _LIKELY if start else _SPEECH

    def _is_led_up_to(self, source: list[Token], at: int, name: str) -> bool:
        """`the colon`, `sigmoid colon`, `a heavy period`, `a 24 hour period`."""
        words, before = self._words, source[at - 1]
        if before.after not in UNBROKEN:
            return False
        if before.key in words["before a noun"] or before.key in words[f"before {name}"]:
            return True
        described, first = words[f"describing {name}"], at
        while (
            at - first < _LONGEST_PHRASE
            and source[first - 1].after in UNBROKEN
            and (
                source[first - 1].key in described
                or (first < at and source[first - 1].kind in NUMERALS)
            )
        ):
            first -= 1
        opener, periods = source[first - 1], self._language.vocabulary.periods
        # `twice a day period` ends a sentence.
        is_rate = first == at - 1 and opener.key in words["each"] and before.key in periods
        is_opened = opener.after in UNBROKEN and opener.key in words["before a noun"]
        return first < at and is_opened and not is_rate


def _obey(source: list[Token], start: int, stop: int, pause: str) -> None:
    for at in range(start, stop):
        kind = TAG if source[at].kind == TAG else FILLER
        source[at] = source[at]._replace(kind=kind, after=pause, readings=())
    if start:
        before = source[start - 1]
        is_stronger = _STRENGTH.find(pause) > _STRENGTH.find(before.after)
        # A recogniser sets the command itself off with commas, which are no pause.
        if is_stronger or (pause in UNBROKEN and before.after == CLAUSE):
            source[start - 1] = before._replace(after=pause)

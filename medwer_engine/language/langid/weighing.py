"""The language of one text, from the evidence of its words."""

import re
from typing import NamedTuple

from medwer_engine.language.langid.evidence import (
    CAPITALS,
    COUNT,
    DICTIONARY,
    EVIDENCE,
    FAMILIAR,
    GLANCE,
    GRAMMAR,
    LIKELY,
    LISTED,
    NATIVE,
    ODD,
    OWN,
    SCRIPT,
    SHARED,
    STRANGE,
    TELLING,
)
from medwer_engine.language.langid.signs import ENGLISH, LANGUAGES, LATIN, UNNAMED, signs

_SURELY_ENGLISH = 8  # About three words.
_FEWEST_STRANGE = 4  # Words, for a language that no table knows.
_FEWEST_IN_CAPITALS = 6  # The same, where capitals hide which words are names.
_WORDS_A_QUOTATION = 50  # English may hold a word in another script, and one more in so many.
_WINDOW = 64  # Characters.
_GLANCED_WINDOWS, _WEIGHED_WINDOWS = 6, 100
_QUOTED = re.compile(r"""["“‘'«(][^\x00-\x7f“”‘’]+[.,]?["”’'»)]""")

Account = dict[str, int]


class Verdict(NamedTuple):
    code: str  # Empty if the text says nothing at all.
    sure: bool
    script: str = LATIN


def _sample(text: str, windows: int) -> list[str]:
    """The words of a text or, if it is long, of stretches spread evenly through it."""
    if len(text) <= windows * _WINDOW:
        return text.split()
    starts = range(0, len(text), len(text) // windows + 1)
    stretches = [text[start : start + _WINDOW].split() for start in starts]
    return [word for words in stretches for word in words[1:-1] or words]


def is_plain_english(text: str) -> bool:
    """A quick test that passes most English, and leaves the rest to `weigh`."""
    if len(text) <= _GLANCED_WINDOWS * _WINDOW:
        return sum(map(GLANCE.__getitem__, text.split())) > 0
    return text.isascii() and sum(map(GLANCE.__getitem__, _sample(text, _GLANCED_WINDOWS))) > 0


def weigh(text: str) -> Verdict:
    accounts: dict[str, Account] = {
        name: {} for name in (OWN, CAPITALS, SHARED, NATIVE, SCRIPT, COUNT)
    }
    # Capitals mark names and abbreviations, unless all are capitals or one opens a sentence.
    in_capitals = text.isupper()
    if in_capitals or (text[1:].islower() and text.count(" ") > 1):
        text = text.lower()
    for token in _sample(text, _WEIGHED_WINDOWS):
        for name, key, points in EVIDENCE[token]:
            account = accounts[name]
            account[key] = account.get(key, 0) + points
    scripts = accounts[SCRIPT]
    latin_words = scripts.pop(LATIN, 0)
    latin = _weigh_latin(accounts, latin_words, in_capitals)
    if not scripts:
        return latin
    script = max(scripts, key=scripts.__getitem__)
    native, native_words = _weigh_native(script, accounts[NATIVE]), sum(scripts.values())
    if not latin.sure or latin_words <= native_words:
        return native
    if latin.code != ENGLISH:
        return latin
    few = accounts[COUNT].get(GRAMMAR) and native_words <= 1 + latin_words // _WORDS_A_QUOTATION
    # A language's common words show that it is being spoken; one with tables reads English too.
    spoken = accounts[NATIVE] or native.code in LANGUAGES
    return latin if few and (not spoken or _QUOTED.search(text)) else native


def _weigh_native(script: str, points: Account) -> Verdict:
    default, *others = signs().scripts.get(script, (UNNAMED,))
    if not others:
        return Verdict(default, True, script)
    rival = max(others, key=lambda code: points.get(code, 0))
    lead = points.get(rival, 0) - points.get(default, 0)
    if lead >= LIKELY:
        return Verdict(rival, lead >= TELLING, script)
    return Verdict(default, -lead >= TELLING, script)


def _weigh_latin(accounts: dict[str, Account], words: int, in_capitals: bool) -> Verdict:
    own, shared, counts = accounts[OWN], accounts[SHARED], accounts[COUNT]
    english, strange = counts.get(ENGLISH, 0), counts.get(STRANGE, 0)
    odd, listed = counts.get(ODD, 0), counts.get(LISTED, 0)
    mixing = signs().mixing

    def lead(code: str) -> int:
        against = counts.get(GRAMMAR, 0) if code in mixing else english
        # Unknown words, which may be brands, only second a language that has other signs.
        seconded = min(strange + odd, 2 * own[code], words)
        if own[code] < TELLING:
            seconded = max(0, seconded - listed)
        return own[code] + seconded + shared.get(code, 0) - against

    def is_clear(code: str) -> bool:
        if not in_capitals and (
            own[code] - accounts[CAPITALS].get(code, 0) >= LIKELY
            or strange + odd > counts.get(FAMILIAR, 0)
        ):
            return True
        # A name or a brand may be any language's word, so those must be most words, or many.
        return own[code] >= min(LIKELY * words, max(3 * TELLING, words / 2))

    rival = max(own, key=lambda code: (lead(code), own[code]), default="")
    if rival and lead(rival) >= TELLING and is_clear(rival):
        return Verdict(rival, True)
    is_strange = strange + odd - listed >= _FEWEST_STRANGE and 2 * strange >= words
    if is_strange and strange > english and (strange >= _FEWEST_IN_CAPITALS or not in_capitals):
        return Verdict(UNNAMED, True)
    if rival and lead(rival) > 0 and own[rival] + shared.get(rival, 0) > english:
        return Verdict(rival, False)
    doubt = max((own.get(code, 0) + shared.get(code, 0) for code in own | shared), default=0)
    if english + counts.get(DICTIONARY, 0) - doubt - strange >= _SURELY_ENGLISH:
        return Verdict(ENGLISH, True)
    return Verdict(ENGLISH if english or 0 < counts.get(FAMILIAR, 0) == words else "", False)

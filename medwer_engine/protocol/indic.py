"""Whole-word scoring for Indic text, which the English normaliser would shred."""

import re
import unicodedata

from medwer_engine.protocol.normalizer import Located
from medwer_engine.support.memo import Memo

_INDIC = re.compile("[\u0900-\u0dff]")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"(?:[^\s.]|(?<=\d)\.(?=\d))+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))


def _blank_symbol(code: int) -> str:
    character = chr(code)
    return " " if unicodedata.category(character)[0] in "SP" and character != "." else character


_SYMBOLS_TO_SPACES: Memo[int, str] = Memo(_blank_symbol)


def has_indic_script(text: str) -> bool:
    """Whether any character is in an Indic script."""
    return not text.isascii() and _INDIC.search(text) is not None


def is_across_scripts(ref: str, hyp: str) -> bool:
    """Whether only one side is in an Indic script, so that no word can equal its counterpart."""
    if ref.isascii() and hyp.isascii():
        return False
    return has_indic_script(ref) != has_indic_script(hyp) and all(map(_LETTER.search, (ref, hyp)))


class WholeWords:
    """Lower case, NFC and no punctuation; vowel signs and decimal points stay."""

    def words(self, text: str) -> list[str]:
        """The text's words, normalised."""
        return " ".join([word for word, _ in self.locate(text)]).split()

    def locate(self, text: str) -> list[Located]:
        """Each word with the span of `text` that it came from."""
        return [
            (unicodedata.normalize("NFC", word), match.span())
            for match in _WORD.finditer(text.translate(_SYMBOLS_TO_SPACES))
            if (word := match[0].translate(_INVISIBLE).lower())
        ]

"""Where a text runs on in another language."""

import re

from medwer_engine.language.detection.signs import ENGLISH, LATIN
from medwer_engine.language.detection.weighing import is_plain_english, weigh
from medwer_engine.language.tables import everyday_words

_WORD = re.compile(r"\S+")
_TITLE = re.compile(r"[¿¡]?[A-Z][a-z]")
STOPS = (".", "?", "!", "।")
_GLANCED_WORDS = 4


def tail_start(text: str, code: str) -> int:
    """The offset of the last sentences that are in neither `code` nor English, or the length."""
    if is_plain_english(" ".join(text.rsplit(maxsplit=_GLANCED_WORDS)[-_GLANCED_WORDS:])):
        return len(text)
    words = list(_WORD.finditer(text))
    cut = len(text)
    for n in reversed(range(len(words))):
        word, before = words[n][0], words[n - 1][0]
        opens_sentence = n == 0 or before.endswith(STOPS)
        opens_script = not word.isascii() and weigh(word).script != weigh(before).script
        is_title = words[n].start() > 0 and _TITLE.match(word)
        if not (opens_sentence or opens_script or is_title):
            continue
        # Without a capital to open it, the tail starts at its first word that is not English.
        rest = (later for later in words[n:] if is_title or not _may_be_english(later[0]))
        start = next(rest, words[n]).start()
        if _is_foreign(text[start:cut], code):
            cut = start
        elif opens_sentence or weigh(text[start:cut]).sure:
            break
    return cut


def _is_foreign(text: str, code: str) -> bool:
    verdict, words = weigh(text), text.split()
    if verdict.code in (code, ENGLISH):
        return False
    if verdict.script != LATIN:
        return True
    # Garbled English holds other languages' short words too.
    return verdict.sure and 3 * sum(weigh(word).code == ENGLISH for word in words) < len(words)


def _may_be_english(word: str) -> bool:
    if not word[0].isalpha() or (not word.islower() and word.isascii()):
        return True  # A name, a number or a sign.
    return weigh(word).code == ENGLISH or word.strip(",.") in everyday_words(ENGLISH)

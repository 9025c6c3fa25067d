"""Which language a text is in. None stands for one that has no tables."""

import re
from collections import Counter
from collections.abc import Iterable

from medwer_engine.language.langid.declarations import HINGLISH, declared_code
from medwer_engine.language.langid.signs import ENGLISH, LANGUAGES, LATIN, UNNAMED, signs
from medwer_engine.language.langid.weighing import Verdict, is_plain_english, weigh

__all__ = ["LANGUAGES", "language_of", "reading_language", "row_language"]

_MOST_VOTERS = 1000
_TOLD_VOTES = 5  # A text that tells its language outvotes so many that do not.
_LATIN_WORD = re.compile("[A-Za-z']+")
_INDIC = re.compile("[\u0900-\u0963\u0966-\u0d7f]+")  # Without the stops that scripts share.


def language_of(texts: Iterable[str], otherwise: str | None = "en") -> str | None:
    """The language of most of these texts, or `otherwise` if they do not tell."""
    texts = list(texts)
    votes: Counter[str | None] = Counter()
    untold: dict[str, list[str]] = {}
    for text in _voters(texts):
        verdict = weigh(text)
        if verdict.sure:
            votes[_covered(verdict.code)] += _TOLD_VOTES
        else:
            untold.setdefault(verdict.script, []).append(text)
    for script, short in untold.items():
        # Texts that are each too short may tell together.
        verdict = weigh(" ".join(dict.fromkeys(short)))
        if verdict.sure and (script == LATIN or not votes):
            votes[_covered(verdict.code)] += len(short)
        elif script != LATIN:
            around = votes.most_common(1)[0][0] if votes else otherwise
            votes[_covered(_in_script(verdict, around))] += _TOLD_VOTES * len(short)
    # A tie goes to the language without tables, which cannot give a false all-clear.
    return max(votes, key=lambda code: (votes[code], code is None), default=otherwise)


def row_language(ref: str, declared: object, around: str | None) -> str | None:
    """`declared` is a field's value or an option; `around` is for a reference that cannot tell."""
    code = declared_code(declared)
    if (code or around) == ENGLISH and is_plain_english(ref):
        return ENGLISH
    told = _as_declared(ref, code) if code else _as_told(ref, around)
    return _romanised(told, ref, code or around) or _covered(told)


def reading_language(
    code: str | None, ref: str, hyp: str, declared: object, around: str | None
) -> str | None:
    """The tables that read a row in language `code`: its own, or ones that add to them."""
    if code == ENGLISH and hyp.isascii():
        return code
    expected = declared_code(declared) or around
    if code != ENGLISH:
        return _romanised(code, hyp, expected) or code
    # The tables of an Indian language match English words written in its script.
    words = [word for word in _INDIC.findall(hyp) if weigh(word).script in signs().scripts]
    for script in dict.fromkeys(weigh(word).script for word in words):
        heard = weigh(" ".join(word for word in words if weigh(word).script == script))
        choices = [_in_script(heard, around), *signs().scripts.get(script, ())]
        if native := next(filter(_covered, choices), None):
            return _romanised(native, ref, expected) or native
    return code


def _romanised(code: str | None, text: str, around: str | None) -> str | None:
    """The language's tables for Latin letters, if the text has such words that are not English."""
    romanised = f"{code}-Latn"
    if romanised not in LANGUAGES or not (latin := " ".join(_LATIN_WORD.findall(text))):
        return None
    verdict = weigh(latin)
    if _INDIC.search(text):
        return romanised if verdict.code == romanised and verdict.sure else None
    is_english = verdict.code == ENGLISH and verdict.sure
    if verdict.code in (romanised, UNNAMED) or (around == romanised and not is_english):
        return romanised
    return None


def _covered(code: str | None) -> str | None:
    return code if code in LANGUAGES else None


def _voters(texts: list[str]) -> list[str]:
    """A sample spread by the golden ratio, since a fixed stride can fall in step with turns."""
    if len(texts) <= _MOST_VOTERS:
        return texts
    return [texts[int(n * 0.6180339887 % 1 * len(texts))] for n in range(_MOST_VOTERS)]


def _in_script(verdict: Verdict, around: str | None) -> str | None:
    """The language of a text that is not in Latin letters."""
    if verdict.sure:
        return verdict.code
    # A language without tables may be one of this script, as Marathi is.
    return around if around is None or around in signs().scripts[verdict.script] else verdict.code


def _as_declared(ref: str, code: str) -> str | None:
    if code != HINGLISH and code not in LANGUAGES:
        return code
    verdict = weigh(ref)
    if verdict.script != LATIN:
        code = "hi" if code == HINGLISH else code
        fits = code in signs().scripts.get(verdict.script, ())
        return code if fits else verdict.code
    if code == HINGLISH:
        return "hi-Latn"
    if code == ENGLISH or code.endswith("-Latn") or verdict.code in (ENGLISH, ""):
        return code
    return f"{code}-Latn"


def _as_told(ref: str, around: str | None) -> str | None:
    verdict = weigh(ref)
    if verdict.script != LATIN:
        return _in_script(verdict, around)
    return verdict.code if verdict.sure else around

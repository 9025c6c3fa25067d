"""Language identification, for a row or a corpus. None stands for a language without tables."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from medwer_engine.language.langid.classifier import (
    ENGLISH,
    LANGUAGES,
    LATIN,
    UNNAMED,
    Prediction,
    classify,
    is_plain_english,
    profiles,
)

__all__ = ["LANGUAGES", "language_of", "reading_language", "row_language"]

_MOST_VOTERS = 1000
_SURE_VOTES = 5  # A text that tells its language outvotes so many that do not.
_LATIN_WORD = re.compile("[A-Za-z']+")
_INDIC = re.compile("[\u0900-\u0963\u0966-\u0d7f]+")  # Without the stops that scripts share.

_HINGLISH = "hinglish"  # Hindi with English, in either script.

_UNDECLARED = {
    *("", "auto", "automatic", "detect", "auto detect", "unknown", "unk", "und", "undefined"),
    *("undetermined", "unspecified", "mixed", "mix", "mul", "multi", "multilingual", "zxx"),
    *("code mixed", "code switched", "null", "none", "nan", "na", "n a"),
}
_ROMANISED = {"latn", "latin", "roman", "romanised", "romanized"}
_WORD = re.compile(r"[^\x00-@\[-`{-\x7f]+")
_REGION = re.compile(r"(?<=[a-z])[-_](?!HI\b|EN\b)[A-Z]{2}\b")


def language_of(texts: Iterable[str], default: str | None = "en") -> str | None:
    """The language of most of these texts, or `default` if they do not tell."""
    texts = list(texts)
    votes: Counter[str | None] = Counter()
    unsure: dict[str, list[str]] = {}
    for text in _voters(texts):
        prediction = classify(text)
        if prediction.sure:
            votes[_covered(prediction.code)] += _SURE_VOTES
        else:
            unsure.setdefault(prediction.script, []).append(text)
    for script, short in unsure.items():
        # Texts that are each too short may tell together.
        prediction = classify(" ".join(dict.fromkeys(short)))
        if prediction.sure and (script == LATIN or not votes):
            votes[_covered(prediction.code)] += len(short)
        elif script != LATIN:
            leading = votes.most_common(1)[0][0] if votes else default
            votes[_covered(_in_script(prediction, leading))] += _SURE_VOTES * len(short)
    # A tie goes to the language without tables, which cannot give a false all-clear.
    return max(votes, key=lambda code: (votes[code], code is None), default=default)


def row_language(ref: str, declared: object, default: str | None) -> str | None:
    """A reference's language: as `declared` by a field or option, else detected, else `default`."""
    code = _declared_code(declared)
    if (code or default) == ENGLISH and is_plain_english(ref):
        return ENGLISH
    detected = _as_declared(ref, code) if code else _as_detected(ref, default)
    return _romanised(detected, ref, code or default) or _covered(detected)


def reading_language(
    code: str | None, ref: str, hyp: str, declared: object, default: str | None
) -> str | None:
    """The tables that read a row in language `code`: its own, or ones that add to them."""
    if code == ENGLISH and hyp.isascii():
        return code
    expected = _declared_code(declared) or default
    if code != ENGLISH:
        return _romanised(code, hyp, expected) or code
    # The tables of an Indian language match English words written in its script.
    words = [word for word in _INDIC.findall(hyp) if classify(word).script in profiles().scripts]
    for script in dict.fromkeys(classify(word).script for word in words):
        prediction = classify(" ".join(word for word in words if classify(word).script == script))
        choices = [_in_script(prediction, default), *profiles().scripts.get(script, ())]
        if native := next(filter(_covered, choices), None):
            return _romanised(native, ref, expected) or native
    return code


def _romanised(code: str | None, text: str, default: str | None) -> str | None:
    """The language's tables for Latin letters, if the text has such words that are not English."""
    romanised = f"{code}-Latn"
    if romanised not in LANGUAGES or not (latin := " ".join(_LATIN_WORD.findall(text))):
        return None
    prediction = classify(latin)
    if _INDIC.search(text):
        return romanised if prediction.code == romanised and prediction.sure else None
    is_english = prediction.code == ENGLISH and prediction.sure
    if prediction.code in (romanised, UNNAMED) or (default == romanised and not is_english):
        return romanised
    return None


def _covered(code: str | None) -> str | None:
    return code if code in LANGUAGES else None


def _voters(texts: list[str]) -> list[str]:
    """A sample spread by the golden ratio, since a fixed stride can fall in step with turns."""
    if len(texts) <= _MOST_VOTERS:
        return texts
    return [texts[int(n * 0.6180339887 % 1 * len(texts))] for n in range(_MOST_VOTERS)]


def _in_script(prediction: Prediction, default: str | None) -> str | None:
    """The language of a text that is not in Latin letters."""
    if prediction.sure:
        return prediction.code
    # A language without tables may be one of this script, as Marathi is.
    fits = default is None or default in profiles().scripts[prediction.script]
    return default if fits else prediction.code


def _as_declared(ref: str, code: str) -> str | None:
    if code != _HINGLISH and code not in LANGUAGES:
        return code
    prediction = classify(ref)
    if prediction.script != LATIN:
        code = "hi" if code == _HINGLISH else code
        fits = code in profiles().scripts.get(prediction.script, ())
        return code if fits else prediction.code
    if code == _HINGLISH:
        return "hi-Latn"
    if code == ENGLISH or code.endswith("-Latn") or prediction.code in (ENGLISH, ""):
        return code
    return f"{code}-Latn"


def _as_detected(ref: str, default: str | None) -> str | None:
    prediction = classify(ref)
    if prediction.script != LATIN:
        return _in_script(prediction, default)
    return prediction.code if prediction.sure else default


def _declared_code(declared: object) -> str | None:
    """The code that a field or option names, or None if it leaves the language to the text."""
    return _named(declared) if isinstance(declared, str) else None


@lru_cache(maxsize=1024)
def _named(declared: str) -> str | None:
    words = _WORD.findall(_REGION.sub("", declared.strip()).lower())
    if " ".join(words) in _UNDECLARED:
        return None
    if _HINGLISH in words:
        return _HINGLISH
    names = profiles().names
    # `US English` names English; `xx-en` does not.
    if words[0] not in names and not any(len(word) > 3 and word in names for word in words):
        return UNNAMED
    codes = [names[word] for word in words if word in names]
    others = [code for code in codes if code != ENGLISH]
    if not others:
        return ENGLISH
    if codes[0] == ENGLISH and others != ["hi"]:
        return None  # `en-es` may be a mixture or a region.
    return others[0] if _ROMANISED.isdisjoint(words) else f"{others[0]}-Latn"

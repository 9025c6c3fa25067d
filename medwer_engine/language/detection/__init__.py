"""Which language a text is in. None stands for one that has no tables."""

import re
from collections import Counter
from collections.abc import Iterable

from medwer_engine.language.detection.declarations import HINGLISH, declared_code
from medwer_engine.language.detection.signs import ENGLISH, LANGUAGES, LATIN, UNNAMED, signs
from medwer_engine.language.detection.weighing import Verdict, is_plain_english, weigh

__all__ = ["LANGUAGES", "language_of", "pair_language"]

_MOST_VOTERS = 1000
_TOLD_VOTES = 5  # A text that tells its language outvotes so many that do not.
_LATIN_WORD = re.compile("[A-Za-z']+")
_INDIC = re.compile("[\u0900-\u0d7f]")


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


def pair_language(ref: str, hyp: str, declared: object, around: str | None) -> str | None:
    """`declared` is a field's value or an option; `around` is for a pair too short to tell."""
    code = declared_code(declared) if isinstance(declared, str) else None
    if (
        (code or around) == ENGLISH
        and is_plain_english(ref)
        and (code or hyp.isascii() or not _INDIC.search(hyp))
    ):
        return ENGLISH
    told = _as_declared(ref, code) if code else _as_told(ref, hyp, around)
    if (romanised := f"{told}-Latn") in LANGUAGES and _has_romanised(
        ref, hyp, romanised, code or around
    ):
        return romanised
    return _covered(told)


def _has_romanised(ref: str, hyp: str, romanised: str, around: str | None) -> bool:
    """Whether either side is in Latin letters and not English. Only those tables read both."""
    for text in (ref, hyp):
        if latin := " ".join(_LATIN_WORD.findall(text)):
            verdict = weigh(latin)
            is_whole = not _INDIC.search(text)
            if verdict.code == romanised and (verdict.sure or is_whole):
                return True
            is_english = verdict.code == ENGLISH and verdict.sure
            if is_whole and (verdict.code == UNNAMED or (around == romanised and not is_english)):
                return True
    return False


def _words(text: str) -> set[str]:
    return set(_LATIN_WORD.findall(text.lower()))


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


def _as_told(ref: str, hyp: str, around: str | None) -> str | None:
    said = weigh(ref)
    if said.sure and said.code != ENGLISH:
        return said.code
    if said.script != LATIN:
        heard = weigh(hyp)
        if around and heard.sure and heard.script == said.script:
            return _in_script(said, around) if heard.code == said.code else heard.code
        return _in_script(said, around)
    if _INDIC.search(hyp):
        # The tables of an Indian language match English words written in its script.
        heard = weigh(hyp)
        code = _in_script(heard, around) if heard.script != LATIN else UNNAMED
        if code in LANGUAGES and (around or said.sure):
            return code
    if said.sure:
        return ENGLISH
    if said.code != ENGLISH and around:
        heard = weigh(hyp)
        # Recognisers make up whole foreign sentences, which say nothing of what was spoken.
        is_made_up = not said.code and _words(ref).isdisjoint(_words(hyp))
        if heard.sure and heard.code != ENGLISH and not is_made_up:
            return heard.code
        if said.code and around != ENGLISH:
            return said.code
    return around

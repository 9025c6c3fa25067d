"""What one word says, before its context is read."""

from medwer_engine.language.spelling import lower, respell
from medwer_engine.language.vocabulary import (
    CONTRACTIONS,
    MEASURES,
    NUMBER_WORDS,
    ROLES,
    SCHEDULES,
    SOUNDS,
    UNITS_ANYWHERE,
)
from medwer_engine.tokens.kinds import (
    CUE,
    FILLER,
    NEGATION,
    NO_SOUND,
    NUMBER_WORD,
    SCHEDULE,
    UNIT,
    WORD,
    YES,
    YES_SOUND,
)

Meaning = tuple[str, str, tuple[str, ...]]
"""A token's key, kind and other readings."""

_LONGEST_SOUND = 40
_ENDINGS = {key: CONTRACTIONS[key] for key in ("'s", "'d", "'ll", "'ve", "'re")}
_CONTRACTED = {
    pronoun + ending: tuple(f"{pronoun} {verb}" for verb in verbs)
    for pronoun in ROLES["pronoun"]
    for ending, verbs in _ENDINGS.items()
} | {key: readings for key, readings in CONTRACTIONS.items() if key not in _ENDINGS}
# Text without punctuation has dont and youre; but `were` is a word of its own.
_RESTORED = {
    bare: key
    for key in _CONTRACTED
    if (bare := key.replace("'", "")) not in ROLES["homograph"] and key[0] != "'"
} | {"cannot": "can't"}
_COUNTED = {word for word, measure in MEASURES.items() if word == measure.key and len(word) > 2}
_CUE_ROLES = ("roman", "every", "per", "clipped-okay", "rough-count", "form-first")
_CUES = _COUNTED.union(*(ROLES[role] for role in _CUE_ROLES))


def sound(word: str) -> Meaning | None:
    """The meaning of a filler or an answering sound, which may hold a hyphen."""
    if len(word) > _LONGEST_SOUND:
        return None
    if SOUNDS["no"].fullmatch(word):
        return "uh-uh", NO_SOUND, ("no",)
    if SOUNDS["yes"].fullmatch(word):
        return "mm-hmm", YES_SOUND, tuple(sorted(ROLES["yes"]))
    if SOUNDS["filler"].fullmatch(word):
        return word, FILLER, ()
    return None


def meaning(written: str) -> Meaning:
    word = lower(written)
    if word in ROLES["capitals"] and written.isupper():
        return written, WORD, ()
    if heard := sound(word):
        return heard
    key = respell(word)
    key = _RESTORED.get(key, key)
    if key in _CONTRACTED or key in ROLES["negation"]:
        negates = key.endswith("n't") or key in ROLES["negation"]
        return key, NEGATION if negates else WORD, _CONTRACTED.get(key, ())
    if "'" in key and key not in ROLES["clock"]:
        stem, _, ending = key.rpartition("'")
        stem = respell(stem)
        verbs = _ENDINGS.get(f"'{ending}", ())
        readings = [
            f"{head} {verb}" for head in (stem, *_CONTRACTED.get(stem, ())) for verb in verbs
        ]
        kind = NEGATION if "n't" in key else WORD
        return respell(stem + ending) if ending == "s" else key, kind, tuple(readings)
    if key in SCHEDULES:
        return SCHEDULES[key][0], SCHEDULE, tuple(SCHEDULES[key][1:])
    if key in NUMBER_WORDS:
        return key, NUMBER_WORD, ()
    if key in UNITS_ANYWHERE:
        return key, UNIT, ()
    if key in ROLES["yes"]:
        return key, YES, ()
    return key, CUE if key in _CUES else WORD, ()

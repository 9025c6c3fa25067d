"""What one word says, before its context is read."""

from medwer_engine.language.language import Language
from medwer_engine.language.spelling import lower
from medwer_engine.tokens.kinds import (
    CUE,
    DOUBTFUL,
    FILLER,
    NEGATION,
    NO_SOUND,
    NUMBER_WORD,
    SCHEDULE,
    UNIT,
    WORD,
    YES,
    YES_SOUND,
    Meaning,
)
from medwer_engine.tokens.parts import Splitter

_LONGEST_SOUND = 40
_SHORTEST_VERB = 1
_CLITICS = ("'s", "'d", "'ll", "'ve", "'re")


class Meanings:
    def __init__(self, language: Language) -> None:
        self._words, self._respell = language.words, language.spelling.respell
        self._vocabulary = vocabulary = language.vocabulary
        contractions = vocabulary.contractions
        self._clitics = {key: contractions[key] for key in _CLITICS}
        self._contracted = {
            pronoun + ending: tuple(f"{pronoun} {verb}" for verb in verbs)
            for pronoun in self._words["pronoun"]
            for ending, verbs in self._clitics.items()
        } | {key: readings for key, readings in contractions.items() if key not in _CLITICS}
        # Text without punctuation has dont and youre; but `were` is a word of its own.
        self._restored = {
            bare: key
            for key in self._contracted
            if (bare := key.replace("'", "")) not in self._words["homograph"] and key[0] != "'"
        } | {"cannot": "can't"}
        self._negating = tuple(self._words["negating ending"])
        self._language = language
        self._suffixes = tuple(self._words["negating suffix"])
        self._cues = self._words["quantity cue"].union(
            word for word, one in vocabulary.measures.items() if word == one.key and len(word) > 2
        )

    def sound(self, word: str) -> Meaning | None:
        """The meaning of a filler or an answering sound, which may hold a hyphen."""
        if len(word) > _LONGEST_SOUND:
            return None
        sounds = self._vocabulary.sounds
        if sounds["no"].fullmatch(word):
            return "uh-uh", NO_SOUND, ("no",)
        if sounds["yes"].fullmatch(word):
            return "mm-hmm", YES_SOUND, tuple(sorted(self._words["yes"]))
        return (word, FILLER, ()) if sounds["filler"].fullmatch(word) else None

    def parts(self, word: str) -> list[tuple[int, int, str, Meaning]]:
        """For a word that is several tokens, the start, end, word and meaning of each."""
        if not self._language.has_native(word):
            return []
        parts = self._language.part(Splitter).split(word, self._is_negated(self._respell(word)))
        return [(start, end, part, self.of(part)) for start, end, part in parts]

    def _is_negated(self, key: str) -> bool:
        """A verb with its negation: வரவில்லை. A listed word only happens to end so."""
        language = self._language
        is_suffixed = key[_SHORTEST_VERB:].endswith(self._suffixes)
        return is_suffixed and language.spelling.stem(key) not in language.listed

    def of(self, written: str) -> Meaning:
        word, words, vocabulary = lower(written), self._words, self._vocabulary
        if written in vocabulary.cased_units:
            return vocabulary.cased_units[written], UNIT, ()
        if word in words["capitals"] and written.isupper():
            return written, WORD, ()
        if heard := self.sound(word):
            if heard[1] == FILLER and (written.isupper() or word in words["doubtful filler"]):
                return word.upper(), DOUBTFUL, ()
            return heard
        key = self._respell(word)
        key = self._restored.get(key, key)
        if self._suffixes and self._is_negated(key):
            return key, NEGATION, ()
        if key in self._contracted or (key in words["negation"] and key not in vocabulary.numbers):
            negates = key.endswith(self._negating) or key in words["negation"]
            return key, NEGATION if negates else WORD, self._contracted.get(key, ())
        if "'" in key and key not in words["clock"]:
            return self._with_clitic(key)
        if schedule := vocabulary.schedules.get(key):
            return schedule[0], SCHEDULE, tuple(schedule[1:])
        if key in vocabulary.numbers:
            return key, NUMBER_WORD, ()
        if key in vocabulary.units:
            return key, UNIT, ()
        if key in words["yes"]:
            return key, YES, ()
        return key, CUE if key in self._cues else WORD, ()

    def _with_clitic(self, key: str) -> Meaning:
        stem, _, ending = key.rpartition("'")
        stem = self._respell(stem)
        readings = [
            f"{head} {verb}"
            for head in (stem, *self._contracted.get(stem, ()))
            for verb in self._clitics.get(f"'{ending}", ())
        ]
        kind = NEGATION if any(ending in key for ending in self._negating) else WORD
        return self._respell(stem + ending) if ending == "s" else key, kind, tuple(readings)

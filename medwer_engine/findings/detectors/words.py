"""The fallback: each error in a word with content that no other detector has explained."""

from collections.abc import Callable
from itertools import groupby

from medwer_engine.findings.detectors import Detector
from medwer_engine.findings.pair import Side
from medwer_engine.language.language import Language
from medwer_engine.lexicon.likeness import keeps_its_consonants, likeness_of_sound
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, WORD

_SHORTEST_RARE = 4
_SHORTEST_UNLISTED = 5
_SHORTEST_IN_CAPITALS = 9
_LONGEST_COMPARED = 200
_ALIKE = 0.8
_TEXT_REACH = 15
_NEAR = 3
_SHORTEST_IN_TALK = 7
"""A shorter word that is lost from conversation is mostly a false start."""
_PLANNED = "drug", "procedure", "test"


class Words(Detector):
    """Gives a finding to what is left of each run of errors. It is unrated, unless the meaning
    plainly survives, or an uncommon word is gone from clinical text.
    """

    def detect(self) -> None:
        ref, hyp, idle = self.ref, self.hyp, self.pair.language.parts[_idle_words]
        if idle.issuperset(self.pair.wrong_stems):
            return
        shown = self.pair.shown
        for start, stop, first, last in self.pair.edits:
            if idle.issuperset(ref.stems[start:stop]) and idle.issuperset(hyp.stems[first:last]):
                continue
            if 1 in shown[start:stop] + ref.explained[start:stop] + hyp.explained[first:last]:
                for said in _runs_without(lambda at: shown[at] | ref.explained[at], start, stop):
                    self._judge(said, ref.facing(*said))
                for heard in _runs_without(self._is_shown, first, last):
                    self._judge(hyp.facing(*heard), heard)
            else:
                self._judge((start, stop), (first, last))

    def _is_shown(self, heard: int) -> bool:
        """Whether a finding has this token of the hypothesis, or the one that it replaces."""
        said = self.hyp.facing(heard, heard + 1)
        return bool(self.hyp.explained[heard]) or 1 in self.pair.shown[slice(*said)]

    def _judge(self, said: Range, heard: Range) -> None:
        ref, hyp = self.ref, self.hyp
        lost, added = _content(ref, *said), _content(hyp, *heard)
        if not (lost or added):
            if self._changes_a_statement(said, heard):
                self.report("other.small_word", said, heard)
            return
        word = ""
        if [ref.stems[at] for at in lost] == [hyp.stems[at] for at in added]:
            rule = (
                "other.plural" if said[1] - said[0] == heard[1] - heard[0] == 1 else "other.alike"
            )
        elif not (lost and added) and (ref.is_repeat(*said) if lost else hyp.is_repeat(*heard)):
            rule = "other.repeat"
        elif not lost:
            rule = "other.added"
        elif added and self._sound_alike(said, heard):
            rule = "other.alike"
        elif rare := self._rare(lost, heard):
            word = ref.tokens.words[rare[0]]
            rule = "term.rare" if self._is_in_clinical_text(rare[0]) else "other.rare"
        elif ref.terms_in(said[0] - _NEAR, said[1] + _NEAR):
            rule = "other.clinical"
        else:
            rule = "other.changed" if added else "other.lost"
        self.report(rule, said, heard, word=word, fate="changed" if added else "lost")

    def _changes_a_statement(self, said: Range, heard: Range) -> bool:
        """A word such as `if`, `must` or `was` is lost or added beside a term."""
        small = self.cues["small word"]
        ours = small.intersection(self.ref.wrong_in(*said)).difference(self.hyp.near(*heard, 2))
        theirs = small.intersection(self.hyp.wrong_in(*heard)).difference(self.ref.near(*said, 2))
        return bool((ours or theirs) and self.ref.terms_in(said[0] - _NEAR, said[1] + _NEAR))

    def _sound_alike(self, said: Range, heard: Range) -> bool:
        ours = "".join(self.ref.tokens.words[slice(*said)])[:_LONGEST_COMPARED]
        theirs = "".join(self.hyp.tokens.words[slice(*heard)])[:_LONGEST_COMPARED]
        return _reads_as(ours, theirs)

    def _rare(self, lost: list[int], heard: Range) -> list[int]:
        """The lost words that are neither frequent, nor names, nor heard close by in some form."""
        ref, language = self.ref, self.pair.language
        rare = [at for at in lost if ref.stems[at] not in language.common and _is_a_word(ref, at)]
        around = self.hyp.near(*heard, 2 * _NEAR) if rare else ()
        return [
            at for at in rare if not any(self._stands_for(ref.stems[at], stem) for stem in around)
        ]

    def _stands_for(self, word: str, heard: str) -> bool:
        """A synonym, another form or spelling, or the whole of a clipped word."""
        likeness = self.pair.likeness
        return (word, heard) in likeness.synonyms or (
            word[0] == heard[:1]
            and (
                likeness.is_same_word(word, heard)
                or (heard.startswith(word) and len(heard) > len(word) + _NEAR)
                or _reads_as(word, heard)
            )
        )

    def _is_in_clinical_text(self, at: int) -> bool:
        """In a note, anywhere near a term or a measure. In conversation, only in a plan."""
        ref = self.ref
        if ref.is_talk(at):
            is_planned = any(
                term.entry.type in _PLANNED for term in ref.terms_in(at - _NEAR, at + 1 + _NEAR)
            )
            return is_planned and len(ref.stems[at]) >= _SHORTEST_IN_TALK
        if ref.terms_in(at - _TEXT_REACH, at + _TEXT_REACH):
            return True
        # The lexicon's phrases hold many words that are no term alone: membrane, nerve.
        uncommon = set(ref.near(at, at, _TEXT_REACH)) - self.pair.language.common
        return self.pair.lexicon.has_any_word(uncommon) or ref.is_about_medicine(
            at, at, _TEXT_REACH
        )


def _idle_words(language: Language) -> frozenset[str]:
    return language.cues["function"] - language.cues["small word"]


def _reads_as(a: str, b: str) -> bool:
    return likeness_of_sound(a, b) >= _ALIKE and keeps_its_consonants(a, b)


def _content(side: Side, start: int, stop: int) -> list[int]:
    function, stems, kinds = side.cues["function"], side.stems, side.kinds
    return [
        at
        for at in range(start, stop)
        if stems[at] not in function
        and kinds[at] not in FREE
        and side.wrong[at]
        and not side.explained[at]
    ]


def _runs_without(is_shown: Callable[[int], object], start: int, stop: int) -> list[Range]:
    runs = [list(run) for shown, run in groupby(range(start, stop), is_shown) if not shown]
    return [(run[0], run[-1] + 1) for run in runs]


def _is_a_word(side: Side, at: int) -> bool:
    """Of English, as far as can be told: no name, number or shorthand."""
    word, language = side.tokens.words[at], side.tokens.language
    if side.kinds[at] != WORD or len(word) < _SHORTEST_RARE:
        return False
    if not (word.isascii() and word.isalpha()) or language.grammar.romanised:
        return False
    if word not in language.everyday:
        if side.written(at).isupper():
            return len(word) >= _SHORTEST_IN_CAPITALS
        return len(word) >= _SHORTEST_UNLISTED and side.written(at).islower()
    is_name = side.written(at).istitle() and at > 0 and not side.clauses.ends_sentence(at - 1)
    return not is_name

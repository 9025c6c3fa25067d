"""A term other than a drug is lost, invented, replaced, reversed, or put in shorthand."""

from collections.abc import Sequence
from itertools import product

from rapidfuzz.distance import Indel

from medwer_engine.findings.detectors import Alone, Detector, ItemDetector
from medwer_engine.findings.mentions import (
    are_forms_of_one_word,
    in_place_of,
    is_respelt,
    slight_difference,
)
from medwer_engine.findings.pair import Change, Item, Pair, Side
from medwer_engine.findings.unlisted_terms import GUESSED
from medwer_engine.language.language import Language
from medwer_engine.language.tables import lines
from medwer_engine.lexicon import UNTYPED, Entry
from medwer_engine.semantic.commands import is_misheard_command
from medwer_engine.support.spans import Range
from medwer_engine.tokens.commands import is_command, may_be_command
from medwer_engine.tokens.kinds import NEGATION, NUMBER, WORD

_LONGEST_WRITTEN_OUT = 8
_LONGEST_SHORTHAND = 7
_SHORTEST_CLIPPING = 3
_VOWELS = frozenset("aeiou")
_NOUNS = {"anatomy": "body part", "injury mechanism": "cause of injury", UNTYPED: "term"}
_CONTEXT_REACH = 4
_LONGEST_EDIT = 4
_FEWEST_LETTERS = 4
_EXCHANGE = 30
"""A question and its answer, in tokens."""
_CONDITIONS = "symptom", "diagnosis"


class Opposites(Detector):
    """A word becomes its opposite, or a procedure another."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.ref.wrong_at and pair.hyp.wrong_at

    def detect(self) -> None:
        ref, hyp, likeness = self.ref, self.hyp, self.pair.likeness
        for start, stop, first, last in self.pair.edits:
            if min(stop - start, last - first) > _LONGEST_EDIT:
                continue
            for said in _ends(start, stop):
                for heard in _ends(first, last):
                    words = ref.stems[said], hyp.stems[heard]
                    is_opposite = likeness.are_opposites(*words)
                    if is_opposite and self._is_reworded(said, heard):
                        self.report("term.synonym", _whole_term(ref, said), _whole_term(hyp, heard))
                    elif (is_opposite and not self._is_recut(words, heard)) or (
                        words in likeness.weak_opposites and ref.is_clinical(said)
                    ):
                        self._opposed(_whole_term(ref, said), _whole_term(hyp, heard), words)

    def _is_reworded(self, said: int, heard: int) -> bool:
        """`not visualized` and `nonvisualized` say the same."""
        words = self.ref.stems[said], self.hyp.stems[heard]
        side, at = (self.ref, said) if len(words[0]) < len(words[1]) else (self.hyp, heard)
        before = at - 1 - side.follows("article", at)
        is_denied = before >= 0 and side.kinds[before] == NEGATION and side.wrong[before]
        is_prefixed = (
            max(words, key=len).removesuffix(side.stems[at]) in self.cues["negating prefix"]
        )
        return bool(is_denied) and is_prefixed and side.is_open(before, at + 1)

    def _is_recut(self, words: tuple[str, str], heard: int) -> bool:
        """`within testinal`: the start went to the word before, and what is left is no word."""
        said, rest = words
        is_word = rest in self.pair.language.everyday or self.hyp.terms_in(heard, heard + 1)
        start = said.removesuffix(rest)
        return (
            not is_word
            and heard > 0
            and start != said
            and self.hyp.stems[heard - 1].endswith(start)
        )

    def _opposed(self, ref: Range, hyp: Range, words: tuple[str, str]) -> None:
        is_heard = self.hyp.is_open(*hyp) or self.pair.is_in_added_passage(hyp[0])
        if is_heard and self.ref.is_open(*ref):
            is_procedure = all(word.endswith(tuple(self.cues["rival ending"])) for word in words)
            rule = "term.procedure" if is_procedure else "term.opposite"
            self.report(rule if self._is_believable(ref, hyp, words) else "term.prefix", ref, hyp)

    def _is_believable(self, ref: Range, hyp: Range, words: tuple[str, str]) -> bool:
        """A prefix makes many opposites that are no words, or have nothing to do with care."""
        if words in self.pair.likeness.opposites or words in self.pair.likeness.weak_opposites:
            return True
        if self.ref.terms_in(*ref) or self.hyp.terms_in(*hyp):
            return True
        everyday, is_small_talk = self.pair.language.everyday, not self.ref.is_clinical(ref[0])
        prefixes = tuple(self.cues["productive prefix"])
        is_made = any(word.startswith(prefixes) for word in words)
        are_words = is_made or (words[0] in everyday) == (words[1] in everyday)
        return are_words and not (is_small_talk and self.ref.is_talk(ref[0]))


class Terms(ItemDetector[Entry]):
    """Judges each changed term that no earlier detector has explained."""

    judges_halves = True

    @staticmethod
    def concerns(pair: Pair) -> object:
        return pair.term_changes or pair.touches(pair.language.words["organ or command"])

    def detect(self) -> None:
        super().detect()
        # The lexicon passes over a word that may be a command. Without dictation it is none.
        ref, language = self.ref, self.pair.language
        organs = language.words["organ or command"]
        lost = [at for at in ref.wrong_at if ref.stems[at] in organs and ref.is_open(at, at + 1)]
        if lost and not any(is_command(token, language) for token in ref.tokens.items):
            for at in lost:
                if may_be_command(ref.tokens.items[at]):
                    self.report("term.lost", (at, at + 1), None, noun=_NOUNS["anatomy"])

    def changes(self) -> list[Change[Entry]]:
        return self.pair.term_changes

    def claims(self, side: Side, item: Item[Entry]) -> bool:
        return item.group != "drug" and side.is_open(*item.at)

    def changed(self, ref: Item[Entry], hyp: Item[Entry], echoed: bool) -> None:
        repeat, named = "repeat_" if echoed else "", ref
        if ref.name == hyp.name:
            start, stop = self.ref.facing(*ref.at)
            if hyp.start >= stop or hyp.stop <= start:
                return  # Only moved.
            rule = "inflected" if ref.about.term == hyp.about.term else "synonym"
        elif slight := self._slight(ref, hyp):
            rule = slight
        elif not self.hyp.is_wrong(*hyp.at) or self._is_part(hyp, ref):
            rule = self._slight_part(self.ref, ref) or f"{repeat}shortened"
        elif not self.ref.is_wrong(*ref.at):
            rule, named = self._slight_part(self.hyp, hyp) or f"{repeat}lengthened", hyp
            if rule == "lengthened" and self._may_have_been_said(hyp, self.hyp.facing(*hyp.at)):
                self.report("other.term_heard", ref.at, hyp.at)
                return
        elif self._is_a_piece(hyp, ref):
            rule = "garbled"
        elif ref.group != hyp.group:
            rule = "unrelated"
        else:
            # If both words are on both sides close by, the alignment may have paired wrong ones.
            is_muddle = _is_near(self.ref, ref, self.hyp) and _is_near(self.hyp, hyp, self.ref)
            # A condition that was said close by anyway is no new fact.
            is_muddle = is_muddle or (
                hyp.group in _CONDITIONS and _is_near(self.hyp, hyp, self.ref)
            )
            is_muddle = is_muddle or self._is_said_again(ref) or self._is_amid_garble(ref, hyp)
            rule = "muddled" if is_muddle else "swapped"
        self.report(f"term.{rule}", ref.at, hyp.at, noun=_NOUNS.get(named.group, named.group))

    def alone(self, lone: Alone[Entry]) -> None:
        side, item = lone.own, lone.item
        wrong = [at for at in range(*item.at) if side.wrong[at]]
        if not wrong:
            return
        facing = in_place_of(self.pair, side, item)
        if not lone.is_lost and is_misheard_command(
            side.tokens, item.start, self.ref.tokens, *facing
        ):
            return
        if slight := slight_difference(self.pair, side, item.at, facing):
            rule = f"term.{slight}"
        elif len(wrong) < item.stop - item.start and all(_is_article(side, at) for at in wrong):
            return
        elif side.is_repeat(*item.at) and not any(map(lone.other.is_content, range(*facing))):
            rule = f"term.repeat_{lone.event}"
        elif is_respelt(self.pair, side, item):
            rule = "other.alike"
        elif not lone.is_lost:
            is_doubtful = lone.echoed or self._is_by_chance(item, facing)
            if is_doubtful and any(map(self.ref.is_content, range(*facing))):
                return  # What matters is the word that it replaces.
            is_doubtful = is_doubtful or self._may_have_been_said(item, facing)
            rule = "other.term_heard" if is_doubtful else "term.added"
        elif lone.echoed or self._is_said_again(item):
            rule = "other.term_again"
        else:
            rule = "term.garbled" if lone.other.spoken(*facing) else "term.lost"
        self.report(rule, *lone.places(facing), noun=_NOUNS.get(item.group, item.group))

    def _is_said_again(self, item: Item[Entry]) -> bool:
        """People repeat what they talk of, so the hypothesis may still have it in that exchange."""
        start, stop = self.ref.facing(*item.at)
        near = self.hyp.terms_in(start - _EXCHANGE, stop + _EXCHANGE)
        return any(term.entry.meaning == item.name for term in near) and self.ref.is_talk(
            item.start
        )

    def _may_have_been_said(self, item: Item[Entry], facing: Range) -> bool:
        """In conversation, a typist mishears and omits more often than a recogniser invents."""
        ref, heard = self.ref, self.hyp.stems[item.start]
        reversed_forms = tuple(
            f"{p}{heard[:_FEWEST_LETTERS]}" for p in self.cues["negating prefix"]
        )
        if any(said.startswith(reversed_forms) for said in ref.wrong_in(*facing)):
            return False  # However it is misspelt, `afebrle` is not `febrile`.
        return ref.is_talk(facing[0]) and (
            ref.is_wrong(*facing)
            or ref.has_gap(*facing)
            or any(
                term.entry.meaning == item.name
                for term in ref.terms_in(facing[0] - _EXCHANGE, facing[1] + _EXCHANGE)
            )
        )

    def _is_amid_garble(self, ref: Item[Entry], hyp: Item[Entry]) -> bool:
        """It stands in nonsense, or took in the word before: `my heart` as `myocardial`."""
        said, heard = "".join(self.ref.near(*ref.at, 0)), "".join(self.hyp.near(*hyp.at, 0))
        before = "".join(self.ref.wrong_in(max(0, ref.start - 1), ref.start))
        if before and heard.startswith(before) and not said.startswith(before):
            return True
        return self.ref.is_amid_errors(*ref.at) and self.hyp.is_amid_errors(*hyp.at)

    def _slight_part(self, side: Side, whole: Item[Entry]) -> str | None:
        """The rest of a phrase is there too, misspelt or without its `of`: `nasal canula`."""
        wrong = [at for at in range(*whole.at) if side.wrong[at]]
        if all(side.is_a("of", at) or side.is_a("the", at) for at in wrong):
            return "inflected"
        return slight_difference(self.pair, side, whole.at, in_place_of(self.pair, side, whole))

    def _is_a_piece(self, hyp: Item[Entry], ref: Item[Entry]) -> bool:
        """The term was cut into words, of which one happens to be a term: `limit for vascular`."""
        start, stop = in_place_of(self.pair, self.ref, ref)
        rest = [at for at in range(start, stop) if not hyp.start <= at < hyp.stop]
        if not any(self.hyp.wrong[at] and self.hyp.is_content(at) for at in rest):
            return False
        said = "".join(self.ref.near(*ref.at, 0))
        whole, piece = ("".join(self.hyp.near(*at, 0)) for at in ((start, stop), hyp.at))
        return Indel.similarity(said, whole) > Indel.similarity(said, piece) + _FEWEST_LETTERS

    def _is_by_chance(self, item: Item[Entry], facing: Range) -> bool:
        """Garble often spells an everyday part of the body, which alone asserts nothing."""
        words = self.hyp.tokens.words[item.start : item.stop]
        if not words[0].isascii() and self.ref.spoken(*facing):
            return self.hyp.is_amid_errors(*item.at)
        is_everyday = item.group == "anatomy" and self.pair.language.everyday.issuperset(words)
        is_placed = self.hyp.follows("owner", item.start) or self.hyp.follows("side", item.start)
        return is_everyday and not is_placed and bool(self.ref.spoken(*facing))

    def _is_part(self, hyp: Item[Entry], ref: Item[Entry]) -> bool:
        return set(self.hyp.near(*hyp.at, 0)) < set(self.ref.near(*ref.at, 0))

    def _slight(self, ref: Item[Entry], hyp: Item[Entry]) -> str | None:
        """Two listed words are two terms however alike, so only an unlisted one can be a slip."""
        said, heard = self.ref.wrong_in(*ref.at), self.hyp.wrong_in(*hyp.at)
        if len(said) == len(heard) == 1 and are_forms_of_one_word(self.pair, said[0], heard[0]):
            return "inflected"
        is_phrase = ref.stop - ref.start > 1 or hyp.stop - hyp.start > 1
        if ref.about.source == GUESSED or (is_phrase and ref.group != hyp.group):
            return slight_difference(self.pair, self.hyp, hyp.at, ref.at)
        return None


def _ends(start: int, stop: int) -> Sequence[int]:
    """A run of errors, or only its ends if it is long: a passage may lie beside a wrong word."""
    if stop - start <= _LONGEST_EDIT:
        return range(start, stop)
    return start, start + 1, stop - 2, stop - 1


def _whole_term(side: Side, at: int) -> Range:
    return next(((t.start, t.stop) for t in side.terms_in(at, at + 1)), (at, at + 1))


def _is_near(side: Side, item: Item[Entry], other: Side) -> bool:
    start, stop = side.facing(*item.at)
    terms = other.terms_in(start - 2 * _CONTEXT_REACH, stop + 2 * _CONTEXT_REACH)
    return any(term.entry.meaning == item.name for term in terms)


def _is_article(side: Side, at: int) -> bool:
    """A function word that opens or links a phrase, unlike the A of hepatitis A."""
    return not side.is_content(at) and side.runs_on(at) and bool(side.terms_in(at + 1, at + 2))


class Shorthand(Detector):
    """Shorthand is written out, or the reverse: K, NGT, `bld`, `periph`."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        """It only ever takes the place of a finding on a term."""
        return pair.term_changes and pair.ref.wrong_at and pair.hyp.wrong_at

    def detect(self) -> None:
        guessed = any(said and said.about.source == GUESSED for said, *_ in self.pair.term_changes)
        for start, stop, first, last in self.pair.edits:
            if 0 < stop - start <= _LONGEST_WRITTEN_OUT >= last - first > 0:
                if not (
                    self.ref.terms_in(start, stop) or self.hyp.terms_in(first, last) or guessed
                ):
                    continue
                for at in range(start, stop):
                    if full := self._written_out(self.ref, at, (first, last)):
                        self._explain((at, at + 1), full)
                for at in range(first, last):
                    if full := self._written_out(self.hyp, at, (start, stop)):
                        self._explain(full, (at, at + 1))

    def _written_out(self, side: Side, at: int, among: Range) -> Range | None:
        short, other, language = side.tokens.words[at], self.pair.other(side), self.pair.language
        if senses := language.parts[_senses].get(side.stems[at]):
            for start, words in product(range(*among), senses):
                if other.stems[start : start + len(words)] == words:
                    return start, start + len(words)
            return None
        if side.kinds[at] != WORD or not 1 < len(short) <= _LONGEST_SHORTHAND:
            return None
        if not (side.is_open(at, at + 1) and short.isascii() and side.is_content(at)):
            return None
        if short in language.everyday and short.upper() not in side.tokens.text:
            return None
        known = [term.entry for term in side.terms_in(at, at + 1)]
        for start in range(*among):
            stop = self._initials(short, other, start)
            # A name that the recogniser cuts short is garbled, not abbreviated.
            if not stop and side is self.ref and other.wrong[start] and not known:
                stop = start + 1 if _is_clipped(short, other.tokens.words[start]) else 0
            if stop and all(other.wrong[start:stop]) and _is_no_word(side, at):
                # Where the lexicon knows both, it says whether they are one thing.
                whole = [t.entry for t in other.terms_in(start, stop) if t[:2] == (start, stop)]
                if not (known and whole):
                    return start, stop
        return None

    def _initials(self, short: str, side: Side, at: int) -> int:
        """Where the words end whose initials spell `short`, or 0. A long word may give two."""
        start, rest = at, short
        while rest and at < len(side.stems) and (at == start or side.runs_on(at - 1)):
            word = side.tokens.words[at]
            if side.kinds[at] == NUMBER or (side.kinds[at] == NEGATION and word[0] != rest[0]):
                return 0
            if word[:1] == rest[0] and len(word) > 1:
                rest = rest[1:]
                for prefix in self.pair.language.written["clinical opening"]:
                    if rest and word.startswith(prefix + rest[0]):
                        rest = rest[1:]
                        break
            elif at == start or side.is_content(at):
                return 0
            at += 1
        is_enough = at - start > 1 and (len(short) > 2 or side.is_content(start))
        return at if is_enough and not rest else 0

    def _explain(self, ref: Range, hyp: Range) -> None:
        """Only a listed sense shows that the meaning survives: `per ounce` spells PO too."""
        senses = self.pair.language.parts[_senses]
        is_listed = self.ref.stems[ref[0]] in senses or self.hyp.stems[hyp[0]] in senses
        self.pair.report_rewritten("term.shorthand" if is_listed else "other.shorthand", ref, hyp)


def _is_no_word(side: Side, at: int) -> bool:
    if side.tokens.words[at] not in side.tokens.language.everyday:
        return True
    return side.written(at).isupper() and not side.tokens.text.isupper()


def _senses(language: Language) -> dict[str, list[list[str]]]:
    """By shorthand, the stems of what it may stand for, the longest first."""
    stem = language.spelling.stem_phrase
    return {
        stem(line.left): sorted((stem(item).split() for item in line.items), key=len, reverse=True)
        for line in lines("shorthand", language.folders)
    }


def _is_clipped(short: str, word: str) -> bool:
    """`periph` for peripheral, `bld` for blood."""
    if len(short) < _SHORTEST_CLIPPING or len(word) < len(short) + 2:
        return False
    letters = iter(word)
    is_skeleton = _VOWELS.isdisjoint(short[1:]) and all(letter in letters for letter in short)
    return word.startswith(short) or (is_skeleton and word[0] == short[0])


def is_acronym(side: Side, at: int) -> bool:
    """PE or MS: shorthand with several senses, which is therefore no term."""
    if side.kinds[at] != WORD or not side.is_content(at) or side.terms_in(at, at + 1):
        return False
    return side.stems[at] in side.tokens.language.part(_senses) and (
        side.written(at).isupper() or side.stems[at] not in side.tokens.language.everyday
    )

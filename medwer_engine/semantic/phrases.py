"""Sets of phrases that mean the same: the bundled abbreviations and the user's GLM."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import itemgetter

from medwer_engine.language.language import Language
from medwer_engine.language.tables import lines
from medwer_engine.support.phrases import PhraseMatcher
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, NUMBER, QUESTION, SENTENCE, UNIT, Token
from medwer_engine.tokens.text import Tokens

Run = Sequence[Token]

_LONGEST_DOTTED = 4


class Equivalents:
    """Sets of phrases. Two match only if one set holds both, so matches never chain."""

    def __init__(self, rule: str, sets: Iterable[Iterable[str]], language: Language) -> None:
        self.rule = rule
        self.sets: dict[str, list[int]] = defaultdict(list)
        """By a phrase's keys, and by its words: the number of each set that holds it."""
        self.reach: dict[str, int] = {}
        """For phrases that have a word in common: how far to look around a differing key."""
        self._openings: set[str] = set()
        for number, phrases in enumerate(sets):
            self._add(number, [_spoken(Tokens(phrase, language).items) for phrase in phrases])
        self._matcher = PhraseMatcher(self.sets)

    def _add(self, number: int, runs: list[list[Token]]) -> None:
        for run in runs:
            # In a sentence the same words may have other keys.
            for parts in {tuple(t.key for t in run), tuple(t.word for t in run)}:
                self.sets[" ".join(parts)].append(number)
                self._openings.update(accumulate(parts, "{} {}".format))
        counts = Counter(key for run in runs for key in {token.key for token in run})
        if counts and max(counts.values()) > 1:
            reach = max(map(len, runs)) - 1
            for key in counts:
                if counts[key] < len(runs) or self.rule == "glm":
                    self.reach[key] = max(self.reach.get(key, 0), reach)

    def find(self, run: Run) -> dict[int, list[Range]]:
        """By set, where its phrases lie in `run`."""
        found: dict[int, list[Range]] = {}
        keys, words = [token.key for token in run], [token.word for token in run]
        if self._openings.isdisjoint(keys + words):
            return found
        matches = self._matcher.find_all(keys)
        if words != keys:
            matches += self._matcher.find_all(words)
        for start, stop, phrase in sorted(matches, key=itemgetter(0, 1)):
            if self._is_phrase(run[start:stop]):
                for number in self.sets[phrase]:
                    found.setdefault(number, []).append((start, stop))
        return found

    def _is_phrase(self, run: Run) -> bool:
        """Whether tokens that spell a phrase stand for it."""
        if len(run) == 1:
            # The IV of `stage IV` and the ng of `5 ng` abbreviate nothing else.
            return self.rule == "glm" or run[0].kind not in (NUMBER, UNIT)
        # They part only where a phrase does: a rule for TDS is none for `three times a day`.
        return all(
            not _ends_sentence(run[size - 1])
            and (
                " ".join(token.key for token in run[:size]) in self._openings
                or " ".join(token.word for token in run[:size]) in self._openings
            )
            for size in range(1, len(run))
        )


def _ends_sentence(token: Token) -> bool:
    """The dot after a short word may mark an abbreviation: `E. coli`, `vit. D`."""
    return token.after == QUESTION or (
        token.after == SENTENCE and len(token.word) > _LONGEST_DOTTED
    )


def _spoken(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind not in FREE] or tokens


def bundled_equivalents(language: Language) -> list[Equivalents]:
    """A language's abbreviations, and its compounds."""
    tables = []
    for rule in ("abbreviation", "compound"):
        rows = lines(f"{rule}s", language.folders)
        sets = ([phrase, *row.items] for row in rows for phrase in row.left.split("; "))
        tables.append(Equivalents(rule, sets, language))
    return tables

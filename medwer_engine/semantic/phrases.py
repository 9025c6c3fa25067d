"""Sets of phrases that mean the same: the bundled abbreviations and the user's GLM."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from medwer_engine.language.language import Language
from medwer_engine.language.tables import lines
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, NUMBER, QUESTION, SENTENCE, UNIT, Token
from medwer_engine.tokens.text import Tokens

Run = Sequence[Token]

_LONGEST_DOTTED = 4


class Phrases:
    """Two phrases match only if one set holds both, so matches never chain."""

    def __init__(self, rule: str, language: Language) -> None:
        self._language = language
        self.rule = rule
        self.sets: dict[str, list[int]] = defaultdict(list)
        """By a phrase's keys, and by its words: the number of each set that holds it."""
        self.reach: dict[str, int] = {}
        """For phrases that have a word in common: how far to look around a differing key."""
        self._prefixes: set[str] = set()
        self._count = 0

    def add(self, phrases: Iterable[str]) -> None:
        self._count += 1
        runs = [_spoken(Tokens(phrase, self._language).items) for phrase in phrases]
        for run in runs:
            # In a sentence the same words may have other keys.
            for parts in {tuple(t.key for t in run), tuple(t.word for t in run)}:
                self.sets[" ".join(parts)].append(self._count)
                self._prefixes.update(" ".join(parts[:n]) for n in range(1, len(parts) + 1))
        counts = Counter(key for run in runs for key in {token.key for token in run})
        if counts and max(counts.values()) > 1:
            reach = max(map(len, runs)) - 1
            for key in counts:
                if counts[key] < len(runs) or self.rule == "glm":
                    self.reach[key] = max(self.reach.get(key, 0), reach)

    def find(self, run: Run) -> dict[int, list[Range]]:
        """By set, where its phrases lie in `run`."""
        found: dict[int, list[Range]] = {}
        prefixes = self._prefixes
        for start, token in enumerate(run):
            # The IV of `stage IV` and the ng of `5 ng` abbreviate nothing else.
            settled = token.kind in (NUMBER, UNIT) and self.rule != "glm"
            stop, keys, words = start + 1, token.key, token.word
            while keys in prefixes or words in prefixes:
                for number in (*self.sets.get(keys, ()), *self.sets.get(words, ())):
                    if stop > start + 1 or not settled:
                        found.setdefault(number, []).append((start, stop))
                if stop == len(run) or _ends_sentence(run[stop - 1]):
                    break
                keys, words = f"{keys} {run[stop].key}", f"{words} {run[stop].word}"
                stop += 1
        return found


def _ends_sentence(token: Token) -> bool:
    """The dot after a short word may mark an abbreviation: `E. coli`, `vit. D`."""
    return token.after == QUESTION or (
        token.after == SENTENCE and len(token.word) > _LONGEST_DOTTED
    )


def _spoken(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind not in FREE] or tokens


def bundled_phrases(language: Language) -> tuple[Phrases, ...]:
    tables = Phrases("abbreviation", language), Phrases("compound", language)
    for table in tables:
        for line in lines(f"{table.rule}s", language.folders):
            for phrase in line.left.split("; "):
                table.add([phrase, *line.items])
    return tables

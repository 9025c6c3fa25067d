"""One text of a pair, cut into tokens that each have a look and a width."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Span
from medwer_tui.view.blocks import Line
from medwer_tui.view.cells import cell_len
from medwer_tui.view.safe import safe

UNSURE = "*"
SPEAKER = "accent"
"""The role of a speaker's name."""
_LONGEST_WORD = 60
_LONGEST_GAP = 16


class ShownText:
    def __init__(self, label: str, words: list[str], tails: list[str]) -> None:
        self.label = label
        self.words = words
        self.tails = tails
        """The punctuation and space after each word."""
        self.roles = [""] * len(words)
        self.heads: dict[int, str] = {}
        """Opening punctuation, by token."""
        self.signs: dict[int, str] = {}
        """The severity mark before a finding's first token."""
        self.speakers: dict[int, str] = {}
        """The name before a new speaker's first token."""
        self.unsure: set[int] = set()
        """Tokens that the recogniser had little confidence in."""
        self.unbroken: set[int] = set()
        """Tokens that stay on one line with the next."""
        self._highlighted_tails: set[int] = set()

    @classmethod
    def as_written(cls, label: str, text: str, spans: Sequence[Span]) -> "ShownText":
        words = list(map(_shown_word, [text[start:end] for start, end in spans]))
        side = cls(label, words, [" "] * len(spans))
        if not spans:
            return side
        if head := _shown(text[: spans[0][0]], _LONGEST_GAP).lstrip():
            side.heads[0] = head
        for token, ((_, end), (following, _)) in enumerate(pairwise(spans)):
            if (between := text[end:following]) != " ":
                side.tails[token], opening = _parted(between)
                if opening is None:
                    side.unbroken.add(token)
                elif opening:
                    side.heads[token + 1] = opening
        side.tails[-1] = _shown(text[spans[-1][1] :] + " ", _LONGEST_GAP)
        return side

    @classmethod
    def normalised(cls, label: str, keys: Sequence[str]) -> "ShownText":
        return cls(label, list(map(_shown_word, keys)), [" "] * len(keys))

    def paint(self, start: int, stop: int, role: str) -> None:
        """Gives a range one continuous highlight."""
        self.roles[start:stop] = [role] * (stop - start)
        self._highlighted_tails.update(range(start, stop - 1))

    def keep_together(self, start: int, stop: int) -> None:
        self.unbroken.update(range(start, stop - 1))

    def enclose(self, start: int, stop: int, opening: str, closing: str) -> None:
        if start < stop:
            self.words[start] = opening + self.words[start]
            self.words[stop - 1] += closing

    def fragments(self, token: int) -> Line:
        role = self.roles[token]
        tail = self.tails[token], role if token in self._highlighted_tails else ""
        if not (self.speakers or self.heads or self.signs or self.unsure):
            return [(self.words[token], role), tail]
        pieces = [
            (self.speakers.get(token, ""), SPEAKER),
            (self.heads.get(token, ""), ""),
            (self.signs.get(token, "") + self.words[token], role),
            (UNSURE * (token in self.unsure), tail[1] or "muted"),
        ]
        return [*(piece for piece in pieces if piece[0]), tail]

    def widths(self) -> list[int]:
        texts = [word + tail for word, tail in zip(self.words, self.tails, strict=True)]
        for token, head in (*self.heads.items(), *self.signs.items(), *self.speakers.items()):
            texts[token] = head + texts[token]
        for token in self.unsure:
            texts[token] += UNSURE
        return [len(text) if text.isascii() else cell_len(text) for text in texts]


_shown_word = Memo[str, str](lambda word: _shown(word, _LONGEST_WORD)).__getitem__


@lru_cache(1024)
def _parted(between: str) -> tuple[str, str | None]:
    """What closes one word, and what opens the next if a space parts them."""
    shown = _shown(between, _LONGEST_GAP)
    closing, space, opening = shown.rpartition(" ")
    return (closing.rstrip() + " ", opening) if space else (shown, None)


def _shown(text: str, most: int) -> str:
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[-most // 2 :]}"
    return safe(text)

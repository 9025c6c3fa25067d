"""One text of a pair, cut into tokens that each have a look and a width."""

from collections.abc import Sequence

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
        side = cls(label, [_shown(text[start:end], _LONGEST_WORD) for start, end in spans], [])
        if spans and (opening := _shown(text[: spans[0][0]], _LONGEST_GAP).lstrip()):
            side.heads[0] = opening
        starts = [start for start, _ in spans[1:]] + [len(text)]
        for token, ((_, end), following) in enumerate(zip(spans, starts, strict=False)):
            tail = text[end:following] + " " * (token + 1 == len(spans))
            if tail != " ":
                tail = _shown(tail, _LONGEST_GAP)
                closing, space, opening = tail.rpartition(" ")
                if not space:
                    side.unbroken.add(token)
                elif token + 1 < len(spans):
                    tail = closing.rstrip() + " "
                    side.heads[token + 1] = opening
            side.tails.append(tail)
        return side

    @classmethod
    def normalised(cls, label: str, keys: Sequence[str]) -> "ShownText":
        return cls(label, [_shown(key, _LONGEST_WORD) for key in keys], [" "] * len(keys))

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


def _shown(text: str, most: int) -> str:
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[-most // 2 :]}"
    return safe(text)

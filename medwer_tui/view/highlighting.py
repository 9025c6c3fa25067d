"""Cuts a text into tokens, and gives each its look: differences, terms and findings."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.findings import Finding
from medwer_engine.semantic import Step
from medwer_engine.support.memo import Memo
from medwer_engine.support.spans import Mention, Span, touched
from medwer_engine.tokens.unspaced import has_unspaced
from medwer_tui.view.blocks import SEVERITY_MARKS, Line
from medwer_tui.view.safe import safe
from medwer_tui.view.widths import cell_len

UNSURE = "*"
SPEAKER = "accent"
"""The role of a speaker's name."""
_LONGEST_WORD = 60
_LONGEST_GAP = 16
_LONGEST_UNBROKEN = 4
_STEP_ROLES = {"free": "free", "match": "forgiven", "near": "near"}


class StyledTokens:
    """One text of a pair, as tokens that each have a look and a width."""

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
    def as_written(cls, label: str, text: str, spans: Sequence[Span]) -> "StyledTokens":
        """From a text and its tokens' spans, with the punctuation between them."""
        words = list(map(_shown_word, [text[start:end] for start, end in spans]))
        side = cls(label, words, [" "] * len(spans))
        if not spans:
            return side
        if head := _shown(text[: spans[0][0]], _LONGEST_GAP).lstrip():
            side.heads[0] = head
        for token, ((_, end), (following, _)) in enumerate(pairwise(spans)):
            if (between := text[end:following]) != " ":
                side.tails[token], opening = _parted(between)
                if opening is None and not has_unspaced(words[token]):
                    side.unbroken.add(token)
                elif opening:
                    side.heads[token + 1] = opening
        side.tails[-1] = _shown(text[spans[-1][1] :] + " ", _LONGEST_GAP)
        return side

    @classmethod
    def normalised(cls, label: str, keys: Sequence[str]) -> "StyledTokens":
        """From the protocol's tokens, parted by spaces."""
        return cls(label, list(map(_shown_word, keys)), [" "] * len(keys))

    def paint(self, start: int, stop: int, role: str) -> None:
        """Gives a range one continuous highlight."""
        self.roles[start:stop] = [role] * (stop - start)
        self._highlighted_tails.update(range(start, stop - 1))

    def keep_together(self, start: int, stop: int) -> None:
        """Keeps a range of tokens on one line."""
        self.unbroken.update(range(start, stop - 1))

    def enclose(self, start: int, stop: int, opening: str, closing: str) -> None:
        """Puts brackets round a range of tokens."""
        if start < stop:
            self.words[start] = opening + self.words[start]
            self.words[stop - 1] += closing

    def fragments(self, token: int) -> Line:
        """A token as it is drawn, with all that stands before and after it."""
        role = self.roles[token]
        tail = self.tails[token], role if token in self._highlighted_tails else ""
        if not (self.speakers or self.heads or self.signs or self.unsure):
            return [(self.words[token], role), tail]
        pieces = [
            (self.speakers.get(token, ""), SPEAKER),
            (self.heads.get(token, ""), ""),
            (self.signs.get(token, "") + self.words[token], role),
            (UNSURE if token in self.unsure else "", tail[1] or "muted"),
        ]
        return [*(piece for piece in pieces if piece[0]), tail]

    def widths(self) -> list[int]:
        """The width of each token's fragments."""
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


def tokens_in(spans: Sequence[Span], span: Span) -> range:
    """Which of the tokens at `spans` overlap a span of the text."""
    return range(*touched(spans, span))


def finding_tokens(pair: PairAnalysis, finding: Finding) -> tuple[range, range]:
    """A finding's tokens in the reference and in the hypothesis."""
    ref, hyp = pair.semantic.ref.spans, pair.semantic.hyp.spans
    return tokens_in(ref, finding.ref_span), tokens_in(hyp, finding.hyp_span)


def highlight(
    pair: PairAnalysis,
    ref: StyledTokens | None,
    hyp: StyledTokens,
    steps: Sequence[Step],
    mentions: Sequence[Mention],
    findings: Sequence[Finding],
) -> None:
    """Styles both sides. Differences come first, then terms, then the gravest findings on top."""

    def places(*ranges: tuple[int, int] | None) -> list[tuple[StyledTokens, int, int]]:
        return [(side, *at) for side, at in zip((ref, hyp), ranges, strict=True) if side and at]

    for mention in mentions:
        for side, start, stop in places(mention.ref, mention.hyp):
            if mention.status == "hit":
                side.paint(start, stop, "term")
                side.keep_together(start, stop)
    for step in steps:
        if step.kind != "equal":
            role = "script" if step.rule == "script" else _STEP_ROLES.get(step.kind, "error")
            for side, start, stop in places(step[1:3], step[3:5]):
                side.paint(start, stop, role)
    bracketed = set()
    for mention in mentions:
        if mention.status != "hit":
            # A lexicon term in another's place has its own mention; a protocol term has none.
            is_term = mention.status == "invented" or (
                mention.status == "replaced" and not mention.type
            )
            hyp_term = mention.hyp if is_term else None
            for side, start, stop in places(mention.ref, hyp_term):
                if (side, start) not in bracketed:
                    bracketed.add((side, start))
                    side.paint(start, stop, "missed")
                    side.keep_together(start, stop)
                    side.enclose(start, stop, "⟦", "⟧")
    serious = [finding for finding in findings if finding.is_serious]
    for finding in sorted(serious, key=lambda finding: finding.severity == "critical"):
        ranges = [(tokens.start, tokens.stop) for tokens in finding_tokens(pair, finding)]
        for side, start, stop in places(*ranges):
            side.paint(start, stop, f"in-{finding.severity}")
            if stop - start <= _LONGEST_UNBROKEN:
                side.keep_together(start, stop)
            if start < stop:
                side.signs[start] = SEVERITY_MARKS[finding.severity]

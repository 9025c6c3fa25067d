"""A draft's places as a listener meets them: their keys, their readings, and what is settled."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from medwer_engine.corpus.corrections import CorrectedText
from medwer_engine.evaluation.consensus import heard_at
from medwer_engine.evaluation.pipeline import PairAnalysis
from medwer_engine.evaluation.places import DraftPlace
from medwer_engine.review.anchors import digest, words_of
from medwer_engine.review.state import Standing
from medwer_engine.support.spans import Span, touched

NOTHING = "[nothing]"
"""What a listener types where no word was said."""
CANNOT_TELL = "[unintelligible]"
"""What stands in the draft where a listener could not tell."""
_FEW_WORDS = 5


class Progress(NamedTuple):
    """How far a draft is settled. `unclear` counts the places where a listener could not tell."""

    places: int
    settled: int
    unclear: int

    @property
    def left(self) -> int:
        return self.places - self.settled


class Places:
    """The places of a draft under a review. Every span is one of the draft as it was voted."""

    def __init__(self, standing: Standing) -> None:
        self._standing = standing
        self.evaluation = standing.original.as_read
        """Of all the systems, against the draft as it was voted."""
        self.all = self.evaluation.places
        """The gravest first, and then in the order of the recordings."""

    def key(self, place: DraftPlace) -> str:
        """Names a place in a sheet."""
        ref = words_of(self.evaluation.corpus.refs[place.row])
        own = digest([ref.place_name(*ref.within(place.span))])
        return f"p{self._standing.index.row_key(place.row)}{own}"

    def words(self, row: int, span: Span) -> str:
        """The draft's own words there."""
        return self.evaluation.corpus.refs[row][slice(*span)]

    def settled_as(self, place: DraftPlace) -> str | None:
        """The words that a listener gave for it, perhaps with more around. None if it is open."""
        corpus, made = self.evaluation.corpus, self._standing.corrections.get(place.row, [])
        earlier = corpus.draft.settled.get(place.row, []) if corpus.draft else []
        near = [
            old for old in made if old.span[0] <= place.span[1] and place.span[0] <= old.span[1]
        ]
        if not near and not earlier:
            return None
        ref = words_of(corpus.refs[place.row])
        start, stop = ref.within(place.span)
        ranges = [ref.within(span) for span in [*earlier, *(old.span for old in near)]]
        if start == stop:
            edges = (start > 0, stop < len(ref.items))
            if (start, stop) not in ranges and not any(
                first <= start - edges[0] and stop + edges[1] <= last for first, last in ranges
            ):
                return None
        elif not all(any(a <= at < b for a, b in ranges) for at in range(start, stop)):
            return None
        first = min(span[0] for span in [place.span, *(old.span for old in near)])
        last = max(span[1] for span in [place.span, *(old.span for old in near)])
        inside = [old._replace(span=(old.span[0] - first, old.span[1] - first)) for old in near]
        return CorrectedText(ref.text[first:last], inside).text.strip()

    def progress(self) -> Progress:
        """The counts that every output gives."""
        settled = [words for words in map(self.settled_as, self.all) if words is not None]
        return Progress(len(self.all), len(settled), sum(CANNOT_TELL in text for text in settled))

    def readings(self, row: int, span: Span) -> dict[str, str]:
        """By each system's name, its words for a span."""
        pairs = zip(self.evaluation.names, self.evaluation.pairs(row), strict=True)
        return {name: reading(pair, span) for name, pair in pairs}

    def choices(self, row: int, span: Span) -> list[str]:
        """The distinct readings, in an order that tells nothing of their systems or votes."""
        return distinct([self.words(row, span), *self.readings(row, span).values()])

    def widened(self, row: int, span: Span) -> Span:
        """With one more word on each side. It takes in the whole of anything settled there."""
        ref = words_of(self.evaluation.corpus.refs[row])
        start, stop = ref.within(span)
        first, last = ref.span(max(0, start - 1), min(len(ref.items), stop + 1))
        for old in self._standing.corrections.get(row, ()):
            if old.span[0] < last and first < old.span[1]:
                first, last = min(first, old.span[0]), max(last, old.span[1])
        return first, last


def reading(pair: PairAnalysis, span: Span) -> str:
    """What a pair's hypothesis has for a span of its reference."""
    heard = heard_at(pair.semantic, *touched(pair.semantic.ref.spans, span))
    return " ".join(pair.hyp[slice(*heard)].split())


def distinct(readings: Sequence[str]) -> list[str]:
    """Those that differ by more than form, in alphabetical order."""

    def said(text: str) -> list[str]:
        words = words_of(text)
        # In a few words, a pause may be the whole difference: `No, blood`.
        gaps = (text[a[1] : b[0]].strip(" -") for a, b in pairwise(words.spans))
        pauses = ["," if gap else "" for gap in gaps] if len(words.items) <= _FEW_WORDS else []
        return words.items + pauses

    by_words = {tuple(said(text)): text for text in reversed(readings)}
    return [by_words[words] for words in sorted(by_words)]

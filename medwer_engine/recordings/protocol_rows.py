"""The protocol's alignment of a whole recording, cut into rows whose counts add up to its own."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate, chain

from rapidfuzz.distance import Editop, Editops, Levenshtein

from medwer_engine.protocol import ProtocolAlignment, ProtocolCounts, Scorer
from medwer_engine.protocol.alignment import ProtocolText
from medwer_engine.protocol.normalizer import Located
from medwer_engine.support.spans import Mention, Range, TermStatus

Edit = tuple[str, int, int] | tuple[str, int, int, int, int]
"""As rapidfuzz types its list of edits, which have the first form."""


def row_starts(whole: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """Where each row starts among the whole's words, and where the last ends.

    The two differ only where the normaliser reads across a row's end: `four.` `Five` is 45.
    """
    starts = list(accumulate(map(len, rows), initial=0))
    for tag, at, *_ in reversed(
        Levenshtein.editops(list(chain(*rows)), whole, score_hint=8).as_list()
    ):
        if tag != "replace":
            first = bisect_right(starts, at - (tag == "insert"), 1)
            starts[first:] = [start + (1 if tag == "insert" else -1) for start in starts[first:]]
    return starts


def edits_by_row(edits: Iterable[Edit], starts: Sequence[int]) -> list[list[Edit]]:
    """An insertion goes with the word before it."""
    rows: list[list[Edit]] = [[] for _ in starts[1:]]
    for edit in edits:
        at = edit[1] - (edit[0] == "insert" and edit[1] > 0)
        rows[min(bisect_right(starts, at), len(rows)) - 1].append(edit)
    return rows


def protocol_rows(
    scorer: Scorer,
    whole: ProtocolAlignment,
    starts: Sequence[int],
    texts: Sequence[tuple[str, str]],
) -> list[ProtocolAlignment]:
    """`texts` are each row's reference, and the hypothesis that it shows."""
    term_starts = [start for start, _ in whole.ref.term_ranges()]
    first_terms = [bisect_left(term_starts, start) for start in starts]
    rows: list[_Row] = []
    firsts = [0]
    for n, edits in enumerate(edits_by_row(whole.edits.as_list(), starts)):
        tags, size = [edit[0] for edit in edits], starts[n + 1] - starts[n]
        kinds = tags.count("replace"), tags.count("delete"), tags.count("insert")
        firsts.append(firsts[-1] + size - kinds[1] + kinds[2])
        rows.append(
            _Row(
                scorer,
                whole,
                texts[n],
                (starts[n], starts[n + 1]),
                (firsts[n], firsts[n + 1]),
                edits,
            )
        )
        rows[-1].tally = [len(tags), size, 0, first_terms[n + 1] - first_terms[n], *kinds]

    def row_of(said: Range | None, heard: Range | None) -> _Row:
        edges, at = (starts, said[0]) if said else (firsts, heard[0] if heard else 0)
        return rows[bisect_right(edges, at) - 1]

    said, heard = whole.ref.term_ranges(), whole.hyp.term_ranges()
    for tag, at, other, *_ in Levenshtein.editops(whole.ref.terms, whole.hyp.terms).as_list():
        (row_of(None, heard[other]) if tag == "insert" else row_of(said[at], None)).tally[2] += 1
    for mention in whole.mentions():
        row_of(mention.ref, mention.hyp).whole_mentions.append(mention)
    return list(rows)


class _Row(ProtocolAlignment):
    """Only its counts and terms are worked out until someone looks at it."""

    def __init__(
        self,
        scorer: Scorer,
        whole: ProtocolAlignment,
        texts: tuple[str, str],
        said: Range,
        heard: Range,
        edits: list[Edit],
    ) -> None:
        self._scorer, self._whole, self._texts = scorer, whole, texts
        self._said, self._heard, self._edits = said, heard, edits
        self.treatment = whole.treatment
        self.tally: list[int] = []
        self.whole_mentions: list[Mention] = []

    def __getattr__(self, name: str) -> object:
        if name not in ("ref", "hyp", "edits"):
            raise AttributeError(name)
        (start, stop), (first, last) = self._said, self._heard
        self.ref = self._text(self._texts[0], self._whole.ref.coded[start:stop])
        self.hyp = self._text(self._texts[1], self._whole.hyp.coded[first:last])
        own: list[Editop | Edit] = [(t, at - start, to - first) for t, at, to, *_ in self._edits]
        self.edits = Editops(own, stop - start, last - first)
        return getattr(self, name)

    @property
    def counts(self) -> ProtocolCounts | None:
        return ProtocolCounts(*self.tally) if self.tally[1] else None

    def outcomes(self) -> list[tuple[str, str, TermStatus, str]]:
        return [mention[:4] for mention in self.whole_mentions]

    def mentions(self) -> list[Mention]:
        return [
            one._replace(ref=_inside(one.ref, self._said), hyp=_inside(one.hyp, self._heard))
            for one in self.whole_mentions
        ]

    def _text(self, text: str, coded: str) -> ProtocolText:
        finder = self._whole.ref.finder
        locate = partial(_locate, self._scorer, finder.codes.words(coded))
        return ProtocolText(text, coded, finder, locate)


def _inside(place: Range | None, row: Range) -> Range | None:
    if place is None or not row[0] <= place[0] <= min(place[1], row[1]):
        return None
    return place[0] - row[0], min(place[1], row[1]) - row[0]


def _locate(scorer: Scorer, keys: list[str], text: str) -> list[Located]:
    """A word that this row does not show gets an empty span."""
    own = scorer.align(text, "").ref
    located: list[Located] = []
    for tag, start, stop, first, _ in Levenshtein.opcodes(keys, own.keys).as_list():
        for n, key in enumerate(keys[start:stop], first):
            located.append((key, own.span(first, first) if tag == "delete" else own.spans[n]))
    return located

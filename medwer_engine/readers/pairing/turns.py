"""Giving the corpus its turns: those that came with the texts, and those that markup shows."""

from collections.abc import Iterator, MutableMapping, Sequence

from medwer_engine.corpus.annotations import with_moved_spans
from medwer_engine.corpus.corpus import NO_FIELDS, Corpus, Fields
from medwer_engine.corpus.markup import may_hold_marks
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.corpus.structure import TurnFields
from medwer_engine.corpus.unmark import Unmarked, speaker_names, unmark
from medwer_engine.readers.records import Spoken
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted

_SAMPLE_ROWS = 2_000
_SAMPLE_CHARS = 2_000
_BLOCK_ROWS = 2_000


class Unmarker:
    """Changes the lists of texts in place, since systems share them."""

    def __init__(self, corpus: Corpus, keep_markup: bool) -> None:
        self._corpus = corpus
        self._keep = keep_markup
        self._ref_rows: set[int] = set()
        self._hyp_rows: list[set[int]] = []
        self._wholes: list[set[str]] = []

    def hypotheses(self) -> None:
        for system in self._corpus.systems:
            # A file that is named twice may give both sides one list.
            system.hyps = list(system.hyps)
            self._hyp_rows.append(set(self._side(system.hyps, system.turns, system.fields)))
            names = list(system.whole)
            texts = [turns[0].text if turns else "" for turns in system.whole.values()]
            known: dict[int, Recording] = {}
            self._wholes.append({names[at] for at in self._side(texts, known, {})})
            for at, (name, text) in enumerate(zip(names, texts, strict=True)):
                system.whole[name] = known.get(at) or ([Segment(text)] if text else [])

    def references(self) -> None:
        corpus = self._corpus
        changed = self._side(corpus.refs, corpus.turns, corpus.fields)
        self._ref_rows = set(changed)
        for row, found in changed.items():
            if found:
                corpus.fields[row] = with_moved_spans(corpus.fields[row], found.moved)
        for system in corpus.systems:
            if system.refs is not corpus.refs:
                self._side(system.refs, {}, {})

    def count(self, notices: list[Notice]) -> None:
        corpus = self._corpus
        for system, rows, names in zip(corpus.systems, self._hyp_rows, self._wholes, strict=True):
            rows |= self._ref_rows
            for name in system.whole:  # The protocol scores it as one pair.
                own = corpus.recordings[name]
                corpus.markup_pairs += name in names or not rows.isdisjoint(own)
                rows.difference_update(own)
            corpus.markup_pairs += len(rows)
        if corpus.markup_pairs:
            notices.append(
                Notice(
                    f"Speaker labels, times or other markup were taken off "
                    f"{counted(corpus.markup_pairs, 'pair')}, which is outside the protocol; "
                    "--keep-markup scores the text as written.",
                    Bearing.SCOPE,
                )
            )

    def _side(
        self,
        texts: list[str],
        known: MutableMapping[int, Recording],
        fields: Sequence[Fields] | dict[int, Fields],
    ) -> dict[int, Unmarked | None]:
        """The rows that had markup, with what was done to those that still had it."""
        rows = list(_rows_to_look_at(texts))
        names = set()
        if 2 * len(rows) >= len(texts):  # A table that labels its rows labels most of them.
            sample = (texts[row] for row in rows[:_SAMPLE_ROWS])
            names = speaker_names(text[:_SAMPLE_CHARS] for text in sample if _is_one_line(text))
        changed: dict[int, Unmarked | None] = {}
        for row in rows:
            text = texts[row]
            turns = text.turns if isinstance(text, Spoken) else [Segment(text)]
            found = None if self._keep else unmark(turns, names if _is_one_line(text) else ())
            if not found and not isinstance(text, Spoken):
                continue
            if found or (isinstance(text, Spoken) and text.had_markup):
                changed[row] = found
            turns = found.turns if found else turns
            texts[row] = str(text_of(turns))
            own = fields.get(row, NO_FIELDS) if isinstance(fields, dict) else fields[row]
            turns = _described(turns, own)
            if len(turns) > 1 or any(turn != Segment(turn.text) for turn in turns):
                known[row] = turns
        return changed


def _is_one_line(text: str) -> bool:
    """A longer text shows by itself who speaks in it."""
    return "\n" not in text.strip() and not isinstance(text, Spoken)


def _rows_to_look_at(texts: list[str]) -> Iterator[int]:
    for start in range(0, len(texts), _BLOCK_ROWS):
        block = texts[start : start + _BLOCK_ROWS]
        if Spoken in set(map(type, block)) or may_hold_marks("".join(block)):
            for row, text in enumerate(block, start):
                if type(text) is Spoken or may_hold_marks(text):
                    yield row


def _described(turns: Recording, fields: Fields) -> Recording:
    """What the row's fields say holds where its text says nothing."""
    if not fields:
        return turns
    row = TurnFields(fields).turn("", fields)
    if all(turn.start is None for turn in turns):
        turns = [turn._replace(start=row.start, end=row.end) for turn in turns]
    return [turn._replace(speaker=turn.speaker or row.speaker) for turn in turns]

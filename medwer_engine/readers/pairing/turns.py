"""Giving the corpus its turns: those that came with the texts, and those that markup shows."""

from collections.abc import Iterator, MutableMapping, Sequence

from medwer_engine.corpus.annotations import with_moved_spans
from medwer_engine.corpus.corpus import NO_FIELDS, Corpus, Fields
from medwer_engine.corpus.fields import TurnFields
from medwer_engine.corpus.markup import (
    MARK_SIGNS,
    Stripped,
    may_have_layout,
    may_hold_marks,
    speaker_names,
    strip_markup,
)
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.pairing.by_recording import RefRecordings
from medwer_engine.readers.pairing.sides import InputSide
from medwer_engine.readers.records import Transcript
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.textfile import shown_path
from medwer_engine.support.wording import counted

_SAMPLE_ROWS = 2_000
_SAMPLE_CHARS = 2_000
_BLOCK_ROWS = 2_000


class MarkupStripper:
    """Takes markup off a corpus's texts, in place, since systems share their lists."""

    def __init__(self, corpus: Corpus, keep_markup: bool) -> None:
        self._corpus = corpus
        self._keep = keep_markup
        self._ref_rows: set[int] = set()
        self._hyp_rows: list[set[int]] = []
        self._wholes: list[set[str]] = []

    def hypotheses(self, sides: list[InputSide], recorded: RefRecordings | None) -> None:
        """Strip each system's rows, or its whole recordings, and give it their turns."""
        for system, side in zip(self._corpus.systems, sides, strict=True):
            # A file that is named twice may give both sides one list.
            system.hyps = list(system.hyps)
            rows, wholes = set(), set()
            if recorded and side.is_whole:
                ids = recorded.scored_ids()
                texts = [text_of(system.whole[name]) for name in ids]
                given = {
                    at: t for at, t in side.transcripts_for(list(ids.values())).items() if texts[at]
                }
                known: dict[int, Recording] = {}
                changed = self._strip(side, list(ids), texts, given, known, {})
                for at, (name, text) in enumerate(zip(ids, texts, strict=True)):
                    system.whole[name] = known.get(at) or ([Segment(text)] if text else [])
                    if at in changed:
                        wholes.add(name)
            else:
                given = side.transcripts_for(self._corpus.ids)
                keys = self._corpus.ids
                rows = set(self._strip(side, keys, system.hyps, given, system.turns, system.fields))
            self._hyp_rows.append(rows)
            self._wholes.append(wholes)

    def references(self, side: InputSide) -> None:
        """Strip the references, give the corpus their turns, and move their keywords' spans."""
        corpus = self._corpus
        given = side.transcripts_for(corpus.ids)
        changed = self._strip(side, corpus.ids, corpus.refs, given, corpus.turns, corpus.fields)
        self._ref_rows = set(changed)
        for row, found in changed.items():
            if found:
                corpus.fields[row] = with_moved_spans(corpus.fields[row], found.moved)
        for system in corpus.systems:
            if system.refs is not corpus.refs:
                self._strip(side, corpus.ids, system.refs, given, {}, {})

    def count(self) -> None:
        """Count the pairs that had markup, and say so."""
        corpus = self._corpus
        for system, rows, names in zip(corpus.systems, self._hyp_rows, self._wholes, strict=True):
            rows |= self._ref_rows
            for name in system.whole:  # The protocol scores it as one pair.
                own = corpus.recordings[name]
                corpus.markup_pairs += name in names or not rows.isdisjoint(own)
                rows.difference_update(own)
            corpus.markup_pairs += len(rows)
        if corpus.markup_pairs:
            corpus.notices.append(
                Notice(
                    f"Speaker labels, times or other markup were taken off "
                    f"{counted(corpus.markup_pairs, 'pair')}, which is outside the protocol; "
                    "--keep-markup scores the text as written.",
                    Bearing.SCOPE,
                )
            )

    def _strip(
        self,
        side: InputSide,
        ids: Sequence[str],
        texts: list[str],
        given: dict[int, Transcript],
        known: MutableMapping[int, Recording],
        fields: Sequence[Fields] | dict[int, Fields],
    ) -> dict[int, Stripped | None]:
        """The rows that had markup, with what was done to those that still had it."""
        # Choosing among alternatives may have changed a text since it was read.
        given = {row: found for row, found in given.items() if found.text == texts[row]}
        rows = sorted({*given, *_rows_with_marks(texts)})
        # A longer text shows by itself who speaks in it.
        one_liners = {row for row in rows if row not in given and "\n" not in texts[row].strip()}
        names = set()
        if 2 * len(rows) >= len(texts):  # A table that labels its rows labels most of them.
            sample = (texts[row] for row in rows[:_SAMPLE_ROWS] if row in one_liners)
            names = speaker_names(text[:_SAMPLE_CHARS] for text in sample)
        changed: dict[int, Stripped | None] = {}
        for row in rows:
            transcript = given.get(row)
            turns = transcript.segments if transcript else [Segment(texts[row])]
            found = None if self._keep else strip_markup(turns, names if row in one_liners else ())
            if not self._keep and _may_hold_structure(left := found.turns if found else turns):
                _refuse_structure(side, [turn.text for turn in left], ids[row])
            if not found and not transcript:
                continue
            if found or (transcript and transcript.had_markup):
                changed[row] = found
            turns = found.turns if found else turns
            texts[row] = text_of(turns)
            own = fields.get(row, NO_FIELDS) if isinstance(fields, dict) else fields[row]
            turns = _described(turns, own)
            if len(turns) > 1 or any(turn != Segment(turn.text) for turn in turns):
                known[row] = turns
        first = [text[:_SAMPLE_CHARS] for text in texts[:_SAMPLE_ROWS]] if one_liners else []
        if not self._keep and sum(":" in text for text in first) > max(len(first) // 5, 2):
            _refuse_structure(side, first)
        self._note_titles(side, [found for found in changed.values() if found])
        return changed

    def _note_titles(self, side: InputSide, stripped: list[Stripped]) -> None:
        path = shown_path(side.table.path)
        if lines := sum(found.dropped for found in stripped):
            text = f"left out {counted(lines, 'line')} of title or footer around the turns."
            self._corpus.notices.append(Notice(text, Bearing.SCOPE, path))
        if prefaces := sum(found.has_preface for found in stripped):
            text = (
                f"in {counted(prefaces, 'text')}, what stands above the first turn is scored as "
                "speech; delete it if it is a title."
            )
            self._corpus.notices.append(Notice(text, Bearing.MISLEADING, path))


def _may_hold_structure(turns: Recording) -> bool:
    return len(turns) > 2 or any(
        may_have_layout(text) or "\\" in text or max(map(text.count, ":\n")) > 2
        for text, *_ in turns
    )


def _refuse_structure(side: InputSide, lines: list[str], key: str | None = None) -> None:
    """`lines` are the turns of the text with this key, or else rows."""
    from medwer_engine.readers.pairing.leftover_structure import leftover_structure

    if cause := leftover_structure("\n".join(lines), is_one_text=key is not None):
        where = side.where(side.ids.index(key)) if key in side.ids else shown_path(side.table.path)
        raise InputError(
            f"{where}: the text still has {cause}, which would be scored as speech; take them "
            "out, or export it as captions or plain text. Only if they were spoken, "
            "give --keep-markup"
        )


def _rows_with_marks(texts: list[str]) -> Iterator[int]:
    for start in range(0, len(texts), _BLOCK_ROWS):
        block = texts[start : start + _BLOCK_ROWS]
        # Few blocks have more than one of these, and a search for one sign is quick.
        signs = filter("".join(block).__contains__, MARK_SIGNS + "\n\\")
        rows = {row for sign in signs for row, text in enumerate(block, start) if sign in text}
        yield from (row for row in sorted(rows) if _may_hold_markup(texts[row]))


def _may_hold_markup(text: str) -> bool:
    return may_hold_marks(text) or "\n" in text or "\\" in text


def _described(turns: Recording, fields: Fields) -> Recording:
    """What the row's fields say holds where its text says nothing."""
    if not fields:
        return turns
    row = TurnFields(fields).turn("", fields)
    if all(turn.start is None for turn in turns):
        turns = [turn._replace(start=row.start, end=row.end) for turn in turns]
    return [turn._replace(speaker=turn.speaker or row.speaker) for turn in turns]

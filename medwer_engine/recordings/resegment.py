"""Resegmentation: cuts a whole hypothesis into the turns of its reference.

Every word lands in exactly one turn, and overlapping turns may take theirs in any order:

>>> ref = [Segment("I cough at night.", "patient", 0, 4), Segment("I see.", "doctor", 1, 2)]
>>> hyp = "I cough. I see. At night."
>>> turns, _ = Resegmenter(ref).resegment([Segment(hyp)])
>>> [[hyp[start:end] for _, start, end in pieces] for pieces in turns]
[['I cough.', 'At night.'], ['I see.']]
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.segment import Recording, Segment, part_of, text_of
from medwer_engine.recordings.matching import Position, SpeakerMap, match_words
from medwer_engine.recordings.rows import Piece
from medwer_engine.recordings.speakers import MOST_SPEAKERS, closest_streams
from medwer_engine.recordings.words import SENTENCE_ENDS, TurnOrder, WordSequence
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.spans import Range
from medwer_engine.support.wording import counted
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches

_SPEED = 3
"""How many times as fast as the full analysis this is."""
_BLOCK_SHARE = 3
"""A hypothesis in blocks changes speaker at most a third as often as the reference."""


class Resegmenter:
    """One reference recording, prepared once for all systems."""

    def __init__(self, turns: Recording) -> None:
        self._turns, self._order = turns, TurnOrder(turns)
        self.has_overlap = any(self._order.overlaps)

    @cached_property
    def _words(self) -> WordSequence:
        return WordSequence(self._turns)

    def may_be_in_blocks(self, hyp: Recording) -> bool:
        """Whether the labels change so seldom that each speaker's words may come together."""
        speakers = {turn.speaker for turn in hyp}
        most = max(len(speakers), _speaker_runs(self._turns) // _BLOCK_SHARE)
        return len(speakers) > 1 and _speaker_runs(self._turns) > _speaker_runs(hyp) <= most

    def resegment(self, turns: Recording) -> tuple[list[list[Piece]], bool]:
        """Each reference turn's pieces of these turns, and whether they are a block a speaker."""
        ref, hyp = self._words, WordSequence(turns)
        speakers = _map_speakers(ref, hyp)
        in_blocks = bool(speakers) and self.may_be_in_blocks(turns) and _fits_better_apart(ref, hyp)
        positions = match_words(ref, self._order, hyp, speakers, in_blocks)
        return list(map(hyp.pieces, _runs(hyp, positions, len(self._turns), in_blocks))), in_blocks


def _speaker_runs(turns: Recording) -> int:
    return len(list(groupby(turn.speaker for turn in turns)))


def _streams(words: WordSequence) -> dict[str | None, list[str]]:
    return {name: [words.keys[at] for at in own] for name, own in words.by_speaker().items()}


def _map_speakers(ref: WordSequence, hyp: WordSequence) -> SpeakerMap:
    if not all(1 < len({t.speaker for t in side.turns}) <= MOST_SPEAKERS for side in (hyp, ref)):
        return {}
    named = [{name: keys for name, keys in _streams(side).items() if name} for side in (ref, hyp)]
    return {label: name for name, label in closest_streams(*named) if name and label}


def _fits_better_apart(ref: WordSequence, hyp: WordSequence) -> bool:
    apart = sum(LCSseq.similarity(ref.keys, keys) for keys in _streams(hyp).values())
    return apart > LCSseq.similarity(ref.keys, hyp.keys)


def _runs(
    hyp: WordSequence, positions: list[Position], turns: int, in_blocks: bool
) -> list[list[Range]]:
    """Each turn's ranges of chunks. A filler goes with its sentence."""
    cuts = [
        at
        for at, (before, here) in enumerate(pairwise(positions), 1)
        # Another block's words may belong between two of a block's.
        if before[0] != here[0] or (in_blocks and not 0 <= here[1] - before[1] <= 1)
    ]
    edges = [0, *(_first_chunk(hyp, at) for at in cuts), len(hyp.chunks)]
    firsts = [positions[at] for at in [0, *cuts]] if positions else [(0, 0)]
    parts = list(zip(firsts, pairwise(edges), strict=True))
    runs: list[list[Range]] = [[] for _ in range(turns)]
    for (turn, _), (start, stop) in sorted(parts) if in_blocks else parts:
        own = runs[turn]
        own.append((own.pop()[0] if own and own[-1][1] == start else start, stop))
    return runs


def _first_chunk(hyp: WordSequence, at: int) -> int:
    """The chunk where a turn starts whose first word is at `at`."""
    for edge in range(hyp.chunk_of[at], hyp.chunk_of[at - 1], -1):
        is_new_turn = hyp.chunk_turns[edge - 1] != hyp.chunk_turns[edge]
        if is_new_turn or hyp.chunks[edge - 1].endswith(SENTENCE_ENDS):
            return edge
    return hyp.chunk_of[at - 1] + 1


class _Job(NamedTuple):
    name: str
    rows: Sequence[int]
    said: list[Recording]
    """The reference's turns, row by row."""
    heard: dict[int, Recording]
    """By system."""


_Result = dict[int, tuple[list[list[Segment]], bool]]
"""By system: each row's turns, and whether they came in a block a speaker."""


def resegment_corpus(corpus: Corpus, jobs: int = 1) -> Corpus:
    """Fills the rows from the hypotheses that came whole, which `System.whole` keeps as well."""
    work = list(_jobs(corpus))
    cuts = batches(
        (sum(len(t.text) for own in job.heard.values() for t in own) for job in work), _SPEED
    )
    tasks = (work[cut] for cut in cuts)
    in_blocks = [0] * len(corpus.systems)
    with closing(run_batches(_resegment_batch, tasks, jobs_worth_starting(jobs, cuts))) as results:
        for job, result in zip(work, chain.from_iterable(results), strict=True):
            for number, (rows, was_in_blocks) in result.items():
                in_blocks[number] += was_in_blocks
                _fill(corpus.systems[number], job, job.heard[number], rows)
    corpus.notices += [
        Notice(
            f"WER and medical-WER mean little for {system.name}: "
            f"{counted(count, 'recording')} came as a block for each speaker, and they take the "
            "blocks in that order. Read cpWER and semWER instead.",
            Bearing.MISLEADING,
        )
        for system, count in zip(corpus.systems, in_blocks, strict=True)
        if count
    ]
    return corpus


def _turns_or_text(turns: Recording | None, text: str) -> Recording:
    """A row's turns, or its text as one."""
    return turns if turns and (len(turns) > 1 or turns[0].text == text) else [Segment(text)]


def _jobs(corpus: Corpus) -> Iterator[_Job]:
    systems = list(enumerate(corpus.systems))
    for name, rows in corpus.recordings.items():
        if heard := {n: system.whole[name] for n, system in systems if name in system.whole}:
            by_row = [_turns_or_text(corpus.turns.get(row), corpus.refs[row]) for row in rows]
            yield _Job(name, rows, by_row, heard)
    # A row that is a recording of its own needs its words put in order only where speech overlaps.
    grouped = {row for rows in corpus.recordings.values() for row in rows}
    for row in corpus.turns if len(grouped) < len(corpus) else ():
        if row not in grouped and len(said := corpus.turns[row]) > 1:
            resegmenter = Resegmenter(said)
            heard = {
                n: turns
                for n, system in systems
                if (turns := _turns_or_text(system.turns.get(row), system.hyps[row]))
                and (resegmenter.has_overlap or resegmenter.may_be_in_blocks(turns))
            }
            if heard:
                yield _Job(corpus.ids[row], [row], [said], heard)


def _resegment_batch(jobs: Sequence[_Job]) -> list[_Result]:
    results: list[_Result] = [{} for _ in jobs]
    for job, result in zip(jobs, results, strict=True):
        resegmenter = Resegmenter(list(chain.from_iterable(job.said)))
        for number, heard in job.heard.items():
            pieces, in_blocks = resegmenter.resegment(heard)
            by_turn = iter(pieces)
            rows = [
                [_cut(heard[n], start, end) for _ in turns for n, start, end in next(by_turn)]
                for turns in job.said
            ]
            result[number] = rows, in_blocks
    return results


def _cut(turn: Segment, start: int, end: int) -> Segment:
    """The whole turn's times would be far too wide for a piece whose words have none."""
    if end - start == len(turn.text):
        return turn
    part = part_of(turn, (start, end))
    times = (part.words[0].start, part.words[-1].end) if part.words else (None, None)
    return part._replace(start=times[0], end=times[1])


def _fill(system: System, job: _Job, whole: Recording, rows: list[list[Segment]]) -> None:
    if job.name not in system.whole and text_of(rows[0]).split() == text_of(whole).split():
        return  # It was in order already, and stays as it was written.
    system.whole[job.name] = whole
    for row, turns in zip(job.rows, rows, strict=True):
        system.hyps[row], system.turns[row] = text_of(turns), turns

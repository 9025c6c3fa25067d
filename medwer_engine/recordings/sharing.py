"""Fills a corpus's rows from the hypotheses that came as whole recordings."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from medwer_engine.corpus.corpus import Corpus, System
from medwer_engine.corpus.segment import Recording, Segment, part_of, text_of
from medwer_engine.recordings.dealing import Dealer
from medwer_engine.recordings.words import Piece
from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches

_SPEED = 3
"""How many times as fast as the full analysis this is."""


class _Job(NamedTuple):
    name: str
    rows: Sequence[int]
    said: list[Recording]
    """The reference's turns, row by row."""
    heard: dict[int, Recording]
    """By system."""


_Dealt = dict[int, tuple[list[list[Segment]], bool]]
"""By system: each row's turns, and whether they came in a block a speaker."""


def share_out(corpus: Corpus, jobs: int = 1) -> Corpus:
    """Gives each turn of the reference its words. `System.whole` keeps them as they came."""
    work = list(_jobs(corpus))
    cuts = batches(
        (sum(len(t.text) for own in job.heard.values() for t in own) for job in work), _SPEED
    )
    tasks = (work[cut] for cut in cuts)
    in_blocks = [0] * len(corpus.systems)
    with closing(run_batches(_deal_batch, tasks, jobs_worth_starting(jobs, cuts))) as results:
        for job, dealt in zip(work, (one for batch in results for one in batch), strict=True):
            for number, (rows, was_in_blocks) in dealt.items():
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
            yield _Job(
                name,
                rows,
                [_turns_or_text(corpus.turns.get(r), corpus.refs[r]) for r in rows],
                heard,
            )
    # A row that is a recording of its own needs its words put in order only where speech overlaps.
    grouped = {row for rows in corpus.recordings.values() for row in rows}
    for row in corpus.turns if len(grouped) < len(corpus) else ():
        if row not in grouped and len(said := corpus.turns[row]) > 1:
            dealer = Dealer(said)
            heard = {
                n: turns
                for n, system in systems
                if (turns := _turns_or_text(system.turns.get(row), system.hyps[row]))
                and (dealer.has_overlap or dealer.may_be_in_blocks(turns))
            }
            if heard:
                yield _Job(corpus.ids[row], [row], [said], heard)


def _deal_batch(jobs: Sequence[_Job]) -> list[_Dealt]:
    return list(map(_deal, jobs))


def _deal(job: _Job) -> _Dealt:
    dealer = Dealer([turn for turns in job.said for turn in turns])
    dealt = {}
    for number, heard in job.heard.items():
        pieces, in_blocks = dealer.deal(heard)
        by_turn = iter(pieces)
        rows = [
            [_cut(heard[piece.turn], piece) for _ in turns for piece in next(by_turn)]
            for turns in job.said
        ]
        dealt[number] = rows, in_blocks
    return dealt


def _cut(turn: Segment, piece: Piece) -> Segment:
    """The whole turn's times would be far too wide for a piece whose words have none."""
    if piece.end - piece.start == len(turn.text):
        return turn
    part = part_of(turn, (piece.start, piece.end))
    start, end = (part.words[0].start, part.words[-1].end) if part.words else (None, None)
    return part._replace(start=start, end=end)


def _fill(system: System, job: _Job, whole: Recording, rows: list[list[Segment]]) -> None:
    if job.name not in system.whole and text_of(rows[0]).split() == text_of(whole).split():
        return  # It was in order already, and stays as it was written.
    system.whole[job.name] = whole
    for row, turns in zip(job.rows, rows, strict=True):
        system.hyps[row], system.turns[row] = text_of(turns), turns

"""A corpus without references: the systems' vote takes their place."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from medwer_engine.corpus.corpus import NO_FIELDS, Corpus, Draft, Fields, System
from medwer_engine.corpus.fields import PATH_FIELDS, TurnFields
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.errors import InputError
from medwer_engine.evaluation.analysis import analyzer_for
from medwer_engine.evaluation.evaluation import Evaluation, system_number
from medwer_engine.evaluation.pipeline import TextPair
from medwer_engine.evaluation.vote import vote
from medwer_engine.readers import ReadOptions, pair_inputs
from medwer_engine.recordings.corpora import cut_into_rows
from medwer_engine.settings import Settings
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches

_SPEED = 2
"""How many times as fast as the full analysis a vote is."""


def read_draft(
    files: Sequence[str | Path],
    options: ReadOptions | None = None,
    settings: Settings | None = None,
    jobs: int = 1,
    leave_out: Sequence[str] = (),
) -> Corpus:
    """Read systems' hypotheses, and vote their references. Those in `leave_out` have no vote."""
    options = replace(options or ReadOptions(), has_references=False)
    corpus = _by_recording(pair_inputs(files, options))
    corpus.draft = Draft()
    voters = choose_voters(corpus, leave_out)
    corpus.fields = [_shared_fields(corpus, row) for row in range(len(corpus))]
    corpus.refs[:] = corpus.systems[max(voters, key=partial(_size, corpus))].hyps
    units = Evaluation(corpus, settings := settings or Settings()).units
    rows = [units.texts(row, voters) for row in range(len(corpus))]
    cuts = batches((sum(len(pair.hyp) for pair in pairs) for pairs in rows), _SPEED)
    work, tasks = partial(_vote_batch, settings), (rows[cut] for cut in cuts)
    corpus.turns = {}
    with closing(run_batches(work, tasks, jobs_worth_starting(jobs, cuts))) as results:
        for row, turns in enumerate(chain.from_iterable(results)):
            corpus.refs[row] = text_of(turns)
            if turns and turns != [Segment(corpus.refs[row])]:
                corpus.turns[row] = [turn._replace(confidence=None) for turn in turns]
    return cut_into_rows(corpus, jobs)


def choose_voters(corpus: Corpus, leave_out: Sequence[str]) -> list[int]:
    """Takes these systems' votes away, and gives the numbers of the others."""
    if corpus.draft is None:
        raise InputError("--leave-out is for a draft, and these systems have references")
    names = [system.name for system in corpus.systems]
    corpus.draft.left_out = [names[system_number(names, name)] for name in leave_out]
    voters = corpus.draft.voters(names)
    if len(voters) < 2:
        raise InputError(
            "without references, at least two systems must vote; "
            "give another with --hyps, or the references with --refs"
        )
    return voters


def _vote_batch(settings: Settings, rows: Sequence[Sequence[TextPair]]) -> list[Recording]:
    analyzer, drafts = analyzer_for(settings), []
    for pairs in rows:
        texts = [pair.hyp for pair in pairs]
        *others, longest = sorted(texts, key=lambda text: (len(text), text))
        pipeline = analyzer.pipeline_for(pairs[0]._replace(ref=longest, hyp=" ".join(others)))
        drafts.append(vote(pipeline, texts, [pair.hyp_turns for pair in pairs]))
    return drafts


def _size(corpus: Corpus, system: int) -> int:
    return sum(map(len, corpus.systems[system].hyps))


def _by_recording(corpus: Corpus) -> Corpus:
    """Where the systems are cut differently, each recording becomes one row."""
    whole = {name for system in corpus.systems for name in system.whole}
    if not whole:
        return corpus
    groups = {rows[0]: (name, rows) for name, rows in corpus.recordings.items() if name in whole}
    grouped = {row for _, rows in groups.values() for row in rows}
    groups |= {row: (corpus.ids[row], [row]) for row in range(len(corpus)) if row not in grouped}
    names, members = zip(*(groups[first] for first in sorted(groups)), strict=True)
    refs, systems = [""] * len(names), []
    for old in corpus.systems:
        turns = [
            old.whole[name] if name in old.whole else _turns_of(old, rows)
            for name, rows in zip(names, members, strict=True)
        ]
        systems.append(
            System(old.name, list(map(text_of, turns)), refs, {}, dict(enumerate(turns)))
        )
    return replace(
        corpus,
        ids=list(names),
        refs=refs,
        fields=[NO_FIELDS] * len(names),
        systems=systems,
        turns={},
        recordings={},
        recording_field=None,
    )


def _turns_of(system: System, rows: Sequence[int]) -> Recording:
    turns = (system.turns.get(row) or [Segment(system.hyps[row])] for row in rows)
    return [turn for turn in chain.from_iterable(turns) if turn.text]


def _shared_fields(corpus: Corpus, row: int) -> Fields:
    """The stand-in's fields that are true of the speech, and not only of its own system."""
    fields = corpus.fields[row]
    if not fields:
        return fields
    of_the_turn = TurnFields(fields)
    structure = (corpus.recording_field, of_the_turn.start, of_the_turn.end, *PATH_FIELDS)
    own = [system.fields.get(row, NO_FIELDS) for system in corpus.systems]
    return {
        name: value
        for name, value in fields.items()
        if name in structure or all(theirs.get(name) == value for theirs in own)
    }

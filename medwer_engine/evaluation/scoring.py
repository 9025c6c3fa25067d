"""Scores a corpus a batch at a time: at once, in stages, or again under other equivalences."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from medwer_engine.corpus.corpus import Corpus, Fields, System
from medwer_engine.corpus.structure import add_structure
from medwer_engine.errors import InputError, checked_texts
from medwer_engine.evaluation.batch import score_batch
from medwer_engine.evaluation.drafts import Drafts
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.settings import Settings
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches


def evaluate(
    corpus: Corpus,
    settings: Settings | None = None,
    jobs: int = 1,
    on_progress: Callable[[int], object] = int,
    *,
    drafts: Drafts[Any] | None = None,
) -> Evaluation:
    """Scores every pair. `on_progress` hears how many rows are done, and may raise to stop."""
    evaluation, done = Evaluation(corpus, settings or Settings()), 0
    with closing(score_units(evaluation, evaluation.units.every(), jobs, drafts)) as scored:
        for rows in scored:
            on_progress(done := done + len(rows))
    return evaluation


def score_units(
    evaluation: Evaluation, chosen: Sequence[int], jobs: int, drafts: Drafts[Any] | None = None
) -> Generator[list[int], None, None]:
    """Fills in the scores of these units, and yields the rows of each batch once it is in."""
    units, systems = evaluation.units, range(len(evaluation.names))
    cuts = batches(units.sizes(chosen))
    tasks = ([units.task(unit, n) for unit in chosen[cut] for n in systems] for cut in cuts)
    work = partial(
        score_batch, evaluation.settings, len(systems), describe=drafts.describe if drafts else None
    )
    with closing(run_batches(work, tasks, jobs_worth_starting(jobs, cuts))) as results:
        for cut, result in zip(cuts, results, strict=True):
            rows = list(units.rows_of(chosen[cut]))
            for system, batch in enumerate(result):
                evaluation.scores[system].fill(rows, batch)
                if drafts:
                    drafts.add(system, rows, batch.drafts)
            yield rows


def analyze_corpus(
    refs: Sequence[str],
    hyps: Sequence[str] | Mapping[str, Sequence[str]],
    fields: Sequence[Fields] | None = None,
    settings: Settings | None = None,
    jobs: int = 1,
) -> Evaluation:
    """`evaluate` for texts in memory. `hyps` is one system's list, or a list for each name."""
    named = hyps if isinstance(hyps, Mapping) else {"hyps": hyps}
    references = checked_texts(refs, "refs")
    systems = [
        System(name, checked_texts(texts, f"hyps[{name!r}]" if named is hyps else name), references)
        for name, texts in named.items()
    ]
    rows: list[Fields] = [{}] * len(refs) if fields is None else list(fields)
    if any(len(column) != len(refs) for column in (rows, *named.values())):
        raise InputError("references, hypotheses and fields must be equally long")
    ids = [str(number) for number in range(1, len(refs) + 1)]
    corpus = Corpus(ids, references, rows, systems)
    add_structure(corpus)
    return evaluate(corpus, settings, jobs)

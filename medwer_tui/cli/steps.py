"""The steps that most commands begin with: reading and scoring, each under a progress bar."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from medwer_engine.support.notices import Notice
from medwer_tui.cli.streams import progress, say
from medwer_tui.job import Job

if TYPE_CHECKING:
    from medwer_engine.corpus.corpus import Corpus
    from medwer_engine.evaluation.evaluation import Evaluation
    from medwer_engine.evaluation.scoring import Spool
    from medwer_engine.review import Review
    from medwer_engine.settings import Settings

    Inputs = tuple[Corpus, Settings, Review]
    Scored = tuple[Evaluation, Review]


def run_notices(evaluation: "Evaluation", review: "Review") -> list[Notice]:
    """What to say of a run: its own notices, then those of orphaned judgements."""
    from medwer_engine.review import orphan_notices

    return [*evaluation.notices(), *orphan_notices(review.orphans())]


def read_and_score(job: Job, output: Path | None, suffixes: tuple[str, ...]) -> "Scored":
    """`read_inputs`, then `score_inputs`."""
    return score_inputs(job, read_inputs(job, output, suffixes))


def read_inputs(job: Job, output: Path | None, suffixes: tuple[str, ...]) -> "Inputs":
    """Reads the inputs, and refuses an output that is one of them or has none of the suffixes."""
    from medwer_engine.query.syntax import check_finished

    check_finished(job.where)
    with progress("Reading"):
        corpus, settings, review = job.read_all()
    if output:
        job.check_output(output, suffixes, corpus.sources)
    if job.review and not review.path.exists():
        say(f"There is no review at {job.review} yet, so no verdict is counted.")
    return corpus, settings, review


def score_inputs(job: Job, inputs: "Inputs", spool: "Spool[Any] | None" = None) -> "Scored":
    """Scores every pair, with the review applied."""
    from medwer_engine.evaluation.scoring import evaluate

    corpus, settings, review = inputs
    with progress("Scoring", len(corpus)) as on_progress:
        evaluation = evaluate(corpus, settings, job.jobs, on_progress, spool=spool)
        return review.apply(evaluation, job.jobs, spool).evaluation, review

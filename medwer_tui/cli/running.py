"""The steps that commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medwer_engine.support.notices import Notice
from medwer_tui.cli.streams import say
from medwer_tui.job import Job

if TYPE_CHECKING:
    from medwer_engine.corpus.corpus import Corpus
    from medwer_engine.evaluation.drafts import Drafts
    from medwer_engine.evaluation.evaluation import Evaluation
    from medwer_engine.review import Review
    from medwer_engine.settings import Settings

    Opened = tuple[Corpus, Settings, Review]
    Scored = tuple[Evaluation, Review]


def notices_of(evaluation: "Evaluation", review: "Review") -> list[Notice]:
    from medwer_engine.review import orphan_notices

    return [*evaluation.notices(), *orphan_notices(review.orphans())]


def evaluated(job: Job, output: Path | None, suffixes: tuple[str, ...]) -> "Scored":
    return scored(job, opened(job, output, suffixes))


def opened(job: Job, output: Path | None, suffixes: tuple[str, ...]) -> "Opened":
    from medwer_engine.query.syntax import check_finished

    check_finished(job.where)
    with progress("Reading"):
        corpus, settings, review = job.read_all()
    if output:
        job.check_output(output, suffixes, corpus.sources)
    if job.review and not review.path.exists():
        say(f"There is no review at {job.review} yet, so no verdict is counted.")
    return corpus, settings, review


def scored(job: Job, inputs: "Opened", drafts: "Drafts[Any] | None" = None) -> "Scored":
    from medwer_engine.evaluation.scoring import evaluate

    corpus, settings, review = inputs
    with progress("Scoring", len(corpus)) as on_progress:
        evaluation = evaluate(corpus, settings, job.jobs, on_progress, drafts=drafts)
    return review.over(evaluation).evaluation, review


@contextmanager
def progress(
    what: str, total: int | None = None, hidden: bool = False
) -> Iterator[Callable[[int], object]]:
    """A bar, where stderr is a terminal."""
    if hidden or not sys.stderr.isatty():
        yield int
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        # It pulses until the first part is done, which for one long recording is the whole.
        task = bar.add_task(what, total=None)
        yield lambda done: bar.update(task, completed=done, total=total)


def is_shown(output: Path | None) -> bool:
    """Whether the output itself runs down a terminal, where a bar would be in its way."""
    return output is None and sys.stdout.isatty()


def emit(text: str, output: Path | None) -> None:
    from medwer_engine.support.output_file import write_file

    if output is None:
        sys.stdout.write(text)
    else:
        write_file(output, text)

"""Writes chosen rows, in the format that a file's name asks for."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO, TypeVar

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.drafts import Drafts
from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.evaluation.pair_analysis import PairAnalysis
from medwer_engine.records.rows import export_records, packed_record
from medwer_engine.review import Review
from medwer_engine.support.output_file import replace_file
from medwer_tui.report.aligned_export import export_document
from medwer_tui.report.csv_export import write_csv
from medwer_tui.report.html import as_html, html_line, html_passage
from medwer_tui.report.markdown import as_markdown, markdown_line, markdown_passage
from medwer_tui.report.passages import excerpt, with_context
from medwer_tui.report.rows import write_jsonl

Row = TypeVar("Row")

_ROWS_A_STEP = 100
_DESCRIBERS: dict[str, Callable[[PairAnalysis], Any]] = {
    ".jsonl": packed_record,
    ".html": partial(excerpt, True, html_line),
    ".md": partial(excerpt, True, markdown_line),
}
_WRITERS = {".html": (html_passage, as_html), ".md": (markdown_passage, as_markdown)}


@contextmanager
def drafts_for(path: Path | None, corpus: Corpus) -> Iterator[Drafts[Any] | None]:
    """For an export of every row. They wait beside the output, where their text may be."""
    if path is None or (describe := _DESCRIBERS.get(path.suffix.lower())) is None:
        yield None
        return
    with TemporaryFile(dir=path.resolve().parent) as file:
        yield Drafts(corpus, describe, file)


def write_export(
    path: Path | None,
    evaluation: Evaluation,
    places: Sequence[Place],
    review: Review,
    jobs: int,
    on_progress: Callable[[int], object] = int,
    drafts: Drafts[Any] | None = None,
) -> None:
    """Without a path, as JSON Lines to stdout. `on_progress` hears how many rows are done."""
    suffix = path.suffix.lower() if path else ".jsonl"
    stream: TextIO
    with replace_file(path) if path else nullcontext(sys.stdout) as stream:
        if suffix == ".csv":
            write_csv(evaluation, _followed(places, on_progress), review, stream)
            return
        describe = _DESCRIBERS[suffix]
        results = drafts.read(places) if drafts else evaluation.map_pairs(describe, places, jobs)
        with closing(results):
            described = _followed(results, on_progress)
            if path is None or suffix == ".jsonl":
                write_jsonl(export_records(evaluation, places, review, described), stream)
                return
            write_passage, write_document = _WRITERS[suffix]
            written = map(
                write_passage, with_context(evaluation, places, review, described, describe)
            )
            document = export_document(evaluation, places, written, path.resolve().parent)
            stream.writelines(write_document(document))


def _followed(rows: Iterable[Row], on_progress: Callable[[int], object]) -> Iterator[Row]:
    for done, row in enumerate(rows):
        if not done % _ROWS_A_STEP:
            on_progress(done)
        yield row

"""Exported rows as a document to read, highest risk first, in memory that does not grow."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from medwer_engine.evaluation.evaluation import Evaluation, Place
from medwer_engine.support.wording import counted
from medwer_tui.report.method import CAUTION, notice_lines, settings_lines
from medwer_tui.report.outline import Block, Document, Section
from medwer_tui.report.passages import LEGEND
from medwer_tui.view.blocks import Prose


def export_document(
    evaluation: Evaluation, places: Sequence[Place], written: Iterable[str], folder: Path
) -> Document:
    """`written` holds each place's passage, in the document's format."""
    settings = evaluation.provenance()
    notices = notice_lines(evaluation.notices())
    risks = np.fromiter((evaluation.scores[system].risk[row] for system, row in places), float)
    ranked = _reordered(written, np.argsort(-risks, kind="stable"), folder)
    rows: Iterable[Block | str] = chain([Prose("", notices)] * bool(notices), ranked)
    method = Prose("", [[(line, "muted")] for line in settings_lines(settings)])
    return Document(
        "Speech recognition errors",
        f"{', '.join(evaluation.names)} · {counted(len(places), 'row')}",
        [
            Section(f"{evaluation.row_noun.capitalize()}s", rows, f"Highest risk first. {LEGEND}"),
            Section("Method", [method], CAUTION),
        ],
    )


def _reordered(texts: Iterable[str], order: Iterable[int], folder: Path) -> Iterator[str]:
    """A recording is analysed once, so its rows wait in a nameless file beside the output."""
    with TemporaryFile(dir=folder) as draft:
        ends = array("q", [0])
        for text in texts:
            ends.append(ends[-1] + draft.write(text.encode()))
        for at in order:
            draft.seek(ends[at])
            yield draft.read(ends[at + 1] - ends[at]).decode()

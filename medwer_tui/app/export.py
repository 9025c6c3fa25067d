"""The export dialogs: what to write, and where."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from textual.widget import Widget

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Place, Shortlist
from medwer_engine.records import reference_records
from medwer_engine.review.sample import USUAL_SIZE, Sample
from medwer_engine.stats.keyterms import keyterms, write_keyterms
from medwer_engine.support.wording import counted
from medwer_tui.app.scene import Scene
from medwer_tui.app.widgets.base import toast
from medwer_tui.app.widgets.dialogs import Menu, Prompt
from medwer_tui.job import (
    EXPORT_SUFFIXES,
    FINDING_SUFFIXES,
    JUNIT_SUFFIX,
    KEYTERM_SUFFIXES,
    ORPHAN_SUFFIXES,
    REFERENCE_SUFFIXES,
    REPORT_SUFFIXES,
    RULE_SUFFIXES,
    Job,
)
from medwer_tui.report.outputs import (
    findings_where,
    summarize_where,
    write_findings,
    write_orphans,
    write_records,
    write_report,
    write_rules,
)
from medwer_tui.report.place_sheet import write_places
from medwer_tui.report.row_export import write_export


class Offer(NamedTuple):
    """Something that can be exported, with its default file name and its formats."""

    label: str
    stem: str
    suffixes: tuple[str, ...]
    write: Callable[[Path], object] | None
    """None when there is nothing to write."""


async def export(widget: Widget, job: Job, scene: Scene) -> None:
    """Asks what to export and where. `scene` holds only the systems that are compared."""
    offers = _offers(job, scene)
    title = f"Export, for the {len(scene.running)} shortlisted systems" if scene.whole else "Export"
    choice = await widget.app.push_screen_wait(Menu(title, [offer.label for offer in offers]))
    if choice is not None:
        await write_offer(widget, job, scene, offers[choice])


async def write_offer(widget: Widget, job: Job, scene: Scene, offer: Offer) -> None:
    """Asks for a path until the offer is written there, or the user cancels."""
    ask = widget.app.push_screen_wait
    label, stem, suffixes, write = offer
    if write is None:
        toast(widget, "There is nothing of that kind to export yet.", warning=True)
        return
    typed: str | None = _unused_name(stem, suffixes[0])
    about = f"This writes {label}. The ending chooses the format: {' '.join(suffixes)}"
    while typed := await ask(Prompt("Export to", typed or "", about, replace=True)):
        try:
            path = Path(os.path.expanduser(typed))  # noqa: PTH111  Path's raises on ~nobody.
            job.check_output(path, suffixes, scene.evaluation.corpus.sources)
            if path.exists() and await ask(Menu(f"{path} exists", ["keep it", "replace it"])) != 1:
                continue
            toast(widget, f"Writing {path}…")
            # Quitting waits for this thread, so no half-written file stays behind.
            await asyncio.to_thread(write, path)
        except InputError as error:
            about = str(error)
        else:
            toast(widget, f"Wrote {path.absolute()}")
            return


def _offers(job: Job, scene: Scene) -> list[Offer]:
    evaluation, review = scene.evaluation, scene.review
    marks = sorted(
        (row, system, mark)
        for system, own in enumerate(scene.standing.marks)
        for row, mark in dict(own).items()
    )
    flagged = [(system, row) for row, system, mark in marks if mark.flagged]
    marked = [(system, row) for row, system, mark in marks if not mark.is_blank]
    listed = scene.rows

    def rows(label: str, stem: str, size: int, places: Callable[[], list[Place]]) -> Offer:
        def write(path: Path) -> None:
            write_export(path, evaluation, places(), review, job.jobs)

        return Offer(
            f"{label} ({counted(size, 'row')})", stem, EXPORT_SUFFIXES, write if size else None
        )

    def report(path: Path) -> None:
        # A shortlist must not drop the baseline, or a system that fails, from the gates.
        whole = (
            evaluation.whole if isinstance(evaluation, Shortlist) and job.fail_if else evaluation
        )
        summary, mask = summarize_where(whole, review, "", scene.group_by, job.study, job.fail_if)
        if whole is not evaluation:
            listed, mask = summarize_where(evaluation, review, "", scene.group_by, job.study)
            summary = replace(listed, gates=summary.gates)
        write_report(path, evaluation, replace(summary, in_order=job.in_order), review, mask)

    def findings(blind: bool, path: Path) -> None:
        # As on the screen, is:new and its like compare with the baseline that was chosen.
        chosen = findings_where(evaluation, review, scene.query, scene.before)
        write_findings(path, scene.standing, chosen, blind, job.jobs)

    def sample(path: Path) -> None:
        drawn = Sample(scene.standing)
        chosen = list(map(drawn.mask, range(len(evaluation.names))))
        write_findings(path, scene.standing, chosen, True, job.jobs, sample=drawn)

    def references(path: Path) -> None:
        write_records(path, reference_records(scene.standing))

    which = "the filtered findings" if scene.query else "critical and major findings"
    corrections = counted(sum(map(len, list(scene.standing.corrections.values()))), "correction")
    orphans = len(review.orphans())
    places = partial(
        write_places, standing=(scene.whole or scene).standing, clips=None, jobs=job.jobs
    )
    sheet = Offer("the places where the systems differ", "places", FINDING_SUFFIXES, places)
    return [
        rows("flagged rows", "flagged", len(flagged), flagged.copy),
        rows("rows with a flag, verdict or note", "reviewed", len(marked), marked.copy),
        rows(
            f"{'the filtered' if scene.query else 'all'} rows of {scene.name}",
            "rows",
            len(listed),
            lambda: [(scene.system, row) for row in listed.tolist()],
        ),
        Offer(
            "the report to sign, on all rows, with your verdicts",
            "report",
            (*REPORT_SUFFIXES, JUNIT_SUFFIX) if job.fail_if else REPORT_SUFFIXES,
            report,
        ),
        Offer(
            f"wordings accepted as the same, for --glm ({len(review.rules):,})",
            "equivalences",
            RULE_SUFFIXES,
            partial(write_rules, rules=review.rules) if review.rules else None,
        ),
        Offer(f"{which}, of every system", "findings", FINDING_SUFFIXES, partial(findings, False)),
        Offer(
            "those findings for a second reviewer, without verdicts",
            "sheet",
            FINDING_SUFFIXES,
            partial(findings, True),
        ),
        Offer(f"the references ({corrections})", "references", REFERENCE_SUFFIXES, references),
        Offer(
            f"judgements whose row or finding is gone ({orphans:,})",
            "orphaned",
            ORPHAN_SUFFIXES,
            partial(write_orphans, review=review) if orphans else None,
        ),
        keyterms_offer(job, scene),
        Offer(f"{USUAL_SIZE} random errors to judge", "sample", FINDING_SUFFIXES, sample),
        *([sheet] if scene.is_draft else []),
    ]


def keyterms_offer(job: Job, scene: Scene) -> Offer:
    """The terms that the system in view misses, in the filter's rows."""

    def write(path: Path) -> None:
        write_keyterms(path, keyterms(scene.evaluation, scene.system, scene.mask, job.jobs))

    label = f"the terms that {scene.name} misses{' in the filtered rows' if scene.query else ''}"
    has_misses = scene.scores.total("missed:", scene.mask)
    return Offer(label, "keyterms", KEYTERM_SUFFIXES, write if has_misses else None)


def _unused_name(stem: str, suffix: str) -> str:
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(name for name in names if not Path(name).exists())

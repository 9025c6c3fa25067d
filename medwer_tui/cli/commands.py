"""One function a command. Each imports only what it needs, so that it starts at once."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from medwer_engine.errors import InputError
from medwer_engine.support.resources import DATA
from medwer_engine.support.wording import counted
from medwer_tui.cli.arguments import job_from
from medwer_tui.cli.streams import say
from medwer_tui.job import (
    EXPORT_SUFFIXES,
    FINDING_SUFFIXES,
    ORPHAN_SUFFIXES,
    REFERENCE_SUFFIXES,
    REPORT_SUFFIXES,
    RULE_SUFFIXES,
    Job,
)

if TYPE_CHECKING:
    from medwer_engine.evaluation.evaluation import Evaluation
    from medwer_engine.review import Review

GATE_FAILED = 1


def explore(options: Namespace) -> int:
    job = job_from(options)
    if not (sys.stdout.isatty() and _take_the_keyboard()):
        return _report(job, None, [])
    from medwer_tui.app.explorer import run_explorer

    return run_explorer(job, options.theme)


def score(options: Namespace) -> int:
    from medwer_engine.protocol.batch import score_corpus
    from medwer_engine.protocol.scorer import outside_protocol_notices
    from medwer_engine.protocol.terms import read_term_list
    from medwer_engine.readers import ReadOptions, read_corpus
    from medwer_engine.recordings.corpora import protocol_pairs

    job = job_from(options)
    fold_numbers = job.settings.fold_numbers
    notices: list[str] = []
    terms = None if job.terms is None else read_term_list(job.terms, fold_numbers, notices)
    corpus = read_corpus(job.paths, job.reading or ReadOptions())
    system, *others = corpus.systems
    if others and not options.demo:
        names = ", ".join(system.name for system in corpus.systems)
        raise InputError(f"score takes one system, but got {names}; report scores several")
    totals = score_corpus(*protocol_pairs(corpus, system), terms, fold_numbers, job.jobs)
    say(
        *corpus.notices,
        *notices,
        *outside_protocol_notices(totals.whole_words, totals.unfolded, totals.across_scripts),
    )
    print(json.dumps(totals.figures()))
    return 0


def report(options: Namespace) -> int:
    return _report(job_from(options), options.output, options.fail_if)


def export(options: Namespace) -> int:
    from medwer_engine.records import export_records
    from medwer_tui.report.outputs import places_where, write_export
    from medwer_tui.report.rows import write_jsonl

    job, output = job_from(options), options.output
    if options.blind and not options.findings:
        raise InputError("--blind goes with --findings")
    if options.findings:
        return _export_findings(job, options)
    if options.references or options.orphaned:
        return (_export_references if options.references else _export_orphans)(job, output)
    if options.rules:
        return _export_rules(job, output)
    evaluation, review = _evaluate(job, output, EXPORT_SUFFIXES)
    flagged = not options.all and options.where is None
    places = places_where(evaluation, review, "is:flagged" if flagged else job.where)
    say(*_notices(evaluation, review))
    if not places and not flagged:
        say("No row matches.")
    elif not places:
        why = "Press f in the explorer" if review.path.exists() else f"There is no {review.path}"
        say(f"No row is flagged. {why}; --all and --where QUERY export other rows.")
    if output:
        write_export(output, evaluation, places, review, job.jobs)
        say(f"Wrote {counted(len(places), 'row')} to {output}.")
    else:
        with closing(export_records(evaluation, places, review, job.jobs)) as records:
            write_jsonl(records, sys.stdout)
    return 0


def import_sheet(options: Namespace) -> int:
    from medwer_engine.review.sheet import read_sheet

    job = job_from(options)
    evaluation, review = _evaluate(job, None, ())
    sheet = read_sheet(options.sheet, review, review.over(evaluation), options.encoding)
    if sheet.replaced and options.reviewer is None:
        raise InputError(
            f"say whose sheet this is with --reviewer NAME; as {review.reviewer}'s, it would "
            f"replace {counted(sheet.replaced, 'verdict')}"
        )
    if sheet.entries:
        review.record("import", sheet.entries)
    verdicts = sum(entry.deed == "verdict" for entry in sheet.entries)
    taken = f"{counted(verdicts, 'verdict')} and {counted(len(sheet.entries) - verdicts, 'note')}"
    asides = {"replaced an earlier verdict": sheet.replaced, "already there": sheet.unchanged}
    aside = "".join(f"; {count:,} {what}" for what, count in asides.items() if count)
    say(*sheet.notices, *_notices(evaluation, review))
    say(f"Imported {taken} as {review.reviewer}{aside}.")
    return 0


def terms(options: Namespace) -> int:
    from medwer_engine.protocol import Normalizer
    from medwer_engine.protocol.terms import normalize_term_list
    from medwer_engine.support.output_file import check_output
    from medwer_engine.support.textfile import read_text
    from medwer_tui.view.safe import safe

    path = DATA / "demo" / "typed-terms.txt" if options.demo else options.file
    if path is None:
        raise InputError("terms normalize needs a FILE")
    if options.output:
        check_output(options.output, [path])
    text = read_text(path)
    entries, problems = normalize_term_list(text, Normalizer(options.fold_numbers))
    say(*(f"{path}: left out {problem}" for problem in problems))
    lines = [*(f"# left out {problem}" for problem in problems), *entries]
    _emit("".join(f"{safe(line)}\n" for line in lines), options.output)
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    command.__name__: command for command in (explore, score, report, export, terms)
} | {"import": import_sheet}


def _report(job: Job, output: Path | None, fail_if: list[str]) -> int:
    from medwer_engine.query.gate import filter_failures, parse_gate
    from medwer_tui.report.document import BRIEF, report_document
    from medwer_tui.report.outputs import summarize_where, write_report
    from medwer_tui.report.terminal import as_terminal_text, as_text

    gates = [gate for expression in fail_if for gate in parse_gate(expression)]
    evaluation, review = _evaluate(job, output, REPORT_SUFFIXES)
    summary, mask = summarize_where(evaluation, review, job.where, job.group_by)
    failures = [failure for gate in gates for failure in gate.failures(summary)]
    failures += filter_failures(gates, evaluation, job.where, review)
    if output:
        write_report(output, evaluation, summary, review, mask)
        say(*summary.settings["notices"], f"Wrote {output}.")
    else:
        document = report_document(evaluation, summary, review, mask, BRIEF)
        # A reader that stops early must not turn a failed gate into a pass.
        with suppress(BrokenPipeError):
            sys.stdout.write((as_terminal_text if sys.stdout.isatty() else as_text)(document))
    say(*(f"Gate failed. {failure}" for failure in failures))
    return GATE_FAILED if failures else 0


def _export_rules(job: Job, output: Path | None) -> int:
    from medwer_tui.report.outputs import rules_text

    corpus, _, review = job.read_all()
    if output:
        job.check_output(output, RULE_SUFFIXES, corpus.sources)
    _emit(rules_text(review.rules), output)
    return 0


def _export_findings(job: Job, options: Namespace) -> int:
    from medwer_tui.report.outputs import findings_where, write_findings

    if other := next((n for n in ("rules", "references", "orphaned") if getattr(options, n)), None):
        raise InputError(f"--findings and --{other} are two exports; choose one")
    evaluation, review = _evaluate(job, options.output, FINDING_SUFFIXES)
    everything = "severity:critical,major,minor"
    query = "is:flagged" if options.flagged else everything if options.all else job.where
    chosen = findings_where(evaluation, review, query)
    say(*_notices(evaluation, review))
    size = write_findings(options.output, review.over(evaluation), chosen, options.blind, job.jobs)
    if options.output:
        say(f"Wrote {counted(size, 'error' if options.blind else 'finding')} to {options.output}.")
    elif not size:
        say("No finding matches.")
    return 0


def _export_references(job: Job, output: Path | None) -> int:
    from medwer_engine.records import reference_records
    from medwer_tui.report.outputs import write_records

    evaluation, review = _evaluate(job, output, REFERENCE_SUFFIXES)
    standing = review.over(evaluation)
    size = write_records(output, reference_records(standing))
    made = counted(sum(map(len, standing.corrections.values())), "correction")
    say(*_notices(evaluation, review))
    say(f"Wrote {counted(size, 'reference')} with {made}{f' to {output}' * bool(output)}.")
    return 0


def _export_orphans(job: Job, output: Path | None) -> int:
    from medwer_tui.report.outputs import write_orphans

    _, review = _evaluate(job, output, ORPHAN_SUFFIXES)
    size = write_orphans(output, review)
    say(f"Wrote {counted(size, 'judgement')}{f' to {output}' * bool(output)}.")
    return 0


def _notices(evaluation: "Evaluation", review: "Review") -> list[str]:
    from medwer_engine.review import orphan_notices

    return [*evaluation.notices(), *orphan_notices(review.orphans())]


def _evaluate(
    job: Job, output: Path | None, suffixes: tuple[str, ...]
) -> "tuple[Evaluation, Review]":
    from medwer_engine.evaluation.evaluation import evaluate
    from medwer_engine.query.syntax import check_finished

    check_finished(job.where)
    corpus, settings, review = job.read_all()
    if output:
        job.check_output(output, suffixes, corpus.sources)
    with _progress(len(corpus)) as on_progress:
        evaluation = evaluate(corpus, settings, job.jobs, on_progress)
    return review.over(evaluation).evaluation, review


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], object]]:
    if not sys.stderr.isatty():
        yield int
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Scoring", total=total)
        yield lambda done: progress.update(task, completed=done)


def _emit(text: str, output: Path | None) -> None:
    from medwer_engine.support.output_file import write_file

    if output is None:
        sys.stdout.write(text)
    else:
        write_file(output, text)


def _take_the_keyboard() -> bool:
    """Puts the terminal on descriptor 0, where Textual reads keys. Piped input moves aside."""
    if sys.stdin is not None and sys.stdin.isatty():
        return True
    try:
        terminal = os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
    except OSError:
        return False
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(terminal, 0)
    os.close(terminal)
    return True

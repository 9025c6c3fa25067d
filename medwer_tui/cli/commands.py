"""One function a command. Each imports only what it needs, so that it starts at once."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.support.notices import Notice
from medwer_engine.support.resources import DATA
from medwer_engine.support.textfile import read_text
from medwer_engine.support.wording import counted
from medwer_engine.support.workers import started_early
from medwer_tui.cli.arguments import job_from
from medwer_tui.cli.exports import export
from medwer_tui.cli.running import emit, evaluated, notices_of, progress
from medwer_tui.cli.streams import say
from medwer_tui.job import REPORT_SUFFIXES, Job

Command = Callable[[Namespace], int]

GATE_FAILED = 1
_SCORED_BYTES, _ANALYSED_BYTES = 4_000_000, 400_000
"""The least input that is worth a worker, for `score` and for the other commands."""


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
    notices: list[Notice] = []
    terms = None if job.terms is None else read_term_list(job.terms, fold_numbers, notices)
    is_brief = 0 < job.size() < _SCORED_BYTES  # A bar would take longer to load.
    with progress("Reading", hidden=is_brief):
        corpus = read_corpus(job.paths, job.reading or ReadOptions())
    system, *others = corpus.systems
    if others and not options.demo:
        # The names are left out, since a misread table makes them of speech.
        count = len(corpus.systems)
        origin = "one from each input" if count == len(job.paths) - 1 else "from a table's columns"
        raise InputError(
            f"score takes one system, but got {count:,}, {origin}; report scores several"
        )
    refs, hyps = protocol_pairs(corpus, system)
    with progress("Scoring", len(refs), is_brief) as on_progress:
        totals = score_corpus(refs, hyps, terms, fold_numbers, job.jobs, on_progress)
    say(
        *corpus.notices,
        *notices,
        *outside_protocol_notices(totals.whole_words, totals.unfolded, totals.across_scripts),
    )
    print(json.dumps(totals.figures()))
    return 0


def report(options: Namespace) -> int:
    return _report(job_from(options), options.output, options.fail_if)


def import_sheet(options: Namespace) -> int:
    from medwer_engine.review.sheet import read_sheet

    job = job_from(options)
    evaluation, review = evaluated(job, None, ())
    sheet = read_sheet(options.sheet, review, review.over(evaluation), options.encoding)
    if sheet.replaced and options.reviewer is None:
        raise InputError(
            f"say whose sheet this is with --reviewer NAME; as {review.reviewer}'s, it would "
            f"replace {sheet.replaced:,} of the verdicts and notes that are there"
        )
    if sheet.entries:
        review.record("import", sheet.entries)
    verdicts = sum(entry.deed == "verdict" for entry in sheet.entries)
    taken = f"{counted(verdicts, 'verdict')} and {counted(len(sheet.entries) - verdicts, 'note')}"
    asides = {"replaced an earlier one": sheet.replaced, "already there": sheet.unchanged}
    aside = "".join(f"; {count:,} {what}" for what, count in asides.items() if count)
    say(*sheet.notices, *notices_of(evaluation, review))
    say(f"Imported {taken} as {review.reviewer}{aside}.")
    return 0


def terms(options: Namespace) -> int:
    from medwer_engine.protocol import Normalizer
    from medwer_engine.protocol.terms import normalize_term_list
    from medwer_engine.support.output_file import check_output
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
    emit("".join(f"{safe(line)}\n" for line in lines), options.output)
    return 0


def _with_early_workers(command: Command, module: str, bytes_each: int) -> Command:
    def run(options: Namespace) -> int:
        job = job_from(options)
        with started_early(min(job.jobs, job.size() // bytes_each), f"{module}:prepare_worker"):
            return command(options)

    return run


COMMANDS: dict[str, Command] = {
    "explore": explore,
    "score": _with_early_workers(score, "medwer_engine.protocol.batch", _SCORED_BYTES),
    "terms": terms,
} | {
    name: _with_early_workers(command, "medwer_engine.evaluation.batch", _ANALYSED_BYTES)
    for name, command in {"report": report, "export": export, "import": import_sheet}.items()
}


def _report(job: Job, output: Path | None, fail_if: list[str]) -> int:
    from medwer_engine.query.gate import filter_failures, parse_gate
    from medwer_tui.report.document import BRIEF, report_document
    from medwer_tui.report.outputs import summarize_where, write_report
    from medwer_tui.report.terminal import as_terminal_text, as_text

    gates = [gate for expression in fail_if for gate in parse_gate(expression)]
    evaluation, review = evaluated(job, output, REPORT_SUFFIXES)
    with progress("Comparing"):
        summary, mask = summarize_where(evaluation, review, job.where, job.group_by)
    failures = [failure for gate in gates for failure in gate.failures(summary)]
    failures += filter_failures(gates, evaluation, job.where, review)
    if output:
        with progress("Writing"):
            write_report(output, evaluation, summary, review, mask)
        say(*summary.settings["notices"], f"Wrote {output}.")
    else:
        with progress("Writing"):
            document = report_document(evaluation, summary, review, mask, BRIEF)
            text = (as_terminal_text if sys.stdout.isatty() else as_text)(document)
        # A reader that stops early must not turn a failed gate into a pass.
        with suppress(BrokenPipeError):
            sys.stdout.write(text)
    say(*(f"Gate failed. {failure}" for failure in failures))
    return GATE_FAILED if failures else 0


def _take_the_keyboard() -> bool:
    """Puts the terminal on descriptor 0, where Textual reads keys. Piped input moves aside."""
    if sys.stdin is None:
        return False
    if sys.stdin.isatty():
        return True
    try:
        terminal = os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
    except OSError:
        return False
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(terminal, 0)
    os.close(terminal)
    return True

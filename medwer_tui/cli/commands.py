"""One function a command, from options to exit status. Each imports only what it needs."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.support.notices import Notice
from medwer_engine.support.resources import DATA
from medwer_engine.support.textfile import read_text
from medwer_engine.support.workers import started_early
from medwer_tui.cli.arguments import inputs_from, job_from, study_keys
from medwer_tui.cli.export import export
from medwer_tui.cli.steps import read_and_score, read_inputs, run_notices
from medwer_tui.cli.streams import emit, progress, say
from medwer_tui.job import JUNIT_SUFFIX, REPORT_SUFFIXES, Job

Command = Callable[[Namespace], int]

GATE_FAILED = 1
_SCORED_BYTES, _ANALYSED_BYTES = 2_000_000, 80_000
"""The least input that is worth a worker, for `score` and for the other commands."""


def explore(options: Namespace) -> int:
    """Opens the explorer; with no terminal, prints the report."""
    job = job_from(options)
    if not (sys.stdout.isatty() and _take_the_keyboard()):
        return _report(job, None)
    from medwer_tui.app.explorer import run_explorer

    return run_explorer(job, options.theme)


def score(options: Namespace) -> int:
    """Prints the protocol's figures for one system."""
    from medwer_engine.protocol.batch import score_corpus
    from medwer_engine.protocol.scorer import outside_protocol_notices
    from medwer_engine.protocol.terms import read_term_list
    from medwer_engine.readers import ReadOptions, pair_inputs
    from medwer_engine.recordings.corpora import protocol_pairs

    job = job_from(options)
    fold_numbers = job.settings.fold_numbers
    notices: list[Notice] = []
    terms = None if job.terms is None else read_term_list(job.terms, fold_numbers, notices)
    is_brief = 0 < job.size() < _SCORED_BYTES  # A bar would take longer to load.
    with progress("Reading", hidden=is_brief):
        corpus = pair_inputs(job.paths, job.reading or ReadOptions())
    if corpus.draft or (job.reading and not job.reading.has_references):
        raise InputError(
            "score needs references that people wrote; a draft can compare systems with report, "
            "but cannot measure them"
        )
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
    """Prints or writes the report, and applies the gates."""
    return _report(job_from(options), options.output, options.brief)


def import_sheet(options: Namespace) -> int:
    """Takes a filled-in sheet into the review."""
    from medwer_engine.review.sheet import read_sheet

    job = job_from(options)
    if options.sheet is None:
        raise InputError("import needs --sheet FILE")
    evaluation, review = read_and_score(job, None, ())
    sheet = read_sheet(options.sheet, review, review.over(evaluation), options.encoding)
    # A study's reviewer is whoever usually runs it, who need not have filled in this sheet.
    is_named = "reviewer" in options.typed if job.study else options.reviewer is not None
    if sheet.replaced and not is_named:
        raise InputError(
            f"say whose sheet this is with --reviewer NAME; as {review.reviewer}'s, it would "
            f"replace {sheet.replaced:,} of the verdicts, notes and corrections that are there"
        )
    if sheet.entries:
        review.record("import", sheet.entries)
    say(*sheet.notices, *run_notices(review.apply(evaluation, job.jobs).evaluation, review))
    say(sheet.sentence(review.reviewer))
    return 0


def inspect(options: Namespace) -> int:
    """Describes each input as a run reads it, and then refuses as the run would."""
    from medwer_engine.readers.inspection import inspect_inputs
    from medwer_tui.cli.inspection import inspection_lines

    inspection = inspect_inputs(*inputs_from(options))
    with suppress(BrokenPipeError):
        sys.stdout.writelines(f"{line}\n" for line in inspection_lines(inspection, options.text))
        sys.stdout.flush()
    if inspection.refusal:
        raise inspection.refusal
    return 0


def init(options: Namespace) -> int:
    """Writes a study of the inputs, to fill in."""
    from medwer_engine.query.gate import parse_gate
    from medwer_engine.support.output_file import check_output
    from medwer_tui.cli.new_study import study_text

    job, path = job_from(options), options.output
    if os.path.lexists(path):
        raise InputError(f"{path}: exists, and init never replaces a file; -o names another")
    check_output(path, [])
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: the name must end in .toml")
    for expression in job.fail_if:
        parse_gate(expression)
    corpus, _, review = read_inputs(job, None, ())
    if any(name == "-" or not (Path(name).is_file() or Path(name).is_dir()) for name in job.paths):
        raise InputError("a study needs files or folders, since a pipe can be read only once")
    values = {key: value for key, value in options.typed.items() if key not in ("output", "demo")}
    values["hyps"] = list(job.paths)
    if job.reading and job.reading.has_references:
        values["refs"] = values["hyps"].pop(0)
    is_begun = any(review.marks) or review.standing.corrections or review.rules or review.orphans()
    if is_begun and job.review is None:
        values["review"] = str(review.path)
        say(f"These inputs already have a review in {review.path}, so the study names that file.")
    text = study_text(path, values, study_keys(), [system.name for system in corpus.systems])
    with path.open("x", encoding="utf-8") as stream:
        stream.write(text)
    say(*corpus.notices, f"Wrote {path}. Fill it in, and give it to any command.")
    return 0


def terms(options: Namespace) -> int:
    """Normalises a typed term list."""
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
        size, prepare = job.size(), f"{module}:prepare_worker"
        with started_early(min(job.jobs, size // bytes_each), prepare):
            return command(options)

    return run


def _report(job: Job, output: Path | None, is_brief: bool = False) -> int:
    from medwer_engine.query.gate import parse_gate
    from medwer_tui.report.outputs import summarize_where, write_report

    for expression in job.fail_if:
        parse_gate(expression)  # A misspelt gate is refused before the wait.
    if output and output.suffix.lower() == JUNIT_SUFFIX and not job.fail_if:
        raise InputError(f"{output}: with no gate it would look like a pass; give --fail-if EXPR")
    suffixes = (".md",) if is_brief else (*REPORT_SUFFIXES, JUNIT_SUFFIX)
    evaluation, review = read_and_score(job, output, suffixes)
    with progress("Comparing"):
        summary, mask = summarize_where(
            evaluation, review, job.where, job.group_by, job.study, job.fail_if
        )
    summary = replace(summary, in_order=job.in_order)
    if is_brief:
        from medwer_tui.report.brief import as_brief
        from medwer_tui.report.data import ReportData

        with suppress(BrokenPipeError):
            emit(as_brief(ReportData(review.over(evaluation), summary, review, mask)), output)
        say(*summary.settings["notices"], *([f"Wrote {output}."] if output else []))
    elif output:
        with progress("Writing"):
            write_report(output, evaluation, summary, review, mask)
        say(*summary.settings["notices"], f"Wrote {output}.")
    else:
        from medwer_tui.report.safety_report import report_document
        from medwer_tui.report.terminal import as_terminal_text, as_text

        with progress("Writing"):
            document = report_document(evaluation, summary, review, mask, has_detail=False)
            text = (as_terminal_text if sys.stdout.isatty() else as_text)(document)
        # A reader that stops early must not turn a failed gate into a pass.
        with suppress(BrokenPipeError):
            sys.stdout.write(text)
    failed = [gate for gate in summary.gates if not gate.passed]
    say(*(f"Gate failed. {gate.reason}" for gate in failed))
    return GATE_FAILED if failed else 0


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


COMMANDS: dict[str, Command] = {
    "explore": explore,
    "score": _with_early_workers(score, "medwer_engine.protocol.batch", _SCORED_BYTES),
    "inspect": inspect,
    "init": init,
    "terms": terms,
} | {
    name: _with_early_workers(command, "medwer_engine.evaluation.batch", _ANALYSED_BYTES)
    for name, command in {"report": report, "export": export, "import": import_sheet}.items()
}

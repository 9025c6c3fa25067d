"""The `export` command, with one function for each thing that it writes."""

from argparse import Namespace
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.support.wording import counted
from medwer_tui.cli.arguments import job_from
from medwer_tui.cli.running import emit, evaluated, is_shown, notices_of, opened, progress, scored
from medwer_tui.cli.streams import say
from medwer_tui.job import (
    EXPORT_SUFFIXES,
    FINDING_SUFFIXES,
    KEYTERM_SUFFIXES,
    ORPHAN_SUFFIXES,
    REFERENCE_SUFFIXES,
    RULE_SUFFIXES,
    Job,
)

_KINDS = ("findings", "keyterms", "rules", "references", "orphaned")


def export(options: Namespace) -> int:
    job, output = job_from(options), options.output
    if options.blind and not options.findings:
        raise InputError("--blind goes with --findings")
    if len(kinds := [name for name in _KINDS if getattr(options, name)]) > 1:
        raise InputError(f"--{kinds[0]} and --{kinds[1]} are two exports; choose one")
    if options.keyterms:
        return _export_keyterms(job, options)
    if options.findings:
        return _export_findings(job, options)
    if options.references or options.orphaned:
        return (_export_references if options.references else _export_orphans)(job, output)
    if options.rules:
        return _export_rules(job, output)
    return _export_rows(job, options)


def _export_rows(job: Job, options: Namespace) -> int:
    from medwer_tui.report.outputs import places_where
    from medwer_tui.report.row_export import drafts_for, write_export

    output, flagged = options.output, not options.all and options.where is None
    inputs = opened(job, output, EXPORT_SUFFIXES)
    with drafts_for(output if options.all else None, inputs[0]) as drafts:
        evaluation, review = scored(job, inputs, drafts)
        places = places_where(evaluation, review, "is:flagged" if flagged else job.where)
        say(*notices_of(evaluation, review))
        if not places and not flagged:
            say("No row matches.")
        elif not places:
            why = (
                "Press f in the explorer" if review.path.exists() else f"There is no {review.path}"
            )
            say(f"No row is flagged. {why}; --all and --where QUERY export other rows.")
        with progress("Writing", len(places), is_shown(output)) as on_progress:
            write_export(output, evaluation, places, review, job.jobs, on_progress, drafts)
    if output:
        say(f"Wrote {counted(len(places), 'row')} to {output}.")
    return 0


def _export_rules(job: Job, output: Path | None) -> int:
    from medwer_tui.report.outputs import rules_text

    corpus, _, review = job.read_all()
    if output:
        job.check_output(output, RULE_SUFFIXES, corpus.sources)
    emit(rules_text(review.rules), output)
    return 0


def _export_findings(job: Job, options: Namespace) -> int:
    from medwer_tui.report.outputs import findings_where, write_findings

    evaluation, review = evaluated(job, options.output, FINDING_SUFFIXES)
    everything = "severity:critical,major,minor"
    query = "is:flagged" if options.flagged else everything if options.all else job.where
    chosen = findings_where(evaluation, review, query)
    say(*notices_of(evaluation, review))
    with progress("Writing", hidden=is_shown(options.output)):
        size = write_findings(
            options.output, review.over(evaluation), chosen, options.blind, job.jobs
        )
    if options.output:
        say(f"Wrote {counted(size, 'error' if options.blind else 'finding')} to {options.output}.")
    elif not size:
        say("No finding matches.")
    return 0


def _export_keyterms(job: Job, options: Namespace) -> int:
    from medwer_engine.query import select
    from medwer_engine.stats.keyterms import keyterms_text, pooled_keyterms

    output = options.output
    evaluation, review = evaluated(job, output, KEYTERM_SUFFIXES)
    query = "is:flagged" if options.flagged else job.where
    masks = {n: select(evaluation, query, n, review).mask for n in range(len(evaluation.names))}
    with progress("Collecting"):
        terms = pooled_keyterms(evaluation, masks, job.jobs)
    say(*notices_of(evaluation, review))
    if (systems := sum(mask is None or bool(mask.any()) for mask in masks.values())) > 1:
        say(f"These are the misses of {systems} systems together; --where system=NAME takes one.")
    emit(keyterms_text(terms, output.suffix.lower() if output else ".txt"), output)
    if output:
        say(f"Wrote {counted(len(terms), 'term')} to {output}.")
    elif not terms:
        say("No listed term is missed in these rows.")
    return 0


def _export_references(job: Job, output: Path | None) -> int:
    from medwer_engine.records import reference_records
    from medwer_tui.report.outputs import write_records

    evaluation, review = evaluated(job, output, REFERENCE_SUFFIXES)
    standing = review.over(evaluation)
    size = write_records(output, reference_records(standing))
    made = counted(sum(map(len, standing.corrections.values())), "correction")
    say(*notices_of(evaluation, review))
    say(f"Wrote {counted(size, 'reference')} with {made}{f' to {output}' * bool(output)}.")
    return 0


def _export_orphans(job: Job, output: Path | None) -> int:
    from medwer_tui.report.outputs import write_orphans

    _, review = evaluated(job, output, ORPHAN_SUFFIXES)
    size = write_orphans(output, review)
    say(f"Wrote {counted(size, 'judgement')}{f' to {output}' * bool(output)}.")
    return 0

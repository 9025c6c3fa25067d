"""The `export` command, with one function for each thing that it can write."""

from argparse import Namespace
from pathlib import Path

from medwer_engine.errors import InputError
from medwer_engine.support.wording import counted
from medwer_tui.cli.arguments import job_from
from medwer_tui.cli.steps import read_and_score, read_inputs, run_notices, score_inputs
from medwer_tui.cli.streams import emit, is_shown, progress, say
from medwer_tui.job import (
    EXPORT_SUFFIXES,
    FINDING_SUFFIXES,
    HAZARD_SUFFIXES,
    KEYTERM_SUFFIXES,
    ORPHAN_SUFFIXES,
    REFERENCE_SUFFIXES,
    RULE_SUFFIXES,
    Job,
)

_FEWEST_SAMPLED = 40


def export(options: Namespace) -> int:
    """Writes rows, or whatever else an option asks for."""
    job = job_from(options)
    if options.blind and not options.findings:
        raise InputError("--blind goes with --findings")
    if options.sample and (not options.findings or options.flagged or options.all or job.where):
        raise InputError("--sample goes with --findings alone, since it is drawn from all of them")
    if options.clips and not (options.findings or options.places):
        raise InputError("--clips goes with --findings or --places")
    if len(kinds := [name for name in _EXPORTS if getattr(options, name)]) > 1:
        raise InputError(f"--{kinds[0]} and --{kinds[1]} are two exports; choose one")
    write = _EXPORTS[kinds[0]] if kinds else _export_rows
    write(job, options)
    return 0


def _export_rows(job: Job, options: Namespace) -> None:
    from medwer_tui.report.outputs import places_where
    from medwer_tui.report.row_export import spool_for, write_export

    output, flagged = options.output, not options.all and options.where is None
    inputs = read_inputs(job, output, EXPORT_SUFFIXES)
    with spool_for(output if options.all else None, inputs[0]) as spool:
        evaluation, review = score_inputs(job, inputs, spool)
        places = places_where(evaluation, review, "is:flagged" if flagged else job.where)
        say(*run_notices(evaluation, review))
        if not places and not flagged:
            say("No row matches.")
        elif not places:
            why = (
                "Press f in the explorer" if review.path.exists() else f"There is no {review.path}"
            )
            say(f"No row is flagged. {why}; --all and --where QUERY export other rows.")
        with progress("Writing", len(places), is_shown(output)) as on_progress:
            write_export(output, evaluation, places, review, job.jobs, on_progress, spool)
    if output:
        say(f"Wrote {counted(len(places), 'row')} to {output}.")


def _export_rules(job: Job, options: Namespace) -> None:
    from medwer_tui.report.outputs import write_rules

    corpus, _, review = job.read_all()
    if options.output:
        job.check_output(options.output, RULE_SUFFIXES, corpus.sources)
    write_rules(options.output, review.rules)


def _export_findings(job: Job, options: Namespace) -> None:
    from medwer_engine.findings import SEVERITIES
    from medwer_engine.review.sample import Sample
    from medwer_tui.report.outputs import findings_where, write_findings
    from medwer_tui.view.coverage import unrated_note

    evaluation, review = read_and_score(job, options.output, FINDING_SUFFIXES)
    everything = f"severity:{','.join(SEVERITIES)}"
    query = "is:flagged" if options.flagged else everything if options.all else job.where
    standing = review.over(evaluation)
    if sample := Sample(standing, options.sample) if options.sample else None:
        chosen = list(map(sample.mask, range(len(evaluation.names))))
        if len(chosen) > 1 and options.sample < _FEWEST_SAMPLED * len(chosen):
            say(
                f"{len(chosen)} systems share this sample, so each estimate will be very rough. "
                f"Allow {_FEWEST_SAMPLED} or more for each, or sample only the contenders."
            )
    else:
        chosen = findings_where(evaluation, review, query)
    say(*run_notices(evaluation, review))
    with progress("Writing", hidden=is_shown(options.output)):
        size = write_findings(
            options.output, standing, chosen, options.blind, job.jobs, options.clips, sample
        )
    if options.output:
        say(f"Wrote {counted(size, 'error' if options.blind else 'finding')} to {options.output}.")
    elif not size:
        say("No finding matches.")
    if not size and (unrated := sum(scores.total("unrated") for scores in evaluation.scores)):
        say(f"{unrated_note(unrated)} --findings --all exports every finding.")


def _export_places(job: Job, options: Namespace) -> None:
    from medwer_tui.report.place_sheet import write_places

    evaluation, review = read_and_score(job, options.output, FINDING_SUFFIXES)
    with progress("Writing", hidden=is_shown(options.output)):
        size = write_places(options.output, review.over(evaluation), options.clips, job.jobs)
    say(*run_notices(evaluation, review), f"Wrote {counted(size, 'place')}{_to(options.output)}.")


def _export_keyterms(job: Job, options: Namespace) -> None:
    from medwer_engine.query import select
    from medwer_engine.stats.keyterms import keyterms_text, pooled_keyterms

    output = options.output
    evaluation, review = read_and_score(job, output, KEYTERM_SUFFIXES)
    query = "is:flagged" if options.flagged else job.where
    masks = {n: select(evaluation, query, n, review).mask for n in range(len(evaluation.names))}
    with progress("Collecting"):
        terms = pooled_keyterms(evaluation, masks, job.jobs)
    say(*run_notices(evaluation, review))
    if (systems := sum(mask is None or bool(mask.any()) for mask in masks.values())) > 1:
        say(f"These are the misses of {systems} systems together; --where system=NAME takes one.")
    emit(keyterms_text(terms, output.suffix.lower() if output else ".txt"), output)
    if output:
        say(f"Wrote {counted(len(terms), 'term')} to {output}.")
    elif not terms:
        say("No listed term is missed in these rows.")


def _export_hazards(job: Job, options: Namespace) -> None:
    from medwer_tui.report.hazards import write_hazards
    from medwer_tui.report.outputs import summarize_where

    if options.output is None:
        raise InputError("a hazard log needs a file: give -o FILE.xlsx or -o FILE.csv")
    evaluation, review = read_and_score(job, options.output, HAZARD_SUFFIXES)
    where = "is:flagged" if options.flagged else job.where
    with progress("Writing"):
        summary, _ = summarize_where(evaluation, review, where, job.group_by, job.study)
        size = write_hazards(options.output, evaluation, summary, review)
    say(*summary.settings["notices"], f"Wrote {counted(size, 'row')} to {options.output}.")


def _export_references(job: Job, options: Namespace) -> None:
    from medwer_engine.records import reference_records
    from medwer_tui.report.outputs import write_records

    evaluation, review = read_and_score(job, options.output, REFERENCE_SUFFIXES)
    standing = review.over(evaluation)
    size = write_records(options.output, reference_records(standing))
    noun = "answer" if evaluation.corpus.draft else "correction"
    made = counted(sum(map(len, standing.corrections.values())), noun)
    say(*run_notices(evaluation, review))
    say(f"Wrote {counted(size, 'reference')} with {made}{_to(options.output)}.")


def _export_orphans(job: Job, options: Namespace) -> None:
    from medwer_tui.report.outputs import write_orphans

    _, review = read_and_score(job, options.output, ORPHAN_SUFFIXES)
    size = write_orphans(options.output, review)
    say(f"Wrote {counted(size, 'judgement')}{_to(options.output)}.")


def _to(output: Path | None) -> str:
    return f" to {output}" if output else ""


_EXPORTS = {
    "findings": _export_findings,
    "places": _export_places,
    "keyterms": _export_keyterms,
    "hazards": _export_hazards,
    "rules": _export_rules,
    "references": _export_references,
    "orphaned": _export_orphans,
}

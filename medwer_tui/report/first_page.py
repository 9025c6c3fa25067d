"""The first page: all that a safety officer needs in order to sign, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from medwer_engine.evaluation.evaluation import DRAFT_NOTICE
from medwer_engine.evaluation.metrics import LOST_RATE, METRICS
from medwer_engine.readers.pairing.sides import file_names
from medwer_engine.review.sample import USUAL_SIZE
from medwer_engine.settings import Settings
from medwer_engine.stats.reviewed import reviewers, unsampled
from medwer_engine.stats.summary import SystemSummary
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted, joined_by_and
from medwer_tui.report.data import ReportData
from medwer_tui.report.document import Blanks, Example, Facts, Section
from medwer_tui.report.study_facts import Fact, failed_systems, gate_facts, study_facts
from medwer_tui.view.blocks import Cell, Column, Line, Prose, Table, count_cell, plain
from medwer_tui.view.comparison_tables import (
    STAR,
    sem_wer_lead,
    table_of_systems,
)
from medwer_tui.view.coverage import (
    AT_LEAST,
    UNCHECKED_CELL,
    bounded,
    checked_cell,
    lower_bounds,
    metric_cell,
)
from medwer_tui.view.estimates import estimate_cell, harm_sentence, rules_sentence
from medwer_tui.view.system_tables import interval_cell
from medwer_tui.view.widths import clip, clip_middle

MOST_SYSTEMS = 48
"""That print in one table."""
EXAMPLES = 3

_SERIOUS = METRICS["serious_rate"]
_MOST_VOTERS = 8
_MOST_IN_WORDS = 3
"""With more systems, only the first has sentences of its own."""
_MOST_GATES = 6
_LONGEST_NAME = 48
_LONGEST_ID = 24
_LONGEST_FACT = 340
_HOW = "Each system turned the same speech into text. Fixed rules compared that text with {}."
_MEANING = (
    "The rules call an error serious if clinical content is lost or garbled, and critical if the "
    "text gives another drug, dose, side or fact, or loses a long passage."
)
_GET_A_SAMPLE = f"export --findings --blind --sample {USUAL_SIZE} -o sample.xlsx"
_UNSEEN = (
    "Errors that all the systems share are not seen, so each system likely made more errors "
    "than this page shows. A draft can show which system is better, but not how good any is."
)
_BLIND_SPOTS = (
    "The rules miss harm that is told in everyday words or by tone, and terms that are not on "
    "their lists. A language model wrote the rules, and no clinician has checked them."
)


def first_page(data: ReportData, examples: Sequence[Example]) -> list[Section]:
    """The first page's sections, which show these `examples`."""
    question = "Which system is safest?" if len(data.order) > 1 else "What did the test find?"
    lead = ""
    if not examples:
        is_blind = all(system.figures.findings is None for system in data.ranked)
        lead = "Nothing could be checked." if is_blind else "None to show. That is no all-clear."
    against = "the draft" if data.summary.draft else "a reference, which records what was said"
    answer = Prose("", [*sem_wer_lead(data.ranked, data.summary.best), *_answer(data)])
    harm = list(_harm(data))
    return [
        *_gates(data),
        *_draft(data),
        *harm,
        Section(question, [answer], look="" if harm else "answer"),
        Section(f"Results by {data.unit}", [_systems_table(data)], _MEANING),
        Section("What was tested", [_brief(list(study_facts(data)))], _HOW.format(against)),
        Section("The gravest examples", examples, lead),
        Section("What was not checked", [Prose("", list(_unchecked(data)))]),
        Section("Sign-off", [Blanks(("Decision", "Name and role", "Signature", "Date"))]),
    ]


def overflow(data: ReportData) -> Section:
    """In full, the facts that the first page had to cut or leave out."""
    gates = list(gate_facts(data))
    shown = [*gates[:_MOST_GATES], *study_facts(data)]
    cut = [fact for fact in shown if len(plain(fact[1])) > _LONGEST_FACT] + gates[_MOST_GATES:]
    return Section("Continued from the first page", [Facts(cut)] if cut else [])


def _brief(facts: Sequence[Fact]) -> Facts:
    def cut(line: Line) -> Line:
        if len(plain(line)) <= _LONGEST_FACT:
            return line
        return [(clip(plain(line), _LONGEST_FACT), ""), (" (continued below)", "muted")]

    return Facts([(label, cut(line)) for label, line in facts])


def _gates(data: ReportData) -> Iterator[Section]:
    if not (facts := list(gate_facts(data))):
        return
    failed = sum(not gate.passed for gate in data.summary.gates)
    title = f"Criteria set for this test: {failed or len(facts)} of {len(facts)}"
    lead = f"The first {_MOST_GATES}; the rest follow this page." if facts[_MOST_GATES:] else ""
    result, look = ("FAILED", "failed") if failed else ("passed", "")
    yield Section(f"{title} {result}", [_brief(facts[:_MOST_GATES])], lead, look)


def _harm(data: ReportData) -> Iterator[Section]:
    """People's verdicts on a sample, which alone measure harm."""
    audits = [(system, system.audit) for system in data.ranked if system.audit]
    if not data.is_sampled:
        return
    lines: list[Line] = []
    for system, audit in audits[: _MOST_IN_WORDS if len(audits) <= _MOST_IN_WORDS else 1]:
        name = clip_middle(system.name, _LONGEST_NAME)
        harm = harm_sentence(name, audit, system.recordings.total, data.unit)
        lines.append([(f"{harm} ", "strong"), (rules_sentence(audit), "")])
    after = []
    if others := [audit.significant for _, audit in audits[len(lines) :]]:
        highest = estimate_cell(max(others, key=lambda count: count.estimate)).text
        after.append(f"The table has the other {len(others)}. The highest estimate is {highest}.")
    if not all(audit.significant.estimate for _, audit in audits):
        after.append("Finding none is no all-clear.")
    after.append(
        "People judged a random sample of the errors, and confirmed those that could mislead. "
        f"The figures are for these {data.unit}s only."
    )
    if data.summary.draft:
        after.append("Errors that all the systems share are not seen, so there may be more still.")
    if unchecked := max(system.figures.unchecked for system, _ in audits):
        after.append(f"They leave out {counted(unchecked, data.noun)} that could not be checked.")
    yield Section("What people found", [Prose("", [*lines, [(" ".join(after), "")]])], "", "answer")


def _draft(data: ReportData) -> Iterator[Section]:
    corpus, names = data.evaluation.corpus, data.evaluation.as_read.names
    if not corpus.draft or not (progress := data.summary.draft):
        return
    voters = "systems' transcripts"
    # A draft that is read from a file may have been voted by other systems than these.
    if file_names([path for path, _ in corpus.inputs]) == names:
        voting = [clip_middle(names[at], _LONGEST_NAME) for at in corpus.draft.voters(names)]
        voters = joined_by_and(voting) if len(voting) <= _MOST_VOTERS else f"{len(voting)} systems"
    settled = (
        f"Places where they differ seriously: {progress.places:,}. "
        f"Settled by a listener: {progress.settled:,}"
    )
    if progress.unclear:
        settled += f", who could not tell at {progress.unclear:,}"
    voted = [
        (f"There are no references. A draft was voted from {voters}. ", "strong"),
        (f"{settled}.", ""),
    ]
    yield Section(
        "This test rests on a draft", [Prose("", [voted, [(_UNSEEN, "notice")]])], "", "answer"
    )


def _answer(data: ReportData) -> list[Line]:
    safest, leader = data.summary.safest, data.ranked[0]
    found = "" if leader.audit and data.is_sampled else _found(data)
    if found and (unrated := (leader.figures.findings or {}).get("unrated")):
        least = "at least " if data.summary.draft else ""
        found += f" It made {least}{counted(unrated, 'other error')} that no rule could rate."
    if len(data.order) == 1:
        first, rest = found, [safest.sentence, *_left_empty(data)]
    else:
        caution = "Safest is not the same as safe." if safest.is_decided else ""
        found = "" if data.is_unsettled else found
        first, rest = safest.headline, [safest.remainder, *_left_empty(data), caution, found]
        if safest.is_decided and leader.name in failed_systems(data):
            first += " But it FAILED a criterion set for this test."
    lines = (first, "strong"), (" ".join(filter(None, rest)), ""), (_lacking(data), "notice")
    return [[line] for line in lines if line[0]]


def _left_empty(data: ReportData) -> list[str]:
    """A few empty files are too few for any test to rule a system out, and still matter."""
    contenders = (own for own in data.ranked if own.name in data.summary.safest.names)
    return [
        f"{clip_middle(own.name, _LONGEST_NAME)} gave no text for {own.recordings.missing:,} of "
        f"{counted(own.recordings.total, 'recording')}."
        for own in contenders
        if own.recordings.missing
    ][:EXAMPLES]


def _found(data: ReportData) -> str:
    """The leader's figures, each as the table below has it."""
    leader, is_decided = data.ranked[0].as_compared(), data.summary.safest.is_decided
    rate, interval = leader.figures.rates[_SERIOUS.key], leader.intervals[_SERIOUS.key]
    name, words = clip_middle(leader.name, _LONGEST_NAME), counted(rate.whole, "word")
    if leader.figures.findings is None or leader.figures.serious is None:
        return f"{name} was not checked for serious errors."
    if not rate.whole:
        return "There are no words to test."
    if not rate.part:
        found = f"No serious error stands against {name} in {words}. That is no all-clear"
        if interval and interval[1] < 1:
            found += f": on more speech it could make {interval[1] * 1000:.2f} in 1,000 words"
        return f"{found}."
    raised, critical = leader.figures.serious["raised"], leader.figures.findings["critical"]
    if len(data.order) > 1 and not is_decided:
        name = f"the leader, {name},"
    if data.summary.draft:
        found = f"In {words}, {name} made at least {counted(raised, 'serious error')}"
        return found + (f", at least {critical:,} of them critical." if critical else ".")
    recordings = leader.compared_recordings
    return (
        f"For {name} the rules raised {counted(raised, 'serious error')} in {words}. "
        f"A critical one stands in {recordings.with_critical or 0:,} of "
        f"{counted(recordings.total, data.unit)}."
    )


def _lacking(data: ReportData) -> str:
    """What keeps the page from measuring harm, and how to get it."""
    without = [
        number
        for number, own in zip(data.order, data.ranked, strict=True)
        if not own.audit and own.figures.findings and any(own.figures.findings.values())
    ]
    if not without:
        return ""
    if not reviewers(data.standing, data.mask):
        return (
            "These counts are the rules' alone: no person has reviewed them. Many will be "
            "harmless, and the rules miss others. To measure harm, have a clinician judge a "
            f"sample, in about an hour: {_GET_A_SAMPLE}"
        )
    who = clip_middle(data.evaluation.names[without[0]], _LONGEST_NAME)
    severities = joined_by_and(unsampled(data.standing, without[0], data.mask) or ["other"])
    others = f", nor for {counted(len(without) - 1, 'other system')}" if without[1:] else ""
    return (
        f"Some errors were reviewed, but harm cannot yet be estimated for {who}{others}: no random "
        f"sample of its {severities} errors has been judged. Fill in this sheet from the top, "
        f"with no gap: {_GET_A_SAMPLE}"
    )


def _system_cells(data: ReportData, system: SystemSummary, is_starred: bool) -> dict[Column, Cell]:
    """A system's row in the table of systems. To add a column, add a line here."""
    figures, recordings = system.figures, system.compared_recordings
    column, cells = partial(Column, numeric=True), dict[Column, Cell]()
    rate = column("serious in 1,000 words", short_title="in 1,000 words")
    if data.is_sampled:
        harm = Cell("no sample", "muted")
        if system.audit:
            harm = bounded(estimate_cell(system.audit.significant), figures)
        cells[column("errors that could change care", short_title="change care")] = harm
        cells[rate._replace(optional=3)] = metric_cell(figures, _SERIOUS)
    else:
        cells[rate] = metric_cell(figures, _SERIOUS, "strong")
        likely = interval_cell(_SERIOUS, system.intervals[_SERIOUS.key])
        cells[column("likely range", optional=3)] = likely
    if is_starred:
        first, cell = next(iter(cells.items()))
        cells[first] = cell._replace(text=f"{STAR} {cell.text}")
    hit = UNCHECKED_CELL
    if (count := recordings.with_critical) is not None:
        hit = count_cell(count)._replace(text=f"{count:,} ({_share(count, recordings.total)})")
    raised = bounded(checked_cell(figures.serious, "raised"), figures)
    worst = Cell(clip_middle(recordings.worst or "–", _LONGEST_ID))
    return cells | {
        column("serious errors", short_title="serious", optional=2): raised,
        column(f"{data.unit}s with a critical error", short_title="with critical"): bounded(
            hit, figures
        ),
        column("words lost"): metric_cell(figures, LOST_RATE),
        column("not delivered", short_title="no text"): count_cell(recordings.missing, "notice"),
        Column("most serious errors in", short_title="most errors", optional=1): worst,
    }


def _share(part: int, whole: int) -> str:
    """A few must not round to none."""
    return "<1%" if 0 < 100 * part < whole else f"{part / max(whole, 1):.0%}"


def _systems_table(data: ReportData) -> Table:
    systems = [system.as_compared() for system in data.ranked[:MOST_SYSTEMS]]
    safest = data.summary.safest
    is_ranked = len(systems) > 1 and all(system.intervals[_SERIOUS.key] for system in systems)
    if data.summary.draft:  # It has no intervals.
        is_ranked = len(systems) > 1 and len(data.summary.best[_SERIOUS.key]) > 0
    cells = [_system_cells(data, own, is_ranked and own.name in safest.names) for own in systems]
    note = []
    if is_ranked:
        note.append(f"{STAR} {'The safest' if safest.is_decided else 'Could be the safest'}.")
    if failed := failed_systems(data):
        results = (
            Cell("FAILED", "critical") if own.name in failed else Cell("passed") for own in systems
        )
        cells = [{Column("criteria"): cell} | row for cell, row in zip(results, cells, strict=True)]
        if is_ranked:
            note.append("A star is not a pass: see the criteria above.")
    if data.summary.draft:
        note.append(f"{AT_LEAST} is at least.")
    if data.is_sampled:
        note.append("The first figure is from people's verdicts, with its likely range.")
        note.append("The other figures come from the rules alone.")
    if data.unit == "consultation":
        note.append("Each recording is taken as one consultation.")
    note.append(
        'Words lost are those in missing passages. A transcript with no text is "not delivered".'
    )
    note.append("In the rate for 1,000 words, a long lost passage counts as several errors.")
    if any(system.has_verdicts_left_out for system in data.ranked):
        note.append(
            "Errors judged harmless still count here, as the systems were not reviewed alike."
        )
    elif any(own.figures.serious and own.figures.serious["cleared"] for own in systems):
        note.append("Errors that a person cleared count only under serious errors.")
    if rest := len(data.order) - len(systems):
        note.append(f"The detail has the other {counted(rest, 'system')}.")
    table = lower_bounds(table_of_systems("", systems, cells), [own.figures for own in systems])
    return replace(table, note=" ".join(note))


def _own_rules(settings: Settings) -> Iterator[str]:
    """The options that can take a serious error away."""
    if settings.match_cer:
        yield f"Words with up to {settings.match_cer:.0%} of their letters wrong count as right."
    if settings.glm:
        yield f"Differences in wording that the tester counts as no error: {len(settings.glm):,}."
    if settings.lexicon:
        yield f"Clinical terms that the tester added or removed: {len(settings.lexicon):,}."


def _unchecked(data: ReportData) -> Iterator[Line]:
    summary, settings = data.summary, data.summary.settings
    figures = [system.figures for system in summary.systems]
    rows = counted(figures[0].utterances, data.noun)
    unchecked = max(own.unchecked for own in figures)
    missing, accepted = settings["missing_pairs"], len(settings["accepted_equivalences"])
    counts = {
        f"Not checked for serious errors: {{:,}} of {rows}, in a language that the rules do not "
        "know.": unchecked,
        "Transcripts that one side lacked, and that were skipped or taken as empty: {:,}.": missing,
        "Differences in wording that reviewers accepted as no error: {:,}.": accepted,
        "Earlier judgements that no longer apply: {:,}.": summary.orphaned_judgements,
    }
    gaps = [sentence.format(count) for sentence, count in counts.items() if count]
    gaps += _own_rules(data.evaluation.settings)
    gaps += [
        notice.text
        for notice in summary.notices
        if notice.bearing is Bearing.ANSWER and notice != DRAFT_NOTICE
    ]
    if data.evaluation.total("by_character"):
        gaps.append("In scripts without spaces, each character counts as a word.")
    if bearing := sum(notice.bearing is not Bearing.READING for notice in summary.notices):
        gaps.append(f"Method, below, has {counted(bearing, 'notice')} to read.")
    if gaps:
        yield [(" ".join(gaps), "notice")]
    yield [("Few errors, or none, is no all-clear. ", "strong"), (_BLIND_SPOTS, "")]
    doubt = ""
    if places := summary.suspect_references["places"]:
        doubt = f", though most systems heard something else at {counted(places, 'place')}"
    untested = [
        topic
        for topic, metric in (("who said what", "cp_wer"), ("drug names", "drug_recall"))
        if not any(own.rates[metric].whole for own in figures)
    ]
    untested.append("other speakers, accents, microphones and languages")
    heard = f"This test read text, and heard no audio. It takes the reference as true{doubt}."
    if summary.draft:
        heard = "Only the settled places of the draft were checked by ear. This test read text."
        untested = untested[-1:]
    limits = f"It says nothing of {'; '.join(untested)}; or later versions of a system."
    yield [(f"{heard} {limits}", "")]

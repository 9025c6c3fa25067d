"""The first page: all that a safety officer needs in order to sign, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from medwer_engine.evaluation.batch import LanguageEvent
from medwer_engine.evaluation.evaluation import DRAFT_NOTICE
from medwer_engine.evaluation.metrics import LOST_RATE, METRICS
from medwer_engine.readers.pairing.sides import file_names
from medwer_engine.settings import Settings
from medwer_engine.stats.summary import SystemSummary
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted, joined_by_and
from medwer_tui.report.data import InputRecord, ReportData, by_input, together
from medwer_tui.report.document import CODE, Blanks, Example, Facts, Section
from medwer_tui.view.blocks import Cell, Column, Line, Prose, Table, count_cell
from medwer_tui.view.comparison_tables import (
    STAR,
    Best,
    sem_wer_lead,
    starred_rate,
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
from medwer_tui.view.system_tables import interval_cell
from medwer_tui.view.widths import clip, clip_middle

MOST_SYSTEMS = 48
"""That print in one table."""
EXAMPLES = 3

_SERIOUS = METRICS["serious_rate"]
_MOST_FILES = 8
_HASH_DIGITS = 12
_LONGEST_NAME = 48
_LONGEST_FILTER = 100
_LANGUAGES = {"en": "English", "hi": "Hindi", "mr": "Marathi"}
_LANGUAGES |= {"bn": "Bengali", "ta": "Tamil", "te": "Telugu"}
_HOW = (
    "Fixed rules compared each system's text with {}. "
    "The code after a file is the start of its hash, a fingerprint of its contents."
)
_MEANING = (
    "A serious error could change care. It is critical if the text gives another drug, dose, side "
    "or fact, or hides a passage, and major if clinical content is lost or garbled."
)
_UNSEEN = (
    "Errors that all the systems share are not seen. So every rate and count is a lower bound: "
    "on the PriMock57 consultations, rates were about two thirds of the true ones. A draft can "
    "compare systems, and cannot measure them."
)
_KEY_TO_COLUMNS = (
    "Of {}, those hit have a critical error, and the empty "
    "ones no text. Rules raise errors, and a person confirms or clears them. A lost passage is "
    "counted once for each clinical item in it, and at least once for every 20 words."
)
_BLIND_SPOTS = (
    "The rules miss harm that is told in everyday words or by tone, and terms that are not on "
    "their lists. A language model wrote them, and no clinician has checked them."
)


def first_page(data: ReportData, examples: Sequence[Example]) -> list[Section]:
    """The first page's sections, which show these `examples`."""
    question = "Which system is safest?" if len(data.order) > 1 else "What did the test find?"
    lead = ""
    if not examples:
        is_blind = all(system.figures.findings is None for system in data.ranked)
        lead = "Nothing could be checked." if is_blind else "None to show. That is no all-clear."
    elif len(data.order) > 1 and not data.is_unsettled:
        lead = "Of errors as grave, those of the leading systems are shown."
    against = "the draft" if data.summary.draft else "a reference, which records what was said"
    return [
        *_draft(data),
        Section(
            question, [Prose("", [*sem_wer_lead(data.ranked, data.summary.best), *_answer(data)])]
        ),
        Section("What was tested", [Facts([*_speech(data), *_files(data)])], _HOW.format(against)),
        Section("Serious errors", [_systems_table(data)], _MEANING),
        Section("The gravest examples", examples, lead),
        Section("What was not checked", [Prose("", list(_unchecked(data)))]),
        Section("Sign-off", [Blanks(("Decision", "Name and role", "Signature", "Date"))]),
    ]


def extent(data: ReportData) -> str:
    """How much speech there is: `55 recordings (6,417 turns), 80,000 words`."""
    figures, mask = data.summary.systems[0].figures, data.mask
    recordings = sum(
        mask is None or bool(mask[rows].any())
        for rows in data.evaluation.corpus.recordings.values()
    )
    rows = counted(figures.utterances, data.noun)
    if recordings and data.noun != "recording":
        rows = f"{counted(recordings, 'recording')} ({rows})"
    return f"{rows}, {counted(figures.words, 'word')}"


def _draft(data: ReportData) -> Iterator[Section]:
    corpus, names = data.evaluation.corpus, data.evaluation.as_read.names
    if not corpus.draft or not (progress := data.summary.draft):
        return
    voters = "systems' transcripts"
    # A draft that is read from a file may have been voted by other systems than these.
    if file_names([path for path, _ in corpus.inputs]) == names:
        voting = [clip_middle(names[at], _LONGEST_NAME) for at in corpus.draft.voters(names)]
        voters = joined_by_and(voting) if len(voting) <= _MOST_FILES else f"{len(voting)} systems"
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
    yield Section("This test rests on a draft", [Prose("", [voted, [(_UNSEEN, "notice")]])])


def _answer(data: ReportData) -> list[Line]:
    safest, found = data.summary.safest, _found(data)
    if data.is_unsettled and len(data.order) > 1:
        return [
            [(safest.headline, "strong")],
            [(" ".join([safest.remainder, *_left_empty(data)]), "")],
        ]
    least = "at least " if data.summary.draft else ""
    if unrated := (data.ranked[0].figures.findings or {}).get("unrated"):
        found += (
            f" The system made {least}{counted(unrated, 'other error')} that no rule could rate."
        )
    if len(data.order) == 1:
        return [[(found, "strong")], [(f"{safest.sentence} {_reviewed(data)}", "")]]
    after = " ".join(filter(None, (safest.remainder, *_left_empty(data), found, _reviewed(data))))
    return [[(safest.headline, "strong")], [(after, "")]]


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
    sentences = ["Safest is not the same as safe."] if is_decided else []
    if data.summary.draft:
        found = f"In {words}, {name} made at least {counted(raised, 'serious error')}"
        found += f", at least {critical:,} of them critical." if critical else "."
        return " ".join([*sentences, found])
    sentences.append(
        f"For {name} the rules raised {counted(raised, 'serious error')} in {words}; "
        f"{critical:,} {'is' if critical == 1 else 'are'} critical."
    )
    often = f"about one in every {rate.whole / rate.part:,.0f} words"
    if rate.part != raised:
        often = f": {often}" if rate.whole > 2 * rate.part else ""
        sentences.append(f"In its rate they count as {rate.part:,}{often}.")
    elif rate.whole > 2 * rate.part:
        sentences.append(f"That is {often}.")
    if worst := leader.compared_recordings.worst if leader.recordings.total > 1 else None:
        sentences.append(f"Its worst recording is {clip_middle(worst, _LONGEST_NAME)}.")
    return " ".join(sentences)


def _reviewed(data: ReportData) -> str:
    counts = [system.figures.serious for system in data.ranked if system.figures.serious]
    raised = sum(own["raised"] for own in counts)
    judged = sum(own["confirmed"] + own["cleared"] for own in counts)
    if not judged:
        return "No person has reviewed these errors yet." if raised else ""
    return f"Reviewers have judged {judged:,} of the {counted(raised, 'error')} raised in all."


def _speech(data: ReportData) -> Iterator[tuple[str, Line]]:
    languages = data.evaluation.scores[0].events(LanguageEvent).tally(data.mask)
    names = [
        language_name(event.code) for event, _ in sorted(languages, key=lambda tally: -tally[1])
    ]
    if data.ranked[0].figures.unchecked:
        names.append("a language that cannot be checked")
    spoken = f", in {joined_by_and(names)}" if names else ""
    yield "Speech", [(f"{extent(data)}{spoken}.", "strong")]
    if where := data.summary.settings["options"].get("where"):
        yield "Part", [(f"Only rows that match: {clip(where, _LONGEST_FILTER)}", "notice")]


def language_name(code: str) -> str:
    """A language code in words: `hi-Latn` is `Hindi in Latin letters`."""
    base, _, script = code.partition("-")
    return _LANGUAGES.get(base, base) + (" in Latin letters" if script else "")


def _files(data: ReportData) -> Iterator[tuple[str, Line]]:
    corpus = data.evaluation.corpus
    if not corpus.inputs:
        return
    first, *others = inputs = by_input(data.files, corpus)
    if corpus.draft:
        if len(inputs) > _MOST_FILES:
            inputs = [together(data.files, ", listed under Files below")]
        yield "Inputs", [part for file in inputs for part in _named(file)]
        return
    reference = _named(first)
    if column := corpus.reference_column:
        reference.insert(0, (f"The column “{clip(column, _LONGEST_NAME)}” of ", ""))
        others.insert(0, first)
    yield "Reference", reference
    if len(others) > _MOST_FILES:
        skipped = 0 if column else len(corpus.inputs[0][1])
        others = [together(data.files[skipped:], ", listed under Files below")]
    label = "Systems" if len(corpus.systems) > 1 else "System"
    yield label, [part for file in others for part in _named(file)]


def _named(file: InputRecord) -> Line:
    code = file.sha256[:_HASH_DIGITS] if file.sha256 else "no hash"
    return [(f"{clip_middle(file.name, _LONGEST_NAME)} ", ""), (code, CODE), ("  ", "")]


def _system_cells(system: SystemSummary, best: Best) -> dict[Column, Cell]:
    """A system's row in the table of systems. To add a column, add a line here."""
    figures, recordings = system.figures, system.compared_recordings
    column, interval = partial(Column, numeric=True), system.intervals[_SERIOUS.key]
    rate = starred_rate(system, _SERIOUS, best, "strong")
    in_rate = figures.rates[_SERIOUS.key].part if figures.serious else None
    return {
        column("in 1,000 words", short_title="in 1,000"): rate,
        column("likely range", optional=3): interval_cell(_SERIOUS, interval),
        column("raised"): bounded(checked_cell(figures.serious, "raised"), figures),
        column("critical", optional=1): bounded(
            checked_cell(figures.findings, "critical"), figures
        ),
        column("confirmed", optional=2): checked_cell(figures.serious, "confirmed"),
        column("cleared", optional=4): checked_cell(figures.serious, "cleared"),
        column("counted"): bounded(_count_cell(in_rate), figures),
        column("words lost", short_title="lost"): metric_cell(figures, LOST_RATE),
        column("recordings hit", short_title="hit"): bounded(
            _count_cell(recordings.with_critical), figures
        ),
        column("empty", optional=5): count_cell(recordings.missing, "notice"),
    }


def _count_cell(count: int | None) -> Cell:
    return UNCHECKED_CELL if count is None else count_cell(count)


def _systems_table(data: ReportData) -> Table:
    systems = [system.as_compared() for system in data.ranked[:MOST_SYSTEMS]]
    safest = data.summary.safest
    is_ranked = len(systems) > 1 and all(system.intervals[_SERIOUS.key] for system in systems)
    if data.summary.draft:  # It has no intervals.
        is_ranked = len(systems) > 1 and len(data.summary.best[_SERIOUS.key]) > 0
    best = {_SERIOUS.key: safest.names} if is_ranked else {}
    cells = [_system_cells(system, best) for system in systems]
    note = []
    if is_ranked:
        note.append(f"{STAR} {'The safest' if safest.is_decided else 'Could be the safest'}.")
    note.append(
        f"{AT_LEAST} is at least." if data.summary.draft else "The likely range is a 95% interval."
    )
    note.append(_KEY_TO_COLUMNS.format(counted(systems[0].recordings.total, "recording")))
    if any(system.has_verdicts_left_out for system in data.ranked):
        note.append("Cleared errors are still counted where the systems were not reviewed alike.")
    else:
        note.append("Cleared errors are not counted.")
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
        doubt = f", though most systems agree against it at {counted(places, 'place')}"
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

"""What a report says of the test itself: its gates, its study, its inputs and its reviewers."""

import re
from collections.abc import Iterator

from medwer_engine.evaluation.batch import LanguageEvent
from medwer_engine.evaluation.metrics import ALIASES, METRICS
from medwer_engine.stats.reviewed import reviewers
from medwer_engine.stats.study import Study
from medwer_engine.support.wording import counted, joined_by_and
from medwer_tui.report.data import ReportData, by_input
from medwer_tui.view.blocks import Line

Fact = tuple[str, Line]

_LANGUAGES = {"en": "English", "hi": "Hindi", "mr": "Marathi"}
_LANGUAGES |= {"bn": "Bengali", "ta": "Tamil", "te": "Telugu"}
_IN_PLAIN_WORDS = {
    "wer": "the share of words that are wrong",
    "medical_wer": "the share of medical words that are wrong",
    "sem_wer": "the share of words that are wrong, spelling and form aside",
    "serious_rate": "serious errors for each word spoken",
    "critical_rate": "critical errors for each word spoken",
    "lost_rate": "the share of words lost",
    "drug_recall": "the share of drug names that came through",
    "new_critical": "critical errors that the first system given did not make",
    "new_major": "major errors that the first system given did not make",
    "worse": "worse than the first system given, by more than chance would explain",
}


def gate_facts(data: ReportData) -> Iterator[Fact]:
    """Each gate with its result, the failed ones first."""
    for gate in sorted(data.summary.gates, key=lambda gate: gate.passed):
        names = (ALIASES.get(name, name) for name in re.findall(r"[a-z_]+", gate.expr.lower()))
        meanings = "; ".join(filter(None, map(_meaning, dict.fromkeys(names))))
        rule = f"Fails if {gate.expr}{f' ({meanings})' if meanings else ''}. "
        yield "Passed" if gate.passed else "FAILED", [(rule, "strong"), (gate.reason, "")]


def failed_systems(data: ReportData) -> set[str]:
    """Those that failed any gate."""
    return {name for gate in data.summary.gates for name in gate.failed_systems}


def _meaning(name: str) -> str | None:
    return _IN_PLAIN_WORDS.get(name) or (METRICS[name].label if name in METRICS else None)


def study_facts(data: ReportData) -> Iterator[Fact]:
    """What was tested, for what, and who judged it."""
    study, corpus = data.summary.study or Study(), data.evaluation.corpus
    if study.intended_use:
        yield "Intended use", [(study.intended_use, "")]
    yield "Speech", [(f"{extent(data)}{_spoken_in(data)}.", "strong")]
    if where := data.summary.settings["options"].get("where"):
        yield "Part", [(f"Only rows that match: {where}", "notice")]
    versions = {name: study.systems.get(name, {}).get("version") for name in data.evaluation.names}
    systems = [f"{name} (version {own})" if own else name for name, own in versions.items()]
    unstated = "" if any(versions.values()) else " No version was stated."
    yield "Systems" if len(systems) > 1 else "System", [(f"{', '.join(systems)}.{unstated}", "")]
    if not corpus.draft:
        source = f"{by_input(data.files, corpus)[0].name}. " if corpus.inputs else ""
        if corpus.reference_column:
            source = f"The column “{corpus.reference_column}” of {source}"
        yield (
            "Reference",
            [(source + (study.references_made or "How it was made is not stated."), "")],
        )
    elif study.references_made:
        yield "Reference", [(study.references_made, "")]
    judged = reviewers(data.standing, data.mask)
    people = [f"{name} ({counted(count, 'error')})" for name, count in judged.most_common()]
    yield (
        "Reviewed by",
        [(f"{', '.join(people)}." if people else "Nobody has judged an error.", "")],
    )
    if not data.summary.gates:
        yield "Criteria", [("None was set, so nothing has passed or failed.", "")]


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


def _spoken_in(data: ReportData) -> str:
    languages = data.evaluation.scores[0].events(LanguageEvent).tally(data.mask)
    names = [
        language_name(event.code) for event, _ in sorted(languages, key=lambda tally: -tally[1])
    ]
    if data.ranked[0].figures.unchecked:
        names.append("a language that cannot be checked")
    return f", in {joined_by_and(names)}" if names else ""


def language_name(code: str) -> str:
    """A language code in words: `hi-Latn` is `Hindi in Latin letters`."""
    base, _, script = code.partition("-")
    return _LANGUAGES.get(base, base) + (" in Latin letters" if script else "")

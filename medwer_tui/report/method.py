"""The last sections: how the figures were made, and from which files."""

from collections.abc import Sequence
from typing import Any

from medwer_engine.support.notices import Notice
from medwer_tui.report.files import by_input
from medwer_tui.report.outline import CODE, Facts, Section
from medwer_tui.report.subject import Subject
from medwer_tui.view.blocks import Cell, Column, Line, Prose, Table, TableRow
from medwer_tui.view.cells import clip, clip_middle
from medwer_tui.view.comparison_tables import suspect_summary
from medwer_tui.view.system_tables import SEVERITY_MEANINGS, resampling_note

CAUTION = (
    "Findings and risk come from fixed rules. They are a triage aid, not a clinical judgement, "
    "and the reference itself can be wrong."
)
_MOST_FILES = 50
_MOST_NOTICES = 6
_MOST_SETTINGS = 12
_LONGEST_LINE = 300
_LONGEST_NAME = 52


def method(subject: Subject, is_whole: bool) -> list[Section]:
    """Unless `is_whole`, each list is cut to what prints."""
    summary, files = subject.summary, subject.files
    notices = notice_lines(summary.notices)
    settings: list[Line] = [[(line, "muted")] for line in settings_lines(summary.settings)]
    if not is_whole:
        notices, settings = _cut(notices, _MOST_NOTICES), _cut(settings, _MOST_SETTINGS)
        if len(files) > _MOST_FILES:
            files = by_input(files, subject.evaluation.corpus)[:_MOST_FILES]
    notices += suspect_summary(summary.suspect_references, noun=subject.noun)
    facts = [(name, [(meaning, "")]) for name, meaning in SEVERITY_MEANINGS.items()]
    facts.append(("ranges", [(f"{resampling_note(summary.resampling, subject.noun)}.", "")]))
    rows = [
        TableRow([Cell(clip_middle(name, _LONGEST_NAME)), Cell(digest or "not a file", CODE)])
        for name, digest in files
    ]
    note = "the detail names each" * (len(files) < len(subject.files))
    table = Table("", [Column("file"), Column("SHA-256 hash")], rows, note)
    return [
        Section("Method", [Facts(facts), Prose("", [*notices, *settings])], CAUTION),
        Section("Files", [table] * bool(rows)),
    ]


def settings_lines(settings: dict[str, Any]) -> list[str]:
    def listed(values: dict[str, Any]) -> str:
        return ", ".join(f"{name} {value}" for name, value in values.items() if value is not None)

    return [
        f"Versions: {listed(settings['versions'])}.",
        f"Options: {listed(settings['options'])}.",
        *(f"SHA-256 of {name}: {value}" for name, value in settings["hashes"].items() if value),
        *(f"Accepted as equivalent: {a} = {b}" for a, b in settings["accepted_equivalences"]),
    ]


def notice_lines(notices: Sequence[Notice]) -> list[Line]:
    return [[(notice.without_folder, "notice")] for notice in notices]


def _cut(lines: Sequence[Line], most: int) -> list[Line]:
    kept = [[(clip(text, _LONGEST_LINE), role) for text, role in line] for line in lines[:most]]
    rest = len(lines) - most
    return [*kept, [(f"The detail has {rest:,} more.", "notice")]] if rest > 0 else kept

"""The start of a hazard log: each kind of harm, how often it was seen, and columns to fill in."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from medwer_engine.errors import InputError
from medwer_engine.evaluation.columns import JUDGED, Mask
from medwer_engine.evaluation.evaluation import DRAFT_NOTICE, Evaluation
from medwer_engine.findings import SERIOUS
from medwer_engine.query.select import shared_rows
from medwer_engine.readers.table_rows import table_rows
from medwer_engine.records import Record
from medwer_engine.review import Review
from medwer_engine.stats.figures import first_rows
from medwer_engine.stats.summary import Summary
from medwer_engine.support.output_file import replace_file
from medwer_engine.support.wording import NOT_CHECKED
from medwer_tui.report.data import ReportData
from medwer_tui.report.excerpts import KIND_NAMES, example
from medwer_tui.report.records import write_csv
from medwer_tui.report.workbook import Sheet, write_sheet
from medwer_tui.view.blocks import Line, plain
from medwer_tui.view.coverage import unchecked_note
from medwer_tui.view.system_tables import KIND_MEANINGS

_HARMS = {
    "drug": "The wrong drug is given, or an interaction or allergy is overlooked.",
    "number": "Too much or too little is given, or a result is misjudged.",
    "unit": "A dose or a duration is wrong many times over.",
    "frequency": "A treatment is taken too often, or too seldom.",
    "negation": "Care rests on the opposite of what was said.",
    "laterality": "The wrong side is examined or treated.",
    "answer": "A warning sign is missed, or one that was denied is pursued.",
    "term": "A diagnosis, test or treatment is missed or mistaken.",
    "history": "A patient's risk is judged from another person's history.",
    "certainty": "A suspicion is treated as a diagnosis, or a present illness as past.",
    "dropped": "Symptoms, advice or a plan never reach the record.",
    "loop": "Repeated text hides what was said, or reads as a second order.",
    "invented": "Care rests on something that nobody said.",
    "speaker": "A clinician's question or suggestion is recorded as the patient's account.",
    "other": "The record misleads in everyday words, which the rules cannot rate.",
}
_RAISED = ("raised", "recordings_raised")
_CONFIRMED = ("confirmed", "recordings_confirmed", "could_change_care")
_GIVEN = (
    *("number", "system", "hazard", "cause", "possible_harm", "recordings", *_RAISED, "judged"),
    *(*_CONFIRMED, "gravest_confirmed_example", "limits"),
)
_TO_FILL = (
    *("existing_controls", "initial_severity", "initial_likelihood", "initial_risk"),
    *("further_controls", "residual_risk", "owner", "status"),
)
_COLUMNS = (*_GIVEN, *_TO_FILL)
_INSTRUCTIONS = (
    "The start of a hazard log, for a clinical safety officer to complete. It does not show "
    "compliance with any standard, and it covers only errors in the transcript.",
    "'raised' counts the serious errors that fixed rules found. 'confirmed' counts errors of any "
    "severity that a person found misleading, among those 'judged'. Neither is an estimate of all.",
    "A count of 0 is no all-clear. This file quotes patients' words: keep it as a patient record.",
)
_WIDTHS = {"number": 9, "cause": 28, "possible_harm": 28, "gravest_confirmed_example": 50}
_WIDTHS |= {"hazard": 16, "limits": 24, "existing_controls": 24, "further_controls": 24}


def write_hazards(
    path: Path | None, evaluation: Evaluation, summary: Summary, review: Review
) -> int:
    """Writes a row for each system and kind of harm, and gives how many there were."""
    if path is None or path.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError("a hazard log needs a file: give -o FILE.xlsx or -o FILE.csv")
    _check_not_filled_in(path)
    mask = shared_rows(evaluation, summary.settings["options"].get("where") or "", review)
    data = ReportData(review.over(evaluation), summary, review, mask)
    records = [record for system in data.order for record in _hazards(data, system)]
    with replace_file(path) as stream:
        if path.suffix.lower() == ".csv":
            write_csv(_COLUMNS, ([row[name] for name in _COLUMNS] for row in records), stream)
        else:
            titles = {name: name.replace("_", " ") for name in _COLUMNS}
            layout = Sheet("Hazards", _INSTRUCTIONS, _COLUMNS, _TO_FILL, titles, _WIDTHS)
            write_sheet(layout, records, stream.buffer)
    return len(records)


def _check_not_filled_in(path: Path) -> None:
    """Nothing else keeps what is typed in a log, in its empty columns or in added ones."""
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        rows = list(table_rows(path, _COLUMNS, []))
    except InputError:
        raise InputError(f"{path}: may hold someone's work; name another file") from None
    for source, line, cells in rows:
        if any(value not in (None, "") for name, value in cells.items() if name not in _GIVEN):
            raise InputError(f"{source}:{line}: someone has filled this in; name another file")


def _hazards(data: ReportData, system: int) -> Iterator[Record]:
    own, scores = data.summary.systems[system], data.evaluation.scores[system]
    events, verdicts = scores.findings, np.array(JUDGED)[scores.verdicts]
    recordings = first_rows(data.evaluation)[events.rows]
    kinds = np.array([label.kind for label in events.labels], str)[events.codes]
    disputed = events.where(lambda label: label.disputed)
    where = data.summary.settings["options"].get("where")
    limits = [
        str(DRAFT_NOTICE) if data.summary.draft else "",
        unchecked_note(own.figures.unchecked),
        f"Only rows that match: {where}" if where else "",
    ]

    def counts(chosen: Mask) -> list[float]:
        return [float(chosen.sum()), float(len(np.unique(recordings[chosen])))]

    for number, (kind, harm) in enumerate(_HARMS.items(), 1):
        chosen = kinds == kind if data.mask is None else (kinds == kind) & data.mask[events.rows]
        judged = chosen & ~np.isin(verdicts, ["unreviewed", "unsure"])
        confirmed = chosen & np.isin(verdicts, ["minor", "significant"])
        significant = chosen & (verdicts == "significant")
        record: Record = dict.fromkeys(_COLUMNS, "") | {
            "number": f"H{number:02}",
            "system": own.name,
            "hazard": KIND_NAMES[kind],
            "cause": KIND_MEANINGS[kind].replace("hypothesis", "transcript"),
            "possible_harm": harm,
            "recordings": float(own.recordings.total),
            "judged": float(judged.sum()),
            "limits": "; ".join(filter(None, limits)),
        }
        record |= zip(_RAISED, counts(chosen & (events.severities < len(SERIOUS))), strict=True)
        record |= zip(_CONFIRMED, [*counts(confirmed), float(significant.sum())], strict=True)
        if not judged.any():
            record |= dict.fromkeys(_CONFIRMED, "not reviewed")
        lacks_speakers = kind == "speaker" and not own.figures.rates["cp_wer"].whole
        if own.figures.findings is None or (lacks_speakers and not chosen.any()):
            record |= dict.fromkeys((*_RAISED, *_CONFIRMED), NOT_CHECKED)
        if confirmed.any():
            gravity = -scores.risk[events.rows], events.severities, disputed, ~significant
            gravest = example(data, system, int(np.lexsort((*gravity, ~confirmed))[0]))
            lines = (f"{label}: {plain(_marked(line))}" for label, line in gravest.facts.lines)
            record["gravest_confirmed_example"] = "\n".join([gravest.place, *lines])
        yield record


def _marked(line: Line) -> Line:
    """A cell has no colours, so brackets mark the error."""
    return [(text if role in ("", "muted", "notice") else f"⟦{text}⟧", "") for text, role in line]

"""What `inspect` prints. It is plain text, so that it starts quickly and can be searched."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from medwer_engine.corpus.fields import names_in
from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.column_names import fold, is_safe_to_show
from medwer_engine.readers.inspection import Inspection, Reading, Texts
from medwer_engine.readers.quoting import listed, quoted
from medwer_engine.readers.table import FOLDER, InputTable
from medwer_engine.readers.taken_off import TakenOff
from medwer_engine.support.notices import Notice, fold_alike, gravest_first
from medwer_engine.support.wording import counted
from medwer_tui.view.safe import safe

_Facts = Iterator[tuple[str, str]]
"""Lines that each have a label."""

_INDENT = 15
_MOST_NAMES = 20
_FORMATS = {
    "lines": "lines (an utterance on each)",
    "kaldi": "kaldi (an id and an utterance on each line)",
    "txt": "txt (one transcript)",
    "whisper": "whisper (any recogniser's JSON)",
}
_DRAFT = "The systems pair. A run votes a draft from them."
_UNSETTLED = (
    "without --format, the other inputs help to settle whether plain text is one transcript, "
    "lines or Kaldi; inspect them together to be sure"
)


def inspection_lines(inspection: Inspection, has_text: bool) -> Iterator[str]:
    """Each input with its notices, and then the run as a whole. Every line is safe."""
    notices = gravest_first(inspection.notices)
    for reading in inspection.readings:
        own = [notice for notice in notices if _is_about(notice, reading)]
        notices = [notice for notice in notices if not _is_about(notice, reading)]
        yield safe(reading.name)
        yield from _labelled(_facts(reading, len(inspection.readings) == 1, has_text))
        yield from _labelled(_notices(own, reading.name))
        for texts in reading.texts if has_text else ():
            yield from ("", safe(f"{reading.name}: {texts.role} {texts.name}".rstrip()))
            yield from _turn_lines(texts)
        yield ""
    if inspection.refusal:
        yield "A run is refused. Each input is described by itself."
    elif not inspection.has_references:
        is_alone = sum(len(reading.texts) for reading in inspection.readings) < 2
        yield "This is one system; a draft needs two." if is_alone else _DRAFT
    else:
        yield "The sides pair." if inspection.is_paired else "This is one side; a run needs both."
    yield from _labelled(_notices(notices))


def _is_about(notice: Notice, reading: Reading) -> bool:
    is_inside = PurePath(notice.file).parent == PurePath(reading.name)
    is_part = notice.file.startswith((f"{reading.name}:", f"{reading.name}["))
    return bool(notice.file) and (notice.file == reading.name or is_part or is_inside)


def _notices(notices: list[Notice], name: str = "") -> _Facts:
    for notice in fold_alike(notices, keep_particulars=True):
        yield "notice", notice.text if notice.file == name else notice.without_folder


def _facts(reading: Reading, is_alone: bool, has_text: bool) -> _Facts:
    parsed = 0
    if (table := reading.table) is not None:
        yield "format", _format(table)
        if is_alone and table.format in ("lines", "kaldi", "txt"):
            yield "", _UNSETTLED
        if table.has_columns:
            yield from _columns(table)
        if table.ids:
            ids = list(dict.fromkeys(table.ids))
            yield "ids", listed(ids) + ("; some repeat" if len(ids) < len(table.ids) else "")
        elif table.is_segmented:
            yield "recordings", listed(table.recordings())
        transcripts = (found for known in table.transcripts.values() for found in known.values())
        if parsed := sum(found.had_markup for found in transcripts):
            what = "such as restated captions or list brackets"
            yield "in parsing", f"markup {what} was taken off {counted(parsed, 'text')}"
    for texts in reading.texts:
        yield from _contents(texts)
        yield "  taken off", _amounts(texts.taken_off) or ("nothing more" if parsed else "nothing")
        if has_text and (others := dict.fromkeys(texts.taken_off.others)):
            yield "  the others", _joined(list(map(repr, others)))
    if reading.fault:
        yield "not read", reading.fault


def _format(table: InputTable) -> str:
    if table.files == [table.path]:
        return _FORMATS.get(table.format, table.format)
    endings = Counter(PurePath(file.removesuffix(".gz")).suffix for file in table.files)
    files = ", ".join(counted(count, f"{ending} file") for ending, count in endings.items())
    return f"a folder of {files}" + ("" if table.format == FOLDER else f", read as {table.format}")


def _columns(table: InputTable) -> _Facts:
    key, ref, hyps = table.columns
    spelled = table.chooser.sample.spelled
    yield "id column", _names([spelled.get(key, key)]) if key else "none"
    roles = {ref: " (references)" if hyps else ""} | dict.fromkeys(hyps, " (hypotheses)")
    texts = (_names([spelled.get(name, name)]) + roles[name] for name in roles if name)
    yield "text columns", ", ".join(texts)
    yield "fields", _names([name for name in names_in(table.fields) if fold(name) != key]) or "none"


def _names(names: list[str]) -> str:
    """The header of a table that has none is speech."""
    return _joined([quoted(name) if is_safe_to_show(name) else "(not shown)" for name in names])


def _joined(items: list[str]) -> str:
    more = f" and {len(items) - _MOST_NAMES:,} more" if len(items) > _MOST_NAMES else ""
    return ", ".join(items[:_MOST_NAMES]) + more


def _contents(texts: Texts) -> _Facts:
    turns = [turn for own in texts.turns.values() for turn in own if turn.text.strip()]
    sizes = [counted(texts.recordings, "recording")] if texts.recordings else []
    sizes = sizes or [counted(len(texts.turns), "utterance")]
    if texts.recordings or len(turns) > len(texts.turns):
        sizes.append(counted(len(turns), "turn"))
    sizes.append(counted(sum(len(turn.text.split()) for turn in turns), "word"))
    if timed := sum(turn.start is not None for turn in turns):
        sizes.append("with times" if timed == len(turns) else f"{timed:,} with times")
    if empty := sum(not any(turn.text.strip() for turn in own) for own in texts.turns.values()):
        sizes.append(f"{empty:,} empty")
    yield texts.role, (f"{texts.name}: " if texts.name else "") + ", ".join(sizes)
    speakers = Counter(turn.speaker or "" for turn in turns)
    counts = [
        f"{quoted(speaker) if speaker else 'nobody named'} ({counted(count, 'turn')})"
        for speaker, count in speakers.most_common()
    ]
    yield "  speakers", _joined(counts) if any(speakers) else "none"


def _amounts(taken: TakenOff) -> str:
    others = sum(len(piece.replace(" ", "")) for piece in taken.others)
    amounts = {"label": taken.labels, "time": taken.times, "other character": others}
    return ", ".join(counted(count, noun) for noun, count in amounts.items() if count)


def _turn_lines(texts: Texts) -> Iterator[str]:
    for key, turns in texts.turns.items():
        for turn in turns or [Segment("")]:
            # A bar parts the speech from the rest, so that a label that was left in shows.
            minutes, seconds = divmod(round(turn.start or 0, 1), 60)
            clock = "" if turn.start is None else f"{minutes:.0f}:{seconds:04.1f}"
            heading = "  ".join(filter(None, (key, clock, turn.speaker)))
            yield from _wrapped(f"{heading} | {turn.text}", "  ", 6)


def _labelled(facts: Iterable[tuple[str, str]]) -> Iterator[str]:
    for label, text in facts:
        yield from _wrapped(text, f"  {label}".ljust(_INDENT) + " ", _INDENT + 1)


def _wrapped(text: str, lead: str, indent: int) -> list[str]:
    if not sys.stdout.isatty():
        return [lead + safe(text)]
    width = max(shutil.get_terminal_size().columns, 2 * _INDENT)
    return textwrap.wrap(
        safe(text),
        width,
        initial_indent=lead,
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
    )

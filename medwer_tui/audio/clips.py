"""Works out which stretch of which file holds a place in a transcript."""

import shutil
import subprocess
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.fields import USUAL_TIME_FIELDS, TurnFields
from medwer_engine.corpus.segment import seconds, words_of
from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.times import time_at
from medwer_engine.recordings.timing import Stretch, shares, stretch_at
from medwer_engine.support.spans import Span
from medwer_tui.audio.files import AudioFile, find_audio
from medwer_tui.view.timeline import clock

LOCAL_ONLY = ("-loglevel", "error", "-protocol_whitelist", "file")
"""A playlist saved as a .wav must not send FFmpeg to the network."""
INSTALL = "For FFmpeg: 'apt install ffmpeg', 'brew install ffmpeg' or 'winget install ffmpeg'."
# In seconds.
_LEAD_IN, _LEAD_OUT = 2, 1
_LONGEST_WHOLE = 30
_PADDING = 4
_LEAST_MARGIN, _MOST_MARGIN = 10, 60
_MARGIN_SHARE = 0.07
_SHORT_ROW = 400
"""Characters that take about half a minute to say."""


class Clip(NamedTuple):
    """A stretch of an audio file, in seconds. Without a length it runs to the end."""

    path: Path
    start: float
    length: float | None
    is_guess: bool = False
    """It was placed by the words' position in the text, and may miss them."""


def clip_at(
    evaluation: Evaluation, row: int, ref_span: Span | None, system: int | None = None
) -> Clip:
    """The stretch to play for a span of a row's reference, or without one for the whole row."""
    corpus, file = evaluation.corpus, find_audio(evaluation, row, system)
    duration = duration_of(file.path)
    shift = _shift(evaluation, row, file, duration)
    span = ref_span or (0, len(corpus.refs[row]))
    when = time_at(evaluation, row, span, system)
    if ref_span is None and (own := stretch_at(corpus.turns.get(row, ()), span)).length < inf:
        when = own
    if shift is None:
        shift, when = 0, Stretch(shares=_position(corpus, file.rows, row, span))
    elif when.length == inf:
        when = _among_rows(corpus, file.rows, row, span, when)
    start = 0 if when.start is None else max(0, when.start + shift)
    check_within(file.path, start)
    end = duration if when.end is None else min(when.end + shift, duration or inf)
    if end is None:
        if when.start is None and (len(file.rows) > 1 or span[1] > _SHORT_ROW) and ref_span:
            raise InputError(
                f"The transcripts have no times, and ffprobe gave no length for {file.path.name}. "
                + ("Is it audio?" if shutil.which("ffprobe") else INSTALL)
            )
        return Clip(file.path, start, None, when.start is None and len(file.rows) > 1)
    length, is_guess = max(0, end - start), False
    if length > _LONGEST_WHOLE:
        margin = min(_MOST_MARGIN, max(_LEAST_MARGIN, _MARGIN_SHARE * length))
        first, last = (start + share * length for share in when.shares)
        is_guess = first - margin > start or last + margin < end
        start, end = max(start, first - margin), min(end, last + margin)
    if ref_span:
        start, end = max(0, start - _LEAD_IN), max(start, end) + _LEAD_OUT
    return Clip(file.path, start, max(0, min(end, duration or inf) - start) or _LEAD_OUT, is_guess)


def check_within(path: Path, time: float) -> None:
    """Raises InputError for a time past the end of a file."""
    if (duration := duration_of(path)) is not None and time >= duration:
        raise InputError(f"{clock(time)} is past the end of {path.name}, at {clock(duration)}.")


def _shift(
    evaluation: Evaluation, row: int, file: AudioFile, duration: float | None
) -> float | None:
    """What to add to a time in the transcripts to get one in the file. None if nothing would do."""
    corpus, (recording, rows) = evaluation.corpus, evaluation.recording_of(row)
    fields = {name: value for name, value in file.fields.items() if value not in (None, "")}
    for name in USUAL_TIME_FIELDS:
        if name in fields and seconds(fields[name]) is None:
            raise InputError(f"This row's {name} is not a time in seconds.")
    turns = corpus.turns.get(row, ())
    is_timed = len(turns) == 1 and turns[0].start is not None
    turn = turns[0] if is_timed else TurnFields(fields).turn("", fields)
    if turn.start is not None and (offset := seconds(fields.get("offset"))) is not None:
        return offset - turn.start
    is_one_turn = len(file.rows) == 1 < len(rows)
    if turn.start is not None and turn.end and duration and len(file.rows) == 1:
        slack = _PADDING if is_one_turn else min(_LEAD_OUT, turn.start / 2)
        is_cut_out = turn.end > duration and abs(turn.end - turn.start - duration) <= slack
        return -turn.start if is_cut_out else 0
    if stretch_at(turns, (0, 1)).start is not None:
        return 0
    if is_one_turn:
        return None if any(recording in system.whole for system in corpus.systems) else 0
    # Systems that were given a turn at a time start every row at about 0.
    starts = (stretch_at(system.turns.get(row, ()), (0, 1)).start for system in corpus.systems)
    is_anew = row != file.rows[0] and any(s is not None and s < _LEAD_IN for s in starts)
    return None if is_anew else 0


def _among_rows(
    corpus: Corpus, rows: Sequence[int], row: int, span: Span, known: Stretch
) -> Stretch:
    """Takes a time that a row lacks from the nearest rows that have one, or leaves it open."""
    if len(rows) == 1 and known != Stretch():
        return known

    def times(at: int) -> list[float]:
        sides = corpus.turns, *(system.turns for system in corpus.systems)
        turns = [turn for side in sides for turn in side.get(rows[at], ())]
        return [
            time for word in words_of(turns) for time in (word.start, word.end) if time is not None
        ]

    first = last = rows.index(row)
    start, end = known.start, known.end
    while start is None and first:
        if (start := max(times(first - 1), default=None)) is None:
            first -= 1
    while end is None and last + 1 < len(rows):
        if (end := min((t for t in times(last + 1) if t > (start or 0)), default=None)) is None:
            last += 1
    if first == last and known != Stretch():
        return known._replace(start=start, end=end)
    return Stretch(start, end, _position(corpus, rows[first : last + 1], row, span))


def _position(corpus: Corpus, rows: Sequence[int], row: int, span: Span) -> tuple[float, float]:
    sizes = [len(corpus.refs[own]) + 1 for own in rows]
    before = sum(sizes[: rows.index(row)])
    return shares((before + span[0], before + span[1]), (0, sum(sizes) - 1))


def duration_of(path: Path) -> float | None:
    """A file's length in seconds, if ffprobe is there and can tell."""
    program = shutil.which("ffprobe")
    try:
        return _probed(program, path, path.stat().st_mtime_ns) if program else None
    except (OSError, subprocess.TimeoutExpired):
        return None


@lru_cache(maxsize=1024)
def _probed(program: str, path: Path, _changed: int) -> float | None:
    command = [
        program,
        *LOCAL_ONLY,
        "-show_entries",
        "format=duration",
        "-of",
        "csv=p=0",
        str(path),
    ]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    return seconds(done.stdout.decode(errors="replace"))

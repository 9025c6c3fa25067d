"""The transcript in JSON of no listed layout: its one run of timed or labelled text.

A run is all the objects with a text that lie at one path, such as `result.turns[]`. The
messages of a stream are a list like any other.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from medwer_engine.corpus.fields import bare_name
from medwer_engine.corpus.segment import Segment, ending, text_of
from medwer_engine.readers.formats.channels import merge_channels
from medwer_engine.readers.formats.segment_lists import are_words, described, part_turns
from medwer_engine.readers.formats.words import turns_of
from medwer_engine.readers.quoting import listed, quoted
from medwer_engine.readers.records import MAX_NESTING, InputRow, Transcript, UnknownLayoutError
from medwer_engine.readers.source import InputFile
from medwer_engine.support.notices import Bearing
from medwer_engine.support.wording import counted

_GUESSES = re.compile("alternatives|nbest|hypotheses|candidates")
_NOT_SPEECH = re.compile(
    "translat|summar|entit(y|ies)|chapter|topic|sentiment|keyword|highlight|redact|prompt"
    "|wordalternatives|audioevent|config|vocabulary"
)
_WHOLE = re.compile("(full)?(text|transcript)|transcription|display(text)?")
_WRAPPERS = re.compile(
    r"(?:(?=\w*?(?:result|data|output|response|transcript|payload|alternative|nbest))\w++\.?)++",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\w+://\S+")
_SILENT = re.compile("segments|chunks|utterances|monologues|sentences|transcription")
_STATUS = re.compile("(job|task|recognition)?(status|state)|(message)?type|message")
_FAILED = re.compile(
    r"\w*error|fail(ed|ure)|cancell?ed|queued|pending|running|(in)?pro[cg]r?ess(ing)?"
)
_ERROR = re.compile("err(or)?(message|msg)?")
_SPELLING = re.compile(r"[^\W_]|(?<=\d)[.,/-](?=\d)|\.(?=\d)")
_LABEL = re.compile(r"[:\[<]")
_SAME_SPEECH = 75
_LASTING = ("speaker", "channel", "final", "partial", "result", "message", "is_inner")
"""What an object says of these holds for the lists inside it too."""


class _RefusedError(UnknownLayoutError):
    """A folder may pass over such a file, if it is named like a log."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name)
        self.args = (f"{name}:1: {cause}",)


class _Run(NamedTuple):
    path: str
    parts: list[InputRow]
    turns: list[Segment]
    spelling: str
    notes: Sequence[str]


def find_transcript(
    source: InputFile, document: object, is_stream: bool
) -> Transcript | str | None:
    """The recording in a document, its plain text if that is all, or None if it has neither."""
    by_path: dict[str, list[InputRow]] = {}
    for path, part in _parts(source.name, document, "", {}, 0):
        by_path.setdefault(path, []).append(part)
    flat = _flat_text(source, by_path)
    runs = [
        run
        for path, parts in by_path.items()
        if "[]" in path
        if is_stream or any("start" in part or "speaker" in part for part in parts)
        for run in _runs(source.name, path, parts, is_stream)
    ]
    if flat:  # What is far shorter than the whole text only quotes it.
        least = len(_spelling(flat)) / 2
        runs = [run for run in runs if len(run.spelling) >= least]
    if not runs:
        if flat is not None:
            return flat.strip()
        lists = document.items() if isinstance(document, dict) else [("segments", document)]
        return "" if any(value == [] and _SILENT.fullmatch(key) for key, value in lists) else None
    run = _only_run(source.name, runs)
    turns = run.turns
    if not flat and not is_stream and run.parts[0].get("is_inner"):
        # An editor changes a paragraph's text, and may leave its timed words as they were.
        outer = min((path for path in by_path if path and run.path.startswith(path)), key=len)
        flat = " ".join(part["text"] for part in by_path[outer])
    labelled = "with" if any(turn.speaker for turn in turns) else "without"
    note = f"its transcript was found by shape in {quoted(run.path)}, {labelled} speakers"
    if flat and flat.split() != text_of(turns).split():
        turns = _as_in_flat_text(source.name, run, flat)
        if _spelling(text_of(turns)) != run.spelling:
            note += "; its whole text has other words, and those are scored"
    if any(part.get("partial") for parts in by_path.values() for part in parts):
        note += "; partial results give way to final ones"
    if run.parts[-1].get("partial"):
        note += ", but the last has none, and is kept"
    source.note(note + ".")
    if kept := sum("is_unreplaced" in part for part in run.parts):
        source.note(
            f"kept {counted(kept, 'partial result')} that no final one replaces.", Bearing.SCOPE
        )
    for note in run.notes:
        source.note(note, Bearing.SCOPE)
    return Transcript(turns)


def refuse_failed(name: str, holder: InputRow) -> None:
    """Raise if an object reports an error, or work that is not finished."""
    for key, value in holder.items():
        bare = bare_name(key)
        if (
            (
                isinstance(value, str)
                and _STATUS.fullmatch(bare)
                and _FAILED.fullmatch(bare_name(value))
            )
            or (value and isinstance(value, str | dict | bool) and _ERROR.fullmatch(bare))
            or (value is False and bare == "success")
        ):
            cause = f"its {quoted(key)} shows a service's error, or a job that is not finished"
            raise _RefusedError(name, f"transcribe it again; {cause}")


def _parts(
    name: str, value: object, path: str, around: InputRow, depth: int
) -> Iterator[tuple[str, InputRow]]:
    """Each object with a text, described with what the objects around it say."""
    if depth > MAX_NESTING:
        raise _RefusedError(name, f"nested deeper than the limit of {MAX_NESTING} levels")
    if isinstance(value, list):
        around = {key: around[key] for key in _LASTING if key in around} | {"list": id(value)}
        for item in value:
            yield from _parts(name, item, path + "[]", around, depth + 1)
    if not isinstance(value, dict):
        return
    refuse_failed(name, value)
    own = described(value)
    if _NOT_SPEECH.search(bare_name(own.get("kind", ""))) and "[]" in path:
        return
    if "partial" in own:
        own["result"] = id(value)
    if path == "[]":
        own["message"] = own.get("kind")
    part = around | own
    has_text = "text" in own and own["text"] not in ("<end>", "<fin>")
    # Outside a list, a faint name such as `msg` or `value` is no transcript's.
    if has_text and (
        "[]" in path
        or any(value[key] is own["text"] for key in value if _WHOLE.fullmatch(bare_name(key)))
    ):
        yield path, part
    around = {key: part[key] for key in part if key not in ("text", "words")}
    if has_text and "[]" in path:
        around["is_inner"] = True
    for key, inner in value.items():
        if isinstance(inner, list | dict) and not _NOT_SPEECH.search(bare_name(key)):
            if isinstance(inner, list) and inner and _GUESSES.fullmatch(bare_name(key)):
                inner = inner[0]
            yield from _parts(name, inner, f"{path}.{key}".lstrip("."), around, depth + 1)


def _flat_text(source: InputFile, by_path: dict[str, list[InputRow]]) -> str | None:
    """The whole text, which lies at the top or in a wrapper such as `result`."""
    paths = [""] if "" in by_path else [path for path in by_path if _WRAPPERS.fullmatch(path)]
    if not paths:
        return None
    if len({_spelling(by_path[path][0]["text"]) for path in paths}) > 1:
        raise _differing(source.name, paths)
    part = by_path[paths[0]][0]
    if part.get("partial") or _ADDRESS.fullmatch(part["text"]):
        cause = "save the final transcript; it holds only a partial result or a link"
        raise _RefusedError(source.name, cause)
    if paths[0]:
        source.note(f"its whole text was found in {quoted(paths[0])}.")
    return str(part["text"])


def _runs(name: str, path: str, parts: list[InputRow], is_stream: bool) -> Iterator[_Run]:
    """One run, or one for each kind of message, since a stream may say everything twice."""
    # Google leaves out a flag that is false.
    flagged = {part.get("message") for part in parts if part.get("final")}
    for part in parts:
        if "partial" not in part and part.get("message") in flagged:
            part.update(partial=True, result=id(part))
    _keep_unreplaced(parts)
    finals = [part for part in parts if not part.get("partial")]
    if not finals:
        if any(part["text"].strip() and not part.get("is_inner") for part in parts):
            raise _RefusedError(
                name, "save the final results; none of these has is_final or the like"
            )
        return
    kinds: dict[object, dict[object, InputRow]] = {}
    for part in finals:
        key: object = id(part)
        if is_stream and path.count("[]") == 1:  # A result may come again, corrected.
            times = part.get("start"), part.get("end")
            if "turn" in part or (None not in times and times[0] != times[1]):
                key = part.get("turn", times), part.get("speaker"), part.get("channel")
        latest = kinds.setdefault(part.get("message") if is_stream else None, {})
        latest[key] = part
    unfinished = [p for p in parts if p.get("partial") and p["result"] == parts[-1].get("result")]
    for results in kinds.values():
        own = [*results.values(), *unfinished]
        channels: dict[object, list[InputRow]] = {}
        for part in own:
            channels.setdefault(part.get("channel"), []).append(part)
        merged = merge_channels(
            [(channel, turn) for channel, said in channels.items() for turn in part_turns(said)]
        )
        yield _Run(path, own, list(merged.segments), _spelling(merged.text), merged.notes)


def _keep_unreplaced(parts: list[InputRow]) -> None:
    """A partial result counts as final if the next final one is of other, later speech."""
    waiting: dict[object, InputRow] = {}
    for part in parts:
        if part.get("partial"):
            waiting[part.get("channel")] = part
        elif (last := waiting.pop(part.get("channel"), None)) and part["text"].strip():
            end = last.get("end") or ending(last.get("start"), last.get("duration"))
            start = part.get("start")
            is_later = end is not None and start is not None and start >= end
            if is_later and last["text"].strip() and not goes_on(last["text"], part["text"]):
                last.update(partial=False, is_unreplaced=True)


def goes_on(partial: str, later: str) -> bool:
    """Whether a later result is another guess at the words of a partial one."""
    from rapidfuzz import fuzz

    return fuzz.partial_ratio(partial.casefold(), later.casefold()) >= _SAME_SPEECH


def _only_run(name: str, runs: list[_Run]) -> _Run:
    """The richest of the runs, which must say the same."""
    outer = [run for run in runs if not run.parts[0].get("is_inner")] or runs
    main = max(outer, key=lambda run: (bool(run.spelling), not are_words(run.parts)))
    for run in outer:
        # Words beside phrases may be the spoken form of what these write.
        is_spoken_form = are_words(run.parts) > are_words(main.parts)
        is_spoken_form &= 2 * len(run.spelling) > len(main.spelling) > len(run.spelling) / 2
        if run.spelling not in ("", main.spelling) and not is_spoken_form:
            raise _differing(name, [main.path, run.path])
    best = max((run for run in runs if run.spelling == main.spelling), key=_richness)
    if _starts_again(best.parts):
        raise _RefusedError(
            name,
            f"save each recording's best guess as a file of its own; "
            f"the times in {quoted(best.path)} start again",
        )
    return best


def _richness(run: _Run) -> tuple[bool, ...]:
    return (
        any(turn.speaker for turn in run.turns),
        any(turn.start is not None for turn in run.turns),
        not are_words(run.parts),
        any(turn.words for turn in run.turns),
    )


def _starts_again(parts: list[InputRow]) -> bool:
    """Whether a later list takes a speaker most of the way back to where that speaker began."""
    seen: dict[object, tuple[float, float, object]] = {}
    for part in parts:
        if (start := part.get("start")) is not None and not part.get("partial"):
            voice = part.get("speaker"), part.get("channel")
            first, last, holder = seen.get(voice, (start, start, part["list"]))
            if holder != part["list"] and start <= (first + last) / 2:
                return True
            seen[voice] = first, start, part["list"]
    return False


def _as_in_flat_text(name: str, run: _Run, flat: str) -> list[Segment]:
    """The run's turns with the words of the whole text, which is what people read and edit."""
    said = text_of(run.turns)
    if 2 * len(_spelling(flat)) < len(run.spelling):
        raise _differing(name, [run.path, "text"])
    has_speakers = any(turn.speaker for turn in run.turns)
    if has_speakers and len(_LABEL.findall(flat)) > len(_LABEL.findall(said)):
        letters = iter(_spelling(flat))
        if not all(letter in letters for letter in run.spelling):
            raise _differing(name, [run.path, "text"])
        return run.turns  # It only adds their labels.
    # With its turn's number as its speaker, each word shows where the text is to be cut.
    words = [Segment(w, str(at)) for at, turn in enumerate(run.turns) for w in turn.text.split()]
    turns = []
    for cut in turns_of(words, flat):
        turn = run.turns[int(cut.speaker or 0)]
        turns.append(turn if turn.text == cut.text else turn._replace(text=cut.text, words=()))
    return turns


def _differing(name: str, paths: list[str]) -> _RefusedError:
    places = listed(list(dict.fromkeys(paths)))
    return _RefusedError(name, f"keep only the one to score; the transcripts in {places} differ")


def _spelling(text: str) -> str:
    """The text without its case, spaces or punctuation, other than that of numbers."""
    return "".join(_SPELLING.findall(text.casefold()))

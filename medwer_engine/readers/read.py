"""The steps from paths to a corpus: load each as a table, pair the sides, take markup off."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from medwer_engine.corpus.annotations import check_annotations
from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.fields import add_structure
from medwer_engine.corpus.segment import text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.load import load_tables
from medwer_engine.readers.pairing.alternatives import check_alternatives, choose_alternatives
from medwer_engine.readers.pairing.by_recording import pair_by_recording
from medwer_engine.readers.pairing.ids import settle_ids
from medwer_engine.readers.pairing.ignored import drop_ignored, take_ignored
from medwer_engine.readers.pairing.join import join
from medwer_engine.readers.pairing.paired_files import (
    check_not_a_copy,
    check_own_references,
    drop_copied_speakers,
    first_is_a_system,
    keep_fields_apart,
    note_unread,
)
from medwer_engine.readers.pairing.sides import (
    InputSide,
    distinct,
    file_names,
    hypothesis_sides,
    paired_sides,
    reference_side,
    without_annotations,
)
from medwer_engine.readers.pairing.turns import MarkupStripper
from medwer_engine.readers.pairing.without_references import stand_in, take_draft_marks
from medwer_engine.readers.source import ReadOptions
from medwer_engine.readers.table import InputTable
from medwer_engine.support.notices import Bearing, Notice, file_name, fold_alike
from medwer_engine.support.textfile import codec_name, file_stamp, shown_path
from medwer_engine.support.wording import counted

_TRY_INSPECT = "To see how each input was read, give the same files to 'medwer-tui inspect'."
_DEFAULTS = ReadOptions()
_NAMED_AS_REFERENCES = re.compile(r"(refs?|references?)(\.|$)", re.IGNORECASE)


def pair_inputs(
    files: Sequence[str | Path] | str | Path, options: ReadOptions = _DEFAULTS
) -> Corpus:
    """Pair the inputs as they are cut: a recording that came whole stays in `System.whole`.

    That is what the protocol scores. `recordings.corpora` goes on to give each row its words.
    """
    paths = list(map(str, [files] if isinstance(files, str | Path) else files))
    check_request(paths, options)
    notices: list[Notice] = []
    corpus, _ = pair_tables(load_tables(paths, options, notices), options, notices)
    corpus.notices = fold_alike(corpus.notices)
    return corpus


def check_request(paths: Sequence[str], options: ReadOptions) -> None:
    """Refuse what is wrong whatever the files hold."""
    if not paths:
        raise InputError("no input: give references and hypotheses, or one file with both")
    if paths.count("-") > 1:
        raise InputError("stdin: it can be read only once; use <(command) for the other input")
    if options.encoding is not None:
        codec_name(options.encoding)


def pair_tables(
    tables: list[InputTable], options: ReadOptions, notices: list[Notice]
) -> tuple[Corpus, list[InputSide]]:
    """The corpus, and the side that each of its systems came from. It changes the tables."""
    if not options.has_references:
        tables.insert(0, stand_in(tables))
    paths = [table.path for table in tables]
    stamps = {source: file_stamp(source) for table in tables for source in table.files}
    all_systems = options.has_references and len(tables) > 1 and first_is_a_system(tables)
    if all_systems:
        tables[0].take_hypotheses()
    if tables[0].columns.hyps:
        first, *names = file_names(paths)
        ref, hyps = paired_sides(tables[0], first)
    else:
        names = file_names(paths[1:])
        ref, hyps = reference_side(tables[0]), []
    own = list(range(len(hyps)))
    for table, name in zip(tables[1:], names, strict=True):
        hyps += hypothesis_sides(table, name, ref)
    _name_systems(hyps, dict(zip(paths, file_names(paths), strict=True)))
    note_unread(tables)
    for table in tables:
        if table.lists_opened:
            table.note(f"took {counted(table.lists_opened, 'text')} out of list brackets.")
    if options.has_references:
        check_alternatives(ref)
        take_ignored(ref)
        _check_order(paths, notices)
        _check_keywords(ref)
    try:
        recorded = pair_by_recording(ref, hyps)
        settle_ids(ref, [side for side in hyps if not side.is_whole], options)
        corpus = join(ref, hyps, recorded, options, notices)
    except InputError as error:
        # Only here: of a file that cannot be read, `inspect` could but repeat the refusal.
        if len(tables) > 1:
            error.add_note(_TRY_INSPECT)
        raise
    if options.has_references:
        check_not_a_copy(corpus, ref, hyps)
    check_own_references(corpus, ref, hyps, all_systems)
    if all_systems:
        keep_fields_apart(corpus, own)
    stripper = MarkupStripper(corpus, options.keep_markup)
    stripper.hypotheses(hyps, recorded)
    add_structure(corpus)
    drop_ignored(corpus, ref, hyps)
    choose_alternatives(corpus, ref, hyps)
    stripper.references(ref)
    stripper.count()
    take_draft_marks(corpus)
    if options.has_references and not corpus.draft:
        drop_copied_speakers(corpus)
    _note_redactions(corpus, notices)
    corpus.inputs, corpus.stamps = [(table.path, table.files) for table in tables], stamps
    if not options.has_references:
        del corpus.inputs[0]
    if own:
        corpus.reference_column = tables[0].chooser.spelled.get(tables[0].columns.ref or "")
    corpus.notices = list(dict.fromkeys(notices))
    corpus.audio_root = _audio_root(paths[0])
    return corpus, hyps


def _name_systems(hyps: list[InputSide], files: dict[str, str]) -> None:
    """Two files may each have a column such as `whisper_pred`."""
    counts = Counter(side.system for side in hyps)
    names = [
        f"{files[side.table.path]}/{side.system}"
        if counts[side.system] > 1 and side.system in side.table.columns.hyps.values()
        else side.system
        for side in hyps
    ]
    for side, name in zip(hyps, distinct(names), strict=True):
        side.system = name


def _check_order(paths: list[str], notices: list[Notice]) -> None:
    """A glob such as *.jsonl puts the references in their alphabetical place."""
    names = [Path(shown_path(path)).name for path in paths]
    likely = [name for name in names if _NAMED_AS_REFERENCES.match(name)]
    if likely and names[0] not in likely and Path(paths[0]).is_file():
        notices.append(
            Notice(
                f"The references are {names[0]}, since it comes first, "
                f"and {likely[0]} is scored as a system.",
                Bearing.ANSWER,
            )
        )


def _note_redactions(corpus: Corpus, notices: list[Notice]) -> None:
    for system in corpus.systems:
        texts = [*system.hyps, *map(text_of, system.whole.values())]
        if marked := [text for text in texts if "#" in text or "[" in text]:
            from medwer_engine.corpus.redaction import redaction_notices

            notices += redaction_notices(system.name, "\n".join(marked))


def _check_keywords(ref: InputSide) -> None:
    if not any(ref.fields):
        return
    absent = first = 0
    for row, (text, fields) in enumerate(zip(ref.texts, ref.fields, strict=True)):
        if text is None:
            # Scored as empty, if at all, so its spans have nothing to point into.
            ref.fields[row] = without_annotations(fields)
        elif "medical_entities" in fields or "keywords" in fields:
            first = first if absent else row
            try:
                absent += check_annotations(text, fields)
            except InputError as error:
                raise InputError(f"{ref.where(row)}: {error}") from None
    if absent:
        ref.table.note(
            f"{counted(absent, 'keyword')} not found in the reference and "
            f"left out of kwWER, the first at {file_name(ref.where(first))}.",
            Bearing.SCOPE,
        )


def _audio_root(path: str) -> str:
    place = Path(path).absolute()
    if path != "-" and place.is_dir():
        return str(place)
    return str(place.parent if path != "-" and place.is_file() else Path.cwd())

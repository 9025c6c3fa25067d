"""Files that hold both sides, among several: who is a system, and whether the copies agree."""

import os
import re
from collections.abc import Sequence

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.fields import ANNOTATION_FIELDS, RowTurns, speaker_key
from medwer_engine.corpus.segment import Recording
from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import fold, names_no_text
from medwer_engine.readers.formats.printed_lists import printed_strings
from medwer_engine.readers.pairing.sides import InputSide, without
from medwer_engine.readers.quoting import quoted
from medwer_engine.readers.table import InputTable
from medwer_engine.support.notices import Bearing, Notice, file_name
from medwer_engine.support.wording import counted

_FORM = re.compile(r"[\s.,;:?!'’\"-]+")


def first_is_a_system(tables: Sequence[InputTable]) -> bool:
    """Whether the first input is a system too: it has hypotheses, and a later one is like it."""
    first, *others = tables
    if not first.chooser.has_hypotheses(first.columns.ref):
        return False
    if any(table.path == first.path for table in others):
        return False
    if any(table.own_reference for table in others):
        return True
    first.note("only its references are read; name it twice to score its hypotheses too.")
    return False


def note_unread(tables: Sequence[InputTable]) -> None:
    """Name the columns that are a system's output by a guess, or may be and are not scored."""
    for table in tables:
        _, ref, hyps = table.columns
        if ref and hyps and (implied := table.chooser.listed(table.chooser.implied_hypotheses())):
            table.note(f"{implied} is scored against {table.chooser.listed([ref])}.")
        unread = table.chooser.unread_texts([ref, table.own_reference, *hyps]) if hyps else []
        if names := table.chooser.listed(unread):
            table.note(f"not scored, unless named with --hyp-column: {names}.")


def check_not_a_copy(corpus: Corpus, ref: InputSide, hyps: list[InputSide]) -> None:
    """A `text` that equals the references, beside another transcript, is no perfect system."""
    for system, side in zip(corpus.systems, hyps, strict=True):
        chooser, (key, _, read) = side.table.chooser, side.table.columns
        named = [chooser.texts[name].side for name in read if name in chooser.texts]
        is_same_file = os.path.realpath(side.table.path) == os.path.realpath(ref.table.path)
        if is_same_file and list(read) == [ref.table.columns.ref]:
            notice = f"{system.name} is the references' own text, so its figures say nothing."
            corpus.notices.append(Notice(notice, Bearing.ANSWER))
        if chooser.options.hyp_columns or named != ["either"] or system.hyps != system.refs:
            continue
        others = [
            name
            for name in chooser.spelled
            if name not in (key, *read, *ref.table.chooser.spelled) and not names_no_text(name)
            if name != side.table.own_reference and chooser.sample.is_prose(name)
            if chooser.sample.has_letters(name) and chooser.sample.is_as_long(name, *read)
        ]
        if others:
            raise InputError(
                f"{chooser.where}: name the hypothesis with --hyp-column (found "
                f"{chooser.listed(others)}); {chooser.listed(read)} equals the references, "
                "and may be a copy of them"
            )


def check_own_references(
    corpus: Corpus, ref: InputSide, hyps: list[InputSide], must_agree: bool
) -> None:
    """A system's own copy of the references shows whether its rows met the right ones."""
    for system, side in zip(corpus.systems, hyps, strict=True):
        column = side.table.own_reference
        if column is None or side.table is ref.table:
            continue
        name = side.table.chooser.spelled[column]
        differing = {
            row: bare
            for row, fields in system.fields.items()
            if isinstance(copy := fields.get(name), str) and copy != system.refs[row]
            if (bare := _bare(copy)) and system.refs[row] and bare != _bare(system.refs[row])
        }
        if not differing:
            continue
        first = next(iter(differing))
        where = side.where(side.ids.index(corpus.ids[first]))
        rows = counted(len(differing), "row")
        found = f"{quoted(name)} differs from {file_name(ref.table.name)} in {rows}"
        displaced = {_bare(system.refs[row]) for row in differing}
        if 2 * sum(copy in displaced for copy in differing.values()) > len(differing):
            raise InputError(
                f"{where}: give both files ids that name the same utterances; {found}, "
                "since the rows are in another order"
            )
        if must_agree:
            raise InputError(
                f"{where}: score these files one by one, or put a file of references alone "
                f"first; {found}"
            )
        corpus.notices.append(
            Notice(
                f"{found}; the references of {file_name(ref.table.name)} are used.",
                Bearing.SCOPE,
                where,
            )
        )


def drop_copied_speakers(corpus: Corpus) -> None:
    """A script that writes each output beside its input copies the speaker too."""

    def speakers(turns: Recording) -> set[str]:
        return {speaker_key(turn.speaker) for turn in turns if turn.speaker}

    for system in corpus.systems:
        heard = system.turns
        if not isinstance(heard, RowTurns) or not heard.has_speaker_field:
            continue
        pairs = ((speakers(own), speakers(corpus.turns.get(row, ()))) for row, own in heard.items())
        agreements = (ours == theirs for ours, theirs in pairs if ours and theirs)
        if next(agreements, False) and all(agreements):
            heard.forget_speakers()
            corpus.notices.append(
                Notice(
                    f"{system.name}: every row has the reference's speaker, so the labels are "
                    "taken for a copy, and cpWER and WDER are not measured.",
                    Bearing.SCOPE,
                )
            )


def keep_fields_apart(corpus: Corpus, own: list[int]) -> None:
    """The first file's `wer` or `latency` is true of its `own` systems alone."""
    others = [system for index, system in enumerate(corpus.systems) if index not in own]
    differing = [
        *{
            name
            for system in others
            for row, fields in system.fields.items()
            for name, value in fields.items()
            if corpus.fields[row].get(name, value) != value and fold(name) not in ANNOTATION_FIELDS
        }
    ]
    for row, fields in enumerate(corpus.fields if differing else ()):
        moved = {name: value for name, value in fields.items() if name in differing}
        corpus.fields[row] = without(fields, differing)
        for index in own if moved else ():
            theirs = corpus.systems[index].fields
            theirs[row] = {**theirs.get(row, {}), **moved}


def _bare(text: str) -> str:
    return _FORM.sub("", "".join(printed_strings(text) or text).casefold())

"""Whether lines of text start with an id. Wrongly guessed, either way, every score is off."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from medwer_engine.corpus.segment import Segment
from medwer_engine.corpus.unmark import unmark
from medwer_engine.errors import InputError
from medwer_engine.readers.sniff.id_shapes import (
    are_terms,
    could_be_terms,
    is_a_count,
    is_quantity,
    looks_like_id,
)
from medwer_engine.readers.source import Source, split_lines
from medwer_engine.support.notices import Notice

_SAMPLE_LINES = 20_000
_FEW = 4
_CHOOSE = "say which with --format kaldi or --format lines (or --ref-format, --hyp-format)"
_CELL_ID = re.compile(r'"?[^\s,;|"]{0,100}\d[^\s,;|"]{0,100}"?[,;|](?!\d{3}\b)')
_TAB_AFTER_WORD = re.compile(r"\S+\t")
_NO_PLAIN_WORD = re.compile(r"\d|\w[-/.]\w")


def first_words(source: Source) -> dict[int, str]:
    """By line, for a sample of the lines that are not blank."""
    lines = enumerate(chain.from_iterable(map(split_lines, source.preview())), 1)
    words = ((number, line.split(None, 1)[0]) for number, line in lines if line.strip())
    return dict(islice(words, _SAMPLE_LINES))


def starts_with(words: dict[int, str], names: Sequence[Sequence[str]]) -> bool:
    return any(_mostly_shared(set(words.values()), own) for own in names)


def are_transcripts(sources: Sequence[Source]) -> bool:
    """Whether files that cannot pair line by line are each a recording, as labels or times show."""
    if not any(map(_is_marked_up, sources)):
        return False
    return len({"".join(source.preview()).rstrip().count("\n") for source in sources}) > 1


def _is_marked_up(source: Source) -> bool:
    text = "\n".join(line.strip() for _, line in source.head)
    found = unmark([Segment(text)])
    # Nothing, such as an id, may stand before the first mark.
    return bool(found and 3 * len(found.turns) > max(len(source.head), 3) and found.origins[0])


def is_kaldi(
    source: Source,
    words: dict[int, str],
    known_ids: Sequence[Sequence[str]],
    other_words: Sequence[list[str]],
) -> bool:
    """Decide from a file's first words, the ids of other inputs and their first words."""
    distinct = set(words.values())
    if not distinct or 2 * len(distinct) < len(words):
        return False
    where = f"{source.name}:{min(words)}"
    head = [line for _, line in source.head]
    if _is_table(head):
        raise InputError(
            f"{where}: this looks like a table without a header; give its columns by number "
            "(--id-column 1 --ref-column 2 --hyp-column 2), or use --format lines if all is speech"
        )
    if any(_mostly_shared(distinct, ids) for ids in known_ids):
        return True
    odd = [line for line, word in words.items() if not looks_like_id(word)]
    if 2 * len(odd) < len(words):
        for line in odd:
            if not is_quantity(words[line]):
                raise InputError(
                    f"{source.name}:{line}: {_CHOOSE}; most lines start with an id, but not this"
                )
        if could_be_terms(distinct) and not all(map(_TAB_AFTER_WORD.match, head)):
            if are_terms(distinct):
                return False
            raise _either(where)
        return True
    sharing = [other for other in other_words if _mostly_shared(distinct, other)]
    if sharing and (is_a_count(distinct) or all(map(_TAB_AFTER_WORD.match, head))):
        source.notices.append(
            Notice(
                "read as Kaldi text, the first word of each line being its id; "
                "use --format lines if it is speech.",
                file=source.name,
            )
        )
        return True
    if _could_be_ids(list(words.values()), sharing):
        raise _either(where)
    return False


def _either(where: str) -> InputError:
    return InputError(f"{where}: {_CHOOSE}; each line's first word may be an id or speech")


def _is_table(lines: list[str]) -> bool:
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 1 and (
        all(map(_CELL_ID.match, lines)) or (len(tabs) == 1 and max(tabs) > 1)
    )


def _mostly_shared(words: set[str], others: Sequence[str]) -> bool:
    shared = sum(map(words.__contains__, others))
    return 2 * shared > min(len(words), len(others))


def _could_be_ids(words: list[str], sharing: list[list[str]]) -> bool:
    if len(words) < 2 or len(set(words)) < len(words):
        return False
    if not sharing:
        return len(words) > 2 and is_a_count(set(words))
    return (
        all(map(str.isdecimal, words))
        or (len(words) > _FEW and all(map(_NO_PLAIN_WORD.search, words)))
        or (len(words) > 2 and any(o != words and sorted(o) == sorted(words) for o in sharing))
    )

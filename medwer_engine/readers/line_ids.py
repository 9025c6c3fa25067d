"""Whether lines of text start or end with an id. Wrongly guessed, every score is off."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from medwer_engine.corpus.markup import learnt_marks, speaker_names, strip_markup
from medwer_engine.corpus.segment import Segment, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.source import InputFile, split_lines

_SAMPLE_LINES = 20_000
_FEW = 4
_CHOOSE = "say which with --format kaldi or --format lines (or --ref-format, --hyp-format)"
_CELL_ID = re.compile(r'"?[^\s,;|"]{0,100}\d[^\s,;|"]{0,100}"?[,;|](?!\d{3}\b)')
_TAB_AFTER_WORD = re.compile(r"\S+\t")
_NO_PLAIN_WORD = re.compile(r"\d|\w[-/.]\w")


def first_words(source: InputFile) -> dict[int, str]:
    """By line, the first word of a sample of the lines that are not blank."""
    lines = enumerate(chain.from_iterable(map(split_lines, source.preview())), 1)
    words = ((number, line.split(None, 1)[0]) for number, line in lines if line.strip())
    return dict(islice(words, _SAMPLE_LINES))


def starts_with(words: dict[int, str], names: Sequence[Sequence[str]]) -> bool:
    """Whether the first words are mostly those of one of these lists of names."""
    return any(_mostly_shared(set(words.values()), own) for own in names)


def are_transcripts(sources: Sequence[InputFile]) -> bool:
    """Whether files are each a recording and not a list of utterances, as labels or times show."""
    heads = [[line.strip() for _, line in source.head] for source in sources]
    marked = list(filter(_is_marked_up, heads))
    if not marked:
        return False
    if len(marked) == len(heads) or not all(map(_reads_by_line, marked)):
        return True
    return len({"".join(source.preview()).rstrip().count("\n") for source in sources}) > 1


def _reads_by_line(lines: list[str]) -> bool:
    """Whether the same words are left of the lines one by one as of the whole."""
    names = speaker_names(lines)
    apart = [_speech(line, names) for line in lines]
    return all(apart) and " ".join(apart).split() == _speech("\n".join(lines), set()).split()


def _speech(text: str, names: set[str]) -> str:
    found = strip_markup([Segment(text)], names)
    return text_of(found.turns) if found else text


def _is_marked_up(lines: list[str]) -> bool:
    text = "\n".join(lines)
    if learnt_marks(text):
        return True
    found = strip_markup([Segment(text)])
    # Nothing, such as an id, may stand before the first mark.
    return bool(found and 3 * len(found.turns) > max(len(lines), 3) and found.origins[0])


def is_kaldi(
    source: InputFile,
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
            f"{where}: this looks like a table without a header; add a row that names its "
            "columns, or give their numbers with --id-column, --ref-column and --hyp-column"
        )
    if any(_mostly_shared(distinct, ids) for ids in known_ids):
        return True
    odd = [line for line, word in words.items() if not looks_like_id(word)]
    if 2 * len(odd) < len(words):
        for line in odd:
            if not _is_quantity(words[line]):
                raise source.error(line, f"{_CHOOSE}; most lines start with an id, but not this")
        if _could_be_terms(distinct) and not all(map(_TAB_AFTER_WORD.match, head)):
            if _are_terms(distinct):
                return False
            raise _either(where)
        return True
    sharing = [other for other in other_words if _mostly_shared(distinct, other)]
    if sharing and (is_a_count(distinct) or all(map(_TAB_AFTER_WORD.match, head))):
        source.note(
            "read as Kaldi text, the first word of each line being its id; "
            "use --format lines if it is speech."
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


_ID_MARK = re.compile(r"[\d_]|\.(?:wav|flac|mp3|m4a|ogg|opus)$", re.IGNORECASE)
# 500mg, 2.5, 120/80, 1-0-1, 3rd, 45-year-old; but not 007, nor 1272-128104-0000.
_QUANTITY = re.compile(
    r"[<>~+$£€₹-]?(?!0\d)\d{1,4}(?:[.,/:×–-]\d{1,3}){0,2}%?(?:[/-]?[^\W\d_]{1,12}+){0,3}"
)
# B12, HbA1c, COVID-19, CYP2D6, L4-L5; and, alas, u1 and utt12.
_TERM = re.compile(r"([^\W\d_]{1,6})-?([1-9]\d{0,2}|0)(?:[-/]?[^\W\d_]{1,4}\d{0,2}){0,3}[+-]?")
_SURELY_A_TERM = re.compile(
    r"(?:hb)?a1c|s[pa]o2|p?a?co2|[fp][ia]?o2|covid-?19|h\dn\d|cyp\d[a-z]\d+|brca[12]|her2|fev1"
    r"|ca-?125|glp-?1|sglt-?2|[ctl]\d+[-/][ctls]\d",
    re.IGNORECASE,
)
_ID_STEMS = ("u", "utt", "id", "seg", "rec", "spk", "clip", "file", "audio", "sample", "line")
# Vitamins, vertebrae, hormones, heart sounds and leads.
_CLINICAL_LETTERS = frozenset("bcdklstv")
_LONGEST_SERIES = 12
_MOST_TERMS = 100


def _could_be_terms(words: set[str]) -> bool:
    """Whether words that look like ids are, as a set, as likely to be `B12`, `HbA1c` and `T4`."""
    terms = [term for term in map(_TERM.fullmatch, words) if term]
    if 2 * len(terms) <= len(words) or len(words) > _MOST_TERMS:
        return False
    stems = {term[1] for term in terms}
    if len(terms) > _LONGEST_SERIES * len(stems) or all(s.lower() in _ID_STEMS for s in stems):
        return False
    numbers = sorted(int(term[2]) for term in terms)
    counts = len(stems) == 1 and len(terms) > 1 and numbers[0] <= 1
    if not counts or not is_a_count(set(map(str, numbers))):
        return True
    [stem] = stems
    return (
        numbers[0] == 1 and stem.isupper() and (len(stem) > 1 or stem.lower() in _CLINICAL_LETTERS)
    )


def _are_terms(words: set[str]) -> bool:
    """Ids follow one pattern; `B12`, `HbA1c` and `T4` follow none, and one is a term by name."""
    stems = {term[1].casefold() for term in map(_TERM.fullmatch, words) if term}
    return len(stems) > 1 and any(map(_SURELY_A_TERM.fullmatch, words))


def _is_quantity(word: str) -> bool:
    return bool(_QUANTITY.fullmatch(word))


def looks_like_id(word: str) -> bool:
    """Marked like one, and neither a quantity nor a tag, a label or a clause's end."""
    is_punctuated = word[0] in "[<(" or word[-1] in ".,:;?!"
    return bool(_ID_MARK.search(word)) and not is_punctuated and not _is_quantity(word)


def is_a_count(words: set[str]) -> bool:
    """1, 2, 3 or a, b, c, perhaps with a few gaps."""
    if all(word.isdecimal() and len(word) < 10 for word in words):
        places = list(map(int, words))
    elif all(len(word) == 1 for word in words):
        places = list(map(ord, words))
    else:
        return False
    return len(places) > 1 and max(places) - min(places) < 2 * len(places)

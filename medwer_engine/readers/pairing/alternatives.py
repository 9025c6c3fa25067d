"""trn's `{ a / b / @ }` and `(optional)` words, and choosing among them for each system."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, chain, islice, pairwise, product
from math import prod
from typing import Any

from medwer_engine.corpus.corpus import Corpus, Fields, System
from medwer_engine.corpus.segment import Recording, Segment, text_of
from medwer_engine.errors import InputError
from medwer_engine.readers.pairing.sides import InputSide, without
from medwer_engine.readers.records import MAX_NESTING

Reading = tuple[str, ...]
Slot = tuple[Reading, ...]
"""The readings that one place in the text allows. A plain word has one."""

MAX_WORDS_IN_BRACES = 1_000
"""Over all the readings of one pair of braces."""

_OPTIONAL = re.compile(r"(?<![^\s{])\(([^\s(){}]+)\)(?![^\s}])")
_TIGHT_BRACES = re.compile(r"\{[^\s{}]+\}")
_TOKEN = re.compile(r"[{}]|[^\s{}]+")
# Fewest edits first; then, like sclite, an insertion rather than a substitution.
_GAP, _SUBSTITUTION = 10_000, 10_001
_WINDOW_SLOTS = 300
_ANCHOR_MARGIN = 2


def has_markup(text: str) -> bool:
    """Whether a text has braces or an optional word."""
    return "{" in text or "}" in text or ("(" in text and bool(_OPTIONAL.search(text)))


def parse(text: str) -> list[Slot]:
    """A slot for each word or pair of braces. Raises InputError if they do not balance."""
    text = _TIGHT_BRACES.sub(lambda braces: braces[0].replace("/", " / "), text)
    # For each open brace, its alternatives so far; the outermost level has just one.
    levels: list[list[list[Slot]]] = [[[]]]
    for token in _TOKEN.findall(text):
        inside = len(levels) > 1
        if token == "{":
            if len(levels) > MAX_NESTING:
                raise InputError(f"braces nested deeper than the limit of {MAX_NESTING} levels")
            levels.append([[]])
        elif token == "}":
            if not inside:
                raise InputError("a } closes no {")
            slot = _flatten(levels.pop())
            levels[-1][-1].append(slot)
        elif inside and token == "/":
            levels[-1].append([])
        elif optional := _OPTIONAL.fullmatch(token):
            levels[-1][-1].append(((optional[1],), ()))
        elif not (inside and token == "@"):
            levels[-1][-1].append(((token,),))
    if len(levels) > 1:
        raise InputError("a { is never closed")
    return levels[0][0]


def first_reading(text: str) -> str:
    """Each first alternative, and every optional word."""
    return " ".join(_first_words(parse(text))) if has_markup(text) else text


def with_first_reading(text: str, reading: str) -> str:
    """A text whose first reading is `reading`, with the alternatives that this leaves alone."""
    from rapidfuzz.distance import Levenshtein

    slots, words = parse(text), reading.split()
    if _first_words(slots) == words:
        return text
    edges = list(accumulate((len(slot[0]) for slot in slots), initial=0))
    blocks = Levenshtein.editops(_first_words(slots), words).as_matching_blocks()
    parts: list[str] = []
    done = 0
    for slot, (start, stop) in zip(slots, pairwise(edges), strict=True):
        block = next((own for own in blocks if own.a <= start and stop <= own.a + own.size), None)
        if len(slot) > 1 and block and (at := start + block.b - block.a) >= done:
            choices = " / ".join(" ".join(choice) or "@" for choice in slot)
            parts += [*words[done:at], f"{{ {choices} }}"]
            done = at + stop - start
    return " ".join([*parts, *words[done:]])


def closest_reading(text: str, other: str) -> str:
    """The reading with the fewest word edits to `other`, case and punctuation aside."""
    return closest_readings([text], other)[0] if has_markup(text) else text


def closest_readings(texts: Sequence[str], other: str) -> list[str]:
    """The same for the turns of a recording, against all of `other`."""
    parsed = list(map(parse, texts))
    windows = _windows(list(chain.from_iterable(parsed)), list(map(_key, other.split())))
    chosen = chain.from_iterable(_closest(slots, keys) for slots, keys in windows)
    readings = [" ".join(chain.from_iterable(islice(chosen, len(slots)))) for slots in parsed]
    return [new if has_markup(old) else old for old, new in zip(texts, readings, strict=True)]


def _flatten(alternatives: list[list[Slot]]) -> Slot:
    readings: list[Reading] = []
    size = 0
    for slots in alternatives:
        count = prod(map(len, slots[: MAX_WORDS_IN_BRACES + 1]))
        size += count * max(1, sum(max(1, *map(len, slot)) for slot in slots))
        if size > MAX_WORDS_IN_BRACES:
            raise InputError(
                f"the alternatives in one pair of braces pass the limit of "
                f"{MAX_WORDS_IN_BRACES:,} words"
            )
        readings += (tuple(chain.from_iterable(parts)) for parts in product(*slots))
    return tuple(dict.fromkeys(readings))


def _first_words(slots: Sequence[Slot]) -> list[str]:
    return [word for slot in slots for word in slot[0]]


def _key(word: str) -> str:
    return word.casefold().replace("’", "'").strip(string.punctuation + "“”‘।") or word


def _windows(slots: list[Slot], keys: list[str]) -> Iterator[tuple[list[Slot], list[str]]]:
    """Cut a long pair into pieces, inside runs that agree where it can, to keep time linear."""
    start = other_start = 0
    if len(slots) > 2 * _WINDOW_SLOTS:
        places = _aligned_places(list(map(_key, _first_words(slots))), keys)
        for index, word in enumerate(accumulate(len(slot[0]) for slot in slots), 1):
            place, is_anchor = places[word]
            if index - start >= (_WINDOW_SLOTS if is_anchor else 2 * _WINDOW_SLOTS):
                yield slots[start:index], keys[other_start:place]
                start, other_start = index, place
    yield slots[start:], keys[other_start:]


def _aligned_places(words: list[str], keys: list[str]) -> list[tuple[int, bool]]:
    """For each word, its place among `keys`, and whether the texts agree around it."""
    from rapidfuzz.distance import Levenshtein

    places = []
    for step in Levenshtein.opcodes(words, keys, score_hint=_WINDOW_SLOTS):
        length = step.src_end - step.src_start
        for offset in range(length):
            is_anchor = step.tag == "equal" and _ANCHOR_MARGIN <= offset <= length - _ANCHOR_MARGIN
            places.append((min(step.dest_start + offset, step.dest_end), is_anchor))
    return [*places, (len(keys), False)]


def _closest(slots: list[Slot], keys: list[str]) -> Iterator[Reading]:
    import numpy as np

    numbers: dict[str, int] = {}
    other = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)

    def extend(costs: Any, words: Reading, against: Any) -> Any:
        """From the cost of reaching each place in `against`, the cost after `words`.

        A gap's cost is taken off for every word passed on either side, so only pairings add up.
        """
        for word in words:
            same = against == numbers.get(_key(word), -1)
            paired = costs[:-1] + np.where(same, -2 * _GAP, _SUBSTITUTION - 2 * _GAP)
            costs = costs.copy()
            np.minimum(costs[1:], np.minimum.accumulate(paired), out=costs[1:])
        return costs

    def options(costs: Any, slot: Slot, step: int) -> list[Any]:
        if len(slot) == 1:
            return [extend(costs, slot[0][::step], other[::step])]
        # Readings differ in length, so each gets its gaps back before they are compared.
        return [extend(costs, words[::step], other[::step]) + _GAP * len(words) for words in slot]

    # Backwards, the cheapest way to finish after each choice; then forwards, choosing.
    choices = [index for index, slot in enumerate(slots) if len(slot) > 1]
    if not choices:
        yield from (slot[0] for slot in slots)
        return
    finishing = []
    costs = start = np.zeros(len(keys) + 1, dtype=np.int64)
    for slot in reversed(slots[choices[0] :]):
        if len(slot) > 1:
            finishing.append(costs[::-1])
        costs = reduce(np.minimum, options(costs, slot, -1))
    costs = start
    for slot in slots:
        best = 0
        if finishing:
            reached = options(costs, slot, 1)
            if len(slot) > 1:
                finish = finishing.pop()
                best = int(np.argmin([(option + finish).min() for option in reached]))
            costs = reached[best]
        yield slot[best]


ALTERNATIVES_FIELD = "text_with_alternatives"
"""Where a table keeps them, beside their first reading."""
_FORMATS = ("trn", "stm")


def check_alternatives(ref: InputSide) -> None:
    """Refuses alternatives that do not parse, or that a row's text has been edited away from."""
    for row, text in _written(ref.table.format, ref.texts, ref.fields).items():
        try:
            reading = first_reading(text)
        except InputError as error:
            raise InputError(f"{ref.where(row)}: {error}") from None
        if text != ref.texts[row] and reading.split() != (ref.texts[row] or "").split():
            raise InputError(
                f"{ref.where(row)}: the text is not the first reading of {ALTERNATIVES_FIELD!r}; "
                "edit both alike, or remove that field"
            )


def choose_alternatives(corpus: Corpus, ref: InputSide, hyps: list[InputSide]) -> None:
    """Give the corpus each reference's first reading, and each system the closest one."""
    marked = corpus.alternatives = _written(ref.table.format, corpus.refs, corpus.fields)
    written = list(corpus.refs) if marked else corpus.refs
    for row, text in marked.items():
        if ALTERNATIVES_FIELD in corpus.fields[row]:
            corpus.fields[row] = without(corpus.fields[row], [ALTERNATIVES_FIELD])
        else:
            corpus.refs[row] = first_reading(text)
        written[row] = text
    for system, side in zip(corpus.systems, hyps, strict=True):
        if side.table.format in _FORMATS:
            _settle_hypotheses(system)
        if not marked:
            continue
        system.refs = list(corpus.refs)
        alone = set(marked)
        for name, turns in system.whole.items():
            rows = corpus.recordings[name]
            if not alone.isdisjoint(rows):
                alone.difference_update(rows)
                readings = closest_readings([written[row] for row in rows], text_of(turns))
                for row, reading in zip(rows, readings, strict=True):
                    system.refs[row] = reading
        for row in alone:
            system.refs[row] = closest_reading(written[row], system.hyps[row])


def _written(format_name: str, texts: Sequence[str | None], rows: list[Fields]) -> dict[int, str]:
    """By row, the references that have alternatives."""
    if format_name not in _FORMATS:
        texts = [fields.get(ALTERNATIVES_FIELD) for fields in rows] if any(rows) else []
    return {
        row: text for row, text in enumerate(texts) if isinstance(text, str) and has_markup(text)
    }


def _settle_hypotheses(system: System) -> None:
    """A recogniser is held to its first reading: `{ 5 / 50 }` must not be right either way."""
    for name, turns in system.whole.items():
        system.whole[name] = _as_heard(turns)
    for row, text in enumerate(system.hyps):
        if has_markup(text):
            known = system.turns.get(row)
            turns = _as_heard(known or [Segment(text)])
            system.hyps[row] = text_of(turns)
            if known:
                system.turns[row] = turns


def _as_heard(turns: Recording) -> Recording:
    try:
        texts = [first_reading(turn.text) for turn in turns]
    except InputError:  # A recogniser may write a brace; it then opens no alternatives.
        return turns
    return [turn._replace(text=text) for turn, text in zip(turns, texts, strict=True) if text]

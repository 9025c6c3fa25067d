"""Term lists: reading, checking and mending them, and finding their entries in a text."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from medwer_engine.errors import InputError
from medwer_engine.protocol.indic import WholeWords, has_indic_script
from medwer_engine.protocol.normalizer import Normalizer
from medwer_engine.support.codes import Codes
from medwer_engine.support.memo import Memo
from medwer_engine.support.notices import Notice
from medwer_engine.support.phrases import PhraseMatcher
from medwer_engine.support.resources import PROTOCOL_TERMS
from medwer_engine.support.textfile import read_text

_LIST_NUMBER_OR_COMMENT = re.compile(r"^\d+[.)]\s|\s#(?!\d).*")


class TermList:
    """The entries of a list's text, ready for matching. None stands for the bundled list."""

    def __init__(self, text: str | None = None) -> None:
        if text is None:
            text = PROTOCOL_TERMS.read_text(encoding="utf-8")
            # Its lines are tidy and distinct, and making sure would slow every start.
            self.entries = [line for line in text.splitlines() if line[0] != "#"]
        else:
            self.entries = list(dict.fromkeys(entry for _, entry in _entries(text)))
        self.sha256 = hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def matcher(self) -> PhraseMatcher:
        return PhraseMatcher(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


class TermFinder:
    """Finds a list's entries in texts of `codes`, whose sought words are the `matcher`'s."""

    def __init__(self, matcher: PhraseMatcher, codes: Codes) -> None:
        self.codes = codes
        # An entry lies within a run of the list's words, and the same few runs keep recurring.
        ends = 0, matcher.first_words - 1, -1
        low, opening, high = (re.escape(codes[matcher.words[at]]) for at in ends)
        self._runs = re.compile(f"[{low}-{opening}][{low}-{high}]*").findall
        self._in_run = Memo[str, list[str]](
            lambda run: [entry for _, _, entry in matcher.find(codes.words(run))]
        ).__getitem__

    def find(self, coded: str) -> list[str]:
        """The entries in a text, leftmost and longest first."""
        return [*chain.from_iterable(map(self._in_run, self._runs(coded)))]


def read_term_list(
    path: str | os.PathLike[str], fold_numbers: bool, notices: list[Notice] | None = None
) -> str:
    """A list's text, refused unless every entry normalises to itself."""
    text, normalizer = read_text(path, notices), Normalizer(fold_numbers)
    offenders = [
        f"  {path}:{line}: '{entry}' normalises to '{normal}'"
        for line, entry in _entries(text)
        if (normal := _normal_form(entry, normalizer)) != entry
    ]
    if offenders:
        arguments = ("" if fold_numbers else "--no-fold-numbers ") + shlex.quote(os.fspath(path))
        mend = f"Mend the list with: medwer-tui terms normalize {arguments} > terms-normalised.txt"
        headline = f"{path}: entries that are not in normal form can never match"
        raise InputError(headline, details=[*offenders, mend])
    return text


def normalize_term_list(text: str, normalizer: Normalizer) -> tuple[list[str], list[str]]:
    """A typed list's entries in normal form, and a sentence on each line that has none."""
    entries: dict[str, None] = {}
    problems = []
    for line, typed in _entries(text):
        entry = _normal_form(_LIST_NUMBER_OR_COMMENT.sub("", typed), normalizer)
        if not entry:
            problems.append(f"line {line}: nothing is left of '{typed}' once normalised")
        elif _normal_form(entry, normalizer) != entry:
            # Normalising again would settle on another term: 2.1 mg ends as 21 mg.
            problems.append(f"line {line}: '{typed}' has no stable normal form")
        else:
            entries[entry] = None
    return list(entries), problems


def _entries(text: str) -> Iterator[tuple[int, str]]:
    tidied = map(" ".join, map(str.split, text.splitlines()))
    return ((number, entry) for number, entry in enumerate(tidied, 1) if entry and entry[0] != "#")


def _normal_form(entry: str, normalizer: Normalizer) -> str:
    try:
        return " ".join((WholeWords() if has_indic_script(entry) else normalizer).words(entry))
    except (AssertionError, ValueError):
        return ""

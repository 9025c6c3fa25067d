"""The terms that a system misses, as a list for a recogniser's keyterm or vocabulary option."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.pipeline import PairAnalysis
from medwer_engine.findings import SEVERITIES
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import BASE
from medwer_engine.support.output_file import write_file
from medwer_engine.support.spans import MISSES

_MARKUP = re.compile(
    r"<[^>]*>|\[[^\]]*\]|[,;\"\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
)
_WORD = re.compile(r"[^\W\d_]{2,}")


class Keyterm(NamedTuple):
    term: str
    """As the references most often write it where it is missed."""
    type: str
    severity: str | None
    """Of the gravest finding on a miss of it."""
    missed: int
    said: int


class _Miss(NamedTuple):
    term: str
    type: str
    written: str
    ranks: list[int]
    """The places, among the pair's findings, of those on these words."""


def keyterms(
    evaluation: Evaluation, system: int | str = 0, mask: Mask | None = None, jobs: int = 1
) -> list[Keyterm]:
    """The lexicon terms that one system misses in these rows: drugs, rare terms, the rest."""
    return pooled_keyterms(evaluation, {evaluation.system_number(system): mask}, jobs)


def pooled_keyterms(
    evaluation: Evaluation, masks: dict[int, Mask | None], jobs: int = 1
) -> list[Keyterm]:
    """One list for several systems, each with its rows. A miss that reviewers cleared is none."""
    said: Counter[str] = Counter()
    places = []
    for system, mask in masks.items():
        scores = evaluation.scores[system]
        for event, count in scores.terms.tally(mask):
            said[event.term] += count * (event.status != "invented")
        rows = (scores["missed:"] > 0) & (True if mask is None else mask)
        places += [(system, row) for row in np.flatnonzero(rows).tolist()]
    written: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    gravest: dict[str, int] = defaultdict(lambda: len(SEVERITIES))
    with closing(evaluation.map_pairs(_misses, places, jobs)) as analysed:
        for (system, row), misses in zip(places, analysed, strict=True):
            scores = evaluation.scores[system]
            occurrences = np.array(scores.findings.in_row(row), int)
            for term, kind, words, ranks in misses:
                on_it = occurrences[ranks]
                left = scores.findings.severities[on_it[~scores.are_cleared(on_it)]].tolist()
                if left or not ranks:
                    written[term, kind][words] += 1
                    gravest[term] = min([gravest[term], *left])
    found = [
        Keyterm(_usual(forms), kind, (*SEVERITIES, None)[gravest[term]], forms.total(), said[term])
        for (term, kind), forms in written.items()
    ]
    return sorted(found, key=_priority)


def keyterms_text(terms: Sequence[Keyterm], suffix: str = ".txt") -> str:
    """One term a line; as `.json` or `.csv`, with its counts."""
    if suffix == ".json":
        records = [term._asdict() for term in terms]
        return orjson.dumps(records, option=orjson.OPT_INDENT_2).decode() + "\n"
    if suffix == ".csv":
        csv.writer(table := io.StringIO()).writerows([Keyterm._fields, *terms])
        return "\ufeff" + table.getvalue()  # Excel reads UTF-8 only after a byte-order mark.
    return "".join(f"{entry.term}\n" for entry in terms)


def write_keyterms(path: Path, terms: Sequence[Keyterm]) -> None:
    """Writes the terms in the format that the suffix of `path` names."""
    write_file(path, keyterms_text(terms, path.suffix.lower()))


def _misses(pair: PairAnalysis) -> list[_Miss]:
    return [
        _Miss(term, kind, _plain(pair.ref[slice(*span)], term) or term, _on(span, pair))
        for term, kind, status, _, span, _ in pair.terms
        if status in MISSES and span
    ]


def _on(span: Sequence[int], pair: PairAnalysis) -> list[int]:
    """Only those on a term itself: a long dropped passage makes no term in it graver."""
    return [
        rank
        for rank, finding in enumerate(pair.findings)
        if finding.ref_span[0] < span[1]
        and span[0] < finding.ref_span[1]
        and finding.kind in ("drug", "term", "other")
    ]


def _plain(words: str, term: str) -> str:
    """Without what would part it in two, act on a terminal, or start a spreadsheet's formula."""
    words = words.removesuffix("'s").removesuffix("’s") if "'s" not in term else words
    return " ".join(_MARKUP.sub(" ", words).split()).lstrip("=+-@＝＋－＠ ")


def _usual(forms: Counter[str]) -> str:
    """Of equally common forms, one that does not owe its capital to a sentence's start."""
    return max(forms, key=lambda form: (forms[form], form))


def _priority(term: Keyterm) -> tuple[bool, bool, int, int, str]:
    """A recogniser already knows everyday words, so a place on its list does least for them."""
    is_drug, words = term.type == "drug", _WORD.findall(term.term.casefold())
    is_everyday = not is_drug and bool(words) and language_for(BASE).everyday.issuperset(words)
    harm = (*SEVERITIES, None).index(term.severity)
    return not is_drug, is_everyday, harm, -term.missed, term.term.casefold()

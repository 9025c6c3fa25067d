"""A scored corpus: counts for every row, and the full analysis of any row on demand."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from operator import index
from typing import Any, TypeVar

import whisper_normalizer

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.corpus.fields import FieldIndex, bare_name, field_names, index_field
from medwer_engine.errors import InputError
from medwer_engine.evaluation.analysis import Analyzer, analyzer_for
from medwer_engine.evaluation.columns import Mask, SystemScores
from medwer_engine.evaluation.pipeline import PairAnalysis, RecordingPairs, TextPair
from medwer_engine.evaluation.places import DraftPlace, find_places, outlier_notices
from medwer_engine.evaluation.run_html import run_html
from medwer_engine.evaluation.units import Units
from medwer_engine.language.tables import BASE, LANGUAGE_DATA, sha256
from medwer_engine.lexicon import ENTRIES
from medwer_engine.protocol.scorer import outside_protocol_notices
from medwer_engine.protocol.terms import TermList
from medwer_engine.settings import Settings
from medwer_engine.support.notices import Bearing, Notice, gravest_first
from medwer_engine.support.version import __version__
from medwer_engine.support.wording import counted
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches

Place = tuple[int, int]
"""A system and a row."""
Result = TypeVar("Result")

DRAFT_NOTICE = Notice(
    "Scored against a draft: errors that all the systems share are not seen, and WER and the "
    "like are not measured. At a place that is not settled, the error may be the draft's own.",
    Bearing.ANSWER,
)

_CONTEXT = 160
_KEPT_CHARACTERS = 3_000_000
"""Of the analyses kept for screens and reports, which return to the same recordings."""
_PAIR_OVERHEAD = 40
_ROWS_LOOKED_AT = 200
_LONGEST_UTTERANCE = 1_500


class Evaluation:
    """A corpus with each system's scores. `evaluate` makes one."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus = corpus
        self.settings = settings
        self.scores = [SystemScores(len(corpus), bool(corpus.draft)) for _ in corpus.systems]
        self.names = [system.name for system in corpus.systems]
        self.scored: Mask | None = None
        """While a corpus is being scored in stages, the rows that have their scores."""
        self.uncorrected: Evaluation | None = None
        """If the references have corrections, the evaluation without them."""
        self._analyses: dict[tuple[int, int], list[PairAnalysis]] = {}
        self._kept_characters = 0
        self._fields: dict[tuple[str, int], FieldIndex] = {}

    def __len__(self) -> int:
        return len(self.corpus)

    def __repr__(self) -> str:
        draft = ", against a draft" if self.corpus.draft else ""
        systems = counted(len(self.names), "system")
        return f"<Evaluation: {counted(len(self), 'row')}, {systems}{draft}>"

    def _repr_html_(self) -> str:
        notices = (notice.without_folder for notice in self.notices())
        size = f"{counted(len(self), self.row_noun)}."
        return run_html(self.names, self.scores, [size, *notices])

    @property
    def analyzer(self) -> Analyzer:
        return analyzer_for(self.settings)

    @cached_property
    def units(self) -> Units:
        return Units(self.corpus, self.language_field)

    def within(self, mask: Mask, settings: Settings) -> "Evaluation":
        """A copy in which the other rows are still to be scored, under these settings."""
        other = copy(self)
        other.settings, other._analyses, other._kept_characters = settings, {}, 0
        other.scores = [scores.within(mask) for scores in self.scores]
        vars(other).pop("places", None)
        return other

    @property
    def as_read(self) -> "Evaluation":
        """The evaluation of all the systems, against the references without their corrections."""
        return self if self.uncorrected is None else self.uncorrected

    @cached_property
    def places(self) -> list[DraftPlace]:
        """Those of a draft as it was voted. References that people wrote have none."""
        if self.as_read is not self:
            return self.as_read.places
        return find_places(self.corpus, self.scores)

    def system_number(self, system: int | str) -> int:
        """The number of a system, from its name or its number."""
        return system_number(self.names, system)

    def pair(self, system: int | str, row: int) -> PairAnalysis:
        """The full analysis of one system's row."""
        return self._analyse([self.system_number(system)], row)[0]

    def pairs(self, row: int) -> list[PairAnalysis]:
        """The full analysis of a row, for each system."""
        return self._analyse(range(len(self.names)), row)

    def map_pairs(
        self, describe: Callable[[PairAnalysis], Result], places: Sequence[Place], jobs: int = 1
    ) -> Generator[Result, None, None]:
        """`describe` of each place's analysis, in order. It may run in another process."""
        wanted: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        for number, (system, row) in enumerate(places):
            unit, at = self.units.place_of(row)
            wanted[unit, system].append((number, at))
        keys = list(wanted)
        cuts = batches(self.units.size(*key) for key in keys)
        tasks = (
            [(self.units.tasks(unit, [n])[0], wanted.pop((unit, n))) for unit, n in keys[cut]]
            for cut in cuts
        )
        work = partial(_describe_batch, self.settings, describe)
        # A recording's rows come together, though they may lie apart in the file.
        ready: dict[int, Result] = {}
        due = 0
        with closing(run_batches(work, tasks, jobs_worth_starting(jobs, cuts))) as results:
            for described in results:
                ready |= described
                while due in ready:
                    yield ready.pop(due)
                    due += 1

    def warm_up(self, system: int) -> None:
        """Builds the lists and indexes that looking at a single row needs."""
        scores = self.scores[system]
        _ = self.analyzer.pipelines[BASE], self._recordings
        _ = scores.terms.by_row, scores.findings.by_row

    @cached_property
    def field_names(self) -> list[str]:
        return field_names(self.corpus)

    def field_named(self, typed: str) -> str | None:
        """The input field that someone means by `typed`, whatever its case or spacing."""
        if typed in self.field_names:
            return typed
        return next(
            (name for name in self.field_names if bare_name(name) == bare_name(typed)), None
        )

    def field(self, name: str, system: int | str = 0) -> FieldIndex:
        """An input field's values, indexed by row."""
        system = self.system_number(system)
        if (name, system) not in self._fields:
            values = (self.corpus.row_fields(system, row).get(name) for row in range(len(self)))
            self._fields[name, system] = index_field(name, values)
        return self._fields[name, system]

    @property
    def recording_field(self) -> str | None:
        """The field that divides the rows into recordings, if there are several."""
        return self.corpus.recording_field if len(self.corpus.recordings) > 1 else None

    def recording_of(self, row: int) -> tuple[str | None, Sequence[int]]:
        """The name of a row's recording, and all its rows in order. A row may be one by itself."""
        if name := self._recordings.get(row):
            return name, self.corpus.recordings[name]
        is_whole = len(self.corpus.turns.get(row, ())) > 1
        return self.corpus.ids[row] if is_whole else None, [row]

    @cached_property
    def row_noun(self) -> str:
        """What most rows are: an utterance, a turn or a recording."""
        corpus, some = self.corpus, range(0, len(self), len(self) // _ROWS_LOOKED_AT + 1)
        whole = sum(
            len(corpus.refs[row]) > _LONGEST_UTTERANCE or len(corpus.turns.get(row, ())) > 1
            for row in some
        )
        if 2 * whole > len(some):
            return "recording"
        return "turn" if 2 * len(self._recordings) > len(self) and corpus.turns else "utterance"

    @cached_property
    def language_field(self) -> str | None:
        return self.field_named("language")

    def preceding(self, row: int) -> str:
        """The end of the reference before this one, where it is known which that is."""
        if isinstance(given := self.corpus.fields[row].get("context"), str):
            return _ending(given)
        rows = self.recording_of(row)[1]
        return _ending(self.corpus.refs[rows[at - 1]]) if (at := rows.index(row)) else ""

    def total(self, name: str) -> int:
        """The sum of a count over all rows and systems."""
        return sum(scores.total(name) for scores in self.scores)

    def unchecked_pairs(self) -> int:
        """How many pairs are in a language without tables."""
        return self.total("unchecked")

    def notices(self) -> list[Notice]:
        """What a reader of the figures should know, the gravest first."""
        outside = map(self.total, ("whole_words", "unfolded", "across_scripts"))
        notices = [*self.corpus.notices, *outside_protocol_notices(*outside)]
        left_out = (
            "Findings, risk, medical-WER, kwWER and recall leave them out. "
            "WER uses an English normaliser, so go by semWER."
        )
        if draft := self.corpus.draft:
            notices = [DRAFT_NOTICE, *self.corpus.notices]
            left_out = "They have no findings, and no places to settle."
        if unchecked := self.unchecked_pairs():
            pairs = counted(len(self) * len(self.names), "pair")
            text = f"Not checked: {unchecked:,} of {pairs}, in a language without tables."
            notices.append(Notice(f"{text} {left_out}", Bearing.UNCHECKED))
        if not draft and (unspaced := self.total("by_character")):
            text = "semWER counts each character of a script without spaces as a word, in {}."
            notices.append(Notice(text.format(counted(unspaced, "pair")), Bearing.SCOPE))
        if draft:
            names = self.as_read.names
            notices += outlier_notices(self.places, names, len(draft.voters(names)))
            if draft.left_out:
                text = f"Scored, but left out of the vote: {', '.join(draft.left_out)}."
                notices.append(Notice(text, Bearing.SCOPE))
        elif made := sum(map(len, self.corpus.corrections.values())):
            text = f"The references are scored with {counted(made, 'correction')} from the review."
            notices.append(Notice(text, Bearing.SCOPE))
        return gravest_first(notices)

    def provenance(self) -> dict[str, Any]:
        """The versions, options and lists behind every figure."""
        settings, terms = self.settings, TermList(self.settings.terms)
        treated = {name: self.total(name) for name in ("whole_words", "unfolded")}
        return {
            "versions": {
                "medwer-tui": __version__,
                "protocol": "MedWER 1.0.0",
                "whisper-normalizer": whisper_normalizer.__version__,
            },
            "options": {
                "fold_numbers": settings.fold_numbers,
                "cer_threshold": settings.cer_threshold,
                "match_cer": settings.match_cer,
                "language": settings.language,
            },
            "hashes": {
                "terms": terms.sha256,
                "lexicon": sha256(ENTRIES),
                "languages": sha256(LANGUAGE_DATA),
                "own_lexicon": _list_hash(settings.lexicon),
                "glm": _list_hash(settings.glm),
            },
            "term_list": {"bundled": settings.terms is None, "entries": len(terms)},
            "accepted_equivalences": [list(rule) for rule in settings.accepted],
            "missing_pairs": self.corpus.missing_pairs,
            "unchecked_pairs": self.unchecked_pairs(),
            "outside_protocol": {"markup": self.corpus.markup_pairs} | treated,
            "notices": list(map(str, self.notices())),
        }

    @cached_property
    def _recordings(self) -> dict[int, str]:
        return {row: name for name, rows in self.corpus.recordings.items() for row in rows}

    def _analyse(self, systems: Sequence[int], row: int) -> list[PairAnalysis]:
        unit, at = self.units.place_of(row)
        kept = self._analyses
        found = {system: kept.get((unit, system)) for system in systems}
        if missing := [system for system in systems if not found[system]]:
            if self._kept_characters > _KEPT_CHARACTERS:
                self._analyses, self._kept_characters = (kept := {}), 0
            tasks = self.units.tasks(unit, missing)
            for system, analyses in zip(missing, self.analyzer.units(tasks), strict=True):
                found[system] = kept[unit, system] = analyses
                overhead = _PAIR_OVERHEAD * len(analyses)
                self._kept_characters += self.units.size(unit, system) + overhead
        return [analyses[at] for analyses in found.values() if analyses]


def _describe_batch(
    settings: Settings,
    describe: Callable[[PairAnalysis], Result],
    tasks: Sequence[tuple[TextPair | RecordingPairs, list[tuple[int, int]]]],
) -> dict[int, Result]:
    """Each task comes with the numbers of its places, and their rows in it."""
    analyses = analyzer_for(settings).units([task for task, _ in tasks])
    return {
        number: describe(rows[at])
        for rows, (_, places) in zip(analyses, tasks, strict=True)
        for number, at in places
    }


def _list_hash(rows: Iterable[Sequence[str]]) -> str | None:
    """Of a list as it was understood, so that comments and layout do not count."""
    text = "".join("\t".join(row) + "\n" for row in rows)
    return hashlib.sha256(text.encode()).hexdigest() if text else None


def _ending(text: str) -> str:
    return text if len(text) <= _CONTEXT else "…" + text[-_CONTEXT:].partition(" ")[2]


class Shortlist(Evaluation):
    """Nothing is scored again, so a finding stays disputed by the votes of all the systems."""

    def __init__(self, whole: Evaluation, chosen: Sequence[int]) -> None:
        notice = Notice(
            f"These {len(chosen)} systems were shortlisted from {len(whole.names)} after their "
            "figures were seen. The tests allow only for the comparisons among them.",
            Bearing.ANSWER,
        )
        corpus = whole.corpus
        systems = [corpus.systems[system] for system in chosen]
        notices = [notice, *corpus.notices]
        super().__init__(replace(corpus, systems=systems, notices=notices), whole.settings)
        self.scores = [whole.scores[system] for system in chosen]
        self.scored = whole.scored
        self.whole, self.chosen = whole, chosen

    @property
    def as_read(self) -> Evaluation:
        return self.whole.as_read

    def pair(self, system: int | str, row: int) -> PairAnalysis:
        return self.whole.pair(self.chosen[self.system_number(system)], row)

    def pairs(self, row: int) -> list[PairAnalysis]:
        return [self.whole.pair(system, row) for system in self.chosen]

    def map_pairs(
        self, describe: Callable[[PairAnalysis], Result], places: Sequence[Place], jobs: int = 1
    ) -> Generator[Result, None, None]:
        own = [(self.chosen[system], row) for system, row in places]
        return self.whole.map_pairs(describe, own, jobs)


_LISTED = 3
_PLAIN_NAME = re.compile(r"[!-~]{1,100}")


def system_number(names: Sequence[str], system: int | str) -> int:
    """The place of a system among `names`, from its name or its number."""
    if not isinstance(system, str):
        return range(len(names))[index(system)]
    if system not in names:
        raise InputError(f"no system is named '{system}'; there are {_some_of(names)}")
    return names.index(system)


def _some_of(names: Sequence[str]) -> str:
    """Only names of one word are shown, since a column of speech can be taken for systems."""
    shown = [name for name in names if _PLAIN_NAME.fullmatch(name)][:_LISTED]
    if not shown:
        return f"{len(names):,}"
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ", ".join(shown) + more

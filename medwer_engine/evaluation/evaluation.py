"""A scored corpus: counts for every row, and the full analysis of any row on demand."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from itertools import chain
from typing import Any, TypeVar

from medwer_engine.errors import InputError, checked_texts
from medwer_engine.evaluation.analysis import Analyzer, PairAnalysis, Texts, analyzer_for
from medwer_engine.evaluation.batch import score_batch
from medwer_engine.evaluation.columns import SystemScores
from medwer_engine.evaluation.surroundings import languages_around
from medwer_engine.language.tables import BASE, LANGUAGE_DATA, sha256
from medwer_engine.lexicon.entries import ENTRIES
from medwer_engine.protocol.scorer import outside_protocol_notices
from medwer_engine.settings import Settings
from medwer_engine.support.version import __version__
from medwer_engine.support.wording import counted
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches
from medwer_engine.transcript.corpus import Corpus, Fields, System
from medwer_engine.transcript.fields import (
    RECORDING_FIELDS,
    FieldIndex,
    bare_name,
    field_names,
    index_field,
)

Place = tuple[int, int]
"""A system and a row."""
Result = TypeVar("Result")

_CONTEXT = 160
_LONGEST_TURN = 2_000


class Evaluation:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus = corpus
        self.settings = settings
        self.scores = [SystemScores(len(corpus)) for _ in corpus.systems]
        self.names = [system.name for system in corpus.systems]
        self._analyse = lru_cache(maxsize=64)(self._analyse_afresh)
        self._fields: dict[tuple[str, int], FieldIndex] = {}

    def __len__(self) -> int:
        return len(self.corpus)

    @property
    def analyzer(self) -> Analyzer:
        return analyzer_for(self.settings)

    def texts(self, system: int, row: int) -> Texts:
        """What the analyser is given, whether for scoring, a screen or an export."""
        own, fields = self.corpus.systems[system], self.corpus.fields[row]
        if (name := self.language_field) and name != "language":
            fields = {**fields, "language": fields.get(name)}
        return Texts(own.refs[row], own.hyps[row], fields, self._around[row])

    def pair(self, system: int, row: int) -> PairAnalysis:
        return self._analyse((system,), row)[0]

    def pairs(self, row: int) -> list[PairAnalysis]:
        return list(self._analyse(range(len(self.names)), row))

    def map_pairs(
        self, describe: Callable[[PairAnalysis], Result], places: Sequence[Place], jobs: int = 1
    ) -> Generator[Result, None, None]:
        """`describe` of each place's analysis, in order. It may run in another process."""
        cuts = batches(len(self.corpus.refs[row]) for _, row in places)
        tasks = ([self.texts(*place) for place in places[cut]] for cut in cuts)
        work = partial(_describe_batch, self.settings, describe)
        with closing(run_batches(work, tasks, jobs_worth_starting(jobs, cuts))) as results:
            yield from chain.from_iterable(results)

    def warm_up(self, system: int) -> None:
        """Builds the lists and indexes that looking at a single row needs."""
        scores = self.scores[system]
        _ = (
            self.analyzer.readers[BASE],
            self.recording_field,
            scores.terms.by_row,
            scores.findings.by_row,
        )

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

    def field(self, name: str, system: int = 0) -> FieldIndex:
        if (name, system) not in self._fields:
            values = (self.corpus.row_fields(system, row).get(name) for row in range(len(self)))
            self._fields[name, system] = index_field(name, values)
        return self._fields[name, system]

    @cached_property
    def recording_field(self) -> str | None:
        """The first field that, by its name and its repeats, divides the rows into recordings."""
        names = filter(None, map(self.field_named, RECORDING_FIELDS))
        return next((name for name in names if 1 < len(self.field(name).values) < len(self)), None)

    @cached_property
    def language_field(self) -> str | None:
        return self.field_named("language")

    def preceding(self, row: int) -> str:
        """The end of the reference before this one, unless a field puts it in another recording."""
        fields = self.corpus.fields
        if isinstance(given := fields[row].get("context"), str):
            return _ending(given)
        if row == 0 or len(self.corpus.refs[row]) > _LONGEST_TURN:
            return ""
        if (name := self.recording_field) and fields[row].get(name) != fields[row - 1].get(name):
            return ""
        return _ending(self.corpus.refs[row - 1])

    def outside_protocol(self) -> dict[str, int]:
        """How many pairs, over all systems, each of the two exceptions touched."""
        return {
            name: sum(scores.total(name) for scores in self.scores)
            for name in ("whole_words", "unfolded")
        }

    def unchecked_pairs(self) -> int:
        return sum(scores.total("unchecked") for scores in self.scores)

    def notices(self) -> list[str]:
        notices = [*self.corpus.notices, *outside_protocol_notices(**self.outside_protocol())]
        if unchecked := self.unchecked_pairs():
            pairs = counted(len(self) * len(self.names), "pair")
            notices.insert(
                0,
                f"Not checked: {unchecked:,} of {pairs}, in a language without tables. "
                "Findings, risk, kwWER and recall leave them out.",
            )
        return notices

    def provenance(self) -> dict[str, Any]:
        """The versions, options and lists behind every figure."""
        settings, terms = self.settings, self.analyzer.protocol.terms
        return {
            "versions": {
                "medwer-tui": __version__,
                "protocol": "MedWER 1.0.0",
                "whisper-normalizer": version("whisper-normalizer"),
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
            "outside_protocol": self.outside_protocol(),
            "notices": self.notices(),
        }

    @cached_property
    def _around(self) -> list[str | None]:
        name = self.recording_field
        return languages_around(self.corpus.refs, self.field(name) if name else None)

    def _analyse_afresh(self, systems: Sequence[int], row: int) -> list[PairAnalysis]:
        return self.analyzer.pairs([self.texts(system, row) for system in systems])


def evaluate(
    corpus: Corpus,
    settings: Settings | None = None,
    jobs: int = 1,
    on_progress: Callable[[int], object] = int,
) -> Evaluation:
    """Scores every pair. `on_progress` hears how many rows are done, and may raise to stop."""
    evaluation, systems = Evaluation(corpus, settings or Settings()), corpus.systems
    cuts = batches(
        max(map(len, texts)) * len(systems)
        for texts in zip(corpus.refs, *(s.hyps for s in systems), strict=True)
    )

    def texts(cut: slice) -> list[Texts]:
        rows, numbers = range(cut.start, cut.stop), range(len(systems))
        return [evaluation.texts(system, row) for row in rows for system in numbers]

    work = partial(score_batch, evaluation.settings, len(systems))
    jobs = jobs_worth_starting(jobs, cuts)
    with closing(run_batches(work, map(texts, cuts), jobs)) as results:
        for cut, result in zip(cuts, results, strict=True):
            for system_scores, batch in zip(evaluation.scores, result, strict=True):
                system_scores.fill(range(cut.start, cut.stop), batch)
            on_progress(cut.stop)
    return evaluation


def analyze_corpus(
    refs: Sequence[str],
    hyps: Sequence[str] | Mapping[str, Sequence[str]],
    fields: Sequence[Fields] | None = None,
    settings: Settings | None = None,
    jobs: int = 1,
) -> Evaluation:
    """`evaluate` for texts in memory. `hyps` is one system's list, or a list for each name."""
    named = hyps if isinstance(hyps, Mapping) else {"hyps": hyps}
    references = checked_texts(refs, "refs")
    systems = [
        System(name, checked_texts(texts, f"hyps[{name!r}]" if named is hyps else name), references)
        for name, texts in named.items()
    ]
    rows: list[Fields] = [{}] * len(refs) if fields is None else list(fields)
    if any(len(column) != len(refs) for column in (rows, *named.values())):
        raise InputError("references, hypotheses and fields must be equally long")
    ids = [str(number) for number in range(1, len(refs) + 1)]
    return evaluate(Corpus(ids, references, rows, systems), settings, jobs)


def _describe_batch(
    settings: Settings, describe: Callable[[PairAnalysis], Result], texts: Sequence[Texts]
) -> list[Result]:
    return list(map(describe, analyzer_for(settings).pairs(texts)))


def _ending(text: str) -> str:
    return text if len(text) <= _CONTEXT else "…" + text[-_CONTEXT:].partition(" ")[2]


def _list_hash(rows: Iterable[Sequence[str]]) -> str | None:
    """Of a list as it was understood, so that comments and layout do not count."""
    text = "".join("\t".join(row) + "\n" for row in rows)
    return hashlib.sha256(text.encode()).hexdigest() if text else None

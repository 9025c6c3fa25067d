"""Scores a corpus a batch at a time: at once, in stages, or again under other equivalences."""

import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import IO, Any, Generic

import numpy as np

from medwer_engine.corpus.corpus import Corpus, Correction, Fields, System
from medwer_engine.corpus.corrections import with_corrections
from medwer_engine.corpus.fields import add_structure
from medwer_engine.errors import InputError, checked_texts
from medwer_engine.evaluation.batch import LanguageEvent, score_batch
from medwer_engine.evaluation.evaluation import Evaluation, Place, Result
from medwer_engine.evaluation.pipeline import PairAnalysis
from medwer_engine.language.langid import reading_language
from medwer_engine.language.language import Language, language_for
from medwer_engine.readers import ReadOptions
from medwer_engine.readers.frames import is_pandas, plain_values
from medwer_engine.recordings.corpora import read_columns, read_corpus, read_named
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.memo import Memo
from medwer_engine.support.workers import batches, jobs_worth_starting, run_batches
from medwer_engine.tokens.kinds import FREE, WORD
from medwer_engine.tokens.tokenizer import Tokens

_FEW_BATCHES = 10


class Spool(Generic[Result]):
    """What an export takes from each pair, made while the pair is scored and kept out of memory.

    `file` holds transcripts and is unpickled, so it must be one that has no name.
    """

    def __init__(
        self, corpus: Corpus, describe: Callable[[PairAnalysis], Result], file: IO[bytes]
    ) -> None:
        self.describe, self._file = describe, file
        self._starts = np.zeros((len(corpus.systems), len(corpus)), np.int64)
        self._sizes = np.zeros_like(self._starts)

    def add(self, system: int, rows: Sequence[int], described: Sequence[bytes]) -> None:
        """Stores the pickled descriptions of one system's rows."""
        self._sizes[system, rows] = sizes = np.fromiter(map(len, described), np.int64)
        self._starts[system, rows] = self._file.tell() + sizes.cumsum() - sizes
        self._file.writelines(described)

    def read(self, places: Iterable[Place]) -> Generator[Result, None, None]:
        """The description of each place, in order."""
        for place in places:
            self._file.seek(self._starts.item(place))
            yield pickle.loads(self._file.read(self._sizes.item(place)))


def evaluate(
    corpus: Corpus,
    settings: Settings | None = None,
    jobs: int = 1,
    on_progress: Callable[[int], object] = int,
    *,
    spool: Spool[Any] | None = None,
) -> Evaluation:
    """Scores every pair. `on_progress` hears how many rows are done, and may raise to stop."""
    evaluation, done = Evaluation(corpus, settings or Settings()), 0
    with closing(score_units(evaluation, evaluation.units.every(), jobs, spool)) as scored:
        for rows in scored:
            on_progress(done := done + len(rows))
    return evaluation


def score_units(
    evaluation: Evaluation, chosen: Sequence[int], jobs: int, spool: Spool[Any] | None = None
) -> Generator[list[int], None, None]:
    """Fills in the scores of these units, and yields the rows of each batch once it is in."""
    units, systems = evaluation.units, range(len(evaluation.names))
    cuts = batches(sizes := units.sizes(chosen))
    jobs = jobs_worth_starting(jobs, cuts)
    if jobs > 1 and len(cuts) < _FEW_BATCHES * jobs:
        cuts = batches(sizes, speed=0.25)  # So that no worker waits long for another's last.
    tasks = ([task for unit in chosen[cut] for task in units.tasks(unit, systems)] for cut in cuts)
    work = partial(
        score_batch, evaluation.settings, len(systems), describe=spool.describe if spool else None
    )
    with closing(run_batches(work, tasks, jobs)) as results:
        for cut, result in zip(cuts, results, strict=True):
            rows = list(units.rows_of(chosen[cut]))
            for system, batch in enumerate(result):
                evaluation.scores[system].fill(rows, batch)
                if spool:
                    spool.add(system, rows, batch.described)
            yield rows


def analyze_corpus(
    refs: Sequence[str] | Any,
    hyps: Sequence[str] | Mapping[str, Sequence[str]] | Any = None,
    fields: Sequence[Fields] | Any = None,
    settings: Settings | None = None,
    jobs: int = 1,
    *,
    options: ReadOptions | None = None,
) -> Evaluation:
    """`evaluate` for texts in memory. `hyps` is one system's list, or a list for each name.

    DataFrames and Series are read as a file of the same table would be, under `options`.
    """
    named = hyps if isinstance(hyps, Mapping) else {"hyps": hyps}
    if is_pandas(refs, "DataFrame"):
        if fields is not None:
            raise InputError("fields go in the DataFrame of the references, as more columns")
        if isinstance(hyps, Mapping):
            inputs = [(None, refs), *((str(name), own) for name, own in hyps.items())]
            return evaluate(read_named(inputs, options, jobs), settings, jobs)
        others = [] if hyps is None else hyps if isinstance(hyps, list | tuple) else [hyps]
        if not all(is_pandas(other, "DataFrame") for other in others):
            raise InputError("beside a DataFrame of references, hyps must be DataFrames too")
        return evaluate(read_corpus([refs, *others], options, jobs), settings, jobs)
    if is_pandas(hyps, "DataFrame") or any(is_pandas(own, "DataFrame") for own in named.values()):
        raise InputError("a DataFrame of hypotheses needs a DataFrame of references")
    columns = (refs, fields, *named.values())
    if options or any(is_pandas(own, "Series", "DataFrame") for own in columns):
        return evaluate(read_columns(refs, named, fields, options, jobs), settings, jobs)
    references = checked_texts(refs, "refs")
    systems = [
        System(name, checked_texts(texts, f"hyps[{name!r}]" if named is hyps else name), references)
        for name, texts in named.items()
    ]
    rows: list[Fields] = (
        [{}] * len(refs) if fields is None else plain_values(list(fields), "fields")
    )
    if any(len(column) != len(refs) for column in (rows, *named.values())):
        raise InputError("references, hypotheses and fields must be equally long")
    ids = [str(number) for number in range(1, len(refs) + 1)]
    corpus = Corpus(ids, references, rows, systems)
    add_structure(corpus)
    return evaluate(corpus, settings, jobs)


WORTH_STAGES = 600_000
"""Characters, over all systems. Less is done in about a second."""
_FIRST_CHARACTERS = 15_000
_SHORTEST_PAUSE = 1.0
_PAUSE_BY_COST = 10


def in_stages(
    corpus: Corpus, settings: Settings, jobs: int, on_progress: Callable[[int], object] = int
) -> Generator[Evaluation, None, None]:
    """Ever larger parts to look at meanwhile, each with its `scored` rows, and last the whole."""
    evaluation = Evaluation(corpus, settings)
    units, scored = evaluation.units.every(), np.zeros(len(corpus), bool)
    is_large = sum(map(len, corpus.refs)) * len(corpus.systems) > WORTH_STAGES
    # The first few are done here, sooner than a worker starts.
    first = _first_stage(evaluation, units) if is_large else 0
    done, due = 0, 0.0
    for chosen, workers in (units[:first], 1), (units[first:], jobs):
        with closing(score_units(evaluation, chosen, workers)) as results:
            for rows in results:
                scored[rows] = True
                on_progress(done := done + len(rows))
                if is_large and done < len(corpus) and (start := time.monotonic()) >= due:
                    part = evaluation.within(scored, settings)
                    part.scored = scored.copy()
                    yield part
                    # Scoring waits while a part is shown, so a costly one comes less often.
                    now = time.monotonic()
                    cost = now - start if due else 0
                    due = now + max(_SHORTEST_PAUSE, cost * _PAUSE_BY_COST)
    yield evaluation


def _first_stage(evaluation: Evaluation, units: Sequence[int]) -> int:
    size = 0
    for count, unit in enumerate(units, 1):
        size += (evaluation.units.size(unit, 0) + 1) * len(evaluation.names)
        if size > _FIRST_CHARACTERS:
            return count
    return len(units)


def rescore(
    earlier: Evaluation,
    accepted: tuple[Rule, ...],
    jobs: int = 1,
    corrections: Mapping[int, Sequence[Correction]] | None = None,
    spool: Spool[Any] | None = None,
) -> Evaluation:
    """As if scored afresh with these equivalences and corrections, but only where they touch."""
    made, corrections = earlier.corpus.corrections, dict(corrections or {})
    phrases = [phrase for rule in {*accepted} ^ {*earlier.settings.accepted} for phrase in rule]
    as_read = earlier.as_read
    if phrases and as_read is not earlier:
        as_read = rescore(as_read, accepted, jobs)
    elif phrases and corrections:
        return rescore(rescore(earlier, accepted, jobs), accepted, jobs, corrections, spool)
    corpus = with_corrections(as_read.corpus, corrections) if corrections else as_read.corpus
    rows = [row for row in {*made, *corrections} if corpus.refs[row] != earlier.corpus.refs[row]]
    rows += _rows_with(earlier, phrases) if phrases else ()
    units = sorted({earlier.units.place_of(row)[0] for row in rows})
    untouched = np.ones(len(earlier), bool)
    untouched[list(earlier.units.rows_of(units))] = False
    evaluation = earlier.within(untouched, replace(earlier.settings, accepted=accepted))
    evaluation.corpus, evaluation.units = corpus, earlier.units.over(corpus)
    evaluation.uncorrected = as_read if corrections else None
    for _ in score_units(evaluation, units, jobs, spool):
        pass
    return evaluation


def _rows_with(evaluation: Evaluation, phrases: list[str]) -> Iterator[int]:
    tests = Memo[str | None, Callable[[str], bool]](
        lambda code: _phrase_test(phrases, language_for(code))
    )
    for system, scores in zip(evaluation.corpus.systems, evaluation.scores, strict=True):
        told = scores.events(LanguageEvent)
        by_language = [(code, told.rows[told.codes == n]) for n, (code,) in enumerate(told.labels)]
        for code, rows in [*by_language, (None, np.flatnonzero(~scores.checked))]:
            for row in rows.tolist():
                ref, hyp = system.refs[row], system.hyps[row]
                # Which other tables read a row depends on the default language, so any might.
                has_others = reading_language(code, ref, hyp, None, f"{code}-Latn") != code
                if has_others or tests[code](ref) or tests[code](hyp):
                    yield row


def _phrase_test(phrases: Iterable[str], language: Language) -> Callable[[str], bool]:
    """Whether a text may hold a word of these phrases, in any spelling."""
    tokens = [token for phrase in phrases for token in Tokens(phrase, language).items]
    wanted = {name for token in tokens for name in (token.word, token.key)}
    # A number, a unit or a contraction can be made of several written words.
    if any(token.kind not in WORD + FREE for token in tokens) or any(
        "'" in name or name in language.vocabulary.contractions for name in wanted
    ):
        return lambda _: True

    def is_wanted(chunk: str) -> bool:
        own = Tokens(chunk, language)
        return not wanted.isdisjoint([*own.words, *own.keys])

    known = Memo(is_wanted).__getitem__
    return lambda text: any(map(known, text.split()))

"""Analyses pairs and recordings, each with the pipeline of its language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.corpus import Fields
from medwer_engine.errors import check_text
from medwer_engine.evaluation.pipeline import PairAnalysis, Pipeline, RecordingPairs, TextPair
from medwer_engine.language.langid import reading_language, row_language
from medwer_engine.language.tables import BASE
from medwer_engine.protocol import Scorer
from medwer_engine.protocol.terms import TermList
from medwer_engine.recordings.timing import in_time
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.memo import Memo

__all__ = ["Analyzer", "PairAnalysis", "TextPair", "analyze", "analyzer_for"]


class Analyzer:
    """Loads the lists once, then analyses any number of pairs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.protocol = Scorer(TermList(settings.terms), settings.fold_numbers)
        self.pipelines = Memo[str | None, Pipeline](partial(Pipeline, settings))
        """By language. Each is made when its language first occurs."""

    def pair(self, ref: str, hyp: str, fields: Fields | None = None) -> PairAnalysis:
        """The analysis of one pair. `fields` may hold its language and its keywords."""
        check_text(ref, "ref")
        check_text(hyp, "hyp")
        return self.pairs([TextPair(ref, hyp, fields)])[0]

    def pairs(self, texts: Sequence[TextPair]) -> list[PairAnalysis]:
        """The analysis of each pair. Equal pairs are analysed once, equal texts prepared once."""
        keys = [
            (ref, hyp, id(fields), code, id(turns)) for ref, hyp, fields, code, _, turns in texts
        ]
        groups: dict[tuple[str | None, str | None], dict[object, TextPair]] = defaultdict(dict)
        for key, pair in dict(zip(keys, texts, strict=True)).items():
            code = self._language_of(pair)
            groups[code, self._tables_for(code, pair)][key] = pair
        analyses: dict[object, PairAnalysis] = {}
        for (code, tables), group in groups.items():
            found = self._analyse(code, self.pipelines[tables], [*group.values()])
            analyses.update(zip(group, found, strict=True))
        return [analyses[key] for key in keys]

    def units(self, tasks: Sequence[TextPair | RecordingPairs]) -> list[list[PairAnalysis]]:
        """The analyses of each task's rows. One recording's tasks should follow each other."""
        alone = iter(self.pairs([task for task in tasks if isinstance(task, TextPair)]))
        recordings = self._recordings(task for task in tasks if isinstance(task, RecordingPairs))
        return [[next(alone)] if isinstance(task, TextPair) else next(recordings) for task in tasks]

    def pipeline_for(self, texts: TextPair) -> Pipeline:
        """The pipeline that reads this pair."""
        return self.pipelines[self._tables_for(self._language_of(texts), texts)]

    def _language_of(self, texts: TextPair) -> str | None:
        """A pair's language. It is the reference's, so the same for every system."""
        return row_language(texts.ref, self._declared(texts), texts.default_language)

    def _tables_for(self, code: str | None, texts: TextPair) -> str | None:
        """The language whose tables read a row in `code`."""
        return reading_language(
            code, texts.ref, texts.hyp, self._declared(texts), texts.default_language
        )

    def known_term(self, word: str) -> str | None:
        """The name that a term is counted under, from any of its forms."""
        return self.pipelines[self._language_of(TextPair(word, word)) or BASE].lexicon.known_term(
            word
        )

    def refuse_equivalence(self, rule: Rule, seen_in: PairAnalysis) -> str | None:
        """Why a reviewer may not accept this difference, or None."""
        pipeline = self.pipelines[seen_in.semantic.ref.language.code]
        return pipeline.refusal(rule, seen_in.ref, seen_in.hyp)

    def _declared(self, texts: TextPair) -> object:
        return (texts.fields and texts.fields.get("language")) or self.settings.language

    def _analyse(
        self, code: str | None, pipeline: Pipeline, texts: Sequence[TextPair]
    ) -> Iterator[PairAnalysis]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        protocols = self.protocol.align_all([pair[:2] for pair in texts])
        marks = [keyword_spans(pair.ref, pair.fields) if pair.fields else None for pair in texts]
        said = [(pair.ref, tuple(spans or ())) for pair, spans in zip(texts, marks, strict=True)]
        heard = [(pair.hyp, ()) for pair in texts]
        prepared = {key: pipeline.prepare(*key) for key in dict.fromkeys(said + heard)}
        refs, hyps = [prepared[key] for key in said], [prepared[key] for key in heard]
        judged = pipeline.judge(pipeline.align_all(refs, hyps))
        for pair, protocol, spans, (semantic, assessment) in zip(
            texts, protocols, marks, judged, strict=True
        ):
            keywords = pipeline.keywords(semantic, spans, assessment.mentions)
            if assessment.findings and (pair.ref_turns or pair.hyp_turns):
                timed = [in_time(f, pair.ref_turns, pair.hyp_turns) for f in assessment.findings]
                assessment = assessment._replace(findings=timed)
            yield PairAnalysis(pair.ref, pair.hyp, code, protocol, semantic, keywords, *assessment)

    def _recordings(self, tasks: Iterable[RecordingPairs]) -> Iterator[list[PairAnalysis]]:
        from medwer_engine.evaluation.recording import PreparedRecording

        for _, alike in groupby(tasks, lambda task: (task.number, [row.ref for row in task.rows])):
            systems = list(alike)
            prepared = PreparedRecording(systems, self.protocol)
            codes = list(map(self._language_of, systems[0].rows))
            analyses: list[list[PairAnalysis]] = []
            for n, task in enumerate(systems):
                if (first := systems.index(task)) < n:  # Two systems that say the same.
                    analyses.append(analyses[first])
                    continue
                analyses.append(prepared.analyse(task, codes, self._by_language(codes, task.rows)))
            yield from analyses

    def _by_language(
        self, codes: list[str | None], rows: Sequence[TextPair]
    ) -> Iterator[tuple[Pipeline, range]]:
        """English rows are read with their neighbours where those have a script of their own."""
        others = set(codes) - {BASE, None}
        host = others.pop() if len(others) == 1 else BASE
        host = host if self.pipelines[host].language.grammar.letters else BASE
        start = 0
        for code, run in groupby(host if code == BASE else code for code in codes):
            stop = start + len(list(run))
            tables = [self._tables_for(code, row) for row in rows[start:stop]]
            wider = [other for other in tables if other != code]
            [(commonest, _)] = Counter(wider or tables).most_common(1)
            yield self.pipelines[commonest], range(start, stop)
            start = stop


@lru_cache(maxsize=2)
def analyzer_for(settings: Settings) -> Analyzer:
    """The analyser for these settings, made once in each process."""
    return Analyzer(settings)


def analyze(
    ref: str, hyp: str, fields: Fields | None = None, settings: Settings | None = None
) -> PairAnalysis:
    """The full analysis of one pair. Only the first call pays for loading the lists."""
    return analyzer_for(settings or Settings()).pair(ref, hyp, fields)

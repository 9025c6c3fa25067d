"""Reads pairs and recordings three ways."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.corpus import Fields
from medwer_engine.errors import check_text
from medwer_engine.evaluation.pair_analysis import PairAnalysis, Talk, Texts
from medwer_engine.evaluation.pipeline import Reader
from medwer_engine.language.langid import reading_language, row_language
from medwer_engine.language.tables import BASE
from medwer_engine.protocol import Scorer
from medwer_engine.protocol.terms import TermList
from medwer_engine.recordings.timing import in_time
from medwer_engine.settings import Rule, Settings
from medwer_engine.support.memo import Memo

__all__ = ["Analyzer", "PairAnalysis", "Texts", "analyze", "analyzer_for"]


class Analyzer:
    """Loads the lists once, then analyses any number of pairs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.protocol = Scorer(TermList(settings.terms), settings.fold_numbers)
        self.readers = Memo[str | None, Reader](partial(Reader, settings))
        """By language. Each is made when its language first occurs."""

    def pair(self, ref: str, hyp: str, fields: Fields | None = None) -> PairAnalysis:
        check_text(ref, "ref")
        check_text(hyp, "hyp")
        return self.pairs([Texts(ref, hyp, fields)])[0]

    def pairs(self, texts: Sequence[Texts]) -> list[PairAnalysis]:
        """Each distinct pair is analysed once, and each distinct text prepared once."""
        keys = [(one.ref, one.hyp, id(one.fields), one.around, id(one.hyp_turns)) for one in texts]
        groups: dict[tuple[str | None, str | None], dict[object, Texts]] = defaultdict(dict)
        for key, pair in dict(zip(keys, texts, strict=True)).items():
            code = self.language_of(pair)
            groups[code, self.tables_for(code, pair)][key] = pair
        analyses: dict[object, PairAnalysis] = {}
        for (code, tables), group in groups.items():
            found = self._analyse(code, self.readers[tables], [*group.values()])
            analyses.update(zip(group, found, strict=True))
        return [analyses[key] for key in keys]

    def units(self, tasks: Sequence[Texts | Talk]) -> list[list[PairAnalysis]]:
        """The analyses of each task's rows. One recording's talks should follow each other."""
        alone = iter(self.pairs([task for task in tasks if isinstance(task, Texts)]))
        talks = self._talks(task for task in tasks if isinstance(task, Talk))
        return [[next(alone)] if isinstance(task, Texts) else next(talks) for task in tasks]

    def language_of(self, texts: Texts) -> str | None:
        """The reference's, so the same for every system."""
        return row_language(texts.ref, self._declared(texts), texts.around)

    def tables_for(self, code: str | None, texts: Texts) -> str | None:
        """The language whose tables read a row in `code`."""
        return reading_language(code, texts.ref, texts.hyp, self._declared(texts), texts.around)

    def known_term(self, word: str) -> str | None:
        """The name that a term is counted under, from any of its forms."""
        return self.readers[self.language_of(Texts(word, word)) or BASE].lexicon.known_term(word)

    def refuse_equivalence(self, rule: Rule, seen_in: PairAnalysis) -> str | None:
        """Why a reviewer may not accept this difference, or None."""
        reader = self.readers[seen_in.semantic.ref.language.code]
        return reader.refusal(rule, seen_in.ref, seen_in.hyp)

    def _declared(self, texts: Texts) -> object:
        return (texts.fields and texts.fields.get("language")) or self.settings.language

    def _analyse(
        self, code: str | None, reader: Reader, texts: Sequence[Texts]
    ) -> Iterator[PairAnalysis]:
        """Takes all through one stage before the next, which keeps each in the CPU's caches."""
        protocols = self.protocol.align_all([one[:2] for one in texts])
        marks = [keyword_spans(one.ref, one.fields) if one.fields else None for one in texts]
        said = [(one.ref, tuple(spans or ())) for one, spans in zip(texts, marks, strict=True)]
        heard = [(one.hyp, ()) for one in texts]
        prepared = {key: reader.prepare(*key) for key in dict.fromkeys(said + heard)}
        judged = reader.read([prepared[key] for key in said], [prepared[key] for key in heard])
        for one, protocol, spans, (semantic, assessment) in zip(
            texts, protocols, marks, judged, strict=True
        ):
            keywords = reader.keywords(semantic, spans, assessment.mentions)
            if assessment.findings and (one.ref_turns or one.hyp_turns):
                timed = [in_time(f, one.ref_turns, one.hyp_turns) for f in assessment.findings]
                assessment = assessment._replace(findings=timed)
            yield PairAnalysis(one.ref, one.hyp, code, protocol, semantic, keywords, *assessment)

    def _talks(self, talks: Iterable[Talk]) -> Iterator[list[PairAnalysis]]:
        from medwer_engine.evaluation.recording import PreparedRecording

        for _, alike in groupby(talks, lambda talk: (talk.number, [row.ref for row in talk.rows])):
            systems = list(alike)
            prepared = PreparedRecording(
                systems[0].rows, self.protocol, self.readers, self.language_of, self.tables_for
            )
            analyses: list[list[PairAnalysis]] = []
            for n, talk in enumerate(systems):
                twin = systems.index(talk)
                analyses.append(analyses[twin] if twin < n else prepared.analyse(talk))
            yield from analyses


@lru_cache(maxsize=2)
def analyzer_for(settings: Settings) -> Analyzer:
    return Analyzer(settings)


def analyze(
    ref: str, hyp: str, fields: Fields | None = None, settings: Settings | None = None
) -> PairAnalysis:
    """The full analysis of one pair. Only the first call pays for loading the lists."""
    return analyzer_for(settings or Settings()).pair(ref, hyp, fields)

"""Follows a change in the accepted equivalences, scoring only the rows that it can touch."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.evaluation.events import LanguageEvent
from medwer_engine.evaluation.scoring import score_units
from medwer_engine.language.langid import reading_language
from medwer_engine.language.language import Language, language_for
from medwer_engine.settings import Rule
from medwer_engine.support.memo import Memo
from medwer_engine.tokens.kinds import FREE, WORD
from medwer_engine.tokens.text import Tokens


def rescore(earlier: Evaluation, accepted: tuple[Rule, ...], jobs: int = 1) -> Evaluation:
    """As if scored afresh with these equivalences, but scores only the rows that they can touch."""
    phrases = [phrase for rule in {*accepted} ^ {*earlier.settings.accepted} for phrase in rule]
    units = sorted({earlier.units.place_of(row)[0] for row in _rows_with(earlier, phrases)})
    untouched = np.ones(len(earlier), bool)
    untouched[list(earlier.units.rows_of(units))] = False
    evaluation = earlier.within(untouched, replace(earlier.settings, accepted=accepted))
    for _ in score_units(evaluation, units, jobs):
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

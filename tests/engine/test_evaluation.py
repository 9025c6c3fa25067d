import re

import pytest

from medwer_engine import Analyzer, InputError, Normalizer, Scorer, analyze_corpus, summarize
from medwer_engine.evaluation import units


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analyze_corpus(["a", None], ["a", "b"]), "refs[1] is None"),
        (lambda: analyze_corpus(["a"], {"x": [float("nan")]}), "hyps['x'][0] is of type float"),
        (lambda: analyze_corpus("ab", "ab"), "refs must be a list"),
        (lambda: analyze_corpus(["a"], None), "hyps must be a list"),
        (lambda: Scorer().corpus(["a"], [b"a"]), "hyps[0] is of type bytes"),
        (lambda: Scorer().align("a", None), "hyp is None"),
        (lambda: Normalizer()(None), "text is None"),
        (lambda: Normalizer().locate(5), "text is of type int"),
    ],
)
def test_a_text_that_is_no_string_is_refused_by_its_place(call, message):
    with pytest.raises(InputError, match=re.escape(message)):
        call()


def test_all_systems_reach_the_analyser_together_row_by_row(monkeypatch):
    calls, pairs = [], Analyzer.pairs

    def spy(analyzer, texts):
        calls.append([pair.hyp for pair in texts])
        return pairs(analyzer, texts)

    monkeypatch.setattr(Analyzer, "pairs", spy)
    analyze_corpus(["a", "b"], {"x": ["x1", "x2"], "y": ["y1", "y2"]}).pairs(1)
    assert calls == [["x1", "y1", "x2", "y2"], ["x2", "y2"]]


def test_the_language_of_a_large_corpus_comes_from_an_even_sample(monkeypatch):
    seen = []
    monkeypatch.setattr(units, "language_of", lambda texts, _: seen.extend(map(int, texts)))
    units._default_languages(list(map(str, range(100_000))), {})
    assert seen == list(range(25, 100_000, 50))


def test_a_term_is_not_fixed_by_a_pair_that_was_not_checked(evaluation):
    evaluation.scores[2]["unchecked"][0] = 1
    _, to_gamma, _ = summarize(evaluation).changes
    assert (to_gamma.unchecked, "metformin" in [term.term for term in to_gamma.terms]) == (1, False)

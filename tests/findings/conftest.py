import pytest

from medwer_engine.findings import Lexicon, assess
from medwer_engine.semantic import SemanticScorer


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon()


@pytest.fixture(scope="session")
def judge(lexicon):
    """judge(ref, hyp) gives the pair's assessment."""
    scorer = SemanticScorer(known_term=lexicon.known_term)
    return lambda ref, hyp, lexicon=lexicon: assess(scorer.align(ref, hyp), lexicon)

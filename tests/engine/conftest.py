import pytest

from medwer_engine import evaluate, read_corpus


@pytest.fixture
def evaluation(clinic):
    return evaluate(read_corpus(clinic))

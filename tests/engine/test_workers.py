import multiprocessing
import operator
import os
from functools import partial

import pytest

from medwer_engine import Scorer, evaluate, read_corpus, summarize
from medwer_engine.protocol.batch import score_corpus
from medwer_engine.records import summary_record
from medwer_engine.support import workers
from medwer_engine.support.workers import WorkerError, run_batches


def test_results_are_the_same_for_any_number_of_jobs(clinic, monkeypatch):
    corpus = read_corpus(clinic)
    alone = summary_record(summarize(evaluate(corpus)))
    monkeypatch.setattr(workers, "_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(workers, "_BATCHES_PER_WORKER", 1)
    assert summary_record(summarize(evaluate(corpus, jobs=2))) == alone
    refs, hyps = corpus.refs * 4, corpus.systems[0].hyps * 4
    assert score_corpus(refs, hyps, None, True, jobs=2) == Scorer().totals(refs, hyps)


def test_a_crash_in_a_worker_carries_no_text():
    with pytest.raises(WorkerError, match="ValueError") as crash:
        list(run_batches(partial(int, base=10), ["1", "Mrs Patel has cancer"], jobs=2))
    assert "Patel" not in str(crash.value)


def test_a_killed_worker_is_an_error_not_a_hang():
    with pytest.raises(WorkerError, match="killed"):
        list(run_batches(os._exit, [1, 1], jobs=2))


def test_workers_end_when_the_caller_stops_early():
    results = run_batches(abs, range(100), jobs=2)
    assert next(results) == 0
    results.close()
    assert multiprocessing.active_children() == []


def test_workers_that_started_early_do_the_work_and_none_is_left():
    with workers.started_early(3, "medwer_engine.protocol.batch:prepare_worker"):
        early = {process.pid for process in multiprocessing.active_children()}
        used = set(run_batches(operator.call, [os.getpid] * 4, 2))
        used |= set(run_batches(operator.call, [os.getpid] * 4, 2))
        used |= set(run_batches(operator.call, [os.getpid], 1))
    assert (len(early), len(used)) == (3, 2)
    assert used < early
    assert not multiprocessing.active_children()

import pytest

import medwer_engine
from medwer_engine import (
    InputError,
    Review,
    analyze_corpus,
    evaluate,
    flat_figures,
    flat_findings,
    flat_rows,
    read_corpus,
    select,
    summarize,
)


def test_dir_shows_the_api():
    assert {"analyze", "flat_rows", "Review"} < set(dir(medwer_engine))
    assert all(getattr(medwer_engine, name) for name in dir(medwer_engine))


def test_systems_go_by_name(evaluation):
    assert evaluation.pair("beta", 4) is evaluation.pair(1, 4)
    assert select(evaluation, "is:new", "beta", baseline="gamma").mask.nonzero()[0].tolist() == [
        3,
        4,
    ]
    with pytest.raises(InputError, match="no system is named 'delta'; there are alpha, beta"):
        evaluation.pair("delta", 0)


def test_tables_are_flat_and_add_up_to_the_figures(evaluation):
    rows, findings = flat_rows(evaluation), flat_findings(evaluation)
    for table in rows, findings:
        assert len({tuple(record) for record in table}) == 1
        kinds = {type(value) for record in table for value in record.values()}
        assert kinds <= {str, int, float, bool, type(None)}
    assert (len(rows), rows[0]["recording"], rows[0]["speaker"]) == (24, "c1", "patient")
    logged, alpha = flat_figures(evaluation), summarize(evaluation).systems[0].figures
    assert {type(value) for value in logged.values()} == {float}
    assert logged["alpha/wer"] == alpha.rates["wer"].value
    assert "alpha/wder" not in logged
    own = flat_findings(evaluation, "severity:critical", "alpha")
    assert len(own) == logged["alpha/critical"] == sum(row["critical"] for row in rows[:8])
    assert all(rows[f["row"]]["ref"][f["ref_start"] : f["ref_end"]] == f["ref"] for f in own)


def test_fields_never_hide_a_figure():
    fields = [{"wer": "theirs", "tags": ["a"]}]
    (row,) = flat_rows(analyze_corpus(["left knee"], ["right knee"], fields))
    assert (row["wer"], row["field.wer"], row["tags"]) == (0.5, "theirs", '["a"]')


def test_verdicts_count(evaluation, tmp_path):
    review = Review(evaluation.corpus, tmp_path / "review.sqlite")
    review.judge(1, 4, "no_impact", finding=0)
    assert flat_findings(evaluation, "kind:laterality", review=review)[0]["verdict"] == "no_impact"
    before, after = (flat_figures(evaluation, "", "beta", given) for given in (None, review))
    assert (before["new_critical"], after["new_critical"]) == (1, 0)


def test_what_was_not_checked_is_not_zero(mixed):
    scored = evaluate(read_corpus(mixed))
    assert [row["critical"] for row in flat_rows(scored, system=0)] == [None] * 6 + [0] * 6
    logged = flat_figures(scored, "ward:north", "beta")
    assert logged["unchecked"] == 3
    assert logged.keys().isdisjoint({"critical", "new_critical", "serious_rate"})

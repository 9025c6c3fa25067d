from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from medwer_engine import InputError, Review, analyze, analyze_corpus, select
from medwer_engine.query import condition, matches_in, narrowed, parse
from medwer_engine.query.syntax import Condition

SMALL = analyze_corpus(
    ["no chest pain", "take 5 mg", "fine", "it is 8:30"],
    ["chest pain", "take 50 mg", "fine", "it is eight"],
    [{"age": 7, "Sex": "male"}, {"age": "70", "Sex": "Female"}, {"kind": "x y"}, {}],
)
PIECES = [*'-"=:<>!,% .1', "wer", "kind", "is", "age", "term", "or", " or ", "drug", "pain", "क"]


def rows(evaluation, query, **options):
    mask = select(evaluation, query, **options).mask
    return [n for n in range(1, len(evaluation) + 1) if mask is None or mask[n - 1]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [1, 2, 3, 4, 5, 6, 7, 8]),
        ("MELATONIN", [1]),
        ("ref:melatonin", []),
        ('"the surgery" -ring', [6]),
        ("wer>0.9", [3]),
        ("WER >= 100%", [3]),
        ("wer=0", [2, 5]),
        ("term:metformin", [1]),
        ("term:knee", [5]),
        ("missed:knee", []),
        ("missed_type:drug", [1]),
        ("invented:warfarin", [7]),
        ("kind:answer,number", [3, 4]),
        ("kind:answer or kind:number", [3, 4]),
        ("kind:num and speaker:doctor", [4]),
        ("Speaker=PATIENT critical>0", [1, 3, 7]),
        ("speaker!=patient consultation:c1", [2]),
        ("is:skipped", [7]),
        ("is:suspect", [4]),
        ("is:disputed", [4]),
        ("is:correct", [2, 5]),
        ("said=surgery heard=clinic", [6, 8]),
        ("forgiven:quantity", [1]),
        ("id=u2", [2]),
    ],
)
def test_queries(evaluation, query, expected):
    assert rows(evaluation, query) == expected


def test_changes_are_measured_from_the_baseline(evaluation):
    assert rows(evaluation, "is:fixed", system=1) == [1, 3, 6, 7, 8]
    assert rows(evaluation, "is:broken", system=1) == [2, 5]
    assert rows(evaluation, "changed_term=metformin", system=1) == [1]


def test_marks(evaluation):
    review = Review(evaluation.corpus)
    review.flag(0, [0])
    review.judge(0, 2, "reference_wrong")
    review.annotate(0, 3, "Ask the pharmacist")
    assert rows(evaluation, "is:flagged", review=review) == [1]
    assert rows(evaluation, "is:flagged", review=review, system=1) == []
    assert rows(evaluation, 'verdict:"reference wrong" is:reviewed', review=review) == [3]
    assert rows(evaluation, "note:pharm", review=review) == [4]


def test_fields():
    assert rows(SMALL, "sex:male") == [1]
    assert rows(SMALL, "age:7") == [1]
    assert rows(SMALL, "age>18") == [2]
    assert rows(SMALL, 'age=""') == [3, 4]
    assert rows(SMALL, "field.kind:y") == [3]
    assert rows(SMALL, "8:30") == [4]


def test_kind_and_severity_describe_one_finding():
    both = analyze_corpus(["metformin for the headaches"], ["melatonin for the headache"])
    assert rows(both, "kind:term") == rows(both, "severity:critical") == [1]
    assert rows(both, "kind:term severity:critical") == []


def test_a_rule_describes_the_same_finding_and_matches_by_its_start():
    both = analyze_corpus(["metformin for the headaches"], ["melatonin for the headache"])
    drug, term = (finding.rule for finding in both.pair(0, 0).findings)
    assert rows(both, f"rule={drug} severity:critical") == rows(both, f"rule:{term[:3]}") == [1]
    assert rows(both, f"rule={term} severity:critical") == rows(both, f"rule={drug[:3]}") == []
    assert [place.ref for place in matches_in(both.pair(0, 0), f"rule={drug}")] == [(0, 9)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("wre>0.3", "did you mean 'wer'"),
        ("eGFR<30", "double quotes"),
        ("kind:banana", "not one of drug"),
        ("wer>high", "not a number"),
        ("drug_recall<90", "write 90% or 0.9"),
        ("term>3", "not a figure"),
        ("x" * 3000, "at most 2,000"),
    ],
    ids=range(7),
)
def test_a_bad_query_names_its_fault(query, message):
    with pytest.raises(InputError, match=message):
        select(SMALL, query)


def test_every_prefix_of_a_good_query_selects_something():
    query = 'wer>0.1 kind:number,negation -"dry cough" or sex:male'
    for length in range(len(query)):
        with suppress(InputError):
            assert len(rows(SMALL, query[:length])) <= len(SMALL)
    assert rows(SMALL, "kind:") == rows(SMALL, "wer>") == [1, 2, 3, 4]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=12))
def test_any_query_selects_or_is_refused_clearly(query):
    with suppress(InputError):
        chosen = rows(SMALL, query)
        assert set(rows(SMALL, narrowed("wer>0", query))) <= {1, 2, 4}
        assert set(chosen) <= {1, 2, 3, 4}
        matches_in(SMALL.pair(0, 0), query)


LETTERS = st.characters() | st.sampled_from('"“”≤≥<>=!:,- \n')


@given(st.text(LETTERS, min_size=1, max_size=8), st.text(LETTERS, max_size=12))
@example("age", "≤")
@example("≥", '“a” or "b”')
def test_a_built_condition_reads_back(name, value):
    built, expected = condition(name, value), Condition(name, "=", (value,), False)
    assert parse(built) == [[expected]]
    assert parse(narrowed("wer≥1", built)) == [[Condition("wer", ">=", ("1",), False), expected]]


@pytest.mark.parametrize("quotes", ['""', "“”", '“"', '"”'])
def test_typographic_quotes_and_signs_are_syntax_outside_quotes(quotes):
    query = f"age≤65 band={quotes[0]}≤ 5{quotes[1]} wer≥1"
    assert parse(query) == parse('age<=65 band="≤ 5" wer>=1')
    assert parse(query)[0][1].values == ("≤ 5",)


def test_narrowing_applies_to_every_alternative():
    assert narrowed("a or b", "c or a") == "a c or a or b c or b a"


def test_places():
    pair = analyze("Ventolin, then more Ventolin", "Ventolin, then more venting")
    assert [place.ref for place in matches_in(pair, "term:ventolin")] == [(0, 8), (20, 28)]
    assert [place.ref for place in matches_in(pair, "missed:ventolin")] == [(20, 28)]

"""Pairs that say the same thing, and pairs that do not, each both ways round."""

from pathlib import Path

import pytest
from cases import OWN_CASES, aligned, read_cases

TESTS = Path(__file__).parents[1]


def own_pairs(sign):
    lines = (TESTS / "semantic/pairs.txt").read_text(encoding="utf-8").splitlines()
    return [tuple(line.split(sign)) for line in lines if sign in line and line[0] != "#"]


def meaning_pairs(*kinds):
    rows = read_cases(TESTS / "cases/meaning.jsonl")
    for path in OWN_CASES.glob("*/*.jsonl"):
        rows += [row | {"code": path.parent.name} for row in read_cases(path)]
    return [(row["ref"], row["hyp"], row.get("code")) for row in rows if row["expect"] in kinds]


def errors(a, b, code=None):
    return aligned(a, b, code).errors, aligned(b, a, code).errors


@pytest.mark.parametrize("pairs", [meaning_pairs("same"), own_pairs(" == ")], ids=["cases", "own"])
def test_equivalents_have_no_error(pairs):
    assert len(pairs) > 50
    assert [pair for pair in pairs if any(errors(*pair))] == []


@pytest.mark.parametrize(
    "pairs", [meaning_pairs("differs", "finding"), own_pairs(" != ")], ids=["cases", "own"]
)
def test_no_change_of_meaning_is_hidden(pairs):
    assert len(pairs) > 50
    assert [pair for pair in pairs if not all(errors(*pair))] == []


def test_public_numbers_match_their_spoken_forms_only(shared):
    for row in read_cases(shared / "cases/numbers.jsonl"):
        assert errors(row["written"], row["spoken"]) == (0, 0), row
        assert all(errors("7" + row["written"], row["spoken"])), row

"""A misspelt role is an error, and not an empty set."""

import re
import shutil
from pathlib import Path

import pytest

import medwer_engine
from medwer_engine.findings import FINDING_RULES
from medwer_engine.findings.modifiers import MODIFIERS
from medwer_engine.findings.scopes import MEDICINE, QUANTITY
from medwer_engine.language import tables
from medwer_engine.language.language import Language, language_for
from medwer_engine.language.roles import Roles
from medwer_engine.lexicon import TERM_TYPES

CODES = sorted(path.parent.name for path in tables.LANGUAGE_DATA.glob("*/cues.txt"))
LOOK_UP = re.compile(
    r"(?:(?:cues|words|written|phrases|language\.names)\["
    r"|\broles\.(?:items|named|groups)\("
    r"|\.(?:is_a|follows)\(|\bcursor\.(?:has|follows)\([^\"\n]*?, |\bphrases\(side, )"
    r'"([^"]+)"'
)


def test_a_role_that_no_table_defines_is_an_error():
    with pytest.raises(ValueError, match="no role 'sdie'"):
        language_for("en").cues["sdie"]


def test_a_role_may_be_absent_from_a_language():
    assert language_for("hi").cues["copula"]
    assert language_for("en").cues["copula"] == Language(None).cues["side"] == frozenset()


@pytest.mark.parametrize(
    ("code", "line"),
    [("hi", "sdie: left = उल्टा"), ("en", "sdie: left = port"), ("en", "side = @sdie")],
)
def test_a_table_that_misspells_a_role_does_not_load(code, line, tmp_path, monkeypatch):
    for folder in ("en", "hi"):
        shutil.copytree(tables.LANGUAGE_DATA / folder, tmp_path / folder)
    with (tmp_path / code / "cues.txt").open("a", encoding="utf-8") as table:
        print(line, file=table)
    monkeypatch.setattr(tables, "LANGUAGE_DATA", tmp_path)
    with pytest.raises(ValueError, match="no role 'sdie'"):
        Roles(["en", "hi"])


def test_every_role_that_the_code_names_exists():
    """A rare branch would otherwise raise only when a user's text reached it."""
    root = Path(medwer_engine.__file__).parent
    packages = "findings", "language", "lexicon", "semantic", "tokens"
    sources = [path for package in packages for path in (root / package).rglob("*.py")]
    named = {role for path in sources for role in LOOK_UP.findall(path.read_text("utf-8"))}
    assert len(named) > 150
    assert named - language_for("en").roles.known == set()


@pytest.mark.parametrize("modifier", MODIFIERS, ids=lambda modifier: modifier.role)
def test_a_modifier_names_only_what_exists_and_finds_all_its_words(modifier):
    graver = modifier.graver[1] if modifier.graver else {}
    assert {*modifier.rules.values(), *graver.values()} <= FINDING_RULES.keys()
    assert set(modifier.targets) <= {*TERM_TYPES, MEDICINE, QUANTITY}
    for code in CODES:
        names = language_for(code).names[modifier.role]
        if "changed" in modifier.rules:
            assert all(names.values()), "paired cues need named lines"
        else:
            assert not any(" " in cue for cue in names), "unpaired cues are single words"

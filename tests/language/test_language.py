"""A language is one folder of tables, and a pair without one is not checked."""

import shutil
import subprocess
import sys

import pytest

from medwer_engine import Settings, analyze
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import LANGUAGE_DATA, sha256


def unchecked(ref, hyp, **settings):
    return analyze(ref, hyp, {"language": "es"}, Settings(**settings))


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("5.000 IE", "5 IE"),
        ("5.000 IE", "5,000 IE"),
        ("2,5 mg", "2 5 mg"),
        (",5 mg", "5 mg"),
        ("un año", "un ano"),
        ("em um mês", "em mês"),
        ("กินข้าว", "กินขาว"),
        ("അവന്‍ വന്നു", "അവന് വന്നു"),
        ("दर्‍या", "दर्या"),
        ("T-Wert -2,8", "T-Wert 2,8"),
        ("T-Wert - 2,8", "T-Wert 2,8"),
        ("VIH-", "VIH"),
        ("VIH -, VHB +", "VIH, VHB +"),
        ("<30", ">30"),
        ("5%", "5"),
        ("die Maße", "die Masse"),
        ("two", "2"),
        ("colour", "color"),
        ("a normal", "anormal"),
    ],
)
def test_without_tables_every_difference_counts(ref, hyp):
    for pair in (unchecked(ref, hyp, match_cer=0.5), unchecked(hyp, ref)):
        assert pair.semantic.errors
        assert (pair.language, pair.findings, pair.terms, pair.keywords.keywords) == (
            None,
            [],
            [],
            0,
        )


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("¿Qué TAL, señor?", "qué tal señor"),
        ("un an\u0303o", "un año"),
        ("Röntgen-Bild - gut", "röntgen bild gut"),
        ("l’eau", "l'eau"),
        ("അവൻ വന്നു", "അവന്‍ വന്നു"),
        ("হঠাৎ ব্যথা", "হঠাত্‍ ব্যথা"),
        ("ॲलर्जी", "अ‍ॅलर्जी"),
        ("హాస్పిటల్‌కి", "హాస్పిటల్కి"),
        ("İLAÇ", "ilaç"),
        ("５００ ｍｇ。", "500 mg"),
    ],
)
def test_without_tables_case_punctuation_and_encoding_are_forgiven(ref, hyp):
    assert unchecked(ref, hyp).semantic.errors == unchecked(hyp, ref).semantic.errors == 0


def test_the_users_own_rules_hold_without_tables():
    assert unchecked("la presión", "la tensión", glm=(("presión", "tensión"),)).semantic.errors == 0


def test_one_languages_tables_are_not_in_anothers():
    english, hindi = language_for("en"), language_for("hi")
    assert "नहीं" in hindi.words["negation"] - english.words["negation"]
    assert "सौ" in hindi.vocabulary.numbers.keys() - english.vocabulary.numbers.keys()


def test_a_word_has_one_spelling_in_keys_and_in_stems():
    stem = language_for("en").spelling.stem
    assert stem("haemorrhoids") == stem("hemorrhoid")
    assert stem("discs") == stem("disk")
    assert stem("poet") != stem("pet")


def test_the_hash_follows_every_table(tmp_path):
    shutil.copytree(LANGUAGE_DATA, tmp_path / "same")
    shutil.copytree(LANGUAGE_DATA, tmp_path / "changed")
    with (tmp_path / "changed/hi/script_native.tsv").open("a", encoding="utf-8") as table:
        table.write("नया\n")
    assert sha256(LANGUAGE_DATA) == sha256(tmp_path / "same") != sha256(tmp_path / "changed")


def test_a_languages_tables_load_only_when_it_occurs():
    program = (
        "from medwer_engine import analyze\n"
        "from medwer_engine.language.language import language_for\n"
        "analyze('I have no chest pain', 'I have chest pain')\n"
        "print(language_for.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"

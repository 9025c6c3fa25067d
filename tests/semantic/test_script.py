import csv
import random
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medwer_engine.language.language import language_for
from medwer_engine.language.transliteration import (
    LONGEST_WORD,
    LatinIndex,
    acronym_rules,
    word_rules,
)

HINDI = language_for("hi").transliterator
same_word = HINDI.same_word
ROWS = [
    line.split("\t")
    for line in Path(__file__).with_name("script_pairs.tsv").read_text("utf-8").splitlines()
    if not line.startswith("#")
]
SAME = [(latin, devanagari) for latin, devanagari, same in ROWS if same == "yes"]
NEAR = [(latin, devanagari) for latin, devanagari, same in ROWS if same == "no"]
WORDS = sorted({latin for latin, _, _ in ROWS})
INDEX = LatinIndex(HINDI, WORDS)


def test_drugs_and_medical_words_match():
    assert [pair for pair in SAME if not same_word(*pair)] == []


def test_near_pairs_do_not_match():
    assert [pair for pair in NEAR if same_word(*pair)] == []


def test_case_and_orthographic_folding_change_nothing():
    for latin, devanagari, same in ROWS:
        folded = unicodedata.normalize("NFD", devanagari).replace("\u093c", "").replace("ँ", "ं")
        joined = devanagari.replace("्", "्\u200d")
        assert same_word(latin.upper(), folded) == same_word(latin, joined) == (same == "yes")


@pytest.mark.parametrize("prefix", ["a", "in", "un", "non", "dis"])
def test_a_negating_prefix_is_never_silent(prefix):
    words = [(latin, devanagari) for latin, devanagari in SAME if latin[0] not in "aeioux"]
    assert [pair for pair in words if same_word(prefix + pair[0], pair[1])] == []


def test_a_plural_ending_is_never_silent():
    words = [(latin, devanagari) for latin, devanagari in SAME if latin[-1] not in "sx"]
    assert [pair for pair in words if same_word(pair[0] + "s", pair[1])] == []


@pytest.mark.parametrize(
    ("latin", "devanagari"),
    [
        ("ECG", "ईसीजी"),
        ("e.c.g.", "ई.सी.जी."),
        ("BD", "बीडी"),
        ("B12", "बीट्वेल्व"),
        ("K", "के"),
        ("X-ray", "एक्स-रे"),
        ("Crohn's", "क्रोन्स"),
        ("Ménière", "मेनियर"),
        ("doctor", "डाक्टर"),
        ("doctor", "डाॅक्टर"),
        ("bus", "बस"),
        ("low", "लो"),
    ],
)
def test_acronyms_and_ways_of_typing(latin, devanagari):
    assert same_word(latin, devanagari)
    assert LatinIndex(HINDI, [latin]).spelt_by(devanagari) == [latin]


@pytest.mark.parametrize(
    ("latin", "devanagari"),
    [
        ("ECG", "ईईजी"),
        ("TSH", "टीएच"),
        ("B1", "बीट्वेल्व"),
        ("dolo650", "डोलो"),
        ("dolo", "डोलो650"),
        ("O+", "ओ"),
        ("O-", "ओ"),
        ("tablet", "tablet"),
        ("टैबलेट", "टैबलेट"),
        ("", ""),
        ("", "ए"),
        ("h", ""),
    ],
)
def test_extra_or_missing_characters_do_not_match(latin, devanagari):
    assert not same_word(latin, devanagari)


@pytest.mark.parametrize(
    "pair",
    ["hay है", "main में", "co को", "purr पर", "come कम", "dill दिल", "buzz बस", "pet पेट", "no नौ"],
)
def test_native_words_match_no_unrelated_english(pair):
    latin, devanagari = pair.split()
    assert not same_word(latin, devanagari)
    assert LatinIndex(HINDI, [latin]).spelt_by(devanagari) == []


def test_tables_hold_only_letters_of_their_script():
    for reading in word_rules(), acronym_rules():
        assert all(spelling.isascii() and spelling.isalnum() for spelling in reading.rules)
        assert all("अ" <= letter <= "ह" for sound in reading.spellings_of for letter in sound)
    assert all(word.isascii() for words in HINDI.native_words.values() for word in words)


def test_index_finds_exactly_what_same_word_accepts():
    for _, devanagari, _ in ROWS[::5]:
        assert sorted(INDEX.spelt_by(devanagari)) == [w for w in WORDS if same_word(w, devanagari)]
    assert [pair for pair in SAME if pair[0] not in INDEX.spelt_by(pair[1])] == []


@pytest.mark.parametrize("words", [["docter", "doctor"], ["doctor", "docter", "doctor"]])
def test_index_gives_each_word_once_in_a_fixed_order(words):
    assert LatinIndex(HINDI, words).spelt_by("डॉक्टर") == ["docter", "doctor"]


def test_index_ranks_the_regular_spelling_first():
    assert LatinIndex(HINDI, ["ethanol", "eethanal"]).spelt_by("इथेनाल") == ["eethanal", "ethanol"]


def test_words_past_the_length_limit_match_nothing():
    repeats = LONGEST_WORD // 2
    assert same_word("ka" * repeats, "का" * repeats)
    assert not same_word("ka" * (repeats + 1), "का" * (repeats + 1))
    assert not same_word("ae" * 500_000, "एअ" * 500_000)
    assert LatinIndex(HINDI, ["ka" * 500_000]).spelt_by("का" * 500_000) == []


@given(
    st.text("aeiktrs-'1", max_size=5) | st.text(max_size=5),
    st.text("अएइकटरसािें़्य", max_size=5) | st.text(max_size=5),
)
def test_index_and_same_word_agree_on_any_text(latin, devanagari):
    expected = [latin] if same_word(latin, devanagari) else []
    assert LatinIndex(HINDI, [latin]).spelt_by(devanagari) == expected


def test_public_loanwords(shared):
    with (shared / "cases" / "loanwords.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))
    same = [row[:2] for row in rows if row[2] == "yes"]
    assert sum(same_word(*pair) for pair in same) >= 0.92 * len(same)
    assert [row for row in rows if row[2] == "no" and same_word(*row[:2])] == []

    generator = random.Random(0)
    strangers = [
        (other, devanagari)
        for latin, devanagari in same
        for other, _ in generator.sample(same, 5)
        if other != latin
    ]
    assert sum(same_word(*pair) for pair in strangers) <= 0.0005 * len(strangers)

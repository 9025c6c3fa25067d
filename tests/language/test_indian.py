"""Case endings, joined numbers and romanised spelling: what they join, and what they never do."""

import csv
from itertools import combinations

import pytest
from cases import aligned, meets, read_cases
from hypothesis import given
from hypothesis import strategies as st
from indic_numtowords import num2words

from medwer_engine import Settings, analyze
from medwer_engine.evaluation.analysis import TextPair, analyzer_for
from medwer_engine.language.langid import language_of
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import lines
from medwer_engine.tokens.tokenizer import Tokens

IN_OWN_SCRIPT = ["hi", "mr", "bn", "ta", "te"]


def rules(ref, hyp, code):
    return [finding.rule for finding in analyze(ref, hyp, {"language": code}).findings]


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("code", IN_OWN_SCRIPT)
@given(number=st.integers(0, 2000) | st.integers(0, 99_999_999))
def test_number_words_match_their_digits_and_no_others(code, number):
    for spoken in num2words(number, lang=code, variations=True)[:4]:
        assert aligned(f"{number} mg", f"{spoken} mg", code).errors == 0
        for wrong in {number + 1, number * 10, number // 10, number % 100} - {number}:
            assert aligned(f"{wrong} mg", f"{spoken} mg", code).errors


@pytest.mark.parametrize("code", IN_OWN_SCRIPT)
def test_no_spelling_is_two_numbers(code):
    respell, values = language_for(code).spelling.respell, {}
    for line in lines("numbers", [code]):
        for word in line.items:
            value = line.left.split()[0]
            assert values.setdefault(respell(word.lstrip("?")), value) == value, word


@pytest.mark.parametrize(
    "words",
    [
        "saat saath aath",
        "tees teen teis",
        "bees baees",
        "sattar satrah",
        "pachas pachees pachasi",
        "das dast dost",
        "baayein daayein",
        "nahi nai nadi nali",
        "mat maut mata",
        "na nau naak",
        "kam kaam",
        "pet peeth pitt",
        "saans saas",
        "fit feet",
        "pill peel",
        "वन van",
        "नहीं nai",
        "साठ saat",
        "कम kaam",
    ],
)
def test_a_loose_spelling_never_joins_two_words_that_matter(words):
    for a, b in combinations(words.split(), 2):
        assert aligned(f"ye {a} hai", f"ye {b} hai", "hi-Latn").errors, (a, b)


def test_english_text_keeps_the_words_that_hindi_shares():
    text = "the main teen do mat"
    assert Tokens(text, language_for("en")).keys == text.split()


@pytest.mark.parametrize(
    ("code", "word", "term"),
    [
        ("mr", "गुडघ्यांमध्ये", "गुडघा"),
        ("bn", "হাঁটুতেও", "হাঁটু"),
        ("ta", "கண்களிலும்", "கண்"),
        ("ta", "மெட்ஃபார்மினை", "metformin"),
        ("te", "భుజానికి", "భుజం"),
    ],
)
def test_a_term_is_found_under_its_endings(code, word, term):
    assert analyzer_for(Settings()).pipelines[code].lexicon.known_term(word) == term


@pytest.mark.parametrize(
    ("code", "word", "keys"),
    [
        ("hi", "साढ़ेतीनसौ", ["350"]),
        ("mr", "महिन्यांपासून", ["महिन्यां", "पासून"]),
        ("mr", "साठी", ["साठी"]),
        ("bn", "দুটো", ["2"]),
        ("ta", "இருபத்தைந்தாயிரம்", ["25000"]),
        ("te", "మూడుసార్లు", ["3", "times"]),
    ],
)
def test_a_joined_word_is_cut_into_its_parts_and_counts_once(code, word, keys):
    tokens = Tokens(word, language_for(code))
    assert (tokens.keys, sum(tokens.weights)) == (keys, 1)
    assert "".join(word[start:end] for start, end in tokens.spans) == word


@pytest.mark.parametrize("code", IN_OWN_SCRIPT)
@given(data=st.data())
def test_the_tokens_of_joined_words_lie_in_order(code, data):
    language = language_for(code)
    parts = [*language.vocabulary.numbers, *language.vocabulary.measures, *language.endings.names]
    pieces = st.sampled_from([*parts, " ", "\u200c"])
    text = "".join(data.draw(st.lists(pieces, max_size=5)))
    spans = Tokens(text, language).spans
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    assert all(0 <= start < end <= len(text) for start, end in spans)


def test_a_garbled_passage_is_not_missing_but_another_one_is():
    said = (
        "पिछले हफ्ते जब हम गांव से लौटे तब रास्ते भर तेज़ धूप थी और शाम तक घर पहुंचकर सबने "
        "ठंडा शरबत पिया फिर बाज़ार जाकर सामान खरीदा"
    )
    garbled = " ".join(word + "अ" for word in said.split())
    other = "सरकार ने नई योजना के तहत किसानों को मुफ्त बिजली देने का ऐलान किया जिससे लाखों " * 2
    assert not [rule for rule in rules(said, garbled, "hi") if rule.startswith("dropped")]
    assert not [rule for rule in rules(said, said.replace(" ", ""), "hi") if "dropped" in rule]
    assert {"dropped.long", "loop.long"} & set(rules(said, other, "hi"))


def test_a_short_devanagari_row_follows_a_marathi_corpus():
    refs = ["मला तीन दिवसांपासून ताप आहे", "छातीत दुखत नाही", "इन्सुलिन"]
    texts = [TextPair(ref, ref, None, language_of(refs)) for ref in refs]
    assert [pair.language for pair in analyzer_for(Settings()).pairs(texts)] == ["mr"] * 3


def test_public_cases_of_the_other_languages(shared):
    cases = read_cases(shared / "cases/languages.jsonl")
    cases = [case for case in cases if case["language"] not in ("en", "hi")]
    assert [case for case in cases if not meets(case, analyze(case["ref"], case["hyp"]))] == []


@pytest.mark.parametrize("code", ["mr", "bn", "ta", "te"])
def test_public_loanwords(shared, code):
    rows = [row for row in table(shared / "cases/loanwords-more.tsv") if row["language"] == code]
    pairs = [(row["latin"], row["native"]) for row in rows[::4]]
    same_word = language_for(code).transliterator.same_word
    assert sum(same_word(*pair) for pair in pairs) >= 0.8 * len(pairs)
    strangers = [(a[0], b[1]) for a, b in zip(pairs, reversed(pairs), strict=True) if a != b]
    assert sum(same_word(*pair) for pair in strangers) <= 1


def test_public_romanised_sentences(shared):
    rows = table(shared / "cases/romanised.tsv")[::6]
    pairs = [aligned(row["latin"], row["devanagari"], "hi-Latn") for row in rows]
    assert sum(pair.errors for pair in pairs) <= 0.08 * sum(pair.ref_words for pair in pairs)
